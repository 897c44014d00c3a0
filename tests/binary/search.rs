//! Searches, the audit trail and retention, from the command line.

use serde_json::{Value, json};

use crate::support::{Server, Shell, fresh_database, text};

pub fn column(shell: &Shell, line: &str, field: &str) -> String {
    let page = shell.json(line);
    let items = page["items"].as_array().unwrap().iter();
    Vec::from_iter(items.map(|item| text(&item[field]))).join(" ")
}

fn with_orders(server: &Server) -> [String; 3] {
    let shell = &server.shell;
    shell.copy_example("order.bpmn");
    let settings = "[processes.order]\ntrace = 'variables'\nindex = ['customerId', 'order.region']";
    shell.write("settings.toml", settings);
    shell.json("apply settings.toml order.bpmn");
    [("A", "north"), ("B", "south"), ("C", "north")].map(|(key, region)| {
        let vars = json!({"total": 1, "customerId": key, "order": {"region": region}});
        shell.json(&format!("start order --business-key {key} --vars '{vars}'"));
        column(shell, &format!("instances list --business-key {key}"), "id")
    })
}

pub async fn fail_payments(server: &Server) {
    let lease = r#"{"max": 10}"#;
    let (_, leased) = crate::raw::call(server, "POST /queues/payment/leases", lease).await;
    let fail = |job: &Value| json!({"id": job["id"], "token": job["token"], "bpmn_error": {"code": "DOWN"}});
    let results = Vec::from_iter(leased["jobs"].as_array().unwrap().iter().map(fail));
    let results = json!({"results": results}).to_string();
    assert_eq!(
        crate::raw::call(server, "POST /jobs/results", &results)
            .await
            .0,
        200
    );
}

async fn work_is_found_and_then_purged(server: Server) {
    let (shell, [a, b, c]) = (&server.shell, with_orders(&server));
    fail_payments(&server).await;
    shell.json(&format!("instances cancel {a} --yes"));
    shell.json("enqueue mail 1 --key B");
    let started = shell.json(&format!("instances show {b}"))["started"].clone();
    shell.json("searches save instances north --variable order.region=north");
    for (filter, keys) in [
        ("--variable order.region=north", "C A"),
        ("--search north --state cancelled", "A"),
        ("--search north --process order --state faulted", "C"),
        ("--variable customerId=nobody", ""),
        ("--state completed", ""),
        (&format!("--since {started}"), "C B"),
        (&format!("--before {started}"), "A"),
    ] {
        let found = column(shell, &format!("instances list {filter}"), "business_key");
        assert_eq!(found, keys, "{filter}");
    }
    shell.json("searches save jobs of-b --business-key B");
    for (filter, queues) in [
        ("--search of-b", "mail payment"),
        ("--variable order.region=north", "payment payment"),
        ("--process order --state aborted --queue payment", "payment"),
        (&format!("--instance {c} --since 1h"), "payment"),
        ("--before 1h", ""),
    ] {
        assert_eq!(
            column(shell, &format!("jobs list {filter}"), "queue"),
            queues,
            "{filter}"
        );
    }
    assert_eq!(
        column(shell, "faults list --variable customerId=B", "instance"),
        b
    );
    assert_eq!(
        shell.json("faults groups --variable order.region=north")["total"],
        1
    );
    for list in ["instances", "jobs", "faults"] {
        let line = format!("{list} list --variable total=1");
        shell
            .run(&line)
            .exits(1, "add it to `index` under [processes.ID]");
    }
    shell
        .run("jobs list --search north")
        .exits(1, "is not a search for jobs");
    assert_eq!(
        crate::raw::call(&server, "GET /instances?proces=order", "")
            .await
            .0,
        400
    );
    shell
        .run(&format!("instances trace {b}"))
        .exits(0, r#"customerId = "B""#);

    shell.json("recover --variable customerId=B --name night --yes");
    shell.until("recoveries show night", |recovery| {
        recovery["state"] == "finished"
    });
    let job = column(shell, &format!("jobs list --instance {b}"), "id");
    for item in [&b, &job] {
        assert_eq!(
            column(shell, &format!("audit list --item {item}"), "name"),
            "night night"
        );
    }
    assert_eq!(
        column(
            shell,
            &format!("audit list --item {a} --since 1h"),
            "action"
        ),
        "cancelled"
    );

    shell.run("processes set order retention=1s").exits(0, "1s");
    shell.until("instances list --state cancelled", |page| {
        page["items"] == json!([])
    });
    assert_eq!(
        column(shell, "instances list --search north", "business_key"),
        "C"
    );
    assert_eq!(shell.json("processes show order")["counts"]["cancelled"], 1);
    shell.run("export").exits(0, "[processes.order]");
}

#[tokio::test(flavor = "multi_thread")]
async fn work_is_found_and_then_purged_on_sqlite() {
    work_is_found_and_then_purged(Server::start()).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn work_is_found_and_then_purged_on_postgres() {
    work_is_found_and_then_purged(Server::on(&fresh_database())).await;
}

#[test]
fn the_audit_trail_has_tokens_namespaces_and_the_pause_of_everything() {
    let server = Server::start();
    let shell = &server.shell;
    let token = shell.json("tokens create ann --role admin");
    let secret = text(&token["secret"]);
    shell.json(&format!("namespaces create other --token {secret}"));
    shell.json("namespaces create other");
    shell.json("pause everything --reason drill");
    shell.json("resume everything");
    shell.json("tokens revoke ann --yes");
    assert_eq!(
        column(shell, "audit list", "action"),
        "revoked resumed paused created created"
    );
    let id = column(shell, "audit list --by ann --kind namespace", "id");
    shell.run(&format!("audit show {id}")).exits(0, "other");
    assert!(!shell.json("audit list").to_string().contains(secret));
}
