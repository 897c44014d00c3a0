//! The loop of one namespace. It ferries between the engine, the store and the callers, and holds no rule.
//!
//! One commit and one load may be under way while the engine fills the next batch.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, sleep, sleep_until};
use weirgate_engine::data::Row;
use weirgate_engine::definitions::Defined;
use weirgate_engine::holds::Pause;
use weirgate_engine::hospital::Cohort;
use weirgate_engine::{Engine, Fate, Summons, Ticket};
use weirgate_store::{Claimed, Database, Failed, Writer};

use crate::hosted::{Mailbox, Message, Parcel, STOPPING, Surroundings, unavailable};
use crate::presence::Presence;
use crate::vitals::Vitals;

/// The loop looks at the clock at least this often, which is how it notices that it was frozen.
const TICK_MS: i64 = 250;
/// While the store takes longer than this to answer, leases stand still.
const STALL: Duration = Duration::from_millis(500);
/// After a freeze or a stall this long, leases get their whole length again.
const OUTAGE_MS: i64 = 1500;
const CLAIM_PAUSE: Duration = Duration::from_millis(250);
const MESSAGES_PER_TURN: usize = 256;

/// A call of the store that is under way.
struct Flight<'a, T> {
    call: BoxFuture<'a, T>,
    since: Instant,
}

impl<'a, T> Flight<'a, T> {
    fn new(call: impl Future<Output = T> + Send + 'a) -> Option<Self> {
        Some(Self {
            call: call.boxed(),
            since: Instant::now(),
        })
    }

    /// Never returns if there is no flight.
    async fn land(flight: &mut Option<Self>) -> T {
        let Some(Self { call, .. }) = flight else {
            return std::future::pending().await;
        };
        let outcome = call.await;
        *flight = None;
        outcome
    }
}

pub(crate) struct Driver {
    name: String,
    engine: Engine,
    database: Arc<dyn Database>,
    presence: Arc<Presence>,
    pause: watch::Receiver<Option<Pause>>,
    messages: mpsc::UnboundedReceiver<Message>,
    mailbox: Mailbox,
    unavailable: watch::Sender<Option<String>>,
    callers: HashMap<Ticket, oneshot::Sender<Parcel>>,
    is_stopping: bool,
    pub vitals: Arc<Vitals>,
    pub revision: watch::Sender<u64>,
    pub faults_changed: watch::Sender<u64>,
    pub summoned: watch::Sender<u64>,
}

impl Driver {
    pub fn new(
        name: &str,
        database: Arc<dyn Database>,
        Surroundings {
            presence,
            pause,
            cache_bytes,
            purge,
        }: Surroundings,
        messages: mpsc::UnboundedReceiver<Message>,
        mailbox: Mailbox,
        unavailable: watch::Sender<Option<String>>,
    ) -> Self {
        let (name, mut engine, callers) = (name.into(), Engine::new(cache_bytes), HashMap::new());
        engine.set_purge_rules(purge);
        Self {
            name,
            engine,
            database,
            presence,
            pause,
            messages,
            mailbox,
            unavailable,
            callers,
            is_stopping: false,
            vitals: Arc::new(Vitals::new()),
            revision: watch::Sender::new(0),
            faults_changed: watch::Sender::new(0),
            summoned: watch::Sender::new(0),
        }
    }

    pub async fn run(mut self, writer: Writer) {
        let writer = tokio::sync::Mutex::new(writer);
        while !self.is_stopping {
            let claimed = async {
                self.presence.beat().await?;
                writer.lock().await.claim().await
            };
            self.vitals.set_waiting(Some(Instant::now()));
            let claimed = claimed.await;
            self.vitals.set_waiting(None);
            self.vitals.set_owner(match &claimed {
                Ok(Claimed::No(owner)) => Some(owner.clone()),
                _ => None,
            });
            match claimed {
                Ok(Claimed::Yes { head, epoch }) => {
                    if self.unavailable.send_replace(None).is_some() {
                        tracing::info!("namespace {} runs here now", self.name);
                    }
                    self.engine
                        .open(head, epoch, fastrand::u64(..), self.presence.now());
                    self.follow_pause();
                    self.announce(Defined::TABLE.name);
                    let Failed { fate, cause } = self.serve(&writer).await;
                    if !self.is_stopping {
                        tracing::warn!(
                            "namespace {} starts afresh from the store: {cause}",
                            self.name
                        );
                    }
                    self.engine.close(fate, &cause);
                    self.send_answers();
                    // A store that grants claims but fails all else is not to be hammered.
                    if fate == Fate::NotApplied && !self.is_stopping {
                        sleep(CLAIM_PAUSE).await;
                    }
                }
                Ok(Claimed::No(owner)) => {
                    self.stand_by(format!("the server on {owner} runs this namespace"))
                        .await
                }
                Err(error) => self.stand_by(error.to_string()).await,
            }
        }
        self.messages.close();
        self.refuse_all(STOPPING);
    }

    async fn stand_by(&mut self, cause: String) {
        if self.unavailable.send_replace(Some(cause.clone())).as_ref() != Some(&cause) {
            tracing::warn!("namespace {} takes no commands here: {cause}", self.name);
        }
        self.refuse_all(&cause);
        sleep(CLAIM_PAUSE).await;
        self.refuse_all(&cause);
    }

    /// Only while the engine is closed.
    fn refuse_all(&mut self, cause: &str) {
        while let Ok(message) = self.messages.try_recv() {
            self.receive(message);
        }
        self.engine.turn_away(&unavailable(cause));
        self.send_answers();
    }

    /// Returns when the engine has to be closed, with the fate of the last batch.
    async fn serve(&mut self, writer: &tokio::sync::Mutex<Writer>) -> Failed {
        let (mut commit, mut load) = (None, None);
        let (mut messages, mut ending) = (Vec::new(), None);
        let mut changed = Vec::new();
        let mut alarm = std::pin::pin!(sleep(Duration::ZERO));
        loop {
            if self.is_stopping {
                self.engine.turn_away(&unavailable(STOPPING));
            }
            self.send_answers();
            if commit.is_none() {
                if let Some(ending) = ending.take().or_else(|| self.reason_to_close()) {
                    return ending;
                }
                if let Some(batch) = self.engine.take_batch() {
                    changed.clear();
                    changed.extend(batch.tables.iter().map(|changes| changes.table.name));
                    commit = Flight::new(async move { writer.lock().await.commit(batch).await });
                }
            }
            if let Some(reads) = self.engine.take_reads() {
                let database = self.database.clone();
                load = Flight::new(async move { database.read(reads).await });
            }
            self.send_answers();

            let oldest = [
                commit.as_ref().map(|commit| commit.since),
                load.as_ref().map(|load| load.since),
            ]
            .into_iter()
            .flatten()
            .min();
            self.vitals.set_waiting(oldest);
            let commit_began = commit.as_ref().map(|commit| commit.since);
            let wake = self.engine.next_wake().filter(|_| commit.is_none());
            let pause = wake.map_or(TICK_MS, |wake| {
                (wake - self.presence.now()).clamp(1, TICK_MS)
            });
            let deadline = Instant::now() + Duration::from_millis(pause.unsigned_abs());
            // Setting a timer costs more than one early wake-up.
            if alarm.is_elapsed() || deadline < alarm.deadline() {
                alarm.set(sleep_until(deadline));
            }
            let (committed, loaded) = tokio::select! {
                biased;
                committed = Flight::land(&mut commit) => (Some(committed), None),
                loaded = Flight::land(&mut load) => (None, Some(loaded)),
                _ = self.messages.recv_many(&mut messages, MESSAGES_PER_TURN) => (None, None),
                () = &mut alarm => (None, None),
            };
            self.read_clock(oldest);
            if self.pause.has_changed().unwrap_or(false) {
                self.follow_pause();
            }
            match committed {
                Some(Ok(())) => {
                    let began = commit_began.expect("a commit was under way");
                    self.vitals.committed(began.elapsed());
                    changed.iter().for_each(|table| self.announce(table));
                    self.engine.committed();
                }
                Some(Err(failed)) => {
                    if matches!(failed.fate, Fate::NotApplied | Fate::Unknown) {
                        self.vitals.failed(&failed.cause);
                    }
                    return failed;
                }
                None => {}
            }
            match loaded {
                Some(Ok(rows)) => self.engine.loaded(rows),
                Some(Err(error)) => {
                    self.vitals.failed(&error.to_string());
                    ending = Some(Failed {
                        fate: Fate::NotApplied,
                        cause: error.to_string(),
                    })
                }
                None => {}
            }
            messages.drain(..).for_each(|message| self.receive(message));
        }
    }

    /// Tells those who follow a table that it has changed.
    fn announce(&self, table: &str) {
        let followed = [
            (Defined::TABLE, &self.revision),
            (Cohort::TABLE, &self.faults_changed),
            (Summons::TABLE, &self.summoned),
        ];
        if let Some((_, counter)) = followed.iter().find(|(spec, _)| spec.name == table) {
            counter.send_modify(|count| *count += 1);
        }
    }

    fn follow_pause(&mut self) {
        self.engine
            .pause_everything(self.pause.borrow_and_update().clone());
    }

    fn reason_to_close(&self) -> Option<Failed> {
        let (fate, cause) = if self.is_stopping && self.callers.is_empty() {
            (Fate::NotApplied, STOPPING)
        } else if !self.presence.is_fresh() {
            (
                Fate::NotApplied,
                "this node missed its heartbeats, so another may have taken over",
            )
        } else if self.engine.ids_left() < Writer::SPARE_IDS {
            (Fate::Applied, "it needs a new block of ids")
        } else {
            return None;
        };
        Some(Failed {
            fate,
            cause: cause.into(),
        })
    }

    /// `waiting_since` is when the oldest call of the store began, if one was under way.
    fn read_clock(&mut self, waiting_since: Option<Instant>) {
        let now = self.presence.now();
        let waited = waiting_since.map_or(Duration::ZERO, |since| since.elapsed());
        let is_outage = (now - self.engine.now()).max(waited.as_millis() as i64) > OUTAGE_MS;
        if is_outage || waited > STALL {
            self.engine.advance_stalled(now);
        } else {
            self.engine.advance(now);
        }
        if is_outage {
            self.engine.resume();
        }
    }

    fn receive(&mut self, message: Message) {
        match message {
            Message::Call(ticket, request, reply_to) => {
                self.callers.insert(ticket, reply_to);
                self.engine.submit(ticket, request);
            }
            Message::Left(ticket) => {
                if self.engine.cancel(ticket) {
                    self.callers.remove(&ticket);
                }
            }
            Message::Stop => {
                self.is_stopping = true;
                self.unavailable.send_replace(Some(STOPPING.into()));
            }
        }
    }

    fn send_answers(&mut self) {
        for (ticket, answer) in self.engine.take_answers() {
            if let Some(caller) = self.callers.remove(&ticket) {
                let _ = caller.send(Parcel::new(answer, &self.mailbox));
            }
        }
    }
}
