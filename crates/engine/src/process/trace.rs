//! An instance's history: one row for each run of steps.

use minicbor::{Decode, Encode};

use crate::data::{Key, Packed, Row, TableSpec, Text};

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
        self.entries.len() * size_of::<Entry>()
    }
}
