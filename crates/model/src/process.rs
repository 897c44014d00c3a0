//! A compiled process: what the engine runs.

use std::collections::HashMap;
use std::sync::Arc;

use weirgate_feel::Expression;

/// A position in [`Process::elements`]. Never stored: stored rows name elements by id.
pub type ElementIndex = usize;
/// A position in [`Process::flows`].
pub type FlowIndex = usize;

#[derive(Debug)]
pub struct Process {
    pub id: Arc<str>,
    pub name: Option<String>,
    pub version_tag: Option<String>,
    /// The flow nodes of every scope.
    pub elements: Vec<Element>,
    pub flows: Vec<Flow>,
    /// The start event without a trigger.
    pub start: Option<ElementIndex>,
    pub message_starts: Vec<MessageStart>,
    pub timer_starts: Vec<TimerStart>,
    pub by_id: HashMap<Arc<str>, ElementIndex>,
}

impl Process {
    pub fn element(&self, id: &str) -> Option<&Element> {
        self.by_id.get(id).map(|&index| &self.elements[index])
    }
}

#[derive(Debug)]
pub struct MessageStart {
    pub element: ElementIndex,
    pub message: String,
}

/// A date or a cycle.
#[derive(Debug)]
pub struct TimerStart {
    pub element: ElementIndex,
    pub text: String,
    pub timer: crate::Timer,
}

#[derive(Debug)]
pub struct Element {
    pub id: Arc<str>,
    pub name: Option<String>,
    /// The XML name, such as `serviceTask`.
    pub tag: &'static str,
    pub kind: Kind,
    /// The subprocess that it lies directly in.
    pub scope: Option<ElementIndex>,
    pub incoming: Vec<FlowIndex>,
    /// In the order in which the sequence flows stand in the file.
    pub outgoing: Vec<FlowIndex>,
    pub boundaries: Vec<ElementIndex>,
    pub inputs: Vec<Mapping>,
    pub outputs: Vec<Mapping>,
}

impl Element {
    pub fn is_join(&self) -> bool {
        matches!(self.kind, Kind::Parallel) && self.incoming.len() > 1
    }

    /// It sends a token along each of several flows.
    pub fn is_split(&self) -> bool {
        !matches!(self.kind, Kind::Exclusive { .. }) && self.outgoing.len() > 1
    }
}

#[derive(Debug)]
pub enum Kind {
    /// Start events, plain end and throw events, manual and untyped tasks.
    PassThrough,
    /// Service and send tasks, and message throw and end events.
    Job(JobDefinition),
    Exclusive {
        default: Option<FlowIndex>,
    },
    Parallel,
    Subprocess {
        start: ElementIndex,
    },
    /// Intermediate catch events and receive tasks.
    Catch(Trigger),
    Boundary {
        trigger: Trigger,
        interrupting: bool,
    },
    ErrorEnd {
        code: Attribute,
    },
    TerminateEnd,
    /// Ends the path of an error boundary event, and hands the token back to the activity that failed.
    HandlerEnd {
        activity: ElementIndex,
        verdict: Verdict,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// Run it again, at most so many times in a row.
    Retry {
        repeats: u32,
    },
    Skip,
}

#[derive(Debug)]
pub struct JobDefinition {
    pub queue: Attribute,
    /// A literal is a whole number: the reader has checked it.
    pub retries: Attribute,
    pub headers: Vec<(String, String)>,
}

#[derive(Debug)]
pub enum Trigger {
    Timer(TimerKind, Attribute),
    Message {
        name: Attribute,
        key: Attribute,
    },
    /// Boundary events only. Without a code it catches every error.
    Error {
        code: Option<String>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TimerKind {
    Date,
    Duration,
    Cycle,
}

#[derive(Debug)]
pub struct Flow {
    pub id: Arc<str>,
    pub target: ElementIndex,
    pub condition: Option<Expression>,
}

#[derive(Debug)]
pub struct Mapping {
    pub source: Attribute,
    /// The target split at its dots; never empty.
    pub target: Vec<String>,
}

/// A value in a model: FEEL when it starts with `=`, otherwise text.
#[derive(Debug)]
pub enum Attribute {
    Literal(String),
    Feel(Expression),
}
