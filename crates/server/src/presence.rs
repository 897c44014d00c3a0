//! This node's heartbeat in a shared store, and the database's clock that comes with it.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use weirgate_store::{NODE_TIMEOUT_MS, Store, StoreError};

pub(crate) struct Presence {
    store: Store,
    last: Mutex<Beat>,
}

#[derive(Clone, Copy)]
struct Beat {
    sent: Instant,
    /// How far the database's clock is ahead of this machine's.
    offset: i64,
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
            }),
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

    /// False once another node may have taken this one's namespaces.
    pub fn is_fresh(&self) -> bool {
        !self.store.is_shared()
            || self.last().sent.elapsed() < Duration::from_millis(NODE_TIMEOUT_MS.unsigned_abs())
    }

    pub async fn beat(&self) -> Result<(), StoreError> {
        if !self.store.is_shared() {
            return Ok(());
        }
        let (sent, before) = (Instant::now(), system_time());
        let database_time = self.store.heartbeat().await?;
        // The clock was read between the two times here. An offset that fits is kept, so that engine time is steady.
        let (least, most) = (
            database_time - system_time() - 1,
            database_time - before + 1,
        );
        let mut last = self.last.lock().expect("no holder panics");
        *last = Beat {
            sent: sent.max(last.sent),
            offset: last.offset.max(least).min(most),
        };
        Ok(())
    }
}
