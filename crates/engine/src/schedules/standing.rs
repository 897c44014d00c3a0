//! Standing rules: schedules that recover a saved search.
//!
//! Only the store can select faults. So a slot leaves a summons, which the server's watcher answers. The commit that
//! takes the summons away makes the recovery.

use std::sync::Arc;

use minicbor::{Decode, Encode};
use weirgate_api::{Action, FaultFilter, Json, NewRecovery};

use super::Schedule;
use super::runs::{Outcome, Run};
use crate::data::{Data, Key, Row, TableSpec, Text};
use crate::hospital::recovery;
use crate::limits::{MAX_NAME_BYTES, cut};
use crate::rejection::{Handled, Rejection};
use crate::tx::Tx;

const DEFAULT_MAX: u32 = 1000;

/// A slot that waits for its selection. A schedule has one at most.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Summons {
    #[n(0)]
    pub schedule: Text,
    #[n(1)]
    pub sequence: i64,
    #[n(2)]
    slot: i64,
    /// Who ran it out of turn.
    #[n(3)]
    by: Option<Text>,
    #[n(4)]
    recovery: Data,
}

impl Row for Summons {
    const TABLE: &TableSpec = &TableSpec::packed("summonses");

    fn key(&self) -> Key {
        (*self.schedule).into()
    }
}

impl Summons {
    pub fn recovery(&self) -> NewRecovery {
        self.recovery
            .0
            .parse()
            .expect("a stored summons can be read")
    }
}

/// The answer to a summons.
#[derive(Debug, Clone)]
pub struct Selection {
    pub schedule: Text,
    pub sequence: i64,
    /// The recovery with its saved search put in, and its faults, sorted.
    pub found: Result<(NewRecovery, Arc<[i64]>), Rejection>,
}

pub(super) fn recovery_of(schedule: &str, action: &Action) -> NewRecovery {
    NewRecovery {
        filter: FaultFilter {
            search: action.recover.clone(),
            ..FaultFilter::default()
        },
        // A search for everything was saved on purpose, and the cap still holds.
        all: true,
        name: Some(cut(&format!("schedule:{schedule}"), MAX_NAME_BYTES).into()),
        max: action.max.or(Some(DEFAULT_MAX)),
        rate: action.rate,
        batch: action.batch,
        ..NewRecovery::default()
    }
}

pub(super) fn summon(tx: &mut Tx, schedule: &Text, action: &Action, slot: i64, by: Option<Text>) {
    let recovery = Json::of(&recovery_of(schedule, action)).expect("a recovery is JSON");
    let sequence = tx.new_sequence();
    tx.put(Summons {
        schedule: schedule.clone(),
        sequence,
        slot,
        by,
        recovery: Data(recovery),
    });
}

/// A second answer to the same summons changes nothing.
pub(crate) fn answer(tx: &mut Tx, selection: &Selection) -> Handled {
    let name = &*selection.schedule;
    let (summons, schedule) = (tx.get::<Summons>(name), Schedule::named(tx, name));
    let summons = summons?.filter(|summons| summons.sequence == selection.sequence);
    let Some((summons, schedule)) = summons.zip(schedule?) else {
        return Ok(());
    };
    tx.delete::<Summons>(name);
    let mut schedule = Arc::unwrap_or_clone(schedule);
    let rule = format!("schedule {name}").as_str().into();
    let outcome = match &selection.found {
        Ok((_, faults)) if faults.is_empty() => Outcome::Empty,
        found => schedule.perform(tx, summons.slot, summons.by.clone(), |tx| {
            let (new, faults) = found.as_ref().map_err(Rejection::clone)?;
            recovery::create(tx, new, faults, &rule)
        })?,
    };
    schedule
        .runs
        .record(Run::of(outcome, summons.slot, tx.now()));
    tx.put(schedule);
    Ok(())
}
