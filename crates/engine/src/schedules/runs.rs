//! What became of a schedule's slots.

use minicbor::{Decode, Encode};
use weirgate_api::{Id, RunCounts, RunOutcome, ScheduleRun, Time};

use crate::data::Text;

/// Of each outcome, so that good runs do not push the last failure out of sight.
const KEPT: usize = 5;

#[derive(Debug, Clone, Encode, Decode)]
pub(super) enum Outcome {
    #[n(0)]
    Fired {
        #[n(0)]
        made: i64,
        /// Who ran it out of turn.
        #[n(1)]
        by: Option<Text>,
    },
    #[n(1)]
    Failed(#[n(0)] Text),
    #[n(2)]
    Missed,
    #[n(3)]
    Overlapped,
    #[n(4)]
    Empty,
}

impl Outcome {
    fn kind(&self) -> RunOutcome {
        match self {
            Self::Fired { .. } => RunOutcome::Fired,
            Self::Failed(_) => RunOutcome::Failed,
            Self::Missed => RunOutcome::Missed,
            Self::Overlapped => RunOutcome::Overlapped,
            Self::Empty => RunOutcome::Empty,
        }
    }
}

#[derive(Debug, Clone, Encode, Decode)]
pub(super) struct Run {
    #[n(0)]
    pub outcome: Outcome,
    #[n(1)]
    pub slot: i64,
    #[n(2)]
    pub slots: u64,
    #[n(3)]
    pub last_slot: i64,
    #[n(4)]
    pub at: i64,
}

impl Run {
    pub fn of(outcome: Outcome, slot: i64, at: i64) -> Self {
        Self {
            outcome,
            slot,
            slots: 1,
            last_slot: slot,
            at,
        }
    }

    fn view(&self) -> ScheduleRun {
        let (id, by, error) = match &self.outcome {
            Outcome::Fired { made, by } => (Some(Id(*made)), by.as_ref(), None),
            Outcome::Failed(error) => (None, None, Some(error)),
            Outcome::Missed | Outcome::Overlapped | Outcome::Empty => (None, None, None),
        };
        ScheduleRun {
            outcome: self.outcome.kind(),
            slot: Time::from_millis(self.slot),
            slots: self.slots,
            last_slot: Time::from_millis(self.last_slot),
            at: Time::from_millis(self.at),
            id,
            by: by.map(Text::to_string),
            error: error.map(Text::to_string),
        }
    }
}

#[derive(Debug, Clone, Default, Encode, Decode)]
pub(crate) struct Runs {
    /// Newest first.
    #[n(0)]
    recent: Vec<Run>,
    /// Slots by [`RunOutcome`].
    #[n(1)]
    counts: [u64; 5],
}

impl Runs {
    pub(super) fn record(&mut self, run: Run) {
        let kind = run.outcome.kind();
        self.counts[kind as usize] += run.slots;
        if !matches!(kind, RunOutcome::Fired | RunOutcome::Failed)
            && let Some(last) = self.recent.first_mut()
            && last.outcome.kind() == kind
        {
            (last.slots, last.last_slot, last.at) = (last.slots + run.slots, run.last_slot, run.at);
            return;
        }
        self.recent.insert(0, run);
        let mut alike = 0;
        self.recent.retain(|run| {
            alike += usize::from(run.outcome.kind() == kind);
            run.outcome.kind() != kind || alike <= KEPT
        });
    }

    /// The id of what the last good run made.
    pub fn last_made(&self) -> Option<i64> {
        self.recent.iter().find_map(|run| match run.outcome {
            Outcome::Fired { made, .. } => Some(made),
            _ => None,
        })
    }

    /// The slot and the error of the last firing, if that failed.
    pub fn last_failure(&self) -> Option<(i64, &Text)> {
        self.recent.iter().find_map(|run| match &run.outcome {
            Outcome::Failed(error) => Some(Some((run.slot, error))),
            Outcome::Fired { .. } | Outcome::Empty => Some(None),
            Outcome::Missed | Outcome::Overlapped => None,
        })?
    }

    pub fn views(&self) -> Vec<ScheduleRun> {
        self.recent.iter().map(Run::view).collect()
    }

    pub fn counts(&self) -> RunCounts {
        let [fired, failed, missed, overlapped, empty] = self.counts;
        RunCounts {
            fired,
            failed,
            missed,
            overlapped,
            empty,
        }
    }
}
