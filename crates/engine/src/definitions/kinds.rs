//! What each kind of definition does for itself.

use weirgate_api::{Definition, DefinitionKind};

use crate::alerts;
use crate::data::Text;
use crate::holds;
use crate::hospital;
use crate::limits::{self, Checked};
use crate::process::{Process, Settings};
use crate::queue::{self, Queue};
use crate::records::LinkType;
use crate::rejection::Handled;
use crate::schedules;
use crate::subscriptions;
use crate::tx::Tx;

/// All that can be checked without stored rows.
pub(crate) fn check(name: &str, definition: &Definition) -> Checked {
    limits::name(
        &format!("the {}'s name", definition.kind().singular()),
        name,
    )?;
    match definition {
        Definition::Queue(queue) => queue::check(name, queue),
        Definition::Blackout(blackout) => holds::check_blackout(blackout),
        Definition::Schedule(schedule) => schedules::check(schedule),
        Definition::Alert(alert) => alerts::check(alert),
        Definition::Channel(channel) => queue::targets::check_channel(name, channel),
        Definition::Policy(policy) => hospital::policy::check(policy),
        Definition::Process(process) => Settings::check(process),
        Definition::Link(_) => Ok(()),
        Definition::Search(search) => hospital::check_search(search),
        Definition::Subscription(subscription) => subscriptions::check(subscription),
    }
}

pub(super) fn install(tx: &mut Tx, name: &str, definition: &Definition) -> Handled {
    match definition {
        Definition::Queue(queue) => queue::define(tx, name, queue),
        Definition::Blackout(blackout) => holds::define_blackout(tx, name, blackout),
        Definition::Schedule(schedule) => schedules::define(tx, name, schedule),
        Definition::Alert(alert) => alerts::define(tx, name, alert),
        Definition::Channel(_) => queue::targets::define_channel(tx, name),
        Definition::Policy(policy) => hospital::policy::define(tx, name, policy),
        Definition::Process(process) => Settings::define(tx, name, process),
        Definition::Subscription(subscription) => subscriptions::define(tx, name, subscription),
        Definition::Link(link) => LinkType::define(tx, name, link),
        Definition::Search(_) => Ok(()),
    }
}

pub(super) fn uninstall(tx: &mut Tx, kind: DefinitionKind, name: &str, by: &Text) -> Handled {
    match kind {
        DefinitionKind::Queue => queue::undefine(tx, name),
        DefinitionKind::Blackout => holds::delete_blackout(tx, name, by),
        DefinitionKind::Schedule => schedules::delete(tx, name, by),
        DefinitionKind::Alert => alerts::delete(tx, name, by),
        DefinitionKind::Channel => queue::targets::delete_channel(tx, name),
        DefinitionKind::Policy => hospital::policy::delete(tx, name),
        DefinitionKind::Process => Settings::undefine(tx, name),
        DefinitionKind::Subscription => subscriptions::delete(tx, name, by),
        DefinitionKind::Link => LinkType::undefine(tx, name),
        DefinitionKind::Search => Ok(()),
    }
}

/// The value of each setting that has one when it is left out.
pub(super) fn defaults(kind: DefinitionKind) -> Option<Definition> {
    match kind {
        DefinitionKind::Queue => Some(Definition::Queue(Queue::default().definition())),
        DefinitionKind::Process => Some(Definition::Process(Settings::default().definition())),
        _ => None,
    }
}

/// A queue or a process needs no definition.
pub(super) fn exists_undefined(tx: &mut Tx, kind: DefinitionKind, name: &str) -> Handled<bool> {
    Ok(match kind {
        DefinitionKind::Queue => tx.get::<Queue>(name)?.is_some(),
        DefinitionKind::Process => tx.get::<Process>(name)?.is_some(),
        _ => false,
    })
}
