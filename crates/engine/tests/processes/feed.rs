//! The engine's own events.

use weirgate_api::{DefinitionKind, JobError, Variables};
use weirgate_engine::Outcome;
use weirgate_engine::definitions::Source;
use weirgate_engine::hospital::Fault;
use weirgate_engine::process::Instance;

use crate::support::*;

const BROKEN: &str = "start -> if -[false]-> end";

fn subscribe(w: &mut World, name: &str, events: &str, action: Value) {
    let fields = json!({"events": events, "action": action});
    w.call(Command::Define {
        name: name.into(),
        definition: DefinitionKind::Subscription.read(fields).unwrap(),
        source: Source::Live,
    });
}

fn told(w: &mut World) -> Vec<Value> {
    let jobs = std::iter::from_fn(|| w.lease("feed"));
    jobs.map(|job| job.payload.parse().unwrap()).collect()
}

fn codes(w: &World) -> Vec<String> {
    let faults = w.live::<Fault>().into_iter();
    faults.map(|fault| fault.failure.code.to_string()).collect()
}

/// Gives each job of these queues a fault, until there is none.
fn fault_all(w: &mut World, queues: &[&str]) {
    while let Some(job) = queues.iter().find_map(|queue| w.lease(queue)) {
        let error = JobError {
            code: Some("DOWN".into()),
            retry: Some(false),
            ..JobError::default()
        };
        let (attempts_left, variables) = (Some(0), Variables::default());
        w.call(finish(
            job.job.id,
            Outcome::Fail {
                error,
                attempts_left,
                variables,
            },
        ));
    }
}

#[test]
fn only_the_types_that_somebody_subscribes_to_are_appended() {
    let mut w = World::with("start -> end");
    subscribe(&mut w, "others", "*", json!({"enqueue": "feed"}));
    w.start(json!({}));
    assert_eq!(w.size("events"), 0);
    subscribe(&mut w, "s", "weirgate.*.ended", json!({"enqueue": "feed"}));
    w.start(json!({}));
    assert_eq!((w.size("events"), told(&mut w).len()), (1, 1));
    let (kind, name) = (DefinitionKind::Subscription, "s".into());
    w.call(Command::Undefine { kind, name });
    w.start(json!({}));
    assert_eq!(w.size("events"), 1);
}

#[test]
fn the_feed_tells_of_an_instance_its_steps_and_its_faults_in_order() {
    let mut w = World::with("start -> pay -> end");
    subscribe(&mut w, "s", "weirgate.*", json!({"enqueue": "feed"}));
    let id = w.start(json!({}));
    fault_all(&mut w, &["pay"]);
    w.advance(MINUTE);
    w.retry(json!({}));
    w.work("pay", json!({}));
    let events = told(&mut w);
    let line = |event: &Value| {
        let data = &event["data"];
        assert_eq!(data["instance"], id.to_string());
        json!([
            event["type"],
            data["element"],
            data["state"],
            data["duration_ms"]
        ])
    };
    assert_eq!(
        Value::from_iter(events.iter().map(line)),
        json!([
            ["weirgate.instance.started", null, null, null],
            ["weirgate.step.completed", "start", null, 0],
            ["weirgate.fault.raised", "pay", "open", null],
            ["weirgate.fault.closed", "pay", "retried", MINUTE],
            ["weirgate.step.completed", "pay", null, MINUTE],
            ["weirgate.step.completed", "end", null, 0],
            ["weirgate.instance.ended", null, "completed", MINUTE],
        ])
    );
}

#[test]
fn a_loop_through_instances_stops_the_subscription_and_no_instance() {
    let mut w = World::with("start -> pay -> end");
    let action = json!({"start": "p", "variables": {}});
    subscribe(&mut w, "s", "weirgate.instance.ended", action);
    w.start(json!({}));
    for _ in 0..33 {
        w.work("pay", json!({}));
    }
    assert_eq!(w.finished::<Instance>().len(), 33);
    assert_eq!(codes(&w), ["SUBSCRIPTION_LOOP"]);
    assert!(w.live::<Instance>().is_empty());
}

#[test]
fn a_subscription_to_faults_does_not_feed_on_its_own() {
    for (action, code) in [
        (
            json!({"enqueue": "q", "key": "{{data.nothing}}"}),
            "EXPRESSION_FAILED",
        ),
        (json!({"enqueue": "q"}), "DOWN"),
        (json!({"start": "p"}), "NO_FLOW_CHOSEN"),
    ] {
        let mut w = World::with(BROKEN);
        subscribe(&mut w, "s", "weirgate.fault.*", action);
        w.start(json!({}));
        fault_all(&mut w, &["q"]);
        assert_eq!(codes(&w), ["NO_FLOW_CHOSEN", code]);
    }
}

#[test]
fn two_subscriptions_to_faults_hear_of_each_other_once() {
    let mut w = World::with(BROKEN);
    subscribe(
        &mut w,
        "a",
        "weirgate.fault.raised",
        json!({"enqueue": "a"}),
    );
    subscribe(
        &mut w,
        "b",
        "weirgate.fault.raised",
        json!({"enqueue": "b"}),
    );
    w.start(json!({}));
    fault_all(&mut w, &["a", "b"]);
    assert_eq!(codes(&w).len(), 1 + 2 + 2);
}
