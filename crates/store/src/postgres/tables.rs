//! The tables of one PostgreSQL schema.

use std::sync::Arc;

use async_trait::async_trait;
use futures_util::future::try_join_all;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Error, Row};
use weirgate_engine::data::{Cell, Read, Rows};

use super::commit::Arrays;
use super::connections::Connections;
use crate::database::{Commit, Database, Value};
use crate::error::{CommitError, Result};

const NOW_MS: &str = "(extract(epoch FROM clock_timestamp()) * 1000)::int8";

pub(super) struct Schema {
    pub name: String,
    pub loops: Connections,
    pub searches: Connections,
}

fn value(row: &Row, column: usize) -> Result<Value, Error> {
    let value = match *row.columns()[column].type_() {
        Type::INT8 => row.try_get::<_, Option<_>>(column)?.map(Value::Int),
        Type::TEXT => row
            .try_get::<_, Option<String>>(column)?
            .map(|text| Value::Bytes(text.into())),
        _ => row.try_get::<_, Option<_>>(column)?.map(Value::Bytes),
    };
    Ok(value.unwrap_or(Value::Null))
}

impl Schema {
    /// All reads are of one table.
    async fn read_table(&self, client: &Client, reads: &[Read]) -> Result<Vec<Rows>, Error> {
        let (table, count) = (reads[0].table, reads.len());
        let mut arrays = Arrays::default();
        arrays.push_column(
            table.id_key,
            reads.iter().map(|read| Cell::from(&read.span.first)),
        );
        arrays.push_column(
            table.id_key,
            reads.iter().map(|read| Cell::from(&read.span.last)),
        );
        let limits: Vec<_> = reads.iter().map(|read| read.limit as i64).collect();
        let sql = format!(
            "SELECT span.number, found.key, found.body FROM unnest($1, $2, $3) WITH ORDINALITY AS span (first, last, most, number), \
             LATERAL (SELECT key, body FROM {}.{} WHERE key BETWEEN first AND last ORDER BY key LIMIT most) AS found",
            self.name, table.name
        );
        let (ints, bytes) = (
            arrays.ints.split_at_checked(count).unzip(),
            arrays.bytes.split_at_checked(count).unzip(),
        );
        let (first, last, key_type): (&(dyn ToSql + Sync), &(dyn ToSql + Sync), _) = if table.id_key
        {
            (&ints.0, &ints.1, Type::INT8_ARRAY)
        } else {
            (&bytes.0, &bytes.1, Type::BYTEA_ARRAY)
        };
        let found = client
            .query_typed(
                &sql,
                &[
                    (first, key_type.clone()),
                    (last, key_type),
                    (&limits, Type::INT8_ARRAY),
                ],
            )
            .await?;
        let mut answers = vec![Rows::new(); count];
        for row in found {
            answers[row.try_get::<_, i64>(0)? as usize - 1]
                .push((value(&row, 1)?.key(), row.try_get(2)?));
        }
        answers
            .iter_mut()
            .for_each(|rows| rows.sort_by(|a, b| a.0.cmp(&b.0)));
        Ok(answers)
    }
}

#[async_trait]
impl Database for Schema {
    async fn query(&self, sql: &str, parameters: &[Cell<'_>]) -> Result<Vec<Vec<Value>>> {
        let connections = if sql.starts_with("SELECT") {
            &self.searches
        } else {
            &self.loops
        };
        let sql = sql
            .replace('@', &format!("{}.", self.name))
            .replace("NOW_MS", NOW_MS);
        let parameters: Vec<(&(dyn ToSql + Sync), _)> = parameters
            .iter()
            .map(|cell| match cell {
                Cell::Null => (&None::<i64> as _, Type::INT8),
                Cell::Int(int) => (int as _, Type::INT8),
                Cell::Bytes(bytes) => (bytes as _, Type::BYTEA),
            })
            .collect();
        let rows = connections.call(async |client| {
            let rows = client.query_typed(&sql, &parameters).await?;
            rows.iter()
                .map(|row| (0..row.len()).map(|column| value(row, column)).collect())
                .collect()
        });
        Ok(rows.await?)
    }

    async fn read(&self, reads: Vec<Read>) -> Result<Vec<Rows>> {
        // The statements are pipelined, so they share one round trip.
        let tables: Vec<_> = reads
            .chunk_by(|a, b| a.table.name == b.table.name)
            .collect();
        let answers = self.loops.call(async |client| {
            let mut statements = Vec::new();
            for reads in &tables {
                statements.push(self.read_table(client, reads));
            }
            try_join_all(statements).await
        });
        Ok(answers.await?.into_iter().flatten().collect())
    }

    async fn commit(&self, commit: Arc<Commit>) -> Result<(), CommitError> {
        let went_through = self
            .loops
            .call(async |client| super::commit::run(client, &self.name, &commit).await)
            .await?;
        if went_through {
            Ok(())
        } else {
            Err(CommitError::Fenced)
        }
    }
}
