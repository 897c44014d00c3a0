//! What follows a failed attempt: another one, or a fault.

use weirgate_api::{Duration, JobError};

use super::transition::{after_delay, save};
use super::{Job, Queue, Standing, breaker};
use crate::hospital::{self, Failure, Kind};
use crate::limits;
use crate::rejection::Handled;
use crate::tx::Tx;

/// Doubling stops here, unless the first backoff is longer.
const MAX_BACKOFF_MS: i64 = 3_600_000;

/// `stated` is the attempts that remain, where the worker counts them.
pub(super) fn fail(tx: &mut Tx, job: &Job, error: &JobError, stated: Option<u32>) -> Handled {
    let code = error.code.as_deref().filter(|code| !code.is_empty());
    let failure = Failure::new(Kind::System, code.unwrap_or("JOB_FAILED"), &error.message);
    let queue = tx.require::<Queue>(&*job.queue)?;
    let mut failed = job.clone();
    let target = error
        .target
        .as_deref()
        .map(|target| limits::cut(target, limits::MAX_NAME_BYTES).into());
    failed.remember_failure(tx.now(), &failure.code, &failure.message, target);
    // Counting down to 0 is no verdict on the job, but leaping there is.
    let is_final =
        error.retry == Some(false) || (stated == Some(0) && job.attempts_left(&queue) > 1);
    let is_free = breaker::excuses(tx, &queue, job, &failure.code) && !is_final;
    if !is_free {
        failed.spend_attempt();
        failed.stated_attempts = stated.or(failed.stated_attempts);
        if is_final || failed.attempts_left(&queue) == 0 {
            return fault(tx, job, failed, failure);
        }
    }
    hospital::note_attempt(tx, &failed, failure)?;
    let delay = error.backoff.map_or_else(
        || backoff(tx, queue.backoff(), failed.failures),
        Duration::millis,
    );
    save(tx, job, failed.with(after_delay(tx.now(), delay)))
}

pub(super) fn lapsed(tx: &mut Tx, job: &Job, queue: &Queue, failure: Failure) -> Handled {
    let mut lapsed = job.clone();
    lapsed.remember_failure(tx.now(), &failure.code, &failure.message, None);
    let is_spent = if breaker::excuses(tx, queue, job, &failure.code) {
        false
    } else if job.task.is_some() {
        lapsed.lapses += 1;
        lapsed.lapses >= queue.attempts()
    } else {
        lapsed.spend_attempt();
        lapsed.attempts_left(queue) == 0
    };
    if is_spent {
        return fault(tx, job, lapsed, failure);
    }
    hospital::note_attempt(tx, &lapsed, failure)?;
    save(tx, job, lapsed.with(Standing::Ready))
}

/// Up to half as long again, so that jobs that failed together do not return together.
fn backoff(tx: &mut Tx, first: i64, failures: u32) -> i64 {
    let doubled = first
        .saturating_mul(1 << failures.saturating_sub(1).min(32))
        .min(MAX_BACKOFF_MS.max(first));
    doubled + tx.random.i64(0..=doubled / 2)
}

pub(super) fn fault(tx: &mut Tx, before: &Job, job: Job, failure: Failure) -> Handled {
    let fault = hospital::admit_job(tx, &job, failure)?;
    save(
        tx,
        before,
        Job {
            standing: Standing::Faulted { fault },
            mended: None,
            ..job
        },
    )
}
