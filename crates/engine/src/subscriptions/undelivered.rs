//! Events on which a subscription failed. Each is a fault with a copy of the event, so that it pins nothing.

use minicbor::{Decode, Encode};

use super::Rule;
use super::facts::Facts;
use crate::data::{Claim, Content, Data, Key, Row, TableSpec, Text};
use crate::hospital::recovery::Mended;
use crate::hospital::{self, Failure, Fault, Kind};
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

impl Undelivered {
    /// Its fault is being closed.
    pub fn discard(tx: &mut Tx, fault: &Fault) -> Handled {
        let Some((subscription, _)) = &fault.event else {
            return Ok(());
        };
        tx.delete::<Self>(fault.id);
        if let Some(record) = &fault.business_key {
            let claim = Claim::failed_reminder(subscription, record);
            if Claim::holder(tx, &claim)? == Some(fault.id) {
                tx.delete::<Claim>(claim);
            }
        }
        Ok(())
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
    // Or a reminder would add a fault for the same record in each period.
    let claim =
        (event.reminder()).map(|(record, _)| Claim::failed_reminder(subscription, &record.id));
    if let Some(claim) = &claim
        && Claim::holder(tx, claim)?.is_some()
    {
        return Ok(());
    }
    let mut event = event.clone();
    for content in event.contents_mut() {
        *content = Content::Inline(Data(content.read(tx)?));
    }
    let fault = hospital::admit_event(tx, subscription, &event, failure, after)?;
    claim.iter().for_each(|claim| Claim::take(tx, claim, fault));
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
