//! Each limit at its edge.

use weirgate_api::NewJob;
use weirgate_engine::limits::{
    MAX_ANSWER_BYTES, MAX_BATCH, MAX_KEY_BYTES, MAX_LEASE_JOBS, MAX_NAME_BYTES, MAX_NESTING,
    MAX_PAYLOAD_BYTES,
};
use weirgate_engine::{Code, Command};

use crate::script::{enqueue, job, lease, sandbox};

#[track_caller]
fn check_edge(limit: usize, command: impl Fn(usize) -> Command) {
    let mut sandbox = sandbox();
    let refusal = sandbox.call(command(limit + 1)).unwrap_err();
    assert_eq!(refusal.code, Code::TooLarge);
    assert!(
        refusal.detail.ends_with(&format!("the limit is {limit}")),
        "{refusal}"
    );
    assert!(sandbox.sizes().is_empty());
    sandbox.call(command(limit)).unwrap();
}

fn of_size(bytes: usize) -> NewJob {
    job(&"x".repeat(bytes - 2))
}

#[test]
fn what_is_at_a_limit_is_taken_and_what_is_past_it_is_refused() {
    check_edge(MAX_PAYLOAD_BYTES, |bytes| enqueue(vec![of_size(bytes)]));
    check_edge(MAX_BATCH, |count| enqueue(vec![job("a"); count]));
    check_edge(MAX_KEY_BYTES, |bytes| {
        enqueue(vec![NewJob {
            dedupe: Some("x".repeat(bytes)),
            ..job("a")
        }])
    });
    check_edge(MAX_NAME_BYTES, |bytes| Command::Enqueue {
        queue: "x".repeat(bytes),
        jobs: vec![job("a")],
    });
    check_edge(MAX_NESTING, |depth| {
        let payload = format!(r#"{}"[[\"["{}"#, "[".repeat(depth), "]".repeat(depth))
            .parse()
            .unwrap();
        enqueue(vec![NewJob {
            payload,
            ..NewJob::default()
        }])
    });
}

#[test]
fn one_lease_is_bounded_in_jobs_and_in_bytes() {
    for (jobs, expected) in [
        (vec![job("a"); MAX_LEASE_JOBS + 1], MAX_LEASE_JOBS),
        (
            vec![of_size(MAX_PAYLOAD_BYTES); 6],
            MAX_ANSWER_BYTES / MAX_PAYLOAD_BYTES,
        ),
    ] {
        let mut sandbox = sandbox();
        sandbox.call(enqueue(jobs)).unwrap();
        sandbox.restart(0);
        assert_eq!(
            sandbox.call(lease(u32::MAX)).unwrap().deliveries().len(),
            expected
        );
    }
}
