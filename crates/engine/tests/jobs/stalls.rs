//! Pauses and limits, and what `why` says of each.

use serde_json::json;
use weirgate_api::NewPause;
use weirgate_engine::holds::{Pause, Reach};
use weirgate_engine::{Command, LeaseOrder, Outcome, Question, Request};

use crate::script::{QUEUE, check, define_queue, enqueue, finish, job, lease, only, sandbox};

#[test]
fn why_names_each_cause_and_ending_it_delivers_the_job() {
    for (stall, code, remedy) in [
        ("pause queue\n enqueue a", "paused", "resume queue"),
        ("pause namespace\n enqueue a", "paused", "resume namespace"),
        (
            "blackout from=2027-01-15T00:00:00Z to=2027-01-16T00:00:00Z\n enqueue a",
            "blackout",
            "end-blackout",
        ),
        (
            "define capacity=1\n enqueue x\n enqueue a\n lease ann max=9 -> x#1",
            "capacity",
            "define capacity=2",
        ),
        (
            "define rate=1/1h\n enqueue x\n enqueue a\n lease ann max=9 -> x#1",
            "rate",
            "define",
        ),
        (
            "define order=key\n enqueue x key=k\n enqueue a key=k\n lease ann max=9 -> x#1",
            "key_ahead",
            "complete ann",
        ),
        ("enqueue a delay=1h", "not_due", "run-now a"),
    ] {
        check(&format!(
            "{stall}\n lease bob wait=10s -> waiting\n why a -> {code}\n {remedy}\n hear bob -> a#1"
        ));
    }
}

#[test]
fn why_tells_absent_workers_from_busy_ones() {
    check(
        "enqueue a
        enqueue b
        why a -> no_worker
        why mail -> no_worker
        lease ann -> a#1
        why a -> running
        why b -> busy
        fail ann retry=false
        advance 5s
        why a -> faulted no_worker
        abort a
        why a -> nothing",
    );
}

#[test]
fn why_names_every_cause_at_once() {
    check(
        "define capacity=1 rate=1/1h
        enqueue x
        lease ann -> x#1
        enqueue a delay=1h
        pause queue
        pause namespace
        why a -> not_due paused paused capacity rate",
    );
}

#[test]
fn a_remedy_keeps_a_name_as_one_word_and_a_misspelt_queue_is_pointed_out() {
    let (mut sandbox, name) = (sandbox(), "it's $(mail)");
    sandbox
        .call(Command::Enqueue {
            queue: name.into(),
            jobs: vec![job("a")],
        })
        .unwrap();
    let order = LeaseOrder {
        queue: "it's $(mial)".into(),
        max: 1,
        length: None,
        worker: None,
        fetch: Vec::new(),
    };
    sandbox.call(Command::Lease(order)).unwrap();
    let reason = sandbox
        .ask(Question::Why(name.into()))
        .why()
        .reasons
        .remove(0);
    assert_eq!(
        shlex::split(&reason.remedy).unwrap(),
        ["weirgate", "work", name, "--", "PROGRAM"]
    );
    assert!(reason.detail.contains("(mial)"), "{reason:?}");
}

#[test]
fn a_capacity_is_never_passed_and_can_be_lowered_while_jobs_run() {
    let jobs: String = (1..=9)
        .map(|number| format!("enqueue j{number}\n"))
        .collect();
    let leases: String = (1..=5)
        .map(|number| format!("lease w{number} -> j{number}#1\n"))
        .collect();
    check(&format!(
        "define capacity=5
        {jobs} {leases} lease late max=9 wait=20s -> waiting
        define capacity=2
        complete w1
        complete w2
        complete w3
        hear late -> waiting
        complete w4
        hear late -> j6#1
        restart 1s
        lease last -> nothing"
    ));
}

#[test]
fn no_period_holds_more_deliveries_than_the_rate_and_few_are_lost() {
    for (count, per) in [(5, 60_000), (50, 1000), (3000, 1000)] {
        let mut sandbox = sandbox();
        sandbox
            .call(define_queue(json!({ "rate": format!("{count}/{per}ms") })))
            .unwrap();
        sandbox.call(enqueue(vec![job("a"); 3 * count])).unwrap();
        let mut times = Vec::new();
        while times.len() < 3 * count {
            let poll = sandbox.submit(
                Request::one("test".into(), lease(1000))
                    .unwrap()
                    .waiting(60_000)
                    .unwrap(),
            );
            let answer = sandbox.answer(poll).unwrap_or_else(|| {
                sandbox.advance(sandbox.next_wake().unwrap() - sandbox.now());
                sandbox.answer(poll).unwrap()
            });
            for delivery in only(answer).unwrap().deliveries() {
                times.push(sandbox.now());
                sandbox
                    .call(finish(&delivery, Outcome::Complete(None)))
                    .unwrap();
            }
        }
        let spans: Vec<_> = times
            .windows(count + 1)
            .map(|run| run[count] - run[0])
            .collect();
        assert!(
            spans
                .iter()
                .all(|span| (per..=per + per / 50).contains(span)),
            "{count}/{per}ms: {spans:?}"
        );
    }
}

#[test]
fn a_rate_outlasts_a_restart_and_a_faster_one_counts_at_once() {
    check(
        "define rate=1/1h
        enqueue a
        enqueue b
        lease ann max=9 -> a#1
        restart 1s
        lease bob wait=5s -> waiting
        define rate=1/1s
        advance 1010ms
        hear bob -> b#1",
    );
}

#[test]
fn a_full_queue_refuses_producers_until_a_job_has_left() {
    check(
        "define max_depth=2
        enqueue a dedupe=x
        enqueue b
        enqueue c -> QUEUE_FULL
        enqueue again dedupe=x -> duplicate of a
        why mail -> no_worker max_depth
        lease ann -> a#1
        enqueue c",
    );
}

#[test]
fn a_pause_takes_work_lets_leased_jobs_finish_and_outlasts_a_restart() {
    check(
        "enqueue a
        lease ann -> a#1
        pause queue reason=patching
        enqueue b
        complete ann
        restart 1h
        lease bob -> nothing
        resume queue
        resume queue
        lease bob -> b#1",
    );
}

#[test]
fn a_pause_with_an_end_ends_by_itself() {
    check(
        "pause queue until=2027-01-01T00:00:00Z -> INVALID_ARGUMENT
        pause queue for=1m
        enqueue a
        lease ann wait=5m -> waiting
        advance 59999ms
        hear ann -> waiting
        advance 1ms
        hear ann -> a#1",
    );
}

#[test]
fn a_wide_pause_spares_channels_unless_they_are_named() {
    let (mut sandbox, channel) = (sandbox(), "channel:on-call");
    let everything = Pause::new(
        Reach::Everything,
        &NewPause::default(),
        &"ann".into(),
        sandbox.now(),
    )
    .unwrap();
    sandbox.pause_everything(Some(everything));
    let mut deliveries = |queue: &str, pause: Reach| {
        sandbox
            .call(Command::Pause {
                reach: pause,
                pause: NewPause::default(),
            })
            .unwrap();
        sandbox
            .call(Command::Enqueue {
                queue: queue.into(),
                jobs: vec![job("a")],
            })
            .unwrap();
        let order = LeaseOrder {
            queue: queue.into(),
            max: 1,
            length: None,
            worker: None,
            fetch: Vec::new(),
        };
        sandbox
            .call(Command::Lease(order))
            .unwrap()
            .deliveries()
            .len()
    };
    assert_eq!(deliveries(QUEUE, Reach::Queue("other".into())), 0);
    assert_eq!(deliveries(channel, Reach::Namespace), 1);
    assert_eq!(deliveries(channel, Reach::Queue(channel.into())), 0);
}

#[test]
fn the_status_of_a_queue_tells_its_rates_times_workers_and_longest_jobs() {
    let mut sandbox = sandbox();
    sandbox
        .call(define_queue(json!({ "capacity": 2 })))
        .unwrap();
    sandbox.call(enqueue(vec![job("a"); 20])).unwrap();
    sandbox.advance(2000);
    let first = sandbox.call(lease(2)).unwrap().deliveries();
    sandbox.advance(8000);
    sandbox
        .call(finish(&first[0], Outcome::Complete(None)))
        .unwrap();
    sandbox.call(lease(1)).unwrap();

    let status = sandbox
        .ask(Question::Queues(vec![QUEUE.into()]))
        .queues()
        .remove(0)
        .status;
    assert_eq!(
        (
            status.arrival_rate,
            status.drain_rate,
            status.oldest_ready.unwrap().millis()
        ),
        (2.0, 0.1, 10_000)
    );
    assert!((2000..2400).contains(&status.wait_time.unwrap().p50.millis()));
    assert!((8000..9600).contains(&status.run_time.unwrap().p99.millis()));
    assert_eq!(status.workers.len(), 1);
    let longest = &status.longest_running[0];
    assert_eq!(
        (longest.id.0, longest.running.millis()),
        (first[1].job.id, 8000)
    );
}
