//! What a recovery does when its time comes, and when work that it retried fails again.

use std::sync::Arc;

use weirgate_api::{Cause, ItemOutcome, RecoveryAction, RecoveryState, Variables};

use super::{Counts, Mended, Portion, Recovery, Round};
use crate::command::Target;
use crate::data::{Cached, Claim, Row};
use crate::definitions::Happening;
use crate::diagnosis;
use crate::hospital::{self, Actor, Fault, census};
use crate::process;
use crate::queue::Job;
use crate::rejection::{Handled, Stop};
use crate::tx::Tx;

/// A slice ends once it has written about this much, so that other commands do not wait long for its commit.
const SLICE_BYTES: usize = 3 << 20;
/// Stands between who created a recovery and its name, in who closed a fault.
pub const IN_RECOVERY: &str = " in recovery ";
/// How often a recovery that is held up looks again.
const PATIENCE_MS: i64 = 1000;

pub(crate) fn advance(tx: &mut Tx, id: i64) -> Handled {
    let mut recovery = Recovery::copy(tx, id)?.expect("an errand has its recovery");
    let now = tx.now();
    recovery.alarm = None;
    if recovery.ended.is_some() {
        return forget_a_slice(tx, recovery);
    }
    if recovery.until.is_some_and(|until| until <= now) {
        let note = "its end time came first";
        recovery.end(tx, RecoveryState::Finished, Happening::BY_TIME, Some(note));
        recovery.save(tx, now);
        return Ok(());
    }
    let obstacle = next_obstacles(tx, &recovery)?.pop();
    recovery.set_state(
        RecoveryState::Running,
        obstacle.as_ref().map(|cause| &*cause.detail),
    );
    if obstacle.is_some() {
        // The rest of this round would go together with the next one.
        recovery.round_left = 0;
        recovery.save(tx, now + PATIENCE_MS);
        return Ok(());
    }
    if recovery.round_left == 0 {
        begin_round(tx, &mut recovery);
    }
    // A step can fail again at once, which changes these rows. So they are stored now, and read again afterwards.
    let recovery = tx.put(recovery);
    let outcomes = census::in_bulk(tx, |tx| act(tx, &recovery));
    let handled = outcomes.as_ref().map_or(0, Vec::len) as u64;
    read_ahead(tx, &recovery, recovery.counts.position() + handled);
    account(tx, id, &outcomes?)
}

/// What bars the work of the next item. Retrying behind a bar would let it all out at once later, against the pace.
pub(crate) fn next_obstacles(tx: &mut Tx, recovery: &Recovery) -> Handled<Vec<Cause>> {
    if !heeds_obstacles(recovery) {
        return Ok(Vec::new());
    }
    let next = faults_from(tx, recovery, recovery.counts.position())?[0];
    let fault = tx.get::<Fault>(next)?;
    fault.map_or(Ok(Vec::new()), |fault| obstacles(tx, &fault))
}

fn heeds_obstacles(recovery: &Recovery) -> bool {
    recovery.pace.rate().is_some() && recovery.action() != RecoveryAction::Abort
}

fn obstacles(tx: &mut Tx, fault: &Fault) -> Handled<Vec<Cause>> {
    let process = fault.place.as_ref().map(|place| &place.process);
    diagnosis::obstacles(tx, fault.queue.as_ref(), process)
}

fn begin_round(tx: &mut Tx, recovery: &mut Recovery) {
    recovery.round_left = recovery
        .pace
        .begin_round(tx.now())
        .unwrap_or(Portion::ITEMS);
    recovery.rounds += 1;
    tx.put(Round {
        recovery: recovery.id,
        number: recovery.rounds,
        at: tx.now(),
        position: recovery.counts.position(),
        counts: Counts::default(),
    });
}

/// The faults from `position` to the end of its portion.
fn faults_from(tx: &mut Tx, recovery: &Recovery, position: u64) -> Handled<Vec<i64>> {
    let portion = tx.require::<Portion>(Portion::key_of(recovery.id, position))?;
    let items = portion.items().skip((position % Portion::ITEMS) as usize);
    Ok(items.map(|item| item.fault.0).collect())
}

/// Gives the outcome of each of the next items.
fn act(tx: &mut Tx, recovery: &Recovery) -> Handled<Vec<ItemOutcome>> {
    let actor = Actor {
        by: format!("{}{IN_RECOVERY}{}", recovery.creator.by, recovery.name)
            .as_str()
            .into(),
        reason: recovery.creator.reason.clone(),
    };
    let (first, full) = (recovery.counts.position(), tx.written + SLICE_BYTES);
    let (mut outcomes, mut left) = (Vec::new(), recovery.round_left);
    let faults = faults_from(tx, recovery, first)?;
    // Far cheaper than acting on most of them, and undoing that for a miss.
    tx.each(faults.iter().take(left as usize), |tx, fault| {
        load(tx, *fault, true)
    })?;
    tx.each(faults.into_iter().zip(first..), |tx, (fault, position)| {
        if left == 0 || tx.written > full || tx.steps_left == 0 {
            return Ok(());
        }
        let mended = Mended {
            recovery: recovery.id,
            position,
            round: recovery.rounds,
        };
        let outcome = act_on(tx, fault, recovery, &actor, mended);
        if matches!(outcome, Ok(ItemOutcome::Remaining)) {
            left = 0;
            return Ok(());
        }
        left -= u64::from(matches!(outcome, Ok(ItemOutcome::Done) | Err(_)));
        outcomes.push(outcome?);
        Ok(())
    })?;
    Ok(outcomes)
}

/// An item that is barred remains.
fn act_on(
    tx: &mut Tx,
    fault: i64,
    recovery: &Recovery,
    actor: &Actor,
    mended: Mended,
) -> Handled<ItemOutcome> {
    let target = Target::Fault(fault);
    let acted = tx.attempt(|tx| {
        let Some(open) = tx.get::<Fault>(fault)? else {
            return Ok(ItemOutcome::Skipped);
        };
        if heeds_obstacles(recovery) && !obstacles(tx, &open)?.is_empty() {
            return Ok(ItemOutcome::Remaining);
        }
        match recovery.action() {
            RecoveryAction::Retry => {
                hospital::retry(tx, target, &Variables::default(), &actor.by, Some(mended))?
            }
            RecoveryAction::Abort => hospital::abort(tx, target, actor.clone())?,
            RecoveryAction::Skip => {
                let output = recovery.output.as_ref().map(|data| &data.0);
                hospital::skip(tx, target, output, actor.clone(), Some(mended))?
            }
        }
        Ok(ItemOutcome::Done)
    });
    match acted {
        Err(Stop::Rejected(_) | Stop::Failed(_)) => Ok(ItemOutcome::Refused),
        other => other,
    }
}

/// A row that is damaged is for its item to report.
fn load(tx: &mut Tx, fault: i64, with_work: bool) -> Handled {
    let loaded = tx.get::<Fault>(fault).and_then(|fault| {
        let Some(fault) = fault.filter(|_| with_work) else {
            return Ok(());
        };
        let job = fault.job.map(|job| tx.get::<Job>(job)).transpose();
        let step = fault
            .place
            .as_ref()
            .map(|place| process::load_step(tx, &place.step))
            .transpose();
        job.and(step).map(drop)
    });
    match loaded {
        Err(Stop::Miss) => Err(Stop::Miss),
        _ => Ok(()),
    }
}

/// Loads the work of the next slice and the faults of the one after it, while this one commits.
fn read_ahead(tx: &mut Tx, recovery: &Recovery, mut position: u64) {
    if recovery.round_left < Portion::ITEMS / 8 {
        return;
    }
    for with_work in [true, false] {
        if position >= recovery.total {
            return;
        }
        let _ = tx.get::<Portion>(Portion::key_of(recovery.id, position + Portion::ITEMS));
        let Ok(faults) = faults_from(tx, recovery, position) else {
            return;
        };
        position += faults.len() as u64;
        for fault in faults {
            let _ = load(tx, fault, with_work);
        }
    }
}

fn account(tx: &mut Tx, id: i64, outcomes: &[ItemOutcome]) -> Handled {
    let mut recovery = Arc::unwrap_or_clone(tx.require::<Recovery>(id)?);
    let first = recovery.counts.position();
    let done = outcomes
        .iter()
        .filter(|outcome| **outcome == ItemOutcome::Done)
        .count() as u64;
    let add = |counts: &mut Counts| {
        counts.done += done;
        counts.skipped += outcomes.len() as u64 - done;
    };
    change(tx, Portion::key_of(id, first), |portion: &mut Portion| {
        for (outcome, position) in outcomes.iter().zip(first..) {
            portion.mark(position, *outcome);
        }
    })?;
    change(
        tx,
        Round::key_of(id, recovery.rounds),
        |round: &mut Round| add(&mut round.counts),
    )?;
    add(&mut recovery.counts);
    recovery.round_left -= done;
    if recovery.remaining() == 0 {
        recovery.end(tx, RecoveryState::Finished, Happening::BY_TIME, None);
    }
    recovery.pause_if_futile(tx);
    recovery.save(tx, tx.now());
    Ok(())
}

fn change<R: Cached + Clone>(
    tx: &mut Tx,
    key: crate::data::Key,
    change: impl FnOnce(&mut R),
) -> Handled {
    if let Some(mut row) = tx.get::<R>(key)?.map(Arc::unwrap_or_clone) {
        change(&mut row);
        tx.put(row);
    }
    Ok(())
}

/// Work that a recovery retried has a new fault.
pub(crate) fn relapse(
    tx: &mut Tx,
    Mended {
        recovery: id,
        position,
        round,
    }: Mended,
) -> Handled {
    let (recovery, of_portion, of_round) = (
        Recovery::copy(tx, id),
        change(
            tx,
            Portion::key_of(id, position),
            |portion: &mut Portion| portion.mark(position, ItemOutcome::FailedAgain),
        ),
        change(tx, Round::key_of(id, round), |round: &mut Round| {
            round.counts.failed_again += 1
        }),
    );
    let Some(mut recovery) = of_portion.and(of_round).and(recovery)? else {
        return Ok(());
    };
    recovery.counts.failed_again += 1;
    if let Some(baseline) = &mut recovery.baseline
        && position < baseline.position()
    {
        baseline.failed_again += 1;
    }
    let before = recovery.state();
    // Within a slice the counts are not complete. It looks for itself at its end.
    if position < recovery.counts.position() {
        recovery.pause_if_futile(tx);
    }
    match recovery.state() == before {
        true => drop(tx.put(recovery)),
        false => recovery.save(tx, tx.now()),
    }
    Ok(())
}

fn forget_a_slice(tx: &mut Tx, recovery: Recovery) -> Handled {
    let id = recovery.id;
    if !(delete_a_page::<Portion>(tx, id)? && delete_a_page::<Round>(tx, id)?) {
        recovery.save(tx, tx.now());
        return Ok(());
    }
    let claim = Claim::recovery_name(&recovery.name);
    if Claim::holder(tx, &claim)? == Some(id) {
        tx.delete::<Claim>(claim);
    }
    tx.delete::<Recovery>(id);
    Ok(())
}

/// Says whether that was all.
fn delete_a_page<R: Cached + Row>(tx: &mut Tx, recovery: i64) -> Handled<bool> {
    const PAGE: usize = 200;
    let mut keys = Vec::new();
    tx.scan::<R>(Round::span_of(recovery), |row| {
        keys.push(row.key());
        keys.len() < PAGE
    })?;
    let is_all = keys.len() < PAGE;
    keys.into_iter().for_each(|key| tx.delete::<R>(key));
    Ok(is_all)
}
