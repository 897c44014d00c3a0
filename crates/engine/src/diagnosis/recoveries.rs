//! What is in the way of a recovery.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use weirgate_api::{Cause, RecoveryState, Why};

use super::wording::{about, cause, of_bar, of_hold, reach, time, word};
use crate::data::{Claim, Text};
use crate::holds::{self, Reach};
use crate::hospital::recovery::{self, Recovery};
use crate::queue::{Bar, Gate, Queue};
use crate::rejection::Handled;
use crate::tx::Tx;

/// Where and when a recovery would put work back.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Route {
    /// Queues and processes.
    pub places: Vec<Reach>,
    pub during: Range<i64>,
}

/// What a paced recovery waits behind. A breaker that needs new jobs to close is let by.
pub(crate) fn obstacles(
    tx: &mut Tx,
    queue: Option<&Text>,
    process: Option<&Text>,
) -> Handled<Vec<Cause>> {
    let mut causes = stops(tx, queue, process)?;
    if let Some(queue) = queue
        && needs_new_probes(&*tx.require::<Queue>(&**queue)?)
    {
        causes.retain(|cause| cause.code != "breaker");
    }
    Ok(causes)
}

/// It has no job to probe with, or only jobs that may all be bad. The square keeps the pile of a long outage small.
fn needs_new_probes(queue: &Queue) -> bool {
    let counts = queue.counts();
    let candidates = counts.ready() + counts.leased;
    queue.open_breaker().is_some_and(|open| {
        candidates == 0 || candidates + counts.blocked <= open.failed_probes.isqrt().into()
    })
}

/// What stops the work of this queue and process now, apart from the limits that only slow it.
fn stops(tx: &mut Tx, queue: Option<&Text>, process: Option<&Text>) -> Handled<Vec<Cause>> {
    let mut causes = Vec::new();
    if let Some(queue) = queue {
        let queue = tx.require::<Queue>(&**queue)?;
        let stops = |bar: &&Bar| match bar {
            Bar::Hold(_) | Bar::Breaker(_) => true,
            Bar::Capacity(_) | Bar::Rate(..) => false,
        };
        let gate = Gate::of(tx, &queue)?;
        causes.extend(
            gate.bars
                .iter()
                .filter(stops)
                .map(|bar| of_bar(bar, &queue)),
        );
    }
    if let Some(process) = process {
        causes.extend(
            holds::on(tx, &Reach::Process(process.clone()))?
                .iter()
                .map(of_hold),
        );
    }
    Ok(causes)
}

pub(super) fn along(tx: &mut Tx, route: &Route) -> Handled<Vec<Cause>> {
    let mut found: Vec<Cause> = Vec::new();
    tx.each(&route.places, |tx, place| {
        let mut causes = match place {
            Reach::Queue(_) => stops(tx, place.name(), None)?,
            _ => stops(tx, None, place.name())?,
        };
        let has_ended = |cause: &Cause| {
            cause
                .until
                .is_some_and(|until| until.millis() <= route.during.start)
        };
        causes.retain(|cause| !has_ended(cause));
        for (name, from, to) in holds::coming(tx, place, &route.during)? {
            let name = word(&name);
            let detail = format!("blackout {name} is on from {} to {}", time(from), time(to));
            causes.push(cause(
                "blackout",
                detail,
                format!("blackouts show {name}"),
                Some(to),
            ));
        }
        causes.retain(|cause| found.iter().all(|other| other.detail != cause.detail));
        found.extend(about(&reach(place), causes));
        Ok(())
    })?;
    Ok(found)
}

pub(super) fn explain_name(tx: &mut Tx, name: &str, why: &mut Why) -> Handled {
    Claim::holder(tx, &Claim::recovery_name(name))?.map_or(Ok(()), |id| explain(tx, id, why))
}

pub(super) fn explain(tx: &mut Tx, id: i64, why: &mut Why) -> Handled {
    let Some(recovery) = tx.get::<Recovery>(id)? else {
        return Ok(());
    };
    let (view, next) = (recovery.view(), recovery.next_round());
    let causes = match view.state {
        RecoveryState::Scheduled => {
            let detail = format!("it begins at {}", time(next));
            vec![cause(
                "not_due",
                detail,
                format!("recoveries cancel {id}"),
                Some(next),
            )]
        }
        RecoveryState::Paused => {
            let detail = view.note.unwrap_or_default();
            vec![cause(
                "paused",
                detail,
                format!("recoveries resume {id}"),
                None,
            )]
        }
        RecoveryState::Running => {
            let paced = view.rate.filter(|_| next > tx.now()).map(|rate| {
                let detail = format!(
                    "it has a rate of {rate}; its next batch goes at {}",
                    time(next)
                );
                cause(
                    "rate",
                    detail,
                    format!("recoveries pace {id} --rate RATE"),
                    Some(next),
                )
            });
            [
                recovery::next_obstacles(tx, &recovery)?,
                Vec::from_iter(paced),
            ]
            .concat()
        }
        RecoveryState::Finished | RecoveryState::Cancelled => Vec::new(),
    };
    why.subjects
        .push(format!("recovery {id} ({:?})", view.state).to_lowercase());
    why.reasons
        .extend(about(&format!("recovery {}", word(&view.name)), causes));
    Ok(())
}
