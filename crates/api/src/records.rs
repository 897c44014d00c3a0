//! Records, their links, and the events of the log.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Json, Time};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RecordName {
    pub class: String,
    pub id: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Record {
    pub class: String,
    pub id: String,
    /// It rises with each change of the fields.
    pub version: u64,
    pub updated: Time,
    pub fields: Json,
}

/// Records by the type of the link to them.
pub type Links = BTreeMap<String, Vec<RecordName>>;

/// One change of a record: at most one of `fields`, `patch` and `delete`, and any links.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RecordWrite {
    pub class: String,
    pub id: String,
    /// Creates the record, or replaces all its fields.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fields: Option<Json>,
    /// A JSON merge patch: null removes a field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<Json>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub delete: bool,
    /// Refused unless the record has this version; 0 for one that must not exist.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u64>,
    /// Replaces the record's links of each type that is named.
    #[serde(default, skip_serializing_if = "Links::is_empty")]
    #[schema(value_type = BTreeMap<String, Vec<RecordName>>)]
    pub links: Links,
    /// Adds these links.
    #[serde(default, skip_serializing_if = "Links::is_empty")]
    #[schema(value_type = BTreeMap<String, Vec<RecordName>>)]
    pub link: Links,
    /// Removes these links.
    #[serde(default, skip_serializing_if = "Links::is_empty")]
    #[schema(value_type = BTreeMap<String, Vec<RecordName>>)]
    pub unlink: Links,
    /// Where the change comes from. The default is the token's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RecordWrites {
    /// All take effect, in this order, or none.
    #[serde(deserialize_with = "crate::bounded::list")]
    pub writes: Vec<RecordWrite>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Written {
    /// The record's version now.
    pub version: u64,
    /// False if the write changed nothing, and so appended no event.
    pub changed: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct WrittenRecords {
    pub results: Vec<Written>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RecordChange {
    Create,
    Update,
    Delete,
    Link,
    Unlink,
}

impl RecordChange {
    pub const ALL: [Self; 5] = [
        Self::Create,
        Self::Update,
        Self::Delete,
        Self::Link,
        Self::Unlink,
    ];

    pub fn as_str(self) -> &'static str {
        ["create", "update", "delete", "link", "unlink"][self as usize]
    }
}

/// A CloudEvent 1.0 in its JSON format: its attributes, and `data` or `data_base64`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(transparent)]
pub struct CloudEvent(pub BTreeMap<String, Json>);

impl CloudEvent {
    /// An attribute that is a string.
    pub fn text(&self, name: &str) -> Option<String> {
        self.0.get(name)?.parse().ok()
    }

    pub fn set(&mut self, name: &str, value: &impl Serialize) {
        self.0
            .insert(name.into(), Json::of(value).expect("an attribute is JSON"));
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Appended {
    /// Its place in the log.
    pub position: u64,
    /// An event with its source and id is in the log already, at `position`.
    pub duplicate: bool,
}
