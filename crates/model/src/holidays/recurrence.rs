//! The days on which a recurring event falls.

use std::ops::RangeInclusive;

use jiff::civil::{Date, Weekday};
use jiff::{Span, ToSpan};

use crate::problem::quoted;

const WEEKDAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];

#[derive(Clone, Copy, PartialEq)]
enum Frequency {
    Daily,
    Weekly,
    Monthly,
    Yearly,
}

/// An `RRULE`. A negative position counts from the end.
pub(super) struct Recurrence {
    frequency: Frequency,
    interval: i64,
    count: Option<usize>,
    pub until: Option<String>,
    week_start: Weekday,
    months: Vec<i16>,
    days_of_month: Vec<i16>,
    days_of_year: Vec<i16>,
    /// With a position, such as the last Monday.
    weekdays: Vec<(Option<i16>, Weekday)>,
    positions: Vec<i16>,
}

impl Recurrence {
    /// `start` gives what the rule leaves out.
    pub fn parse(text: &str, start: Date) -> Result<Self, String> {
        let mut rule = Self {
            frequency: Frequency::Yearly,
            interval: 1,
            count: None,
            until: None,
            week_start: Weekday::Monday,
            months: Vec::new(),
            days_of_month: Vec::new(),
            days_of_year: Vec::new(),
            weekdays: Vec::new(),
            positions: Vec::new(),
        };
        let text = text.to_ascii_uppercase();
        if !text.contains("FREQ=") {
            return Err("it has no FREQ".into());
        }
        for part in text.split(';').filter(|part| !part.is_empty()) {
            rule.set(part).ok_or_else(|| {
                format!(
                    "{} is not understood; a rule may have FREQ (DAILY to YEARLY), INTERVAL, COUNT, UNTIL, BYMONTH, BYMONTHDAY, BYYEARDAY, BYDAY, BYSETPOS and WKST",
                    quoted(part)
                )
            })?;
        }
        if rule.weekdays.len() + rule.days_of_month.len() + rule.days_of_year.len() == 0 {
            match rule.frequency {
                Frequency::Daily => {}
                Frequency::Weekly => rule.weekdays.push((None, start.weekday())),
                Frequency::Monthly | Frequency::Yearly => {
                    rule.days_of_month.push(start.day().into());
                }
            }
            if rule.frequency == Frequency::Yearly && rule.months.is_empty() {
                rule.months.push(start.month().into());
            }
        }
        Ok(rule)
    }

    fn set(&mut self, part: &str) -> Option<()> {
        match part.split_once('=')? {
            ("FREQ", "DAILY") => self.frequency = Frequency::Daily,
            ("FREQ", "WEEKLY") => self.frequency = Frequency::Weekly,
            ("FREQ", "MONTHLY") => self.frequency = Frequency::Monthly,
            ("FREQ", "YEARLY") => self.frequency = Frequency::Yearly,
            ("INTERVAL", value) => self.interval = value.parse().ok().filter(|n| *n > 0)?,
            ("COUNT", value) => self.count = Some(value.parse().ok().filter(|n| *n > 0)?),
            ("UNTIL", value) => self.until = Some(value.into()),
            ("WKST", value) => self.week_start = weekday(value)?,
            ("BYMONTH", value) => self.months = list(value, |one| number(one, 1..=12))?,
            ("BYMONTHDAY", value) => self.days_of_month = list(value, |one| number(one, -31..=31))?,
            ("BYYEARDAY", value) => self.days_of_year = list(value, |one| number(one, -366..=366))?,
            ("BYSETPOS", value) => self.positions = list(value, |one| number(one, -366..=366))?,
            ("BYDAY", value) => {
                self.weekdays = list(value, |one| {
                    match one.split_at_checked(one.len().checked_sub(2)?)? {
                        ("", day) => Some((None, weekday(day)?)),
                        (place, day) => Some((Some(number(place, -53..=53)?), weekday(day)?)),
                    }
                })?;
            }
            _ => return None,
        }
        Some(())
    }

    /// The days after `start` that are `wanted`. Each day looked at is taken from `budget`; `None` if that runs out.
    pub fn days(
        &self,
        start: Date,
        wanted: &RangeInclusive<Date>,
        budget: &mut usize,
    ) -> Option<Vec<Date>> {
        let mut days = Vec::new();
        let spells = (0..).map_while(|number| self.spell(start, number));
        for (first, end) in spells.take_while(|(first, _)| first <= wanted.end()) {
            *budget = budget.checked_sub(1)?;
            if self.count.is_none() && end <= *wanted.start() {
                continue;
            }
            let spell = first.series(1.day()).take_while(|day| *day < end);
            let mut matching: Vec<_> = spell.collect();
            *budget = budget.checked_sub(matching.len())?;
            matching.retain(|day| self.matches(*day));
            let total = matching.len() as i16;
            let chosen = (1..)
                .zip(matching)
                .filter(|(place, day)| *day > start && allows(&self.positions, *place, total));
            days.extend(chosen.map(|(_, day)| day));
            // The start is the first of the count.
            if let Some(count) = self.count.filter(|count| days.len() + 1 >= *count) {
                days.truncate(count - 1);
                break;
            }
        }
        days.retain(|day| wanted.contains(day));
        Some(days)
    }

    /// The first day of this day, week, month or year of the rule, and the day after its last.
    fn spell(&self, start: Date, number: i64) -> Option<(Date, Date)> {
        let (origin, length): (Date, Span) = match self.frequency {
            Frequency::Daily => (start, 1.day()),
            Frequency::Weekly => {
                let into_week = start.weekday().since(self.week_start).days();
                (start.checked_sub(into_week).ok()?, 1.week())
            }
            Frequency::Monthly => (start.first_of_month(), 1.month()),
            Frequency::Yearly => (start.first_of_year(), 1.year()),
        };
        let offset = length.checked_mul(number.checked_mul(self.interval)?);
        let first = origin.checked_add(offset.ok()?).ok()?;
        Some((first, first.checked_add(length).ok()?))
    }

    fn matches(&self, day: Date) -> bool {
        let of_month = (i16::from(day.day()), i16::from(day.days_in_month()));
        let of_year = (day.day_of_year(), day.days_in_year());
        let is_in_year = self.frequency == Frequency::Yearly && self.months.is_empty();
        let (number, length) = if is_in_year { of_year } else { of_month };
        let week = (number + 6) / 7;
        let is_weekday = |(place, weekday): &(Option<i16>, Weekday)| {
            *weekday == day.weekday()
                && allows(place.as_slice(), week, week + (length - number) / 7)
        };
        allows(&self.months, day.month().into(), 12)
            && allows(&self.days_of_month, of_month.0, of_month.1)
            && allows(&self.days_of_year, of_year.0, of_year.1)
            && (self.weekdays.is_empty() || self.weekdays.iter().any(is_weekday))
    }
}

/// An empty list allows every place.
fn allows(places: &[i16], place: i16, total: i16) -> bool {
    places.is_empty() || places.contains(&place) || places.contains(&(place - total - 1))
}

fn list<T>(text: &str, read: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
    let items: Vec<_> = text.split(',').map(read).collect::<Option<_>>()?;
    (items.len() <= 366).then_some(items)
}

fn number(text: &str, range: RangeInclusive<i16>) -> Option<i16> {
    text.parse().ok().filter(|n| *n != 0 && range.contains(n))
}

fn weekday(text: &str) -> Option<Weekday> {
    let number = WEEKDAYS.iter().position(|name| *name == text)?;
    Weekday::from_monday_zero_offset(number as i8).ok()
}
