//! Records, their links and their history.

use serde_json::{Value, json};

use crate::cli::column;
use crate::raw::{call, request, send, succeed};
use crate::support::{Server, TOKEN, fresh_database, text};

/// The pages of a list, to its end. The route has a query.
pub async fn pages(server: &Server, route: &str) -> Vec<Value> {
    let mut pages = vec![succeed(server, route, "").await];
    while let Some(next) = pages.last().unwrap()["next"].as_str() {
        pages.push(succeed(server, &format!("{route}&cursor={next}"), "").await);
    }
    pages
}

async fn lives_and_dies(server: Server) {
    let path = "/records/incident/a%2Fb%20%25%3F%C3%A9";
    let write = async |method, body: Value| call(&server, &format!("{method} {path}"), body).await;
    let written = |version, changed| (200, json!({"version": version, "changed": changed}));
    let large = "x".repeat(5000);
    let first = json!({"fields": {"a": 1, "b": large}, "source": "portal"});
    assert_eq!(write("PATCH", first.clone()).await.0, 404);
    assert_eq!(write("PUT", first.clone()).await, written(1, true));
    assert_eq!(write("PUT", first).await, written(1, false));
    let (status, problem) = write("PATCH", json!({"fields": {}, "version": 7})).await;
    assert_eq!((status, text(&problem["code"])), (409, "VERSION_CONFLICT"));
    assert_eq!(write("PUT", json!({"fields": [1]})).await.0, 400);
    let patch = json!({"fields": {"a": null, "c": 3}, "version": 1});
    assert_eq!(write("PATCH", patch).await, written(2, true));
    let record = succeed(&server, &format!("GET {path}"), "").await;
    assert_eq!(
        json!([record["id"], record["fields"]]),
        json!(["a/b %?é", {"b": large, "c": 3}])
    );
    assert_eq!(
        call(&server, &format!("DELETE {path}?version=1"), "")
            .await
            .0,
        409
    );
    assert_eq!(write("DELETE", json!({})).await, written(3, true));
    assert_eq!(call(&server, &format!("GET {path}"), "").await.0, 404);

    let history = pages(&server, &format!("GET {path}/history?limit=2")).await;
    let changes = Value::from_iter(history.iter().map(|page| column(page, "change")));
    assert_eq!(changes, json!([["delete", "update"], ["create"]]));
    let update = &history[0]["items"][1];
    assert_eq!(update["before"], json!({"a": 1, "b": large}));
    assert_eq!(update["after"], record["fields"]);
    assert_eq!(history[1]["items"][0]["source"], "portal");
}

#[tokio::test]
async fn a_record_is_written_read_and_deleted_on_sqlite() {
    lives_and_dies(Server::start()).await;
}

#[tokio::test]
async fn a_record_is_written_read_and_deleted_on_postgres() {
    lives_and_dies(Server::on(&fresh_database())).await;
}

#[tokio::test]
async fn writes_are_all_or_nothing_and_a_resend_is_answered_as_the_first() {
    let server = Server::start();
    let good = json!({"class": "c", "id": "1", "fields": {}, "version": 0});
    let writes = json!({"writes": [good, {"class": "c", "id": "2", "delete": true}]});
    assert_eq!(call(&server, "POST /records", writes).await.0, 404);
    assert_eq!(call(&server, "GET /records/c/1", "").await.0, 404);
    let keyed = |route, key, body: Value| {
        let request = request(&server.url, route, body).bearer_auth(TOKEN);
        send(request.header("Idempotency-Key", key))
    };
    for _ in 0..2 {
        let answer = keyed("POST /records", "a", json!({"writes": [good]})).await;
        assert_eq!(
            answer.1,
            json!({"results": [{"version": 1, "changed": true}]})
        );
    }
    assert_eq!(
        keyed("PATCH /records/c/1", "b", json!({"fields": {}}))
            .await
            .0,
        200
    );
    assert_ne!(
        keyed("PUT /records/c/1", "b", json!({"fields": {}}))
            .await
            .0,
        200
    );
}

#[tokio::test]
async fn a_list_leaves_out_deleted_records_and_looks_at_only_so_many() {
    let server = Server::start();
    let all = |change: &str, value: Value| {
        let write = |n| json!({"class": "c", "id": format!("{n:05}"), change: value});
        json!({"writes": Vec::from_iter((0..10_000).map(write))})
    };
    succeed(&server, "POST /records", all("fields", json!({}))).await;
    succeed(&server, "POST /records", all("delete", json!(true))).await;
    for name in ["c/x", "c/y", "c/z", "cc/other"] {
        succeed(
            &server,
            &format!("PUT /records/{name}"),
            json!({"fields": {}}),
        )
        .await;
    }
    let pages = pages(&server, "GET /records/c?limit=2").await;
    let ids = Value::from_iter(pages.iter().map(|page| column(page, "id")));
    assert_eq!(ids, json!([[], ["x", "y"], ["z"]]));
}

#[tokio::test]
async fn commands_change_link_and_show_records() {
    let server = Server::on(&fresh_database());
    let shell = &server.shell;
    for record in ["user u1", "team t1", "incident 1", "incident 2"] {
        shell
            .run(&format!(
                "records put {record} '{{\"n\": 1}}' --if-version 0"
            ))
            .exits(0, "version 1");
    }
    shell
        .run("records put user u1 {} --if-version 0")
        .exits(1, "has version 1");
    shell
        .run(r#"records patch incident 1 '{"n": "\u001b[2J"}'"#)
        .exits(0, "version 2");
    for link in [
        "incident 1 assignee user u1",
        "incident 2 assignee user u1",
        "user u1 member team t1",
    ] {
        shell
            .run(&format!("records link {link}"))
            .exits(0, "Linked");
    }
    shell
        .run("records link user u1 member team t2")
        .exits(1, "no record team/t2");
    let pages = pages(&server, "GET /records/user/u1/links?limit=1").await;
    let ids = Value::from_iter(pages.iter().map(|page| column(page, "id")));
    assert_eq!(ids, json!([["t1"], ["1"], ["2"]]));
    let links = |filter| {
        column(
            &shell.json(&format!("records links user u1 {filter}")),
            "id",
        )
    };
    assert_eq!(links("--direction out"), json!(["t1"]));
    shell
        .run("records unlink incident 2 assignee user u1")
        .exits(0, "Unlinked");
    assert_eq!(links("--type assignee"), json!(["1"]));

    let history = shell
        .run("records history incident 1")
        .exits(0, "assignee user/u1");
    history.exits(0, r#"n: 1 -> "\u001b[2J""#);
    shell.run("records delete incident 1").exits(2, "--yes");
    shell.run("records show incident 1").exits(0, "Version  2");
    shell
        .run("records delete incident 1 --yes")
        .exits(0, "Deleted record incident/1");
    assert_eq!(
        column(&shell.json("records list incident"), "id"),
        json!(["2"])
    );
    shell.until("records links user u1 --direction in", |page| {
        page["items"] == json!([])
    });
}
