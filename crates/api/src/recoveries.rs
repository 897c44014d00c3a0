//! Recoveries: one action on many faults, at a pace.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{Cause, FaultFilter, FaultGroup, Id, Json, Rate, Time};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RecoveryAction {
    #[default]
    Retry,
    /// A step of a process has its instance cancelled.
    Abort,
    /// The work counts as completed, with `output`.
    Skip,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewRecovery {
    /// It selects the open faults that match now; later ones are not added.
    #[serde(default)]
    pub filter: FaultFilter,
    /// Must be true if the filter is empty.
    #[serde(default)]
    pub all: bool,
    #[serde(default)]
    pub action: RecoveryAction,
    /// For `skip`: the output of each job or step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Json>,
    /// The default is `recovery-` and the id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Only so many of the faults, the oldest ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1)]
    pub max: Option<u32>,
    /// Spread evenly, unless `batch` is given. The default is as fast as it goes.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, example = "100/1m")]
    pub rate: Option<Rate>,
    /// So many at once, with the pauses that keep to `rate`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1)]
    pub batch: Option<u32>,
    /// When it begins. The default is now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Time>,
    /// It ends then, even if faults remain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<Time>,
    /// It pauses itself when at least 20, and most, of what it retried have failed again. The default is true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub self_pause: Option<bool>,
}

impl NewRecovery {
    pub fn pace(&self) -> RecoveryPace {
        RecoveryPace {
            rate: self.rate,
            batch: self.batch,
        }
    }
}

/// Without a rate, it goes as fast as it can.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RecoveryPace {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, example = "100/1m")]
    pub rate: Option<Rate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1)]
    pub batch: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct RecoveryPreview {
    pub total: u64,
    /// The ten largest groups of what the filter matches, by code and signature.
    pub groups: Vec<FaultGroup>,
    /// When the last fault has its turn, if there is a rate and nothing is in the way.
    pub finishes: Option<Time>,
    /// Pauses, blackouts and open breakers in the way, and an end time that comes too soon.
    pub warnings: Vec<Cause>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RecoveryState {
    Scheduled,
    Running,
    Paused,
    /// Every fault has had its turn, or the end time came.
    Finished,
    Cancelled,
}

/// `total` is always `done + skipped + remaining`.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Recovery {
    pub id: Id,
    pub name: String,
    pub state: RecoveryState,
    /// Why it is paused or held up, or ended early.
    pub note: Option<String>,
    /// It is paused, because most of what it retried failed again.
    pub paused_itself: bool,
    pub action: RecoveryAction,
    pub filter: FaultFilter,
    pub total: u64,
    /// Those that it acted on.
    pub done: u64,
    /// Those that had been resolved meanwhile, or that refused the action.
    pub skipped: u64,
    pub remaining: u64,
    /// Those among `done` that have a new fault. It can still rise after the end.
    pub failed_again: u64,
    pub batches: u64,
    #[schema(value_type = Option<String>)]
    pub rate: Option<Rate>,
    pub batch: Option<u32>,
    pub self_pause: bool,
    pub by: String,
    pub reason: Option<String>,
    pub created: Time,
    pub at: Time,
    pub until: Option<Time>,
    /// When the last fault has its turn at this rate.
    pub finishes: Option<Time>,
    pub ended: Option<Time>,
}

/// Newest first.
#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct RecoveryFilter {
    #[param(inline)]
    pub state: Option<RecoveryState>,
    /// The default is 100, and the most 1,000.
    pub limit: Option<u32>,
    pub cursor: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct RecoveryBatch {
    /// From 1.
    pub number: u64,
    pub at: Time,
    /// The position of its first item.
    pub position: u64,
    pub done: u64,
    pub skipped: u64,
    pub failed_again: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct RecoveryItem {
    /// From 0. It also serves as a cursor.
    pub position: u64,
    pub fault: Id,
    pub outcome: ItemOutcome,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ItemOutcome {
    Remaining,
    Done,
    /// The fault had been resolved meanwhile.
    Skipped,
    /// The action does not apply to this fault, which is still open. It counts as skipped.
    Refused,
    /// It was done, and the work has a new fault.
    FailedAgain,
}
