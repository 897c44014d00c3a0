//! What is coming due.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use weirgate_api::{Id, Time, Upcoming, UpcomingKind};

use crate::due::{Due, Errand};
use crate::holds;
use crate::process::Instance;
use crate::queue::{Bundle, Job, Line};
use crate::rejection::Handled;
use crate::schedules::Schedule;
use crate::tx::Tx;

/// Timers lie among countless other errands, so the caller has the store find them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Outlook {
    pub kind: Option<UpcomingKind>,
    pub limit: usize,
    #[serde(with = "crate::wire::rows")]
    pub errands: Arc<[Due]>,
}

fn item(at: i64, kind: UpcomingKind, name: &str) -> Upcoming {
    Upcoming {
        at: Time::from_millis(at),
        kind,
        name: name.into(),
        id: None,
        element: None,
    }
}

pub(super) fn list(tx: &mut Tx, outlook: &Outlook) -> Handled<Vec<Upcoming>> {
    let is_wanted = |kind| outlook.kind.is_none_or(|wanted| wanted == kind);
    let mut items = Vec::new();
    let errands = tx.each(&*outlook.errands, |tx, due| {
        items.extend(of_errand(tx, due)?);
        Ok(())
    });
    if is_wanted(UpcomingKind::Job) {
        items.extend(delayed_jobs(tx, outlook.limit)?);
    }
    errands?;
    for (name, from, to) in holds::windows(tx)? {
        items.extend((from > tx.now()).then(|| item(from, UpcomingKind::BlackoutStart, &name)));
        items.push(item(to, UpcomingKind::BlackoutEnd, &name));
    }
    items.retain(|item| is_wanted(item.kind));
    items.sort_by_key(|item| item.at);
    items.truncate(outlook.limit);
    Ok(items)
}

/// `None` if its instance or schedule has ended since the errand was read.
fn of_errand(tx: &mut Tx, due: &Due) -> Handled<Option<Upcoming>> {
    let Some(kind) = due.kind() else {
        return Ok(None);
    };
    Ok(match &due.errand {
        Errand::Timer { step, element } => {
            tx.get::<Instance>(step.instance())?
                .map(|instance| Upcoming {
                    id: Some(Id(instance.id)),
                    element: Some(element.to_string()),
                    ..item(due.at, kind, &instance.process)
                })
        }
        Errand::Schedule(owner) => tx.get::<Schedule>(owner.key())?.and_then(|schedule| {
            Some(Upcoming {
                element: schedule.element.as_deref().map(String::from),
                ..item(schedule.next?, kind, owner.name())
            })
        }),
        _ => None,
    })
}

fn delayed_jobs(tx: &mut Tx, limit: usize) -> Handled<Vec<Upcoming>> {
    let (mut jobs, mut items) = (Vec::new(), Vec::new());
    tx.scan::<Bundle>(Line::Delayed.span(), |bundle| {
        let ids = bundle.jobs.iter().take(limit - jobs.len());
        jobs.extend(ids.map(|id| (bundle.rank, *id)));
        jobs.len() < limit
    })?;
    tx.each(jobs, |tx, (due, id)| {
        items.push(Upcoming {
            id: Some(Id(id)),
            ..item(due, UpcomingKind::Job, &tx.require::<Job>(id)?.queue)
        });
        Ok(())
    })?;
    Ok(items)
}
