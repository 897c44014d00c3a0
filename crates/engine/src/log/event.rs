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
    pub(super) descendants: u32,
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

impl OfRecord {
    pub fn change(&self) -> RecordChange {
        RecordChange::ALL[usize::from(self.change)]
    }

    /// Its type as a CloudEvent.
    fn kind(&self) -> String {
        format!("{OWN_PREFIX}record.{}", self.change().as_str())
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
    change: RecordChange,
    version: u64,
    before: Option<Json>,
    after: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: &'a Option<Edge>,
}

impl Event {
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

    /// The lineage of the events that an action on this one appends.
    pub(crate) fn offspring(&self) -> Lineage {
        let Lineage { origin, depth } = self.lineage.unwrap_or(Lineage {
            origin: self.position,
            depth: 0,
        });
        Lineage {
            origin,
            depth: depth.saturating_add(1),
        }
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
                let (Name { class, id }, change) = (&record.name, record.change());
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
                    },
                );
            }
        }
        let position = self.position.to_string();
        if !cloud.0.contains_key("id") {
            cloud.set("specversion", &"1.0");
            cloud.set("id", &position);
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
