//! What a recovery has selected, and what became of each item and round.

use minicbor::{Decode, Encode};
use weirgate_api::{Id, ItemOutcome, RecoveryBatch, RecoveryItem, Time};

use super::{Counts, position_of};
use crate::data::{Key, Packed, Row, Span, TableSpec};

const OUTCOMES: [ItemOutcome; 5] = [
    ItemOutcome::Remaining,
    ItemOutcome::Done,
    ItemOutcome::Skipped,
    ItemOutcome::Refused,
    ItemOutcome::FailedAgain,
];

/// The mark on work that a recovery has retried, by which a new fault finds its item.
#[derive(Debug, Clone, Copy, Encode, Decode)]
pub struct Mended {
    #[n(0)]
    pub recovery: i64,
    #[n(1)]
    pub(super) position: u64,
    #[n(2)]
    pub(super) round: u64,
}

/// Neighbouring items of a selection.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Portion {
    #[n(0)]
    recovery: i64,
    /// Of the first item.
    #[n(1)]
    position: u64,
    /// Positions in [`OUTCOMES`].
    #[cbor(n(2), with = "minicbor::bytes")]
    outcomes: Vec<u8>,
    /// Each fault's id less the one before, which mostly fits into a byte.
    #[n(3)]
    gaps: Vec<i64>,
}

impl Portion {
    /// This is also the most that one slice acts on.
    pub const ITEMS: u64 = 256;

    pub(super) fn new(recovery: i64, position: u64, faults: &[i64]) -> Self {
        let earlier = [0].iter().chain(faults);
        Self {
            recovery,
            position,
            outcomes: vec![0; faults.len()],
            gaps: faults
                .iter()
                .zip(earlier)
                .map(|(id, earlier)| id - earlier)
                .collect(),
        }
    }

    /// Of the portion that holds this position.
    pub fn key_of(recovery: i64, position: u64) -> Key {
        row_key(recovery, position - position % Self::ITEMS)
    }

    pub fn items(&self) -> impl Iterator<Item = RecoveryItem> {
        let mut fault = 0;
        let items = self.gaps.iter().zip(&self.outcomes).zip(self.position..);
        items.map(move |((gap, outcome), position)| {
            fault += gap;
            RecoveryItem {
                position,
                fault: Id(fault),
                outcome: OUTCOMES[usize::from(*outcome)],
            }
        })
    }

    /// A step can fail again before its item is marked as done, and that outcome stands.
    pub(super) fn mark(&mut self, position: u64, outcome: ItemOutcome) {
        let mark = &mut self.outcomes[(position - self.position) as usize];
        *mark = position_of(&OUTCOMES, outcome).max(*mark);
    }
}

impl Row for Portion {
    const TABLE: &TableSpec = &TableSpec::packed("portions");

    fn key(&self) -> Key {
        Self::key_of(self.recovery, self.position)
    }

    fn heap(&self) -> usize {
        self.gaps.len() * 9
    }
}

/// What users call a batch of a recovery.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Round {
    #[n(0)]
    pub(super) recovery: i64,
    #[n(1)]
    pub(super) number: u64,
    #[n(2)]
    pub(super) at: i64,
    /// Of its first item.
    #[n(3)]
    pub(super) position: u64,
    #[n(4)]
    pub(super) counts: Counts,
}

impl Round {
    pub fn key_of(recovery: i64, number: u64) -> Key {
        row_key(recovery, number)
    }

    /// A recovery's rounds, or likewise its portions.
    pub fn span_of(recovery: i64) -> Span {
        Packed::new().int(recovery).span()
    }

    pub fn view(&self) -> RecoveryBatch {
        let Counts {
            done,
            skipped,
            failed_again,
        } = self.counts;
        RecoveryBatch {
            number: self.number,
            at: Time::from_millis(self.at),
            position: self.position,
            done,
            skipped,
            failed_again,
        }
    }
}

impl Row for Round {
    const TABLE: &TableSpec = &TableSpec::packed("rounds");

    fn key(&self) -> Key {
        Self::key_of(self.recovery, self.number)
    }
}

fn row_key(recovery: i64, number: u64) -> Key {
    Packed::new().int(recovery).int(number as i64).into()
}
