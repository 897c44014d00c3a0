//! The state of reading one file: what has been read, ids, references and problems.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt::Display;
use std::sync::Arc;

use roxmltree::NodeId;

use super::{BPMN, Node, ZEEBE, bpmn_tag};
use crate::problem::{Report, clipped, quoted};
use crate::{MAX_MODEL_BYTES, MAX_NAME_BYTES, xml};

#[derive(Clone, Copy)]
pub enum Mark {
    /// Understood, though its children may not be.
    Read,
    /// Refused as a whole: there is nothing to add about its children.
    Dismissed,
}

pub struct Reader<'a> {
    pub report: Report,
    marks: HashMap<NodeId, Mark>,
    /// The top-level elements, which references may name, by id.
    shared: HashMap<&'a str, Node<'a>>,
    ids: HashMap<&'a str, Node<'a>>,
    /// Each reference compiles its target anew, so a small file could stand for a huge one.
    referenced_bytes: usize,
    /// How many expressions have been evaluated.
    pub evaluations: usize,
}

impl<'a> Reader<'a> {
    pub fn new(definitions: Node<'a>) -> Reader<'a> {
        let mut reader = Reader {
            report: Report::default(),
            marks: HashMap::new(),
            shared: HashMap::new(),
            ids: HashMap::new(),
            referenced_bytes: 0,
            evaluations: 0,
        };
        for node in xml::elements(definitions).filter(|&node| bpmn_tag(node).is_some()) {
            if let Some(id) = xml::attribute(node, "id") {
                reader.claim(id, node);
                reader.shared.entry(id).or_insert(node);
            }
        }
        reader
    }

    /// Reports `text` at `node`, as the rest of a sentence about the element that holds it.
    pub fn problem(&mut self, node: Node, text: impl Display) {
        let subject = subject(node);
        let tag = clipped(subject.tag_name().name());
        let id = xml::attribute(subject, "id").filter(|id| id.len() <= MAX_NAME_BYTES);
        let message = match id {
            Some(id) => format!("{tag} {} {text}", quoted(id)),
            None => format!("{tag} {text}"),
        };
        self.report.add(node.range().start, id, message);
    }

    /// Reports a problem where a value was expected.
    pub fn fail<T>(&mut self, node: Node, text: impl Display) -> Option<T> {
        self.problem(node, text);
        None
    }

    pub fn unsupported(&mut self, node: Node, feature: impl Display) {
        self.problem(
            node,
            format_args!("has {feature}, which is not supported yet"),
        );
    }

    pub fn mark(&mut self, node: Node, mark: Mark) {
        self.marks.insert(node.id(), mark);
    }

    pub fn mark_of(&self, node: Node) -> Option<Mark> {
        self.marks.get(&node.id()).copied()
    }

    pub fn children(&mut self, node: Node<'a>, name: (&str, &str)) -> Vec<Node<'a>> {
        let found = node.children().filter(|child| child.has_tag_name(name));
        found
            .inspect(|&child| self.mark(child, Mark::Read))
            .collect()
    }

    /// The BPMN child of this name.
    pub fn child(&mut self, node: Node<'a>, name: &str) -> Option<Node<'a>> {
        let found = self.children(node, (BPMN, name));
        self.only(found)
    }

    /// The `zeebe:` extension element of this name.
    pub fn extension(&mut self, node: Node<'a>, name: &str) -> Option<Node<'a>> {
        let holder = self.child(node, "extensionElements")?;
        let found = self.children(holder, (ZEEBE, name));
        self.only(found)
    }

    fn only(&mut self, found: Vec<Node<'a>>) -> Option<Node<'a>> {
        for &extra in found.iter().skip(1) {
            self.problem(
                extra,
                format_args!("has more than one {}; keep one", extra.tag_name().name()),
            );
            self.mark(extra, Mark::Dismissed);
        }
        found.first().copied()
    }

    pub fn flag(&mut self, node: Node, name: &str, default: bool) -> bool {
        match xml::attribute(node, name) {
            None => default,
            Some("true" | "1") => true,
            Some("false" | "0") => false,
            Some(other) => {
                self.problem(
                    node,
                    format_args!("has {name}={}; write true or false", quoted(other)),
                );
                default
            }
        }
    }

    /// `text`, if it is short enough for a name.
    pub fn short<'t>(&mut self, node: Node, what: &str, text: &'t str) -> Option<&'t str> {
        if text.len() > MAX_NAME_BYTES {
            let text = quoted(text);
            return self.fail(
                node,
                format_args!(
                    "has the {what} {text}, which is over {MAX_NAME_BYTES} bytes long; shorten it"
                ),
            );
        }
        Some(text)
    }

    /// The checked id; empty after a problem.
    pub fn id(&mut self, node: Node<'a>) -> Arc<str> {
        let Some(id) = xml::attribute(node, "id") else {
            self.problem(node, "has no id; add one");
            return Arc::default();
        };
        self.claim(id, node);
        self.short(node, "id", id).unwrap_or_default().into()
    }

    fn claim(&mut self, id: &'a str, node: Node<'a>) {
        match self.ids.entry(id) {
            Entry::Vacant(entry) => _ = entry.insert(node),
            Entry::Occupied(entry) if *entry.get() == node => {}
            Entry::Occupied(entry) => {
                let other = clipped(entry.get().tag_name().name());
                self.problem(
                    node,
                    format_args!(
                        "has the same id as another element ({other}); ids must be unique"
                    ),
                );
            }
        }
    }

    /// The top-level element that `reference` names. Its tag must end with `kind`.
    pub fn follow(&mut self, from: Node, reference: &str, kind: &str) -> Option<Node<'a>> {
        let target = resolve(&self.shared, reference);
        let Some(target) = target.filter(|target| target.tag_name().name().ends_with(kind)) else {
            let reference = quoted(reference);
            return self.fail(
                from,
                format_args!("refers to the {kind} {reference}, which the file does not define"),
            );
        };
        self.referenced_bytes = self.referenced_bytes.saturating_add(target.range().len());
        if self.referenced_bytes > MAX_MODEL_BYTES {
            return self.fail(target, format_args!("takes the model past {MAX_MODEL_BYTES} bytes, since it counts once for each reference to it"));
        }
        Some(target)
    }
}

/// Looks up a reference, which some tools write with a namespace prefix.
pub fn resolve<T: Copy>(by_id: &HashMap<&str, T>, reference: &str) -> Option<T> {
    by_id
        .get(reference)
        .or_else(|| by_id.get(reference.split_once(':')?.1))
        .copied()
}

/// The element that a person sees in a modeler: the task, for one of its mappings.
pub fn subject(node: Node) -> Node {
    let stands_alone = |node: &Node| {
        let container = node.parent_element().and_then(bpmn_tag);
        matches!(container, Some("definitions" | "process" | "subProcess"))
            && bpmn_tag(*node).is_some_and(|tag| {
                tag != "extensionElements"
                    && !tag.ends_with("LoopCharacteristics")
                    && !tag.ends_with("putAssociation")
            })
    };
    node.ancestors().find(stands_alone).unwrap_or(node)
}
