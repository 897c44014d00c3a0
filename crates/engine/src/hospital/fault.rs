//! The row of a fault.

use minicbor::{Decode, Encode};
use weirgate_api::FaultState;

use crate::data::{Cell, Column, Key, Row, TableSpec, Text, history_table};
use crate::limits::{MAX_MESSAGE_BYTES, MAX_NAME_BYTES, cut};
use crate::process::Place;
use crate::queue::Attempt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Encode, Decode)]
#[cbor(index_only)]
pub enum Kind {
    #[n(0)]
    System,
    #[n(1)]
    Business,
    #[n(2)]
    Expression,
    #[n(3)]
    LapsedLease,
}

#[derive(Debug, Clone, Encode, Decode)]
pub struct Failure {
    #[n(0)]
    pub kind: Kind,
    #[n(1)]
    pub code: Text,
    #[n(2)]
    pub message: Text,
}

impl Failure {
    pub(crate) fn new(kind: Kind, code: &str, message: &str) -> Self {
        Self {
            kind,
            code: cut(code, MAX_NAME_BYTES).into(),
            message: cut(message, MAX_MESSAGE_BYTES).into(),
        }
    }

    pub(crate) fn uncaught(code: &str, message: &str) -> Self {
        let separator = if message.is_empty() { "" } else { ": " };
        Self::new(
            Kind::Business,
            code,
            &format!("no error boundary event catches {code}{separator}{message}"),
        )
    }
}

/// The person or rule that ended work.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Actor {
    #[n(0)]
    pub by: Text,
    #[n(1)]
    pub reason: Option<Text>,
}

#[derive(Debug, Clone, Encode, Decode)]
pub struct Fault {
    #[n(0)]
    pub id: i64,
    #[n(1)]
    pub failure: Failure,
    #[n(2)]
    pub raised: i64,
    #[n(3)]
    pub attempts: Vec<Attempt>,
    #[n(4)]
    pub job: Option<i64>,
    #[n(5)]
    pub queue: Option<Text>,
    #[n(6)]
    pub place: Option<Place>,
    #[n(7)]
    pub closing: Option<Closing>,
}

#[derive(Debug, Clone, Encode, Decode)]
pub struct Closing {
    #[n(0)]
    pub at: i64,
    #[n(1)]
    pub by: Text,
    /// Otherwise the work was aborted.
    #[n(2)]
    pub retried: bool,
}

impl Fault {
    pub fn state(&self) -> FaultState {
        match &self.closing {
            None => FaultState::Open,
            Some(Closing { retried: true, .. }) => FaultState::Retried,
            Some(_) => FaultState::Aborted,
        }
    }

    /// How a state is written in the `state` column.
    pub fn state_cell(state: FaultState) -> Cell<'static> {
        Cell::Int(match state {
            FaultState::Open => 0,
            FaultState::Retried => 1,
            FaultState::Aborted => 2,
        })
    }
}

const INDEXES: &[&str] = &["code", "queue", "process", "instance"];

impl Row for Fault {
    const TABLE: &TableSpec = &TableSpec::by_id("faults").indexes(INDEXES).columns(&[
        Column::Int("state"),
        Column::Bytes("code"),
        Column::Bytes("queue"),
        Column::Bytes("process"),
        Column::Int("instance"),
    ]);

    fn key(&self) -> Key {
        self.id.into()
    }

    fn cell(&self, column: usize) -> Cell<'_> {
        [
            Self::state_cell(self.state()),
            Cell::text(Some(&self.failure.code)),
            Cell::text(self.queue.as_deref()),
            Cell::text(self.place.as_ref().map(|place| &*place.process)),
            self.place
                .as_ref()
                .map_or(Cell::Null, |place| Cell::Int(place.step.instance())),
        ][column]
    }

    fn heap(&self) -> usize {
        self.attempts
            .iter()
            .map(|attempt| attempt.message.len() + 128)
            .sum::<usize>()
            + self.failure.message.len()
    }
}

history_table!(Fault, "closed_faults", INDEXES);
