//! Pauses and blackouts: what they cover, and the work that waits for their end.

mod blackouts;
mod parked;
mod pauses;
mod periods;

use std::sync::Arc;

use minicbor::{Decode, Encode};
use serde::{Deserialize, Serialize};
use weirgate_api::Scope;

pub use self::blackouts::MAX_BLACKOUTS;
pub(crate) use self::blackouts::{
    Blackout, blackouts, coming, define_blackout, delete_blackout, end_blackout, windows,
};
pub(crate) use self::parked::{Parked, park};
pub use self::pauses::Pause;
pub(crate) use self::pauses::{pause, pauses, resume};
pub(crate) use self::periods::{Periods, check as check_blackout};
use crate::data::{Key, Row, TableSpec, Text};
use crate::rejection::Handled;
use crate::tx::Tx;

/// The queue of a channel is this and the channel's name. Alerts must get out during a wide pause or blackout.
pub const CHANNEL_QUEUE_PREFIX: &str = "channel:";

/// What a pause or blackout covers.
#[derive(Debug, Clone, PartialEq, Encode, Decode, Serialize, Deserialize)]
pub enum Reach {
    #[n(0)]
    Everything,
    #[n(1)]
    Namespace,
    #[n(2)]
    Queue(#[n(0)] Text),
    #[n(3)]
    Process(#[n(0)] Text),
    #[n(4)]
    Schedule(#[n(0)] Text),
    #[n(5)]
    Subscription(#[n(0)] Text),
}

impl Reach {
    pub fn scope(&self) -> Scope {
        match self {
            Self::Everything => Scope::Everything,
            Self::Namespace => Scope::Namespace,
            Self::Queue(_) => Scope::Queue,
            Self::Process(_) => Scope::Process,
            Self::Schedule(_) => Scope::Schedule,
            Self::Subscription(_) => Scope::Subscription,
        }
    }

    pub fn name(&self) -> Option<&Text> {
        match self {
            Self::Everything | Self::Namespace => None,
            Self::Queue(name)
            | Self::Process(name)
            | Self::Schedule(name)
            | Self::Subscription(name) => Some(name),
        }
    }

    fn covers(&self, subject: &Self) -> bool {
        let is_channel =
            matches!(subject, Self::Queue(name) if name.starts_with(CHANNEL_QUEUE_PREFIX));
        self == subject || (self.name().is_none() && !is_channel)
    }
}

/// Every pause and blackout of the namespace, in one row, because each lease and timer looks at them all.
#[derive(Debug, Clone, Default, Encode, Decode)]
pub(crate) struct Holds {
    #[n(0)]
    pauses: Vec<Pause>,
    #[n(1)]
    blackouts: Vec<Blackout>,
}

impl Row for Holds {
    const TABLE: &TableSpec = &TableSpec::by_id("holds");

    fn key(&self) -> Key {
        0.into()
    }
}

impl Holds {
    fn copy(tx: &mut Tx) -> Handled<Self> {
        Ok(tx
            .get::<Self>(0)?
            .map(Arc::unwrap_or_clone)
            .unwrap_or_default())
    }

    fn save(self, tx: &mut Tx) {
        tx.put(self);
        tx.review_at = Some(tx.now());
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Hold {
    Pause(Pause),
    Blackout { name: Text, until: i64 },
}

/// Every pause and blackout that covers a queue, process or schedule now.
pub(crate) fn on(tx: &mut Tx, subject: &Reach) -> Handled<Vec<Hold>> {
    reaching(tx, |reach| reach.covers(subject))
}

/// Every pause and blackout that is on now.
pub(crate) fn all(tx: &mut Tx) -> Handled<Vec<Hold>> {
    reaching(tx, |_| true)
}

fn reaching(tx: &mut Tx, is_wanted: impl Fn(&Reach) -> bool) -> Handled<Vec<Hold>> {
    let (holds, now) = (tx.get::<Holds>(0)?, tx.now());
    let pauses = tx
        .pause_of_everything
        .iter()
        .chain(holds.iter().flat_map(|holds| &holds.pauses));
    let pauses = pauses.filter(|pause| pause.is_on(now) && is_wanted(&pause.reach));
    let mut found: Vec<_> = pauses.cloned().map(Hold::Pause).collect();
    for blackout in holds.iter().flat_map(|holds| &holds.blackouts) {
        if blackout.reaches.iter().any(&is_wanted)
            && let Some(window) = blackout.window(tx)?.filter(|window| window.from <= now)
        {
            found.push(Hold::Blackout {
                name: blackout.name.clone(),
                until: window.to,
            });
        }
    }
    Ok(found)
}

/// Brings the holds up to the present, and lets go of the work that they no longer cover.
///
/// It runs on opening, after each change, and when a hold begins or ends. So no wake-up has to be stored.
pub(crate) fn review(tx: &mut Tx) -> Handled {
    let mut holds = Holds::copy(tx)?;
    let has_changed = pauses::drop_expired(tx, &mut holds) | blackouts::advance(tx, &mut holds)?;
    let now = tx.now();
    let ends = tx
        .pause_of_everything
        .iter()
        .chain(&holds.pauses)
        .filter_map(|pause| pause.until);
    let edges = holds
        .blackouts
        .iter()
        .filter_map(|blackout| blackout.next)
        .flat_map(|window| [window.from, window.to]);
    let next = ends.chain(edges).filter(|at| *at > now).min();
    if has_changed {
        tx.put(holds);
    }
    let is_done = parked::release_a_slice(tx)?;
    tx.review_at = if is_done { next } else { Some(now) };
    tx.stirred.extend(tx.waiters.topics());
    Ok(())
}
