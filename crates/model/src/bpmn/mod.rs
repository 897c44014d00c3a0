//! Compiles the processes of a BPMN document.
//!
//! Code takes the XML elements that it understands through [`Reader`], which notes them as read.
//! `unread` then refuses whatever is left and not known to be inert. So nothing is ignored by
//! accident, and supporting one more element means reading it: start at `NODES` in `scope`.

mod boundaries;
mod events;
mod flows;
mod handlers;
mod reader;
mod scope;
mod tasks;
mod triggers;
mod unread;
mod values;

use std::collections::HashMap;

use roxmltree::Document;

use crate::problem::quoted;
use crate::{Problem, Process, xml};
use reader::Reader;

const BPMN: &str = "http://www.omg.org/spec/BPMN/20100524/MODEL";
const ZEEBE: &str = "http://camunda.org/schema/zeebe/1.0";
/// Each process is stored with its whole file.
const MAX_STORED_BYTES: usize = 64 << 20;

type Node<'a> = roxmltree::Node<'a, 'a>;

pub(crate) fn read(document: &Document) -> Result<Vec<Process>, Vec<Problem>> {
    let definitions = document.root_element();
    if !definitions.has_tag_name((BPMN, "definitions")) {
        let before = &document.input_text()[..definitions.range().start];
        return Err(vec![Problem::after(before, not_bpmn(definitions))]);
    }
    let mut reader = Reader::new(definitions);
    let processes = processes_to_deploy(&mut reader, definitions)
        .into_iter()
        .map(|node| process(&mut reader, node))
        .collect();
    if reader.report.is_empty() {
        Ok(processes)
    } else {
        Err(reader.report.into_problems(document.input_text()))
    }
}

fn not_bpmn(root: Node) -> String {
    let namespace = root.tag_name().namespace().unwrap_or_default();
    if namespace.contains("omg.org/spec/DMN/") {
        return "DMN files are not supported yet".to_owned();
    }
    format!(
        "the file is not BPMN 2.0: its root element is {} in the namespace {}, not \"definitions\" in \"{BPMN}\"",
        quoted(root.tag_name().name()),
        quoted(namespace)
    )
}

/// The executable processes. Without any, the others are checked, so that one run shows all that
/// a drawing lacks.
fn processes_to_deploy<'a>(reader: &mut Reader<'a>, definitions: Node<'a>) -> Vec<Node<'a>> {
    let (executable, mut drawings): (Vec<Node>, Vec<Node>) = reader
        .children(definitions, (BPMN, "process"))
        .into_iter()
        .partition(|&node| reader.flag(node, "isExecutable", false));
    let fitting = MAX_STORED_BYTES / definitions.document().input_text().len();
    if let Some(&node) = executable.get(fitting) {
        reader.problem(
            node,
            format_args!("is too many for a file of this size, which may have {fitting} executable processes; split the file"),
        );
    }
    if !executable.is_empty() {
        return executable;
    }
    let first = drawings.first().copied();
    drawings.retain(|&node| xml::elements(node).any(scope::is_content));
    match drawings.first().copied().or(first) {
        Some(node) => reader.problem(
            node,
            "is not executable, and the file has no process that is; set isExecutable=\"true\" on each process to deploy",
        ),
        None => reader.problem(definitions, "has no process; add one with isExecutable=\"true\""),
    }
    drawings
}

fn process<'a>(reader: &mut Reader<'a>, node: Node<'a>) -> Process {
    let mut process = Process {
        id: reader.id(node),
        name: xml::attribute(node, "name").map(str::to_owned),
        version_tag: reader
            .extension(node, "versionTag")
            .and_then(|tag| reader.short(tag, "version tag", xml::attribute(tag, "value")?))
            .map(str::to_owned),
        elements: Vec::new(),
        flows: Vec::new(),
        start: None,
        message_starts: Vec::new(),
        timer_starts: Vec::new(),
        by_id: HashMap::new(),
    };
    process.start = scope::read(reader, &mut process, node, None, 0);
    unread::refuse(reader, node);
    process
}

/// The local name of an element of the BPMN namespace.
fn bpmn_tag<'a>(node: Node<'a>) -> Option<&'a str> {
    (node.tag_name().namespace() == Some(BPMN)).then(|| node.tag_name().name())
}
