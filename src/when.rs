//! Times as people type them.

use jiff::{Timestamp, ZonedDateTime, civil};
use weirgate_api::{Duration, Moment, Time};

pub fn parse(text: &str) -> Result<Time, String> {
    parse_end(text, None)
}

/// A time of day is the first one after `start`, so that 02:00 to 06:00 is one night whenever it is typed.
pub fn parse_end(text: &str, start: Option<Time>) -> Result<Time, String> {
    let now = ZonedDateTime::now();
    let start = start.filter(|_| !text.starts_with('+'));
    let from = start.map(|start| ZonedDateTime::new(start.0, now.time_zone().clone()));
    after(from.as_ref().unwrap_or(&now), text)
        .map(Time)
        .ok_or_else(|| "write a time such as 02:00, +2h or 2030-12-24T18:00:00Z".into())
}

/// A time of day is the last such time on this machine's clock.
pub fn parse_past(text: &str) -> Result<Moment, String> {
    let now = ZonedDateTime::now();
    match on_days(&now, text, -1)
        .into_iter()
        .rfind(|at| *at <= now.timestamp())
    {
        Some(at) => Ok(Moment::At(Time(at))),
        None => text.parse(),
    }
}

/// A time of day on today and on a day so far from it, in order. Other text gives none.
fn on_days(now: &ZonedDateTime, text: &str, distance: i64) -> Vec<Timestamp> {
    let on = |days| {
        let day = now.date().checked_add(jiff::Span::new().days(days)).ok()?;
        let time = civil::Time::strptime("%H:%M", text).ok()?;
        now.time_zone().to_timestamp(day.to_datetime(time)).ok()
    };
    [distance.min(0), distance.max(0)]
        .into_iter()
        .filter_map(on)
        .collect()
}

/// A time of day is the next such time on this machine's clock.
fn after(now: &ZonedDateTime, text: &str) -> Option<Timestamp> {
    if let Some(length) = text.strip_prefix('+') {
        return now
            .timestamp()
            .checked_add(length.parse::<Duration>().ok()?.0)
            .ok();
    }
    let next = on_days(now, text, 1)
        .into_iter()
        .find(|at| *at > now.timestamp());
    next.or_else(|| text.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_an_instant_a_time_of_day_or_a_length_from_now() {
        let now = "2030-01-01T12:00:00+01:00[Europe/Berlin]".parse().unwrap();
        for (text, expected) in [
            ("+2h", Some("2030-01-01T13:00:00Z")),
            ("18:00", Some("2030-01-01T17:00:00Z")),
            ("2:00", Some("2030-01-02T01:00:00Z")),
            ("2030-02-01T00:00:00+01:00", Some("2030-01-31T23:00:00Z")),
            ("2030-02-01T00:00:00", None),
            ("2h", None),
        ] {
            assert_eq!(
                after(&now, text).map(|at| at.to_string()).as_deref(),
                expected,
                "{text}"
            );
        }
    }
}
