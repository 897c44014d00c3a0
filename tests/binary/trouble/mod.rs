//! What goes wrong with a store, staged with the real programs.

mod clocks;
mod connecting;
mod crowd;
mod faults;
mod outages;
mod postgres;
mod promotion;
mod proxy;
mod upkeep;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::raw::request;
use crate::support::{PATIENCE, Process, Shell, TOKEN, eventually, text};

const LEASE: Duration = Duration::from_secs(2);

/// The doctor may still miss a worker for the test's jobs.
#[track_caller]
fn store_is_well(shell: &Shell) {
    crate::doctor::until(shell, |all| {
        all.iter().all(|found| found["code"] == "no_worker")
    });
}

/// Sets a flag when it is dropped, so that threads which watch it also end after a panic.
struct Raise<'a>(&'a AtomicBool);

impl Drop for Raise<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// The variable `WEIRGATE_TEST_` and this name.
fn number_from(name: &str, default: usize) -> usize {
    let given = std::env::var(format!("WEIRGATE_TEST_{name}"));
    given.map_or(default, |number| number.parse().unwrap())
}

/// A server whose address is known before it is ready, and stays free while it is dead.
struct Node {
    name: String,
    process: Process,
    api: Api,
    /// Its commands reach this node.
    shell: Shell,
    serve: std::process::Command,
}

impl Node {
    fn spawn(store: &str, env: &[(&str, &str)]) -> Self {
        let (port, mut shell) = (postgres::spare_port(), Shell::new());
        let (name, url) = (format!("node-{port}"), format!("http://127.0.0.1:{port}"));
        let mut serve = shell.command(&format!(
            "serve --store {store} --listen 127.0.0.1:{port} --node-name {name}"
        ));
        serve
            .env("WEIRGATE_ADMIN_TOKEN", TOKEN)
            .envs(env.iter().copied());
        shell.env = vec![
            ("WEIRGATE_URL", url.clone()),
            ("WEIRGATE_TOKEN", TOKEN.into()),
        ];
        Self {
            name,
            process: Process::spawn(&mut serve),
            api: Api::at(&url),
            shell,
            serve,
        }
    }

    fn restart(&mut self) {
        self.process = Process::spawn(&mut self.serve);
        self.process.listening();
    }
}

/// Calls a server from a test that is not async. Only `insist` resends.
struct Api {
    url: String,
    runtime: Runtime,
}

impl Api {
    fn at(url: &str) -> Self {
        Self {
            url: url.into(),
            runtime: Runtime::new().unwrap(),
        }
    }

    /// The status is 0 while nothing listens.
    fn call(&self, route: &str, body: impl ToString) -> (u16, Value) {
        self.runtime.block_on(async {
            let request = request(&self.url, route, body).bearer_auth(TOKEN);
            let Ok(response) = request.timeout(PATIENCE).send().await else {
                return (0, Value::Null);
            };
            let (status, body) = (response.status().as_u16(), response.bytes().await.unwrap());
            (status, serde_json::from_slice(&body).unwrap_or_default())
        })
    }

    fn probe(&self, name: &str) -> u16 {
        self.call(&format!("GET /../../{name}"), "").0
    }

    #[track_caller]
    fn succeed(&self, route: &str, body: impl ToString) -> Value {
        let (status, answer) = self.call(route, body);
        assert_eq!(status / 100, 2, "{route}: {answer}");
        answer
    }

    /// Resends for as long as the server says that nothing was changed.
    #[track_caller]
    fn insist(&self, route: &str, body: impl ToString) -> Value {
        let (began, body) = (Instant::now(), body.to_string());
        loop {
            let (status, answer) = self.call(route, &body);
            if status / 100 == 2 {
                return answer;
            }
            assert!(
                status == 503 && began.elapsed() < PATIENCE,
                "{route}: {answer}"
            );
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    fn enqueue(&self, queue: &str) -> String {
        let jobs = json!({"jobs": [{"payload": {}}]});
        text(&self.insist(&format!("POST /queues/{queue}/jobs"), jobs)["ids"][0]).into()
    }

    /// Passes so many jobs through the queue.
    fn churn(&self, queue: &str, jobs: usize, payload: &Value) {
        self.insist(
            &format!("POST /queues/{queue}/jobs"),
            json!({"jobs": vec![json!({"payload": payload}); jobs]}),
        );
        let mut left = jobs;
        while left > 0 {
            let leased = self.insist(
                &format!("POST /queues/{queue}/leases"),
                json!({"max": left, "lease": "1h", "wait": "1s"}),
            );
            let held: Vec<_> = leased["jobs"]
                .as_array()
                .unwrap()
                .iter()
                .map(held)
                .collect();
            left -= held.len();
            let verdicts = self.insist("POST /jobs/results", json!({ "results": held }));
            assert!(!verdicts.to_string().contains("false"), "{verdicts}");
        }
    }
}

fn held(job: &Value) -> Value {
    json!({"id": job["id"], "token": job["token"]})
}

/// An outage that outlasts a lease, of a job that has one attempt. Whatever was confirmed or refused must be so.
struct Outage<'a> {
    api: &'a Api,
    queue: String,
    held: Value,
    confirmed: u64,
    unknown: u64,
}

impl<'a> Outage<'a> {
    fn expect(api: &'a Api, queue: &str) -> Self {
        let settings = json!({"attempts": 1, "lease": format!("{}s", LEASE.as_secs())});
        api.insist(&format!("PUT /queues/{queue}"), settings);
        api.enqueue(queue);
        let leased = api.insist(&format!("POST /queues/{queue}/leases"), json!({"max": 1}));
        Self {
            api,
            queue: queue.into(),
            held: held(&leased["jobs"][0]),
            confirmed: 0,
            unknown: 0,
        }
    }

    /// Enqueues until that has been refused for longer than the lease, at some point with this cause.
    fn refuses(&mut self, cause: &str) {
        let payload: String = std::iter::repeat_with(fastrand::alphanumeric)
            .take(20_000)
            .collect();
        let (mut since, mut is_named) = (None, false);
        eventually(cause, || {
            let route = format!("POST /queues/{}/jobs", self.queue);
            let (status, answer) = self
                .api
                .call(&route, json!({"jobs": [{"payload": payload}]}));
            match answer["code"].as_str() {
                None if status / 100 == 2 => {
                    (self.confirmed, since) = (self.confirmed + 1, None);
                    self.api
                        .call("POST /jobs/heartbeats", json!({"jobs": [self.held]}));
                }
                Some("OUTCOME_UNKNOWN") => self.unknown += 1,
                Some("UNAVAILABLE") => {
                    is_named |= text(&answer["detail"]).contains(cause);
                    since.get_or_insert_with(Instant::now);
                }
                _ => panic!("{status}: {answer}"),
            }
            is_named && since.is_some_and(|since| since.elapsed() > LEASE)
        });
        assert_eq!(self.api.probe("healthz"), 200);
    }

    fn has_passed(self) {
        let verdicts = self
            .api
            .insist("POST /jobs/results", json!({"results": [self.held]}));
        assert_eq!(verdicts["results"][0]["accepted"], true, "{verdicts}");
        let job = self
            .api
            .insist(&format!("GET /jobs/{}", text(&self.held["id"])), "");
        assert_eq!((&job["attempt"], &job["errors"]), (&json!(1), &json!([])));
        let queue = self.api.insist(&format!("GET /queues/{}", self.queue), "");
        let waiting = queue["counts"]["waiting"].as_u64().unwrap();
        assert!(
            (self.confirmed..=self.confirmed + self.unknown).contains(&waiting),
            "{queue}"
        );
        self.api.enqueue(&self.queue);
    }
}
