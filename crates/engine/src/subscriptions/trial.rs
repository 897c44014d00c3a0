//! Trying a rule on past events, a slice at a time. It changes nothing.

use weirgate_api::{
    NewTrial, PlannedAction, Reaction, SubscriptionDefinition, Time, Trial, TriedEvent,
};

use super::control::{in_log, no_such};
use super::facts::Facts;
use super::reading::walk;
use super::rule::{Parsed, check};
use super::{Point, Rule};
use crate::limits;
use crate::log::Log;
use crate::rejection::{Code, Handled, Stop};
use crate::tx::Tx;

const MAX_EXAMPLES: usize = 100;

pub(crate) fn try_slice(tx: &mut Tx, asked: &NewTrial) -> Handled<Trial> {
    limits::at_most("examples", asked.examples as usize, MAX_EXAMPLES, "events")?;
    let rule = Parsed::of(definition(tx, asked)?)?;
    if rule.definition.every.is_some() && asked.examples > 0 {
        let detail = "it is a reminder, which acts on no past event; try its criteria with records and when alone";
        return Err(Code::WrongState.because(detail).into());
    }
    let has_action = asked.subscription.is_some() || asked.action.is_some();
    let from = position(tx, "from", asked.from.as_deref().unwrap_or("beginning"))?;
    let to = position(tx, "to", asked.to.as_deref().unwrap_or("now"))?;
    let name = asked.subscription.as_deref().unwrap_or("test");
    let mut trial = Trial {
        from: from.unsigned_abs(),
        to: to.unsigned_abs(),
        ..Trial::default()
    };
    let reached = walk(tx, from, to, |tx, facts| {
        let outcome = match rule.matches(tx, facts) {
            Ok(false) => return Ok(true),
            Ok(true) if has_action && asked.examples > 0 => {
                rule.action.plan(tx, name, facts).map(Some)
            }
            other => other.map(|_| None),
        };
        let outcome = match outcome {
            Ok(action) => Ok(action),
            Err(Stop::Miss) => return Err(Stop::Miss),
            Err(stop) => Err(stop.rejection().expect("it is no miss").detail),
        };
        let has_failed = outcome.is_err();
        let example = trial.has_room(has_failed, asked.examples);
        let example = example.then(|| tried(tx, facts, outcome)).transpose()?;
        if !facts.is_rehearsal {
            trial.examples.extend(example);
            trial.failures += u64::from(has_failed);
            trial.matches += u64::from(!has_failed);
        }
        Ok(true)
    })?;
    trial.reached = reached.unsigned_abs();
    Ok(trial)
}

fn definition(tx: &mut Tx, asked: &NewTrial) -> Handled<SubscriptionDefinition> {
    let mut definition = match &asked.subscription {
        Some(name) => {
            let rule = tx.get::<Rule>(&**name)?.ok_or_else(|| no_such(name))?;
            rule.parsed().definition.clone()
        }
        // A rule must have an action. This one is never planned.
        None => SubscriptionDefinition {
            action: Box::new(Reaction {
                enqueue: Some("test".into()),
                ..Reaction::default()
            }),
            ..SubscriptionDefinition::default()
        },
    };
    let asked = asked.clone();
    if asked.records.is_some() || asked.events.is_some() {
        (definition.records, definition.events) = (asked.records, asked.events);
    }
    definition.on = asked.on.or(definition.on);
    definition.when = asked.when.or(definition.when);
    definition.action = asked.action.unwrap_or(definition.action);
    check(&definition)?;
    Ok(definition)
}

fn position(tx: &mut Tx, key: &str, text: &str) -> Handled<i64> {
    match text.parse() {
        Ok(position) => Ok(in_log(position, &Log::of(tx)?).map_err(|error| error.within(key))?),
        Err(_) => {
            let point = text.parse::<Point>().map_err(|error| error.within(key))?;
            point.watermark(tx)
        }
    }
}

fn tried(
    tx: &mut Tx,
    facts: &mut Facts,
    outcome: Result<Option<PlannedAction>, String>,
) -> Handled<TriedEvent> {
    let (position, at) = (facts.event.position, facts.event.at);
    let event = facts.cloud_event(tx)?;
    Ok(TriedEvent {
        position: position.unsigned_abs(),
        at: Time::from_millis(at),
        kind: event.text("type").unwrap_or_default(),
        subject: event.text("subject"),
        error: outcome.as_ref().err().cloned(),
        action: outcome.ok().flatten(),
    })
}
