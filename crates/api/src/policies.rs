//! Policies: what follows a failure.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Duration;

/// With none of `queues`, `process` and `element`, it is a default for all work.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PolicyDefinition {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub queues: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub process: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<String>,
    /// A FEEL condition, such as `error.code = "TIMEOUT"`. The default is every failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    /// In place of the queue's attempts and the model's retries.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1)]
    pub attempts: Option<u32>,
    /// In place of the queue's backoff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backoff: Option<Duration>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub then: Option<PolicyAction>,
}

/// What becomes of the work when no attempt is left.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PolicyAction {
    /// Its fault stays open.
    #[default]
    Hold,
    /// The job is aborted, or the instance cancelled.
    Abort,
    /// It counts as completed, with no output.
    Skip,
    /// The step throws a BPMN error with the failure's code.
    Rethrow,
    /// The job starts afresh in this queue.
    Move(String),
}

impl fmt::Display for PolicyAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hold => f.write_str("hold"),
            Self::Abort => f.write_str("abort"),
            Self::Skip => f.write_str("skip"),
            Self::Rethrow => f.write_str("rethrow"),
            Self::Move(queue) => write!(f, "move to {queue}"),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Policy {
    pub name: String,
    pub settings: PolicyDefinition,
}
