use anyhow::Result;
use weirgate_api::{Failover, Node, NodeChange, NodeNamespace, NodeRole, StartError};

use crate::connection::{Connection, filled};
use crate::listing::Listing;
use crate::output::Output;
use crate::text::{Cell, Row, Text, cells, fields, word};

/// Look at the nodes of a cluster, and move namespaces off them
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate nodes list")]
pub enum Nodes {
    /// List the nodes, and what each is to every namespace
    #[command(after_help = "Example:\n  weirgate nodes list")]
    List,
    /// Show one node
    #[command(after_help = "Example:\n  weirgate nodes show node-1")]
    Show { node: String },
    /// Move namespaces off a node, which then takes over only if no other can
    #[command(after_help = "Example:\n  weirgate nodes drain node-1 --reason 'kernel update'")]
    Drain(Change),
    /// Move namespaces off a node, which then never takes over
    #[command(
        after_help = "Examples:\n  weirgate nodes disable node-1\n  weirgate nodes disable node-1 --namespace billing"
    )]
    Disable(Change),
    /// Let a node that is drained, disabled or has stepped back run namespaces again
    #[command(after_help = "Example:\n  weirgate nodes enable node-1")]
    Enable(Change),
    /// List the moves of namespaces between nodes, newest first
    #[command(after_help = "Example:\n  weirgate nodes failovers --limit 10")]
    Failovers(Listing),
}

#[derive(clap::Args)]
pub struct Change {
    /// For every namespace, unless --namespace names one
    node: String,
    /// For the audit trail
    #[arg(long)]
    reason: Option<String>,
}

impl Nodes {
    pub async fn run(self, connection: &Connection, output: Output) -> Result<()> {
        let client = connection.client()?;
        let change = |reason| NodeChange {
            namespace: filled(connection.namespace.as_deref()),
            reason,
        };
        let node = match self {
            Self::List => {
                let page = client.nodes().await?;
                return output.show(&page, || listed(&page.items));
            }
            Self::Failovers(listing) => {
                let fetch = async |paging| client.failovers(&paging).await;
                return listing.show(output, "failovers", fetch).await;
            }
            Self::Show { node } => client.node(&node).await?,
            Self::Drain(it) => client.drain_node(&it.node, &change(it.reason)).await?,
            Self::Disable(it) => client.disable_node(&it.node, &change(it.reason)).await?,
            Self::Enable(it) => client.enable_node(&it.node, &change(it.reason)).await?,
        };
        output.show(&node, || shown(&node))
    }
}

fn listed(nodes: &[Node]) -> Text {
    let namespaces = nodes.first().map_or(&[][..], |node| &node.namespaces);
    let lineups = namespaces.iter().enumerate().map(|(index, it)| Lineup {
        namespace: &it.name,
        roles: Vec::from_iter(
            nodes
                .iter()
                .map(|it| (it.namespaces[index].role, &*it.name)),
        ),
    });
    let errors = nodes.iter().filter_map(|node| {
        let error = node.last_start_error.as_ref()?;
        Some(format!(
            "Last start error of {}: {}",
            node.name,
            error.cell()
        ))
    });
    Text::new()
        .table(nodes)
        .line("")
        .table(&Vec::from_iter(lineups))
        .lines(errors)
}

fn shown(node: &Node) -> Text {
    let fields = fields![
        "Node" => node.name,
        "State" => word(&node.state),
        "URL" => node.url,
        "Version" => node.version,
        "Up since" => node.up_since,
        "Heartbeat" => format!("{} ago", node.heartbeat_age),
        "Forwarded" => format!("{} sent, {} received", node.forwarded.sent, node.forwarded.received),
        "Last start error" => node.last_start_error,
    ];
    Text::new()
        .fields(fields)
        .section("Namespaces", &node.namespaces)
}

impl Cell for StartError {
    fn cell(&self) -> String {
        let (namespace, at) = (&self.namespace, self.at.cell());
        format!("namespace {namespace} at {at}: {}", self.cause)
    }
}

impl Row for Node {
    const HEADER: &[&str] = &[
        "NODE",
        "STATE",
        "URL",
        "VERSION",
        "HEARTBEAT",
        "FORWARDED",
        "RECEIVED",
    ];

    fn cells(&self) -> Vec<String> {
        cells![
            self.name,
            word(&self.state),
            self.url,
            self.version,
            format!("{} ago", self.heartbeat_age),
            self.forwarded.sent,
            self.forwarded.received,
        ]
    }
}

impl Row for NodeNamespace {
    const HEADER: &[&str] = &["NAMESPACE", "ROLE"];

    fn cells(&self) -> Vec<String> {
        cells![self.name, word(&self.role)]
    }
}

/// The nodes as one namespace sees them.
struct Lineup<'a> {
    namespace: &'a str,
    roles: Vec<(NodeRole, &'a str)>,
}

impl Row for Lineup<'_> {
    const HEADER: &'static [&'static str] = &["NAMESPACE", "ACTIVE", "STANDBY", "OTHERS"];

    fn cells(&self) -> Vec<String> {
        let (mut active, mut standby, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for (role, node) in &self.roles {
            match role {
                NodeRole::Active => active.push(*node),
                NodeRole::Standby => standby.push(*node),
                _ => others.push(format!("{node} ({})", word(role))),
            }
        }
        cells![self.namespace, active, standby, others]
    }
}

impl Row for Failover {
    const HEADER: &[&str] = &["AT", "NAMESPACE", "FROM", "TO", "CAUSE", "GAP"];

    fn cells(&self) -> Vec<String> {
        let cause = word(&self.cause);
        cells![self.at, self.namespace, self.from, self.to, cause, self.gap]
    }
}
