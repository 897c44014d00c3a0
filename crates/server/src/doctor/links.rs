//! The check of the fan-out that types of links cause.

use weirgate_api::Severity::{Notice, Warning};
use weirgate_api::{Cause, Finding};

use super::chart::NamespaceChart;
use super::of_cause;

pub(super) fn fan_out(chart: &NamespaceChart) -> Vec<Finding> {
    let found = |cause: &Cause| {
        let severity = if cause.code == "fan_out" {
            Notice
        } else {
            Warning
        };
        let advice = "unless its sources should count as updated, apply it with propagate = false";
        of_cause(severity, cause, vec![advice.into()])
    };
    let causes = chart.health.iter().flat_map(|health| &health.fan_out);
    causes.map(found).collect()
}
