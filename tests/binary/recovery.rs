//! Finding faults and recovering them in bulk, as an operator does it.

use std::process::Command;

use serde_json::{Value, json};

use crate::raw::{call, succeed};
use crate::support::{Ran, Server, Shell, fresh_database, text};

#[test]
fn the_guide_leads_from_the_outage_to_the_last_order() {
    let guide = include_str!("../../docs/recovery.md");
    let blocks = guide
        .split("```sh\n")
        .skip(1)
        .map(|rest| rest.split_once("```").unwrap().0);
    let mut lines = blocks
        .flat_map(str::lines)
        .map(|line| line.strip_prefix("weirgate ").unwrap());
    let mut shell = Shell::new();
    let mut demo = shell.spawn(&format!("{} --listen 127.0.0.1:0", lines.next().unwrap()));
    shell.env.push(("WEIRGATE_URL", demo.listening()));
    let tour = std::iter::repeat_with(|| demo.line()).find(|line| line.starts_with("  "));
    let mut pasted = Command::new("/bin/sh");
    let groups = Ran::of(
        pasted
            .args(["-c", &tour.unwrap()])
            .env("XDG_STATE_HOME", shell.home.path()),
    );
    for shown in guide.lines().filter(|line| line.contains('█')) {
        let (count, cause) = (&shown[..4], shown.split_once('█').unwrap().1);
        let is_it = |line: &str| line.starts_with(count) && line.ends_with(cause);
        assert!(groups.stdout.lines().any(is_it), "{groups:#?}");
    }

    for line in lines {
        shell.run(line).exits(0, "");
    }
    let counts = json!({"completed": 399, "cancelled": 1});
    shell.until("processes show order", |order| {
        ["completed", "cancelled"]
            .iter()
            .all(|state| order["counts"][state] == counts[state])
    });
    assert_eq!(shell.json("faults groups")["total"], 0);
    let now = shell.json("recoveries show now");
    assert_eq!(
        [&now["total"], &now["done"], &now["failed_again"]],
        [297, 297, 0]
    );
}

/// Fails every job that is ready, for good.
async fn fail(server: &Server, code: &str, message: &str) -> usize {
    let leased = succeed(
        server,
        "POST /queues/mail/leases",
        json!({"max": 1000, "worker": "ann"}),
    )
    .await;
    let error = json!({"code": code, "message": message, "retry": false});
    let result = |job: &Value| json!({"id": job["id"], "token": job["token"], "error": error});
    let results: Vec<_> = leased["jobs"]
        .as_array()
        .unwrap()
        .iter()
        .map(result)
        .collect();
    succeed(server, "POST /jobs/results", json!({"results": results})).await;
    results.len()
}

async fn add_faults(server: &Server, count: usize, code: &str, message: &str) {
    let jobs = vec![json!({"payload": 1}); count];
    succeed(server, "POST /queues/mail/jobs", json!({"jobs": jobs})).await;
    fail(server, code, message).await;
}

#[tokio::test]
async fn a_recovery_survives_a_kill_and_retries_each_fault_once() {
    for store in ["data".into(), fresh_database()] {
        let mut server = Server::on(&store);
        add_faults(&server, 50, "DOWN", "down").await;
        add_faults(&server, 3, "OTHER", "other").await;
        let new = json!({"filter": {"code": "DOWN"}, "action": "retry", "rate": "5/1h", "batch": 5, "self_pause": false});
        let id = text(&succeed(&server, "POST /recoveries", new).await["id"]).to_owned();
        let show = format!("recoveries show {id}");
        server.shell.until(&show, |recovery| recovery["done"] == 5);
        assert_eq!(fail(&server, "DOWN", "down").await, 5);
        server.kill();
        server.restart();
        assert_eq!(server.shell.json(&show)["remaining"], 45);
        server
            .shell
            .json(&format!("recoveries pace {id} --unpaced"));
        assert_eq!(
            server.shell.json(&format!("recoveries watch {id}"))["state"],
            "finished"
        );
        assert_eq!(fail(&server, "DOWN", "down").await, 45);
        assert_eq!(server.shell.json(&show)["failed_again"], 50);
        let groups = succeed(&server, "GET /faults/groups?by=code", "").await;
        let counts = groups["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|group| json!([group["value"], group["count"]]));
        assert_eq!(
            Value::from_iter(counts),
            json!([["DOWN", 50], ["OTHER", 3]])
        );
        let items = server
            .shell
            .json(&format!("recoveries items {id} --cursor 48"));
        assert_eq!(items["items"][1]["outcome"], "failed_again");
    }
}

#[tokio::test]
async fn a_bad_filter_never_means_everything() {
    let server = Server::start();
    add_faults(&server, 2, "DOWN", "down").await;
    server.shell.json("searches save faults all");
    server.shell.json("searches save faults down --code DOWN");
    for (route, body, cause) in [
        (
            "POST /recoveries",
            json!({"filter": {"cod": "DOWN"}}),
            "`code`",
        ),
        (
            "POST /recoveries",
            json!({"filter": {"code": null}}),
            "the filter is empty",
        ),
        (
            "POST /recoveries",
            json!({"filter": {"search": "all"}}),
            "the filter is empty",
        ),
        (
            "POST /recoveries",
            json!({"filter": {"search": "gone"}}),
            "no search \"gone\"",
        ),
        (
            "POST /recoveries",
            json!({"filter": {"search": "down", "code": "X"}}),
            "has code = \"DOWN\" already",
        ),
        ("GET /faults?quue=mail", json!({}), "`queue`"),
        ("GET /faults?since=yesterday", json!({}), "neither a time"),
        ("GET /faults/groups?by=cod", json!({}), "`code`"),
    ] {
        let (status, problem) = call(&server, route, body).await;
        assert!(
            status / 100 == 4 && text(&problem["detail"]).contains(cause),
            "{route}: {problem}"
        );
    }
    server
        .shell
        .run("recover --all --until 2020-01-01T00:00:00Z --dry-run")
        .exits(1, "has passed");
    server.shell.run("abort --yes").exits(2, "--all");
    server
        .shell
        .run("abort --all")
        .exits(2, "add --yes to abort 2 faults");
    assert_eq!(server.shell.json("faults groups")["total"], 2);
}

#[tokio::test]
async fn a_preview_warns_of_what_is_in_the_way() {
    let server = Server::start();
    add_faults(&server, 6, "DOWN", "down").await;
    let night =
        json!({"queues": ["mail"], "from": "2099-01-01T00:01:00Z", "to": "2099-01-01T01:00:00Z"});
    succeed(&server, "PUT /blackouts/night", night).await;
    server.shell.json("pause queue mail");
    let preview = server.shell.json("recover --all --rate 2/1m --at 2099-01-01T00:00:00Z --until 2099-01-01T00:02:00Z --dry-run");
    let codes = preview["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|warning| text(&warning["code"]));
    assert_eq!(Vec::from_iter(codes), ["paused", "blackout", "until"]);
    assert_eq!(
        (&preview["total"], text(&preview["finishes"])),
        (&json!(6), "2099-01-01T00:02:30Z")
    );
    assert_eq!(server.shell.json("recoveries list")["items"], json!([]));
}

#[tokio::test]
async fn a_huge_message_is_recorded_and_an_export_keeps_text_as_text() {
    let server = Server::start();
    add_faults(
        &server,
        1,
        "=HYPERLINK(\"x\")",
        &"+1, \"é\"\n".repeat(1 << 20),
    )
    .await;
    let exported = server.shell.run("faults list --csv").exits(0, "").stdout;
    let mut csv = csv::Reader::from_reader(exported.as_bytes());
    let faults: Vec<std::collections::BTreeMap<String, String>> =
        csv.deserialize().map(Result::unwrap).collect();
    assert_eq!(
        (faults.len(), &*faults[0]["code"]),
        (1, "'=HYPERLINK(\"x\")")
    );
    assert!(
        faults[0]["message"].starts_with("'+1, \"é\"\n'+1") && faults[0]["message"].len() < 20_000
    );
}
