//! Which commands go into the audit trail, and as what.

use serde::{Deserialize, Serialize};
use weirgate_api::{Change, Variables};

use crate::command::{Command, Target};
use crate::data::Text;
use crate::definitions::{Happening, Items};
use crate::hospital::Fault;
use crate::queue::{Job, Standing};
use crate::rejection::Handled;
use crate::reply::Reply;
use crate::tx::Tx;

/// So many names of variables are listed.
const NAMED_VARIABLES: usize = 20;

/// What an operator did, as the audit trail tells it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Deed {
    kind: String,
    name: String,
    action: String,
    details: Vec<String>,
    items: Items,
}

/// Applies the command, and records it if an operator's action took effect.
pub(crate) fn apply(tx: &mut Tx, command: &Command, by: &Text) -> Handled<Reply> {
    let deed = deed(tx, command)?;
    let reply = command.apply(tx, by)?;
    let Some(mut deed) = deed else {
        return Ok(reply);
    };
    let mut file = None;
    if let (Command::Deploy(deployment), Reply::Applied { item, .. }) = (command, &reply) {
        if item.change == Change::Unchanged {
            return Ok(reply);
        }
        deed = deed.with(item.version.map(|version| format!("version {version}")));
        file = Some(deployment.file.as_str().into());
    }
    let happening = Happening::new(tx, by, &deed.kind, &deed.name, &deed.action, &deed.details);
    Happening {
        items: deed.items,
        file,
        ..happening
    }
    .record(tx);
    Ok(reply)
}

/// It has no wildcard, so that a new command cannot be forgotten. It sees the rows before the command changes them.
fn deed(tx: &mut Tx, command: &Command) -> Handled<Option<Deed>> {
    Ok(Some(match command {
        // The traffic of producers and workers, and questions.
        Command::Enqueue { .. }
        | Command::Write(_)
        | Command::Append(_)
        | Command::Lease(_)
        | Command::Finish { .. }
        | Command::Heartbeat { .. }
        | Command::Start { .. }
        | Command::AwaitEnd { .. }
        | Command::Consume(_)
        | Command::Publish(_)
        | Command::Ask(_) => return Ok(None),
        // The server sends these itself, and what comes of them is recorded by their handlers.
        Command::StartedUp { .. } | Command::Select(_) | Command::Report(_) => return Ok(None),
        // Their handlers record them, because only those know what changed.
        Command::Define { .. }
        | Command::Amend { .. }
        | Command::Undefine { .. }
        | Command::Pause { .. }
        | Command::Resume { .. }
        | Command::EndBlackout { .. }
        | Command::CloseBreaker { .. }
        | Command::Control { .. }
        | Command::Recover { .. }
        | Command::Steer { .. } => return Ok(None),
        Command::Note(deed) => deed.clone(),
        Command::Deploy(deployment) => Deed::new("process", &deployment.model.id, "deployed"),
        Command::RunSchedule { name } => Deed::new("schedule", name, "ran"),
        Command::RunNow { job } => Deed::on(tx, Target::Job(*job), "ran")?,
        Command::TakeBack { job } => Deed::on(tx, Target::Job(*job), "released")?,
        Command::Retry { target, variables } => {
            Deed::on(tx, *target, "retried")?.with(names(variables))
        }
        Command::Skip { target, skip } => Deed::on(tx, *target, "skipped")?
            .with(skip.flow.as_ref().map(|flow| format!("along {flow}")))
            .with(skip.reason.clone()),
        Command::RetryWith { target, .. } => {
            Deed::on(tx, *target, "retried")?.with(Some("with another payload".into()))
        }
        Command::GoBack { target, back } => Deed::on(tx, *target, "went_back")?
            .with(Some(format!("to {}", back.to)))
            .with(names(&back.variables))
            .with(back.reason.clone()),
        Command::Suspend { instance, reason } => {
            Deed::on_instance(*instance, "suspended").with(reason.clone())
        }
        Command::ResumeInstance { instance, reason } => {
            Deed::on_instance(*instance, "resumed").with(reason.clone())
        }
        Command::Abort { target, reason } => Deed::on(tx, *target, "aborted")?.with(reason.clone()),
        Command::Cancel { instance, reason } => {
            Deed::on_instance(*instance, "cancelled").with(reason.clone())
        }
        Command::SetVariables {
            instance,
            variables,
        } => Deed::on_instance(*instance, "updated").with(names(variables)),
        Command::FireTimer { instance, element } => {
            Deed::on_instance(*instance, "fired").with(Some(format!("timer {element}")))
        }
    }))
}

/// Values may be secrets, so none is recorded.
fn names(variables: &Variables) -> Option<String> {
    let names = variables.0.keys().take(NAMED_VARIABLES);
    let names = Vec::from_iter(names.map(String::as_str)).join(", ");
    match variables.0.len() {
        0 => None,
        1..=NAMED_VARIABLES => Some(format!("set {names}")),
        all => Some(format!("set {names} and {} more", all - NAMED_VARIABLES)),
    }
}

impl Deed {
    pub fn new(kind: &'static str, name: &str, action: &'static str) -> Self {
        Self {
            kind: kind.into(),
            name: name.into(),
            action: action.into(),
            details: Vec::new(),
            items: Items::default(),
        }
    }

    pub fn with(mut self, detail: Option<String>) -> Self {
        self.details.extend(detail);
        self
    }

    fn on_instance(id: i64, action: &'static str) -> Self {
        let mut deed = Self::new("instance", &id.to_string(), action);
        deed.items.instance = Some(id);
        deed
    }

    fn on(tx: &mut Tx, target: Target, action: &'static str) -> Handled<Self> {
        let mut items = Items::default();
        let (kind, id) = match target {
            Target::Job(id) => {
                items.job = Some(id);
                if let Some(job) = tx.get::<Job>(id)? {
                    items.instance = job.task.as_ref().map(|task| task.step().instance());
                    if let Standing::Faulted { fault } = job.standing {
                        items.fault = Some(fault);
                    }
                }
                ("job", id)
            }
            Target::Instance(id) => return Ok(Self::on_instance(id, action)),
            Target::Fault(id) => {
                items.fault = Some(id);
                if let Some(fault) = tx.get::<Fault>(id)? {
                    items.instance = fault.place.as_ref().map(|place| place.step.instance());
                    items.job = fault.job;
                }
                ("fault", id)
            }
        };
        Ok(Self {
            items,
            ..Self::new(kind, &id.to_string(), action)
        })
    }
}
