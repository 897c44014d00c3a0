//! Checks of alerts and recoveries.

use weirgate_api::Severity::{Notice, Warning};
use weirgate_api::{Cause, Finding, Recovery, RecoveryState};
use weirgate_engine::wording::word;

use super::chart::NamespaceChart;
use super::{finding, of_cause};

pub(super) fn alerts(chart: &NamespaceChart) -> Vec<Finding> {
    let causes = chart.health.iter().flat_map(|health| &health.alerts);
    let found = |cause: &Cause| match &*cause.code {
        "alert_unmatched" => of_cause(Notice, cause, Vec::new()),
        _ => of_cause(Warning, cause, Vec::new()),
    };
    causes.map(found).collect()
}

pub(super) fn recoveries(chart: &NamespaceChart) -> Vec<Finding> {
    let found = |recovery: &Recovery| {
        let id = recovery.id;
        let (severity, code, command) = match recovery.state {
            _ if recovery.paused_itself => (Warning, "recovery_futile", "recoveries resume"),
            RecoveryState::Paused => (Notice, "recovery_paused", "recoveries resume"),
            _ => (Notice, "recovery_held", "why"),
        };
        let evidence = format!(
            "{} done, of which {} failed again, and {} remaining",
            recovery.done, recovery.failed_again, recovery.remaining
        );
        Some(finding(
            severity,
            code,
            format!("recovery {}", word(&recovery.name)),
            recovery.note.as_ref()?,
            vec![evidence],
            format!("weirgate {command} {id}"),
        ))
    };
    chart.recoveries.iter().filter_map(found).collect()
}
