//! What a definition that is not saved would do.

use std::iter::successors;

use weirgate_api::{
    BlackoutDefinition, BlackoutPreview, Interval, ScheduleDefinition, SchedulePreview, Time,
};

use crate::holds::Periods;
use crate::rejection::Rejection;
use crate::schedules::slots_after;

const SHOWN: usize = 10;

pub fn schedule(definition: &ScheduleDefinition, now: i64) -> Result<SchedulePreview, Rejection> {
    let slots = slots_after(definition, now, SHOWN)?;
    Ok(SchedulePreview {
        times: slots.into_iter().map(Time::from_millis).collect(),
    })
}

pub fn blackout(definition: &BlackoutDefinition, now: i64) -> Result<BlackoutPreview, Rejection> {
    let periods = Periods::of(definition)?;
    let windows = successors(periods.window_after(now), |window| {
        periods.window_after(window.to)
    });
    let periods = windows.take(SHOWN).map(|window| Interval {
        from: Time::from_millis(window.from),
        to: Time::from_millis(window.to),
    });
    Ok(BlackoutPreview {
        periods: periods.collect(),
    })
}
