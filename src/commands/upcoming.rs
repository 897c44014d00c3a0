use anyhow::Result;
use jiff::Timestamp;
use weirgate_api::{self as api, Duration, UpcomingFilter, UpcomingKind};
use weirgate_client::Client;

use crate::listing::{one_of, show_page};
use crate::output::Output;
use crate::text::{Row, cells, word};

const KINDS: &[&str] = &[
    "job",
    "timer",
    "timer_start",
    "schedule",
    "blackout_start",
    "blackout_end",
];

/// List what is coming due: delayed jobs, timers, schedule runs, and blackout starts and ends
#[derive(clap::Args)]
#[command(after_help = "Example:\n  weirgate upcoming --kind schedule --limit 10")]
pub struct Upcoming {
    /// Only this kind
    #[arg(long, value_parser = one_of::<UpcomingKind>(KINDS))]
    kind: Option<UpcomingKind>,
    /// The most items to show, soonest first
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=1000))]
    limit: u32,
}

impl Upcoming {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let filter = UpcomingFilter {
            kind: self.kind,
            limit: Some(self.limit),
        };
        show_page(output, "upcoming work", &client.upcoming(&filter).await?)
    }
}

impl Row for api::Upcoming {
    const HEADER: &[&str] = &["AT", "IN", "KIND", "NAME", "ID", "ELEMENT"];

    fn cells(&self) -> Vec<String> {
        let wait = match self.at.0.duration_since(Timestamp::now()).as_secs() {
            long @ 172_800.. => Duration::of((long - long % 86_400) * 1000),
            seconds => Duration::of(seconds * 1000),
        };
        cells![
            self.at,
            wait,
            word(&self.kind),
            self.name,
            self.id,
            self.element
        ]
    }
}
