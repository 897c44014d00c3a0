//! Pauses and blackouts.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Duration, Time};

/// What a pause covers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// Every namespace.
    Everything,
    Namespace,
    Queue,
    Process,
    Schedule,
    Subscription,
}

impl Scope {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Everything => "everything",
            Self::Namespace => "namespace",
            Self::Queue => "queue",
            Self::Process => "process",
            Self::Schedule => "schedule",
            Self::Subscription => "subscription",
        }
    }
}

/// With neither `until` nor `for`, the pause lasts until it is resumed.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewPause {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<Time>,
    #[serde(rename = "for", skip_serializing_if = "Option::is_none")]
    pub length: Option<Duration>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Pause {
    pub scope: Scope,
    /// Of the queue, process, schedule or subscription.
    pub name: Option<String>,
    /// The name of the token.
    pub by: String,
    pub since: Time,
    pub reason: Option<String>,
    pub until: Option<Time>,
}

/// Times in which work waits. With no queue, process, schedule or subscription named, it covers the whole namespace.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct BlackoutDefinition {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub queues: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub processes: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schedules: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subscriptions: Option<Vec<String>>,
    /// RFC 3339, or a date and time of `zone` such as `2030-12-24 18:00`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// Such as from `Sat 22:00` to `Sun 02:00`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weekly: Option<Period>,
    /// Further one-off periods, such as holidays.
    #[serde(
        default,
        skip_serializing_if = "Vec::is_empty",
        deserialize_with = "crate::bounded::list"
    )]
    pub periods: Vec<Period>,
    /// In a definition file only: an iCalendar file, which `apply` turns into `periods`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holidays: Option<String>,
    /// Such as `Europe/Berlin`. The default is UTC.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zone: Option<String>,
}

/// It includes `from`, and ends just before `to`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Period {
    pub from: String,
    pub to: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Blackout {
    pub name: String,
    pub settings: BlackoutDefinition,
    pub active: bool,
    /// The period that is on now, or else the next one. Null when all are past.
    pub from: Option<Time>,
    pub to: Option<Time>,
}
