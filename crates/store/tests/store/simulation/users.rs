//! Producers, workers and operators who act at random, and remember what they were told.
//!
//! Every job, output and instance carries a mark that is used once, so the store shows which calls took effect.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use serde_json::json;
use weirgate_api::{
    BpmnError, Duration, JobError, Json, NewInstance, NewJob, NewMessage, Variables,
};
use weirgate_engine::{
    Answer, Code, Command, Delivery, Deployment, Idempotency, LeaseOrder, Mode, Outcome, Reply,
    Request, Target, Ticket,
};

use super::operator;
use crate::faulty::POISON;

pub const QUEUES: [&str; 4] = ["mail", "sms", "plain", "tasks"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Told {
    Done,
    NotDone,
    Nothing,
}

#[derive(Default)]
struct Plan {
    commands: Vec<Command>,
    marks: Vec<u64>,
    completes: Option<i64>,
    is_poisoned: bool,
    wait: i64,
}

struct Call {
    request: Request,
    plan: Plan,
    has_key: bool,
    is_resend: bool,
}

pub struct Users {
    rng: Rng,
    pub marks: Vec<Told>,
    /// The marks of each atomic request.
    pub together: Vec<Vec<u64>>,
    /// The last ticket that had been given out when each job's completion was confirmed.
    completed: BTreeMap<i64, Ticket>,
    calls: BTreeMap<Ticket, Call>,
    resends: Vec<Call>,
    held: Vec<Delivery>,
    ids: Vec<i64>,
    last_ticket: Ticket,
    /// How often each kind of answer came.
    pub seen: BTreeMap<&'static str, usize>,
}

pub fn deployment() -> Command {
    let xml = include_bytes!("parcel.bpmn");
    let model = Arc::new(weirgate_model::read(xml).unwrap().remove(0));
    Command::Deploy(Deployment {
        file: "parcel.bpmn".into(),
        xml: xml[..].into(),
        model,
    })
}

pub fn lease(queue: &str, max: u32, length: u64) -> Command {
    let length = Some(Duration::from_millis(length));
    Command::Lease(LeaseOrder {
        queue: queue.into(),
        max,
        length,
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

impl Users {
    pub fn new(rng: Rng) -> Self {
        Self {
            rng,
            marks: Vec::new(),
            together: Vec::new(),
            completed: BTreeMap::new(),
            calls: BTreeMap::new(),
            resends: Vec::new(),
            held: Vec::new(),
            ids: vec![1],
            last_ticket: 0,
            seen: BTreeMap::new(),
        }
    }

    pub fn call(&mut self, now: i64) -> (Ticket, Request) {
        let call = self.resends.pop().unwrap_or_else(|| {
            let plan = self.plan(now);
            let has_key = !plan.marks.is_empty() && self.rng.bool();
            let key = format!("{}-{}", self.rng.u8(..4), self.last_ticket);
            let request = Request::new(
                "user".into(),
                Mode::Atomic,
                plan.commands.iter().cloned().map(Ok).collect(),
            )
            .and_then(|request| request.waiting(plan.wait))
            .and_then(|request| {
                request.idempotent(has_key.then(|| Idempotency {
                    key: (*key).into(),
                    fingerprint: 0,
                }))
            });
            Call {
                request: request.unwrap(),
                plan,
                has_key,
                is_resend: false,
            }
        });
        self.send(call)
    }

    /// A worker that waits for as many jobs as it can get.
    pub fn poll(&mut self, queue: &str) -> (Ticket, Request) {
        self.command(lease(queue, 1000, 5000), 1000)
    }

    pub fn command(&mut self, command: Command, wait: i64) -> (Ticket, Request) {
        let request = Request::one("user".into(), command).unwrap();
        self.send(Call {
            request: request.waiting(wait).unwrap(),
            plan: Plan::default(),
            has_key: false,
            is_resend: false,
        })
    }

    fn send(&mut self, call: Call) -> (Ticket, Request) {
        self.last_ticket += 1;
        let request = call.request.clone();
        self.calls.insert(self.last_ticket, call);
        (self.last_ticket, request)
    }

    pub fn unanswered(&self) -> Vec<Ticket> {
        self.calls.keys().copied().collect()
    }

    /// The caller will hear nothing.
    pub fn lose(&mut self, ticket: Ticket) {
        if let Some(call) = self.calls.remove(&ticket).filter(|call| call.has_key) {
            self.resends.push(Call {
                is_resend: true,
                ..call
            });
        }
    }

    pub fn hear(&mut self, ticket: Ticket, answer: Answer) {
        let Some(call) = self.calls.get(&ticket) else {
            return;
        };
        let code = answer.as_ref().err().map(|rejection| rejection.code);
        *self
            .seen
            .entry(code.map_or("OK", Code::as_str))
            .or_default() += 1;
        assert!(
            code != Some(Code::Internal) || call.plan.is_poisoned,
            "a sound request got {answer:?}"
        );
        // A resend that was turned away says nothing about the first try.
        if code == Some(Code::OutcomeUnknown) || (code == Some(Code::Unavailable) && call.is_resend)
        {
            return self.lose(ticket);
        }
        let Plan {
            marks, completes, ..
        } = self.calls.remove(&ticket).unwrap().plan;
        let Ok(replies) = answer else {
            return self.tell(&marks, Told::NotDone);
        };
        self.tell(&marks, Told::Done);
        if let Some(job) = completes {
            assert_eq!(
                self.completed.insert(job, self.last_ticket),
                None,
                "job {job} was completed twice"
            );
        }
        for reply in replies.into_iter().map(Result::unwrap) {
            match &reply {
                Reply::Enqueued(made) => made
                    .duplicates
                    .iter()
                    .for_each(|&index| self.tell(&marks[index..=index], Told::NotDone)),
                Reply::Leased { deliveries, .. } => {
                    for Delivery { job, .. } in deliveries {
                        let was_completed = self
                            .completed
                            .get(&job.id)
                            .is_some_and(|when| *when < ticket);
                        assert!(
                            !was_completed,
                            "job {} was delivered after its completion",
                            job.id
                        );
                    }
                    self.held.extend_from_slice(deliveries);
                }
                _ => {}
            }
            self.ids.extend(reply.ids().iter().map(|id| id.0));
        }
    }

    fn tell(&mut self, marks: &[u64], told: Told) {
        marks
            .iter()
            .for_each(|mark| self.marks[*mark as usize] = told);
    }

    fn plan(&mut self, now: i64) -> Plan {
        let mut plan = Plan::default();
        let recent = self.ids[self
            .rng
            .usize(self.ids.len().saturating_sub(60)..self.ids.len())];
        let command = match self.rng.u8(..100) {
            0..15 => self.enqueue(&mut plan, true),
            15..22 => self.start(&mut plan),
            22..26 => Command::Publish(NewMessage {
                name: "paid".into(),
                key: self.rng.u8(..5).to_string(),
                ttl: Some(Duration::from_millis(self.rng.u64(..20_000))),
                id: self.rng.bool().then(|| self.rng.u8(..3).to_string()),
                ..NewMessage::default()
            }),
            26 => Command::Cancel {
                instance: recent,
                reason: None,
            },
            27 => Command::Abort {
                target: Target::Job(recent),
                reason: None,
            },
            28..32 => Command::Retry {
                target: Target::Job(recent),
                variables: Variables::default(),
            },
            32 => {
                plan.is_poisoned = true;
                let payload =
                    Json::of(&json!({ "mark": self.mark(&mut plan), "text": POISON })).unwrap();
                Command::Enqueue {
                    queue: "mail".into(),
                    jobs: vec![NewJob {
                        payload,
                        ..NewJob::default()
                    }],
                }
            }
            33..36 => operator::act(&mut self.rng, now),
            36 => Command::TakeBack { job: recent },
            37 => Command::RunNow { job: recent },
            52..55 => super::policies::act(&mut self.rng),
            55.. if !self.held.is_empty() => self.work(&mut plan),
            _ => {
                plan.wait = self.rng.i64(-3000..3000).max(0);
                lease(
                    QUEUES[self.rng.usize(..4)],
                    self.rng.u32(1..5),
                    self.rng.u64(1000..20_000),
                )
            }
        };
        plan.commands.push(command);
        plan
    }

    fn mark(&mut self, plan: &mut Plan) -> u64 {
        plan.marks.push(self.marks.len() as u64);
        self.marks.push(Told::Nothing);
        self.marks.len() as u64 - 1
    }

    /// Now and then it is large enough to be stored apart.
    fn marked(&mut self, plan: &mut Plan) -> Json {
        let filler = "x".repeat(if self.rng.u8(..10) == 0 { 3000 } else { 3 });
        Json::of(&json!({ "mark": self.mark(plan), "filler": filler })).unwrap()
    }

    fn enqueue(&mut self, plan: &mut Plan, may_dedupe: bool) -> Command {
        let count = if self.rng.u8(..60) == 0 {
            150
        } else {
            self.rng.usize(1..4)
        };
        // Keys without priorities and delays take a shorter path, so those are rare for long stretches.
        let odds = if (self.marks.len() / 300).is_multiple_of(2) {
            4
        } else {
            200
        };
        let jobs = (0..count).map(|_| NewJob {
            payload: self.marked(plan),
            delay: (self.rng.u8(..odds) == 0)
                .then(|| Duration::from_millis(self.rng.u64(..10_000))),
            priority: (self.rng.u8(..odds) == 0).then(|| self.rng.i32(-1..=1)),
            dedupe: (may_dedupe && self.rng.u8(..4) == 0).then(|| self.rng.u8(..6).to_string()),
            key: (self.rng.u8(..5) > 0).then(|| self.rng.u8(..4).saturating_sub(1).to_string()),
            traceparent: None,
        });
        Command::Enqueue {
            jobs: jobs.collect(),
            queue: QUEUES[self.rng.usize(..3)].into(),
        }
    }

    fn start(&mut self, plan: &mut Plan) -> Command {
        let variables = Variables(
            [(
                "customer".into(),
                Json::of(&self.rng.u8(..5).to_string()).unwrap(),
            )]
            .into(),
        );
        let business_key = Some(self.mark(plan).to_string());
        Command::Start {
            instance: NewInstance {
                process: "parcel".into(),
                version: None,
                variables,
                business_key,
                traceparent: None,
            },
            definition: None,
        }
    }

    /// Some workers answer again later, with a token that no longer counts.
    fn work(&mut self, plan: &mut Plan) -> Command {
        let index = self
            .rng
            .usize(self.held.len().saturating_sub(12)..self.held.len());
        let delivery = if self.rng.u8(..5) == 0 {
            self.held[index].clone()
        } else {
            self.held.remove(index)
        };
        let outcome = match self.rng.u8(..20) {
            0..4 => {
                let error = JobError {
                    retry: Some(self.rng.u8(..3) > 0),
                    ..JobError::default()
                };
                Outcome::Fail {
                    error,
                    attempts_left: None,
                    variables: Variables::default(),
                }
            }
            4 => Outcome::Release,
            5 => Outcome::Throw(BpmnError {
                code: "BROKEN".into(),
                ..BpmnError::default()
            }),
            6..8 => {
                self.held.push(delivery.clone());
                return Command::Heartbeat {
                    job: delivery.job.id,
                    token: delivery.token,
                };
            }
            choice => {
                if choice < 11 {
                    let (enqueue, start) = (self.enqueue(plan, false), self.start(plan));
                    plan.commands.extend([enqueue, start]);
                }
                plan.completes = Some(delivery.job.id);
                let output = self.marked(plan);
                self.together.push(plan.marks.clone());
                Outcome::Complete(Some(output))
            }
        };
        finish(&delivery, outcome)
    }
}
