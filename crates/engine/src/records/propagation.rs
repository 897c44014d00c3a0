//! Linked changes: an update of a target becomes an event of each source, and passes on from there.
//!
//! Updates spread one after another, in the order of the log. So a record need only remember the last one that reached
//! it, for cycles and diamonds to end.

use std::sync::Arc;

use minicbor::{Decode, Encode};
use weirgate_api::RecordChange;

use super::link_types::{FanOut, LinkType};
use super::{Direction, Link, Name, Record};
use crate::data::{Key, Packed, Row, Span, TableSpec, Text};
use crate::due::{Due, Errand};
use crate::hospital;
use crate::log::{self, Edge, Lineage, OfRecord, Subject, Via};
use crate::rejection::{Handled, Stop};
use crate::tx::Tx;

/// A slice ends after so many links. Copying so many bytes of fields counts as one more.
const SLICE: usize = 1024;
const LINK_BYTES: usize = 4 << 10;
/// The most links of one ripple at a time, and those of each later ripple that load along with a miss.
const STRIDE: usize = 256;
const REHEARSED: usize = 8;

#[derive(Debug, Clone, Encode, Decode)]
pub(crate) struct Update {
    #[n(0)]
    position: i64,
    #[n(1)]
    pub at: i64,
    #[n(2)]
    record: Name,
    #[n(3)]
    source: Text,
    #[n(4)]
    lineage: Option<Lineage>,
}

/// An update has reached `target`, and has yet to reach those that have links of this type to it.
#[derive(Debug, Clone, Encode, Decode)]
pub(crate) struct Ripple {
    #[n(0)]
    pub update: Update,
    #[n(1)]
    sequence: i64,
    #[n(2)]
    pub kind: Text,
    #[n(3)]
    target: Name,
    /// The last source that is done.
    #[n(4)]
    after: Option<Name>,
}

impl Row for Ripple {
    const TABLE: &TableSpec = &TableSpec::packed("ripples");

    fn key(&self) -> Key {
        let update = Packed::new().int(self.update.position);
        update.int(self.sequence).into()
    }

    fn heap(&self) -> usize {
        256
    }
}

/// The record has just been updated.
pub(super) fn plan(tx: &mut Tx, record: &Record, source: &Text) -> Handled {
    let update = Update {
        position: record.latest,
        at: tx.now(),
        record: record.name.clone(),
        source: source.clone(),
        lineage: tx.lineage,
    };
    let was_idle = Ripple::next(tx)?.is_none();
    if pass_on(tx, &update, &record.name)? && was_idle {
        Due::schedule(tx, tx.now(), Errand::Propagate);
    }
    Ok(())
}

/// Says whether any link leads on.
fn pass_on(tx: &mut Tx, update: &Update, target: &Name) -> Handled<bool> {
    let (kinds, mut leads_on) = (LinkType::all(tx)?, false);
    tx.each(kinds.iter().filter(|kind| kind.propagates), |tx, kind| {
        let mut ripple = Ripple {
            update: update.clone(),
            sequence: 0,
            kind: kind.name.clone(),
            target: target.clone(),
            after: None,
        };
        if tx.first::<Link>(ripple.rest())?.is_none() {
            return Ok(());
        }
        (ripple.sequence, leads_on) = (tx.new_sequence(), true);
        tx.put(ripple);
        LinkType::update(tx, &kind.name, |kind| kind.pending += 1)
    })?;
    Ok(leads_on)
}

/// Does a slice. What comes before a miss stands.
pub(crate) fn propagate(tx: &mut Tx) -> Handled {
    let mut done = 0;
    while done < SLICE {
        let spread = |tx: &mut Tx| {
            Ripple::next(tx)?
                .map(|it| it.spread(tx, STRIDE))
                .transpose()
        };
        match tx.attempt(spread) {
            Ok(None) => return Ok(()),
            Ok(Some(work)) => done += work,
            Err(Stop::Miss) if done > 0 => break,
            Err(Stop::Miss) => {
                rehearse(tx);
                return Err(Stop::Miss);
            }
            Err(stop) => return Err(stop),
        }
    }
    tx.steps_left = tx.steps_left.saturating_sub(done);
    Due::schedule(tx, tx.now(), Errand::Propagate);
    Ok(())
}

/// Tries the next ripples, only so that their rows are in the same load.
fn rehearse(tx: &mut Tx) {
    let mut done = 0;
    for ripple in tx.page::<Ripple>(Ripple::TABLE.everything()) {
        let mark = tx.mark();
        done += ripple.spread(tx, REHEARSED).unwrap_or(1);
        tx.roll_back(mark);
        if done >= SLICE {
            return;
        }
    }
}

impl Ripple {
    fn next(tx: &mut Tx) -> Handled<Option<Arc<Self>>> {
        tx.first(Self::TABLE.everything())
    }

    fn rest(&self) -> Span {
        let links = Link::prefix(&self.target, Direction::In).text(&self.kind);
        let first = match &self.after {
            Some(last) => links.clone().text(&last.class).text(&last.id).end(),
            None => links.clone(),
        };
        links.span().starting_at(first)
    }

    /// Follows at most so many links, and gives the work that this took.
    fn spread(&self, tx: &mut Tx, most: usize) -> Handled<usize> {
        let kind = tx.get::<LinkType>(&*self.kind)?;
        if !kind.is_some_and(|kind| kind.propagates) || self.is_stopped_as_loop(tx)? {
            return self.end(tx).map(|()| 1);
        }
        let mut links = Vec::new();
        tx.scan::<Link>(self.rest(), |link| {
            links.push(link.clone());
            links.len() < most
        })?;
        let (mut work, mut last, mut reached) = (1, None, Vec::new());
        tx.each(&links, |tx, link| {
            if work < SLICE {
                (work, last) = (work + 1, Some(&link.other));
                if let Some(source) = self.source_of(tx, link)? {
                    work += source.fields.as_ref().map_or(0, |it| it.bytes()) / LINK_BYTES;
                    self.reach(tx, Arc::unwrap_or_clone(source))?;
                    reached.push(&link.other);
                }
            }
            Ok(())
        })?;
        self.count(tx, &reached)?;
        if links.len() < most && last == links.last().map(|link| &link.other) {
            self.end(tx)?;
        } else {
            tx.put(Self {
                after: last.cloned(),
                ..self.clone()
            });
        }
        Ok(work)
    }

    /// Unless the update is not for it, or has reached it already.
    fn source_of(&self, tx: &mut Tx, link: &Link) -> Handled<Option<Arc<Record>>> {
        let update = &self.update;
        if link.made > update.position || link.other == update.record {
            return Ok(None);
        }
        let (source, target) = (Record::find(tx, &link.other), Record::find(tx, &link.of));
        // The links of a record that was deleted go in slices, also when it has been created again.
        let is_linked = |end: &Arc<Record>| end.created < link.made;
        let (source, target) = (source?.filter(is_linked), target?.filter(is_linked));
        Ok(source.filter(|source| target.is_some() && source.reached_by != Some(update.position)))
    }

    fn reach(&self, tx: &mut Tx, mut record: Record) -> Handled {
        let update = &self.update;
        let link = Edge {
            kind: self.kind.clone(),
            target: self.target.clone(),
        };
        let event = OfRecord {
            via: Some(Box::new(Via {
                link,
                cause: update.position,
            })),
            ..record.event(tx, RecordChange::Update)?
        };
        record.latest = tx.descending(Some(self.lineage()), |tx| {
            log::append(tx, &update.source, Subject::Record(event))
        })?;
        record.reached_by = Some(update.position);
        if record.is_target {
            pass_on(tx, update, &record.name)?;
        }
        tx.put(record);
        Ok(())
    }

    fn lineage(&self) -> Lineage {
        let Update {
            lineage, position, ..
        } = self.update;
        Lineage {
            has_spread: true,
            ..lineage.unwrap_or(Lineage::beginning_at(position))
        }
    }

    /// The lineage of its update, if that is itself owed to a linked change. Only such an update can be part of a loop
    /// that multiplies.
    fn respread(&self) -> Option<Lineage> {
        self.update.lineage.filter(|lineage| lineage.has_spread)
    }

    /// One that has begun goes on to its end.
    fn is_stopped_as_loop(&self, tx: &mut Tx) -> Handled<bool> {
        let is_beginning = self.after.is_none() && self.target == self.update.record;
        let Some(lineage) = self.respread().filter(|_| is_beginning) else {
            return Ok(false);
        };
        let Some(failure) = lineage.excess(tx)? else {
            return Ok(false);
        };
        let what = format!(
            "the update of {} by {} was not passed on along the link {}",
            self.target, self.update.source, self.kind
        );
        hospital::admit_notice(tx, &what, failure, lineage).map(|_| true)
    }

    fn count(&self, tx: &mut Tx, reached: &[&Name]) -> Handled {
        let Some(last) = reached.last() else {
            return Ok(());
        };
        let (events, mut so_far) = (reached.len() as u64, 0);
        let slice = FanOut {
            cause: self.update.position,
            record: self.update.record.clone(),
            at: self.update.at,
            events,
            class: last.class.clone(),
        };
        LinkType::update(tx, &self.kind, |kind| so_far = kind.count(slice))?;
        let charged = self.respread().map_or(0, |_| events);
        self.lineage().count(tx, charged, so_far)
    }

    fn end(&self, tx: &mut Tx) -> Handled {
        tx.delete::<Self>(self.key());
        LinkType::update(tx, &self.kind, |kind| {
            kind.pending = kind.pending.saturating_sub(1)
        })
    }
}
