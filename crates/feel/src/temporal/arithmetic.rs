//! Sums, differences and multiples of temporal values.

use jiff::{SignedDuration, Span, civil};

use super::{Temporal, Zone};
use crate::number::Number;

impl Temporal {
    pub fn add(&self, other: &Self) -> Option<Self> {
        use Temporal::{Date, DateTime, Duration, Months, Time};
        let calendar = |months: &i64| Span::new().try_months(*months).ok();
        match (self, other) {
            (Duration(left), Duration(right)) => left.checked_add(*right).map(Duration),
            (Months(left), Months(right)) => left.checked_add(*right).map(Months),
            (Duration(_) | Months(_), Date(_) | Time(..) | DateTime(..)) => other.add(self),
            (Date(date), Months(months)) => date.checked_add(calendar(months)?).ok().map(Date),
            (Date(date), Duration(duration)) => Some(Date(
                civil::DateTime::from(*date)
                    .checked_add(*duration)
                    .ok()?
                    .date(),
            )),
            (Time(time, zone), Duration(duration)) => {
                Some(Time(time.wrapping_add(*duration), zone.clone()))
            }
            (DateTime(clock, zone), Months(months)) => {
                zone.at_clock(clock.checked_add(calendar(months)?).ok()?)
            }
            (DateTime(clock, zone), Duration(duration)) => {
                let later = clock.checked_add(*duration).ok()?;
                match zone.named {
                    Some(_) => zone.at_instant(zone.offset?.to_timestamp(later).ok()?),
                    None => Some(DateTime(later, zone.clone())),
                }
            }
            _ => None,
        }
    }

    pub fn subtract(&self, other: &Self) -> Option<Self> {
        if let Some(negated) = other.negate() {
            return self.add(&negated);
        }
        // FEEL counts a date as its midnight in UTC.
        let moment = |value: &Self| match value {
            Self::Date(date) => Self::DateTime((*date).into(), Zone::UTC),
            _ => value.clone(),
        };
        let (end, start) = (moment(self), moment(other));
        let ((end_scale, end), (start_scale, start)) = (end.position(), start.position());
        (end_scale == start_scale).then_some(Self::Duration(end.checked_sub(start)?))
    }

    pub fn negate(&self) -> Option<Self> {
        self.map_amount(Number::negate)
    }

    /// The length of a duration, in nanoseconds or months.
    pub fn amount(&self) -> Option<Number> {
        match self {
            Self::Duration(duration) => Number::scaled(duration.as_nanos(), 0),
            Self::Months(months) => Some((*months).into()),
            _ => None,
        }
    }

    /// A duration of the same kind, with a changed [`Self::amount`] cut to a whole number.
    pub fn map_amount(&self, change: impl FnOnce(Number) -> Option<Number>) -> Option<Self> {
        let amount = change(self.amount()?)?.truncate()?;
        match self {
            Self::Months(_) => amount.try_into().ok().map(Self::Months),
            _ => SignedDuration::try_from_nanos_i128(amount).map(Self::Duration),
        }
    }

    /// How many times one duration holds another of the same kind.
    pub fn ratio(&self, other: &Self) -> Option<Number> {
        self.compare(other)?;
        self.amount()?.divide(other.amount()?)
    }
}
