//! This node's place in one namespace: whether its loop is to run, and where requests go while it does not.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use weirgate_api::{Forwarded, StartError, Time};
use weirgate_engine::limits::cut;

use super::Peer;

/// After a failed start the node steps back for a second, and twice as long after each further one, up to a minute.
const STEP_BACK_MS: (i64, i64) = (1000, 60_000);
/// It is part of each heartbeat.
const CAUSE_BYTES: usize = 300;
/// Recent traffic is that of the last one or two of these.
const TRAFFIC_PERIOD: Duration = Duration::from_secs(30);

#[derive(Clone, Default)]
pub(crate) enum Route {
    To(Arc<Peer>),
    /// It will have an owner in a moment.
    Moving,
    /// Waiting would not help. Without a cause, the loop knows it.
    Nowhere(Option<String>),
    #[default]
    Unknown,
}

#[derive(Default)]
pub(crate) struct Seat {
    is_wanted: AtomicBool,
    is_occupied: AtomicBool,
    pub sent: AtomicU64,
    pub received: AtomicU64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    route: Route,
    start_error: Option<StartError>,
    step_back: i64,
    /// The counts at the start of the last period, and of this one.
    marks: [Traffic; 2],
    marked: Option<Instant>,
}

/// The requests that a loop took.
#[derive(Clone, Copy, Default)]
pub(crate) struct Traffic {
    pub all: u64,
    pub forwarded: u64,
}

pub(super) fn start_error(namespace: &str, cause: &str, now: i64, wait: i64) -> StartError {
    StartError {
        namespace: namespace.into(),
        at: Time::from_millis(now),
        cause: cut(cause, CAUSE_BYTES).into(),
        retry_at: Some(Time::from_millis(now + wait)),
    }
}

impl Seat {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }

    pub fn route(&self) -> Route {
        self.state().route.clone()
    }

    pub(super) fn set_route(&self, route: Route) {
        self.state().route = route;
    }

    pub fn is_wanted(&self) -> bool {
        self.is_wanted.load(Ordering::SeqCst)
    }

    /// Says whether that is a change.
    pub fn set_wanted(&self, is_wanted: bool) -> bool {
        self.is_wanted.swap(is_wanted, Ordering::SeqCst) != is_wanted
    }

    /// The loop asks before each claim. In this order, a seat that is neither wanted nor occupied stays empty.
    pub fn occupy(&self) -> bool {
        self.is_occupied.store(true, Ordering::SeqCst);
        let is_wanted = self.is_wanted();
        self.is_occupied.store(is_wanted, Ordering::SeqCst);
        is_wanted
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.is_wanted() && !self.is_occupied.load(Ordering::SeqCst)
    }

    pub fn failed_to_start(&self, namespace: &str, cause: &str, now: i64) {
        let mut state = self.state();
        state.step_back = (2 * state.step_back).clamp(STEP_BACK_MS.0, STEP_BACK_MS.1);
        state.start_error = Some(start_error(namespace, cause, now, state.step_back));
    }

    pub fn started(&self) {
        let mut state = self.state();
        state.step_back = 0;
        if let Some(error) = &mut state.start_error {
            error.retry_at = None;
        }
    }

    pub(super) fn start_error(&self) -> Option<StartError> {
        self.state().start_error.clone()
    }

    pub fn forwarded(&self) -> Forwarded {
        Forwarded {
            sent: self.sent.load(Ordering::Relaxed),
            received: self.received.load(Ordering::Relaxed),
        }
    }

    /// `all` is how many requests the loop has ever taken. It must be called a few times in each period.
    pub fn recent_traffic(&self, all: u64) -> Traffic {
        let (forwarded, mut state) = (self.forwarded().received, self.state());
        if state.marked.get_or_insert_with(Instant::now).elapsed() > TRAFFIC_PERIOD {
            state.marks = [state.marks[1], Traffic { all, forwarded }];
            state.marked = Some(Instant::now());
        }
        Traffic {
            all: all.saturating_sub(state.marks[0].all),
            forwarded: forwarded.saturating_sub(state.marks[0].forwarded),
        }
    }
}
