//! Pauses, limits and definitions, from the command line.

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::raw::{call, succeed};
use crate::support::{Server, example, fresh_database, text};

fn is_held(server: &Server, namespace: &str) -> bool {
    server
        .shell
        .json(&format!("enqueue q 1 --namespace {namespace}"));
    let lease = call(
        server,
        &format!("POST /queues/q/leases?namespace={namespace}"),
        r#"{"max": 100}"#,
    );
    let (status, leased) =
        tokio::task::block_in_place(|| tokio::runtime::Handle::current().block_on(lease));
    assert_eq!(status, 200, "{leased}");
    leased["jobs"] == json!([])
}

async fn pauses_outlast_a_crash_and_cover_what_they_name(mut server: Server) {
    server.shell.json("namespaces create other");
    server
        .shell
        .run("pause queue q --reason 'relay is down' --until +2h")
        .exits(0, "There was no queue q until now");
    server.kill();
    server.restart();
    let pause = &server.shell.json("pauses")["items"][0];
    assert_eq!(
        (
            text(&pause["by"]),
            text(&pause["reason"]),
            pause["until"].is_string()
        ),
        ("admin", "relay is down", true)
    );
    assert_eq!(
        ["default", "other"].map(|namespace| is_held(&server, namespace)),
        [true, false]
    );
    server
        .shell
        .run("resume queue q")
        .exits(0, "Resumed queue q.");
    server
        .shell
        .run("resume queue q")
        .exits(0, "There was no pause of queue q.");

    server.shell.json("pause namespace other");
    assert_eq!(
        ["default", "other"].map(|namespace| is_held(&server, namespace)),
        [false, true]
    );
    server.shell.json("resume namespace --namespace other");

    server.shell.json("pause everything");
    assert!(is_held(&server, "default"));
    server.kill();
    server.restart();
    server.shell.json("namespaces create later");
    assert_eq!(
        ["default", "other", "later"].map(|namespace| is_held(&server, namespace)),
        [true; 3]
    );
    server.shell.json("resume everything");
    assert_eq!(
        ["default", "other", "later"].map(|namespace| is_held(&server, namespace)),
        [false; 3]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn pauses_on_sqlite() {
    pauses_outlast_a_crash_and_cover_what_they_name(Server::start()).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn pauses_on_postgres() {
    pauses_outlast_a_crash_and_cover_what_they_name(Server::on(&fresh_database())).await;
}

#[test]
fn a_server_that_starts_paused_fires_no_timer_that_came_due_while_it_was_down() {
    let mut server = Server::start();
    let model = std::fs::read_to_string(example("order.bpmn")).unwrap();
    server
        .shell
        .write("order.bpmn", model.replace("PT10M", "PT2S"));
    server.shell.json("apply order.bpmn");
    let id = server
        .shell
        .json(r#"start order --vars '{"orderId": "A", "total": 900}'"#)["id"]
        .clone();
    server.kill();
    std::thread::sleep(std::time::Duration::from_secs(2));

    server.options = "--start-paused".into();
    server.restart();
    // A commit, so that any firing before it would be stored too.
    server.shell.json("enqueue q 1");
    let show = format!("instances show {}", text(&id));
    assert_eq!(server.shell.json(&show)["state"], "active");
    server.shell.json("resume everything");
    server
        .shell
        .until(&show, |instance| instance["state"] == "completed");
}

#[test]
fn a_pause_needs_a_name_that_exists() {
    let server = Server::start();
    server
        .shell
        .run("pause process nope")
        .exits(1, r#"there is no process "nope""#);
    server.shell.run("pause queue").exits(2, "name the queue");
    server
        .shell
        .run("pause mail")
        .exits(2, "possible values: queue");
    server
        .shell
        .run("pause queue q --until tomorrow")
        .exits(2, "such as 02:00");
}

#[test]
fn apply_asks_before_it_undoes_a_live_edit() {
    let server = Server::start();
    let shell = &server.shell;
    shell.write(
        "queues.toml",
        "[queues.mail]\ncapacity = 10\n[queues.sms]\n",
    );
    shell.json("apply queues.toml");
    shell
        .run("queues set mail capasity=2")
        .exits(1, "did you mean `capacity`?");
    assert_eq!(
        shell.json("queues set mail capacity=2 rate=5/m")["settings"]["rate"],
        "5/1m"
    );
    shell.json("queues set mail rate=default");

    shell.run("apply queues.toml --dry-run").exits(
        0,
        "would undo a live edit: capacity: 2 -> 10 (last edited by admin",
    );
    shell
        .run("apply queues.toml")
        .exits(2, "add --yes to undo 1 live edit");
    assert_eq!(shell.json("queues show mail")["settings"]["capacity"], 2);
    shell.json("apply queues.toml --yes");

    let history = shell.json("audit list --kind queue --name mail");
    let files: Vec<_> = history["items"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["file"].clone())
        .collect();
    assert_eq!(
        files,
        [
            json!("queues.toml"),
            Value::Null,
            Value::Null,
            json!("queues.toml")
        ]
    );
}

#[test]
fn an_export_applies_to_another_server_and_changes_nothing_on_its_own() {
    let (server, other) = (Server::start(), Server::start());
    let definitions = r#"
        [queues."Grüße an \"alle\""]
        order = "key"
        rate = "100/1m"
        [queues.gone]
        [blackouts.night]
        queues = ["mail"]
        weekly = { from = "Sat 22:00", to = "Sun 02:00" }
        periods = [{ from = "2030-12-24", to = "2030-12-27" }]
        zone = "Europe/Berlin""#;
    server.shell.write("in.toml", definitions);
    server.shell.json("apply in.toml");
    server
        .shell
        .run("queues delete gone --yes")
        .exits(0, "Deleted");
    let exported = server
        .shell
        .run("export")
        .exits(0, "[blackouts.night]")
        .stdout;
    assert!(!exported.contains("gone"));

    for (server, change) in [(&server, "unchanged"), (&other, "created")] {
        server.shell.write("out.toml", &exported);
        let applied = server.shell.json("apply out.toml");
        assert_eq!(
            applied["items"]
                .as_array()
                .unwrap()
                .iter()
                .map(|item| &item["change"])
                .collect::<Vec<_>>(),
            [change; 2]
        );
        assert_eq!(server.shell.run("export").stdout, exported);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_full_queue_tells_producers_to_come_back() {
    let server = Server::start();
    succeed(&server, "PUT /queues/q", json!({ "max_depth": 1 })).await;
    server.shell.json("enqueue q 1");
    let (status, problem) = call(
        &server,
        "POST /queues/q/jobs",
        json!({ "jobs": [{ "payload": 2 }] }),
    )
    .await;
    assert_eq!(
        (status, text(&problem["code"]), &problem["retryable"]),
        (429, "QUEUE_FULL", &json!(true))
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_delay_a_lease_and_a_timer_can_be_cut_short() {
    let server = Server::start();
    let job = server.shell.json("enqueue q 1 --delay 1h")["ids"][0].clone();
    server.shell.json(&format!("jobs run-now {}", text(&job)));
    assert_eq!(
        succeed(&server, "POST /queues/q/leases", r#"{"max": 1}"#).await["jobs"][0]["id"],
        job
    );
    server
        .shell
        .json(&format!("jobs release {} --yes", text(&job)));
    assert_eq!(
        server.shell.json(&format!("jobs show {}", text(&job)))["state"],
        "waiting"
    );

    server.shell.copy_example("order.bpmn");
    server.shell.json("apply order.bpmn");
    let instance = server
        .shell
        .json(r#"start order --vars '{"orderId": "A", "total": 900}'"#)["id"]
        .clone();
    server
        .shell
        .json(&format!("instances fire {} overdue", text(&instance)));
    assert_eq!(
        server
            .shell
            .json(&format!("instances show {}", text(&instance)))["state"],
        "completed"
    );
}

#[test]
fn a_watched_list_follows_the_queue() {
    let server = Server::start();
    server.shell.json("enqueue q 1");
    server.shell.run("queues list").exits(0, "no_worker");
    let mut watch = server.shell.spawn("queues list --watch --json");
    let mut waiting =
        || watch.line().parse::<Value>().unwrap()["items"][0]["counts"]["waiting"].clone();
    assert_eq!(waiting(), 1);
    server.shell.json("enqueue q 2");
    while waiting() != 2 {}
    assert!(watch.stop(Signal::INT).success());
}
