//! Checks of the store, which all namespaces share.

use bytesize::ByteSize;
use weirgate_api::Finding;
use weirgate_api::Severity::{Critical, Warning};
use weirgate_engine::wording::{length, word};
use weirgate_store::Room;

use super::chart::NodeChart;
use super::{finding, some};

pub(super) const ABOUT: &str = "the store";
const MAX_SKEW_MS: i64 = 2000;

pub(super) fn stalled(chart: &NodeChart) -> Option<Finding> {
    let stalls = chart.namespaces.iter().filter_map(|chart| {
        let waited = length(chart.hosted.vitals.stall()?.as_millis() as i64);
        let name = &chart.hosted.name;
        Some(format!("namespace {name} has waited for it for {waited}"))
    });
    let mut evidence = some(stalls);
    if chart.room.is_none() {
        evidence.push("it did not answer this checkup in time".into());
    }
    if evidence.is_empty() {
        return None;
    }
    let locks = chart.blockers.iter();
    evidence.extend(locks.map(|blocker| format!("a lock is held by {}", blocker.description)));
    let endings: String = (chart.blockers.iter())
        .map(|blocker| format!(" -c {}", word(&blocker.ending)))
        .collect();
    let remedy = match endings.is_empty() {
        true => "Check the database, its disk and the network to it; work goes on once it answers."
            .into(),
        false => format!("psql DATABASE_URL{endings}"),
    };
    let detail = "it hangs, so nothing is confirmed or delivered";
    Some(finding(
        Critical,
        "store_stalled",
        ABOUT,
        detail,
        evidence,
        remedy,
    ))
}

pub(super) fn failing(chart: &NodeChart) -> Option<Finding> {
    let of_loops = chart.namespaces.iter().filter_map(|chart| {
        let cause = chart.hosted.vitals.failure()?;
        Some(format!("namespace {}: {cause}", chart.hosted.name))
    });
    let own = chart.room.iter().filter_map(|room| room.as_ref().err());
    let evidence = some(of_loops.chain(own.map(ToString::to_string)));
    let detail = "its calls fail, so commands are refused";
    let remedy = "Mend what the error names; work goes on by itself once the store is back.";
    (!evidence.is_empty())
        .then(|| finding(Critical, "store_failing", ABOUT, detail, evidence, remedy))
}

pub(super) fn disk_filling(chart: &NodeChart) -> Option<Finding> {
    let Some(Ok(Room::Disk {
        folder,
        free,
        total,
    })) = &chart.room
    else {
        return None;
    };
    let is_below = |percent: u64, gib| *free < (total / 100 * percent).min(ByteSize::gib(gib).0);
    let severity = if is_below(2, 1) { Critical } else { Warning };
    let (free, total, folder) = (ByteSize(*free), ByteSize(*total), folder.display());
    is_below(10, 10).then(|| {
        finding(
            severity,
            "disk_filling",
            ABOUT,
            "its disk is nearly full; a full one refuses every command",
            vec![format!("{free} of {total} are free under {folder}")],
            "Free space on that disk, or enlarge it. Delete nothing from the data folder.",
        )
    })
}

pub(super) fn pool_too_large(chart: &NodeChart) -> Option<Finding> {
    let Some(Ok(Room::Connections {
        setting,
        limit,
        others,
    })) = &chart.room
    else {
        return None;
    };
    let (pool, left) = (chart.pool_size? as i64, (limit - others).max(0));
    (pool > left).then(|| {
        finding(
            Warning,
            "pool_too_large",
            ABOUT,
            format!(
                "this server may open {pool} connections, and the database has room for {left}"
            ),
            vec![format!(
                "{setting} is {limit}, of which others hold or reserve {others}"
            )],
            format!(
                "Raise {setting} to {} or more, or lower the server's setting postgres.connections.",
                pool + others
            ),
        )
    })
}

pub(super) fn clock_skew(chart: &NodeChart) -> Option<Finding> {
    let side = if chart.clock_offset > 0 {
        "behind"
    } else {
        "ahead of"
    };
    let skew = chart.clock_offset.abs();
    (skew >= MAX_SKEW_MS).then(|| {
        finding(
            Warning,
            "clock_skew",
            "this server",
            format!("its clock is {} {side} the database's", length(skew + 500)),
            vec!["timers, leases and schedules follow the database's clock; the log follows this machine's".into()],
            "Set both clocks from the same time server (NTP).",
        )
    })
}
