//! Namespaces.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Time;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Namespace {
    pub name: String,
    pub created: Time,
    /// The node that runs it now.
    pub owner: Option<String>,
    /// The node that runs it whenever that one can.
    pub preferred_node: Option<String>,
    /// Why it takes no commands through this node now; null when it does.
    pub unavailable: Option<String>,
}
