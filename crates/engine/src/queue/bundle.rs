//! The orders in which jobs stand: ready ones by priority, delayed ones by due time, leased ones by expiry.
//!
//! Jobs that join a line at the same rank in the same batch share a row, so an order costs far less than an index.

use std::sync::Arc;

use minicbor::{Decode, Encode};

use super::lane::load;
use super::{Job, Queue, Standing};
use crate::data::{Cached, Key, Packed, Row, Span, TableSpec, Text};
use crate::rejection::Handled;
use crate::tx::Tx;

const BUNDLE_JOBS: usize = 128;
/// How many priorities of a queue, and how many leases of a namespace, a diagnosis looks at.
const SEEN_PRIORITIES: usize = 16;
const SEEN_LEASES: usize = 4096;

#[derive(Debug, Clone, Encode, Decode)]
pub(crate) enum Line {
    #[n(0)]
    Ready(#[n(0)] Text),
    #[n(1)]
    Delayed,
    #[n(2)]
    Leased,
    #[n(3)]
    Deferred(#[n(0)] Text),
}

impl Line {
    fn prefix(&self) -> Packed {
        match self {
            Self::Ready(queue) => Packed::new().tag(0).text(queue),
            Self::Delayed => Packed::new().tag(1),
            Self::Leased => Packed::new().tag(2),
            Self::Deferred(queue) => Packed::new().tag(3).text(queue),
        }
    }

    pub fn span(&self) -> Span {
        self.prefix().span()
    }

    /// The line that a job stands in, and its rank there.
    fn of(job: &Job) -> Option<(Self, i64)> {
        match &job.standing {
            Standing::Ready => Some((Self::Ready(job.queue.clone()), ready_rank(job))),
            Standing::Delayed { due } => Some((Self::Delayed, *due)),
            Standing::Leased(lease) => Some((Self::Leased, lease.expires)),
            Standing::Deferred => Some((Self::Deferred(job.queue.clone()), 0)),
            _ => None,
        }
    }
}

pub(super) fn ready_rank(job: &Job) -> i64 {
    -i64::from(job.priority)
}

#[derive(Debug, Clone, Encode, Decode)]
pub(crate) struct Bundle {
    #[n(0)]
    line: Line,
    #[n(1)]
    pub rank: i64,
    #[n(2)]
    sequence: i64,
    /// Sorted, and never empty.
    #[n(3)]
    pub jobs: Vec<i64>,
}

impl Row for Bundle {
    const TABLE: &TableSpec = &TableSpec::packed("bundles");

    fn key(&self) -> Key {
        self.line.prefix().int(self.rank).int(self.sequence).into()
    }

    fn heap(&self) -> usize {
        self.jobs.len() * size_of::<i64>()
    }
}

/// Puts the job at the end of its rank, or into the bundle `place`. Returns the bundle.
pub(super) fn join(tx: &mut Tx, job: &Job, place: Option<i64>) -> Handled<i64> {
    let Some((line, rank)) = Line::of(job) else {
        return Ok(0);
    };
    join_line(tx, line, rank, job.id, place)
}

pub(super) fn join_line(
    tx: &mut Tx,
    line: Line,
    rank: i64,
    id: i64,
    place: Option<i64>,
) -> Handled<i64> {
    let prefix = line.prefix().int(rank);
    let existing = match place {
        Some(sequence) => tx.get::<Bundle>(prefix.int(sequence))?,
        None => {
            let of_this_batch = Span::new(prefix.clone().int(tx.batch_sequence), prefix.end());
            Bundle::table(&mut tx.tables)
                .last_new(&of_this_batch)
                .filter(|last| last.jobs.len() < BUNDLE_JOBS)
                .cloned()
        }
    };
    let (sequence, others) = match &existing {
        Some(bundle) => (bundle.sequence, &bundle.jobs[..]),
        None => (place.unwrap_or_else(|| tx.new_sequence()), &[][..]),
    };
    let (earlier, later) = others.split_at(others.partition_point(|other| *other < id));
    tx.put(Bundle {
        line,
        rank,
        sequence,
        jobs: [earlier, &[id], later].concat(),
    });
    Ok(sequence)
}

pub(super) fn leave(tx: &mut Tx, job: &Job) -> Handled {
    let Some((line, rank)) = Line::of(job) else {
        return Ok(());
    };
    let key = line.prefix().int(rank).int(job.bundle);
    let bundle = tx.require::<Bundle>(key.clone())?;
    let position = bundle
        .jobs
        .binary_search(&job.id)
        .expect("a job is in its bundle");
    if bundle.jobs.len() == 1 {
        tx.delete::<Bundle>(key);
    } else {
        let jobs = [&bundle.jobs[..position], &bundle.jobs[position + 1..]].concat();
        tx.put(Bundle {
            line,
            rank,
            sequence: job.bundle,
            jobs,
        });
    }
    Ok(())
}

/// Adds to `jobs` the first `count` jobs of a line; after a miss, as many as are known.
pub(super) fn first_jobs(tx: &mut Tx, line: &Line, count: usize, jobs: &mut Vec<i64>) -> Handled {
    if count == 0 {
        return Ok(());
    }
    tx.scan::<Bundle>(line.span(), |bundle| {
        jobs.extend(bundle.jobs.iter().take(count - jobs.len()));
        jobs.len() < count
    })
}

/// The first ready job of the next rank after `rank`. After the last rank comes the first.
pub(super) fn first_ready_after(
    tx: &mut Tx,
    queue: &Text,
    rank: Option<i64>,
) -> Handled<Option<i64>> {
    let line = Line::Ready(queue.clone());
    let later = rank.map(|rank| line.span().starting_at(line.prefix().int(rank).end()));
    for span in later.into_iter().chain([line.span()]) {
        if let Some(bundle) = tx.first::<Bundle>(span)? {
            return Ok(Some(bundle.jobs[0]));
        }
    }
    Ok(None)
}

/// Since when the oldest ready job has been ready.
pub(crate) fn oldest_ready(tx: &mut Tx, queue: &Queue) -> Handled<Option<i64>> {
    let line = Line::Ready(queue.name.clone());
    let (mut rest, mut firsts) = (line.span(), Vec::new());
    while queue.counts().ready() > 0
        && firsts.len() < SEEN_PRIORITIES
        && let Some(bundle) = tx.first::<Bundle>(rest.clone())?
    {
        firsts.push(bundle.jobs[0]);
        rest = rest.starting_at(line.prefix().int(bundle.rank).end());
    }
    Ok(load(tx, &firsts)?.iter().map(|job| job.since).min())
}

/// The leased jobs, or some of them if the namespace has very many.
pub(crate) fn leased(tx: &mut Tx) -> Handled<Vec<Arc<Job>>> {
    let mut ids = Vec::new();
    first_jobs(tx, &Line::Leased, SEEN_LEASES, &mut ids)?;
    load(tx, &ids)
}
