//! Order, retries, faults and dedupe keys.

use std::collections::BTreeSet;

use weirgate_api::{JobError, Variables};
use weirgate_engine::Outcome;
use weirgate_engine::data::Row;
use weirgate_engine::queue::{Job, Standing};

use crate::script::{check, enqueue, finish, job, lease, sandbox};

#[test]
fn higher_priorities_go_first_and_equal_ones_in_order() {
    check(
        "enqueue low priority=-1
        enqueue first
        enqueue later delay=1s priority=9
        enqueue high priority=5
        enqueue second
        counts -> 1 delayed, 5 waiting
        lease ann max=9 -> high#1 first#1 second#1 low#1",
    );
}

#[test]
fn a_delay_runs_through_downtime() {
    check(
        "enqueue a delay=30d
        advance 10d
        restart 19d
        lease ann -> nothing
        advance 1d
        lease ann -> a#1",
    );
}

#[test]
fn the_backoff_doubles_and_the_fifth_failure_makes_a_fault() {
    let failures = (1..).zip([2000, 4000, 8000, 16_000]).map(|(attempt, backoff)| {
        format!("lease ann -> a#{attempt}\n fail ann\n advance {}ms\n lease ann -> nothing\n advance {}ms\n", backoff - 1, backoff / 2 + 1)
    });
    check(&format!(
        "enqueue a\n {} lease ann -> a#5\n fail ann code=SMTP_DOWN\n show a -> Faulted SMTP_DOWN",
        failures.collect::<String>()
    ));
}

#[test]
fn jobs_that_failed_together_return_apart() {
    let mut sandbox = sandbox();
    sandbox.call(enqueue(vec![job("a"); 20])).unwrap();
    for delivery in sandbox.call(lease(20)).unwrap().deliveries() {
        let failure = Outcome::Fail {
            error: JobError::default(),
            attempts_left: None,
            variables: Variables::default(),
        };
        sandbox.call(finish(&delivery, failure)).unwrap();
    }
    let dues = sandbox
        .rows::<Job>(Job::TABLE.everything())
        .into_iter()
        .map(|job| match job.standing {
            Standing::Delayed { due } => due,
            other => panic!("{other:?}"),
        });
    assert!(dues.collect::<BTreeSet<_>>().len() > 15);
}

#[test]
fn a_worker_may_choose_the_backoff_or_rule_out_a_retry() {
    check(
        "enqueue a
        lease ann -> a#1
        fail ann backoff=0s
        lease ann -> a#2
        fail ann retry=false
        show a -> Faulted JOB_FAILED",
    );
}

#[test]
fn a_retried_fault_has_all_its_attempts_again() {
    check(
        "define attempts=2 backoff=0s
        enqueue a
        retry a -> WRONG_STATE
        lease ann -> a#1
        throw ann NO_STOCK
        show a -> Faulted NO_STOCK
        retry a
        show a -> Waiting
        lease ann -> a#2
        fail ann
        lease ann -> a#3
        fail ann
        abort a
        show a -> Aborted
        retry a -> WRONG_STATE
        counts -> 1 aborted",
    );
}

#[test]
fn an_aborted_job_is_not_delivered_and_its_worker_is_told() {
    check(
        "enqueue a
        enqueue b
        enqueue c delay=1s
        lease ann -> a#1
        abort a
        abort b
        abort c
        complete ann -> LEASE_LOST
        advance 1m
        lease bob -> nothing
        counts -> 3 aborted",
    );
}

#[test]
fn a_dedupe_key_is_held_until_its_job_has_finished() {
    check(
        "enqueue a dedupe=x
        enqueue b dedupe=x -> duplicate of a
        lease ann -> a#1
        fail ann retry=false
        restart 1s
        enqueue c dedupe=x -> duplicate of a
        abort a
        enqueue d dedupe=x",
    );
}
