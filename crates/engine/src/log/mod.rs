//! The log: every change of a record and every published event, in one order.

mod event;
pub(crate) mod feed;
mod lineage;
mod publishing;

use minicbor::{Decode, Encode};

pub use self::event::{Edge, Event, OfRecord, Published, Subject, Via};
pub use self::lineage::{Lineage, MAX_DEPTH};
pub use self::publishing::check;
pub(crate) use self::publishing::{check_type, publish, publish_own};
use crate::activity::{self, Totals};
use crate::data::{Key, Row, TableSpec, Text};
use crate::rejection::Handled;
use crate::tx::Tx;

/// The types of Weirgate's own events begin so.
pub const OWN_PREFIX: &str = "weirgate.";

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
    /// How many subscriptions there are to each type of the engine's own events.
    #[n(3)]
    pub audience: [i32; feed::TYPES.len()],
    /// When its totals last changed.
    #[n(4)]
    changed: i64,
}

impl Row for Log {
    const TABLE: &TableSpec = &TableSpec::by_id("log");

    fn key(&self) -> Key {
        0.into()
    }
}

impl Log {
    pub fn totals(&self) -> Totals {
        Totals {
            arrived: self.head.unsigned_abs(),
            backlog: self.head.abs_diff(self.dispatched),
            ..Totals::default()
        }
    }

    pub(crate) fn of(tx: &mut Tx) -> Handled<Self> {
        Ok(tx.get::<Self>(0)?.map(|log| *log).unwrap_or_default())
    }

    pub(crate) fn update(tx: &mut Tx, change: impl FnOnce(&mut Self)) -> Handled<Self> {
        let mut log = Self::of(tx)?;
        let before = log.totals();
        change(&mut log);
        if log.totals() != before {
            log.changed = activity::sample(tx, log.changed, || (activity::Subject::Log, before));
        }
        Ok(*tx.put(log))
    }
}

/// Gives the event's position.
pub(crate) fn append(tx: &mut Tx, source: &Text, subject: Subject) -> Handled<i64> {
    let lineage = tx.lineage;
    // What only tells of a change that has been made cannot be refused.
    if let Some(lineage) = lineage.filter(|_| !subject.is_own() && !subject.is_linked_change()) {
        lineage.extend(tx)?;
    }
    let position = Log::update(tx, |log| log.head += 1)?.head;
    tx.purge.appended += 1;
    tx.put(Event {
        lineage,
        ..Event::new(position, tx.now(), source.clone(), subject)
    });
    Ok(position)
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
