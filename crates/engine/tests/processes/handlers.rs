//! Error handlers that have the failed activity run again or skipped.

use weirgate_engine::process::Event;

use crate::repairs::skip;
use crate::support::*;

const AGAIN: &str = "start -> fork -> pay -> join -> end; fork -> join
    failed: error | on pay; failed -> mend -> end2; end2: then retry | repeats 2";

fn fail(w: &mut World, times: usize) {
    for _ in 0..times {
        w.answer("pay", error("DECLINED", json!({})));
        w.work("mend", json!({"mended": true}));
    }
}

#[test]
fn the_activity_runs_again_up_to_the_cap_and_then_there_is_a_fault() {
    let (mut w, id) = World::running(AGAIN, json!({}));
    fail(&mut w, 3);
    assert_eq!(w.faulted(), "end2 REPEATS_EXHAUSTED");
    assert_eq!(
        &*w.fault().failure.message,
        "pay still fails after its last repeat (of 2): DECLINED"
    );
    w.retry(json!({}));
    fail(&mut w, 1);
    assert_eq!(w.work("pay", json!(null)), json!({"mended": true}));
    assert_eq!(w.state(id), Completed);
}

#[test]
fn skipping_that_fault_goes_on_after_the_activity() {
    let (mut w, id) = World::running(AGAIN, json!({}));
    fail(&mut w, 3);
    w.call(skip(w.fault().id, json!(null), None));
    assert_eq!(w.state(id), Completed);
}

#[test]
fn the_count_begins_anew_each_time_that_a_flow_reaches_the_activity() {
    let sketch = "start -> pay -> pay; failed: error | on pay; failed -> mend -> end; end: then retry | repeats 1";
    let (mut w, id) = World::running(sketch, json!({}));
    for _ in 0..3 {
        fail(&mut w, 1);
        w.work("pay", json!(null));
    }
    assert_eq!(w.state(id), Active);
}

#[test]
fn a_handler_chooses_between_repeating_and_skipping_a_subprocess() {
    let sketch = "start -> sub -> ship; sub.start -> sub.pay; sub: out paid =true
        failed: error | on sub; failed -> if -[soft]-> end1; if -[else]-> end2
        end1: then retry; end2: then skip | out paid =false";
    let (mut w, id) = World::running(sketch, json!({}));
    w.answer("pay", error("E", json!({"soft": true})));
    w.answer("pay", error("E", json!({"soft": false})));
    assert_eq!(w.work("ship", json!(null))["paid"], false);
    assert_eq!(
        (w.state(id), &*w.traced(id, Event::Skipped)),
        (Completed, "sub")
    );
}
