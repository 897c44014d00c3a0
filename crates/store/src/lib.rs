//! Rows in tables. `sqlite` and `postgres` hold only what differs between the two databases.

mod access;
mod activity;
pub mod backup;
mod catalog;
mod checkup;
mod cluster;
mod database;
mod elements;
mod error;
mod faults;
mod namespace;
mod postgres;
mod query;
mod schema;
mod searches;
mod sqlite;
mod writer;

pub use access::TokenEntry;
pub use activity::Timeline;
pub use catalog::{
    BLOCK_IDS, DEFAULT_CONNECTIONS, MIN_CONNECTIONS, NODE_TIMEOUT_MS, NamespaceEntry, Store,
};
pub use checkup::{Blocker, Condition, OldSnapshot, Room, Standbys};
pub use cluster::{Census, Holding, Member, NodeRule, Profile, Rule};
pub use database::{Commit, Database, Fence, Value};
pub use error::{CommitError, StoreError};
pub use faults::{Faults, Group, Trend};
pub use namespace::{Namespace, Search};
pub use postgres::{Applications, InboxBacklog, InboxRows, address_toward};
pub use query::Stretch;
pub use writer::{Claimed, Failed, Writer};
