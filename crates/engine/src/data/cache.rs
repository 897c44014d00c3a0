//! One table as the engine sees it: some committed rows, merged with every pending change.
//!
//! Absence is cached too. Each entry says whether the gap up to the next entry is known to be empty, and an entry
//! without a row marks a deletion or the edge of what is known.

use std::collections::BTreeMap;
use std::mem;
use std::ops::Bound::{Excluded, Included};
use std::ops::Range;
use std::sync::Arc;

use super::{Changes, Damaged, Key, Read, Record, Row, Rows, Span, TableSpec, decode};
use crate::rejection::{Code, Handled, Stop};

/// Sorts before every key, and always has an entry.
const FLOOR: Key = Key::Id(i64::MIN);
const ENTRY_BYTES: usize = 128;
/// Wanted ids this close together are read as one span.
const NEAR_IDS: i64 = 4;
/// A scan that passes this many deleted rows before its first is worth remembering.
const LONG_WALK: usize = 16;

struct Entry<R> {
    row: Option<Arc<R>>,
    damage: Option<Box<Damaged>>,
    gap_known: bool,
    /// The store has the row once every batch taken so far is committed.
    stored: bool,
    dirty: bool,
    /// The last batch that wrote the entry.
    batch: u64,
    /// The round of the last read; 0 once eviction has passed over the entry.
    used: u64,
}

impl<R: Row> Entry<R> {
    fn empty(gap_known: bool) -> Self {
        Self {
            row: None,
            damage: None,
            gap_known,
            stored: false,
            dirty: false,
            batch: 0,
            used: 0,
        }
    }

    fn read(&mut self, round: u64) -> Handled<Option<&Arc<R>>> {
        self.used = round;
        match &self.damage {
            Some(damage) => Err(Code::Internal.because(damage.to_string()).into()),
            None => Ok(self.row.as_ref()),
        }
    }

    fn is_absent(&self) -> bool {
        self.row.is_none() && self.damage.is_none()
    }
}

fn weight<R: Row>(row: &Option<Arc<R>>) -> usize {
    row.as_ref().map_or(0, |row| size_of::<R>() + row.heap())
}

struct Undo<R> {
    key: Key,
    /// The row and `dirty` of the entry, if there was one.
    before: Option<(Option<Arc<R>>, bool)>,
}

pub(crate) struct Table<R> {
    entries: BTreeMap<Key, Entry<R>>,
    row_bytes: usize,
    dirty: Vec<Key>,
    undo: Vec<Undo<R>>,
    wanted: Vec<(Span, usize)>,
    /// Entries to drop once their batch is committed.
    spent: Vec<(u64, Key)>,
    /// Counts sweeps. What was read in this round is kept, so that a command that missed gets further next time.
    round: u64,
    /// Eviction goes on below this key. It walks down, because the oldest work is needed soonest.
    hand: Option<Key>,
    /// These keys have no row. Scans jump over them, so taking a span's rows one by one does not walk the deleted ones.
    emptied: Range<Key>,
}

impl<R: Row> Default for Table<R> {
    fn default() -> Self {
        Self {
            entries: BTreeMap::from([(FLOOR, Entry::empty(false))]),
            row_bytes: 0,
            dirty: Vec::new(),
            undo: Vec::new(),
            wanted: Vec::new(),
            spent: Vec::new(),
            round: 2,
            hand: None,
            emptied: FLOOR..FLOOR,
        }
    }
}

impl<R: Row> Table<R> {
    pub fn get(&mut self, key: Key) -> Handled<Option<Arc<R>>> {
        let round = self.round;
        if let Some(entry) = self.entries.get_mut(&key) {
            return Ok(entry.read(round)?.cloned());
        }
        let before = self.before(&key);
        if before.gap_known {
            before.used = round;
            return Ok(None);
        }
        self.wanted.push((Span::only(key), 1));
        Err(Stop::Miss)
    }

    /// Shows the rows of `span` in order until `visit` returns false. A miss asks for `page` more rows.
    pub fn scan(
        &mut self,
        mut span: Span,
        page: usize,
        mut visit: impl FnMut(&Arc<R>) -> bool,
    ) -> Handled {
        let (asked, mut passed) = (span.first.clone(), Some(0));
        if self.emptied.contains(&span.first) {
            span.first = self.emptied.end.clone().min(span.last.clone());
        }
        let start = self
            .entries
            .range(..=&span.first)
            .next_back()
            .expect("the floor")
            .0
            .clone();
        for (key, entry) in self.entries.range_mut(&start..=&span.last) {
            if *key >= span.first {
                if passed >= Some(LONG_WALK) {
                    (self.emptied, passed) = (asked.clone()..key.clone(), Some(0));
                }
                passed = passed
                    .filter(|_| entry.is_absent())
                    .map(|passed| passed + 1);
            }
            if *key < span.first {
                entry.used = self.round;
            } else if entry.read(self.round)?.is_some_and(|row| !visit(row)) {
                break;
            }
            if !entry.gap_known && *key < span.last {
                let first = key.max(&span.first).clone();
                // The row at `first` may be one that is known already.
                self.wanted
                    .push((Span::new(first, span.last.clone()), page + 1));
                return Err(Stop::Miss);
            }
        }
        Ok(())
    }

    /// For a key that is new, or that the handler has read.
    pub fn has(&self, key: &Key) -> bool {
        self.entries.get(key).is_some_and(|it| !it.is_absent())
    }

    /// The last row of a span that holds only rows of the open batch.
    pub fn last_new(&self, span: &Span) -> Option<&Arc<R>> {
        self.entries
            .range(&span.first..=&span.last)
            .next_back()?
            .1
            .row
            .as_ref()
    }

    /// Records that the store has no row from `first` on, other than those cached.
    pub fn nothing_stored_from(&mut self, first: Key) {
        if !self.before(&first).gap_known {
            self.entry(first.clone());
        }
        for (_, entry) in self.entries.range_mut(first..) {
            entry.gap_known = true;
        }
    }

    /// Returns the row's weight. An uncached key must be new when it is written, and may be stored when it is deleted.
    pub fn write(&mut self, key: Key, row: Option<Arc<R>>) -> usize {
        let bytes = weight(&row);
        self.row_bytes += bytes;
        self.keep_emptied_below(&key);
        let before = match self.entries.get_mut(&key) {
            Some(entry) => {
                self.row_bytes -= weight(&entry.row);
                Some((
                    mem::replace(&mut entry.row, row),
                    mem::replace(&mut entry.dirty, true),
                ))
            }
            None => {
                let gap_known = self.before(&key).gap_known;
                let stored = row.is_none() && !gap_known;
                self.entries.insert(
                    key.clone(),
                    Entry {
                        row,
                        stored,
                        dirty: true,
                        ..Entry::empty(gap_known)
                    },
                );
                None
            }
        };
        if !matches!(before, Some((_, true))) {
            self.dirty.push(key.clone());
        }
        self.undo.push(Undo { key, before });
        bytes + ENTRY_BYTES
    }

    pub fn undo_write(&mut self) {
        let Undo { key, before } = self.undo.pop().expect("a write to undo");
        self.keep_emptied_below(&key);
        if !matches!(before, Some((_, true))) {
            self.dirty.pop();
        }
        let undone = match before {
            Some((row, dirty)) => {
                let entry = self.entries.get_mut(&key).expect("a written entry");
                entry.dirty = dirty;
                self.row_bytes += weight(&row);
                mem::replace(&mut entry.row, row)
            }
            None => self.entries.remove(&key).expect("a written entry").row,
        };
        self.row_bytes -= weight(&undone);
    }

    fn keep_emptied_below(&mut self, changed: &Key) {
        if self.emptied.contains(changed) {
            self.emptied.end = changed.clone();
        }
    }

    fn before(&mut self, key: &Key) -> &mut Entry<R> {
        self.entries
            .range_mut(..key)
            .next_back()
            .expect("the floor")
            .1
    }

    fn entry(&mut self, key: Key) -> &mut Entry<R> {
        let gap_known = self.before(&key).gap_known;
        self.entries.entry(key).or_insert(Entry::empty(gap_known))
    }

    fn drop_if_spent(&mut self, key: &Key, committed: u64) {
        let mut walk = self.entries.range_mut(..=key).rev();
        let (Some((found, entry)), Some((_, before))) = (walk.next(), walk.next()) else {
            return;
        };
        if found != key || entry.dirty || entry.batch > committed {
            return;
        }
        // An absent entry at the edge of what is known stays: reads resume there, past the store's dead rows.
        let is_edge = before.gap_known != entry.gap_known;
        let is_spent = match entry.is_absent() {
            true => !is_edge,
            false => R::TABLE.history,
        };
        if is_spent {
            before.gap_known &= entry.gap_known && entry.is_absent();
            // The gap now answers for this entry, so it counts as read when the entry does.
            before.used = before.used.max(entry.used);
            self.row_bytes -= weight(&entry.row);
            self.entries.remove(key);
        }
    }
}

/// What the engine does to every table alike.
pub(crate) trait AnyTable {
    fn spec(&self) -> &'static TableSpec;
    fn bytes(&self) -> usize;
    fn forget_undo(&mut self);
    fn want(&mut self, span: Span, limit: usize);
    fn forget_wanted(&mut self);
    fn take_reads(&mut self, reads: &mut Vec<Read>);
    /// Cached entries win: they are at least as new as what was read.
    fn install(&mut self, read: &Read, rows: Rows);
    fn take_changes(&mut self, batch: u64) -> Option<Changes>;
    /// Drops spent entries, then tries to free `excess` bytes. No read may be under way, or it could bring back an
    /// older row in place of a dropped one.
    fn sweep(&mut self, committed: u64, excess: usize);
}

impl<R: Row> AnyTable for Table<R> {
    fn spec(&self) -> &'static TableSpec {
        R::TABLE
    }

    fn bytes(&self) -> usize {
        self.row_bytes + (self.entries.len() - 1) * ENTRY_BYTES
    }

    fn forget_undo(&mut self) {
        self.undo.clear();
    }

    fn want(&mut self, span: Span, limit: usize) {
        self.wanted.push((span, limit));
    }

    fn forget_wanted(&mut self) {
        self.wanted.clear();
    }

    fn take_reads(&mut self, reads: &mut Vec<Read>) {
        self.wanted.sort_unstable();
        self.wanted.dedup();
        let mut merged: Vec<Read> = Vec::new();
        for (span, limit) in self.wanted.drain(..) {
            if let (Some(read), Key::Id(id), 1) = (merged.last_mut(), &span.last, limit)
                && let (Key::Id(first), Key::Id(last)) = (&read.span.first, &read.span.last)
                && (1..=NEAR_IDS).contains(&(id - last))
                && !R::TABLE.large
            {
                read.limit = (id - first + 1) as usize;
                read.span.last = span.last;
            } else {
                merged.push(Read {
                    table: R::TABLE,
                    span,
                    limit,
                });
            }
        }
        reads.append(&mut merged);
    }

    fn install(&mut self, read: &Read, rows: Rows) {
        let first = &read.span.first;
        let last = match rows.last() {
            Some((key, _)) if rows.len() >= read.limit => key.clone(),
            _ => read.span.last.clone(),
        };
        for (key, body) in rows {
            if self.entries.contains_key(&key) {
                continue;
            }
            let (row, damage) = match decode::<R>(&body) {
                Ok(row) => (Some(Arc::new(row)), None),
                Err(damage) => (None, Some(Box::new(damage))),
            };
            self.row_bytes += weight(&row);
            self.entries.insert(
                key,
                Entry {
                    row,
                    damage,
                    stored: true,
                    used: 1,
                    ..Entry::empty(false)
                },
            );
        }
        self.entry(first.clone());
        self.entry(last.clone());
        for (key, entry) in self.entries.range_mut((Included(first), Excluded(&last))) {
            entry.gap_known = true;
            if entry.is_absent() {
                self.spent.push((entry.batch, key.clone()));
            }
        }
    }

    fn take_changes(&mut self, batch: u64) -> Option<Changes> {
        let mut changes = Changes {
            table: R::TABLE,
            inserts: Vec::new(),
            updates: Vec::new(),
            deletes: Vec::new(),
        };
        self.dirty.sort_unstable();
        for key in self.dirty.drain(..) {
            let entry = self.entries.get_mut(&key).expect("a dirty entry is pinned");
            (entry.dirty, entry.batch, entry.damage) = (false, batch, None);
            if entry.row.is_none() || R::TABLE.history {
                self.spent.push((batch, key.clone()));
            }
            let was_stored = mem::replace(&mut entry.stored, entry.row.is_some());
            match (
                entry.row.clone().map(|row| row as Arc<dyn Record>),
                was_stored,
            ) {
                (Some(row), false) => changes.inserts.push((key, row)),
                (Some(row), true) => changes.updates.push((key, row)),
                (None, true) => changes.deletes.push(key),
                (None, false) => {}
            }
        }
        (changes.inserts.len() + changes.updates.len() + changes.deletes.len() > 0)
            .then_some(changes)
    }

    fn sweep(&mut self, committed: u64, excess: usize) {
        let goal = self.bytes().saturating_sub(excess);
        if self.spent.iter().any(|(batch, _)| *batch <= committed) {
            let mut spent = mem::take(&mut self.spent);
            for (_, key) in spent.extract_if(.., |(batch, _)| *batch <= committed) {
                self.drop_if_spent(&key, committed);
            }
            self.spent = spent;
        }
        if self.bytes() > goal {
            self.evict(committed, self.bytes() - goal);
        }
        self.round += 1;
    }
}

impl<R: Row> Table<R> {
    /// Goes once down from the hand, sparing each entry that was read since the last pass.
    fn evict(&mut self, committed: u64, excess: usize) {
        let top = self
            .hand
            .take()
            .unwrap_or_else(|| R::TABLE.everything().last);
        let mut walk = self.entries.range_mut(..=top).rev().peekable();
        let (mut freed, mut evicted) = (0, Vec::new());
        while let (Some((key, entry)), Some((_, before))) = (walk.next(), walk.peek_mut()) {
            if freed >= excess {
                self.hand = Some(key.clone());
                break;
            }
            let ends_used_gap = before.gap_known && before.used == self.round;
            if entry.dirty || entry.batch > committed || entry.used == self.round || ends_used_gap {
                continue;
            }
            if mem::take(&mut entry.used) == 0 {
                before.gap_known &= entry.gap_known && entry.is_absent();
                freed += ENTRY_BYTES + weight(&entry.row);
                self.row_bytes -= weight(&entry.row);
                evicted.push(key.clone());
            }
        }
        for key in evicted {
            self.entries.remove(&key);
        }
    }
}
