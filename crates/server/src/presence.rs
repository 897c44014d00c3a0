//! This node's heartbeat in a shared store, and the database's clock that comes with it.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use weirgate_store::{NODE_TIMEOUT_MS, Store, StoreError};

/// Three heartbeats of every other node that the same outage hit.
const GRACE: Duration = Duration::from_millis(1500);
const TIMEOUT: Duration = Duration::from_millis(NODE_TIMEOUT_MS.unsigned_abs());

pub(crate) struct Presence {
    store: Store,
    last: Mutex<Beat>,
    /// Of the last attempt.
    failure: Mutex<Option<String>>,
}

#[derive(Clone, Copy)]
struct Beat {
    sent: Instant,
    /// How far the database's clock is ahead of this machine's.
    offset: i64,
    /// How often heartbeats have gone on after a gap, and when they last did.
    gaps: u64,
    resumed: Option<Instant>,
    database_started: Option<i64>,
}

fn system_time() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

impl Presence {
    pub fn new(store: Store) -> Self {
        Self {
            store,
            last: Mutex::new(Beat {
                sent: Instant::now(),
                offset: 0,
                gaps: 0,
                resumed: None,
                database_started: None,
            }),
            failure: Mutex::default(),
        }
    }

    fn last(&self) -> Beat {
        *self.last.lock().expect("no holder panics")
    }

    /// In milliseconds since 1970.
    pub fn now(&self) -> i64 {
        system_time() + self.last().offset
    }

    /// How far the database's clock is ahead of this machine's, in milliseconds.
    pub fn offset(&self) -> i64 {
        self.last().offset
    }

    /// While this stays the same and is not `None`, no other node can have taken this one's namespaces.
    pub fn term(&self) -> Option<u64> {
        let last = self.last();
        (!self.store.is_shared() || last.sent.elapsed() < TIMEOUT).then_some(last.gaps)
    }

    pub fn has_just_resumed(&self) -> bool {
        self.last().resumed.is_some_and(|at| at.elapsed() < GRACE)
    }

    /// Why the last heartbeat failed.
    pub fn failure(&self) -> Option<String> {
        self.failure.lock().expect("no holder panics").clone()
    }

    pub fn is_in_touch(&self) -> bool {
        self.term().is_some() && self.failure().is_none()
    }

    /// Beats, unless a heartbeat has just gone through.
    pub async fn ensure(&self) -> Result<(), StoreError> {
        match self.last().sent.elapsed() < TIMEOUT / 3 && self.failure().is_none() {
            true => Ok(()),
            false => self.beat().await,
        }
    }

    pub async fn beat(&self) -> Result<(), StoreError> {
        if !self.store.is_shared() {
            return Ok(());
        }
        let (sent, before) = (Instant::now(), system_time());
        let outcome = self.store.heartbeat().await;
        *self.failure.lock().expect("no holder panics") =
            outcome.as_ref().err().map(ToString::to_string);
        let (database_time, database_started) = outcome?;
        // The clock was read between the two times here. An offset that fits is kept, so that engine time is steady.
        let (least, most) = (
            database_time - system_time() - 1,
            database_time - before + 1,
        );
        let mut last = self.last.lock().expect("no holder panics");
        // However quick it was, a restart or promotion may have lost commits that an idle owner still has in its cache.
        let was_gap = last.sent.elapsed() >= TIMEOUT
            || last
                .database_started
                .is_some_and(|known| known != database_started);
        *last = Beat {
            database_started: Some(database_started),
            gaps: last.gaps + u64::from(was_gap),
            resumed: was_gap.then(Instant::now).or(last.resumed),
            sent: sent.max(last.sent),
            offset: last.offset.max(least).min(most),
        };
        Ok(())
    }
}
