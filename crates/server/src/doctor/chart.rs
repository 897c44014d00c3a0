//! The facts that the checks look at. Whatever does not come promptly is left out.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use weirgate_api as api;
use weirgate_engine::data::Row;
use weirgate_engine::hospital::recovery::Recovery;
use weirgate_engine::{Health, Question};
use weirgate_store::{Blocker, Census, Condition, InboxBacklog, Room, Search, StoreError};

use crate::asking::{patience, within};
use crate::hosted::Hosted;
use crate::http::Refusal;
use crate::node::Node;
use crate::subscriptions::MAX_SUBSCRIPTIONS;

pub(crate) const MAX_QUEUES: usize = 10_000;
/// Of each state.
const MAX_RECOVERIES: usize = 100;
/// The answer comes over a connection of its own, which may have to be made first.
const BLOCKERS_PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct NodeChart {
    pub namespaces: Vec<NamespaceChart>,
    /// `None` when the store did not answer in time.
    pub room: Option<Result<Room, StoreError>>,
    /// Looked for only while the store stalls.
    pub blockers: Vec<Blocker>,
    pub condition: Condition,
    pub pool_size: Option<usize>,
    /// How far the database's clock is ahead of this machine's, in milliseconds.
    pub clock_offset: i64,
    /// `None` for a data folder, and while this node cannot tell.
    pub census: Option<Arc<Census>>,
}

pub(super) struct NamespaceChart {
    pub hosted: Arc<Hosted>,
    /// The node's time once the answers had come.
    pub now: i64,
    pub health: Option<Health>,
    pub queues: Vec<api::Queue>,
    pub subscriptions: Vec<api::Subscription>,
    /// Those that are paused or running. There are none while the store hangs or fails, which is a finding itself.
    pub recoveries: Vec<api::Recovery>,
    pub inbox: Option<InboxBacklog>,
    /// Why `health`, `queues` or `subscriptions` is not whole.
    pub gap: Option<String>,
}

impl NodeChart {
    pub async fn gather(node: &Node, hosted: Vec<Arc<Hosted>>) -> Self {
        let is_stalled = hosted.iter().any(|hosted| hosted.vitals.stall().is_some());
        let blockers = async {
            match is_stalled {
                true => within(BLOCKERS_PATIENCE, node.store.blockers()).await?.ok(),
                false => None,
            }
        };
        let (namespaces, room, condition, blockers) = tokio::join!(
            join_all(
                hosted
                    .into_iter()
                    .map(|hosted| NamespaceChart::gather(node, hosted))
            ),
            within(patience(is_stalled), node.store.room()),
            within(patience(is_stalled), node.store.condition()),
            blockers,
        );
        Self {
            namespaces,
            room,
            blockers: blockers.unwrap_or_default(),
            condition: condition.and_then(Result::ok).unwrap_or_default(),
            pool_size: node.store.most_connections(),
            clock_offset: node.presence.offset(),
            census: Some(node.cluster.census())
                .filter(|census| census.is_shared && node.presence.is_in_touch()),
        }
    }
}

impl NamespaceChart {
    async fn gather(node: &Node, hosted: Arc<Hosted>) -> Self {
        let (health, queues, subscriptions, recoveries, inbox) = tokio::join!(
            hosted.promptly(hosted.ask(Question::Health)),
            hosted.first_queues(MAX_QUEUES + 1),
            subscriptions(&hosted),
            hosted.promptly(recoveries(&hosted)),
            hosted.promptly(inbox(node, &hosted)),
        );
        let cause = |refusal: &Refusal| refusal.rejection.detail.clone();
        let gap = match (&health, &queues, &subscriptions) {
            (Err(refusal), ..) | (_, Err(refusal), _) | (.., Err(refusal)) => Some(cause(refusal)),
            (.., Ok(page)) if page.next.is_some() => Some(format!(
                "only its first {MAX_SUBSCRIPTIONS} subscriptions by name are checked"
            )),
            (_, Ok(queues), _) => (queues.len() > MAX_QUEUES)
                .then(|| format!("only its first {MAX_QUEUES} queues by name are checked")),
        };
        Self {
            now: hosted.surroundings.presence.now(),
            health: health.ok().map(|told| told.health()),
            queues: queues.unwrap_or_default(),
            subscriptions: subscriptions.map(|page| page.items).unwrap_or_default(),
            recoveries: recoveries.unwrap_or_default(),
            inbox: inbox.unwrap_or_default(),
            gap,
            hosted,
        }
    }
}

async fn subscriptions(hosted: &Hosted) -> Result<api::Page<api::Subscription>, Refusal> {
    let mut page = hosted.all_subscriptions(Default::default()).await?;
    hosted
        .promptly(hosted.add_open_faults(&mut page.items))
        .await?;
    Ok(page)
}

async fn inbox(node: &Node, hosted: &Hosted) -> Result<Option<InboxBacklog>, Refusal> {
    match node.store.applications() {
        Some(applications) if hosted.vitals.stall().is_none() => {
            Ok(applications.backlog(&hosted.rows).await?)
        }
        _ => Ok(None),
    }
}

async fn recoveries(hosted: &Hosted) -> Result<Vec<api::Recovery>, Refusal> {
    let mut found = Vec::new();
    if hosted.vitals.stall().is_some() {
        return Ok(found);
    }
    for state in [api::RecoveryState::Paused, api::RecoveryState::Running] {
        let search = Search {
            equal: vec![("state", Recovery::state_cell(state))],
            ..Search::first(MAX_RECOVERIES, Recovery::TABLE.everything())
        };
        found.extend(
            hosted
                .rows
                .select(&search)
                .await?
                .iter()
                .map(Recovery::view),
        );
    }
    Ok(found)
}
