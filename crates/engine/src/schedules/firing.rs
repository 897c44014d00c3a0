//! Dealing with the slots that have come due.

use std::sync::Arc;

use weirgate_api::{Id, Ids, Missed, Overlap, ScheduleDefinition, Time};

use super::runs::{Outcome, Run};
use super::timing::Calendar;
use super::{Owner, Schedule, Summons, action, standing};
use crate::data::Text;
use crate::due::Errand;
use crate::hospital::recovery::Recovery;
use crate::limits::{MAX_KEY_BYTES, cut};
use crate::monitor::Effect;
use crate::process::{self, Instance};
use crate::queue::Job;
use crate::rejection::{Code, Handled, Rejection, Stop};
use crate::tx::Tx;
use crate::{Reply, holds};

/// Slots that one schedule catches up on in a batch.
const SLICE: usize = 64;
/// A slot that is later than this was missed, even though the server was up.
const GRACE_MS: i64 = 60_000;
/// How often a slot that waits for the last run looks whether that has ended.
const OVERLAP_POLL_MS: i64 = 1000;
/// Counting missed slots takes as long as about so many steps of a process.
const COUNTING_STEPS: usize = 256;

/// Waking a schedule that has nothing due does no harm, so errands that were parked need not be withdrawn.
pub(crate) fn wake(tx: &mut Tx, owner: &Owner) -> Handled {
    let now = tx.now();
    let schedule = tx.get::<Schedule>(owner.key())?;
    let Some(schedule) = schedule.filter(|found| found.next.is_some_and(|next| next <= now)) else {
        return Ok(());
    };
    let definition = schedule.definition(tx)?;
    let (missed, overlap) = definition.as_ref().map_or_else(Default::default, |given| {
        (given.missed.unwrap_or_default(), given.overlap())
    });
    // Under `skip` each slot is judged at its own time, so the one at which a hold ends is not taken for missed.
    if missed != Missed::Skip && holds::park(tx, owner.reach(), || Errand::Schedule(owner.clone()))?
    {
        return Ok(());
    }
    let is_held = !holds::on(tx, &owner.reach())?.is_empty();
    let mut schedule = Arc::unwrap_or_clone(schedule);
    let calendar = Calendar::of(&schedule.timings);
    let mut has_counted = false;
    for _ in 0..SLICE {
        let Some(slot) = schedule.next.filter(|slot| *slot <= now) else {
            break;
        };
        let is_overtaken = calendar.after(slot).is_some_and(|later| later <= now);
        if is_overtaken && missed != Missed::All {
            if std::mem::replace(&mut has_counted, true) {
                break;
            }
            schedule.pass_to_latest(tx, &calendar, slot);
            continue;
        }
        let is_late = is_held || slot < tx.opened || now - slot > GRACE_MS;
        let outcome = if is_late && missed == Missed::Skip {
            Some(Outcome::Missed)
        } else if overlap == Overlap::Allow || !schedule.is_running(tx)? {
            schedule.fire(tx, definition.as_ref(), slot)?
        } else if overlap == Overlap::Skip {
            Some(Outcome::Overlapped)
        } else {
            return schedule.save(tx, now + OVERLAP_POLL_MS);
        };
        if let Some(outcome) = outcome {
            schedule.runs.record(Run::of(outcome, slot, now));
        }
        schedule.next = calendar.after(slot).filter(|_| schedule.left != Some(0));
    }
    schedule.save(tx, now)
}

/// It takes no slot, and heeds no hold. Only a standing rule heeds overlap, and its answer has no id.
pub(crate) fn run_now(tx: &mut Tx, name: &str, by: &Text) -> Handled<Reply> {
    let no_such = || Rejection::no_such("schedule", format_args!("{name:.255?}"));
    let mut schedule = Arc::unwrap_or_clone(Schedule::named(tx, name)?.ok_or_else(no_such)?);
    let (definition, now) = (schedule.definition(tx)?.ok_or_else(no_such)?, tx.now());
    let by = Some(by.clone());
    if definition.action.recover.is_some() {
        if schedule.is_running(tx)? {
            let detail = format!(
                "the last recovery of schedule {name:?} has not ended; `weirgate why` with that name says more"
            );
            return Err(Code::WrongState.because(detail).into());
        }
        standing::summon(tx, schedule.owner.name(), &definition.action, now, by);
        return Ok(Reply::Enqueued(Ids {
            ids: Vec::new(),
            duplicates: Vec::new(),
        }));
    }
    let made = action::perform(tx, name, &definition.action, now)?;
    let run = Run::of(Outcome::Fired { made, by }, now, now);
    schedule.runs.record(run);
    tx.put(schedule);
    Ok(Reply::Enqueued(Ids {
        ids: vec![Id(made)],
        duplicates: Vec::new(),
    }))
}

impl Schedule {
    /// The job, instance or recovery of the last run, if it has not ended.
    pub fn unfinished_run(&self, tx: &mut Tx) -> Handled<Option<i64>> {
        let Some(id) = self.runs.last_made() else {
            return Ok(None);
        };
        let (job, instance) = (tx.get::<Job>(id), tx.get::<Instance>(id));
        let recovery = tx.get::<Recovery>(id)?;
        let is_recovering = recovery.is_some_and(|recovery| recovery.view().ended.is_none());
        Ok((job?.is_some() || instance?.is_some() || is_recovering).then_some(id))
    }

    fn is_running(&self, tx: &mut Tx) -> Handled<bool> {
        let summons = tx.get::<Summons>(&**self.owner.name());
        Ok(self.unfinished_run(tx)?.is_some() | summons?.is_some())
    }

    /// Records the slots from `slot` on as missed, up to the latest that is due or as far as one count goes.
    fn pass_to_latest(&mut self, tx: &mut Tx, calendar: &Calendar, slot: i64) {
        let (now, due) = (tx.now(), "a later slot is due");
        let (slots, latest) = calendar.count(slot, now).expect(due);
        let last_slot = calendar
            .count(slot, latest - 1)
            .map_or(slot, |(_, last)| last);
        self.runs.record(Run {
            slots,
            last_slot,
            ..Run::of(Outcome::Missed, slot, now)
        });
        self.next = Some(latest);
        tx.steps_left = tx.steps_left.saturating_sub(COUNTING_STEPS);
    }

    /// `None` while the outcome waits for the answer to a summons.
    fn fire(
        &mut self,
        tx: &mut Tx,
        definition: Option<&ScheduleDefinition>,
        slot: i64,
    ) -> Handled<Option<Outcome>> {
        self.left = self.left.map(|left| left - 1);
        tx.steps_left = tx.steps_left.saturating_sub(1);
        let name = self.owner.name();
        if let Some(rule) = definition.filter(|given| given.action.recover.is_some()) {
            standing::summon(tx, name, &rule.action, slot, None);
            return Ok(None);
        }
        let outcome = self.perform(tx, slot, None, |tx| match (definition, &self.element) {
            (Some(definition), _) => action::perform(tx, name, &definition.action, slot),
            (None, Some(element)) => process::start_by_timer(tx, name, element),
            (None, None) => unreachable!("a start event that is gone has no slot"),
        });
        outcome.map(Some)
    }

    /// `work` gives the id of what it made.
    pub(super) fn perform(
        &self,
        tx: &mut Tx,
        slot: i64,
        by: Option<Text>,
        work: impl FnOnce(&mut Tx) -> Handled<i64>,
    ) -> Handled<Outcome> {
        let name = self.owner.name();
        match tx.attempt(work).map_err(Stop::rejection) {
            Ok(made) => Ok(Outcome::Fired { made, by }),
            Err(None) => Err(Stop::Miss),
            Err(Some(Rejection { detail, .. })) => {
                let (scope, slot) = (self.owner.reach().scope(), Time::from_millis(slot).0);
                tx.effects.push(Effect::Log(format!(
                    "{} {name:?} failed to run for {slot}: {detail:?}",
                    scope.as_str()
                )));
                Ok(Outcome::Failed(cut(&detail, MAX_KEY_BYTES).into()))
            }
        }
    }
}
