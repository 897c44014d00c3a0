//! All the rows of a schema, for backups and restores. Each call has one transaction on a connection of its own.

use std::pin::pin;

use async_trait::async_trait;
use futures_util::TryStreamExt;
use tokio::sync::mpsc::Sender;
use tokio_postgres::binary_copy::BinaryCopyInWriter;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Error};
use weirgate_engine::data::{Column, TableSpec};

use super::connections::describe;
use super::tables::value;
use super::{Postgres, applications};
use crate::backup::{Bulk, Dumped, Load, Piece, Tables, abandoned, counts_sql, rows_sql};
use crate::database::{Database, Value};
use crate::error::{Result, StoreError};
use crate::schema::columns;

const RESTORE_LOCK: i64 = i64::from_be_bytes(*b"weirrest");

/// The database ends the snapshot of a server that has frozen. Other limits are not meant for statements as long as these.
const BEGIN_SNAPSHOT: &str = "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY;
    SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = '2min'";
/// As in a commit, the answer must wait for the disk.
const BEGIN_LOAD: &str = "BEGIN; SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0;
    SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'";

impl From<Error> for StoreError {
    fn from(error: Error) -> Self {
        Self::Failed(describe(&error))
    }
}

impl Postgres {
    /// Dropping it undoes its transaction.
    async fn transaction(&self, begin: &str) -> Result<Client> {
        let (client, connection) = self.hosts.connect().await?;
        tokio::spawn(connection);
        client.batch_execute(begin).await?;
        Ok(client)
    }

    fn within(&self, namespace: Option<i64>, sql: &str) -> String {
        sql.replace('@', &format!("{}.", self.schema(namespace).name))
    }
}

#[async_trait]
impl Bulk for Postgres {
    async fn numbers(&self) -> Result<Vec<i64>> {
        let sql = "SELECT DISTINCT substr(schemaname, 12)::int8 FROM pg_catalog.pg_tables \
                   WHERE schemaname ~ '^weirgate_ns[0-9]+$'";
        let rows = self.schema(None).query(sql, &[]).await?;
        Ok(rows.iter().map(|row| row[0].int()).collect())
    }

    async fn dump(&self, namespace: Option<i64>, tables: Tables, to: Sender<Dumped>) -> Result<()> {
        let client = self.transaction(BEGIN_SNAPSHOT).await?;
        let send = async |dumped| to.send(dumped).await.map_err(|_| abandoned());
        let sql = self.within(namespace, &counts_sql(&tables));
        send(Dumped::Counts(counts(&client, &sql).await?)).await?;
        for table in tables.iter() {
            let sql = self.within(namespace, &rows_sql(table));
            let mut rows = pin!(client.query_typed_raw(&sql, None::<(i64, Type)>).await?);
            let mut piece = Piece::new(table, Vec::new());
            while let Some(row) = rows.try_next().await? {
                let cells = (0..row.len()).map(|column| value(&row, column));
                if let Some(full) = piece.add(cells.collect::<Result<Vec<_>, _>>()?) {
                    send(full).await?;
                }
            }
            send(piece.take()).await?;
        }
        Ok(client.batch_execute("COMMIT").await?)
    }

    async fn load(&self, namespace: Option<i64>, mut load: Load) -> Result<()> {
        let (client, tables) = (self.transaction(BEGIN_LOAD).await?, load.specs());
        let each = |verb: &str| {
            let statements = tables.iter().map(|it| format!("{verb} @{};", it.name));
            self.within(namespace, &statements.collect::<String>())
        };
        let create = self.creation_sql(namespace, &tables);
        client.batch_execute(&create).await?;
        client.batch_execute(&each("DELETE FROM")).await?;
        let mut next = load.pieces.recv().await;
        while let Some(table) = next.as_ref().map(|piece| piece.table) {
            let sql = self.within(
                namespace,
                &format!("COPY @{} FROM STDIN BINARY", table.name),
            );
            let types = types_of(table);
            let mut copy = pin!(BinaryCopyInWriter::new(client.copy_in(&sql).await?, &types));
            while let Some(piece) = next.take_if(|piece| piece.table.name == table.name) {
                for row in Vec::from_iter(piece.rows()) {
                    let cells = Vec::from_iter(row.iter().zip(&types).map(parameter));
                    copy.as_mut().write(&cells).await?;
                }
                next = load.pieces.recv().await;
            }
            copy.finish().await?;
        }
        let sql = self.within(namespace, &counts_sql(&tables));
        load.check(&counts(&client, &sql).await?)?;
        let inbox = namespace.map_or("", |_| applications::INBOX_RESTORED_SQL);
        let end = format!("{} {inbox} {} COMMIT", load.then, each("ANALYZE"));
        Ok(client.batch_execute(&self.within(namespace, &end)).await?)
    }

    async fn remove(&self, namespace: Option<i64>) -> Result<()> {
        let schema = self.schema(namespace).name;
        let sql = format!("DROP SCHEMA IF EXISTS {schema} CASCADE; COMMIT");
        let client = self.transaction(BEGIN_LOAD).await?;
        Ok(client.batch_execute(&sql).await?)
    }

    async fn reserve(&self) -> Result<Box<dyn Send + Sync>> {
        let client = self.transaction(BEGIN_LOAD).await?;
        let sql = format!("SELECT pg_try_advisory_xact_lock({RESTORE_LOCK})");
        match client.query_typed(&sql, &[]).await?[0].try_get(0)? {
            true => Ok(Box::new(client)),
            false => Err(StoreError::Unusable(
                "another restore is under way in this database".into(),
            )),
        }
    }
}

async fn counts(client: &Client, sql: &str) -> Result<Vec<i64>, Error> {
    let row = client.query_typed(sql, &[]).await?.remove(0);
    (0..row.len()).map(|column| row.try_get(column)).collect()
}

fn types_of(table: &TableSpec) -> Vec<Type> {
    let of_column = |column| match column {
        Column::Int(_) => Type::INT8,
        Column::Bytes(_) => Type::BYTEA,
    };
    columns(table).into_iter().map(of_column).collect()
}

fn parameter<'a>((cell, column): (&'a Value, &Type)) -> &'a (dyn ToSql + Sync) {
    match cell {
        Value::Int(int) => int,
        Value::Bytes(bytes) => bytes,
        Value::Null if *column == Type::INT8 => &None::<i64>,
        Value::Null => &None::<&[u8]>,
    }
}
