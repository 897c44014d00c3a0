//! Subscriptions: rules that act on the events of the log, each exactly once and in order.
//!
//! Those that are caught up share one watermark. The dispatcher moves it, and finds through an index the few that an
//! event concerns, so a rule that does not match costs nothing. One that cannot act now drops out, reads on by itself
//! from its own watermark, and joins again when it has caught up.

mod action;
mod control;
mod cursor;
mod facts;
mod index;
pub(crate) mod lag;
mod notifying;
mod reading;
mod reminders;
mod rule;
mod template;
mod trial;
mod undelivered;

use weirgate_api::{SubscriptionDefinition, Time};

pub(crate) use self::action::Lack;
pub use self::control::Control;
pub use self::cursor::{Cursor, Run};
pub(crate) use self::index::{Listener, Topic};
pub(crate) use self::reading::{catch_up, dispatch};
pub use self::reminders::Round;
pub(crate) use self::rule::{Rule, check, fits};
pub(crate) use self::trial::try_slice;
pub(crate) use self::undelivered::{Undelivered, retry};
use crate::data::{Data, Text};
use crate::holds::{self, Reach};
use crate::log::{self, Log};
use crate::rejection::{Code, Handled, Rejection};
use crate::tx::Tx;

/// Where a subscription begins, or is moved to.
#[derive(Debug, Clone, Copy)]
pub enum Point {
    Now,
    Beginning,
    Time(Time),
}

impl std::str::FromStr for Point {
    type Err = Rejection;

    fn from_str(text: &str) -> Result<Self, Rejection> {
        match text {
            "now" => Ok(Self::Now),
            "beginning" => Ok(Self::Beginning),
            _ => text
                .parse()
                .map(|time| Self::Time(Time(time)))
                .map_err(|_| {
                    Code::InvalidArgument.because(format!(
                        "{text:.40?} is not \"now\", \"beginning\" or a time in RFC 3339"
                    ))
                }),
        }
    }
}

impl Point {
    /// The position of the last event before it.
    pub(crate) fn watermark(self, tx: &mut Tx) -> Handled<i64> {
        match self {
            Self::Now => Ok(Log::of(tx)?.head),
            Self::Beginning => Ok(Log::of(tx)?.groomed),
            Self::Time(time) => log::position_before(tx, time.millis()),
        }
    }
}

/// An edit keeps the watermark.
pub(crate) fn define(tx: &mut Tx, name: &str, definition: &SubscriptionDefinition) -> Handled {
    let (before, cursor) = (tx.get::<Rule>(name), Cursor::copy(tx, name));
    let cursor = match (before?, cursor?) {
        (Some(before), Some(cursor)) => {
            index::remove(tx, &before)?;
            cursor
        }
        _ => {
            let from: Point = definition.from.as_deref().unwrap_or("now").parse()?;
            Cursor::new(name.into(), from.watermark(tx)?)
        }
    };
    let stated = Data(weirgate_api::Json::of(definition).expect("a definition is JSON"));
    let rule = Rule::new(name.into(), stated);
    index::add(tx, rule)?;
    cursor.follow(tx, definition)
}

/// Its open faults stay, to be aborted.
pub(crate) fn delete(tx: &mut Tx, name: &str, by: &Text) -> Handled {
    holds::resume(
        tx,
        &Reach::Subscription(name.into()),
        &Some("it was deleted".into()),
        by,
    )?;
    let rule = tx.require::<Rule>(name)?;
    index::remove(tx, &rule)?;
    tx.delete::<Rule>(name);
    Cursor::copy(tx, name)?
        .expect("a rule has its cursor")
        .delete(tx)
}
