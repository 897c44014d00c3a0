use anyhow::Result;
use weirgate_api::Queue;
use weirgate_client::Client;

use crate::listing::Listing;
use crate::output::Output;
use crate::text::{Row, Text, cells, fields};

/// Look at queues; `apply` changes their settings
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate queues list")]
pub enum Queues {
    /// List the queues with their counts
    #[command(after_help = "Example:\n  weirgate queues list --all")]
    List(Listing),
    /// Show a queue's settings and counts
    #[command(after_help = "Example:\n  weirgate queues show mail")]
    Show { queue: String },
}

impl Queues {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        match self {
            Self::List(listing) => {
                listing
                    .show(output, "queues", async |paging| {
                        client.queues(&paging).await
                    })
                    .await
            }
            Self::Show { queue } => {
                let queue = client.queue(&queue).await?;
                output.show(&queue, || {
                    Text::new()
                        .table(std::slice::from_ref(&queue))
                        .line("")
                        .fields(fields![
                            "Lease" => queue.settings.lease,
                            "Deadline" => queue.settings.deadline,
                            "Attempts" => queue.settings.attempts,
                            "Backoff" => queue.settings.backoff,
                        ])
                })
            }
        }
    }
}

impl Row for Queue {
    const HEADER: &[&str] = &[
        "QUEUE",
        "WAITING",
        "DELAYED",
        "LEASED",
        "FAULTED",
        "COMPLETED",
        "ABORTED",
    ];

    fn cells(&self) -> Vec<String> {
        let jobs = self.counts;
        cells![
            self.name,
            jobs.waiting,
            jobs.delayed,
            jobs.leased,
            jobs.faulted,
            jobs.completed,
            jobs.aborted
        ]
    }
}
