//! `max_depth`: producers are refused, and the engine's own jobs are deferred.

use std::sync::Arc;

use super::bundle::{self, Line};
use super::transition::save;
use super::{Job, Queue, Standing};
use crate::data::Text;
use crate::due::{Due, Errand};
use crate::rejection::{Code, Handled};
use crate::tx::Tx;

const SLICE: usize = 1024;

/// After a producer has added `added` jobs.
pub(super) fn check(tx: &mut Tx, queue: &str, added: usize) -> Handled {
    let queue = tx.require::<Queue>(queue)?;
    let (name, added, waiting) = (&queue.name, added as u64, queue.counts().waiting);
    match queue.max_depth() {
        Some(max) if added > max => {
            Err(Code::TooLarge.because(format!("{added} jobs never fit into queue {name:?}, whose max_depth is {max}; send smaller batches")).into())
        }
        Some(max) if added > 0 && waiting > max => {
            let detail = format!("nothing was changed: queue {name:?} has {} jobs waiting, and its max_depth is {max}; try again when workers have caught up", waiting - added);
            Err(Code::QueueFull.because(detail).into())
        }
        _ => Ok(()),
    }
}

/// How a job that the engine makes begins.
pub(super) fn first_standing(queue: &Queue) -> Standing {
    if queue.counts().deferred > 0 || room(queue) == 0 {
        Standing::Deferred
    } else {
        Standing::Ready
    }
}

fn room(queue: &Queue) -> u64 {
    let counts = queue.counts();
    queue.max_depth().map_or(u64::MAX, |max| {
        max.saturating_sub(counts.waiting - counts.deferred)
    })
}

/// To be called before a changed queue is stored.
pub(super) fn plan_admission(tx: &mut Tx, queue: &mut Queue) {
    if queue.counts().deferred > 0
        && room(queue) > 0
        && !std::mem::replace(&mut queue.is_admitting, true)
    {
        Due::schedule(
            tx,
            tx.now(),
            Errand::Admit {
                queue: queue.name.clone(),
            },
        );
    }
}

pub(crate) fn admit(tx: &mut Tx, name: &Text) -> Handled {
    let Some(queue) = tx.get::<Queue>(&**name)? else {
        return Ok(());
    };
    let count = room(&queue).min(queue.counts().deferred).min(SLICE as u64) as usize;
    let mut ids = Vec::new();
    bundle::first_jobs(tx, &Line::Deferred(name.clone()), count, &mut ids)?;
    tx.each(ids, |tx, id| {
        let job = tx.require::<Job>(id)?;
        save(tx, &job, job.with(Standing::Ready))
    })?;
    let mut queue = Queue {
        is_admitting: false,
        ..Arc::unwrap_or_clone(tx.require::<Queue>(&**name)?)
    };
    plan_admission(tx, &mut queue);
    tx.put(queue);
    Ok(())
}
