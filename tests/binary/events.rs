//! CloudEvents in and out.

use serde_json::{Value, json};

use crate::cli::column;
use crate::raw::{call, request, send, succeed};
use crate::records::pages;
use crate::support::{Server, TOKEN, fresh_database, text};

fn event(id: usize, kind: &str) -> Value {
    json!({"specversion": "1.0", "id": id.to_string(), "source": "shop", "type": kind})
}

async fn binary(server: &Server, headers: &[(&str, &str)], body: &[u8]) -> (u16, Value) {
    let required = [
        ("ce-specversion", "1.0"),
        ("ce-source", "shop"),
        ("ce-type", "t"),
    ];
    let request = request(&server.url, "POST /events", "").bearer_auth(TOKEN);
    let headers = required.iter().chain(headers);
    send(
        headers
            .fold(request, |request, (name, value)| {
                request.header(*name, *value)
            })
            .body(body.to_vec()),
    )
    .await
}

#[tokio::test]
async fn data_and_attributes_in_binary_mode_come_back_as_they_went_in() {
    let server = Server::start();
    for (media, body, key, data) in [
        (
            "application/json",
            &b"{\"n\": 1}"[..],
            "data",
            json!({"n": 1}),
        ),
        (
            "application/ld+json; charset=utf-8",
            b"\"a\"",
            "data",
            json!("a"),
        ),
        ("text/plain", "[é]\n".as_bytes(), "data", json!("[é]\n")),
        (
            "text/plain; charset=iso-8859-1",
            b"\xE9",
            "data_base64",
            json!("6Q=="),
        ),
        (
            "application/octet-stream",
            b"12",
            "data_base64",
            json!("MTI="),
        ),
    ] {
        let headers = [
            ("ce-id", media),
            ("content-type", media),
            ("ce-subject", "Euro%20%E2%82%AC%2525"),
            ("ce-tenant", r#""a \"b\"""#),
        ];
        let position = binary(&server, &headers, body).await.1["results"][0]["position"].clone();
        let event = succeed(&server, &format!("GET /events/{position}"), "").await;
        assert_eq!(
            json!([
                event[key],
                event["datacontenttype"],
                event["subject"],
                event["tenant"]
            ]),
            json!([data, media, "Euro €%25", "a \"b\""])
        );
    }
}

#[tokio::test]
async fn a_bad_event_is_refused_with_its_cause_and_so_is_its_batch() {
    let server = Server::start();
    for (header, body, cause) in [
        (("ce-subject", "%C0%A0"), "", "percent-encoded UTF-8"),
        (("ce-id", "2"), "", "twice"),
        (("ce-data", "2"), "", "the data is the body"),
        (("ce-time", "noon"), "", "RFC 3339"),
        (
            ("content-type", "application/json"),
            "{",
            "the data is not valid JSON",
        ),
        (
            ("content-type", "application/cloudevents+avro"),
            "",
            "not supported",
        ),
        (
            ("content-type", "application/cloudevents+json"),
            "{}",
            "specversion",
        ),
    ] {
        let (status, problem) = binary(&server, &[("ce-id", "1"), header], body.as_bytes()).await;
        assert!(
            status == 400 && text(&problem["detail"]).contains(cause),
            "{cause}: {problem}"
        );
    }
    for (name, value) in [
        ("data_base64", "!"),
        ("type", "weirgate.record.create"),
        ("id", ""),
    ] {
        let mut bad = event(2, "t");
        bad[name] = json!(value);
        assert_eq!(
            call(&server, "POST /events", json!([event(1, "t"), bad]))
                .await
                .0,
            400
        );
    }
    assert_eq!(
        succeed(&server, "POST /events", "[]").await,
        json!({"results": []})
    );
    assert_eq!(
        succeed(&server, "GET /events", "").await["items"],
        json!([])
    );
}

#[tokio::test]
async fn an_idempotency_key_covers_the_attributes_in_headers() {
    let server = Server::start();
    let keyed = async |id| binary(&server, &[("ce-id", id), ("idempotency-key", "k")], b"").await;
    let first = (
        200,
        json!({"results": [{"position": 1, "duplicate": false}]}),
    );
    assert_eq!(keyed("1").await, first);
    assert_eq!(keyed("1").await, first);
    assert_ne!(keyed("2").await.0, 200);
}

#[tokio::test]
async fn the_log_is_read_by_position_time_type_and_class_in_bounded_pages() {
    let server = Server::on(&fresh_database());
    let batch = json!([
        event(1, "order.paid"),
        event(2, "other"),
        event(1, "order.paid")
    ]);
    let answer = succeed(&server, "POST /events", batch).await;
    assert_eq!(
        answer["results"][2],
        json!({"position": 1, "duplicate": true})
    );
    succeed(&server, "PUT /records/incident/1", json!({"fields": {}})).await;
    for (filter, positions) in [
        ("--from 2", json!(["2", "3"])),
        ("--type order.*", json!(["1"])),
        ("--type weirgate.record.*", json!(["3"])),
        ("--class incident", json!(["3"])),
        ("--since 1h --limit 2", json!(["1", "2"])),
        ("--since 2999-01-01T00:00:00Z", json!([])),
    ] {
        let page = server.shell.json(&format!("events list {filter}"));
        assert_eq!(column(&page, "position"), positions, "{filter}");
    }
    for id in 4..=6 {
        let mut large = event(id, "large");
        large["data"] = json!("x".repeat(3 << 20));
        succeed(&server, "POST /events", large).await;
    }
    let pages = pages(&server, "GET /events?from=4").await;
    let ids = Value::from_iter(pages.iter().map(|page| column(page, "id")));
    assert_eq!(ids, json!([["4", "5"], ["6"]]));
}

#[test]
fn commands_and_schedules_publish() {
    let server = Server::start();
    let shell = &server.shell;
    let paid = r#"publish order.paid '{"total": 1.10}' --id 7 --subject o-1"#;
    shell.run(paid).exits(0, "Published event 1.");
    shell.run(paid).exits(0, "Published nothing");
    shell.run("events show 1").exits(0, r#"{"total": 1.10}"#);
    shell
        .feed("publish t --full", "{}\n{\"Total\": 1}")
        .exits(1, "nothing was sent: standard input, line 2");
    shell
        .feed("publish t", "1\n\n1\n")
        .exits(0, "Published 2 events.");
    shell.write("s.toml", "[schedules.day]\ncron = '0 0 1 1 *'\naction = { publish = 'day.ended', payload = 5, key = 'eu' }");
    shell.json("apply s.toml");
    shell.json("schedules run day");
    let event = shell.json("events show 4");
    assert_eq!(
        json!([
            event["type"],
            event["source"],
            event["subject"],
            event["data"]
        ]),
        json!(["day.ended", "schedule:day", "eu", 5])
    );
    shell.run("events list").exits(0, "order.paid");
    shell.run("events show 5").exits(1, "no event 5");
}
