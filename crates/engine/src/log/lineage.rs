//! How an event descends from one that came from outside, and the limits by which loops end.

use std::sync::Arc;

use minicbor::{Decode, Encode};

use super::Event;
use crate::hospital::{Failure, Kind};
use crate::rejection::{Handled, Stop};
use crate::tx::Tx;

/// How many times in a row an action may append an event that sets off the next action.
pub const MAX_DEPTH: u8 = 32;
/// Loops that branch would swell long before that depth. So one event may have only so many descendants beyond
/// [`SHALLOW`], and [`MAX_DEPTH`] more for each record of the largest linked change that it has led to.
const MAX_DESCENDANTS: u64 = 10_000;
const SHALLOW: u8 = 2;

#[derive(Debug, Clone, Copy, Encode, Decode)]
pub struct Lineage {
    #[n(0)]
    pub origin: i64,
    #[n(1)]
    pub depth: u8,
    /// A linked change is part of it.
    #[n(2)]
    pub(crate) has_spread: bool,
    /// How many faults have led to it, each through a subscription to the one before.
    #[n(3)]
    pub(crate) faults: u8,
}

impl Lineage {
    pub(crate) fn beginning_at(origin: i64) -> Self {
        Self {
            origin,
            depth: 0,
            has_spread: false,
            faults: 0,
        }
    }

    /// Counts one more descendant, or fails if that is one too many.
    pub(crate) fn extend(self, tx: &mut Tx) -> Handled {
        if self.depth <= SHALLOW {
            return Ok(());
        }
        match self.excess(tx)? {
            Some(failure) => Err(Stop::Failed(failure)),
            None => self.count(tx, 1, 0),
        }
    }

    /// The limit that it has reached, if any.
    pub(crate) fn excess(self, tx: &mut Tx) -> Handled<Option<Failure>> {
        let allowed = |first: &Event| MAX_DESCENDANTS + u64::from(MAX_DEPTH) * first.fan_out;
        let limit = match tx.get::<Event>(self.origin)? {
            _ if self.depth > MAX_DEPTH => format!("a depth of {MAX_DEPTH}"),
            Some(first) if first.descendants >= allowed(&first) => {
                format!("{} further events", allowed(&first))
            }
            _ => return Ok(None),
        };
        let message = format!(
            "subscriptions feed themselves: event {} has led to {limit}; make the criteria exclude what the action writes",
            self.origin
        );
        Ok(Some(Failure::new(
            Kind::System,
            "SUBSCRIPTION_LOOP",
            &message,
        )))
    }

    pub(crate) fn count(self, tx: &mut Tx, descendants: u64, fan_out: u64) -> Handled {
        if let Some(mut first) = tx.get::<Event>(self.origin)?.map(Arc::unwrap_or_clone) {
            first.descendants += descendants;
            first.fan_out = first.fan_out.max(fan_out);
            tx.put(first);
        }
        Ok(())
    }
}

impl Tx {
    /// Runs `handler` whole or not at all. The events that it appends have this lineage.
    pub fn descending<T>(
        &mut self,
        lineage: Option<Lineage>,
        handler: impl FnOnce(&mut Self) -> Handled<T>,
    ) -> Handled<T> {
        let outer = std::mem::replace(&mut self.lineage, lineage);
        let outcome = self.attempt(handler);
        self.lineage = outer;
        outcome
    }
}
