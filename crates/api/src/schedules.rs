//! Schedules, and the list of what is coming due.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{Cause, Duration, Id, Json, Rate, Time, Variables};

/// It has exactly one of `cron`, `every`, `at` and `after_start`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ScheduleDefinition {
    /// Five fields, or six with the seconds first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cron: Option<String>,
    /// Counted from `from`, or else from 1970-01-01T00:00:00Z.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub every: Option<Duration>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Times>,
    /// One slot, so long after a server first runs the namespace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after_start: Option<Duration>,
    /// Such as `Europe/Berlin`. The default is UTC.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zone: Option<String>,
    /// No slot is earlier. RFC 3339, or a date and time of `zone` such as `2030-12-24 18:00`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// Every slot is earlier.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missed: Option<Missed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overlap: Option<Overlap>,
    pub action: Box<Action>,
}

impl ScheduleDefinition {
    /// With its default, which for `recover` is `skip`.
    pub fn overlap(&self) -> Overlap {
        let of_recovery = self.action.recover.as_ref().map(|_| Overlap::Skip);
        self.overlap.or(of_recovery).unwrap_or_default()
    }
}

/// Each is RFC 3339, or a date and time of the schedule's zone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged, expecting = "expected a time, or a list of times")]
pub enum Times {
    One(String),
    Several(Vec<String>),
}

impl Times {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(time) => std::slice::from_ref(time),
            Self::Several(times) => times,
        }
    }
}

/// What becomes of slots that passed during downtime, a pause or a blackout.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Missed {
    Skip,
    /// The latest of them runs.
    #[default]
    Once,
    All,
}

/// What becomes of a slot while the job, instance or recovery of the last run has not ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Overlap {
    #[default]
    Allow,
    Skip,
    Wait,
}

/// It has exactly one of `enqueue`, `start`, `message`, `notify` and `recover`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "an action, such as { enqueue = \"reports\" }"
)]
pub struct Action {
    /// A queue.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enqueue: Option<String>,
    /// A process.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    /// The name of a message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// A channel.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notify: Option<String>,
    /// A saved search for faults, which are retried.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recover: Option<String>,
    /// For `recover`: the most faults in one run, the oldest ones. The default is 1,000.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1)]
    pub max: Option<u32>,
    /// For `recover`, as in a recovery.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, example = "100/1m")]
    pub rate: Option<Rate>,
    /// For `recover`, as in a recovery.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1)]
    pub batch: Option<u32>,
    /// The type of an event to append to the log. `payload` is its data, and `key` its subject.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub publish: Option<String>,
    /// For `enqueue`, `publish` and `notify`. The default holds `schedule` and `slot`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payload: Option<Json>,
    /// For `start` and `message`.
    #[serde(default, skip_serializing_if = "Variables::is_empty")]
    pub variables: Variables,
    /// The job's key, the instance's business key, or the message's correlation key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Schedule {
    pub name: String,
    pub settings: ScheduleDefinition,
    /// The next five slots. One in the past is still to be dealt with.
    pub next: Vec<Time>,
    /// Newest first; the last five of each outcome.
    pub last: Vec<ScheduleRun>,
    pub counts: RunCounts,
    /// What `why` says of the schedule.
    pub reasons: Vec<Cause>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RunCounts {
    pub fired: u64,
    pub failed: u64,
    pub missed: u64,
    pub overlapped: u64,
    pub empty: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct ScheduleRun {
    pub outcome: RunOutcome,
    /// When it was due.
    pub slot: Time,
    /// Slots that are missed, overlapped or empty in a row share an entry: so many, from `slot` to `last_slot`.
    pub slots: u64,
    pub last_slot: Time,
    /// When it was dealt with.
    pub at: Time,
    /// The job, instance, message or recovery that it made.
    pub id: Option<Id>,
    /// Who ran it out of turn.
    pub by: Option<String>,
    pub error: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RunOutcome {
    Fired,
    Failed,
    Missed,
    Overlapped,
    /// A standing rule found no fault to recover.
    Empty,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Upcoming {
    pub at: Time,
    pub kind: UpcomingKind,
    /// Of the queue, process, schedule or blackout.
    pub name: String,
    /// The job, or the timer's instance.
    pub id: Option<Id>,
    /// The timer's event.
    pub element: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum UpcomingKind {
    Job,
    Timer,
    TimerStart,
    Schedule,
    BlackoutStart,
    BlackoutEnd,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct UpcomingFilter {
    /// Only this kind.
    #[param(inline)]
    pub kind: Option<UpcomingKind>,
    /// The default is 100, and the most 1,000.
    pub limit: Option<u32>,
}
