//! Events: which definition each position takes.

use super::reader::{Mark, Reader};
use super::scope::Scope;
use super::{BPMN, Node, bpmn_tag, handlers, tasks, triggers, unread};
use crate::problem::clipped;
use crate::{Attribute, Kind, Timer, Trigger, xml};

const SUFFIX: &str = "EventDefinition";

enum Start {
    Plain,
    Message(String),
    Timer((String, Timer)),
}

pub fn start<'a>(scope: &mut Scope<'_, 'a>, event: Node<'a>) -> Option<Kind> {
    let embedded = scope.depth > 0;
    let start = with_definition(scope.reader, event, |reader, name, node| match name {
        "none" => Some(Start::Plain),
        _ if embedded => {
            reader.mark(event, Mark::Dismissed);
            reader.fail(
                event,
                "has a trigger, but an embedded subprocess starts without one; remove it",
            )
        }
        "message" => triggers::start_message(reader, node).map(Start::Message),
        "timer" => triggers::start_timer(reader, node).map(Start::Timer),
        other => refuse(reader, event, other),
    })?;
    match start {
        Start::Plain => scope.add_start(event),
        Start::Message(message) => scope.add_message_start(event, message),
        Start::Timer((text, timer)) => scope.add_timer_start(event, text, timer),
    }
    Some(Kind::PassThrough)
}

pub fn end<'a>(scope: &mut Scope<'_, 'a>, event: Node<'a>) -> Option<Kind> {
    with_definition(scope.reader, event, |reader, name, node| match name {
        "none" => handlers::plain_end(reader, event),
        "terminate" => Some(Kind::TerminateEnd),
        "message" => tasks::message_job(reader, event, node),
        "error" => match triggers::error_code(reader, node)? {
            Some(code) => Some(Kind::ErrorEnd { code }),
            None => reader.fail(
                node,
                "throws an error without a code; give it an errorRef to an error with an errorCode",
            ),
        },
        other => refuse(reader, event, other),
    })
}

pub fn throw<'a>(scope: &mut Scope<'_, 'a>, event: Node<'a>) -> Option<Kind> {
    with_definition(scope.reader, event, |reader, name, node| match name {
        "none" => Some(Kind::PassThrough),
        "message" => tasks::message_job(reader, event, node),
        other => refuse(reader, event, other),
    })
}

pub fn catch<'a>(scope: &mut Scope<'_, 'a>, event: Node<'a>) -> Option<Kind> {
    let trigger = with_definition(scope.reader, event, |reader, name, node| {
        awaited(reader, event, name, node, true)
    });
    trigger.map(Kind::Catch)
}

pub fn boundary<'a>(scope: &mut Scope<'_, 'a>, event: Node<'a>) -> Option<Kind> {
    let interrupting = scope.reader.flag(event, "cancelActivity", true);
    let trigger = with_definition(scope.reader, event, |reader, name, node| match name {
        "error" if !interrupting => reader.fail(
            event,
            "catches an error, which always interrupts; remove cancelActivity=\"false\"",
        ),
        "error" => match triggers::error_code(reader, node)? {
            None => Some(Trigger::Error { code: None }),
            Some(Attribute::Literal(code)) => Some(Trigger::Error { code: Some(code) }),
            Some(Attribute::Feel(_)) => reader.fail(
                node,
                "catches an error whose code is an expression; a caught code must be plain text",
            ),
        },
        _ => awaited(reader, event, name, node, interrupting),
    })?;
    Some(Kind::Boundary {
        trigger,
        interrupting,
    })
}

/// The triggers that intermediate and boundary events have in common.
fn awaited<'a>(
    reader: &mut Reader<'a>,
    event: Node<'a>,
    name: &str,
    node: Node<'a>,
    once: bool,
) -> Option<Trigger> {
    match name {
        "timer" => triggers::timer(reader, node, once),
        "message" => triggers::message(reader, node),
        "none" => reader.fail(
            event,
            "waits for nothing; give it an event definition, such as a timer or a message",
        ),
        other => refuse(reader, event, other),
    }
}

/// Calls `read` with the short name (`timer`) and the node of the event's definition.
/// An event without one has the name `none`.
fn with_definition<'a, T>(
    reader: &mut Reader<'a>,
    event: Node<'a>,
    read: impl FnOnce(&mut Reader<'a>, &str, Node<'a>) -> Option<T>,
) -> Option<T> {
    let mut found = xml::elements(event).filter(|&child| {
        bpmn_tag(child).is_some_and(|tag| tag.ends_with(SUFFIX) || tag == "eventDefinitionRef")
    });
    let Some(child) = found.next() else {
        return read(reader, "none", event);
    };
    if found.next().is_some() {
        reader.mark(event, Mark::Dismissed);
        reader.unsupported(event, "more than one event definition");
        return None;
    }
    reader.mark(child, Mark::Read);
    let shared = child.has_tag_name((BPMN, "eventDefinitionRef"));
    let node = if shared {
        reader.follow(child, &xml::text(child), SUFFIX)?
    } else {
        child
    };
    let result = read(
        reader,
        node.tag_name().name().trim_end_matches(SUFFIX),
        node,
    );
    // A shared definition stands outside the process, which is all that is searched later.
    if shared && !matches!(reader.mark_of(event), Some(Mark::Dismissed)) {
        unread::refuse(reader, node);
    }
    result
}

fn refuse<T>(reader: &mut Reader, event: Node, name: &str) -> Option<T> {
    reader.mark(event, Mark::Dismissed);
    reader.unsupported(event, clipped(name) + SUFFIX);
    None
}
