//! Reminders: once in each period a round goes through the records of a class, and offers each as an event that is in
//! no log. The round's place commits with the actions.

use minicbor::{Decode, Encode};
use weirgate_api::RecordChange;

use super::facts::Facts;
use super::reading::{SLICE_BYTES, SLICE_STEPS, STEPS_PER_SHARE, offer};
use super::{Cursor, Rule};
use crate::data::{Packed, Text};
use crate::log::{Event, OfRecord, Subject};
use crate::records::Record;
use crate::rejection::Handled;
use crate::tx::Tx;

const SLICE_RECORDS: usize = 256;
/// A round that is late by more than this part of the period sets a new rhythm.
const LATE_PART: i64 = 10;

#[derive(Debug, Clone, Default, Encode, Decode)]
pub struct Round {
    /// When its period began; `None` before the first.
    #[n(0)]
    pub began: Option<i64>,
    /// While it is under way: the id of the last record that is done, or no text.
    #[n(1)]
    pub after: Option<Text>,
}

impl Round {
    /// When there is next something to do.
    pub fn due(&self, every: i64, now: i64) -> i64 {
        match (self.began, &self.after) {
            (Some(began), None) => began + every,
            _ => now,
        }
    }
}

/// Does a slice of the round, if one is due.
pub(super) fn remind(tx: &mut Tx, rule: &Rule, cursor: &Cursor) -> Handled {
    let (definition, now) = (&rule.parsed().definition, tx.now());
    let (Some(class), Some(every), Some(round)) =
        (&definition.records, definition.every, &cursor.round)
    else {
        unreachable!("{} is a reminder", rule.name)
    };
    let every = every.millis();
    let due = round.due(every, now);
    if due > now {
        return cursor.clone().wait(tx, 0, Some(due));
    }
    let began = match (round.began, &round.after) {
        (Some(began), Some(_)) => began,
        _ if now - due > every / LATE_PART => now,
        _ => due,
    };
    let mut after = round.after.clone().unwrap_or_default();
    let (class, mut records) = (Packed::new().text(class), Vec::new());
    let rest = class.clone().span().starting_at(class.text(&after).end());
    tx.scan::<Record>(rest, |record| {
        records.push(record.clone());
        records.len() < SLICE_RECORDS
    })?;
    let (mut steps, mut bytes, written) = (0, 0, tx.written);
    let (mut is_barred, mut is_full) = (false, false);
    tx.each(&records, |tx, record| {
        if is_barred || is_full {
            return Ok(());
        }
        let event = event_of(record, &rule.name, began, now);
        let mut facts = Facts::of(&event);
        let offered = match record.fields {
            Some(_) => offer(tx, rule, &mut facts),
            None => Ok(true),
        };
        steps += 8 + facts.steps;
        bytes += record.fields.as_ref().map_or(0, |fields| fields.bytes());
        is_full =
            steps > SLICE_STEPS || bytes + tx.written - written > SLICE_BYTES || tx.steps_left == 0;
        match offered? {
            true => after = record.name.id.clone(),
            false => is_barred = true,
        }
        Ok(())
    })?;
    let share = (steps / STEPS_PER_SHARE) as usize;
    tx.steps_left = tx.steps_left.saturating_sub(share);
    let is_over = !is_barred && !is_full && records.len() < SLICE_RECORDS;
    let round = Round {
        // Or the last records of a round that was held up would be reminded twice in a row.
        began: Some(if is_over && now >= began + every {
            now
        } else {
            began
        }),
        after: (!is_over).then_some(after),
    };
    let (due, mut cursor) = (
        round.due(every, now),
        Cursor::copy(tx, &rule.name)?.expect("it was just read"),
    );
    cursor.round = Some(round);
    if is_barred {
        // It has been told what to wait for.
        cursor.store(tx, 0)?;
        return Ok(());
    }
    cursor.wait(tx, 0, Some(due))
}

/// It borrows the record's fields, and the position of its newest event.
fn event_of(record: &Record, subscription: &str, period: i64, now: i64) -> Event {
    let subject = Subject::Record(OfRecord {
        after: record.fields.clone(),
        period: Some(period),
        ..record.bare_event(RecordChange::Update)
    });
    let source = Text::from(&*format!("subscription:{subscription}"));
    Event::new(record.latest, now, source, subject)
}
