//! The counters behind fault groups and searches.
//!
//! Faults that agree in every field that groups can name form a cohort. A filter picks cohorts, so the table of
//! faults needs one index for all those fields, and counting reads no fault.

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
    fn with(before: Option<Self>, fault: &Fault) -> Self {
        Self {
            faults: before.map_or(0, |count| count.faults) + 1,
            first: before.map_or(fault.raised, |count| count.first.min(fault.raised)),
            last: before.map_or(fault.raised, |count| count.last.max(fault.raised)),
        }
    }

    fn less_one(self) -> Option<Self> {
        let faults = self.faults - 1;
        (faults > 0).then_some(Self { faults, ..self })
    }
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Encode, Decode)]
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
    let cohort = loop {
        let found = tx.get::<Cohort>(id);
        if found.is_err() {
            // So that they are in the same load.
            let _ = add_to_tallies(tx, fault, id);
        }
        match found? {
            Some(other) if !other.traits.iter().map(|text| &**text).eq(traits) => id += 1,
            found => break found,
        }
    };
    tx.put(Cohort {
        id,
        count: Count::with(cohort.as_ref().map(|cohort| cohort.count), fault),
        newest: cohort
            .as_ref()
            .map_or(0, |cohort| cohort.newest)
            .max(fault.id),
        traits: cohort.map_or_else(
            || traits.map(Text::from).into(),
            |cohort| cohort.traits.clone(),
        ),
    });
    fault.cohort = id;
    add_to_tallies(tx, fault, id)
}

/// A miss also loads the tallies that follow, since faults are mostly raised and closed in the order of time.
fn tally(tx: &mut Tx, period: Period, fault: &Fault, cohort: i64) -> Handled<Option<Arc<Tally>>> {
    tx.get(period.prefix(fault.raised).int(cohort))
        .inspect_err(|_| {
            let later = Packed::new().tag(period as u8).span();
            tx.read_ahead::<Tally>(later.starting_at(period.prefix(fault.raised)));
        })
}

fn add_to_tallies(tx: &mut Tx, fault: &Fault, cohort: i64) -> Handled {
    tx.each(Period::ALL, |tx, period| {
        let before = tally(tx, period, fault, cohort)?;
        let count = Count::with(before.map(|tally| tally.count), fault);
        tx.put(Tally {
            period,
            cohort,
            count,
        });
        Ok(())
    })
}

pub(crate) fn remove(tx: &mut Tx, fault: &Fault) -> Handled {
    let (id, cohort) = (fault.cohort, tx.require::<Cohort>(fault.cohort));
    tx.each(Period::ALL, |tx, period| {
        let tally = tally(tx, period, fault, id)?.expect("a fault is tallied");
        match tally.count.less_one() {
            Some(count) => drop(tx.put(Tally { count, ..*tally })),
            None => tx.delete::<Tally>(tally.key()),
        }
        Ok(())
    })?;
    let cohort = Arc::unwrap_or_clone(cohort?);
    match cohort.count.less_one() {
        Some(count) => drop(tx.put(Cohort { count, ..cohort })),
        None => tx.delete::<Cohort>(id),
    }
    Ok(())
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
