//! Checks of one queue. They start from the reasons that `why` gives, and say which of those need a person.

use weirgate_api::Severity::{Critical, Notice, Warning};
use weirgate_api::{Cause, Finding, Order, Queue, RunningJob};
use weirgate_engine::holds::CHANNEL_QUEUE_PREFIX;
use weirgate_engine::wording::{length, word};

use super::{finding, of_cause};

const LONG_RUNNING_MS: i64 = 30_000;
/// Less growth than this, in jobs or in the seconds that they take to drain, is chance.
const LEAST_GROWTH: u64 = 10;
const LEAST_BACKLOG_SECONDS: f64 = 10.0;
/// What is advised beyond the arrival rate, so that the backlog also drains.
const HEADROOM: f64 = 1.25;
const NEARLY_FULL: f64 = 0.8;

pub(super) fn reason<'a>(queue: &'a Queue, code: &str) -> Option<&'a Cause> {
    queue.status.reasons.iter().find(|cause| cause.code == code)
}

fn has_any(queue: &Queue, codes: &[&str]) -> bool {
    codes.iter().any(|code| reason(queue, code).is_some())
}

fn is_held(queue: &Queue) -> bool {
    has_any(queue, &["paused", "blackout"])
}

fn ready(queue: &Queue) -> String {
    let oldest = length(queue.status.oldest_ready.map_or(0, |age| age.millis()));
    format!("{} ready, the oldest for {oldest}", queue.counts.ready())
}

/// A worker that was heard from lately may only be restarting, or polling seldom.
pub(super) fn no_worker(queue: &Queue) -> Option<Finding> {
    let cause = reason(queue, "no_worker").filter(|_| queue.status.workers.is_empty())?;
    let severity = if is_held(queue) { Notice } else { Critical };
    Some(of_cause(severity, cause, vec![ready(queue)]))
}

/// Slow jobs fill the queue's capacity, or all that its workers take at once.
pub(super) fn long_running(queue: &Queue) -> Option<Finding> {
    let cause = reason(queue, "capacity").or(reason(queue, "busy"))?;
    let status = &queue.status;
    let running = status.longest_running.last()?.running.millis();
    let usual = status.run_time.as_ref().map_or(0, |time| time.p95.millis());
    // If as many jobs have ended meanwhile as are leased, the slow ones hold only a part.
    let ended = status.drain_rate * running as f64 / 1000.0;
    if running < LONG_RUNNING_MS.max(2 * usual) || ended >= queue.counts.leased as f64 {
        return None;
    }
    let job = |RunningJob {
                   id,
                   worker,
                   running,
               }: &RunningJob| {
        let worker = worker
            .iter()
            .map(|name| format!(" on worker {}", word(name)));
        format!(
            "job {id} has run for {}{}",
            length(running.millis()),
            String::from_iter(worker)
        )
    };
    let evidence = status.longest_running.iter().map(job).chain([ready(queue)]);
    Some(of_cause(Warning, cause, evidence.collect()))
}

pub(super) fn blocked_keys(queue: &Queue) -> Option<Finding> {
    let mut causes = queue
        .status
        .reasons
        .iter()
        .filter(|cause| cause.code == "key_ahead");
    let worst = causes.next()?;
    let total = format!(
        "{} of its jobs wait behind an earlier one",
        queue.counts.blocked
    );
    let others = causes.map(|cause| cause.detail.clone());
    Some(of_cause(Critical, worst, others.chain([total]).collect()))
}

/// During a pause or blackout no attempt is spent on it.
pub(super) fn target_failing(queue: &Queue) -> Option<Finding> {
    let cause = reason(queue, "target_failing")?;
    let severity = if is_held(queue) { Notice } else { Critical };
    let evidence = format!(
        "{} waiting and {} faulted; a pause keeps their attempts while you mend the target",
        queue.counts.waiting, queue.counts.faulted
    );
    Some(of_cause(severity, cause, vec![evidence]))
}

pub(super) fn breaker(queue: &Queue) -> Option<Finding> {
    let (cause, open) = (reason(queue, "breaker")?, queue.status.breaker.as_ref()?);
    let is_idle = queue.counts.waiting + queue.counts.leased == 0;
    let severity = if is_idle || is_held(queue) {
        Notice
    } else {
        Critical
    };
    let evidence = format!(
        "{} waiting keep their attempts, and {} probes have failed; it closes when one gets through",
        queue.counts.waiting, open.failed_probes
    );
    Some(of_cause(severity, cause, vec![evidence]))
}

pub(super) fn backlog_growing(queue: &Queue) -> Option<Finding> {
    let (status, name) = (&queue.status, word(&queue.name));
    let (growth, arrivals, drains) = (
        status.growth.as_ref()?,
        status.arrival_rate,
        status.drain_rate,
    );
    if is_held(queue)
        || has_any(
            queue,
            &["no_worker", "key_ahead", "target_failing", "breaker"],
        )
        || arrivals <= drains
        || growth.to - growth.from < LEAST_GROWTH
        || (growth.to as f64) < drains * LEAST_BACKLOG_SECONDS
    {
        return None;
    }
    let mut evidence = vec![format!(
        "{arrivals:.1} jobs arrive a second, and {drains:.1} drain"
    )];
    let wanted = arrivals * HEADROOM;
    // Little's law: so many jobs run at once at that rate.
    let needed = status.run_time.as_ref().map(|time| {
        let needed = (wanted * time.mean.0.as_secs_f64()).ceil().max(1.0) as u32;
        evidence.push(format!(
            "a job takes {} on average, so {needed} at once would keep up; {} run now",
            time.mean, queue.counts.leased
        ));
        needed
    });
    // A larger capacity also makes the server itself deliver more at once.
    let is_pushed = queue.settings.push.is_some() || queue.name.starts_with(CHANNEL_QUEUE_PREFIX);
    let capacity = queue
        .settings
        .capacity
        .or(is_pushed.then_some(queue.counts.leased as u32));
    let mut changes = String::new();
    if let Some((needed, capacity)) = needed.zip(capacity)
        && needed > capacity
    {
        changes += &format!(" capacity={needed}");
    }
    if let Some(rate) = queue.settings.rate
        && f64::from(rate.count) / rate.per.0.as_secs_f64() < arrivals
    {
        evidence.push(format!("its rate is limited to {rate}"));
        changes += &format!(" rate={}/1m", (wanted * 60.0).ceil());
    }
    let is_order_the_limit = queue.settings.order != Some(Order::None) && queue.counts.ready() <= 1;
    let remedy = match needed {
        _ if is_order_the_limit && changes.is_empty() => {
            "Its order lets one job of a key run at a time: make the jobs faster, or spread them over more keys.".into()
        }
        _ if !changes.is_empty() => format!("weirgate queues set {name}{changes}"),
        Some(needed) => format!("weirgate work {name} --concurrency {needed} -- PROGRAM"),
        None => format!("weirgate work {name} -- PROGRAM"),
    };
    let detail = format!(
        "its backlog grew from {} to {} within {}",
        growth.from, growth.to, growth.within
    );
    Some(finding(
        Warning,
        "backlog_growing",
        format!("queue {name}"),
        detail,
        evidence,
        remedy,
    ))
}

pub(super) fn max_depth(queue: &Queue) -> Option<Finding> {
    let (max, waiting, name) = (
        queue.settings.max_depth?,
        queue.counts.waiting,
        word(&queue.name),
    );
    let evidence = vec![format!(
        "{waiting} of {max} are waiting, and {:.1} drain a second",
        queue.status.drain_rate
    )];
    if let Some(cause) = reason(queue, "max_depth") {
        return Some(of_cause(Critical, cause, evidence));
    }
    (waiting as f64 >= max as f64 * NEARLY_FULL).then(|| {
        finding(
            Warning,
            "near_max_depth",
            format!("queue {name}"),
            "it is near its max_depth, at which producers are refused",
            evidence,
            format!("weirgate queues set {name} max_depth={}", 2 * max),
        )
    })
}
