//! Records: business objects whose changes become events.

mod fields;
mod link_types;
mod links;
mod propagation;
mod writing;

use std::sync::Arc;

use minicbor::{Decode, Encode};
use serde::Serialize;
use weirgate_api::{RecordChange, RecordName};

pub(crate) use self::fields::is_same;
pub(crate) use self::link_types::{FanOut, LinkType};
pub use self::links::{Direction, Link};
pub(crate) use self::links::{MAX_FOLLOWED, neighbours, sever};
pub(crate) use self::propagation::{Ripple, propagate};
pub use self::writing::{MAX_RECORD_BYTES, check};
pub(crate) use self::writing::{patch, write};
use crate::data::{Content, Key, Packed, Row, TableSpec, Text};
use crate::log::{self, Edge, OfRecord, Subject};
use crate::rejection::Handled;
use crate::tx::Tx;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Encode, Decode, Serialize)]
pub struct Name {
    #[n(0)]
    pub class: Text,
    #[n(1)]
    pub id: Text,
}

impl Name {
    pub fn new(class: &str, id: &str) -> Self {
        Self {
            class: class.into(),
            id: id.into(),
        }
    }

    pub fn packed(&self) -> Packed {
        Packed::new().text(&self.class).text(&self.id)
    }
}

impl From<&RecordName> for Name {
    fn from(name: &RecordName) -> Self {
        Self::new(&name.class, &name.id)
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.class, self.id)
    }
}

/// The row stays after a delete, for as long as its last event does, so that its history can be read.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Record {
    #[n(0)]
    pub name: Name,
    #[n(1)]
    pub version: u64,
    #[n(2)]
    pub updated: i64,
    /// The position of its newest event, which leads to the earlier ones.
    #[n(3)]
    pub latest: i64,
    /// A link may start or end here.
    #[n(4)]
    pub(crate) has_links: bool,
    /// The position of the event of its creation.
    #[n(5)]
    pub created: i64,
    /// `None` once it is deleted.
    #[n(6)]
    pub fields: Option<Content>,
    /// A link may end here.
    #[n(7)]
    pub(crate) is_target: bool,
    /// The position of the last update that came to it by a link.
    #[n(8)]
    pub(crate) reached_by: Option<i64>,
}

impl Row for Record {
    const TABLE: &TableSpec = &TableSpec::packed("records");

    fn key(&self) -> Key {
        self.name.packed().into()
    }

    fn heap(&self) -> usize {
        96 + 2 * self.name.id.len() + self.fields.as_ref().map_or(0, Content::heap)
    }
}

impl Record {
    /// Unless it is deleted.
    pub(crate) fn find(tx: &mut Tx, name: &Name) -> Handled<Option<Arc<Self>>> {
        Ok(tx
            .get::<Self>(name.packed())?
            .filter(|record| record.fields.is_some()))
    }

    /// Its next event, without values.
    pub(crate) fn bare_event(&self, change: RecordChange) -> OfRecord {
        OfRecord {
            name: self.name.clone(),
            change: change as u8,
            version: self.version,
            previous: self.latest,
            before: None,
            after: None,
            link: None,
            via: None,
            period: None,
        }
    }

    /// Its next event, with a copy of its fields.
    fn event(&self, tx: &mut Tx, change: RecordChange) -> Handled<OfRecord> {
        let after = self.fields.as_ref().map(|fields| fields.duplicate(tx));
        Ok(OfRecord {
            after: after.transpose()?,
            ..self.bare_event(change)
        })
    }

    /// Appends the event of what has just been done to it, and stores it. The event takes over `before`.
    pub(crate) fn announce(
        mut self,
        tx: &mut Tx,
        source: &Text,
        change: RecordChange,
        before: Option<Content>,
        link: Option<Edge>,
    ) -> Handled<Arc<Self>> {
        let event = OfRecord {
            before,
            link,
            ..self.event(tx, change)?
        };
        self.latest = log::append(tx, source, Subject::Record(event))?;
        if change == RecordChange::Create {
            self.created = self.latest;
        }
        if change == RecordChange::Update && self.is_target {
            propagation::plan(tx, &self, source)?;
        }
        Ok(tx.put(self))
    }
}
