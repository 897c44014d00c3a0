//! Leases: granting, extending and lapsing.

use std::sync::Arc;

use weirgate_api::{Duration, Json};

use super::failure::{self, fault_at_once};
use super::gate::Pace;
use super::results::held;
use super::transition::{save, save_at};
use super::{Bar, Gate, Job, Lease, Line, Queue, Standing, breaker, bundle, lane};
use crate::data::Text;
use crate::due::Errand;
use crate::holds::{self, Reach};
use crate::hospital::{Failure, Kind};
use crate::limits::{MAX_ANSWER_BYTES, MAX_LEASE_JOBS};
use crate::process;
use crate::rejection::{Handled, Stop};
use crate::tx::Tx;
use crate::waiters::Topic;
use crate::{Delivery, LeaseOrder, Reply};

/// When the head of a queue is not cached, this many of its jobs are loaded.
const READ_AHEAD_JOBS: usize = 4096;

pub(crate) fn lease(tx: &mut Tx, order: &LeaseOrder) -> Handled<Reply> {
    let mut deliveries = Vec::new();
    let (name, worker) = (
        Text::from(&*order.queue),
        order.worker.as_deref().map(Text::from),
    );
    tx.monitor.saw_poll(&name, worker.as_ref(), tx.head.time);
    let Some(queue) = tx
        .get::<Queue>(&*name)?
        .filter(|queue| queue.counts().ready() > 0)
    else {
        return Ok(Reply::Leased {
            queue: name,
            deliveries,
        });
    };
    let gate = Gate::of(tx, &queue)?;
    for at in gate.bars.iter().filter_map(Bar::yields) {
        if at > tx.now() {
            tx.alarms.insert((at, Topic::Queue(name.clone())));
        }
    }
    let max = MAX_LEASE_JOBS.min(order.max as usize).min(gate.room);
    let jobs = match max > 0 && queue.open_breaker().is_some() {
        true => probe(tx, &queue)?,
        false => runnable(tx, &name, max)?,
    };
    let length = order.length.map_or(queue.lease(), Duration::millis);
    let mut room = MAX_ANSWER_BYTES;
    tx.each(jobs, |tx, job| {
        if room == 0 {
            return Ok(());
        }
        let (payload, headers) = match payload(tx, &job, &order.fetch, &mut room) {
            Err(Stop::Failed(failure)) => return fault_at_once(tx, &job, (*job).clone(), failure),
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
        lane::read_next_ahead(tx, &job);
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
    if let Some(rate) = queue.rate().filter(|_| !deliveries.is_empty()) {
        let mut queue = Arc::unwrap_or_clone(tx.require::<Queue>(&*name)?);
        queue.paced_until = Pace::of(rate).after(queue.paced_until, tx.now(), deliveries.len());
        tx.put(queue);
    }
    Ok(Reply::Leased {
        queue: name,
        deliveries,
    })
}

/// The first ready jobs that no hold or suspension covers. Those that one does cover are put aside on the way.
fn runnable(tx: &mut Tx, queue: &Text, max: usize) -> Handled<Vec<Arc<Job>>> {
    let first = first_ready(tx, queue, max)?;
    let mut kept = without_held(tx, &first)?;
    if kept.len() < first.len() {
        let further = first_ready(tx, queue, MAX_LEASE_JOBS)?;
        kept = without_held(tx, &further)?;
        kept.truncate(max);
        // There may be more to put aside before a job comes up that can run.
        tx.stirred.insert(Topic::Queue(queue.clone()));
    }
    Ok(kept)
}

fn probe(tx: &mut Tx, queue: &Queue) -> Handled<Vec<Arc<Job>>> {
    let next = breaker::next_probe(tx, queue)?;
    let next = lane::load(tx, next.as_slice())?;
    // If this one cannot go, the one after it may.
    tx.stirred
        .extend(next.first().map(|job| Topic::Queue(job.queue.clone())));
    without_held(tx, &next)
}

fn without_held(tx: &mut Tx, jobs: &[Arc<Job>]) -> Handled<Vec<Arc<Job>>> {
    let mut kept = Vec::with_capacity(jobs.len());
    tx.each(jobs, |tx, job| {
        match put_aside(tx, job)? {
            true => save(tx, job, job.with(Standing::Held { place: job.bundle }))?,
            false => kept.push(job.clone()),
        }
        Ok(())
    })?;
    Ok(kept)
}

/// Says whether a hold or suspension covers the job, and then arranges for its return.
fn put_aside(tx: &mut Tx, job: &Job) -> Handled<bool> {
    let Some(task) = &job.task else {
        return Ok(false);
    };
    let (instance, errand) = (task.step().instance(), || Errand::ReadyJob { job: job.id });
    if holds::park(tx, Reach::Process(task.place.process.clone()), errand)? {
        return Ok(true);
    }
    let is_suspended = process::is_suspended(tx, instance)?;
    if is_suspended {
        process::postpone(tx, instance, errand());
    }
    Ok(is_suspended)
}

fn first_ready(tx: &mut Tx, queue: &Text, max: usize) -> Handled<Vec<Arc<Job>>> {
    let ready = tx.require::<Queue>(&**queue)?.counts().ready() as usize;
    let (line, mut ids) = (Line::Ready(queue.clone()), Vec::new());
    bundle::first_jobs(tx, &line, max.min(ready), &mut ids)?;
    let jobs = lane::load(tx, &ids);
    if let Err(Stop::Miss) = jobs {
        ids.clear();
        // Each miss here only adds to the load.
        let _ = bundle::first_jobs(
            tx,
            &line,
            READ_AHEAD_JOBS.min(ready).min(64 * max),
            &mut ids,
        );
        let _ = lane::load(tx, &ids);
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
    tx.monitor
        .saw_worker(&job.queue, lease.worker.as_ref(), tx.head.time);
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
    failure::lapsed(tx, &job, &queue, lapse_cause(lease, &queue))
}

fn lapse_cause(lease: &Lease, queue: &Queue) -> Failure {
    let time = Duration::of;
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
