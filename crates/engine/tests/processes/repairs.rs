//! What an operator can do with one faulted step.

use weirgate_api::{FaultCategory, FaultState, GoBack, Json, NewRecovery, RecoveryAction, Skip};
use weirgate_engine::hospital::Fault;
use weirgate_engine::process::Event;
use weirgate_engine::queue::Job;

use crate::support::*;

pub fn skip(fault: i64, output: Value, flow: Option<&str>) -> Command {
    Command::Skip {
        target: Target::Fault(fault),
        skip: Skip {
            output: (!output.is_null()).then(|| Json::of(&output).unwrap()),
            flow: flow.map(String::from),
            reason: None,
        },
    }
}

pub fn back(fault: i64, to: &str, with: Value) -> Command {
    Command::GoBack {
        target: Target::Fault(fault),
        back: GoBack {
            to: to.into(),
            variables: variables(with),
            reason: None,
        },
    }
}

#[track_caller]
fn refused(w: &mut World, command: Command, cause: &str) {
    let refusal = w.refusal(command);
    assert!(refusal.detail.contains(cause), "{refusal}");
}

pub fn break_down(w: &mut World, queue: &str) -> i64 {
    w.answer(queue, failure(Some(0), 0, json!(null)));
    w.live::<Fault>().last().unwrap().id
}

#[test]
fn a_skipped_task_leaves_with_the_output_through_its_mappings() {
    let sketch =
        "start -> pay -> ship -> end; pay: out paid =sum; late: timer PT1H | on pay; late -> end2";
    let (mut w, id) = World::running(sketch, json!({}));
    let fault = break_down(&mut w, "pay");
    let refusal = w.refusal(skip(fault, json!(3), None));
    assert!(
        refusal.detail.contains("must be a JSON object"),
        "{refusal}"
    );
    w.call(skip(fault, json!({"sum": 3}), None));
    assert_eq!(w.work("ship", json!(null)), json!({"paid": 3}));
    assert_eq!(
        (w.state(id), &*w.traced(id, Event::Skipped)),
        (Completed, "pay")
    );
    let closed = &w.finished::<Fault>()[0];
    assert_eq!(
        (closed.state(), closed.category()),
        (FaultState::Skipped, FaultCategory::Recovered)
    );
}

#[test]
fn an_output_takes_the_place_of_mappings_that_failed() {
    let (mut w, id) = World::running(
        "start -> pay -> end; pay: out paid =assert(sum, false)",
        json!({}),
    );
    w.work("pay", json!({"sum": 1}));
    w.call(skip(w.fault().id, json!({"paid": 2}), None));
    assert_eq!(
        (w.state(id), w.variables(id)),
        (Completed, json!({"paid": 2}))
    );
}

#[test]
fn skipping_an_exclusive_gateway_needs_a_flow() {
    let (mut w, id) = World::running("start -> if -[x]-> a; if -[y]-> b", json!({}));
    for flow in [None, Some("c")] {
        let refusal = w.refusal(skip(w.fault().id, json!(null), flow));
        assert!(
            refusal.detail.ends_with("flow2 (to a), flow3 (to b)"),
            "{refusal}"
        );
    }
    w.call(skip(w.fault().id, json!(null), Some("b")));
    assert_eq!(w.at(id), "b");
}

#[test]
fn an_error_end_is_not_skipped_while_a_join_may_wait_for_it() {
    let sketch = "start -> fork -> a -> join -> end; fork -> if -[ok]-> join; if -[else]-> end2; end2: error BAD";
    let (mut w, _) = World::running(sketch, json!({"ok": false}));
    let refusal = w.refusal(skip(w.fault().id, json!(null), None));
    assert!(refusal.detail.contains("could wait for ever"), "{refusal}");
}

#[test]
fn a_recovery_skips_with_its_output() {
    let (mut w, id) = World::running("start -> pay -> end", json!({}));
    let fault = break_down(&mut w, "pay");
    let new = NewRecovery {
        all: true,
        action: RecoveryAction::Skip,
        output: Some(Json::of(&json!({"paid": 0})).unwrap()),
        ..NewRecovery::default()
    };
    w.call(Command::Recover {
        new: new.into(),
        faults: [fault].into(),
    });
    assert_eq!(
        (w.state(id), w.variables(id)),
        (Completed, json!({"paid": 0}))
    );
    w.advance(8 * 24 * HOUR);
}

#[test]
fn an_edit_reaches_the_worker_through_input_mappings() {
    let sketch = "start -> pay -> end; pay: in sum =total * 2 | in text =string(sum) | in n =n + 1";
    let (mut w, id) = World::running(sketch, json!({"total": 1, "n": 0}));
    let mut seen_after = |edit| {
        break_down(&mut w, "pay");
        w.retry(edit);
        let delivery = w.lease("pay").unwrap();
        w.call(Command::TakeBack {
            job: delivery.job.id,
        });
        delivery.payload.parse::<Value>().unwrap()
    };
    assert_eq!(
        seen_after(json!({"total": 5})),
        json!({"total": 5, "sum": 10, "text": "10", "n": 1})
    );
    assert_eq!(
        seen_after(json!({"sum": 7, "n": 9})),
        json!({"total": 5, "sum": 7, "text": "7", "n": 9})
    );
    assert_eq!(w.variables(id), json!({"total": 5, "n": 0}));
}

#[test]
fn an_edit_stands_in_for_an_input_mapping_that_fails() {
    let sketch = "start -> pay -> end; pay: in sum =assert(total, total > 0)";
    let (mut w, id) = World::running(sketch, json!({"total": 0}));
    w.retry(json!({"sum": 3}));
    assert_eq!(w.work("pay", json!(null)), json!({"total": 0, "sum": 3}));
    assert_eq!(w.variables(id), json!({"total": 0}));

    let id = w.start(json!({"total": 1}));
    break_down(&mut w, "pay");
    let (target, variables) = (Target::Instance(id), variables(json!({"total": 0})));
    refused(
        &mut w,
        Command::Retry { target, variables },
        "an input mapping of pay fails",
    );
    let payload = Json::default();
    refused(
        &mut w,
        Command::RetryWith { target, payload },
        "edit its variables",
    );
}

#[test]
fn an_instance_names_a_fault_only_if_it_has_one() {
    let (mut w, id) = World::running("start -> a; start -> b", json!({}));
    let retry = || Command::Retry {
        target: Target::Instance(id),
        variables: variables(json!({})),
    };
    refused(&mut w, retry(), "has no open fault");
    break_down(&mut w, "a");
    break_down(&mut w, "b");
    refused(&mut w, retry(), "faults list --instance");
}

#[test]
fn a_recovery_repeats_no_step_that_finished() {
    let sketch =
        "start -> a -> sub -> end; sub.start -> sub.b -> sub.c; sub.c: out x =assert(1, ok = true)";
    let (mut w, id) = World::running(sketch, json!({}));
    let recover = |w: &mut World| {
        let new = NewRecovery {
            all: true,
            ..NewRecovery::default()
        };
        w.call(Command::Recover {
            new: new.into(),
            faults: [w.fault().id].into(),
        });
    };
    w.work("a", json!(null));
    w.work("b", json!(null));
    break_down(&mut w, "c");
    recover(&mut w);
    w.work("c", json!(null));
    recover(&mut w);
    w.call(Command::SetVariables {
        instance: id,
        variables: variables(json!({"ok": true})),
    });
    recover(&mut w);
    assert_eq!(w.done(id), "start a sub.start sub.b sub.c sub end");
    let attempts: Vec<_> = w.finished::<Job>().iter().map(|job| job.attempt).collect();
    assert_eq!(attempts, [1, 1, 2]);
}

#[test]
fn going_back_repeats_the_steps_from_there_and_ends_the_failed_one() {
    let sketch = "start -> a -> b -> c -> d; late: timer PT1H | on c; late -> end";
    let (mut w, id) = World::running(sketch, json!({}));
    w.work("a", json!(null));
    w.work("b", json!(null));
    let fault = break_down(&mut w, "c");
    refused(&mut w, back(fault, "d", json!({})), "d has not run");
    refused(&mut w, back(fault, "x", json!({})), "no element \"x\"");
    w.call(back(fault, "b", json!({"again": true})));
    assert_eq!((&*w.at(id), w.size("due"), w.state(id)), ("b", 0, Active));
    assert_eq!(w.finished::<Fault>()[0].state(), FaultState::WentBack);
    assert_eq!(w.work("b", json!(null)), json!({"again": true}));
    w.work("c", json!(null));
    assert_eq!(
        (&*w.done(id), &*w.traced(id, Event::WentBack)),
        ("start a b b c", "c")
    );
}

#[test]
fn going_back_crosses_a_fork_only_with_its_join() {
    let sketch = "start -> a -> fork -> b -> c -> join -> e; fork -> d -> join";
    let (mut w, id) = World::running(sketch, json!({}));
    for queue in ["a", "b", "d"] {
        w.work(queue, json!(null));
    }
    let fault = break_down(&mut w, "c");
    refused(
        &mut w,
        back(fault, "a", json!({})),
        "branches from fork would get a second token",
    );
    refused(&mut w, back(fault, "d", json!({})), "did not come from d");
    w.call(back(fault, "b", json!({})));
    w.work("b", json!(null));
    w.work("c", json!(null));
    let fault = break_down(&mut w, "e");
    refused(
        &mut w,
        back(fault, "c", json!({})),
        "join would wait for ever",
    );
    w.call(back(fault, "join", json!({})));
    let fault = break_down(&mut w, "e");
    w.call(back(fault, "fork", json!({})));
    for queue in ["b", "c", "d", "e"] {
        w.work(queue, json!(null));
    }
    assert_eq!(w.state(id), Completed);
}

#[test]
fn going_back_leaves_a_subprocess_whole_and_enters_none() {
    let sketch = "start -> a -> sub -> z; sub.start -> sub.b; sub.start -> sub.c";
    let (mut w, id) = World::running(sketch, json!({}));
    w.work("a", json!(null));
    let fault = break_down(&mut w, "b");
    w.call(back(fault, "sub", json!({})));
    assert_eq!(w.at(id), "sub sub.b sub.c");
    let fault = break_down(&mut w, "b");
    w.call(back(fault, "a", json!({})));
    assert_eq!(w.at(id), "a");
    for queue in ["a", "b", "c"] {
        w.work(queue, json!(null));
    }
    let fault = break_down(&mut w, "z");
    refused(
        &mut w,
        back(fault, "sub.b", json!({})),
        "go back to sub itself",
    );
}

#[test]
fn going_back_crosses_only_boundary_events_that_interrupted() {
    let sketch =
        "start -> a; late: timer PT1H | on a; late -> b; slow: timer PT1M | beside a; slow -> c";
    let (mut w, id) = World::running(sketch, json!({}));
    w.advance(HOUR);
    let fault = break_down(&mut w, "c");
    refused(
        &mut w,
        back(fault, "start", json!({})),
        "did not come from start",
    );
    let fault = break_down(&mut w, "b");
    w.call(back(fault, "a", json!({})));
    assert_eq!(w.at(id), "a c");
}

#[test]
fn a_message_whose_mapping_fails_is_kept_for_the_retry() {
    const MAPPING: &str = "out got =assert(n, ok = true)";
    for sketch in [
        format!("start -> wait -> z; wait: message m =\"k\" | {MAPPING}"),
        format!("start -> a; event: message m =\"k\" | on a | {MAPPING}; event -> z"),
        format!("start_by -> z; start_by: message m | {MAPPING}"),
    ] {
        let mut w = World::with(&sketch);
        if !sketch.starts_with("start_by") {
            w.start(json!({}));
        }
        assert_eq!(w.publish("m", "k", 0, json!({"n": 7})).len(), 1);
        w.retry(json!({"ok": true}));
        assert_eq!(w.work("z", json!(null))["got"], 7);
    }
}
