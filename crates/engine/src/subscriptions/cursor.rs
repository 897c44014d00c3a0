//! How far a subscription has read, and when it reads on.

use std::sync::Arc;

use minicbor::{Decode, Encode};
use weirgate_api::{RecoveryPace, SubscriptionDefinition};

use super::Round;
use crate::activity::{self, Subject, Totals};
use crate::data::{Claim, Key, Row, TableSpec, Text};
use crate::due::{Due, Errand};
use crate::log::Log;
use crate::pace::Pace;
use crate::rejection::Handled;
use crate::tx::Tx;

/// About so many matches make up the average of their spacing.
const SPACED_MATCHES: u64 = 64;

/// Only a match changes this row while the subscription is live.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Cursor {
    #[n(0)]
    pub name: Text,
    /// No event up to here is for it any more.
    #[n(1)]
    pub(crate) mark: i64,
    /// The dispatcher reads for it. Otherwise it has a claim that pins the log at `mark`.
    #[n(2)]
    pub is_live: bool,
    #[n(3)]
    pub is_enabled: bool,
    #[n(4)]
    pub(crate) pace: Pace,
    /// How many more actions the pace's current round allows.
    #[n(5)]
    pub(crate) allowance: u64,
    /// The time and sequence number of its errand.
    #[n(6)]
    alarm: Option<(i64, i64)>,
    /// Events that it acted on, and events that gave it a fault.
    #[n(7)]
    pub matches: u64,
    #[n(8)]
    pub faults: u64,
    /// The latest run that had a match.
    #[n(9)]
    pub last_run: Run,
    /// A moving average of the distance in the log from one match to the next.
    #[n(20)]
    pub(super) spacing: f64,
    /// While it reads by itself and nothing has barred it: since when, and how many events it was behind then.
    #[n(21)]
    pub(super) reading: Option<(i64, u64)>,
    /// Set for a reminder. That reads no log, so it always counts as live, and has an errand all the same.
    #[n(15)]
    pub round: Option<Round>,
    #[n(10)]
    pub meter: Meter,
}

#[derive(Debug, Clone, Copy, Default, Encode, Decode)]
pub struct Meter {
    /// When the subscription was made.
    #[n(0)]
    pub since: i64,
    /// When its totals last changed.
    #[n(1)]
    changed: i64,
    /// Only the counts of faults.
    #[n(2)]
    faults: Totals,
}

/// What a subscription did in one batch of its pace, or without a pace in one millisecond.
#[derive(Debug, Clone, Copy, Default, Encode, Decode)]
pub struct Run {
    #[n(0)]
    pub at: i64,
    /// The positions of its first and last match.
    #[n(1)]
    pub first: i64,
    #[n(2)]
    pub last: i64,
    #[n(3)]
    pub matches: u64,
}

impl Row for Cursor {
    const TABLE: &TableSpec = &TableSpec::packed("cursors");

    fn key(&self) -> Key {
        (*self.name).into()
    }
}

impl Cursor {
    pub(super) fn new(name: Text, mark: i64) -> Self {
        Self {
            name,
            mark,
            is_live: false,
            is_enabled: true,
            pace: Pace::new(RecoveryPace::default(), 0),
            allowance: 0,
            alarm: None,
            matches: 0,
            faults: 0,
            last_run: Run::default(),
            spacing: 1.0,
            reading: None,
            round: None,
            meter: Meter::default(),
        }
    }

    pub(crate) fn copy(tx: &mut Tx, name: &str) -> Handled<Option<Self>> {
        Ok(tx.get(name)?.map(Arc::unwrap_or_clone))
    }

    /// The position of the last event that it has dealt with.
    pub fn watermark(&self, log: &Log) -> i64 {
        match self.is_live {
            true => self.mark.max(log.dispatched),
            false => self.mark,
        }
    }

    /// Takes the pace of a new definition, and looks again at whatever it was waiting for.
    pub(super) fn follow(mut self, tx: &mut Tx, definition: &SubscriptionDefinition) -> Handled {
        let pace = RecoveryPace {
            rate: definition.limit(),
            batch: definition.batch,
        };
        if (pace.rate, pace.batch) != (self.pace.rate(), self.pace.batch) {
            self.pace.change(pace, tx.now(), 0);
            self.allowance = 0;
        }
        self.round = (definition.every).map(|_| self.round.take().unwrap_or_default());
        let mark = self.watermark(&Log::of(tx)?);
        self.read_afresh(tx, mark)
    }

    /// For a change after which its speed so far says nothing.
    pub(super) fn read_afresh(mut self, tx: &mut Tx, mark: i64) -> Handled {
        self.reading = None;
        self.read_on(tx, mark)
    }

    /// Stores it with this watermark: live if that is caught up, and otherwise to catch up at once.
    pub(crate) fn read_on(mut self, tx: &mut Tx, mark: i64) -> Handled {
        if self.round.is_some() {
            return self.wait(tx, mark, Some(tx.now()));
        }
        let log = Log::of(tx)?;
        if !self.is_enabled || mark >= log.dispatched {
            let is_live = self.is_enabled;
            self.reading = None;
            return self.save(tx, mark, is_live, None);
        }
        self.reading
            .get_or_insert((tx.now(), log.head.abs_diff(mark)));
        self.save(tx, mark, false, Some(tx.now()))
    }

    /// Stores it as reading by itself, from this time on. Without one, something else has to wake it.
    pub(crate) fn wait(mut self, tx: &mut Tx, mark: i64, until: Option<i64>) -> Handled {
        self.reading = None;
        let until = until.filter(|_| self.is_enabled);
        self.save(tx, mark, false, until)
    }

    fn save(mut self, tx: &mut Tx, mark: i64, is_live: bool, wake: Option<i64>) -> Handled {
        self.let_go(tx)?;
        let is_live = is_live || self.round.is_some();
        (self.mark, self.is_live) = (mark, is_live);
        if !is_live {
            Claim::take(tx, &Claim::pins().int(mark).text(&self.name), mark);
        }
        let errand = || Errand::ReadOn {
            subscription: self.name.clone(),
        };
        self.alarm = wake.map(|at| (at, Due::schedule(tx, at, errand())));
        self.store(tx, 0)
    }

    pub fn totals(&self) -> Totals {
        Totals {
            completed: self.matches,
            watermark: (!self.is_live).then_some(self.mark.unsigned_abs()),
            ..self.meter.faults
        }
    }

    /// Faults are counted while copies are held, so the meter comes from the stored row.
    pub(super) fn store(mut self, tx: &mut Tx, more_faults: i32) -> Handled {
        let Some(stored) = tx.get::<Self>(&*self.name)? else {
            (self.meter.since, self.meter.changed) = (tx.now(), tx.now());
            tx.put(self);
            return Ok(());
        };
        self.meter = stored.meter;
        self.meter.faults.count_faults(more_faults);
        if self.totals() != stored.totals() {
            self.meter.changed = activity::sample(tx, self.meter.changed, || {
                (Subject::Subscription(stored.name.clone()), stored.totals())
            });
        }
        tx.put(self);
        Ok(())
    }

    /// The fault may be one of a subscription that has been deleted.
    pub(crate) fn count_faults(tx: &mut Tx, name: &str, raised: i64, change: i32) -> Handled {
        let cursor = Self::copy(tx, name)?.filter(|cursor| cursor.meter.since <= raised);
        cursor.map_or(Ok(()), |cursor| cursor.store(tx, change))
    }

    pub(super) fn delete(mut self, tx: &mut Tx) -> Handled {
        self.let_go(tx)?;
        tx.delete::<Self>(&*self.name);
        Ok(())
    }

    /// Deletes the claim and the errand of the stored row.
    fn let_go(&mut self, tx: &mut Tx) -> Handled {
        let Some(stored) = tx.get::<Self>(&*self.name)? else {
            return Ok(());
        };
        if !stored.is_live {
            tx.delete::<Claim>(Claim::pins().int(stored.mark).text(&self.name));
        }
        if let Some((at, sequence)) = stored.alarm {
            tx.delete::<Due>(Due::key_of(at, sequence));
        }
        self.alarm = None;
        Ok(())
    }

    /// When its pace next allows an action, if not now.
    pub(crate) fn paced_until(&self, now: i64) -> Option<i64> {
        let opens = self.pace.opens();
        (self.pace.rate().is_some() && self.allowance == 0 && opens > now).then_some(opens)
    }

    pub(super) fn count_match(&mut self, position: i64, now: i64) {
        if self.matches > 0 && position > self.last_run.last {
            let gap = (position - self.last_run.last) as f64;
            self.spacing += (gap - self.spacing) / self.matches.min(SPACED_MATCHES) as f64;
        }
        // What is left of a round lapses with it, or a quiet spell would allow two batches at once.
        let is_new_run = match self.pace.rate() {
            Some(_) => self.pace.opens() <= now,
            None => self.last_run.at != now,
        };
        if is_new_run {
            self.allowance = self.pace.begin_round(now).unwrap_or(0);
            self.last_run = Run {
                at: now,
                first: position,
                ..Run::default()
            };
        }
        self.allowance = self.allowance.saturating_sub(1);
        self.matches += 1;
        (self.last_run.last, self.last_run.matches) = (position, self.last_run.matches + 1);
    }
}
