//! Suspended instances.

use weirgate_engine::process::Event;

use crate::holds::why;
use crate::repairs::break_down;
use crate::support::*;

#[test]
fn its_jobs_and_timers_wait_while_other_instances_go_on() {
    let (mut w, id) = World::running(
        "start -> a -> end; start -> nap -> b; nap: timer PT1M",
        json!({}),
    );
    w.batch([suspend(id), suspend(id)]);
    let other = w.start(json!({}));
    w.work("a", json!(null));
    assert!(w.lease("a").is_none());
    let element = "nap".into();
    assert_eq!(
        w.refusal(Command::FireTimer {
            instance: id,
            element
        })
        .code,
        Code::WrongState
    );
    w.advance(HOUR);
    assert_eq!(
        (w.state(id), &*w.at(id), &*w.at(other)),
        (Suspended, "a nap", "b")
    );
    let job = w.live::<weirgate_engine::queue::Job>()[0].id;
    for what in [id.to_string(), job.to_string(), "p".into()] {
        assert_eq!(why(&mut w, what), "suspended");
    }
    w.batch([resume_instance(id), resume_instance(id)]);
    w.work("a", json!(null));
    assert_eq!((w.state(id), &*w.at(id)), (Active, "b"));
    assert_eq!(
        [Event::Suspended, Event::Resumed].map(|event| w.traced(id, event)),
        ["p", "p"]
    );
}

#[test]
fn a_result_and_a_message_with_no_lifetime_are_kept() {
    let sketch = "start -> a -> join -> z; start -> wait -> join; wait: message m =\"k\"";
    let (mut w, id) = World::running(sketch, json!({}));
    let job = w.lease("a").unwrap().job.id;
    w.call(suspend(id));
    let large = "x".repeat(3000);
    w.call(finish(job, completion(json!({"large": large}))));
    assert_eq!(w.publish("m", "k", 0, json!({"n": 1})), [id]);
    w.advance(48 * HOUR);
    assert_eq!((&*w.done(id), w.variables(id)), ("start", json!({})));
    w.call(resume_instance(id));
    assert_eq!(w.work("z", json!(null)), json!({"large": large, "n": 1}));
}

#[test]
fn messages_beyond_one_slice_are_each_handled_in_order() {
    let sketch = "start -> a; note: message m =\"k\" | beside a; note -> pass; pass: out ordered =ordered and n = last + 1 | out last =n";
    let (mut w, id) = World::running(sketch, json!({"ordered": true, "last": 0}));
    w.call(suspend(id));
    w.batch((1..=250).map(|n| Command::Publish(message("m", "k", 0, json!({"n": n})))));
    w.call(resume_instance(id));
    assert_eq!(
        w.variables(id),
        json!({"ordered": true, "last": 250, "n": 250})
    );
}

#[test]
fn an_interrupting_message_ends_its_activity_and_its_path_waits() {
    let (mut w, id) = World::running(
        "start -> a; stop: message m =\"k\" | on a; stop -> b",
        json!({}),
    );
    w.call(suspend(id));
    w.publish("m", "k", 0, json!({"n": 1}));
    assert_eq!(w.at(id), "stop");
    w.call(resume_instance(id));
    assert_eq!(w.work("b", json!(null)), json!({"n": 1}));
}

#[test]
fn it_can_be_repaired_and_cancelled() {
    let (mut w, id) = World::running("start -> a; start -> nap; nap: timer PT1M", json!({}));
    break_down(&mut w, "a");
    w.call(suspend(id));
    assert_eq!(
        (w.state(id), &*why(&mut w, id)),
        (Suspended, "suspended faulted not_due")
    );
    w.retry(json!({}));
    assert!(w.lease("a").is_none());
    w.advance(HOUR);
    w.call(cancel(id));
    assert_eq!((w.state(id), w.size("postponed")), (Cancelled, 0));
    assert_eq!(w.refusal(suspend(id)).code, Code::WrongState);
}
