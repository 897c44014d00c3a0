//! The breaker of a queue.

use std::collections::BTreeSet;

use serde_json::json;
use weirgate_api::{JobError, Variables};
use weirgate_engine::data::Row;
use weirgate_engine::definitions::Happening;
use weirgate_engine::queue::{Job, Queue, Standing};
use weirgate_engine::{Delivery, Outcome, Sandbox};

use crate::script::{QUEUE, check, define_queue, enqueue, finish, job, lease, sandbox};

const DEFINE: &str =
    r#"define attempts=2 backoff=0s breaker={"failures":2,"within":"1m","probe":"30s"}"#;
/// `a` and `b` have one attempt left.
const TRIP: &str =
    "enqueue a\n enqueue b\n lease ann -> a#1\n lease bob -> b#1\n fail ann\n fail bob";

#[test]
fn it_opens_probes_for_free_survives_a_restart_and_closes_by_itself() {
    check(&format!(
        "{DEFINE}\n {TRIP}
        lease ann max=9 wait=5m -> waiting
        why a -> breaker
        why mail -> breaker
        advance 29s
        hear ann -> waiting
        advance 1s
        hear ann -> a#2
        lease bob -> nothing
        fail ann
        show a -> Waiting
        restart 10s
        lease ann max=9 -> nothing
        advance 20s
        lease ann max=9 -> b#2
        lease bob wait=10s -> waiting
        complete ann
        hear bob -> a#3
        fail bob
        show a -> Faulted JOB_FAILED"
    ));
}

#[test]
fn one_poison_job_does_not_open_it() {
    check(&format!(
        "{DEFINE}\n enqueue a\n lease ann -> a#1\n fail ann\n lease ann -> a#2\n fail ann
        enqueue b\n lease ann -> b#1"
    ));
}

#[test]
fn a_success_a_business_error_or_time_between_two_failures_keeps_it_closed() {
    for between in ["complete cat", "throw cat NO", "advance 1m"] {
        check(&format!(
            "{DEFINE}\n enqueue a\n enqueue b\n enqueue c
            lease ann for=1h -> a#1\n lease bob for=1h -> b#1\n lease cat for=1h -> c#1
            fail ann\n {between}\n fail bob\n lease ann -> a#2"
        ));
    }
}

#[test]
fn lapsed_leases_open_it_and_a_lapsed_probe_is_free() {
    check(&format!(
        "{DEFINE}\n enqueue a\n enqueue b\n lease ann max=9 for=1s -> a#1 b#1\n advance 1s
        lease ann -> nothing\n advance 30s\n lease ann for=1s -> a#2\n advance 1s
        show a -> Waiting\n lease ann -> nothing"
    ));
}

#[test]
fn jobs_in_flight_pay_nothing_and_close_nothing() {
    check(&format!(
        "{} \n enqueue x\n enqueue y\n enqueue z
        lease xia for=1h -> x#1\n lease yan for=1h -> y#1\n lease zoe for=1h -> z#1\n {TRIP}
        fail xia
        complete yan
        lease ann -> nothing
        advance 1s
        close-breaker
        fail zoe
        counts -> 1 completed, 2 faulted, 2 waiting",
        DEFINE.replace("attempts=2", "attempts=1")
    ));
}

#[test]
fn a_worker_that_forbids_a_retry_is_obeyed() {
    check(&format!(
        "{DEFINE}\n {TRIP}\n advance 30s\n lease ann -> a#2\n fail ann retry=false
        show a -> Faulted JOB_FAILED\n lease ann -> nothing"
    ));
}

#[test]
fn a_probe_that_ends_without_an_answer_is_replaced_at_once() {
    for (end, next) in [
        ("release ann", "a#2"),
        ("take-back a", "a#3"),
        ("abort a", "b#2"),
    ] {
        check(&format!(
            "{DEFINE}\n {TRIP}\n advance 30s\n lease ann -> a#2
            lease bob max=9 wait=10s -> waiting\n {end}\n hear bob -> {next}"
        ));
    }
}

#[test]
fn poison_jobs_with_a_priority_do_not_take_every_probe() {
    check(&format!(
        "{DEFINE}\n enqueue a priority=5\n enqueue b priority=5\n enqueue c
        lease ann -> a#1\n lease bob -> b#1\n fail ann\n fail bob
        advance 30s\n lease ann -> a#2\n fail ann
        advance 30s\n lease ann -> c#1\n fail ann
        advance 30s\n lease ann -> b#2"
    ));
}

#[test]
fn the_only_possible_probe_pays_again_when_it_holds_others_back() {
    let probes: String = (1..=11)
        .map(|attempt| {
            format!("show c -> Waiting\n advance 30s\n lease ann -> c#{attempt}\n fail ann\n")
        })
        .collect();
    check(&format!(
        "{} order=strict on_fault=set_aside\n enqueue a\n enqueue b\n enqueue c\n enqueue d
        lease ann -> a#1\n fail ann\n lease ann -> b#1\n fail ann
        {probes} show c -> Faulted JOB_FAILED\n advance 30s\n lease ann -> d#1",
        DEFINE.replace("attempts=2", "attempts=1")
    ));
}

#[test]
fn it_closes_by_hand_or_with_its_setting() {
    for end in ["close-breaker", "define"] {
        check(&format!(
            "{DEFINE}\n {TRIP}\n lease ann max=9 wait=10s -> waiting\n {end}\n hear ann -> a#2 b#2"
        ));
    }
    check(
        r#"close-breaker -> NOT_FOUND
        define
        close-breaker -> WRONG_STATE
        define breaker={"failures":1,"within":"1m","probe":"1s"} -> INVALID_ARGUMENT
        define breaker={"failures":2,"within":"1m","probe":"0s"} -> INVALID_ARGUMENT"#,
    );
}

fn fail_all(sandbox: &mut Sandbox, deliveries: &[Delivery]) {
    for delivery in deliveries {
        let outcome = Outcome::Fail {
            error: JobError::default(),
            attempts_left: None,
            variables: Variables::default(),
        };
        sandbox.call(finish(delivery, outcome)).unwrap();
    }
}

#[test]
fn a_thousand_that_fail_at_once_are_spread_out_and_keep_their_attempts() {
    let mut sandbox = sandbox();
    let breaker = json!({ "failures": 3, "within": "2m", "probe": "30s" });
    let define = define_queue(json!({ "breaker": breaker }));
    sandbox.call(define).unwrap();
    sandbox.call(enqueue(vec![job("a"); 1000])).unwrap();
    let deliveries = sandbox.call(lease(1000)).unwrap().deliveries();
    fail_all(&mut sandbox, &deliveries);
    let jobs = |sandbox: &Sandbox| sandbox.rows::<Job>(Job::TABLE.everything());
    let due = |job: &Job| match job.standing {
        Standing::Delayed { due } => due,
        _ => panic!("{job:?}"),
    };
    assert!(BTreeSet::from_iter(jobs(&sandbox).iter().map(due)).len() > 500);

    let mut probes = 0;
    for _ in 0..60 {
        sandbox.advance(10_000);
        let deliveries = sandbox.call(lease(1000)).unwrap().deliveries();
        fail_all(&mut sandbox, &deliveries);
        probes += deliveries.len();
    }
    let queue = sandbox.row::<Queue>(QUEUE).unwrap();
    let spent: u32 = jobs(&sandbox)
        .iter()
        .map(|job| 5 - job.attempts_left(&queue))
        .sum();
    assert_eq!((probes, spent), (20, 3));

    sandbox.advance(30_000);
    let probe = sandbox.call(lease(1000)).unwrap().deliveries().remove(0);
    sandbox
        .call(finish(&probe, Outcome::Complete(None)))
        .unwrap();
    assert_eq!(sandbox.call(lease(1000)).unwrap().deliveries().len(), 999);
    let history = sandbox.rows::<Happening>(Happening::TABLE.everything());
    let actions: Vec<_> = history.iter().map(|entry| &*entry.action).collect();
    assert_eq!(actions, ["created", "breaker opened", "breaker closed"]);
}
