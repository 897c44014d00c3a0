use std::io::{self, IsTerminal};

use anyhow::Result;
use serde_json::{Value, json};
use weirgate_api::{
    ElementCounts, ElementFilter, Process, ProcessDefinition, ProcessVersion, VersionChoice,
};
use weirgate_client::Client;

use crate::listing::{Listing, show_page};
use crate::output::{self, Output};
use crate::text::{Row, Text, cells, fields, word};

/// Look at deployed processes; `apply` deploys them
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate processes list")]
pub enum Processes {
    /// List the processes with their counts of instances
    #[command(after_help = "Example:\n  weirgate processes list --all")]
    List(Listing),
    /// Show a process with its settings
    #[command(after_help = "Example:\n  weirgate processes show order")]
    Show { process: String },
    /// Change settings now; `apply` asks before it undoes that
    #[command(
        after_help = "Examples:\n  weirgate processes set order retention=30d trace=variables\n  weirgate processes set order 'index=[\"customerId\"]'"
    )]
    Set {
        process: String,
        /// A setting as in a definition file; the value `default` removes it
        #[arg(required = true, value_name = "SETTING=VALUE", value_parser = super::queues::setting)]
        settings: Vec<(String, Value)>,
    },
    /// List the versions of a process
    #[command(after_help = "Example:\n  weirgate processes versions order")]
    Versions {
        process: String,
        #[command(flatten)]
        listing: Listing,
    },
    /// Count the steps and open faults on each element
    #[command(after_help = "Example:\n  weirgate processes elements order")]
    Elements {
        process: String,
        /// The version [default: all together]
        #[arg(long)]
        version: Option<u32>,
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
                    let counts = Text::new().table(std::slice::from_ref(&process)).line("");
                    with_settings(counts, &process.settings)
                })
            }
            Self::Set { process, settings } => {
                let changes = settings.into_iter().collect();
                let settings = client.amend_process(&process, &changes).await?;
                output.show(&settings, || with_settings(Text::new(), &settings))
            }
            Self::Versions { process, listing } => {
                let page = async |paging| client.process_versions(&process, &paging).await;
                listing.show(output, "versions", page).await
            }
            Self::Elements { process, version } => {
                let filter = ElementFilter { version };
                let elements = client.process_elements(&process, &filter).await?;
                show_page(output, "occupied elements", &elements)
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

fn with_settings(text: Text, settings: &ProcessDefinition) -> Text {
    text.fields(fields![
        "Retention" => settings.retention,
        "Trace" => word(&settings.trace),
        "Index" => settings.index,
    ])
}

impl Row for Process {
    const HEADER: &[&str] = &[
        "PROCESS",
        "NAME",
        "VERSION",
        "ACTIVE",
        "FAULTED",
        "SUSPENDED",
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
            counts.suspended,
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

impl Row for ElementCounts {
    const HEADER: &[&str] = &["ELEMENT", "ACTIVE", "FAULTED"];

    fn cells(&self) -> Vec<String> {
        cells![self.element, self.active, self.faulted]
    }
}
