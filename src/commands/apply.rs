use std::path::PathBuf;

use anyhow::Result;
use weirgate_api::{Applied, AppliedItem, ApplyOptions};
use weirgate_client::Client;

use crate::action::ask;
use crate::input;
use crate::output::{self, Output};
use crate::text::{Row, Text, cells, count, word};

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
    /// Undo live edits without asking
    #[arg(short, long)]
    yes: bool,
}

impl Apply {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let files = input::read_all(&self.files)?;
        let apply = async |dry_run, overwrite| {
            client
                .apply(&files, &ApplyOptions { dry_run, overwrite })
                .await
        };
        let applied = match apply(self.dry_run, self.yes).await {
            Err(error)
                if error
                    .problem()
                    .is_some_and(|problem| problem.code == "LIVE_EDIT") =>
            {
                let edits = undone(&apply(true, true).await?, "would undo");
                output::note(&Text::new().lines(&edits));
                ask(&format!("undo {}", count(edits.len(), "live edit")))?;
                apply(false, true).await?
            }
            other => other?,
        };
        output.show(&applied, || {
            let differences = applied.items.iter().flat_map(|item| {
                let named = |difference| format!("{} {}: {difference}", item.kind, item.name);
                item.differences.iter().map(named)
            });
            Text::new()
                .table(&applied.items)
                .lines(differences)
                .lines(undone(
                    &applied,
                    if self.dry_run { "would undo" } else { "undid" },
                ))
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

fn undone(applied: &Applied, verb: &str) -> Vec<String> {
    let of_item = |item: &AppliedItem| -> Vec<_> {
        item.overwrites
            .iter()
            .map(|edit| {
                format!(
                    "{} {}: this {verb} a live edit: {edit}",
                    item.kind, item.name
                )
            })
            .collect()
    };
    applied.items.iter().flat_map(of_item).collect()
}

impl Row for AppliedItem {
    const HEADER: &[&str] = &["KIND", "NAME", "CHANGE", "VERSION"];

    fn cells(&self) -> Vec<String> {
        cells![self.kind, self.name, word(&self.change), self.version]
    }
}
