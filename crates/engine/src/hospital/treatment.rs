//! Retrying, skipping or aborting the work behind a fault.

use std::sync::Arc;

use weirgate_api::{Json, Variables};

use super::recovery::Mended;
use super::{Actor, Closure, Fault, close};
use crate::command::Target;
use crate::data::Text;
use crate::process;
use crate::queue::{self, Job, Standing};
use crate::rejection::{Code, Handled};
use crate::tx::Tx;

pub(crate) fn retry(
    tx: &mut Tx,
    target: Target,
    variables: &Variables,
    by: &Text,
    mended: Option<Mended>,
) -> Handled {
    let fault = fault_of(tx, target)?;
    close(tx, fault.id, by, Closure::Retried)?;
    if let Some(job) = fault.job {
        let job = tx.require::<Job>(job)?;
        queue::revive(tx, &job, mended)?;
    }
    match &fault.place {
        Some(place) => process::retry(
            tx,
            &place.step,
            variables,
            mended.filter(|_| fault.job.is_none()),
        ),
        None if variables.is_empty() => Ok(()),
        None => Err(Code::InvalidArgument
            .because("a plain job has no variables; retry it without them")
            .into()),
    }
}

/// The work counts as completed with this output.
pub(crate) fn skip(
    tx: &mut Tx,
    target: Target,
    output: Option<&Json>,
    actor: Actor,
    mended: Option<Mended>,
) -> Handled {
    skip_along(tx, target, output, None, actor, mended)
}

/// Likewise, and an exclusive gateway takes `flow`.
pub(crate) fn skip_along(
    tx: &mut Tx,
    target: Target,
    output: Option<&Json>,
    flow: Option<&str>,
    actor: Actor,
    mended: Option<Mended>,
) -> Handled {
    let fault = fault_of(tx, target)?;
    close(tx, fault.id, &actor.by, Closure::Skipped)?;
    if let Some(job) = fault.job {
        let job = tx.require::<Job>(job)?;
        queue::mark_completed(tx, &job, output)?;
    }
    match &fault.place {
        Some(place) => {
            let output = process::output_of(format_args!("{} is a step", place.element), output)?;
            process::skip(tx, &place.step, &output, flow, mended)
        }
        None if flow.is_none() => Ok(()),
        None => Err(Code::InvalidArgument
            .because("a plain job has no flows; skip it without one")
            .into()),
    }
}

/// A step cannot end alone, so aborting one cancels its instance.
pub(crate) fn abort(tx: &mut Tx, target: Target, actor: Actor) -> Handled {
    let job = match target {
        Target::Job(id) => unfinished_job(tx, id)?,
        Target::Fault(id) => {
            let fault = open_fault(tx, id)?;
            if let Some(place) = &fault.place {
                return process::cancel(tx, place.step.instance(), actor);
            }
            tx.require(fault.job.expect("a fault has a step or a job"))?
        }
    };
    if let Some(task) = &job.task {
        return process::cancel(tx, task.step().instance(), actor);
    }
    if let Standing::Faulted { fault } = job.standing {
        close(tx, fault, &actor.by, Closure::Aborted)?;
    }
    queue::abort(tx, &job, actor)
}

fn fault_of(tx: &mut Tx, target: Target) -> Handled<Arc<Fault>> {
    match target {
        Target::Fault(id) => open_fault(tx, id),
        Target::Job(id) => match unfinished_job(tx, id)?.standing {
            Standing::Faulted { fault } => open_fault(tx, fault),
            _ => Err(Code::WrongState
                .because(format!("job {id} is not faulted, so it needs no repair"))
                .into()),
        },
    }
}

fn unfinished_job(tx: &mut Tx, id: i64) -> Handled<Arc<Job>> {
    tx.unfinished("job", id, "has ended")
}

fn open_fault(tx: &mut Tx, id: i64) -> Handled<Arc<Fault>> {
    tx.unfinished("fault", id, "is closed")
}
