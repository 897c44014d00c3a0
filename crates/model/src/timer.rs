//! Timer definitions, and when they fire.

use jiff::fmt::temporal::{Pieces, SpanParser};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};

use crate::calendar::ZONES;
use crate::problem::quoted;
use crate::slots::{Series, Slots, add, cause, epoch_ms, in_utc};
use crate::{MAX_NAME_BYTES, TimerKind};

#[derive(Debug, Clone)]
pub struct Timer(Rule);

#[derive(Debug, Clone)]
enum Rule {
    At(i64),
    After(Span),
    Repeat(Cycle),
    Cron(Slots),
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
                None => Slots::cron(text, TimeZone::UTC).map(Rule::Cron),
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
            Rule::Cron(cron) if fired == 0 => cron.after(opened_ms),
            Rule::Cron(cron) => cron.after(now_ms.max(opened_ms)),
        }
    }

    /// Every slot of a date or a cycle, however often it repeats.
    pub fn slots(&self, opened_ms: i64) -> Option<Slots> {
        match &self.0 {
            Rule::At(at) => Some(Slots::At(vec![*at])),
            Rule::After(_) => None,
            Rule::Repeat(cycle) => cycle.series(opened_ms).map(Slots::Every),
            Rule::Cron(cron) => Some(cron.clone()),
        }
    }

    /// How often a cycle fires, if it says so.
    pub fn repetitions(&self) -> Option<u32> {
        match &self.0 {
            Rule::Repeat(cycle) => cycle.times,
            _ => None,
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

    fn series(&self, opened_ms: i64) -> Option<Series> {
        Some(Series {
            origin: self.start.clone().or_else(|| in_utc(opened_ms))?,
            interval: self.interval,
        })
    }

    fn due(&self, opened_ms: i64, fired: u32, now_ms: i64) -> Option<i64> {
        if self.times.is_some_and(|times| fired >= times) {
            return None;
        }
        let earliest = match fired {
            0 => opened_ms,
            _ => now_ms.checked_add(1)?.max(opened_ms),
        };
        let series = self.series(opened_ms)?;
        let in_turn = series.slot(i64::from(self.start.is_none()) + i64::from(fired))?;
        Slots::Every(series).after(earliest.max(in_turn) - 1)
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
