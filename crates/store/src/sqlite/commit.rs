//! A batch as one SQLite transaction.

use std::sync::Arc;

use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};
use weirgate_engine::data::{Cell, Changes, Key, Record};

use super::file::parameter;
use crate::database::Commit;
use crate::error::CommitError;
use crate::schema::column_names;

pub(super) fn run(connection: &mut Connection, commit: &Commit) -> Result<(), CommitError> {
    let transaction = connection
        .transaction_with_behavior(TransactionBehavior::Immediate)
        .map_err(not_applied)?;
    let swapped = transaction
        .prepare_cached("UPDATE head SET stamp = ?, body = ? WHERE epoch = ? AND stamp = ?")
        .and_then(|mut swap| {
            swap.execute((
                commit.new_stamp,
                &commit.head,
                commit.fence.epoch,
                commit.fence.stamp,
            ))
        });
    if swapped.map_err(not_applied)? == 0 {
        return Err(CommitError::Fenced);
    }
    commit
        .tables
        .iter()
        .try_for_each(|changes| write(&transaction, changes))
        .map_err(not_applied)?;
    transaction
        .commit()
        .map_err(|error| match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => not_applied(error),
            _ => CommitError::Doubtful(error.to_string()),
        })
}

fn not_applied(error: rusqlite::Error) -> CommitError {
    match error.sqlite_error_code() {
        Some(ErrorCode::ConstraintViolation | ErrorCode::TooBig) => {
            CommitError::Refused(error.to_string())
        }
        _ => CommitError::NotApplied(error.to_string()),
    }
}

fn write(transaction: &Transaction, changes: &Changes) -> rusqlite::Result<()> {
    let (table, names) = (changes.table.name, column_names(changes.table));
    if !changes.deletes.is_empty() {
        let mut delete =
            transaction.prepare_cached(&format!("DELETE FROM {table} WHERE key = ?"))?;
        for key in &changes.deletes {
            delete.execute([parameter(key.into())])?;
        }
    }
    // With OR FAIL, SQLite keeps no journal for undoing a single statement; the whole transaction is undone anyway.
    let update = || {
        let settings: Vec<_> = names
            .iter()
            .zip(1..)
            .skip(1)
            .map(|(name, number)| format!("{name} = ?{number}"))
            .collect();
        format!(
            "UPDATE OR FAIL {table} SET {} WHERE key = ?1",
            settings.join(", ")
        )
    };
    write_rows(transaction, update, &changes.updates)?;
    let insert = || {
        format!(
            "INSERT OR FAIL INTO {table} VALUES ({})",
            vec!["?"; names.len()].join(", ")
        )
    };
    write_rows(transaction, insert, &changes.inserts)
}

/// The statement takes the key, the query columns and the body.
fn write_rows(
    transaction: &Transaction,
    sql: impl Fn() -> String,
    rows: &[(Key, Arc<dyn Record>)],
) -> rusqlite::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let mut statement = transaction.prepare_cached(&sql())?;
    let (parameters, mut body) = (statement.parameter_count(), Vec::new());
    for (key, record) in rows {
        body.clear();
        record.write_body(&mut body);
        statement.raw_bind_parameter(1, parameter(key.into()))?;
        for column in 0..parameters - 2 {
            statement.raw_bind_parameter(column + 2, parameter(record.column(column)))?;
        }
        statement.raw_bind_parameter(parameters, parameter(Cell::Bytes(&body)))?;
        statement.raw_execute()?;
    }
    Ok(())
}
