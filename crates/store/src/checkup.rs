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
