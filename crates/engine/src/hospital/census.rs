//! The counters behind fault groups and searches.
//!
//! Faults that agree in every field that groups can name form a cohort. A filter picks cohorts, so the table of
//! faults needs one index for all those fields, and counting reads no fault.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use minicbor::{Decode, Encode};
use weirgate_api::FaultField;

use super::Fault;
use crate::data::{Cell, Column, Key, Packed, Row, TableSpec, Text};
use crate::rejection::Handled;
use crate::tx::Tx;

const FIELDS: usize = FaultField::NAMES.len();

/// When the first and the last fault came only ever widens, until the count is 0 and the row goes.
#[derive(Debug, Clone, Copy, Encode, Decode)]
pub struct Count {
    #[n(0)]
    pub faults: i64,
    #[n(1)]
    first: i64,
    #[n(2)]
    last: i64,
}

impl Count {
    const NONE: Self = Self {
        faults: 0,
        first: i64::MAX,
        last: i64::MIN,
    };

    fn add(&mut self, change: Self) {
        self.faults += change.faults;
        self.first = self.first.min(change.first);
        self.last = self.last.max(change.last);
    }
}

/// A fault that has joined a cohort, or left it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Movement {
    cohort: i64,
    fault: i64,
    raised: i64,
    has_joined: bool,
}

#[derive(Debug, Clone, Encode, Decode)]
pub struct Cohort {
    #[n(0)]
    pub id: i64,
    #[n(1)]
    pub count: Count,
    /// No fault of it has a higher id.
    #[n(2)]
    newest: i64,
    /// In the order of [`FaultField`].
    #[cbor(n(3), with = "shared")]
    traits: Arc<[Text; FIELDS]>,
}

mod shared {
    use minicbor::decode::Error as DecodeError;
    use minicbor::encode::{Error, Write};
    use minicbor::{Decoder, Encoder};

    use super::{Arc, FIELDS, Text};

    pub fn encode<C, W: Write>(
        traits: &Arc<[Text; FIELDS]>,
        encoder: &mut Encoder<W>,
        _: &mut C,
    ) -> Result<(), Error<W::Error>> {
        encoder.encode(&**traits)?.ok()
    }

    pub fn decode<C>(
        decoder: &mut Decoder<'_>,
        _: &mut C,
    ) -> Result<Arc<[Text; FIELDS]>, DecodeError> {
        decoder.decode().map(Arc::new)
    }
}

const COHORT_COLUMNS: [Column; 4 + FIELDS] = {
    let mut columns = [Column::Int("faults"); 4 + FIELDS];
    (columns[1], columns[2]) = (Column::Int("first_seen"), Column::Int("last_seen"));
    columns[3] = Column::Int("newest");
    let mut field = 0;
    while field < FIELDS {
        columns[4 + field] = Column::Bytes(FaultField::NAMES[field]);
        field += 1;
    }
    columns
};

impl Row for Cohort {
    const TABLE: &TableSpec = &TableSpec::by_id("cohorts").columns(&COHORT_COLUMNS);

    fn key(&self) -> Key {
        self.id.into()
    }

    fn cell(&self, column: usize) -> Cell<'_> {
        let Count {
            faults,
            first,
            last,
        } = self.count;
        match [faults, first, last, self.newest].get(column) {
            Some(number) => Cell::Int(*number),
            None => Cell::text(Some(&self.traits[column - 4])),
        }
    }

    fn heap(&self) -> usize {
        self.traits.iter().map(|text| text.len() + 32).sum()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
#[cbor(index_only)]
pub enum Period {
    #[n(0)]
    Hour,
    #[n(1)]
    Minute,
    #[n(2)]
    Second,
}

impl Period {
    /// The longest first.
    pub const ALL: [Self; 3] = [Self::Hour, Self::Minute, Self::Second];

    pub fn millis(self) -> i64 {
        match self {
            Self::Hour => 3_600_000,
            Self::Minute => 60_000,
            Self::Second => 1000,
        }
    }

    pub fn start_of(self, time: i64) -> i64 {
        time - time.rem_euclid(self.millis())
    }

    /// Sorts before the tallies of the period that holds `time`, and after those of earlier ones.
    pub fn prefix(self, time: i64) -> Packed {
        Packed::new().tag(self as u8).int(self.start_of(time))
    }
}

/// The faults of a cohort that were raised in one period.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Tally {
    #[n(0)]
    pub period: Period,
    #[n(1)]
    pub cohort: i64,
    #[n(2)]
    pub count: Count,
}

impl Row for Tally {
    const TABLE: &TableSpec = &TableSpec::packed("tallies").columns(&[
        Column::Int("faults"),
        Column::Int("first_seen"),
        Column::Int("last_seen"),
        Column::Int("cohort"),
    ]);

    fn key(&self) -> Key {
        self.period.prefix(self.count.first).int(self.cohort).into()
    }

    fn cell(&self, column: usize) -> Cell<'_> {
        let Count {
            faults,
            first,
            last,
        } = self.count;
        Cell::Int([faults, first, last, self.cohort][column])
    }

    fn heap(&self) -> usize {
        0
    }
}

/// Counts the fault in the cohort of what it is now.
pub(super) fn add(tx: &mut Tx, fault: &mut Fault) -> Handled {
    let version = fault
        .place
        .as_ref()
        .map_or(0, |place| place.version)
        .to_string();
    let traits = traits(fault, &version);
    // The hash only says where to begin looking. If it changes, two cohorts may be alike, which does no harm.
    let mut hasher = DefaultHasher::new();
    traits.hash(&mut hasher);
    let mut id = (hasher.finish() >> 11) as i64;
    loop {
        match tx.get::<Cohort>(id)? {
            Some(cohort) if cohort.traits.iter().map(|text| &**text).eq(traits) => break,
            Some(_) => id += 1,
            None => {
                let traits = traits.map(Text::from).into();
                tx.put(Cohort {
                    id,
                    count: Count::NONE,
                    newest: 0,
                    traits,
                });
                break;
            }
        }
    }
    fault.cohort = id;
    note(tx, fault, true)
}

pub(crate) fn remove(tx: &mut Tx, fault: &Fault) -> Handled {
    note(tx, fault, false)
}

fn note(tx: &mut Tx, fault: &Fault, has_joined: bool) -> Handled {
    let movement = Movement {
        cohort: fault.cohort,
        fault: fault.id,
        raised: fault.raised,
        has_joined,
    };
    if !tx.counts_in_bulk {
        return count(tx, &[movement]);
    }
    tx.movements.push(movement);
    Ok(())
}

/// Runs `work` whole or not at all, and changes each counter once for all its faults.
pub(super) fn in_bulk<T>(tx: &mut Tx, work: impl FnOnce(&mut Tx) -> Handled<T>) -> Handled<T> {
    tx.counts_in_bulk = true;
    let outcome = tx.attempt(work);
    tx.counts_in_bulk = false;
    let movements = std::mem::take(&mut tx.movements);
    count(tx, &movements).and(outcome)
}

fn count(tx: &mut Tx, movements: &[Movement]) -> Handled {
    let (mut cohorts, mut tallies) = (BTreeMap::new(), BTreeMap::new());
    for &Movement {
        cohort,
        fault,
        raised,
        has_joined,
    } in movements
    {
        let change = match has_joined {
            true => Count {
                faults: 1,
                first: raised,
                last: raised,
            },
            false => Count {
                faults: -1,
                ..Count::NONE
            },
        };
        let (count, newest) = cohorts.entry(cohort).or_insert((Count::NONE, 0));
        count.add(change);
        *newest = fault.max(*newest);
        for period in Period::ALL {
            let key = (period, period.start_of(raised), cohort);
            tallies.entry(key).or_insert(Count::NONE).add(change);
        }
    }
    let of_cohorts = tx.each(cohorts, |tx, (id, (change, newest))| {
        let mut cohort = Arc::unwrap_or_clone(tx.require::<Cohort>(id)?);
        cohort.count.add(change);
        cohort.newest = cohort.newest.max(newest);
        match cohort.count.faults {
            0 => tx.delete::<Cohort>(id),
            _ => drop(tx.put(cohort)),
        }
        Ok(())
    });
    let of_tallies = tx.each(tallies, |tx, ((period, start, cohort), change)| {
        let key = period.prefix(start).int(cohort);
        let before = tx.get::<Tally>(key.clone()).inspect_err(|_| {
            // Faults are mostly raised and closed in the order of time.
            let later = Packed::new().tag(period as u8).span();
            tx.read_ahead::<Tally>(later.starting_at(period.prefix(start)));
        })?;
        let mut count = before.map_or(Count::NONE, |tally| tally.count);
        count.add(change);
        match count.faults {
            0 => tx.delete::<Tally>(key),
            _ => drop(tx.put(Tally {
                period,
                cohort,
                count,
            })),
        }
        Ok(())
    });
    of_cohorts.and(of_tallies)
}

/// In the order of [`FaultField`].
fn traits<'a>(fault: &'a Fault, version: &'a str) -> [&'a str; FIELDS] {
    let place = fault.place.as_ref();
    let text = |text: Option<&'a Text>| text.map_or("", |text| text);
    [
        fault.category().as_str(),
        fault.failure.kind.as_type().as_str(),
        &fault.failure.code,
        &fault.signature,
        text(place.map(|place| &place.process)),
        version,
        text(place.map(|place| &place.element)),
        text(fault.queue.as_ref()),
        text(fault.worker.as_ref()),
        text(fault.target.as_ref()),
        text(fault.policy.as_ref()),
        text(fault.event.as_ref().map(|(subscription, _)| subscription)),
    ]
}
