//! The Rust client and worker against a real server.

use std::collections::HashSet;
use std::future::{pending, ready};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::io::AsyncReadExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Notify, mpsc};
use tokio::time::{sleep, timeout};
use weirgate_api::{Enqueue, Id, JobCounts, JobFilter, JobState, Json, NewJob, Reason};
use weirgate_client::{Client, Error, Failure, Outcome, Settings, Work, Worker};

use crate::support::{PATIENCE, Server};

fn job(payload: impl serde::Serialize) -> NewJob {
    NewJob {
        payload: Json::of(&payload).unwrap(),
        ..NewJob::default()
    }
}

fn wire<T: serde::de::DeserializeOwned>(value: Value) -> T {
    serde_json::from_str(&value.to_string()).unwrap()
}

async fn fill(client: &Client, count: usize) -> Vec<Id> {
    let jobs = (0..count).map(job).collect();
    client
        .enqueue_batch("q", &Enqueue { jobs })
        .await
        .unwrap()
        .ids
}

async fn until_counts(client: &Client, passes: impl Fn(JobCounts) -> bool) {
    let poll = async {
        while !passes(client.queue("q").await.unwrap().counts) {
            sleep(Duration::from_millis(10)).await;
        }
    };
    timeout(PATIENCE, poll).await.unwrap();
}

/// A client whose first `losses` requests reach the server, but whose answers never come back.
async fn losing_answers(server: &Server, losses: usize, retry_for: Duration) -> Client {
    let proxy = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", proxy.local_addr().unwrap());
    let address = server.url.replace("http://", "");
    tokio::spawn(async move {
        for connection in 0.. {
            let (mut near, _) = proxy.accept().await.unwrap();
            let mut far = TcpStream::connect(&address).await.unwrap();
            if connection < losses {
                let (mut answer, mut request) = far.split();
                tokio::select! {
                    _ = tokio::io::copy(&mut near, &mut request) => {}
                    _ = answer.read_u8() => {}
                }
            } else {
                tokio::spawn(
                    async move { tokio::io::copy_bidirectional(&mut near, &mut far).await },
                );
            }
        }
    });
    Client::new(Settings {
        url,
        retry_for,
        ..server.settings()
    })
    .unwrap()
}

#[tokio::test]
async fn a_command_whose_answers_are_lost_takes_effect_once() {
    let server = Server::start();
    let client = losing_answers(&server, 2, PATIENCE).await;
    let enqueued = client.enqueue("q", &job(1)).await.unwrap();
    let jobs = client
        .jobs(&JobFilter::default(), &Default::default())
        .await
        .unwrap()
        .items;
    assert_eq!(
        jobs.iter().map(|job| job.id).collect::<Vec<_>>(),
        [enqueued.id]
    );
}

#[tokio::test]
async fn a_command_that_is_given_up_says_whether_it_may_have_taken_effect() {
    let mut server = Server::start();
    let client = losing_answers(&server, 1, Duration::ZERO).await;
    let lost = client.enqueue("q", &job(1)).await;
    assert!(matches!(lost, Err(Error::Unconfirmed { .. })), "{lost:?}");

    server.kill();
    let client = Client::new(Settings {
        retry_for: Duration::ZERO,
        ..server.settings()
    })
    .unwrap();
    let unsent = client.enqueue("q", &job(1)).await;
    assert!(
        matches!(unsent, Err(Error::Unreachable { .. })),
        "{unsent:?}"
    );
}

#[tokio::test]
async fn each_concurrent_call_gets_its_own_answer_and_a_bad_one_fails_alone() {
    let server = Server::start();
    let client = server.client();
    let mut jobs: Vec<_> = (0..50).map(job).collect();
    jobs[17].key = Some("k".repeat(2_000));
    let answers = join_all(jobs.iter().map(|job| client.enqueue("q", job))).await;
    for (number, answer) in answers.into_iter().enumerate() {
        assert_eq!(answer.is_err(), number == 17, "{number}: {answer:?}");
        if let Ok(enqueued) = answer {
            let stored = client.job(enqueued.id).await.unwrap();
            assert_eq!(stored.payload.unwrap().text(), number.to_string());
        }
    }
    assert_eq!(client.queue("q").await.unwrap().counts.waiting, 49);
}

#[tokio::test]
async fn names_stay_text_in_a_url() {
    let server = Server::start();
    let client = server.client();
    let name = "io.shop:mail/1?x=%2F#é &";
    let defined = client
        .define_queue(name, &wire(json!({"attempts": 9})))
        .await
        .unwrap();
    assert_eq!(
        (defined.name.as_str(), defined.settings.attempts),
        (name, Some(9))
    );
    client.enqueue(name, &job(1)).await.unwrap();
    let filter = JobFilter {
        queue: Some(name.into()),
        ..JobFilter::default()
    };
    assert_eq!(
        client
            .jobs(&filter, &Default::default())
            .await
            .unwrap()
            .items[0]
            .queue,
        name
    );
    assert!(matches!(client.queue("..").await, Err(Error::Invalid(_))));
}

#[tokio::test]
async fn jobs_can_be_worked_call_by_call() {
    let server = Server::start();
    let client = server.client();
    fill(&client, 3).await;
    let leased = client
        .lease("q", &wire(json!({"max": 3})))
        .await
        .unwrap()
        .jobs;
    let held: Vec<_> = leased
        .iter()
        .map(|job| json!({"id": job.id, "token": job.token}))
        .collect();
    let beats = client
        .heartbeats(&wire(json!({"jobs": held})))
        .await
        .unwrap();
    assert_eq!(
        beats
            .results
            .iter()
            .filter(|verdict| verdict.accepted)
            .count(),
        3
    );

    assert!(
        client
            .result(&wire(held[0].clone()))
            .await
            .unwrap()
            .accepted
    );
    let verdicts = client
        .results(&wire(json!({"results": held[..2]})))
        .await
        .unwrap()
        .results;
    let codes: Vec<_> = verdicts
        .iter()
        .map(|verdict| verdict.code.as_deref())
        .collect();
    assert_eq!(codes, [Some("ALREADY_COMPLETED"), None]);

    let commands = json!([{"result": held[2]}, {"enqueue": {"queue": "next", "jobs": [job(1)]}}]);
    let made = client
        .atomic(&wire(json!({"commands": commands})))
        .await
        .unwrap();
    assert_eq!(client.job(made.ids[1][0]).await.unwrap().queue, "next");
    assert_eq!(client.queue("q").await.unwrap().counts.completed, 3);
    assert!(client.openapi().await.unwrap().text().contains("/atomic"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_worker_finishes_every_job_across_a_crash_of_the_server() {
    let mut server = Server::start();
    let client = server.client();
    let settings = json!({"lease": "2s", "backoff": "1ms"});
    client.define_queue("q", &wire(settings)).await.unwrap();
    let mut unseen: HashSet<_> = fill(&client, 300).await.into_iter().collect();
    let (see, mut seen) = mpsc::channel(1);
    let handler = move |work: Work| {
        let see = see.clone();
        async move { Ok(see.send(work.job.id).await.map(|()| None)?) }
    };
    let watch = async {
        for count in 0.. {
            if count == 100 {
                server.kill();
                server.restart();
            }
            tokio::select! {
                id = seen.recv() => drop(unseen.remove(&id.unwrap())),
                () = until_counts(&client, |jobs| jobs.completed == 300), if unseen.is_empty() => break,
            }
        }
    };
    let worker = Worker::new(&client, "q").run(handler, watch);
    timeout(PATIENCE, worker).await.unwrap().unwrap();
    assert!(unseen.is_empty());
}

#[tokio::test]
async fn heartbeats_hold_a_job_past_its_lease_and_tell_of_an_abort() {
    let server = Server::start();
    let client = server.client();
    let ids = fill(&client, 2).await;
    let (tell, mut told) = mpsc::unbounded_channel();
    let handler = move |work: Work| {
        let tell = tell.clone();
        async move {
            tell.send("began")?;
            work.lease_lost().await;
            tell.send("lost")?;
            Ok(None)
        }
    };
    let watch = async {
        assert_eq!(told.recv().await, Some("began"));
        // A longer lease with no heartbeats is the clock: once it has lapsed, the worker's would have too.
        client
            .lease("q", &wire(json!({"max": 1, "lease": "3s"})))
            .await
            .unwrap();
        until_counts(&client, |jobs| jobs.leased < 2).await;
        let held = client.job(ids[0]).await.unwrap();
        assert_eq!((held.state, held.attempt), (JobState::Leased, 1));
        for id in ids.iter().rev() {
            client.abort_job(*id, &Reason::default()).await.unwrap();
        }
        assert_eq!(told.recv().await, Some("lost"));
    };
    let worker = Worker::new(&client, "q")
        .concurrency(1)
        .lease(Duration::from_secs(2));
    worker.run(handler, watch).await.unwrap();
}

#[tokio::test]
async fn a_stopping_worker_finishes_its_jobs_and_takes_no_more() {
    let server = Server::start();
    let client = server.client();
    fill(&client, 5).await;
    let (begin, mut began) = mpsc::unbounded_channel();
    let handler = move |_| {
        let go_on = Arc::new(Notify::new());
        begin.send(go_on.clone()).unwrap();
        async move {
            go_on.notified().await;
            Ok(None)
        }
    };
    let stop = async {
        for running in [began.recv().await, began.recv().await] {
            running.unwrap().notify_one();
        }
    };
    Worker::new(&client, "q")
        .concurrency(2)
        .run(handler, stop)
        .await
        .unwrap();
    let jobs = client.queue("q").await.unwrap().counts;
    assert_eq!((jobs.completed, jobs.leased, jobs.waiting), (2, 0, 3));
}

#[tokio::test]
async fn an_error_a_panic_and_a_refused_result_each_become_a_fault_that_says_why() {
    let server = Server::start();
    let client = server.client();
    client
        .define_queue("q", &wire(json!({"attempts": 1})))
        .await
        .unwrap();
    let ids = fill(&client, 4).await;
    let handler = async |work: Work| -> Outcome {
        match work.job.payload.parse()? {
            0 => Err(Failure::new("SMTP", "no answer").at("relay:25")),
            1 => panic!("out of stamps"),
            2 => Ok(Some(Json::of(&"x".repeat(5 << 20))?)),
            _ => Ok(None),
        }
    };
    let settled = until_counts(&client, |jobs| (jobs.faulted, jobs.completed) == (3, 1));
    Worker::new(&client, "q")
        .run(handler, settled)
        .await
        .unwrap();
    let error = client.job(ids[0]).await.unwrap().errors.remove(0);
    assert_eq!(error.target.as_deref(), Some("relay:25"));
    for (id, code) in ids.into_iter().zip(["SMTP", "PANIC", "RESULT_REFUSED"]) {
        assert_eq!(client.job(id).await.unwrap().errors[0].code, code);
    }
}

#[tokio::test]
async fn a_worker_with_a_wrong_token_ends_with_the_cause() {
    let server = Server::start();
    let client = Client::new(Settings {
        token: Some("wrong".into()),
        ..server.settings()
    })
    .unwrap();
    let ended = Worker::new(&client, "q")
        .run(|_| ready(Ok(None)), pending::<()>())
        .await;
    assert_eq!(
        ended.unwrap_err().problem().unwrap().code,
        "UNAUTHENTICATED"
    );
}
