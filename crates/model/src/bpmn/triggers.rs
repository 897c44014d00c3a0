//! The contents of timer, message and error event definitions.

use weirgate_feel::Expression;

use super::reader::Reader;
use super::{Node, unread, values};
use crate::{Attribute, Timer, TimerKind, Trigger, xml};

/// Each may use the whole budget of an evaluation.
const MAX_EVALUATED_NAMES: usize = 32;

const TIMER_FIELDS: [(&str, TimerKind); 3] = [
    ("timeDate", TimerKind::Date),
    ("timeDuration", TimerKind::Duration),
    ("timeCycle", TimerKind::Cycle),
];

/// `once` says that the wait ends with the first firing.
pub fn timer<'a>(reader: &mut Reader<'a>, definition: Node<'a>, once: bool) -> Option<Trigger> {
    let filled: Vec<(Node, TimerKind, String)> = TIMER_FIELDS
        .into_iter()
        .filter_map(|(tag, kind)| {
            reader
                .child(definition, tag)
                .map(|node| (node, kind, xml::text(node)))
        })
        .filter(|(.., text)| !text.is_empty())
        .collect();
    let [(node, kind, ref text)] = filled[..] else {
        return reader.fail(definition, "needs exactly one of timeDate, timeDuration and timeCycle, with a value such as the duration PT30S");
    };
    if once && kind == TimerKind::Cycle {
        return reader.fail(
            node,
            "fires only once, so it cannot have a timeCycle; use a timeDuration or a timeDate",
        );
    }
    values::refuse_juel(reader, node, text)?;
    let value = values::attribute(reader, node, "timer", text)?;
    if let Attribute::Literal(text) = &value
        && let Err(cause) = Timer::parse(kind, text)
    {
        return reader.fail(node, format_args!("has an invalid timer: {cause}"));
    }
    Some(Trigger::Timer(kind, value))
}

/// The date or cycle that starts a process, as text and as read.
pub fn start_timer<'a>(reader: &mut Reader<'a>, definition: Node<'a>) -> Option<(String, Timer)> {
    let Trigger::Timer(kind, value) = timer(reader, definition, false)? else {
        unreachable!("a timer's trigger is a timer")
    };
    let text = match value {
        _ if kind == TimerKind::Duration => {
            return reader.fail(definition, "starts a process, so it cannot have a timeDuration; use a timeDate, or a timeCycle such as R1/PT10M");
        }
        Attribute::Literal(text) => text,
        Attribute::Feel(expression) => evaluated(reader, definition, "timer", &expression)?,
    };
    match Timer::parse(kind, &text) {
        Ok(timer) => Some((text, timer)),
        Err(cause) => reader.fail(definition, format_args!("has an invalid timer: {cause}")),
    }
}

/// What a receive task or a message event definition waits for.
pub fn message<'a>(reader: &mut Reader<'a>, holder: Node<'a>) -> Option<Trigger> {
    let (message, subscription) = referenced_message(reader, holder)?;
    let name = message_name(reader, message);
    let key = match subscription.and_then(|node| Some((node, xml::attribute(node, "correlationKey")?))) {
        Some((node, key)) => values::attribute(reader, node, "correlation key", key),
        None => reader.fail(holder, "waits for a message that has no correlation key; add <zeebe:subscription correlationKey=\"=…\"/> to the message's extensionElements"),
    };
    Some(Trigger::Message {
        name: name?,
        key: key?,
    })
}

/// The name of the message that starts a process. The publisher alone supplies its key.
pub fn start_message<'a>(reader: &mut Reader<'a>, definition: Node<'a>) -> Option<String> {
    let (message, _) = referenced_message(reader, definition)?;
    match message_name(reader, message)? {
        Attribute::Literal(name) => Some(name),
        Attribute::Feel(expression) => evaluated(reader, message, "name", &expression),
    }
}

/// `what` names the value in a problem.
fn evaluated(
    reader: &mut Reader,
    node: Node,
    what: &str,
    expression: &Expression,
) -> Option<String> {
    reader.evaluations += 1;
    if reader.evaluations > MAX_EVALUATED_NAMES {
        return reader.fail(node, format_args!("is one of over {MAX_EVALUATED_NAMES} start messages and timers that have an expression; write them as text"));
    }
    match values::constant_text(expression) {
        Some(text) => reader.short(node, what, &text).map(str::to_owned),
        None => reader.fail(node, format_args!("starts a process, so its {what} is evaluated at deployment, without variables, and must always give the same text")),
    }
}

/// The message and its `zeebe:subscription`.
fn referenced_message<'a>(
    reader: &mut Reader<'a>,
    holder: Node<'a>,
) -> Option<(Node<'a>, Option<Node<'a>>)> {
    let Some(reference) = xml::attribute(holder, "messageRef") else {
        return reader.fail(holder, "names no message; add a messageRef");
    };
    let message = reader.follow(holder, reference, "message")?;
    let subscription = reader.extension(message, "subscription");
    unread::refuse(reader, message);
    Some((message, subscription))
}

fn message_name(reader: &mut Reader, message: Node) -> Option<Attribute> {
    match xml::attribute(message, "name") {
        Some(name) => values::name(reader, message, "name", name),
        None => reader.fail(message, "has no name; add one"),
    }
}

/// The code of an error event definition: `Some(None)` when it has none.
pub fn error_code<'a>(reader: &mut Reader<'a>, definition: Node<'a>) -> Option<Option<Attribute>> {
    let Some(reference) = xml::attribute(definition, "errorRef") else {
        return Some(None);
    };
    let error = reader.follow(definition, reference, "error")?;
    unread::refuse(reader, error);
    match xml::attribute(error, "errorCode") {
        Some(code) => values::name(reader, error, "code", code).map(Some),
        None => Some(None),
    }
}
