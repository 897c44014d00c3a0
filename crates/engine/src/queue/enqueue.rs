//! How jobs come to be ready.

use weirgate_api::{Duration, Id, Ids, Json, NewJob};

use super::transition::{after_delay, save, save_at};
use super::{Job, Queue, Standing, Task, depth};
use crate::data::{Claim, Content, Text};
use crate::rejection::{Code, Handled};
use crate::tx::Tx;
use crate::{Reply, passages};

pub(crate) fn enqueue(tx: &mut Tx, queue: &str, jobs: &[NewJob]) -> Handled<Reply> {
    let queue = Queue::open(tx, queue)?;
    let mut made = Ids {
        ids: Vec::with_capacity(jobs.len()),
        duplicates: Vec::new(),
    };
    tx.each(jobs, |tx, new| {
        let (id, is_duplicate) = add(tx, &queue, new, Standing::Ready)?;
        made.duplicates
            .extend(is_duplicate.then_some(made.ids.len()));
        made.ids.push(Id(id));
        Ok(())
    })?;
    depth::check(tx, &queue.name, made.ids.len() - made.duplicates.len())?;
    Ok(Reply::Enqueued(made))
}

/// For a producer that has committed already, and so cannot be refused.
pub(crate) fn enqueue_or_defer(tx: &mut Tx, queue: &str, new: &NewJob) -> Handled {
    let queue = Queue::open(tx, queue)?;
    add(tx, &queue, new, depth::first_standing(&queue)).map(drop)
}

/// Gives the job's id, and whether that is of an earlier job with its dedupe key.
fn add(tx: &mut Tx, queue: &Queue, new: &NewJob, undelayed: Standing) -> Handled<(i64, bool)> {
    let claim = new
        .dedupe
        .as_ref()
        .map(|dedupe| Claim::dedupe(&queue.name, dedupe));
    if let Some(claim) = &claim
        && let Some(earlier) = Claim::holder(tx, claim)?
    {
        return Ok((earlier, true));
    }
    let job = Job {
        standing: match new.delay.map_or(0, Duration::millis) {
            0 => undelayed,
            delay => after_delay(tx.now(), delay),
        },
        priority: new.priority.unwrap_or(0),
        payload: Some(Content::keep(tx, &new.payload)),
        key: new.key.as_deref().map(Text::from),
        dedupe: new.dedupe.as_deref().map(Text::from),
        traceparent: passages::kept(&new.traceparent),
        ..new_job(tx, queue)
    };
    let id = job.id;
    if let Some(claim) = &claim {
        Claim::take(tx, claim, id);
    }
    save_at(tx, None, job, None).map(|_| (id, false))
}

/// Makes the job for a step of a process, and returns its id.
pub(crate) fn add_task(
    tx: &mut Tx,
    queue: &str,
    task: Task,
    traceparent: Option<Text>,
) -> Handled<i64> {
    let queue = Queue::open(tx, queue)?;
    let job = Job {
        task: Some(Box::new(task)),
        traceparent,
        standing: depth::first_standing(&queue),
        ..new_job(tx, &queue)
    };
    let id = job.id;
    save_at(tx, None, job, None)?;
    Ok(id)
}

/// Makes a job for the engine itself, which a full queue defers. Returns its id.
pub(crate) fn add_own(tx: &mut Tx, queue: &str, payload: &Json, key: Option<&str>) -> Handled<i64> {
    let queue = Queue::open(tx, queue)?;
    let job = Job {
        standing: depth::first_standing(&queue),
        payload: Some(Content::keep(tx, payload)),
        key: key.map(Text::from),
        earlier_faults: tx.lineage.map(|it| it.faults).filter(|faults| *faults > 0),
        ..new_job(tx, &queue)
    };
    let id = job.id;
    save_at(tx, None, job, None).map(|_| id)
}

pub(crate) fn end_delay(tx: &mut Tx, id: i64) -> Handled {
    match tx.get::<Job>(id)? {
        Some(job) if matches!(job.standing, Standing::Delayed { .. }) => {
            save(tx, &job, job.with(Standing::Ready))
        }
        _ => Ok(()),
    }
}

pub(crate) fn end_hold(tx: &mut Tx, id: i64) -> Handled {
    if let Some(job) = tx.get::<Job>(id)?
        && let Standing::Held { place } = job.standing
    {
        save_at(tx, Some(&job), job.with(Standing::Ready), Some(place))?;
    }
    Ok(())
}

/// The job still waits for its key, its queue and a worker.
pub(crate) fn run_now(tx: &mut Tx, id: i64) -> Handled {
    let job = tx.unfinished::<Job>("job", id, "has ended")?;
    match job.standing {
        Standing::Delayed { .. } => save(tx, &job, job.with(Standing::Ready)),
        Standing::Behind { due } if due > tx.now() => {
            save(tx, &job, job.with(Standing::Behind { due: 0 }))
        }
        _ => Err(Code::WrongState
            .because(format!(
                "job {id} is not delayed; `weirgate why {id}` says what it waits for"
            ))
            .into()),
    }
}

fn new_job(tx: &mut Tx, queue: &Queue) -> Job {
    Job {
        id: tx.new_id(),
        queue: queue.name.clone(),
        created: tx.now(),
        ..Job::default()
    }
}
