//! What can be done with the work behind a fault.

use std::sync::Arc;

use weirgate_api::{Json, Variables};

use super::recovery::Mended;
use super::{Actor, Closure, Fault, close};
use crate::command::Target;
use crate::data::{Content, Text};
use crate::inbox;
use crate::process::{self, Instance, Step};
use crate::queue::{self, Job, Standing};
use crate::rejection::{Code, Handled};
use crate::subscriptions::{self, Undelivered};
use crate::tx::Tx;

/// How many steps of an instance are searched for its fault.
const SEARCHED_STEPS: usize = 10_000;

pub(crate) fn retry(
    tx: &mut Tx,
    target: Target,
    variables: &Variables,
    by: &Text,
    mended: Option<Mended>,
) -> Handled {
    let fault = fault_of(tx, target)?;
    if fault.is_of_inbox && variables.is_empty() {
        return inbox::retry(tx, fault.id, None, by, mended);
    }
    if fault.event.is_some() {
        return retry_event(tx, fault.id, variables.is_empty(), by, mended);
    }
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
            .because("a plain job has no variables; edit its payload instead")
            .into()),
    }
}

/// Retries a plain job with another payload, or a row of the inbox with other content.
pub(crate) fn retry_with(tx: &mut Tx, target: Target, payload: &Json, by: &Text) -> Handled {
    let fault = fault_of(tx, target)?;
    if fault.is_of_inbox {
        return inbox::retry(tx, fault.id, Some(payload), by, None);
    }
    let job = fault.job.map(|job| tx.require::<Job>(job));
    let Some(job) = job.transpose()?.filter(|job| job.task.is_none()) else {
        return Err(Code::InvalidArgument
            .because("a step of a process has no payload; edit its variables instead")
            .into());
    };
    job.payload.iter().for_each(|old| old.discard(tx));
    let payload = Some(Content::keep(tx, payload));
    tx.put(Job {
        payload,
        ..Arc::unwrap_or_clone(job)
    });
    retry(tx, target, &Variables::default(), by, None)
}

/// Ends the failed step, and has its instance go on from the earlier element `to`.
pub(crate) fn go_back(
    tx: &mut Tx,
    target: Target,
    to: &str,
    variables: &Variables,
    actor: Actor,
) -> Handled {
    let fault = fault_of(tx, target)?;
    let place = fault.place.as_ref().ok_or_else(|| {
        Code::InvalidArgument.because("a plain job has no earlier step; retry, skip or abort it")
    })?;
    close(tx, fault.id, &actor.by, Closure::WentBack)?;
    process::go_back(tx, &place.step, to, variables, actor)
}

fn retry_event(
    tx: &mut Tx,
    fault: i64,
    is_unedited: bool,
    by: &Text,
    mended: Option<Mended>,
) -> Handled {
    if !is_unedited {
        let detail = "an event cannot be edited; mend the subscription, and retry with no edit";
        return Err(Code::InvalidArgument.because(detail).into());
    }
    let undelivered = tx.require::<Undelivered>(fault)?;
    close(tx, fault, by, Closure::Retried)?;
    subscriptions::retry(tx, &undelivered, mended)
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
        Target::Instance(id) => return process::cancel(tx, id, actor),
        Target::Fault(id) => {
            let fault = open_fault(tx, id)?;
            if let Some(place) = &fault.place {
                return process::cancel(tx, place.step.instance(), actor);
            }
            let Some(job) = fault.job else {
                return close(tx, id, &actor.by, Closure::Aborted);
            };
            tx.require(job)?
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
        Target::Instance(id) => only_fault(tx, id),
        Target::Job(id) => match unfinished_job(tx, id)?.standing {
            Standing::Faulted { fault } => open_fault(tx, fault),
            _ => Err(Code::WrongState
                .because(format!("job {id} is not faulted, so it needs no repair"))
                .into()),
        },
    }
}

fn only_fault(tx: &mut Tx, id: i64) -> Handled<Arc<Fault>> {
    let open = tx
        .unfinished::<Instance>("instance", id, "has ended")?
        .open_faults;
    let (mut found, mut searched) = (None, 0);
    if open == 1 {
        tx.scan::<Step>(Step::span_of(id), |step| {
            (found, searched) = (step.fault, searched + 1);
            found.is_none() && searched < SEARCHED_STEPS
        })?;
    }
    let detail = match (found, open) {
        (Some(fault), _) => return open_fault(tx, fault),
        (None, 0) => format!("instance {id} has no open fault, so it needs no repair"),
        (None, _) => format!(
            "name the fault to repair; `weirgate faults list --instance {id}` lists the {open} of instance {id}"
        ),
    };
    Err(Code::WrongState.because(detail).into())
}

fn unfinished_job(tx: &mut Tx, id: i64) -> Handled<Arc<Job>> {
    tx.unfinished("job", id, "has ended")
}

fn open_fault(tx: &mut Tx, id: i64) -> Handled<Arc<Fault>> {
    tx.unfinished("fault", id, "is closed")
}
