//! The log: every change of a record and every published event, in one order.

mod event;
mod publishing;

use minicbor::{Decode, Encode};

pub use self::event::{Edge, Event, OfRecord, Published, Subject};
pub use self::publishing::check;
pub(crate) use self::publishing::{check_type, publish, publish_own};
use crate::data::{Key, Row, TableSpec, Text};
use crate::hospital::{Failure, Kind};
use crate::rejection::{Handled, Stop};
use crate::tx::Tx;

/// The types of Weirgate's own events begin so.
pub const OWN_PREFIX: &str = "weirgate.";
/// How many times in a row an action may append an event that sets off the next action.
pub const MAX_DEPTH: u8 = 32;
/// Loops that branch would swell long before that depth. So one event may have only so many descendants beyond
/// [`SHALLOW`].
const MAX_DESCENDANTS: u32 = 10_000;
const SHALLOW: u8 = 2;

/// Positions are dense, and begin at 1.
#[derive(Debug, Clone, Copy, Default, Encode, Decode)]
pub struct Log {
    /// The position of the newest event.
    #[n(0)]
    pub head: i64,
    /// The watermark of all subscriptions that are caught up.
    #[n(1)]
    pub dispatched: i64,
    /// The events up to here are gone.
    #[n(2)]
    pub groomed: i64,
}

impl Row for Log {
    const TABLE: &TableSpec = &TableSpec::by_id("log");

    fn key(&self) -> Key {
        0.into()
    }
}

/// How an event descends from one that came from outside.
#[derive(Debug, Clone, Copy, Encode, Decode)]
pub struct Lineage {
    #[n(0)]
    pub origin: i64,
    #[n(1)]
    pub depth: u8,
}

impl Log {
    pub(crate) fn of(tx: &mut Tx) -> Handled<Self> {
        Ok(tx.get::<Self>(0)?.map(|log| *log).unwrap_or_default())
    }

    pub(crate) fn update(tx: &mut Tx, change: impl FnOnce(&mut Self)) -> Handled<Self> {
        let mut log = Self::of(tx)?;
        change(&mut log);
        Ok(*tx.put(log))
    }
}

/// Gives the event's position.
pub(crate) fn append(tx: &mut Tx, source: &Text, subject: Subject) -> Handled<i64> {
    let lineage = tx.lineage;
    if let Some(lineage) = lineage.filter(|lineage| lineage.depth > SHALLOW) {
        count_descendant(tx, lineage)?;
    }
    let position = Log::update(tx, |log| log.head += 1)?.head;
    tx.put(Event {
        position,
        at: tx.now(),
        source: source.clone(),
        subject,
        lineage,
        descendants: 0,
    });
    Ok(position)
}

fn count_descendant(tx: &mut Tx, Lineage { origin, depth }: Lineage) -> Handled {
    let first = tx.get::<Event>(origin)?;
    let limit = match &first {
        _ if depth > MAX_DEPTH => format!("a depth of {MAX_DEPTH}"),
        Some(first) if first.descendants >= MAX_DESCENDANTS => {
            format!("{MAX_DESCENDANTS} further events")
        }
        Some(first) => {
            tx.put(Event {
                descendants: first.descendants + 1,
                ..(**first).clone()
            });
            return Ok(());
        }
        None => return Ok(()),
    };
    let message = format!(
        "subscriptions feed themselves: event {origin} has led to {limit}; make the criteria exclude what the action writes"
    );
    Err(Stop::Failed(Failure::new(
        Kind::System,
        "SUBSCRIPTION_LOOP",
        &message,
    )))
}

/// The position of the last event before `time`.
///
/// It is found bit by bit, so that a search which waited for a row looks at the same rows again, though the log grew.
pub(crate) fn position_before(tx: &mut Tx, time: i64) -> Handled<i64> {
    let Log { groomed, head, .. } = Log::of(tx)?;
    let mut found = 0;
    for bit in (0..i64::BITS - head.leading_zeros()).rev() {
        let next = found | 1 << bit;
        if next <= groomed || (next <= head && tx.require::<Event>(next)?.at < time) {
            found = next;
        }
    }
    Ok(found)
}
