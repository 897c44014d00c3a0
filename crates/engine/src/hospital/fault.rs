//! The row of a fault.

use minicbor::{Decode, Encode};
use weirgate_api::{FaultCategory, FaultState, FaultType};

use super::recovery::Mended;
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

impl Kind {
    pub fn as_type(self) -> FaultType {
        match self {
            Self::System => FaultType::System,
            Self::Business => FaultType::Business,
            Self::Expression => FaultType::Expression,
            Self::LapsedLease => FaultType::LapsedLease,
        }
    }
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
    #[n(8)]
    pub cohort: i64,
    #[n(9)]
    pub signature: Text,
    #[n(10)]
    pub worker: Option<Text>,
    #[n(11)]
    pub target: Option<Text>,
    /// Of the instance, or the key of a plain job.
    #[n(12)]
    pub business_key: Option<Text>,
    #[n(13)]
    pub policy: Option<Text>,
    /// The recovery after which the work failed again.
    #[n(14)]
    pub after: Option<Mended>,
    /// Why the policy could not do what it says.
    #[n(15)]
    pub policy_problem: Option<Text>,
    /// The subscription that failed, and the position of the event.
    #[n(20)]
    pub event: Option<(Text, i64)>,
    /// How many faults have led to it, each through a subscription to the one before.
    #[n(16)]
    pub earlier_faults: Option<u8>,
    /// A row of the inbox was refused.
    #[n(17)]
    pub is_of_inbox: bool,
}

#[derive(Debug, Clone, Encode, Decode)]
pub struct Closing {
    #[n(0)]
    pub at: i64,
    #[n(1)]
    pub by: Text,
    #[n(2)]
    pub closure: Closure,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Encode, Decode)]
#[cbor(index_only)]
pub enum Closure {
    #[n(0)]
    RetriedAutomatically,
    #[n(1)]
    Retried,
    #[n(2)]
    Aborted,
    #[n(3)]
    Skipped,
    #[n(4)]
    Moved,
    #[n(5)]
    Rethrown,
    #[n(6)]
    WentBack,
}

impl Fault {
    pub fn state(&self) -> FaultState {
        self.outcome().0
    }

    pub fn category(&self) -> FaultCategory {
        self.outcome().1
    }

    fn outcome(&self) -> (FaultState, FaultCategory) {
        use FaultCategory::*;
        match self.closing.as_ref().map(|closing| closing.closure) {
            None => (FaultState::Open, NeedsRecovery),
            Some(Closure::RetriedAutomatically) => (FaultState::Retried, RetriedAutomatically),
            Some(Closure::Retried) => (FaultState::Retried, Recovered),
            Some(Closure::Moved) => (FaultState::Moved, NotRecoverable),
            Some(Closure::Rethrown) => (FaultState::Rethrown, Recovered),
            Some(Closure::Aborted) => (FaultState::Aborted, NotRecoverable),
            Some(Closure::Skipped) => (FaultState::Skipped, Recovered),
            Some(Closure::WentBack) => (FaultState::WentBack, Recovered),
        }
    }
}

const INDEXES: &[&str] = &["cohort", "instance", "business_key"];

impl Row for Fault {
    const TABLE: &TableSpec = &TableSpec::by_id("faults").indexes(INDEXES).columns(&[
        Column::Int("cohort"),
        Column::Int("raised"),
        Column::Int("instance"),
        Column::Bytes("business_key"),
        Column::Int("job"),
    ]);

    fn key(&self) -> Key {
        self.id.into()
    }

    fn cell(&self, column: usize) -> Cell<'_> {
        [
            Cell::Int(self.cohort),
            Cell::Int(self.raised),
            self.place
                .as_ref()
                .map_or(Cell::Null, |place| Cell::Int(place.step.instance())),
            Cell::text(self.business_key.as_deref()),
            self.job.map_or(Cell::Null, Cell::Int),
        ][column]
    }

    fn heap(&self) -> usize {
        self.attempts
            .iter()
            .map(|attempt| attempt.message.len() + 128)
            .sum::<usize>()
            + self.failure.message.len()
            + self.signature.len()
    }
}

history_table!(Fault, "closed_faults", INDEXES);
