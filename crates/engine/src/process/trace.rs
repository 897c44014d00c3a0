//! An instance's history: one row for each run of steps.

use minicbor::{Decode, Encode};
use weirgate_api::Json;

use crate::data::{Key, Packed, Row, TableSpec, Text};
use crate::limits::cut;

#[derive(Debug, Encode, Decode)]
pub struct Trace {
    #[n(0)]
    pub instance: i64,
    #[n(1)]
    pub sequence: i64,
    #[n(2)]
    pub at: i64,
    #[n(3)]
    pub entries: Vec<Entry>,
}

#[derive(Debug, Encode, Decode)]
pub struct Entry {
    #[n(0)]
    pub step: i64,
    #[n(1)]
    pub element: Text,
    #[n(2)]
    pub event: Event,
    /// A job or a fault.
    #[n(3)]
    pub related: Option<i64>,
    /// Those since the entry before, if the instance traces variables.
    #[n(4)]
    pub changes: Vec<Change>,
}

/// A variable got a new value.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Change {
    #[n(0)]
    pub name: Text,
    /// JSON, or the beginning of it.
    #[n(1)]
    pub value: Text,
    /// Of the whole value.
    #[n(2)]
    pub bytes: usize,
    #[n(3)]
    pub is_local: bool,
}

impl Change {
    const KEPT_BYTES: usize = 512;

    pub(super) fn of(name: &str, value: &Json, is_local: bool) -> Self {
        Self {
            name: name.into(),
            value: cut(value.text(), Self::KEPT_BYTES).into(),
            bytes: value.text().len(),
            is_local,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Encode, Decode)]
#[cbor(index_only)]
pub enum Event {
    #[n(0)]
    Started,
    #[n(1)]
    Completed,
    #[n(2)]
    Interrupted,
    #[n(3)]
    Faulted,
    #[n(4)]
    Retried,
    #[n(5)]
    Skipped,
    /// Variables changed, and no step moved after that.
    #[n(6)]
    Set,
    #[n(7)]
    WentBack,
    #[n(8)]
    Suspended,
    #[n(9)]
    Resumed,
}

impl Trace {
    pub fn key_of(instance: i64, sequence: i64) -> Key {
        Packed::new().int(instance).int(sequence).into()
    }
}

impl Row for Trace {
    const TABLE: &TableSpec = &TableSpec::packed("traces").history("traces");

    fn key(&self) -> Key {
        Self::key_of(self.instance, self.sequence)
    }

    fn heap(&self) -> usize {
        let changes = self.entries.iter().flat_map(|entry| &entry.changes);
        self.entries.len() * size_of::<Entry>()
            + changes.map(|change| change.value.len() + 96).sum::<usize>()
    }
}
