//! The breaker: once different jobs fail in a row, only probes go out, and failures cost no attempts.

use std::sync::Arc;

use minicbor::{Decode, Encode};
use weirgate_api::{self as api, Id, OpenBreaker, Time};

use super::{Job, Queue, Standing, bundle};
use crate::data::Text;
use crate::definitions::Happening;
use crate::limits::{self, Checked};
use crate::rejection::{Code, Handled, Rejection};
use crate::tx::Tx;
use crate::waiters::Topic;

/// The failed jobs are listed in the queue's row.
const MAX_FAILURES: u32 = 100;
/// After so many probes in a row, a job that holds others back pays for its failures again.
const FREE_REPEATS: u32 = 10;

#[derive(Debug, Clone, Default, Encode, Decode)]
pub(super) struct Breaker {
    /// The jobs that have failed since the last success, and when each last did.
    #[n(0)]
    suspects: Vec<(i64, i64)>,
    /// When it last closed.
    #[n(1)]
    closed: i64,
    #[n(2)]
    open: Option<Open>,
}

#[derive(Debug, Clone, Default, Encode, Decode)]
struct Open {
    #[n(0)]
    since: i64,
    /// The code and time of the failure that opened it, or of the latest probe.
    #[n(1)]
    code: Text,
    #[n(2)]
    failed: i64,
    #[n(3)]
    failed_probes: u32,
    /// The job that is out as a probe.
    #[n(4)]
    probe: Option<i64>,
    /// The rank among the ready jobs that the latest probe had.
    #[n(5)]
    rank: Option<i64>,
    /// The latest probe that failed, and how many times in a row it was the probe.
    #[n(6)]
    repeats: (i64, u32),
}

impl Queue {
    pub fn open_breaker(&self) -> Option<OpenBreaker> {
        let open = self.breaker.open.as_ref()?;
        let next = open.failed + self.breaker_settings()?.probe.millis();
        Some(OpenBreaker {
            since: Time::from_millis(open.since),
            code: open.code.to_string(),
            failed_probes: open.failed_probes,
            probe: open.probe.map(Id),
            next_probe: open.probe.is_none().then(|| Time::from_millis(next)),
        })
    }
}

pub(super) fn check(breaker: &api::Breaker) -> Checked {
    if !(2..=MAX_FAILURES).contains(&breaker.failures) {
        return Err(Code::InvalidArgument.because(format!(
            "breaker: failures must be from 2 to {MAX_FAILURES}; with 1, one bad job would stop the queue"
        )));
    }
    limits::positive_duration("breaker: within", Some(breaker.within))?;
    limits::positive_duration("breaker: probe", Some(breaker.probe))
}

/// Counts a failed attempt, before the job is saved. Says whether the attempt is free.
pub(super) fn excuses(tx: &mut Tx, queue: &Queue, job: &Job, code: &Text) -> bool {
    let Some(settings) = queue.breaker_settings() else {
        return false;
    };
    let (mut queue, now) = (queue.clone(), tx.now());
    let holds_others_back = queue.counts().blocked > 0;
    let breaker = &mut queue.breaker;
    let is_free = match &mut breaker.open {
        Some(open) if open.probe == Some(job.id) => {
            let (latest, times) = open.repeats;
            open.repeats = (job.id, if latest == job.id { times + 1 } else { 1 });
            (open.code, open.failed) = (code.clone(), now);
            open.failed_probes += 1;
            open.repeats.1 <= FREE_REPEATS || !holds_others_back
        }
        Some(_) => return true,
        // It has been under way since the outage, and says nothing about the present.
        None if job.lease().is_some() && job.since < breaker.closed => return true,
        None => {
            let oldest = now - settings.within.millis();
            let suspects = &mut breaker.suspects;
            suspects.retain(|(other, at)| *other != job.id && *at > oldest);
            suspects.push((job.id, now));
            if suspects.len() >= settings.failures as usize {
                trip(tx, &mut queue, code);
            }
            false
        }
    };
    tx.put(queue);
    is_free
}

fn trip(tx: &mut Tx, queue: &mut Queue, code: &Text) {
    let failures = std::mem::take(&mut queue.breaker.suspects).len();
    queue.breaker.open = Some(Open {
        since: tx.now(),
        code: code.clone(),
        failed: tx.now(),
        ..Open::default()
    });
    let cause = format!("{failures} different jobs failed in a row, the last with {code}");
    record(tx, queue, Happening::BY_TIME, "breaker opened", &[cause]);
}

/// To be called before the queue is stored with a job that is no longer leased.
pub(super) fn lease_ended(tx: &mut Tx, queue: &mut Queue, job: &Job) {
    if matches!(job.standing, Standing::Completed { .. }) {
        answered(tx, queue, job.id);
    } else if let Some(open) = &mut queue.breaker.open
        && open.probe.take_if(|probe| *probe == job.id).is_some()
    {
        tx.stirred.insert(Topic::Queue(queue.name.clone()));
    }
}

/// A worker got as far as a result or a business error. That of a job from before the outage closes nothing.
pub(super) fn answered(tx: &mut Tx, queue: &mut Queue, job: i64) {
    queue.breaker.suspects.clear();
    let open = queue.breaker.open.as_ref();
    if open.is_some_and(|open| open.probe == Some(job)) {
        let cause = format!("job {job} got through as a probe");
        close(tx, queue, Happening::BY_TIME, &[cause]);
    }
}

/// The job to probe with. Priorities take turns, and a probe that fails goes last, so that every job gets its turn.
pub(super) fn next_probe(tx: &mut Tx, queue: &Queue) -> Handled<Option<i64>> {
    let after = queue.breaker.open.as_ref().and_then(|open| open.rank);
    bundle::first_ready_after(tx, &queue.name, after)
}

/// A job that is leased while the breaker is open is its probe.
pub(super) fn lease_began(queue: &mut Queue, job: &Job) {
    if let Some(open) = &mut queue.breaker.open {
        (open.probe, open.rank) = (Some(job.id), Some(bundle::ready_rank(job)));
    }
}

pub(super) fn close(tx: &mut Tx, queue: &mut Queue, by: &str, details: &[String]) {
    queue.breaker.suspects.clear();
    if queue.breaker.open.take().is_some() {
        queue.breaker.closed = tx.now();
        tx.stirred.insert(Topic::Queue(queue.name.clone()));
        record(tx, queue, by, "breaker closed", details);
    }
}

/// It does nothing to one that is closed, as it may have closed by itself a moment ago.
pub(crate) fn close_by_hand(tx: &mut Tx, name: &str, reason: &Option<String>, by: &str) -> Handled {
    let queue = tx.get::<Queue>(name)?;
    let queue = queue.ok_or_else(|| Rejection::no_such("queue", format_args!("{name:?}")))?;
    if queue.breaker_settings().is_none() {
        let detail = format!("queue {name:?} has no breaker");
        return Err(Code::WrongState.because(detail).into());
    }
    let mut queue = Arc::unwrap_or_clone(queue);
    close(tx, &mut queue, by, reason.as_slice());
    tx.put(queue);
    Ok(())
}

fn record(tx: &mut Tx, queue: &Queue, by: &str, action: &str, details: &[String]) {
    Happening::new(tx, by, "queue", &queue.name, action, details).record(tx);
}
