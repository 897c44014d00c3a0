//! A namespace as handlers see it: its loop for commands, and its tables for reading.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use tokio::sync::{Notify, mpsc, oneshot, watch};
use weirgate_engine::holds::Pause;
use weirgate_engine::{Answer, Code, Delivery, Mode, Rejection, Reply, Request, Ticket};
use weirgate_store::{Namespace, NamespaceEntry, Store, StoreError, Writer};

use crate::cluster::{Cluster, Seat};
use crate::driver::Driver;
use crate::presence::Presence;
use crate::vitals::Vitals;

/// What a node gives each of its namespaces.
#[derive(Clone)]
pub(crate) struct Surroundings {
    pub presence: Arc<Presence>,
    pub cluster: Arc<Cluster>,
    pub pause: watch::Receiver<Option<Pause>>,
    pub cache_bytes: usize,
    pub purge: weirgate_engine::purge::Rules,
    pub traces: Option<Arc<crate::traces::Traces>>,
}

pub(crate) enum Message {
    Call(Ticket, Request, oneshot::Sender<Parcel>),
    /// The caller has gone.
    Left(Ticket),
    /// The seat is wanted, or no longer.
    Review,
    Stop,
}

/// The way to a namespace's loop. What it can hold is bounded by the admission of requests.
#[derive(Clone)]
pub(crate) struct Mailbox {
    sender: mpsc::UnboundedSender<Message>,
    last_ticket: Arc<AtomicU64>,
}

impl Mailbox {
    fn post(&self, request: Request, reply_to: oneshot::Sender<Parcel>) -> Option<Ticket> {
        let ticket = self.last_ticket.fetch_add(1, Ordering::Relaxed);
        self.sender
            .send(Message::Call(ticket, request, reply_to))
            .ok()
            .map(|()| ticket)
    }

    /// Gives the answer's jobs back, and waits for nothing.
    pub fn give_back(&self, answer: &Answer) {
        if let Some(request) = giving_back(answer) {
            self.post(request, oneshot::channel().0);
        }
    }
}

/// What gives the jobs in an answer back with no attempt spent, if it has any.
pub(crate) fn giving_back(answer: &Answer) -> Option<Request> {
    let replies = answer.iter().flatten().flatten();
    let deliveries = replies.flat_map(|reply| match reply {
        Reply::Leased { deliveries, .. } => &deliveries[..],
        _ => &[],
    });
    let commands = Vec::from_iter(deliveries.map(Delivery::release).map(Ok));
    let commands = Some(commands).filter(|commands| !commands.is_empty())?;
    Request::new("server".into(), Mode::Each, commands).ok()
}

/// An answer on its way. If it is dropped unopened, its jobs never reached a worker, and are released.
pub(crate) struct Parcel {
    answer: Option<Answer>,
    mailbox: Mailbox,
}

impl Parcel {
    pub fn new(answer: Answer, mailbox: &Mailbox) -> Self {
        Self {
            answer: Some(answer),
            mailbox: mailbox.clone(),
        }
    }
}

impl Drop for Parcel {
    fn drop(&mut self) {
        if let Some(answer) = &self.answer {
            self.mailbox.give_back(answer);
        }
    }
}

/// Tells the loop when a handler is dropped before its answer came.
struct Attendance<'a>(&'a Mailbox, Option<Ticket>);

impl Drop for Attendance<'_> {
    fn drop(&mut self) {
        if let Some(ticket) = self.1 {
            let _ = self.0.sender.send(Message::Left(ticket));
        }
    }
}

pub(crate) struct Hosted {
    pub name: String,
    pub created: i64,
    pub rows: Namespace,
    pub surroundings: Surroundings,
    pub vitals: Arc<Vitals>,
    pub seat: Arc<Seat>,
    /// Rises when this node claims the namespace or commits a change of definitions, before any later answer leaves.
    pub revision: watch::Receiver<u64>,
    /// Rises with each commit that raises or closes a fault.
    pub faults_changed: watch::Receiver<u64>,
    /// Rises with each commit in which a standing rule asks for its faults, or gets them.
    pub summoned: watch::Receiver<u64>,
    /// Its inbox may have rows.
    pub inbox_hint: Notify,
    mailbox: Mailbox,
    /// Why the loop takes no commands now.
    unavailable: watch::Receiver<Option<String>>,
}

impl Hosted {
    /// The loop stands by until it is wanted.
    pub async fn start(
        store: &Store,
        entry: &NamespaceEntry,
        surroundings: Surroundings,
    ) -> Result<Self, StoreError> {
        let rows = store.namespace(entry).await?;
        let (sender, messages) = mpsc::unbounded_channel();
        let mailbox = Mailbox {
            sender,
            last_ticket: Arc::default(),
        };
        let (status, unavailable) = watch::channel(Some(STANDING_BY.into()));
        let driver = Driver::new(
            &entry.name,
            rows.database.clone(),
            surroundings.clone(),
            messages,
            mailbox.clone(),
            status,
        );
        let vitals = driver.vitals.clone();
        let seat = driver.seat.clone();
        let revision = driver.revision.subscribe();
        let faults_changed = driver.faults_changed.subscribe();
        let summoned = driver.summoned.subscribe();
        tokio::spawn(driver.run(Writer::new(store.clone(), rows.clone())));
        Ok(Self {
            name: entry.name.clone(),
            created: entry.created,
            rows,
            surroundings,
            vitals,
            seat,
            revision,
            faults_changed,
            summoned,
            inbox_hint: Notify::new(),
            mailbox,
            unavailable,
        })
    }

    pub fn set_wanted(&self, is_wanted: bool) {
        if self.seat.set_wanted(is_wanted) {
            let _ = self.mailbox.sender.send(Message::Review);
        }
    }

    /// It is wanted here, and the loop has not yet tried to claim it.
    pub fn is_starting(&self) -> bool {
        self.seat.is_wanted() && self.unavailable().as_deref() == Some(STANDING_BY)
    }

    pub async fn until_started(&self) {
        let has_tried = |cause: &Option<String>| {
            !self.seat.is_wanted() || cause.as_deref() != Some(STANDING_BY)
        };
        let _ = self.unavailable.clone().wait_for(has_tried).await;
    }

    pub fn requests_taken(&self) -> u64 {
        self.mailbox.last_ticket.load(Ordering::Relaxed)
    }

    /// Why it does not run here. It may run on another node.
    pub fn unavailable(&self) -> Option<String> {
        match self.mailbox.sender.is_closed() {
            true => Some(STOPPING.into()),
            false => self.unavailable.borrow().clone(),
        }
    }

    /// Also returns when the loop has ended.
    pub async fn until_available(&self) {
        let _ = self.unavailable.clone().wait_for(Option::is_none).await;
    }

    /// Gives a job back with no attempt spent, and waits for nothing.
    pub fn release(self: &Arc<Self>, delivery: &Delivery) {
        let Ok(request) = Request::one("server".into(), delivery.release()) else {
            return;
        };
        if self.unavailable().is_none() {
            self.mailbox.post(request, oneshot::channel().0);
        } else {
            let hosted = self.clone();
            let forward = async move { hosted.forward(request).await };
            self.surroundings.cluster.tasks.spawn(forward);
        }
    }

    /// Reaches the namespace on whichever node runs it.
    pub async fn call(&self, request: Request) -> Answer {
        match self.unavailable() {
            None => self.post(request).await,
            Some(_) => Box::pin(self.forward(request)).await,
        }
    }

    /// For what only the owner may do.
    pub async fn call_here(&self, request: Request) -> Answer {
        match self.unavailable() {
            None => self.post(request).await,
            Some(cause) => Err(unavailable(&cause)),
        }
    }

    pub async fn call_one_here(&self, request: Request) -> Result<Reply, Rejection> {
        self.call_here(request).await?.remove(0)
    }

    async fn post(&self, request: Request) -> Answer {
        let (reply_to, reply) = oneshot::channel();
        let ticket = self
            .mailbox
            .post(request, reply_to)
            .ok_or_else(|| unavailable(STOPPING))?;
        let mut attendance = Attendance(&self.mailbox, Some(ticket));
        let parcel = reply.await;
        attendance.1 = None;
        let lost = |_| {
            Code::OutcomeUnknown
                .because("the namespace's loop ended; resend with the same idempotency key")
        };
        parcel
            .map_err(lost)?
            .answer
            .take()
            .expect("an unopened parcel")
    }

    /// For a request of one command.
    pub async fn call_one(&self, request: Request) -> Result<Reply, Rejection> {
        self.call(request).await?.remove(0)
    }

    pub async fn stop(&self) {
        let _ = self.mailbox.sender.send(Message::Stop);
        let mut status = self.unavailable.clone();
        while status.changed().await.is_ok() {}
    }
}

pub(crate) const STANDING_BY: &str = "this node stands by for the namespace";
pub(crate) const STOPPING: &str = "the server is stopping";

pub(crate) fn unavailable(cause: &str) -> Rejection {
    Code::Unavailable.because(format!("nothing was changed: {cause}"))
}
