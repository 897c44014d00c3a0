//! The jobs that a worker holds, and the heartbeats that keep them.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use weirgate_api::{Heartbeats, Held, Id, Leased, Verdicts};

use crate::{Client, Error, MAX_BATCH_ITEMS, Work};

/// Two heartbeats in a row can be lost.
const BEATS_PER_LEASE: u32 = 3;
/// However short the lease, a heartbeat gets this long to be answered.
const MIN_PATIENCE: Duration = Duration::from_secs(1);

type Jobs = HashMap<(Id, String), CancellationToken>;

pub(crate) struct Leases {
    jobs: Mutex<Jobs>,
    shortest: watch::Sender<Duration>,
}

/// Heartbeats go out for the job until this is dropped.
pub(crate) struct Lease {
    pub held: Held,
    leases: Arc<Leases>,
}

impl Drop for Lease {
    fn drop(&mut self) {
        let token = std::mem::take(&mut self.held.token);
        self.leases.jobs().remove(&(self.held.id, token));
    }
}

impl Leases {
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            jobs: Mutex::default(),
            shortest: watch::Sender::new(Duration::from_secs(30)),
        })
    }

    fn jobs(&self) -> MutexGuard<'_, Jobs> {
        self.jobs.lock().expect("nothing panics under this lock")
    }

    pub fn hold(self: &Arc<Self>, leased: Leased) -> Vec<(Lease, Work)> {
        if let Some(length) = leased.lease
            && length.0 < *self.shortest.borrow()
        {
            self.shortest.send_replace(length.0);
        }
        let mut jobs = self.jobs();
        let hold = |job: weirgate_api::LeasedJob| {
            let (id, token) = (job.id, job.token.clone());
            let lost = CancellationToken::new();
            jobs.insert((id, token.clone()), lost.clone());
            let lease = Lease {
                held: Held { id, token },
                leases: self.clone(),
            };
            (lease, Work { job, lost })
        };
        leased.jobs.into_iter().map(hold).collect()
    }

    pub async fn keep_alive(&self, client: &Client) -> Infallible {
        let mut shortest = self.shortest.subscribe();
        loop {
            let period = *shortest.borrow_and_update() / BEATS_PER_LEASE;
            // Counted from before the beat, so that a slow answer does not delay the next.
            let next = sleep(period);
            match timeout(period.max(MIN_PATIENCE), self.beat(client)).await {
                Ok(Ok(())) => {}
                Ok(Err(error)) => tracing::warn!("a heartbeat failed: {error}"),
                Err(_) => tracing::warn!("a heartbeat was not answered in time"),
            }
            tokio::select! {
                () = next => {}
                _ = shortest.changed() => {}
            }
        }
    }

    async fn beat(&self, client: &Client) -> Result<(), Error> {
        let mut live = self.jobs().clone();
        live.retain(|_, lost| !lost.is_cancelled());
        let live: Vec<_> = live.into_iter().collect();
        for batch in live.chunks(MAX_BATCH_ITEMS) {
            let jobs = batch.iter().map(|((id, token), _)| Held {
                id: *id,
                token: token.clone(),
            });
            let heartbeats = Heartbeats {
                jobs: jobs.collect(),
            };
            let call = client
                .transport
                .post(&["jobs", "heartbeats"], &heartbeats)?;
            let verdicts: Verdicts = call.without_retries().json().await?;
            for ((_, lost), verdict) in batch.iter().zip(verdicts.results) {
                if !verdict.accepted {
                    lost.cancel();
                }
            }
        }
        Ok(())
    }
}
