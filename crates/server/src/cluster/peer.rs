//! Another living node, and the end of the link that asks it.

use std::collections::HashMap;
use std::error::Error;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use axum::http::header::{AUTHORIZATION, CONNECTION, UPGRADE};
use axum::http::{self, StatusCode};
use bytes::Bytes;
use http_body_util::Full;
use hyper::upgrade::Upgraded;
use serde::de::DeserializeOwned;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use weirgate_engine::Rejection;
use weirgate_store::Member;
use weirgate_tls::Check;

use super::frames::{PROTOCOL, carry, empty, frame};
use super::{Errand, LINK_PATH};
use crate::asking::within;
use crate::outbound::{client_trusting, root_cause};

const DIALING: Duration = Duration::from_secs(2);
/// All who waited for a failed attempt to connect share its outcome.
const REDIAL_PAUSE: Duration = Duration::from_millis(100);
/// A failure to connect counts as a trouble for this long.
const FAILURE_KEPT: Duration = Duration::from_secs(5);
const GONE: &str = "it has stopped, or missed its heartbeats";

pub(crate) struct Peer {
    pub id: i64,
    pub name: String,
    pub url: String,
    secret: String,
    state: Mutex<State>,
    dialing: tokio::sync::Mutex<()>,
    gone: CancellationToken,
    pub(super) tasks: TaskTracker,
}

#[derive(Default)]
struct State {
    link: Option<Arc<Link>>,
    /// Of the last attempt to connect.
    failure: Option<(Instant, String)>,
    certificate: Option<String>,
}

struct Link {
    outgoing: mpsc::UnboundedSender<Bytes>,
    last_number: AtomicU64,
    /// `None` once the link has ended.
    waiting: Mutex<Option<HashMap<u64, oneshot::Sender<Bytes>>>>,
}

pub(crate) enum Broken {
    NotSent(String),
    /// The errand may have been done.
    Unanswered(String),
}

impl Broken {
    pub fn cause(self) -> String {
        let (Self::NotSent(cause) | Self::Unanswered(cause)) = self;
        cause
    }
}

/// An errand that has been sent. Dropping it unanswered withdraws it.
pub(super) struct Sent {
    link: Arc<Link>,
    number: u64,
    answer: oneshot::Receiver<Bytes>,
}

impl Sent {
    /// One that has been done already is still answered.
    pub fn withdraw(&self) {
        let _ = self.link.outgoing.send(empty(self.number));
    }

    pub async fn answer<T: DeserializeOwned>(&mut self) -> Result<Result<T, Rejection>, String> {
        let answer = (&mut self.answer).await.map_err(|_| "its link broke")?;
        serde_json::from_slice(&answer)
            .map_err(|error| format!("its answer is unreadable: {error}"))
    }
}

impl Drop for Sent {
    fn drop(&mut self) {
        if !self.answer.is_terminated() {
            self.withdraw();
        }
    }
}

impl Link {
    fn waiting(&self) -> MutexGuard<'_, Option<HashMap<u64, oneshot::Sender<Bytes>>>> {
        self.waiting.lock().expect("no holder panics")
    }
}

impl Peer {
    pub(super) fn new(member: &Member, tasks: TaskTracker) -> Arc<Self> {
        Arc::new(Self {
            id: member.id,
            name: member.profile.name.clone(),
            url: member.profile.url.clone(),
            secret: member.profile.link_secret.clone(),
            state: Mutex::default(),
            dialing: Default::default(),
            gone: CancellationToken::new(),
            tasks,
        })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }

    pub(super) fn trust(&self, certificate: Option<String>) {
        self.state().certificate = certificate;
    }

    /// Ends the link, and every wait for an answer.
    pub(super) fn give_up(&self) {
        self.gone.cancel();
    }

    /// Why it could not be reached just now.
    pub fn failure(&self) -> Option<String> {
        self.failure_within(FAILURE_KEPT)
    }

    fn failure_within(&self, time: Duration) -> Option<String> {
        let (at, cause) = self.state().failure.clone()?;
        (at.elapsed() < time).then_some(cause)
    }

    pub async fn send<T: DeserializeOwned>(
        &self,
        errand: &Errand<'_>,
    ) -> Result<Result<T, Rejection>, Broken> {
        let answer = self.post(errand).await?.answer().await;
        answer.map_err(|cause| self.unanswered(&cause))
    }

    pub(super) fn unanswered(&self, cause: &str) -> Broken {
        Broken::Unanswered(format!("node {} did not answer: {cause}", self.name))
    }

    pub(super) async fn post(&self, errand: &Errand<'_>) -> Result<Sent, Broken> {
        let link = self.link().await.map_err(Broken::NotSent)?;
        let number = link.last_number.fetch_add(1, Ordering::Relaxed) + 1;
        let (frame, (reply_to, answer)) = (frame(number, errand), oneshot::channel());
        let awaited = (link.waiting().as_mut()).map(|waiting| waiting.insert(number, reply_to));
        if awaited.is_none() || link.outgoing.send(frame).is_err() {
            let cause = format!("the link to node {} has broken", self.name);
            return Err(Broken::NotSent(cause));
        }
        Ok(Sent {
            link,
            number,
            answer,
        })
    }

    async fn link(&self) -> Result<Arc<Link>, String> {
        let open = || (self.state().link.clone()).filter(|link| !link.outgoing.is_closed());
        if let Some(link) = open() {
            return Ok(link);
        }
        let _turn = self.dialing.lock().await;
        if let Some(outcome) = open()
            .map(Ok)
            .or(self.failure_within(REDIAL_PAUSE).map(Err))
        {
            return outcome;
        }
        let dial = within(DIALING, Box::pin(self.dial()));
        let dialed = match self.gone.run_until_cancelled(dial).await {
            Some(Some(dialed)) => dialed.map_err(|error| root_cause(&*error)),
            Some(None) => Err(format!("no answer within {DIALING:?}")),
            None => Err(GONE.into()),
        };
        let Self { name, url, .. } = self;
        let link = (dialed.map(|connection| self.open(connection)))
            .map_err(|cause| format!("node {name} cannot be reached at {url}: {cause}"));
        let mut state = self.state();
        state.link = link.clone().ok();
        state.failure = link.clone().err().map(|cause| (Instant::now(), cause));
        link
    }

    async fn dial(&self) -> Result<Upgraded, Box<dyn Error + Send + Sync>> {
        // The catalog vouches for the node, so its certificate need not name the address at which it is reached.
        let fingerprint = self.state().certificate.clone().unwrap_or_default();
        let client = client_trusting(Vec::new(), Check::Fingerprint(fingerprint));
        let request = http::Request::get(format!("{}{LINK_PATH}", self.url))
            .header(AUTHORIZATION, format!("Bearer {}", self.secret))
            .header(CONNECTION, "upgrade")
            .header(UPGRADE, PROTOCOL)
            .body(Full::default())?;
        let response = client.request(request).await?;
        match response.status() {
            StatusCode::SWITCHING_PROTOCOLS => Ok(hyper::upgrade::on(response).await?),
            StatusCode::UNAUTHORIZED => Err("another server answers there".into()),
            status => Err(format!("the answer has the status {status}").into()),
        }
    }

    fn open(&self, connection: Upgraded) -> Arc<Link> {
        let (sender, outgoing) = mpsc::unbounded_channel();
        let link = Arc::new(Link {
            outgoing: sender,
            last_number: AtomicU64::new(0),
            waiting: Mutex::new(Some(HashMap::new())),
        });
        let (own, gone, name) = (link.clone(), self.gone.clone(), self.name.clone());
        tokio::spawn(async move {
            let receive = |number, answer| {
                let caller = own.waiting().as_mut().and_then(|all| all.remove(&number));
                let _ = caller.map(|caller| caller.send(answer));
            };
            let ending = gone.run_until_cancelled(carry(connection, outgoing, receive));
            let cause = ending.await.map_or(GONE.into(), |error| error.to_string());
            tracing::debug!("the link to node {name} has ended: {cause}");
            own.waiting().take();
        });
        link
    }
}
