//! Loops, and models too wide or deep for one slice.

use weirgate_engine::queue::Job;

use crate::support::*;

fn each(count: usize, statement: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| statement(n) + ";").collect()
}

fn complete_all(w: &mut World) {
    let jobs = w.live::<Job>();
    w.batch(jobs.iter().map(|job| finish(job.id, completion(json!({})))));
}

#[test]
fn a_loop_of_many_rounds_ends() {
    let (w, id) = World::running(
        "start -> pass -> if -[n < 3000]-> pass; if -[else]-> end; pass: out n =n + 1",
        json!({"n": 0}),
    );
    assert_eq!(
        (w.state(id), w.variables(id)),
        (Completed, json!({"n": 3000}))
    );
}

#[test]
fn a_loop_that_never_waits_is_faulted_and_holds_nobody_up() {
    let mut w = World::with("start -> pass -> if -[stop]-> end; if -[else]-> pass");
    let starts = (0..101).map(|n| start(instance("p", json!({"stop": n > 0}))));
    let id = w.batch(starts).remove(0).started().instance;
    assert_eq!(
        (w.size("finished_instances"), &*w.fault().failure.code),
        (100, "RUNAWAY_LOOP")
    );
    assert_eq!(w.done(id).split(' ').count(), 100_000);
    w.retry(json!({"stop": true}));
    assert_eq!(w.state(id), Completed);
}

#[test]
fn a_timer_that_is_already_due_is_no_wait() {
    let (mut w, id) = World::running(
        "start -> nap -> pass1 -> pass2 -> pass3 -> nap; nap: date 2001-01-01T00:00:00Z",
        json!({}),
    );
    assert_eq!(&*w.fault().failure.code, "RUNAWAY_LOOP");
    w.call(cancel(id));
}

/// On one engine, since each of the tokens gets a fault.
#[test]
fn a_loop_that_multiplies_its_tokens_makes_no_more_than_the_limit() {
    let mut engine = weirgate_engine::Sandbox::new(BEGINNING, 1 << 30);
    let flows = each(1000, |_| "pass -> pass".into());
    engine
        .call(deployment("p", &format!("start -> pass; {flows}")))
        .unwrap();
    engine.call(start(instance("p", json!({})))).unwrap();
    assert!((1..=100_000).contains(&engine.sizes()["faults"]));
}

#[test]
fn a_loop_that_takes_buffered_messages_is_no_runaway() {
    let chain = each(100, |n| format!("pass{n} -> pass{}", n + 1));
    let mut w = World::with(&format!(
        "start -> wait -> pass0; {chain} pass100 -> wait; wait: message m k"
    ));
    w.batch((0..1100).map(|_| Command::Publish(message("m", "k", HOUR, json!({})))));
    let id = w.start(json!({}));
    assert_eq!((w.state(id), w.times_done(id, "wait")), (Active, 1100));
}

#[test]
fn a_wide_fork_joins_once() {
    let branches = each(2000, |n| format!("fork -> a{n} -> join; a{n}: type a"));
    let (mut w, id) = World::running(&format!("start -> fork; {branches} join -> end"), json!({}));
    assert_eq!(w.size("jobs"), 2000);
    complete_all(&mut w);
    assert_eq!((w.state(id), w.times_done(id, "end")), (Completed, 1));
}

#[test]
fn a_wide_subprocess_is_interrupted_or_cancelled_in_slices() {
    let branches = each(300, |n| {
        format!("s.start -> s.a{n} -> s.join; s.a{n}: type a | in x =1; s.start -> s.join")
    });
    let (mut w, id) = World::running(
        &format!("start -> s; {branches} stop -> b; stop: message stop k | on s"),
        json!({}),
    );
    let last = w.live::<Job>().pop().unwrap().id;
    let stop = Command::Publish(message("stop", "k", 0, json!({})));
    w.batch([stop.clone(), finish(last, completion(json!({"late": 1})))]);
    assert_eq!((w.at(id), w.variables(id)), ("b".into(), json!({})));

    let id = w.start(json!({}));
    w.batch([stop, cancel(id), cancel(id)]);
    assert_eq!((w.state(id), w.times_done(id, "stop")), (Cancelled, 0));
}

#[test]
fn an_instance_is_cancelled_while_its_fork_is_under_way() {
    let branches = each(1000, |n| format!("fork -> pass{n}"));
    let (mut w, id) = World::running(&format!("start -> a -> fork; {branches}"), json!({}));
    let job = w.lease("a").unwrap().job.id;
    w.batch([finish(job, completion(json!({}))), cancel(id)]);
    assert_eq!((w.state(id), w.times_done(id, "pass999")), (Cancelled, 0));
}

#[test]
fn tokens_of_a_later_slice_do_not_revive_a_terminated_scope() {
    let branches = each(600, |n| format!("s.fork -> s.pass{n}"));
    let (mut w, id) = World::running(
        &format!(
            "start -> s -> end; s: out y =assert(x, x != null); s.start -> s.a -> s.fork; {branches} s.start -> s.b -> s.end; s.end: terminate"
        ),
        json!({}),
    );
    complete_all(&mut w);
    assert_eq!(
        (w.faulted(), w.times_done(id, "s.pass599")),
        ("s EXPRESSION_FAILED".into(), 0)
    );
    w.retry(json!({"x": 1}));
    assert_eq!(w.state(id), Completed);
}

#[test]
fn the_deepest_model_completes_throws_and_is_cancelled() {
    let levels = each(64, |n| format!("{0}start -> {0}s", "s.".repeat(n)));
    let deepest = "s.".repeat(64);
    let mut w = World::with(&format!(
        "{levels} {deepest}start -> {deepest}a; oops: error | on s"
    ));
    let ids = [1, 2, 3].map(|n| w.start(json!({"n": n})));
    assert_eq!(w.work("a", json!({"n": 0})), json!({"n": 1}));
    w.answer("a", error("E", json!({})));
    w.call(cancel(ids[2]));
    assert_eq!(ids.map(|id| w.state(id)), [Completed, Completed, Cancelled]);
    assert_eq!(w.done(ids[1]).rsplit(' ').next(), Some("oops"));
}

#[test]
fn many_subscribers_on_one_key_get_one_message_each_in_order() {
    let mut w = World::with("start -> wait; wait: message m k");
    let started = w.batch((0..600).map(|_| start(instance("p", json!({})))));
    let published =
        w.batch((0..600).map(|n| Command::Publish(message("m", "k", n % 2 * HOUR, json!({})))));
    for (started, published) in started.into_iter().zip(published) {
        assert_eq!(published.published().instances, started.ids());
    }
    w.advance(HOUR);
}

#[test]
fn many_buffered_messages_start_their_instances_one_after_another() {
    let mut w = World::with("start -> nap; start: message m; nap: timer PT1S");
    w.batch((0..300).map(|_| Command::Publish(message("m", "k", HOUR, json!({})))));
    w.advance(100 * SECOND);
    assert_eq!(
        (w.size("finished_instances"), w.size("instances")),
        (100, 1)
    );
    w.advance(HOUR);
    assert_eq!(w.size("finished_instances"), 300);
}

#[test]
fn a_request_may_start_more_steps_than_it_runs_itself() {
    let chain = each(100, |n| format!("pass{n} -> pass{}", n + 1));
    let mut w = World::with(&format!("start -> pass0; {chain}"));
    w.batch((0..400).map(|_| start(instance("p", json!({})))));
    assert_eq!(w.size("finished_instances"), 400);
}

#[test]
fn steps_that_write_much_make_short_slices() {
    let (w, id) = World::running(
        "start -> pass -> if -[n < 8]-> pass; if -[else]-> end; pass: out n =n + 1 | out copy =large",
        json!({"n": 0, "large": "x".repeat(1 << 20)}),
    );
    assert_eq!(w.state(id), Completed);
    assert!(w.size("traces") >= 8);
}
