//! Why a job is not moving.

use weirgate_api::{Cause, Why};

use super::wording::{about, cause, length, of_hold, time, word};
use super::{instances, queues};
use crate::data::{Finished, Text};
use crate::holds::{self, Reach};
use crate::hospital::Fault;
use crate::process::Instance;
use crate::queue::{self, Job, Lane, Queue, Standing};
use crate::rejection::Handled;
use crate::tx::Tx;

pub(super) fn explain(tx: &mut Tx, id: i64, why: &mut Why) -> Handled {
    let (job, finished) = (tx.get::<Job>(id), tx.get::<Finished<Job>>(id));
    let state = match job? {
        Some(job) => {
            why.reasons.extend(causes(tx, &job)?);
            job.state()
        }
        None => match finished? {
            Some(finished) => finished.0.state(),
            None => return Ok(()),
        },
    };
    why.subjects
        .push(format!("job {id} ({state:?})").to_lowercase());
    Ok(())
}

/// The job's own cause first, then all that would still stop it once that is gone.
pub(super) fn causes(tx: &mut Tx, job: &Job) -> Handled<Vec<Cause>> {
    let queue = tx.require::<Queue>(&*job.queue)?;
    let current = queue::current(tx, job)?;
    let mut causes = own_causes(tx, current.as_ref().unwrap_or(job), &queue)?;
    if job.lease().is_none() {
        let is_next = causes.is_empty();
        causes.extend(queues::bars(tx, &queue)?);
        if let Some(task) = &job.task {
            let holds = holds::on(tx, &Reach::Process(task.place.process.clone()))?;
            let of_process: Vec<_> = holds
                .iter()
                .map(of_hold)
                .filter(|cause| !causes.contains(cause))
                .collect();
            causes.extend(of_process);
            causes.extend(instances::of_suspension(
                &*tx.require::<Instance>(task.step().instance())?,
            ));
        }
        causes.extend(queues::lack_of_workers(
            tx,
            &queue,
            is_next && causes.is_empty(),
        ));
    }
    Ok(about(&format!("job {}", job.id), causes))
}

fn own_causes(tx: &mut Tx, job: &Job, queue: &Queue) -> Handled<Vec<Cause>> {
    let (id, now) = (job.id, tx.now());
    Ok(match &job.standing {
        Standing::Delayed { due } => vec![not_due(job, *due)],
        Standing::Behind { due } => {
            let later = (*due > now).then(|| not_due(job, *due));
            [key_ahead(tx, job)?].into_iter().chain(later).collect()
        }
        Standing::Leased(lease) => {
            let worker = lease.worker.as_deref().map_or("a worker".into(), |worker| {
                format!("worker {}", word(worker))
            });
            let lapses = lease.expires + tx.head.downtime;
            let detail = format!(
                "{worker} has had it for {}; without a heartbeat its lease lapses at {}",
                length(now - job.since),
                time(lapses)
            );
            vec![cause("running", detail, format!("jobs release {id}"), None)]
        }
        Standing::Faulted { fault } => vec![faulted(&*tx.require::<Fault>(*fault)?)],
        Standing::Deferred => vec![queues::at_max_depth(queue)],
        Standing::Ready
        | Standing::Held { .. }
        | Standing::Completed { .. }
        | Standing::Aborted { .. } => Vec::new(),
    })
}

pub(super) fn faulted(fault: &Fault) -> Cause {
    let (id, failure) = (fault.id, &fault.failure);
    let message = crate::limits::cut(&failure.message, 500);
    let policy = match (&fault.policy, &fault.policy_problem) {
        (Some(name), Some(problem)) => format!(" (policy {} {problem})", word(name)),
        (name, _) => under(name.as_ref()),
    };
    cause(
        "faulted",
        format!(
            "fault {id} is open since {}{policy}: {} {message}",
            time(fault.raised),
            failure.code
        ),
        format!("faults retry {id}"),
        None,
    )
}

fn under(policy: Option<&Text>) -> String {
    policy.map_or(String::new(), |name| {
        format!(" under policy {}", word(name))
    })
}

fn not_due(job: &Job, due: i64) -> Cause {
    let detail = match job.errors.last() {
        Some(error) => format!(
            "attempt {} failed with {}, so it backs off until {}{}",
            error.number,
            error.code,
            time(due),
            under(job.policy())
        ),
        None => format!("it is delayed until {}", time(due)),
    };
    cause(
        "not_due",
        detail,
        format!("jobs run-now {}", job.id),
        Some(due),
    )
}

fn key_ahead(tx: &mut Tx, job: &Job) -> Handled<Cause> {
    let key = &job
        .berth
        .as_ref()
        .expect("a job that is behind has a lane")
        .key;
    let lane = Lane::front(tx, &job.queue, key)?;
    let first = tx.require::<Job>(lane.jobs[0])?;
    let (id, behind) = (first.id, lane.count - 1);
    let (state, remedy) = match first.standing {
        Standing::Faulted { fault } => ("is faulted", format!("faults retry {fault}")),
        Standing::Leased(_) => ("is running", format!("jobs release {id}")),
        Standing::Delayed { .. } => ("is not due", format!("jobs run-now {id}")),
        _ => ("has not begun", format!("why {id}")),
    };
    let place = if key.is_empty() {
        "in the queue".into()
    } else {
        format!("for key {}", word(key))
    };
    Ok(cause(
        "key_ahead",
        format!("job {id} is first {place} and {state}, with {behind} behind it"),
        remedy,
        None,
    ))
}
