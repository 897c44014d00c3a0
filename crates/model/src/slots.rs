//! The times at which something recurs. Schedules and timers all find their next slot here.

use croner::Cron;
use croner::parser::{CronParser, FixedTimeRule, Seconds, Year};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};

/// More slots than there are milliseconds in the calendar.
const MAX_SLOTS: i64 = 1 << 50;
/// A cron line's slots can only be counted one by one.
const COUNTED_AT_ONCE: usize = 1024;

/// All times are epoch milliseconds.
#[derive(Debug, Clone)]
pub enum Slots {
    /// Sorted, and each time once.
    At(Vec<i64>),
    Every(Series),
    Cron(Box<Cron>, TimeZone),
}

#[derive(Debug, Clone)]
pub struct Series {
    pub(crate) origin: ZonedDateTime,
    pub(crate) interval: Span,
}

impl Series {
    /// Each slot is counted from the origin, so short months and late firings cause no drift.
    pub(crate) fn slot(&self, number: i64) -> Option<i64> {
        add(&self.origin, self.interval.checked_mul(number).ok()?)
    }

    /// The number of the first slot after `time`.
    fn number_after(&self, time: i64) -> i64 {
        let (mut low, mut high) = (0, MAX_SLOTS);
        while low < high {
            let middle = low.midpoint(high);
            if self.slot(middle).is_some_and(|at| at <= time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }
}

impl Slots {
    /// `origin` is the first slot. `None` if a value is outside the calendar.
    pub fn every(origin: i64, interval: i64) -> Option<Self> {
        Some(Self::Every(Series {
            origin: in_utc(origin)?,
            interval: Span::new().try_milliseconds(interval).ok()?,
        }))
    }

    /// A time of day that the clocks skip comes when they land, and one that they repeat comes once.
    /// A line with `*` or a step in its time of day follows the passing time instead.
    pub fn cron(line: &str, zone: TimeZone) -> Result<Self, String> {
        let fields = line.split_whitespace().count();
        if !(5..=6).contains(&fields) && !line.trim_start().starts_with('@') {
            return Err(format!(
                "it has {fields} fields, and needs 5, or 6 with the seconds first"
            ));
        }
        let parser = CronParser::builder()
            .seconds(Seconds::Optional)
            .year(Year::Disallowed)
            .sloppy_ranges(true)
            .fixed_time_rule(FixedTimeRule::NoWildcard)
            // Six fields are Spring's dialect, where both day fields must match; in Unix's, either does.
            .dom_and_dow(fields == 6)
            .build();
        let slots = Self::Cron(Box::new(parser.parse(line).map_err(cause)?), zone);
        slots.after(0).ok_or("no day of the calendar matches it")?;
        Ok(slots)
    }

    /// The first slot that is later than `time`.
    pub fn after(&self, time: i64) -> Option<i64> {
        match self {
            Self::At(times) => times.get(times.partition_point(|at| *at <= time)).copied(),
            Self::Every(series) => series.slot(series.number_after(time)),
            Self::Cron(cron, zone) => {
                let second = Timestamp::from_second(time.div_euclid(1000)).ok()?;
                let next =
                    cron.find_next_occurrence(&second.to_zoned_datetime(zone.clone()), false);
                next.ok().map(|next| epoch_ms(&next))
            }
        }
    }

    /// How many slots follow `time` up to `end`, and the last of them. It may stop early, to keep the work short.
    pub fn count(&self, time: i64, end: i64) -> Option<(u64, i64)> {
        if let Self::Every(series) = self {
            let [first, beyond] = [time, end].map(|time| series.number_after(time));
            let count = u64::try_from(beyond - first).ok().filter(|n| *n > 0)?;
            return Some((count, series.slot(beyond - 1)?));
        }
        let slots = std::iter::successors(self.after(time), |slot| self.after(*slot));
        let counted = slots.take_while(|slot| *slot <= end).take(COUNTED_AT_ONCE);
        (1..).zip(counted).last()
    }
}

pub(crate) fn cause(error: impl std::error::Error) -> String {
    error.to_string().trim_end_matches('.').to_owned()
}

pub(crate) fn in_utc(ms: i64) -> Option<ZonedDateTime> {
    Some(
        Timestamp::from_millisecond(ms)
            .ok()?
            .to_zoned_datetime(TimeZone::UTC),
    )
}

pub(crate) fn add(origin: &ZonedDateTime, span: Span) -> Option<i64> {
    origin.checked_add(span).ok().map(|end| epoch_ms(&end))
}

/// Rounds up, so that no timer is early.
pub(crate) fn epoch_ms(time: &ZonedDateTime) -> i64 {
    let time = time.timestamp();
    time.as_millisecond() + i64::from(time.subsec_nanosecond() % 1_000_000 > 0)
}
