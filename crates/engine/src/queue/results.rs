//! How an attempt ends, and what follows for the job.

use std::sync::Arc;

use weirgate_api::{BpmnError, Json};

use super::failure::{fail, fault_at_once};
use super::transition::{save, save_at};
use super::{Job, Queue, Standing, breaker};
use crate::command::Outcome;
use crate::data::{Content, Finished};
use crate::hospital::recovery::Mended;
use crate::hospital::{Actor, Failure};
use crate::rejection::{Code, Handled, Rejection};
use crate::tx::Tx;
use crate::{limits, process};

pub(crate) fn finish(tx: &mut Tx, id: i64, token: Option<&str>, outcome: &Outcome) -> Handled {
    let job = held(tx, id, token)?;
    match outcome {
        Outcome::Complete(output) => complete(tx, &job, output.as_ref()),
        Outcome::Fail {
            error,
            attempts_left,
            variables,
        } => {
            if let Some(task) = &job.task {
                process::set_locals(tx, task.step(), variables)?;
            }
            fail(tx, &job, error, *attempts_left)
        }
        Outcome::Throw(error) => throw(tx, &job, error),
        Outcome::Release => {
            let Some(lease) = job.lease() else {
                return Ok(());
            };
            let released = Job {
                attempt: job.attempt - 1,
                ..job.with(Standing::Ready)
            };
            save_at(tx, Some(&job), released, Some(lease.place)).map(drop)
        }
    }
}

pub(crate) fn take_back(tx: &mut Tx, id: i64) -> Handled {
    let job = tx.unfinished::<Job>("job", id, "has ended")?;
    let lease = job
        .lease()
        .ok_or_else(|| Code::WrongState.because(format!("job {id} is not leased")))?;
    save_at(tx, Some(&job), job.with(Standing::Ready), Some(lease.place)).map(drop)
}

/// The job, if a worker with this token may answer for it.
pub(super) fn held(tx: &mut Tx, id: i64, token: Option<&str>) -> Handled<Arc<Job>> {
    let is_mine = |held: u64| token.is_some_and(|token| u64::from_str_radix(token, 16) == Ok(held));
    let lost = |because: &str| {
        Err(Code::LeaseLost
            .because(format!(
                "this token does not hold job {id}, which {because}; stop working on it"
            ))
            .into())
    };
    let Some(job) = tx.get::<Job>(id)? else {
        let finished = tx
            .get::<Finished<Job>>(id)?
            .ok_or_else(|| Rejection::no_such("job", id))?;
        return match &finished.0.standing {
            _ if token.is_none() => Err(Code::JobNotFound
                .because(format!("job {id} has ended"))
                .into()),
            Standing::Completed {
                token: Some(held), ..
            } if is_mine(*held) => Err(Code::AlreadyCompleted
                .because(format!("job {id} was completed with this token before"))
                .into()),
            Standing::Completed { .. } => lost("another attempt completed"),
            _ => lost("was aborted"),
        };
    };
    match (&job.standing, token) {
        (Standing::Faulted { fault }, None) => Err(Code::WrongState
            .because(format!("job {id} is faulted; retry fault {fault} first"))
            .into()),
        (_, None) => Ok(job),
        (Standing::Leased(lease), _) if is_mine(lease.token) => Ok(job),
        (Standing::Leased(_), _) => lost("is leased under another token"),
        (Standing::Faulted { .. }, _) => lost("is faulted"),
        _ => lost("waits for its next attempt"),
    }
}

fn completed(tx: &mut Tx, job: &Job, output: Option<&Json>) -> Standing {
    Standing::Completed {
        at: tx.now(),
        token: job.lease().map(|lease| lease.token),
        worker: job.lease().and_then(|lease| lease.worker.clone()),
        output: output.map(|output| Content::keep(tx, output)),
    }
}

/// Ends the job alone: what becomes of its fault and its step is the caller's part.
pub(crate) fn mark_completed(tx: &mut Tx, job: &Job, output: Option<&Json>) -> Handled {
    let standing = completed(tx, job, output);
    save(tx, job, job.with(standing))
}

fn complete(tx: &mut Tx, job: &Job, output: Option<&Json>) -> Handled {
    mark_completed(tx, job, output)?;
    let Some(task) = &job.task else { return Ok(()) };
    let variables = process::output_of(format_args!("job {} is a task", job.id), output)?;
    process::complete_task(tx, task.step(), &variables)
}

fn throw(tx: &mut Tx, job: &Job, error: &BpmnError) -> Handled {
    let failure = Failure::uncaught(&error.code, &error.message);
    let mut thrown = job.clone();
    thrown.remember_failure(
        tx.now(),
        &failure.code,
        &limits::cut(&error.message, limits::MAX_MESSAGE_BYTES).into(),
        None,
    );
    match &job.task {
        Some(task) if process::is_caught(tx, task.step(), &error.code)? => {
            let standing = completed(tx, job, None);
            save(tx, job, thrown.with(standing))?;
            process::throw_from_task(tx, task.step(), error)
        }
        _ => {
            let mut queue = Arc::unwrap_or_clone(tx.require::<Queue>(&*job.queue)?);
            breaker::answered(tx, &mut queue, job.id);
            tx.put(queue);
            fault_at_once(tx, job, thrown, failure)
        }
    }
}

/// Makes a faulted job ready, with all its attempts.
pub(crate) fn revive(tx: &mut Tx, job: &Job, mended: Option<Mended>) -> Handled {
    save(
        tx,
        job,
        Job {
            mended: mended.map(Box::new),
            ..job.afresh()
        },
    )
}

/// Ends the job alone: closing its fault, and what becomes of its step, is the caller's part.
pub(crate) fn abort(tx: &mut Tx, job: &Job, actor: Actor) -> Handled {
    save(
        tx,
        job,
        job.with(Standing::Aborted {
            at: tx.now(),
            actor,
        }),
    )
}
