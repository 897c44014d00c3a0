//! Recoveries: one action on a frozen list of faults, a slice at a time.

mod advance;
mod ledger;
mod steering;

use std::sync::Arc;

use minicbor::{Decode, Encode};
use weirgate_api::{self as api, Id, RecoveryAction, RecoveryState, Time};

pub use self::advance::IN_RECOVERY;
pub(crate) use self::advance::{advance, next_obstacles, relapse};
pub use self::ledger::{Mended, Portion, Round};
pub use self::steering::{MAX_FAULTS, Steering, check, period};
pub(crate) use self::steering::{create, steer};
use super::Actor;
use crate::data::{Cell, Column, Data, Key, Row, TableSpec, Text};
use crate::definitions::Happening;
use crate::due::{Due, Errand};
use crate::pace::Pace;
use crate::rejection::Handled;
use crate::tx::Tx;

/// How long a recovery is kept after its end.
const KEPT_MS: i64 = 7 * 86_400_000;
/// It pauses itself once so many have failed again, if they are most of what it retried.
const RELAPSES: u64 = 20;

const STATES: [RecoveryState; 5] = [
    RecoveryState::Scheduled,
    RecoveryState::Running,
    RecoveryState::Paused,
    RecoveryState::Finished,
    RecoveryState::Cancelled,
];
const ACTIONS: [RecoveryAction; 3] = [
    RecoveryAction::Retry,
    RecoveryAction::Abort,
    RecoveryAction::Skip,
];

#[derive(Debug, Clone, Encode, Decode)]
pub struct Recovery {
    #[n(0)]
    pub id: i64,
    #[n(1)]
    pub name: Text,
    /// A position in [`STATES`].
    #[n(2)]
    state: u8,
    #[n(3)]
    note: Option<Text>,
    /// A position in [`ACTIONS`].
    #[n(4)]
    action: u8,
    #[n(5)]
    creator: Actor,
    #[n(6)]
    created: i64,
    #[n(7)]
    start: i64,
    #[n(8)]
    until: Option<i64>,
    #[n(9)]
    ended: Option<i64>,
    #[n(10)]
    pace: Pace,
    #[n(11)]
    total: u64,
    #[n(12)]
    counts: Counts,
    #[n(13)]
    rounds: u64,
    /// How many more faults the latest round acts on.
    #[n(14)]
    round_left: u64,
    /// The counts when it began or was last resumed, with the relapses of earlier items since. `None` turns the
    /// self-pause off.
    #[n(15)]
    baseline: Option<Counts>,
    #[n(16)]
    paused_itself: bool,
    /// The time and sequence number of its errand.
    #[n(17)]
    alarm: Option<(i64, i64)>,
    #[n(18)]
    filter: Data,
    /// Of each item that it skips.
    #[n(19)]
    output: Option<Data>,
}

#[derive(Debug, Clone, Copy, Default, Encode, Decode)]
pub struct Counts {
    #[n(0)]
    pub done: u64,
    #[n(1)]
    pub skipped: u64,
    #[n(2)]
    pub failed_again: u64,
}

impl Counts {
    /// Of the next item.
    fn position(&self) -> u64 {
        self.done + self.skipped
    }
}

impl Row for Recovery {
    const TABLE: &TableSpec = &TableSpec::by_id("recoveries").columns(&[Column::Int("state")]);

    fn key(&self) -> Key {
        self.id.into()
    }

    fn cell(&self, _: usize) -> Cell<'_> {
        Cell::Int(self.state.into())
    }

    fn heap(&self) -> usize {
        let texts = self.output.iter().chain([&self.filter]);
        256 + texts.map(|data| data.0.text().len()).sum::<usize>()
    }
}

fn position_of<T: PartialEq>(all: &[T], one: T) -> u8 {
    let position = all.iter().position(|other| *other == one);
    position.expect("the list is complete") as u8
}

impl Recovery {
    pub fn state(&self) -> RecoveryState {
        STATES[usize::from(self.state)]
    }

    /// How a state is written in the `state` column.
    pub fn state_cell(state: RecoveryState) -> Cell<'static> {
        Cell::Int(position_of(&STATES, state).into())
    }

    pub fn view(&self) -> api::Recovery {
        let Counts {
            done,
            skipped,
            failed_again,
        } = self.counts;
        let is_moving = self.ended.is_none() && self.state() != RecoveryState::Paused;
        let finishes = self.pace.finishes(self.remaining()).filter(|_| is_moving);
        api::Recovery {
            id: Id(self.id),
            name: self.name.to_string(),
            state: self.state(),
            note: self.note.as_ref().map(Text::to_string),
            paused_itself: self.paused_itself,
            action: self.action(),
            filter: self.filter.0.parse().expect("a stored filter can be read"),
            total: self.total,
            done,
            skipped,
            remaining: self.remaining(),
            failed_again,
            batches: self.rounds,
            rate: self.pace.rate(),
            batch: self.pace.batch,
            self_pause: self.baseline.is_some(),
            by: self.creator.by.to_string(),
            reason: self.creator.reason.as_ref().map(Text::to_string),
            created: Time::from_millis(self.created),
            at: Time::from_millis(self.start),
            until: self.until.map(Time::from_millis),
            finishes: finishes.map(Time::from_millis),
            ended: self.ended.map(Time::from_millis),
        }
    }

    /// When its next round may begin.
    pub(crate) fn next_round(&self) -> i64 {
        self.pace.opens()
    }

    fn copy(tx: &mut Tx, id: i64) -> Handled<Option<Self>> {
        Ok(tx.get(id)?.map(Arc::unwrap_or_clone))
    }

    fn action(&self) -> RecoveryAction {
        ACTIONS[usize::from(self.action)]
    }

    fn remaining(&self) -> u64 {
        self.total - self.counts.position()
    }

    fn set_state(&mut self, state: RecoveryState, note: Option<&str>) {
        self.state = position_of(&STATES, state);
        (self.note, self.paused_itself) = (note.map(Text::from), false);
    }

    fn record(&self, tx: &mut Tx, by: &str, action: &str, details: &[String]) {
        Happening::new(tx, by, "recovery", &self.name, action, details).record(tx);
    }

    fn end(&mut self, tx: &mut Tx, state: RecoveryState, by: &str, note: Option<&str>) {
        self.set_state(state, note);
        self.ended = Some(tx.now());
        let Counts { done, skipped, .. } = self.counts;
        let counts = format!(
            "{done} done, {skipped} skipped, {} remaining",
            self.remaining()
        );
        let details: Vec<_> = [counts].into_iter().chain(note.map(String::from)).collect();
        let action = match state {
            RecoveryState::Cancelled => "cancelled",
            _ => "finished",
        };
        self.record(tx, by, action, &details);
    }

    fn pause_if_futile(&mut self, tx: &mut Tx) {
        let Some(baseline) = self
            .baseline
            .filter(|_| self.state() == RecoveryState::Running)
        else {
            return;
        };
        let retried = self.counts.done - baseline.done;
        let failed = self.counts.failed_again - baseline.failed_again;
        if failed >= RELAPSES && 2 * failed > retried {
            let note = format!(
                "it paused itself, because {failed} of the {retried} that it retried failed again"
            );
            self.set_state(RecoveryState::Paused, Some(&note));
            self.paused_itself = true;
            self.record(tx, Happening::BY_TIME, "paused", &[note]);
        }
    }

    /// Stores it, to be woken when it has something to do, but for a round not before `earliest`.
    fn save(mut self, tx: &mut Tx, earliest: i64) {
        let wake = match (self.ended, self.state()) {
            (Some(ended), _) => Some(ended + KEPT_MS),
            (None, RecoveryState::Paused) => self.until,
            (None, _) => {
                let round = if self.round_left > 0 {
                    0
                } else {
                    self.pace.opens()
                };
                Some(round.max(earliest).min(self.until.unwrap_or(i64::MAX)))
            }
        };
        if let Some((at, sequence)) = self.alarm.take() {
            tx.delete::<Due>(Due::key_of(at, sequence));
        }
        self.alarm = wake.map(|at| {
            let at = at.max(tx.now());
            (
                at,
                Due::schedule(tx, at, Errand::Recover { recovery: self.id }),
            )
        });
        tx.put(self);
    }
}
