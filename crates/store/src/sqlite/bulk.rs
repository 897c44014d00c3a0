//! All the rows of a file, for backups and restores.

use std::io::{self, ErrorKind};
use std::time::Duration;

use async_trait::async_trait;
use rusqlite::Connection;
use tokio::sync::mpsc::Sender;

use super::file::{parameter, value};
use super::{DIALECT, Sqlite};
use crate::backup::{Bulk, Dumped, Load, Piece, Tables, abandoned, counts_sql, rows_sql};
use crate::error::{Result, StoreError};
use crate::schema::{columns, create_sql};

/// How long commits may be held up for the sake of emptying the write-ahead log.
const TRUNCATION_WAIT: Duration = Duration::from_millis(20);

#[async_trait]
impl Bulk for Sqlite {
    async fn numbers(&self) -> Result<Vec<i64>> {
        let mut numbers = Vec::new();
        for entry in std::fs::read_dir(&self.folder).map_err(|error| self.failed(error))? {
            let name = entry.map_err(|error| self.failed(error))?.file_name();
            let number = name.to_str().and_then(|name| {
                let number = name.strip_prefix("namespace-")?.strip_suffix(".db")?;
                number.parse::<i64>().ok()
            });
            numbers.extend(number);
        }
        Ok(numbers)
    }

    async fn dump(&self, namespace: Option<i64>, tables: Tables, to: Sender<Dumped>) -> Result<()> {
        let dump = move |connection: &mut Connection| {
            let is_taken = send_snapshot(connection, &tables, &to);
            // The log could not start over while the snapshot lasted. The first step copies it beside the commits. If
            // either gives way, a later commit cuts the log down to its usual size.
            connection.busy_timeout(TRUNCATION_WAIT)?;
            let _ = connection
                .execute_batch("PRAGMA wal_checkpoint(PASSIVE); PRAGMA wal_checkpoint(TRUNCATE)");
            is_taken
        };
        let is_taken = self.file(namespace).apart(dump).await?;
        is_taken.then_some(()).ok_or_else(abandoned)
    }

    async fn load(&self, namespace: Option<i64>, mut load: Load) -> Result<()> {
        let work = move |connection: &mut Connection| {
            // A new namespace gets its log afterwards, or every page would be written twice.
            if namespace.is_none() {
                connection.pragma_update(None, "journal_mode", "WAL")?;
            }
            let transaction = connection.transaction()?;
            let tables = load.specs();
            if !transaction.table_exists(None, tables[0].name)? {
                transaction.execute_batch(&create_sql(&tables, &DIALECT).replace('@', ""))?;
            }
            for table in &tables {
                transaction.execute(&format!("DELETE FROM {}", table.name), [])?;
            }
            while let Some(piece) = load.pieces.blocking_recv() {
                insert(&transaction, &piece)?;
            }
            if let Err(short) = load.check(&counts(&transaction, &counts_sql(&tables))?) {
                return Ok(Err(short));
            }
            transaction.execute_batch(&load.then.replace('@', ""))?;
            transaction.commit()?;
            connection
                .pragma_update(None, "journal_mode", "WAL")
                .map(Ok)
        };
        self.file(namespace).apart(work).await?
    }

    async fn remove(&self, namespace: Option<i64>) -> Result<()> {
        // The file goes last, since no later one of its name may find its log.
        for suffix in ["-wal", "-shm", "-journal", ""] {
            let mut path = self.path(namespace).into_os_string();
            path.push(suffix);
            match std::fs::remove_file(path) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(self.failed(error)),
                _ => {}
            }
        }
        Ok(())
    }

    async fn reserve(&self) -> Result<Box<dyn Send + Sync>> {
        Ok(Box::new(self.lock.clone()))
    }
}

impl Sqlite {
    fn failed(&self, error: io::Error) -> StoreError {
        StoreError::Failed(format!("{}: {error}", self.folder.display()))
    }
}

fn counts(connection: &Connection, sql: &str) -> rusqlite::Result<Vec<i64>> {
    connection.query_one(&sql.replace('@', ""), [], |row| {
        let columns = 0..row.as_ref().column_count();
        columns.map(|column| row.get(column)).collect()
    })
}

/// False if the receiver has gone.
fn send_snapshot(
    connection: &mut Connection,
    tables: &Tables,
    to: &Sender<Dumped>,
) -> rusqlite::Result<bool> {
    let snapshot = connection.transaction()?;
    let is_taken = |dumped| to.blocking_send(dumped).is_ok();
    if !is_taken(Dumped::Counts(counts(&snapshot, &counts_sql(tables))?)) {
        return Ok(false);
    }
    for table in tables.iter() {
        let mut select = snapshot.prepare(&rows_sql(table).replace('@', ""))?;
        let (width, mut piece) = (select.column_count(), Piece::new(table, Vec::new()));
        let mut rows = select.raw_query();
        while let Some(row) = rows.next()? {
            let cells = (0..width).map(|column| value(row.get_ref_unwrap(column)));
            if !piece.add(cells).is_none_or(is_taken) {
                return Ok(false);
            }
        }
        if !is_taken(piece.take()) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn insert(connection: &Connection, piece: &Piece) -> rusqlite::Result<()> {
    let places = vec!["?"; columns(piece.table).len()].join(", ");
    let sql = format!("INSERT OR FAIL INTO {} VALUES ({places})", piece.table.name);
    let mut insert = connection.prepare_cached(&sql)?;
    for row in piece.rows() {
        for (cell, nth) in row.iter().zip(1..) {
            insert.raw_bind_parameter(nth, parameter(cell.cell()))?;
        }
        insert.raw_execute()?;
    }
    Ok(())
}
