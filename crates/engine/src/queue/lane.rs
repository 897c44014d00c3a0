//! Order within a key. Only the first job of a lane may run; the others stand in no line, and cost other keys nothing.

use std::sync::Arc;

use minicbor::{Decode, Encode};
use weirgate_api::{OnFault, Order};

use super::{Job, Line, Queue, Standing, bundle};
use crate::data::{Claim, Key, Packed, Row, TableSpec, Text};
use crate::rejection::Handled;
use crate::tx::Tx;
use crate::waiters::Topic;

const CHUNK_JOBS: usize = 64;
/// The number in the key of the row that holds a lane's first jobs and its totals.
const FRONT: i64 = 0;

/// Where a job is in its lane.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Berth {
    #[n(0)]
    pub key: Text,
    #[n(1)]
    chunk: i64,
}

/// A chunk of the unfinished jobs of one key, oldest first. A short lane is its front row alone.
#[derive(Debug, Clone, Default, Encode, Decode)]
pub(crate) struct Lane {
    #[n(0)]
    queue: Text,
    #[n(1)]
    key: Text,
    #[n(2)]
    number: i64,
    /// Never empty.
    #[n(3)]
    pub jobs: Vec<i64>,
    /// Of the front row: the jobs of all chunks.
    #[n(4)]
    pub count: u64,
    /// Of the front row: the chunk whose jobs it has taken over, and the newest chunk.
    #[n(5)]
    first: i64,
    #[n(6)]
    last: i64,
    /// Of the front row: some job has had a priority or a delay, so the next one's row must be read to let it in.
    #[n(7)]
    is_mixed: bool,
    /// Of the front row: the last job that was let in by this row alone, its bundle, and the time. See [`current`].
    #[n(8)]
    let_in: (i64, i64, i64),
}

fn prefix(queue: &str, key: &str) -> Packed {
    Packed::new().text(queue).text(key)
}

impl Row for Lane {
    const TABLE: &TableSpec = &TableSpec::packed("lanes");

    fn key(&self) -> Key {
        prefix(&self.queue, &self.key).int(self.number).into()
    }

    fn heap(&self) -> usize {
        2 * self.key.len() + self.jobs.len() * size_of::<i64>()
    }
}

impl Lane {
    pub fn front(tx: &mut Tx, queue: &str, key: &str) -> Handled<Arc<Self>> {
        tx.require(prefix(queue, key).int(FRONT))
    }
}

/// Puts the job into its lane or takes it out, as its new standing asks. Returns the job that is first
/// because it left, if that one still has to be let in.
pub(super) fn update(
    tx: &mut Tx,
    queue: &mut Queue,
    before: Option<&Job>,
    job: &mut Job,
) -> Handled<Option<i64>> {
    let is_faulted = matches!(job.standing, Standing::Faulted { .. });
    let Some(berth) = job.berth.clone() else {
        let is_arriving = before.is_none_or(|before| {
            matches!(
                before.standing,
                Standing::Deferred | Standing::Faulted { .. }
            )
        });
        if is_arriving
            && matches!(job.standing, Standing::Ready | Standing::Delayed { .. })
            && let Some(key) = key_of(job, queue.order())
        {
            enter(tx, job, key)?;
        }
        return Ok(None);
    };
    if before.is_some_and(|before| matches!(before.standing, Standing::Faulted { .. })) {
        tx.delete::<Claim>(Claim::blocked_keys(&job.queue).text(&berth.key));
    }
    if job.is_finished() || (is_faulted && queue.on_fault() == OnFault::SetAside) {
        job.berth = None;
        return leave(tx, queue, job, &berth);
    }
    if is_faulted {
        Claim::take(
            tx,
            &Claim::blocked_keys(&job.queue).text(&berth.key),
            job.id,
        );
    }
    Ok(None)
}

/// Takes a faulted job out of its lane, if it is in one. Returns what [`update`] does.
pub(super) fn withdraw(tx: &mut Tx, queue: &mut Queue, job: &Job) -> Handled<Option<i64>> {
    let Some(berth) = &job.berth else {
        return Ok(None);
    };
    tx.delete::<Claim>(Claim::blocked_keys(&job.queue).text(&berth.key));
    leave(tx, queue, job, berth)
}

/// The job as it stands, if its row is out of date.
///
/// A job with no priority or delay is let in without a read or write of its row, which saves a third of what order
/// costs. Until its next change, the row still says that it is behind.
pub(crate) fn current(tx: &mut Tx, job: &Job) -> Handled<Option<Job>> {
    let (Standing::Behind { .. }, Some(berth)) = (&job.standing, &job.berth) else {
        return Ok(None);
    };
    let lane = Lane::front(tx, &job.queue, &berth.key)?;
    let (let_in, bundle, since) = lane.let_in;
    Ok((let_in == job.id).then(|| Job {
        bundle,
        since,
        ..job.with(Standing::Ready)
    }))
}

/// Each job as it stands. All rows that miss are loaded together.
pub(crate) fn load(tx: &mut Tx, ids: &[i64]) -> Handled<Vec<Arc<Job>>> {
    let mut one = |id: &i64| {
        let job = tx.require::<Job>(*id)?;
        Ok(current(tx, &job)?.map_or(job, Arc::new))
    };
    let jobs: Vec<_> = ids.iter().map(&mut one).collect();
    jobs.into_iter().collect()
}

/// Only to load the job that this one's end will let in, while this one runs.
pub(super) fn read_next_ahead(tx: &mut Tx, job: &Job) {
    if let Some(berth) = &job.berth
        && let Ok(lane) = Lane::front(tx, &job.queue, &berth.key)
        && let Some(next) = lane.jobs.get(1).filter(|_| lane.is_mixed)
    {
        let _ = tx.get::<Job>(*next);
    }
}

/// A task's key is its instance's business key. A job without a key waits for no other.
fn key_of(job: &Job, order: Order) -> Option<Text> {
    match order {
        Order::None => None,
        Order::Key => job
            .key
            .clone()
            .or_else(|| job.task.as_ref()?.business_key.clone()),
        Order::Strict => Some(Text::default()),
    }
}

fn enter(tx: &mut Tx, job: &mut Job, key: Text) -> Handled {
    let prefix = prefix(&job.queue, &key);
    let empty = || Lane {
        queue: job.queue.clone(),
        key: key.clone(),
        ..Lane::default()
    };
    let mut front = tx
        .get::<Lane>(prefix.clone().int(FRONT))?
        .map_or_else(empty, Arc::unwrap_or_clone);
    if front.last == front.first && front.jobs.len() < CHUNK_JOBS {
        front.jobs.push(job.id);
    } else {
        let newest = if front.last > front.first {
            tx.get::<Lane>(prefix.int(front.last))?
        } else {
            None
        };
        let mut chunk = match newest.filter(|chunk| chunk.jobs.len() < CHUNK_JOBS) {
            Some(chunk) => Arc::unwrap_or_clone(chunk),
            None => Lane {
                number: front.last + 1,
                ..empty()
            },
        };
        chunk.jobs.push(job.id);
        front.last = tx.put(chunk).number;
    }
    front.count += 1;
    front.is_mixed |= job.priority != 0 || !matches!(job.standing, Standing::Ready);
    if front.count > 1 {
        let due = if let Standing::Delayed { due } = job.standing {
            due
        } else {
            0
        };
        job.standing = Standing::Behind { due };
    }
    job.berth = Some(Berth {
        key,
        chunk: front.last,
    });
    tx.put(front);
    Ok(())
}

fn leave(tx: &mut Tx, queue: &mut Queue, job: &Job, berth: &Berth) -> Handled<Option<i64>> {
    let prefix = prefix(&job.queue, &berth.key);
    let mut front = Arc::unwrap_or_clone(Lane::front(tx, &job.queue, &berth.key)?);
    let was_first = front.jobs[0] == job.id;
    front.count -= 1;
    if front.count == 0 {
        tx.delete::<Lane>(front.key());
        return Ok(None);
    }
    if berth.chunk > front.first {
        let mut chunk = Arc::unwrap_or_clone(tx.require::<Lane>(prefix.clone().int(berth.chunk))?);
        chunk.jobs.retain(|other| *other != job.id);
        match chunk.jobs.is_empty() {
            true => tx.delete::<Lane>(chunk.key()),
            false => drop(tx.put(chunk)),
        }
    } else {
        front.jobs.retain(|other| *other != job.id);
    }
    if front.jobs.is_empty() {
        let later = prefix
            .clone()
            .span()
            .starting_at(prefix.int(front.first + 1));
        let chunk = tx
            .first::<Lane>(later)?
            .expect("a lane holds the jobs that it counts");
        tx.delete::<Lane>(chunk.key());
        (front.first, front.jobs) = (chunk.number, chunk.jobs.clone());
    }
    let next = Some(front.jobs[0]).filter(|_| was_first);
    if was_first {
        // A job that was set aside may come back.
        front.let_in = Default::default();
    }
    if let (Some(next), false) = (next, front.is_mixed) {
        front.let_in = (
            next,
            bundle::join_line(tx, Line::Ready(queue.name.clone()), 0, next, None)?,
            tx.now(),
        );
        *queue.count(&Standing::Behind { due: 0 }) -= 1;
        *queue.count(&Standing::Ready) += 1;
        tx.stirred.insert(Topic::Queue(queue.name.clone()));
    }
    let is_mixed = tx.put(front).is_mixed;
    Ok(next.filter(|_| is_mixed))
}
