//! How jobs come to be ready.

use weirgate_api::{Duration, Id, Ids, NewJob};

use super::transition::{after_delay, save, save_at};
use super::{Job, Queue, Standing, Task};
use crate::Reply;
use crate::data::{Claim, Content, Text};
use crate::rejection::Handled;
use crate::tx::Tx;

pub(crate) fn enqueue(tx: &mut Tx, queue: &str, jobs: &[NewJob]) -> Handled<Reply> {
    let queue = Queue::open(tx, queue)?;
    let mut made = Ids {
        ids: Vec::with_capacity(jobs.len()),
        duplicates: Vec::new(),
    };
    tx.each(jobs, |tx, new| {
        let claim = new
            .dedupe
            .as_ref()
            .map(|dedupe| Claim::dedupe(&queue.name, dedupe));
        if let Some(claim) = &claim
            && let Some(earlier) = Claim::holder(tx, claim)?
        {
            made.duplicates.push(made.ids.len());
            made.ids.push(Id(earlier));
            return Ok(());
        }
        let job = Job {
            standing: after_delay(tx.now(), new.delay.map_or(0, Duration::millis)),
            priority: new.priority.unwrap_or(0),
            payload: Some(Content::keep(tx, &new.payload)),
            key: new.key.as_deref().map(Text::from),
            dedupe: new.dedupe.as_deref().map(Text::from),
            ..new_job(tx, &queue)
        };
        if let Some(claim) = &claim {
            Claim::take(tx, claim, job.id);
        }
        made.ids.push(Id(job.id));
        save_at(tx, None, job, None).map(drop)
    })?;
    Ok(Reply::Enqueued(made))
}

/// Makes the job for a step of a process, and returns its id.
pub(crate) fn add_task(tx: &mut Tx, queue: &str, task: Task) -> Handled<i64> {
    let queue = Queue::open(tx, queue)?;
    let job = Job {
        task: Some(Box::new(task)),
        ..new_job(tx, &queue)
    };
    let id = job.id;
    save_at(tx, None, job, None)?;
    Ok(id)
}

pub(crate) fn end_delay(tx: &mut Tx, id: i64) -> Handled {
    match tx.get::<Job>(id)? {
        Some(job) if matches!(job.standing, Standing::Delayed { .. }) => {
            save(tx, &job, job.with(Standing::Ready))
        }
        _ => Ok(()),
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
