//! The `then` of a policy. It is an errand of its own, so that the fault is stored whatever becomes of it.

use super::Action;
use crate::command::Target;
use crate::data::Text;
use crate::due::Errand;
use crate::hospital::{self, Actor, Closure, Fault};
use crate::process::{self, Instance, Place};
use crate::queue::{self, Job};
use crate::rejection::{Code, Handled, Stop};
use crate::tx::Tx;

/// A model can loop back to the step that failed. So after this many skips and rethrows, a person must look.
const MAX_PASSES: u32 = 100;

/// What cannot be done leaves the fault open, with the reason on it.
pub(crate) fn carry_out(tx: &mut Tx, id: i64, action: &Action) -> Handled {
    let Some(fault) = tx.get::<Fault>(id)? else {
        return Ok(());
    };
    if let Some(instance) = fault.place.as_ref().map(|place| place.step.instance())
        && process::is_suspended(tx, instance)?
    {
        let (fault, action) = (id, action.clone());
        process::postpone(tx, instance, Errand::ApplyPolicy { fault, action });
        return Ok(());
    }
    let (verb, goes_on) = match action {
        Action::Abort => ("abort", false),
        Action::Skip => ("skip", true),
        Action::Rethrow => ("rethrow", true),
        Action::Move(_) => ("move", false),
    };
    let outcome = match &fault.place {
        Some(place) if goes_on && !count_pass(tx, place)? => Err(refusal(format!(
            "policies have skipped or rethrown {MAX_PASSES} failures of this instance, which may be in a loop"
        ))),
        _ => tx.attempt(|tx| act(tx, &fault, action)),
    };
    if let Err(stop) = outcome {
        let cause = stop.rejection().ok_or(Stop::Miss)?.detail;
        tx.put(Fault {
            policy_problem: Some(format!("could not {verb} it: {cause}").as_str().into()),
            ..(*fault).clone()
        });
    }
    Ok(())
}

/// Says whether the instance has a pass left. When it has none, the count starts again for after the repair.
fn count_pass(tx: &mut Tx, place: &Place) -> Handled<bool> {
    let mut is_allowed = false;
    Instance::update(tx, place.step.instance(), |instance| {
        let passes = instance.policy_passes.unwrap_or(0);
        is_allowed = passes < MAX_PASSES;
        instance.policy_passes = is_allowed.then_some(passes + 1);
    })?;
    Ok(is_allowed)
}

fn refusal(detail: impl Into<String>) -> Stop {
    Code::WrongState.because(detail.into()).into()
}

fn act(tx: &mut Tx, fault: &Fault, action: &Action) -> Handled {
    let policy = fault.policy.as_deref().unwrap_or_default();
    let actor = Actor {
        by: format!("policy {policy}").as_str().into(),
        reason: Some(
            format!("fault {}: {}", fault.id, fault.failure.code)
                .as_str()
                .into(),
        ),
    };
    match action {
        Action::Abort => hospital::abort(tx, Target::Fault(fault.id), actor),
        Action::Skip => hospital::skip(tx, Target::Fault(fault.id), None, actor, None),
        Action::Rethrow => rethrow(tx, fault, actor),
        Action::Move(to) => move_job(tx, fault, to, &actor.by),
    }
}

fn rethrow(tx: &mut Tx, fault: &Fault, actor: Actor) -> Handled {
    let (place, code) = (fault.place.as_ref(), &fault.failure.code);
    let place = place.ok_or_else(|| refusal("a plain job has no process to catch an error"))?;
    if !process::is_caught(tx, &place.step, code)? {
        return Err(refusal(format!("no error boundary event catches {code}")));
    }
    hospital::close(tx, fault.id, &actor.by, Closure::Rethrown)?;
    if let Some(job) = fault.job {
        let job = tx.require::<Job>(job)?;
        queue::abort(tx, &job, actor)?;
    }
    process::rethrow(tx, &place.step, code)
}

fn move_job(tx: &mut Tx, fault: &Fault, to: &Text, by: &Text) -> Handled {
    let job = fault.job.ok_or_else(|| refusal("the step has no job"))?;
    let job = tx.require::<Job>(job)?;
    if job.queue == *to || job.moved_from().contains(to) {
        return Err(refusal(format!("it has failed in queue {to:?} already")));
    }
    hospital::close(tx, fault.id, by, Closure::Moved)?;
    queue::transfer(tx, &job, to)?;
    match &fault.place {
        Some(place) => process::retry(tx, &place.step, &Default::default(), None),
        None => Ok(()),
    }
}
