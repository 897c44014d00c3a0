use anyhow::Result;
use weirgate_api::{ActivityFilter, ActivityPoint, Duration};
use weirgate_client::Client;

use crate::output::Output;
use crate::text::{Row, Text, cells};

/// Show arrivals, completions, faults and backlog over time; by default, of all jobs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  weirgate activity --queue mail --within 24h")]
pub struct Activity {
    /// How far back, up to 30d
    #[arg(long, default_value = "5m")]
    within: Duration,
    /// Of this queue's jobs
    #[arg(long, group = "subject")]
    queue: Option<String>,
    /// Of this process's instances
    #[arg(long, group = "subject")]
    process: Option<String>,
    /// Of this subscription: the log's events, its matches, and the events that it is behind
    #[arg(long, group = "subject")]
    subscription: Option<String>,
}

impl Activity {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let filter = ActivityFilter {
            within: Some(self.within),
            queue: self.queue,
            process: self.process,
            subscription: self.subscription,
        };
        let activity = client.activity(&filter).await?;
        output.show(&activity, || Text::new().table(&activity.points))
    }
}

impl Row for ActivityPoint {
    const HEADER: &[&str] = &[
        "FROM",
        "ARRIVED",
        "COMPLETED",
        "FAULTED",
        "BACKLOG",
        "OPEN FAULTS",
    ];

    fn cells(&self) -> Vec<String> {
        cells![
            self.at,
            self.arrived,
            self.completed,
            self.faulted,
            self.backlog,
            self.open_faults
        ]
    }
}
