//! The counters of the past, from which charts are drawn.
//!
//! Nothing samples on a timer. The first change of a row within a step stores what its counters were until then. So the
//! counters at any step's start are those of the next sample, or else those of the row, and what is idle writes nothing.

use minicbor::{Decode, Encode};

use crate::data::{Key, Packed, Row, TableSpec, Text};
use crate::tx::Tx;

/// In milliseconds, finest first. Each divides the next.
pub const STEPS: [i64; 6] = [10_000, 30_000, 120_000, 600_000, 3_600_000, 14_400_000];
/// So many of each step are kept, besides the present one.
pub const KEPT_STEPS: i64 = 200;

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub enum Subject {
    #[n(0)]
    Namespace,
    #[n(1)]
    Queue(#[n(0)] Text),
    #[n(2)]
    Process(#[n(0)] Text),
    #[n(3)]
    Log,
    #[n(4)]
    Subscription(#[n(0)] Text),
}

/// The first three only ever rise.
#[derive(Debug, Clone, Copy, Default, PartialEq, Encode, Decode)]
pub struct Totals {
    #[n(0)]
    pub arrived: u64,
    #[n(1)]
    pub completed: u64,
    #[n(2)]
    pub faulted: u64,
    #[n(3)]
    pub backlog: u64,
    #[n(4)]
    pub open_faults: u64,
    /// Of a subscription that reads by itself. Its row does not change as events arrive, so it has no backlog here.
    #[n(5)]
    pub watermark: Option<u64>,
}

impl Totals {
    /// `change` is 1 for a fault that is raised, and -1 for one that is closed.
    pub(crate) fn count_faults(&mut self, change: i32) {
        self.faulted += u64::from(change > 0);
        self.open_faults = self.open_faults.saturating_add_signed(change.into());
    }
}

/// The counters of a subject at the start of one step.
#[derive(Debug, Encode, Decode)]
pub struct Sample {
    #[n(0)]
    subject: Subject,
    #[n(1)]
    step: i64,
    #[n(2)]
    pub start: i64,
    #[n(3)]
    pub totals: Totals,
}

impl Sample {
    /// It begins with the time of expiry, so new samples are appended, and old ones are one range.
    pub fn key_of(subject: &Subject, step: i64, start: i64) -> Key {
        let expiry = start + (KEPT_STEPS + 2) * step;
        let key = Packed::new().int(expiry).tag(step.ilog2() as u8);
        match subject {
            Subject::Namespace => key.tag(0),
            Subject::Queue(name) => key.tag(1).text(name),
            Subject::Process(name) => key.tag(2).text(name),
            Subject::Log => key.tag(3),
            Subject::Subscription(name) => key.tag(4).text(name),
        }
        .into()
    }
}

impl Row for Sample {
    const TABLE: &TableSpec = &TableSpec::packed("").history("samples");

    fn key(&self) -> Key {
        Self::key_of(&self.subject, self.step, self.start)
    }
}

/// To be called before counters change. Takes the time that it gave last, which is stored with them, and gives the next.
#[must_use]
pub(crate) fn sample(tx: &mut Tx, changed: i64, until_now: impl Fn() -> (Subject, Totals)) -> i64 {
    let now = tx.now();
    for step in STEPS {
        let start = now - now.rem_euclid(step);
        if start <= changed {
            break;
        }
        let (subject, totals) = until_now();
        tx.put(Sample {
            subject,
            step,
            start,
            totals,
        });
    }
    now
}

/// The counters of the whole namespace, to be changed.
pub(crate) fn of_namespace(tx: &mut Tx) -> &mut Totals {
    let (changed, totals) = (tx.head.changed, tx.head.totals);
    tx.head.changed = sample(tx, changed, || (Subject::Namespace, totals));
    &mut tx.head.totals
}
