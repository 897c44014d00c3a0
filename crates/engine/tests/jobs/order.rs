//! Strict order, and order by key.

use serde_json::json;
use weirgate_api::{JobError, NewJob, Variables};
use weirgate_engine::{Command, Outcome, Question, Target};

use crate::script::{QUEUE, check, define_queue, enqueue, finish, job, lease, sandbox};

#[test]
fn a_job_starts_only_after_the_one_before_it_has_succeeded() {
    check(
        "define order=key
        enqueue a1 key=a
        enqueue a2 key=a
        lease ann max=9 -> a1#1
        fail ann backoff=1s
        lease ann max=9 -> nothing
        restart 1s
        lease ann max=9 -> a1#2
        fail ann backoff=1s
        advance 1s
        lease ann max=9 -> a1#3
        complete ann
        lease ann max=9 -> a2#1",
    );
}

#[test]
fn priority_and_delay_never_reorder_a_key_and_other_jobs_go_on() {
    check(
        "define order=key
        enqueue a1 key=a delay=10s
        enqueue a2 key=a priority=9
        enqueue a3 key=a delay=20s
        enqueue b1 key=b
        enqueue free1
        enqueue free2
        lease bob max=9 for=1h -> b1#1 free1#1 free2#1
        advance 10s
        lease ann max=9 -> a1#1
        complete ann
        lease ann max=9 -> a2#1
        complete ann
        lease ann wait=1m -> waiting
        advance 10s
        hear ann -> a3#1",
    );
}

#[test]
fn a_strict_queue_runs_one_job_at_a_time_whatever_their_keys() {
    check(
        "define order=strict
        enqueue a key=x
        enqueue b
        enqueue c key=y priority=9
        counts -> 2 blocked, 3 waiting
        lease ann max=9 -> a#1
        abort b
        complete ann
        lease ann max=9 -> c#1",
    );
}

#[test]
fn the_job_of_a_dead_worker_restarts_still_first_and_an_operator_can_release_it_sooner() {
    check(
        "define order=key
        enqueue k1 key=k
        enqueue k2 key=k
        lease ann -> k1#1
        advance 30s
        lease bob max=9 -> k1#2
        take-back k1
        complete bob -> LEASE_LOST
        take-back k1 -> WRONG_STATE
        lease cat max=9 -> k1#3",
    );
}

#[test]
fn a_queue_may_set_a_faulted_job_aside() {
    check(
        "define order=key on_fault=set_aside
        enqueue a1 key=a
        enqueue a2 key=a
        lease ann -> a1#1
        fail ann retry=false
        lease ann max=9 -> a2#1
        retry a1
        lease bob -> nothing
        complete ann
        lease bob -> a1#2",
    );
}

#[test]
fn a_job_that_was_let_in_and_then_set_aside_waits_its_turn_again() {
    check(
        "define order=key on_fault=set_aside
        enqueue a1 key=a
        enqueue a2 key=a
        abort a1
        why a2 -> no_worker
        enqueue a3 key=a priority=1
        lease ann -> a2#1
        fail ann retry=false
        retry a2
        lease ann max=9 -> a3#1
        why a2 -> key_ahead
        complete ann
        lease ann max=9 -> a2#2",
    );
}

#[test]
fn an_order_is_not_put_on_jobs_that_it_would_not_cover() {
    check(
        "enqueue a key=k
        define order=key -> WRONG_STATE
        abort a
        define order=key
        enqueue b key=k
        enqueue c key=k
        define order=strict -> WRONG_STATE
        define order=none
        lease ann max=9 -> b#1
        complete ann
        lease ann max=9 -> c#1",
    );
}

#[test]
fn a_faulted_job_blocks_only_its_own_key_and_says_how_many_wait() {
    let (mut sandbox, keyed) = (sandbox(), |key: &str| NewJob {
        key: Some(key.into()),
        ..job(key)
    });
    sandbox
        .call(define_queue(json!({ "order": "key" })))
        .unwrap();
    let first = sandbox.call(enqueue(vec![keyed("a")])).unwrap().ids()[0].0;
    let behind: Vec<_> = (0..5)
        .flat_map(|_| {
            sandbox
                .call(enqueue(vec![keyed("a"); 10_000]))
                .unwrap()
                .ids()
        })
        .collect();
    let fail_first = |sandbox: &mut weirgate_engine::Sandbox| {
        let deliveries = sandbox.call(lease(9)).unwrap().deliveries();
        assert_eq!(
            deliveries
                .iter()
                .map(|delivery| delivery.job.id)
                .collect::<Vec<_>>(),
            [first]
        );
        let error = JobError {
            retry: Some(false),
            ..JobError::default()
        };
        sandbox
            .call(finish(
                &deliveries[0],
                Outcome::Fail {
                    error,
                    attempts_left: None,
                    variables: Variables::default(),
                },
            ))
            .unwrap();
    };
    fail_first(&mut sandbox);
    sandbox.restart(0);
    let reasons = sandbox.ask(Question::Why(QUEUE.into())).why().reasons;
    assert_eq!(
        reasons[0].detail,
        format!("faulted job {first} blocks key a, with 50000 behind it")
    );

    sandbox.call(enqueue(vec![keyed("b")])).unwrap();
    assert_eq!(
        sandbox.call(lease(9)).unwrap().deliveries()[0]
            .payload
            .text(),
        r#""b""#
    );
    sandbox
        .call(Command::Retry {
            target: Target::Job(first),
            variables: Variables::default(),
        })
        .unwrap();
    fail_first(&mut sandbox);

    // The aborts empty some chunks of the lane, and thin out others.
    let is_aborted = |index: usize| (60..200).contains(&index) || index.is_multiple_of(7);
    let aborted = (0..300)
        .filter(|index| is_aborted(*index))
        .map(|index| behind[index].0);
    for id in aborted.chain([first]) {
        sandbox
            .call(Command::Abort {
                target: Target::Job(id),
                reason: None,
            })
            .unwrap();
    }
    for index in (0..300).filter(|index| !is_aborted(*index)) {
        let deliveries = sandbox.call(lease(9)).unwrap().deliveries();
        assert_eq!(
            (deliveries.len(), deliveries[0].job.id),
            (1, behind[index].0)
        );
        sandbox
            .call(finish(&deliveries[0], Outcome::Complete(None)))
            .unwrap();
    }
}
