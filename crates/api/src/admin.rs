//! Namespaces.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Time;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Namespace {
    pub name: String,
    pub created: Time,
    /// Why this node does not run the namespace now; null when it does.
    pub unavailable: Option<String>,
}
