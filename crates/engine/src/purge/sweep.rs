//! Deleting what lots list. A missed row undoes nothing: what needs it stays listed, and the rest goes.

use std::sync::Arc;

use super::{Lot, Owner, Relic};
use crate::data::{Blob, Cached, Finished, Key, Row, Span};
use crate::definitions::Happening;
use crate::hospital::{self, Fault};
use crate::process::{Event, Instance, Settings, Step, Trace, Variable};
use crate::queue::{Job, Queue};
use crate::rejection::{Handled, Stop};
use crate::tx::Tx;

/// What asking for the rows of one relic counts as, in rows purged.
const MISS_ROWS: usize = 2;

struct Sweep<'a> {
    tx: &'a mut Tx,
    room: usize,
    /// The part of the room that the rows which were asked for will need.
    reserved: usize,
}

/// Purges a slice of what the owner's retention no longer keeps.
pub(crate) fn sweep(tx: &mut Tx, owner: &Owner) -> Handled {
    if *owner == Owner::Log {
        return super::groom::groom(tx);
    }
    let (retention, now) = (retention(tx, owner)?, tx.now());
    let is_open = tx.purge.rules.opens(now) == now;
    let is_due = |lot: &Lot| is_open && lot.at + retention <= now;
    let mut sweep = Sweep {
        room: tx.purge.room,
        reserved: 0,
        tx,
    };
    sweep.lots(owner, is_due)?;
    let Sweep { room, reserved, .. } = sweep;
    (tx.purge.room, tx.purge.missed) = (room, tx.purge.missed || reserved > 0);
    match tx.first::<Lot>(owner.prefix().span()) {
        Ok(oldest) => tx
            .purge
            .plan(owner, oldest.map(|lot| lot.at + retention), now),
        Err(Stop::Miss) => tx.purge.missed = true,
        Err(stop) => return Err(stop),
    }
    Ok(())
}

fn retention(tx: &mut Tx, owner: &Owner) -> Handled<i64> {
    Ok(match owner {
        Owner::Queue(name) => tx.get::<Queue>(&**name)?.unwrap_or_default().retention(),
        Owner::Process(id) => tx.get::<Settings>(&**id)?.unwrap_or_default().retention(),
        Owner::Audit => tx.purge.rules.audit_retention.millis(),
        Owner::Instance(_) | Owner::Log => unreachable!("{owner} has no lots that expire"),
    })
}

/// Each of these says whether all that it was given is gone.
impl Sweep<'_> {
    fn lots(&mut self, owner: &Owner, is_due: impl Fn(&Lot) -> bool) -> Handled<bool> {
        let size = |lot: &Lot| is_due(lot).then_some(lot.relics.len());
        let (lots, mut is_gone) = self.read(owner.prefix().span(), size)?;
        for lot in lots {
            let mut left = Vec::new();
            for relic in &lot.relics {
                if self.room <= self.reserved || !self.relic(*relic)? {
                    left.push(*relic);
                }
            }
            is_gone &= left.is_empty();
            if left.is_empty() {
                self.tx.delete::<Lot>(lot.key());
            } else if left.len() < lot.relics.len() {
                self.tx.put(lot.with(left));
            }
        }
        Ok(is_gone)
    }

    fn relic(&mut self, relic: Relic) -> Handled<bool> {
        match relic {
            Relic::Job(id) => self.delete::<Finished<Job>>(id),
            Relic::Blob(id) => self.delete::<Blob>(id),
            Relic::Happening(id) => self.delete::<Happening>(id),
            Relic::Instance(id) => return self.instance(id),
            Relic::Fault(id) => {
                let outcome = self.tx.attempt(|tx| fault(tx, id));
                if !self.is_loaded(outcome)? {
                    return Ok(false);
                }
                self.spend(2);
            }
        }
        Ok(true)
    }

    /// Its own row goes first, so that nobody sees a part of it.
    fn instance(&mut self, id: i64) -> Handled<bool> {
        // Only once, since a batch is not worth a commit for deleting it again.
        let row = self.tx.get::<Finished<Instance>>(id).map(|row| {
            if row.is_some() {
                self.delete::<Finished<Instance>>(id);
            }
        });
        if !self.is_loaded(row)? {
            // So that they are in the same load.
            let _ = self.read(Step::span_of(id), |_: &Trace| None);
            let _ = self.read(Step::span_of(id), |_: &Variable| None);
            let _ = self.read(Owner::Instance(id).prefix().span(), |_: &Lot| None);
            return Ok(false);
        }
        let entries = |trace: &Trace| Some(trace.entries.len());
        let (traces, has_all_traces) = self.read(Step::span_of(id), entries)?;
        for trace in traces {
            let started = trace.entries.iter();
            let started = started.filter(|entry| entry.event == Event::Started);
            for job in started.filter_map(|entry| entry.related) {
                self.delete::<Finished<Job>>(job);
            }
            self.delete::<Trace>(trace.key());
        }
        let (variables, has_all_variables) =
            self.read(Step::span_of(id), |_: &Variable| Some(1))?;
        for variable in variables {
            variable.remove(self.tx);
            self.spend(1);
        }
        let is_gone = self.lots(&Owner::Instance(id), |_| true)?;
        Ok(is_gone && has_all_traces && has_all_variables)
    }

    /// The first rows of a span, as many as are cached and have room, up to one that has no size.
    fn read<R: Cached>(
        &mut self,
        span: Span,
        size: impl Fn(&R) -> Option<usize>,
    ) -> Handled<(Vec<Arc<R>>, bool)> {
        let (mut rows, mut total, mut is_all) = (Vec::new(), 0, true);
        let scanned = self.tx.scan::<R>(span, |row| {
            match size(row).filter(|_| total < self.room) {
                Some(size) => {
                    total += size;
                    rows.push(row.clone());
                }
                None => is_all = false,
            }
            is_all
        });
        Ok((rows, self.is_loaded(scanned)? && is_all))
    }

    fn is_loaded(&mut self, outcome: Handled) -> Handled<bool> {
        if let Err(Stop::Miss) = outcome {
            self.reserved += MISS_ROWS;
            return Ok(false);
        }
        outcome.map(|()| true)
    }

    fn delete<R: Cached>(&mut self, key: impl Into<Key>) {
        self.tx.delete::<R>(key);
        self.spend(1);
    }

    fn spend(&mut self, rows: usize) {
        self.room = self.room.saturating_sub(rows);
    }
}

/// A fault of an instance stays for as long as the instance, whose trace may name it.
fn fault(tx: &mut Tx, id: i64) -> Handled {
    let closed = tx.require::<Finished<Fault>>(id)?;
    if let Some(instance) = closed.0.place.as_ref().map(|place| place.step.instance()) {
        let (live, ended) = (
            tx.get::<Instance>(instance),
            tx.get::<Finished<Instance>>(instance),
        );
        if live?.is_some() || ended?.is_some() {
            Lot::file(tx, Owner::Instance(instance), vec![Relic::Fault(id)]);
            return Ok(());
        }
    }
    tx.delete::<Finished<Fault>>(id);
    hospital::uncount(tx, &closed.0)
}
