//! One SQLite file and its connections, used from blocking threads.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use async_trait::async_trait;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, params_from_iter};
use tokio::sync::Mutex;
use weirgate_engine::data::{Cell, Read, Rows};

use crate::database::{Commit, Database, Value};
use crate::error::{CommitError, Result, StoreError};

const NOW_MS: &str = "CAST(unixepoch('subsec') * 1000 AS INTEGER)";
const SEARCH_CONNECTIONS: usize = 3;
/// Fewer would copy the same pages more often, and more would leave more to the commit that fills the log.
const CHECKPOINT_ROWS: usize = 16_000;

/// A connection that is opened on first use.
type Slot = Arc<Mutex<Option<Connection>>>;

pub(super) struct DatabaseFile {
    path: PathBuf,
    loader: Slot,
    searchers: [Slot; SEARCH_CONNECTIONS],
    writer: Slot,
    checkpointer: Slot,
    /// Rows written since the last checkpoint in the background began.
    unsettled_rows: AtomicUsize,
    folder_lock: Arc<File>,
}

impl DatabaseFile {
    pub fn new(path: PathBuf, folder_lock: Arc<File>) -> Self {
        Self {
            path,
            loader: Slot::default(),
            searchers: Default::default(),
            writer: Slot::default(),
            checkpointer: Slot::default(),
            unsettled_rows: 0.into(),
            folder_lock,
        }
    }

    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    pub async fn create(&self, sql: String) -> Result<()> {
        self.with(&self.writer, move |connection| {
            connection.pragma_update(None, "journal_mode", "WAL")?;
            let transaction = connection.transaction()?;
            transaction.execute_batch(&sql)?;
            transaction.commit()
        })
        .await
    }

    /// On a connection of its own, which is closed afterwards.
    pub async fn apart<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        self.with(&Slot::default(), work).await
    }

    /// Copies the write-ahead log into the file beside the commits, so that the commit which fills the log has little
    /// left to copy. If this fails, that commit does it all.
    fn checkpoint_early(&self, rows: usize) {
        if self.unsettled_rows.fetch_add(rows, Relaxed) < CHECKPOINT_ROWS {
            return;
        }
        // Also while one still runs, which leaves the commit that fills the log a gap for its own.
        self.unsettled_rows.store(0, Relaxed);
        let Ok(mut slot) = self.checkpointer.clone().try_lock_owned() else {
            return;
        };
        let (path, folder_lock) = (self.path.clone(), self.folder_lock.clone());
        tokio::task::spawn_blocking(move || {
            let _held = folder_lock;
            *slot = slot.take().or_else(|| connect(path).ok());
            slot.as_ref()
                .map(|connection| connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)"))
        });
    }

    async fn with<T: Send + 'static>(
        &self,
        slot: &Slot,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let (mut slot, folder_lock) = (slot.clone().lock_owned().await, self.folder_lock.clone());
        let path = slot.is_none().then(|| self.path.clone());
        let task = tokio::task::spawn_blocking(move || {
            let _held = folder_lock;
            if let Some(path) = path {
                *slot = Some(connect(path)?);
            }
            work(slot.as_mut().expect("a connection"))
        });
        let failed = |error: &dyn std::fmt::Display| format!("{}: {error}", self.path.display());
        match task
            .await
            .map_err(|error| StoreError::Failed(failed(&error)))?
        {
            Ok(result) => Ok(result),
            Err(error)
                if matches!(
                    error.sqlite_error_code(),
                    Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
                ) =>
            {
                Err(StoreError::Unusable(format!(
                    "the store is damaged: {}; restore it from a backup",
                    failed(&error)
                )))
            }
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::ReadOnly) => {
                Err(StoreError::Unusable(format!(
                    "{}; let the server's user write there, and start it again",
                    failed(&error)
                )))
            }
            Err(error) => Err(StoreError::Failed(failed(&error))),
        }
    }
}

fn connect(path: PathBuf) -> rusqlite::Result<Connection> {
    let connection = Connection::open(path)?;
    connection.set_prepared_statement_cache_capacity(128);
    // `fullfsync` matters on macOS, where a plain fsync stops at the drive's cache.
    connection.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA cache_size = -8192;
         PRAGMA wal_autocheckpoint = 16000; PRAGMA journal_size_limit = 67108864;",
    )?;
    Ok(connection)
}

pub(super) fn parameter(cell: Cell<'_>) -> ValueRef<'_> {
    match cell {
        Cell::Null => ValueRef::Null,
        Cell::Int(int) => ValueRef::Integer(int),
        Cell::Bytes(bytes) => ValueRef::Blob(bytes),
    }
}

pub(super) fn value(value: ValueRef<'_>) -> Value {
    match value {
        ValueRef::Integer(int) => Value::Int(int),
        ValueRef::Blob(bytes) | ValueRef::Text(bytes) => Value::Bytes(bytes.into()),
        _ => Value::Null,
    }
}

#[async_trait]
impl Database for DatabaseFile {
    async fn query(&self, sql: &str, parameters: &[Cell<'_>]) -> Result<Vec<Vec<Value>>> {
        let slot = if sql.starts_with("SELECT") {
            let is_free = |slot: &&Slot| slot.try_lock().is_ok();
            self.searchers
                .iter()
                .find(is_free)
                .unwrap_or(&self.searchers[fastrand::usize(..SEARCH_CONNECTIONS)])
        } else {
            &self.writer
        };
        let sql = sql
            .replace('@', "")
            .replace('$', "?")
            .replace("NOW_MS", NOW_MS)
            .replace("STARTED_MS", "0");
        let parameters: Vec<rusqlite::types::Value> = parameters
            .iter()
            .map(|cell| match *cell {
                Cell::Null => rusqlite::types::Value::Null,
                Cell::Int(int) => int.into(),
                Cell::Bytes(bytes) => bytes.to_vec().into(),
            })
            .collect();
        self.with(slot, move |connection| {
            let mut statement = connection.prepare_cached(&sql)?;
            let columns = statement.column_count();
            statement
                .query_map(params_from_iter(parameters), |row| {
                    (0..columns)
                        .map(|column| row.get_ref(column).map(value))
                        .collect()
                })?
                .collect()
        })
        .await
    }

    async fn read(&self, reads: Vec<Read>) -> Result<Vec<Rows>> {
        self.with(&self.loader, move |connection| {
            let transaction = connection.transaction()?;
            let mut answers = Vec::with_capacity(reads.len());
            for of_one_table in reads.chunk_by(|a, b| a.table.name == b.table.name) {
                let table = of_one_table[0].table.name;
                let mut statement = transaction.prepare_cached(&format!(
                    "SELECT key, body FROM {table} WHERE key BETWEEN ? AND ? ORDER BY key"
                ))?;
                for Read { span, limit, .. } in of_one_table {
                    let bounds = [&span.first, &span.last].map(|key| parameter(key.into()));
                    let rows = statement.query_map(bounds, |row| {
                        Ok((value(row.get_ref(0)?).key(), row.get(1)?))
                    })?;
                    answers.push(rows.take(*limit).collect::<rusqlite::Result<_>>()?);
                }
            }
            Ok(answers)
        })
        .await
    }

    async fn commit(&self, commit: Arc<Commit>) -> Result<(), CommitError> {
        let sizes = commit
            .tables
            .iter()
            .map(|changes| changes.inserts.len() + changes.updates.len() + changes.deletes.len());
        self.checkpoint_early(sizes.sum());
        let outcome = self
            .with(&self.writer, move |connection| {
                Ok(super::commit::run(connection, &commit))
            })
            .await;
        outcome.unwrap_or_else(|error| Err(CommitError::Doubtful(error.to_string())))
    }
}
