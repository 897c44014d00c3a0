//! Subscriptions: rules over the log.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Duration, Json, Rate, RecordChange};

/// It has exactly one of `records` and `events`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SubscriptionDefinition {
    /// A class of records.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub records: Option<String>,
    /// A type of events, in which `*` stands for any text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub events: Option<String>,
    /// With `records`. The default is `create`, `update` and `delete`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on: Option<Vec<RecordChange>>,
    /// With `records`, in place of `on`: it acts on each record that matches, once in each such period.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub every: Option<Duration>,
    /// Criteria in FEEL. The default is every event.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    /// Where a new subscription begins: `now` (the default), `beginning`, or a time. An edit keeps the watermark.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// The most actions in such a period; spread evenly, unless `batch` is given.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, example = "100/1m")]
    pub rate: Option<Rate>,
    /// So many actions at once: with `rate`, or in each `interval`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1)]
    pub batch: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<Duration>,
    pub action: Box<Reaction>,
}

impl SubscriptionDefinition {
    /// However it was stated.
    pub fn limit(&self) -> Option<Rate> {
        let by_interval = self
            .batch
            .zip(self.interval)
            .map(|(count, per)| Rate { count, per });
        self.rate.or(by_interval)
    }
}

/// It has exactly one of `enqueue`, `start`, `message`, `publish`, `notify` and `patch`.
///
/// In each string of the other fields, and of `patch`, `{{ … }}` holds FEEL. A string that is nothing else gives the
/// value with its type.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "an action, such as { enqueue = \"escalations\" }"
)]
pub struct Reaction {
    /// A queue.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enqueue: Option<String>,
    /// A process.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    /// The name of a message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The type of a new event.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub publish: Option<String>,
    /// A channel.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notify: Option<String>,
    /// A JSON merge patch for the record.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<Json>,
    /// For `patch`: it goes to the records that this one has links of this type to, instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub linked: Option<String>,
    /// For `enqueue`, `publish` and `notify`. The default is the event, as a CloudEvent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payload: Option<Json>,
    /// For `start` and `message`. The default is the event, as the variable `event`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variables: Option<Json>,
    /// The job's key, the instance's business key, the message's correlation key or the new event's subject. The
    /// default is the record's id, or the event's subject.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// For `message`: how long it waits for an instance. The default is not at all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ttl: Option<Duration>,
    /// For `notify`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// For `notify` by mail: an address or a list of them, in place of the channel's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Json>,
}
