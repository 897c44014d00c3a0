use anyhow::Result;
use weirgate_api::plain::flags;
use weirgate_api::{Alert, AlertDefinition, Episode};
use weirgate_client::Client;

use crate::action::{Action, Consent};
use crate::listing::Listing;
use crate::output::Output;
use crate::text::{Row, Text, cells, fields, word};

/// Look at alerts and their episodes; `apply` defines them
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate alerts list")]
pub enum Alerts {
    /// List the alerts, and say which ones fire
    #[command(after_help = "Example:\n  weirgate alerts list")]
    List(Listing),
    /// Show an alert's rule, what it fires about, and its last episodes
    #[command(after_help = "Example:\n  weirgate alerts show order-faults")]
    Show { name: String },
    /// List the episodes of every alert, newest first
    #[command(after_help = "Example:\n  weirgate alerts episodes --limit 20")]
    Episodes(Listing),
    /// Delete an alert
    #[command(after_help = "Example:\n  weirgate alerts delete order-faults --yes")]
    Delete {
        name: String,
        #[command(flatten)]
        consent: Consent,
    },
}

impl Alerts {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        match self {
            Self::List(listing) => {
                let page = async |paging| client.alerts(&paging).await;
                listing.show(output, "alerts", page).await
            }
            Self::Episodes(listing) => {
                let page = async |paging| client.episodes(&paging).await;
                listing.show(output, "episodes", page).await
            }
            Self::Show { name } => {
                let alert = client.alert(&name).await?;
                output.show(&alert, || describe(&alert))
            }
            Self::Delete { name, consent } => {
                let found = [client.alert(&name).await?];
                let loss = "Its episodes go with it. If it fires, its channels are told.";
                let delete = async |name| client.delete_alert(name).await;
                Action::destroy("delete", "Deleted", "alert", loss)
                    .on(&[&*name], &found, consent, output, delete)
                    .await
            }
        }
    }
}

fn describe(alert: &Alert) -> Text {
    let mut text = Text::new().fields(fields![
        "Alert" => alert.name,
        "Fires at" => rule(&alert.settings),
        "Notifies" => alert.settings.notify,
        "Next check" => alert.next_check,
        "State" => state(alert),
    ]);
    let is_amiss = |code: &str| is_broken(code) || code == "alert_unmatched";
    for cause in alert.reasons.iter().filter(|cause| is_amiss(&cause.code)) {
        text = text.line("").line(&cause.detail);
    }
    let links = alert.firing.iter().map(|episode| &episode.link);
    text.section("Firing", &alert.firing)
        .lines(links)
        .section("Past episodes", &alert.past)
}

fn rule(alert: &AlertDefinition) -> String {
    let count = alert.count.unwrap_or(1);
    let limits = [
        alert.depth.map(|depth| format!("depth {depth}")),
        alert.age.map(|age| format!("age {age}")),
        alert.lag.map(|lag| format!("lag {lag}")),
        alert.behind.map(|events| format!("{events} events behind")),
    ];
    let doctor = alert.doctor.as_ref();
    let parts = [
        alert
            .faults
            .as_ref()
            .map(|_| format!("{count} or more faults")),
        alert.within.map(|within| format!("within {within}")),
        alert.faults.as_ref().map(flags),
        Some(Vec::from_iter(limits.into_iter().flatten()).join(" or ")),
        (!alert.queues.is_empty()).then(|| format!("in {}", alert.queues.join(", "))),
        (!alert.subscriptions.is_empty()).then(|| format!("of {}", alert.subscriptions.join(", "))),
        doctor.map(|_| "a finding".into()),
        doctor.and_then(|filter| filter.code.clone()),
        doctor.and_then(|filter| Some(format!("from {} up", word(&filter.severity?)))),
    ];
    let parts = parts.into_iter().flatten().filter(|part| !part.is_empty());
    Vec::from_iter(parts).join(" ")
}

fn is_broken(code: &str) -> bool {
    code == "alert_broken"
}

fn state(alert: &Alert) -> Vec<&str> {
    let state = if alert.firing.is_empty() {
        "quiet"
    } else {
        "firing"
    };
    let broken = alert.reasons.iter().find(|cause| is_broken(&cause.code));
    [state]
        .into_iter()
        .chain(broken.map(|_| "broken"))
        .collect()
}

impl Row for Alert {
    const HEADER: &[&str] = &["ALERT", "FIRES AT", "NOTIFIES", "STATE", "SINCE"];

    fn cells(&self) -> Vec<String> {
        let since = self.firing.first().map(|episode| episode.began);
        cells![
            self.name,
            rule(&self.settings),
            self.settings.notify,
            state(self),
            since
        ]
    }
}

impl Row for Episode {
    const HEADER: &[&str] = &["EPISODE", "ALERT", "BEGAN", "ENDED", "WHAT"];

    fn cells(&self) -> Vec<String> {
        cells![self.id, self.alert, self.began, self.ended, self.summary]
    }
}
