//! Retrying or aborting the work behind a fault.

use std::sync::Arc;

use weirgate_api::Variables;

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
    let id = match target {
        Target::Fault(id) => id,
        Target::Job(id) => match unfinished_job(tx, id)?.standing {
            Standing::Faulted { fault } => fault,
            _ => {
                return Err(Code::WrongState
                    .because(format!("job {id} is not faulted, so it needs no retry"))
                    .into());
            }
        },
    };
    let fault = open_fault(tx, id)?;
    close(tx, id, by, Closure::Retried)?;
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

fn unfinished_job(tx: &mut Tx, id: i64) -> Handled<Arc<Job>> {
    tx.unfinished("job", id, "has ended")
}

fn open_fault(tx: &mut Tx, id: i64) -> Handled<Arc<Fault>> {
    tx.unfinished("fault", id, "is closed")
}
