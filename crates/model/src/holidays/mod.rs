//! The periods that the events of an iCalendar file cover.

mod lines;
mod recurrence;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use jiff::civil::{Date, DateTime, Time, date};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ToSpan};

use self::lines::{Component, Property};
use self::recurrence::Recurrence;
use crate::calendar::zone;
use crate::problem::quoted;

/// Recurrences cover the present year and so many more.
pub const HORIZON_YEARS: i16 = 10;
pub const MAX_PERIODS: usize = 10_000;
const MAX_DAYS_LOOKED_AT: usize = 5_000_000;

/// Why a calendar was refused.
#[derive(Debug, PartialEq)]
pub struct Unclear {
    pub line: u32,
    pub cause: String,
}

impl Unclear {
    fn at(line: u32, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self { line, cause }
    }
}

/// The start and end of each period, in order.
///
/// Whole days, and times that name no zone, are in `given_zone`, or else in the calendar's own zone, or else in UTC.
pub fn read(
    bytes: &[u8],
    given_zone: Option<TimeZone>,
    this_year: i16,
) -> Result<BTreeSet<(Timestamp, Timestamp)>, Unclear> {
    let (calendar, events) = lines::read(bytes)?;
    let zone = match (given_zone, calendar.get("X-WR-TIMEZONE")) {
        (Some(zone), _) => zone,
        (None, Some(own)) => zone(&own.value).map_err(|cause| own.unclear(cause))?,
        (None, None) => TimeZone::UTC,
    };
    let mut reader = Reader {
        zone,
        years: date(this_year, 1, 1)..=date(this_year + HORIZON_YEARS, 12, 31),
        budget: MAX_DAYS_LOOKED_AT,
        replaced: BTreeSet::new(),
        periods: BTreeSet::new(),
    };
    for event in &events {
        if let Some(original) = event.get("RECURRENCE-ID") {
            if original.parameters.contains_key("RANGE") {
                return Err(original.unclear("RANGE is not understood; split the series in two"));
            }
            let moment = Moment::read(original, &original.value, &reader.zone)?;
            reader.replaced.insert((uid(event), moment.instant));
        }
    }
    events.iter().try_for_each(|event| reader.add(event))?;
    if reader.periods.is_empty() {
        return Err(Unclear::at(1, "the calendar has no event"));
    }
    Ok(reader.periods)
}

fn uid(event: &Component) -> &str {
    event.get("UID").map_or("", |uid| &uid.value)
}

#[derive(Clone)]
struct Moment {
    local: DateTime,
    zone: TimeZone,
    instant: Timestamp,
    is_day: bool,
}

impl Moment {
    fn read(property: &Property, text: &str, usual_zone: &TimeZone) -> Result<Self, Unclear> {
        let (written, is_day) = (text.trim_end_matches('Z'), !text.contains('T'));
        let zone = match property.parameters.get("TZID") {
            _ if is_day => usual_zone.clone(),
            _ if written != text => TimeZone::UTC,
            Some(name) => zone(name).map_err(|cause| property.unclear(cause))?,
            None => usual_zone.clone(),
        };
        let read = || {
            let local = match is_day {
                true => written.parse::<Date>().ok()?.to_datetime(Time::midnight()),
                false => written.parse().ok()?,
            };
            Some(Self {
                instant: zone.to_timestamp(local).ok()?,
                local,
                zone: zone.clone(),
                is_day,
            })
        };
        read().ok_or_else(|| {
            property.unclear(format_args!(
                "{} is not a date like 20301224, or a time like 20301224T180000",
                quoted(text)
            ))
        })
    }

    fn on(&self, day: Date) -> Option<Self> {
        let local = day.to_datetime(self.local.time());
        Some(Self {
            local,
            instant: self.zone.to_timestamp(local).ok()?,
            ..self.clone()
        })
    }

    /// A whole day as a limit or an exception stands for every time on it.
    fn compare(&self, limit: &Self) -> std::cmp::Ordering {
        match limit.is_day {
            true => self.local.date().cmp(&limit.local.date()),
            false => self.instant.cmp(&limit.instant),
        }
    }
}

struct Reader<'a> {
    zone: TimeZone,
    years: RangeInclusive<Date>,
    budget: usize,
    /// Occurrences that an event of their own moves or cancels.
    replaced: BTreeSet<(&'a str, Timestamp)>,
    periods: BTreeSet<(Timestamp, Timestamp)>,
}

impl<'a> Reader<'a> {
    fn add(&mut self, event: &'a Component) -> Result<(), Unclear> {
        let status = event.get("STATUS");
        if status.is_some_and(|status| status.value.eq_ignore_ascii_case("CANCELLED")) {
            return Ok(());
        }
        if let Some(rule) = event.get("EXRULE") {
            return Err(rule.unclear("it is not understood; list the days in EXDATE"));
        }
        let unclear = |cause: &str| Unclear::at(event.line, cause);
        let start = event.get("DTSTART");
        let start = start.ok_or_else(|| unclear("the event has no DTSTART"))?;
        let start = Moment::read(start, &start.value, &self.zone)?;
        let length = length(event, &start)?;
        let mut starts = listed(event, "RDATE", &start)?;
        for rule in event.all("RRULE") {
            starts.extend(self.recurrences(rule, &start, length)?);
        }
        let exceptions = listed(event, "EXDATE", &start)?;
        let (days, times): (Vec<_>, Vec<_>) = exceptions.iter().partition(|one| one.is_day);
        let days: BTreeSet<_> = days.iter().map(|day| day.local.date()).collect();
        let times: BTreeSet<_> = times.iter().map(|time| time.instant).collect();
        let is_original = event.get("RECURRENCE-ID").is_none();
        for from in starts.iter().chain([&start]) {
            if days.contains(&from.local.date())
                || times.contains(&from.instant)
                || (is_original && self.replaced.contains(&(uid(event), from.instant)))
            {
                continue;
            }
            let to = from
                .instant
                .to_zoned_datetime(from.zone.clone())
                .checked_add(length);
            let to = to.map_err(|_| unclear("the event ends outside the calendar"))?;
            self.periods.insert((from.instant, to.timestamp()));
            if self.periods.len() > MAX_PERIODS {
                let cause = format!("with this event the calendar has over {MAX_PERIODS} periods");
                return Err(unclear(&cause));
            }
        }
        Ok(())
    }

    fn recurrences(
        &mut self,
        property: &Property,
        start: &Moment,
        length: Span,
    ) -> Result<Vec<Moment>, Unclear> {
        let rule = Recurrence::parse(&property.value, start.local.date());
        let rule = rule.map_err(|cause| property.unclear(cause))?;
        let until = rule.until.as_ref();
        let until = until.map(|text| Moment::read(property, text, &start.zone));
        let until = until.transpose()?;
        // One that began last year may last into this one.
        let first = self.years.start().to_datetime(Time::midnight());
        let wanted = first.saturating_sub(length).date()..=*self.years.end();
        let days = rule.days(start.local.date(), &wanted, &mut self.budget);
        let days = days.ok_or_else(|| property.unclear("the calendar has too many recurrences"))?;
        let starts = days.into_iter().filter_map(|day| start.on(day));
        Ok(starts
            .filter(|from| until.as_ref().is_none_or(|end| from.compare(end).is_le()))
            .collect())
    }
}

fn listed(event: &Component, name: &'static str, start: &Moment) -> Result<Vec<Moment>, Unclear> {
    let mut moments = Vec::new();
    for property in event.all(name) {
        for text in property.value.split(',') {
            moments.push(Moment::read(property, text, &start.zone)?);
        }
    }
    Ok(moments)
}

fn length(event: &Component, start: &Moment) -> Result<Span, Unclear> {
    let length = match (event.get("DTEND"), event.get("DURATION")) {
        (Some(property), _) => {
            let end = Moment::read(property, &property.value, &start.zone)?;
            match start.is_day && end.is_day {
                true => start.local.date().until(end.local.date()),
                false => start.instant.until(end.instant),
            }
            .map_err(|error| property.unclear(error))?
        }
        (None, Some(property)) => property
            .value
            .parse()
            .map_err(|_| property.unclear("it is not a duration like P1D or PT4H"))?,
        (None, None) => Span::new(),
    };
    match length.signum() {
        1 => Ok(length),
        // Many published calendars end a holiday on the day that it starts.
        0 if start.is_day => Ok(1.day()),
        _ => Err(Unclear::at(
            event.line,
            "the event must end after it starts; give it a later DTEND",
        )),
    }
}
