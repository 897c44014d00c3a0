//! Leases: granting, extending and lapsing.

use std::sync::Arc;

use weirgate_api::{Duration, Json};

use super::results::{fault, held};
use super::transition::{save, save_at};
use super::{Job, Lease, Queue, Standing, bundle};
use crate::data::Text;
use crate::hospital::{Failure, Kind};
use crate::limits::{MAX_ANSWER_BYTES, MAX_LEASE_JOBS};
use crate::process;
use crate::rejection::{Handled, Stop};
use crate::tx::Tx;
use crate::{Delivery, LeaseOrder, Reply};

/// When the head of a queue is not cached, this many of its jobs are loaded.
const READ_AHEAD_JOBS: usize = 4096;

pub(crate) fn lease(tx: &mut Tx, order: &LeaseOrder) -> Handled<Reply> {
    let mut deliveries = Vec::new();
    let Some(queue) = tx.get::<Queue>(&*order.queue)? else {
        return Ok(Reply::Leased {
            queue: order.queue.as_str().into(),
            deliveries,
        });
    };
    let jobs = first_ready(tx, &queue, MAX_LEASE_JOBS.min(order.max as usize))?;
    let length = order.length.map_or(queue.lease(), Duration::millis);
    let worker = order.worker.as_deref().map(Text::from);
    let mut room = MAX_ANSWER_BYTES;
    tx.each(jobs, |tx, job| {
        if room == 0 {
            return Ok(());
        }
        let (payload, headers) = match payload(tx, &job, &order.fetch, &mut room) {
            Err(Stop::Failed(failure)) => return fault(tx, &job, (*job).clone(), failure),
            other => other?,
        };
        let (token, now) = (tx.random.u64(..), tx.lease_clock());
        let lease = Lease {
            token,
            length,
            expires: now + length,
            deadline: now + queue.deadline().max(length),
            epoch: tx.epoch,
            place: job.bundle,
            worker: worker.clone(),
        };
        let leased = Job {
            attempt: job.attempt + 1,
            ..job.with(Standing::Leased(lease))
        };
        let job = save_at(tx, Some(&job), leased, None)?.expect("a leased job is not finished");
        let attempts_left = job.attempts_left(&queue).max(1);
        deliveries.push(Delivery {
            job,
            token: format!("{token:016x}"),
            length,
            attempts_left,
            payload,
            headers,
        });
        Ok(())
    })?;
    Ok(Reply::Leased {
        queue: queue.name.clone(),
        deliveries,
    })
}

fn first_ready(tx: &mut Tx, queue: &Queue, max: usize) -> Handled<Vec<Arc<Job>>> {
    let counts = queue.counts();
    let ready = (counts.waiting - counts.delayed) as usize;
    let mut ids = Vec::new();
    if ready > 0 {
        bundle::first_ready(tx, &queue.name, max.min(ready), &mut ids)?;
    }
    let jobs = ids.iter().map(|id| tx.require::<Job>(*id)).collect();
    if let Err(Stop::Miss) = jobs {
        ids.clear();
        // Each miss here only adds to the load.
        let _ = bundle::first_ready(
            tx,
            &queue.name,
            READ_AHEAD_JOBS.min(ready).min(64 * max),
            &mut ids,
        );
        ids.iter().for_each(|id| drop(tx.get::<Job>(*id)));
    }
    jobs
}

/// Takes the payload's size from `room` even when it misses, so that no more is loaded than one answer holds.
fn payload(
    tx: &mut Tx,
    job: &Job,
    fetch: &[String],
    room: &mut usize,
) -> Handled<(Json, Vec<(String, String)>)> {
    match (&job.task, &job.payload) {
        (Some(task), _) => process::task_input(tx, task, fetch, room),
        (None, content) => {
            let content = content.as_ref().expect("a plain job has a payload");
            *room = room.saturating_sub(content.bytes());
            Ok((content.read(tx)?, Vec::new()))
        }
    }
}

pub(crate) fn heartbeat(tx: &mut Tx, id: i64, token: &str) -> Handled {
    let job = held(tx, id, Some(token))?;
    let lease = job.lease().expect("a token was checked");
    let expires = lease
        .deadline
        .min(tx.lease_clock() + lease.length)
        .max(lease.expires);
    save(
        tx,
        &job,
        job.with(Standing::Leased(Lease {
            expires,
            epoch: tx.epoch,
            ..lease.clone()
        })),
    )
}

pub(crate) fn lapse(tx: &mut Tx, id: i64) -> Handled {
    let Some(job) = tx.get::<Job>(id)? else {
        return Ok(());
    };
    let Some(lease) = job.lease() else {
        return Ok(());
    };
    // After downtime a worker needs time to find the server again.
    let grace = tx.resumed + lease.length;
    if tx.lease_clock() < grace {
        return save(
            tx,
            &job,
            job.with(Standing::Leased(Lease {
                expires: grace,
                ..lease.clone()
            })),
        );
    }
    // The server stopped since it granted this lease, which may never have reached a worker.
    if lease.epoch != tx.epoch {
        return save(tx, &job, job.with(Standing::Ready));
    }
    let queue = tx.require::<Queue>(&*job.queue)?;
    let failure = lapse_cause(lease, &queue);
    let mut lapsed = (*job).clone();
    lapsed.remember_failure(tx.now(), &failure.code, &failure.message);
    let is_spent = if job.task.is_some() {
        lapsed.lapses += 1;
        lapsed.lapses >= queue.attempts()
    } else {
        lapsed.spend_attempt();
        lapsed.attempts_left(&queue) == 0
    };
    if is_spent {
        fault(tx, &job, lapsed, failure)
    } else {
        save(tx, &job, lapsed.with(Standing::Ready))
    }
}

fn lapse_cause(lease: &Lease, queue: &Queue) -> Failure {
    let time = |millis: i64| Duration::from_millis(millis.unsigned_abs());
    if lease.expires >= lease.deadline && lease.length < queue.deadline() {
        let message = format!(
            "the worker kept the job past the queue's deadline of {}",
            time(queue.deadline())
        );
        return Failure::new(Kind::LapsedLease, "DEADLINE_PASSED", &message);
    }
    let message = format!(
        "the worker sent no result and no heartbeat for {}; it may have died",
        time(lease.length)
    );
    Failure::new(Kind::LapsedLease, "LEASE_LAPSED", &message)
}
