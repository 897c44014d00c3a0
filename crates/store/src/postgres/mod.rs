//! A PostgreSQL database: one schema for the catalog, and one for each namespace.
//!
//! Every call is one round trip. None leaves a transaction open, or relies on the state of its session.
//! One connection listens, for hints that nothing depends on.

mod address;
mod applications;
mod bulk;
mod checkup;
mod commit;
mod connections;
mod frozen;
mod hosts;
mod tables;
mod tls;
mod url;

use std::sync::Arc;
use std::sync::atomic::Ordering;

use async_trait::async_trait;
use tokio_postgres::error::SqlState;
use weirgate_engine::data::TableSpec;

pub use self::address::address_toward;
pub use self::applications::{Applications, InboxBacklog, InboxRows};
use self::connections::{CATALOG_TIMEOUT, Connections};
use self::hosts::Hosts;
use self::tables::Schema;
use crate::checkup::{Blocker, Condition, Room};
use crate::database::{Backend, Database};
use crate::error::{Result, StoreError};
use crate::schema::{Dialect, create_sql};

const DIALECT: Dialect = Dialect {
    int: "int8",
    bytes: "bytea",
    table_options,
    index_suffix: ", key",
};

fn table_options(table: &TableSpec) -> String {
    if table.history {
        // The purge deletes as fast as rows come. By default, vacuum would wait for a fifth of the table, and then rest often.
        return "WITH (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 10000, \
                autovacuum_vacuum_cost_limit = 2000, vacuum_truncate = false)".into();
    }
    // These rows are rewritten in bulk. With room on its page, that costs half as much, and no index entry.
    let fill = match table.name {
        "jobs" => 45,
        // They also grow.
        "lanes" => 20,
        _ => 100,
    };
    // Live rows come and go by the million while few stand at a time, so vacuum must come early.
    format!(
        "WITH (fillfactor = {fill}, autovacuum_vacuum_scale_factor = 0.05, autovacuum_vacuum_threshold = 1000, \
         vacuum_truncate = false)"
    )
}

/// A smaller pool spares no connection for notifications.
const LISTENING_FROM: usize = 6;

/// Taken while tables are made.
const CREATION_LOCK: i64 = i64::from_be_bytes(*b"weirgate");

pub(crate) struct Postgres {
    /// For the loops of the namespaces.
    loops: Connections,
    searches: Connections,
    /// Heartbeats wait behind nothing else.
    catalog: Connections,
    /// One beyond `most_connections`, open only for a moment to find out what the others wait for.
    lookout: Connections,
    applications: Applications,
    hosts: Arc<Hosts>,
    most_connections: usize,
}

impl Postgres {
    /// Makes a first connection. Only here does a refusal to let this server in count as final.
    pub async fn connect(url: &str, most_connections: usize) -> Result<Self> {
        let hosts = Arc::new(Hosts::new(url).map_err(|cause| {
            StoreError::Unusable(format!("the PostgreSQL URL is not valid: {cause}"))
        })?);
        drop(hosts.connect().await?);
        assert!(most_connections >= crate::MIN_CONNECTIONS);
        let catalog = (most_connections / 3).min(2);
        let searches = ((most_connections - catalog) / 3).max(1);
        let rest = most_connections - catalog - searches;
        let listens = most_connections >= LISTENING_FROM;
        let loops = Connections::new(&hosts, rest - usize::from(listens));
        let searches = Connections::new(&hosts, searches);
        Ok(Self {
            applications: Applications {
                loops: loops.clone(),
                searches: searches.clone(),
                listener: listens.then(|| hosts.clone()),
                is_listening: Arc::default(),
            },
            loops,
            searches,
            lookout: Connections::new(&hosts, 1).within(CATALOG_TIMEOUT),
            catalog: Connections::new(&hosts, catalog).within(CATALOG_TIMEOUT),
            hosts,
            most_connections,
        })
    }

    /// It does nothing if the tables are there.
    fn creation_sql(&self, namespace: Option<i64>, tables: &[&TableSpec]) -> String {
        let schema = self.schema(namespace).name;
        let function = if namespace.is_some() {
            commit::function_sql() + applications::INBOX_SQL
        } else {
            applications::FUNCTIONS_SQL.into()
        };
        let sql = format!(
            "SELECT pg_advisory_xact_lock({CREATION_LOCK});
             DO $create$ BEGIN IF NOT EXISTS (SELECT {}) THEN
                 CREATE SCHEMA IF NOT EXISTS {schema}; {} {function}
             END IF; END $create$",
            any_table(&schema),
            create_sql(tables, &DIALECT),
        );
        sql.replace('@', &format!("{schema}."))
    }

    fn schema(&self, namespace: Option<i64>) -> Schema {
        match namespace {
            Some(number) => Schema {
                name: format!("weirgate_ns{number}"),
                loops: self.loops.clone(),
                searches: self.searches.clone(),
                lookout: self.lookout.clone(),
            },
            None => Schema {
                name: "weirgate".into(),
                loops: self.catalog.clone(),
                searches: self.catalog.clone(),
                lookout: self.lookout.clone(),
            },
        }
    }
}

#[async_trait]
impl Backend for Postgres {
    async fn open(&self, namespace: Option<i64>) -> Result<Option<Arc<dyn Database>>> {
        let schema = self.schema(namespace);
        let has_tables = !schema
            .query(&format!("SELECT 1::int8 {}", any_table(&schema.name)), &[])
            .await?
            .is_empty();
        Ok(has_tables.then(|| Arc::new(schema) as _))
    }

    async fn create(&self, namespace: Option<i64>, tables: &[&TableSpec]) -> Result<()> {
        let schema = self.schema(namespace).name;
        let sql = self.creation_sql(namespace, tables);
        let made = self.searches.call(async |client| {
            let made = client.batch_execute(&sql).await;
            match made.as_ref().err().and_then(|error| error.as_db_error()) {
                Some(denial) if *denial.code() == SqlState::INSUFFICIENT_PRIVILEGE => {
                    Ok(Err(StoreError::Unusable(format!(
                        "cannot make the schema {schema}: {}; grant CREATE on the database to the user in the URL",
                        denial.message()
                    ))))
                }
                _ => made.map(Ok),
            }
        });
        made.await?
    }

    async fn room(&self) -> Result<Room> {
        let pools = [&self.loops, &self.searches, &self.catalog, &self.lookout];
        let own: usize = pools.into_iter().map(Connections::open).sum();
        let is_listening = self.applications.is_listening.load(Ordering::Relaxed);
        checkup::room(&self.catalog, own as i64 + i64::from(is_listening)).await
    }

    async fn blockers(&self) -> Result<Vec<Blocker>> {
        let blockers = checkup::blockers(&self.lookout).await;
        self.lookout.close_idle();
        blockers
    }

    async fn condition(&self) -> Result<Condition> {
        checkup::condition(&self.searches, self.hosts.are_several()).await
    }

    fn is_shared(&self) -> bool {
        true
    }

    fn applications(&self) -> Option<&Applications> {
        Some(&self.applications)
    }

    fn most_connections(&self) -> Option<usize> {
        Some(self.most_connections)
    }
}

fn any_table(schema: &str) -> String {
    format!("FROM pg_catalog.pg_tables WHERE schemaname = '{schema}' LIMIT 1")
}
