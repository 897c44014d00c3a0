use std::io::{self, IsTerminal};

use anyhow::Result;
use serde_json::json;
use weirgate_api::{Process, ProcessVersion, VersionChoice};
use weirgate_client::Client;

use crate::listing::Listing;
use crate::output::{self, Output};
use crate::text::{Row, Text, cells};

/// Look at deployed processes; `apply` deploys them
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate processes list")]
pub enum Processes {
    /// List the processes with their counts of instances
    #[command(after_help = "Example:\n  weirgate processes list --all")]
    List(Listing),
    /// Show one process
    #[command(after_help = "Example:\n  weirgate processes show order")]
    Show { process: String },
    /// List the versions of a process
    #[command(after_help = "Example:\n  weirgate processes versions order")]
    Versions {
        process: String,
        #[command(flatten)]
        listing: Listing,
    },
    /// Print the file of a process as it was deployed
    #[command(after_help = "Example:\n  weirgate processes xml order --version 2 > order.bpmn")]
    Xml {
        process: String,
        /// The version [default: the newest]
        #[arg(long)]
        version: Option<u32>,
    },
}

impl Processes {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        match self {
            Self::List(listing) => {
                listing
                    .show(output, "processes", async |paging| {
                        client.processes(&paging).await
                    })
                    .await
            }
            Self::Show { process } => {
                let process = client.process(&process).await?;
                output.show(&process, || {
                    Text::new().table(std::slice::from_ref(&process))
                })
            }
            Self::Versions { process, listing } => {
                let page = async |paging| client.process_versions(&process, &paging).await;
                listing.show(output, "versions", page).await
            }
            Self::Xml { process, version } => {
                let file = client
                    .process_xml(&process, &VersionChoice { version })
                    .await?;
                if !output.json && !io::stdout().is_terminal() {
                    return output::print_bytes(&file);
                }
                let xml = weirgate_model::decode(&file)?;
                output.show(&json!({"xml": xml}), || Text::new().block("", &xml))
            }
        }
    }
}

impl Row for Process {
    const HEADER: &[&str] = &[
        "PROCESS",
        "NAME",
        "VERSION",
        "ACTIVE",
        "FAULTED",
        "COMPLETED",
        "CANCELLED",
    ];

    fn cells(&self) -> Vec<String> {
        let counts = self.counts;
        cells![
            self.id,
            self.name,
            self.version,
            counts.active,
            counts.faulted,
            counts.completed,
            counts.cancelled
        ]
    }
}

impl Row for ProcessVersion {
    const HEADER: &[&str] = &["VERSION", "KEY", "DEPLOYED", "FILE"];

    fn cells(&self) -> Vec<String> {
        cells![self.version, self.key, self.deployed, self.file]
    }
}
