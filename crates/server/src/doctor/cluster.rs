//! Checks of the cluster, and the checkup that each of its nodes has a part in.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use weirgate_api::Severity::{Critical, Notice, Warning};
use weirgate_api::{Checkup, Finding, NodeRole};
use weirgate_engine::wording::{length, word};
use weirgate_store::Member;

use super::chart::{NamespaceChart, NodeChart};
use super::{checkup_of, finding, some};
use crate::asking::within;
use crate::cluster::{Errand, Peer, Roles};
use crate::hosted::Hosted;
use crate::node::Node;

const ABOUT: &str = "the cluster";
/// Longer than a checkup takes while the store hangs.
const PATIENCE: Duration = Duration::from_secs(4);
/// In the last minute or so. Fewer cost nothing to speak of.
const MANY_FORWARDED: u64 = 1000;

/// Only its owner knows a namespace's workers and commits, so each node checks itself and what it runs.
pub(super) async fn checkup(node: &Node, mut own: Vec<Arc<Hosted>>, home: &str) -> Checkup {
    let mut shares = Vec::new();
    for peer in node.cluster.peers() {
        let is_theirs = |it: &mut Arc<Hosted>| it.owner().is_some_and(|it| it.id == peer.id);
        let theirs = Vec::from_iter(own.extract_if(.., is_theirs));
        shares.push(async move { checkup_at(node, &peer, theirs, home).await });
    }
    let (mut whole, parts) = tokio::join!(checkup_of(node, own, home), join_all(shares));
    for part in parts {
        whole.needs_person |= part.needs_person;
        whole.namespaces.extend(part.namespaces);
        for found in part.findings {
            // All nodes see the same store and the same cluster.
            let is_same = |it: &Finding| {
                (&it.code, &it.about, &it.namespace) == (&found.code, &found.about, &None)
            };
            if found.namespace.is_some() || !whole.findings.iter().any(is_same) {
                whole.findings.push(found);
            }
        }
    }
    whole.findings.sort_by_key(|finding| finding.severity);
    whole.namespaces.sort_by(|a, b| a.name.cmp(&b.name));
    whole
}

async fn checkup_at(node: &Node, peer: &Peer, theirs: Vec<Arc<Hosted>>, home: &str) -> Checkup {
    let errand = Errand::Checkup {
        namespaces: theirs.iter().map(|hosted| hosted.name.clone()).collect(),
        home: home.into(),
    };
    let cause = match within(PATIENCE, peer.send::<Checkup>(&errand)).await {
        Some(Ok(Ok(mut checkup))) => {
            for namespace in &mut checkup.namespaces {
                namespace.runs_on = Some(peer.name.clone());
            }
            for found in (checkup.findings.iter_mut()).filter(|it| it.namespace.is_none()) {
                found.evidence.push(format!("seen by node {}", peer.name));
            }
            return checkup;
        }
        Some(Ok(Err(rejection))) => rejection.detail,
        Some(Err(broken)) => broken.cause(),
        None => format!("it did not answer within {PATIENCE:?}"),
    };
    let severity = if theirs.is_empty() { Warning } else { Critical };
    let mut checkup = checkup_of(node, theirs, home).await;
    checkup.needs_person = true;
    checkup.findings.push(finding(
        severity,
        "node_unreachable",
        format!("node {}", peer.name),
        "its heartbeats come, but the node that you asked cannot forward requests to it",
        vec![cause],
        "Open the network between the nodes, or give that node a setting node.url that the others reach.",
    ));
    checkup
}

pub(super) fn no_standby(chart: &NodeChart) -> Option<Finding> {
    let census = chart.census.as_ref()?;
    let (roles, listed) = (Roles::of(census), census.listed());
    let lone = (census.holdings.iter()).filter(|holding| roles.able(&holding.namespace) < 2);
    let mut evidence = some(lone.map(|holding| format!("namespace {}", holding.namespace)));
    if evidence.is_empty() {
        return None;
    }
    let is_disabled = |member: &&&Member| {
        let mut holdings = census.holdings.iter();
        holdings.any(|holding| roles.rank(member, &holding.namespace) == NodeRole::Disabled)
    };
    let remedy = match listed.iter().find(is_disabled) {
        Some(member) => format!("weirgate nodes enable {}", word(&member.profile.name)),
        None => "Start another node with the same --store.".into(),
    };
    evidence.extend(some(listed.iter().filter(|it| !it.is_alive).map(|it| {
        let (name, age) = (&it.profile.name, length(census.now - it.seen));
        format!("node {name} has sent no heartbeat for {age}")
    })));
    // A single node may be all that was meant.
    let severity = if listed.len() > 1 { Warning } else { Notice };
    let detail = "no other node would take over if the owner died";
    Some(finding(
        severity,
        "no_standby",
        ABOUT,
        detail,
        evidence,
        remedy,
    ))
}

pub(super) fn stepped_back(chart: &NodeChart) -> Option<Finding> {
    let census = chart.census.as_ref()?;
    let (roles, mut lines) = (Roles::of(census), Vec::new());
    for member in &census.members {
        let errors = member.profile.start_errors.iter();
        let standing =
            errors.filter(|it| roles.rank(member, &it.namespace) == NodeRole::SteppedBack);
        lines.extend(standing.map(|error| {
            let (node, namespace) = (&member.profile.name, &error.namespace);
            format!("node {node}, namespace {namespace}: {}", error.cause)
        }));
    }
    let detail = "a node failed to start a namespace, and has stepped back";
    let remedy = "Mend what the error names; the node tries again by itself.";
    (!lines.is_empty())
        .then(|| finding(Warning, "start_failed", ABOUT, detail, some(lines), remedy))
}

pub(super) fn much_forwarding(chart: &NamespaceChart) -> Vec<Finding> {
    let hosted = &chart.hosted;
    let traffic = hosted.seat.recent_traffic(hosted.requests_taken());
    let (forwarded, all) = (traffic.forwarded, traffic.all.max(traffic.forwarded));
    let is_much = forwarded >= MANY_FORWARDED && 2 * forwarded > all;
    Vec::from_iter(is_much.then(|| {
        finding(
            Notice,
            "much_forwarding",
            format!("namespace {}", hosted.name),
            "most requests come through other nodes, which adds a hop to each",
            vec![format!("{forwarded} of its last {all} requests were forwarded")],
            "Let clients reach each node's URL, or prefer the node that they call: weirgate namespaces prefer NAMESPACE NODE",
        )
    }))
}
