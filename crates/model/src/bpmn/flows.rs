//! Sequence flows, their conditions and default flows.

use std::collections::HashMap;

use weirgate_feel::Expression;

use super::reader::{Reader, resolve};
use super::scope::{Family, Scope, Supported};
use super::{BPMN, Node, values};
use crate::problem::quoted;
use crate::{ElementIndex, Flow, FlowIndex, Kind, xml};

/// A sequence flow, seen from its source.
struct Exit<'a> {
    node: Node<'a>,
    /// `None` when its target is refused.
    index: Option<FlowIndex>,
    condition: Option<Node<'a>>,
}

pub fn connect<'a>(scope: &mut Scope<'_, 'a>, container: Node<'a>) {
    let mut exits: HashMap<ElementIndex, Vec<Exit>> = HashMap::new();
    for node in scope.reader.children(container, (BPMN, "sequenceFlow")) {
        let id = scope.reader.id(node);
        let source = scope.member(node, "sourceRef");
        let target = scope.member(node, "targetRef");
        check_ends(scope.reader, node, source, target);
        let index = source.zip(target).map(|(source, target)| {
            let index = scope.process.flows.len();
            scope.process.flows.push(Flow {
                id,
                target: target.index,
                condition: None,
            });
            scope.process.elements[source.index].outgoing.push(index);
            scope.process.elements[target.index].incoming.push(index);
            index
        });
        let condition = scope.reader.child(node, "conditionExpression");
        let condition = condition.filter(|&condition| !xml::text(condition).is_empty());
        if let Some(source) = source {
            exits.entry(source.index).or_default().push(Exit {
                node,
                index,
                condition,
            });
        }
    }
    for source in scope.nodes.clone() {
        let exits = exits.remove(&source.index).unwrap_or_default();
        match scope.process.elements[source.index].kind {
            Kind::Exclusive { .. } => {
                let default = choice(scope, source.node, &exits);
                scope.process.elements[source.index].kind = Kind::Exclusive { default };
            }
            _ => refuse_choice(scope.reader, source, &exits),
        }
    }
}

fn check_ends(
    reader: &mut Reader,
    flow: Node,
    source: Option<Supported>,
    target: Option<Supported>,
) {
    if source.is_some_and(|source| source.node.has_tag_name("endEvent")) {
        reader.problem(flow, "leaves an end event, which no flow may do");
    }
    if let Some(tag @ ("startEvent" | "boundaryEvent")) =
        target.map(|target| target.node.tag_name().name())
    {
        reader.problem(flow, format_args!("enters a {tag}, which no flow may do"));
    }
}

/// Compiles the conditions of a gateway's exits, and gives its default flow.
fn choice(scope: &mut Scope, gateway: Node, exits: &[Exit]) -> Option<FlowIndex> {
    let mut default = None;
    if let Some(reference) = xml::attribute(gateway, "default") {
        let by_id = exits
            .iter()
            .filter_map(|exit| Some((xml::attribute(exit.node, "id")?, exit)));
        default = resolve(&by_id.collect(), reference);
        if default.is_none() {
            let reference = quoted(reference);
            return scope.reader.fail(
                gateway,
                format_args!(
                    "has the default flow {reference}, which is not one of its outgoing flows"
                ),
            );
        }
    }
    // BPMN gives a condition on the default flow no meaning.
    for exit in exits
        .iter()
        .filter(|exit| default.is_none_or(|default| default.node != exit.node))
    {
        if exit.condition.is_none() && exits.len() > 1 {
            scope.reader.problem(exit.node, "leaves an exclusive gateway and has no condition; add one, or make it the gateway's default flow");
        }
        let compiled = exit
            .condition
            .and_then(|node| condition(scope.reader, node));
        if let Some(index) = exit.index {
            scope.process.flows[index].condition = compiled;
        }
    }
    default?.index
}

fn refuse_choice(reader: &mut Reader, source: Supported, exits: &[Exit]) {
    for condition in exits.iter().filter_map(|exit| exit.condition) {
        reader.problem(condition, "has a condition but does not leave an exclusive gateway, which is not supported yet; add a gateway");
    }
    if source.family == Family::Activity
        && exits.len() > 1
        && xml::attribute(source.node, "default").is_some()
    {
        reader.problem(source.node, "has a default flow but is no gateway, which is not supported yet; add an exclusive gateway");
    }
}

fn condition(reader: &mut Reader, node: Node) -> Option<Expression> {
    let text = xml::text(node);
    if let Some(source) = text.strip_prefix('=') {
        return values::feel(reader, node, "condition", source);
    }
    values::refuse_juel(reader, node, &text)?;
    let advice = "write it in FEEL, starting with \"=\", like =total > 100";
    let text = quoted(&text);
    match xml::attribute(node, "language").filter(|name| !name.to_lowercase().contains("feel")) {
        Some(language) => reader.fail(
            node,
            format_args!(
                "has a condition in the language {}, which is not supported yet; {advice}",
                quoted(language)
            ),
        ),
        None => reader.fail(
            node,
            format_args!("has the condition {text}, which is not an expression; {advice}"),
        ),
    }
}
