//! A store that stalls.

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use serde_json::{Value, json};

use crate::raw::{call, database, succeed};
use crate::support::{Server, fresh_database};

const STALL: &str = "BEGIN; LOCK weirgate_ns1.head";

/// The body that completes a job that has just been leased.
async fn leased_job(server: &Server, lease: &str) -> Value {
    succeed(
        server,
        "POST /queues/q/jobs",
        json!({ "jobs": [{ "payload": 1 }] }),
    )
    .await;
    let job = &succeed(
        server,
        "POST /queues/q/leases",
        json!({ "max": 1, "lease": lease }),
    )
    .await["jobs"][0];
    json!({ "results": [{ "id": job["id"], "token": job["token"] }] })
}

#[tokio::test(flavor = "multi_thread")]
async fn under_overload_new_work_is_refused_first_and_completions_get_through() {
    let server = Server::on(&fresh_database());
    let (completion, database) = (leased_job(&server, "1h").await, database(&server).await);
    database.batch_execute(STALL).await.unwrap();
    let large = json!({ "jobs": [{ "payload": "x".repeat(3 << 20) }] }).to_string();
    let mut flood: FuturesUnordered<_> = (0..30)
        .map(|_| tokio::spawn(call(&server, "POST /queues/flood/jobs", large.clone())))
        .collect();

    let (status, refusal) = flood.next().await.unwrap().unwrap();
    assert_eq!(
        (status, &refusal["code"], &refusal["retryable"]),
        (503, &json!("OVERLOADED"), &json!(true))
    );
    let completion = tokio::spawn(call(&server, "POST /jobs/results", completion));
    // Results as large as the refused job are still read: this one gets as far as its typo.
    let misspelt = json!({ "results": [{ "id": "1", "token": "0", "output": "x".repeat(3 << 20), "typo": 1 }] });
    assert_eq!(call(&server, "POST /jobs/results", misspelt).await.0, 400);
    database.batch_execute("COMMIT").await.unwrap();

    let (_, verdicts) = completion.await.unwrap();
    assert_eq!(verdicts["results"][0]["accepted"], true, "{verdicts}");
    let answers: Vec<_> = flood.collect().await;
    let confirmed = answers
        .into_iter()
        .filter(|answer| answer.as_ref().unwrap().0 == 200)
        .count();
    assert_eq!(
        succeed(&server, "GET /queues/flood", "").await["counts"]["waiting"],
        confirmed
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stalled_store_is_charged_to_no_lease() {
    let server = Server::on(&fresh_database());
    let (completion, database) = (leased_job(&server, "3s").await, database(&server).await);
    database.batch_execute(STALL).await.unwrap();
    let held_up = tokio::spawn(call(&server, "PUT /queues/other", "{}"));
    database
        .batch_execute("SELECT pg_sleep(4); COMMIT")
        .await
        .unwrap();

    assert_eq!(held_up.await.unwrap().0, 200);
    assert_eq!(
        succeed(&server, "POST /jobs/results", completion).await["results"][0]["accepted"],
        true
    );
}
