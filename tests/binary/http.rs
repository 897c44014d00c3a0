//! `/api/v1` as a client without a library meets it.

use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use weirgate_api::{MAX_BATCH, MAX_REQUEST_BYTES};

use crate::raw::{call, request, send, succeed};
use crate::support::{Server, Shell, TOKEN, text};

#[tokio::test]
async fn bad_input_is_named_and_changes_nothing() {
    let server = Server::start();
    let enqueue = "POST /queues/q/jobs";
    let one = |job: &str| format!(r#"{{"jobs": [{{"payload": 1}}, {job}]}}"#);
    let cases = [
        (
            enqueue,
            "{\"jobs\": [\n{\"payload\": 1,}]}".into(),
            400,
            "not valid JSON at jobs[0]",
        ),
        (
            enqueue,
            "{\"jobs\": [\n{\"payload\": 1,}]}".into(),
            400,
            "line 2",
        ),
        (
            enqueue,
            one(r#"{"payload": 1, "priority": "high"}"#),
            400,
            "at jobs[1].priority",
        ),
        (
            enqueue,
            one(r#"{"payload": 1, "dealy": "1s"}"#),
            400,
            "did you mean `delay`?",
        ),
        (
            enqueue,
            one(r#"{"payload": 1, "delay": "soon"}"#),
            400,
            "at jobs[1].delay",
        ),
        (enqueue, one("{}"), 400, "missing field `payload`"),
        (
            enqueue,
            one(&format!(r#"{{"payload": "{}"}}"#, "x".repeat(4 << 20))),
            413,
            "jobs[1]: payload has",
        ),
        (
            enqueue,
            one(&format!(
                r#"{{"payload": {}{}}}"#,
                "[".repeat(99_999),
                "]".repeat(99_999)
            )),
            413,
            "nesting",
        ),
        (
            enqueue,
            one(&vec![r#"{"payload": 1}"#; MAX_BATCH].join(",")),
            413,
            "10000",
        ),
        (
            enqueue,
            " ".repeat(MAX_REQUEST_BYTES + 1),
            413,
            "limit of 32 MiB",
        ),
        (
            "POST /queues/q/jobs?namespce=a",
            one(r#"{"payload": 2}"#),
            400,
            "did you mean `namespace`?",
        ),
        (
            "POST /queues/q/jobs?namespace=a",
            one(r#"{"payload": 2}"#),
            404,
            r#"no namespace "a""#,
        ),
        (
            "POST /queues/a%00b/jobs",
            one(r#"{"payload": 2}"#),
            400,
            "control character",
        ),
        (
            "POST /queues/q/leases",
            r#"{"max": 0}"#.into(),
            400,
            "max must be at least 1",
        ),
        (
            "POST /queues/q/leases",
            r#"{"max": 1, "wait": "1h"}"#.into(),
            400,
            "longer than 5m",
        ),
        (
            "PUT /queues/q",
            r#"{"attempts": -1}"#.into(),
            400,
            "at attempts",
        ),
        (
            "POST /processes/nope/instances",
            String::new(),
            404,
            r#"no process "nope""#,
        ),
        ("POST /jobs/7/abort", String::new(), 404, "no job 7"),
        ("GET /instances/seven", String::new(), 400, "seven"),
        ("GET /jobs?state=done", String::new(), 400, "state"),
        ("GET /jobs?cursor=x", String::new(), 400, "cursor"),
        (
            "POST /apply",
            "<definitions/>".into(),
            400,
            "multipart/form-data",
        ),
        ("GET /nothing", String::new(), 404, "openapi.json"),
        ("DELETE /jobs", String::new(), 405, "does not take DELETE"),
    ];
    for (route, body, status, cause) in cases {
        let (actual, problem) = call(&server, route, body).await;
        assert!(
            actual == status && text(&problem["detail"]).contains(cause),
            "{route}, {cause}: {problem}"
        );
    }
    assert_eq!(
        succeed(&server, "GET /queues", "").await["items"],
        json!([])
    );
}

#[tokio::test]
async fn a_payload_comes_back_byte_for_byte() {
    let server = Server::start();
    let payload =
        r#"{"b": 1.10, "a": [123456789012345678901234567890, 1e400, "\u0000\ud83d é"], "b": null}"#;
    succeed(
        &server,
        "POST /queues/q/jobs",
        format!("\u{feff}{{\"jobs\": [{{\"payload\": {payload}}}]}}"),
    )
    .await;
    let leased = request(&server.url, "POST /queues/q/leases", r#"{"max": 1}"#)
        .bearer_auth(TOKEN)
        .send()
        .await
        .unwrap();
    assert!(leased.text().await.unwrap().contains(payload));
}

#[tokio::test]
async fn without_tokens_a_page_of_another_site_is_refused() {
    let shell = Shell::new();
    let mut server = shell.spawn("serve --no-auth --listen 127.0.0.1:0");
    let url = server.listening();
    for (header, value, status) in [
        ("origin", &*url, 200),
        ("origin", "http://other.test", 403),
        ("origin", "null", 403),
        ("host", "other.test", 403),
    ] {
        assert_eq!(
            send(request(&url, "GET /queues", "").header(header, value))
                .await
                .0,
            status,
            "{header}: {value}"
        );
    }
}

#[tokio::test]
async fn a_poll_whose_client_has_left_keeps_no_job_and_spends_no_attempt() {
    let server = Server::start();
    let body = json!({ "max": 1, "wait": "5m", "lease": "1h" }).to_string();
    let poll = format!(
        "POST /api/v1/queues/q/leases HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let mut ann = TcpStream::connect(server.url.trim_start_matches("http://"))
        .await
        .unwrap();
    ann.write_all(poll.as_bytes()).await.unwrap();
    succeed(&server, "PUT /queues/q", "{}").await;
    ann.shutdown().await.unwrap();
    assert_eq!(ann.read_to_end(&mut Vec::new()).await.unwrap(), 0);

    succeed(
        &server,
        "POST /queues/q/jobs",
        json!({ "jobs": [{ "payload": 1 }] }),
    )
    .await;
    let for_bob = succeed(
        &server,
        "POST /queues/q/leases",
        json!({ "max": 1, "wait": "1m" }),
    )
    .await;
    assert_eq!(for_bob["jobs"][0]["attempt"], 1);
}
