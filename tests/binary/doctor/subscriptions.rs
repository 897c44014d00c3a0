//! Subscriptions that lag, and the commands that move their watermarks.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde_json::json;
use weirgate_client::Client;

use super::metrics::{scrape, value};
use super::{apply, finding, follow, healthy, remedy, says, until};
use crate::support::{PATIENCE, Server, Shell, TOKEN};

const LARGE: &str = r#"
[subscriptions.large]
records = "incident"
when = 'after.total > 100'
action = { enqueue = "review", payload = "{{record.id}} costs {{after.total}}" }
"#;

/// Each has its id as its total.
async fn write(client: &Client, ids: Range<u32>) {
    let write =
        |id: u32| json!({"class": "incident", "id": id.to_string(), "fields": {"total": id}});
    let writes = json!({"writes": Vec::from_iter(ids.map(write))}).to_string();
    client
        .write_records(&serde_json::from_str(&writes).unwrap())
        .await
        .unwrap();
}

fn acted_on(shell: &Shell, matches: u64) {
    let shown = shell.until("subscriptions show large", |it| it["lag"]["events"] == 0);
    assert_eq!(shown["matches"], matches);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_batch_below_the_arrivals_never_catches_up_until_the_remedy_is_followed() {
    let server = Server::start();
    let (shell, client) = (&server.shell, server.client());
    let rule = "records = 'incident'\nbatch = 20\ninterval = '1s'\naction = { message = 'seen' }";
    apply(shell, &format!("[subscriptions.large]\n{rule}"));
    static IS_OVER: AtomicBool = AtomicBool::new(false);
    // It makes up for each delay, so that 30 a second arrive on a busy machine too.
    let writer = tokio::spawn(async move {
        let (began, mut written) = (Instant::now(), 0);
        while !IS_OVER.load(Relaxed) && began.elapsed() < 2 * PATIENCE {
            tokio::time::sleep(Duration::from_millis(100)).await;
            let due = (began.elapsed().as_secs_f64() * 30.0) as u32;
            write(&client, written..due).await;
            written = due;
        }
        written
    });
    let found = finding(shell, "never_catches_up");
    says(
        &found["detail"],
        "never catch up: it may act on 20 events every 1s",
    );
    says(&found["evidence"], "behind, at watermark");
    assert!(remedy(&found).starts_with("subscriptions set large batch="));
    shell
        .run("subscriptions list --min-lag 1s")
        .exits(0, "never");
    follow(shell, &found);
    until(shell, |all| {
        all.iter().all(|found| found["severity"] == "notice")
    });
    IS_OVER.store(true, Relaxed);
    acted_on(shell, writer.await.unwrap().into());
    healthy(shell);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_disabled_subscription_shows_everywhere_and_its_backlog_needs_a_decision() {
    let server = Server::start();
    let (shell, client) = (&server.shell, server.client());
    apply(
        shell,
        &format!("{LARGE}[alerts.late]\nbehind = 5\nclear_after = '0'"),
    );
    shell.json("subscriptions disable large --reason import");
    write(&client, 96..106).await;

    says(&shell.json("why large"), "10 events and");
    let firing = shell.until("alerts show late", |alert| alert["firing"][0].is_object());
    says(&firing, "subscription large is 10 events");
    let (_, metrics) = scrape(&server, TOKEN).await;
    assert_eq!(
        value(
            &metrics,
            "subscription_lag_events",
            ",subscription=\"large\""
        ),
        10.0
    );
    shell
        .run("subscriptions list --name other")
        .exits(0, "No subscriptions");

    shell
        .run("subscriptions enable large")
        .exits(2, "10 events, with 5 matching");
    let refusal = client
        .enable_subscription("large", &Default::default())
        .await;
    assert!(
        refusal
            .unwrap_err()
            .to_string()
            .contains("10 events behind")
    );
    follow(shell, &finding(shell, "disabled"));
    acted_on(shell, 5);
    shell.until("alerts show late", |alert| alert["firing"] == json!([]));

    shell.json("subscriptions disable large");
    write(&client, 200..203).await;
    shell
        .run("subscriptions enable large --skip")
        .exits(0, "3 matching");
    write(&client, 300..301).await;
    acted_on(shell, 6);
    says(
        &shell.json("audit list --kind subscription --action disabled"),
        "import",
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn skipping_and_rewinding_are_previewed_and_a_test_acts_on_nothing() {
    let server = Server::start();
    let (shell, client) = (&server.shell, server.client());
    apply(shell, LARGE);
    shell.json("pause subscription large");
    write(&client, 101..9101).await;
    shell
        .run("subscriptions test large")
        .exits(0, r#"would enqueue review: "101 costs 101""#);
    let flags = "subscriptions test --records incident --on create --from 1h --when";
    shell
        .run(&format!("{flags} 'after.total < 111'"))
        .exits(0, "9000 events, with 10 matching");
    shell
        .run(&format!("{flags} 'after.total < <'"))
        .exits(1, "when: ");

    shell
        .run("subscriptions skip large --dry-run")
        .exits(0, "9000 matching");
    shell.run("subscriptions skip large").exits(2, "add --yes");
    shell
        .run("subscriptions skip large --to 9001 --yes")
        .exits(1, "outside the log");
    shell
        .run("subscriptions skip large --to 8998 --yes")
        .exits(0, "2 events behind");
    shell.json("resume subscription large");
    acted_on(shell, 2);
    shell
        .run("subscriptions rewind large --to 8995 --yes")
        .exits(0, "5 matching");
    acted_on(shell, 7);
    says(
        &shell.json("audit list --action skipped"),
        "watermark: 0 -> 8998",
    );
    shell.json("subscriptions delete large --yes");
    shell
        .run("subscriptions show large")
        .exits(1, "no subscription");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_doctor_names_a_full_queue_a_missing_process_costly_criteria_and_open_faults() {
    let server = Server::start();
    let (shell, client) = (&server.shell, server.client());
    let others = r#"
[queues.review]
max_depth = 1
[subscriptions.starts]
records = "incident"
action = { start = "missing" }
[subscriptions.costly]
records = "incident"
when = 'some n in 1000..4000 satisfies n = after.total'
action = { message = "seen" }
[subscriptions.fails]
records = "incident"
when = 'after.total > "1"'
action = { message = "seen" }
"#;
    apply(shell, &format!("{LARGE}{others}"));
    write(&client, 101..104).await;
    for (code, name) in [
        ("max_depth", "large"),
        ("no_target", "starts"),
        ("costly_criteria", "costly"),
        ("subscription_faults", "fails"),
    ] {
        let about = format!("subscription {name}");
        until(shell, |all| {
            all.iter()
                .any(|found| found["code"] == code && found["about"] == about)
        });
        assert_eq!(
            shell.json(&format!("why {name}"))["reasons"][0]["code"],
            code
        );
    }
    shell.json("subscriptions set fails 'when=after.total > 1'");
    let found = finding(shell, "subscription_faults");
    shell.run(&format!("{} --yes", remedy(&found))).exits(0, "");
    shell.until("subscriptions show fails", |it| it["reasons"] == json!([]));
}

#[test]
fn criteria_that_do_not_parse_are_refused_with_their_line() {
    let server = Server::start();
    let shell = &server.shell;
    shell.write("rules.toml", LARGE.replace("> 100", "> > 100"));
    for command in ["check", "apply"] {
        let ran = shell.run(&format!("{command} rules.toml"));
        ran.exits(1, "rules.toml:4:1: subscription large: when: ")
            .exits(1, "column 15");
    }
    shell.run("subscriptions list").exits(0, "No subscriptions");
}
