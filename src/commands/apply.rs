use std::path::PathBuf;

use anyhow::Result;
use weirgate_api::{AppliedItem, ApplyOptions};
use weirgate_client::Client;

use crate::input;
use crate::output::Output;
use crate::text::{Row, Text, cells, word};

/// Deploy models and create or update definitions: all of them, or none
#[derive(clap::Args)]
#[command(after_help = "Example:\n  weirgate apply order.bpmn queues.toml --dry-run")]
pub struct Apply {
    /// BPMN models, and definitions in files that end in .toml
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Show the difference, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Apply {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let options = ApplyOptions {
            dry_run: self.dry_run,
            overwrite: false,
        };
        let applied = client
            .apply(&input::read_all(&self.files)?, &options)
            .await?;
        output.show(&applied, || {
            let differences = applied.items.iter().flat_map(|item| {
                let named = |difference| format!("{} {}: {difference}", item.kind, item.name);
                item.differences.iter().map(named)
            });
            Text::new()
                .table(&applied.items)
                .lines(differences)
                .lines(
                    applied
                        .items
                        .is_empty()
                        .then_some("The files define nothing."),
                )
                .lines(
                    self.dry_run
                        .then_some("This was a dry run: nothing was changed."),
                )
        })
    }
}

impl Row for AppliedItem {
    const HEADER: &[&str] = &["KIND", "NAME", "CHANGE", "VERSION"];

    fn cells(&self) -> Vec<String> {
        cells![self.kind, self.name, word(&self.change), self.version]
    }
}
