//! Times as people type them.

use jiff::{Timestamp, ZonedDateTime, civil};
use weirgate_api::{Duration, Time};

pub fn parse(text: &str) -> Result<Time, String> {
    after(&ZonedDateTime::now(), text)
        .map(Time)
        .ok_or_else(|| "write a time such as 02:00, +2h or 2030-12-24T18:00:00Z".into())
}

/// A time of day is the next such time on this machine's clock.
fn after(now: &ZonedDateTime, text: &str) -> Option<Timestamp> {
    if let Some(length) = text.strip_prefix('+') {
        return now
            .timestamp()
            .checked_add(length.parse::<Duration>().ok()?.0)
            .ok();
    }
    let Ok(time) = civil::Time::strptime("%H:%M", text) else {
        return text.parse().ok();
    };
    let days = [now.date(), now.date().tomorrow().ok()?];
    days.into_iter()
        .filter_map(|day| now.time_zone().to_timestamp(day.to_datetime(time)).ok())
        .find(|at| *at > now.timestamp())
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
