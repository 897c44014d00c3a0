//! The one place where faults are raised and closed, so that the counters always agree with the rows.

use std::sync::Arc;

use super::policy::{self, Case, Rule};
use super::recovery::{self, Mended};
use super::{Closing, Closure, Failure, Fault, census, signature};
use crate::activity;
use crate::data::{Finished, Text};
use crate::definitions::Happening;
use crate::due::{Due, Errand};
use crate::log::{Event, Lineage, feed};
use crate::process::{self, Instance, Place};
use crate::purge::{Owner, Relic};
use crate::queue::Job;
use crate::rejection::Handled;
use crate::subscriptions::{Cursor, Undelivered};
use crate::tx::Tx;

pub(crate) fn admit_job(
    tx: &mut Tx,
    job: &Job,
    failure: Failure,
    rule: Option<&Rule>,
) -> Handled<i64> {
    let fault = Fault {
        attempts: job.errors.clone(),
        after: job.mended.as_deref().copied(),
        ..of_job(tx, job, failure)
    };
    let id = admit(tx, fault, rule)?;
    if let Some(task) = &job.task {
        process::mark_faulted(tx, task.step(), id)?;
    }
    Ok(id)
}

pub(crate) fn admit_step(
    tx: &mut Tx,
    place: Place,
    failure: Failure,
    after: Option<Mended>,
) -> Handled<i64> {
    let fault = Fault {
        business_key: tx
            .require::<Instance>(place.step.instance())?
            .business_key
            .clone(),
        place: Some(place),
        after,
        ..new(tx, failure)
    };
    let case = Case {
        failure: &fault.failure,
        job: None,
        place: fault.place.as_ref(),
        key: fault.business_key.as_deref(),
    };
    let rule = policy::find(tx, &case)?;
    admit(tx, fault, rule.as_deref())
}

pub(crate) fn admit_event(
    tx: &mut Tx,
    subscription: &Text,
    event: &Event,
    failure: Failure,
    after: Option<Mended>,
) -> Handled<i64> {
    let fault = Fault {
        event: Some((subscription.clone(), event.position)),
        business_key: event.record().map(|record| record.name.id.clone()),
        earlier_faults: event.lineage.map(|lineage| lineage.faults),
        after,
        ..new(tx, failure)
    };
    admit(tx, fault, None)
}

pub(crate) fn admit_row(tx: &mut Tx, failure: Failure, after: Option<Mended>) -> Handled<i64> {
    let fault = Fault {
        is_of_inbox: true,
        after,
        ..new(tx, failure)
    };
    admit(tx, fault, None)
}

/// A fault that holds no work: it tells that `what` happened because of the failure.
pub(crate) fn admit_notice(
    tx: &mut Tx,
    what: &str,
    failure: Failure,
    lineage: Lineage,
) -> Handled<i64> {
    let message = format!("{what}: {}", failure.message);
    let fault = Fault {
        earlier_faults: Some(lineage.faults),
        ..new(tx, Failure::new(failure.kind, &failure.code, &message))
    };
    admit(tx, fault, None)
}

/// The job's latest attempt failed, and another one is coming.
pub(crate) fn note_attempt(tx: &mut Tx, job: &Job, failure: Failure) -> Handled {
    let fault = of_job(tx, job, failure);
    file(
        tx,
        fault,
        &Happening::BY_TIME.into(),
        Closure::RetriedAutomatically,
    )
    .map(drop)
}

pub(crate) fn close(tx: &mut Tx, id: i64, by: &Text, closure: Closure) -> Handled {
    let fault = Arc::unwrap_or_clone(tx.require::<Fault>(id)?);
    count(tx, &fault, -1)?;
    Undelivered::discard(tx, &fault)?;
    if fault.is_of_inbox {
        tx.delete::<crate::inbox::BadRow>(id);
    }
    tx.delete::<Fault>(id);
    census::remove(tx, &fault)?;
    let filed = file(tx, fault, by, closure)?;
    feed::fault_changed(tx, &filed.0)
}

fn admit(tx: &mut Tx, mut fault: Fault, rule: Option<&Rule>) -> Handled<i64> {
    fault.policy = rule.map(|rule| rule.name.clone());
    if let Some(action) = rule.and_then(|rule| rule.then.clone()) {
        let fault = fault.id;
        Due::schedule(tx, tx.now(), Errand::ApplyPolicy { fault, action });
    }
    count(tx, &fault, 1)?;
    if let Some(place) = &fault.place {
        let instance = tx.require::<Instance>(place.step.instance())?;
        let lineages = [tx.lineage, instance.lineage.as_deref().copied()];
        fault.earlier_faults = lineages.into_iter().flatten().map(|it| it.faults).max();
    }
    census::add(tx, &mut fault)?;
    if let Some(mended) = fault.after {
        recovery::relapse(tx, mended)?;
    }
    feed::fault_changed(tx, &fault)?;
    Ok(tx.put(fault).id)
}

fn count(tx: &mut Tx, fault: &Fault, change: i32) -> Handled {
    activity::of_namespace(tx).count_faults(change);
    if let Some((subscription, _)) = &fault.event {
        Cursor::count_faults(tx, subscription, fault.raised, change)?;
    }
    let place = fault.place.as_ref();
    place.map_or(Ok(()), |place| process::count_faults(tx, place, change))
}

fn file(
    tx: &mut Tx,
    mut fault: Fault,
    by: &Text,
    closure: Closure,
) -> Handled<Arc<Finished<Fault>>> {
    fault.closing = Some(Closing {
        at: tx.now(),
        by: by.clone(),
        closure,
    });
    census::add(tx, &mut fault)?;
    let owner = match &fault.place {
        Some(place) => Owner::Process(place.process.clone()),
        None => Owner::Queue(fault.queue.clone().unwrap_or_default()),
    };
    tx.ended.push((owner, Relic::Fault(fault.id)));
    Ok(tx.put(Finished(fault)))
}

fn of_job(tx: &mut Tx, job: &Job, failure: Failure) -> Fault {
    let attempt = job.current_error();
    Fault {
        job: Some(job.id),
        queue: Some(job.queue.clone()),
        place: job.task.as_ref().map(|task| task.place.clone()),
        business_key: job.business_key().cloned(),
        earlier_faults: job.earlier_faults,
        policy: job.policy().cloned(),
        worker: attempt.and_then(|attempt| attempt.worker.clone()),
        target: attempt.and_then(|attempt| attempt.target.clone()),
        attempts: attempt.into_iter().cloned().collect(),
        ..new(tx, failure)
    }
}

fn new(tx: &mut Tx, failure: Failure) -> Fault {
    Fault {
        id: tx.new_id(),
        signature: signature::of(&failure.message).as_str().into(),
        failure,
        raised: tx.now(),
        attempts: Vec::new(),
        job: None,
        queue: None,
        place: None,
        closing: None,
        cohort: 0,
        worker: None,
        target: None,
        business_key: None,
        policy: None,
        policy_problem: None,
        after: None,
        event: None,
        earlier_faults: None,
        is_of_inbox: false,
    }
}
