//! The row of a queue: its settings and counters.

use std::sync::Arc;

use minicbor::{Decode, Encode};
use weirgate_api::{Duration, JobCounts, OnFault, Order, Push, QueueDefinition, Rate};

use super::breaker::{self, Breaker};
use super::gate::Pace;
use super::{Standing, depth};
use crate::activity::{self, Subject, Totals};
use crate::data::{Key, Row, TableSpec, Text};
use crate::definitions::Happening;
use crate::limits::{self, Checked};
use crate::purge;
use crate::rejection::{Code, Handled};
use crate::tx::Tx;
use crate::waiters::Topic;

const ORDERS: [Order; 3] = [Order::None, Order::Key, Order::Strict];

#[derive(Debug, Clone, Default, Encode, Decode)]
pub struct Queue {
    #[n(0)]
    pub name: Text,
    #[n(1)]
    pub(super) settings: Settings,
    /// Jobs by [`Standing`].
    #[n(2)]
    pub(super) counts: [u64; 9],
    /// The state of its [`Pace`].
    #[n(3)]
    pub(super) paced_until: i64,
    /// An errand to admit deferred jobs is due.
    #[n(4)]
    pub(super) is_admitting: bool,
    /// A channel is defined whose notifications these jobs are.
    #[n(5)]
    pub(crate) has_channel: bool,
    #[n(6)]
    pub(super) breaker: Breaker,
    /// Jobs that have left for another queue.
    #[n(7)]
    pub(super) moved: u64,
    /// How often a job has become faulted.
    #[n(8)]
    pub(super) faults: u64,
    /// When any count last changed.
    #[n(9)]
    pub(super) changed: i64,
}

/// Only what a definition states, so that the rest follows the defaults.
#[derive(Debug, Clone, Default, Encode, Decode)]
pub(super) struct Settings {
    #[n(0)]
    lease: Option<i64>,
    #[n(1)]
    deadline: Option<i64>,
    #[n(2)]
    attempts: Option<u32>,
    #[n(3)]
    backoff: Option<i64>,
    #[n(4)]
    capacity: Option<u32>,
    #[n(5)]
    rate: Option<(u32, i64)>,
    #[n(6)]
    max_depth: Option<u64>,
    /// A position in [`ORDERS`].
    #[n(7)]
    order: Option<u8>,
    #[n(8)]
    sets_aside: bool,
    /// The URL and the timeout.
    #[n(9)]
    push: Option<(Text, Option<i64>)>,
    /// `failures`, `within` and `probe`.
    #[n(10)]
    breaker: Option<(u32, i64, i64)>,
    #[n(11)]
    retention: Option<i64>,
}

impl Queue {
    pub fn lease(&self) -> i64 {
        self.settings.lease.unwrap_or(30_000)
    }

    pub fn deadline(&self) -> i64 {
        self.settings.deadline.unwrap_or(3_600_000)
    }

    pub fn attempts(&self) -> u32 {
        self.settings.attempts.unwrap_or(5)
    }

    pub fn backoff(&self) -> i64 {
        self.settings.backoff.unwrap_or(2_000)
    }

    pub fn retention(&self) -> i64 {
        self.settings
            .retention
            .unwrap_or(purge::DEFAULT_RETENTION_MS)
    }

    pub fn capacity(&self) -> Option<u32> {
        self.settings.capacity
    }

    pub fn rate(&self) -> Option<Rate> {
        self.settings.rate.map(|(count, per)| Rate {
            count,
            per: Duration::of(per),
        })
    }

    pub fn max_depth(&self) -> Option<u64> {
        self.settings.max_depth
    }

    pub fn order(&self) -> Order {
        self.settings
            .order
            .map_or(Order::None, |order| ORDERS[usize::from(order)])
    }

    pub fn on_fault(&self) -> OnFault {
        if self.settings.sets_aside {
            OnFault::SetAside
        } else {
            OnFault::Block
        }
    }

    pub(super) fn breaker_settings(&self) -> Option<weirgate_api::Breaker> {
        let (failures, within, probe) = self.settings.breaker?;
        Some(weirgate_api::Breaker {
            failures,
            within: Duration::of(within),
            probe: Duration::of(probe),
        })
    }

    pub fn is_worked_by_server(&self) -> bool {
        self.has_channel || self.settings.push.is_some()
    }

    /// Every setting, with defaults filled in.
    pub fn definition(&self) -> QueueDefinition {
        QueueDefinition {
            lease: Some(Duration::of(self.lease())),
            deadline: Some(Duration::of(self.deadline())),
            attempts: Some(self.attempts()),
            backoff: Some(Duration::of(self.backoff())),
            retention: Some(Duration::of(self.retention())),
            capacity: self.capacity(),
            rate: self.rate(),
            max_depth: self.max_depth(),
            order: Some(self.order()),
            on_fault: Some(self.on_fault()),
            breaker: self.breaker_settings(),
            push: self.settings.push.as_ref().map(|(url, timeout)| Push {
                url: url.to_string(),
                timeout: timeout.map(Duration::of),
            }),
        }
    }

    pub fn counts(&self) -> JobCounts {
        let [
            ready,
            delayed,
            leased,
            faulted,
            completed,
            aborted,
            blocked,
            held,
            deferred,
        ] = self.counts;
        let waiting = ready + delayed + blocked + held + deferred;
        JobCounts {
            waiting,
            delayed,
            blocked,
            held,
            deferred,
            leased,
            faulted,
            completed,
            aborted,
            moved: self.moved,
        }
    }

    pub fn totals(&self) -> Totals {
        let counts = self.counts();
        Totals {
            arrived: self.counts.iter().sum::<u64>() + self.moved,
            completed: counts.completed,
            faulted: self.faults,
            backlog: counts.waiting,
            open_faults: counts.faulted,
            watermark: None,
        }
    }

    /// A copy whose counts may be changed.
    pub(super) fn to_recount(tx: &mut Tx, name: &str) -> Handled<Self> {
        let mut queue = Arc::unwrap_or_clone(tx.require::<Self>(name)?);
        queue.changed = activity::sample(tx, queue.changed, || {
            (Subject::Queue(queue.name.clone()), queue.totals())
        });
        Ok(queue)
    }

    pub(super) fn count(&mut self, standing: &Standing) -> &mut u64 {
        &mut self.counts[match standing {
            Standing::Ready => 0,
            Standing::Delayed { .. } => 1,
            Standing::Leased(_) => 2,
            Standing::Faulted { .. } => 3,
            Standing::Completed { .. } => 4,
            Standing::Aborted { .. } => 5,
            Standing::Behind { .. } => 6,
            Standing::Held { .. } => 7,
            Standing::Deferred => 8,
        }]
    }

    /// A queue appears on first use.
    pub(crate) fn open(tx: &mut Tx, name: &str) -> Handled<Arc<Self>> {
        Ok(tx.get(name)?.unwrap_or_else(|| {
            tx.put(Self {
                name: name.into(),
                ..Self::default()
            })
        }))
    }
}

impl Row for Queue {
    const TABLE: &TableSpec = &TableSpec::packed("queues");

    fn key(&self) -> Key {
        (*self.name).into()
    }
}

pub(crate) fn check(name: &str, definition: &QueueDefinition) -> Checked {
    if let Some(push) = &definition.push {
        super::targets::check_push(name, push)?;
    }
    definition.breaker.iter().try_for_each(breaker::check)?;
    limits::positive_duration("lease", definition.lease)?;
    limits::positive_duration("deadline", definition.deadline)?;
    limits::duration("backoff", definition.backoff)?;
    purge::check_retention(definition.retention)?;
    limits::at_least_one("attempts", definition.attempts)?;
    limits::at_least_one("capacity", definition.capacity)?;
    limits::at_least_one("max_depth", definition.max_depth)
}

pub(crate) fn define(tx: &mut Tx, name: &str, definition: &QueueDefinition) -> Handled {
    let before = Queue::open(tx, name)?;
    let settings = Settings {
        lease: definition.lease.map(Duration::millis),
        deadline: definition.deadline.map(Duration::millis),
        attempts: definition.attempts,
        backoff: definition.backoff.map(Duration::millis),
        retention: definition.retention.map(Duration::millis),
        capacity: definition.capacity,
        rate: definition.rate.map(|rate| (rate.count, rate.per.millis())),
        max_depth: definition.max_depth,
        order: ORDERS
            .iter()
            .position(|order| Some(*order) == definition.order)
            .map(|order| order as u8),
        sets_aside: definition.on_fault == Some(OnFault::SetAside),
        breaker: definition
            .breaker
            .map(|it| (it.failures, it.within.millis(), it.probe.millis())),
        push: definition
            .push
            .as_ref()
            .map(|push| (push.url.as_str().into(), push.timeout.map(Duration::millis))),
    };
    let mut queue = Queue {
        settings,
        ..(*before).clone()
    };
    let unfinished = queue.counts().unfinished();
    if queue.order() != before.order() && queue.order() != Order::None && unfinished > 0 {
        let detail = format!(
            "queue {name:?} has {unfinished} unfinished jobs, which a new order would not cover; change the order when it is empty, or use a new queue"
        );
        return Err(Code::WrongState.because(detail).into());
    }
    if queue.rate() != before.rate() {
        // What a slower rate has charged must not hold back a faster one.
        queue.paced_until = queue.rate().map_or(0, |rate| {
            Pace::of(rate).after(0, tx.now(), 1).min(queue.paced_until)
        });
    }
    if definition.breaker.is_none() {
        let cause = "it was taken out of the definition".into();
        breaker::close(tx, &mut queue, Happening::BY_TIME, &[cause]);
    }
    tx.purge
        .stir(purge::Owner::Queue(queue.name.clone()), tx.now());
    depth::plan_admission(tx, &mut queue);
    tx.stirred.insert(Topic::Queue(queue.name.clone()));
    tx.put(queue);
    Ok(())
}

/// The queue gets its defaults again. It goes altogether if it has never had a job.
pub(crate) fn undefine(tx: &mut Tx, name: &str) -> Handled {
    define(tx, name, &QueueDefinition::default())?;
    let queue = tx.require::<Queue>(name)?;
    if queue.counts() == JobCounts::default() && !queue.has_channel {
        tx.delete::<Queue>(name);
    }
    Ok(())
}
