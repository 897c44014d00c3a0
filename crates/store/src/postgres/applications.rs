//! What applications that share the database use: the SQL functions, the inboxes behind them, and watched tables.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::{StreamExt, stream};
use tokio_postgres::AsyncMessage;
use tokio_postgres::types::Type;
use weirgate_api::{NewWatch, Watch};
use weirgate_engine::data::Cell::Int;

use super::connections::{Connections, describe};
use super::hosts::Hosts;
use crate::error::{CommitError, Result, StoreError};
use crate::namespace::Namespace;

/// For the catalog's schema.
pub(super) const FUNCTIONS_SQL: &str = concat!(
    include_str!("inbox.sql"),
    include_str!("watch.sql"),
    "REVOKE ALL ON ALL FUNCTIONS IN SCHEMA weirgate FROM PUBLIC;"
);

/// For a namespace's schema. With no cache of keys for each session, a later call always gets a higher one.
pub(super) const INBOX_SQL: &str = "CREATE SEQUENCE @inbox_keys CACHE 1 OWNED BY @inbox.key;
    ALTER TABLE @inbox ALTER key SET DEFAULT nextval('@inbox_keys');";

/// Later rows must come after those that a restore has loaded.
pub(super) const INBOX_RESTORED_SQL: &str =
    "SELECT setval('@inbox_keys', max(key)) FROM @inbox HAVING count(*) > 0;";

/// One reading stops after the row that passes this size.
const READ_BYTES: i64 = 4 << 20;
const COUNTED_ROWS: i64 = 100_000;

#[derive(Clone)]
pub struct Applications {
    pub(super) loops: Connections,
    pub(super) searches: Connections,
    /// `None` when the pool is too small to spare a connection for listening.
    pub(super) listener: Option<Arc<Hosts>>,
    pub(super) is_listening: Arc<AtomicBool>,
}

/// The first rows of an inbox, and the namespace's epoch in the same snapshot.
pub struct InboxRows {
    pub epoch: i64,
    pub rows: Vec<(i64, String)>,
}

pub struct InboxBacklog {
    /// It stops counting at 100,000.
    pub rows: i64,
    /// When the first row was inserted.
    pub since: i64,
}

/// The inner error is the database's objection, in words for the user.
type Outcome<T> = Result<Result<T, String>>;

impl Applications {
    /// Passes on the name of each namespace whose inbox gets rows, until the connection breaks. Any may be lost.
    pub async fn listen(&self, hint: impl Fn(&str)) -> StoreError {
        let Some(hosts) = &self.listener else {
            return std::future::pending().await;
        };
        let (client, mut connection) = match hosts.connect().await {
            Ok(link) => link,
            Err(failure) => return failure.into(),
        };
        let listen = async {
            self.is_listening.store(true, Ordering::Relaxed);
            let mut messages = stream::poll_fn(|context| connection.poll_message(context));
            let pass_on = async {
                while let Some(message) = messages.next().await {
                    if let AsyncMessage::Notification(notification) = message? {
                        hint(notification.payload());
                    }
                }
                Ok(())
            };
            tokio::try_join!(client.batch_execute("LISTEN weirgate_inbox"), pass_on).map(drop)
        };
        let ending: Result<(), tokio_postgres::Error> = tokio::select! {
            ending = listen => ending,
            () = hosts.moved() => Ok(()),
        };
        self.is_listening.store(false, Ordering::Relaxed);
        StoreError::Failed(ending.map_or_else(|error| describe(&error), |()| "it ended".into()))
    }

    /// The namespaces whose inbox has ever had a row.
    pub async fn inboxes_in_use(&self) -> Result<Vec<String>> {
        let sql = "SELECT convert_from(key, 'UTF8') FROM weirgate.namespaces JOIN pg_catalog.pg_sequences \
                   ON schemaname = 'weirgate_ns' || number WHERE sequencename = 'inbox_keys' AND last_value IS NOT NULL";
        Ok(texts(&self.loops, sql, &[]).await?)
    }

    pub async fn backlog(&self, namespace: &Namespace) -> Result<Option<InboxBacklog>> {
        let sql = "SELECT count(*), min(at) FROM (SELECT at FROM @inbox ORDER BY key LIMIT $1) AS first HAVING count(*) > 0";
        let rows = namespace.database.query(sql, &[Int(COUNTED_ROWS)]).await?;
        Ok(rows.first().map(|row| InboxBacklog {
            rows: row[0].int(),
            since: row[1].int(),
        }))
    }

    pub async fn watches(&self, namespace: &str) -> Outcome<Vec<Watch>> {
        let sql = "SELECT watch::text FROM weirgate.watches($1) ORDER BY watch->>'table'";
        self.select_watches(sql, &[namespace]).await
    }

    pub async fn watch(&self, namespace: &str, table: &str, new: &NewWatch) -> Outcome<Watch> {
        let options = serde_json::to_string(new).expect("a watch is JSON");
        let sql = "SELECT weirgate.watch($1, $2, $3::jsonb)::text";
        let watches = self
            .select_watches(sql, &[namespace, table, &options])
            .await?;
        Ok(watches.map(|mut watches| watches.remove(0)))
    }

    pub async fn unwatch(&self, namespace: &str, table: &str) -> Outcome<Watch> {
        let sql = "SELECT weirgate.unwatch($1, $2)::text";
        let watches = self.select_watches(sql, &[namespace, table]).await?;
        Ok(watches.map(|mut watches| watches.remove(0)))
    }

    async fn select_watches(&self, sql: &str, parameters: &[&str]) -> Outcome<Vec<Watch>> {
        let rows = match texts(&self.searches, sql, parameters).await {
            Err(CommitError::Refused(objection)) => return Ok(Err(objection)),
            rows => rows?,
        };
        let watches = rows.iter().map(|row| serde_json::from_str(row));
        let damaged = |error| format!("the trigger of a watched table was changed: {error}");
        Ok(watches.collect::<Result<_, _>>().map_err(damaged))
    }
}

/// A data folder has rows here only from a backup of PostgreSQL.
impl Namespace {
    /// Always from the lowest key, which a transaction that commits late may have taken long ago.
    pub async fn inbox(&self, most: usize) -> Result<Option<InboxRows>> {
        let sql = "WITH first AS (SELECT key, body FROM @inbox ORDER BY key LIMIT $1), \
                   sized AS (SELECT *, sum(octet_length(body)) OVER (ORDER BY key) - octet_length(body) AS ahead FROM first) \
                   SELECT (SELECT epoch FROM @head), key, body FROM sized WHERE coalesce(ahead, 0) < $2 ORDER BY key";
        let parameters = [Int(most as i64), Int(READ_BYTES)];
        let rows = self.database.query(sql, &parameters).await?;
        Ok(rows.first().map(|first| InboxRows {
            epoch: first[0].int(),
            rows: (rows.iter().map(|row| (row[1].int(), row[2].text()))).collect(),
        }))
    }
}

async fn texts(
    connections: &Connections,
    sql: &str,
    parameters: &[&str],
) -> Result<Vec<String>, CommitError> {
    let parameters: Vec<_> = (parameters.iter().map(|text| (text as _, Type::TEXT))).collect();
    let rows = connections.call(async |client| {
        let rows = client.query_typed(sql, &parameters).await?;
        rows.iter().map(|row| row.try_get(0)).collect()
    });
    rows.await
}
