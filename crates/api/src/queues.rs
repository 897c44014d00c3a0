//! Queues and their definitions.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::Duration;

/// A setting that is left out has its default.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct QueueDefinition {
    /// How long a job is held without a heartbeat. The default is 30s.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lease: Option<Duration>,
    /// The longest that heartbeats can keep one attempt going. The default is 1h.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline: Option<Duration>,
    /// After this many failed attempts a job is faulted. The default is 5.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1)]
    pub attempts: Option<u32>,
    /// The wait after the first failure; it doubles, with jitter. The default is 2s.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backoff: Option<Duration>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Queue {
    pub name: String,
    /// Every setting, with defaults filled in.
    pub settings: QueueDefinition,
    pub counts: JobCounts,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct JobCounts {
    /// Includes the delayed jobs.
    pub waiting: u64,
    /// Waiting jobs that are not due yet.
    pub delayed: u64,
    pub leased: u64,
    pub faulted: u64,
    pub completed: u64,
    pub aborted: u64,
}

/// Paging for a list that has no filter.
#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// The default is 100, and the most 1,000.
    pub limit: Option<u32>,
    pub cursor: Option<String>,
}
