//! Why work is not moving, and how it is doing.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Duration, Id, OpenBreaker, Time};

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Why {
    /// Where the subjects are. For an id, it may be another than the one that was asked.
    pub namespace: String,
    /// What the id or name stands for, such as `job 12 (waiting)`. A name may stand for several things.
    pub subjects: Vec<String>,
    /// Empty when nothing holds the work up, or it has ended.
    pub reasons: Vec<Cause>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Cause {
    /// Stable, such as `paused`, `capacity` or `no_worker`.
    pub code: String,
    /// What is held up, such as `job 12` or `queue mail`.
    pub about: String,
    pub detail: String,
    /// The command that ends it. Words in capitals are yours to fill in.
    pub remedy: String,
    /// When it ends by itself.
    pub until: Option<Time>,
}

/// What the node that runs the namespace has seen of a queue. Rates and times cover the last one to two minutes.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct QueueStatus {
    /// How long the oldest ready job has been ready.
    pub oldest_ready: Option<Duration>,
    /// New jobs a second.
    pub arrival_rate: f64,
    /// Jobs a second that were completed, aborted or faulted.
    pub drain_rate: f64,
    /// How long a time the rates cover.
    pub observed: Option<Duration>,
    /// Set while the jobs that are due and not leased keep getting more.
    pub growth: Option<Growth>,
    /// From ready to leased.
    pub wait_time: Option<Percentiles>,
    /// From leased to a result or a lapse.
    pub run_time: Option<Percentiles>,
    /// Those that wait for a job, or were heard from in the last 15 seconds; at most 100.
    pub workers: Vec<String>,
    /// Lease requests that wait for a job now.
    pub polls: u32,
    /// With a full capacity or busy workers: the jobs that have run longest.
    pub longest_running: Vec<RunningJob>,
    /// The first few keys that a faulted job blocks.
    pub blocked_keys: Vec<BlockedKey>,
    /// Set while the breaker is open.
    pub breaker: Option<OpenBreaker>,
    /// What `why` says of the queue.
    pub reasons: Vec<Cause>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Growth {
    pub from: u64,
    pub to: u64,
    pub within: Duration,
}

/// Each is at most a fifth above the true value.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Percentiles {
    pub p50: Duration,
    pub p95: Duration,
    pub p99: Duration,
    pub mean: Duration,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct RunningJob {
    pub id: Id,
    pub worker: Option<String>,
    pub running: Duration,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct BlockedKey {
    /// Empty in a strictly ordered queue.
    pub key: String,
    pub job: Id,
    pub fault: Id,
    /// The jobs that wait behind it.
    pub behind: u64,
}
