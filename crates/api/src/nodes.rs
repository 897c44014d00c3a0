//! The nodes of a cluster, and the moves of namespaces between them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Duration, Time};

/// On the answer to a forwarded command: the owner's id, a space, and its URL.
pub const OWNER_HEADER: &str = "weirgate-owner";
/// On the answer of `/healthz` in a cluster: the node's id, which is new at each start.
pub const NODE_HEADER: &str = "weirgate-node";

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Node {
    pub name: String,
    /// Where other nodes and clients reach it.
    pub url: String,
    pub version: String,
    pub state: NodeState,
    /// This answer comes from it.
    pub answering: bool,
    /// The last one, by the database's clock.
    pub heartbeat: Time,
    /// How long ago that was.
    pub heartbeat_age: Duration,
    /// When its heartbeats began, or went on after a gap.
    pub up_since: Time,
    pub last_start_error: Option<StartError>,
    pub forwarded: Forwarded,
    /// Every namespace, by name.
    pub namespaces: Vec<NodeNamespace>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum NodeState {
    Up,
    Drained,
    Disabled,
    Stopping,
    /// It has missed its heartbeats. It is listed for an hour.
    Down,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct NodeNamespace {
    pub name: String,
    pub role: NodeRole,
}

/// What a node is to a namespace.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum NodeRole {
    Active,
    Standby,
    /// It takes over only if there is no standby.
    Drained,
    Stopping,
    /// It failed to start the namespace, and will try again.
    SteppedBack,
    /// It never takes over.
    Disabled,
    Down,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct StartError {
    pub namespace: String,
    pub at: Time,
    pub cause: String,
    /// When the node stands by again; null once it has started the namespace.
    pub retry_at: Option<Time>,
}

/// Requests since the node started.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Forwarded {
    /// To owners.
    pub sent: u64,
    /// From other nodes.
    pub received: u64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NodeChange {
    /// The default is every namespace, later ones included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// For the audit trail.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PreferredNode {
    pub node: String,
}

/// A namespace went from one node to another.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Failover {
    pub at: Time,
    pub namespace: String,
    pub from: String,
    pub to: String,
    pub cause: FailoverCause,
    /// From the hand-over, or from the last heartbeat of a node that was lost.
    pub gap: Option<Duration>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FailoverCause {
    /// The owner missed its heartbeats.
    #[default]
    Lost,
    Stopped,
    Drained,
    Disabled,
    StartFailed,
    /// The preferred node took it.
    Preferred,
    /// It went to a node that had fewer.
    Spread,
}
