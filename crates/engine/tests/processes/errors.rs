use weirgate_api::JobState;
use weirgate_engine::queue::Job;

use crate::support::*;

const NESTED: &str = "start -> sub; sub.start -> sub.a; sub.start -> sub.other
    sub.own: error OWN | on sub.a; sub.own -> sub.mend
    any: error | on sub; any -> general; exact: error OUTER | on sub; exact -> special
    shadowed: error OWN | on sub";

#[test]
fn the_innermost_catcher_wins_and_an_exact_code_beats_the_catch_all() {
    for (code, at) in [
        ("OWN", "sub sub.mend sub.other"),
        ("OUTER", "special"),
        ("ELSE", "general"),
    ] {
        let (mut w, id) = World::running(NESTED, json!({}));
        w.answer("a", error(code, json!({})));
        assert_eq!(w.at(id), at);
        assert_eq!(w.finished::<Job>()[0].state(), JobState::Completed);
    }
}

#[test]
fn an_inner_catch_all_beats_an_outer_exact_code() {
    let (mut w, id) = World::running(
        "start -> sub; sub.start -> sub.a; sub.any: error | on sub.a; exact: error E | on sub",
        json!({}),
    );
    w.answer("a", error("E", json!({})));
    assert_eq!(w.done(id), "start sub.start sub.any sub");
}

#[test]
fn the_variables_of_an_error_go_to_the_catching_event() {
    for (mapping, result) in [
        ("", json!({"why": "broke"})),
        (" | out cause =why", json!({"cause": "broke"})),
    ] {
        let sketch =
            format!("start -> a; a: in why =1 | out never =1; oops: error E | on a{mapping}");
        let (mut w, id) = World::running(&sketch, json!({}));
        w.answer("a", error("E", json!({"why": "broke"})));
        assert_eq!((w.state(id), w.variables(id)), (Completed, result));
    }
}

#[test]
fn an_uncaught_error_is_a_fault_and_a_retry_offers_the_job_again() {
    let (mut w, id) = World::running("start -> a; oops: error OTHER | on a", json!({}));
    w.answer("a", error("E", json!({})));
    assert_eq!((w.state(id), w.faulted()), (Faulted, "a E".into()));
    w.retry(json!({}));
    w.work("a", json!({}));
    assert_eq!(w.done(id), "start a");
}

#[test]
fn a_failed_job_triggers_no_error_event() {
    let (mut w, id) = World::running("start -> a; any: error | on a", json!({}));
    w.answer("a", failure(Some(0), 0, json!({})));
    assert_eq!((w.at(id), w.faulted()), ("a".into(), "a JOB_FAILED".into()));
}

const THROWING: &str = "start -> sub -> end; oops -> mend; oops: error E | on sub
    sub.start -> sub.other; sub.start -> sub.deep; sub.deep.start -> sub.deep.end; sub.deep.end: error =code";

#[test]
fn an_error_end_event_interrupts_the_scopes_up_to_its_catcher() {
    let (w, id) = World::running(THROWING, json!({"code": "E"}));
    assert_eq!(
        (w.at(id), w.interrupted(id)),
        ("mend".into(), "sub.other sub.deep sub".into())
    );
}

#[test]
fn an_uncaught_error_end_event_stays_faulted_while_its_code_does() {
    let (mut w, id) = World::running(THROWING, json!({"code": "X"}));
    w.retry(json!({}));
    assert_eq!(w.faulted(), "sub.deep.end X");
    w.retry(json!({"code": "E"}));
    assert_eq!((w.state(id), w.at(id)), (Active, "mend".into()));
}

#[test]
fn of_two_errors_at_once_only_the_first_is_caught() {
    let (w, id) = World::running(
        "start -> sub; oops -> mend; oops: error | on sub
         sub.start -> sub.end1; sub.start -> sub.end2; sub.end1: error A; sub.end2: error B",
        json!({}),
    );
    assert_eq!(w.at(id), "mend");
}

#[test]
fn an_error_may_lead_back_to_its_task() {
    let (mut w, id) = World::running(
        "start -> a -> end; oops -> a; oops: error | on a",
        json!({}),
    );
    w.answer("a", error("E", json!({})));
    w.answer("a", error("E", json!({})));
    w.work("a", json!({}));
    assert_eq!(w.done(id), "start oops oops a end");
}
