//! Linked changes and reminders, on the real server.

use serde_json::{Value, json};

use crate::raw::succeed;
use crate::support::{Server, TOKEN, fresh_database};

fn apply(server: &Server, definitions: &str) {
    server.shell.write("definitions.toml", definitions);
    server.shell.json("apply definitions.toml");
}

async fn put(server: &Server, record: &str, fields: Value) {
    let route = format!("PUT /records/{record}");
    succeed(server, &route, json!({"fields": fields})).await;
}

fn await_jobs(server: &Server, queue: &str, least: u64) -> u64 {
    let waiting = |queue: &Value| queue["counts"]["waiting"].as_u64().unwrap();
    let command = format!("queues show {queue}");
    waiting(
        &server
            .shell
            .until(&command, |queue| waiting(queue) >= least),
    )
}

#[tokio::test(flavor = "multi_thread")]
async fn a_users_update_reaches_10_000_incidents_exactly_once_across_a_kill_and_is_reported() {
    let mut server = Server::on(&fresh_database());
    let definitions = "queues.seen = {}\n[subscriptions.updates]\nrecords = 'incident'\non = ['update']\n\
                       action = { enqueue = 'seen', payload = '{{record.id}}' }";
    apply(&server, definitions);
    put(&server, "user/bob", json!({"phone": 1})).await;
    let links = json!({"assignee": [{"class": "user", "id": "bob"}]});
    let incident =
        |id: &u32| json!({"class": "incident", "id": id.to_string(), "fields": {}, "links": links});
    for ids in Vec::from_iter(0..10_000).chunks(1000) {
        let writes = Vec::from_iter(ids.iter().map(incident));
        succeed(&server, "POST /records", json!({"writes": writes})).await;
    }
    put(&server, "user/bob", json!({"phone": 2})).await;
    apply(&server, "links.assignee.propagate = true");
    put(&server, "user/bob", json!({"phone": 3})).await;
    server.kill();
    server.restart();

    let shell = &server.shell;
    let kind = shell.until("links show assignee", |kind| kind["pending"] == 0);
    assert_eq!(
        (&kind["updates"], &kind["events"]),
        (&json!(1), &json!(10_000))
    );
    assert_eq!(await_jobs(&server, "seen", 10_000), 10_000);
    shell.run("links list").exits(0, "10000");
    shell.run("export").exits(0, "[links.assignee]");
    let found = "made 10000 events of one update of user/bob";
    shell.run("why assignee").exits(0, found);
    assert!(
        shell
            .run("doctor --json")
            .json()
            .to_string()
            .contains(found)
    );
    let client = crate::raw::client();
    let scrape = client.get(format!("{}/metrics", server.url));
    let metrics = scrape.bearer_auth(TOKEN).send().await.unwrap();
    let series = r#"weirgate_link_events_total{namespace="default",link="assignee"} 10000"#;
    assert!(metrics.text().await.unwrap().contains(series));
    shell.json("links delete assignee --yes");
    shell.run("links show assignee").exits(1, "assignee");
}

#[tokio::test]
async fn a_reminder_acts_on_a_record_that_is_older_than_it() {
    let server = Server::start();
    put(&server, "incident/1", json!({"open": true})).await;
    put(&server, "incident/2", json!({"open": false})).await;
    let definitions = "queues.nag = {}\n[subscriptions.nag]\nrecords = 'incident'\nevery = '1h'\n\
                       when = 'after.open'\naction = { enqueue = 'nag' }";
    apply(&server, definitions);
    assert_eq!(await_jobs(&server, "nag", 1), 1);
    let shell = &server.shell;
    shell
        .run("subscriptions show nag")
        .exits(0, "next round begins at");
    shell
        .run("subscriptions test nag")
        .exits(1, "it is a reminder");
    shell.json("subscriptions disable nag");
    shell.json("subscriptions enable nag");
}
