use anyhow::Result;
use weirgate_api::{CloudEvent, EventFilter, Moment};
use weirgate_client::Client;

use crate::listing::Listing;
use crate::output::Output;
use crate::text::{Cell, Row, Text};
use crate::when;

/// Read the log: published events and the changes of records
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate events list --since 1h")]
pub enum Events {
    /// List the events, oldest first
    #[command(
        after_help = "Examples:\n  weirgate events list --type 'order.*' --since 1h\n  weirgate events list --class incident --from 1200"
    )]
    List {
        /// Begin at this position [default: the oldest event in the log]
        #[arg(long, value_name = "POSITION")]
        from: Option<u64>,
        /// What was appended since then: 2h for two hours ago, 02:00, or an RFC 3339 time
        #[arg(long, value_name = "TIME", value_parser = when::parse_past)]
        since: Option<Moment>,
        /// Only this type, or pattern such as 'order.*'
        #[arg(long = "type", value_name = "TYPE")]
        kind: Option<String>,
        /// Only the changes of records of this class
        #[arg(long)]
        class: Option<String>,
        #[command(flatten)]
        listing: Listing,
    },
    /// Show an event's attributes and data
    #[command(after_help = "Example:\n  weirgate events show 1200")]
    Show { position: u64 },
}

impl Events {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        match self {
            Self::List {
                from,
                since,
                kind,
                class,
                listing,
            } => {
                let filter = EventFilter {
                    from,
                    since,
                    kind,
                    class,
                };
                let page = async |paging| client.events(&filter, &paging).await;
                listing.show(output, "events", page).await
            }
            Self::Show { position } => {
                let event = client.event(position).await?;
                let width = event.0.keys().map(String::len).max().unwrap_or(0);
                let line = |name: &String| format!("{name:width$}  {}", shown(&event, name));
                output.show(&event, || Text::new().lines(event.0.keys().map(line)))
            }
        }
    }
}

fn shown(event: &CloudEvent, name: &str) -> String {
    event.text(name).unwrap_or_else(|| event.0.get(name).cell())
}

impl Row for CloudEvent {
    const HEADER: &[&str] = &["POSITION", "TIME", "TYPE", "SOURCE", "SUBJECT", "DATA"];

    fn cells(&self) -> Vec<String> {
        let cell = |column: &&str| shown(self, &column.to_lowercase());
        Self::HEADER.iter().map(cell).collect()
    }
}
