//! Alerts on the lag of subscriptions.

use weirgate_api::{AlertDefinition, Duration, Subscription, SubscriptionFilter};
use weirgate_engine::alerts::{Sighting, View};
use weirgate_engine::wording::{length, word};

use super::Links;
use crate::hosted::Hosted;
use crate::http::Refusal;

pub(super) async fn look(
    namespace: &Hosted,
    links: Links<'_>,
    alert: &AlertDefinition,
) -> Result<View, Refusal> {
    let lagging = SubscriptionFilter {
        min_behind: Some(1),
        ..SubscriptionFilter::default()
    };
    let lagging = namespace.all_subscriptions(lagging).await?.items;
    let named = &alert.subscriptions;
    let watched = lagging
        .iter()
        .filter(|it| named.is_empty() || named.contains(&it.name));
    Ok(View {
        sightings: watched
            .filter_map(|it| sighting(links, alert, it))
            .collect(),
        remains: None,
    })
}

/// An episode goes on down to half of each threshold, so that it does not flap.
fn sighting(
    links: Links,
    alert: &AlertDefinition,
    subscription: &Subscription,
) -> Option<Sighting> {
    let (events, time) = (subscription.lag.events, subscription.lag.time.millis());
    let shares = [
        alert.behind.map(|limit| events as f64 / f64::from(limit)),
        alert
            .lag
            .map(Duration::millis)
            .map(|limit| time as f64 / limit as f64),
    ];
    let share = shares.into_iter().flatten().fold(0.0, f64::max);
    let name = word(&subscription.name);
    (share > 0.5).then(|| Sighting {
        about: format!("subscription {name}"),
        fires: share >= 1.0,
        summary: format!(
            "subscription {name} is {events} events and {} behind",
            length(time)
        ),
        link: links.subscription(&subscription.name),
        lines: links.reasons(&subscription.name, &subscription.reasons),
    })
}
