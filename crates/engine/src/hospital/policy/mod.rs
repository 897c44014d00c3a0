//! Policies: which one a failure falls under, and what it then does with the fault.

mod action;
mod condition;
mod definition;

use std::sync::{Arc, OnceLock};

use minicbor::{Decode, Encode};
use weirgate_api::PolicyAction;
use weirgate_feel::Expression;

pub(crate) use self::action::carry_out;
pub(crate) use self::condition::Case;
pub(crate) use self::definition::{check, define, delete};
use crate::data::{Key, Packed, Row, TableSpec, Text};
use crate::rejection::Handled;
use crate::tx::Tx;

/// A policy as it holds for one scope. One that names several queues has a row for each.
#[derive(Debug, Encode, Decode)]
pub(crate) struct Rule {
    /// The element, the process and the queue. An empty one stands for any.
    #[n(0)]
    scope: [Text; 3],
    #[n(1)]
    pub name: Text,
    #[n(2)]
    when: Option<Text>,
    #[n(3)]
    pub attempts: Option<u32>,
    #[n(4)]
    pub backoff: Option<i64>,
    /// `None` holds the fault.
    #[n(5)]
    pub then: Option<Action>,
    #[cbor(skip)]
    condition: OnceLock<Expression>,
}

#[derive(Debug, Clone, Encode, Decode)]
pub(crate) enum Action {
    #[n(0)]
    Abort,
    #[n(1)]
    Skip,
    #[n(2)]
    Rethrow,
    #[n(3)]
    Move(#[n(0)] Text),
}

impl Action {
    fn of(action: &PolicyAction) -> Option<Self> {
        match action {
            PolicyAction::Hold => None,
            PolicyAction::Abort => Some(Self::Abort),
            PolicyAction::Skip => Some(Self::Skip),
            PolicyAction::Rethrow => Some(Self::Rethrow),
            PolicyAction::Move(queue) => Some(Self::Move(queue.as_str().into())),
        }
    }
}

fn prefix([element, process, queue]: [&str; 3]) -> Packed {
    Packed::new().text(element).text(process).text(queue)
}

impl Rule {
    fn prefix(&self) -> Packed {
        prefix(self.scope.each_ref().map(|part| &**part))
    }
}

impl Row for Rule {
    const TABLE: &TableSpec = &TableSpec::packed("policies");

    fn key(&self) -> Key {
        self.prefix().text(&self.name).into()
    }

    fn heap(&self) -> usize {
        256 + self.when.as_ref().map_or(0, |when| 16 * when.len())
    }
}

/// The most specific policy that matches. It reads only the rows of the case's own scopes.
pub(crate) fn find(tx: &mut Tx, case: &Case) -> Handled<Option<Arc<Rule>>> {
    let place = case.place;
    let elements = place.map(|place| &*place.element).into_iter().chain([""]);
    let processes = place.map(|place| &*place.process).into_iter().chain([""]);
    let queues = case.job.map(|job| &*job.queue).into_iter().chain([""]);
    let mut scopes = Vec::new();
    for element in elements {
        for process in processes.clone() {
            for queue in queues.clone() {
                // Not `?` yet, so that all misses are in one load.
                scopes.push(tx.all::<Rule>(prefix([element, process, queue]).span()));
            }
        }
    }
    for rules in scopes {
        let mut rules = rules?;
        rules.sort_by_key(|rule| (rule.when.is_none(), rule.name.clone()));
        if let Some(rule) = rules.into_iter().find(|rule| case.meets(tx, rule)) {
            return Ok(Some(rule));
        }
    }
    Ok(None)
}
