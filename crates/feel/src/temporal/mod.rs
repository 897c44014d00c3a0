//! Dates, times and durations.

mod arithmetic;
mod text;

use std::cmp::Ordering;

use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp, civil};

pub(crate) use text::Notation;

#[derive(Debug, Clone)]
pub(crate) enum Temporal {
    Date(civil::Date),
    Time(civil::Time, Zone),
    /// In a named zone, the offset is always known too.
    DateTime(civil::DateTime, Zone),
    /// A days and time duration.
    Duration(SignedDuration),
    /// A years and months duration.
    Months(i64),
}

/// Neither part is set for a local time.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Zone {
    pub offset: Option<Offset>,
    pub named: Option<TimeZone>,
}

impl Zone {
    pub const UTC: Self = Self::fixed(Offset::UTC);

    pub const fn fixed(offset: Offset) -> Self {
        Self {
            offset: Some(offset),
            named: None,
        }
    }

    /// An offset of at most 14 hours, as XML Schema allows.
    pub fn from_seconds(seconds: i64) -> Option<Self> {
        if seconds.unsigned_abs() > 14 * 3600 {
            return None;
        }
        Offset::from_seconds(seconds as i32).ok().map(Self::fixed)
    }

    pub fn name(&self) -> Option<&str> {
        self.named.as_ref()?.iana_name()
    }

    /// What the clocks of this zone show at an instant.
    pub fn at_instant(&self, instant: Timestamp) -> Option<Temporal> {
        let offset = self
            .named
            .as_ref()
            .map(|zone| zone.to_offset(instant))
            .or(self.offset)?;
        let zone = Self {
            offset: Some(offset),
            named: self.named.clone(),
        };
        Some(Temporal::DateTime(offset.to_datetime(instant), zone))
    }

    /// The moment at which the clocks of this zone show `clock`. A skipped time moves forward. A
    /// repeated one takes this zone's offset if that fits, or else its first turn.
    pub fn at_clock(&self, clock: civil::DateTime) -> Option<Temporal> {
        let Some(named) = &self.named else {
            return Some(Temporal::DateTime(clock, self.clone()));
        };
        let stated = self
            .offset
            .and_then(|offset| offset.to_timestamp(clock).ok());
        let fitting = stated.filter(|instant| Some(named.to_offset(*instant)) == self.offset);
        self.at_instant(fitting.or_else(|| named.to_timestamp(clock).ok())?)
    }

    fn offset_duration(&self) -> SignedDuration {
        SignedDuration::from_secs(self.offset.map_or(0, |offset| offset.seconds().into()))
    }
}

/// Values on different scales cannot be compared.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Scale<'t> {
    Date,
    LocalTime,
    UtcTime,
    /// Without a date, a named zone has no offset.
    TimeIn(&'t str),
    LocalDateTime,
    Instant,
    Duration,
    Months,
}

impl Temporal {
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Date(_) => "date",
            Self::Time(..) => "time",
            Self::DateTime(..) => "date and time",
            Self::Duration(_) => "days and time duration",
            Self::Months(_) => "years and months duration",
        }
    }

    pub fn date(&self) -> Option<civil::Date> {
        match self {
            Self::Date(date) => Some(*date),
            Self::DateTime(clock, _) => Some(clock.date()),
            _ => None,
        }
    }

    pub fn time(&self) -> Option<(civil::Time, &Zone)> {
        match self {
            Self::Time(time, zone) => Some((*time, zone)),
            Self::DateTime(clock, zone) => Some((clock.time(), zone)),
            _ => None,
        }
    }

    /// The scale of the value and its distance from that scale's origin.
    pub fn position(&self) -> (Scale<'_>, SignedDuration) {
        const ORIGIN: civil::Date = civil::date(1970, 1, 1);
        match self {
            Self::Date(date) => (Scale::Date, date.duration_since(ORIGIN)),
            Self::Time(time, zone) => {
                let scale = match zone.offset {
                    Some(_) => Scale::UtcTime,
                    None => zone.name().map_or(Scale::LocalTime, Scale::TimeIn),
                };
                (
                    scale,
                    time.duration_since(civil::Time::midnight()) - zone.offset_duration(),
                )
            }
            Self::DateTime(clock, zone) => {
                let scale = zone.offset.map_or(Scale::LocalDateTime, |_| Scale::Instant);
                (
                    scale,
                    clock.duration_since(ORIGIN.into()) - zone.offset_duration(),
                )
            }
            Self::Duration(duration) => (Scale::Duration, *duration),
            Self::Months(months) => (Scale::Months, SignedDuration::from_secs(*months)),
        }
    }

    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        let ((scale, position), (other_scale, other_position)) =
            (self.position(), other.position());
        (scale == other_scale).then(|| position.cmp(&other_position))
    }

    /// A numeric property, such as `year` or `hours`.
    pub fn field(&self, name: &str) -> Option<i64> {
        Some(match (self, name) {
            (_, "year") => self.date()?.year().into(),
            (_, "month") => self.date()?.month().into(),
            (_, "day") => self.date()?.day().into(),
            (_, "weekday") => self.date()?.weekday().to_monday_one_offset().into(),
            (_, "hour") => self.time()?.0.hour().into(),
            (_, "minute") => self.time()?.0.minute().into(),
            (_, "second") => self.time()?.0.second().into(),
            (Self::Months(months), "years") => months / 12,
            (Self::Months(months), "months") => months % 12,
            (Self::Duration(duration), "days") => duration.as_hours() / 24,
            (Self::Duration(duration), "hours") => duration.as_hours() % 24,
            (Self::Duration(duration), "minutes") => duration.as_mins() % 60,
            (Self::Duration(duration), "seconds") => duration.as_secs() % 60,
            _ => return None,
        })
    }

    pub fn time_offset(&self) -> Option<Self> {
        let (_, zone) = self.time()?;
        zone.offset.map(|_| Self::Duration(zone.offset_duration()))
    }
}
