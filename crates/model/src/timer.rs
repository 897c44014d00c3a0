//! Timer definitions, and when they fire.

use croner::Cron;
use croner::parser::{CronParser, Seconds, Year};
use jiff::fmt::temporal::{Pieces, SpanParser};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};

use crate::calendar::ZONES;
use crate::problem::quoted;
use crate::{MAX_NAME_BYTES, TimerKind};

/// More slots than there are milliseconds in the calendar.
const MAX_SLOTS: i64 = 1 << 50;

#[derive(Debug, Clone)]
pub struct Timer(Rule);

#[derive(Debug, Clone)]
enum Rule {
    At(i64),
    After(Span),
    Repeat(Cycle),
    Cron(Box<Cron>),
}

#[derive(Debug, Clone)]
struct Cycle {
    times: Option<u32>,
    start: Option<ZonedDateTime>,
    interval: Span,
}

impl Timer {
    /// The error names the cause and gives an example.
    pub fn parse(kind: TimerKind, text: &str) -> Result<Timer, String> {
        let text = text.trim();
        let rule = match kind {
            _ if text.len() > MAX_NAME_BYTES => Err(format!("it has over {MAX_NAME_BYTES} bytes")),
            TimerKind::Date => date(text).map(|date| Rule::At(epoch_ms(&date))),
            TimerKind::Duration => duration(text).map(Rule::After),
            TimerKind::Cycle => match text.strip_prefix('R') {
                Some(rest) => Cycle::parse(rest).map(Rule::Repeat),
                None => cron(text).map(|cron| Rule::Cron(Box::new(cron))),
            },
        };
        rule.map(Timer).map_err(|cause| {
            let (name, example) = match kind {
                TimerKind::Date => (
                    "date",
                    "2030-01-15T09:00:00Z or 2030-01-15T09:00:00+01:00[Europe/Paris]",
                ),
                TimerKind::Duration => ("duration", "PT30S or P1DT12H"),
                TimerKind::Cycle => (
                    "cycle",
                    "R3/PT10M, R/P1D or the cron line \"0 0 9 * * MON-FRI\"",
                ),
            };
            format!(
                "{} is not a {name}: {cause}; write it like {example}",
                quoted(text)
            )
        })
    }

    /// When firing number `fired` (0 is the first) is due, in epoch milliseconds; `None` when there
    /// are no more. `opened_ms` is when the wait opened and `now_ms` the present.
    ///
    /// Never early. After a firing, a cycle goes on with its first slot after `now_ms`: slots missed
    /// during downtime are skipped, and do not count as firings.
    pub fn due(&self, opened_ms: i64, fired: u32, now_ms: i64) -> Option<i64> {
        match &self.0 {
            Rule::At(_) | Rule::After(_) if fired > 0 => None,
            Rule::At(at) => Some(*at),
            Rule::After(span) if !span.is_positive() => Some(opened_ms),
            Rule::After(span) => {
                let due = in_utc(opened_ms).and_then(|opened| add(&opened, *span));
                Some(due.unwrap_or(Timestamp::MAX.as_millisecond().max(opened_ms)))
            }
            Rule::Repeat(cycle) => cycle.due(opened_ms, fired, now_ms),
            Rule::Cron(cron) if fired == 0 => next_match(cron, opened_ms),
            Rule::Cron(cron) => next_match(cron, now_ms.max(opened_ms)),
        }
    }
}

impl Cycle {
    /// Parses what follows the `R`.
    fn parse(text: &str) -> Result<Cycle, String> {
        let (times, rest) = text.split_once('/').ok_or("it has no interval")?;
        // A zone name has slashes of its own, so the interval is cut from the end.
        let (start, interval) = match rest.rsplit_once('/') {
            Some((start, interval)) => (Some(date(start)?), duration(interval)?),
            None => (None, duration(rest)?),
        };
        let epoch = Timestamp::UNIX_EPOCH.to_zoned_datetime(TimeZone::UTC);
        let too_short = |end: ZonedDateTime| end.timestamp().as_millisecond() < 1;
        if !interval.is_positive() || epoch.checked_add(interval).is_ok_and(too_short) {
            return Err("its interval must be at least a millisecond".to_owned());
        }
        let times = (!times.is_empty())
            .then(|| times.parse())
            .transpose()
            .map_err(|_| {
                format!(
                    "the number of repetitions must be a whole number up to {}",
                    u32::MAX
                )
            })?;
        Ok(Cycle {
            times,
            start,
            interval,
        })
    }

    fn due(&self, opened_ms: i64, fired: u32, now_ms: i64) -> Option<i64> {
        if self.times.is_some_and(|times| fired >= times) {
            return None;
        }
        let (origin, first) = match &self.start {
            Some(start) => (start.clone(), 0),
            None => (in_utc(opened_ms)?, 1),
        };
        let earliest = match fired {
            0 => opened_ms,
            _ => now_ms.checked_add(1)?.max(opened_ms),
        };
        // Each slot is counted from the origin, so short months and late firings cause no drift.
        let slot = |number: i64| add(&origin, self.interval.checked_mul(number).ok()?);
        let (mut low, mut high) = (first + i64::from(fired), MAX_SLOTS);
        while low < high {
            let middle = low.midpoint(high);
            if slot(middle).is_some_and(|at| at < earliest) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        slot(low)
    }
}

fn date(text: &str) -> Result<ZonedDateTime, String> {
    // FEEL writes a zone as `@Europe/Paris`.
    let text = match text.split_once('@') {
        Some((local, zone)) => format!("{local}[{zone}]"),
        None => text.to_owned(),
    };
    let pieces = Pieces::parse(&text).map_err(cause)?;
    let local = pieces
        .date()
        .to_datetime(pieces.time().ok_or("it has no time of day")?);
    let zone = pieces.to_time_zone_with(&ZONES).map_err(cause)?;
    match (pieces.to_numeric_offset(), zone) {
        (Some(offset), zone) => {
            let zone = zone.unwrap_or(TimeZone::fixed(offset));
            Ok(offset
                .to_timestamp(local)
                .map_err(cause)?
                .to_zoned_datetime(zone))
        }
        (None, Some(zone)) => local.to_zoned_datetime(zone).map_err(cause),
        (None, None) => Err("it has no offset or time zone".to_owned()),
    }
}

fn duration(text: &str) -> Result<Span, String> {
    SpanParser::new().parse_span(text).map_err(cause)
}

fn cron(text: &str) -> Result<Cron, String> {
    let parser = CronParser::builder()
        .seconds(Seconds::Optional)
        .year(Year::Disallowed)
        .sloppy_ranges(true)
        // Six fields are Spring's dialect, where both day fields must match; in Unix's, either does.
        .dom_and_dow(text.split_whitespace().count() == 6)
        .build();
    let cron = parser.parse(text).map_err(cause)?;
    next_match(&cron, 0).ok_or("no day of the calendar matches it")?;
    Ok(cron)
}

fn next_match(cron: &Cron, after_ms: i64) -> Option<i64> {
    let second = Timestamp::from_second(after_ms.div_euclid(1000)).ok()?;
    let next = cron.find_next_occurrence(&second.to_zoned_datetime(TimeZone::UTC), false);
    next.ok().map(|next| epoch_ms(&next))
}

fn cause(error: impl std::error::Error) -> String {
    error.to_string().trim_end_matches('.').to_owned()
}

fn in_utc(ms: i64) -> Option<ZonedDateTime> {
    Some(
        Timestamp::from_millisecond(ms)
            .ok()?
            .to_zoned_datetime(TimeZone::UTC),
    )
}

fn add(origin: &ZonedDateTime, span: Span) -> Option<i64> {
    origin.checked_add(span).ok().map(|end| epoch_ms(&end))
}

/// Rounds up, so that no timer is early.
fn epoch_ms(time: &ZonedDateTime) -> i64 {
    let time = time.timestamp();
    time.as_millisecond() + i64::from(time.subsec_nanosecond() % 1_000_000 > 0)
}
