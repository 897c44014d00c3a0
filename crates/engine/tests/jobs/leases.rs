//! Leases, and the workers that hold them.

use crate::script::check;

#[test]
fn a_superseded_worker_is_refused() {
    check(
        "enqueue a
        lease ann -> a#1
        advance 30s
        lease bob -> a#2
        complete ann -> LEASE_LOST
        fail ann -> LEASE_LOST
        beat ann -> LEASE_LOST
        release ann -> LEASE_LOST
        complete bob
        complete ann -> LEASE_LOST
        show a -> Completed bob",
    );
}

#[test]
fn heartbeats_keep_a_long_job_to_one_attempt() {
    let second = "advance 1s\n beat ann\n lease bob -> nothing\n";
    check(&format!(
        "enqueue a\n lease ann for=2s -> a#1\n {} complete ann\n show a -> Completed ann",
        second.repeat(10)
    ));
}

#[test]
fn a_hung_job_that_keeps_beating_is_ended_by_its_deadline() {
    check(&format!(
        "define lease=2s deadline=5s attempts=1
        enqueue a
        lease ann -> a#1
        {} advance 1s
        beat ann -> LEASE_LOST
        show a -> Faulted DEADLINE_PASSED",
        "advance 1s\n beat ann\n".repeat(4)
    ));
}

#[test]
fn a_job_whose_worker_always_dies_is_faulted_with_that_cause() {
    let deaths: String = (1..=5)
        .map(|attempt| format!("lease ann -> a#{attempt}\n advance 30s\n"))
        .collect();
    check(&format!(
        "enqueue a\n {deaths} lease ann -> nothing\n show a -> Faulted LEASE_LAPSED\n counts -> 1 faulted"
    ));
}

#[test]
fn a_poll_whose_client_has_left_gets_no_job() {
    check(
        "lease ann for=1h wait=1m -> waiting
        leave ann
        enqueue a
        lease bob -> a#1",
    );
}

#[test]
fn a_lease_that_never_reached_its_worker_costs_no_attempt_after_a_crash() {
    check(
        "define attempts=1
        enqueue a
        lease ann -> a#1
        restart 1s
        counts -> 1 leased
        advance 30s
        counts -> 1 waiting
        lease bob -> a#2
        complete bob",
    );
}

#[test]
fn a_completion_that_is_sent_twice_changes_nothing_and_says_so() {
    check(
        "enqueue a
        lease ann -> a#1
        complete ann
        complete ann -> ALREADY_COMPLETED
        restart 1s
        complete ann -> ALREADY_COMPLETED
        counts -> 1 completed",
    );
}

#[test]
fn downtime_is_charged_to_no_lease() {
    check(
        "enqueue a
        lease ann -> a#1
        advance 29s
        restart 3h
        advance 29s
        lease bob -> nothing
        beat ann
        advance 29s
        complete ann",
    );
}

#[test]
fn a_released_job_keeps_its_place_and_its_attempts() {
    check(
        "enqueue a
        enqueue b
        lease ann -> a#1
        release ann
        lease bob max=2 -> a#1 b#1",
    );
}

#[test]
fn waiting_polls_are_served_oldest_first_and_run_out() {
    check(
        "lease ann wait=10s -> waiting
        lease bob wait=10s -> waiting
        enqueue a
        hear bob -> waiting
        hear ann -> a#1
        advance 10s
        hear bob -> nothing",
    );
}

#[test]
fn a_waiting_poll_gets_a_job_whose_delay_or_lease_ends() {
    check(
        "enqueue a delay=5s
        lease ann wait=1m -> waiting
        lease bob wait=1m -> waiting
        advance 5s
        hear ann -> a#1
        advance 30s
        hear bob -> a#2",
    );
}
