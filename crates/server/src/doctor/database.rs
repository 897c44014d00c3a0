//! Checks of how PostgreSQL is set up and used, and of what it has lost.

use weirgate_api::Severity::{Critical, Notice, Warning};
use weirgate_api::{Finding, Time};
use weirgate_engine::data::Loss;
use weirgate_engine::wording::{length, word};

use super::chart::{NamespaceChart, NodeChart};
use super::finding;
use super::store::ABOUT;

const HOUR_MS: i64 = 3_600_000;
/// With fewer, a held vacuum slows nothing.
const DEAD_ROWS: i64 = 50_000;
/// From which a snapshot is a notice, and a warning. Transactions count where the database gives no time.
const SNAPSHOT_SECONDS: (i64, i64) = (10, 300);
const SNAPSHOT_TRANSACTIONS: (i64, i64) = (1000, 30_000);

pub(super) fn standby_missing(chart: &NodeChart) -> Option<Finding> {
    let standbys = chart.condition.standbys.as_ref()?;
    (standbys.waiting_commits > 0).then(|| {
        finding(
            Critical,
            "standby_missing",
            ABOUT,
            "its commits wait for a synchronous standby that does not answer",
            vec![
                format!("synchronous_standby_names is {}", standbys.synchronous),
                format!("standbys connected: {}", standbys.connected),
            ],
            "Bring the standby back, or name another. Emptying synchronous_standby_names lets work go on without that protection.",
        )
    })
}

/// One server on one database is not meant to outlive a machine, and has no promotion to fear.
pub(super) fn no_synchronous_standby(chart: &NodeChart) -> Option<Finding> {
    let standbys = chart.condition.standbys.as_ref()?;
    let cause = if standbys.synchronous.is_empty() {
        "synchronous_standby_names is empty"
    } else if standbys.commit_level == "local" {
        "synchronous_commit is local"
    } else {
        return None;
    };
    let is_cluster = (chart.census.iter()).any(|census| census.listed().len() > 1);
    (is_cluster || standbys.are_in_url || standbys.connected > 0).then(|| {
        finding(
            Notice,
            "no_synchronous_standby",
            ABOUT,
            "it has no synchronous standby, so a promotion can lose work that was confirmed",
            vec![cause.into(), format!("standbys connected: {}", standbys.connected)],
            "Name a standby in synchronous_standby_names, with synchronous_commit = on; or accept that loss.",
        )
    })
}

pub(super) fn unsafe_settings(chart: &NodeChart) -> Option<Finding> {
    let off = &chart.condition.settings_off;
    let risk = |name: &String| {
        let risk = match name.as_str() {
            "fsync" | "full_page_writes" => "a loss of power can damage the database",
            "synchronous_commit" => {
                "a crash can lose the latest tokens, namespaces, pause of everything and rows of the inbox"
            }
            _ => "dead rows are never removed, so the store grows and slows",
        };
        format!("{name} is off: {risk}")
    };
    (!off.is_empty()).then(|| {
        finding(
            Warning,
            "unsafe_settings",
            ABOUT,
            "PostgreSQL is set up in a way that puts work at risk",
            off.iter().map(risk).collect(),
            format!("Set {} to on, and reload PostgreSQL.", off.join(" and ")),
        )
    })
}

pub(super) fn old_snapshot(chart: &NodeChart) -> Option<Finding> {
    let old = chart.condition.old_snapshot.as_ref()?;
    let ((notice, warning), age, since) = match old.seconds {
        Some(seconds) => (
            SNAPSHOT_SECONDS,
            seconds,
            length(seconds * 1000).to_string(),
        ),
        None => (
            SNAPSHOT_TRANSACTIONS,
            old.transactions,
            format!("{} transactions", old.transactions),
        ),
    };
    (age >= notice && old.dead_rows >= DEAD_ROWS).then(|| {
        finding(
            if age >= warning { Warning } else { Notice },
            "old_snapshot",
            ABOUT,
            "a long transaction holds back vacuum, so the store grows and slows until it ends",
            vec![
                format!("it has been held for {since} by {}", old.holder.description),
                format!("Weirgate's tables have about {} dead rows", old.dead_rows),
            ],
            format!("psql DATABASE_URL -c {}", word(&old.holder.ending)),
        )
    })
}

pub(super) fn commits_lost(chart: &NamespaceChart) -> Vec<Finding> {
    let lost = chart.health.as_ref().and_then(|health| health.lost);
    let found = |lost: Loss| Finding {
        until: Some(Time::from_millis(lost.noticed + 24 * HOUR_MS)),
        ..finding(
            if chart.now < lost.noticed + HOUR_MS {
                Warning
            } else {
                Notice
            },
            "commits_lost",
            format!("namespace {}", chart.hosted.name),
            "the database lost commits that had been confirmed; work went on from what was left",
            vec![format!(
                "what was confirmed after {} and up to {} is gone",
                Time::from_millis(lost.after).0,
                Time::from_millis(lost.until).0
            )],
            "Send the work of that time again, and expect jobs completed then to run again. A synchronous standby prevents this.",
        )
    };
    let recent = lost.filter(|lost| chart.now < lost.noticed + 24 * HOUR_MS);
    Vec::from_iter(recent.map(found))
}
