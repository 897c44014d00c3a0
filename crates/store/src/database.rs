//! What each kind of database has to provide.

use std::sync::Arc;

use async_trait::async_trait;
use weirgate_engine::data::{Cell, Changes, Key, Packed, Read, Record, Rows, TableSpec};

use crate::backup::Bulk;
use crate::checkup::{Blocker, Condition, Room};
use crate::error::{CommitError, Result};
use crate::postgres::Applications;

/// A data folder, or a PostgreSQL database.
#[async_trait]
pub(crate) trait Backend: Bulk + Send + Sync {
    /// Opens the catalog, or the namespace with this number, if it has tables.
    async fn open(&self, namespace: Option<i64>) -> Result<Option<Arc<dyn Database>>>;

    /// Makes these tables in one transaction, unless another server just has.
    async fn create(&self, namespace: Option<i64>, tables: &[&TableSpec]) -> Result<()>;

    async fn room(&self) -> Result<Room>;

    async fn blockers(&self) -> Result<Vec<Blocker>>;

    async fn condition(&self) -> Result<Condition> {
        Ok(Condition::default())
    }

    /// Whether other servers may use it at the same time.
    fn is_shared(&self) -> bool;

    fn applications(&self) -> Option<&Applications> {
        None
    }

    fn most_connections(&self) -> Option<usize> {
        None
    }
}

/// The tables of the catalog, or of one namespace.
#[async_trait]
pub trait Database: Send + Sync {
    /// Runs one statement. In `sql`, `@` comes before each table's name, parameters are `$1` and so on, `NOW_MS` is
    /// the database's clock, and `STARTED_MS` is when its server started, or 0 if it has none.
    async fn query(&self, sql: &str, parameters: &[Cell<'_>]) -> Result<Vec<Vec<Value>>>;

    /// Answers each read. No search delays it.
    async fn read(&self, reads: Vec<Read>) -> Result<Vec<Rows>>;

    /// Returns once the commit is on disk.
    async fn commit(&self, commit: Arc<Commit>) -> Result<(), CommitError>;
}

/// What the head of a namespace must hold for a commit to go through.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fence {
    pub epoch: i64,
    pub stamp: i64,
}

pub struct Commit {
    pub fence: Fence,
    pub new_stamp: i64,
    pub head: Vec<u8>,
    pub tables: Vec<Changes>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Null,
    Int(i64),
    Bytes(Vec<u8>),
}

/// A column's type is known where it is read, so a value of another type gives the empty value.
impl Value {
    pub(crate) fn int(&self) -> i64 {
        if let Self::Int(int) = self { *int } else { 0 }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        if let Self::Bytes(bytes) = self {
            bytes
        } else {
            &[]
        }
    }

    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(self.bytes()).into()
    }

    pub(crate) fn cell(&self) -> Cell<'_> {
        match self {
            Self::Null => Cell::Null,
            Self::Int(int) => Cell::Int(*int),
            Self::Bytes(bytes) => Cell::Bytes(bytes),
        }
    }

    pub(crate) fn key(&self) -> Key {
        if let Self::Int(id) = self {
            Key::Id(*id)
        } else {
            Packed::from_bytes(self.bytes()).into()
        }
    }
}

impl From<Cell<'_>> for Value {
    fn from(cell: Cell<'_>) -> Self {
        match cell {
            Cell::Null => Self::Null,
            Cell::Int(int) => Self::Int(int),
            Cell::Bytes(bytes) => Self::Bytes(bytes.into()),
        }
    }
}

pub(crate) fn body_of(record: &dyn Record) -> Vec<u8> {
    let mut body = Vec::new();
    record.write_body(&mut body);
    body
}
