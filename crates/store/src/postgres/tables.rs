//! The tables of one PostgreSQL schema.

use std::sync::Arc;

use async_trait::async_trait;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Error, Row};
use weirgate_engine::data::{Cell, Read, Rows};

use super::commit::Arrays;
use super::connections::Connections;
use super::frozen;
use crate::database::{Commit, Database, Value};
use crate::error::{CommitError, Result};

const NOW_MS: &str = "(extract(epoch FROM clock_timestamp()) * 1000)::int8";
const STARTED_MS: &str = "(extract(epoch FROM pg_postmaster_start_time()) * 1000)::int8";

pub(super) struct Schema {
    pub name: String,
    pub loops: Connections,
    pub searches: Connections,
    pub lookout: Connections,
}

pub(super) fn value(row: &Row, column: usize) -> Result<Value, Error> {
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
    /// One statement, because a pooler in transaction mode may give the parts of a pipeline to different sessions.
    async fn read_all(&self, client: &Client, reads: &[Read]) -> Result<Vec<Rows>, Error> {
        let (mut selects, mut done) = (Vec::new(), 0);
        let mut arrays: Vec<(Box<dyn ToSql + Send + Sync>, Type)> = Vec::new();
        for reads in reads.chunk_by(|a, b| a.table.name == b.table.name) {
            let table = reads[0].table;
            let (mut firsts, mut lasts) = (Arrays::default(), Arrays::default());
            firsts.push_column(
                table.id_key,
                reads.iter().map(|read| (&read.span.first).into()),
            );
            lasts.push_column(
                table.id_key,
                reads.iter().map(|read| (&read.span.last).into()),
            );
            for bounds in [firsts, lasts] {
                arrays.push(match table.id_key {
                    true => (Box::new(bounds.ints), Type::INT8_ARRAY),
                    false => (Box::new(bounds.bytes), Type::BYTEA_ARRAY),
                });
            }
            let limits: Vec<_> = reads.iter().map(|read| read.limit as i64).collect();
            arrays.push((Box::new(limits), Type::INT8_ARRAY));
            let keys = match table.id_key {
                true => "key, NULL::bytea",
                false => "NULL::int8, key",
            };
            let [first, last, most] = [2, 1, 0].map(|back| arrays.len() - back);
            selects.push(format!(
                "SELECT {done} + number, {keys}, body \
                 FROM unnest(${first}, ${last}, ${most}) WITH ORDINALITY AS span (first, last, most, number), \
                 LATERAL (SELECT key, body FROM {}.{} WHERE key BETWEEN first AND last ORDER BY key LIMIT most) AS found",
                self.name, table.name
            ));
            done += reads.len();
        }
        let parameters: Vec<_> = (arrays.iter())
            .map(|(array, kind)| (&**array as &(dyn ToSql + Sync), kind.clone()))
            .collect();
        let sql = selects.join(" UNION ALL ");
        let mut answers = vec![Rows::new(); reads.len()];
        for row in client.query_typed(&sql, &parameters).await? {
            let key = match value(&row, 1)? {
                Value::Null => value(&row, 2)?,
                id => id,
            };
            answers[row.try_get::<_, i64>(0)? as usize - 1].push((key.key(), row.try_get(3)?));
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
        let only_reads = sql.starts_with("SELECT");
        let connections = if only_reads {
            &self.searches
        } else {
            &self.loops
        };
        let sql = sql
            .replace('@', &format!("{}.", self.name))
            .replace("NOW_MS", NOW_MS)
            .replace("STARTED_MS", STARTED_MS);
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
        Ok(tokio::select! {
            rows = rows => rows?,
            never = frozen::keep_evicting(&self.lookout), if !only_reads => match never {},
        })
    }

    async fn read(&self, reads: Vec<Read>) -> Result<Vec<Rows>> {
        let answers = self
            .loops
            .call(async |client| self.read_all(client, &reads).await);
        Ok(answers.await?)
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
