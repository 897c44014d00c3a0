//! How many steps sit on each element.

use std::sync::Arc;

use minicbor::{Decode, Encode};

use super::Instance;
use crate::data::{Key, Packed, Row, Span, TableSpec, Text};
use crate::rejection::Handled;
use crate::tx::Tx;

/// It stays at 0, so that the next step finds it cached.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Occupancy {
    #[n(0)]
    pub process: Text,
    #[n(1)]
    pub version: u32,
    #[n(2)]
    pub element: Text,
    #[n(3)]
    pub steps: u64,
    /// The ids of their instances lie between these two, which spares the steps an index.
    #[n(4)]
    pub oldest: i64,
    #[n(5)]
    pub newest: i64,
}

impl Occupancy {
    pub fn span_of(process: &str, version: Option<u32>) -> Span {
        let process = Packed::new().text(process);
        match version {
            Some(version) => process.int(version.into()).span(),
            None => process.span(),
        }
    }

    fn key_of(process: &str, version: u32, element: &str) -> Key {
        let version = Packed::new().text(process).int(version.into());
        version.text(element).into()
    }
}

impl Row for Occupancy {
    const TABLE: &TableSpec = &TableSpec::packed("occupancies");

    fn key(&self) -> Key {
        Self::key_of(&self.process, self.version, &self.element)
    }
}

/// Counts the steps that a run has stored (1) and deleted (-1), which are those of `tx.occupants` from `first` on.
pub(super) fn count(tx: &mut Tx, instance: &Instance, first: usize) -> Handled {
    let mut moves = tx.occupants.split_off(first);
    moves.sort_unstable();
    tx.each(moves.chunk_by(|a, b| a.0 == b.0), |tx, moves| {
        let (element, change) = (&moves[0].0, moves.iter().map(|(_, change)| change).sum());
        if change == 0 {
            return Ok(());
        }
        let key = Occupancy::key_of(&instance.process, instance.version, element);
        let stored = tx.get::<Occupancy>(key).inspect_err(|_| {
            let of_version = Occupancy::span_of(&instance.process, Some(instance.version));
            tx.read_ahead::<Occupancy>(of_version);
        })?;
        let occupied = stored.filter(|stored| stored.steps > 0);
        let mut occupancy = occupied.map_or_else(
            || Occupancy {
                process: instance.process.clone(),
                version: instance.version,
                element: element.clone(),
                steps: 0,
                oldest: instance.id,
                newest: instance.id,
            },
            Arc::unwrap_or_clone,
        );
        let steps = occupancy.steps.checked_add_signed(change);
        occupancy.steps = steps.expect("a step is counted");
        occupancy.oldest = occupancy.oldest.min(instance.id);
        occupancy.newest = occupancy.newest.max(instance.id);
        tx.put(occupancy);
        Ok(())
    })
}
