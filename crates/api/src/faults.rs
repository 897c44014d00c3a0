//! Faults: work that failed and is kept for a person.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{AttemptError, Id, Time, Variables};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FaultState {
    Open,
    Retried,
    Aborted,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FaultType {
    /// A worker reported a failure, or the engine met a limit.
    System,
    /// A BPMN error that nothing caught.
    Business,
    Expression,
    LapsedLease,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Fault {
    pub id: Id,
    pub state: FaultState,
    pub r#type: FaultType,
    pub code: String,
    pub message: String,
    pub raised: Time,
    pub job: Option<Id>,
    pub queue: Option<String>,
    pub instance: Option<Id>,
    pub process: Option<String>,
    pub version: Option<u32>,
    pub element: Option<String>,
    /// The job's latest failed attempts, oldest first.
    pub attempts: Vec<AttemptError>,
    pub closed: Option<Time>,
    pub closed_by: Option<String>,
}

/// Newest first.
#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct FaultFilter {
    /// The default is `open`.
    #[param(inline)]
    pub state: Option<FaultState>,
    pub queue: Option<String>,
    pub process: Option<String>,
    #[param(inline)]
    pub instance: Option<Id>,
    pub code: Option<String>,
    /// The default is 100, and the most 1,000.
    pub limit: Option<u32>,
    pub cursor: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Retry {
    /// For a step of a process: variables to set first, as seen from that step.
    #[serde(default, skip_serializing_if = "Variables::is_empty")]
    pub variables: Variables,
}
