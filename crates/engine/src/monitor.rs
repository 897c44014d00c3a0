//! What this node has seen lately: rates, times and workers. It is memory only, and starts afresh with the node.

use std::collections::BTreeMap;

use weirgate_api::{Duration, Percentiles, QueueStatus};

use crate::data::Text;
use crate::queue::Attempt;
use crate::trend::Trend;

const WINDOW_MS: i64 = 60_000;
/// Longer than the pause between a worker's heartbeats under the default lease.
const CONNECTED_MS: i64 = 15_000;
const MAX_QUEUES: usize = 20_000;
pub(crate) const MAX_WORKERS: usize = 100;
/// Buckets of a histogram for each doubling of a time.
const STEPS: f64 = 4.0;

/// What counts only once its batch is committed.
pub(crate) enum Effect {
    Job(Text, JobEvent),
    Log(String),
    Passage(Box<crate::Passage>),
}

pub(crate) enum JobEvent {
    Arrived {
        backlog: u64,
    },
    Drained {
        backlog: u64,
    },
    Waited(i64),
    Ran(i64),
    /// Of an attempt that the server made itself: its error, if it failed.
    Delivered(Option<Box<Attempt>>),
}

#[derive(Default)]
pub(crate) struct Monitor {
    /// Those that are committed. `None` while nobody takes them.
    pub passages: Option<Vec<crate::Passage>>,
    /// It includes queues that workers poll and that do not exist.
    queues: BTreeMap<Text, Watch>,
    next_sweep: i64,
}

#[derive(Default)]
struct Watch {
    current: Window,
    previous: Option<Window>,
    /// When each worker was last heard from.
    workers: BTreeMap<Text, i64>,
    last_poll: Option<i64>,
    trend: Trend,
    streak: Option<Streak>,
}

/// The server's own attempts that have failed since the last one that did not.
pub(crate) struct Streak {
    pub since: i64,
    pub failures: u64,
    pub last: Attempt,
}

#[derive(Default)]
struct Window {
    start: i64,
    arrived: u64,
    drained: u64,
    waits: Histogram,
    runs: Histogram,
}

impl Monitor {
    pub fn absorb(&mut self, effects: &[Effect], now: i64) {
        let same_queue = |a: &Effect, b: &Effect| matches!((a, b), (Effect::Job(a, _), Effect::Job(b, _)) if a == b);
        for run in effects.chunk_by(same_queue) {
            let watch = match &run[0] {
                Effect::Job(queue, _) => self.watch(queue, now),
                Effect::Passage(passage) => {
                    self.passages
                        .get_or_insert_default()
                        .push((**passage).clone());
                    None
                }
                Effect::Log(line) => {
                    tracing::info!("{line}");
                    None
                }
            };
            let Some(Watch {
                current,
                trend,
                streak,
                ..
            }) = watch
            else {
                continue;
            };
            for effect in run {
                match effect {
                    Effect::Job(_, JobEvent::Arrived { backlog }) => {
                        current.arrived += 1;
                        trend.record(*backlog, now);
                    }
                    Effect::Job(_, JobEvent::Drained { backlog }) => {
                        current.drained += 1;
                        trend.record(*backlog, now);
                    }
                    Effect::Job(_, JobEvent::Waited(time)) => current.waits.add(*time),
                    Effect::Job(_, JobEvent::Ran(time)) => current.runs.add(*time),
                    Effect::Job(_, JobEvent::Delivered(error)) => {
                        *streak = error.as_deref().map(|error| Streak {
                            since: streak.as_ref().map_or(error.at, |streak| streak.since),
                            failures: streak.as_ref().map_or(1, |streak| streak.failures + 1),
                            last: error.clone(),
                        })
                    }
                    Effect::Log(_) | Effect::Passage(_) => {}
                }
            }
        }
    }

    pub fn saw_poll(&mut self, queue: &Text, worker: Option<&Text>, now: i64) {
        self.saw_worker(queue, worker, now);
        if let Some(watch) = self.queues.get_mut(queue) {
            watch.last_poll = Some(now);
        }
    }

    pub fn saw_worker(&mut self, queue: &Text, worker: Option<&Text>, now: i64) {
        let Some(Watch { workers, .. }) = self.watch(queue, now) else {
            return;
        };
        let worker = worker.cloned().unwrap_or_default();
        if workers.len() < MAX_WORKERS || workers.contains_key(&worker) {
            workers.insert(worker, now);
        }
    }

    pub fn last_poll(&self, queue: &Text) -> Option<i64> {
        self.queues.get(queue)?.last_poll
    }

    pub fn streak(&self, queue: &Text) -> Option<&Streak> {
        self.queues.get(queue)?.streak.as_ref()
    }

    pub fn recently_polled(&self, now: i64) -> impl Iterator<Item = &Text> {
        let is_recent = move |watch: &Watch| {
            watch
                .last_poll
                .is_some_and(|poll| now - poll < CONNECTED_MS)
        };
        self.queues
            .iter()
            .filter(move |(_, watch)| is_recent(watch))
            .map(|(name, _)| name)
    }

    /// The part of a status that needs no row. A worker without a name has an empty one.
    pub fn status(&mut self, queue: &Text, now: i64) -> QueueStatus {
        let Some(watch) = self.queues.get_mut(queue) else {
            return QueueStatus::default();
        };
        watch.rotate(now);
        let growth = watch.trend.growth(now);
        let windows = || watch.previous.iter().chain([&watch.current]);
        let observed = (now - windows().next().map_or(now, |first| first.start)).max(1000);
        let rate = |count: fn(&Window) -> u64| {
            windows().map(count).sum::<u64>() as f64 * 1000.0 / observed as f64
        };
        let connected = watch
            .workers
            .iter()
            .filter(|(_, seen)| now - **seen < CONNECTED_MS);
        QueueStatus {
            arrival_rate: rate(|window| window.arrived),
            drain_rate: rate(|window| window.drained),
            growth,
            observed: Some(Duration::of(observed)),
            wait_time: Histogram::percentiles(windows().map(|window| &window.waits)),
            run_time: Histogram::percentiles(windows().map(|window| &window.runs)),
            workers: connected.map(|(name, _)| name.to_string()).collect(),
            ..QueueStatus::default()
        }
    }

    /// `None` when too many queues are watched already.
    fn watch(&mut self, queue: &Text, now: i64) -> Option<&mut Watch> {
        if now >= self.next_sweep {
            self.queues
                .retain(|_, watch| now - watch.current.start < 10 * WINDOW_MS);
            self.next_sweep = now + WINDOW_MS;
        }
        if self.queues.len() == MAX_QUEUES && !self.queues.contains_key(queue) {
            return None;
        }
        let watch = self.queues.entry(queue.clone()).or_default();
        watch.rotate(now);
        Some(watch)
    }
}

impl Watch {
    fn rotate(&mut self, now: i64) {
        let age = now - self.current.start;
        if age < WINDOW_MS {
            return;
        }
        let ended = std::mem::replace(
            &mut self.current,
            Window {
                start: now,
                ..Window::default()
            },
        );
        self.previous = (age < 2 * WINDOW_MS).then_some(ended);
        self.workers.retain(|_, seen| now - *seen < CONNECTED_MS);
    }
}

#[derive(Default)]
struct Histogram {
    /// Bucket 0 counts no time at all, and bucket n times up to 2^((n - 1) / [`STEPS`]) ms.
    counts: Vec<u32>,
    total: i64,
}

impl Histogram {
    fn add(&mut self, millis: i64) {
        let bucket = if millis > 0 {
            1 + ((millis as f64).log2() * STEPS).ceil() as usize
        } else {
            0
        };
        if bucket >= self.counts.len() {
            self.counts.resize(bucket + 1, 0);
        }
        self.counts[bucket] += 1;
        self.total += millis;
    }

    fn percentiles<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> Option<Percentiles> {
        let count: u64 = parts
            .clone()
            .flat_map(|part| &part.counts)
            .map(|count| u64::from(*count))
            .sum();
        let mean = parts
            .clone()
            .map(|part| part.total)
            .sum::<i64>()
            .checked_div(count as i64)?;
        let at = |percent: u64| {
            let mut left = (count * percent).div_ceil(100);
            let bucket = (0..).find(|bucket| {
                left = left.saturating_sub(
                    parts
                        .clone()
                        .filter_map(|part| part.counts.get(*bucket))
                        .map(|count| u64::from(*count))
                        .sum(),
                );
                left == 0
            });
            Duration::of(((bucket.unwrap_or(0) as f64 - 1.0) / STEPS).exp2() as i64)
        };
        Some(Percentiles {
            p50: at(50),
            p95: at(95),
            p99: at(99),
            mean: Duration::of(mean),
        })
    }
}
