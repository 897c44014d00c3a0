//! What a store can say about its own health.

use std::path::PathBuf;

/// What a store may run out of.
#[derive(Debug, Clone)]
pub enum Room {
    Disk {
        folder: PathBuf,
        free: u64,
        total: u64,
    },
    /// The tightest of the database's limits.
    Connections {
        setting: String,
        limit: i64,
        /// What other clients hold of it, or is reserved for them.
        others: i64,
    },
}

/// A transaction of the database that Weirgate waits for, and that waits for no other.
#[derive(Debug, Clone)]
pub struct Blocker {
    pub description: String,
    /// The SQL that rolls it back.
    pub ending: String,
}

/// How a database server is set up and used. A data folder has none of these worries.
#[derive(Debug, Clone, Default)]
pub struct Condition {
    /// Those of the settings that protect data which are off.
    pub settings_off: Vec<String>,
    pub standbys: Option<Standbys>,
    pub old_snapshot: Option<OldSnapshot>,
}

#[derive(Debug, Clone)]
pub struct Standbys {
    pub connected: i64,
    /// The URL names several hosts.
    pub are_in_url: bool,
    /// `synchronous_standby_names`
    pub synchronous: String,
    /// `synchronous_commit`
    pub commit_level: String,
    /// How many of Weirgate's commits have waited a second for a standby.
    pub waiting_commits: i64,
}

/// What has kept vacuum from Weirgate's dead rows for longest.
#[derive(Debug, Clone)]
pub struct OldSnapshot {
    pub holder: Blocker,
    /// The database tells only for the user's own sessions, unless it has `pg_read_all_stats`.
    pub seconds: Option<i64>,
    /// How many transactions have written since.
    pub transactions: i64,
    pub dead_rows: i64,
}
