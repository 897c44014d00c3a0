//! Policies and breakers that come and go.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Map, json};
use weirgate_api::{DefinitionKind, JobState};
use weirgate_engine::Command;
use weirgate_engine::definitions::Happening;
use weirgate_engine::hospital::Fault;
use weirgate_engine::queue::{Job, Queue};
use weirgate_store::Namespace;

use super::audit::{all, with_history};
use super::operator::define;

pub fn act(rng: &mut Rng) -> Command {
    let queue = rng.choice(["mail", "sms", "tasks"]).unwrap().into();
    let target = rng.choice(["sms", "plain"]);
    // A policy's name is the state in which it leaves a fault.
    let (name, then) = rng
        .choice([
            ("open", json!("hold")),
            ("aborted", json!("abort")),
            ("skipped", json!("skip")),
            ("rethrown", json!("rethrow")),
            ("moved", json!({ "move": target })),
        ])
        .unwrap();
    match rng.u8(..10) {
        0..3 => {
            let probe = format!("{}ms", rng.u32(1..4000));
            let breaker = json!({ "failures": 2, "within": "1m", "probe": probe });
            let changes = Map::from_iter([("breaker".into(), breaker)]);
            Command::Amend {
                kind: DefinitionKind::Queue,
                name: queue,
                changes,
            }
        }
        3 => Command::CloseBreaker {
            queue,
            reason: None,
        },
        4 => Command::Undefine {
            kind: DefinitionKind::Policy,
            name: name.into(),
        },
        _ => {
            let scopes = [
                json!({}),
                json!({ "queues": ["mail", "tasks"] }),
                json!({ "process": "parcel" }),
                json!({ "element": "pack" }),
            ];
            let mut fields = rng.choice(scopes).unwrap();
            fields["when"] = json!(rng.bool().then_some("error.type != \"lapsed_lease\""));
            fields["attempts"] = json!(rng.choice([None, Some(1), Some(1), Some(3)]));
            fields["backoff"] = json!(rng.bool().then_some("1s"));
            fields["then"] = then;
            define(DefinitionKind::Policy, name, fields)
        }
    }
}

pub async fn check(namespace: &Namespace, jobs: &[Job]) {
    for fault in with_history::<Fault>(namespace).await {
        let closer = fault.closing.as_ref().map(|closing| &closing.by);
        // Cancelling an instance also closes its other faults.
        if let Some(name) = closer.and_then(|by| by.strip_prefix("policy ")) {
            assert_eq!(json!(fault.state()), name, "{fault:?}");
            assert!(
                fault.policy.as_deref() == Some(name) || name == "aborted",
                "{fault:?}"
            );
        }
    }
    for job in jobs {
        let visited = BTreeSet::from_iter(job.moved_from().iter().chain([&job.queue]));
        assert_eq!(
            visited.len(),
            job.moved_from().len() + 1,
            "in a circle: {job:?}"
        );
    }
    let mut history = all::<Happening>(namespace).await;
    history.sort_by_key(|entry| entry.sequence);
    for queue in all::<Queue>(namespace).await {
        let jobs: Vec<_> = jobs.iter().filter(|job| job.queue == queue.name).collect();
        check_probe(&queue, &jobs);
        check_attempts(&queue, &jobs, &history);
    }
}

/// Since the breaker opened, no job has gone out but its probe.
fn check_probe(queue: &Queue, jobs: &[&Job]) {
    let Some(open) = queue.open_breaker() else {
        return;
    };
    let probe = open.probe.map(|id| id.0);
    let mut leased = jobs.iter().filter(|job| job.lease().is_some());
    assert!(
        leased
            .clone()
            .all(|job| job.since <= open.since.millis() || Some(job.id) == probe),
        "{queue:?}"
    );
    assert!(
        probe.is_none_or(|probe| leased.any(|job| job.id == probe)),
        "{queue:?}"
    );
}

/// The history agrees with the breaker, and a job that is still tried has paid for no failure while it was open.
fn check_attempts(queue: &Queue, jobs: &[&Job], history: &[Happening]) {
    let turns = history
        .iter()
        .filter(|entry| entry.name == queue.name && entry.action.starts_with("breaker"));
    let turns: Vec<_> = turns.map(|entry| entry.at).collect();
    assert_eq!(turns.len() % 2 == 1, queue.open_breaker().is_some());
    let is_free = |at| {
        turns
            .chunks(2)
            .any(|open| open[0] < at && open.get(1).is_none_or(|end| at < *end))
    };
    for job in jobs.iter().filter(|job| job.state() == JobState::Waiting) {
        let paid = job.errors.iter().filter(|error| !is_free(error.at)).count();
        assert!((job.failures + job.lapses) as usize <= paid, "{job:?}");
    }
}
