//! Processes under pauses and limits, and what `why` says of their instances.

use weirgate_api::{DefinitionKind, NewPause};
use weirgate_engine::Question;
use weirgate_engine::definitions::Source;
use weirgate_engine::holds::Reach;
use weirgate_engine::queue::Queue;

use crate::support::*;

fn pause(reach: Reach) -> Command {
    Command::Pause {
        reach,
        pause: NewPause::default(),
    }
}

fn resume(reach: Reach) -> Command {
    Command::Resume {
        reach,
        reason: None,
    }
}

fn define(queue: &str, fields: Value) -> Command {
    Command::Define {
        name: queue.into(),
        definition: DefinitionKind::Queue.read(fields).unwrap(),
        source: Source::Live,
    }
}

/// The codes of the reasons. All three engines keep the same rows, but only some remember their workers.
pub fn why(w: &mut World, what: impl ToString) -> String {
    let codes = w.on_each(|engine| {
        let reasons = engine.ask(Question::Why(what.to_string())).why().reasons;
        let codes = reasons
            .iter()
            .map(|reason| &*reason.code)
            .filter(|code| !["no_worker", "busy"].contains(code));
        codes.collect::<Vec<_>>().join(" ")
    });
    assert!(codes.iter().all(|other| *other == codes[0]), "{codes:?}");
    codes[0].clone()
}

#[test]
fn a_paused_process_keeps_its_tasks_and_timers_back_while_others_use_the_queue() {
    let (mut w, paused) = World::running(
        "start -> a -> end; late -> b; late: timer PT1M | on a",
        json!({}),
    );
    w.deploy("other", "start -> a -> end");
    w.call(pause(Reach::Process("p".into())));
    let other = w
        .call(start(instance("other", json!({}))))
        .started()
        .instance;
    w.work("a", json!({}));
    assert_eq!(w.state(other), Completed);
    assert!(w.lease("a").is_none());
    w.advance(HOUR);
    assert_eq!(
        (w.at(paused), why(&mut w, paused), why(&mut w, "p")),
        ("a".into(), "paused".into(), "paused".into())
    );

    w.call(resume(Reach::Process("p".into())));
    assert_eq!((w.at(paused), w.size("parked")), ("b".into(), 0));
}

#[test]
fn held_tasks_return_in_their_order() {
    let mut w = World::with("start -> a -> end");
    w.call(pause(Reach::Process("p".into())));
    w.batch((0..1500).map(|number| start(instance("p", json!({ "number": number })))));
    assert!(w.lease("a").is_none());
    w.call(resume(Reach::Process("p".into())));
    assert_eq!(
        [(); 3].map(|()| w.work("a", json!({}))["number"].clone()),
        [0, 1, 2]
    );
}

#[test]
fn a_pause_of_a_queue_stops_no_timer_and_one_of_the_namespace_does() {
    for (reach, at) in [(Reach::Queue("a".into()), "b"), (Reach::Namespace, "a")] {
        let (mut w, id) = World::running(
            "start -> a -> end; late -> b; late: timer PT1M | on a",
            json!({}),
        );
        w.call(pause(reach.clone()));
        w.advance(HOUR);
        assert_eq!(w.at(id), at);
        w.call(resume(reach));
        assert_eq!(w.at(id), "b");
    }
}

#[test]
fn slow_jobs_that_fill_a_capacity_hold_up_no_timer_and_no_other_queue() {
    let mut w = World::with("start -> slow -> end");
    w.call(define("slow", json!({ "capacity": 5 })));
    let ids = [(); 6].map(|()| w.start(json!({})));
    assert_eq!((0..6).filter(|_| w.lease("slow").is_some()).count(), 5);
    assert_eq!(why(&mut w, ids[5]), "capacity");

    w.deploy("other", "start -> nap -> quick -> end; nap: timer PT1S");
    let other = w
        .call(start(instance("other", json!({}))))
        .started()
        .instance;
    w.advance(SECOND);
    w.work("quick", json!({}));
    assert_eq!(w.state(other), Completed);
}

#[test]
fn tasks_for_a_full_queue_are_deferred_in_order_with_their_attempts() {
    let mut w = World::with("start -> a -> end");
    w.call(define("a", json!({ "max_depth": 2 })));
    let ids = [0, 1, 2, 3, 4, 5].map(|number| w.start(json!({ "number": number })));
    let deferred = |w: &World| w.live::<Queue>()[0].counts().deferred;
    assert_eq!((deferred(&w), why(&mut w, ids[2])), (4, "max_depth".into()));
    w.call(cancel(ids[3]));
    assert_eq!(w.work("a", json!({}))["number"], 0);
    assert_eq!(deferred(&w), 2);

    w.call(define("a", json!({})));
    let rest = [(); 4].map(|()| w.lease("a").unwrap());
    assert_eq!(
        rest.each_ref()
            .map(|task| task.payload.parse::<Value>().unwrap()["number"].clone()),
        [1, 2, 4, 5]
    );
    assert!(rest.iter().all(|task| task.attempts_left == 3));
}

#[test]
fn an_ordered_queue_orders_tasks_by_business_key() {
    let mut w = World::with("start -> a -> end");
    w.call(define("a", json!({ "order": "key" })));
    let ids = ["x", "x", "y"].map(|key| {
        let new = weirgate_api::NewInstance {
            business_key: Some(key.into()),
            ..instance("p", json!({}))
        };
        w.call(start(new)).started().instance
    });
    assert_eq!(ids.map(|id| why(&mut w, id)), ["", "key_ahead", ""]);
    w.call(cancel(ids[0]));
    assert_eq!(why(&mut w, ids[1]), "");
}

#[test]
fn why_says_what_each_step_waits_for_and_a_timer_can_be_fired() {
    let sketch = "start -> fork -> nap -> join -> end; fork -> join; fork -> if -[1 > 2]-> a; if -[2 > 3]-> b; nap: timer P1D";
    let (mut w, id) = World::running(sketch, json!({}));
    assert_eq!(why(&mut w, id), "not_due join faulted");
    let fault = w.fault().id;
    assert_eq!(
        (why(&mut w, fault), why(&mut w, "p")),
        ("faulted".into(), "faulted".into())
    );

    let fire = || Command::FireTimer {
        instance: id,
        element: "nap".into(),
    };
    w.call(fire());
    assert_eq!((why(&mut w, id), w.size("due")), ("faulted".into(), 0));
    assert_eq!(w.refusal(fire()).code, Code::NotFound);
}

#[test]
fn a_message_and_a_wait_that_did_not_meet_name_each_other() {
    let mut w = World::with("start -> wait -> end; wait: message paid =order");
    let send = |w: &mut World, key: &str, ttl| {
        w.call(Command::Publish(message("paid", key, ttl, json!({}))))
            .published()
            .id
    };
    let (early, misspelt) = (send(&mut w, "A-17", MINUTE), send(&mut w, "a-17 ", HOUR));
    assert_eq!(why(&mut w, early), "uncorrelated");
    w.advance(MINUTE);
    let id = w.start(json!({ "order": "A-17" }));

    assert_eq!(why(&mut w, id), "message message_expired other_key");
    assert_eq!(why(&mut w, early), "uncorrelated message_expired");
    assert_eq!(why(&mut w, misspelt), "uncorrelated other_key");
    assert_eq!(
        why(&mut w, "paid"),
        "uncorrelated other_key uncorrelated message_expired"
    );
    w.start(json!({ "order": "a-17 " }));
    assert_eq!(why(&mut w, id), "message message_expired");
    w.advance(24 * HOUR);
    assert_eq!(
        (why(&mut w, id), w.size("strays"), w.size("claims")),
        ("message".into(), 0, 0)
    );
}
