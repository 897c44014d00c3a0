//! The audit trail.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{Id, Json, Moment, Time};

/// Something that an operator did, or that happened to what an operator set up.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct AuditEntry {
    /// Numbers the entries of one namespace.
    pub id: Id,
    pub at: Time,
    /// The name of the token; `weirgate` for what time brought about.
    pub by: String,
    /// What was acted on, such as `job`, `instance`, `fault`, `queue`, `recovery` or `token`.
    pub kind: String,
    /// Its name or id.
    pub name: String,
    /// Such as `retried`, `cancelled`, `updated` or `paused`.
    pub action: String,
    /// What changed, such as `capacity: 5 -> 2`; the reason given; the names of variables that were set.
    pub details: Vec<String>,
    /// The items that it concerned.
    pub job: Option<Id>,
    pub instance: Option<Id>,
    pub fault: Option<Id>,
    /// The file that was applied. A change of a definition without one is a live edit.
    pub file: Option<String>,
    /// The whole definition after the change.
    pub definition: Option<Json>,
}

/// An entry must match every field that is given.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct AuditFilter {
    /// The name of a token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// A job, instance or fault. It also finds the entries of the recoveries and policies that acted on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[param(inline)]
    pub item: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[param(inline)]
    pub since: Option<Moment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[param(inline)]
    pub before: Option<Moment>,
}
