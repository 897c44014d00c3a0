//! Alerts: rules that notify, and their episodes.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Cause, Duration, FaultFilter, Id, Severity, Time};

/// It watches one of four things: `faults`; queues, by `age` or `depth`; subscriptions, by `lag` or `behind`; or the
/// `doctor`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AlertDefinition {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub faults: Option<Box<FaultFilter>>,
    /// It fires at so many faults. The default is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1)]
    pub count: Option<u32>,
    /// Only faults that were raised in this last stretch of time count. The default is all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<Duration>,
    /// For `age` and `depth`. The default is every queue but those of channels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub queues: Vec<String>,
    /// It fires when a job has been ready for so long.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub age: Option<Duration>,
    /// It fires at so many waiting jobs that are due.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1)]
    pub depth: Option<u32>,
    /// For `lag` and `behind`. The default is every subscription.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subscriptions: Vec<String>,
    /// It fires when a subscription is so long behind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lag: Option<Duration>,
    /// It fires when a subscription is so many events behind.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1)]
    pub behind: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doctor: Option<FindingFilter>,
    /// With this or `cron`, it is checked at those times only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub every: Option<Duration>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cron: Option<String>,
    /// For `cron`. The default is UTC.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zone: Option<String>,
    /// How long an episode must be clear before it ends. The default is 10s, or `within` if that is shorter; with
    /// `every` or `cron`, none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clear_after: Option<Duration>,
    /// Channels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notify: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a table such as {} or { severity = \"critical\" }"
)]
pub struct FindingFilter {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// This or worse. The default is `warning`, or with a code `notice`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Alert {
    pub name: String,
    pub settings: AlertDefinition,
    /// The episodes that have not ended, oldest first.
    pub firing: Vec<Episode>,
    /// The last 20 that have ended, newest first.
    pub past: Vec<Episode>,
    /// With `every` or `cron`.
    pub next_check: Option<Time>,
    /// What `why` says of the alert.
    pub reasons: Vec<Cause>,
}

/// One stretch of time in which an alert fires about one thing.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Episode {
    pub id: Id,
    pub alert: String,
    /// Such as `faults`, `queue mail` or `no_worker of queue mail`.
    pub about: String,
    /// What the last check that found it saw.
    pub summary: String,
    pub link: String,
    pub began: Time,
    /// It ends if it stays clear for `clear_after`.
    pub clear_since: Option<Time>,
    pub ended: Option<Time>,
    /// The channels that were told.
    pub notified: Vec<String>,
}
