//! Twenty disasters under load lose nothing that was confirmed, and repeat no confirmed completion.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::task::{JoinSet, block_in_place};
use tokio::time::timeout;
use weirgate_api::{Id, InstanceState};
use weirgate_client::Client;

use crate::raw::{database, succeed};
use crate::support::{PATIENCE, Server, fresh_database};

const DISASTERS: usize = 20;
/// The tasks of the order process that a small order passes.
const TASK_QUEUES: [&str; 2] = ["payment", "shipping"];

#[derive(Default)]
struct Ledger {
    is_closing: bool,
    last_number: u64,
    /// The number in the payload of each confirmed job.
    jobs: BTreeMap<Id, u64>,
    instances: BTreeSet<Id>,
    /// The payload of each job whose completion was confirmed, and how many such jobs came before it.
    completed: BTreeMap<Id, (Value, usize)>,
}

type Shared = Arc<watch::Sender<Ledger>>;

fn wire<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_str(&value.to_string()).unwrap()
}

async fn produce(client: Client, ledger: Shared) {
    while !ledger.borrow().is_closing {
        let mut number = 0;
        ledger.send_modify(|ledger| {
            ledger.last_number += 1;
            number = ledger.last_number;
        });
        if number % 4 == 0 {
            let id = client
                .start(&wire(
                    json!({ "process": "order", "variables": { "order": number, "total": 1 } }),
                ))
                .await
                .unwrap();
            ledger.send_modify(|ledger| {
                assert!(
                    ledger.instances.insert(id),
                    "instance {id} was confirmed twice"
                )
            });
        } else {
            let id = client
                .enqueue("plain", &wire(json!({ "payload": number })))
                .await
                .unwrap()
                .id;
            ledger.send_modify(|ledger| {
                assert_eq!(
                    ledger.jobs.insert(id, number),
                    None,
                    "job {id} was confirmed twice"
                )
            });
        }
    }
}

async fn work(client: Client, queue: &str, ledger: Shared) {
    loop {
        let completed_before = ledger.borrow().completed.len();
        let Ok(leased) = client
            .lease(queue, &wire(json!({ "max": 20, "wait": "1s" })))
            .await
        else {
            continue;
        };
        for job in &leased.jobs {
            let is_repeat = ledger
                .borrow()
                .completed
                .get(&job.id)
                .is_some_and(|(_, earlier)| *earlier < completed_before);
            assert!(
                !is_repeat,
                "job {} was delivered after its completion was confirmed",
                job.id
            );
        }
        let results: Vec<_> = leased
            .jobs
            .iter()
            .map(|job| json!({ "id": job.id, "token": job.token }))
            .collect();
        let verdicts = client
            .results(&wire(json!({ "results": results })))
            .await
            .unwrap()
            .results;
        for (job, verdict) in leased.jobs.iter().zip(verdicts) {
            if verdict.accepted || verdict.code.as_deref() == Some("ALREADY_COMPLETED") {
                ledger.send_modify(|ledger| {
                    let entry = (job.payload.parse().unwrap(), ledger.completed.len());
                    assert_eq!(
                        ledger.completed.insert(job.id, entry),
                        None,
                        "job {} was completed twice",
                        job.id
                    );
                });
            }
        }
    }
}

/// Fails as soon as a worker does.
async fn until(ledger: &Shared, workers: &mut JoinSet<()>, holds: impl Fn(&Ledger) -> bool) {
    let mut watcher = ledger.subscribe();
    tokio::select! {
        reached = timeout(PATIENCE, watcher.wait_for(holds)) => drop(reached.expect("the work is stuck")),
        ended = workers.join_next() => panic!("{ended:?}"),
    }
}

async fn survives(store: &str, disaster: impl AsyncFn(&mut Server)) {
    let mut server = Server::with(store, "--cache 256KiB");
    server.shell.copy_example("order.bpmn");
    server.shell.json("apply order.bpmn");
    let (ledger, mut producers, mut workers) = (Shared::default(), JoinSet::new(), JoinSet::new());
    for queue in TASK_QUEUES.into_iter().chain(["plain"]) {
        succeed(
            &server,
            &format!("PUT /queues/{queue}"),
            json!({ "lease": "1s", "attempts": 1000 }),
        )
        .await;
        (0..2).for_each(|_| drop(workers.spawn(work(server.client(), queue, ledger.clone()))));
    }
    (0..8).for_each(|_| drop(producers.spawn(produce(server.client(), ledger.clone()))));

    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..DISASTERS {
        let (more, before) = (rng.usize(20..200), ledger.borrow().jobs.len());
        let completions = ledger.borrow().completed.len();
        until(&ledger, &mut workers, |ledger| {
            ledger.jobs.len() > before + more && ledger.completed.len() > completions + more
        })
        .await;
        disaster(&mut server).await;
    }
    ledger.send_modify(|ledger| ledger.is_closing = true);
    producers.join_all().await;
    until(&ledger, &mut workers, |ledger| {
        ledger.completed.len() >= ledger.jobs.len() + TASK_QUEUES.len() * ledger.instances.len()
    })
    .await;
    workers.shutdown().await;

    let (ledger, client) = (ledger.send_replace(Ledger::default()), server.client());
    for (id, number) in &ledger.jobs {
        assert_eq!(ledger.completed[id].0, json!(number));
    }
    for id in &ledger.instances {
        assert_eq!(
            client.instance(*id).await.unwrap().instance.state,
            InstanceState::Completed
        );
    }
    let (jobs, instances) = (ledger.jobs.len(), ledger.instances.len());
    let counts = json!({ "waiting": 0, "delayed": 0, "blocked": 0, "held": 0, "deferred": 0, "leased": 0, "faulted": 0, "completed": jobs, "aborted": 0, "moved": 0 });
    assert_eq!(
        succeed(&server, "GET /queues/plain", "").await["counts"],
        counts
    );
    let counts = json!({ "active": 0, "suspended": 0, "faulted": 0, "completed": instances, "cancelled": 0 });
    assert_eq!(
        succeed(&server, "GET /processes/order", "").await["counts"],
        counts
    );
    println!("{jobs} jobs and {instances} instances finished");
}

async fn kill(server: &mut Server) {
    block_in_place(|| {
        server.kill();
        server.restart();
    });
}

#[tokio::test(flavor = "multi_thread")]
async fn sqlite_survives_kill_9() {
    survives("data", kill).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn postgres_survives_kill_9() {
    survives(&fresh_database(), kill).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn postgres_survives_the_loss_of_every_connection() {
    let sql = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'weirgate'";
    survives(&fresh_database(), async |server| {
        database(server).await.batch_execute(sql).await.unwrap()
    })
    .await;
}
