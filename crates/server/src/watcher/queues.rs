//! Alerts on the age and depth of queues.

use weirgate_api::{AlertDefinition, Duration, Queue};
use weirgate_engine::Question;
use weirgate_engine::alerts::{Sighting, View};
use weirgate_engine::holds::CHANNEL_QUEUE_PREFIX;
use weirgate_engine::wording::{length, word};

use super::Links;
use crate::doctor::MAX_QUEUES;
use crate::hosted::Hosted;
use crate::http::Refusal;

pub(super) async fn look(
    namespace: &Hosted,
    links: Links<'_>,
    alert: &AlertDefinition,
) -> Result<View, Refusal> {
    let queues = if alert.queues.is_empty() {
        let mut all = namespace.first_queues(MAX_QUEUES).await?;
        all.retain(|queue| !queue.name.starts_with(CHANNEL_QUEUE_PREFIX));
        all
    } else {
        let names = alert.queues.iter().map(|name| name.as_str().into());
        namespace
            .ask(Question::Queues(names.collect()))
            .await?
            .queues()
    };
    let sightings = queues
        .iter()
        .filter_map(|queue| sighting(links, alert, queue));
    Ok(View {
        sightings: sightings.collect(),
        remains: None,
    })
}

/// An episode goes on down to half of each threshold, so that it does not flap.
fn sighting(links: Links, alert: &AlertDefinition, queue: &Queue) -> Option<Sighting> {
    let depth = queue.counts.waiting - queue.counts.delayed;
    let age = queue.status.oldest_ready.map_or(0, Duration::millis);
    let shares = [
        alert.depth.map(|limit| depth as f64 / f64::from(limit)),
        alert.age.map(|limit| age as f64 / limit.millis() as f64),
    ];
    let share = shares.into_iter().flatten().fold(0.0, f64::max);
    if share <= 0.5 {
        return None;
    }
    let name = word(&queue.name);
    let mut summary = format!("queue {name} has {depth} waiting");
    if alert.age.is_some() {
        summary += &format!(", the oldest ready for {}", length(age));
    }
    Some(Sighting {
        about: format!("queue {name}"),
        fires: share >= 1.0,
        summary,
        link: links.queue(&queue.name),
        lines: links.reasons(&queue.name, &queue.status.reasons),
    })
}
