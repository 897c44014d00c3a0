//! When a schedule or blackout would act, by its definition alone.

use std::iter::successors;

use weirgate_api::{BlackoutDefinition, Interval, ScheduleDefinition, Time};

use crate::holds::Periods;
use crate::rejection::Rejection;
use crate::schedules::slots_after;

pub fn runs(
    definition: &ScheduleDefinition,
    after: i64,
    most: usize,
) -> Result<Vec<Time>, Rejection> {
    let slots = slots_after(definition, after, most)?;
    Ok(slots.into_iter().map(Time::from_millis).collect())
}

/// The first may have begun before.
pub fn periods(
    definition: &BlackoutDefinition,
    after: i64,
    most: usize,
) -> Result<Vec<Interval>, Rejection> {
    let periods = Periods::of(definition)?;
    let windows = successors(periods.window_after(after), |window| {
        periods.window_after(window.to)
    });
    let intervals = windows.take(most).map(|window| Interval {
        from: Time::from_millis(window.from),
        to: Time::from_millis(window.to),
    });
    Ok(intervals.collect())
}
