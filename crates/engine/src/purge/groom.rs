//! Trimming the log behind both its retention and the slowest watermark.

use super::Owner;
use crate::data::{AnyTable, Cached, Claim, Span};
use crate::log::{Event, Log, Subject};
use crate::records::{Link, Record};
use crate::rejection::{Handled, Stop};
use crate::tx::Tx;

/// The most events that are asked for at once.
const LOAD_EVENTS: usize = 2048;
/// Few are, while the oldest may not even be due.
const PEEK_EVENTS: usize = 16;

/// Removes a slice of the oldest events. What comes before a missed row stands.
///
/// A log that is empty or held back gets no plan. Only a write changes that, and each batch that has one looks again.
pub(super) fn groom(tx: &mut Tx) -> Handled {
    let (log, now) = (Log::of(tx)?, tx.now());
    let last = last_read_by_all(tx, &log)?;
    let retention = tx.purge.rules.log_retention.millis();
    let is_open = tx.purge.rules.opens(now) == now;
    let (mut groomed, mut room) = (log.groomed, tx.purge.room);
    let (mut expiry, mut missed) = (None, false);
    for position in log.groomed + 1..=last {
        let event = match tx.require::<Event>(position) {
            Err(Stop::Miss) => {
                let most = match position == log.groomed + 1 {
                    true => PEEK_EVENTS,
                    false => LOAD_EVENTS,
                };
                Event::table(&mut tx.tables).want(Span::new(position, last), most);
                missed = true;
                break;
            }
            event => event?,
        };
        if room == 0 || !is_open || event.at + retention > now {
            expiry = Some(event.at + retention);
            break;
        }
        room -= 1;
        let mark = tx.mark();
        match remove(tx, &event) {
            Err(Stop::Miss) => missed = true,
            Err(stop) => return Err(stop),
            // After a miss, the events are only looked at, so that their rows load together.
            Ok(true) if missed => tx.roll_back(mark),
            Ok(true) => groomed = position,
            Ok(false) => break,
        }
    }
    if groomed > log.groomed {
        Log::update(tx, |log| log.groomed = groomed)?;
        tx.purge.room -= (groomed - log.groomed) as usize;
    }
    match missed {
        true => tx.purge.missed = true,
        false => tx.purge.plan(&Owner::Log, expiry, now),
    }
    Ok(())
}

fn last_read_by_all(tx: &mut Tx, log: &Log) -> Handled<i64> {
    if log.groomed == log.dispatched {
        return Ok(log.groomed);
    }
    let slowest = tx.first::<Claim>(Claim::pins().span())?;
    Ok(slowest.map_or(log.dispatched, |pin| pin.holder.min(log.dispatched)))
}

/// It reads before it writes. False if the event has to stay for now.
fn remove(tx: &mut Tx, event: &Event) -> Handled<bool> {
    match &event.subject {
        Subject::Published(published) => {
            if let Some(id) = &published.id {
                tx.delete::<Claim>(Claim::event_id(&event.source, id));
            }
        }
        Subject::Record(change) if change.after.is_none() => {
            let key = change.name.packed();
            let row = tx.get::<Record>(key.clone())?;
            if let Some(deleted) =
                row.filter(|row| row.fields.is_none() && row.latest == event.position)
            {
                // Only this row would tell a new record of its name about the links that are still to be severed.
                if deleted.has_links && tx.first::<Link>(key.clone().span())?.is_some() {
                    return Ok(false);
                }
                tx.delete::<Record>(key);
            }
        }
        Subject::Record(_) => {}
    }
    event.contents().for_each(|content| content.discard(tx));
    tx.delete::<Event>(event.position);
    Ok(true)
}
