//! Repairs of single faults, and suspensions, at random.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};
use weirgate_api::{FaultState, GoBack, InstanceState, Json, Skip};
use weirgate_engine::hospital::Fault;
use weirgate_engine::process::{Event, Instance, Trace};
use weirgate_engine::queue::Job;
use weirgate_engine::{Command, Target};
use weirgate_store::Namespace;

use super::audit::{all, assert_unique, with_history};

const ELEMENTS: [&str; 8] = [
    "start", "pick", "fork", "packing", "pack", "payment", "packed", "join",
];

pub async fn act(namespace: &Namespace, rng: &mut Rng) -> Option<Command> {
    match rng.u8(..8) {
        0 | 1 => {
            let instance = rng.choice(all::<Instance>(namespace).await)?.id;
            Some(Command::Suspend {
                instance,
                reason: None,
            })
        }
        2 => rng.choice(resumes(namespace).await),
        _ => repair(namespace, rng).await,
    }
}

async fn repair(namespace: &Namespace, rng: &mut Rng) -> Option<Command> {
    let fault = rng.choice(all::<Fault>(namespace).await)?;
    let target = Target::Fault(fault.id);
    if rng.u8(..4) == 0 {
        return Some(Command::Skip {
            target,
            skip: Skip::default(),
        });
    }
    if fault.place.is_some() {
        let back = GoBack {
            to: rng.choice(ELEMENTS)?.into(),
            ..GoBack::default()
        };
        return Some(Command::GoBack { target, back });
    }
    // The new payload keeps the job's mark, and may be large enough to be stored apart.
    let job = namespace.find::<Job>(fault.job?).await.unwrap()?;
    let mut payload: Value = job.payload?.inline()?.parse().unwrap();
    payload["filler"] = json!("y".repeat(rng.usize(..4000)));
    Some(Command::RetryWith {
        target,
        payload: Json::of(&payload).unwrap(),
    })
}

pub async fn resumes(namespace: &Namespace) -> Vec<Command> {
    let instances = all::<Instance>(namespace).await.into_iter();
    instances
        .filter(|instance| instance.state() == InstanceState::Suspended)
        .map(|instance| Command::ResumeInstance {
            instance: instance.id,
            reason: None,
        })
        .collect()
}

pub async fn check(namespace: &Namespace, jobs: &[Job], instances: &[Instance]) {
    let faults = with_history::<Fault>(namespace).await;
    let went_back: BTreeSet<_> = faults
        .iter()
        .filter(|fault| fault.state() == FaultState::WentBack)
        .map(|fault| fault.place.as_ref().unwrap().step.instance())
        .collect();
    // No other repair repeats a step.
    let places = jobs
        .iter()
        .filter_map(|job| Some(&job.task.as_ref()?.place));
    let places = places.map(|place| (place.step.instance(), &place.element));
    assert_unique(
        "a task",
        places.filter(|(instance, _)| !went_back.contains(instance)),
    );

    let mut suspended = BTreeSet::new();
    for trace in all::<Trace>(namespace).await {
        for entry in &trace.entries {
            match entry.event {
                Event::Suspended => assert!(suspended.insert(trace.instance)),
                Event::Resumed => assert!(suspended.remove(&trace.instance)),
                // A join takes its tokens all the same.
                Event::Started | Event::Completed if &*entry.element != "join" => {
                    assert!(
                        !suspended.contains(&trace.instance),
                        "it moved while suspended: {trace:?}"
                    );
                }
                _ => {}
            }
        }
    }
    for instance in instances
        .iter()
        .filter(|instance| instance.ending.is_none())
    {
        assert_eq!(
            suspended.contains(&instance.id),
            instance.state() == InstanceState::Suspended
        );
    }
}
