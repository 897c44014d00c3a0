use anyhow::Result;
use weirgate_api::{AuditEntry, AuditFilter, Id, Moment};
use weirgate_client::Client;

use crate::listing::Listing;
use crate::output::Output;
use crate::text::{Row, Text, cells, fields};
use crate::when;

/// See who did what, and when
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate audit list --since 1d")]
pub enum Audit {
    /// List the entries, newest first
    #[command(
        after_help = "Examples:\n  weirgate audit list --kind queue --name mail\n  weirgate audit list --item 42"
    )]
    List {
        #[command(flatten)]
        listing: Listing,
        #[command(flatten)]
        filter: Box<Filter>,
    },
    /// Show an entry, with the whole definition after a change
    #[command(after_help = "Example:\n  weirgate audit show 17")]
    Show { id: Id },
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filter")]
pub struct Filter {
    /// What was done with the token of this name
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// Such as retried, cancelled, updated or paused
    #[arg(long)]
    action: Option<String>,
    /// What was done to this kind of thing, such as job, queue or token
    #[arg(long)]
    kind: Option<String>,
    /// What was done to the thing with this name
    #[arg(long)]
    name: Option<String>,
    /// What concerns this job, instance or fault, with the recoveries and policies that acted on it
    #[arg(long, value_name = "ID")]
    item: Option<Id>,
    /// What was done since then: 2h for two hours ago, 02:00, or an RFC 3339 time
    #[arg(long, value_name = "TIME", value_parser = when::parse_past)]
    since: Option<Moment>,
    /// What was done before then
    #[arg(long, value_name = "TIME", value_parser = when::parse_past)]
    before: Option<Moment>,
}

impl Audit {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        match self {
            Self::List { filter, listing } => {
                let filter = AuditFilter {
                    by: filter.by,
                    action: filter.action,
                    kind: filter.kind,
                    name: filter.name,
                    item: filter.item,
                    since: filter.since,
                    before: filter.before,
                };
                let page = async |paging| client.audit(&filter, &paging).await;
                listing.show(output, "entries", page).await
            }
            Self::Show { id } => {
                let entry = client.audit_entry(id).await?;
                output.show(&entry, || describe(&entry))
            }
        }
    }
}

fn describe(entry: &AuditEntry) -> Text {
    Text::new().fields(fields![
        "Entry" => entry.id,
        "At" => entry.at,
        "By" => entry.by,
        "Action" => entry.action,
        "Kind" => entry.kind,
        "Name" => entry.name,
        "Details" => entry.details,
        "Job" => entry.job,
        "Instance" => entry.instance,
        "Fault" => entry.fault,
        "File" => entry.file,
        "Definition" => entry.definition,
    ])
}

impl Row for AuditEntry {
    const HEADER: &[&str] = &[
        "ENTRY", "AT", "BY", "ACTION", "KIND", "NAME", "FILE", "DETAILS",
    ];

    fn cells(&self) -> Vec<String> {
        cells![
            self.id,
            self.at,
            self.by,
            self.action,
            self.kind,
            self.name,
            self.file,
            self.details
        ]
    }
}
