//! How far a subscription has read, moving that watermark, and trying criteria on past events.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{Cause, Duration, Json, Reaction, RecordChange, SubscriptionDefinition, Time};

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Subscription {
    pub name: String,
    pub settings: SubscriptionDefinition,
    pub enabled: bool,
    pub lag: Lag,
    /// The events that it has acted on.
    pub matches: u64,
    /// The events that gave it a fault, open or not.
    pub faults: u64,
    pub last_run: Option<SubscriptionRun>,
    /// The steps that its criteria take for an event, on average since the server last read the rule.
    pub cost: Option<u64>,
    /// What `why` says of it.
    pub reasons: Vec<Cause>,
}

/// The latest batch that had a match; without a rate, the latest millisecond.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, ToSchema)]
pub struct SubscriptionRun {
    pub at: Time,
    pub matches: u64,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, ToSchema)]
pub struct Lag {
    /// The position of the last event that it has dealt with.
    pub watermark: u64,
    /// The events after that, whether they match or not.
    pub events: u64,
    /// The age of the first of them.
    pub time: Duration,
    pub trend: LagTrend,
    /// New matches a second. It is estimated while a rate holds the subscription back.
    pub arrival_rate: Option<f64>,
    /// An estimate. Null if it will not catch up as things are, or that is not known yet.
    pub catch_up: Option<Duration>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum LagTrend {
    CaughtUp,
    /// It reads, and has not done so for long enough to tell more.
    Reading,
    Shrinking,
    Growing,
    /// It is disabled, paused, or waits for its target.
    Stopped,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct SubscriptionFilter {
    /// A part of the name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// At least so long behind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_lag: Option<Duration>,
    /// At least so many events behind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_behind: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Backlog {
    Replay,
    Skip,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Enable {
    /// What to do with the events after the watermark. It is needed if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backlog: Option<Backlog>,
    /// With `skip`: the last position to skip. The default is the newest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct WatermarkMove {
    /// The new watermark.
    pub to: u64,
    /// The watermark that the preview saw. The move is refused if it has gone back since.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// A stored subscription, criteria, or a stored subscription with some of its fields replaced.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewTrial {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subscription: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub records: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub events: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on: Option<Vec<RecordChange>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<Box<Reaction>>,
    /// It tries the events after this: `beginning` (the default), a time or a position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// And up to this: `now` (the default), a time or a position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// It gives so many matches in full, and as many failures; at most 100. With none, it tries no template.
    #[serde(default)]
    pub examples: u32,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Trial {
    /// The positions that `from` and `to` stood for.
    pub from: u64,
    pub to: u64,
    /// While it is below `to`, ask again from here for the rest.
    pub reached: u64,
    /// The events that it would act on.
    pub matches: u64,
    /// The events that would give it a fault.
    pub failures: u64,
    pub examples: Vec<TriedEvent>,
}

impl Trial {
    pub fn is_whole(&self) -> bool {
        self.reached >= self.to
    }

    /// Makes `asked` the question for the events that are left.
    pub fn narrow(&self, asked: &mut NewTrial) {
        (asked.from, asked.to) = (Some(self.reached.to_string()), Some(self.to.to_string()));
    }

    /// Takes in the answer to that question.
    pub fn extend(&mut self, rest: Self, examples: u32) {
        self.reached = rest.reached;
        self.matches += rest.matches;
        self.failures += rest.failures;
        for event in rest.examples {
            if self.has_room(event.error.is_some(), examples) {
                self.examples.push(event);
            }
        }
    }

    pub fn has_room(&self, for_failure: bool, examples: u32) -> bool {
        let alike = self.examples.iter();
        let alike = alike.filter(|event| event.error.is_some() == for_failure);
        alike.count() < examples as usize
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct TriedEvent {
    pub position: u64,
    pub at: Time,
    #[serde(rename = "type")]
    pub kind: String,
    pub subject: Option<String>,
    /// With its templates filled in.
    pub action: Option<PlannedAction>,
    pub error: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct PlannedAction {
    /// Such as `enqueue`.
    pub verb: String,
    /// The queue, process, message, type of event or channel; for a patch, the type of link or nothing.
    pub target: String,
    pub key: Option<String>,
    /// The payload, variables, patch or notification.
    pub data: Json,
}
