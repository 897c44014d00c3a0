use anyhow::Result;
use weirgate_api::Policy;
use weirgate_client::Client;

use crate::action::{Action, Consent};
use crate::listing::Listing;
use crate::output::Output;
use crate::text::{Row, Text, cells, fields};

/// See what follows a failure; `apply` defines policies
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate policies list")]
pub enum Policies {
    /// List the policies
    #[command(after_help = "Example:\n  weirgate policies list")]
    List(Listing),
    /// Show a policy
    #[command(after_help = "Example:\n  weirgate policies show smtp-down")]
    Show { name: String },
    /// Delete a policy
    #[command(after_help = "Example:\n  weirgate policies delete smtp-down --yes")]
    Delete {
        name: String,
        #[command(flatten)]
        consent: Consent,
    },
}

impl Policies {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        match self {
            Self::List(listing) => {
                let page = async |paging| client.policies(&paging).await;
                listing.show(output, "policies", page).await
            }
            Self::Show { name } => {
                let policy = client.policy(&name).await?;
                output.show(&policy, || describe(&policy))
            }
            Self::Delete { name, consent } => {
                let shown = client.policy(&name).await?;
                let loss = "Later failures fall under the next policy that matches, or under none.";
                let delete = async |name| client.delete_policy(name).await;
                Action::destroy("delete", "Deleted", "policy", loss)
                    .on(&[&*name], &[shown], consent, output, delete)
                    .await
            }
        }
    }
}

fn describe(Policy { name, settings }: &Policy) -> Text {
    Text::new().fields(fields![
        "Policy" => name,
        "Element" => settings.element,
        "Process" => settings.process,
        "Queues" => settings.queues,
        "When" => settings.when,
        "Attempts" => settings.attempts,
        "Backoff" => settings.backoff,
        "Then" => settings.then.clone().unwrap_or_default().to_string(),
    ])
}

impl Row for Policy {
    const HEADER: &[&str] = &[
        "POLICY", "ELEMENT", "PROCESS", "QUEUES", "ATTEMPTS", "BACKOFF", "THEN", "WHEN",
    ];

    fn cells(&self) -> Vec<String> {
        let Self { name, settings } = self;
        cells![
            name,
            settings.element,
            settings.process,
            settings.queues,
            settings.attempts,
            settings.backoff,
            settings.then.clone().unwrap_or_default().to_string(),
            settings.when,
        ]
    }
}
