//! Alerts on a count of faults.

use weirgate_api::plain::flags;
use weirgate_api::{AlertDefinition, FaultCategory, FaultField, FaultFilter, Moment, Time};
use weirgate_engine::Code;
use weirgate_engine::alerts::{Sighting, View};
use weirgate_engine::holds::CHANNEL_QUEUE_PREFIX;
use weirgate_engine::hospital::Period;
use weirgate_engine::queue::targets;
use weirgate_store::Group;

use super::Links;
use crate::hosted::Hosted;
use crate::http::Refusal;

const BY: [FaultField; 3] = [FaultField::Code, FaultField::Signature, FaultField::Queue];
const NAMED_GROUPS: usize = 5;
/// More faults than this in the minute that the window cuts are counted one by one only if the outcome depends on it.
const CHEAP_EDGE: u64 = 5000;

/// The filter has had its saved search put in.
pub(super) async fn look(
    namespace: &Hosted,
    links: Links<'_>,
    alert: &AlertDefinition,
    filter: &FaultFilter,
    is_firing: bool,
) -> Result<View, Refusal> {
    let is_own = |channel: &&String| filter.queue == Some(targets::of_channel(channel));
    if let Some(channel) = alert.notify.iter().find(is_own) {
        let detail = format!("its search is for the queue of its own channel {channel:?}");
        return Err(Code::InvalidArgument.because(detail).into());
    }
    let threshold = u64::from(alert.count.unwrap_or(1));
    // Once it fires, it goes on down to half, so that it does not flap at the threshold.
    let least = if is_firing {
        threshold / 2 + 1
    } else {
        threshold
    };
    let (groups, is_exact) = recent(namespace, alert, filter, least).await?;
    let count = total(&groups);
    let mut view = View::default();
    if count >= least {
        let (edge, plural) = (
            if is_exact { "" } else { "at least " },
            if count == 1 { "" } else { "s" },
        );
        let window = alert
            .within
            .iter()
            .map(|within| format!(" within {within}"));
        let summary = format!("{edge}{count} fault{plural}{}", String::from_iter(window));
        view.sightings.push(Sighting {
            fires: count >= threshold,
            ..sighting(links, filter, &groups, &summary)
        });
    } else if is_firing {
        let open = FaultFilter {
            category: None,
            ..filter.clone()
        };
        let open = total(&groups_of(namespace, &open).await?);
        view.remains = Some(format!("Faults of its filter that are still open: {open}"));
    }
    Ok(view)
}

fn total(groups: &[Group]) -> u64 {
    groups.iter().map(|group| group.count).sum()
}

/// Notifications that failed count only where the filter names their queue, or alerts would feed each other.
pub(super) async fn groups_of(
    namespace: &Hosted,
    filter: &FaultFilter,
) -> Result<Vec<Group>, Refusal> {
    let mut groups = namespace.faults(filter).groups(&BY).await?;
    groups.retain(|group| {
        filter.queue.is_some() || !group.values[2].starts_with(CHANNEL_QUEUE_PREFIX)
    });
    Ok(groups)
}

/// The groups within the window, and whether their counts are exact. Whole minutes are read from counters.
async fn recent(
    namespace: &Hosted,
    alert: &AlertDefinition,
    filter: &FaultFilter,
    least: u64,
) -> Result<(Vec<Group>, bool), Refusal> {
    let edges = [alert.within.map(Moment::Ago), filter.since]
        .into_iter()
        .flatten();
    let Some(edge) = edges.map(|edge| edge.millis(namespace.now())).max() else {
        return Ok((groups_of(namespace, filter).await?, true));
    };
    let since = async |time| {
        let narrowed = FaultFilter {
            since: Some(Moment::At(Time::from_millis(time))),
            ..filter.clone()
        };
        groups_of(namespace, &narrowed).await
    };
    let minute = Period::Minute.start_of(edge);
    let outer = since(minute).await?;
    let is_whole = outer.iter().all(|group| group.first_seen >= edge);
    if is_whole || total(&outer) < least {
        return Ok((outer, is_whole));
    }
    let inner = since(minute + Period::Minute.millis()).await?;
    if total(&inner) >= least && total(&outer) > total(&inner) + CHEAP_EDGE {
        return Ok((inner, false));
    }
    Ok((since(edge).await?, true))
}

fn sighting(links: Links, filter: &FaultFilter, groups: &[Group], summary: &str) -> Sighting {
    let mut lines = vec!["The largest groups:".into()];
    for Group { count, values, .. } in groups.iter().take(NAMED_GROUPS) {
        let (code, signature) = (&values[0], &values[1]);
        let place = match &*values[2] {
            "" => String::new(),
            queue => format!(" in queue {queue}"),
        };
        lines.push(format!("- {count}{place}: {code}: {signature}"));
    }
    let largest = filter.with_values(&BY, &groups[0].values);
    let look = links.command(&format!("faults groups {}", flags(filter)));
    lines.extend([String::new(), "To look:".into(), format!("  {look}")]);
    if matches!(
        filter.category,
        None | Some(FaultCategory::NeedsRecovery | FaultCategory::Any)
    ) {
        let open = FaultFilter {
            category: None,
            ..largest.clone()
        };
        let recover = links.command(&format!("recover {} --rate 100/1m", flags(&open)));
        lines.push("To retry the largest group, once its cause is mended:".into());
        lines.push(format!("  {recover}"));
    }
    Sighting {
        about: "faults".into(),
        summary: match groups {
            [only] => format!("{summary}: {}", only.values[0]),
            _ => format!(
                "{summary} in {} groups; the largest: {}",
                groups.len(),
                groups[0].values[0]
            ),
        },
        link: links.faults(&largest),
        lines,
        ..Sighting::default()
    }
}
