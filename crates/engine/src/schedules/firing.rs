//! Dealing with the slots that have come due.

use std::sync::Arc;

use weirgate_api::{Id, Ids, Missed, Overlap, ScheduleDefinition, Time};

use super::runs::{Outcome, Run};
use super::timing::Calendar;
use super::{Owner, Schedule, action};
use crate::data::Text;
use crate::due::Errand;
use crate::limits::{MAX_KEY_BYTES, cut};
use crate::monitor::Effect;
use crate::process::{self, Instance};
use crate::queue::Job;
use crate::rejection::{Handled, Rejection, Stop};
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
        let (missed, overlap) = (given.missed, given.overlap);
        (missed.unwrap_or_default(), overlap.unwrap_or_default())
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
            Outcome::Missed
        } else if overlap == Overlap::Allow || schedule.unfinished_run(tx)?.is_none() {
            schedule.fire(tx, definition.as_ref(), slot)?
        } else if overlap == Overlap::Skip {
            Outcome::Overlapped
        } else {
            return schedule.save(tx, now + OVERLAP_POLL_MS);
        };
        schedule.runs.record(Run::of(outcome, slot, now));
        schedule.next = calendar.after(slot).filter(|_| schedule.left != Some(0));
    }
    schedule.save(tx, now)
}

/// It takes no slot, and heeds no hold or overlap.
pub(crate) fn run_now(tx: &mut Tx, name: &str, by: &Text) -> Handled<Reply> {
    let no_such = || Rejection::no_such("schedule", format_args!("{name:.255?}"));
    let mut schedule = Arc::unwrap_or_clone(Schedule::named(tx, name)?.ok_or_else(no_such)?);
    let (definition, now) = (schedule.definition(tx)?.ok_or_else(no_such)?, tx.now());
    let made = action::perform(tx, name, &definition.action, now)?;
    let by = Some(by.clone());
    let run = Run::of(Outcome::Fired { made, by }, now, now);
    schedule.runs.record(run);
    tx.put(schedule);
    Ok(Reply::Enqueued(Ids {
        ids: vec![Id(made)],
        duplicates: Vec::new(),
    }))
}

impl Schedule {
    /// The job or instance of the last run, if it has not ended.
    pub fn unfinished_run(&self, tx: &mut Tx) -> Handled<Option<i64>> {
        let Some(id) = self.runs.last_made() else {
            return Ok(None);
        };
        let (job, instance) = (tx.get::<Job>(id), tx.get::<Instance>(id));
        Ok((job?.is_some() || instance?.is_some()).then_some(id))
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

    fn fire(
        &mut self,
        tx: &mut Tx,
        definition: Option<&ScheduleDefinition>,
        slot: i64,
    ) -> Handled<Outcome> {
        self.left = self.left.map(|left| left - 1);
        tx.steps_left = tx.steps_left.saturating_sub(1);
        let name = self.owner.name();
        let made = tx.attempt(|tx| match (definition, &self.element) {
            (Some(definition), _) => action::perform(tx, name, &definition.action, slot),
            (None, Some(element)) => process::start_by_timer(tx, name, element),
            (None, None) => unreachable!("a start event that is gone has no slot"),
        });
        match made.map_err(Stop::rejection) {
            Ok(made) => Ok(Outcome::Fired { made, by: None }),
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
