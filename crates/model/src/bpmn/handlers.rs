//! End events that ask for the failed activity to be run again or skipped.

use std::collections::HashMap;

use super::reader::{Mark, Reader};
use super::scope::Scope;
use super::{BPMN, Node, ZEEBE};
use crate::problem::quoted;
use crate::{Element, ElementIndex, Kind, Trigger, Verdict, xml};

const PREFIX: &str = "weirgate:";
const THEN: &str = "weirgate:then";
const REPEATS: &str = "weirgate:repeats";
const DEFAULT_REPEATS: u32 = 3;
const MAX_REPEATS: u32 = 10_000;

/// Those of an extension element's properties that are meant for us, with their names.
fn ours<'a>(extension: Node<'a>) -> impl Iterator<Item = (&'a str, Node<'a>)> {
    let is_list = extension.has_tag_name((ZEEBE, "properties"));
    xml::elements(extension)
        .filter(move |_| is_list)
        .filter_map(|node| Some((xml::attribute(node, "name")?, node)))
        .filter(|(name, _)| name.to_ascii_lowercase().starts_with(PREFIX))
}

fn property<'a>(
    reader: &mut Reader<'a>,
    event: Node<'a>,
    name: &str,
) -> Option<(Node<'a>, &'a str)> {
    let (_, node) = xml::elements(event)
        .filter(|child| child.has_tag_name((BPMN, "extensionElements")))
        .flat_map(xml::elements)
        .flat_map(ours)
        .find(|(found, _)| *found == name)?;
    reader.mark(node, Mark::Read);
    Some((node, xml::attribute(node, "value").unwrap_or_default()))
}

pub fn refuse_unread(reader: &mut Reader, extension: Node) {
    for (name, node) in ours(extension) {
        if reader.mark_of(node).is_none() {
            reader.problem(node, format_args!(
                "has the property {}, which means nothing here; an end event without a definition takes {THEN} and {REPEATS}, once each",
                quoted(name)
            ));
        }
    }
}

/// The activity is filled in by [`bind`].
pub fn plain_end<'a>(reader: &mut Reader<'a>, event: Node<'a>) -> Option<Kind> {
    let verdict = match (
        property(reader, event, THEN),
        property(reader, event, REPEATS),
    ) {
        (None, None) => return Some(Kind::PassThrough),
        (Some((_, "skip")), None) => Verdict::Skip,
        (Some((_, "retry")), None) => Verdict::Retry {
            repeats: DEFAULT_REPEATS,
        },
        (Some((_, "retry")), Some((node, text))) => match text.parse() {
            Ok(repeats @ 1..=MAX_REPEATS) => Verdict::Retry { repeats },
            _ => {
                return reader.fail(
                    node,
                    format_args!(
                        "has {REPEATS}={}; write a whole number from 1 to {MAX_REPEATS}",
                        quoted(text)
                    ),
                );
            }
        },
        (None | Some((_, "skip")), Some((node, _))) => {
            return reader.fail(
                node,
                format_args!("has {REPEATS}, which needs {THEN}=\"retry\""),
            );
        }
        (Some((node, other)), _) => {
            return reader.fail(
                node,
                format_args!("has {THEN}={}; write retry or skip", quoted(other)),
            );
        }
    };
    Some(Kind::HandlerEnd {
        activity: 0,
        verdict,
    })
}

/// Where the tokens that reach an element come from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// One for each error that is caught on this activity.
    Errors(ElementIndex),
    /// Some come from this element, and not from a caught error.
    Other(ElementIndex),
    Parallel(ElementIndex),
    Two(ElementIndex, ElementIndex),
}

/// Finds the activity of each handler's end. Exactly one token must reach it for one error, or a token is doubled.
pub fn bind(scope: &mut Scope) {
    let mut ends = scope.nodes.clone();
    ends.retain(|end| {
        matches!(
            scope.process.elements[end.index].kind,
            Kind::HandlerEnd { .. }
        )
    });
    if ends.is_empty() {
        return;
    }
    let origins = origins(scope);
    for end in ends {
        let id = |index: ElementIndex| quoted(&scope.process.elements[index].id);
        let cause = match origins.get(&end.index).copied() {
            Some(Origin::Errors(failed)) => {
                if let Kind::HandlerEnd { activity, .. } =
                    &mut scope.process.elements[end.index].kind
                {
                    *activity = failed;
                }
                continue;
            }
            None => "no error boundary event leads to it; connect one".to_owned(),
            Some(Origin::Other(other)) => format!(
                "{} leads to it with no error caught; give the error's path an end event of its own",
                id(other)
            ),
            Some(Origin::Parallel(gateway)) => format!(
                "its path splits or joins at {}; put the parallel work into a subprocess",
                id(gateway)
            ),
            Some(Origin::Two(one, other)) => format!(
                "errors of both {} and {} lead to it; give each an end event of its own",
                id(one),
                id(other)
            ),
        };
        scope
            .reader
            .problem(end.node, format_args!("has {THEN}, but {cause}"));
    }
}

fn origins(scope: &Scope) -> HashMap<ElementIndex, Origin> {
    let (elements, mut pending) = (&scope.process.elements, Vec::new());
    for node in &scope.nodes {
        let element = &elements[node.index];
        if element.tag == "startEvent" {
            pending.push((node.index, Origin::Other(node.index)));
        }
        for &event in &element.boundaries {
            match elements[event].kind {
                _ if catches_errors(&elements[event]) => {
                    pending.push((event, Origin::Errors(node.index)))
                }
                Kind::Boundary {
                    interrupting: false,
                    ..
                } => pending.push((event, Origin::Other(event))),
                _ => {}
            }
        }
    }
    // An element's origin changes twice at most.
    let mut origins = HashMap::new();
    while let Some((index, arriving)) = pending.pop() {
        let origin = match (origins.get(&index).copied(), arriving) {
            (Some(Origin::Errors(one)), Origin::Errors(other)) if one == other => continue,
            (Some(Origin::Errors(one)), Origin::Errors(other)) => Origin::Two(one, other),
            (None | Some(Origin::Errors(_)), _) => arriving,
            (Some(_), _) => continue,
        };
        origins.insert(index, origin);
        let element = &elements[index];
        let events = element
            .boundaries
            .iter()
            .filter(|event| !catches_errors(&elements[**event]));
        pending.extend(events.map(|event| (*event, origin)));
        let leaving = match origin {
            Origin::Errors(_) if element.is_split() || element.is_join() => Origin::Parallel(index),
            _ => origin,
        };
        let flows = element.outgoing.iter();
        pending.extend(flows.map(|flow| (scope.process.flows[*flow].target, leaving)));
    }
    origins
}

fn catches_errors(event: &Element) -> bool {
    matches!(
        event.kind,
        Kind::Boundary {
            trigger: Trigger::Error { .. },
            ..
        }
    )
}
