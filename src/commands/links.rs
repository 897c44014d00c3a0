use anyhow::Result;
use weirgate_api::{FanOut, LinkType};
use weirgate_client::Client;

use crate::action::{Action, Consent};
use crate::listing::Listing;
use crate::output::Output;
use crate::text::{Cell, Row, Text, cells, fields};

/// See which types of links pass updates on, and their fan-out; `apply` defines them
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate links list")]
pub enum Links {
    /// List the types of links that are defined
    #[command(after_help = "Example:\n  weirgate links list")]
    List(Listing),
    /// Show a type of link
    #[command(after_help = "Example:\n  weirgate links show hardware")]
    Show { name: String },
    /// Delete the definition of a type of link; the links stay
    #[command(after_help = "Example:\n  weirgate links delete hardware --yes")]
    Delete {
        name: String,
        #[command(flatten)]
        consent: Consent,
    },
}

impl Links {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        match self {
            Self::List(listing) => {
                let page = async |paging| client.link_types(&paging).await;
                listing.show(output, "link types", page).await
            }
            Self::Show { name } => {
                let kind = client.link_type(&name).await?;
                output.show(&kind, || describe(&kind))
            }
            Self::Delete { name, consent } => {
                let shown = client.link_type(&name).await?;
                let loss =
                    "The links stay. No more updates are passed on, not even the pending ones.";
                let delete = async |name| client.delete_link_type(name).await;
                Action::destroy("delete", "Deleted", "link type", loss)
                    .on(&[&*name], &[shown], consent, output, delete)
                    .await
            }
        }
    }
}

fn describe(kind: &LinkType) -> Text {
    Text::new().fields(fields![
        "Link type" => kind.name,
        "Propagates" => propagates(kind),
        "Updates passed on" => kind.updates,
        "Events made" => kind.events,
        "Largest" => kind.largest,
        "Last large" => kind.last_large,
        "Pending" => kind.pending,
        "Behind" => kind.behind,
    ])
}

fn propagates(kind: &LinkType) -> &'static str {
    if kind.propagate { "yes" } else { "no" }
}

impl Cell for FanOut {
    fn cell(&self) -> String {
        let Self { record, at, events } = self;
        let (class, id, at) = (&record.class, &record.id, at.cell());
        format!("{events} for {class}/{id} at {at}")
    }
}

impl Row for LinkType {
    const HEADER: &[&str] = &[
        "LINK",
        "PROPAGATES",
        "UPDATES",
        "EVENTS",
        "LARGEST",
        "PENDING",
        "BEHIND",
    ];

    fn cells(&self) -> Vec<String> {
        cells![
            self.name,
            propagates(self),
            self.updates,
            self.events,
            self.largest.as_ref().map(|largest| largest.events),
            self.pending,
            self.behind,
        ]
    }
}
