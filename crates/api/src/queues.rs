//! Queues and their definitions.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{Breaker, Duration, Push, QueueStatus, Rate};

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
    /// How long its finished jobs and closed faults are kept. The default is 7d.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retention: Option<Duration>,
    /// The most jobs that are leased at once, over all workers. The default is no limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1)]
    pub capacity: Option<u32>,
    /// The most deliveries in any such period, spread evenly. The default is no limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, example = "100/1m")]
    pub rate: Option<Rate>,
    /// Producers are refused when more jobs than this would wait. The default is no limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1)]
    pub max_depth: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<Order>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_fault: Option<OnFault>,
    /// The server works the queue itself, by posting each job to this target.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub push: Option<Push>,
    /// Stops the queue while its jobs all fail. The default is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub breaker: Option<Breaker>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    #[default]
    None,
    /// One job at a time for each key, in the order of enqueuing.
    Key,
    /// One job at a time.
    Strict,
}

/// What a faulted job does to the jobs that are ordered behind it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum OnFault {
    /// They wait until it is retried or aborted.
    #[default]
    Block,
    /// They go on. When it is retried, it goes last.
    SetAside,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Queue {
    pub name: String,
    /// Every setting, with defaults filled in.
    pub settings: QueueDefinition,
    pub counts: JobCounts,
    pub status: QueueStatus,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct JobCounts {
    /// Includes the delayed, blocked, held and deferred jobs.
    pub waiting: u64,
    /// Waiting jobs that are not due yet.
    pub delayed: u64,
    /// Waiting jobs with an earlier job of their key ahead of them.
    pub blocked: u64,
    /// Waiting jobs that were passed over because their process is paused or blacked out.
    pub held: u64,
    /// Waiting jobs that the engine made while the queue was at its `max_depth`.
    pub deferred: u64,
    pub leased: u64,
    pub faulted: u64,
    /// This and `aborted` count all there ever were, purged ones too.
    pub completed: u64,
    pub aborted: u64,
    /// Jobs that a policy has moved to another queue.
    pub moved: u64,
}

impl JobCounts {
    /// Waiting jobs that need only a worker, and the queue's leave.
    pub fn ready(&self) -> u64 {
        self.waiting - self.delayed - self.blocked - self.held - self.deferred
    }

    pub fn unfinished(&self) -> u64 {
        self.waiting + self.leased + self.faulted
    }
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
