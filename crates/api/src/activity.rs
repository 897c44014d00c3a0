//! Work over time, and where it sits in a process.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{Duration, Time};

/// At most one of `queue`, `process` and `subscription`. With none, it is about all jobs and all faults of the namespace.
#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ActivityFilter {
    /// How far back: 1h by default, and 30d at most.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[param(inline)]
    pub within: Option<Duration>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub queue: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub process: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subscription: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Activity {
    /// It depends on `within` alone.
    pub step: Duration,
    /// One for each step since the namespace was made, oldest first. The last step is not over yet.
    pub points: Vec<ActivityPoint>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ActivityPoint {
    /// When the step began: a multiple of its length since 1970.
    pub at: Time,
    /// Within the step: new jobs, started instances, or events appended to the log.
    pub arrived: u64,
    /// Within the step: completed jobs or instances, or the matches of a subscription.
    pub completed: u64,
    /// Within the step: new faults that need recovery.
    pub faulted: u64,
    /// At its end: waiting jobs, unfinished instances, or the events that a subscription is behind.
    pub backlog: u64,
    /// At its end.
    pub open_faults: u64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ElementFilter {
    /// The default is all versions together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ElementCounts {
    pub element: String,
    /// The steps on it, faulted ones included.
    pub active: u64,
    /// The open faults on it.
    pub faulted: u64,
}
