use anyhow::{Result, ensure};
use weirgate_api::Channel;
use weirgate_client::Client;

use crate::action::{Action, Consent};
use crate::failure::Reported;
use crate::listing::Listing;
use crate::output::Output;
use crate::text::{Cell, Row, Text, cells, fields};

/// Look at, test and delete the channels that notifications go to; `apply` defines them
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate channels test on-call")]
pub enum Channels {
    /// List the channels with their counts
    #[command(after_help = "Example:\n  weirgate channels list")]
    List(Listing),
    /// Show a channel, and what keeps it from delivering
    #[command(after_help = "Example:\n  weirgate channels show on-call")]
    Show { name: String },
    /// Send a test notification now, and say what happened
    #[command(after_help = "Example:\n  weirgate channels test on-call")]
    Test { name: String },
    /// Delete a channel
    #[command(after_help = "Example:\n  weirgate channels delete on-call --yes")]
    Delete {
        name: String,
        #[command(flatten)]
        consent: Consent,
    },
}

impl Channels {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        match self {
            Self::List(listing) => {
                listing
                    .show(output, "channels", async |paging| {
                        client.channels(&paging).await
                    })
                    .await
            }
            Self::Show { name } => {
                let channel = client.channel(&name).await?;
                output.show(&channel, || {
                    Text::new()
                        .table(std::slice::from_ref(&channel))
                        .line("")
                        .fields(fields![
                            "Webhook" => channel.settings.webhook,
                            "Email" => channel.settings.email,
                            "Queue" => channel.queue,
                            "Problem" => channel.problem,
                        ])
                })
            }
            Self::Test { name } => {
                let test = client.test_channel(&name).await?;
                output.show(&test, || match &test.code {
                    None => Text::of(format!("Delivered: {}.", test.detail)),
                    Some(code) => {
                        Text::of(format!("Not delivered: {code}")).block("  ", &test.detail)
                    }
                })?;
                ensure!(test.delivered, Reported);
                Ok(())
            }
            Self::Delete { name, consent } => {
                let channel = [client.channel(&name).await?];
                let loss = "Its notifications will wait until a channel has this name again.";
                let act = async |name: &str| client.delete_channel(name).await;
                Action::destroy("delete", "Deleted", "channel", loss)
                    .on(&[name.as_str()], &channel, consent, output, act)
                    .await
            }
        }
    }
}

impl Row for Channel {
    const HEADER: &[&str] = &[
        "CHANNEL",
        "TO",
        "WAITING",
        "FAULTED",
        "DELIVERED",
        "PROBLEM",
    ];

    fn cells(&self) -> Vec<String> {
        let (to, jobs) = (
            self.settings.webhook.cell() + &self.settings.email.cell(),
            self.counts,
        );
        cells![
            self.name,
            to,
            jobs.waiting,
            jobs.faulted,
            jobs.completed,
            self.problem
        ]
    }
}
