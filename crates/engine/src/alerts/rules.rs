//! What an alert's definition means, and what it must not say.

use weirgate_api::{
    AlertDefinition, DefinitionKind, Duration, FaultFilter, FindingFilter, Json, ScheduleDefinition,
};

use crate::definitions;
use crate::limits::{self, Checked};
use crate::queue::targets;
use crate::rejection::{Code, Handled, Rejection};
use crate::schedules;
use crate::tx::Tx;

const MAX_ALERT_BYTES: usize = 16 << 10;
const MAX_CHANNELS: usize = 10;
const CLEAR_AFTER_MS: i64 = 10_000;

pub enum Watched<'a> {
    Faults(&'a FaultFilter),
    Queues,
    Subscriptions,
    Doctor(&'a FindingFilter),
}

fn invalid(detail: impl Into<String>) -> Rejection {
    Code::InvalidArgument.because(detail)
}

impl<'a> Watched<'a> {
    pub fn by(alert: &'a AlertDefinition) -> Result<Self, Rejection> {
        let of_queues = alert.age.is_some() || alert.depth.is_some();
        let of_lag = alert.lag.is_some() || alert.behind.is_some();
        match (&alert.faults, of_queues, of_lag, &alert.doctor) {
            (Some(filter), false, false, None) => Ok(Self::Faults(filter)),
            (None, true, false, None) => Ok(Self::Queues),
            (None, false, true, None) => Ok(Self::Subscriptions),
            (None, false, false, Some(filter)) => Ok(Self::Doctor(filter)),
            _ => Err(invalid(
                "give one thing to watch: faults = FILTER; or age, depth or both; or lag, behind or both; or doctor = {}",
            )),
        }
    }
}

pub(crate) fn check(alert: &AlertDefinition) -> Checked {
    let watched = Watched::by(alert)?;
    if Json::of(alert).expect("an alert is JSON").text().len() > MAX_ALERT_BYTES {
        return Err(Code::TooLarge.because("an alert is over the limit of 16 KiB"));
    }
    let of_faults = matches!(watched, Watched::Faults(_));
    let of_queues = matches!(watched, Watched::Queues);
    let of_lag = matches!(watched, Watched::Subscriptions);
    let strays = [
        ("count", alert.count.is_some() && !of_faults, "faults"),
        ("within", alert.within.is_some() && !of_faults, "faults"),
        (
            "queues",
            !alert.queues.is_empty() && !of_queues,
            "age or depth",
        ),
        (
            "subscriptions",
            !alert.subscriptions.is_empty() && !of_lag,
            "lag or behind",
        ),
        ("zone", alert.zone.is_some() && alert.cron.is_none(), "cron"),
    ];
    if let Some((key, _, other)) = strays.into_iter().find(|(_, is_stray, _)| *is_stray) {
        return Err(invalid(format!("{key} goes with {other} only")));
    }
    limits::at_least_one("count", alert.count)?;
    limits::at_least_one("depth", alert.depth)?;
    limits::at_least_one("behind", alert.behind)?;
    limits::positive_duration("lag", alert.lag)?;
    limits::positive_duration("within", alert.within)?;
    limits::positive_duration("age", alert.age)?;
    limits::duration("clear_after", alert.clear_after)?;
    next_check(alert, 0)?;
    for queue in &alert.queues {
        limits::name("queues: a name", queue)?;
    }
    for subscription in &alert.subscriptions {
        limits::name("subscriptions: a name", subscription)?;
    }
    check_channels(alert).map_err(|error| error.within("notify"))
}

fn check_channels(alert: &AlertDefinition) -> Checked {
    if alert.notify.len() > MAX_CHANNELS {
        return Err(invalid(format!("give at most {MAX_CHANNELS} channels")));
    }
    let of_faults = alert
        .faults
        .iter()
        .filter_map(|filter| filter.queue.as_ref());
    let watched: Vec<_> = alert.queues.iter().chain(of_faults).collect();
    for channel in &alert.notify {
        limits::name("a channel's name", channel)?;
        if watched.contains(&&targets::of_channel(channel)) {
            return Err(invalid(format!(
                "the alert watches the queue of {channel:?}, and so would feed itself; notify another channel"
            )));
        }
    }
    Ok(())
}

pub(super) fn check_references(tx: &mut Tx, name: &str, alert: &AlertDefinition) -> Handled {
    let channels = alert.notify.iter();
    let channels = channels.map(|channel| (DefinitionKind::Channel, channel));
    let search = alert.faults.iter();
    let search =
        search.filter_map(|filter| Some((DefinitionKind::Search, filter.search.as_ref()?)));
    tx.each(channels.chain(search), |tx, (kind, named)| {
        definitions::require(tx, kind, named, &format!("alert {name:?}"))
    })
}

/// `None` for an alert that is checked all the time.
pub(super) fn next_check(alert: &AlertDefinition, after: i64) -> Result<Option<i64>, Rejection> {
    match (alert.every, &alert.cron) {
        (None, None) => Ok(None),
        (Some(_), Some(_)) => Err(invalid("cron: give either this or every")),
        _ => {
            let times = ScheduleDefinition {
                cron: alert.cron.clone(),
                every: alert.every,
                zone: alert.zone.clone(),
                ..ScheduleDefinition::default()
            };
            let next = schedules::slot_after(&times, after)?;
            next.map(Some)
                .ok_or_else(|| invalid("cron: no time matches it"))
        }
    }
}

pub(super) fn clear_after(alert: &AlertDefinition) -> i64 {
    let usual = match alert.every.is_some() || alert.cron.is_some() {
        true => 0,
        false => CLEAR_AFTER_MS.min(alert.within.map_or(i64::MAX, Duration::millis)),
    };
    alert.clear_after.map_or(usual, Duration::millis)
}
