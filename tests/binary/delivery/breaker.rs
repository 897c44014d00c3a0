use serde_json::json;

use super::*;

const BREAKER: &str = "breaker = { failures = 2, within = '1h', probe = '1h' }";

/// Two jobs fail at the target, and are faulted.
fn trip(server: &Server, target: &Target, queue: &str) {
    for _ in 0..2 {
        let id = enqueue(server, &format!("{queue} 1"));
        target.next().answer("503 Busy", "");
        job_once(server, &id, "faulted");
    }
}

#[test]
fn an_open_breaker_stops_a_pushed_queue_shows_everywhere_and_closes_by_hand() {
    let (mut server, target) = (Server::start(), Target::new());
    let url = &target.url;
    apply(
        &server,
        &format!("[queues.q]\npush.url = {url:?}\nattempts = 1\n{BREAKER}"),
    );
    trip(&server, &target, "q");
    let id = enqueue(&server, "q 1");
    server.kill();
    server.restart();

    let shell = &server.shell;
    assert_eq!(reasons(&server, "q"), ["breaker", "faulted"]);
    shell
        .run("queues show q")
        .exits(0, "open (2 failures within 1h");
    shell.run("doctor").exits(1, "CRITICAL [breaker] queue q");
    shell
        .run("recover --queue q --dry-run")
        .exits(0, "the breaker of queue q is open");
    let host = url.split('/').nth(2).unwrap();
    assert_eq!(shell.json("faults list")["items"][0]["target"], host);
    assert!(target.has_no_call());

    shell
        .run("queues close-breaker q --reason mended")
        .exits(0, "closed");
    target.next().answer("200 OK", "");
    job_once(&server, &id, "completed");
    let entry = &shell.json("audit list --kind queue --name q")["items"][0];
    assert_eq!(
        (&entry["action"], &entry["details"]),
        (&json!("breaker closed"), &json!(["mended"]))
    );
}

#[test]
fn a_paced_recovery_feeds_a_channels_breaker_one_probe_and_waits_for_it_to_close() {
    let (server, target) = (Server::start(), Target::new());
    let (url, breaker) = (
        &target.url,
        BREAKER.replace("probe = '1h'", "probe = '50ms'"),
    );
    apply(
        &server,
        &format!(
            "[channels.c]\nwebhook = {url:?}\n[queues.'channel:c']\nattempts = 1\nbackoff = '0s'\n{breaker}"
        ),
    );
    trip(&server, &target, "channel:c");
    let shell = &server.shell;
    shell.json("recover --queue channel:c --rate 10/1s --batch 1 --name back --yes --no-wait");
    let probe = target.next();
    let recovery = shell.until("recoveries show back", |it| it["note"].is_string());
    assert!(
        recovery["done"] == 1 && text(&recovery["note"]).contains("breaker"),
        "{recovery}"
    );

    probe.answer("200 OK", "");
    target.next().answer("200 OK", "");
    shell.until("queues show channel:c", |queue| {
        queue["counts"]["completed"] == 2
    });
}
