use anyhow::Result;
use weirgate_api::Namespace;
use weirgate_client::Client;

use crate::listing::show_page;
use crate::output::Output;
use crate::text::{Row, Text, cells};

/// Look at and create namespaces, each with its own queues and processes
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate namespaces list")]
pub enum Namespaces {
    /// List the namespaces
    #[command(after_help = "Example:\n  weirgate namespaces list")]
    List,
    /// Show one namespace
    #[command(after_help = "Example:\n  weirgate namespaces show billing")]
    Show { name: String },
    /// Create a namespace, unless it exists
    #[command(after_help = "Example:\n  weirgate namespaces create billing")]
    Create { name: String },
    /// Run a namespace on this node whenever it can
    #[command(
        after_help = "Examples:\n  weirgate namespaces prefer billing node-2\n  weirgate namespaces prefer billing --none"
    )]
    Prefer {
        name: String,
        #[arg(required_unless_present = "none")]
        node: Option<String>,
        /// Let it run on any node
        #[arg(long, conflicts_with = "node")]
        none: bool,
    },
}

impl Namespaces {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let namespace = match self {
            Self::List => return show_page(output, "namespaces", &client.namespaces().await?),
            Self::Show { name } => client.namespace(&name).await?,
            Self::Create { name } => client.create_namespace(&name).await?,
            Self::Prefer { name, node, .. } => client.prefer_node(&name, node.as_deref()).await?,
        };
        output.show(&namespace, || {
            Text::new()
                .table(std::slice::from_ref(&namespace))
                .lines(&namespace.unavailable)
        })
    }
}

impl Row for Namespace {
    const HEADER: &[&str] = &["NAMESPACE", "CREATED", "STATE", "OWNER", "PREFERRED"];

    fn cells(&self) -> Vec<String> {
        let state = self
            .unavailable
            .as_ref()
            .map_or("running", |_| "unavailable");
        cells![
            self.name,
            self.created,
            state,
            self.owner,
            self.preferred_node
        ]
    }
}
