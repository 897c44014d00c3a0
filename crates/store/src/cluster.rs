//! The part of the catalog that makes nodes a cluster: who lives, who owns what, and what operators have ruled.
//!
//! A row in `owners` counts while its node's heartbeats come. It only keeps nodes from fighting; the epoch keeps data safe.

use std::sync::{Arc, Mutex};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use weirgate_api::{Duration, Failover, FailoverCause, Forwarded, StartError, Time};
use weirgate_engine::data::Cell::{Bytes, Int};

use crate::catalog::{BLOCK_IDS, NODE_TIMEOUT_MS, Store};
use crate::database::Value;
use crate::error::Result;
use crate::namespace::Namespace;

/// A node that is down is listed for this long.
pub(crate) const NODES_KEPT_MS: i64 = 3_600_000;
const FAILOVERS_KEPT_MS: i64 = 30 * 86_400_000;
/// Above the number of any namespace.
const KEYS_PER_MS: i64 = (1 << 53) / BLOCK_IDS + 1;

/// What a node says of itself with each heartbeat.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    pub name: String,
    /// Empty while it is starting.
    pub url: String,
    pub version: String,
    /// Other nodes show it to open a link.
    pub link_secret: String,
    /// A hash of the certificate that its listener shows.
    pub certificate: Option<String>,
    pub is_stopping: bool,
    /// The last for each namespace.
    pub start_errors: Vec<StartError>,
    pub forwarded: Forwarded,
}

/// This node.
pub(crate) struct Identity {
    address: String,
    profile: Mutex<Profile>,
    /// However many namespaces are taken at once, a heartbeat waits behind one at most.
    taking: tokio::sync::Mutex<()>,
}

impl Identity {
    pub fn new(address: &str) -> Arc<Self> {
        let profile = Profile {
            name: address.into(),
            ..Profile::default()
        };
        Arc::new(Self {
            address: address.into(),
            profile: profile.into(),
            taking: Default::default(),
        })
    }
}

/// The cluster at one moment.
#[derive(Debug, Clone, Default)]
pub struct Census {
    /// False for a data folder, whose one node owns everything.
    pub is_shared: bool,
    /// The database's time.
    pub now: i64,
    /// By id.
    pub members: Vec<Member>,
    /// One for each namespace, by name.
    pub holdings: Vec<Holding>,
    pub rules: Vec<NodeRule>,
}

impl Census {
    /// By name, without nodes that are starting, and those that a later start under their name has replaced.
    pub fn listed(&self) -> Vec<&Member> {
        let mut listed =
            Vec::from_iter(self.members.iter().filter(|it| !it.profile.url.is_empty()));
        listed.sort_by_key(|member| (&member.profile.name, -member.seen));
        listed.dedup_by(|older, newer| !older.is_alive && older.profile.name == newer.profile.name);
        listed
    }
}

#[derive(Debug, Clone, Default)]
pub struct Member {
    pub id: i64,
    pub seen: i64,
    pub since: i64,
    pub is_alive: bool,
    pub profile: Profile,
}

#[derive(Debug, Clone, Default)]
pub struct Holding {
    pub namespace: String,
    /// The node that took it last and has not handed it over. It may be dead.
    pub holder: Option<i64>,
    pub preferred: Option<String>,
}

#[derive(Debug, Clone)]
pub struct NodeRule {
    pub node: String,
    /// `None` for every namespace that has no rule of its own.
    pub namespace: Option<String>,
    pub rule: Rule,
    pub at: i64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rule {
    #[default]
    Enabled,
    Drained,
    Disabled,
}

fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("it is JSON")
}

/// Null, and a word that only a newer node knows, give the default.
fn parsed<T: DeserializeOwned + Default>(value: &Value) -> T {
    serde_json::from_slice(value.bytes()).unwrap_or_default()
}

fn filled(value: &Value) -> Option<String> {
    Some(value.text()).filter(|text| !text.is_empty())
}

impl Store {
    /// New at each start.
    pub fn node_id(&self) -> i64 {
        self.node
    }

    /// A change reaches other nodes with the next heartbeat.
    pub fn with_profile<T>(&self, visit: impl FnOnce(&mut Profile) -> T) -> T {
        visit(&mut self.identity.profile.lock().expect("no holder panics"))
    }

    /// Shows that this node is alive. Returns the database's time, and when its server started.
    pub async fn heartbeat(&self) -> Result<(i64, i64)> {
        let sql = "INSERT INTO @nodes AS known (key, seen, since, profile, body) VALUES ($1, NOW_MS, NOW_MS, $2, $3) \
                   ON CONFLICT (key) DO UPDATE SET seen = excluded.seen, profile = excluded.profile, \
                   since = CASE WHEN known.seen > excluded.seen - $4 THEN known.since ELSE excluded.since END \
                   RETURNING seen, STARTED_MS";
        let profile = self.with_profile(|profile| json(profile));
        let address = Bytes(self.identity.address.as_bytes());
        let parameters = [
            Int(self.node),
            Bytes(&profile),
            address,
            Int(NODE_TIMEOUT_MS),
        ];
        let row = self.catalog.query(sql, &parameters).await?.remove(0);
        Ok((row[0].int(), row[1].int()))
    }

    /// Lets other nodes take this one's namespaces at once.
    pub async fn leave(&self) -> Result<()> {
        let sql = "UPDATE @owners SET node = 0, since = NOW_MS, cause = $2 WHERE node = $1";
        let cause = json(&FailoverCause::Stopped);
        self.catalog
            .query(sql, &[Int(self.node), Bytes(&cause)])
            .await?;
        self.catalog
            .query("DELETE FROM @nodes WHERE key = $1", &[Int(self.node)])
            .await
            .map(drop)
    }

    /// Makes this node the owner, or else names the living node that is. A change of owner goes into the history.
    pub(crate) async fn take(&self, namespace: &Namespace) -> Result<Option<String>> {
        if !self.is_shared() {
            return Ok(None);
        }
        let sql = "WITH former AS (SELECT * FROM @owners WHERE key = $1), \
            taken AS (INSERT INTO @owners AS held (key, node, since, body) VALUES ($1, $2, NOW_MS, $3) \
                ON CONFLICT (key) DO UPDATE SET node = $2, since = excluded.since, cause = NULL, body = $3 \
                WHERE held.node = $2 OR NOT EXISTS (SELECT FROM @nodes WHERE key = held.node AND seen > excluded.since - $4) \
                RETURNING since), \
            noted AS (INSERT INTO @failovers (key, at, idle_since, namespace, former, heir, body) \
                SELECT taken.since * $5 + $1, taken.since, \
                    CASE WHEN node = 0 THEN former.since ELSE (SELECT seen FROM @nodes WHERE key = node) END, $1, body, $3, cause \
                FROM former, taken WHERE body <> $3 ON CONFLICT DO NOTHING), \
            pruned AS (DELETE FROM @failovers WHERE key < (SELECT (since - $6) * $5 FROM taken)) \
            SELECT (SELECT since FROM taken), (SELECT body FROM former)";
        let name = self.with_profile(|profile| profile.name.clone());
        let parameters = [
            Int(namespace.number),
            Int(self.node),
            Bytes(name.as_bytes()),
            Int(NODE_TIMEOUT_MS),
            Int(KEYS_PER_MS),
            Int(FAILOVERS_KEPT_MS),
        ];
        let _turn = self.identity.taking.lock().await;
        let row = self.catalog.query(sql, &parameters).await?.remove(0);
        Ok((row[0] == Value::Null).then(|| row[1].text()))
    }

    /// Their engines here must be closed.
    pub async fn hand_over(&self, namespaces: &[&Namespace], cause: FailoverCause) -> Result<()> {
        let numbers: Vec<_> = namespaces.iter().map(|it| it.number.to_string()).collect();
        let sql = format!(
            "UPDATE @owners SET node = 0, since = NOW_MS, cause = $2 WHERE node = $1 AND key IN ({})",
            numbers.join(", ")
        );
        self.catalog
            .query(&sql, &[Int(self.node), Bytes(&json(&cause))])
            .await
            .map(drop)
    }

    pub async fn census(&self) -> Result<Census> {
        // Owners come first, so that each of them is among the nodes.
        let sql = "SELECT named.key, held.node, wish.body FROM @namespaces AS named \
                   LEFT JOIN @owners AS held ON held.key = named.number \
                   LEFT JOIN @preferences AS wish ON wish.key = named.key ORDER BY named.key";
        let holdings = self.catalog.query(sql, &[]).await?;
        let sql = "SELECT node, namespace, body, at FROM @node_rules";
        let rules = self.catalog.query(sql, &[]).await?;
        let sql = "SELECT key, seen, since, profile, NOW_MS FROM @nodes ORDER BY key";
        let members = self.catalog.query(sql, &[]).await?;

        let is_alone = !self.is_shared();
        let now = members.first().map_or(0, |row| row[4].int());
        let member = |row: &Vec<Value>| match is_alone {
            true => Member {
                id: self.node,
                seen: now,
                since: row[2].int(),
                is_alive: true,
                profile: self.with_profile(|profile| profile.clone()),
            },
            false => Member {
                id: row[0].int(),
                seen: row[1].int(),
                since: row[2].int(),
                is_alive: row[1].int() > now - NODE_TIMEOUT_MS,
                profile: parsed(&row[3]),
            },
        };
        let holding = |row: &Vec<Value>| Holding {
            namespace: row[0].text(),
            holder: match is_alone {
                true => Some(self.node),
                false => Some(row[1].int()).filter(|node| *node != 0),
            },
            preferred: filled(&row[2]),
        };
        let rule = |row: &Vec<Value>| NodeRule {
            node: row[0].text(),
            namespace: filled(&row[1]),
            rule: parsed(&row[2]),
            at: row[3].int(),
        };
        let members = members.iter().map(member);
        Ok(Census {
            is_shared: !is_alone,
            now,
            members: members.filter(|it| it.seen > now - NODES_KEPT_MS).collect(),
            holdings: holdings.iter().map(holding).collect(),
            rules: rules.iter().map(rule).collect(),
        })
    }

    /// A rule for every namespace replaces those for single ones.
    pub async fn set_rule(&self, node: &str, namespace: Option<&str>, rule: Rule) -> Result<()> {
        let sql = "INSERT INTO @node_rules (key, node, namespace, at, body) VALUES ($1, $2, $3, NOW_MS, $4) \
                   ON CONFLICT (key) DO UPDATE SET at = excluded.at, body = excluded.body";
        let (key, rule) = (json(&(node, namespace)), json(&rule));
        let (key, node) = (Bytes(&key), Bytes(node.as_bytes()));
        let scope = Bytes(namespace.unwrap_or_default().as_bytes());
        self.catalog
            .query(sql, &[key, node, scope, Bytes(&rule)])
            .await?;
        if namespace.is_none() {
            let sql = "DELETE FROM @node_rules WHERE node = $2 AND key <> $1";
            self.catalog.query(sql, &[key, node]).await?;
        }
        Ok(())
    }

    pub async fn set_preferred(&self, namespace: &str, node: Option<&str>) -> Result<()> {
        let sql = "INSERT INTO @preferences (key, body) VALUES ($1, $2) ON CONFLICT (key) DO UPDATE SET body = excluded.body";
        let node = Bytes(node.unwrap_or_default().as_bytes());
        self.catalog
            .query(sql, &[Bytes(namespace.as_bytes()), node])
            .await
            .map(drop)
    }

    /// Newest first, from this key on, each with its key.
    pub async fn failovers(&self, newest: i64, limit: usize) -> Result<Vec<(i64, Failover)>> {
        let sql = "SELECT moved.key, at, idle_since, named.key, former, heir, moved.body FROM @failovers AS moved \
                   JOIN @namespaces AS named ON number = namespace WHERE moved.key <= $1 ORDER BY moved.key DESC LIMIT $2";
        let parameters = [Int(newest), Int(limit as i64)];
        let failover = |row: &Vec<Value>| Failover {
            at: Time::from_millis(row[1].int()),
            gap: (row[2] != Value::Null).then(|| Duration::of(row[1].int() - row[2].int())),
            namespace: row[3].text(),
            from: row[4].text(),
            to: row[5].text(),
            cause: parsed(&row[6]),
        };
        let rows = self.catalog.query(sql, &parameters).await?;
        Ok(Vec::from_iter(
            rows.iter().map(|row| (row[0].int(), failover(row))),
        ))
    }
}
