//! Whether an alert fires, and what keeps it from working.

use weirgate_api::{self as api, AlertDefinition, Cause, Time, Why};

use super::wording::{about, cause, time, word};
use crate::alerts::{Alert, FIRING};
use crate::data::Row;
use crate::process::Process;
use crate::queue::{Queue, targets};
use crate::rejection::Handled;
use crate::tx::Tx;

/// So many, from this name on.
pub(super) fn from(tx: &mut Tx, first: &str, limit: usize) -> Handled<Vec<api::Alert>> {
    let rows = tx.all::<Alert>(Alert::TABLE.everything().starting_at(first))?;
    let mut views = Vec::new();
    tx.each(rows.iter().take(limit), |tx, alert| {
        let [firing, past] = [&alert.firing, &alert.past].map(|episodes| {
            episodes
                .iter()
                .map(|episode| episode.view(&alert.name))
                .collect()
        });
        views.push(api::Alert {
            name: alert.name.to_string(),
            settings: alert.settings(),
            firing,
            past,
            next_check: alert.next_check.map(Time::from_millis),
            reasons: reasons(tx, alert)?,
        });
        Ok(())
    })?;
    Ok(views)
}

/// What may need a person, of every alert.
pub(super) fn troubles(tx: &mut Tx) -> Handled<Vec<Cause>> {
    let (alerts, mut found) = (tx.all::<Alert>(Alert::TABLE.everything())?, Vec::new());
    tx.each(alerts, |tx, alert| {
        reasons(tx, &alert).map(|causes| found.extend(causes))
    })?;
    found.retain(|cause| cause.code != "not_due");
    Ok(found)
}

fn reasons(tx: &mut Tx, alert: &Alert) -> Handled<Vec<Cause>> {
    let (name, mut causes) = (word(&alert.name), Vec::new());
    let show = || format!("alerts show {name}");
    let broken = |detail| cause("alert_broken", detail, "apply FILE".into(), None);
    let problem = alert.problem.iter();
    causes.extend(problem.map(|problem| broken(format!("it cannot be checked: {problem}"))));
    tx.each(alert.settings().notify, |tx, channel| {
        let queue = tx.get::<Queue>(&*targets::of_channel(&channel))?;
        if !queue.is_some_and(|queue| queue.has_channel) {
            let detail = format!("there is no channel {channel:?}, so its notifications wait");
            causes.push(broken(detail));
        }
        Ok(())
    })?;
    for absent in absentees(tx, &alert.settings())? {
        let detail = format!("it watches {absent}, which does not exist yet; check the spelling");
        causes.push(cause("alert_unmatched", detail, "apply FILE".into(), None));
    }
    for episode in &alert.firing {
        let mut detail = format!("it fired at {}: {}", time(episode.began), episode.summary);
        if let Some(since) = episode.clear_since {
            detail += &format!("; it has been clear since {}", time(since));
        }
        causes.push(cause(FIRING, detail, show(), None));
    }
    causes.extend(alert.next_check.map(|next| {
        let detail = format!("its next check is at {}", time(next));
        cause("not_due", detail, show(), Some(next))
    }));
    Ok(about(&format!("alert {name}"), causes))
}

/// The queues and the process that it names, and that are not there. A queue appears on first use, so that is no error.
fn absentees(tx: &mut Tx, alert: &AlertDefinition) -> Handled<Vec<String>> {
    let (filter, mut absent) = (alert.faults.clone().unwrap_or_default(), Vec::new());
    let queues = alert.queues.iter().chain(&filter.queue);
    tx.each(queues.filter(|name| !name.is_empty()), |tx, name| {
        if tx.get::<Queue>(&**name)?.is_none() {
            absent.push(format!("queue {}", word(name)));
        }
        Ok(())
    })?;
    if let Some(id) = filter.process.filter(|id| !id.is_empty())
        && tx.get::<Process>(&*id)?.is_none()
    {
        absent.push(format!("process {}", word(&id)));
    }
    Ok(absent)
}

pub(super) fn explain(tx: &mut Tx, name: &str, why: &mut Why) -> Handled {
    if let Some(alert) = tx.get::<Alert>(name)? {
        let state = if alert.firing.is_empty() {
            "quiet"
        } else {
            "firing"
        };
        why.reasons.extend(reasons(tx, &alert)?);
        why.subjects.push(format!("alert {} ({state})", word(name)));
    }
    Ok(())
}
