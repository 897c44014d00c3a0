//! What a schedule does when it fires.

use serde_json::{Value, json};
use weirgate_api::{
    Action, DefinitionKind, Json, NewInstance, NewMessage, Notification, Overlap,
    ScheduleDefinition, Time,
};

use super::standing;
use crate::definitions::Defined;
use crate::holds::CHANNEL_QUEUE_PREFIX;
use crate::hospital::recovery;
use crate::limits::{self, Checked};
use crate::rejection::{Code, Handled, Rejection};
use crate::tx::Tx;
use crate::{log, process, queue};

/// It is read for each firing, and shown in lists.
const MAX_ACTION_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    Enqueue,
    Start,
    Message,
    Publish,
    Notify,
    Recover,
}

fn invalid(detail: impl Into<String>) -> Rejection {
    Code::InvalidArgument.because(detail)
}

/// What is done, and to which queue, process, message, type of event or channel.
fn verb(action: &Action) -> Result<(Verb, &str), Rejection> {
    let verbs = [
        (Verb::Enqueue, "enqueue", &action.enqueue),
        (Verb::Start, "start", &action.start),
        (Verb::Message, "message", &action.message),
        (Verb::Publish, "publish", &action.publish),
        (Verb::Notify, "notify", &action.notify),
        (Verb::Recover, "recover", &action.recover),
    ];
    let mut given = verbs
        .into_iter()
        .filter_map(|(verb, key, target)| Some((verb, key, target.as_deref()?)));
    match (given.next(), given.next()) {
        (Some((verb, key, target)), None) => limits::name(key, target).map(|()| (verb, target)),
        _ => Err(invalid(
            "give exactly one of enqueue, start, message, publish, notify and recover",
        )),
    }
}

pub(super) fn check(definition: &ScheduleDefinition) -> Checked {
    let verb = check_action(&definition.action).map_err(|error| error.within("action"))?;
    let has_no_end = matches!(verb, Verb::Message | Verb::Publish);
    if has_no_end && definition.overlap.unwrap_or_default() != Overlap::Allow {
        return Err(invalid(
            "overlap: an event or a message has no end to wait for; leave overlap out",
        ));
    }
    if verb == Verb::Recover && definition.overlap() == Overlap::Allow {
        return Err(invalid(
            "overlap: a rule runs one recovery at a time; use skip or wait",
        ));
    }
    Ok(())
}

fn check_action(action: &Action) -> Result<Verb, Rejection> {
    let (verb, target) = verb(action)?;
    if verb == Verb::Publish {
        log::check_type(target).map_err(|error| error.within("publish"))?;
    }
    if verb == Verb::Recover {
        return check_recovery(action).map(|()| verb);
    }
    if action.max.is_some() || action.rate.is_some() || action.batch.is_some() {
        return Err(invalid("max, rate and batch are for recover"));
    }
    let has_payload = matches!(verb, Verb::Enqueue | Verb::Publish | Verb::Notify);
    if has_payload && !action.variables.is_empty() {
        return Err(invalid("variables are for start and message; use payload"));
    }
    if !has_payload && action.payload.is_some() {
        return Err(invalid(
            "payload is for enqueue, publish and notify; use variables",
        ));
    }
    limits::key("key", action.key.as_deref())?;
    limits::variables(&action.variables)?;
    // Definitions are compared and edited as parsed JSON, with the action one level down.
    let json = Json::of(&[action]).expect("an action is JSON");
    if json.text().len() > MAX_ACTION_BYTES {
        let limit = MAX_ACTION_BYTES >> 10;
        return Err(Code::TooLarge.because(format!("it is over the limit of {limit} KiB")));
    }
    json.parse::<Value>()
        .map_err(|error| invalid(format!("its data cannot be kept: {error}")))?;
    Ok(verb)
}

fn check_recovery(action: &Action) -> Checked {
    if action.payload.is_some() || action.key.is_some() || !action.variables.is_empty() {
        return Err(invalid(
            "recover takes max, rate and batch, and nothing else",
        ));
    }
    if action
        .max
        .is_some_and(|max| max as usize > recovery::MAX_FAULTS)
    {
        return Err(invalid(format!(
            "max is over the limit of {}",
            recovery::MAX_FAULTS
        )));
    }
    recovery::check(&standing::recovery_of("", action))
}

/// Gives the id of the job, instance or message, or the event's position.
pub(super) fn perform(tx: &mut Tx, schedule: &str, action: &Action, slot: i64) -> Handled<i64> {
    let slot = Time::from_millis(slot);
    let payload = || {
        let default = || Json::of(&json!({"schedule": schedule, "slot": slot}));
        let payload = action.payload.clone().map_or_else(default, Ok);
        payload.expect("a name and a time are JSON")
    };
    let (key, variables) = (action.key.as_deref(), action.variables.clone());
    match verb(action)? {
        (Verb::Enqueue, queue) => queue::add_own(tx, queue, &payload(), key),
        (Verb::Publish, kind) => {
            let source = format!("schedule:{schedule}");
            log::publish_own(tx, &source.as_str().into(), kind, key, payload())
        }
        (Verb::Notify, channel) => {
            let defined = tx.get::<Defined>(Defined::key_of(DefinitionKind::Channel, channel))?;
            defined.ok_or_else(|| Rejection::no_such("channel", format_args!("{channel:?}")))?;
            let notification = Json::of(&Notification {
                subject: format!("Schedule {schedule}"),
                text: match payload().parse() {
                    Ok(text) => text,
                    Err(_) => format!("Schedule {schedule} ran for {:.0}.", slot.0),
                },
                data: Some(payload()),
                to: None,
            });
            let queue = format!("{CHANNEL_QUEUE_PREFIX}{channel}");
            queue::add_own(tx, &queue, &notification.expect("it is JSON"), key)
        }
        (Verb::Recover, _) => unreachable!("a standing rule leaves a summons"),
        (Verb::Start, process) => {
            let instance = NewInstance {
                process: process.into(),
                version: None,
                variables,
                business_key: action.key.clone(),
                traceparent: None,
            };
            Ok(process::start(tx, &instance, None)?.started().instance)
        }
        (Verb::Message, name) => {
            let message = NewMessage {
                name: name.into(),
                key: key.unwrap_or_default().into(),
                variables,
                ..NewMessage::default()
            };
            Ok(process::publish(tx, &message)?.published().id.0)
        }
    }
}
