//! Values that may be expressions, and the mappings made of them.

use weirgate_feel::{Environment, Expression};

use super::reader::Reader;
use super::{Node, ZEEBE};
use crate::problem::quoted;
use crate::{Attribute, Mapping, xml};

const MAX_TARGET_NAMES: usize = 32;
/// Differs from the Unix epoch in every field of the calendar and the clock.
const ANOTHER_TIME_MS: i64 = 1_000_000_000_001;

/// `what` names the value in a problem.
pub fn attribute(reader: &mut Reader, node: Node, what: &str, text: &str) -> Option<Attribute> {
    match text.strip_prefix('=') {
        Some(source) => feel(reader, node, what, source).map(Attribute::Feel),
        None => Some(Attribute::Literal(text.to_owned())),
    }
}

/// An attribute whose literal form is a name, and so is short.
pub fn name(reader: &mut Reader, node: Node, what: &str, text: &str) -> Option<Attribute> {
    if !text.starts_with('=') {
        reader.short(node, what, text)?;
    }
    attribute(reader, node, what, text)
}

pub fn feel(reader: &mut Reader, node: Node, what: &str, source: &str) -> Option<Expression> {
    match Expression::parse(source) {
        Ok(expression) => Some(expression),
        Err(error) => reader.fail(
            node,
            format_args!(
                "has invalid FEEL in its {what}, at {}:{} of {}: {}",
                error.line,
                error.column,
                quoted(source),
                error.message
            ),
        ),
    }
}

/// The text, if not empty, that an expression gives without variables, a clock or chance.
pub fn constant_text(expression: &Expression) -> Option<String> {
    let missing = vec![None; expression.names().len()];
    let text = |now_ms: i64, seed: u64| {
        let value = expression
            .evaluate(&missing, Environment { now_ms, seed })
            .ok()?;
        value.as_text().map(String::from)
    };
    text(0, 0).filter(|first| !first.is_empty() && text(ANOTHER_TIME_MS, 1).as_ref() == Some(first))
}

/// `None` when the text is in the expression language of Java engines.
pub fn refuse_juel(reader: &mut Reader, node: Node, text: &str) -> Option<()> {
    if text.starts_with("${") || text.starts_with("#{") {
        return reader.fail(node, format_args!("has the JUEL expression {}, which is not supported yet; write it in FEEL, starting with \"=\"", quoted(text)));
    }
    Some(())
}

/// The input and the output mappings of an element.
pub fn mappings<'a>(reader: &mut Reader<'a>, node: Node<'a>) -> (Vec<Mapping>, Vec<Mapping>) {
    let Some(list) = reader.extension(node, "ioMapping") else {
        return Default::default();
    };
    let mut read = |direction: &str| {
        let entries = reader.children(list, (ZEEBE, direction)).into_iter();
        entries.filter_map(|entry| mapping(reader, entry)).collect()
    };
    (read("input"), read("output"))
}

fn mapping(reader: &mut Reader, node: Node) -> Option<Mapping> {
    let source = match xml::raw_attribute(node, "source").unwrap_or_default() {
        blank if blank.is_empty() || blank.trim_end() == "=" => "=null",
        source => source,
    };
    let source = attribute(reader, node, "mapping source", source);
    let target = target(reader, node);
    Some(Mapping {
        source: source?,
        target: target?,
    })
}

fn target(reader: &mut Reader, node: Node) -> Option<Vec<String>> {
    let Some(path) = xml::attribute(node, "target") else {
        return reader.fail(
            node,
            "has a mapping without a target; name the variable to set",
        );
    };
    let names = || path.split('.');
    let refusal = if path.starts_with("$.") {
        "is JSONPath, and that is not supported yet; write it like order.status".to_owned()
    } else if !names().all(is_variable_name) {
        "is not a path; write names of letters, digits, _ and -, joined by dots, like order.status"
            .to_owned()
    } else if names().count() > MAX_TARGET_NAMES {
        format!("is more than {MAX_TARGET_NAMES} names deep")
    } else {
        return names()
            .map(|name| {
                reader
                    .short(node, "mapping target", name)
                    .map(str::to_owned)
            })
            .collect();
    };
    reader.fail(
        node,
        format_args!("has the mapping target {}, which {refusal}", quoted(path)),
    )
}

fn is_variable_name(name: &str) -> bool {
    !name.is_empty()
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
}
