//! The one table of permissions: which roles have each, and which one each command needs.

use weirgate_api::Role::{self, Admin, Operator, Producer, Viewer, Worker};
use weirgate_api::{Definition, DefinitionKind};
use weirgate_engine::Command;
use weirgate_engine::holds::Reach;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Permission {
    Connect,
    View,
    Work,
    Produce,
    /// To put work in with the atomic request that completes a job.
    HandOn,
    Operate,
    DefineTargets,
    Administer,
}

impl Permission {
    pub fn roles(self) -> &'static [Role] {
        match self {
            Self::Connect => &[Viewer, Worker, Producer, Operator, Admin],
            Self::View => &[Viewer, Operator, Admin],
            Self::Work => &[Worker, Operator, Admin],
            Self::Produce => &[Producer, Operator, Admin],
            Self::HandOn => &[Worker, Producer, Operator, Admin],
            Self::Operate => &[Operator, Admin],
            Self::DefineTargets | Self::Administer => &[Admin],
        }
    }

    /// It follows "may not".
    pub(super) fn wording(self) -> &'static str {
        match self {
            Self::Connect => "connect",
            Self::View => "look at work and definitions",
            Self::Work => "lease jobs or answer for them",
            Self::Produce | Self::HandOn => "put work in",
            Self::Operate => "deploy, define, pause or repair",
            Self::DefineTargets => "define what the server calls (a channel, or a queue's push)",
            Self::Administer => "administer the server",
        }
    }
}

/// What a command touches, for a caller that is limited to some queues.
pub(super) enum Subject<'a> {
    Queue(&'a str),
    /// A job or fault, whose queue the engine checks.
    Item,
    Namespace,
}

/// A command that is not named here is an operator's, and needs the whole namespace.
pub(super) fn needs(command: &Command) -> (Permission, Subject<'_>) {
    let subject = match command {
        Command::Enqueue { queue, .. } | Command::CloseBreaker { queue, .. } => {
            Subject::Queue(queue)
        }
        Command::Lease(order) => Subject::Queue(&order.queue),
        Command::Pause {
            reach: Reach::Queue(queue),
            ..
        }
        | Command::Resume {
            reach: Reach::Queue(queue),
            ..
        } => Subject::Queue(queue),
        Command::Define {
            name,
            definition: Definition::Queue(_),
            ..
        }
        | Command::Amend {
            name,
            kind: DefinitionKind::Queue,
            ..
        }
        | Command::Undefine {
            name,
            kind: DefinitionKind::Queue,
        } => Subject::Queue(name),
        _ if command.item_of_queue().is_some() => Subject::Item,
        _ => Subject::Namespace,
    };
    let permission = match command {
        Command::Lease(_) | Command::Finish { .. } | Command::Heartbeat { .. } => Permission::Work,
        Command::Enqueue { .. }
        | Command::Start { .. }
        | Command::AwaitEnd { .. }
        | Command::Publish(_)
        | Command::Write(_)
        | Command::Append(_) => Permission::Produce,
        _ if defines_target(command) => Permission::DefineTargets,
        _ => Permission::Operate,
    };
    (permission, subject)
}

fn defines_target(command: &Command) -> bool {
    match command {
        Command::Define {
            definition: Definition::Queue(queue),
            ..
        } => queue.push.is_some(),
        Command::Define { definition, .. } => definition.kind() == DefinitionKind::Channel,
        Command::Amend { kind, changes, .. } => {
            *kind == DefinitionKind::Channel || changes.get("push").is_some_and(|it| !it.is_null())
        }
        Command::Undefine { kind, .. } => *kind == DefinitionKind::Channel,
        _ => false,
    }
}
