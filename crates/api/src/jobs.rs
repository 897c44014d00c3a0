//! Jobs: putting them in, working them, looking at them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Duration, EndedBy, Id, Json, Time, Variables};

/// All of these jobs are enqueued, or none.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Enqueue {
    #[serde(deserialize_with = "crate::bounded::list")]
    pub jobs: Vec<NewJob>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewJob {
    pub payload: Json,
    /// What the job is about, such as an account. It is handed to the worker.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delay: Option<Duration>,
    /// Higher goes first. The default is 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<i32>,
    /// While an unfinished job of this queue has the same dedupe key, no second one is made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dedupe: Option<String>,
    /// Of W3C Trace Context; it is handed to the worker. The default is the request's header of that name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub traceparent: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LeaseRequest {
    /// The most jobs to take. One answer holds at most 1,000.
    #[schema(minimum = 1)]
    pub max: u32,
    /// How long to wait for the first job. The default is not to wait.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait: Option<Duration>,
    /// How long each job is held without a heartbeat. The default is the queue's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lease: Option<Duration>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worker: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Leased {
    pub jobs: Vec<LeasedJob>,
    /// How long each job is held without a heartbeat; absent when there is no job.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lease: Option<Duration>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct LeasedJob {
    pub id: Id,
    /// New for each attempt. Results and heartbeats must carry it.
    pub token: String,
    /// For a task of a process: an object with the variables that the task sees.
    pub payload: Json,
    /// Counts deliveries, from 1.
    pub attempt: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<Task>,
    /// The span that the job, or its instance, came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub traceparent: Option<String>,
}

/// The step of a process that a job belongs to.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Task {
    pub instance: Id,
    pub process: String,
    pub version: u32,
    pub element: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub business_key: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
}

/// Each result is accepted or refused by itself.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Results {
    #[serde(deserialize_with = "crate::bounded::list")]
    pub results: Vec<JobResult>,
    /// Also lease the jobs that are ready now, in the same commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<NextLease>,
}

/// A lease request that never waits.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NextLease {
    pub queue: String,
    #[schema(minimum = 1)]
    pub max: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lease: Option<Duration>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worker: Option<String>,
}

/// At most one of `output`, `error`, `bpmn_error` and `release`. With none, the job is completed.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct JobResult {
    pub id: Id,
    pub token: String,
    /// For a task of a process: an object of variables.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<JobError>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bpmn_error: Option<BpmnError>,
    /// Put the job back untouched, with no attempt spent.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub release: bool,
}

/// A failed attempt.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct JobError {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// Cut at 16 KiB.
    #[serde(default)]
    pub message: String,
    /// False makes the job faulted at once. The default is true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry: Option<bool>,
    /// The wait before the next attempt, in place of the queue's backoff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backoff: Option<Duration>,
    /// The host that the worker was calling, by which faults can be grouped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
}

/// A business error for an error boundary event to catch. Uncaught, it makes the job faulted.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct BpmnError {
    pub code: String,
    #[serde(default)]
    pub message: String,
    #[serde(default, skip_serializing_if = "Variables::is_empty")]
    pub variables: Variables,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Heartbeats {
    #[serde(deserialize_with = "crate::bounded::list")]
    pub jobs: Vec<Held>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Held {
    pub id: Id,
    pub token: String,
}

/// The answer to results or heartbeats, in their order.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Verdicts {
    pub results: Vec<Verdict>,
    /// The jobs that `next` asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<Leased>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Verdict {
    pub id: Id,
    pub accepted: bool,
    /// Why not: `LEASE_LOST`, `ALREADY_COMPLETED` (by this very token), `JOB_NOT_FOUND`, `INVALID_ARGUMENT`, `TOO_LARGE`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum JobState {
    Waiting,
    Leased,
    Faulted,
    Completed,
    Aborted,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Job {
    pub id: Id,
    pub queue: String,
    pub state: JobState,
    /// Null for a task of a process. Lists leave out a payload or output of over 2 KiB.
    pub payload: Option<Json>,
    pub output: Option<Json>,
    pub key: Option<String>,
    pub dedupe: Option<String>,
    pub priority: i32,
    /// Deliveries so far.
    pub attempt: u32,
    /// Failures that it takes from now for the job to be faulted.
    pub attempts_left: u32,
    pub created: Time,
    /// When a delayed job, or one that backs off, becomes ready.
    pub due: Option<Time>,
    pub ended: Option<Time>,
    /// Who holds it, or who completed it.
    pub worker: Option<String>,
    /// The latest failed attempts, oldest first.
    pub errors: Vec<AttemptError>,
    pub fault: Option<Id>,
    pub aborted: Option<EndedBy>,
    pub task: Option<Task>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub traceparent: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct AttemptError {
    pub attempt: u32,
    pub at: Time,
    pub code: String,
    pub message: String,
    pub worker: Option<String>,
    pub target: Option<String>,
}
