//! How the store has been treating a namespace's loop. It can be read while the loop itself waits.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use tokio::time::Instant;

/// A call of the store that takes longer counts as hanging.
const STALLED: Duration = Duration::from_secs(2);
/// Commits and failures are forgotten after this long.
const RECENT: Duration = Duration::from_secs(60);
const KEPT_COMMITS: usize = 9;

pub(crate) struct Vitals {
    pub commit_seconds: Histogram,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    waiting_since: Option<Instant>,
    /// When each ended and how long it took, newest first.
    commits: VecDeque<(Instant, Duration)>,
    failure: Option<(Instant, String)>,
}

impl Vitals {
    pub fn new() -> Self {
        Self {
            commit_seconds: Histogram::new(exponential_buckets(0.0005, 2.0, 16)),
            seen: Mutex::default(),
        }
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().expect("no holder panics")
    }

    /// When the oldest call that is under way began.
    pub fn set_waiting(&self, since: Option<Instant>) {
        self.seen().waiting_since = since;
    }

    pub fn committed(&self, took: Duration) {
        self.commit_seconds.observe(took.as_secs_f64());
        let mut seen = self.seen();
        seen.commits.truncate(KEPT_COMMITS - 1);
        seen.commits.push_front((Instant::now(), took));
        seen.failure = None;
    }

    pub fn failed(&self, cause: &str) {
        self.seen().failure = Some((Instant::now(), cause.into()));
    }

    pub fn waiting(&self) -> Duration {
        let since = self.seen().waiting_since;
        since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    /// For how long a call has hung.
    pub fn stall(&self) -> Option<Duration> {
        Some(self.waiting()).filter(|waited| *waited >= STALLED)
    }

    /// A recent failure that no commit has followed.
    pub fn failure(&self) -> Option<String> {
        let (at, cause) = self.seen().failure.clone()?;
        (at.elapsed() < RECENT).then_some(cause)
    }

    /// How long the last few took.
    pub fn recent_commits(&self) -> Vec<Duration> {
        let seen = self.seen();
        let recent = seen.commits.iter().filter(|(at, _)| at.elapsed() < RECENT);
        recent.map(|(_, took)| *took).collect()
    }
}
