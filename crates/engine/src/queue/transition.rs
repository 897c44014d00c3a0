//! The one place where a job changes its standing, so that lines, lanes and counters always agree with the rows.

use std::mem::discriminant;
use std::sync::Arc;

use weirgate_api::JobState;

use super::{Job, Queue, Ruling, Standing, breaker, bundle, depth, lane};
use crate::activity;
use crate::data::{Claim, Finished, Text};
use crate::monitor::{Effect, JobEvent};
use crate::passages::{self, Stage};
use crate::purge;
use crate::rejection::Handled;
use crate::tx::Tx;
use crate::waiters::Topic;

/// Stores `job`, which was `before`. With a `place`, it joins that bundle and not the end of its line.
pub(super) fn save_at(
    tx: &mut Tx,
    before: Option<&Job>,
    mut job: Job,
    place: Option<i64>,
) -> Handled<Option<Arc<Job>>> {
    let mut queue = Queue::to_recount(tx, &job.queue)?;
    let current = before
        .map(|before| lane::current(tx, before))
        .transpose()?
        .flatten();
    let before = current.as_ref().or(before);
    let next_in_lane = lane::update(tx, &mut queue, before, &mut job)?;
    if let Some(before) = before {
        bundle::leave(tx, before)?;
        let count = queue.count(&before.standing);
        *count = count.checked_sub(1).expect("a job is counted");
    }
    job.bundle = bundle::join(tx, &job, place)?;
    *queue.count(&job.standing) += 1;
    if before.is_none_or(|before| discriminant(&before.standing) != discriminant(&job.standing)) {
        observe(tx, &queue, before, &job);
        count_in_namespace(tx, before, &job);
        queue.faults += u64::from(job.state() == JobState::Faulted);
        job.since = tx.now();
        let was_leased = before.is_some_and(|before| before.lease().is_some());
        if was_leased {
            breaker::lease_ended(tx, &mut queue, &job);
        } else if job.lease().is_some() {
            breaker::lease_began(&mut queue, &job);
        }
        let frees_capacity = queue.capacity().is_some() && was_leased;
        if frees_capacity || matches!(job.standing, Standing::Ready) {
            tx.stirred.insert(Topic::Queue(job.queue.clone()));
        }
    }
    depth::plan_admission(tx, &mut queue);
    tx.put(queue);
    next_in_lane.map_or(Ok(()), |next| let_in(tx, next))?;
    if !job.is_finished() {
        return Ok(Some(tx.put(job)));
    }
    if let Some(dedupe) = &job.dedupe {
        tx.delete::<Claim>(Claim::dedupe(&job.queue, dedupe));
    }
    tx.delete::<Job>(job.id);
    purge::job_ended(tx, &job);
    tx.put(Finished(job));
    Ok(None)
}

fn let_in(tx: &mut Tx, id: i64) -> Handled {
    let next = tx.require::<Job>(id)?;
    let Standing::Behind { due } = next.standing else {
        unreachable!("only the first job of a lane moves")
    };
    save(tx, &next, next.with(after_delay(tx.now(), due - tx.now())))
}

/// A faulted job arrives in another queue as a new one would, but with its id and its errors.
pub(crate) fn transfer(tx: &mut Tx, job: &Job, to: &Text) -> Handled {
    let mut from = Queue::to_recount(tx, &job.queue)?;
    let next_in_lane = lane::withdraw(tx, &mut from, job)?;
    *from.count(&job.standing) -= 1;
    from.moved += 1;
    tx.put(from);
    next_in_lane.map_or(Ok(()), |next| let_in(tx, next))?;
    let mut dedupe = None;
    if let Some(key) = &job.dedupe {
        tx.delete::<Claim>(Claim::dedupe(&job.queue, key));
        // Where another job has the key, this one goes without it rather than be lost.
        let claim = Claim::dedupe(to, key);
        if Claim::holder(tx, &claim)?.is_none() {
            Claim::take(tx, &claim, job.id);
            dedupe = Some(key.clone());
        }
    }
    let ruling = Ruling {
        moved_from: [job.moved_from(), std::slice::from_ref(&job.queue)].concat(),
        ..Ruling::default()
    };
    let moved = Job {
        queue: to.clone(),
        standing: depth::first_standing(&*Queue::open(tx, to)?),
        berth: None,
        dedupe,
        ruling: Some(Box::new(ruling)),
        ..job.afresh()
    };
    save_at(tx, None, moved, None)?;
    // To the namespace it is not new.
    activity::of_namespace(tx).arrived -= 1;
    Ok(())
}

pub(super) fn save(tx: &mut Tx, before: &Job, job: Job) -> Handled {
    save_at(tx, Some(before), job, None).map(drop)
}

pub(super) fn after_delay(now: i64, delay: i64) -> Standing {
    if delay > 0 {
        Standing::Delayed { due: now + delay }
    } else {
        Standing::Ready
    }
}

fn count_in_namespace(tx: &mut Tx, before: Option<&Job>, job: &Job) {
    let (before, after) = (before.map(Job::state), job.state());
    let totals = activity::of_namespace(tx);
    totals.arrived += u64::from(before.is_none());
    totals.completed += u64::from(after == JobState::Completed);
    totals.backlog += u64::from(after == JobState::Waiting);
    totals.backlog -= u64::from(before == Some(JobState::Waiting));
}

fn observe(tx: &mut Tx, queue: &Queue, before: Option<&Job>, job: &Job) {
    if job.lease().is_some() {
        passages::note(tx, &job.traceparent, job.since, || Stage::Wait(job.clone()));
    } else if let Some(leased) = before.filter(|before| before.lease().is_some()) {
        // A job that is released goes back to its earlier attempt, whose error is not this one's.
        let error = || {
            job.current_error()
                .filter(|error| error.number == leased.attempt)
                .cloned()
        };
        passages::note(tx, &job.traceparent, leased.since, || {
            Stage::Attempt(leased.clone(), error())
        });
    }
    let is_out = |job: &Job| job.is_finished() || matches!(job.standing, Standing::Faulted { .. });
    let (elapsed, counts) = (tx.now() - job.since, queue.counts());
    let backlog = counts.waiting - counts.delayed - counts.held;
    let mut report = |event| tx.effects.push(Effect::Job(job.queue.clone(), event));
    match (before.is_none_or(is_out), is_out(job)) {
        (true, false) => report(JobEvent::Arrived { backlog }),
        (false, true) => report(JobEvent::Drained { backlog }),
        _ => {}
    }
    if job.lease().is_some() {
        report(JobEvent::Waited(elapsed));
    } else if before.is_some_and(|before| before.lease().is_some() && before.attempt == job.attempt)
    {
        report(JobEvent::Ran(elapsed));
        if queue.is_worked_by_server() {
            let error = job.current_error();
            if error.is_some() || matches!(job.standing, Standing::Completed { .. }) {
                report(JobEvent::Delivered(error.cloned().map(Box::new)));
            }
        }
    }
}
