//! The row of a queue: its settings and counters.

use std::fmt::Display;

use minicbor::{Decode, Encode};
use weirgate_api::{AppliedItem, Change, Duration, JobCounts, QueueDefinition};

use super::Standing;
use crate::Reply;
use crate::data::{Key, Row, TableSpec, Text};
use crate::rejection::Handled;
use crate::tx::Tx;

#[derive(Debug, Clone, Default, Encode, Decode)]
pub struct Queue {
    #[n(0)]
    pub name: Text,
    #[n(1)]
    settings: Settings,
    /// Jobs by [`Standing`].
    #[n(2)]
    counts: [u64; 6],
}

/// Only what a definition states, so that the rest follows the defaults.
#[derive(Debug, Clone, Default, Encode, Decode)]
struct Settings {
    #[n(0)]
    lease: Option<i64>,
    #[n(1)]
    deadline: Option<i64>,
    #[n(2)]
    attempts: Option<u32>,
    #[n(3)]
    backoff: Option<i64>,
}

impl Queue {
    pub fn lease(&self) -> i64 {
        self.settings.lease.unwrap_or(30_000)
    }

    pub fn deadline(&self) -> i64 {
        self.settings.deadline.unwrap_or(3_600_000)
    }

    pub fn attempts(&self) -> u32 {
        self.settings.attempts.unwrap_or(5)
    }

    pub fn backoff(&self) -> i64 {
        self.settings.backoff.unwrap_or(2_000)
    }

    /// Every setting, with defaults filled in.
    pub fn definition(&self) -> QueueDefinition {
        QueueDefinition {
            lease: Some(duration(self.lease())),
            deadline: Some(duration(self.deadline())),
            attempts: Some(self.attempts()),
            backoff: Some(duration(self.backoff())),
        }
    }

    pub fn counts(&self) -> JobCounts {
        let [ready, delayed, leased, faulted, completed, aborted] = self.counts;
        JobCounts {
            waiting: ready + delayed,
            delayed,
            leased,
            faulted,
            completed,
            aborted,
        }
    }

    pub(super) fn count(&mut self, standing: &Standing) -> &mut u64 {
        &mut self.counts[match standing {
            Standing::Ready => 0,
            Standing::Delayed { .. } => 1,
            Standing::Leased(_) => 2,
            Standing::Faulted { .. } => 3,
            Standing::Completed { .. } => 4,
            Standing::Aborted { .. } => 5,
        }]
    }

    /// A queue appears on first use.
    pub(super) fn open(tx: &mut Tx, name: &str) -> Handled<std::sync::Arc<Self>> {
        Ok(tx.get(name)?.unwrap_or_else(|| {
            tx.put(Self {
                name: name.into(),
                ..Self::default()
            })
        }))
    }
}

impl Row for Queue {
    const TABLE: &TableSpec = &TableSpec::packed("queues");

    fn key(&self) -> Key {
        (*self.name).into()
    }
}

fn duration(millis: i64) -> Duration {
    Duration::from_millis(millis.unsigned_abs())
}

pub(crate) fn define(tx: &mut Tx, name: &str, definition: &QueueDefinition) -> Handled<Reply> {
    let is_new = tx.get::<Queue>(name)?.is_none();
    let before = Queue::open(tx, name)?;
    let QueueDefinition {
        lease,
        deadline,
        attempts,
        backoff,
    } = definition.clone();
    let settings = Settings {
        lease: lease.map(Duration::millis),
        deadline: deadline.map(Duration::millis),
        attempts,
        backoff: backoff.map(Duration::millis),
    };
    let after = tx.put(Queue {
        settings,
        ..(*before).clone()
    });
    let differences: Vec<_> = [
        difference("lease", duration(before.lease()), duration(after.lease())),
        difference(
            "deadline",
            duration(before.deadline()),
            duration(after.deadline()),
        ),
        difference("attempts", before.attempts(), after.attempts()),
        difference(
            "backoff",
            duration(before.backoff()),
            duration(after.backoff()),
        ),
    ]
    .into_iter()
    .flatten()
    .collect();
    let change = match (is_new, differences.is_empty()) {
        (true, _) => Change::Created,
        (false, true) => Change::Unchanged,
        (false, false) => Change::Updated,
    };
    let item = AppliedItem {
        kind: "queue".into(),
        name: name.into(),
        change,
        version: None,
        differences,
    };
    Ok(Reply::Applied {
        item,
        definition: None,
    })
}

fn difference<T: PartialEq + Display>(setting: &str, before: T, after: T) -> Option<String> {
    (before != after).then(|| format!("{setting}: {before} -> {after}"))
}
