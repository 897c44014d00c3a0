//! What the routes of records and events take and give.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{Appended, CloudEvent, Json, Links, Moment, RecordChange, RecordName, Time};

/// All of a record's fields for `PUT`, or a JSON merge patch of them for `PATCH`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RecordFields {
    pub fields: Json,
    /// Refused unless the record has this version; 0 for one that must not exist.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u64>,
    /// Replaces the record's links of each type that is named.
    #[serde(default, skip_serializing_if = "Links::is_empty")]
    #[schema(value_type = BTreeMap<String, Vec<RecordName>>)]
    pub links: Links,
    /// Where the change comes from. The default is the token's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

/// For a change that has no body.
#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct WriteOptions {
    /// Refused unless the record has this version.
    pub version: Option<u64>,
    /// Where the change comes from. The default is the token's name.
    pub source: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum LinkDirection {
    /// From this record to the other.
    Out,
    In,
}

/// A link, with the record at its other end.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RecordLink {
    pub direction: LinkDirection,
    #[serde(rename = "type")]
    pub kind: String,
    pub class: String,
    pub id: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct LinkFilter {
    /// The default is both.
    #[param(inline)]
    pub direction: Option<LinkDirection>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
}

/// One change in a record's history.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct RecordEvent {
    /// Its place in the log.
    pub position: u64,
    pub at: Time,
    pub source: String,
    pub change: RecordChange,
    pub version: u64,
    pub before: Option<Json>,
    pub after: Option<Json>,
    /// The link that was made or removed.
    pub link: Option<RecordLink>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct EventFilter {
    /// The first position. The default is that of the oldest event in the log.
    pub from: Option<u64>,
    /// Only what was appended since then.
    #[param(inline)]
    pub since: Option<Moment>,
    /// A type, or a pattern such as `order.*`.
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// Only the changes of records of this class.
    pub class: Option<String>,
}

/// A batch of CloudEvents. All are appended, in this order, or none.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct CloudEvents(#[serde(deserialize_with = "crate::bounded::list")] pub Vec<CloudEvent>);

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct AppendedEvents {
    /// In the order of the request.
    pub results: Vec<Appended>,
}
