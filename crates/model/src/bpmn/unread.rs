//! Refuses what no other code has read, unless it has no bearing on how a process runs.

use super::reader::{Mark, Reader, subject};
use super::{BPMN, Node, ZEEBE, bpmn_tag, handlers};
use crate::problem::clipped;
use crate::xml;

const INERT_BPMN: &[&str] = &[
    "association",
    "auditing",
    "categoryValueRef",
    "correlationSubscription",
    "dataInput",
    "dataObject",
    "dataObjectReference",
    "dataOutput",
    "dataStoreReference",
    "documentation",
    "group",
    "humanPerformer",
    "incoming",
    "inputSet",
    "ioBinding",
    "ioSpecification",
    "laneSet",
    "monitoring",
    "operationRef",
    "outgoing",
    "outputSet",
    "performer",
    "potentialOwner",
    "property",
    "resourceRole",
    "sourceRef",
    "supportedInterfaceRef",
    "supports",
    "targetRef",
    "textAnnotation",
];

/// Inert themselves, but their children may not be.
const WRAPPERS: &[&str] = &[
    "dataInputAssociation",
    "dataOutputAssociation",
    "extensionElements",
];

/// The namespaces that tell some engine how to run a process. Other vendors' only describe it.
const ENGINES: &[(&str, &str)] = &[
    (ZEEBE, "zeebe"),
    ("http://activiti.org/bpmn", "activiti"),
    ("http://camunda.org/schema/1.0/bpmn", "camunda"),
    ("http://flowable.org/bpmn", "flowable"),
    ("http://operaton.org/schema/1.0/bpmn", "operaton"),
];

/// The elements and attributes of those namespaces that only describe.
const INERT_EXTENSIONS: &[&str] = &[
    "diagramRelationId",
    "historyLevel",
    "historyTimeToLive",
    "isStartableInTasklist",
    "modelerTemplate",
    "modelerTemplateIcon",
    "modelerTemplateVersion",
    "properties",
    "userTaskForm",
    "versionTag",
];

/// Modelers leave these behind when their last entry is removed.
const INERT_WHEN_EMPTY: &[&str] = &[
    "executionListeners",
    "inputOutput",
    "ioMapping",
    "linkedResources",
    "taskHeaders",
    "taskListeners",
];

pub fn is_inert(tag: &str) -> bool {
    INERT_BPMN.contains(&tag) || WRAPPERS.contains(&tag)
}

/// Reports everything in `node` that is neither read nor inert.
pub fn refuse(reader: &mut Reader, node: Node) {
    for name in engine_attributes(node) {
        reader.unsupported(node, name);
    }
    let is_extension = node.has_tag_name((BPMN, "extensionElements"));
    for child in xml::elements(node) {
        match (reader.mark_of(child), bpmn_tag(child)) {
            _ if reader.report.is_full() => return,
            (Some(Mark::Dismissed), _) => {}
            (Some(Mark::Read), _) => refuse(reader, child),
            (None, _) if is_extension => {
                handlers::refuse_unread(reader, child);
                if let Some(name) = engine_element(child) {
                    reader.unsupported(child, name);
                }
            }
            (None, Some(tag)) if WRAPPERS.contains(&tag) => refuse(reader, child),
            (None, Some(tag)) if INERT_BPMN.contains(&tag) => {}
            (None, Some(_)) if subject(child) == child => {
                reader.problem(child, "is not supported yet")
            }
            (None, Some(tag)) => reader.unsupported(child, clipped(tag)),
            (None, None) => {
                let name = engine_element(child).unwrap_or(clipped(child.tag_name().name()));
                reader.problem(child, format_args!("has {name} where it does not belong; check its prefix, and keep extensions in extensionElements"));
            }
        }
    }
}

/// Whether [`refuse`] will name an extension of `node`, which may be its way to say what it does.
pub fn has_extension<'a>(reader: &mut Reader<'a>, node: Node<'a>) -> bool {
    let extensions = reader
        .child(node, "extensionElements")
        .into_iter()
        .flat_map(xml::elements);
    let mut unread = extensions.filter(|&extension| reader.mark_of(extension).is_none());
    engine_attributes(node).next().is_some() || unread.any(|node| engine_element(node).is_some())
}

fn engine_attributes(node: Node) -> impl Iterator<Item = String> {
    node.attributes()
        .filter(|attribute| !matches!(attribute.value(), "" | "false"))
        .filter_map(|attribute| engine_name(attribute.namespace()?, attribute.name()))
}

fn engine_element(node: Node) -> Option<String> {
    let name = node.tag_name();
    if INERT_WHEN_EMPTY.contains(&name.name()) && node.first_element_child().is_none() {
        return None;
    }
    engine_name(name.namespace()?, name.name())
}

/// The usual prefixed name, if the extension has a meaning at run time.
fn engine_name(namespace: &str, name: &str) -> Option<String> {
    let (_, prefix) = ENGINES.iter().find(|(engine, _)| *engine == namespace)?;
    (!INERT_EXTENSIONS.contains(&name)).then(|| format!("{prefix}:{}", clipped(name)))
}
