//! A whole store as one file, which is the same for both kinds of database.

mod file;
mod reader;
mod restoring;
mod taking;

use std::sync::Arc;

use async_trait::async_trait;
use tokio::sync::mpsc::{Receiver, Sender};
use weirgate_engine::data::TableSpec;

pub use self::reader::{Contents, Part, Reader};
pub use self::restoring::{Occupant, Target};
pub use self::taking::Source;
use crate::database::Value;
use crate::error::{Result, StoreError};
use crate::schema::columns;

/// Rows travel in pieces of about this size, so memory does not grow with the store.
const PIECE_BYTES: usize = 256 << 10;
/// So many pieces wait between a database and a file.
const PIECES_UNDER_WAY: usize = 4;

pub(crate) type Tables = Arc<[&'static TableSpec]>;

/// Moving all the rows of the catalog (`None`) or of a namespace, on a connection of their own.
#[async_trait]
pub(crate) trait Bulk {
    /// The numbers of the namespaces that have a file or tables, whether or not the catalog knows them.
    async fn numbers(&self) -> Result<Vec<i64>>;

    /// Sends the count of each table, and then all their rows in order, from one snapshot that holds up no writer.
    async fn dump(&self, namespace: Option<i64>, tables: Tables, to: Sender<Dumped>) -> Result<()>;

    /// One transaction, which makes the tables if they are not there, and replaces all their rows.
    async fn load(&self, namespace: Option<i64>, load: Load) -> Result<()>;

    async fn remove(&self, namespace: Option<i64>) -> Result<()>;

    /// Keeps other restores out until the result is dropped.
    async fn reserve(&self) -> Result<Box<dyn Send + Sync>>;
}

pub(crate) enum Dumped {
    Counts(Vec<i64>),
    Rows(Piece),
}

/// Whole rows of one table, cell after cell.
pub(crate) struct Piece {
    pub table: &'static TableSpec,
    pub cells: Vec<Value>,
    bytes: usize,
}

impl Piece {
    pub fn new(table: &'static TableSpec, cells: Vec<Value>) -> Self {
        Self {
            table,
            cells,
            bytes: 0,
        }
    }

    /// Adds a row. Gives all rows so far once they are enough.
    pub fn add(&mut self, row: impl IntoIterator<Item = Value>) -> Option<Dumped> {
        for cell in row {
            self.bytes += size_of::<Value>() + cell.bytes().len();
            self.cells.push(cell);
        }
        (self.bytes >= PIECE_BYTES).then(|| self.take())
    }

    pub fn take(&mut self) -> Dumped {
        Dumped::Rows(std::mem::replace(self, Self::new(self.table, Vec::new())))
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Value]> {
        self.cells.chunks(columns(self.table).len())
    }
}

pub(crate) struct Load {
    /// Each with the rows that it must have before the commit. So a load whose sender has failed is undone.
    pub tables: Vec<(&'static TableSpec, i64)>,
    pub pieces: Receiver<Piece>,
    /// Statements that follow in the same transaction.
    pub then: String,
}

impl Load {
    pub fn specs(&self) -> Vec<&'static TableSpec> {
        self.tables.iter().map(|(table, _)| *table).collect()
    }

    /// `found` has the count of each table.
    pub fn check(&self, found: &[i64]) -> Result<()> {
        let mut counts = self.tables.iter().zip(found);
        match counts.find(|((_, expected), found)| expected != *found) {
            Some(((table, expected), found)) => Err(StoreError::Failed(format!(
                "the table {} got {found} rows of {expected}",
                table.name
            ))),
            None => Ok(()),
        }
    }
}

/// Selects one row, with a column for each table.
pub(crate) fn counts_sql(tables: &[&TableSpec]) -> String {
    let count = |table: &&TableSpec| format!("(SELECT count(*) FROM @{})", table.name);
    let counts = Vec::from_iter(tables.iter().map(count));
    format!("SELECT {}", counts.join(", "))
}

/// In the order of their keys, they are the quickest to load.
pub(crate) fn rows_sql(table: &TableSpec) -> String {
    let columns = crate::schema::column_names(table).join(", ");
    format!("SELECT {columns} FROM @{} ORDER BY key", table.name)
}

pub(crate) fn abandoned() -> StoreError {
    StoreError::Failed("nobody takes the backup any more".into())
}
