//! The row of an event, and its form as a CloudEvent.

use minicbor::{Decode, Encode};
use serde::Serialize;
use weirgate_api::{CloudEvent, Json, RecordChange, Time};

use super::{Lineage, OWN_PREFIX};
use crate::data::{Content, Key, Row, TableSpec, Text};
use crate::records::Name;
use crate::subscriptions::fits;

#[derive(Debug, Clone, Encode, Decode)]
pub struct Event {
    #[n(0)]
    pub position: i64,
    #[n(1)]
    pub at: i64,
    #[n(2)]
    pub source: Text,
    #[n(3)]
    pub subject: Subject,
    /// Set if an action appended it.
    #[n(4)]
    pub lineage: Option<Lineage>,
    #[n(5)]
    pub(super) descendants: u64,
    /// The most records that one linked change among its descendants has reached.
    #[n(6)]
    pub(super) fan_out: u64,
}

#[derive(Debug, Clone, Encode, Decode)]
pub enum Subject {
    #[n(0)]
    Record(#[n(0)] OfRecord),
    #[n(1)]
    Published(#[n(0)] Published),
}

#[derive(Debug, Clone, Encode, Decode)]
pub struct OfRecord {
    #[n(0)]
    pub name: Name,
    /// A position in [`RecordChange::ALL`].
    #[n(1)]
    pub(crate) change: u8,
    #[n(2)]
    pub version: u64,
    /// The position of the record's event before this one, or 0.
    #[n(3)]
    pub previous: i64,
    /// Left out when the fields did not change.
    #[n(4)]
    pub(crate) before: Option<Content>,
    #[n(5)]
    pub after: Option<Content>,
    /// The link that was made or removed.
    #[n(6)]
    pub link: Option<Edge>,
    /// Set for a linked change.
    #[n(7)]
    pub via: Option<Box<Via>>,
    /// Set for a reminder, which is in no log: when its period began.
    #[n(8)]
    pub period: Option<i64>,
}

/// How a linked change came to a record.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Via {
    #[n(0)]
    #[serde(flatten)]
    pub link: Edge,
    /// The position of the update with which it began.
    #[n(1)]
    pub cause: i64,
}

/// A link, as seen from its source.
#[derive(Debug, Clone, Encode, Decode, Serialize)]
pub struct Edge {
    #[n(0)]
    #[serde(rename = "type")]
    pub kind: Text,
    #[n(1)]
    #[serde(flatten)]
    pub target: Name,
}

#[derive(Debug, Clone, Encode, Decode)]
pub struct Published {
    #[n(0)]
    pub kind: Text,
    /// Only an event from outside has one; with its source, it holds the claim that keeps duplicates out.
    #[n(1)]
    pub id: Option<Text>,
    /// All of the CloudEvent but `data`.
    #[n(2)]
    pub attributes: Content,
    #[n(3)]
    pub data: Option<Content>,
}

impl Subject {
    pub(crate) fn is_own(&self) -> bool {
        matches!(self, Self::Published(event) if event.kind.starts_with(OWN_PREFIX))
    }

    pub(super) fn is_linked_change(&self) -> bool {
        matches!(self, Self::Record(record) if record.via.is_some())
    }
}

impl OfRecord {
    pub fn change(&self) -> RecordChange {
        RecordChange::ALL[usize::from(self.change)]
    }

    /// Its type as a CloudEvent.
    fn kind(&self) -> String {
        format!("{OWN_PREFIX}record.{}", self.change_name())
    }

    /// As criteria and CloudEvents name it.
    pub fn change_name(&self) -> &'static str {
        self.period.map_or(self.change().as_str(), |_| "reminder")
    }

    pub fn before(&self) -> Option<&Content> {
        match self.change() {
            RecordChange::Create => None,
            _ => self.before.as_ref().or(self.after.as_ref()),
        }
    }
}

#[derive(Serialize)]
struct RecordData<'a> {
    class: &'a str,
    id: &'a str,
    change: &'a str,
    version: u64,
    before: Option<Json>,
    after: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: &'a Option<Edge>,
    #[serde(skip_serializing_if = "Option::is_none")]
    via: &'a Option<Box<Via>>,
}

impl Event {
    pub(crate) fn new(position: i64, at: i64, source: Text, subject: Subject) -> Self {
        Self {
            position,
            at,
            source,
            subject,
            lineage: None,
            descendants: 0,
            fan_out: 0,
        }
    }

    /// Its record and the beginning of its period, if it is a reminder.
    pub(crate) fn reminder(&self) -> Option<(&Name, i64)> {
        self.record()
            .and_then(|record| Some((&record.name, record.period?)))
    }

    pub fn contents(&self) -> impl Iterator<Item = &Content> {
        let contents = match &self.subject {
            Subject::Record(record) => [record.before.as_ref(), record.after.as_ref()],
            Subject::Published(published) => [Some(&published.attributes), published.data.as_ref()],
        };
        contents.into_iter().flatten()
    }

    pub(crate) fn contents_mut(&mut self) -> impl Iterator<Item = &mut Content> {
        let contents = match &mut self.subject {
            Subject::Record(record) => [record.before.as_mut(), record.after.as_mut()],
            Subject::Published(published) => {
                [Some(&mut published.attributes), published.data.as_mut()]
            }
        };
        contents.into_iter().flatten()
    }

    pub fn record(&self) -> Option<&OfRecord> {
        match &self.subject {
            Subject::Record(record) => Some(record),
            Subject::Published(_) => None,
        }
    }

    /// By the patterns of subscriptions.
    pub fn has_type(&self, pattern: &str) -> bool {
        match &self.subject {
            Subject::Record(record) => fits(pattern, &record.kind()),
            Subject::Published(published) => fits(pattern, &published.kind),
        }
    }

    /// The lineage of the events that an action on this one appends. Those of a reminder count as from outside.
    pub(crate) fn offspring(&self) -> Option<Lineage> {
        let own = self.lineage.unwrap_or(Lineage::beginning_at(self.position));
        self.reminder().is_none().then_some(Lineage {
            depth: own.depth.saturating_add(1),
            ..own
        })
    }

    /// `read` gives the values that are stored apart.
    pub fn cloud_event<E>(
        &self,
        mut read: impl FnMut(&Content) -> Result<Json, E>,
    ) -> Result<CloudEvent, E> {
        let mut cloud = CloudEvent::default();
        match &self.subject {
            Subject::Published(Published {
                attributes, data, ..
            }) => {
                cloud = read(attributes)?.parse().expect("attributes are an object");
                cloud.0.extend(
                    data.as_ref()
                        .map(read)
                        .transpose()?
                        .map(|data| ("data".into(), data)),
                );
            }
            Subject::Record(record) => {
                let (Name { class, id }, change) = (&record.name, record.change_name());
                let before = record.before().map(&mut read).transpose()?;
                let after = record.after.as_ref().map(read).transpose()?;
                let (version, link) = (record.version, &record.link);
                cloud.set("type", &record.kind());
                cloud.set("subject", &format!("{class}/{id}"));
                cloud.set(
                    "data",
                    &RecordData {
                        class,
                        id,
                        change,
                        version,
                        before,
                        after,
                        link,
                        via: &record.via,
                    },
                );
            }
        }
        let position = self.position.to_string();
        if !cloud.0.contains_key("id") {
            cloud.set("specversion", &"1.0");
            let id = self
                .reminder()
                .map(|(name, period)| format!("{period}/{name}"));
            cloud.set("id", id.as_ref().unwrap_or(&position));
            cloud.set("source", &self.source);
            cloud.set("datacontenttype", &"application/json");
        }
        if !cloud.0.contains_key("time") {
            cloud.set("time", &Time::from_millis(self.at));
        }
        cloud.set("position", &position);
        Ok(cloud)
    }
}

impl Row for Event {
    const TABLE: &TableSpec = &TableSpec::by_id("").history("events");

    fn key(&self) -> Key {
        self.position.into()
    }

    fn heap(&self) -> usize {
        128 + self.contents().map(Content::heap).sum::<usize>()
    }
}
