//! How a queue is doing, and why it is not moving.

use std::collections::BTreeMap;

use weirgate_api::{self as api, BlockedKey, Cause, Duration, Id, QueueStatus, RunningJob, Why};

use super::wording::{about, cause, length, of_bar, time, word};
use crate::data::{Claim, Row, Text};
use crate::holds::CHANNEL_QUEUE_PREFIX;
use crate::monitor::MAX_WORKERS;
use crate::queue::targets::DEFAULT_AT_ONCE;
use crate::queue::{self, Bar, Gate, Job, Lane, Queue, Standing};
use crate::rejection::Handled;
use crate::tx::Tx;
use crate::waiters::Topic;

/// A worker that polls without waiting is taken to come back within this time.
const POLL_GAP_MS: i64 = 2000;
/// Fewer failures in a row are a hiccup.
const FAILING_AFTER: u64 = 3;
/// How many jobs or keys a status names.
const NAMED: usize = 5;

pub(super) fn named(tx: &mut Tx, names: &[Text]) -> Handled<Vec<api::Queue>> {
    let mut views = Vec::new();
    tx.each(names, |tx, name| {
        if let Some(queue) = tx.get::<Queue>(&**name)? {
            let status = status(tx, &queue)?;
            views.push(api::Queue {
                name: name.to_string(),
                settings: queue.definition(),
                counts: queue.counts(),
                status,
            });
        }
        Ok(())
    })?;
    name_longest_running(tx, &mut views)?;
    Ok(views)
}

pub(super) fn from(tx: &mut Tx, first: &str, limit: usize) -> Handled<Vec<api::Queue>> {
    let mut names = Vec::new();
    tx.scan::<Queue>(Queue::TABLE.everything().starting_at(first), |queue| {
        names.push(queue.name.clone());
        names.len() < limit
    })?;
    named(tx, &names)
}

pub(super) fn explain(tx: &mut Tx, name: &str, why: &mut Why) -> Handled {
    for queue in named(tx, &[name.into()])? {
        why.subjects.push(format!(
            "queue {} ({} waiting, {} leased)",
            word(name),
            queue.counts.waiting,
            queue.counts.leased
        ));
        why.reasons.extend(queue.status.reasons);
    }
    Ok(())
}

fn status(tx: &mut Tx, queue: &Queue) -> Handled<QueueStatus> {
    let (counts, now) = (queue.counts(), tx.now());
    let (oldest, blocked_keys) = (queue::oldest_ready(tx, queue), blocked_keys(tx, queue));
    let mut status = QueueStatus {
        oldest_ready: oldest?.map(|since| Duration::of(now - since)),
        blocked_keys: blocked_keys?,
        breaker: queue.open_breaker(),
        ..tx.monitor.status(&queue.name, now)
    };
    for worker in tx.waiters.workers(&Topic::Queue(queue.name.clone())) {
        status.polls += 1;
        status.workers.push(worker.into());
    }
    status.workers.sort();
    status.workers.dedup();
    status.workers.truncate(MAX_WORKERS);

    // A limit that no job waits for is no reason.
    let bars = Gate::of(tx, queue)?
        .bars
        .into_iter()
        .filter(|bar| matches!(bar, Bar::Hold(_) | Bar::Breaker(_)) || counts.ready() > 0);
    let mut causes: Vec<_> = bars.map(|bar| of_bar(&bar, queue)).collect();
    if counts.ready() > 0 {
        causes.extend(lack_of_workers(tx, queue, causes.is_empty()));
    }
    causes.extend(
        status
            .blocked_keys
            .iter()
            .filter(|blocked| blocked.behind > 0)
            .map(of_blocked_key),
    );
    causes.extend(failing_target(tx, queue));
    causes.extend(of_counts(queue));
    status.reasons = about(&format!("queue {}", word(&queue.name)), causes);
    Ok(status)
}

pub(super) fn bars(tx: &mut Tx, queue: &Queue) -> Handled<Vec<Cause>> {
    Ok(Gate::of(tx, queue)?
        .bars
        .iter()
        .map(|bar| of_bar(bar, queue))
        .collect())
}

/// `is_all` says that nothing else holds the work up, so that busy workers are worth naming.
pub(super) fn lack_of_workers(tx: &Tx, queue: &Queue, is_all: bool) -> Option<Cause> {
    if tx
        .waiters
        .workers(&Topic::Queue(queue.name.clone()))
        .next()
        .is_some()
    {
        return None;
    }
    let (name, counts) = (word(&queue.name), queue.counts());
    if queue.is_worked_by_server() {
        let detail = format!(
            "the server delivers queue {name} itself, and has no room for more now ({DEFAULT_AT_ONCE} at once without a capacity, and delivery.concurrency over all queues); {} leased, {} ready",
            counts.leased,
            counts.ready()
        );
        let remedy = format!(
            "queues set {name} capacity={}",
            2 * counts.leased.max(DEFAULT_AT_ONCE.into())
        );
        return is_all.then(|| cause("busy", detail, remedy, None));
    }
    if let Some(channel) = queue.name.strip_prefix(CHANNEL_QUEUE_PREFIX) {
        let detail = format!(
            "no channel {} is defined to deliver its notifications",
            word(channel)
        );
        return Some(cause("no_worker", detail, "apply FILE".into(), None));
    }
    let remedy = format!("work {name} -- PROGRAM");
    let silence = tx
        .monitor
        .last_poll(&queue.name)
        .map(|poll| tx.now() - poll);
    if counts.leased > 0 || silence.is_some_and(|silence| silence < POLL_GAP_MS) {
        let detail = format!(
            "the workers of queue {name} ask for no more now; {} leased, {} ready",
            counts.leased,
            counts.ready()
        );
        return is_all.then(|| cause("busy", detail, remedy, None));
    }
    let since = silence.map_or("lately".into(), |silence| {
        format!("for {}", length(silence))
    });
    let slip = near_miss(tx, &queue.name).map(|other| {
        format!(
            "; workers do poll {}, which may be a misspelling",
            word(&other)
        )
    });
    Some(cause(
        "no_worker",
        format!(
            "no worker has polled queue {name} {since}{}",
            slip.unwrap_or_default()
        ),
        remedy,
        None,
    ))
}

/// Once no job is left to try, the faults tell the story.
fn failing_target(tx: &Tx, queue: &Queue) -> Option<Cause> {
    let (streak, counts) = (tx.monitor.streak(&queue.name)?, queue.counts());
    let is_tried = queue.is_worked_by_server() && counts.waiting + counts.leased > 0;
    // An open breaker tells it too, and has stopped the cost.
    (is_tried && queue.open_breaker().is_none() && streak.failures >= FAILING_AFTER).then(|| {
        let detail = format!(
            "all {} attempts at its target since {} have failed, the last with {} {}",
            streak.failures,
            time(streak.since),
            streak.last.code,
            crate::limits::cut(&streak.last.message, 500)
        );
        let remedy = format!("pause queue {}", word(&queue.name));
        cause("target_failing", detail, remedy, None)
    })
}

fn near_miss(tx: &Tx, name: &str) -> Option<Text> {
    let wanted = name.to_lowercase();
    let polled = tx
        .monitor
        .recently_polled(tx.now())
        .chain(tx.waiters.queues());
    let distances = polled
        .filter(|other| ***other != *name && other.len().abs_diff(name.len()) <= 2)
        .map(|other| (strsim::osa_distance(&wanted, &other.to_lowercase()), other));
    distances
        .filter(|(distance, _)| *distance <= (name.len() / 4).min(2))
        .min()
        .map(|(_, other)| other.clone())
}

pub(super) fn at_max_depth(queue: &Queue) -> Cause {
    let (name, counts) = (word(&queue.name), queue.counts());
    let max = queue.max_depth().unwrap_or_default();
    let detail = format!(
        "queue {name} is at its max_depth of {max}, so producers are refused; {} deferred",
        counts.deferred
    );
    cause(
        "max_depth",
        detail,
        format!("queues set {name} max_depth={}", 2 * counts.waiting),
        None,
    )
}

fn of_counts(queue: &Queue) -> Vec<Cause> {
    let (name, counts, mut causes) = (word(&queue.name), queue.counts(), Vec::new());
    if queue.max_depth().is_some_and(|max| counts.waiting >= max) {
        causes.push(at_max_depth(queue));
    }
    if counts.held > 0 {
        let detail = format!(
            "{} of its jobs belong to a process that is paused or blacked out, or to a suspended instance",
            counts.held
        );
        causes.push(cause("held", detail, "doctor".into(), None));
    }
    if counts.faulted > 0 {
        causes.push(cause(
            "faulted",
            format!("{} of its jobs are faulted", counts.faulted),
            format!("faults list --queue {name}"),
            None,
        ));
    }
    if counts.delayed > 0 && counts.ready() + counts.leased == 0 {
        causes.push(cause(
            "not_due",
            format!("{} of its jobs are not due yet", counts.delayed),
            "upcoming".into(),
            None,
        ));
    }
    causes
}

fn of_blocked_key(
    BlockedKey {
        key,
        job,
        fault,
        behind,
    }: &BlockedKey,
) -> Cause {
    let place = if key.is_empty() {
        "the queue".into()
    } else {
        format!("key {}", word(key))
    };
    cause(
        "key_ahead",
        format!("faulted job {job} blocks {place}, with {behind} behind it"),
        format!("faults retry {fault}"),
        None,
    )
}

/// Of the first keys that are blocked, those with the most behind them.
fn blocked_keys(tx: &mut Tx, queue: &Queue) -> Handled<Vec<BlockedKey>> {
    let (mut claims, mut blocked) = (Vec::new(), Vec::new());
    if queue.counts().faulted > 0 {
        tx.scan::<Claim>(Claim::blocked_keys(&queue.name).span(), |claim| {
            claims.push(claim.holder);
            claims.len() < 20 * NAMED
        })?;
    }
    tx.each(claims, |tx, id| {
        let job = tx.require::<Job>(id)?;
        if let (Standing::Faulted { fault }, Some(berth)) = (&job.standing, &job.berth) {
            let behind = Lane::front(tx, &queue.name, &berth.key)?.count - 1;
            blocked.push(BlockedKey {
                key: berth.key.to_string(),
                job: Id(id),
                fault: Id(*fault),
                behind,
            });
        }
        Ok(())
    })?;
    blocked.sort_by_key(|key| std::cmp::Reverse(key.behind));
    blocked.truncate(NAMED);
    Ok(blocked)
}

/// The leases of a namespace stand in one line, which is read once for all of its queues.
fn name_longest_running(tx: &mut Tx, queues: &mut [api::Queue]) -> Handled {
    let is_full = |cause: &Cause| ["capacity", "busy"].contains(&&*cause.code);
    let mut full: BTreeMap<_, _> = queues
        .iter_mut()
        .filter(|queue| queue.counts.leased > 0 && queue.status.reasons.iter().any(is_full))
        .map(|queue| (&*queue.name, &mut queue.status.longest_running))
        .collect();
    if full.is_empty() {
        return Ok(());
    }
    let mut jobs = queue::leased(tx)?;
    jobs.sort_by_key(|job| job.since);
    for job in jobs {
        if let Some(named) = full.get_mut(&*job.queue)
            && named.len() < NAMED
        {
            let worker = job.lease().and_then(|lease| lease.worker.as_ref());
            named.push(RunningJob {
                id: Id(job.id),
                worker: worker.map(Text::to_string),
                running: Duration::of(tx.now() - job.since),
            });
        }
    }
    Ok(())
}
