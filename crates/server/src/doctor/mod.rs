//! The checkup of a whole node. `chart` gathers the facts; each check is a function from those to findings.
//!
//! A new finding is one function, named in one of the lists here or in `access`, and a row in docs/troubleshooting.md.

mod access;
mod chart;
mod cluster;
mod database;
mod hospital;
mod links;
mod namespace;
mod queues;
mod store;
mod subscriptions;

use std::sync::Arc;

use weirgate_api::{self as api, Cause, CheckedNamespace, Checkup, Finding, Severity};

pub(crate) use self::chart::MAX_QUEUES;
use self::chart::{NamespaceChart, NodeChart};
use crate::asking::in_namespace;
use crate::hosted::Hosted;
use crate::http::Caller;
use crate::node::{DEFAULT_NAMESPACE, Node};

const OF_NODE: &[fn(&NodeChart) -> Option<Finding>] = &[
    store::stalled,
    store::failing,
    store::disk_filling,
    store::pool_too_large,
    store::clock_skew,
    cluster::no_standby,
    cluster::stepped_back,
    database::standby_missing,
    database::no_synchronous_standby,
    database::unsafe_settings,
    database::old_snapshot,
];
const OF_NAMESPACE: &[fn(&NamespaceChart) -> Vec<Finding>] = &[
    namespace::not_running,
    namespace::slow_commits,
    namespace::clock_went_back,
    database::commits_lost,
    namespace::holds,
    namespace::timers_late,
    namespace::set_aside,
    namespace::purge_behind,
    namespace::log_pinned,
    namespace::inbox_behind,
    namespace::faults,
    namespace::failed_runs,
    links::fan_out,
    hospital::alerts,
    hospital::recoveries,
    namespace::suspended,
    subscriptions::held_up,
    subscriptions::dispatch_behind,
    cluster::much_forwarding,
    namespace::unchecked,
];
const OF_QUEUE: &[fn(&api::Queue) -> Option<Finding>] = &[
    queues::no_worker,
    queues::long_running,
    queues::blocked_keys,
    queues::target_failing,
    queues::breaker,
    queues::backlog_growing,
    queues::max_depth,
];

/// How many items of a kind the evidence names.
const NAMED: usize = 5;

pub(crate) async fn checkup(caller: &Caller) -> Checkup {
    let is_limited = !caller.identity.is_unlimited();
    let home = &caller.namespace.name;
    let mut checkup = cluster::checkup(&caller.node, caller.namespaces(), home).await;
    for finding in &mut checkup.findings {
        // The evidence about the node or its store may tell of other namespaces.
        if is_limited && finding.namespace.is_none() {
            finding.evidence.clear();
        }
    }
    checkup
}

/// Of the node and these namespaces. `home` is where the reader's commands go unless they name another.
pub(crate) async fn checkup_of(node: &Node, namespaces: Vec<Arc<Hosted>>, home: &str) -> Checkup {
    let chart = NodeChart::gather(node, namespaces).await;
    let mut findings: Vec<_> = OF_NODE.iter().filter_map(|check| check(&chart)).collect();
    findings.extend(access::findings(node));
    for chart in &chart.namespaces {
        let name = &chart.hosted.name;
        let of_queues = chart
            .queues
            .iter()
            .flat_map(|queue| OF_QUEUE.iter().filter_map(|check| check(queue)));
        let own = OF_NAMESPACE.iter().flat_map(|check| check(chart));
        for mut finding in own.chain(of_queues) {
            // Every namespace reports the pause of everything.
            if finding.about == api::Scope::Everything.as_str() {
                if !findings.contains(&finding) {
                    findings.push(finding);
                }
                continue;
            }
            if name != DEFAULT_NAMESPACE || home != DEFAULT_NAMESPACE {
                finding.remedy = in_namespace(&finding.remedy, name);
            }
            finding.namespace = Some(name.clone());
            findings.push(finding);
        }
    }
    findings.sort_by_key(|finding| finding.severity);
    let checked = |chart: &NamespaceChart| CheckedNamespace {
        name: chart.hosted.name.clone(),
        runs_on: chart.hosted.owner().map(|owner| owner.name.clone()),
    };
    Checkup {
        needs_person: findings
            .iter()
            .any(|finding| finding.severity != Severity::Notice),
        namespaces: chart.namespaces.iter().map(checked).collect(),
        findings,
    }
}

/// A finding in the words of `why`.
fn of_cause(severity: Severity, cause: &Cause, evidence: Vec<String>) -> Finding {
    Finding {
        code: cause.code.clone(),
        severity,
        namespace: None,
        about: cause.about.clone(),
        detail: cause.detail.clone(),
        evidence,
        remedy: cause.remedy.clone(),
        until: cause.until,
    }
}

fn finding(
    severity: Severity,
    code: &str,
    about: impl Into<String>,
    detail: impl Into<String>,
    evidence: Vec<String>,
    remedy: impl Into<String>,
) -> Finding {
    Finding {
        code: code.into(),
        severity,
        namespace: None,
        about: about.into(),
        detail: detail.into(),
        evidence,
        remedy: remedy.into(),
        until: None,
    }
}

/// The first few lines, and how many more there are.
fn some(lines: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut lines = lines.into_iter();
    let mut named: Vec<_> = lines.by_ref().take(NAMED).collect();
    let more = lines.count();
    named.extend((more > 0).then(|| format!("and {more} more")));
    named
}
