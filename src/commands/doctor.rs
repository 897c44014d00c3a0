use std::time::Duration;

use anyhow::{Result, ensure};
use weirgate_api::{Checkup, Finding, Severity};
use weirgate_client::{Client, Error, Settings};

use crate::connection::Connection;
use crate::failure::Reported;
use crate::output::Output;
use crate::text::{Text, count, word};

/// A server answers within a few seconds even while its store hangs.
const TIMEOUT: Duration = Duration::from_secs(10);

/// Check the server, its store and every namespace, and say what needs a person, worst first
#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 1 when a finding is worse than a notice.\n\n\
    Examples:\n  weirgate doctor\n  weirgate doctor --json"
)]
pub struct Doctor {}

impl Doctor {
    pub async fn run(self, connection: &Connection, output: Output) -> Result<()> {
        let client = connection.client_with(|settings| Settings {
            timeout: TIMEOUT,
            ..settings
        })?;
        let checkup = checkup(&client).await?;
        output.show(&checkup, || describe(&checkup))?;
        ensure!(!checkup.needs_person, Reported);
        Ok(())
    }
}

/// A server that cannot be reached is a finding too.
async fn checkup(client: &Client) -> Result<Checkup, Error> {
    let (server, cause) = match client.doctor().await {
        Err(
            Error::Unreachable { server, cause }
            | Error::Untrusted { server, cause }
            | Error::Unexpected { server, cause },
        ) => (server, cause),
        answer => return answer,
    };
    let finding = Finding {
        code: "unreachable".into(),
        severity: Severity::Critical,
        namespace: None,
        about: server.clone(),
        detail: "no Weirgate server answers there".into(),
        evidence: vec![cause],
        remedy: format!(
            "Check that `weirgate serve` runs, and the end of its log if it does not; that --url or WEIRGATE_URL is the \
             address that it listens on; and that no firewall or proxy is in the way. {server}/healthz needs no token."
        ),
        until: None,
    };
    Ok(Checkup {
        findings: vec![finding],
        needs_person: true,
        namespaces: Vec::new(),
    })
}

fn describe(
    Checkup {
        findings,
        namespaces,
        ..
    }: &Checkup,
) -> Text {
    let text = findings.iter().fold(Text::new(), |text, finding| {
        let namespace = (finding.namespace.as_ref())
            .filter(|name| namespaces.len() > 1 && finding.about != format!("namespace {name}"))
            .map(|name| format!(" in namespace {name}"))
            .unwrap_or_default();
        let Finding {
            code,
            about,
            detail,
            evidence,
            remedy,
            ..
        } = finding;
        let severity = word(&finding.severity).to_uppercase();
        text.line(format!("{severity} [{code}] {about}{namespace}"))
            .line(format!("  {detail}"))
            .lines(evidence.iter().map(|line| format!("  - {line}")))
            .line(format!("  Remedy: {remedy}"))
            .line("")
    });
    let elsewhere = namespaces.iter().filter_map(|namespace| {
        let (name, owner) = (&namespace.name, namespace.runs_on.as_ref()?);
        Some(format!("Namespace {name} runs on node {owner}."))
    });
    text.lines(elsewhere).line(match findings.len() {
        0 => format!("No findings in {}.", count(namespaces.len(), "namespace")),
        found => format!("{}.", count(found, "finding")),
    })
}
