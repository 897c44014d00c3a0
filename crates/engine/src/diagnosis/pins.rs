//! Subscriptions that keep the log from being trimmed.

use weirgate_api::Cause;

use super::wording::{cause, length, word};
use crate::data::Claim;
use crate::log::{Event, Log};
use crate::rejection::Handled;
use crate::tx::Tx;

const SEEN_PINS: usize = 20;

/// The slowest of those that have not read an event which is past the log's retention.
pub(super) fn overdue(tx: &mut Tx) -> Handled<Vec<Cause>> {
    let (mut pins, mut causes) = (Vec::new(), Vec::new());
    tx.scan::<Claim>(Claim::pins().span(), |pin| {
        pins.push((pin.pinner(), pin.holder));
        pins.len() < SEEN_PINS
    })?;
    tx.each(pins, |tx, (name, mark)| {
        causes.extend(overdue_at(tx, &name, mark)?);
        Ok(())
    })?;
    Ok(causes)
}

/// Of one subscription, with this watermark.
pub(super) fn overdue_at(tx: &mut Tx, name: &str, mark: i64) -> Handled<Option<Cause>> {
    let (held, retention) = (Log::of(tx)?.head - mark, tx.purge.rules.log_retention);
    let oldest = tx.get::<Event>(mark + 1)?;
    let age = oldest.map_or(0, |oldest| tx.now() - oldest.at);
    Ok((age > retention.millis()).then(|| {
        let (name, age) = (word(name), length(age));
        let events = if held == 1 { "event" } else { "events" };
        let detail = format!(
            "it holds {held} unread {events} in the log; the oldest is {age} old, and the log's retention is {retention}"
        );
        Cause {
            about: format!("subscription {name}"),
            ..cause("log_pinned", detail, format!("subscriptions show {name}"), None)
        }
    }))
}
