//! What crosses namespaces, queues and roles within one request.

use serde_json::{Value, json};

use super::{call_as, token};
use crate::raw::{call, client, send, succeed};
use crate::support::{Server, text};

fn one_job() -> Value {
    json!({"jobs": [{"payload": 1}]})
}

/// Enqueues and leases a job, and gives the result that completes it.
async fn held(server: &Server, queue: &str) -> Value {
    succeed(server, &format!("POST /queues/{queue}/jobs"), one_job()).await;
    let lease = json!({"max": 1, "lease": "1h"});
    let leased = succeed(server, &format!("POST /queues/{queue}/leases"), lease).await;
    json!({"id": leased["jobs"][0]["id"], "token": leased["jobs"][0]["token"]})
}

#[tokio::test]
async fn a_token_of_one_namespace_learns_nothing_of_another() {
    let server = Server::start();
    succeed(&server, "PUT /namespaces/hush", "").await;
    succeed(&server, "PUT /namespaces/shop", "").await;
    let job = succeed(&server, "POST /queues/hush/jobs?namespace=hush", one_job()).await;
    succeed(&server, "POST /queues/hush/pause?namespace=hush", "").await;
    token(&server, json!({"name": "hush-token"})).await;
    let made = server
        .shell
        .json("tokens create ann --role admin --namespace default,shop");
    let (url, ann) = (&server.url, text(&made["secret"]));

    for path in [
        "/api/v1/namespaces",
        "/api/v1/doctor",
        "/api/v1/audit",
        "/metrics",
    ] {
        let read = async |secret: &str| {
            let response = client()
                .get(format!("{url}{path}"))
                .bearer_auth(secret)
                .send();
            response.await.unwrap().text().await.unwrap()
        };
        assert!(read(crate::support::TOKEN).await.contains("hush"), "{path}");
        let seen = read(ann).await;
        assert!(
            seen.contains("shop") && !seen.contains("hush"),
            "{path}: {seen}"
        );
    }
    let why = format!("GET /why/{}", text(&job["ids"][0]));
    succeed(&server, &why, "").await;
    for (route, status) in [
        (&*why, 404),
        ("GET /audit/1", 404),
        ("GET /doctor?namespace=hush", 403),
        ("GET /queues?namespace=shop&namespace=hush", 403),
        ("GET /namespaces/hush", 403),
        ("GET /namespaces/absent", 403),
        ("POST /namespaces/hush/pause", 403),
        ("POST /namespaces/shop/pause", 204),
        ("POST /pause", 403),
        ("GET /tokens", 403),
    ] {
        assert_eq!(call_as(url, ann, route, "").await.0, status, "{route}");
    }

    let shop = json!({"name": "shop", "role": "producer", "namespaces": ["shop"]});
    let shop = token(&server, shop).await;
    for (tenant, status) in [("shop", 200), ("hush", 403), ("<default>", 403)] {
        let publish = client()
            .post(format!("{url}/v2/messages/publication"))
            .bearer_auth(&shop);
        let body = json!({"name": "paid", "tenantId": tenant}).to_string();
        assert_eq!(send(publish.body(body)).await.0, status, "{tenant}");
    }
    for (new, cause) in [
        (json!({"name": "x", "namespaces": ["shpo"]}), "no namespace"),
        (json!({"name": "x", "queues": []}), "leave it out for all"),
        (json!({"name": "x", "role": "root"}), "viewer"),
        (
            json!({"name": "x", "expires": "2020-01-01T00:00:00Z"}),
            "has passed",
        ),
    ] {
        let (_, refusal) = call(&server, "POST /tokens", new).await;
        assert!(text(&refusal["detail"]).contains(cause), "{refusal}");
    }
}

#[tokio::test]
async fn a_token_of_one_queue_reaches_no_other() {
    let server = Server::start();
    let url = &server.url;
    let (own, foreign) = (held(&server, "mail").await, held(&server, "pay").await);
    let failed = held(&server, "pay").await;
    let thrown = json!({"id": failed["id"], "token": failed["token"], "bpmn_error": {"code": "E"}});
    succeed(&server, "POST /jobs/results", json!({"results": [thrown]})).await;
    let fault = succeed(&server, "GET /faults", "").await["items"][0]["id"].clone();
    let ann = &token(
        &server,
        json!({"name": "ann", "role": "operator", "queues": ["mail", "idle"]}),
    )
    .await;

    let (_, queues) = call_as(url, ann, "GET /queues", "").await;
    assert_eq!(queues["items"].as_array().unwrap().len(), 1);
    assert_eq!(queues["items"][0]["name"], "mail");
    let (job, fault) = (text(&foreign["id"]), text(&fault));
    let enqueue = |queue| json!({"enqueue": {"queue": queue, "jobs": [{"payload": 1}]}});
    let none = || json!({});
    for (route, body, status) in [
        (format!("GET /jobs/{}", text(&own["id"])), none(), 200),
        ("GET /jobs?queue=mail".into(), none(), 200),
        ("GET /jobs?queue=pay".into(), none(), 403),
        ("GET /jobs?queue=pay&queue=mail".into(), none(), 400),
        ("GET /faults/groups?queue=mail".into(), none(), 200),
        ("PATCH /queues/mail".into(), json!({"capacity": 5}), 200),
        (format!("GET /jobs/{job}"), none(), 403),
        (format!("POST /jobs/{job}/abort"), none(), 403),
        (format!("POST /jobs/{job}/release"), none(), 403),
        (format!("POST /jobs/{job}/run-now"), none(), 403),
        (format!("POST /jobs/{job}/retry"), none(), 403),
        (format!("POST /jobs/{job}/skip"), none(), 403),
        (format!("GET /faults/{fault}"), none(), 403),
        (format!("POST /faults/{fault}/retry"), none(), 403),
        (format!("POST /faults/{fault}/abort"), none(), 403),
        (
            "POST /jobs/results".into(),
            json!({"results": [own], "next": {"queue": "pay", "max": 1}}),
            403,
        ),
        (
            "POST /atomic".into(),
            json!({"commands": [{"result": own}, enqueue("pay")]}),
            403,
        ),
        (
            "POST /atomic".into(),
            json!({"commands": [{"result": foreign}]}),
            403,
        ),
        (
            "POST /atomic".into(),
            json!({"commands": [{"message": {"name": "paid"}}]}),
            403,
        ),
    ] {
        let (got, answer) = call_as(url, ann, &route, &body).await;
        assert_eq!(got, status, "{route} {body}: {answer}");
    }
    for (route, list) in [("heartbeats", "jobs"), ("results", "results")] {
        let (_, verdicts) = call_as(
            url,
            ann,
            &format!("POST /jobs/{route}"),
            json!({list: [own, foreign]}),
        )
        .await;
        assert_eq!(verdicts["results"][0]["accepted"], true);
        assert_eq!(verdicts["results"][1]["code"], "FORBIDDEN");
    }
    assert_eq!(
        succeed(&server, &format!("GET /jobs/{job}"), "").await["state"],
        "leased"
    );

    // A worker puts work in only together with a job that it completes.
    let worker = &token(&server, json!({"name": "worker", "role": "worker"})).await;
    let producer = &token(&server, json!({"name": "producer", "role": "producer"})).await;
    let release = json!({"id": job, "token": foreign["token"], "release": true});
    for (secret, commands, status) in [
        (worker, json!([enqueue("next")]), 403),
        (worker, json!([{"result": release}, enqueue("next")]), 403),
        (producer, json!([{"result": foreign}, enqueue("next")]), 403),
        (producer, json!([enqueue("next")]), 200),
        (worker, json!([{"result": foreign}, enqueue("next")]), 200),
    ] {
        let body = json!({"commands": commands});
        assert_eq!(
            call_as(url, secret, "POST /atomic", &body).await.0,
            status,
            "{body}"
        );
    }
}

#[tokio::test]
async fn only_an_admin_defines_what_the_server_calls() {
    let server = Server::start();
    let ann = &token(&server, json!({"name": "ann", "role": "operator"})).await;
    let target = format!("{}/healthz", server.url);
    let push = json!({"push": {"url": target}});
    for method in ["PUT", "PATCH"] {
        let route = format!("{method} /queues/mail");
        assert_eq!(call_as(&server.url, ann, &route, &push).await.0, 403);
    }
    for file in [
        format!("[queues.mail]\npush = {{ url = {target:?} }}"),
        format!("[channels.on-call]\nwebhook = {target:?}"),
    ] {
        server.shell.write("targets.toml", file);
        let apply = format!("apply targets.toml --token {ann}");
        server
            .shell
            .run(&apply)
            .exits(1, "that takes the role admin");
        server.shell.run("apply targets.toml").exits(0, "");
    }
    let (_, queue) = call_as(
        &server.url,
        ann,
        "PATCH /queues/mail",
        json!({"capacity": 2}),
    )
    .await;
    assert_eq!(queue["settings"]["push"]["url"], target);
}
