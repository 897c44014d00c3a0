//! What the console draws: activity, elements, settings and previews.

use serde_json::{Value, json};

use crate::raw::{call, succeed};
use crate::search::{column, fail_payments};
use crate::support::{Server, TOKEN, fresh_database};

fn sums(activity: &Value) -> [u64; 5] {
    let points = activity["points"].as_array().unwrap();
    let number = |point: &Value, field| point[field as &str].as_u64().unwrap();
    let sum = |field| points.iter().map(|point| number(point, field)).sum();
    let level = |field| number(points.last().unwrap(), field);
    [
        sum("arrived"),
        sum("completed"),
        sum("faulted"),
        level("backlog"),
        level("open_faults"),
    ]
}

async fn numbers_lead_to_their_instances(mut server: Server) {
    let start = |server: &Server, key: &str, total: u32| {
        let vars = json!({"total": total, "orderId": key});
        let line = format!("start order --business-key {key} --vars '{vars}'");
        server.shell.json(&line);
    };
    server.shell.copy_example("order.bpmn");
    server.shell.json("apply order.bpmn");
    start(&server, "A", 1);
    fail_payments(&server).await;
    start(&server, "B", 1_000_000);
    start(&server, "C", 1);
    let model = std::fs::read_to_string(server.shell.path("order.bpmn")).unwrap();
    server.shell.write("order.bpmn", model + "<!-- edited -->");
    server.shell.json("apply order.bpmn");
    start(&server, "D", 1);
    server.kill();
    server.restart();

    let shell = &server.shell;
    let counts = |element, active, faulted| json!({"element": element, "active": active, "faulted": faulted});
    assert_eq!(
        shell.json("processes elements order")["items"],
        json!([counts("approval", 1, 0), counts("charge", 3, 1)])
    );
    assert_eq!(
        shell.json("processes elements order --version 2")["items"],
        json!([counts("charge", 1, 0)])
    );
    shell
        .run("processes elements order --version 3")
        .exits(1, "3 of");
    for (filter, keys) in [
        ("--element charge", "D C A"),
        ("--element charge --limit 2", "D C"),
        ("--element charge --version 1", "C A"),
        ("--element charge --state faulted", "A"),
        ("--element charge --business-key A --limit 1", "A"),
        ("--element approval --state active", "B"),
        ("--element ship", ""),
        ("--version 2", "D"),
    ] {
        let line = format!("instances list --process order {filter}");
        assert_eq!(column(shell, &line, "business_key"), keys, "{filter}");
    }
    shell
        .run("instances list --element charge")
        .exits(1, "give process");

    for (filter, expected) in [
        ("", [3, 0, 1, 2, 1]),
        ("--queue payment --within 30d", [3, 0, 1, 2, 1]),
        ("--process order --within 1h", [4, 0, 1, 4, 1]),
    ] {
        assert_eq!(sums(&shell.json(&format!("activity {filter}"))), expected);
    }
    shell.run("activity").exits(0, "BACKLOG");
    shell.run("activity --within 31d").exits(1, "30d are kept");
    shell.run("activity --subscription none").exits(1, "none");
}

#[tokio::test]
async fn numbers_lead_to_their_instances_on_sqlite() {
    numbers_lead_to_their_instances(Server::start()).await;
}

#[tokio::test]
async fn numbers_lead_to_their_instances_on_postgres() {
    numbers_lead_to_their_instances(Server::on(&fresh_database())).await;
}

#[tokio::test]
async fn settings_and_previews_save_nothing_and_show_no_secret() {
    let server = Server::with("data", "--cache 8MiB");
    let shown = server
        .shell
        .run("config running")
        .exits(0, "# flag --cache");
    assert!(!shown.stdout.contains(TOKEN));

    let mut schedule = json!({"cron": "30 2 * * *", "zone": "Europe/Berlin", "from": "2040-01-01 00:00", "action": {"enqueue": "reports"}});
    let times = &succeed(&server, "POST /schedule-previews", &schedule).await["times"];
    assert_eq!(
        [&times[0], &times[9]],
        ["2040-01-01T01:30:00Z", "2040-01-10T01:30:00Z"]
    );
    let blackout = json!({"weekly": {"from": "Sat 22:00", "to": "Sun 02:00"}});
    let periods = &succeed(&server, "POST /blackout-previews", &blackout).await["periods"];
    assert!(periods[9]["to"].as_str().unwrap().ends_with("T02:00:00Z"));

    schedule["cron"] = "61 * * * *".into();
    let blackout = json!({"from": "2040-01-01 00:00"});
    for (kind, definition) in [("schedule", schedule), ("blackout", blackout)] {
        let refusal = call(&server, &format!("POST /{kind}-previews"), &definition).await;
        assert_eq!(refusal.0, 400);
        assert_eq!(
            refusal,
            call(&server, &format!("PUT /{kind}s/preview"), &definition).await
        );
        assert_eq!(
            server.shell.json(&format!("{kind}s list"))["items"],
            json!([])
        );
    }
}
