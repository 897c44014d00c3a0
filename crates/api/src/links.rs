//! Types of links, and the fan-out that they cause.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Duration, RecordName, Time};

/// A type of link needs no definition unless it is to propagate.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LinkDefinition {
    /// An update of a link's target counts as an update of its source. The default is false.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub propagate: Option<bool>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct LinkType {
    pub name: String,
    pub propagate: bool,
    /// The updates that it has passed on, and the events of sources that this made.
    pub updates: u64,
    pub events: u64,
    /// The most events that it made of one update.
    pub largest: Option<FanOut>,
    /// The latest update of which it made 1,000 events or more.
    pub last_large: Option<FanOut>,
    /// Targets whose update has not reached all their sources yet.
    pub pending: u64,
    /// The age of the oldest of those, if it is among the next 1,000 in line.
    pub behind: Option<Duration>,
}

/// What one type of link made of one update.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct FanOut {
    /// The record that was updated.
    pub record: RecordName,
    pub at: Time,
    pub events: u64,
}
