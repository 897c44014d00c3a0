//! Policies for plain jobs.

use serde_json::{Value, json};
use weirgate_api::{DefinitionKind, FaultState, JobError, JobState, NewJob, Variables};
use weirgate_engine::data::{Finished, Row};
use weirgate_engine::hospital::Fault;
use weirgate_engine::queue::{Job, Queue, Standing};
use weirgate_engine::{Command, Delivery, LeaseOrder, Outcome, Question, Sandbox};

use crate::script::{BEGINNING, define, finish, job, sandbox};

struct Stage(Sandbox);

fn policy(name: &str, fields: Value) -> Command {
    define(DefinitionKind::Policy, name, fields)
}

/// With a large cache and with none.
fn with(policies: Value, test: impl Fn(&mut Stage)) {
    for cache_bytes in [1 << 30, 0] {
        let mut stage = Stage(Sandbox::new(BEGINNING, cache_bytes));
        for (name, fields) in policies.as_object().unwrap() {
            stage.0.call(policy(name, fields.clone())).unwrap();
        }
        stage.0.restart(0);
        test(&mut stage);
    }
}

impl Stage {
    fn enqueue(&mut self, queue: &str, job: NewJob) -> i64 {
        let (queue, jobs) = (queue.into(), vec![job]);
        self.0
            .call(Command::Enqueue { queue, jobs })
            .unwrap()
            .enqueued()
            .ids[0]
            .0
    }

    fn lease(&mut self, queue: &str) -> Vec<Delivery> {
        let order = LeaseOrder {
            queue: queue.into(),
            max: 9,
            length: None,
            worker: None,
            fetch: Vec::new(),
        };
        self.0.call(Command::Lease(order)).unwrap().deliveries()
    }

    /// Fails the ready jobs of the queue, and says how many there were.
    fn fail_stating(&mut self, queue: &str, error: Value, attempts_left: Option<u32>) -> usize {
        let deliveries = self.lease(queue);
        for delivery in &deliveries {
            let error: JobError = serde_json::from_value(error.clone()).unwrap();
            let outcome = Outcome::Fail {
                error,
                attempts_left,
                variables: Variables::default(),
            };
            self.0.call(finish(delivery, outcome)).unwrap();
        }
        deliveries.len()
    }

    fn fail(&mut self, queue: &str) {
        assert_eq!(self.fail_stating(queue, json!({ "retry": false }), None), 1);
    }

    /// The attempts that a new job of `mail` gets, and the policy on its fault.
    fn exhaust(&mut self, error: Value, stated: Option<u32>) -> String {
        let id = self.enqueue("mail", job("a"));
        while self.fail_stating("mail", error.clone(), stated) > 0 {
            self.0.advance(2 * 3_600_000);
        }
        let policy = self.fault(id).policy;
        format!(
            "{} {}",
            self.job(id).attempt,
            policy.as_deref().unwrap_or("none")
        )
    }

    fn job(&self, id: i64) -> Job {
        self.0
            .row(id)
            .unwrap_or_else(|| self.0.row::<Finished<Job>>(id).unwrap().0)
    }

    fn fault(&self, job: i64) -> Fault {
        let Standing::Faulted { fault } = self.job(job).standing else {
            panic!("job {job} is not faulted")
        };
        self.0.row(fault).unwrap()
    }

    /// How the latest closed fault ended, and by whom.
    fn closing(&self) -> (FaultState, String) {
        let fault = self
            .0
            .rows::<Finished<Fault>>(Fault::TABLE.everything())
            .pop()
            .unwrap()
            .0;
        (fault.state(), fault.closing.unwrap().by.to_string())
    }

    #[track_caller]
    fn assert_why(&mut self, id: i64, part: &str) {
        let why = self.0.ask(Question::Why(id.to_string())).why();
        assert!(why.reasons[0].detail.contains(part), "{why:?}");
    }
}

#[test]
fn a_queue_beats_the_default_a_condition_beats_none_and_then_names_decide() {
    let policies = json!({
        "default": { "attempts": 2, "when": "error.code != \"PLAIN\"" },
        "other": { "queues": ["sms"], "attempts": 9 },
        "a-always": { "queues": ["mail", "post"], "attempts": 3 },
        "b-slow": { "queues": ["mail"], "attempts": 7, "when": "contains(error.message, \"slow\")" },
        "b": { "queues": ["mail"], "attempts": 6, "when": "error.target = \"db:5432\"" },
    });
    with(policies, |stage| {
        assert_eq!(stage.exhaust(json!({}), None), "3 a-always");
        assert_eq!(
            stage.exhaust(json!({ "message": "too slow" }), None),
            "7 b-slow"
        );
        assert_eq!(
            stage.exhaust(json!({ "message": "slow", "target": "db:5432" }), None),
            "6 b"
        );
        stage
            .0
            .call(policy("a-always", json!({ "queues": ["post"] })))
            .unwrap();
        assert_eq!(stage.exhaust(json!({}), None), "2 default");
        assert_eq!(stage.exhaust(json!({ "code": "PLAIN" }), None), "5 none");
        let (kind, name) = (DefinitionKind::Policy, "default".into());
        stage.0.call(Command::Undefine { kind, name }).unwrap();
        assert_eq!(stage.exhaust(json!({}), None), "5 none");
    });
}

#[test]
fn a_condition_that_fails_or_gives_no_boolean_does_not_match() {
    let policies = json!({
        "text": { "when": "error.code", "then": "abort" },
        "null": { "when": "error.code > 3", "then": "abort" },
        "fails": { "when": "assert(true, false)", "then": "abort" },
        "late": { "when": "attempt >= 4 and queue = \"mail\" and error.type = \"system\"", "attempts": 1 },
    });
    with(policies, |stage| {
        assert_eq!(stage.exhaust(json!({}), None), "4 late")
    });
}

#[test]
fn a_worker_that_gives_up_beats_the_attempts_of_a_policy_and_one_that_counts_does_not() {
    with(json!({ "p": { "attempts": 8 } }), |stage| {
        assert_eq!(stage.exhaust(json!({ "retry": false }), None), "1 p");
        assert_eq!(stage.exhaust(json!({}), Some(0)), "1 p");
        assert_eq!(stage.exhaust(json!({}), Some(2)), "8 p");
    });
}

#[test]
fn its_backoff_yields_only_to_a_real_one_of_the_worker_and_why_names_it() {
    for (error, wait) in [
        (json!({}), 60_000),
        (json!({ "backoff": "0s" }), 60_000),
        (json!({ "backoff": "1s" }), 1000),
    ] {
        with(json!({ "slow": { "backoff": "1m" } }), |stage| {
            let id = stage.enqueue("mail", job("a"));
            stage.fail_stating("mail", error.clone(), None);
            stage.0.advance(wait - 1);
            stage.assert_why(id, "under policy slow");
            stage.0.advance(wait / 2 + 1);
            stage.fail("mail");
            stage.assert_why(id, "under policy slow: JOB_FAILED");
        });
    }
}

#[test]
fn abort_and_skip_end_the_job_in_the_name_of_the_policy_also_after_a_lapse() {
    for (then, job_state, fault_state) in [
        ("abort", JobState::Aborted, FaultState::Aborted),
        ("skip", JobState::Completed, FaultState::Skipped),
    ] {
        let fields =
            json!({ "when": "error.type = \"lapsed_lease\"", "attempts": 1, "then": then });
        with(json!({ "p": fields }), |stage| {
            let id = stage.enqueue("mail", job("a"));
            stage.lease("mail");
            stage.0.advance(30_000);
            assert_eq!(stage.job(id).state(), job_state);
            assert_eq!(stage.closing(), (fault_state, "policy p".into()));
        });
    }
}

#[test]
fn a_move_frees_the_key_and_loses_nothing_to_order_dedupe_or_depth() {
    with(
        json!({ "p": { "queues": ["mail"], "then": { "move": "dead" } } }),
        |stage| {
            for (name, depth) in [("mail", 9), ("dead", 1)] {
                let fields = json!({ "order": "key", "max_depth": depth });
                stage
                    .0
                    .call(define(DefinitionKind::Queue, name, fields))
                    .unwrap();
            }
            let keyed = |name: &str, dedupe: &str| NewJob {
                key: Some("k".into()),
                dedupe: Some(dedupe.into()),
                ..job(name)
            };
            let large = "x".repeat(5000);
            let first = stage.enqueue("dead", keyed("first", "a"));
            let [a, b] =
                [keyed(&large, "a"), keyed("b", "b")].map(|job| stage.enqueue("mail", job));
            stage.fail("mail");
            stage.fail("mail");
            assert_eq!(stage.closing(), (FaultState::Moved, "policy p".into()));
            stage.assert_why(a, "max_depth");
            assert_eq!(stage.enqueue("dead", keyed("again", "b")), b);
            assert_ne!(stage.enqueue("mail", keyed("again", "a")), a);
            assert_eq!(stage.0.row::<Queue>("mail").unwrap().counts().moved, 2);

            for (id, payload, errors) in [(first, "first", 0), (a, &large, 1), (b, "b", 1)] {
                let [delivery] = &stage.lease("dead")[..] else {
                    panic!("the key lets one out")
                };
                assert_eq!(delivery.payload.parse::<&str>().unwrap(), payload);
                assert_eq!(
                    (
                        delivery.job.id,
                        delivery.job.errors.len(),
                        delivery.attempts_left
                    ),
                    (id, errors, 5)
                );
                stage
                    .0
                    .call(finish(delivery, Outcome::Complete(None)))
                    .unwrap();
            }
        },
    );
}

#[test]
fn what_cannot_be_done_holds_the_fault_and_says_why() {
    with(json!({ "p": { "then": "rethrow" } }), |stage| {
        let id = stage.enqueue("mail", job("a"));
        stage.fail("mail");
        stage.assert_why(
            id,
            "policy p could not rethrow it: a plain job has no process",
        );
    });
    let policies = json!({
        "there": { "then": { "move": "dead" } },
        "back": { "queues": ["dead"], "when": "key = \"k\"", "then": { "move": "mail" } },
    });
    with(policies, |stage| {
        for (key, problem) in [
            (
                "j",
                "policy there could not move it: it has failed in queue \"dead\" already",
            ),
            (
                "k",
                "policy back could not move it: it has failed in queue \"mail\" already",
            ),
        ] {
            let id = stage.enqueue(
                "mail",
                NewJob {
                    key: Some(key.into()),
                    ..job("a")
                },
            );
            stage.fail("mail");
            stage.fail("dead");
            stage.assert_why(id, problem);
        }
    });
}

#[test]
fn a_policy_that_is_wrong_is_refused_with_its_cause() {
    let mut sandbox = sandbox();
    let moving = |from: &str, to: &str| json!({ "queues": [from], "then": { "move": to } });
    sandbox.call(policy("ab", moving("a", "b"))).unwrap();
    sandbox.call(policy("bc", moving("b", "c"))).unwrap();
    for number in 0..100 {
        sandbox
            .call(policy(&format!("n{number}"), json!({ "queues": ["full"] })))
            .unwrap();
    }
    for (fields, cause) in [
        (moving("a", "a"), "same queue"),
        (moving("c", "a"), "circle"),
        (moving("c", ""), "empty"),
        (moving("c", "channel:ops"), "count the work as done"),
        (json!({ "when": "error.cod = 1" }), "error has no \"cod\""),
        (json!({ "queues": [] }), "leave it out"),
        (json!({ "queues": ["full"] }), "limit"),
        (json!({ "attempts": 0 }), "at least 1"),
        (json!({ "when": "error.code = " }), "line 1, column"),
        (json!({ "when": "eror.code = 1" }), "there is no \"eror\""),
        (json!({ "when": "1".repeat(5000) }), "4 KiB"),
        (
            json!({ "queues": ["channel:c"], "then": "rethrow" }),
            "no process",
        ),
    ] {
        let detail = sandbox.call(policy("p", fields)).unwrap_err().detail;
        assert!(detail.contains(cause), "{detail}");
    }
    sandbox
        .call(policy(
            "n0",
            json!({ "queues": ["full", "full"], "attempts": 2 }),
        ))
        .unwrap();
    let (kind, name) = (DefinitionKind::Policy, "n0".into());
    sandbox.call(Command::Undefine { kind, name }).unwrap();
    sandbox.call(policy("bc", moving("c", "b"))).unwrap();
}
