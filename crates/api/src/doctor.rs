//! What is wrong with the whole system.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Time;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Checkup {
    /// Worst first. A healthy system has none.
    pub findings: Vec<Finding>,
    /// Whether any finding is worse than a notice.
    pub needs_person: bool,
    pub namespaces: Vec<CheckedNamespace>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct CheckedNamespace {
    pub name: String,
    /// The other node that runs it.
    pub runs_on: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Finding {
    /// Stable, such as `no_worker` or `store_stalled`.
    pub code: String,
    pub severity: Severity,
    /// Null when it concerns the whole server.
    pub namespace: Option<String>,
    /// Such as `queue mail`.
    pub about: String,
    pub detail: String,
    pub evidence: Vec<String>,
    /// The command that ends it, or else what to do. Words in capitals are yours to fill in.
    pub remedy: String,
    /// When it ends by itself.
    pub until: Option<Time>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Work has stopped or is refused, or soon will be.
    Critical,
    /// It needs a person.
    Warning,
    /// It is meant, or ends by itself.
    Notice,
}
