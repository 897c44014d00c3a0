//! The flow nodes of a process or subprocess.

use std::collections::{HashMap, HashSet};

use super::reader::{Mark, Reader, resolve};
use super::{Node, boundaries, bpmn_tag, events, flows, handlers, tasks, unread, values};
use crate::problem::quoted;
use crate::{Element, ElementIndex, Kind, MessageStart, Process, Timer, TimerStart, xml};

const MAX_SUBPROCESS_DEPTH: usize = 64;
const MAX_TIMER_STARTS: usize = 100;

/// Gives `None` only for an element that is refused, then or by `unread`.
type ReadKind = for<'a> fn(&mut Scope<'_, 'a>, Node<'a>) -> Option<Kind>;

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Activity,
    Event,
    Gateway,
}

/// The supported flow nodes.
const NODES: &[(&str, Family, ReadKind)] = &[
    ("startEvent", Family::Event, events::start),
    ("endEvent", Family::Event, events::end),
    ("intermediateThrowEvent", Family::Event, events::throw),
    ("intermediateCatchEvent", Family::Event, events::catch),
    ("boundaryEvent", Family::Event, events::boundary),
    ("task", Family::Activity, |_, _| Some(Kind::PassThrough)),
    ("manualTask", Family::Activity, |_, _| {
        Some(Kind::PassThrough)
    }),
    ("serviceTask", Family::Activity, tasks::service),
    ("sendTask", Family::Activity, tasks::service),
    ("scriptTask", Family::Activity, tasks::script_or_rule),
    ("businessRuleTask", Family::Activity, tasks::script_or_rule),
    ("receiveTask", Family::Activity, tasks::receive),
    ("subProcess", Family::Activity, subprocess),
    ("exclusiveGateway", Family::Gateway, |_, _| {
        Some(Kind::Exclusive { default: None })
    }),
    ("parallelGateway", Family::Gateway, |_, _| {
        Some(Kind::Parallel)
    }),
];

/// A flow node that references may name.
#[derive(Clone, Copy)]
pub enum Member<'a> {
    Supported(Supported<'a>),
    /// Refused already, so that nothing more is said about what touches it.
    Unsupported,
}

#[derive(Clone, Copy)]
pub struct Supported<'a> {
    pub node: Node<'a>,
    pub index: ElementIndex,
    pub family: Family,
}

pub struct Scope<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    pub process: &'r mut Process,
    subprocess: Option<ElementIndex>,
    /// 0 for the process itself.
    pub depth: usize,
    /// In the order of the file.
    pub nodes: Vec<Supported<'a>>,
    members: HashMap<&'a str, Member<'a>>,
    /// The element whose kind is being read.
    current: ElementIndex,
    start: Option<ElementIndex>,
    start_messages: HashSet<String>,
}

/// Adds the contents of `container` to `process`, and gives its start event without a trigger.
pub fn read<'a>(
    reader: &mut Reader<'a>,
    process: &mut Process,
    container: Node<'a>,
    subprocess: Option<ElementIndex>,
    depth: usize,
) -> Option<ElementIndex> {
    let mut scope = Scope {
        reader,
        process,
        subprocess,
        depth,
        nodes: Vec::new(),
        members: HashMap::new(),
        current: 0,
        start: None,
        start_messages: HashSet::new(),
    };
    let contents = || xml::elements(container).filter(|&node| is_content(node));
    for node in contents().filter(|&node| bpmn_tag(node) != Some("sequenceFlow")) {
        if scope.reader.report.is_full() {
            return None;
        }
        let member = scope
            .add(node)
            .map_or(Member::Unsupported, Member::Supported);
        if let Some(id) = xml::attribute(node, "id") {
            scope.members.entry(id).or_insert(member);
        }
    }
    flows::connect(&mut scope, container);
    boundaries::attach(&mut scope);
    handlers::bind(&mut scope);
    if !contents().any(|node| bpmn_tag(node) == Some("startEvent")) {
        scope
            .reader
            .problem(container, "has no start event; add one");
    }
    scope.start
}

pub fn is_content(node: Node) -> bool {
    bpmn_tag(node).is_some_and(|tag| !unread::is_inert(tag))
}

impl<'a> Scope<'_, 'a> {
    fn add(&mut self, node: Node<'a>) -> Option<Supported<'a>> {
        let &(tag, family, read_kind) =
            NODES.iter().find(|(tag, ..)| bpmn_tag(node) == Some(tag))?;
        self.reader.mark(node, Mark::Read);
        let id = self.reader.id(node);
        let (inputs, outputs) = match family {
            Family::Gateway => Default::default(),
            Family::Activity | Family::Event => values::mappings(self.reader, node),
        };
        if family == Family::Activity {
            tasks::refuse_activity_options(self.reader, node);
        }
        let index = self.process.elements.len();
        self.process.by_id.insert(id.clone(), index);
        // It takes its place before its kind is known, ahead of the contents of a subprocess.
        self.process.elements.push(Element {
            id,
            name: xml::attribute(node, "name").map(str::to_owned),
            tag,
            kind: Kind::PassThrough,
            scope: self.subprocess,
            incoming: Vec::new(),
            outgoing: Vec::new(),
            boundaries: Vec::new(),
            inputs,
            outputs,
        });
        self.current = index;
        if let Some(kind) = read_kind(self, node) {
            self.process.elements[index].kind = kind;
        }
        let supported = Supported {
            node,
            index,
            family,
        };
        self.nodes.push(supported);
        Some(supported)
    }

    /// The flow node of this scope that an attribute of `node` names.
    pub fn member(&mut self, node: Node, attribute: &str) -> Option<Supported<'a>> {
        let Some(reference) = xml::attribute(node, attribute) else {
            return self.reader.fail(
                node,
                format_args!("has no {attribute}; connect it or remove it"),
            );
        };
        match resolve(&self.members, reference) {
            Some(Member::Supported(member)) => Some(member),
            Some(Member::Unsupported) => None,
            None => self.reader.fail(node, format_args!(
                "has the {attribute} {}, which is no activity, event or gateway directly in the same process or subprocess",
                quoted(reference)
            )),
        }
    }

    pub fn add_start(&mut self, node: Node) {
        if self.start.replace(self.current).is_some() {
            self.reader.problem(node, "is a second start event without a trigger; keep one, and split the flow with a gateway");
        }
    }

    pub fn add_timer_start(&mut self, node: Node, text: String, timer: Timer) {
        if self.process.timer_starts.len() == MAX_TIMER_STARTS {
            let cause =
                format_args!("is one of over {MAX_TIMER_STARTS} timer start events; use schedules");
            self.reader.problem(node, cause);
        }
        self.process.timer_starts.push(TimerStart {
            element: self.current,
            text,
            timer,
        });
    }

    pub fn add_message_start(&mut self, node: Node, message: String) {
        if !self.start_messages.insert(message.clone()) {
            let message = quoted(&message);
            self.reader.problem(
                node,
                format_args!(
                    "waits for the message {message}, as another start event does; keep one"
                ),
            );
        }
        self.process.message_starts.push(MessageStart {
            element: self.current,
            message,
        });
    }
}

fn subprocess<'a>(scope: &mut Scope<'_, 'a>, node: Node<'a>) -> Option<Kind> {
    let refusal = if scope.reader.flag(node, "triggeredByEvent", false) {
        "is an event subprocess, which is not supported yet".to_owned()
    } else if scope.depth == MAX_SUBPROCESS_DEPTH {
        format!("is nested too deeply; subprocesses may have {MAX_SUBPROCESS_DEPTH} levels")
    } else {
        let start = read(
            scope.reader,
            scope.process,
            node,
            Some(scope.current),
            scope.depth + 1,
        )?;
        return Some(Kind::Subprocess { start });
    };
    scope.reader.mark(node, Mark::Dismissed);
    scope.reader.fail(node, refusal)
}
