//! Checking a policy, and keeping its rules.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use weirgate_api::{Definition, DefinitionKind, Duration, PolicyAction, PolicyDefinition};
use weirgate_model::{Element, Kind, Process, Trigger};

use super::{Action, Rule, condition, prefix};
use crate::data::{Row, Text};
use crate::definitions::Defined;
use crate::holds::CHANNEL_QUEUE_PREFIX;
use crate::limits::{self, Checked};
use crate::process;
use crate::rejection::{Code, Handled};
use crate::tx::Tx;

const MAX_QUEUES: usize = 1000;
/// Each of them may be tried for one failure.
const MAX_RULES_OF_A_SCOPE: usize = 100;

fn refuse(detail: impl Into<String>) -> Checked {
    Err(Code::InvalidArgument.because(detail.into()))
}

pub(crate) fn check(policy: &PolicyDefinition) -> Checked {
    let queues = policy.queues.as_deref().unwrap_or_default();
    if policy.queues.is_some() && !(1..=MAX_QUEUES).contains(&queues.len()) {
        return refuse(format!(
            "queues takes 1 to {MAX_QUEUES} names; leave it out for every queue"
        ));
    }
    for (what, names) in [
        ("queues: a name", queues),
        ("process", policy.process.as_slice()),
        ("element", policy.element.as_slice()),
    ] {
        names.iter().try_for_each(|name| limits::name(what, name))?;
    }
    policy.when.as_deref().map_or(Ok(()), condition::check)?;
    limits::at_least_one("attempts", policy.attempts)?;
    limits::duration("backoff", policy.backoff)?;
    match &policy.then {
        Some(PolicyAction::Move(to)) if queues.contains(to) => refuse(format!(
            "then: it would move the jobs of queue {to:?} to that same queue"
        )),
        Some(PolicyAction::Move(to)) if to.starts_with(CHANNEL_QUEUE_PREFIX) => refuse(
            "then: a channel would send the job as a notification, and so count the work as done; move it to a queue, and put an alert on that",
        ),
        Some(PolicyAction::Move(to)) => limits::name("then: the queue's name", to),
        Some(PolicyAction::Rethrow)
            if queues
                .iter()
                .any(|queue| queue.starts_with(CHANNEL_QUEUE_PREFIX)) =>
        {
            refuse(
                "then: a channel's notifications belong to no process, so nothing could catch them",
            )
        }
        _ => Ok(()),
    }
}

fn rules(name: &str, policy: &PolicyDefinition) -> Vec<Rule> {
    let part = |part: &Option<String>| Text::from(part.as_deref().unwrap_or_default());
    let queues = policy.queues.clone().unwrap_or(vec![String::new()]);
    let when = policy.when.as_deref().map(Text::from);
    let rule = |queue: &String| Rule {
        scope: [
            part(&policy.element),
            part(&policy.process),
            queue.as_str().into(),
        ],
        name: name.into(),
        when: when.clone(),
        attempts: policy.attempts,
        backoff: policy.backoff.map(Duration::millis),
        then: policy.then.as_ref().and_then(Action::of),
        condition: OnceLock::new(),
    };
    BTreeSet::from_iter(&queues).into_iter().map(rule).collect()
}

/// To be called while the earlier definition, if any, is still stored.
pub(crate) fn define(tx: &mut Tx, name: &str, policy: &PolicyDefinition) -> Handled {
    let within = format!("policy {name:?}");
    delete(tx, name)?;
    tx.each(rules(name, policy), |tx, rule| {
        let mut others = tx.all::<Rule>(rule.prefix().span())?;
        others.retain(|other| other.name != rule.name);
        if others.len() >= MAX_RULES_OF_A_SCOPE {
            let detail = format!("{MAX_RULES_OF_A_SCOPE} other policies name the same element, process and queue, which is the limit");
            return Err(Code::TooLarge.because(detail).within(&within).into());
        }
        tx.put(rule);
        Ok(())
    })?;
    if let (Some(id), Some(element)) = (&policy.process, &policy.element)
        && process::lacks_element(tx, id, element)?
    {
        let detail = format!("process {id:?} has no element {element:?}; give its id in the model");
        return Err(Code::InvalidArgument.because(detail).within(&within).into());
    }
    let Some(then) = &policy.then else {
        return Ok(());
    };
    let mut checked = check_circle(tx, policy)?;
    if let Some(id) = &policy.process
        && let Some(model) = process::newest_model(tx, id)?
    {
        checked = checked.and(check_model(&model, policy.element.as_deref(), then));
    }
    Ok(checked.map_err(|rejection| rejection.within(&within))?)
}

/// Likewise.
pub(crate) fn delete(tx: &mut Tx, name: &str) -> Handled {
    let defined = tx.get::<Defined>(Defined::key_of(DefinitionKind::Policy, name))?;
    let Some(Definition::Policy(policy)) = defined.map(|defined| defined.definition()) else {
        return Ok(());
    };
    tx.each(rules(name, &policy), |tx, rule| {
        tx.require::<Rule>(rule.key())?;
        tx.delete::<Rule>(rule.key());
        Ok(())
    })
}

/// Follows the moves of the policies of queues. A circle that this does not find stops the job that meets it.
fn check_circle(tx: &mut Tx, policy: &PolicyDefinition) -> Handled<Checked> {
    let (Some(PolicyAction::Move(to)), Some(sources)) = (&policy.then, &policy.queues) else {
        return Ok(Ok(()));
    };
    let (mut reached, mut seen) = (vec![Text::from(to.as_str())], BTreeSet::new());
    while seen.len() < MAX_QUEUES
        && let Some(queue) = reached.pop()
    {
        for rule in tx.all::<Rule>(prefix(["", "", &queue]).span())? {
            let Some(Action::Move(next)) = &rule.then else {
                continue;
            };
            if sources.iter().any(|source| **source == **next) {
                return Ok(refuse(format!(
                    "jobs would go in a circle, since policy {:?} moves those of queue {queue:?} back to {next:?}",
                    rule.name
                )));
            }
            reached.extend(seen.insert(next.clone()).then(|| next.clone()));
        }
    }
    Ok(Ok(()))
}

/// Refuses what could never work in this model.
fn check_model(model: &Process, element: Option<&str>, then: &PolicyAction) -> Checked {
    let element = element.and_then(|id| model.element(id));
    let id = element.map_or(&model.id, |element| &element.id);
    let may_catch = |holder: &Element| {
        let may_cover =
            element.is_none() || holder.id == *id || matches!(holder.kind, Kind::Subprocess { .. });
        let is_catcher = |index: &usize| {
            matches!(
                model.elements[*index].kind,
                Kind::Boundary {
                    trigger: Trigger::Error { .. },
                    ..
                }
            )
        };
        may_cover && holder.boundaries.iter().any(is_catcher)
    };
    match (then, element) {
        (PolicyAction::Rethrow, _) if !model.elements.iter().any(may_catch) => refuse(format!(
            "{id} has no error boundary event to catch what is rethrown"
        )),
        (PolicyAction::Move(_), Some(element)) if !matches!(element.kind, Kind::Job(_)) => {
            refuse(format!("{id} makes no job that could be moved"))
        }
        (
            PolicyAction::Skip,
            Some(Element {
                kind: Kind::Exclusive { .. },
                outgoing,
                ..
            }),
        ) if outgoing.len() > 1 => refuse(format!(
            "{id} is an exclusive gateway, which cannot be skipped without choosing a flow"
        )),
        _ => Ok(()),
    }
}
