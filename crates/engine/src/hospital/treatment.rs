//! Raising faults, and retrying or aborting the work behind them.

use std::sync::Arc;

use weirgate_api::Variables;

use super::{Actor, Closing, Failure, Fault};
use crate::command::Target;
use crate::data::{Finished, Text};
use crate::process::{self, Place};
use crate::queue::{self, Job, Standing};
use crate::rejection::{Code, Handled};
use crate::tx::Tx;

pub(crate) fn admit_job(tx: &mut Tx, job: &Job, failure: Failure) -> Handled<i64> {
    let place = job.task.as_ref().map(|task| task.place.clone());
    let fault = Fault {
        job: Some(job.id),
        queue: Some(job.queue.clone()),
        attempts: job.errors.clone(),
        ..new(tx, failure, place)?
    };
    let id = tx.put(fault).id;
    if let Some(task) = &job.task {
        process::mark_faulted(tx, task.step(), id)?;
    }
    Ok(id)
}

pub(crate) fn admit_step(tx: &mut Tx, place: Place, failure: Failure) -> Handled<i64> {
    let fault = new(tx, failure, Some(place))?;
    Ok(tx.put(fault).id)
}

fn new(tx: &mut Tx, failure: Failure, place: Option<Place>) -> Handled<Fault> {
    if let Some(place) = &place {
        process::count_faults(tx, place.step.instance(), 1)?;
    }
    Ok(Fault {
        id: tx.new_id(),
        failure,
        raised: tx.now(),
        attempts: Vec::new(),
        job: None,
        queue: None,
        place,
        closing: None,
    })
}

pub(crate) fn close(tx: &mut Tx, id: i64, by: &Text, retried: bool) -> Handled {
    let fault = Arc::unwrap_or_clone(tx.require::<Fault>(id)?);
    if let Some(place) = &fault.place {
        process::count_faults(tx, place.step.instance(), -1)?;
    }
    tx.delete::<Fault>(id);
    tx.put(Finished(Fault {
        closing: Some(Closing {
            at: tx.now(),
            by: by.clone(),
            retried,
        }),
        ..fault
    }));
    Ok(())
}

pub(crate) fn retry(tx: &mut Tx, target: Target, variables: &Variables, by: &Text) -> Handled {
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
    close(tx, id, by, true)?;
    if let Some(job) = fault.job {
        let job = tx.require::<Job>(job)?;
        queue::revive(tx, &job)?;
    }
    match &fault.place {
        Some(place) => process::retry(tx, &place.step, variables),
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
        close(tx, fault, &actor.by, false)?;
    }
    queue::abort(tx, &job, actor)
}

fn unfinished_job(tx: &mut Tx, id: i64) -> Handled<Arc<Job>> {
    tx.unfinished("job", id, "has ended")
}

fn open_fault(tx: &mut Tx, id: i64) -> Handled<Arc<Fault>> {
    tx.unfinished("fault", id, "is closed")
}
