//! Whether a backlog grows. It compares low points, so that one large batch, or a burst that drains, is no growth.

use std::collections::VecDeque;

use weirgate_api::{Duration, Growth};

const SLICE_MS: i64 = 10_000;
/// Slices in each of the three spans that are compared. The longer one sees through bursts.
const SPANS: [usize; 2] = [1, 6];
const KEPT: usize = 3 * SPANS[1];

#[derive(Default)]
pub(crate) struct Trend {
    /// The lowest backlog of each past slice, newest first.
    lows: VecDeque<u64>,
    /// When the present slice began, and its lowest backlog.
    present: Option<(i64, u64)>,
    backlog: u64,
}

impl Trend {
    pub fn record(&mut self, backlog: u64, now: i64) {
        let (start, low) = self.present.get_or_insert((now, backlog));
        let ended = (now - *start) / SLICE_MS;
        for _ in 0..ended.min(KEPT as i64 + 1) {
            self.lows.push_front(std::mem::replace(low, self.backlog));
            self.lows.truncate(KEPT);
        }
        *start += ended * SLICE_MS;
        (*low, self.backlog) = (backlog.min(*low), backlog);
    }

    pub fn growth(&mut self, now: i64) -> Option<Growth> {
        self.present?;
        self.record(self.backlog, now);
        let lows = &*self.lows.make_contiguous();
        SPANS.into_iter().find_map(|span| {
            let low = |nth: usize| {
                lows.get(nth * span..(nth + 1) * span)?
                    .iter()
                    .min()
                    .copied()
            };
            let points = [low(2)?, low(1)?, low(0)?, self.backlog];
            points.is_sorted_by(|a, b| a < b).then(|| Growth {
                from: points[0],
                to: self.backlog,
                within: Duration::of(3 * span as i64 * SLICE_MS),
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds at which a backlog with this course counts as growing.
    fn growing(backlog: impl Fn(u64) -> u64) -> Vec<u64> {
        let mut trend = Trend::default();
        let grows = |second: &u64| {
            trend.record(backlog(*second), *second as i64 * 1000);
            trend.growth(*second as i64 * 1000).is_some()
        };
        (0..600).filter(grows).collect()
    }

    #[test]
    fn steady_growth_shows_after_thirty_seconds() {
        assert_eq!(growing(|second| second), Vec::from_iter(30..600));
    }

    #[test]
    fn bursts_that_never_quite_drain_show_after_about_three_minutes() {
        let seconds = growing(|second| 1000 * (second / 60 + 1) - 10 * second);
        assert_eq!(seconds, Vec::from_iter(190..600));
    }

    #[test]
    fn a_large_batch_and_bursts_that_drain_are_no_growth() {
        let batch = |second| if second < 205 { 0 } else { 1_000_000 - second };
        assert_eq!(growing(batch), [0; 0]);
        assert_eq!(growing(|second| 590 - second % 60 * 10), [0; 0]);
    }
}
