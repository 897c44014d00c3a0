//! Whether an alert fires, and what keeps it from working.

use weirgate_api::{self as api, Cause, Time, Why};

use super::wording::{about, cause, time, word};
use crate::alerts::{Alert, FIRING};
use crate::data::Row;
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

/// What needs a person, of every alert.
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
