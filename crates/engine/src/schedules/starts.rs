//! The timer start events of the newest version of a process.

use std::collections::BTreeMap;
use std::sync::Arc;

use weirgate_model::{Process, Slots, TimerStart};

use super::timing::{Calendar, Rule, Timing};
use super::{Owner, Schedule};
use crate::data::{Row, Text};
use crate::rejection::Handled;
use crate::tx::Tx;

/// A timer that the new version has too keeps its rhythm, its count and its owed slots.
pub(crate) fn move_timer_starts(tx: &mut Tx, model: &Process) -> Handled {
    let (process, now) = (Text::from(&model.id), tx.now());
    let mut former = tx.all::<Schedule>(Owner::starts_of(&process).span())?;
    let mut seen = BTreeMap::<String, u32>::new();
    for TimerStart {
        element,
        text,
        timer,
    } in &model.timer_starts
    {
        // A date that has passed fires at once.
        let (name, rule, first) = match timer.slots(now) {
            Some(Slots::At(times)) => (times[0].to_string(), Rule::At(times.clone()), times[0]),
            _ => {
                let (name, text, deployed) = (text.clone(), text.as_str().into(), now);
                (name, Rule::Cycle { text, deployed }, now + 1)
            }
        };
        let twins = seen.entry(name.clone()).or_default();
        *twins += 1;
        let owner = Owner::Start {
            process: process.clone(),
            rule: format!("{twins} {name}").as_str().into(),
        };
        let kept = former.extract_if(.., |old| old.owner == owner).next();
        let mut schedule = kept.map(Arc::unwrap_or_clone).unwrap_or_else(|| {
            let (last, left) = (i64::MAX, timer.repetitions());
            let timings = vec![Timing { rule, first, last }];
            let next = Calendar::of(&timings).after(first - 1);
            Schedule {
                next: next.filter(|_| left != Some(0)),
                timings,
                left,
                ..Schedule::new(owner)
            }
        });
        schedule.element = Some(Text::from(&model.elements[*element].id));
        schedule.save(tx, now)?;
    }
    for mut gone in former.into_iter().map(Arc::unwrap_or_clone) {
        gone.clear_alarm(tx)?;
        // A date that has fired is remembered, in case a later version brings it back.
        if gone.next.is_none() && matches!(gone.timings[0].rule, Rule::At(_)) {
            gone.element = None;
            tx.put(gone);
        } else {
            tx.delete::<Schedule>(gone.key());
        }
    }
    Ok(())
}
