//! When each owner's lots are next looked at. It is all in memory, and is found again from the lots at a start.

use std::collections::{BTreeMap, BTreeSet};

use super::{Lot, Owner, Rules};
use crate::data::Span;
use crate::due::Item;
use crate::rejection::Handled;
use crate::tx::Tx;

/// Rows that a batch purges, beyond twice those that ended or joined the log in the batch before.
const SLICE_ROWS: usize = 2048;
/// So many owners have their turn at once.
const OWNERS_AT_ONCE: usize = 256;
/// Waking no more often than this spares a quiet server a second commit for each job.
const BEAT_MS: i64 = 250;

#[derive(Clone, Copy)]
struct Plan {
    wake: i64,
    /// When the retention of its oldest lot passes.
    expiry: i64,
}

pub(crate) struct Plans {
    pub rules: Rules,
    /// How many more rows the open batch may purge.
    pub room: usize,
    /// It goes on once the coming load is there.
    pub missed: bool,
    /// Roughly how many events the open batch has appended.
    pub appended: usize,
    plans: BTreeMap<Owner, Plan>,
    wakes: BTreeSet<(i64, Owner)>,
    /// Where owners may be that are not known yet.
    unsurveyed: Option<Span>,
}

impl Default for Plans {
    fn default() -> Self {
        Self {
            rules: Rules::default(),
            room: SLICE_ROWS,
            missed: false,
            appended: 0,
            plans: BTreeMap::new(),
            wakes: BTreeSet::new(),
            unsurveyed: Some(Owner::with_retention()),
        }
    }
}

impl Plans {
    /// The owner's retention may have changed. This needs no undo, since looking is harmless.
    pub fn stir(&mut self, owner: Owner, now: i64) {
        let plan = Plan {
            wake: now,
            expiry: now,
        };
        self.set(owner, Some(plan));
    }

    /// The owner has a lot, which is newer than any that it had.
    pub(super) fn expect(&mut self, owner: Owner, now: i64) {
        if !matches!(owner, Owner::Instance(_)) && !self.plans.contains_key(&owner) {
            self.stir(owner, now);
        }
    }

    /// `None` says that the owner has no lot left.
    pub(super) fn plan(&mut self, owner: &Owner, expiry: Option<i64>, now: i64) {
        let plan = expiry.map(|expiry| {
            let earliest = match expiry > now {
                true => expiry + (-expiry).rem_euclid(BEAT_MS),
                false => now,
            };
            let wake = self.rules.opens(earliest);
            Plan { wake, expiry }
        });
        self.set(owner.clone(), plan);
    }

    pub(super) fn begin_batch(&mut self, ended_rows: usize) {
        self.room = SLICE_ROWS + 2 * (ended_rows + std::mem::take(&mut self.appended));
    }

    /// Whose turn it is, the longest waiting first.
    pub fn due(&self, now: i64, set_aside: &BTreeMap<Item, String>) -> Vec<Item> {
        let survey = self.unsurveyed.iter().map(|_| Item::Survey);
        let owners = self.wakes.iter().take_while(|(wake, _)| *wake <= now);
        survey
            .chain(owners.map(|(_, owner)| Item::Purge(owner.clone())))
            .filter(|item| !set_aside.contains_key(item))
            .take(OWNERS_AT_ONCE)
            .collect()
    }

    pub fn next_wake(&self, now: i64) -> Option<i64> {
        let later = (now + 1, Owner::Queue(Default::default()))..;
        self.wakes.range(later).next().map(|(wake, _)| *wake)
    }

    /// The owners whose purge is far behind, and by how much.
    pub fn behind(&self, now: i64) -> impl Iterator<Item = (&Owner, i64)> {
        let lags = self.plans.iter();
        lags.map(move |(owner, plan)| (owner, now - plan.expiry))
            .filter(|(_, lag)| *lag > self.rules.tolerated_lag())
    }

    fn set(&mut self, owner: Owner, plan: Option<Plan>) {
        if let Some(before) = self.plans.remove(&owner) {
            self.wakes.remove(&(before.wake, owner.clone()));
        }
        if let Some(plan) = plan {
            self.wakes.insert((plan.wake, owner.clone()));
            self.plans.insert(owner, plan);
        }
    }
}

/// Finds the owners that have lots, jumping from each to the next.
pub(crate) fn survey(tx: &mut Tx) -> Handled {
    let now = tx.now();
    tx.purge.expect(Owner::Log, now);
    while let Some(rest) = tx.purge.unsurveyed.clone() {
        let lot = tx.first::<Lot>(rest.clone())?;
        tx.purge.unsurveyed = lot.map(|lot| {
            tx.purge.stir(lot.owner.clone(), now);
            rest.starting_at(lot.owner.prefix().end())
        });
    }
    Ok(())
}
