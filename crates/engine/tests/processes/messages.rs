use weirgate_api::NewMessage;
use weirgate_engine::process::Instance;

use crate::support::*;

const WAITING: &str = "start -> wait -> end; wait: message paid =order";
const STARTING: &str = "start -> a; start: message placed";

fn order_a() -> Value {
    json!({"order": "a"})
}

#[test]
fn a_message_needs_the_name_and_the_key_that_the_wait_opened_with() {
    for sketch in [WAITING, "start -> wait; wait: receive paid =order"] {
        let (mut w, id) = World::running(sketch, json!({"order": 7}));
        w.call(Command::SetVariables {
            instance: id,
            variables: variables(json!({"order": 8})),
        });
        assert!(w.publish("paid", "8", 0, json!({})).is_empty());
        assert!(w.publish("sent", "7", 0, json!({})).is_empty());
        assert_eq!(w.publish("paid", "7", 0, json!({"sum": 5})), [id]);
        assert_eq!(
            (w.state(id), w.variables(id)),
            (Completed, json!({"order": 8, "sum": 5}))
        );
    }
}

#[test]
fn a_number_is_the_same_key_however_it_is_written() {
    for number in ["100", "100.0", "1e2"] {
        let mut w = World::with(WAITING);
        let mut new = instance("p", json!({}));
        new.variables
            .0
            .insert("order".into(), number.parse().unwrap());
        w.call(start(new));
        assert_eq!(w.publish("paid", "100", 0, json!({})).len(), 1, "{number}");
    }
}

#[test]
fn an_output_mapping_narrows_a_message() {
    let (mut w, id) = World::running("start -> wait; wait: message m k | out kept =a", json!({}));
    w.publish("m", "k", HOUR, json!({"a": 1, "b": 2}));
    assert_eq!(w.variables(id), json!({"kept": 1}));
}

#[test]
fn a_message_is_kept_for_its_ttl() {
    for (ttl, later, state) in [
        (0, 0, Active),
        (MINUTE, MINUTE - 1, Completed),
        (MINUTE, MINUTE, Active),
    ] {
        let mut w = World::with(WAITING);
        w.publish("paid", "a", ttl, json!({}));
        w.advance(later);
        let id = w.start(order_a());
        assert_eq!(w.state(id), state);
    }
}

#[test]
fn a_message_reaches_one_instance_of_each_process_across_versions() {
    for ttl in [0, HOUR] {
        let (mut w, first) = World::running(WAITING, order_a());
        w.deploy("p", "start -> wait; wait: message paid =order");
        let second = w.start(order_a());
        w.deploy("q", WAITING);
        let other = w.call(start(instance("q", order_a()))).started().instance;
        assert_eq!(w.publish("paid", "a", ttl, json!({})), [first, other]);
        assert_eq!(w.state(second), Active);
        assert_eq!(w.publish("paid", "a", ttl, json!({})), [second]);
    }
}

#[test]
fn each_process_takes_the_buffered_messages_once_and_oldest_first() {
    let mut w = World::with(WAITING);
    w.deploy("q", WAITING);
    for (n, ttl) in [(1, HOUR), (2, SECOND), (3, MINUTE)] {
        w.publish("paid", "a", ttl, json!({"n": n}));
    }
    let take = |w: &mut World, process| {
        let id = w
            .call(start(instance(process, order_a())))
            .started()
            .instance;
        w.variables(id)["n"].as_i64()
    };
    assert_eq!([take(&mut w, "p"), take(&mut w, "p")], [Some(1), Some(2)]);
    w.advance(SECOND);
    assert_eq!(
        [take(&mut w, "q"), take(&mut w, "q"), take(&mut w, "p")],
        [Some(1), Some(3), Some(3)]
    );
    w.advance(MINUTE);
    assert_eq!([take(&mut w, "p"), take(&mut w, "q")], [None, None]);
    w.advance(HOUR);
    assert_eq!(w.size("messages") + w.size("claims"), 0);
}

#[test]
fn an_older_message_that_outlives_a_newer_one_is_not_delivered_again() {
    let mut w = World::with(WAITING);
    for ttl in [HOUR, SECOND] {
        w.publish("paid", "a", ttl, json!({}));
        w.start(order_a());
    }
    w.advance(SECOND);
    let id = w.start(order_a());
    assert_eq!((w.state(id), w.size("claims")), (Active, 1));
    w.advance(HOUR);
    assert_eq!(w.size("claims"), 0);
}

#[test]
fn a_message_is_caught_once_by_waits_in_a_row_or_side_by_side() {
    for flows in ["start -> a -> b", "start -> a; start -> b"] {
        for ttl in [0, HOUR] {
            let (mut w, id) = World::running(
                &format!("{flows}; a: message m k; b: message m k"),
                json!({}),
            );
            w.publish("m", "k", ttl, json!({}));
            assert_eq!(w.at(id), "b");
        }
    }
}

#[test]
fn a_message_published_as_its_wait_opens_is_caught_once() {
    let (mut w, id) = World::running("start -> a -> wait -> a; wait: message m k", json!({}));
    let job = w.lease("a").unwrap().job.id;
    w.batch([
        Command::Publish(message("m", "k", HOUR, json!({}))),
        finish(job, completion(json!({}))),
    ]);
    w.work("a", json!({}));
    assert_eq!((w.at(id), w.times_done(id, "wait")), ("wait".into(), 1));
}

#[test]
fn an_id_is_refused_while_its_message_is_buffered() {
    let mut w = World::new();
    let is_duplicate = |w: &mut World, key, id: Option<&str>| {
        let new = NewMessage {
            id: id.map(String::from),
            ..message("m", key, MINUTE, json!({"large": "x".repeat(9000)}))
        };
        w.call(Command::Publish(new)).published().duplicate
    };
    let sent = [
        ("k", Some("1")),
        ("k", Some("1")),
        ("k", Some("2")),
        ("j", Some("1")),
        ("k", None),
        ("k", None),
    ];
    assert_eq!(
        sent.map(|(key, id)| is_duplicate(&mut w, key, id)),
        [false, true, false, false, false, false]
    );
    w.advance(MINUTE);
    assert_eq!(w.size("blobs"), 0);
    assert!(!is_duplicate(&mut w, "k", Some("1")));
}

#[test]
fn a_boundary_message_interrupts_or_fires_for_each_message() {
    let mut w = World::with(
        "start -> a; note -> b; note: message note k | beside a; stop -> c; stop: message stop k | on a",
    );
    w.publish("note", "k", HOUR, json!({}));
    w.publish("note", "k", HOUR, json!({}));
    let id = w.start(json!({}));
    w.publish("note", "k", 0, json!({}));
    w.publish("note", "k", HOUR, json!({}));
    assert_eq!(w.at(id), "a b b b b");
    w.publish("stop", "k", 0, json!({"why": 1}));
    assert!(w.publish("note", "k", 0, json!({})).is_empty());
    assert_eq!(
        (w.at(id), w.variables(id)),
        ("b b b b c".into(), json!({"why": 1}))
    );
}

#[test]
fn of_a_receive_task_and_its_boundary_event_the_older_message_wins() {
    for (names, done) in [
        (["go", "stop"], "start wait"),
        (["stop", "go"], "start stop"),
    ] {
        let mut w =
            World::with("start -> wait; wait: receive go k; stop: message stop k | on wait");
        for name in names {
            w.publish(name, "k", HOUR, json!({}));
        }
        let id = w.start(json!({}));
        assert_eq!(w.done(id), done);
    }
}

#[test]
fn a_message_starts_each_process_at_its_own_event() {
    let mut w = World::with(
        "start -> a; start1 -> b; start2 -> c; start1: message one; start2: message two | out kept =x",
    );
    w.deploy("q", "start -> d; start: message two");
    let started = w.publish("two", "", 0, json!({"x": 1}));
    assert_eq!(
        (w.at(started[0]), w.variables(started[0])),
        ("c".into(), json!({"kept": 1}))
    );
    assert_eq!(
        (w.at(started[1]), w.variables(started[1])),
        ("d".into(), json!({"x": 1}))
    );
    let refusal = w.refusal(start(instance("q", json!({}))));
    assert!(
        refusal
            .detail
            .contains("starts only by the message \"two\"")
    );
}

#[test]
fn only_the_newest_version_starts_and_only_by_later_messages() {
    let mut w = World::new();
    w.publish("placed", "k", HOUR, json!({"n": 1}));
    w.deploy("p", STARTING);
    let id = w.publish("placed", "k", HOUR, json!({"n": 2}))[0];
    assert_eq!(w.work("a", json!({})), json!({"n": 2}));
    assert_eq!((w.state(id), w.size("instances")), (Completed, 0));
    w.deploy("p", "start -> a; start: message other");
    assert!(w.publish("placed", "", HOUR, json!({})).is_empty());
    assert_eq!(w.publish("other", "", HOUR, json!({})).len(), 1);
}

#[test]
fn an_empty_key_always_starts_an_instance() {
    let mut w = World::with(STARTING);
    for ttl in [0, HOUR, HOUR, 0] {
        assert_eq!(w.publish("placed", "", ttl, json!({})).len(), 1);
    }
}

#[test]
fn a_key_holds_back_the_next_start_until_its_instance_ends() {
    let mut w = World::with(STARTING);
    let first = w.publish("placed", "k", 0, json!({"n": 1}))[0];
    for (n, ttl) in [(2, 0), (3, SECOND), (4, HOUR), (5, HOUR)] {
        assert!(w.publish("placed", "k", ttl, json!({"n": n})).is_empty());
    }
    w.deploy("p", "start -> b; start: message placed");
    w.advance(SECOND);
    assert_eq!(w.size("instances"), 1);
    w.call(cancel(first));
    assert_eq!(w.live::<Instance>()[0].version, 2);
    assert_eq!(
        [w.work("b", json!({})), w.work("b", json!({}))],
        [json!({"n": 4}), json!({"n": 5})]
    );
    assert_eq!(w.size("instances"), 0);
    w.advance(HOUR);
}

#[test]
fn a_message_that_comes_as_the_key_is_freed_does_not_overtake_or_claim_an_older_start() {
    for ttl in [0, HOUR] {
        let mut w = World::with(STARTING);
        let first = w.publish("placed", "k", 0, json!({"n": 1}))[0];
        w.publish("placed", "k", HOUR, json!({"n": 2}));
        let mut replies = w.batch([
            cancel(first),
            Command::Publish(message("placed", "k", ttl, json!({"n": 3}))),
        ]);
        assert_eq!(w.work("a", json!({})), json!({"n": 2}));
        assert!(replies.remove(1).published().instances.is_empty());
        assert_eq!(w.size("instances"), usize::from(ttl > 0));
    }
}

#[test]
fn a_waiting_instance_comes_before_a_start_event() {
    for ttl in [0, HOUR] {
        let mut w =
            World::with("start -> wait; start1 -> wait; start1: message m; wait: message m k");
        let id = w.start(json!({}));
        assert_eq!(w.publish("m", "k", ttl, json!({})), [id]);
        assert_eq!(w.size("instances"), 0);
        let started = w.publish("m", "k", ttl, json!({}))[0];
        assert_eq!(w.at(started), "wait");
    }
}
