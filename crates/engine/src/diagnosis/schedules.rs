//! How a schedule is doing, and why it does not run.

use weirgate_api::{self as api, Cause, Overlap, Time, Why};

use super::wording::{about, cause, of_hold, time, word};
use crate::data::Row;
use crate::holds;
use crate::rejection::Handled;
use crate::schedules::{Owner, Schedule};
use crate::tx::Tx;

const SHOWN_SLOTS: usize = 5;
const SEEN_SCHEDULES: usize = 2000;

pub(super) fn from(tx: &mut Tx, first: &str, limit: usize) -> Handled<Vec<api::Schedule>> {
    let (mut rows, mut views) = (Vec::new(), Vec::new());
    let span = Owner::schedules().span();
    tx.scan::<Schedule>(span.starting_at(Owner::schedules().text(first)), |row| {
        rows.push(row.clone());
        rows.len() < limit
    })?;
    tx.each(rows, |tx, row| view(tx, &row).map(|view| views.push(view)))?;
    Ok(views)
}

fn view(tx: &mut Tx, schedule: &Schedule) -> Handled<api::Schedule> {
    let settings = schedule.definition(tx)?.expect("it is no start event");
    let holds = holds::on(tx, &schedule.owner.reach())?;
    let mut causes: Vec<_> = holds.iter().map(of_hold).collect();
    if settings.overlap() != Overlap::Allow
        && let Some(id) = schedule.unfinished_run(tx)?
    {
        let detail = format!("its last run, {id}, has not ended, and runs may not overlap");
        causes.push(cause("overlap", detail, format!("why {id}"), None));
    }
    causes.extend(of_runs(tx, schedule));
    let next = schedule.next_slots(SHOWN_SLOTS);
    Ok(api::Schedule {
        name: schedule.owner.name().to_string(),
        settings,
        next: next.into_iter().map(Time::from_millis).collect(),
        last: schedule.runs.views(),
        counts: schedule.runs.counts(),
        reasons: about(&subject(schedule), causes),
    })
}

fn subject(schedule: &Schedule) -> String {
    let name = word(schedule.owner.name());
    match &schedule.element {
        Some(element) => format!("timer start {} of process {name}", word(element)),
        None => format!("schedule {name}"),
    }
}

/// A start event cannot be run out of turn.
fn remedy(schedule: &Schedule) -> String {
    match &schedule.owner {
        Owner::Schedule(name) => format!("schedules run {}", word(name)),
        Owner::Start { .. } => "upcoming --kind timer_start".into(),
    }
}

fn failure(schedule: &Schedule) -> Option<Cause> {
    let (slot, error) = schedule.runs.last_failure()?;
    let detail = format!("its run for {} failed: {error}", time(slot));
    Some(Cause {
        about: subject(schedule),
        ..cause("run_failed", detail, remedy(schedule), None)
    })
}

/// Among the first [`SEEN_SCHEDULES`].
pub(super) fn failures(tx: &mut Tx) -> Handled<Vec<Cause>> {
    let (mut found, mut seen) = (Vec::new(), 0);
    tx.scan::<Schedule>(Schedule::TABLE.everything(), |schedule| {
        found.extend(failure(schedule));
        seen += 1;
        seen < SEEN_SCHEDULES
    })?;
    Ok(found)
}

fn of_runs(tx: &Tx, schedule: &Schedule) -> Vec<Cause> {
    let wait = match schedule.next {
        Some(next) if next <= tx.now() => None,
        Some(next) => {
            let detail = format!("its next run is at {}", time(next));
            Some(cause("not_due", detail, remedy(schedule), Some(next)))
        }
        None if schedule.follows_start() => {
            let detail = "it runs after the next start of a server".into();
            Some(cause("not_due", detail, remedy(schedule), None))
        }
        None => {
            let detail = "all its times have passed".into();
            Some(cause("ended", detail, "apply FILE".into(), None))
        }
    };
    failure(schedule).into_iter().chain(wait).collect()
}

pub(super) fn explain(tx: &mut Tx, name: &str, why: &mut Why) -> Handled {
    let starts = tx.all::<Schedule>(Owner::starts_of(name).span());
    if let Some(schedule) = Schedule::named(tx, name)? {
        let api::Schedule {
            counts, reasons, ..
        } = view(tx, &schedule)?;
        why.subjects.push(format!(
            "schedule {} ({} fired, {} failed, {} missed)",
            word(name),
            counts.fired,
            counts.failed,
            counts.missed
        ));
        why.reasons.extend(reasons);
    }
    for start in starts?.iter().filter(|start| start.element.is_some()) {
        why.reasons
            .extend(about(&subject(start), of_runs(tx, start)));
    }
    Ok(())
}
