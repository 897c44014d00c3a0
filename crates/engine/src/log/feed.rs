//! The engine's own events. They are appended only while a subscription asks for their type, and are never refused.

use serde_json::{Value, json};
use weirgate_api::{Id, Json, Time};
use weirgate_model::Element;

use super::{Lineage, Log, publish_own};
use crate::hospital::Fault;
use crate::process::{Instance, Step};
use crate::rejection::Handled;
use crate::subscriptions::fits;
use crate::tx::Tx;

pub(crate) const TYPES: [&str; 5] = [
    "weirgate.instance.started",
    "weirgate.instance.ended",
    "weirgate.step.completed",
    "weirgate.fault.raised",
    "weirgate.fault.closed",
];
/// A fault is told, and so is a fault of the work that this sets off. One of the work after that is not.
const TOLD_FAULTS: u8 = 2;

/// A position in [`TYPES`].
#[derive(Clone, Copy)]
enum Type {
    InstanceStarted,
    InstanceEnded,
    StepCompleted,
    FaultRaised,
    FaultClosed,
}

impl Type {
    fn is_wanted(self, tx: &mut Tx) -> Handled<bool> {
        Ok(Log::of(tx)?.audience[self as usize] > 0)
    }

    fn publish(self, tx: &mut Tx, lineage: Option<Lineage>, about: i64, data: &Value) -> Handled {
        let (kind, subject) = (TYPES[self as usize], about.to_string());
        let data = Json::of(data).expect("a value is JSON");
        tx.descending(lineage, |tx| {
            publish_own(tx, &"weirgate".into(), kind, Some(&subject), data).map(drop)
        })
    }
}

/// A subscription with this pattern has come, or has gone.
pub(crate) fn count_audience(tx: &mut Tx, pattern: &str, change: i32) -> Handled {
    for (index, _) in (0..).zip(TYPES).filter(|(_, kind)| fits(pattern, kind)) {
        Log::update(tx, |log| log.audience[index] += change)?;
    }
    Ok(())
}

pub(crate) fn instance_started(tx: &mut Tx, instance: &Instance) -> Handled {
    of_instance(tx, Type::InstanceStarted, instance, |_| json!({}))
}

pub(crate) fn instance_ended(tx: &mut Tx, instance: &Instance) -> Handled {
    of_instance(tx, Type::InstanceEnded, instance, |now| {
        let cancelled = instance
            .ending
            .as_ref()
            .and_then(|it| it.cancelled.as_ref());
        json!({
            "state": instance.state(),
            "started": Time::from_millis(instance.started),
            "duration_ms": now - instance.started,
            "cancelled_by": cancelled.map(|actor| &actor.by),
            "reason": cancelled.map(|actor| &actor.reason),
        })
    })
}

pub(crate) fn step_completed<'a>(
    tx: &mut Tx,
    instance: &Instance,
    step: &Step,
    element: impl FnOnce() -> &'a Element,
) -> Handled {
    of_instance(tx, Type::StepCompleted, instance, |now| {
        let element = element();
        json!({
            "step": Id(step.path.id()),
            "element": step.element,
            "name": element.name,
            "kind": element.tag,
            "started": Time::from_millis(step.started),
            "duration_ms": now - step.started,
        })
    })
}

fn of_instance(
    tx: &mut Tx,
    kind: Type,
    instance: &Instance,
    details: impl FnOnce(i64) -> Value,
) -> Handled {
    if !kind.is_wanted(tx)? {
        return Ok(());
    }
    let mut data = details(tx.now());
    data["instance"] = json!(Id(instance.id));
    data["process"] = json!(instance.process);
    data["version"] = json!(instance.version);
    data["business_key"] = json!(instance.business_key);
    let lineage = tx.lineage.or(instance.lineage.as_deref().copied());
    kind.publish(tx, lineage, instance.id, &data)
}

/// It has just been raised, or closed.
pub(crate) fn fault_changed(tx: &mut Tx, fault: &Fault) -> Handled {
    let (place, closing) = (fault.place.as_ref(), fault.closing.as_ref());
    let kind = closing.map_or(Type::FaultRaised, |_| Type::FaultClosed);
    let earlier = fault.earlier_faults.unwrap_or(0);
    if earlier >= TOLD_FAULTS || !kind.is_wanted(tx)? {
        return Ok(());
    }
    let data = json!({
        "fault": Id(fault.id),
        "state": fault.state(),
        "type": fault.failure.kind.as_type(),
        "code": fault.failure.code,
        "message": fault.failure.message,
        "raised": Time::from_millis(fault.raised),
        "job": fault.job.map(Id),
        "queue": fault.queue,
        "instance": place.map(|place| Id(place.step.instance())),
        "process": place.map(|place| &place.process),
        "element": place.map(|place| &place.element),
        "subscription": fault.event.as_ref().map(|(name, _)| name),
        "business_key": fault.business_key,
        "target": fault.target,
        "policy": fault.policy,
        "closed_by": closing.map(|closing| &closing.by),
        "duration_ms": closing.map(|closing| closing.at - fault.raised),
    });
    // The depth begins anew, so that a subscription can act on the fault that ended a loop.
    let lineage = Lineage {
        faults: earlier + 1,
        ..Lineage::beginning_at(Log::of(tx)?.head + 1)
    };
    kind.publish(tx, Some(lineage), fault.id, &data)
}
