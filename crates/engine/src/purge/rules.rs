//! How long things are kept, and when the purge may run.

use std::fmt;
use std::str::FromStr;

use jiff::civil::Time;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use weirgate_api::Duration;

use crate::limits::{self, Checked};
use crate::rejection::Code;

const DAY_MS: i64 = 86_400_000;
pub(crate) const DEFAULT_RETENTION_MS: i64 = 7 * DAY_MS;
/// Leaves a caller who waits for a result the time to fetch it.
const LEAST_RETENTION_MS: i64 = 1000;
/// A purge that lags by more than this, beyond what its window explains, is far behind.
const TOLERATED_LAG_MS: i64 = 600_000;

pub fn check_retention(retention: Option<Duration>) -> Checked {
    if retention.is_some_and(|retention| retention.millis() < LEAST_RETENTION_MS) {
        return Err(Code::InvalidArgument.because("retention must be at least 1s"));
    }
    limits::duration("retention", retention)
}

/// What the server's settings say about the purge.
#[derive(Debug, Clone)]
pub struct Rules {
    /// `None` is all the time.
    pub window: Option<DailyWindow>,
    pub zone: TimeZone,
    pub audit_retention: Duration,
    pub log_retention: Duration,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            window: None,
            zone: TimeZone::UTC,
            audit_retention: Duration::of(365 * DAY_MS),
            log_retention: Duration::of(DEFAULT_RETENTION_MS),
        }
    }
}

impl Rules {
    /// The first moment from `time` on at which the purge may run.
    pub(super) fn opens(&self, time: i64) -> i64 {
        self.window
            .and_then(|window| window.opens(time, &self.zone))
            .unwrap_or(time)
    }

    pub(super) fn tolerated_lag(&self) -> i64 {
        TOLERATED_LAG_MS + self.window.map_or(0, |_| DAY_MS)
    }
}

/// Two times of day. It may span midnight.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DailyWindow {
    from: Time,
    to: Time,
}

impl DailyWindow {
    fn opens(self, time: i64, zone: &TimeZone) -> Option<i64> {
        let today = zone.to_datetime(Timestamp::from_millisecond(time).ok()?);
        let at = |days: i64, time| {
            let day = today.date().checked_add(days.days()).ok()?;
            Some(
                zone.to_timestamp(day.to_datetime(time))
                    .ok()?
                    .as_millisecond(),
            )
        };
        (-1..=2).find_map(|days| {
            let from = at(days, self.from)?.max(time);
            (from < at(days + i64::from(self.to < self.from), self.to)?).then_some(from)
        })
    }
}

impl FromStr for DailyWindow {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let time = |text: &str| Time::strptime("%H:%M", text.trim()).ok();
        text.split_once('-')
            .and_then(|(from, to)| time(from).zip(time(to)))
            .filter(|(from, to)| from != to)
            .map(|(from, to)| Self { from, to })
            .ok_or_else(|| "write two different times of day, such as 22:00-05:00".into())
    }
}

impl fmt::Display for DailyWindow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [from, to] = [self.from, self.to].map(|time| time.strftime("%H:%M"));
        write!(f, "{from}-{to}")
    }
}
