use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value;
use weirgate_api::Paging;
use weirgate_client::Client;

use crate::output::{self, Output};

/// Write the definitions as `apply` reads them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  weirgate export > definitions.toml")]
pub struct Export {}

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
