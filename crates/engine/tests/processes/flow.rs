//! Tasks, gateways, subprocesses and end events.

use crate::support::*;

#[test]
fn manual_and_plain_tasks_and_plain_events_pass_straight_through() {
    let (w, id) = World::running(
        "start -> pass -> sign -> mark -> end; sign: manual; mark: nothing",
        json!({}),
    );
    assert_eq!(
        (w.state(id), w.done(id)),
        (Completed, "start pass sign mark end".into())
    );
}

#[test]
fn send_tasks_and_thrown_messages_are_jobs_and_publish_nothing() {
    let (mut w, id) = World::running(
        "start -> mail -> tell -> end; mail: send; tell: throw; end: throw",
        json!({}),
    );
    for queue in ["mail", "tell", "end"] {
        assert_eq!(w.at(id), queue);
        w.work(queue, json!({}));
    }
    assert_eq!((w.state(id), w.size("messages")), (Completed, 0));
}

#[test]
fn an_instance_ends_with_its_last_token_and_needs_no_end_event() {
    let (mut w, id) = World::running("start -> a; start -> b -> if; start -> end", json!({}));
    w.work("a", json!({}));
    assert_eq!(w.state(id), Active);
    w.work("b", json!({}));
    assert_eq!(w.state(id), Completed);
}

#[test]
fn the_first_true_condition_wins_and_else_the_default() {
    let mut w = World::with("start -> if -[else]-> low; if -[x > 5]-> high; if -[x > 1]-> some");
    for (x, task) in [(9, "high"), (3, "some"), (0, "low")] {
        let id = w.start(json!({"x": x}));
        assert_eq!(w.at(id), task);
    }
}

#[test]
fn an_exclusive_gateway_passes_each_token_on() {
    let (w, id) = World::running("start -> fork -> merge -> a; fork -> merge", json!({}));
    assert_eq!(w.at(id), "a a");
}

#[test]
fn a_join_waits_for_every_flow() {
    let (mut w, id) = World::running(
        "start -> fork -> a -> join -> c; fork -> b -> join; fork -> join",
        json!({}),
    );
    w.work("b", json!({}));
    assert_eq!(w.at(id), "a join");
    w.work("a", json!({}));
    assert_eq!((w.at(id), w.size("tokens")), ("c".into(), 0));
}

#[test]
fn two_tokens_on_one_flow_do_not_fire_a_join_and_the_second_is_kept() {
    let (mut w, id) = World::running(
        "start -> fork -> a -> join -> end; fork -> a; fork -> b -> join; fork -> b",
        json!({}),
    );
    for (queue, left, fired) in [
        ("a", "a b b join", 0),
        ("a", "b b join", 0),
        ("b", "b join", 1),
        ("b", "", 2),
    ] {
        w.work(queue, json!({}));
        assert_eq!((w.at(id), w.times_done(id, "end")), (left.into(), fired));
    }
    assert_eq!(w.state(id), Completed);
}

#[test]
fn a_join_that_can_never_fire_shows_as_a_step() {
    let (mut w, id) = World::running("start -> if -[true]-> join; if -[else]-> join", json!({}));
    assert_eq!((w.state(id), w.at(id)), (Active, "join".into()));
    w.call(cancel(id));
}

#[test]
fn each_run_of_a_subprocess_has_its_own_joins() {
    let (mut w, id) = World::running(
        "start -> sub; start -> sub
         sub.start -> sub.a -> sub.join; sub.start -> sub.b -> sub.join",
        json!({}),
    );
    w.work("a", json!({}));
    w.lease("b");
    w.work("b", json!({}));
    assert_eq!(w.at(id), "sub sub sub.a sub.b sub.join sub.join");
}

#[test]
fn a_subprocess_completes_when_it_is_empty() {
    let (mut w, id) = World::running(
        "start -> sub -> end; sub.start -> sub.end; sub.start -> sub.deep; sub.deep.start -> sub.deep.a",
        json!({}),
    );
    assert_eq!(w.at(id), "sub sub.deep sub.deep.a");
    w.work("a", json!({}));
    assert!(w.done(id).ends_with("sub.deep.a sub.deep sub end"));
}

#[test]
fn a_terminate_event_completes_the_instance() {
    let (mut w, id) = World::running(
        "start -> a -> end; start -> b; start -> join; b -> join; end: terminate",
        json!({}),
    );
    w.work("a", json!({}));
    assert_eq!(
        (w.state(id), w.interrupted(id)),
        (Completed, "b join".into())
    );
}

#[test]
fn a_terminate_event_clears_only_its_own_scope_which_then_completes() {
    let (mut w, id) = World::running(
        "start -> sub -> after; start -> outside; sub: in n =1 | out total =n + 1
         sub.start -> sub.b; sub.start -> sub.a -> sub.end; sub.end: terminate",
        json!({}),
    );
    w.work("a", json!({}));
    assert_eq!(
        (w.at(id), w.variables(id)),
        ("after outside".into(), json!({"total": 2}))
    );
}

#[test]
fn a_terminate_event_stops_tokens_that_are_on_their_way() {
    let (w, id) = World::running(
        "start -> end; start -> pass -> a; end: terminate",
        json!({}),
    );
    assert_eq!((w.state(id), w.done(id)), (Completed, "start end".into()));
}
