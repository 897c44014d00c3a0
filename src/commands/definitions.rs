use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value;
use weirgate_api::{HistoryEntry, HistoryFilter, Paging};
use weirgate_client::Client;

use crate::listing::Listing;
use crate::output::{self, Output};
use crate::text::{Row, cells};

/// Write the definitions as `apply` reads them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  weirgate export > definitions.toml")]
pub struct Export {}

/// List what has happened to definitions, pauses and blackouts, newest first
#[derive(clap::Args)]
#[command(after_help = "Example:\n  weirgate history queue mail")]
pub struct History {
    /// Only those of this kind, such as queue or blackout
    kind: Option<String>,
    /// Only those with this name
    name: Option<String>,
    #[command(flatten)]
    listing: Listing,
}

impl Export {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let mut tables = BTreeMap::<_, BTreeMap<_, Value>>::new();
        let mut paging = Paging {
            limit: Some(1000),
            cursor: None,
        };
        loop {
            let page = client.definitions(&paging).await?;
            for stated in page.items {
                tables
                    .entry(stated.kind.plural())
                    .or_default()
                    .insert(stated.name, stated.definition.parse()?);
            }
            paging.cursor = page.next;
            if paging.cursor.is_none() {
                break;
            }
        }
        match output.json {
            true => output::print_json(&tables),
            false => output::print_bytes(toml::to_string(&tables)?.as_bytes()),
        }
    }
}

impl History {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let page = async |Paging { limit, cursor }| {
            client
                .history(&HistoryFilter {
                    kind: self.kind.clone(),
                    name: self.name.clone(),
                    limit,
                    cursor,
                })
                .await
        };
        self.listing.show(output, "entries", page).await
    }
}

impl Row for HistoryEntry {
    const HEADER: &[&str] = &["AT", "BY", "KIND", "NAME", "ACTION", "FILE", "DETAILS"];

    fn cells(&self) -> Vec<String> {
        cells![
            self.at,
            self.by,
            self.kind,
            self.name,
            self.action,
            self.file,
            self.details
        ]
    }
}
