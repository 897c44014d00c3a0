//! The catalog: namespaces and blocks of ids.

use std::path::Path;
use std::sync::Arc;

use weirgate_engine::data::Cell::{Bytes, Int};
use weirgate_engine::data::{Head, decode};
use weirgate_engine::holds::Pause;

use crate::checkup::{Blocker, Condition, Room};
use crate::cluster::{Identity, NODES_KEPT_MS};
use crate::database::{Backend, Database, body_of};
use crate::error::{Result, StoreError};
use crate::namespace::Namespace;
use crate::postgres::{Applications, Postgres};
use crate::schema;
use crate::sqlite::Sqlite;

/// A node that has not been seen for this long has lost its namespaces.
pub const NODE_TIMEOUT_MS: i64 = 3000;
pub const BLOCK_IDS: i64 = 1 << 36;
pub const DEFAULT_CONNECTIONS: usize = 14;
/// One each for the catalog, the loops and searches.
pub const MIN_CONNECTIONS: usize = 3;
/// Its key in the table `identity`.
const SIGNING_SECRET: i64 = 1;

/// A store as one node sees it.
#[derive(Clone)]
pub struct Store {
    pub(crate) backend: Arc<dyn Backend>,
    pub(crate) catalog: Arc<dyn Database>,
    pub(crate) node: i64,
    pub(crate) identity: Arc<Identity>,
}

#[derive(Debug, Clone)]
pub struct NamespaceEntry {
    pub name: String,
    pub created: i64,
    pub(crate) number: i64,
    pub(crate) is_ready: bool,
}

impl NamespaceEntry {
    /// A restore gives each namespace new tables.
    pub fn has_tables(&self, rows: &Namespace) -> bool {
        self.number == rows.number
    }
}

impl Store {
    /// Opens a data folder or a PostgreSQL URL as a new node. No two running nodes have the same `address`.
    pub async fn open(location: &str, address: &str) -> Result<Self> {
        Self::open_with(location, address, DEFAULT_CONNECTIONS).await
    }

    /// Opens at most so many `connections` to PostgreSQL.
    pub async fn open_with(location: &str, address: &str, connections: usize) -> Result<Self> {
        let backend = connect(location, connections).await?;
        let is_new = backend.numbers().await?.is_empty();
        let catalog = schema::open(&*backend, None, is_new).await?;
        let store = Self {
            backend,
            catalog,
            node: fastrand::i64(1..),
            identity: Identity::new(address),
        };
        // An earlier node at this address has stopped, so its namespaces need not wait for its timeout.
        let sql = "DELETE FROM @nodes WHERE body = $1 OR $2 = 0 OR seen < NOW_MS - $3";
        store
            .catalog
            .query(
                sql,
                &[
                    Bytes(address.as_bytes()),
                    Int(store.is_shared().into()),
                    Int(NODES_KEPT_MS),
                ],
            )
            .await?;
        store.heartbeat().await?;
        Ok(store)
    }

    pub fn is_shared(&self) -> bool {
        self.backend.is_shared()
    }

    /// The most connections that this node opens to PostgreSQL; `None` for a data folder.
    pub fn most_connections(&self) -> Option<usize> {
        self.backend.most_connections()
    }

    /// `None` for a data folder, which no application shares.
    pub fn applications(&self) -> Option<&Applications> {
        self.backend.applications()
    }

    pub async fn room(&self) -> Result<Room> {
        self.backend.room().await
    }

    /// It answers even when every other connection waits for a lock.
    pub async fn blockers(&self) -> Result<Vec<Blocker>> {
        self.backend.blockers().await
    }

    pub async fn condition(&self) -> Result<Condition> {
        self.backend.condition().await
    }

    /// Tells this store from any other.
    pub async fn identity(&self) -> Result<String> {
        self.first_given(0, &format!("{:016x}", fastrand::u64(..)))
            .await
    }

    /// The secret that all nodes sign with. It is `new` only if there is none yet.
    pub async fn signing_secret(&self, new: &str) -> Result<String> {
        self.first_given(SIGNING_SECRET, new).await
    }

    async fn first_given(&self, key: i64, new: &str) -> Result<String> {
        let sql = "INSERT INTO @identity (key, body) VALUES ($1, $2) ON CONFLICT (key) DO UPDATE SET key = $1 RETURNING body";
        Ok(self
            .catalog
            .query(sql, &[Int(key), Bytes(new.as_bytes())])
            .await?[0][0]
            .text())
    }

    pub async fn namespaces(&self) -> Result<Vec<NamespaceEntry>> {
        namespaces(&*self.catalog).await
    }

    /// Does nothing if the name is in use.
    pub async fn add_namespace(&self, name: &str) -> Result<()> {
        if self
            .namespaces()
            .await?
            .iter()
            .any(|entry| entry.name == name)
        {
            return Ok(());
        }
        // The first block of ids that a namespace is given also numbers it.
        let number = self.new_id_block(None, 0).await? + 1;
        let sql = "INSERT INTO @namespaces (key, number, created, ready) VALUES ($1, $2, NOW_MS, 0) ON CONFLICT DO NOTHING";
        self.catalog
            .query(sql, &[Bytes(name.as_bytes()), Int(number)])
            .await
            .map(drop)
    }

    /// Makes the namespace's tables if they have never been made.
    pub async fn namespace(&self, entry: &NamespaceEntry) -> Result<Namespace> {
        let database = schema::open(&*self.backend, Some(entry.number), !entry.is_ready).await?;
        if !entry.is_ready {
            let head = body_of(&in_block(Head::default(), entry.number - 1));
            let sql = "INSERT INTO @head (key, epoch, stamp, owner, body) VALUES (0, 0, 0, 0, $1) ON CONFLICT DO NOTHING";
            database.query(sql, &[Bytes(&head)]).await?;
            self.catalog
                .query(
                    "UPDATE @namespaces SET ready = 1 WHERE number = $1",
                    &[Int(entry.number)],
                )
                .await?;
        }
        Ok(Namespace {
            number: entry.number,
            database,
        })
    }

    /// The name of the namespace that an id belongs to.
    pub async fn namespace_of(&self, id: i64) -> Result<Option<String>> {
        let sql = "SELECT named.key FROM @id_blocks AS block JOIN @namespaces AS named ON number = namespace WHERE block.key = $1";
        Ok(self
            .catalog
            .query(sql, &[Int(id / BLOCK_IDS)])
            .await?
            .first()
            .map(|row| row[0].text()))
    }

    /// Takes an unused block, numbered `at_least` or higher.
    pub(crate) async fn new_id_block(&self, namespace: Option<i64>, at_least: i64) -> Result<i64> {
        loop {
            let highest = highest_id_block(&*self.catalog).await?;
            let block = at_least.max(highest + 1);
            if (block + 1) * BLOCK_IDS > 1 << 53 {
                return Err(StoreError::Unusable(
                    "the store has no block of ids left".into(),
                ));
            }
            let sql = "INSERT INTO @id_blocks (key, namespace) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING key";
            if !self
                .catalog
                .query(sql, &[Int(block), Int(namespace.unwrap_or(block + 1))])
                .await?
                .is_empty()
            {
                return Ok(block);
            }
        }
    }

    /// The pause of everything. It may have run out.
    pub async fn pause(&self) -> Result<Option<Pause>> {
        let rows = self.catalog.query("SELECT body FROM @pause", &[]).await?;
        Ok(rows.first().map(|row| decode(row[0].bytes())).transpose()?)
    }

    pub async fn set_pause(&self, pause: Option<&Pause>) -> Result<()> {
        let set = "INSERT INTO @pause (key, body) VALUES (0, $1) ON CONFLICT (key) DO UPDATE SET body = excluded.body";
        match pause {
            Some(pause) => self.catalog.query(set, &[Bytes(&body_of(pause))]).await,
            None => self.catalog.query("DELETE FROM @pause", &[]).await,
        }
        .map(drop)
    }
}

pub(crate) async fn connect(location: &str, connections: usize) -> Result<Arc<dyn Backend>> {
    Ok(match location.split_once("://") {
        Some(("postgres" | "postgresql", _)) => {
            Arc::new(Postgres::connect(location, connections).await?)
        }
        Some((scheme, _)) => {
            return Err(StoreError::Unusable(format!(
                "a store is a folder or a postgres:// URL, not {scheme}://"
            )));
        }
        None => Arc::new(Sqlite::new(Path::new(location))?),
    })
}

pub(crate) async fn namespaces(catalog: &dyn Database) -> Result<Vec<NamespaceEntry>> {
    let rows = catalog
        .query(
            "SELECT key, created, number, ready FROM @namespaces ORDER BY key",
            &[],
        )
        .await?;
    let entries = rows.iter().map(|row| NamespaceEntry {
        name: row[0].text(),
        created: row[1].int(),
        number: row[2].int(),
        is_ready: row[3].int() == 1,
    });
    Ok(entries.collect())
}

pub(crate) async fn highest_id_block(catalog: &dyn Database) -> Result<i64> {
    let sql = "SELECT coalesce(max(key), -1) FROM @id_blocks";
    Ok(catalog.query(sql, &[]).await?[0][0].int())
}

/// No id is 0.
pub(crate) fn in_block(head: Head, block: i64) -> Head {
    Head {
        next_id: block * BLOCK_IDS + 1,
        id_end: (block + 1) * BLOCK_IDS,
        ..head
    }
}
