//! What the engine asks of a store.

use std::sync::Arc;

use minicbor::{Decode, Encode};

use super::{Key, Record, Row, Span, TableSpec};
use crate::activity::Totals;

/// The counters of a namespace, written with every batch.
#[derive(Debug, Clone, Copy, Default, PartialEq, Encode, Decode)]
pub struct Head {
    #[n(0)]
    pub next_id: i64,
    /// The end of the block of ids that the catalog gave.
    #[n(1)]
    pub id_end: i64,
    /// Numbers rows that users never name.
    #[n(2)]
    pub next_sequence: i64,
    /// Engine time, in milliseconds since 1970.
    #[n(3)]
    pub time: i64,
    /// All the time during which server or store was down. Leases run on `time - downtime`.
    #[n(4)]
    pub downtime: i64,
    /// When the database's server had started, as of the last claim. A promotion changes it too.
    #[n(5)]
    pub database_started: i64,
    /// The last time that an owner found confirmed commits gone.
    #[n(6)]
    pub lost: Option<Loss>,
    /// Of all jobs and all faults.
    #[n(7)]
    pub totals: Totals,
    /// When those last changed.
    #[n(8)]
    pub changed: i64,
}

/// The times of the last commit that survived, of the last that did not, and of the discovery.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Encode, Decode, serde::Serialize, serde::Deserialize,
)]
pub struct Loss {
    #[n(0)]
    pub after: i64,
    #[n(1)]
    pub until: i64,
    #[n(2)]
    pub noticed: i64,
}

impl Row for Head {
    const TABLE: &TableSpec = &TableSpec::by_id("head");

    fn key(&self) -> Key {
        0.into()
    }
}

/// What one transaction writes. No key is in it twice.
pub struct Batch {
    pub head: Head,
    pub tables: Vec<Changes>,
}

/// Each list is sorted by key.
pub struct Changes {
    pub table: &'static TableSpec,
    pub inserts: Vec<(Key, Arc<dyn Record>)>,
    pub updates: Vec<(Key, Arc<dyn Record>)>,
    pub deletes: Vec<Key>,
}

/// Asks for the first `limit` rows of a span.
#[derive(Debug, Clone)]
pub struct Read {
    pub table: &'static TableSpec,
    pub span: Span,
    pub limit: usize,
}

/// The answer to a [`Read`]: keys and bodies, sorted by key.
pub type Rows = Vec<(Key, Vec<u8>)>;
