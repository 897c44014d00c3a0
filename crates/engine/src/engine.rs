//! The engine of one namespace: it applies requests to the open batch, and holds their answers until that is committed.
//!
//! A driver feeds it time, requests, commit results and loaded rows. After any of those it calls, in this order,
//! [`Engine::take_batch`], [`Engine::take_reads`] and [`Engine::take_answers`].

use std::collections::VecDeque;
use std::mem;

use crate::data::{Batch, Head, Read, Rows};
use crate::due::{Item, Slice};
use crate::holds::Pause;
use crate::monitor::Effect;
use crate::purge;
use crate::rejection::{Code, Rejection, Stop};
use crate::request::{Answer, Pending, Request, Ticket};
use crate::tx::Tx;

/// A batch takes no more requests once it is about this large.
const BATCH_BYTES: usize = 16 << 20;
/// Rows read from each table on opening. A table with fewer is then known whole, and never misses.
const PROBE_ROWS: usize = 64;
const STEPS_PER_SLICE: usize = 16_384;
/// Due work that could not be done is tried again after this long.
const SET_ASIDE_MS: i64 = 60_000;

/// What became of the batch that was being committed when the store failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Applied,
    NotApplied,
    /// Not applied, because the database objected to one of its rows.
    Refused,
    Unknown,
}

/// What can change a batch.
#[derive(PartialEq)]
enum Author {
    Request(Ticket),
    Due(Item),
}

/// The answers that wait for one batch.
#[derive(Default)]
struct Held {
    answers: Vec<(Pending, Answer)>,
    authors: usize,
    last_author: Option<Author>,
    effects: Vec<Effect>,
}

pub struct Engine {
    tx: Tx,
    is_open: bool,
    cache_bytes: usize,
    inbox: VecDeque<Pending>,
    /// Requests that wait for rows.
    parked: Vec<Pending>,
    held: Held,
    committing: Option<Held>,
    batches_taken: u64,
    loading: Option<Vec<Read>>,
    due_missed: bool,
    next_due: Option<i64>,
    set_aside_until: i64,
    /// The due work whose rows the database refused last, and why.
    refused: Option<(Item, String)>,
    /// This many more batches have one author each, to find the one whose row the database refuses.
    lone_batches: usize,
    answers: Vec<(Ticket, Answer)>,
    stranded: Vec<Answer>,
}

impl Engine {
    /// It does nothing until it is opened.
    pub fn new(cache_bytes: usize) -> Self {
        Self {
            tx: Tx::new(Head::default(), 0, 0),
            is_open: false,
            cache_bytes,
            inbox: VecDeque::new(),
            parked: Vec::new(),
            held: Held::default(),
            committing: None,
            batches_taken: 0,
            loading: None,
            due_missed: false,
            next_due: None,
            set_aside_until: 0,
            refused: None,
            lone_batches: 0,
            answers: Vec::new(),
            stranded: Vec::new(),
        }
    }

    /// Starts from the store's head with an empty cache. The time since that head is downtime.
    pub fn open(&mut self, head: Head, epoch: i64, seed: u64, now: i64) {
        assert!(!self.is_open);
        let time = now.max(head.time).max(self.now());
        let downtime = head.downtime + time - head.time;
        let old = mem::replace(
            &mut self.tx,
            Tx::new(
                Head {
                    time,
                    downtime,
                    ..head
                },
                epoch,
                seed,
            ),
        );
        (self.tx.waiters, self.tx.monitor) = (old.waiters, old.monitor);
        self.tx.pause_of_everything = old.pause_of_everything;
        self.tx.set_aside = old.set_aside;
        self.tx.purge.rules = old.purge.rules;
        self.tx.stirred = self.tx.waiters.topics();
        for table in self.tx.tables.all() {
            let spec = table.spec();
            if !spec.large && !spec.history {
                table.want(spec.everything(), PROBE_ROWS);
            }
        }
        self.is_open = true;
    }

    /// Drops every uncommitted change. The driver drops the load that is under way.
    pub fn close(&mut self, fate: Fate, cause: &str) {
        self.is_open = false;
        self.loading = None;
        let not_applied = Code::Unavailable.because(format!("nothing was changed: {cause}"));
        let committing = self.committing.take().unwrap_or_default();
        let mut undone = Vec::new();
        if fate == Fate::Refused {
            self.lone_batches = if committing.authors == 1 {
                0
            } else {
                committing.authors
            };
        }
        let culprit = committing
            .last_author
            .filter(|_| fate == Fate::Refused && committing.authors == 1);
        for (pending, answer) in committing.answers {
            if fate == Fate::Unknown {
                self.stranded.push(answer.clone());
            }
            let answer = match fate {
                Fate::Applied => answer,
                Fate::Unknown => Err(Code::OutcomeUnknown.because(format!(
                    "the request may or may not have taken effect: {cause}; resend it with the same idempotency key"
                ))),
                _ if culprit == Some(Author::Request(pending.ticket)) => Err(Code::Internal.because(cause)),
                Fate::NotApplied | Fate::Refused => {
                    undone.push(pending);
                    continue;
                }
            };
            self.answers.push((pending.ticket, answer));
        }
        if let Some(Author::Due(item)) = culprit {
            match self.refused.take() {
                Some((earlier, _)) if earlier == item => self.set_aside(item, cause),
                _ => self.refused = Some((item, cause.into())),
            }
        }
        undone.extend(
            mem::take(&mut self.held)
                .answers
                .into_iter()
                .map(|(pending, _)| pending),
        );
        undone.append(&mut self.parked);
        undone.extend(self.inbox.drain(..));
        match fate {
            Fate::Applied | Fate::Refused => self.inbox = undone.into(),
            Fate::NotApplied | Fate::Unknown => self.reject(undone, &not_applied),
        }
    }

    /// The answers of a commit of unknown fate. No worker got the jobs in them, which are to be given back.
    pub fn take_stranded(&mut self) -> Vec<Answer> {
        mem::take(&mut self.stranded)
    }

    /// Rejects every request that has changed nothing, those that wait included.
    pub fn turn_away(&mut self, rejection: &Rejection) {
        let mut unserved: Vec<_> = self.inbox.drain(..).chain(self.parked.drain(..)).collect();
        unserved.extend(std::iter::from_fn(|| {
            self.tx.waiters.take_timed_out(i64::MAX)
        }));
        self.reject(unserved, rejection);
    }

    pub fn now(&self) -> i64 {
        self.tx.now()
    }

    pub fn ids_left(&self) -> i64 {
        self.tx.head.id_end - self.tx.head.next_id
    }

    /// Engine time never goes backwards.
    pub fn advance(&mut self, now: i64) {
        self.tx.head.time = self.now().max(now);
    }

    /// Advances through a time in which workers got no answers, and so charges it to no lease.
    pub fn advance_stalled(&mut self, now: i64) {
        self.tx.head.downtime += (now - self.now()).max(0);
        self.advance(now);
    }

    /// Gives every lease its whole length from now, as after a restart.
    pub fn resume(&mut self) {
        self.tx.resumed = self.tx.lease_clock();
    }

    /// The pause of everything is kept outside the namespaces.
    pub fn pause_everything(&mut self, pause: Option<Pause>) {
        (self.tx.pause_of_everything, self.tx.review_at) = (pause, Some(self.now()));
    }

    /// They count from the next time that the engine is opened.
    pub fn set_purge_rules(&mut self, rules: purge::Rules) {
        self.tx.purge.rules = rules;
    }

    /// From now on they must be taken.
    pub fn keep_passages(&mut self) {
        self.tx.monitor.passages = Some(Vec::new());
    }

    pub fn take_passages(&mut self) -> Vec<crate::Passage> {
        self.tx
            .monitor
            .passages
            .as_mut()
            .map(mem::take)
            .unwrap_or_default()
    }

    pub fn submit(&mut self, ticket: Ticket, request: Request) {
        let pending = Pending::new(ticket, request, self.now());
        if self.is_open && pending.request.is_question() {
            self.serve(pending);
        } else {
            self.inbox.push_back(pending);
            self.serve_inbox();
        }
    }

    /// Ends the wait of a request whose caller has left. True means that it will get no answer.
    pub fn cancel(&mut self, ticket: Ticket) -> bool {
        self.tx.waiters.remove(ticket).is_some()
    }

    /// Does due work, serves those who wait, and closes the batch. `None` while a commit is under way.
    pub fn take_batch(&mut self) -> Option<Batch> {
        if !self.is_open || self.committing.is_some() {
            return None;
        }
        self.run_due();
        self.serve_inbox();
        self.serve_waiters();
        self.run_purge();
        purge::file_lots(&mut self.tx);
        self.batches_taken += 1;
        let number = self.batches_taken;
        let tables: Vec<_> = self
            .tx
            .tables
            .all()
            .into_iter()
            .filter_map(|table| table.take_changes(number))
            .collect();
        (self.tx.written, self.tx.batch_sequence) = (0, self.tx.head.next_sequence);
        let effects = mem::take(&mut self.tx.effects);
        let held = Held {
            effects,
            ..mem::take(&mut self.held)
        };
        // A batch whose changes cancel out still used ids, so its head must be stored.
        if held.authors == 0 {
            self.release(held);
            return None;
        }
        self.committing = Some(held);
        self.lone_batches = self.lone_batches.saturating_sub(1);
        let head = self.tx.head;
        // What the next slice needs then loads while this one commits.
        self.run_purge();
        Some(Batch { head, tables })
    }

    /// The batch that was taken last is on disk.
    pub fn committed(&mut self) {
        let held = self.committing.take().expect("a batch under way");
        self.release(held);
    }

    /// Trims the cache, and asks for the rows that were missed. `None` while a load is under way.
    pub fn take_reads(&mut self) -> Option<Vec<Read>> {
        if !self.is_open || self.loading.is_some() {
            return None;
        }
        let committed = self.batches_taken - u64::from(self.committing.is_some());
        let mut tables = self.tx.tables.all();
        let mut bytes: usize = tables.iter().map(|table| table.bytes()).sum();
        if bytes > self.cache_bytes {
            tables.sort_by_key(|table| std::cmp::Reverse(table.bytes()));
        }
        let mut reads = Vec::new();
        for table in tables {
            let others = bytes - table.bytes();
            // Small tables hold what every command needs, and would free little.
            let excess = if table.bytes() > self.cache_bytes / 32 {
                bytes.saturating_sub(self.cache_bytes)
            } else {
                0
            };
            table.sweep(committed, excess);
            bytes = others + table.bytes();
            table.take_reads(&mut reads);
        }
        self.loading = (!reads.is_empty()).then_some(reads);
        self.loading.clone()
    }

    /// Takes the rows for each read, in the order of the reads.
    pub fn loaded(&mut self, rows: Vec<Rows>) {
        let reads = self.loading.take().expect("a load under way");
        assert_eq!(reads.len(), rows.len());
        let mut tables = self.tx.tables.all();
        for (read, rows) in reads.iter().zip(rows) {
            let table = tables
                .iter_mut()
                .find(|table| table.spec().name == read.table.name);
            table.expect("a known table").install(read, rows);
        }
        // All that missed runs again now, while its rows are sure to be cached, and asks again for what it lacks.
        tables.into_iter().for_each(|table| table.forget_wanted());
        self.tx.subscribers_wanted = false;
        let mut parked = mem::take(&mut self.parked);
        parked.sort_by_key(|pending| pending.ticket);
        for pending in parked {
            if self.lone_batches > 0 && self.held.authors > 0 {
                self.inbox.push_back(pending);
            } else {
                self.serve(pending);
            }
        }
        // During a commit, what was read ahead is worked on at once, so that engine and store are both busy.
        if self.due_missed || self.committing.is_some() {
            self.run_due();
        }
        if mem::take(&mut self.tx.purge.missed) {
            self.run_purge();
        }
    }

    pub fn take_answers(&mut self) -> Vec<(Ticket, Answer)> {
        mem::take(&mut self.answers)
    }

    /// When there is next something to do, if no commit or load is under way.
    pub fn next_wake(&self) -> Option<i64> {
        let retry = (!self.tx.set_aside.is_empty()).then_some(self.set_aside_until);
        // A review that is due already waits for a load, or was set aside.
        let review = self.tx.review_at.filter(|at| *at > self.now());
        let alarm = self.tx.alarms.first().map(|(at, _)| *at);
        [
            self.next_due,
            self.tx.waiters.next_timeout(),
            retry,
            review,
            alarm,
            self.tx.purge.next_wake(self.now()),
        ]
        .into_iter()
        .flatten()
        .min()
    }

    fn has_room(&self) -> bool {
        match self.lone_batches {
            0 => self.tx.written < BATCH_BYTES,
            _ => self.held.authors == 0,
        }
    }

    fn serve_inbox(&mut self) {
        while self.is_open
            && self.has_room()
            && let Some(pending) = self.inbox.pop_front()
        {
            self.serve(pending);
        }
    }

    /// False when the request found nothing and waits.
    fn serve(&mut self, pending: Pending) -> bool {
        let answer = match self
            .tx
            .attempt(|tx| pending.request.execute(tx))
            .map_err(Stop::rejection)
        {
            Ok(replies) => Ok(replies),
            Err(Some(rejection)) => Err(rejection),
            Err(None) => {
                self.parked.push(pending);
                return true;
            }
        };
        if pending.request.is_question() {
            self.answers.push((pending.ticket, answer));
            return true;
        }
        self.settle(Author::Request(pending.ticket));
        if pending.until > self.now()
            && let Ok([Ok(reply)]) = answer.as_deref()
            && let Some(topic) = reply.awaits()
        {
            self.tx.waiters.add(topic, pending);
            return false;
        }
        self.held.answers.push((pending, answer));
        true
    }

    fn serve_waiters(&mut self) {
        while self
            .tx
            .alarms
            .first()
            .is_some_and(|(at, _)| *at <= self.now())
        {
            self.tx
                .stirred
                .extend(self.tx.alarms.pop_first().map(|(_, topic)| topic));
        }
        while self.has_room()
            && let Some(topic) = self.tx.stirred.pop_first()
        {
            if self
                .tx
                .waiters
                .take_oldest(&topic)
                .is_some_and(|pending| self.serve(pending))
            {
                self.tx.stirred.insert(topic);
            }
        }
        while self.has_room()
            && let Some(pending) = self.tx.waiters.take_timed_out(self.now())
        {
            self.serve(pending);
        }
    }

    fn run_due(&mut self) {
        if self.now() >= self.set_aside_until {
            self.tx.set_aside.clear();
        }
        let slice = Slice::collect(&mut self.tx);
        (self.next_due, self.due_missed) = (slice.next, slice.missed);
        self.tx.steps_left = STEPS_PER_SLICE;
        // Due work has a share of its own, so that a flood of requests cannot hold it up.
        let full = self.tx.written + BATCH_BYTES;
        let mut blocked = false;
        for item in slice.items {
            if self.tx.steps_left == 0
                || self.tx.written > full
                || (self.lone_batches > 0 && !self.has_room())
            {
                break;
            }
            let before = self.tx.mark();
            let run = |tx: &mut Tx| match &self.refused {
                Some((refused, cause)) if *refused == item => item.give_up(tx, cause),
                _ => item.run(tx),
            };
            match self.tx.attempt(run).map_err(Stop::rejection) {
                // Nothing overtakes an item that missed; the later ones only add their misses to the load.
                _ if blocked => self.tx.roll_back(before),
                Ok(()) => self.settle(Author::Due(item)),
                Err(None) => blocked = true,
                Err(Some(rejection)) => self.set_aside(item, &rejection.detail),
            }
        }
        self.due_missed |= blocked;
    }

    /// Apart from other due work, so that neither waits for the other's rows.
    fn run_purge(&mut self) {
        while !self.tx.purge.missed {
            let items = self.tx.purge.due(self.now(), &self.tx.set_aside);
            if items.is_empty() {
                return;
            }
            for item in items {
                if self.tx.purge.room == 0 || (self.lone_batches > 0 && !self.has_room()) {
                    return;
                }
                match self.tx.attempt(|tx| item.run(tx)).map_err(Stop::rejection) {
                    Ok(()) => self.settle(Author::Due(item)),
                    Err(None) => self.tx.purge.missed = true,
                    Err(Some(rejection)) => self.set_aside(item, &rejection.detail),
                }
            }
        }
    }

    fn settle(&mut self, author: Author) {
        if self.tx.settle() {
            self.held.authors += 1;
            self.held.last_author = Some(author);
        }
    }

    fn set_aside(&mut self, item: Item, cause: &str) {
        tracing::error!("due work ({item:?}) is set aside for a minute: {cause}");
        self.refused.take_if(|(refused, _)| *refused == item);
        self.tx.set_aside.insert(item, cause.into());
        self.set_aside_until = self.now() + SET_ASIDE_MS;
    }

    fn release(&mut self, held: Held) {
        self.tx.monitor.absorb(&held.effects, self.tx.head.time);
        self.answers.extend(
            held.answers
                .into_iter()
                .map(|(pending, answer)| (pending.ticket, answer)),
        );
    }

    fn reject(&mut self, requests: Vec<Pending>, rejection: &Rejection) {
        self.answers.extend(
            requests
                .into_iter()
                .map(|pending| (pending.ticket, Err(rejection.clone()))),
        );
    }
}
