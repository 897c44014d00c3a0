//! Checks of one namespace.

use std::time::Duration;

use weirgate_api::Severity::{Critical, Notice, Warning};
use weirgate_api::{Cause, Finding, Scope, Time};
use weirgate_engine::Health;
use weirgate_engine::wording::length;
use weirgate_store::InboxBacklog;

use super::chart::NamespaceChart;
use super::queues::reason;
use super::{finding, of_cause, some};

const SLOW_COMMIT: Duration = Duration::from_millis(500);
/// One slow commit is a hiccup.
const LEAST_COMMITS: usize = 3;
const LATE_MS: i64 = 5000;
/// More faults than this are for a person to sort first.
const RETRIED_AT_ONCE: usize = 10;

fn about(chart: &NamespaceChart) -> String {
    format!("namespace {}", chart.hosted.name)
}

pub(super) fn not_running(chart: &NamespaceChart) -> Vec<Finding> {
    let hosted = &chart.hosted;
    let cause = hosted.obstacle().filter(|_| hosted.owner().is_none());
    Vec::from_iter(cause.map(|cause| {
        finding(
            Critical,
            "not_running",
            about(chart),
            "no node runs it",
            vec![cause],
            "Mend what the error names; the nodes keep trying to start the namespace.",
        )
    }))
}

pub(super) fn slow_commits(chart: &NamespaceChart) -> Vec<Finding> {
    let commits = chart.hosted.vitals.recent_commits();
    let slow = commits.iter().filter(|took| **took >= SLOW_COMMIT).count();
    let times: Vec<_> = commits
        .iter()
        .map(|took| format!("{}ms", took.as_millis()))
        .collect();
    Vec::from_iter((slow >= LEAST_COMMITS && 2 * slow > commits.len()).then(|| {
        finding(
            Warning,
            "slow_commits",
            about(chart),
            "its commits are slow, and every command and delivery waits for one",
            vec![format!("the last ones took {}", times.join(", "))],
            "Check the load on the database and its disk, the network to it, and any synchronous replica.",
        )
    }))
}

pub(super) fn clock_went_back(chart: &NamespaceChart) -> Vec<Finding> {
    let ahead = chart
        .health
        .iter()
        .filter(|health| health.now - chart.now >= LATE_MS);
    let found = |health: &Health| Finding {
        until: Some(Time::from_millis(health.now)),
        ..finding(
            Critical,
            "clock_went_back",
            about(chart),
            "the clock went back, so timers, delays and leases stand still until it has caught up",
            vec![format!(
                "it is {} before a time that was already reached",
                length(health.now - chart.now)
            )],
            "Set the clock right if it is wrong now: on PostgreSQL, the database's. Otherwise wait.",
        )
    };
    ahead.map(found).collect()
}

pub(super) fn holds(chart: &NamespaceChart) -> Vec<Finding> {
    let found = |(scope, hold): &(Option<Scope>, Cause)| {
        let severity = match (hold.until, scope) {
            (Some(_), _) => Notice,
            (None, Some(Scope::Everything | Scope::Namespace)) => Critical,
            (None, _) => Warning,
        };
        if *scope == Some(Scope::Everything) {
            let evidence = vec!["no namespace delivers jobs or fires timers".into()];
            return of_cause(severity, hold, evidence);
        }
        let is_this = |cause: &Cause| cause.detail == hold.detail;
        let waiting = chart.queues.iter().filter_map(|queue| {
            let cause = queue.status.reasons.iter().find(|cause| is_this(cause))?;
            let waiting = queue.counts.waiting;
            (waiting > 0).then(|| format!("{} has {waiting} waiting", cause.about))
        });
        let mut evidence = some(waiting);
        if evidence.is_empty() {
            evidence.push("what it covers is accepted and kept, and does not run".into());
        }
        of_cause(severity, hold, evidence)
    };
    chart
        .health
        .iter()
        .flat_map(|health| &health.holds)
        .map(found)
        .collect()
}

pub(super) fn timers_late(chart: &NamespaceChart) -> Vec<Finding> {
    let late = chart
        .health
        .iter()
        .filter(|health| health.lateness.millis() >= LATE_MS);
    let found = |health: &Health| {
        finding(
            Warning,
            "timers_late",
            about(chart),
            "its timers and delayed jobs are late",
            vec![format!("the oldest has been due for {}", health.lateness)],
            "Mend any finding about the store. Otherwise more came due at once than the namespace can do, and it is catching up.",
        )
    };
    late.map(found).collect()
}

pub(super) fn set_aside(chart: &NamespaceChart) -> Vec<Finding> {
    let failed = chart
        .health
        .iter()
        .filter(|health| !health.set_aside.is_empty());
    let found = |health: &Health| {
        finding(
            Critical,
            "set_aside",
            about(chart),
            "due work failed and was set aside; it is tried again each minute",
            health.set_aside.clone(),
            "Mend what the error names. If it names a bug of Weirgate's, report it with the server's log.",
        )
    };
    failed.map(found).collect()
}

pub(super) fn purge_behind(chart: &NamespaceChart) -> Vec<Finding> {
    let behind = chart
        .health
        .iter()
        .filter(|health| !health.unpurged.is_empty());
    let found = |health: &Health| {
        let lags = health.unpurged.iter();
        finding(
            Warning,
            "purge_behind",
            about(chart),
            "the purge is far behind, so the store holds more than its retentions ask for",
            some(lags.map(|(owner, lag)| format!("the oldest of {owner} was to go {lag} ago"))),
            "After downtime or a shortened retention it catches up by itself. Otherwise widen purge.window.",
        )
    };
    behind.map(found).collect()
}

pub(super) fn log_pinned(chart: &NamespaceChart) -> Vec<Finding> {
    let pins = chart.health.iter().flat_map(|health| &health.pins);
    let evidence =
        "the log grows until the subscription reads on, is skipped forward, or is deleted";
    pins.map(|cause| of_cause(Warning, cause, vec![evidence.into()]))
        .collect()
}

pub(super) fn inbox_behind(chart: &NamespaceChart) -> Vec<Finding> {
    let behind = (chart.inbox.iter()).filter(|inbox| chart.now - inbox.since >= LATE_MS);
    let found = |inbox: &InboxBacklog| {
        let (rows, age) = (inbox.rows, length(chart.now - inbox.since));
        finding(
            Warning,
            "inbox_behind",
            about(chart),
            "what applications committed through SQL waits in its inbox",
            vec![format!("it holds at least {rows}, the oldest for {age}")],
            "Mend any finding about the store, and see the server's log. After downtime or a large transaction it catches up by itself.",
        )
    };
    behind.map(found).collect()
}

pub(super) fn faults(chart: &NamespaceChart) -> Vec<Finding> {
    let open = chart
        .health
        .iter()
        .filter(|health| !health.faults.is_empty());
    let found = |Health { faults, .. }: &Health| {
        let detail = match faults.len() {
            1 => "1 fault is open; mend its cause first".into(),
            Health::SEEN_FAULTS => format!(
                "{} or more faults are open; mend their causes first",
                faults.len()
            ),
            count => format!("{count} faults are open; mend their causes first"),
        };
        let line = |cause: &Cause| format!("{}: {}", cause.about, cause.detail);
        let of_queues = chart
            .queues
            .iter()
            .filter_map(|queue| reason(queue, "faulted"));
        let oldest = faults.iter().map(|(_, cause)| line(cause));
        let ids: Vec<_> = faults.iter().map(|(id, _)| id.to_string()).collect();
        let remedy = match ids.len() {
            ..=RETRIED_AT_ONCE => format!("weirgate faults retry {}", ids.join(" ")),
            _ => "weirgate faults groups".into(),
        };
        let evidence = [some(of_queues.map(line)), some(oldest)].concat();
        finding(Warning, "faulted", about(chart), detail, evidence, remedy)
    };
    open.map(found).collect()
}

pub(super) fn failed_runs(chart: &NamespaceChart) -> Vec<Finding> {
    let failed = chart.health.iter().flat_map(|health| &health.failed_runs);
    let evidence = || vec!["that slot made no work, and is not tried again".into()];
    let found = |cause| of_cause(Warning, cause, evidence());
    failed.map(found).collect()
}

pub(super) fn suspended(chart: &NamespaceChart) -> Vec<Finding> {
    let suspended = chart.health.iter().flat_map(|health| &health.suspended);
    let evidence = || vec!["their jobs, timers and messages wait until they are resumed".into()];
    suspended
        .map(|cause| of_cause(Warning, cause, evidence()))
        .collect()
}

/// Silence about what could not be seen would read as health.
pub(super) fn unchecked(chart: &NamespaceChart) -> Vec<Finding> {
    let found = |gap: &String| {
        finding(
            Warning,
            "unchecked",
            about(chart),
            "not all of it could be checked",
            vec![gap.clone()],
            "weirgate queues list --all",
        )
    };
    chart.gap.iter().map(found).collect()
}
