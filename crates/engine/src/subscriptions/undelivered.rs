//! Events on which a subscription failed. Each is a fault with a copy of the event, so that it pins nothing.

use minicbor::{Decode, Encode};

use super::Rule;
use super::facts::Facts;
use crate::data::{Content, Data, Key, Row, TableSpec, Text};
use crate::hospital::recovery::Mended;
use crate::hospital::{self, Failure, Kind};
use crate::log::Event;
use crate::rejection::{Handled, Rejection, Stop};
use crate::tx::Tx;

#[derive(Debug, Encode, Decode)]
pub(crate) struct Undelivered {
    #[n(0)]
    fault: i64,
    #[n(1)]
    subscription: Text,
    /// With all its values inline.
    #[n(2)]
    event: Event,
}

impl Row for Undelivered {
    const TABLE: &TableSpec = &TableSpec::by_id("undelivered").large();

    fn key(&self) -> Key {
        self.fault.into()
    }

    fn heap(&self) -> usize {
        self.event.heap()
    }
}

pub(super) fn raise(
    tx: &mut Tx,
    subscription: &Text,
    event: &Event,
    stop: Stop,
    after: Option<Mended>,
) -> Handled {
    let failure = match stop {
        Stop::Miss => return Err(Stop::Miss),
        Stop::Failed(failure) => failure,
        Stop::Rejected(rejection) => {
            Failure::new(Kind::System, rejection.code.as_str(), &rejection.detail)
        }
    };
    let mut event = event.clone();
    for content in event.contents_mut() {
        *content = Content::Inline(Data(content.read(tx)?));
    }
    let fault = hospital::admit_event(tx, subscription, &event, failure, after)?;
    tx.put(Undelivered {
        fault,
        subscription: subscription.clone(),
        event,
    });
    Ok(())
}

/// Offers the event to the subscription as it is defined now, out of turn. Its fault has just been closed.
pub(crate) fn retry(tx: &mut Tx, undelivered: &Undelivered, mended: Option<Mended>) -> Handled {
    let Undelivered {
        subscription,
        event,
        ..
    } = undelivered;
    let rule = tx.get::<Rule>(&**subscription)?;
    let rule =
        rule.ok_or_else(|| Rejection::no_such("subscription", format_args!("{subscription:?}")))?;
    let (parsed, mut facts) = (rule.parsed(), Facts::of(event));
    let outcome = tx.attempt(|tx| match parsed.matches(tx, &mut facts)? {
        true => parsed.action.perform(tx, subscription, &mut facts),
        false => Ok(()),
    });
    outcome.or_else(|stop| raise(tx, subscription, event, stop, mended))
}
