//! An engine and its writer, with each half of a commit or load as a step that a test takes.

use weirgate_engine::data::{Batch, Read, Rows};
use weirgate_engine::{Answer, Command, Engine, Fate, Rejection, Reply, Request, Ticket};
use weirgate_store::{Claimed, Failed, Namespace, Store, Writer};

pub struct Node {
    pub engine: Engine,
    pub writer: Writer,
    namespace: Namespace,
    /// Taken from the engine, and not yet sent.
    pub batch: Option<Batch>,
    /// What the store said, and the engine has not yet heard.
    outcome: Option<Result<(), Failed>>,
    reads: Option<Vec<Read>>,
    rows: Option<Vec<Rows>>,
    pub is_open: bool,
}

impl Node {
    pub fn new(store: &Store, namespace: &Namespace, cache_bytes: usize) -> Self {
        Self {
            engine: Engine::new(cache_bytes),
            writer: Writer::new(store.clone(), namespace.clone()),
            namespace: namespace.clone(),
            batch: None,
            outcome: None,
            reads: None,
            rows: None,
            is_open: false,
        }
    }

    pub async fn open(&mut self, seed: u64, now: i64) {
        let Claimed::Yes { head, epoch } = self.writer.claim().await.unwrap() else {
            panic!("another node owns it")
        };
        self.engine.open(head, epoch, seed, now);
        self.is_open = true;
    }

    pub fn close(&mut self, fate: Fate, cause: &str) {
        self.engine.close(fate, cause);
        (self.is_open, self.reads, self.rows) = (false, None, None);
    }

    /// Takes what the engine has for the store.
    pub fn poll(&mut self) {
        self.batch = self.batch.take().or_else(|| self.engine.take_batch());
        self.reads = self.reads.take().or_else(|| self.engine.take_reads());
    }

    pub fn is_committing(&self) -> bool {
        self.batch.is_some() || self.outcome.is_some()
    }

    pub fn is_busy(&self) -> bool {
        self.is_committing() || self.reads.is_some() || self.rows.is_some()
    }

    /// Says whether the store took a batch.
    pub async fn send_commit(&mut self) -> bool {
        let Some(batch) = self.batch.take() else {
            return false;
        };
        self.outcome.insert(self.writer.commit(batch).await).is_ok()
    }

    pub fn hear_commit(&mut self) {
        match self.outcome.take() {
            Some(Ok(())) => self.engine.committed(),
            Some(Err(failed)) => self.close(failed.fate, &failed.cause),
            None => {}
        }
    }

    pub async fn send_load(&mut self) {
        if let Some(reads) = self.reads.take() {
            self.rows = Some(self.namespace.database.read(reads).await.unwrap());
        }
    }

    pub fn hear_load(&mut self) {
        if let Some(rows) = self.rows.take() {
            self.engine.loaded(rows);
        }
    }

    /// Runs until nothing is under way, or the engine is closed.
    pub async fn settle(&mut self) -> Vec<(Ticket, Answer)> {
        self.poll();
        while self.is_busy() {
            self.send_load().await;
            self.hear_load();
            self.send_commit().await;
            self.hear_commit();
            self.poll();
        }
        self.engine.take_answers()
    }

    pub async fn call(&mut self, command: Command) -> Result<Reply, Rejection> {
        self.engine.submit(0, Request::one("test".into(), command)?);
        self.settle().await.remove(0).1?.remove(0)
    }
}
