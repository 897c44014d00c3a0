//! The types of links that have a definition, and the counts of their fan-out.

use std::sync::Arc;

use minicbor::{Decode, Encode};
use weirgate_api::LinkDefinition;

use super::Name;
use crate::data::{Key, Row, TableSpec, Text};
use crate::rejection::{Code, Handled};
use crate::tx::Tx;

/// An update of a target looks at each.
const MAX_LINK_TYPES: usize = 100;
/// So many events from one update are worth telling.
const LARGE: u64 = 1000;

#[derive(Debug, Clone, Default, Encode, Decode)]
pub(crate) struct LinkType {
    #[n(0)]
    pub name: Text,
    #[n(1)]
    pub propagates: bool,
    #[n(2)]
    pub updates: u64,
    #[n(3)]
    pub events: u64,
    /// Its ripples.
    #[n(4)]
    pub pending: u64,
    #[n(5)]
    latest: Option<FanOut>,
    #[n(6)]
    pub largest: Option<FanOut>,
    #[n(7)]
    pub last_large: Option<FanOut>,
}

#[derive(Debug, Clone, Encode, Decode)]
pub(crate) struct FanOut {
    /// The position of the update.
    #[n(0)]
    pub cause: i64,
    #[n(1)]
    pub record: Name,
    #[n(2)]
    pub at: i64,
    #[n(3)]
    pub events: u64,
    /// That of the latest source.
    #[n(4)]
    pub class: Text,
}

impl Row for LinkType {
    const TABLE: &TableSpec = &TableSpec::packed("link_types");

    fn key(&self) -> Key {
        (*self.name).into()
    }
}

impl LinkType {
    pub fn all(tx: &mut Tx) -> Handled<Vec<Arc<Self>>> {
        tx.all(Self::TABLE.everything())
    }

    pub fn define(tx: &mut Tx, name: &str, definition: &LinkDefinition) -> Handled {
        let before = tx.get::<Self>(name)?;
        if before.is_none() && Self::all(tx)?.len() >= MAX_LINK_TYPES {
            let detail = format!(
                "a namespace defines at most {MAX_LINK_TYPES} types of links; those that do not propagate need no definition"
            );
            return Err(Code::TooLarge.because(detail).into());
        }
        tx.put(Self {
            name: name.into(),
            propagates: definition.propagate.unwrap_or(false),
            ..before.map(Arc::unwrap_or_clone).unwrap_or_default()
        });
        Ok(())
    }

    /// The links stay, and propagate no more.
    pub fn undefine(tx: &mut Tx, name: &str) -> Handled {
        tx.delete::<Self>(name);
        Ok(())
    }

    /// It may have been deleted.
    pub(super) fn update(tx: &mut Tx, name: &str, change: impl FnOnce(&mut Self)) -> Handled {
        if let Some(mut kind) = tx.get::<Self>(name)?.map(Arc::unwrap_or_clone) {
            change(&mut kind);
            tx.put(kind);
        }
        Ok(())
    }

    /// Adds a slice of an update's events, and gives how many that update has had so far.
    pub(super) fn count(&mut self, mut slice: FanOut) -> u64 {
        self.events += slice.events;
        match self.latest.as_ref().filter(|it| it.cause == slice.cause) {
            Some(earlier) => slice.events += earlier.events,
            None => self.updates += 1,
        }
        if slice.events >= LARGE {
            self.last_large = Some(slice.clone());
        }
        if slice.events > self.largest.as_ref().map_or(0, |it| it.events) {
            self.largest = Some(slice.clone());
        }
        self.latest.insert(slice).events
    }
}
