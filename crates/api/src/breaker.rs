//! The breaker of a queue.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Duration, Id, Time};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Breaker {
    /// It opens when so many different jobs fail with no success between them.
    #[schema(minimum = 2, maximum = 100)]
    pub failures: u32,
    /// How long a failure counts.
    pub within: Duration,
    /// The wait before each probe.
    pub probe: Duration,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct OpenBreaker {
    pub since: Time,
    /// Of the failure that opened it, or of the latest probe.
    pub code: String,
    pub failed_probes: u32,
    /// The job that is out as a probe now.
    pub probe: Option<Id>,
    /// When a job may next go as a probe; null while one is out.
    pub next_probe: Option<Time>,
}
