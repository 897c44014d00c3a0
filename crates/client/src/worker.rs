//! A worker: leases jobs of one queue, runs a handler for each, and reports the results.
//!
//! Each running job has a slot. A poll asks for as many jobs as there are free slots, and a batch
//! of results asks for one new job for each result, so a busy slot never goes back to polling.

use std::any::Any;
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use serde::Serialize;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;
use weirgate_api::{
    self as api, Json, LeaseRequest, Leased, LeasedJob, NextLease, Verdict, Verdicts,
};

use crate::coalescer::Coalescer;
use crate::leases::{Lease, Leases};
use crate::outcome::job_result;
use crate::transport::Backoff;
use crate::{Client, Error, Failure, Outcome};

const POLL_WAIT: api::Duration = api::Duration::from_millis(20_000);
/// A poll younger than this may have jobs on their way, so a stop lets it answer and releases them.
const POLL_GRACE: Duration = Duration::from_millis(500);

/// A job in the hands of a handler.
#[derive(Debug)]
pub struct Work {
    pub job: LeasedJob,
    pub(crate) lost: CancellationToken,
}

impl Work {
    /// Ends when the server says that the job is no longer this worker's: it was aborted, its step
    /// was interrupted, or its lease or deadline ran out. The handler's outcome is then dropped.
    pub async fn lease_lost(&self) {
        self.lost.cancelled().await;
    }
}

pub struct Worker {
    client: Client,
    queue: String,
    concurrency: u32,
    lease: Option<api::Duration>,
    name: Option<String>,
}

impl Worker {
    pub fn new(client: &Client, queue: impl Into<String>) -> Self {
        Self {
            client: client.clone(),
            queue: queue.into(),
            concurrency: 16,
            lease: None,
            name: None,
        }
    }

    /// The most jobs held at once. The default is 16.
    pub fn concurrency(mut self, jobs: u32) -> Self {
        self.concurrency = jobs;
        self
    }

    /// How long a job is held without a heartbeat. The default is the queue's.
    pub fn lease(mut self, length: Duration) -> Self {
        self.lease = Some(api::Duration(length));
        self
    }

    /// Shown on the jobs that this worker holds or has worked.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Works until `stop` ends, then finishes the running jobs and sends their results.
    ///
    /// It waits out a server that is down. A lasting refusal, such as a revoked token, stops it in
    /// the same way and is returned. Dropping the future abandons the running jobs to their leases.
    pub async fn run<H, F>(self, handler: H, stop: impl Future) -> Result<(), Error>
    where
        H: Fn(Work) -> F + Send + Sync + 'static,
        F: Future<Output = Outcome> + Send + 'static,
    {
        if self.concurrency == 0 {
            return Err(Error::Invalid("concurrency must be at least 1".into()));
        }
        let session = Arc::new(Session {
            worker: self,
            leases: Leases::new(),
            stopping: CancellationToken::new(),
        });
        let watch = async {
            stop.await;
            session.stopping.cancel();
            std::future::pending().await
        };
        tokio::select! {
            biased;
            never = watch => never,
            never = session.leases.keep_alive(&session.worker.client) => match never {},
            ended = session.fill_slots(Arc::new(handler)) => ended,
        }
    }
}

struct Session {
    worker: Worker,
    leases: Arc<Leases>,
    stopping: CancellationToken,
}

/// The verdict on a result, and the next job for its slot.
type Refill = (Verdict, Option<(Lease, Work)>);

impl Session {
    async fn fill_slots<H, F>(self: &Arc<Self>, handler: Arc<H>) -> Result<(), Error>
    where
        H: Fn(Work) -> F + Send + Sync + 'static,
        F: Future<Output = Outcome> + Send + 'static,
    {
        let session = self.clone();
        let results = Coalescer::new(move |_, results| session.clone().send_results(results));
        let slots = Arc::new(Semaphore::new(self.worker.concurrency as usize));
        let mut running = JoinSet::new();
        let mut ended = Ok(());
        while self
            .stopping
            .run_until_cancelled(slots.acquire())
            .await
            .is_some()
        {
            let leased = match self.poll(slots.available_permits() as u32).await {
                Ok(Some(leased)) => leased,
                Ok(None) => break,
                Err(error) => {
                    ended = Err(error);
                    break;
                }
            };
            for job in self.leases.hold(leased) {
                let slot = slots.clone().acquire_owned().await;
                let (session, handler, results) = (self.clone(), handler.clone(), results.clone());
                running.spawn(async move {
                    session.work_slot(job, &*handler, &results).await;
                    drop(slot);
                });
            }
            while running.try_join_next().is_some() {}
        }
        self.stopping.cancel();
        running.join_all().await;
        ended
    }

    /// `None` when the worker is stopping.
    async fn poll(&self, max: u32) -> Result<Option<Leased>, Error> {
        let Worker { client, queue, .. } = &self.worker;
        let request = LeaseRequest {
            max,
            wait: Some(POLL_WAIT),
            lease: self.worker.lease,
            worker: self.worker.name.clone(),
        };
        let mut outage = None;
        while !self.stopping.is_cancelled() {
            let call = client
                .transport
                .post(&["queues", queue, "leases"], &request)?;
            let mut poll = pin!(call.waiting(request.wait).without_retries().json());
            let grace = Instant::now() + POLL_GRACE;
            let answer = match self.stopping.run_until_cancelled(&mut poll).await {
                Some(answer) => answer,
                None => return Ok(timeout_at(grace, poll).await.ok().and_then(Result::ok)),
            };
            match answer {
                Err(error) if error.is_transient() => {
                    let backoff = outage.get_or_insert_with(|| {
                        tracing::warn!(queue, "polling goes on after this: {error}");
                        Backoff::new()
                    });
                    self.stopping.run_until_cancelled(backoff.wait()).await;
                }
                settled => return settled.map(Some),
            }
        }
        Ok(None)
    }

    async fn work_slot<F: Future<Output = Outcome>>(
        &self,
        first: (Lease, Work),
        handler: &impl Fn(Work) -> F,
        results: &Arc<Coalescer<Refill>>,
    ) {
        let mut next = Some(first);
        while let Some((lease, work)) = next.take() {
            let lost = work.lost.clone();
            let outcome = if self.stopping.is_cancelled() {
                Err(Failure::Release)
            } else {
                let handled = AssertUnwindSafe(async { handler(work).await }).catch_unwind();
                handled.await.unwrap_or_else(|panic| Err(panicked(&*panic)))
            };
            if lost.is_cancelled() {
                tracing::warn!(job = %lease.held.id, "the lease was lost, so the outcome is dropped");
            } else {
                next = self.report(&lease, outcome, results).await;
            }
        }
    }

    /// Gives the next job for the slot, if one is ready.
    async fn report(
        &self,
        lease: &Lease,
        outcome: Outcome,
        results: &Arc<Coalescer<Refill>>,
    ) -> Option<(Lease, Work)> {
        let job = lease.held.id;
        let (refusal, next) = match results.submit("", &job_result(&lease.held, outcome)).await {
            Ok((verdict, next)) => (refusal(verdict), next),
            Err(error) if error.is_transient() => {
                tracing::warn!(%job, "the result was not delivered: {error}");
                return None;
            }
            Err(error) => (Some(error.to_string()), None),
        };
        // Left alone, the job would lapse with no word of why.
        if let Some(detail) = refusal {
            tracing::warn!(%job, "the result was refused, so the attempt fails: {detail}");
            let failure = Failure::new("RESULT_REFUSED", detail);
            let result = job_result(&lease.held, Err(failure));
            if let Err(error) = self.worker.client.result(&result).await {
                tracing::warn!(%job, "the result was not delivered: {error}");
            }
        }
        next
    }

    async fn send_results(self: Arc<Self>, results: Vec<Json>) -> Result<Vec<Refill>, Error> {
        #[derive(Serialize)]
        struct Body<'a> {
            results: &'a [Json],
            next: Option<NextLease>,
        }

        let mut backoff = Backoff::new();
        let verdicts: Verdicts = loop {
            let stopping = self.stopping.is_cancelled();
            let next = (!stopping).then(|| NextLease {
                queue: self.worker.queue.clone(),
                max: results.len() as u32,
                lease: self.worker.lease,
                worker: self.worker.name.clone(),
            });
            let body = Body {
                results: &results,
                next,
            };
            let call = self
                .worker
                .client
                .transport
                .post(&["jobs", "results"], &body)?;
            // A running worker tries for ever; a stopping one for the client's `retry_for`.
            if stopping {
                break call.json().await?;
            }
            match call.without_retries().json().await {
                Err(error) if error.is_transient() => backoff.wait().await,
                settled => break settled?,
            }
        };
        let next = verdicts.next.map(|leased| self.leases.hold(leased));
        let mut next = next.into_iter().flatten();
        let refills = verdicts
            .results
            .into_iter()
            .map(|verdict| (verdict, next.next()));
        Ok(refills.collect())
    }
}

/// Why the server cannot take a result for a job that is still this worker's.
fn refusal(verdict: Verdict) -> Option<String> {
    let detail = verdict.detail.unwrap_or_default();
    match verdict.code.as_deref()? {
        "INVALID_ARGUMENT" | "TOO_LARGE" => return Some(detail),
        // An earlier send of this result got through.
        "ALREADY_COMPLETED" => {}
        code => tracing::warn!(job = %verdict.id, code, "the result was refused: {detail}"),
    }
    None
}

fn panicked(panic: &(dyn Any + Send)) -> Failure {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let message = formatted.or_else(|| panic.downcast_ref::<&str>().copied());
    Failure::new("PANIC", message.unwrap_or("the handler panicked"))
}
