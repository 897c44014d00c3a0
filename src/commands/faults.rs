use anyhow::Result;
use weirgate_api::{Fault, FaultState, Id};
use weirgate_client::{Client, Faulted};

use super::groups::Groups;
use super::repairs::{self, Repairer};
use crate::action::{Action, Targets, Why};
use crate::fault_filter::Filter;
use crate::listing::Listing;
use crate::output::Output;
use crate::text::{Row, Text, cells, fields, word};

/// Group, look at and repair work that failed
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate faults groups")]
pub enum Faults {
    Groups(Groups),
    /// List faults, newest first
    #[command(
        after_help = "Example:\n  weirgate faults list --process order --code GATEWAY_TIMEOUT"
    )]
    List {
        #[command(flatten)]
        filter: Filter,
        #[command(flatten)]
        listing: Listing,
    },
    /// Show a fault with its failed attempts
    #[command(after_help = "Example:\n  weirgate faults show 42")]
    Show {
        id: Id,
    },
    /// Run the failed work again, with any edited --vars or --payload
    #[command(after_help = "Example:\n  weirgate faults retry 42 --vars '{\"total\": 17}'")]
    Retry(repairs::Retry),
    /// Count the failed work as completed, with any --output
    #[command(after_help = "Example:\n  weirgate faults skip 42 --output '{\"paid\": true}' --yes")]
    Skip(repairs::Skip),
    /// End the failed step, and go on from an earlier step
    #[command(after_help = "Example:\n  weirgate faults back 42 --to reserve --yes")]
    Back(repairs::Back),
    /// Give the failed work up; a step of a process has its instance cancelled
    #[command(after_help = "Example:\n  weirgate faults abort 42 --reason 'test order' --dry-run")]
    Abort {
        #[command(flatten)]
        targets: Targets,
        #[command(flatten)]
        why: Why,
    },
}

impl Faults {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let fetch = async |id| client.fault(id).await;
        let repairer = Repairer {
            client,
            output,
            noun: "fault",
            name: Faulted::Fault,
            fetch,
        };
        match self {
            Self::List { filter, listing } => {
                let filter = filter.get();
                let page = async |paging| client.faults(&filter, &paging).await;
                listing
                    .show(output, crate::fault_filter::plural(&filter), page)
                    .await
            }
            Self::Groups(groups) => groups.run(client, output).await,
            Self::Show { id } => {
                let fault = fetch(id).await?;
                output.show(&fault, || describe(&fault))
            }
            Self::Retry(retry) => repairer.retry(retry).await,
            Self::Skip(skip) => repairer.skip(skip).await,
            Self::Back(back) => repairer.go_back(back).await,
            Self::Abort { targets, why } => {
                let reason = why.get();
                let act = async |id| client.abort_fault(id, &reason).await;
                Action::abort("fault")
                    .on_ids(targets, output, fetch, act)
                    .await
            }
        }
    }
}

fn describe(fault: &Fault) -> Text {
    let id = fault.id;
    let fields = fields![
        "Fault" => id,
        "State" => word(&fault.state),
        "Category" => word(&fault.category),
        "Type" => word(&fault.r#type),
        "Code" => fault.code,
        "Message" => fault.message,
        "Raised" => fault.raised,
        "Job" => fault.job,
        "Queue" => fault.queue,
        "Instance" => fault.instance,
        "Process" => fault.process,
        "Version" => fault.version,
        "Element" => fault.element,
        "Business key" => fault.business_key,
        "Worker" => fault.worker,
        "Target" => fault.target,
        "Policy" => fault.policy,
        "Policy problem" => fault.policy_problem,
        "Subscription" => fault.subscription,
        "Event" => fault.event,
        "Inbox row" => fault.inbox_row,
        "After recovery" => fault.after_recovery,
        "Closed" => fault.closed,
        "Closed by" => fault.closed_by,
    ];
    let text = Text::new().fields(fields).attempts(&fault.attempts);
    match fault.state {
        FaultState::Open => text
            .line("")
            .line("To repair it, one of:")
            .lines(repairs::advice(fault)),
        _ => text,
    }
}

impl Row for Fault {
    const HEADER: &[&str] = &["FAULT", "RAISED", "WHERE", "INSTANCE", "CODE", "MESSAGE"];

    fn cells(&self) -> Vec<String> {
        let step = self.process.as_ref().zip(self.element.as_ref());
        let step = step.map(|(process, element)| format!("{process}/{element}"));
        let place = step
            .as_ref()
            .or(self.queue.as_ref())
            .or(self.subscription.as_ref());
        cells![
            self.id,
            self.raised,
            place,
            self.instance,
            self.code,
            self.message.lines().next()
        ]
    }
}
