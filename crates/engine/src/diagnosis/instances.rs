//! Why an instance, a process or a fault is not moving.

use weirgate_api::{Cause, Why};

use super::wording::{about, cause, of_hold, time, word};
use super::{jobs, messages};
use crate::data::{Finished, Text};
use crate::holds::{self, Reach};
use crate::hospital::Fault;
use crate::process::{Awaited, Instance, Phase, Process, Step, Suspension, Token};
use crate::queue::Job;
use crate::rejection::Handled;
use crate::tx::Tx;

const EXPLAINED_STEPS: usize = 100;
const SUSPENDED: &str = "suspended";

pub(super) fn explain(tx: &mut Tx, id: i64, why: &mut Why) -> Handled {
    let subject = |instance: &Instance| {
        format!(
            "instance {id} of {} ({})",
            word(&instance.process),
            format!("{:?}", instance.state()).to_lowercase()
        )
    };
    let (live, finished) = (tx.get::<Instance>(id), tx.get::<Finished<Instance>>(id));
    let Some(instance) = live? else {
        why.subjects
            .extend(finished?.map(|finished| subject(&finished.0)));
        return Ok(());
    };
    let mut steps = Vec::new();
    tx.scan::<Step>(Step::span_of(id), |step| {
        steps.push(step.clone());
        steps.len() <= EXPLAINED_STEPS
    })?;
    let more = if steps.len() > EXPLAINED_STEPS {
        format!(", its first {EXPLAINED_STEPS} steps")
    } else {
        String::new()
    };
    why.subjects.push(subject(&instance) + &more);
    let suspended = of_suspension(&instance);
    why.reasons
        .extend(about(&format!("instance {id}"), Vec::from_iter(suspended)));
    tx.each(steps.iter().take(EXPLAINED_STEPS), |tx, step| {
        let mut causes = of_step(tx, &instance, step)?;
        causes.retain(|cause| cause.code != SUSPENDED);
        for cause in &mut causes {
            let job = if cause.about.is_empty() {
                String::new()
            } else {
                format!(", {}", cause.about)
            };
            cause.about = format!("instance {id} at {}{job}", step.element);
        }
        why.reasons.extend(causes);
        Ok(())
    })
}

fn of_step(tx: &mut Tx, instance: &Instance, step: &Step) -> Handled<Vec<Cause>> {
    let mut causes = match (step.job, step.fault) {
        (Some(job), _) => {
            let job = tx.require::<Job>(job)?;
            jobs::causes(tx, &job)?
        }
        (None, Some(fault)) => vec![jobs::faulted(&*tx.require::<Fault>(fault)?)],
        (None, None) if matches!(step.phase, Phase::Waiting) && !step.path.is_root() => {
            of_join(tx, step)?
        }
        (None, None) => Vec::new(),
    };
    for wait in &step.waits {
        let element = &wait.element;
        match &wait.awaited {
            Awaited::Timer { due, .. } if *due > tx.now() => {
                let remedy = format!("instances fire {} {}", instance.id, word(element));
                causes.push(cause(
                    "not_due",
                    format!("timer {element} is due at {}", time(*due)),
                    remedy,
                    Some(*due),
                ));
            }
            Awaited::Timer { .. } => {}
            Awaited::Message { name, key } => {
                causes.extend(messages::awaited(tx, element, name, key)?)
            }
        }
    }
    if step.job.is_none()
        && step
            .waits
            .iter()
            .any(|wait| matches!(wait.awaited, Awaited::Timer { .. }))
    {
        causes.extend(of_holds(tx, &instance.process)?);
    }
    Ok(causes)
}

pub(super) fn of_suspension(instance: &Instance) -> Option<Cause> {
    let (id, Suspension { since, actor }) = (instance.id, instance.suspension.as_deref()?);
    let reason = actor
        .reason
        .as_ref()
        .map(|reason| format!(": {reason}"))
        .unwrap_or_default();
    let detail = format!(
        "instance {id} was suspended by {} at {}{reason}",
        actor.by,
        time(*since)
    );
    Some(cause(
        SUSPENDED,
        detail,
        format!("instances resume {id}"),
        None,
    ))
}

pub(super) fn suspended_of(process: &Process) -> Option<Cause> {
    let (name, count) = (word(&process.id), process.counts().suspended);
    let detail = format!("{count} of its instances are suspended");
    let remedy = format!("instances list --process {name} --state suspended");
    let about = format!("process {name}");
    (count > 0).then(|| Cause {
        about,
        ..cause(SUSPENDED, detail, remedy, None)
    })
}

fn of_join(tx: &mut Tx, step: &Step) -> Handled<Vec<Cause>> {
    let arrived = Token::flows_at(tx, step)?;
    let detail = format!("it waits for a token on each incoming flow, and has one on {arrived}");
    Ok(Vec::from_iter((arrived > 0).then(|| {
        cause(
            "join",
            detail,
            format!("instances show {}", step.path.instance()),
            None,
        )
    })))
}

fn of_holds(tx: &mut Tx, process: &Text) -> Handled<Vec<Cause>> {
    Ok(holds::on(tx, &Reach::Process(process.clone()))?
        .iter()
        .map(of_hold)
        .collect())
}

pub(super) fn explain_process(tx: &mut Tx, id: &str, why: &mut Why) -> Handled {
    let Some(process) = tx.get::<Process>(id)? else {
        return Ok(());
    };
    let (name, counts) = (word(id), process.counts());
    let mut causes = of_holds(tx, &process.id)?;
    causes.extend(suspended_of(&process));
    if counts.faulted > 0 {
        causes.push(cause(
            "faulted",
            format!("{} of its instances have an open fault", counts.faulted),
            format!("faults list --process {name}"),
            None,
        ));
    }
    why.subjects.push(format!(
        "process {name} ({} active, {} faulted)",
        counts.active, counts.faulted
    ));
    why.reasons
        .extend(about(&format!("process {name}"), causes));
    Ok(())
}

pub(super) fn explain_fault(tx: &mut Tx, id: i64, why: &mut Why) -> Handled {
    let (open, closed) = (tx.get::<Fault>(id), tx.get::<Finished<Fault>>(id));
    if let Some(fault) = open? {
        why.subjects.push(format!("fault {id} (open)"));
        why.reasons
            .extend(about(&format!("fault {id}"), vec![jobs::faulted(&fault)]));
    } else if let Some(closing) = closed?.and_then(|closed| closed.0.closing.clone()) {
        why.subjects
            .push(format!("fault {id} (closed by {})", closing.by));
    }
    Ok(())
}
