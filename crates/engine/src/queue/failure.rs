//! What follows a failed attempt: another one, or a fault.

use std::sync::Arc;

use weirgate_api::{Duration, JobError};

use super::transition::{after_delay, save};
use super::{Job, Queue, Ruling, Standing, breaker};
use crate::hospital::policy::{self, Case, Rule};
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
    }
    let rule = judge(tx, &mut failed, &failure, true)?;
    if !is_free && (is_final || failed.attempts_left(&queue) == 0) {
        return fault(tx, job, failed, failure, rule.as_deref());
    }
    hospital::note_attempt(tx, &failed, failure)?;
    let by_policy = rule.and_then(|rule| rule.backoff);
    let delay = match error.backoff.map(Duration::millis) {
        // Many clients send 0 when their user has chosen nothing.
        Some(chosen) if chosen > 0 || by_policy.is_none() => chosen,
        _ => backoff(tx, by_policy.unwrap_or(queue.backoff()), failed.failures),
    };
    save(tx, job, failed.with(after_delay(tx.now(), delay)))
}

/// A task's lapses are counted apart from its retries.
pub(super) fn lapsed(tx: &mut Tx, job: &Job, queue: &Queue, failure: Failure) -> Handled {
    let (mut lapsed, is_task) = (job.clone(), job.task.is_some());
    lapsed.remember_failure(tx.now(), &failure.code, &failure.message, None);
    let is_free = breaker::excuses(tx, queue, job, &failure.code);
    match (is_free, is_task) {
        (true, _) => {}
        (false, true) => lapsed.lapses += 1,
        (false, false) => lapsed.spend_attempt(),
    }
    let rule = judge(tx, &mut lapsed, &failure, !is_task)?;
    let (attempts, first) = rule
        .as_ref()
        .map_or((None, None), |rule| (rule.attempts, rule.backoff));
    let (spent, is_spent) = match is_task {
        true => (
            lapsed.lapses,
            lapsed.lapses >= attempts.unwrap_or(queue.attempts()),
        ),
        false => (lapsed.failures, lapsed.attempts_left(queue) == 0),
    };
    if is_spent && !is_free {
        return fault(tx, job, lapsed, failure, rule.as_deref());
    }
    hospital::note_attempt(tx, &lapsed, failure)?;
    let delay = first.map_or(0, |first| backoff(tx, first, spent));
    save(tx, job, lapsed.with(after_delay(tx.now(), delay)))
}

/// For a failure that another attempt would only repeat.
pub(super) fn fault_at_once(tx: &mut Tx, before: &Job, mut job: Job, failure: Failure) -> Handled {
    let rule = judge(tx, &mut job, &failure, false)?;
    fault(tx, before, job, failure, rule.as_deref())
}

/// Finds the policy for this failure, and notes it on the job.
fn judge(
    tx: &mut Tx,
    job: &mut Job,
    failure: &Failure,
    sets_attempts: bool,
) -> Handled<Option<Arc<Rule>>> {
    let case = Case {
        failure,
        job: Some(job),
        place: job.task.as_ref().map(|task| &task.place),
        key: job.business_key().map(|key| &**key),
    };
    let rule = policy::find(tx, &case)?;
    if rule.is_some() || job.ruling.is_some() {
        let ruling: &mut Ruling = job.ruling.get_or_insert_default();
        ruling.policy = rule.as_ref().map(|rule| rule.name.clone());
        if sets_attempts {
            ruling.attempts = rule.as_ref().and_then(|rule| rule.attempts);
        }
    }
    Ok(rule)
}

/// Up to half as long again, so that jobs that failed together do not return together.
fn backoff(tx: &mut Tx, first: i64, failures: u32) -> i64 {
    let doubled = first
        .saturating_mul(1 << failures.saturating_sub(1).min(32))
        .min(MAX_BACKOFF_MS.max(first));
    doubled + tx.random.i64(0..=doubled / 2)
}

fn fault(tx: &mut Tx, before: &Job, job: Job, failure: Failure, rule: Option<&Rule>) -> Handled {
    let fault = hospital::admit_job(tx, &job, failure, rule)?;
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
