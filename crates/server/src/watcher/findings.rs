//! Alerts on findings of the doctor.

use weirgate_api::{AlertDefinition, FaultFilter, Finding, FindingFilter, Severity};
use weirgate_engine::alerts::{FIRING, Sighting, View};
use weirgate_engine::queue::targets;
use weirgate_engine::wording::word;

use super::{Links, faults};
use crate::doctor;
use crate::hosted::Hosted;
use crate::http::Refusal;
use crate::node::{DEFAULT_NAMESPACE, Node};

/// It sees the findings about its namespace and about the whole server.
pub(super) async fn look(
    node: &Node,
    namespace: &Hosted,
    links: Links<'_>,
    alert: &AlertDefinition,
    filter: &FindingFilter,
) -> Result<View, Refusal> {
    let only = vec![node.namespace(&namespace.name)?];
    let mut findings = doctor::checkup_of(node, only, DEFAULT_NAMESPACE)
        .await
        .findings;
    let usual = if filter.code.is_some() {
        Severity::Notice
    } else {
        Severity::Warning
    };
    let own = alert.notify.iter();
    let own: Vec<_> = own
        .map(|channel| format!("queue {}", word(&targets::of_channel(channel))))
        .collect();
    findings.retain(|finding| {
        finding.severity <= filter.severity.unwrap_or(usual)
            && filter.code.as_ref().is_none_or(|code| *code == finding.code)
            // Neither an alert nor the trouble of its own notifications is news to it.
            && finding.code != FIRING
            && !own.contains(&finding.about)
    });
    if let Some(faulted) = findings
        .iter()
        .position(|finding| finding.code == "faulted")
        && faults::groups_of(namespace, &FaultFilter::default())
            .await?
            .is_empty()
    {
        findings.remove(faulted);
    }
    Ok(View {
        sightings: findings
            .iter()
            .map(|finding| sighting(links, finding))
            .collect(),
        remains: None,
    })
}

fn sighting(links: Links, finding: &Finding) -> Sighting {
    let evidence = finding.evidence.iter().map(|line| format!("- {line}"));
    let commands = [
        "To look:".into(),
        format!("  {}", links.command("doctor")),
        "Remedy:".into(),
        format!("  {}", finding.remedy),
    ];
    Sighting {
        about: format!("{} of {}", finding.code, finding.about),
        fires: true,
        summary: format!("{}: {}", finding.about, finding.detail),
        link: links.doctor(),
        lines: evidence.chain(commands).collect(),
    }
}
