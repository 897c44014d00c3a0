//! How a schedule is doing, and why it does not run.

use weirgate_api::{self as api, Cause, Overlap, RunOutcome, Time, Why};

use super::wording::{about, cause, of_hold, time, word};
use crate::holds;
use crate::rejection::Handled;
use crate::schedules::{Owner, Schedule};
use crate::tx::Tx;

const SHOWN_SLOTS: usize = 5;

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
    let name = word(schedule.owner.name());
    let holds = holds::on(tx, &schedule.owner.reach())?;
    let mut causes: Vec<_> = holds.iter().map(of_hold).collect();
    if settings.overlap.unwrap_or_default() != Overlap::Allow
        && let Some(id) = schedule.unfinished_run(tx)?
    {
        let detail = format!("its last run, {id}, has not ended, and runs may not overlap");
        causes.push(cause("overlap", detail, format!("why {id}"), None));
    }
    causes.extend(of_runs(tx, schedule, format!("schedules run {name}")));
    let next = schedule.next_slots(SHOWN_SLOTS);
    Ok(api::Schedule {
        name: schedule.owner.name().to_string(),
        settings,
        next: next.into_iter().map(Time::from_millis).collect(),
        last: schedule.runs.views(),
        counts: schedule.runs.counts(),
        reasons: about(&format!("schedule {name}"), causes),
    })
}

fn of_runs(tx: &Tx, schedule: &Schedule, run_now: String) -> Vec<Cause> {
    let mut runs = schedule.runs.views().into_iter();
    let last = runs.find(|run| matches!(run.outcome, RunOutcome::Fired | RunOutcome::Failed));
    let failure = last.and_then(|run| {
        let detail = format!("its run for {:.0} failed: {}", run.slot.0, run.error?);
        Some(cause("run_failed", detail, run_now.clone(), None))
    });
    let wait = match schedule.next {
        Some(next) if next <= tx.now() => None,
        Some(next) => {
            let detail = format!("its next run is at {}", time(next));
            Some(cause("not_due", detail, run_now, Some(next)))
        }
        None => {
            let detail = "all its times have passed".into();
            Some(cause("ended", detail, "apply FILE".into(), None))
        }
    };
    failure.into_iter().chain(wait).collect()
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
    for start in starts? {
        if let Some(element) = &start.element {
            let subject = format!("timer start {} of process {}", word(element), word(name));
            let causes = of_runs(tx, &start, "upcoming --kind timer_start".into());
            why.reasons.extend(about(&subject, causes));
        }
    }
    Ok(())
}
