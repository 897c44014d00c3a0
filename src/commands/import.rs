use std::cell::Cell;
use std::path::PathBuf;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use weirgate_api::{RecordWrite, RecordWrites};
use weirgate_client::Client;

use crate::import::{self, Columns};
use crate::output::Output;
use crate::text::{Text, count};

/// Create or replace a record for each line of a JSON Lines file, or each row of a CSV file
#[derive(clap::Args)]
#[command(after_help = "Examples:
  weirgate records import user users.jsonl
  weirgate records import computer export.csv --id Serial --type Cores=number --dry-run")]
pub struct Import {
    class: String,
    /// - is standard input
    file: PathBuf,
    /// The column or field that holds each record's id
    #[arg(long, value_name = "COLUMN", default_value = "id")]
    id: String,
    #[command(flatten)]
    columns: Columns,
    /// Where the changes come from [default: the token's name]
    #[arg(long)]
    source: Option<String>,
    /// Check the file and say how much it holds, but send nothing
    #[arg(long)]
    dry_run: bool,
}

impl Import {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let blank = RecordWrite {
            class: self.class,
            source: self.source,
            ..RecordWrite::default()
        };
        let items = import::read(&self.file, &self.id, &self.columns, &blank)?;
        if self.dry_run {
            return items.preview(output, "import", "record");
        }
        let (total, changed) = (items.count(), Cell::new(0));
        let style =
            ProgressStyle::with_template("{bar:30} {human_pos}/{human_len} records, {eta} left")?;
        let bar = ProgressBar::new(total as u64).with_style(style);
        bar.tick();
        let send = async |writes| {
            let results = client
                .write_records(&RecordWrites { writes })
                .await?
                .results;
            bar.inc(results.len() as u64);
            changed.update(|sum| sum + results.iter().filter(|write| write.changed).count());
            Ok(())
        };
        let sent = items.send(send).await;
        bar.finish_and_clear();
        sent?;
        let (changed, unchanged) = (changed.get(), total - changed.get());
        output.show(
            &json!({"count": total, "changed": changed, "unchanged": unchanged}),
            || {
                let records = count(total, "record");
                Text::of(format!(
                    "Imported {records}: {changed} new or changed, {unchanged} unchanged."
                ))
            },
        )
    }
}
