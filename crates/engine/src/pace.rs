//! A rate, spread evenly or in batches: when the next round begins, and how large it is.

use minicbor::{Decode, Encode};
use weirgate_api::{Duration, Rate, RecoveryPace};

use crate::limits::{self, Checked, MAX_DURATION_MS};
use crate::rejection::Code;

const NANOS_PER_MS: i64 = 1_000_000;
/// Lateness up to this is made up for. After more, such as downtime, the pace starts afresh and sends no flood.
const CATCH_UP_MS: i64 = 250;
/// An even pace has its rounds at least this far apart, so that a fast one does not write a row for each item.
const LEAST_GAP_MS: i64 = 20;

#[derive(Debug, Clone, Copy, Encode, Decode)]
pub struct Pace {
    #[n(0)]
    rate: Option<(u32, i64)>,
    #[n(1)]
    pub(crate) batch: Option<u32>,
    /// The time up to which rounds have been paid for, in nanoseconds.
    #[n(2)]
    paid_until: i64,
    /// When the latest round began.
    #[n(3)]
    latest: i64,
}

impl Pace {
    pub(crate) fn check(pace: &RecoveryPace) -> Checked {
        limits::at_least_one("batch", pace.batch)?;
        if pace.batch.is_some() && pace.rate.is_none() {
            let detail = "batch needs a rate, which says how far apart the batches are; such as 5/1m with batch 5";
            return Err(Code::InvalidArgument.because(detail));
        }
        Ok(())
    }

    pub fn new(RecoveryPace { rate, batch }: RecoveryPace, start: i64) -> Self {
        Self {
            rate: rate.map(|rate| (rate.count, rate.per.millis())),
            batch,
            paid_until: start.saturating_mul(NANOS_PER_MS),
            latest: 0,
        }
    }

    /// What a slower pace has charged does not hold back a faster one.
    pub(crate) fn change(&mut self, pace: RecoveryPace, now: i64, start: i64) {
        let new = Self::new(pace, start);
        let one_round = now * NANOS_PER_MS + new.cost(new.batch.unwrap_or(1).into());
        *self = Self {
            paid_until: self.paid_until.min(one_round).max(new.paid_until),
            ..new
        };
    }

    pub(crate) fn rate(&self) -> Option<Rate> {
        self.rate.map(|(count, per)| Rate {
            count,
            per: Duration::of(per),
        })
    }

    /// In nanoseconds.
    fn cost(&self, items: u64) -> i64 {
        self.rate.map_or(0, |(count, per)| {
            let nanos = i128::from(items) * i128::from(per * NANOS_PER_MS) / i128::from(count);
            nanos.min((MAX_DURATION_MS * NANOS_PER_MS).into()) as i64
        })
    }

    pub(crate) fn opens(&self) -> i64 {
        let paid = self.paid_until.unsigned_abs().div_ceil(NANOS_PER_MS as u64) as i64;
        match (self.rate, self.batch) {
            (Some(_), None) => paid.max(self.latest + LEAST_GAP_MS),
            _ => paid,
        }
    }

    /// Pays for a round that begins now, and gives its size. `None` is no limit.
    pub(crate) fn begin_round(&mut self, now: i64) -> Option<u64> {
        let (count, per) = self.rate?;
        if now * NANOS_PER_MS - self.paid_until > CATCH_UP_MS * NANOS_PER_MS {
            self.paid_until = now * NANOS_PER_MS;
        }
        let late = i128::from(now * NANOS_PER_MS - self.paid_until);
        let owed = 1 + (late * i128::from(count) / i128::from(per * NANOS_PER_MS)) as u64;
        let size = self.batch.map_or(owed, u64::from);
        self.paid_until += self.cost(size);
        self.latest = now;
        Some(size)
    }

    /// When the last of so many more items has its turn. `None` without a rate.
    pub fn finishes(&self, items: u64) -> Option<i64> {
        let batch = u64::from(self.batch.unwrap_or(1));
        let before_last_round = items.saturating_sub(1) / batch * batch;
        self.rate
            .map(|_| self.opens() + self.cost(before_last_round) / NANOS_PER_MS)
    }
}
