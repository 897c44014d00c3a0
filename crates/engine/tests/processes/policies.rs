use weirgate_api::{DefinitionKind, FaultState};
use weirgate_engine::definitions::Source;
use weirgate_engine::hospital::Fault;

use crate::support::*;

fn policy(name: &str, fields: Value) -> Command {
    Command::Define {
        name: name.into(),
        definition: DefinitionKind::Policy.read(fields).unwrap(),
        source: Source::Live,
    }
}

fn under(fields: Value, sketch: &str) -> (World, i64) {
    let mut w = World::with(sketch);
    w.call(policy("it", fields));
    let id = w.start(json!({}));
    (w, id)
}

fn fail(w: &mut World, queue: &str) {
    w.answer(queue, failure(None, 0, json!({})));
}

fn problem(w: &World) -> String {
    w.fault().policy_problem.unwrap().to_string()
}

#[test]
fn the_most_specific_wins() {
    let mut w = World::with("start -> a; a: retries 1");
    let scopes = [
        json!({}),
        json!({ "queues": ["a"] }),
        json!({ "process": "p" }),
        json!({ "process": "p", "queues": ["a"] }),
        json!({ "element": "a" }),
        json!({ "element": "a", "process": "p" }),
    ];
    w.call(policy("0", json!({ "element": "a", "process": "other" })));
    w.start(json!({}));
    for (scope, name) in scopes.into_iter().zip(["1", "2", "3", "4", "5", "6"]) {
        w.call(policy(name, scope));
        fail(&mut w, "a");
        assert_eq!(w.fault().policy.as_deref(), Some(name));
        w.retry(json!({}));
    }
}

#[test]
fn its_attempts_beat_the_retries_of_the_model_and_a_client_that_counts_down() {
    let (mut w, id) = under(json!({ "attempts": 3 }), "start -> a; a: retries 1");
    for left in [1, 2, 1] {
        let delivery = w.lease("a").unwrap();
        assert_eq!(delivery.attempts_left, left);
        w.call(finish(
            delivery.job.id,
            failure(Some(left - 1), 0, json!({})),
        ));
    }
    assert_eq!(w.state(id), Faulted);
}

#[test]
fn a_boundary_event_comes_first_and_an_uncaught_error_is_not_tried_again() {
    let sketch = "start -> a; oops: error E | on a";
    for (code, state) in [("E", Completed), ("OTHER", Cancelled)] {
        let (mut w, id) = under(json!({ "attempts": 9, "then": "abort" }), sketch);
        w.answer("a", error(code, json!({})));
        assert_eq!(w.state(id), state);
        let actor = w.instance(id).ending.unwrap().cancelled;
        assert!(actor.is_none_or(|actor| &*actor.by == "policy it"));
    }
}

#[test]
fn a_rethrown_failure_of_a_job_or_an_expression_reaches_the_catcher() {
    let catchers = "start -> sub; sub.start -> sub.other
        job: error JOB_FAILED | on sub; job -> x; feel: error EXPRESSION_FAILED | on sub; feel -> y";
    let rethrow = json!({ "process": "p", "then": "rethrow" });
    let (mut w, id) = under(
        rethrow.clone(),
        &format!("{catchers}; sub.start -> sub.a; sub.a: retries 1"),
    );
    fail(&mut w, "a");
    assert_eq!((w.state(id), &*w.at(id)), (Active, "x"));
    assert_eq!(w.finished::<Fault>()[0].state(), FaultState::Rethrown);

    let (w, id) = under(
        rethrow.clone(),
        &format!("{catchers}; sub.start -> sub.a; sub.a: type =unset"),
    );
    assert_eq!((w.state(id), &*w.at(id)), (Active, "y"));

    let (mut w, _) = under(rethrow, "start -> a; a: retries 1; oops: error E | on a");
    fail(&mut w, "a");
    assert!(problem(&w).contains("no error boundary event catches JOB_FAILED"));
}

#[test]
fn a_skip_goes_on_unless_that_would_strand_the_instance() {
    let sketch = "start -> a -> if; a: retries 1; if -[unset]-> b; if -[unset]-> c";
    let (mut w, id) = under(json!({ "then": "skip" }), sketch);
    fail(&mut w, "a");
    assert_eq!(w.at(id), "if");
    assert!(problem(&w).contains("exclusive gateway"));
}

#[test]
fn a_moved_task_is_still_its_step() {
    let (mut w, id) = under(
        json!({ "then": { "move": "spare" } }),
        "start -> a -> b; a: retries 1; b: type =unset",
    );
    fail(&mut w, "a");
    assert_eq!((w.state(id), &*w.at(id)), (Active, "a"));
    w.work("spare", json!({ "by": "spare" }));
    assert_eq!(w.variables(id), json!({ "by": "spare" }));
    assert!(problem(&w).contains("has no job"));
}

#[test]
fn a_model_that_loops_back_to_the_failure_is_stopped() {
    for (then, back) in [
        ("skip", "a -> merge"),
        ("rethrow", "any: error | on a; any -> merge"),
    ] {
        let (w, _) = under(
            json!({ "then": then }),
            &format!("start -> merge -> a; a: type =unset; {back}"),
        );
        assert_eq!(w.finished::<Fault>().len(), 100);
        assert!(problem(&w).contains("loop"));
    }
}

#[test]
fn what_the_model_rules_out_is_refused() {
    let mut w = World::with("start -> a -> if; if -[x]-> b; if -[else]-> c; oops: error | on b");
    for (element, then, cause) in [
        ("a", json!("rethrow"), "no error boundary event"),
        ("if", json!("skip"), "exclusive gateway"),
        ("if", json!({ "move": "dead" }), "makes no job"),
    ] {
        let fields = json!({ "process": "p", "element": element, "then": then });
        assert!(w.refusal(policy("it", fields)).detail.contains(cause));
    }
    w.call(policy(
        "it",
        json!({ "process": "p", "element": "b", "then": "rethrow" }),
    ));
}

#[test]
fn it_waits_for_a_suspended_instance_and_yields_to_a_repair() {
    for (is_repaired, end) in [(false, Cancelled), (true, Active)] {
        let (mut w, id) = under(json!({ "then": "abort" }), "start -> a; a: retries 1");
        let job = w.lease("a").unwrap().job.id;
        w.call(suspend(id));
        w.call(finish(job, failure(None, 0, json!({}))));
        assert_eq!(w.state(id), Suspended);
        if is_repaired {
            w.retry(json!({}));
        }
        w.call(resume_instance(id));
        assert_eq!(w.state(id), end);
    }
}

#[test]
fn an_element_must_be_in_some_version_of_the_process() {
    let mut w = World::with("start -> old");
    w.deploy("p", "start -> new");
    let of = |element| policy("it", json!({ "process": "p", "element": element }));
    assert!(w.refusal(of("odl")).detail.contains("no element \"odl\""));
    w.batch([of("old"), of("new")]);
}
