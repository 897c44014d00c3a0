//! Leases the jobs of one queue while there is room for them, and starts an attempt for each.

use std::sync::Arc;

use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use tokio::sync::watch;
use weirgate_engine::limits::MAX_WAIT_MS;
use weirgate_engine::{Command, LeaseOrder, Rejection, Request};

use super::attempt::Attempt;
use super::routes::Route;
use super::{Courier, NAME, PAUSE};
use crate::hosted::Hosted;

pub(super) struct Worker {
    pub courier: Arc<Courier>,
    pub namespace: Arc<Hosted>,
    pub queue: String,
    /// It closes when the queue has no target any more.
    pub route: watch::Receiver<Route>,
}

impl Worker {
    /// Attempts are tasks of their own, and outlive this.
    pub async fn run(mut self) {
        let courier = self.courier.clone();
        let mut running = FuturesUnordered::new();
        // The slots that the next job is known to need.
        let mut needed = 1;
        while self.route.has_changed().is_ok() {
            while let Some(Some(_)) = running.next().now_or_never() {}
            let route = self.route.borrow_and_update().clone();
            let room = (route.at_once as usize).saturating_sub(running.len());
            if room == 0 {
                tokio::select! {
                    _ = running.next() => {}
                    _ = self.route.changed() => {}
                }
                continue;
            }
            // A queue that waits for jobs holds no slot, or idle queues would use them all up.
            let slots = courier.slots_of(&route.target);
            let mut held = slots
                .free
                .clone()
                .acquire_many_owned(needed)
                .await
                .expect("slots are never closed");
            let max = room.min(needed as usize + slots.free.available_permits());
            let leased = match self.lease(max, 0).await {
                Ok(attempts) if attempts.is_empty() => {
                    drop(held.split(needed as usize));
                    let mut changes = self.route.clone();
                    tokio::select! {
                        biased;
                        leased = self.lease(max, MAX_WAIT_MS) => leased,
                        () = async { while changes.changed().await.is_ok() {} } => return,
                    }
                }
                leased => leased,
            };
            let Ok(attempts) = leased else {
                drop(held);
                tokio::time::sleep(PAUSE).await;
                self.namespace.until_available().await;
                continue;
            };
            // No job goes to a target that was replaced before its lease began.
            let revision = *self.namespace.revision.borrow();
            let route = self
                .route
                .wait_for(|route| route.revision >= revision)
                .await;
            let Ok(target) = route.map(|route| route.target.clone()) else {
                return;
            };
            needed = 1;
            for attempt in attempts {
                let count = slots.needed_for(attempt.payload());
                let lacking = count.saturating_sub(held.num_permits() as u32);
                let Ok(more) = slots.free.clone().try_acquire_many_owned(lacking) else {
                    needed = count;
                    break;
                };
                held.merge(more);
                let (taken, target) = (held.split(count as usize), target.clone());
                let attempt = attempt.run(courier.clone(), target);
                running.push(courier.tasks.spawn(attempt.map(|()| drop(taken))));
            }
        }
    }

    async fn lease(&self, max: usize, wait: i64) -> Result<Vec<Attempt>, Rejection> {
        let order = LeaseOrder {
            queue: self.queue.clone(),
            max: max as u32,
            length: None,
            worker: Some(NAME.into()),
            fetch: Vec::new(),
        };
        let request = Request::one(NAME.into(), Command::Lease(order))?.waiting(wait)?;
        let deliveries = self.namespace.call_one_here(request).await?.deliveries();
        Ok(deliveries
            .into_iter()
            .map(|delivery| Attempt::new(self.namespace.clone(), delivery))
            .collect())
    }
}
