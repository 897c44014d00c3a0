//! Tasks, and the jobs that they and message throw events create.

use std::collections::HashSet;

use super::reader::Reader;
use super::scope::Scope;
use super::{Node, ZEEBE, triggers, unread, values};
use crate::problem::quoted;
use crate::{Attribute, JobDefinition, Kind, xml};

const DEFAULT_RETRIES: &str = "3";
const NO_JOB_TYPE: &str =
    "has no job type; add <zeebe:taskDefinition type=\"…\"/> to its extensionElements";

pub fn service<'a>(scope: &mut Scope<'_, 'a>, node: Node<'a>) -> Option<Kind> {
    job(scope.reader, node, NO_JOB_TYPE)
}

pub fn script_or_rule<'a>(scope: &mut Scope<'_, 'a>, node: Node<'a>) -> Option<Kind> {
    // Beside a job type, an inline script only documents what the worker does.
    scope.reader.child(node, "script");
    job(
        scope.reader,
        node,
        "is not supported yet without a zeebe:taskDefinition; add one, so that a worker does it",
    )
}

pub fn receive<'a>(scope: &mut Scope<'_, 'a>, node: Node<'a>) -> Option<Kind> {
    if scope.reader.flag(node, "instantiate", false) {
        scope.reader.unsupported(node, "instantiate=\"true\"");
        return None;
    }
    triggers::message(scope.reader, node).map(Kind::Catch)
}

pub fn refuse_activity_options(reader: &mut Reader, node: Node) {
    if reader.flag(node, "isForCompensation", false) {
        reader.problem(
            node,
            "is a compensation handler, which is not supported yet",
        );
    }
    for name in ["startQuantity", "completionQuantity"] {
        if let Some(quantity) = xml::attribute(node, name).filter(|&quantity| quantity != "1") {
            reader.unsupported(node, format_args!("{name}={}", quoted(quantity)));
        }
    }
}

/// The job of a message throw or end event, which publishes nothing by itself.
pub fn message_job<'a>(
    reader: &mut Reader<'a>,
    event: Node<'a>,
    definition: Node<'a>,
) -> Option<Kind> {
    if unread::has_extension(reader, definition)
        && reader.extension(event, "taskDefinition").is_none()
    {
        return None;
    }
    job(reader, event, NO_JOB_TYPE)
}

fn job<'a>(reader: &mut Reader<'a>, node: Node<'a>, when_undefined: &str) -> Option<Kind> {
    let headers = headers(reader, node);
    let Some(definition) = reader.extension(node, "taskDefinition") else {
        if !unread::has_extension(reader, node) {
            reader.problem(node, when_undefined);
        }
        return None;
    };
    let queue = match xml::attribute(definition, "type") {
        Some(queue) => values::name(reader, definition, "job type", queue),
        None => reader.fail(
            definition,
            "has no job type; set the type of its zeebe:taskDefinition",
        ),
    };
    let retries = retries(reader, definition);
    Some(Kind::Job(JobDefinition {
        queue: queue?,
        retries: retries?,
        headers,
    }))
}

fn retries(reader: &mut Reader, definition: Node) -> Option<Attribute> {
    let text = xml::attribute(definition, "retries").unwrap_or(DEFAULT_RETRIES);
    let retries = values::attribute(reader, definition, "retries", text)?;
    if matches!(retries, Attribute::Literal(_))
        && !text
            .parse::<u32>()
            .is_ok_and(|count| count <= i32::MAX.unsigned_abs())
    {
        return reader.fail(
            definition,
            format_args!(
                "has retries={}; write a whole number from 0 to {}, or an expression",
                quoted(text),
                i32::MAX
            ),
        );
    }
    Some(retries)
}

fn headers<'a>(reader: &mut Reader<'a>, node: Node<'a>) -> Vec<(String, String)> {
    let Some(list) = reader.extension(node, "taskHeaders") else {
        return Vec::new();
    };
    let mut headers = Vec::new();
    let mut keys = HashSet::new();
    for header in reader.children(list, (ZEEBE, "header")) {
        let value = xml::raw_attribute(header, "value").unwrap_or_default();
        match xml::attribute(header, "key") {
            Some(key) if keys.insert(key) => headers.push((key.to_owned(), value.to_owned())),
            Some(key) => reader.problem(
                header,
                format_args!("has the header {} twice; keep one", quoted(key)),
            ),
            None if value.is_empty() => {}
            None => reader.problem(header, "has a header without a key; add one"),
        }
    }
    headers
}
