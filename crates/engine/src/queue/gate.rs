//! What lets a queue's ready jobs out. Leases obey it and `why` prints it, so the two cannot disagree.

use weirgate_api::{OpenBreaker, Rate};

use super::Queue;
use crate::holds::{self, Hold, Reach};
use crate::rejection::Handled;
use crate::tx::Tx;

const NANOS_PER_MS: i64 = 1_000_000;

#[derive(Debug)]
pub(crate) enum Bar {
    Hold(Hold),
    Capacity(u32),
    /// Until this time.
    Rate(Rate, i64),
    Breaker(OpenBreaker),
}

impl Bar {
    /// When time alone lets a job past it.
    pub fn yields(&self) -> Option<i64> {
        match self {
            Self::Rate(_, opens) => Some(*opens),
            Self::Breaker(open) => open.next_probe.map(|at| at.millis()),
            Self::Hold(_) | Self::Capacity(_) => None,
        }
    }
}

pub(crate) struct Gate {
    /// How many jobs may go now. It is 0 exactly when there is a bar, unless an open breaker lets a probe by.
    pub room: usize,
    pub bars: Vec<Bar>,
}

impl Gate {
    pub fn of(tx: &mut Tx, queue: &Queue) -> Handled<Self> {
        let mut gate = Self {
            room: usize::MAX,
            bars: Vec::new(),
        };
        for hold in holds::on(tx, &Reach::Queue(queue.name.clone()))? {
            gate.narrow(0, Bar::Hold(hold));
        }
        if let Some(open) = queue.open_breaker() {
            let is_probe_due = open.next_probe.is_some_and(|at| at.millis() <= tx.now());
            gate.room = gate.room.min(is_probe_due.into());
            gate.bars.push(Bar::Breaker(open));
        }
        if let Some(capacity) = queue.capacity() {
            gate.narrow(
                u64::from(capacity).saturating_sub(queue.counts().leased),
                Bar::Capacity(capacity),
            );
        }
        if let Some(rate) = queue.rate() {
            let pace = Pace::of(rate);
            gate.narrow(
                pace.room(queue.paced_until, tx.now()),
                Bar::Rate(rate, pace.opens(queue.paced_until)),
            );
        }
        Ok(gate)
    }

    fn narrow(&mut self, room: u64, bar: Bar) {
        self.room = self.room.min(room as usize);
        if room == 0 {
            self.bars.push(bar);
        }
    }
}

/// The generic cell rate algorithm, in nanoseconds. Its state is the time up to which deliveries have been paid for.
pub(super) struct Pace {
    interval: i64,
    /// How early a delivery may be, so that a late wake-up or a commit costs no throughput.
    slack: i64,
}

impl Pace {
    /// The interval makes up for the slack, so that no period ever holds more than the rate's count.
    pub fn of(Rate { count, per }: Rate) -> Self {
        let period = per.millis() * NANOS_PER_MS;
        let slack = (period / 100).min(10 * NANOS_PER_MS);
        Self {
            interval: (period + slack).unsigned_abs().div_ceil(count.into()) as i64,
            slack,
        }
    }

    fn room(&self, paced_until: i64, now: i64) -> u64 {
        let ahead = (paced_until - now * NANOS_PER_MS).max(0);
        ((self.slack - ahead).div_euclid(self.interval) + 1).max(0) as u64
    }

    fn opens(&self, paced_until: i64) -> i64 {
        (paced_until - self.slack + NANOS_PER_MS - 1) / NANOS_PER_MS
    }

    pub fn after(&self, paced_until: i64, now: i64, deliveries: usize) -> i64 {
        paced_until.max(now * NANOS_PER_MS) + self.interval * deliveries as i64
    }
}
