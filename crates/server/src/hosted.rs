//! A namespace as handlers see it: its loop for commands, and its tables for reading.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use tokio::sync::{Notify, mpsc, oneshot, watch};
use weirgate_engine::holds::Pause;
use weirgate_engine::{Answer, Code, Delivery, Mode, Rejection, Reply, Request, Ticket};
use weirgate_store::{Namespace, NamespaceEntry, Store, StoreError, Writer};

use crate::driver::Driver;
use crate::presence::Presence;
use crate::vitals::Vitals;

/// What a node gives each of its namespaces.
#[derive(Clone)]
pub(crate) struct Surroundings {
    pub presence: Arc<Presence>,
    pub pause: watch::Receiver<Option<Pause>>,
    pub cache_bytes: usize,
    pub purge: weirgate_engine::purge::Rules,
}

pub(crate) enum Message {
    Call(Ticket, Request, oneshot::Sender<Parcel>),
    /// The caller has gone.
    Left(Ticket),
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

    /// Gives jobs back with no attempt spent, and waits for no answer.
    fn release(&self, deliveries: &[Delivery]) {
        let commands = deliveries.iter().map(Delivery::release).map(Ok).collect();
        if let Ok(request) = Request::new("server".into(), Mode::Each, commands) {
            self.post(request, oneshot::channel().0);
        }
    }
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
        for reply in self.answer.iter().flatten().flatten().flatten() {
            if let Reply::Leased { deliveries, .. } = reply
                && !deliveries.is_empty()
            {
                self.mailbox.release(deliveries);
            }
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
    /// Returns once the loop has tried to claim the namespace.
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
        let (status, mut unavailable) = watch::channel(None);
        let driver = Driver::new(
            &entry.name,
            rows.database.clone(),
            surroundings.clone(),
            messages,
            mailbox.clone(),
            status,
        );
        let vitals = driver.vitals.clone();
        let revision = driver.revision.subscribe();
        let faults_changed = driver.faults_changed.subscribe();
        let summoned = driver.summoned.subscribe();
        tokio::spawn(driver.run(Writer::new(store.clone(), rows.clone())));
        let _ = unavailable.changed().await;
        Ok(Self {
            name: entry.name.clone(),
            created: entry.created,
            rows,
            surroundings,
            vitals,
            revision,
            faults_changed,
            summoned,
            inbox_hint: Notify::new(),
            mailbox,
            unavailable,
        })
    }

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

    pub fn release(&self, delivery: &Delivery) {
        self.mailbox.release(std::slice::from_ref(delivery));
    }

    pub async fn call(&self, request: Request) -> Answer {
        if let Some(cause) = self.unavailable() {
            return Err(unavailable(&cause));
        }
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

pub(crate) const STOPPING: &str = "the server is stopping";

pub(crate) fn unavailable(cause: &str) -> Rejection {
    Code::Unavailable.because(format!("nothing was changed: {cause}"))
}
