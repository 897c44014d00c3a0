//! The row of a job.

use minicbor::{Decode, Encode};
use weirgate_api::JobState;

use super::{Berth, Queue};
use crate::data::{Cell, Column, Content, Key, Row, TableSpec, Text, history_table};
use crate::hospital::Actor;
use crate::hospital::recovery::Mended;
use crate::limits::cut;
use crate::process::{Path, Place};

/// How many failed attempts a job remembers: its first, and the latest ones.
const KEPT_ATTEMPTS: usize = 100;
/// The messages between the first and the latest are cut to this, because each lease rewrites them all.
const OLDER_MESSAGE_BYTES: usize = 1024;

#[derive(Debug, Clone, Default, Encode, Decode)]
pub struct Job {
    #[n(0)]
    pub id: i64,
    #[n(1)]
    pub queue: Text,
    #[n(2)]
    pub standing: Standing,
    /// The sequence number of the bundle that holds the job while it is ready, delayed or leased.
    #[n(3)]
    pub bundle: i64,
    #[n(4)]
    pub created: i64,
    #[n(5)]
    pub priority: i32,
    /// Deliveries so far.
    #[n(6)]
    pub attempt: u32,
    /// Failed attempts since the job was made or last retried by a person.
    #[n(7)]
    pub failures: u32,
    /// Likewise for the lapsed leases of a task, which cost it no retry.
    #[n(8)]
    pub lapses: u32,
    /// When it came into its standing.
    #[n(9)]
    pub since: i64,
    #[n(10)]
    pub task: Option<Box<Task>>,
    #[n(11)]
    pub key: Option<Text>,
    #[n(12)]
    pub dedupe: Option<Text>,
    /// The attempts left, where a worker stated them.
    #[n(13)]
    pub stated_attempts: Option<u32>,
    #[n(14)]
    pub berth: Option<Berth>,
    /// A recovery retried it, and it has had no fault since.
    #[n(15)]
    pub mended: Option<Box<Mended>>,
    #[n(16)]
    pub ruling: Option<Box<Ruling>>,
    /// These two come after all that a lease or retry changes, because PostgreSQL does not log the end of a row that
    /// stays the same.
    #[n(17)]
    pub errors: Vec<Attempt>,
    #[n(18)]
    pub payload: Option<Content>,
    /// How many faults have led to it, if a subscription to faults made it.
    #[n(19)]
    pub earlier_faults: Option<u8>,
    #[n(20)]
    pub traceparent: Option<Text>,
}

#[derive(Debug, Clone, Default, Encode, Decode)]
pub enum Standing {
    #[default]
    #[n(0)]
    Ready,
    #[n(1)]
    Delayed {
        #[n(0)]
        due: i64,
    },
    #[n(2)]
    Leased(#[n(0)] Lease),
    #[n(3)]
    Faulted {
        #[n(0)]
        fault: i64,
    },
    #[n(4)]
    Completed {
        #[n(0)]
        at: i64,
        #[n(1)]
        token: Option<u64>,
        #[n(2)]
        worker: Option<Text>,
        #[n(3)]
        output: Option<Content>,
    },
    #[n(5)]
    Aborted {
        #[n(0)]
        at: i64,
        #[n(1)]
        actor: Actor,
    },
    /// An earlier job of its key has not finished. After that it is delayed until `due`.
    #[n(6)]
    Behind {
        #[n(0)]
        due: i64,
    },
    /// A pause or blackout covers its process, or its instance is suspended. It returns to the bundle `place`.
    #[n(7)]
    Held {
        #[n(0)]
        place: i64,
    },
    /// The engine made it while its queue was full.
    #[n(8)]
    Deferred,
}

/// What policies have decided for a job since it was made or last retried by a person.
#[derive(Debug, Clone, Default, Encode, Decode)]
pub struct Ruling {
    /// That of its latest failure, and the attempts that it allows.
    #[n(0)]
    pub(super) policy: Option<Text>,
    #[n(1)]
    pub(super) attempts: Option<u32>,
    #[n(2)]
    pub(super) moved_from: Vec<Text>,
}

/// Its times are on the lease clock.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Lease {
    #[n(0)]
    pub token: u64,
    #[n(1)]
    pub length: i64,
    #[n(2)]
    pub expires: i64,
    /// Heartbeats do not move `expires` past this.
    #[n(3)]
    pub deadline: i64,
    /// The epoch in which the worker last got an answer about it.
    #[n(4)]
    pub epoch: i64,
    /// The bundle that the job came from, and returns to when it is released.
    #[n(5)]
    pub place: i64,
    #[n(6)]
    pub worker: Option<Text>,
}

/// The step of a process that a job does.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Task {
    #[n(0)]
    pub place: Place,
    /// The attempts that the model allows.
    #[n(1)]
    pub retries: u32,
    #[n(2)]
    pub business_key: Option<Text>,
}

impl Task {
    pub fn step(&self) -> &Path {
        &self.place.step
    }
}

/// A failed attempt.
#[derive(Debug, Clone, Encode, Decode)]
pub struct Attempt {
    #[n(0)]
    pub number: u32,
    #[n(1)]
    pub at: i64,
    #[n(2)]
    pub code: Text,
    #[n(3)]
    pub message: Text,
    #[n(4)]
    pub worker: Option<Text>,
    #[n(5)]
    pub target: Option<Text>,
}

impl Job {
    pub fn state(&self) -> JobState {
        match self.standing {
            Standing::Ready
            | Standing::Delayed { .. }
            | Standing::Behind { .. }
            | Standing::Held { .. }
            | Standing::Deferred => JobState::Waiting,
            Standing::Leased(_) => JobState::Leased,
            Standing::Faulted { .. } => JobState::Faulted,
            Standing::Completed { .. } => JobState::Completed,
            Standing::Aborted { .. } => JobState::Aborted,
        }
    }

    /// How a state is written in the `state` column.
    pub fn state_cell(state: JobState) -> Cell<'static> {
        Cell::Int(match state {
            JobState::Waiting => 0,
            JobState::Leased => 1,
            JobState::Faulted => 2,
            // Nearly all end so, and null costs no entry in an index.
            JobState::Completed => return Cell::Null,
            JobState::Aborted => 4,
        })
    }

    pub fn is_finished(&self) -> bool {
        matches!(
            self.standing,
            Standing::Completed { .. } | Standing::Aborted { .. }
        )
    }

    pub fn lease(&self) -> Option<&Lease> {
        match &self.standing {
            Standing::Leased(lease) => Some(lease),
            _ => None,
        }
    }

    pub fn output(&self) -> Option<&Content> {
        match &self.standing {
            Standing::Completed { output, .. } => output.as_ref(),
            _ => None,
        }
    }

    pub fn attempts_left(&self, queue: &Queue) -> u32 {
        let allowed = self
            .task
            .as_ref()
            .map_or(queue.attempts(), |task| task.retries);
        match self.ruling.as_ref().and_then(|ruling| ruling.attempts) {
            Some(by_policy) => by_policy.saturating_sub(self.failures),
            None => self
                .stated_attempts
                .unwrap_or(allowed.saturating_sub(self.failures)),
        }
    }

    /// That of its latest failure.
    pub fn policy(&self) -> Option<&Text> {
        self.ruling.as_ref()?.policy.as_ref()
    }

    pub fn moved_from(&self) -> &[Text] {
        self.ruling
            .as_ref()
            .map_or(&[], |ruling| &ruling.moved_from)
    }

    /// Of its instance, or the key of a plain job.
    pub(crate) fn business_key(&self) -> Option<&Text> {
        let of_instance = self
            .task
            .as_ref()
            .and_then(|task| task.business_key.as_ref());
        of_instance.or(self.key.as_ref())
    }

    /// How its latest delivery failed, if it did.
    pub(crate) fn current_error(&self) -> Option<&Attempt> {
        self.errors
            .last()
            .filter(|error| error.number == self.attempt)
    }

    pub(crate) fn with(&self, standing: Standing) -> Self {
        Self {
            standing,
            ..self.clone()
        }
    }

    /// Ready, with all its attempts.
    pub(super) fn afresh(&self) -> Self {
        Self {
            failures: 0,
            lapses: 0,
            stated_attempts: None,
            ruling: None,
            ..self.with(Standing::Ready)
        }
    }

    pub(crate) fn spend_attempt(&mut self) {
        self.failures += 1;
        self.stated_attempts = self.stated_attempts.map(|left| left.saturating_sub(1));
    }

    pub(crate) fn remember_failure(
        &mut self,
        at: i64,
        code: &Text,
        message: &Text,
        target: Option<Text>,
    ) {
        if self.errors.len() == KEPT_ATTEMPTS {
            self.errors.remove(1);
        }
        if let [_, .., latest] = &mut self.errors[..] {
            latest.message = cut(&latest.message, OLDER_MESSAGE_BYTES).into();
        }
        let worker = self.lease().and_then(|lease| lease.worker.clone());
        self.errors.push(Attempt {
            number: self.attempt,
            at,
            code: code.clone(),
            message: message.clone(),
            worker,
            target,
        });
    }
}

impl Row for Job {
    // No index: every job would pay for it three times.
    const TABLE: &TableSpec = &TableSpec::by_id("jobs").columns(&[
        Column::Bytes("queue"),
        Column::Int("state"),
        Column::Bytes("process"),
        Column::Int("instance"),
        Column::Bytes("business_key"),
    ]);

    fn key(&self) -> Key {
        self.id.into()
    }

    fn cell(&self, column: usize) -> Cell<'_> {
        match (column, &self.task) {
            (0, _) => Cell::text(Some(&self.queue)),
            (1, _) => Self::state_cell(self.state()),
            (2, Some(task)) => Cell::text(Some(&task.place.process)),
            (3, Some(task)) => Cell::Int(task.step().instance()),
            // A task's business key is found through its instance.
            (4, None) => Cell::text(self.key.as_deref()),
            _ => Cell::Null,
        }
    }

    fn heap(&self) -> usize {
        let texts = [&self.key, &self.dedupe]
            .into_iter()
            .flatten()
            .chain(self.errors.iter().map(|error| &error.message));
        texts.map(|text| text.len() + 64).sum::<usize>()
            + self.payload.as_ref().map_or(256, Content::heap)
    }
}

history_table!(
    Job,
    "finished_jobs",
    &["queue", "state", "instance", "business_key"]
);
