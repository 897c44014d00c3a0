//! Suspending one instance. What comes up meanwhile is put aside then, so that a suspension costs nothing at once.

use minicbor::{Decode, Encode};

use super::run::Run;
use super::{Event, Instance, Path, Phase, Step, Then};
use crate::data::{Key, Packed, Row, TableSpec};
use crate::due::{Due, Errand};
use crate::hospital::Actor;
use crate::rejection::{Code, Handled};
use crate::tx::Tx;

const SLICE: usize = 200;

#[derive(Debug, Clone, Encode, Decode)]
pub struct Suspension {
    #[n(0)]
    pub since: i64,
    #[n(1)]
    pub actor: Actor,
}

/// Work of a suspended instance. By the time that it is resumed, the errand may no longer apply.
#[derive(Debug, Encode, Decode)]
pub(crate) struct Postponed {
    #[n(0)]
    instance: i64,
    #[n(1)]
    sequence: i64,
    #[n(2)]
    errand: Errand,
}

impl Row for Postponed {
    const TABLE: &TableSpec = &TableSpec::packed("postponed");

    fn key(&self) -> Key {
        Packed::new().int(self.instance).int(self.sequence).into()
    }

    fn heap(&self) -> usize {
        192
    }
}

pub(crate) fn suspend(tx: &mut Tx, id: i64, actor: Actor) -> Handled {
    if is_suspended_now(tx, id)? {
        return Ok(());
    }
    let root = tx.require::<Step>(Path::root(id).key())?;
    if let Phase::Terminating(Then::Vanish, _) = root.phase {
        return Err(Code::WrongState
            .because(format!("instance {id} is being cancelled"))
            .into());
    }
    let suspension = Box::new(Suspension {
        since: tx.now(),
        actor,
    });
    Instance::update(tx, id, |instance| instance.suspension = Some(suspension))?;
    trace(tx, id, Event::Suspended)
}

pub(crate) fn resume(tx: &mut Tx, id: i64) -> Handled {
    if !is_suspended_now(tx, id)? {
        return Ok(());
    }
    lift(tx, id)?;
    trace(tx, id, Event::Resumed)
}

/// For an instance that a caller names.
fn is_suspended_now(tx: &mut Tx, id: i64) -> Handled<bool> {
    Ok(tx
        .unfinished::<Instance>("instance", id, "has ended")?
        .suspension
        .is_some())
}

pub(crate) fn is_suspended(tx: &mut Tx, id: i64) -> Handled<bool> {
    Ok(Instance::load(tx, id)?.is_some_and(|instance| instance.suspension.is_some()))
}

fn trace(tx: &mut Tx, id: i64, event: Event) -> Handled {
    Run::on(tx, id, |run| {
        let root = run
            .step(&Path::root(id))?
            .expect("an instance has its scope");
        run.record(&root, event, None);
        Ok(())
    })
}

/// Ends the suspension, if there is one.
pub(super) fn lift(tx: &mut Tx, id: i64) -> Handled {
    if !is_suspended(tx, id)? {
        return Ok(());
    }
    Instance::update(tx, id, |instance| {
        (instance.suspension, instance.unbroken_steps) = (None, 0)
    })?;
    catch_up(tx, id)
}

pub(crate) fn postpone(tx: &mut Tx, instance: i64, errand: Errand) {
    let sequence = tx.new_sequence();
    tx.put(Postponed {
        instance,
        sequence,
        errand,
    });
}

/// Makes a slice of the postponed work due, in the order in which it came up.
pub(crate) fn catch_up(tx: &mut Tx, instance: i64) -> Handled {
    if is_suspended(tx, instance)? {
        return Ok(());
    }
    let mut slice = Vec::new();
    tx.scan::<Postponed>(Step::span_of(instance), |postponed| {
        slice.push(postponed.clone());
        slice.len() < SLICE
    })?;
    for postponed in &slice {
        tx.delete::<Postponed>(postponed.key());
        Due::schedule(tx, tx.now(), postponed.errand.clone());
    }
    if slice.len() == SLICE {
        Due::schedule(tx, tx.now(), Errand::CatchUp { instance });
    }
    Ok(())
}
