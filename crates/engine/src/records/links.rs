//! Links between records. Each is a row at both of its ends, and an event of its source.

use std::collections::BTreeSet;
use std::sync::Arc;

use minicbor::{Decode, Encode};
use weirgate_api::{RecordChange, RecordWrite};

use super::writing::no_such;
use super::{Name, Record};
use crate::data::{Key, Packed, Row, TableSpec, Text};
use crate::due::{Due, Errand};
use crate::limits;
use crate::log::{Edge, Log};
use crate::rejection::{Code, Handled, Rejection};
use crate::tx::Tx;

/// The most links that one write names or replaces, and that criteria or an action follow.
pub(crate) const MAX_FOLLOWED: usize = 1000;
const SLICE: usize = 250;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Encode, Decode)]
#[cbor(index_only)]
pub enum Direction {
    /// The other record is the target.
    #[n(0)]
    Out,
    #[n(1)]
    In,
}

#[derive(Debug, Clone, Encode, Decode)]
pub struct Link {
    #[n(0)]
    pub of: Name,
    #[n(1)]
    pub direction: Direction,
    #[n(2)]
    pub kind: Text,
    #[n(3)]
    pub other: Name,
    /// The position of its event.
    #[n(4)]
    pub made: i64,
}

impl Link {
    /// With a type appended, the links of that type.
    pub fn prefix(of: &Name, direction: Direction) -> Packed {
        of.packed().tag(direction as u8)
    }

    fn key_of(of: &Name, direction: Direction, kind: &str, other: &Name) -> Key {
        Self::prefix(of, direction)
            .text(kind)
            .text(&other.class)
            .text(&other.id)
            .into()
    }

    fn reversed(&self) -> Self {
        let direction = match self.direction {
            Direction::Out => Direction::In,
            Direction::In => Direction::Out,
        };
        Self {
            of: self.other.clone(),
            direction,
            other: self.of.clone(),
            ..self.clone()
        }
    }
}

impl Row for Link {
    const TABLE: &TableSpec = &TableSpec::packed("links");

    fn key(&self) -> Key {
        Self::key_of(&self.of, self.direction, &self.kind, &self.other)
    }

    fn heap(&self) -> usize {
        160 + 2 * (self.of.id.len() + self.other.id.len())
    }
}

/// Says whether the write is about links at all.
pub(super) fn check(write: &RecordWrite) -> Result<bool, Rejection> {
    let mut count = 0;
    for (kind, targets) in [&write.links, &write.link, &write.unlink]
        .into_iter()
        .flatten()
    {
        limits::name("the link's type", kind)?;
        count += targets.len().max(1);
        limits::at_most("the write", count, MAX_FOLLOWED, "links")?;
        for target in targets {
            limits::name("the linked record's class", &target.class)?;
            limits::name("the linked record's id", &target.id)?;
        }
    }
    Ok(count > 0)
}

/// The first `most` records that are linked so, in the order of their names.
pub(crate) fn neighbours(
    tx: &mut Tx,
    of: &Name,
    direction: Direction,
    kind: &str,
    most: usize,
) -> Handled<Vec<Name>> {
    let mut others = Vec::new();
    if tx
        .get::<Record>(of.packed())?
        .is_some_and(|record| record.has_links)
    {
        tx.scan::<Link>(Link::prefix(of, direction).text(kind).span(), |link| {
            others.push(link.other.clone());
            others.len() < most
        })?;
    }
    Ok(others)
}

pub(super) fn write(
    tx: &mut Tx,
    record: Arc<Record>,
    write: &RecordWrite,
    source: &Text,
) -> Handled<Arc<Record>> {
    let edges = |links: &'_ weirgate_api::Links| -> Vec<_> {
        let edge = |kind: &str, target| Edge {
            kind: kind.into(),
            target: Name::from(target),
        };
        links
            .iter()
            .flat_map(|(kind, targets)| targets.iter().map(move |target| edge(kind, target)))
            .collect()
    };
    let (name, mut removed) = (&record.name, edges(&write.unlink));
    tx.each(&write.links, |tx, (kind, targets)| {
        let (kept, present) = (BTreeSet::from_iter(targets.iter().map(Name::from)), neighbours(tx, name, Direction::Out, kind, MAX_FOLLOWED + 1)?);
        if present.len() + removed.len() > MAX_FOLLOWED {
            let detail = format!("record {name} has over {MAX_FOLLOWED} such links, too many to replace at once; use link and unlink");
            return Err(Code::TooLarge.because(detail).into());
        }
        let gone = present.into_iter().filter(|target| !kept.contains(target));
        removed.extend(gone.map(|target| Edge { kind: kind.as_str().into(), target }));
        Ok(())
    })?;
    let added = [edges(&write.links), edges(&write.link)].concat();
    if removed.is_empty() && added.is_empty() {
        return Ok(record);
    }
    tx.each(removed, |tx, edge| remove(tx, name, edge, source))?;
    tx.each(added, |tx, edge| add(tx, name, edge, source))?;
    tx.require(name.packed())
}

fn find(tx: &mut Tx, from: &Name, edge: &Edge) -> Handled<Option<Arc<Link>>> {
    match tx.require::<Record>(from.packed())?.has_links {
        true => tx.get(Link::key_of(from, Direction::Out, &edge.kind, &edge.target)),
        false => Ok(None),
    }
}

fn add(tx: &mut Tx, from: &Name, edge: Edge, source: &Text) -> Handled {
    let (present, target) = (find(tx, from, &edge), Record::find(tx, &edge.target));
    let (present, target) = (present?, target?.ok_or_else(|| no_such(&edge.target))?);
    // An older link is still to be removed, if one of its ends was deleted and has been created again.
    let created = target
        .created
        .max(tx.require::<Record>(from.packed())?.created);
    if present.as_ref().is_some_and(|link| link.made > created) {
        return Ok(());
    }
    if !target.is_target {
        tx.put(Record {
            is_target: true,
            has_links: true,
            ..(*target).clone()
        });
    }
    let made = Log::of(tx)?.head + 1;
    let link = Link {
        of: from.clone(),
        direction: Direction::Out,
        kind: edge.kind.clone(),
        other: edge.target.clone(),
        made,
    };
    if present.is_some() {
        tx.get::<Link>(link.reversed().key())?;
    }
    tx.put(link.reversed());
    tx.put(link);
    let record = Record {
        has_links: true,
        ..(*tx.require::<Record>(from.packed())?).clone()
    };
    record
        .announce(tx, source, RecordChange::Link, None, Some(edge))
        .map(drop)
}

fn remove(tx: &mut Tx, from: &Name, edge: Edge, source: &Text) -> Handled {
    find(tx, from, &edge)?.map_or(Ok(()), |link| cut(tx, &link, source))
}

/// `link` is the row at its source.
fn cut(tx: &mut Tx, link: &Link, source: &Text) -> Handled {
    tx.delete::<Link>(link.key());
    tx.delete::<Link>(link.reversed().key());
    let Some(record) = Record::find(tx, &link.of)? else {
        return Ok(());
    };
    let edge = Edge {
        kind: link.kind.clone(),
        target: link.other.clone(),
    };
    Arc::unwrap_or_clone(record)
        .announce(tx, source, RecordChange::Unlink, None, Some(edge))
        .map(drop)
}

/// The links of a deleted record go in slices, after the subscriptions that are caught up have seen the delete.
pub(super) fn plan_severing(tx: &mut Tx, record: &Record, source: &Text) {
    let errand = Errand::Sever {
        record: record.name.clone(),
        before: record.latest,
        source: source.clone(),
    };
    Due::schedule(tx, tx.now(), errand);
}

/// Removes a slice of the links that the record had before this position.
pub(crate) fn sever(tx: &mut Tx, record: &Name, before: i64, source: &Text) -> Handled {
    let mut links = Vec::new();
    tx.scan::<Link>(record.packed().span(), |link| {
        links.extend((link.made < before).then(|| link.clone()));
        links.len() < SLICE
    })?;
    if links.len() == SLICE {
        Due::schedule(
            tx,
            tx.now(),
            Errand::Sever {
                record: record.clone(),
                before,
                source: source.clone(),
            },
        );
    }
    tx.each(links, |tx, link| match link.direction {
        // A link to itself has both its rows here.
        _ if tx.get::<Link>(link.key())?.is_none() => Ok(()),
        Direction::Out => cut(tx, &link, source),
        Direction::In => cut(tx, &link.reversed(), source),
    })
}
