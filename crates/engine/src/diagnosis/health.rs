//! How a namespace is doing, apart from its queues.

use serde::{Deserialize, Serialize};
use weirgate_api::{Cause, Duration, Id, Scope};

use super::wording::{about, length, of_hold, word};
use super::{alerts, instances, jobs, schedules};
use crate::data::{Loss, Row};
use crate::due::Slice;
use crate::holds::{self, Hold};
use crate::hospital::Fault;
use crate::process::Process;
use crate::rejection::{Handled, Stop};
use crate::tx::Tx;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Health {
    /// The engine's time, which never goes backwards.
    pub now: i64,
    /// Each pause that is on with what it covers, and each such blackout.
    pub holds: Vec<(Option<Scope>, Cause)>,
    /// The oldest open ones, at most [`Health::SEEN_FAULTS`].
    pub faults: Vec<(Id, Cause)>,
    /// How long the oldest timer, delay or lapse has been due.
    pub lateness: Duration,
    /// The first pieces of due work that failed, and why.
    pub set_aside: Vec<String>,
    /// Schedules and timer start events whose last firing failed.
    pub failed_runs: Vec<Cause>,
    /// Types of links whose fan-out is large or behind.
    pub fan_out: Vec<Cause>,
    /// Alerts that fire, or do not work.
    pub alerts: Vec<Cause>,
    /// Whose purge is far behind, and by how much.
    pub unpurged: Vec<(String, Duration)>,
    /// Subscriptions that hold the log past its retention.
    pub pins: Vec<Cause>,
    /// Processes that have suspended instances.
    pub suspended: Vec<Cause>,
    /// The last time that the database lost confirmed commits.
    pub lost: Option<Loss>,
}

impl Health {
    pub const SEEN_FAULTS: usize = 100;
}

const SEEN_SET_ASIDE: usize = 5;
const SEEN_PROCESSES: usize = 10_000;

pub(super) fn health(tx: &mut Tx) -> Handled<Health> {
    let (holds, faults, due) = (holds::all(tx), faults(tx), Slice::collect(tx));
    if due.missed {
        return Err(Stop::Miss);
    }
    Ok(Health {
        now: tx.now(),
        holds: holds?.iter().map(hold).collect(),
        faults: faults?,
        lateness: length(due.oldest.map_or(0, |at| tx.now() - at)),
        set_aside: set_aside(tx)?,
        unpurged: (tx.purge.behind(tx.now()))
            .map(|(owner, lag)| (owner.to_string(), length(lag)))
            .collect(),
        fan_out: super::links::troubles(tx, |_| true)?,
        pins: super::pins::overdue(tx)?,
        failed_runs: schedules::failures(tx)?,
        alerts: alerts::troubles(tx)?,
        suspended: suspended(tx)?,
        lost: tx.head.lost,
    })
}

fn hold(hold: &Hold) -> (Option<Scope>, Cause) {
    let (scope, subject) = match hold {
        Hold::Pause(pause) => (
            Some(pause.reach.scope()),
            super::wording::reach(&pause.reach),
        ),
        Hold::Blackout { name, .. } => (None, format!("blackout {}", word(name))),
    };
    (scope, about(&subject, vec![of_hold(hold)]).remove(0))
}

fn faults(tx: &mut Tx) -> Handled<Vec<(Id, Cause)>> {
    let mut faults = Vec::new();
    tx.scan::<Fault>(Fault::TABLE.everything(), |fault| {
        let about = match (&fault.place, &fault.queue) {
            (Some(place), _) => format!("process {} at {}", word(&place.process), place.element),
            (None, Some(queue)) => format!("queue {}", word(queue)),
            (None, None) => match &fault.event {
                Some((subscription, _)) => format!("subscription {}", word(subscription)),
                None if fault.is_of_inbox => "the inbox".into(),
                None => "the namespace".into(),
            },
        };
        let cause = jobs::faulted(fault);
        faults.push((Id(fault.id), Cause { about, ..cause }));
        faults.len() < Health::SEEN_FAULTS
    })?;
    Ok(faults)
}

fn suspended(tx: &mut Tx) -> Handled<Vec<Cause>> {
    let (mut causes, mut seen) = (Vec::new(), 0);
    tx.scan::<Process>(Process::TABLE.everything(), |process| {
        causes.extend(instances::suspended_of(process));
        seen += 1;
        seen < SEEN_PROCESSES
    })?;
    Ok(causes)
}

fn set_aside(tx: &mut Tx) -> Handled<Vec<String>> {
    let first = tx.set_aside.iter().take(SEEN_SET_ASIDE);
    let first: Vec<_> = first
        .map(|(item, cause)| (item.clone(), cause.clone()))
        .collect();
    let mut lines = Vec::new();
    tx.each(first, |tx, (item, cause)| {
        lines.push(format!("{}: {cause}", item.describe(tx)?));
        Ok(())
    })?;
    Ok(lines)
}
