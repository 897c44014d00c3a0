use anyhow::Result;
use serde_json::json;
use weirgate_api::{
    FaultFilter, FireTimer, Id, Instance, InstanceDetail, Paging, SetVariables, Step, TraceEntry,
    VariableChange, Wait,
};
use weirgate_client::{Client, Faulted};

use super::repairs::{self, Repairer};
use crate::action::{Action, Targets, Why};
use crate::input::Vars;
use crate::listing::Listing;
use crate::output::{self, Output};
use crate::text::{Cell, Row, Text, cells, count, fields, word};
use crate::work_filter::OfInstances;

const ADVISED_FAULTS: u32 = 5;

/// Look at, change, repair, suspend and cancel instances of processes
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate instances list --process order")]
pub enum Instances {
    /// List instances, newest first
    #[command(after_help = "Example:\n  weirgate instances list --business-key A-17")]
    List {
        #[command(flatten)]
        listing: Listing,
        #[command(flatten)]
        filter: Box<OfInstances>,
    },
    /// Show an instance's variables, and what its steps wait for
    #[command(after_help = "Example:\n  weirgate instances show 42")]
    Show { id: Id },
    /// Show what has happened in an instance, oldest first
    #[command(after_help = "Example:\n  weirgate instances trace 42 --all")]
    Trace {
        id: Id,
        #[command(flatten)]
        listing: Listing,
    },
    /// Set variables of an instance; the others stay as they are
    #[command(after_help = "Example:\n  weirgate instances set 42 --vars '{\"total\": 17}'")]
    #[command(mut_arg("vars", |vars| vars.required(true)))]
    Set {
        id: Id,
        #[command(flatten)]
        vars: Vars,
    },
    /// Fire a timer that an instance waits for, before it is due
    #[command(after_help = "Example:\n  weirgate instances fire 42 overdue")]
    Fire {
        id: Id,
        /// The id of the timer event
        element: String,
    },
    /// Run the faulted step of an instance again, with any edited --vars
    #[command(after_help = "Example:\n  weirgate instances retry 42 --vars '{\"total\": 17}'")]
    #[command(mut_arg("payload", |payload| payload.hide(true)))]
    Retry(repairs::Retry),
    /// Count the faulted step of an instance as completed, with any --output
    #[command(
        after_help = "Example:\n  weirgate instances skip 42 --output '{\"paid\": true}' --yes"
    )]
    Skip(repairs::Skip),
    /// End the faulted step of an instance, and go on from an earlier step
    #[command(after_help = "Example:\n  weirgate instances back 42 --to reserve --yes")]
    Back(repairs::Back),
    /// Stop instances until they are resumed; their jobs, timers and messages wait
    #[command(after_help = "Example:\n  weirgate instances suspend 42 --reason 'fraud check'")]
    Suspend {
        #[command(flatten)]
        targets: Targets,
        #[command(flatten)]
        why: Why,
    },
    /// Let suspended instances go on
    #[command(after_help = "Example:\n  weirgate instances resume 42")]
    Resume {
        #[command(flatten)]
        targets: Targets,
        #[command(flatten)]
        why: Why,
    },
    /// End instances for good
    #[command(
        after_help = "Example:\n  weirgate instances cancel 42 --reason 'order withdrawn' --yes"
    )]
    Cancel {
        #[command(flatten)]
        targets: Targets,
        #[command(flatten)]
        why: Why,
    },
}

impl Instances {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let fetch = async |id| Ok(client.instance(id).await?.instance);
        let repairer = Repairer {
            client,
            output,
            noun: "instance",
            name: Faulted::Instance,
            fetch,
        };
        match self {
            Self::List { filter, listing } => {
                let filter = filter.get();
                let page = async |paging| client.instances(&filter, &paging).await;
                listing.show(output, "instances", page).await
            }
            Self::Show { id } => {
                let detail = client.instance(id).await?;
                output.show(&detail, || describe(&detail))
            }
            Self::Trace { id, listing } => {
                listing
                    .show(output, "entries", async |paging| {
                        client.trace(id, &paging).await
                    })
                    .await?;
                if !output.json {
                    note_open_faults(client, id).await?;
                }
                Ok(())
            }
            Self::Set { id, vars } => {
                let set = SetVariables {
                    variables: vars.get(),
                };
                client.set_variables(id, &set).await?;
                let names: Vec<_> = set.variables.0.keys().collect();
                output.show(&json!({"id": id, "set": names}), || {
                    Text::of(format!(
                        "Set {} of instance {id}.",
                        count(names.len(), "variable")
                    ))
                })
            }
            Self::Fire { id, element } => {
                client
                    .fire_timer(
                        id,
                        &FireTimer {
                            element: element.clone(),
                        },
                    )
                    .await?;
                output.show(&json!({ "id": id }), || {
                    Text::of(format!("Fired timer {element} of instance {id}."))
                })
            }
            Self::Retry(retry) => repairer.retry(retry).await,
            Self::Skip(skip) => repairer.skip(skip).await,
            Self::Back(back) => repairer.go_back(back).await,
            Self::Suspend { targets, why } => {
                let reason = why.get();
                let act = async |id| client.suspend_instance(id, &reason).await;
                Action::harmless("suspend", "Suspended", "instance")
                    .on_ids(targets, output, fetch, act)
                    .await
            }
            Self::Resume { targets, why } => {
                let reason = why.get();
                let act = async |id| client.resume_instance(id, &reason).await;
                Action::harmless("resume", "Resumed", "instance")
                    .on_ids(targets, output, fetch, act)
                    .await
            }
            Self::Cancel { targets, why } => {
                let reason = why.get();
                let act = async |id| client.cancel_instance(id, &reason).await;
                let loss = "This cannot be undone. Jobs that have not finished are aborted.";
                let action = Action::destroy("cancel", "Cancelled", "instance", loss);
                action.on_ids(targets, output, fetch, act).await
            }
        }
    }
}

async fn note_open_faults(client: &Client, id: Id) -> Result<()> {
    let filter = FaultFilter {
        instance: Some(id),
        ..FaultFilter::default()
    };
    let paging = Paging {
        limit: Some(ADVISED_FAULTS),
        cursor: None,
    };
    for fault in client.faults(&filter, &paging).await?.items {
        let (element, message) = (fault.element.cell(), fault.message.lines().next());
        let heading = format!(
            "Fault {} is open at {element}: {} {}",
            fault.id,
            fault.code,
            message.unwrap_or_default()
        );
        output::note(
            &Text::new()
                .line("")
                .line(heading)
                .lines(repairs::advice(&fault)),
        );
    }
    Ok(())
}

fn describe(
    InstanceDetail {
        instance,
        variables,
        steps,
    }: &InstanceDetail,
) -> Text {
    let fields = fields![
        "Instance" => instance.id,
        "Process" => format!("{}, version {}", instance.process, instance.version),
        "Business key" => instance.business_key,
        "State" => word(&instance.state),
        "Started" => instance.started,
        "Ended" => instance.ended,
        "Cancelled by" => instance.cancelled,
        "Suspended by" => instance.suspended,
        "Variables" => variables,
    ];
    Text::new().fields(fields).section("Active steps", steps)
}

impl Row for Instance {
    const HEADER: &[&str] = &[
        "INSTANCE",
        "PROCESS",
        "VERSION",
        "BUSINESS KEY",
        "STATE",
        "STARTED",
        "ENDED",
    ];

    fn cells(&self) -> Vec<String> {
        cells![
            self.id,
            self.process,
            self.version,
            self.business_key,
            word(&self.state),
            self.started,
            self.ended
        ]
    }
}

impl Row for Step {
    const HEADER: &[&str] = &["ELEMENT", "SINCE", "JOB", "FAULT", "WAITS FOR", "VARIABLES"];

    fn cells(&self) -> Vec<String> {
        cells![
            self.element,
            self.started,
            self.job,
            self.fault,
            self.waits,
            self.variables
        ]
    }
}

impl Cell for Wait {
    fn cell(&self) -> String {
        match &self.message {
            Some(message) => format!("message {message} with key {}", self.key.cell()),
            None => format!("timer at {}", self.due.cell()),
        }
    }
}

impl Cell for VariableChange {
    fn cell(&self) -> String {
        let local = if self.local { "local " } else { "" };
        match self.value.len() < self.bytes {
            true => format!(
                "{local}{} = ({} bytes) {}…",
                self.name, self.bytes, self.value
            ),
            false => format!("{local}{} = {}", self.name, self.value),
        }
    }
}

impl Row for TraceEntry {
    const HEADER: &[&str] = &["AT", "ELEMENT", "EVENT", "JOB OR FAULT", "CHANGES"];

    fn cells(&self) -> Vec<String> {
        cells![
            format!("{:.3}", self.at.0),
            self.element,
            word(&self.event),
            self.related,
            self.changes
        ]
    }
}
