//! What a handler works with: the tables, time, ids and randomness, behind one undo log.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crate::data::{AnyTable, Cached, Finished, Head, Key, Span, Tables, Text};
use crate::due::Item;
use crate::holds::Pause;
use crate::hospital::Movement;
use crate::log::Lineage;
use crate::monitor::{Effect, Monitor};
use crate::process::Change;
use crate::purge::{Owner, Plans, Relic};
use crate::rejection::{Code, Handled, Rejection, Stop};
use crate::waiters::{Topic, Waiters};

/// Rows that a scan asks for at a time.
const PAGE: usize = 256;

pub(crate) struct Tx {
    pub tables: Tables,
    journal: Vec<fn(&mut Tables)>,
    pub head: Head,
    /// Numbers this spell of ownership.
    pub epoch: i64,
    /// When that spell began.
    pub opened: i64,
    /// When the last downtime ended, on the lease clock.
    pub resumed: i64,
    pub random: fastrand::Rng,
    /// Rows numbered from here on are in the open batch only.
    pub batch_sequence: i64,
    /// Roughly the size of the open batch.
    pub written: usize,
    /// How many more steps of processes the current request may run itself.
    pub steps_left: usize,
    /// Topics whose waiters should try again. It needs no undo, since trying is harmless.
    pub stirred: BTreeSet<Topic>,
    /// Topics to stir at a later time. Likewise without undo.
    pub alarms: BTreeSet<(i64, Topic)>,
    /// When pauses and blackouts are next to be looked at.
    pub review_at: Option<i64>,
    /// Of the open batch.
    pub effects: Vec<Effect>,
    /// What has ended in the open batch.
    pub ended: Vec<(Owner, Relic)>,
    pub purge: Plans,
    /// While this is set, faults that are raised or closed are listed, to be counted together.
    pub counts_in_bulk: bool,
    pub movements: Vec<Movement>,
    /// The changes of variables that a run has yet to put into its trace.
    pub changes: Vec<Change>,
    /// The elements on which a run has stored a step (1) or deleted one (-1), yet to be counted.
    pub occupants: Vec<(Text, i64)>,
    /// These four outlive a spell of ownership.
    pub waiters: Waiters,
    pub monitor: Monitor,
    pub pause_of_everything: Option<Pause>,
    /// Due work that could not be done, and why.
    pub set_aside: BTreeMap<Item, String>,
    /// A message has added its key's next subscribers to the coming load. Once for each load is enough.
    pub subscribers_wanted: bool,
    /// While the action of a subscription runs: that of the events which it appends.
    pub lineage: Option<Lineage>,
    /// `head.next_id` at the last [`Tx::settle`].
    settled_id: i64,
}

pub(crate) struct Mark {
    journal: usize,
    effects: usize,
    ended: usize,
    movements: usize,
    changes: usize,
    occupants: usize,
    review_at: Option<i64>,
    head: Head,
    written: usize,
    steps_left: usize,
}

impl Tx {
    pub fn new(head: Head, epoch: i64, seed: u64) -> Self {
        Self {
            tables: Tables::default(),
            journal: Vec::new(),
            head,
            epoch,
            opened: head.time,
            resumed: head.time - head.downtime,
            random: fastrand::Rng::with_seed(seed),
            batch_sequence: head.next_sequence,
            written: 0,
            steps_left: 0,
            stirred: BTreeSet::new(),
            alarms: BTreeSet::new(),
            review_at: Some(head.time),
            effects: Vec::new(),
            ended: Vec::new(),
            purge: Plans::default(),
            counts_in_bulk: false,
            movements: Vec::new(),
            changes: Vec::new(),
            occupants: Vec::new(),
            waiters: Waiters::default(),
            monitor: Monitor::default(),
            pause_of_everything: None,
            set_aside: BTreeMap::new(),
            subscribers_wanted: false,
            lineage: None,
            settled_id: head.next_id,
        }
    }

    pub fn now(&self) -> i64 {
        self.head.time
    }

    /// A clock that stands still while server or store is down.
    pub fn lease_clock(&self) -> i64 {
        self.head.time - self.head.downtime
    }

    pub fn new_id(&mut self) -> i64 {
        assert!(
            self.head.next_id < self.head.id_end,
            "the block of ids is used up"
        );
        self.head.next_id += 1;
        self.head.next_id - 1
    }

    pub fn new_sequence(&mut self) -> i64 {
        self.head.next_sequence += 1;
        self.head.next_sequence - 1
    }

    pub fn get<R: Cached>(&mut self, key: impl Into<Key>) -> Handled<Option<Arc<R>>> {
        R::table(&mut self.tables).get(key.into())
    }

    /// For a row that another row refers to.
    pub fn require<R: Cached>(&mut self, key: impl Into<Key>) -> Handled<Arc<R>> {
        let missing = || {
            Code::Internal
                .because(format!("a row of the table {} is missing", R::TABLE.name))
                .into()
        };
        self.get(key)?.ok_or_else(missing)
    }

    /// For a row that a caller names. `ended` completes the refusal when it has moved to its history table.
    pub fn unfinished<R: Cached>(&mut self, kind: &str, id: i64, ended: &str) -> Handled<Arc<R>>
    where
        Finished<R>: Cached,
    {
        if let Some(row) = self.get(id)? {
            return Ok(row);
        }
        Err(match self.get::<Finished<R>>(id)? {
            Some(_) => Code::WrongState
                .because(format!("{kind} {id} {ended}"))
                .into(),
            None => Rejection::no_such(kind, id).into(),
        })
    }

    /// Shows the rows of `span` in order until `visit` returns false.
    pub fn scan<R: Cached>(&mut self, span: Span, visit: impl FnMut(&Arc<R>) -> bool) -> Handled {
        R::table(&mut self.tables).scan(span, PAGE, visit)
    }

    /// For a span whose length is bounded.
    pub fn all<R: Cached>(&mut self, span: Span) -> Handled<Vec<Arc<R>>> {
        let mut rows = Vec::new();
        self.scan::<R>(span, |row| {
            rows.push(row.clone());
            true
        })?;
        Ok(rows)
    }

    pub fn first<R: Cached>(&mut self, span: Span) -> Handled<Option<Arc<R>>> {
        let mut first = None;
        R::table(&mut self.tables).scan(span, 8, |row| first.replace(row.clone()).is_some())?;
        Ok(first)
    }

    /// The cached rows at the start of `span`, a page at most. If that leaves some out, they are in the next load.
    /// The page grows with the work that a miss undoes, so a long request runs again only a few times.
    pub fn page<R: Cached>(&mut self, span: Span) -> Vec<Arc<R>> {
        let (mut rows, page) = (Vec::new(), PAGE.max(self.journal.len() / 4));
        let _ = R::table(&mut self.tables).scan(span, page, |row| {
            rows.push(row.clone());
            rows.len() < page
        });
        rows
    }

    /// Adds the start of `span` to the next load.
    pub fn read_ahead<R: Cached>(&mut self, span: Span) {
        R::table(&mut self.tables).want(span, PAGE);
    }

    /// The key is new, or this handler has read it.
    pub fn put<R: Cached>(&mut self, row: R) -> Arc<R> {
        let row = Arc::new(row);
        self.write(row.key(), Some(row.clone()));
        row
    }

    pub fn delete<R: Cached>(&mut self, key: impl Into<Key>) {
        self.write::<R>(key.into(), None);
    }

    fn write<R: Cached>(&mut self, key: Key, row: Option<Arc<R>>) {
        self.written += R::table(&mut self.tables).write(key, row);
        self.journal.push(|tables| R::table(tables).undo_write());
    }

    pub fn mark(&self) -> Mark {
        Mark {
            journal: self.journal.len(),
            effects: self.effects.len(),
            ended: self.ended.len(),
            movements: self.movements.len(),
            changes: self.changes.len(),
            occupants: self.occupants.len(),
            review_at: self.review_at,
            head: self.head,
            written: self.written,
            steps_left: self.steps_left,
        }
    }

    pub fn roll_back(&mut self, mark: Mark) {
        for undo in self.journal.drain(mark.journal..).rev() {
            undo(&mut self.tables);
        }
        self.effects.truncate(mark.effects);
        self.ended.truncate(mark.ended);
        self.movements.truncate(mark.movements);
        self.changes.truncate(mark.changes);
        self.occupants.truncate(mark.occupants);
        self.review_at = mark.review_at;
        (self.head, self.written, self.steps_left) = (mark.head, mark.written, mark.steps_left);
    }

    /// Makes the changes so far part of the open batch, and says whether there were any.
    pub fn settle(&mut self) -> bool {
        // An id that was given out must be stored as used, even if no row has it.
        let changed = !self.journal.is_empty() || self.settled_id != self.head.next_id;
        if changed {
            self.settled_id = self.head.next_id;
            self.journal.clear();
            self.changes.clear();
            self.tables
                .all()
                .into_iter()
                .for_each(AnyTable::forget_undo);
        }
        changed
    }

    /// Runs `handler` whole or not at all.
    pub fn attempt<T>(&mut self, handler: impl FnOnce(&mut Self) -> Handled<T>) -> Handled<T> {
        let mark = self.mark();
        without_panic(|| handler(self)).inspect_err(|_| self.roll_back(mark))
    }

    /// Handles the items in order. After a miss it still tries the rest, so that all their misses load together.
    pub fn each<I>(
        &mut self,
        items: impl IntoIterator<Item = I>,
        mut handler: impl FnMut(&mut Self, I) -> Handled,
    ) -> Handled {
        let mut outcome = Ok(());
        for item in items {
            match self.attempt(|tx| handler(tx, item)) {
                Err(Stop::Miss) => outcome = Err(Stop::Miss),
                Err(stop) if outcome.is_ok() => return Err(stop),
                _ => {}
            }
        }
        outcome
    }
}

pub(crate) fn without_panic<T>(handler: impl FnOnce() -> Handled<T>) -> Handled<T> {
    catch_unwind(AssertUnwindSafe(handler)).unwrap_or_else(|panic| {
        let text = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(Code::Internal
            .because(format!(
                "Weirgate met a bug of its own: {}",
                text.unwrap_or("a panic")
            ))
            .into())
    })
}
