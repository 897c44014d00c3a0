//! What an operator can do with one faulted step.

use weirgate_api::{FaultCategory, FaultState, Json, NewRecovery, RecoveryAction, Skip};
use weirgate_engine::hospital::Fault;
use weirgate_engine::process::Event;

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
