//! Producers and workers that call any node, and write down what they are told.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::history::{Completion, Delivery, History, Job, Outcome};
use crate::support::{TOKEN, text};
use crate::trouble::{LEASE, held};

pub const NAMESPACES: [&str; 2] = ["default", "other"];
pub const ORDERED: &str = "ordered";
pub const LIMITED: &str = "limited";
/// After this a client gives up on a silent node, and tries another.
const TIMEOUT: Duration = Duration::from_secs(2);
/// A producer waits while so many of its confirmed jobs are unfinished.
const BACKLOG: usize = 8;

pub struct Load {
    urls: Vec<String>,
    began: Instant,
    history: Mutex<History>,
    pub is_closing: AtomicBool,
}

enum Answer {
    Success(Value),
    NothingChanged,
    Unknown,
}

impl Load {
    pub fn new(urls: Vec<String>) -> Arc<Self> {
        Arc::new(Self {
            urls,
            began: Instant::now(),
            history: Mutex::default(),
            is_closing: false.into(),
        })
    }

    pub fn now(&self) -> Duration {
        self.began.elapsed()
    }

    pub fn history(&self) -> MutexGuard<'_, History> {
        self.history.lock().unwrap()
    }

    pub fn client(self: &Arc<Self>, namespace: &'static str, rng: Rng) -> Client {
        let http = crate::raw::trusting(Vec::new()).timeout(TIMEOUT);
        Client {
            load: self.clone(),
            http: http.build().unwrap(),
            namespace,
            node: 0,
            rng,
        }
    }
}

pub struct Client {
    load: Arc<Load>,
    http: reqwest::Client,
    namespace: &'static str,
    node: usize,
    rng: Rng,
}

impl Client {
    async fn post(&mut self, path: &str, body: &Value, key: Option<usize>) -> Answer {
        let nodes = self.load.urls.len();
        if self.rng.u8(..20) == 0 {
            self.node = self.rng.usize(..nodes);
        }
        let url = format!(
            "{}/api/v1{path}?namespace={}",
            self.load.urls[self.node], self.namespace
        );
        let mut request = self
            .http
            .post(url)
            .bearer_auth(TOKEN)
            .body(body.to_string());
        if let Some(key) = key {
            request = request.header("Idempotency-Key", key);
        }
        let exchange = async {
            let response = request.send().await?;
            reqwest::Result::Ok((response.status(), response.bytes().await?))
        };
        let failure = match exchange.await {
            Err(_) => Answer::Unknown,
            Ok((status, body)) => {
                let body: Value = serde_json::from_slice(&body).unwrap_or_default();
                if status.is_success() {
                    return Answer::Success(body);
                } else if body["retryable"] == true {
                    Answer::NothingChanged
                } else {
                    let surprise = (body["code"] != "OUTCOME_UNKNOWN")
                        .then(|| format!("{path}: {status} {body}"));
                    self.load.history().surprises.extend(surprise);
                    Answer::Unknown
                }
            }
        };
        self.node = (self.node + self.rng.usize(1..nodes)) % nodes;
        sleep(Duration::from_millis(self.rng.u64(20..100))).await;
        failure
    }

    /// A job with a key is resent under an idempotency key until it is confirmed. One without is sent once.
    pub async fn produce(mut self, key: Option<usize>) {
        let path = format!(
            "/queues/{}/jobs",
            if key.is_some() { ORDERED } else { LIMITED }
        );
        let (mut unfinished, mut seen) = (Vec::new(), 0);
        while !self.load.is_closing.load(Relaxed) {
            {
                let history = self.load.history();
                for delivery in history.deliveries[seen..]
                    .iter()
                    .filter(|it| it.completion.is_some())
                {
                    unfinished.retain(|job| *job != delivery.job);
                }
                seen = history.deliveries.len();
            }
            // Slowly, but never not at all: faults must meet requests.
            let pause = if unfinished.len() < BACKLOG { 30 } else { 600 };
            sleep(Duration::from_millis(self.rng.u64(..pause))).await;
            let number = {
                let (namespace, outcome) = (self.namespace, Outcome::Unknown);
                let jobs = &mut self.load.history().jobs;
                jobs.push(Job {
                    namespace,
                    key,
                    outcome,
                });
                jobs.len() - 1
            };
            let body =
                json!({"jobs": [{"payload": number, "key": key.map(|key| key.to_string())}]});
            let outcome = loop {
                match (self.post(&path, &body, key.and(Some(number))).await, key) {
                    (Answer::Success(answer), _) => {
                        unfinished.push(number);
                        break Outcome::Confirmed(text(&answer["ids"][0]).into());
                    }
                    (_, Some(_)) => {}
                    (Answer::NothingChanged, None) => break Outcome::Refused,
                    (Answer::Unknown, None) => break Outcome::Unknown,
                }
            };
            self.load.history().jobs[number].outcome = outcome;
        }
    }

    pub async fn work(mut self, queue: &str) {
        let (path, request) = (
            format!("/queues/{queue}/leases"),
            json!({"max": 1, "wait": "500ms"}),
        );
        loop {
            let asked = self.load.now();
            let Answer::Success(leased) = self.post(&path, &request, None).await else {
                continue;
            };
            let (received, Some(job)) = (self.load.now(), leased["jobs"].get(0)) else {
                continue;
            };
            // Now and then a worker outstays its lease, and its result races with the next worker's.
            let work = match self.rng.u32(..300) {
                0 => LEASE.mul_f32(0.9 + self.rng.f32() / 2.0),
                _ => Duration::from_millis(self.rng.u64(..40)),
            };
            sleep(work).await;
            let completion = self.complete(job).await;
            self.load.history().deliveries.push(Delivery {
                job: job["payload"].as_u64().unwrap() as usize,
                id: text(&job["id"]).into(),
                asked,
                received,
                completion,
            });
        }
    }

    async fn complete(&mut self, job: &Value) -> Option<Completion> {
        let (body, mut first_doubt) = (json!({"results": [held(job)]}), None);
        loop {
            let sent = self.load.now();
            let verdict = match self.post("/jobs/results", &body, None).await {
                Answer::Success(mut answer) => answer["results"][0].take(),
                Answer::NothingChanged => continue,
                Answer::Unknown => {
                    first_doubt.get_or_insert(sent);
                    continue;
                }
            };
            let confirmed = self.load.now();
            return match (verdict["code"].as_str(), first_doubt) {
                (None, _) => Some(Completion { sent, confirmed }),
                (Some("ALREADY_COMPLETED"), Some(sent)) => Some(Completion { sent, confirmed }),
                (Some("LEASE_LOST"), _) => None,
                _ => {
                    self.load.history().surprises.push(verdict.to_string());
                    None
                }
            };
        }
    }
}
