//! Blackouts, as they begin and end.

use std::ops::Range;

use minicbor::{Decode, Encode};
use weirgate_api::{self as api, BlackoutDefinition, Definition, DefinitionKind, Time};

use super::periods::{Periods, Window};
use super::{Holds, Reach};
use crate::data::Text;
use crate::definitions::{Defined, Happening};
use crate::rejection::{Code, Handled, Rejection};
use crate::tx::Tx;

pub const MAX_BLACKOUTS: usize = 200;

#[derive(Debug, Clone, Encode, Decode)]
pub(crate) struct Blackout {
    #[n(0)]
    pub name: Text,
    #[n(1)]
    pub(super) reaches: Vec<Reach>,
    /// As of the last review: the window that was on, or else the next.
    #[n(2)]
    pub(super) next: Option<Window>,
    /// Its beginning is in the audit trail, and its end is not yet.
    #[n(3)]
    has_begun: bool,
}

impl Blackout {
    /// The window that is on now, or else the next.
    pub fn window(&self, tx: &mut Tx) -> Handled<Option<Window>> {
        match self.next {
            Some(past) if past.to <= tx.now() => self.window_after(tx, tx.now()),
            next => Ok(next),
        }
    }

    fn window_after(&self, tx: &mut Tx, time: i64) -> Handled<Option<Window>> {
        Ok(Periods::of(&self.definition(tx)?)?.window_after(time))
    }

    fn definition(&self, tx: &mut Tx) -> Handled<BlackoutDefinition> {
        let defined =
            tx.require::<Defined>(Defined::key_of(DefinitionKind::Blackout, &self.name))?;
        let Definition::Blackout(definition) = defined.definition() else {
            unreachable!("the key names the kind")
        };
        Ok(definition)
    }

    fn record_end(&mut self, tx: &mut Tx, by: &str) {
        if std::mem::take(&mut self.has_begun) {
            Happening::new(tx, by, "blackout", &self.name, "ended", &[]).record(tx);
        }
    }
}

pub(crate) fn define_blackout(tx: &mut Tx, name: &str, definition: &BlackoutDefinition) -> Handled {
    let named = |names: &Option<Vec<String>>, reach: fn(Text) -> Reach| -> Vec<_> {
        names
            .iter()
            .flatten()
            .map(|name| reach(name.as_str().into()))
            .collect()
    };
    let BlackoutDefinition {
        queues,
        processes,
        schedules,
        subscriptions,
        ..
    } = definition;
    let mut reaches = [
        named(queues, Reach::Queue),
        named(processes, Reach::Process),
        named(schedules, Reach::Schedule),
        named(subscriptions, Reach::Subscription),
    ]
    .concat();
    if reaches.is_empty() {
        reaches.push(Reach::Namespace);
    }
    let mut holds = Holds::copy(tx)?;
    let has_begun = holds
        .blackouts
        .extract_if(.., |old| *old.name == *name)
        .any(|old| old.has_begun);
    if holds.blackouts.len() == MAX_BLACKOUTS {
        return Err(Code::TooLarge
            .because(format!(
                "a namespace holds at most {MAX_BLACKOUTS} blackouts; delete past ones"
            ))
            .into());
    }
    let next = Periods::of(definition)?.window_after(tx.now());
    holds.blackouts.push(Blackout {
        name: name.into(),
        reaches,
        next,
        has_begun,
    });
    holds.blackouts.sort_by(|a, b| a.name.cmp(&b.name));
    holds.save(tx);
    Ok(())
}

pub(crate) fn delete_blackout(tx: &mut Tx, name: &str, by: &str) -> Handled {
    let mut holds = Holds::copy(tx)?;
    for mut blackout in holds
        .blackouts
        .extract_if(.., |blackout| *blackout.name == *name)
    {
        blackout.record_end(tx, by);
    }
    holds.save(tx);
    Ok(())
}

/// Ends the window that is on. Later ones still come.
pub(crate) fn end_blackout(tx: &mut Tx, name: &str, by: &str) -> Handled {
    let mut holds = Holds::copy(tx)?;
    let blackout = holds
        .blackouts
        .iter_mut()
        .find(|blackout| *blackout.name == *name);
    let blackout =
        blackout.ok_or_else(|| Rejection::no_such("blackout", format_args!("{name:?}")))?;
    let window = blackout
        .window(tx)?
        .filter(|window| window.from <= tx.now());
    let window = window
        .ok_or_else(|| Code::WrongState.because(format!("blackout {name:?} is not on now")))?;
    blackout.next = blackout.window_after(tx, window.to)?;
    blackout.record_end(tx, by);
    holds.save(tx);
    Ok(())
}

pub(crate) fn blackouts(tx: &mut Tx) -> Handled<Vec<api::Blackout>> {
    let mut views = Vec::new();
    let holds = Holds::copy(tx)?;
    tx.each(&holds.blackouts, |tx, blackout| {
        let window = blackout.window(tx)?;
        views.push(api::Blackout {
            name: blackout.name.to_string(),
            settings: blackout.definition(tx)?,
            active: window.is_some_and(|window| window.from <= tx.now()),
            from: window.map(|window| Time::from_millis(window.from)),
            to: window.map(|window| Time::from_millis(window.to)),
        });
        Ok(())
    })?;
    Ok(views)
}

/// The name of each blackout that is not past, with the start and end of its window that is on or comes next.
pub(crate) fn windows(tx: &mut Tx) -> Handled<Vec<(Text, i64, i64)>> {
    let (holds, mut windows) = (Holds::copy(tx)?, Vec::new());
    tx.each(&holds.blackouts, |tx, blackout| {
        let named = |Window { from, to }| (blackout.name.clone(), from, to);
        windows.extend(blackout.window(tx)?.map(named));
        Ok(())
    })?;
    Ok(windows)
}

/// The name, start and end of each blackout of `subject` that is not on yet, and is at some time within `during`.
pub(crate) fn coming(
    tx: &mut Tx,
    subject: &Reach,
    during: &Range<i64>,
) -> Handled<Vec<(Text, i64, i64)>> {
    let (holds, mut windows) = (Holds::copy(tx)?, Vec::new());
    tx.each(&holds.blackouts, |tx, blackout| {
        if blackout.reaches.iter().any(|reach| reach.covers(subject))
            && let Some(Window { from, to }) = blackout.window_after(tx, during.start)?
            && (tx.now() + 1..during.end).contains(&from)
        {
            windows.push((blackout.name.clone(), from, to));
        }
        Ok(())
    })?;
    Ok(windows)
}

/// Records what has begun and ended. Says whether anything changed.
pub(super) fn advance(tx: &mut Tx, holds: &mut Holds) -> Handled<bool> {
    let mut has_changed = false;
    tx.each(&mut holds.blackouts, |tx, blackout| {
        let before = (blackout.next, blackout.has_begun);
        let has_passed = blackout.next.is_some_and(|window| window.to <= tx.now());
        blackout.next = blackout.window(tx)?;
        let on = blackout.next.filter(|window| window.from <= tx.now());
        if has_passed || on.is_none() {
            blackout.record_end(tx, Happening::BY_TIME);
        }
        if let Some(window) = on
            && !std::mem::replace(&mut blackout.has_begun, true)
        {
            let until = format!("until {}", Time::from_millis(window.to).0);
            Happening::new(
                tx,
                Happening::BY_TIME,
                "blackout",
                &blackout.name,
                "began",
                &[until],
            )
            .record(tx);
        }
        has_changed |= before != (blackout.next, blackout.has_begun);
        Ok(())
    })?;
    Ok(has_changed)
}
