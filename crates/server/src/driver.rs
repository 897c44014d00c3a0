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
use weirgate_engine::{Answer, Engine, Fate, Reply, Summons, Ticket};
use weirgate_store::{Claimed, Database, Failed, StoreError, Writer};

use crate::cluster::Seat;
use crate::hosted::{Mailbox, Message, Parcel, STANDING_BY, STOPPING, Surroundings, unavailable};
use crate::presence::Presence;
use crate::vitals::Vitals;

/// The loop looks at the clock at least this often, which is how it notices that it was frozen.
const TICK_MS: i64 = 250;
const IDLE_TICK_MS: i64 = 500;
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
    is_yielding: bool,
    /// That of the node's heartbeats when the namespace was claimed.
    term: Option<u64>,
    /// Since that claim.
    has_loaded: bool,
    surroundings: Surroundings,
    pub seat: Arc<Seat>,
    pub vitals: Arc<Vitals>,
    pub revision: watch::Sender<u64>,
    pub faults_changed: watch::Sender<u64>,
    pub summoned: watch::Sender<u64>,
}

fn new_engine(surroundings: &Surroundings) -> Engine {
    let mut engine = Engine::new(surroundings.cache_bytes);
    engine.set_purge_rules(surroundings.purge.clone());
    if surroundings.traces.is_some() {
        engine.keep_passages();
    }
    engine
}

impl Driver {
    pub fn new(
        name: &str,
        database: Arc<dyn Database>,
        surroundings: Surroundings,
        messages: mpsc::UnboundedReceiver<Message>,
        mailbox: Mailbox,
        unavailable: watch::Sender<Option<String>>,
    ) -> Self {
        Self {
            name: name.into(),
            engine: new_engine(&surroundings),
            database,
            presence: surroundings.presence.clone(),
            pause: surroundings.pause.clone(),
            messages,
            mailbox,
            unavailable,
            callers: HashMap::new(),
            is_stopping: false,
            is_yielding: false,
            term: None,
            has_loaded: false,
            surroundings,
            seat: Arc::default(),
            vitals: Arc::new(Vitals::new()),
            revision: watch::Sender::new(0),
            faults_changed: watch::Sender::new(0),
            summoned: watch::Sender::new(0),
        }
    }

    pub async fn run(mut self, writer: Writer) {
        let writer = tokio::sync::Mutex::new(writer);
        while self.until_wanted().await {
            self.vitals.set_waiting(Some(Instant::now()));
            let claimed = self.claim(&writer).await;
            self.vitals.set_waiting(None);
            match claimed {
                Ok(Claimed::Yes { head, epoch }) => {
                    if self.unavailable.send_replace(None).is_some() {
                        self.surroundings.cluster.wake.notify_one();
                        self.log_change("runs here now");
                    }
                    self.engine
                        .open(head, epoch, fastrand::u64(..), self.presence.now());
                    for answer in self.engine.take_stranded() {
                        self.mailbox.give_back(&answer);
                    }
                    self.follow_pause();
                    self.announce(Defined::TABLE.name);
                    let Failed { fate, cause } = self.serve(&writer).await;
                    if self.leaving().is_none() {
                        tracing::warn!(
                            "namespace {} starts afresh from the store: {cause}",
                            self.name
                        );
                    }
                    self.engine.close(fate, &cause);
                    self.send_answers();
                    // A store that grants claims but fails all else is not to be hammered.
                    if fate == Fate::NotApplied && self.leaving().is_none() {
                        sleep(CLAIM_PAUSE).await;
                    }
                }
                Ok(Claimed::No(owner)) => {
                    self.surroundings.cluster.wake.notify_one();
                    self.stand_by(format!("node {owner} runs this namespace"))
                        .await
                }
                Err(error) => self.stand_by(error.to_string()).await,
            }
        }
        self.messages.close();
        self.refuse_all(STOPPING);
    }

    /// False once the server stops. A loop that stands by has no cache and no timer.
    async fn until_wanted(&mut self) -> bool {
        let mut has_left = false;
        while !self.is_stopping && !self.seat.occupy() {
            if !std::mem::replace(&mut has_left, true) {
                self.unavailable.send_replace(Some(STANDING_BY.into()));
                self.surroundings.cluster.wake.notify_one();
                if self.term.take().is_some() {
                    self.log_change("no longer runs here");
                }
            } else if let Some(message) = self.messages.recv().await {
                self.receive(message);
            }
            self.refuse_all(STANDING_BY);
            self.engine = new_engine(&self.surroundings);
        }
        self.is_yielding = false;
        !self.is_stopping
    }

    fn log_change(&self, change: &str) {
        if self.surroundings.cluster.census().is_shared {
            tracing::info!("namespace {} {change}", self.name);
        }
    }

    async fn claim(&mut self, writer: &tokio::sync::Mutex<Writer>) -> Result<Claimed, StoreError> {
        self.presence.ensure().await?;
        (self.term, self.has_loaded) = (self.presence.term(), false);
        let claimed = writer.lock().await.claim().await;
        if let Err(error) = &claimed {
            self.step_back(error).await;
        }
        claimed
    }

    /// Lets another node try, unless the store fails for everything.
    async fn step_back(&mut self, error: &StoreError) {
        if self.presence.beat().await.is_ok() {
            let (cause, now) = (error.to_string(), self.presence.now());
            self.seat.failed_to_start(&self.name, &cause, now);
            self.surroundings.cluster.wake.notify_one();
        }
    }

    /// Why it takes no more requests, and closes once the last is answered.
    fn leaving(&self) -> Option<&'static str> {
        let yielding = self.is_yielding.then_some(STANDING_BY);
        self.is_stopping.then_some(STOPPING).or(yielding)
    }

    /// False once another node may have taken over.
    fn has_tenure(&self) -> bool {
        self.term.is_some() && self.presence.term() == self.term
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
            if let Some(cause) = self.leaving() {
                self.engine.turn_away(&unavailable(cause));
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
            let (now, tick) = (
                self.presence.now(),
                oldest.map_or(IDLE_TICK_MS, |_| TICK_MS),
            );
            // All loops tick at the same moments, so that many idle ones wake a thread once.
            let pause = (wake.unwrap_or(i64::MAX) - now).clamp(1, tick - now % tick);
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
                Some(Ok(rows)) => {
                    if !std::mem::replace(&mut self.has_loaded, true) {
                        self.seat.started();
                    }
                    self.engine.loaded(rows)
                }
                Some(Err(error)) => {
                    if !self.has_loaded && commit.is_none() {
                        self.step_back(&error).await;
                    }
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
        let (fate, cause) = if let Some(cause) = self.leaving().filter(|_| self.callers.is_empty())
        {
            (Fate::NotApplied, cause)
        } else if !self.has_tenure() {
            // No commit is under way, so the requests can wait for the next claim.
            (
                Fate::Applied,
                "this node missed its heartbeats or the database restarted, so another node may have taken over",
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
            Message::Review => {
                if !self.seat.is_wanted() && !self.is_stopping {
                    self.is_yielding = true;
                    self.unavailable.send_replace(Some(STANDING_BY.into()));
                }
            }
            Message::Stop => {
                self.is_stopping = true;
                self.unavailable.send_replace(Some(STOPPING.into()));
            }
        }
    }

    fn send_answers(&mut self) {
        let answers = self.engine.take_answers();
        let is_late = !answers.is_empty() && !self.has_tenure();
        for (ticket, mut answer) in answers {
            if is_late {
                self.withhold_jobs(&mut answer);
            }
            if let Some(caller) = self.callers.remove(&ticket) {
                let _ = caller.send(Parcel::new(answer, &self.mailbox));
            }
        }
        if let Some(traces) = &self.surroundings.traces {
            for passage in self.engine.take_passages() {
                traces.record(&self.name, passage);
            }
        }
    }

    /// Their leases were committed in time, but another node may have given them to other workers since.
    fn withhold_jobs(&self, answer: &mut Answer) {
        self.mailbox.give_back(answer);
        for reply in answer.iter_mut().flatten().flatten() {
            if let Reply::Leased { deliveries, .. } = reply {
                deliveries.clear();
            }
        }
    }
}
