//! Schedules, and the timer start events of processes, which run as schedules do.

mod action;
mod firing;
mod runs;
mod standing;
mod starts;
mod timing;

use std::sync::Arc;

use minicbor::{Decode, Encode};
use weirgate_api::{Definition, DefinitionKind, ScheduleDefinition};

pub(crate) use self::firing::{run_now, wake};
use self::runs::Runs;
pub(crate) use self::standing::answer;
pub use self::standing::{Selection, Summons};
pub(crate) use self::starts::move_timer_starts;
use self::timing::{Calendar, Rule, Timing};
use crate::data::{Key, Packed, Row, TableSpec, Text};
use crate::definitions::{self, Defined};
use crate::due::{Due, Errand};
use crate::holds::{self, Reach};
use crate::limits::Checked;
use crate::rejection::{Handled, Rejection};
use crate::tx::Tx;

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub(crate) enum Owner {
    #[n(0)]
    Schedule(#[n(0)] Text),
    /// A timer start event goes by its rule, so that a new version of its process carries on where the last one was.
    #[n(1)]
    Start {
        #[n(0)]
        process: Text,
        #[n(1)]
        rule: Text,
    },
}

impl Owner {
    pub fn schedules() -> Packed {
        Packed::new().tag(0)
    }

    pub fn starts_of(process: &str) -> Packed {
        Packed::new().tag(1).text(process)
    }

    pub fn key(&self) -> Key {
        match self {
            Self::Schedule(name) => Self::schedules().text(name).into(),
            Self::Start { process, rule } => Self::starts_of(process).text(rule).into(),
        }
    }

    pub fn name(&self) -> &Text {
        let (Self::Schedule(name) | Self::Start { process: name, .. }) = self;
        name
    }

    pub fn reach(&self) -> Reach {
        match self {
            Self::Schedule(name) => Reach::Schedule(name.clone()),
            Self::Start { process, .. } => Reach::Process(process.clone()),
        }
    }
}

#[derive(Debug, Clone, Encode, Decode)]
pub(crate) struct Schedule {
    #[n(0)]
    pub owner: Owner,
    /// The first slot that has not been dealt with. It moves on in the commit that holds the slot's work.
    #[n(1)]
    pub next: Option<i64>,
    /// In order of time. Those before the last were edited away while some of their slots were still owed.
    #[n(2)]
    timings: Vec<Timing>,
    /// The time and sequence number of its errand.
    #[n(3)]
    alarm: Option<(i64, i64)>,
    #[n(4)]
    pub runs: Runs,
    /// The start event, while the newest version has it.
    #[n(5)]
    pub element: Option<Text>,
    /// The firings that a cycle has left.
    #[n(6)]
    left: Option<u32>,
}

impl Row for Schedule {
    const TABLE: &TableSpec = &TableSpec::packed("schedules");

    fn key(&self) -> Key {
        self.owner.key()
    }

    fn heap(&self) -> usize {
        2048 + self.timings.iter().map(Timing::heap).sum::<usize>()
    }
}

impl Schedule {
    fn new(owner: Owner) -> Self {
        Self {
            owner,
            next: None,
            timings: Vec::new(),
            alarm: None,
            runs: Runs::default(),
            element: None,
            left: None,
        }
    }

    pub fn named(tx: &mut Tx, name: &str) -> Handled<Option<Arc<Self>>> {
        tx.get(Owner::Schedule(name.into()).key())
    }

    /// `None` for a timer start event.
    pub fn definition(&self, tx: &mut Tx) -> Handled<Option<ScheduleDefinition>> {
        let Owner::Schedule(name) = &self.owner else {
            return Ok(None);
        };
        let defined = tx.require::<Defined>(Defined::key_of(DefinitionKind::Schedule, name))?;
        let Definition::Schedule(definition) = defined.definition() else {
            unreachable!("the key names the kind")
        };
        Ok(Some(definition))
    }

    pub fn next_slots(&self, count: usize) -> Vec<i64> {
        let calendar = Calendar::of(&self.timings);
        let slots = std::iter::successors(self.next, |slot| calendar.after(*slot));
        slots.take(count).collect()
    }

    pub fn follows_start(&self) -> bool {
        let rule = self.timings.last().map(|timing| &timing.rule);
        matches!(rule, Some(Rule::AfterStart(_)))
    }

    fn clear_alarm(&mut self, tx: &mut Tx) -> Handled {
        if let Some((at, sequence)) = self.alarm.take()
            && tx.get::<Due>(Due::key_of(at, sequence))?.is_some()
        {
            tx.delete::<Due>(Due::key_of(at, sequence));
        }
        Ok(())
    }

    /// Stores it, to be woken at its next slot but not before `earliest`.
    fn save(mut self, tx: &mut Tx, earliest: i64) -> Handled {
        self.clear_alarm(tx)?;
        if let Some(next) = self.next {
            self.timings.retain(|timing| timing.last >= next);
            let (at, errand) = (next.max(earliest), Errand::Schedule(self.owner.clone()));
            self.alarm = Some((at, Due::schedule(tx, at, errand)));
        }
        tx.put(self);
        Ok(())
    }
}

pub(crate) fn check(definition: &ScheduleDefinition) -> Checked {
    Timing::of(definition)?;
    action::check(definition)
}

pub(crate) fn slots_after(
    definition: &ScheduleDefinition,
    time: i64,
    most: usize,
) -> Result<Vec<i64>, Rejection> {
    let timings = [Timing::of(definition)?];
    let calendar = Calendar::of(&timings);
    let slots = std::iter::successors(calendar.after(time), |slot| calendar.after(*slot));
    Ok(slots.take(most).collect())
}

/// The first slot after `time`.
pub(crate) fn slot_after(
    definition: &ScheduleDefinition,
    time: i64,
) -> Result<Option<i64>, Rejection> {
    Ok(slots_after(definition, time, 1)?.pop())
}

/// Gives a schedule with `after_start` its slot, in place of one from an earlier start. Told twice, it does so once.
pub(crate) fn start_up(tx: &mut Tx, name: &str, started: i64) -> Handled {
    let Some(mut schedule) = Schedule::named(tx, name)?.map(Arc::unwrap_or_clone) else {
        return Ok(());
    };
    let definition = schedule.definition(tx)?.expect("it is no start event");
    let Some(slot) = definition.after_start.map(|delay| started + delay.millis()) else {
        return Ok(());
    };
    let rule = Rule::AfterStart(Some(slot));
    if schedule.timings.iter().any(|timing| timing.rule == rule) {
        return Ok(());
    }
    schedule.timings = vec![Timing {
        rule,
        ..Timing::of(&definition)?
    }];
    schedule.next = Calendar::of(&schedule.timings).after(slot - 1);
    schedule.save(tx, tx.now())
}

/// The new timing holds from now on. Slots that came due before are still owed.
pub(crate) fn define(tx: &mut Tx, name: &str, definition: &ScheduleDefinition) -> Handled {
    if let Some(search) = &definition.action.recover {
        definitions::require(
            tx,
            DefinitionKind::Search,
            search,
            &format!("schedule {name:?}"),
        )?;
    }
    let mut schedule = Schedule::named(tx, name)?.map_or_else(
        || Schedule::new(Owner::Schedule(name.into())),
        Arc::unwrap_or_clone,
    );
    let (now, mut timing) = (tx.now(), Timing::of(definition)?);
    let owed = schedule.next.filter(|next| *next <= now);
    schedule.timings.retain_mut(|former| {
        former.last = former.last.min(now);
        owed.is_some() && former.first <= former.last
    });
    timing.first = timing.first.max(now + 1);
    schedule.timings.push(timing);
    schedule.next = owed.or_else(|| Calendar::of(&schedule.timings).after(now));
    schedule.save(tx, now)
}

pub(crate) fn delete(tx: &mut Tx, name: &str, by: &Text) -> Handled {
    let owner = Owner::Schedule(name.into());
    holds::resume(tx, &owner.reach(), &Some("it was deleted".into()), by)?;
    Arc::unwrap_or_clone(tx.require::<Schedule>(owner.key())?).clear_alarm(tx)?;
    tx.delete::<Schedule>(owner.key());
    if tx.get::<Summons>(name)?.is_some() {
        tx.delete::<Summons>(name);
    }
    Ok(())
}
