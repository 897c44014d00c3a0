//! Scenarios as scripts. Each line is `action -> what must follow`; without an arrow, `ok` must follow.
//!
//! All jobs are in one queue, and each is named by its payload. A worker answers for the first job of its last lease.

use std::collections::BTreeMap;

use serde_json::Value;
use weirgate_api::{BpmnError, DefinitionKind, Duration, JobError, Json, NewJob, Variables};
use weirgate_engine::data::{Finished, Row};
use weirgate_engine::definitions::Source;
use weirgate_engine::holds::Reach;
use weirgate_engine::hospital::Fault;
use weirgate_engine::queue::{Job, Queue};
use weirgate_engine::{
    Answer, Command, Delivery, LeaseOrder, Outcome, Question, Rejection, Reply, Request, Sandbox,
    Target, Ticket,
};

/// 2027-01-15T08:00:00Z, a Friday.
pub const BEGINNING: i64 = 1_800_000_000_000;
pub const QUEUE: &str = "mail";

pub fn sandbox() -> Sandbox {
    Sandbox::new(BEGINNING, 1 << 30)
}

pub fn job(name: &str) -> NewJob {
    NewJob {
        payload: Json::of(&name).unwrap(),
        ..NewJob::default()
    }
}

pub fn enqueue(jobs: Vec<NewJob>) -> Command {
    Command::Enqueue {
        queue: QUEUE.into(),
        jobs,
    }
}

pub fn define(kind: DefinitionKind, name: &str, fields: Value) -> Command {
    Command::Define {
        name: name.into(),
        definition: kind.read(fields).unwrap(),
        source: Source::Live,
    }
}

pub fn define_queue(fields: Value) -> Command {
    define(DefinitionKind::Queue, QUEUE, fields)
}

pub fn lease(max: u32) -> Command {
    lease_from(QUEUE, max)
}

pub fn lease_from(queue: &str, max: u32) -> Command {
    Command::Lease(LeaseOrder {
        queue: queue.into(),
        max,
        length: None,
        worker: None,
        fetch: Vec::new(),
    })
}

pub fn finish(delivery: &Delivery, outcome: Outcome) -> Command {
    Command::Finish {
        job: delivery.job.id,
        token: Some(delivery.token.clone()),
        outcome,
    }
}

/// Runs the script with a large cache and with none.
#[track_caller]
pub fn check(script: &str) {
    for cache_bytes in [1 << 30, 0] {
        let mut stage = Stage {
            sandbox: Sandbox::new(BEGINNING, cache_bytes),
            jobs: BTreeMap::new(),
            held: BTreeMap::new(),
            polls: BTreeMap::new(),
        };
        for (line, number) in script.trim().lines().zip(1..) {
            let (action, expected) = line.split_once("->").unwrap_or((line, "ok"));
            let outcome = stage
                .act(&Words(action.split_whitespace().collect()))
                .unwrap_or_else(|rejection| rejection.code.as_str().into());
            assert_eq!(
                outcome,
                expected.trim(),
                "line {number}, with a cache of {cache_bytes} bytes: {line}"
            );
        }
    }
}

struct Words<'a>(Vec<&'a str>);

fn reach(scope: &str) -> Reach {
    if scope == "namespace" {
        Reach::Namespace
    } else {
        Reach::Queue(QUEUE.into())
    }
}

impl Words<'_> {
    /// Every `name=value`, as a JSON object.
    fn fields(&self) -> Value {
        let value = |text: &str| text.parse().unwrap_or_else(|_| Value::from(text));
        self.0
            .iter()
            .filter_map(|word| word.split_once('='))
            .map(|(name, text)| (name, value(text)))
            .collect()
    }

    /// The value of `name=value`.
    fn option<T: std::str::FromStr<Err: std::fmt::Debug>>(&self, name: &str) -> Option<T> {
        self.0
            .iter()
            .find_map(|word| Some(word.strip_prefix(name)?.strip_prefix('=')?.parse().unwrap()))
    }
}

struct Stage {
    sandbox: Sandbox,
    jobs: BTreeMap<String, i64>,
    held: BTreeMap<String, Delivery>,
    polls: BTreeMap<String, Ticket>,
}

impl Stage {
    fn act(&mut self, words: &Words) -> Result<String, Rejection> {
        let name = words.0.get(1).copied().unwrap_or_default();
        let time = || name.parse::<Duration>().unwrap().millis();
        let command = match words.0[0] {
            "advance" => {
                self.sandbox.advance(time());
                return Ok("ok".into());
            }
            "restart" => {
                self.sandbox.restart(time());
                return Ok("ok".into());
            }
            "enqueue" => return self.enqueue(name, words),
            "lease" => return self.lease(name, words),
            "hear" => return self.hear(name),
            "leave" => {
                return Ok(if self.sandbox.cancel(self.polls[name]) {
                    "ok"
                } else {
                    "too late"
                }
                .into());
            }
            "show" => return Ok(self.show(self.jobs[name])),
            "counts" => return Ok(self.counts()),
            "why" => return Ok(self.why(name)),
            "define" | "blackout" => {
                let (kind, name) = match words.0[0] {
                    "define" => (DefinitionKind::Queue, QUEUE),
                    _ => (DefinitionKind::Blackout, "night"),
                };
                let definition = kind.read(words.fields()).unwrap();
                Command::Define {
                    name: name.into(),
                    definition,
                    source: Source::Live,
                }
            }
            "end-blackout" => Command::EndBlackout {
                name: "night".into(),
            },
            "pause" => Command::Pause {
                reach: reach(name),
                pause: serde_json::from_value(words.fields()).unwrap(),
            },
            "resume" => Command::Resume {
                reach: reach(name),
                reason: None,
            },
            "close-breaker" => Command::CloseBreaker {
                queue: QUEUE.into(),
                reason: None,
            },
            "run-now" => Command::RunNow {
                job: self.jobs[name],
            },
            "take-back" => Command::TakeBack {
                job: self.jobs[name],
            },
            "complete" => finish(
                &self.held[name],
                Outcome::Complete(Some(Json::of(&name).unwrap())),
            ),
            "fail" => {
                let error = JobError {
                    retry: words.option("retry"),
                    backoff: words.option("backoff"),
                    code: words.option("code"),
                    ..JobError::default()
                };
                finish(
                    &self.held[name],
                    Outcome::Fail {
                        error,
                        attempts_left: None,
                        variables: Variables::default(),
                    },
                )
            }
            "throw" => finish(
                &self.held[name],
                Outcome::Throw(BpmnError {
                    code: words.0[2].into(),
                    ..BpmnError::default()
                }),
            ),
            "release" => self.held[name].release(),
            "beat" => Command::Heartbeat {
                job: self.held[name].job.id,
                token: self.held[name].token.clone(),
            },
            "retry" => Command::Retry {
                target: Target::Job(self.jobs[name]),
                variables: Variables::default(),
            },
            "abort" => Command::Abort {
                target: Target::Job(self.jobs[name]),
                reason: None,
            },
            other => panic!("there is no action {other}"),
        };
        self.sandbox.call(command).map(|_| "ok".into())
    }

    fn enqueue(&mut self, name: &str, words: &Words) -> Result<String, Rejection> {
        let new = NewJob {
            delay: words.option("delay"),
            priority: words.option("priority"),
            dedupe: words.option("dedupe"),
            key: words.option("key"),
            ..job(name)
        };
        let made = self.sandbox.call(enqueue(vec![new]))?.enqueued();
        if let Some((earlier, _)) = self.jobs.iter().find(|(_, id)| **id == made.ids[0].0) {
            assert_eq!(made.duplicates, [0]);
            return Ok(format!("duplicate of {earlier}"));
        }
        self.jobs.insert(name.into(), made.ids[0].0);
        Ok("ok".into())
    }

    fn lease(&mut self, worker: &str, words: &Words) -> Result<String, Rejection> {
        let order = LeaseOrder {
            queue: QUEUE.into(),
            max: words.option("max").unwrap_or(1),
            length: words.option("for"),
            worker: Some(worker.into()),
            fetch: Vec::new(),
        };
        let request = Request::one("test".into(), Command::Lease(order))?
            .waiting(words.option("wait").map_or(0, Duration::millis))?;
        self.polls
            .insert(worker.into(), self.sandbox.submit(request));
        self.hear(worker)
    }

    /// Such as `a#2 b#1`: the jobs and their attempts.
    fn hear(&mut self, worker: &str) -> Result<String, Rejection> {
        let Some(answer) = self.sandbox.answer(self.polls[worker]) else {
            return Ok("waiting".into());
        };
        let deliveries = only(answer)?.deliveries();
        let Some(first) = deliveries.first() else {
            return Ok("nothing".into());
        };
        self.held.insert(worker.into(), first.clone());
        let named = deliveries.iter().map(|delivery| {
            format!(
                "{}#{}",
                delivery.payload.parse::<&str>().unwrap(),
                delivery.job.attempt
            )
        });
        Ok(named.collect::<Vec<_>>().join(" "))
    }

    /// The state, then the output or the code of the open fault.
    fn show(&self, id: i64) -> String {
        let job = self
            .sandbox
            .row::<Job>(id)
            .unwrap_or_else(|| self.sandbox.row::<Finished<Job>>(id).unwrap().0);
        let output = job
            .output()
            .map(|output| output.inline().unwrap().parse::<String>().unwrap());
        let faults = self.sandbox.rows::<Fault>(Fault::TABLE.everything());
        let code = faults
            .iter()
            .find(|fault| fault.job == Some(id))
            .map(|fault| fault.failure.code.to_string());
        format!("{:?} {}", job.state(), output.or(code).unwrap_or_default())
            .trim()
            .into()
    }

    /// The codes of the reasons for a job, or for the queue.
    fn why(&mut self, name: &str) -> String {
        let what = self.jobs.get(name).map_or(QUEUE.into(), i64::to_string);
        let codes: Vec<_> = self
            .sandbox
            .ask(Question::Why(what))
            .why()
            .reasons
            .into_iter()
            .map(|reason| reason.code)
            .collect();
        if codes.is_empty() {
            "nothing".into()
        } else {
            codes.join(" ")
        }
    }

    fn counts(&self) -> String {
        let counts =
            serde_json::to_value(self.sandbox.row::<Queue>(QUEUE).unwrap().counts()).unwrap();
        let counts: BTreeMap<String, u64> = serde_json::from_value(counts).unwrap();
        let named = counts
            .iter()
            .filter(|(_, count)| **count > 0)
            .map(|(name, count)| format!("{count} {name}"));
        named.collect::<Vec<_>>().join(", ")
    }
}

pub fn only(answer: Answer) -> Result<Reply, Rejection> {
    answer?.remove(0)
}
