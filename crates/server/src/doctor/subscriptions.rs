//! Checks of subscriptions: which of the reasons that `why` gives need attention.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use weirgate_api::Severity::{Critical, Notice, Warning};
use weirgate_api::{Cause, Finding, Severity, Subscription};
use weirgate_engine::wording::{length, word};

use super::chart::NamespaceChart;
use super::{finding, of_cause, some};

/// Of each code, for those that lag most.
const MAX_FINDINGS: usize = 20;
/// Less lag than this is a hiccup.
const LATE_MS: i64 = 5000;

/// Pauses and blackouts have findings of their own.
fn severity(subscription: &Subscription, cause: &Cause) -> Option<Severity> {
    let lag = subscription.lag;
    // A reminder has no backlog of events.
    let is_behind = lag.events > 0 || lag.trend == weirgate_api::LagTrend::Stopped;
    let is_late = lag.time.millis() >= LATE_MS;
    match &*cause.code {
        "no_target" if is_behind => Some(Critical),
        "never_catches_up" | "no_target" | "subscription_faults" => Some(Warning),
        "disabled" if is_behind => Some(Warning),
        "costly_criteria" if is_late => Some(Warning),
        "max_depth" if is_behind => Some(Warning),
        "disabled" | "costly_criteria" => Some(Notice),
        "rate" | "catching_up" if is_late => Some(Notice),
        _ => None,
    }
}

pub(super) fn held_up(chart: &NamespaceChart) -> Vec<Finding> {
    let mut worst_first = Vec::from_iter(&chart.subscriptions);
    worst_first.sort_by_key(|subscription| Reverse(subscription.lag.time));
    let mut by_code = BTreeMap::<_, Vec<_>>::new();
    for subscription in worst_first {
        for cause in &subscription.reasons {
            if let Some(severity) = severity(subscription, cause) {
                let found = of_cause(severity, cause, evidence(subscription));
                by_code.entry(&cause.code).or_default().push(found);
            }
        }
    }
    let first_few = |mut findings: Vec<Finding>| {
        if let more @ 1.. = findings.len().saturating_sub(MAX_FINDINGS) {
            findings.truncate(MAX_FINDINGS);
            let rest = format!("{more} more subscriptions have this finding, and lag less");
            findings[MAX_FINDINGS - 1].evidence.push(rest);
        }
        findings
    };
    by_code.into_values().flat_map(first_few).collect()
}

fn evidence(Subscription { lag, last_run, .. }: &Subscription) -> Vec<String> {
    let (events, time, watermark) = (lag.events, length(lag.time.millis()), lag.watermark);
    let standing = match events {
        0 => format!("it is caught up, at watermark {watermark}"),
        _ => format!("it is {events} events and {time} behind, at watermark {watermark}"),
    };
    let run =
        last_run.map(|run| format!("its last run, at {:.0}, acted on {}", run.at.0, run.matches));
    [standing].into_iter().chain(run).collect()
}

/// Those that are live share a watermark, so they make one finding.
pub(super) fn dispatch_behind(chart: &NamespaceChart) -> Vec<Finding> {
    let mut late = chart
        .subscriptions
        .iter()
        .filter(|it| it.lag.time.millis() >= LATE_MS);
    let first = late.find_map(|it| {
        let cause = it
            .reasons
            .iter()
            .find(|cause| cause.code == "dispatch_behind");
        Some((it.lag, cause?))
    });
    Vec::from_iter(first.map(|(lag, cause)| {
        let mut costs = Vec::from_iter(chart.subscriptions.iter().filter_map(|it| Some((it.cost?, &it.name))));
        costs.sort_by_key(|(cost, _)| Reverse(*cost));
        let costs = costs.iter().map(|(cost, name)| format!("{} takes {cost} steps for each event", word(name)));
        let standing = format!("they are {} events and {} behind", lag.events, length(lag.time.millis()));
        finding(
            Warning,
            &cause.code,
            format!("namespace {}", chart.hosted.name),
            &*cause.detail,
            [vec![standing], some(costs)].concat(),
            "Give the costliest criteria an equality, or write more slowly. After a bulk import it catches up by itself.",
        )
    }))
}
