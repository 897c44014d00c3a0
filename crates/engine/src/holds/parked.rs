//! Work of a process or schedule that came up during a hold. It is put aside then, so that a hold costs nothing at once.

use minicbor::{Decode, Encode};

use super::Reach;
use crate::data::{Key, Packed, Row, TableSpec};
use crate::due::{Due, Errand};
use crate::rejection::Handled;
use crate::tx::Tx;

const SLICE: usize = 1024;

#[derive(Debug, Encode, Decode)]
pub(crate) struct Parked {
    #[n(0)]
    owner: Reach,
    #[n(1)]
    sequence: i64,
    #[n(2)]
    errand: Errand,
}

fn prefix(owner: &Reach) -> Packed {
    Packed::new()
        .text(owner.scope().as_str())
        .text(owner.name().map_or("", |name| name))
}

impl Row for Parked {
    const TABLE: &TableSpec = &TableSpec::packed("parked");

    fn key(&self) -> Key {
        prefix(&self.owner).int(self.sequence).into()
    }

    fn heap(&self) -> usize {
        160
    }
}

/// If a hold covers `owner`, keeps the errand until none does, and says so. By then the errand may no longer apply.
pub(crate) fn park(tx: &mut Tx, owner: Reach, errand: impl FnOnce() -> Errand) -> Handled<bool> {
    if super::on(tx, &owner)?.is_empty() {
        return Ok(false);
    }
    let sequence = tx.new_sequence();
    tx.put(Parked {
        owner,
        sequence,
        errand: errand(),
    });
    Ok(true)
}

/// Makes due what no hold covers any more. Says whether that was all of it.
pub(super) fn release_a_slice(tx: &mut Tx) -> Handled<bool> {
    let (mut rest, mut freed) = (Parked::TABLE.everything(), Vec::new());
    while freed.len() < SLICE
        && let Some(first) = tx.first::<Parked>(rest.clone())?
    {
        if super::on(tx, &first.owner)?.is_empty() {
            tx.scan::<Parked>(prefix(&first.owner).span(), |parked| {
                freed.push(parked.clone());
                freed.len() < SLICE
            })?;
        }
        rest = rest.starting_at(prefix(&first.owner).end());
    }
    for parked in &freed {
        tx.delete::<Parked>(parked.key());
        Due::schedule(tx, tx.now(), parked.errand.clone());
    }
    Ok(freed.len() < SLICE)
}
