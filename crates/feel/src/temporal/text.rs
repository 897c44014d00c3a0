//! Temporal values as text. FEEL takes the XML Schema forms, which are fewer than jiff reads.

use std::fmt::{self, Write};
use std::sync::LazyLock;

use jiff::tz::TimeZoneDatabase;
use jiff::{SignedDuration, civil};

use super::{Temporal, Zone};

/// The bundled copy, so that all hosts agree.
static ZONES: LazyLock<TimeZoneDatabase> = LazyLock::new(TimeZoneDatabase::bundled);

/// How to write a named zone.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Notation {
    /// `@Europe/Berlin`
    Feel,
    /// `+01:00[Europe/Berlin]`
    Iso,
}

impl Temporal {
    pub fn parse(text: &str) -> Option<Self> {
        if text.starts_with('P') || text.starts_with("-P") {
            return parse_duration(text);
        }
        if text.starts_with('T') || text.as_bytes().get(2) == Some(&b':') {
            let (time, zone) = split_zone(text.strip_prefix('T').unwrap_or(text))?;
            return Some(Self::Time(parse_time(time)?.0, zone));
        }
        let Some((date, rest)) = text.split_once('T') else {
            return parse_date(text).map(Self::Date);
        };
        let (time, zone) = split_zone(rest)?;
        let (date, (time, next_day)) = (parse_date(date)?, parse_time(time)?);
        let clock = if next_day {
            date.tomorrow().ok()?
        } else {
            date
        }
        .to_datetime(time);
        match zone.offset {
            // The offset fixes the instant, even if the zone's rules have changed since.
            Some(offset) if zone.named.is_some() => {
                zone.at_instant(offset.to_timestamp(clock).ok()?)
            }
            _ => zone.at_clock(clock),
        }
    }

    pub fn display(&self, notation: Notation) -> impl fmt::Display {
        fmt::from_fn(move |f| match self {
            Self::Date(date) => write_date(f, *date),
            Self::Time(time, zone) => write_time(f, *time, zone, notation),
            Self::DateTime(clock, zone) => {
                write_date(f, clock.date())?;
                f.write_char('T')?;
                write_time(f, clock.time(), zone, notation)
            }
            Self::Duration(duration) => write_duration(f, *duration),
            Self::Months(0) => f.write_str("P0M"),
            Self::Months(months) => {
                f.write_str(if *months < 0 { "-P" } else { "P" })?;
                let months = months.unsigned_abs();
                write_units(f, &[(months / 12, 'Y'), (months % 12, 'M')])
            }
        })
    }
}

impl Zone {
    /// Reads `Z`, `+01:00` or `Europe/Berlin`.
    pub fn parse(text: &str) -> Option<Self> {
        if text.eq_ignore_ascii_case("Z") {
            return Some(Self::UTC);
        }
        let Some(offset) = text.strip_prefix(['+', '-']) else {
            let named = ZONES.get(text).ok().filter(|zone| !zone.is_unknown())?;
            return Some(Self {
                offset: None,
                named: Some(named),
            });
        };
        let (time, next_day) = parse_time(offset)?;
        let seconds = time.duration_since(civil::Time::midnight()).as_secs();
        Self::from_seconds(if text.starts_with('-') {
            -seconds
        } else {
            seconds
        })
        .filter(|_| !next_day && time.subsec_nanosecond() == 0)
    }
}

fn split_zone(text: &str) -> Option<(&str, Zone)> {
    let Some(start) = text.find(['Z', 'z', '+', '-', '@', '[']) else {
        return Some((text, Zone::default()));
    };
    let (time, suffix) = text.split_at(start);
    let named = |name: &str| Zone::parse(name)?.named;
    let zone = if let Some(name) = suffix.strip_prefix('@') {
        Zone {
            offset: None,
            named: Some(named(name)?),
        }
    } else if let Some((offset, name)) = suffix.split_once('[') {
        let offset = if offset.is_empty() {
            None
        } else {
            Some(Zone::parse(offset)?.offset?)
        };
        Zone {
            offset,
            named: Some(named(name.strip_suffix(']')?)?),
        }
    } else {
        Zone::fixed(Zone::parse(suffix)?.offset?)
    };
    Some((time, zone))
}

fn digits<T: std::str::FromStr>(text: &str) -> Option<T> {
    text.bytes()
        .all(|byte| byte.is_ascii_digit())
        .then(|| text.parse().ok())?
}

fn two_digits(text: &str) -> Option<i8> {
    digits(text).filter(|_| text.len() == 2)
}

/// Splits `12.5` into its whole part and nanoseconds.
fn split_fraction(text: &str) -> Option<(&str, i32)> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let places = fraction.bytes().chain(std::iter::repeat(b'0')).take(9);
    Some((
        whole,
        places.fold(0, |nanos, digit| nanos * 10 + i32::from(digit - b'0')),
    ))
}

fn parse_date(text: &str) -> Option<civil::Date> {
    let (year, rest) = text.strip_prefix('-').unwrap_or(text).split_once('-')?;
    let (month, day) = rest.split_once('-')?;
    let year: i16 = digits(year).filter(|_| year.len() == 4)?;
    let year = if text.starts_with('-') { -year } else { year };
    civil::Date::new(year, two_digits(month)?, two_digits(day)?).ok()
}

/// Also tells whether the time was `24:00:00`, the start of the next day.
fn parse_time(text: &str) -> Option<(civil::Time, bool)> {
    let (hour, rest) = text.split_once(':')?;
    let (minute, second) = rest.split_once(':').unwrap_or((rest, "00"));
    let (second, nanos) = split_fraction(second)?;
    match (
        two_digits(hour)?,
        two_digits(minute)?,
        two_digits(second)?,
        nanos,
    ) {
        (24, 0, 0, 0) => Some((civil::Time::midnight(), true)),
        (hour, minute, second, nanos) => {
            Some((civil::Time::new(hour, minute, second, nanos).ok()?, false))
        }
    }
}

fn parse_duration(text: &str) -> Option<Temporal> {
    const SECOND: i128 = 1_000_000_000;
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let (_, body) = text.split_once('P')?;
    if body.is_empty() || body.ends_with('T') {
        return None;
    }
    if let Some((months, "")) = sum_units(body, &[('Y', 12), ('M', 1)]) {
        return (sign * months).try_into().ok().map(Temporal::Months);
    }
    let (days, time) = body.split_once('T').unwrap_or((body, ""));
    let (days, "") = sum_units(days, &[('W', 7 * 86_400), ('D', 86_400)])? else {
        return None;
    };
    let (time, seconds) = sum_units(time, &[('H', 3600), ('M', 60)])?;
    let (seconds, nanos) = split_fraction(if seconds.is_empty() {
        "0"
    } else {
        seconds.strip_suffix('S')?
    })?;
    let total = (days + time + i128::from(digits::<u64>(seconds)?)) * SECOND + i128::from(nanos);
    SignedDuration::try_from_nanos_i128(sign * total).map(Temporal::Duration)
}

/// Adds up the leading parts such as `2H30M`, and returns the text after them.
fn sum_units<'t>(mut text: &'t str, units: &[(char, i128)]) -> Option<(i128, &'t str)> {
    let mut total = 0;
    for (letter, size) in units {
        if let Some((count, rest)) = text.split_once(*letter) {
            total += i128::from(digits::<u64>(count)?) * size;
            text = rest;
        }
    }
    Some((total, text))
}

fn write_date(f: &mut fmt::Formatter<'_>, date: civil::Date) -> fmt::Result {
    let sign = if date.year() < 0 { "-" } else { "" };
    write!(
        f,
        "{sign}{:04}-{:02}-{:02}",
        date.year().abs(),
        date.month(),
        date.day()
    )
}

fn write_time(
    f: &mut fmt::Formatter<'_>,
    time: civil::Time,
    zone: &Zone,
    notation: Notation,
) -> fmt::Result {
    write!(f, "{time}")?;
    if let (Some(name), Notation::Feel) = (zone.name(), notation) {
        return write!(f, "@{name}");
    }
    match zone.offset.map(|offset| offset.seconds()) {
        None => {}
        Some(0) => f.write_char('Z')?,
        Some(seconds) => {
            let (sign, seconds) = (if seconds < 0 { '-' } else { '+' }, seconds.abs());
            write!(f, "{sign}{:02}:{:02}", seconds / 3600, seconds / 60 % 60)?;
            if seconds % 60 != 0 {
                write!(f, ":{:02}", seconds % 60)?;
            }
        }
    }
    zone.name().map_or(Ok(()), |name| write!(f, "[{name}]"))
}

fn write_duration(f: &mut fmt::Formatter<'_>, duration: SignedDuration) -> fmt::Result {
    if duration.is_zero() {
        return f.write_str("PT0S");
    }
    f.write_str(if duration.is_negative() { "-P" } else { "P" })?;
    let (seconds, nanos) = (
        duration.as_secs().unsigned_abs(),
        duration.subsec_nanos().abs(),
    );
    write_units(f, &[(seconds / 86_400, 'D')])?;
    if seconds % 86_400 != 0 || nanos != 0 {
        f.write_char('T')?;
    }
    write_units(f, &[(seconds / 3600 % 24, 'H'), (seconds / 60 % 60, 'M')])?;
    if nanos == 0 {
        return write_units(f, &[(seconds % 60, 'S')]);
    }
    write!(
        f,
        "{}.{}S",
        seconds % 60,
        format!("{nanos:09}").trim_end_matches('0')
    )
}

fn write_units(f: &mut fmt::Formatter<'_>, units: &[(u64, char)]) -> fmt::Result {
    units
        .iter()
        .filter(|(count, _)| *count != 0)
        .try_for_each(|(count, letter)| write!(f, "{count}{letter}"))
}
