//! Scopes and mappings.

use weirgate_api::NewInstance;
use weirgate_engine::LeaseOrder;

use crate::support::*;

#[test]
fn a_result_goes_to_the_nearest_scope_with_that_name_or_else_the_root() {
    let (mut w, id) = World::running(
        "start -> sub -> after; sub: in inner =1 | in both =\"sub\"; sub.start -> sub.a -> sub.b; sub.a: in own =1",
        json!({"both": "root", "object": {"old": 1}}),
    );
    let seen = w.work(
        "a",
        json!({"own": 2, "inner": 2, "both": "a", "new": 2, "object": {"new": 2}}),
    );
    assert_eq!(
        seen,
        json!({"own": 1, "inner": 1, "both": "sub", "object": {"old": 1}})
    );
    assert_eq!(
        w.work("b", json!({})),
        json!({"inner": 2, "both": "a", "new": 2, "object": {"new": 2}})
    );
    assert_eq!(
        w.variables(id),
        json!({"both": "root", "new": 2, "object": {"new": 2}})
    );
}

#[test]
fn inputs_run_in_order_and_stay_local() {
    let (mut w, id) = World::running(
        "start -> a; a: in x =x + 1 | in y =x * 2 | in missing =nope | in empty | in text x + 1 | in o.p.q =y | in o.r =1",
        json!({"x": 1, "o": {"outer": 1}}),
    );
    assert_eq!(
        w.work("a", json!({})),
        json!({"x": 2, "y": 4, "missing": null, "empty": null, "text": "x + 1", "o": {"p": {"q": 4}, "r": 1}})
    );
    assert_eq!(w.variables(id), json!({"x": 1, "o": {"outer": 1}}));
}

#[test]
fn with_an_output_mapping_only_its_targets_leave() {
    let (mut w, id) = World::running(
        "start -> a; a: out order.status =status | out order.deep.n =1 | out flat.n =2 | out fresh.n =3 | out none =nope",
        json!({"status": "old", "order": {"id": 7, "deep": {"kept": true}}, "flat": 5}),
    );
    w.work("a", json!({"status": "paid", "secret": 1}));
    let order = json!({"id": 7, "status": "paid", "deep": {"kept": true, "n": 1}});
    assert_eq!(
        w.variables(id),
        json!({"status": "old", "order": order, "flat": {"n": 2}, "fresh": {"n": 3}, "none": null})
    );
}

#[test]
fn an_output_passes_a_local_of_the_same_name() {
    let (mut w, id) = World::running(
        "start -> sub; sub: in n =1 | in lost =1 | out n =n; sub.start -> sub.a; sub.a: in n =10 | out n =n + 1",
        json!({}),
    );
    w.work("a", json!({}));
    assert_eq!(w.variables(id), json!({"n": 11}));
}

#[test]
fn events_have_mappings_too() {
    let (w, id) = World::running(
        "start -> mark -> end; start: out a =given + 1; mark: nothing | out b =a + 1; end: out c =b + 1",
        json!({"given": 0}),
    );
    assert_eq!(w.variables(id), json!({"given": 0, "a": 1, "b": 2, "c": 3}));
}

#[test]
fn a_job_sees_the_variables_as_they_are_when_it_is_leased() {
    let (mut w, id) = World::running("start -> a; a: in local =1", json!({"x": 1, "y": 1}));
    w.call(Command::SetVariables {
        instance: id,
        variables: variables(json!({"x": 2})),
    });
    let fetch = ["x", "local", "unset", "x"].map(String::from).into();
    let deliveries = w
        .call(Command::Lease(LeaseOrder {
            fetch,
            ..order("a")
        }))
        .deliveries();
    assert_eq!(deliveries[0].payload.text(), r#"{"local":1,"x":2}"#);
}

#[test]
fn variables_sent_with_a_failure_are_local_to_the_task() {
    let (mut w, id) = World::running("start -> a", json!({"page": 1}));
    w.answer("a", failure(None, 0, json!({"page": 5})));
    assert_eq!(w.work("a", json!({})), json!({"page": 5}));
    assert_eq!(w.variables(id), json!({"page": 1}));
}

#[test]
fn the_path_after_a_boundary_event_does_not_see_the_activitys_locals() {
    let (mut w, _) = World::running(
        "start -> a; a: in local =1; tick -> b; tick: timer PT1S | beside a",
        json!({}),
    );
    w.advance(SECOND);
    assert_eq!(w.work("b", json!({})), json!({}));
}

#[test]
fn values_keep_their_digits_and_characters() {
    let mut w = World::with("start -> a; a: in copy =n | in text =t");
    let text = r#"{"n":12345678901234567890.10,"t":"é\u0000😀"}"#;
    let variables = serde_json::from_str(text).unwrap();
    w.call(start(NewInstance {
        variables,
        ..instance("p", json!({}))
    }));
    assert_eq!(
        w.lease("a").unwrap().payload.text(),
        r#"{"copy":12345678901234567890.10,"n":12345678901234567890.10,"t":"é\u0000😀","text":"é\u0000😀"}"#
    );
}

#[test]
fn an_output_that_is_no_object_is_refused_and_the_job_stays() {
    let (mut w, id) = World::running("start -> a", json!({}));
    let job = w.lease("a").unwrap().job.id;
    assert_eq!(
        w.refusal(finish(job, completion(json!([1])))).code,
        Code::InvalidArgument
    );
    w.call(finish(job, completion(json!({}))));
    assert_eq!(w.state(id), Completed);
}

#[test]
fn large_values_are_dropped_with_their_variables() {
    let large = "x".repeat(10_000);
    let (mut w, id) = World::running(
        "start -> a -> b; a: in copy =large",
        json!({"large": large}),
    );
    assert_eq!(w.work("a", json!({}))["copy"], large);
    assert_eq!(w.size("blobs"), 1);
    w.work("b", json!({"large": 1}));
    assert_eq!((w.state(id), w.size("blobs")), (Completed, 0));
}
