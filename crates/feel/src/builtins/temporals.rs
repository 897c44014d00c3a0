//! Functions of dates, times and durations.

use jiff::civil::{Date, Time};
use jiff::{Timestamp, Unit};

use super::{Builtin, Call, define};
use crate::temporal::{Notation, Temporal, Zone};
use crate::value::Val;

pub(super) const TABLE: &[Builtin] = &[
    define("now", &[], |call| now(call).map(Val::from)),
    define("today", &[], |call| {
        Some(Temporal::Date(now(call)?.date()?).into())
    }),
    define("date", &["from"], |call| {
        Some(Temporal::Date(converted(call)?.date()?).into())
    }),
    define("date", &["year", "month", "day"], date_from_parts),
    define("time", &["from"], time),
    define(
        "time",
        &["hour", "minute", "second", "offset?"],
        time_from_parts,
    ),
    define("date and time", &["from"], date_and_time),
    define("date and time", &["date", "time"], date_with_time_or_zone),
    define(
        "date and time",
        &["date", "timezone"],
        date_with_time_or_zone,
    ),
    define(
        "date and time",
        &["date", "time", "timezone"],
        date_with_time_or_zone,
    ),
    define("duration", &["from"], |call| {
        converted(call)
            .filter(|value| value.amount().is_some())
            .map(Val::from)
    }),
    define("years and months duration", &["from", "to"], months_between),
    define("day of week", &["date"], |call| {
        call.string(&date(call)?.strftime("%A").to_string())
    }),
    define("month of year", &["date"], |call| {
        call.string(&date(call)?.strftime("%B").to_string())
    }),
    define("day of year", &["date"], |call| {
        Some(i64::from(date(call)?.day_of_year()).into())
    }),
    define("week of year", &["date"], |call| {
        Some(i64::from(date(call)?.iso_week_date().week()).into())
    }),
    define("last day of month", &["date"], |call| {
        Some(Temporal::Date(date(call)?.last_of_month()).into())
    }),
    define("cycle", &["interval"], cycle),
    define("cycle", &["repetitions", "interval"], cycle),
];

fn now(call: &Call<'_, '_>) -> Option<Temporal> {
    Zone::UTC.at_instant(Timestamp::from_millisecond(call.evaluator.resources.now_ms).ok()?)
}

fn date(call: &Call<'_, '_>) -> Option<Date> {
    call.temporal(0)?.date()
}

/// The first argument, parsed if it is a string.
fn converted(call: &Call<'_, '_>) -> Option<Temporal> {
    call.temporal(0)
        .cloned()
        .or_else(|| Temporal::parse(call.text(0)?))
}

fn part<T: TryFrom<i64>>(call: &Call<'_, '_>, index: usize) -> Option<T> {
    call.number(index)?.as_i64()?.try_into().ok()
}

fn date_from_parts<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    Some(Temporal::Date(Date::new(part(call, 0)?, part(call, 1)?, part(call, 2)?).ok()?).into())
}

fn time<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let (time, zone) = match call.temporal(0) {
        Some(Temporal::Date(_)) => (Time::midnight(), Zone::UTC),
        Some(other) => other.time().map(|(time, zone)| (time, zone.clone()))?,
        None => {
            return converted(call)
                .filter(|parsed| matches!(parsed, Temporal::Time(..)))
                .map(Val::from);
        }
    };
    Some(Temporal::Time(time, zone).into())
}

fn time_from_parts<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    const SECOND: i64 = 1_000_000_000;
    let nanos = i64::try_from(call.number(2)?.multiply(SECOND.into())?.truncate()?).ok()?;
    let time = Time::new(
        part(call, 0)?,
        part(call, 1)?,
        (nanos / SECOND).try_into().ok()?,
        (nanos % SECOND) as i32,
    );
    let zone = match call.temporal(3) {
        Some(Temporal::Duration(offset)) => Zone::from_seconds(offset.as_secs())?,
        _ if call.has(3) => return None,
        _ => Zone::default(),
    };
    Some(Temporal::Time(time.ok()?, zone).into())
}

fn date_and_time<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    match converted(call)? {
        Temporal::Date(date) => Some(Temporal::DateTime(date.into(), Zone::default()).into()),
        moment @ Temporal::DateTime(..) => Some(moment.into()),
        _ => None,
    }
}

fn date_with_time_or_zone<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let zone_at = |index: usize| Zone::parse(call.text(index)?);
    let moment = match (call.temporal(0)?, call.temporal(1), call.arguments.len()) {
        (date, Some(Temporal::Time(time, zone)), 2) => {
            zone.at_clock(date.date()?.to_datetime(*time))
        }
        (date, Some(Temporal::Time(time, _)), _) => {
            zone_at(2)?.at_clock(date.date()?.to_datetime(*time))
        }
        (Temporal::DateTime(clock, zone), None, 2) => match zone.offset {
            Some(offset) => zone_at(1)?.at_instant(offset.to_timestamp(*clock).ok()?),
            None => zone_at(1)?.at_clock(*clock),
        },
        _ => None,
    };
    moment.map(Val::from)
}

fn months_between<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let span = date(call)?
        .until((Unit::Year, call.temporal(1)?.date()?))
        .ok()?;
    Some(Temporal::Months(i64::from(span.get_years()) * 12 + i64::from(span.get_months())).into())
}

/// The ISO 8601 repeating interval that a timer takes, such as `R3/PT1H`.
fn cycle<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let last = call.arguments.len() - 1;
    let interval = call
        .temporal(last)
        .filter(|interval| interval.amount().is_some())?;
    let repetitions = if last == 1 && call.has(0) {
        part::<u64>(call, 0)?.to_string()
    } else {
        String::new()
    };
    call.string(&format!(
        "R{repetitions}/{}",
        interval.display(Notation::Iso)
    ))
}
