//! Several nodes on one store: who runs which namespace, and how requests get there.

mod address;
mod forwarding;
mod frames;
mod link;
mod peer;
mod placement;
mod seat;
mod steering;
mod way;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use weirgate_api::StartError;
use weirgate_store::Census;

pub(crate) use self::address::profile;
pub(crate) use self::link::{Errand, LINK_PATH, accept};
pub(crate) use self::peer::Peer;
pub(crate) use self::placement::{Roles, living};
pub(crate) use self::seat::{Route, Seat};
pub(crate) use self::way::show_the_way;
use crate::asking::within;

/// A node that takes longer to look at the catalog does so by itself soon.
const TELLING: Duration = Duration::from_secs(1);

/// What a node knows of the others.
#[derive(Default)]
pub(crate) struct Cluster {
    known: Mutex<Known>,
    /// Makes the node look at the catalog now.
    pub wake: Notify,
    /// Held while a census is taken and acted on.
    steering: tokio::sync::Mutex<()>,
    /// No request waits here any longer for a job or an owner.
    pub stopping: CancellationToken,
    /// Links from other nodes end once their answers have left.
    closing: CancellationToken,
    /// What must end before the process does.
    pub tasks: TaskTracker,
}

#[derive(Default)]
struct Known {
    census: Arc<Census>,
    /// The other living nodes, by id.
    peers: BTreeMap<i64, Arc<Peer>>,
    /// The namespaces whose tables this node cannot open.
    unopened: BTreeMap<String, StartError>,
}

impl Cluster {
    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().expect("no holder panics")
    }

    /// The last that this node took.
    pub fn census(&self) -> Arc<Census> {
        self.known().census.clone()
    }

    pub fn peers(&self) -> Vec<Arc<Peer>> {
        self.known().peers.values().cloned().collect()
    }

    pub fn unopened(&self, namespace: &str) -> Option<String> {
        Some(self.known().unopened.get(namespace)?.cause.clone())
    }

    /// Has the other nodes act on a change of the catalog now, and not at their next look.
    pub async fn tell_peers(&self) {
        // With an async closure here, incremental builds of Rust 1.95 crash.
        let (peers, mut told) = (self.peers(), Vec::new());
        for peer in &peers {
            told.push(peer.send::<()>(&Errand::Look));
        }
        within(TELLING, join_all(told)).await;
    }

    /// Returns when all answers to other nodes have left, and unwanted jobs have gone back.
    pub async fn close_links(&self) {
        self.closing.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }
}
