//! Requests for a namespace that does not run here: to its owner, through a failover if need be.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::time::{Instant, sleep};
use weirgate_engine::{Answer, Code, Rejection, Reply, Request};

use super::peer::{Broken, Sent};
use super::{Errand, Peer, Route, way};
use crate::hosted::{Hosted, STOPPING, giving_back, unavailable};

/// How long a request waits for an owner. A failover takes less.
const PATIENCE: Duration = Duration::from_secs(5);
/// Between attempts: at first, and at most.
const PAUSES: (Duration, Duration) = (Duration::from_millis(5), Duration::from_millis(80));
const MOVING: &str = "the namespace is moving to another node";

impl Hosted {
    /// Why it takes no commands through this node now.
    pub fn obstacle(&self) -> Option<String> {
        let own = self.unavailable()?;
        match self.seat.route() {
            Route::To(peer) => peer.failure(),
            Route::Moving if !self.seat.is_wanted() => Some(MOVING.into()),
            Route::Nowhere(Some(cause)) => Some(cause),
            _ => Some(own),
        }
    }

    /// The other node that runs it.
    pub fn owner(&self) -> Option<Arc<Peer>> {
        match self.seat.route() {
            Route::To(peer) => Some(peer),
            _ => None,
        }
    }

    /// It runs here or elsewhere, or will in a moment.
    pub fn is_served(&self) -> bool {
        match self.seat.route() {
            Route::Moving => true,
            _ => self.obstacle().is_none(),
        }
    }

    pub async fn forward(&self, mut request: Request) -> Answer {
        // Why an attempt may have taken effect.
        let mut doubt = None;
        let answer = self.attempts(&mut request, &mut doubt).await;
        match (answer, doubt) {
            (Err(refusal), Some(doubt)) if refusal.code == Code::Unavailable => {
                Err(Code::OutcomeUnknown.because(format!(
                    "the request may or may not have taken effect: {doubt}; resend it with the same idempotency key"
                )))
            }
            (answer, _) => answer,
        }
    }

    async fn attempts(&self, request: &mut Request, doubt: &mut Option<String>) -> Answer {
        let (stopping, presence) = (
            &self.surroundings.cluster.stopping,
            &self.surroundings.presence,
        );
        let (mut pause, mut first_failure) = (PAUSES.0, None);
        loop {
            let began = Instant::now();
            if self.unavailable().is_none() {
                return self.call_here(request.clone()).await;
            }
            let refusal = match self.seat.route() {
                Route::To(owner) if !way::may_forward_to(&owner) => {
                    return Err(unavailable(&format!("node {} runs it", owner.name)));
                }
                Route::To(owner) => {
                    let answer = tokio::select! {
                        biased;
                        () = stopping.cancelled(), if request.waits() => return Err(unavailable(STOPPING)),
                        answer = self.send_to(&owner, request) => answer,
                    };
                    match answer {
                        Ok(Err(refusal)) if refusal.code == Code::Unavailable => refusal,
                        Ok(answer) => return answer,
                        Err(Broken::NotSent(cause)) => unavailable(&cause),
                        Err(Broken::Unanswered(cause)) => {
                            let refusal = unavailable(doubt.insert(cause));
                            if !request.can_be_resent() {
                                return Err(refusal);
                            }
                            refusal
                        }
                    }
                }
                Route::Moving => self.refusal(),
                Route::Nowhere(_) | Route::Unknown => return Err(self.refusal()),
            };
            // Without the database no node takes over.
            if first_failure.get_or_insert_with(Instant::now).elapsed() > PATIENCE
                || stopping.is_cancelled()
                || !presence.is_in_touch()
            {
                return Err(refusal);
            }
            sleep(pause).await;
            pause = PAUSES.1.min(pause * 2);
            request.shorten_wait(began.elapsed().as_millis() as i64);
        }
    }

    fn refusal(&self) -> Rejection {
        let cause = self.surroundings.presence.failure().or(self.obstacle());
        unavailable(cause.as_deref().unwrap_or(MOVING))
    }

    async fn send_to(&self, owner: &Arc<Peer>, request: &Request) -> Result<Answer, Broken> {
        let errand = Errand::Call(Cow::from(&self.name), Cow::Borrowed(request));
        let mut attendance = Attendance {
            sent: Some(owner.post(&errand).await?),
            namespace: &self.name,
            owner,
        };
        self.seat.sent.fetch_add(1, Ordering::Relaxed);
        let sent = attendance.sent.as_mut().expect("it was just sent");
        let answer = sent.answer().await;
        attendance.sent = None;
        answer.map_err(|cause| owner.unanswered(&cause))
    }
}

/// When the caller leaves, it ends the wait at the owner, and gives back any jobs that were on their way.
struct Attendance<'a> {
    sent: Option<Sent>,
    namespace: &'a str,
    owner: &'a Arc<Peer>,
}

impl Drop for Attendance<'_> {
    fn drop(&mut self) {
        let Some(mut sent) = self.sent.take() else {
            return;
        };
        sent.withdraw();
        let (owner, namespace) = (self.owner.clone(), self.namespace.to_owned());
        self.owner.tasks.spawn(async move {
            type Replies = Vec<Result<Reply, Rejection>>;
            if let Ok(answer) = sent.answer::<Replies>().await
                && let Some(release) = giving_back(&answer)
            {
                let errand = Errand::Call(namespace.into(), Cow::Owned(release));
                let _ = owner.send::<Replies>(&errand).await;
            }
        });
    }
}
