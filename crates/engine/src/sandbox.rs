//! The engine over a store in memory, on a virtual clock: for trying out models, and for tests.

use std::collections::BTreeMap;

use crate::activity::Sample;
use crate::data::{Batch, Head, Key, Read, Row, Rows, Span, decode};
use crate::engine::{Engine, Fate};
use crate::holds::Pause;
use crate::rejection::Rejection;
use crate::request::{Answer, Request, Ticket};
use crate::{Command, Question, Reply, Told};

pub struct Sandbox {
    engine: Engine,
    head: Head,
    epoch: i64,
    last_ticket: Ticket,
    tables: BTreeMap<&'static str, BTreeMap<Key, Vec<u8>>>,
    answers: BTreeMap<Ticket, Answer>,
}

impl Sandbox {
    pub fn new(now: i64, cache_bytes: usize) -> Self {
        let head = Head {
            next_id: 1,
            id_end: 1 << 53,
            time: now,
            ..Head::default()
        };
        let mut engine = Engine::new(cache_bytes);
        engine.open(head, 1, 1, now);
        Self {
            engine,
            head,
            epoch: 1,
            last_ticket: 0,
            tables: BTreeMap::new(),
            answers: BTreeMap::new(),
        }
    }

    pub fn now(&self) -> i64 {
        self.engine.now()
    }

    /// When the next timer, delay, lease or wait ends.
    pub fn next_wake(&self) -> Option<i64> {
        self.engine.next_wake()
    }

    /// Runs a command that does not wait.
    pub fn call(&mut self, command: Command) -> Result<Reply, Rejection> {
        let ticket = self.submit(Request::one("sandbox".into(), command)?);
        self.answer(ticket)
            .expect("the command does not wait")?
            .remove(0)
    }

    pub fn submit(&mut self, request: Request) -> Ticket {
        self.last_ticket += 1;
        self.engine.submit(self.last_ticket, request);
        self.settle();
        self.last_ticket
    }

    /// `None` while the request waits.
    pub fn answer(&mut self, ticket: Ticket) -> Option<Answer> {
        self.answers.remove(&ticket)
    }

    pub fn ask(&mut self, question: Question) -> Told {
        self.call(Command::Ask(question))
            .expect("a question has an answer")
            .told()
    }

    pub fn pause_everything(&mut self, pause: Option<Pause>) {
        self.engine.pause_everything(pause);
        self.settle();
    }

    pub fn set_purge_rules(&mut self, rules: crate::purge::Rules) {
        self.engine.set_purge_rules(rules);
        self.restart(0);
    }

    /// The caller of a request that waits has left.
    pub fn cancel(&mut self, ticket: Ticket) -> bool {
        self.engine.cancel(ticket)
    }

    /// Moves the clock, and does all that comes due on the way at its time.
    pub fn advance(&mut self, millis: i64) {
        let until = self.now() + millis;
        loop {
            let next = self.next_wake().map_or(until, |wake| wake.min(until));
            self.engine.advance(next);
            self.settle();
            if next == until {
                return;
            }
        }
    }

    /// Loses all that is in memory, and starts again after `downtime`.
    pub fn restart(&mut self, downtime: i64) {
        self.engine.close(Fate::NotApplied, "the sandbox restarted");
        self.epoch += 1;
        self.engine.open(
            self.head,
            self.epoch,
            self.epoch.unsigned_abs(),
            self.now() + downtime,
        );
        self.settle();
    }

    /// Does what is due after `millis`, and dies before the commit. Says whether there was any. `restart` must follow.
    pub fn lose_batch_after(&mut self, millis: i64) -> bool {
        self.engine.advance(self.now() + millis);
        self.engine.take_batch().is_some()
    }

    /// The committed rows of a span.
    pub fn rows<R: Row>(&self, span: Span) -> Vec<R> {
        let rows = self.read(&Read {
            table: R::TABLE,
            span,
            limit: usize::MAX,
        });
        rows.iter()
            .map(|(_, body)| decode(body).expect("the sandbox wrote this row"))
            .collect()
    }

    pub fn row<R: Row>(&self, key: impl Into<Key>) -> Option<R> {
        self.rows(Span::only(key.into())).pop()
    }

    /// The tables that hold rows, and how many. Samples are left out, since only a server deletes them.
    pub fn sizes(&self) -> BTreeMap<&'static str, usize> {
        self.tables
            .iter()
            .map(|(name, rows)| (*name, rows.len()))
            .filter(|(name, size)| *size > 0 && *name != Sample::TABLE.name)
            .collect()
    }

    fn settle(&mut self) {
        loop {
            let (batch, reads) = (self.engine.take_batch(), self.engine.take_reads());
            self.answers.extend(self.engine.take_answers());
            if batch.is_none() && reads.is_none() {
                return;
            }
            if let Some(reads) = reads {
                self.engine
                    .loaded(reads.iter().map(|read| self.read(read)).collect());
            }
            if let Some(batch) = batch {
                self.commit(batch);
                self.engine.committed();
            }
        }
    }

    fn read(&self, read: &Read) -> Rows {
        let rows = self
            .tables
            .get(read.table.name)
            .into_iter()
            .flat_map(|rows| rows.range(&read.span.first..=&read.span.last));
        rows.take(read.limit)
            .map(|(key, body)| (key.clone(), body.clone()))
            .collect()
    }

    /// As strict as a database about rows that are there or not.
    fn commit(&mut self, batch: Batch) {
        self.head = batch.head;
        for changes in batch.tables {
            let rows = self.tables.entry(changes.table.name).or_default();
            for (records, exists) in [(changes.inserts, false), (changes.updates, true)] {
                for (key, record) in records {
                    let mut body = Vec::new();
                    record.write_body(&mut body);
                    assert_eq!(
                        rows.insert(key, body).is_some(),
                        exists,
                        "a row of {}",
                        changes.table.name
                    );
                }
            }
            changes
                .deletes
                .iter()
                .for_each(|key| drop(rows.remove(key)));
        }
    }
}
