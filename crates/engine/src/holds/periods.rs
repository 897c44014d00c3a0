//! The times that a blackout covers.

use jiff::civil::{Time, Weekday};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use minicbor::{Decode, Encode};
use weirgate_api::{BlackoutDefinition, Period};
use weirgate_model::calendar::{instant, zone};

use crate::limits::{self, Checked};
use crate::rejection::{Code, Rejection};

const MAX_NAMED: usize = 1000;
const DAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];

/// It includes `from`, and ends just before `to`.
#[derive(Debug, Clone, Copy, PartialEq, Encode, Decode)]
pub(crate) struct Window {
    #[n(0)]
    pub from: i64,
    #[n(1)]
    pub to: i64,
}

pub(crate) struct Periods {
    zone: TimeZone,
    /// Sorted by their beginning.
    once: Vec<Window>,
    weekly: Option<[(Weekday, Time); 2]>,
}

pub(crate) fn check(definition: &BlackoutDefinition) -> Checked {
    if definition.holidays.is_some() {
        return Err(invalid(
            "holidays: a calendar comes with a definition file; apply both, or give periods",
        ));
    }
    for (field, names) in [
        ("queues", &definition.queues),
        ("processes", &definition.processes),
        ("schedules", &definition.schedules),
        ("subscriptions", &definition.subscriptions),
    ] {
        let Some(names) = names else { continue };
        if !(1..=MAX_NAMED).contains(&names.len()) {
            return Err(invalid(format!(
                "{field} must hold 1 to {MAX_NAMED} names, or be left out"
            )));
        }
        names
            .iter()
            .try_for_each(|name| limits::name(&format!("{field}: a name"), name))?;
    }
    Periods::of(definition).map(drop)
}

fn invalid(detail: impl Into<String>) -> Rejection {
    Code::InvalidArgument.because(detail)
}

impl Periods {
    pub fn of(definition: &BlackoutDefinition) -> Result<Self, Rejection> {
        let given_zone = definition
            .zone
            .as_deref()
            .map(zone)
            .transpose()
            .map_err(|cause| invalid(cause).within("zone"))?;
        let window = |from: &str, to: &str| {
            let read = |field, text| {
                instant(text, given_zone.as_ref()).map_err(|cause| invalid(cause).within(field))
            };
            let window = Window {
                from: read("from", from)?,
                to: read("to", to)?,
            };
            if window.to <= window.from {
                return Err(invalid(format!(
                    "to: the end, {to}, must come after the start, {from}"
                )));
            }
            Ok(window)
        };
        let periods = definition
            .periods
            .iter()
            .map(|Period { from, to }| window(from, to).map_err(|error| error.within("periods")));
        let mut once = periods.collect::<Result<Vec<_>, _>>()?;
        match (&definition.from, &definition.to) {
            (Some(from), Some(to)) => once.push(window(from, to)?),
            (None, None) => {}
            _ => {
                return Err(invalid(
                    "give both from and to; for a hold without an end, use a pause",
                ));
            }
        }
        once.sort_by_key(|window| window.from);
        let weekly = definition
            .weekly
            .as_ref()
            .map(weekly)
            .transpose()
            .map_err(|error| error.within("weekly"))?;
        if once.is_empty() && weekly.is_none() {
            return Err(invalid(
                "it has no time; give from and to, weekly, or periods",
            ));
        }
        Ok(Self {
            zone: given_zone.unwrap_or(TimeZone::UTC),
            once,
            weekly,
        })
    }

    /// The first window that ends after `time`. Periods that touch or overlap are one window.
    pub fn window_after(&self, time: i64) -> Option<Window> {
        let mut once = self.once.iter().copied().peekable();
        let mut period_after = |time: i64| {
            while once.next_if(|period| period.to <= time).is_some() {}
            once.peek()
                .copied()
                .into_iter()
                .chain(self.week_after(time))
                .min_by_key(|period| period.from)
        };
        let mut window = period_after(time)?;
        while let Some(next) = period_after(window.to).filter(|next| next.from <= window.to) {
            window.to = next.to;
        }
        Some(window)
    }

    /// A time that the clocks skip counts from where they land. One that comes twice counts the first time.
    fn week_after(&self, time: i64) -> Option<Window> {
        let [(first_day, from), (last_day, to)] = self.weekly?;
        let today = self
            .zone
            .to_datetime(Timestamp::from_millisecond(time).ok()?)
            .date();
        let days = match last_day.since(first_day) {
            0 if to < from => 7,
            days => days,
        };
        (-1..=2).find_map(|weeks| {
            let start = today
                .checked_add((7 * weeks - today.weekday().since(first_day)).days())
                .ok()?;
            let at = |days: i8, time| {
                let local = start.checked_add(days.days()).ok()?.to_datetime(time);
                Some(self.zone.to_timestamp(local).ok()?.as_millisecond())
            };
            Some(Window {
                from: at(0, from)?,
                to: at(days, to)?,
            })
            .filter(|window| window.to > time.max(window.from))
        })
    }
}

fn weekly(Period { from, to }: &Period) -> Result<[(Weekday, Time); 2], Rejection> {
    let read = |text: &str| {
        day_and_time(text).ok_or_else(|| {
            invalid(format!(
                "\"{text:.40}\" is not a day and a time, such as \"Sat 22:00\""
            ))
        })
    };
    let ends = [read(from)?, read(to)?];
    if ends[0] == ends[1] {
        return Err(invalid(
            "from and to are the same; for a hold without an end, use a pause",
        ));
    }
    Ok(ends)
}

fn day_and_time(text: &str) -> Option<(Weekday, Time)> {
    let (day, time) = text.trim().split_once(' ')?;
    let day = day.to_ascii_lowercase();
    let number = DAYS
        .iter()
        .position(|name| day.len() >= 3 && name.starts_with(&day))?;
    let day = Weekday::from_monday_zero_offset(number as i8).ok()?;
    match time.trim() {
        "24:00" => Some((day.next(), Time::midnight())),
        time => Some((
            day,
            Time::strptime("%H:%M", time)
                .or_else(|_| Time::strptime("%H:%M:%S", time))
                .ok()?,
        )),
    }
}
