//! Failing expressions and tasks, and retrying or aborting their faults.

use weirgate_api::FaultState;
use weirgate_engine::hospital::Fault;
use weirgate_engine::{LeaseOrder, Sandbox};

use crate::support::*;

#[test]
fn a_failing_expression_faults_its_step_and_a_retry_with_the_variable_goes_on() {
    for (sketch, element, x, then_at) in [
        (
            "start -> if -[x > 1]-> a; if -[else]-> b",
            "if",
            json!(2),
            "a",
        ),
        ("start -> a; a: type =x", "a", json!("q"), "a"),
        ("start -> a; a: retries =x", "a", json!(2), "a"),
        (
            "start -> a; a: in y =1 | in z =assert(x, x != null)",
            "a",
            json!(1),
            "a",
        ),
        (
            "start -> pass -> a; pass: out y =1 | out z =assert(x, x != null)",
            "pass",
            json!(1),
            "a",
        ),
        (
            "start -> a; start: out z =assert(x, x != null)",
            "start",
            json!(1),
            "a",
        ),
        ("start -> a; a: timer =x", "a", json!("PT1S"), "a"),
        ("start -> a; a: message m =x", "a", json!(7), "a"),
        ("start -> a; a: message =x k", "a", json!("m"), "a"),
        (
            "start -> a; t: timer PT1S | on a; m: message m =x | on a",
            "a",
            json!("k"),
            "a",
        ),
        (
            "start -> s; s.start -> s.a; t: timer =x | on s",
            "s",
            json!("PT1S"),
            "s s.a",
        ),
        (
            "start -> s -> a; s.start; s: out z =assert(x, x != null)",
            "s",
            json!(1),
            "a",
        ),
        (
            "start -> b; t -> a; t: timer PT0S | on b | out z =assert(x, x != null)",
            "t",
            json!(1),
            "a",
        ),
    ] {
        let (mut w, id) = World::running(sketch, json!({}));
        assert_eq!(
            w.faulted(),
            format!("{element} EXPRESSION_FAILED"),
            "{sketch}"
        );
        assert!(
            w.fault().failure.message.ends_with("not set: x"),
            "{:?}",
            w.fault()
        );
        assert_eq!(
            (w.state(id), w.variables(id)),
            (Faulted, json!({})),
            "{sketch}"
        );
        assert_eq!(w.size("jobs") + w.size("due"), 0, "{sketch}");
        let first = w.fault().id;
        w.retry(json!({}));
        assert_ne!(w.fault().id, first);
        w.retry(json!({"x": x}));
        assert_eq!(
            (w.state(id), w.at(id)),
            (Active, then_at.into()),
            "{sketch}"
        );
    }
}

#[test]
fn a_value_of_the_wrong_kind_is_named_in_the_fault() {
    for (options, x, cause) in [
        ("type =x", json!([1]), "must give a string, but gave [1]"),
        ("type =x", json!(""), "the job type is empty"),
        ("retries =x", json!(1.5), "whole number"),
        ("timer =x", json!("soon"), "\"soon\" is not a duration"),
        (
            "message m =x",
            json!(true),
            "a string or a number, but gave true",
        ),
        ("message m =x", json!("k".repeat(1025)), "the limit is 1024"),
    ] {
        let (w, _) = World::running(&format!("start -> a; a: {options}"), json!({"x": x}));
        assert!(w.fault().failure.message.contains(cause), "{:?}", w.fault());
    }
}

#[test]
fn a_gateway_with_no_way_out_faults_and_stops_only_its_own_branch() {
    let (mut w, id) = World::running("start -> if -[x = 1]-> end; start -> a -> b", json!({}));
    w.work("a", json!({"x": 1}));
    assert_eq!(
        (w.faulted(), w.at(id)),
        ("if NO_FLOW_CHOSEN".into(), "b if".into())
    );
    w.retry(json!({}));
    assert_eq!(w.at(id), "b");
}

#[test]
fn a_failed_output_keeps_the_result_and_does_not_run_the_job_again() {
    let (mut w, id) = World::running(
        "start -> a; a: out sum =assert(n + m, m > 0); late: timer PT1S | on a",
        json!({}),
    );
    w.work("a", json!({"n": 1, "m": 0}));
    assert_eq!(
        (w.faulted(), w.size("jobs")),
        ("a EXPRESSION_FAILED".into(), 0)
    );
    w.advance(HOUR);
    w.retry(json!({"m": 2}));
    assert_eq!(
        (w.state(id), w.variables(id)),
        (Completed, json!({"sum": 3}))
    );
}

#[test]
fn a_mapped_value_over_the_limit_faults() {
    let (w, _) = World::running(
        "start -> a; a: in twice =[x, x]",
        json!({"x": "x".repeat(3 << 20)}),
    );
    assert_eq!(w.faulted(), "a TOO_LARGE");
}

#[test]
fn a_task_with_too_many_bytes_of_variables_faults_until_they_are_smaller() {
    let (mut w, id) = World::running("start -> a", json!({}));
    let large = "x".repeat(3_400_000);
    w.batch(["a", "b", "c", "d", "e"].map(|name| Command::SetVariables {
        instance: id,
        variables: variables(json!({name: large})),
    }));
    assert!(w.lease("a").is_none());
    assert_eq!(w.faulted(), "a TOO_LARGE");
    w.retry(json!({"a": 1, "b": 1, "c": 1, "d": 1, "e": 1}));
    assert_eq!(w.work("a", json!({}))["e"], 1);
}

#[test]
fn a_task_has_the_models_retries_and_all_of_them_again_after_a_retry() {
    for (options, attempts) in [
        ("type a", 3),
        ("retries 1", 1),
        ("retries 0", 1),
        ("retries =2 + 2", 4),
    ] {
        let (mut w, id) = World::running(&format!("start -> a; a: {options}"), json!({}));
        for _ in 0..2 {
            for left in (1..=attempts).rev() {
                let delivery = w.lease("a").unwrap();
                assert_eq!((w.state(id), delivery.attempts_left), (Active, left));
                w.call(finish(delivery.job.id, failure(None, 0, json!({}))));
            }
            assert_eq!(w.state(id), Faulted);
            assert!(w.lease("a").is_none());
            w.retry(json!({}));
        }
    }
}

#[test]
fn a_worker_may_state_the_retries_and_the_backoff() {
    let (mut w, _) = World::running("start -> a; a: retries 1", json!({}));
    w.answer("a", failure(Some(7), MINUTE, json!({})));
    w.advance(MINUTE - 1);
    assert!(w.lease("a").is_none());
    w.advance(1);
    assert_eq!(w.lease("a").unwrap().attempts_left, 7);
}

/// On one engine, since a lease that was granted before a restart lapses for free.
#[test]
fn lapsed_leases_cost_no_retry_but_end_in_a_fault() {
    let mut engine = Sandbox::new(BEGINNING, 0);
    engine
        .call(deployment("p", "start -> a; a: retries 2"))
        .unwrap();
    engine.call(start(instance("p", json!({})))).unwrap();
    for _ in 0..5 {
        let order = LeaseOrder {
            length: millis(SECOND),
            ..order("a")
        };
        assert_eq!(
            engine.call(Command::Lease(order)).unwrap().deliveries()[0].attempts_left,
            2
        );
        engine.advance(SECOND);
    }
    let faults = engine.rows::<Fault>(weirgate_engine::data::Span::new(0, i64::MAX));
    assert_eq!(&*faults[0].failure.code, "LEASE_LAPSED");
}

#[test]
fn retrying_a_task_corrects_the_variables_that_it_sees() {
    let (mut w, id) = World::running("start -> a; a: in card =1", json!({"sum": 1}));
    w.answer("a", failure(Some(0), 0, json!({})));
    let fault = w.fault();
    let retry = |target| Command::Retry {
        target,
        variables: variables(json!({"card": 2, "sum": 2})),
    };
    w.call(retry(Target::Job(fault.job.unwrap())));
    assert_eq!(
        w.refusal(retry(Target::Fault(fault.id))).code,
        Code::WrongState
    );
    assert_eq!(w.work("a", json!({})), json!({"card": 2, "sum": 2}));
    assert_eq!(w.variables(id), json!({"sum": 2}));
    assert_eq!(w.finished::<Fault>()[0].state(), FaultState::Retried);
}

#[test]
fn aborting_a_fault_or_a_task_cancels_the_instance() {
    for pick in 0..3 {
        let (mut w, id) =
            World::running("start -> if -[x]-> end; start -> a; start -> b", json!({}));
        w.answer("a", failure(Some(0), 0, json!({})));
        let faults = w.live::<Fault>();
        let job = w.lease("b").unwrap().job.id;
        let target = [
            Target::Fault(faults[0].id),
            Target::Fault(faults[1].id),
            Target::Job(job),
        ][pick];
        w.call(Command::Abort {
            target,
            reason: None,
        });
        assert_eq!(w.state(id), Cancelled);
        assert!(
            w.finished::<Fault>()
                .iter()
                .map(Fault::state)
                .eq([FaultState::Aborted; 2])
        );
    }
}

#[test]
fn boundary_events_still_fire_on_a_faulted_task_and_an_interruption_closes_the_fault() {
    let (mut w, id) = World::running(
        "start -> a; tick: timer PT1S | beside a; late -> b; late: timer PT1M | on a",
        json!({}),
    );
    w.answer("a", failure(Some(0), 0, json!({})));
    w.advance(SECOND);
    assert_eq!((w.state(id), w.done(id)), (Faulted, "start tick".into()));
    w.advance(MINUTE);
    assert_eq!((w.state(id), w.at(id)), (Active, "b".into()));
    assert_eq!(
        &*w.finished::<Fault>()[0].closing.as_ref().unwrap().by,
        "p/late"
    );
}
