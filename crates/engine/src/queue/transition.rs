//! The one place where a job changes its standing, so that lines and counters always agree with the rows.

use std::sync::Arc;

use super::{Job, Queue, Standing, bundle};
use crate::data::{Claim, Finished};
use crate::rejection::Handled;
use crate::tx::Tx;
use crate::waiters::Topic;

/// Stores `job`, which was `before`. With a `place`, it joins that bundle and not the end of its line.
pub(super) fn save_at(
    tx: &mut Tx,
    before: Option<&Job>,
    mut job: Job,
    place: Option<i64>,
) -> Handled<Option<Arc<Job>>> {
    let mut queue = Arc::unwrap_or_clone(tx.require::<Queue>(&*job.queue)?);
    if let Some(before) = before {
        bundle::leave(tx, before)?;
        let count = queue.count(&before.standing);
        *count = count.checked_sub(1).expect("a job is counted");
    }
    job.bundle = bundle::join(tx, &job, place)?;
    *queue.count(&job.standing) += 1;
    tx.put(queue);
    if let Standing::Completed { .. } | Standing::Aborted { .. } = job.standing {
        if let Some(dedupe) = &job.dedupe {
            tx.delete::<Claim>(Claim::dedupe(&job.queue, dedupe));
        }
        tx.delete::<Job>(job.id);
        tx.put(Finished(job));
        return Ok(None);
    }
    if let Standing::Ready = job.standing {
        tx.stirred.insert(Topic::Queue(job.queue.clone()));
    }
    Ok(Some(tx.put(job)))
}

pub(super) fn save(tx: &mut Tx, before: &Job, job: Job) -> Handled {
    save_at(tx, Some(before), job, None).map(drop)
}

pub(super) fn after_delay(now: i64, delay: i64) -> Standing {
    if delay > 0 {
        Standing::Delayed { due: now + delay }
    } else {
        Standing::Ready
    }
}
