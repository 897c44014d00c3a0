use anyhow::Result;
use serde_json::Value;
use weirgate_api::{Duration, Json, LagTrend, Subscription, SubscriptionFilter};
use weirgate_client::Client;

use super::queues::{rough, setting};
use super::watermarks::{Enable, Rewind, Skip, Test};
use crate::action::{Action, Consent, Why};
use crate::listing::Listing;
use crate::output::Output;
use crate::text::{Cell, Row, Text, cells, fields, word};

/// Watch the lag of subscriptions, move their watermarks, and try criteria; `apply` defines them
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate subscriptions list --min-lag 1m")]
pub enum Subscriptions {
    /// List the subscriptions with their lag
    #[command(after_help = "Example:\n  weirgate subscriptions list --name incident --min-lag 1m")]
    List {
        /// Those with this in their name
        #[arg(long, value_name = "TEXT")]
        name: Option<String>,
        /// Those that are at least so long behind
        #[arg(long, value_name = "DURATION")]
        min_lag: Option<Duration>,
        /// Those that are at least so many events behind
        #[arg(long, value_name = "EVENTS")]
        min_behind: Option<u64>,
        #[command(flatten)]
        listing: Listing,
    },
    /// Show a subscription's settings, its lag, and what holds it up
    #[command(after_help = "Example:\n  weirgate subscriptions show escalated")]
    Show {
        name: String,
    },
    /// Change settings now, and keep the watermark; `apply` asks before it undoes that
    #[command(after_help = "Example:\n  weirgate subscriptions set escalated batch=200")]
    Set {
        name: String,
        /// A setting as in a definition file; the value `default` removes it
        #[arg(required = true, value_name = "SETTING=VALUE", value_parser = setting)]
        settings: Vec<(String, Value)>,
    },
    /// Stop a subscription where it is, until it is enabled
    #[command(
        after_help = "Example:\n  weirgate subscriptions disable escalated --reason 'bulk import'"
    )]
    Disable {
        name: String,
        #[command(flatten)]
        why: Why,
    },
    Enable(Enable),
    Skip(Skip),
    Rewind(Rewind),
    Test(Test),
    /// Delete a subscription
    #[command(after_help = "Example:\n  weirgate subscriptions delete escalated --yes")]
    Delete {
        name: String,
        #[command(flatten)]
        consent: Consent,
    },
}

impl Subscriptions {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let shown = match self {
            Self::List {
                name,
                min_lag,
                min_behind,
                listing,
            } => {
                let filter = SubscriptionFilter {
                    name,
                    min_lag,
                    min_behind,
                };
                let fetch = async |paging| client.subscriptions(&filter, &paging).await;
                return listing.show(output, "subscriptions", fetch).await;
            }
            Self::Show { name } => client.subscription(&name).await?,
            Self::Set { name, settings } => {
                let changes = settings.into_iter().collect();
                client.amend_subscription(&name, &changes).await?
            }
            Self::Disable { name, why } => client.disable_subscription(&name, &why.get()).await?,
            Self::Enable(command) => return command.run(client, output).await,
            Self::Skip(command) => return command.run(client, output).await,
            Self::Rewind(command) => return command.run(client, output).await,
            Self::Test(command) => return command.run(client, output).await,
            Self::Delete { name, consent } => {
                let found = [client.subscription(&name).await?];
                let loss = "Its watermark goes with it, and it never acts on its backlog. The work that it has made stays.";
                let delete = async |name| client.delete_subscription(name).await;
                return Action::destroy("delete", "Deleted", "subscription", loss)
                    .on(&[&*name], &found, consent, output, delete)
                    .await;
            }
        };
        output.show(&shown, || describe(&shown))
    }
}

fn describe(subscription: &Subscription) -> Text {
    let Subscription { settings, lag, .. } = subscription;
    let changes = settings.on.iter().flatten().map(|change| change.as_str());
    let last_run = subscription.last_run;
    let text = Text::new().fields(fields![
        "Subscription" => subscription.name,
        "Records" => settings.records,
        "Events" => settings.events,
        "On" => Vec::from_iter(changes),
        "Every" => settings.every,
        "When" => settings.when,
        "Action" => Json::of(&settings.action).ok(),
        "Rate" => settings.limit(),
        "Batch" => settings.batch,
        "Watermark" => lag.watermark,
        "Behind" => (lag.events > 0).then(|| format!("{} events, {}", lag.events, rough(lag.time))),
        "Trend" => word(&lag.trend),
        "Arriving" => lag.arrival_rate.map(|rate| format!("{rate:.2} matches a second")),
        "Catches up" => catch_up(subscription),
        "Matches" => subscription.matches,
        "Failures" => subscription.faults,
        "Last run" => last_run.map(|run| format!("{} at {}", run.matches, run.at.cell())),
        "Cost" => subscription.cost.map(|steps| format!("{steps} steps for each event")),
    ]);
    subscription.reasons.iter().fold(text, |text, cause| {
        let remedy = format!("  {}", cause.remedy);
        text.line("").line(&cause.detail).line(remedy)
    })
}

fn catch_up(Subscription { lag, reasons, .. }: &Subscription) -> Option<String> {
    if reasons.iter().any(|cause| cause.code == "never_catches_up") {
        return Some("never".into());
    }
    let left = lag.catch_up.filter(|_| lag.trend != LagTrend::CaughtUp)?;
    Some(format!("in {}", rough(left)))
}

impl Row for Subscription {
    const HEADER: &[&str] = &[
        "SUBSCRIPTION",
        "WATERMARK",
        "BEHIND",
        "LAG",
        "TREND",
        "CATCHES UP",
        "LAST RUN",
        "COST",
        "HELD UP BY",
    ];

    fn cells(&self) -> Vec<String> {
        let lag = self.lag;
        cells![
            self.name,
            lag.watermark,
            lag.events,
            rough(lag.time),
            word(&lag.trend),
            catch_up(self),
            self.last_run.map(|run| run.matches),
            self.cost,
            Vec::from_iter(self.reasons.iter().map(|cause| &cause.code)),
        ]
    }
}
