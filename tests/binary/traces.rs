//! JSON logs, and traces from producer to worker.

use std::sync::mpsc;

use axum::http::{HeaderMap, StatusCode};
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceRequest;
use opentelemetry_proto::tonic::trace::v1::Span;
use prost::Message;
use serde_json::{Value, json};
use weirgate_api::{NewJob, TraceParent};

use crate::raw::{call, mock, request, send, succeed};
use crate::support::{PATIENCE, Process, Server, Shell, TOKEN, text};

fn parent(trace: u128) -> String {
    TraceParent {
        trace,
        span: 7,
        flags: 1,
    }
    .to_string()
}

/// Leases a job, answers for it with these fields, and gives it.
async fn work(server: &Server, queue: &str, mut result: Value) -> Value {
    let lease = json!({"max": 1, "wait": "1m"});
    let job =
        succeed(server, &format!("POST /queues/{queue}/leases"), lease).await["jobs"][0].take();
    (result["id"], result["token"]) = (job["id"].clone(), job["token"].clone());
    succeed(server, "POST /jobs/results", json!({"results": [result]})).await;
    job
}

fn start_order(server: &Server, traceparent: &str) {
    server.shell.copy_example("order.bpmn");
    server.shell.json("apply order.bpmn");
    let vars = r#"{"orderId": "A-1", "total": 1}"#;
    server.shell.json(&format!(
        "start order --vars '{vars}' --traceparent {traceparent}"
    ));
}

#[tokio::test]
async fn a_traceparent_reaches_every_kind_of_worker_with_no_collector() {
    let mut server = Server::start();
    let job = NewJob {
        traceparent: Some(parent(1)),
        ..NewJob::default()
    };
    server.client().enqueue("first", &job).await.unwrap();
    start_order(&server, &parent(2));
    server.kill();
    server.restart();
    for queue in ["payment", "shipping"] {
        assert_eq!(
            work(&server, queue, json!({})).await["traceparent"],
            parent(2)
        );
    }

    // A program hands the trace on without knowing of it.
    let (sender, pushes) = mpsc::channel();
    let target = mock(move |_, _, headers: HeaderMap, _| {
        sender.send(headers.get("traceparent").cloned()).unwrap();
        (StatusCode::OK, String::new())
    });
    succeed(
        &server,
        "PUT /queues/pushed",
        json!({"push": {"url": target}}),
    )
    .await;
    let weirgate = env!("CARGO_BIN_EXE_weirgate");
    let mut worker = server
        .shell
        .command(&format!("work first -- {weirgate} enqueue pushed 1"));
    let _worker = Process::spawn(worker.env("TRACEPARENT", parent(9)));
    assert_eq!(pushes.recv_timeout(PATIENCE).unwrap().unwrap(), parent(1));
    server.shell.json("enqueue first 2");
    assert_eq!(pushes.recv_timeout(PATIENCE).unwrap(), None);

    let jobs = json!({"jobs": [{"payload": 1}, {"payload": 2, "traceparent": parent(4)}]});
    for (header, first) in [
        (parent(3), json!(parent(3))),
        ("nonsense".into(), Value::Null),
    ] {
        let enqueue = request(&server.url, "POST /queues/mail/jobs", &jobs).bearer_auth(TOKEN);
        assert_eq!(send(enqueue.header("traceparent", header)).await.0, 200);
        assert_eq!(work(&server, "mail", json!({})).await["traceparent"], first);
        assert_eq!(
            work(&server, "mail", json!({})).await["traceparent"],
            parent(4)
        );
    }
    let bad = json!({"jobs": [{"payload": 1, "traceparent": "00-1-2-3"}]});
    let (status, refusal) = call(&server, "POST /queues/mail/jobs", bad).await;
    assert!(
        status == 400 && text(&refusal["detail"]).contains("jobs[0]: traceparent"),
        "{refusal}"
    );
}

#[tokio::test]
async fn a_collector_gets_the_spans_of_requests_waits_attempts_and_instances() {
    let (sender, exported) = mpsc::channel::<Span>();
    let collector = mock(move |_, uri, _, body| {
        assert_eq!(uri, "/v1/traces");
        let resources = ExportTraceServiceRequest::decode(body)
            .unwrap()
            .resource_spans;
        for scope in resources
            .into_iter()
            .flat_map(|resource| resource.scope_spans)
        {
            scope
                .spans
                .into_iter()
                .for_each(|span| sender.send(span).unwrap());
        }
        (StatusCode::OK, String::new())
    });
    let files = Shell::new();
    files.write("otlp.toml", format!("otlp.endpoint = '{collector}'"));
    let mut server = Server::with(
        "data",
        &format!("--config {}", files.path("otlp.toml").display()),
    );

    start_order(&server, &parent(1));
    work(
        &server,
        "payment",
        json!({"error": {"code": "TIMEOUT", "message": "private", "backoff": "1ms"}}),
    )
    .await;
    for queue in ["payment", "shipping"] {
        work(&server, queue, json!({})).await;
    }
    let unsampled = TraceParent {
        trace: 2,
        span: 7,
        flags: 0,
    };
    server
        .shell
        .json(&format!("enqueue mail 1 --traceparent {unsampled}"));
    assert_eq!(
        work(&server, "mail", json!({})).await["traceparent"],
        unsampled.to_string()
    );
    server.shell.json("enqueue mail 2");
    let begun: TraceParent = text(&work(&server, "mail", json!({})).await["traceparent"])
        .parse()
        .unwrap();
    assert!(server.terminate().success());

    let spans: Vec<_> = exported.try_iter().collect();
    let under = |trace: u128, parent: &[u8]| {
        let own = spans
            .iter()
            .filter(|it| it.trace_id == trace.to_be_bytes() && it.parent_span_id == parent);
        let shown =
            |span: &Span| format!("{} {}", span.name, span.status.as_ref().unwrap().message);
        let mut names: Vec<_> = own.map(|span| shown(span).trim().to_owned()).collect();
        names.sort();
        names
    };
    assert_eq!(
        under(1, &7u64.to_be_bytes()),
        [
            "attempt payment",
            "attempt payment TIMEOUT",
            "attempt shipping",
            "instance order",
            "wait payment",
            "wait payment",
            "wait shipping"
        ]
    );
    assert_eq!(
        under(begun.trace, &[]),
        ["POST /api/v1/queues/{queue}/jobs"]
    );
    assert_eq!(
        under(begun.trace, &begun.span.to_be_bytes()),
        ["attempt mail", "wait mail"]
    );
    assert_eq!(spans.len(), 10);
    assert!(
        spans
            .iter()
            .all(|span| span.start_time_unix_nano <= span.end_time_unix_nano)
    );
    assert!(!format!("{spans:?}").contains("private"));
}

#[test]
fn each_line_of_a_json_log_is_one_object_and_a_failing_collector_stops_no_work() {
    let shell = Shell::new();
    let collector = mock(|_, _, _, _| (StatusCode::NOT_FOUND, String::new()));
    let mut serve = shell.command("serve --listen 127.0.0.1:0 --log-format json");
    serve.env("WEIRGATE_OTLP_ENDPOINT", collector);
    let mut server =
        Process::spawn(serve.stderr(std::fs::File::create(shell.path("log")).unwrap()));
    shell.json(&format!("enqueue mail 1 --url {}", server.listening()));
    assert!(server.stop(rustix::process::Signal::TERM).success());

    let log = std::fs::read_to_string(shell.path("log")).unwrap();
    let lines: Vec<Value> = log.lines().map(|line| line.parse().expect(line)).collect();
    assert!(
        lines
            .iter()
            .all(|line| text(&line["timestamp"]).parse::<jiff::Timestamp>().is_ok())
    );
    let has = |level, part| {
        lines
            .iter()
            .any(|line| line["level"] == level && text(&line["message"]).contains(part))
    };
    assert!(
        has("INFO", "made the token admin") && has("WARN", "404 Not Found"),
        "{log}"
    );
}
