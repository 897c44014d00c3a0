//! Going through the log: the dispatcher for all that are live, and each of the others for itself.

use super::facts::Facts;
use super::{Cursor, Rule, index, reminders, undelivered};
use crate::data::{AnyTable, Cached, Span, Text};
use crate::due::Errand;
use crate::holds::{self, Reach};
use crate::log::{Event, Log};
use crate::rejection::{Handled, Stop};
use crate::tx::Tx;

/// A slice ends after so many events, or steps of evaluation, or bytes written.
const SLICE_EVENTS: i64 = 4096;
pub(super) const SLICE_STEPS: u64 = 400_000;
pub(super) const SLICE_BYTES: usize = 4 << 20;
/// So many steps of evaluation count as one step of a process, against the share that due work has in a batch.
pub(super) const STEPS_PER_SHARE: u64 = 32;
/// How often a subscription that lacks room, a process or a channel looks again.
const PATIENCE_MS: i64 = 250;

/// Moves the shared watermark by a slice.
pub(crate) fn dispatch(tx: &mut Tx) -> Handled {
    let Log {
        dispatched, head, ..
    } = Log::of(tx)?;
    let reached = walk(tx, dispatched, head, |tx, facts| {
        let names = index::candidates(tx, facts)?;
        tx.each(names, |tx, name| offer_live(tx, &name, facts))?;
        Ok(true)
    })?;
    Log::update(tx, |log| log.dispatched = reached).map(drop)
}

fn offer_live(tx: &mut Tx, name: &str, facts: &mut Facts) -> Handled {
    let (cursor, rule) = (tx.require::<Cursor>(name), tx.require::<Rule>(name));
    let (cursor, rule) = (cursor?, rule?);
    if cursor.is_live && cursor.mark < facts.event.position {
        offer(tx, &rule, facts)?;
    }
    Ok(())
}

/// It may be woken without need, such as at the end of a hold.
pub(crate) fn catch_up(tx: &mut Tx, name: &Text) -> Handled {
    let (cursor, rule, log) = (
        tx.get::<Cursor>(&**name),
        tx.get::<Rule>(&**name),
        Log::of(tx),
    );
    let Some((cursor, rule)) = cursor?
        .filter(|cursor| cursor.is_enabled && (!cursor.is_live || cursor.round.is_some()))
        .zip(rule?)
    else {
        return Ok(());
    };
    if cursor.round.is_some() {
        return reminders::remind(tx, &rule, &cursor);
    }
    let mut is_barred = false;
    let reached = walk(tx, cursor.mark, log?.dispatched, |tx, facts| {
        let goes_on = offer(tx, &rule, facts)?;
        is_barred |= !goes_on && !facts.is_rehearsal;
        Ok(goes_on)
    })?;
    match is_barred {
        true => Ok(()),
        false => Cursor::copy(tx, name)?
            .expect("it was just read")
            .read_on(tx, reached),
    }
}

/// Shows `visit` a slice of the events after one position and up to another, until it returns false. Gives the position
/// up to which it returned true.
///
/// What comes before a miss stands. The events after it are only rehearsed, so that their rows load together.
pub(super) fn walk(
    tx: &mut Tx,
    after: i64,
    last: i64,
    mut visit: impl FnMut(&mut Tx, &mut Facts) -> Handled<bool>,
) -> Handled<i64> {
    let (end, full) = (last.min(after + SLICE_EVENTS), tx.written + SLICE_BYTES);
    let (mut reached, mut steps, mut before_miss) = (after, 0, None);
    for position in after + 1..=end {
        let Some(event) = event_at(tx, position, last)? else {
            before_miss.get_or_insert_with(|| tx.mark());
            break;
        };
        let (mut facts, mark) = (Facts::of(&event), tx.mark());
        facts.is_rehearsal = before_miss.is_some();
        let outcome = tx.attempt(|tx| visit(tx, &mut facts));
        steps += 8 + facts.steps;
        match outcome {
            Err(Stop::Miss) => drop(before_miss.get_or_insert(mark)),
            Ok(true) if before_miss.is_some() => {}
            Ok(true) => reached = position,
            Err(stop) if before_miss.is_none() => return Err(stop),
            Ok(false) | Err(_) => break,
        }
        if steps > SLICE_STEPS || tx.written > full || tx.steps_left == 0 {
            break;
        }
    }
    match before_miss {
        Some(_) if reached == after => return Err(Stop::Miss),
        Some(mark) => tx.roll_back(mark),
        None if reached == end && end < last => drop(event_at(tx, end + 1, last)),
        None => {}
    }
    tx.steps_left = tx
        .steps_left
        .saturating_sub((steps / STEPS_PER_SHARE) as usize);
    Ok(reached)
}

/// `None` if it is not cached. A slice from it on is then in the next load.
fn event_at(tx: &mut Tx, position: i64, last: i64) -> Handled<Option<std::sync::Arc<Event>>> {
    match tx.require::<Event>(position) {
        Err(Stop::Miss) => {
            Event::table(&mut tx.tables).want(Span::new(position, last), SLICE_EVENTS as usize);
            Ok(None)
        }
        found => found.map(Some),
    }
}

/// False if the event matches and something bars the action. The subscription then waits just before it.
pub(super) fn offer(tx: &mut Tx, rule: &Rule, facts: &mut Facts) -> Handled<bool> {
    let (parsed, position) = (rule.parsed(), facts.event.position);
    if parsed.action.is_echo(tx, &rule.name, facts)? {
        return Ok(true);
    }
    let matched = match tx.attempt(|tx| parsed.matches(tx, facts)) {
        Ok(false) => return Ok(true),
        Err(Stop::Miss) => return Err(Stop::Miss),
        other => other.map(drop),
    };
    let (mut cursor, now) = (
        Cursor::copy(tx, &rule.name)?.expect("a rule has its cursor"),
        tx.now(),
    );
    let errand = || Errand::ReadOn {
        subscription: rule.name.clone(),
    };
    if holds::park(tx, Reach::Subscription(rule.name.clone()), errand)? {
        return cursor.wait(tx, position - 1, None).map(|()| false);
    }
    if matched.is_ok() {
        let lacking = parsed.action.lack(tx)?.map(|_| now + PATIENCE_MS);
        if let Some(until) = cursor.paced_until(now).max(lacking) {
            return cursor.wait(tx, position - 1, Some(until)).map(|()| false);
        }
    }
    match matched.and_then(|()| parsed.action.perform(tx, &rule.name, facts)) {
        Ok(()) => cursor.count_match(position, now),
        Err(stop) => {
            undelivered::raise(tx, &rule.name, facts.event, stop, None)?;
            cursor.faults += 1;
        }
    }
    cursor.store(tx, 0)?;
    Ok(true)
}
