//! The row of a step: one active element of an instance. The instance's own scope is a step too.

use minicbor::{Decode, Encode};

use crate::data::{Cell, Column, Content, Key, Packed, Row, Span, TableSpec, Text};
use crate::hospital::Actor;
use crate::hospital::recovery::Mended;

/// The ids from the instance down to a step.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
#[cbor(transparent)]
pub struct Path(#[n(0)] Vec<i64>);

impl Path {
    pub fn root(instance: i64) -> Self {
        Self(vec![instance])
    }

    pub fn instance(&self) -> i64 {
        self.0[0]
    }

    pub fn id(&self) -> i64 {
        self.0[self.0.len() - 1]
    }

    pub fn is_root(&self) -> bool {
        self.0.len() == 1
    }

    pub(super) fn child(&self, id: i64) -> Self {
        Self([&self.0[..], &[id]].concat())
    }

    pub(super) fn parent(&self) -> Self {
        assert!(!self.is_root());
        Self(self.0[..self.0.len() - 1].into())
    }

    /// The ids of the step and of the scopes around it, innermost first.
    pub(super) fn outward(&self) -> impl Iterator<Item = i64> {
        self.0.iter().rev().copied()
    }

    /// Likewise their keys.
    pub(super) fn keys_outward(&self) -> impl Iterator<Item = Key> {
        let parents = self.outward().skip(1).chain([0]);
        self.outward().zip(parents).map(|(id, parent)| {
            Packed::new()
                .int(self.instance())
                .int(parent)
                .int(id)
                .into()
        })
    }

    pub(super) fn key(&self) -> Key {
        self.keys_outward().next().expect("a path is not empty")
    }

    /// Starts the key of what this step holds: inner steps, variables and tokens.
    pub(super) fn scope(&self) -> Packed {
        Packed::new().int(self.instance()).int(self.id())
    }
}

/// A step as jobs and faults name it.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Place {
    #[n(0)]
    pub step: Path,
    #[n(1)]
    pub element: Text,
    #[n(2)]
    pub process: Text,
    #[n(3)]
    pub version: u32,
    #[n(4)]
    pub definition: i64,
}

#[derive(Debug, Clone, Encode, Decode)]
pub struct Step {
    #[n(0)]
    pub path: Path,
    #[n(1)]
    pub element: Text,
    #[n(2)]
    pub started: i64,
    #[n(3)]
    pub phase: Phase,
    /// Of a scope: its steps, and the tokens on their way to one.
    #[n(4)]
    pub active: u32,
    #[n(5)]
    pub has_locals: bool,
    /// False until the step has a row. One that never waits gets none.
    #[n(6)]
    pub has_row: bool,
    #[n(7)]
    pub waits: Vec<Wait>,
    #[n(8)]
    pub job: Option<i64>,
    #[n(9)]
    pub fault: Option<i64>,
    /// A recovery retried it, and it has had no fault since.
    #[n(10)]
    pub mended: Option<Box<Mended>>,
    /// The variables of a result or message that it has received, but not yet written.
    #[n(11)]
    pub kept: Option<Content>,
    /// They travel with the token.
    #[n(12)]
    pub repeats: Vec<Repeat>,
}

/// How often in a row error handlers have had an activity run again.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Repeat {
    #[n(0)]
    pub(super) activity: Text,
    #[n(1)]
    pub(super) count: u32,
    /// The latest that was caught on it.
    #[n(2)]
    pub(super) error: Text,
}

#[derive(Debug, Clone, Encode, Decode)]
pub enum Phase {
    /// Its input mappings and expressions are next.
    #[n(0)]
    Entering,
    #[n(1)]
    Waiting,
    /// Its output mappings and outgoing flows are next.
    #[n(2)]
    Leaving,
    /// The steps inside it are being ended.
    #[n(3)]
    Terminating(#[n(0)] Then, #[n(1)] Actor),
    /// A boundary event of this activity, whose timer or message came but could not be delivered.
    #[n(4)]
    Undelivered(#[n(0)] Path),
}

/// What follows once a terminating step is empty.
#[derive(Debug, Clone, Encode, Decode)]
pub enum Then {
    /// Nothing: the scope around it is ending too, or the instance is cancelled.
    #[n(0)]
    Vanish,
    /// This boundary event, or the step that it went back to, goes on in its place.
    #[n(1)]
    Boundary(#[n(0)] Path),
    /// It completes, after a terminate end event.
    #[n(2)]
    Complete,
}

#[derive(Debug, Clone, Encode, Decode)]
pub struct Wait {
    /// The catch or boundary event.
    #[n(0)]
    pub element: Text,
    /// Completes the key of its row among the timers or subscriptions.
    #[n(1)]
    pub sequence: i64,
    #[n(2)]
    pub awaited: Awaited,
}

#[derive(Debug, Clone, Encode, Decode)]
pub enum Awaited {
    #[n(0)]
    Timer {
        #[n(0)]
        due: i64,
        /// The date, duration or cycle as it was when the wait opened.
        #[n(1)]
        rule: Text,
        #[n(2)]
        opened: i64,
        #[n(3)]
        fired: u32,
    },
    #[n(1)]
    Message {
        #[n(0)]
        name: Text,
        #[n(1)]
        key: Text,
    },
}

impl Step {
    /// An instance's rows in any table that keys them by instance first.
    pub fn span_of(instance: i64) -> Span {
        Packed::new().int(instance).span()
    }

    pub(super) fn new(path: Path, element: Text, started: i64) -> Self {
        Self {
            path,
            element,
            started,
            phase: Phase::Entering,
            active: 0,
            has_locals: false,
            has_row: false,
            waits: Vec::new(),
            job: None,
            fault: None,
            mended: None,
            kept: None,
            repeats: Vec::new(),
        }
    }
}

impl Row for Step {
    const TABLE: &TableSpec = &TableSpec::packed("steps").columns(&[Column::Bytes("element")]);

    fn cell(&self, _: usize) -> Cell<'_> {
        Cell::text((!self.path.is_root()).then_some(&self.element))
    }

    fn key(&self) -> Key {
        self.path.key()
    }

    fn heap(&self) -> usize {
        64 + self.waits.len() * 192
            + self.repeats.len() * 512
            + self.kept.as_ref().map_or(0, Content::heap)
    }
}
