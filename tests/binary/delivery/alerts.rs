use serde_json::json;

use super::channels::mailing;
use super::*;
use crate::raw::succeed;
use crate::support::{TOKEN, fresh_database};

/// Makes so many faults in the queue.
async fn fail(server: &Server, queue: &str, count: usize, code: &str, message: &str) {
    let jobs = vec![json!({ "payload": 1 }); count];
    succeed(
        server,
        &format!("POST /queues/{queue}/jobs"),
        json!({ "jobs": jobs }),
    )
    .await;
    fail_the_ready(server, queue, count, code, message).await;
}

async fn fail_the_ready(server: &Server, queue: &str, count: usize, code: &str, message: &str) {
    let route = format!("POST /queues/{queue}/leases");
    let leased = succeed(server, &route, json!({ "max": count, "wait": "10s" })).await;
    let error = json!({ "code": code, "message": message, "retry": false });
    let jobs = leased["jobs"].as_array().unwrap().iter();
    let results: Vec<_> = jobs
        .map(|job| json!({ "id": job["id"], "token": job["token"], "error": error }))
        .collect();
    assert_eq!(results.len(), count);
    succeed(server, "POST /jobs/results", json!({ "results": results })).await;
}

fn notification(target: &Target) -> Value {
    let call = target.next();
    let body = serde_json::from_str(&call.body).unwrap();
    call.answer("200 OK", "");
    body
}

/// The alert comes first, to show that the order in a file does not matter.
fn alerting(server: &Server, rule: &str) -> Target {
    let target = Target::new();
    let channel = format!("[channels.ops]\nwebhook = {:?}", target.url);
    apply(
        server,
        &format!("[alerts.rule]\nnotify = ['ops']\nclear_after = '0s'\n{rule}\n{channel}"),
    );
    target
}

fn findings(server: &Server) -> Vec<String> {
    let checkup: Value = serde_json::from_str(&server.shell.run("doctor --json").stdout).unwrap();
    let findings = checkup["findings"].as_array().unwrap().iter();
    findings
        .map(|finding| text(&finding["code"]).into())
        .collect()
}

async fn get(url: &str) -> String {
    let client = crate::raw::client();
    client
        .get(url)
        .bearer_auth(TOKEN)
        .send()
        .await
        .unwrap()
        .text()
        .await
        .unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn an_alert_on_faults_fires_once_across_a_crash_and_its_link_and_commands_work() {
    for store in ["data".into(), fresh_database()] {
        let mut server = Server::on(&store);
        let rule = "faults = { search = 'mail' }\ncount = 4\nwithin = '1h'\n[searches.mail]\nfaults.queue = 'mail'";
        let target = alerting(&server, rule);
        fail(&server, "sms", 9, "OTHER", "").await;
        fail(&server, "mail", 1, "BAD_ADDRESS", "no such user").await;
        fail(&server, "mail", 3, "DOWN", "no answer in 30 s").await;
        let first = notification(&target);
        assert_eq!(
            first["subject"],
            "Alert rule: 4 faults within 1h in 2 groups; the largest: DOWN"
        );
        // The console's page takes the parameters of the API.
        let link = text(&first["data"]["link"]).replace("/faults?", "/api/v1/faults?");
        let group: Value = serde_json::from_str(&get(&link).await).unwrap();
        assert_eq!(group["items"].as_array().unwrap().len(), 3);
        server.shell.until("channels show ops", |channel| {
            channel["counts"]["completed"] == 1
        });

        server.kill();
        server.restart();
        server.shell.until("why rule", |why| {
            why["reasons"].as_array().unwrap().len() == 1
        });
        fail(&server, "mail", 1, "DOWN", "no answer in 31 s").await;
        server.shell.until("alerts show rule", |alert| {
            alert.to_string().contains("5 faults")
        });
        server.shell.run("alerts list").exits(0, "firing");
        assert!(findings(&server).contains(&"alert_firing".into()));
        let metrics = get(&format!("{}/metrics", server.url)).await;
        assert!(metrics.contains("weirgate_alert_firing{namespace=\"default\",alert=\"rule\"} 1"));

        let commands = text(&first["text"])
            .lines()
            .filter_map(|line| line.strip_prefix("  weirgate "));
        let [look, recover] = Vec::from_iter(commands).try_into().unwrap();
        assert_eq!(server.shell.json(look)["total"], 5);
        server.shell.json(&format!("{recover} --batch 10 --yes"));
        let last = notification(&target);
        assert_eq!(
            (&last["data"]["state"], &last["data"]["episode"]),
            (&json!("over"), &first["data"]["episode"])
        );
        assert!(text(&last["text"]).contains("still open: 1"), "{last}");
        assert!(server.shell.json("alerts episodes")["items"][0]["ended"].is_string());

        server.shell.json("searches delete mail --yes");
        server.shell.until("why rule", |why| {
            why["reasons"][0]["code"] == "alert_broken"
        });
        assert!(findings(&server).contains(&"alert_broken".into()));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_episode_ends_when_its_window_passes_and_failed_notifications_do_not_feed_it() {
    let server = Server::start();
    let target = alerting(
        &server,
        "faults = {}\nwithin = '2s'\n[queues.'channel:ops']\nattempts = 1",
    );
    fail(&server, "mail", 1, "DOWN", "").await;
    for state in ["firing", "over"] {
        let call = target.next();
        assert!(
            call.body.contains(&format!("\"state\":\"{state}\"")),
            "{}",
            call.body
        );
        call.answer("500 Oops", "");
    }
    server.shell.until("channels show ops", |channel| {
        channel["counts"]["faulted"] == 2
    });
    fail(&server, "sms", 1, "LATER", "").await;
    assert_eq!(
        notification(&target)["subject"],
        "Alert rule: 1 fault within 2s: LATER"
    );
}

#[test]
fn alerts_on_queues_and_findings_have_an_episode_for_each() {
    for (rule, about) in [
        ("depth = 1\nqueues = ['a', 'b']", "queue"),
        ("age = '200ms'\nevery = '100ms'", "queue"),
        ("doctor = { severity = 'critical' }", "no_worker of queue"),
    ] {
        let server = Server::start();
        let target = alerting(&server, rule);
        let jobs = ["a", "b"].map(|queue| {
            let job = enqueue(&server, &format!("{queue} 1"));
            let sent = notification(&target);
            assert_eq!(sent["data"]["about"], format!("{about} {queue}"));
            assert!(
                text(&sent["text"]).contains(&format!("weirgate work {queue}")),
                "{sent}"
            );
            job
        });
        server.shell.json(&format!("jobs abort {} --yes", jobs[0]));
        assert_eq!(
            notification(&target)["subject"],
            format!("Alert rule is over: {about} a")
        );
        server.shell.json("alerts delete rule --yes");
        assert_eq!(
            notification(&target)["subject"],
            format!("Alert rule was deleted: {about} b")
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn in_an_alert_the_users_text_stays_text() {
    let (server, mut relay) = mailing(
        "plain",
        &[("WEIRGATE_PUBLIC_URL", "https://example.org/gate/")],
    );
    let target = Target::new();
    for (rule, cause) in [
        (
            "[alerts.\"a\\r\\nBcc: eve@example.com\"]\nfaults = {}",
            "control character",
        ),
        ("[alerts.a]\nfaults = { proces = 'order' }", "process"),
    ] {
        server.shell.write("bad.toml", rule);
        server.shell.run("apply bad.toml").exits(1, cause);
    }
    let alert = "[alerts.'Größe . =?utf-8?q?x?=']\nfaults = {}\nnotify = ['ops', 'hook']";
    apply(
        &server,
        &format!("channels.hook.webhook = {:?}\n{alert}", target.url),
    );
    fail(
        &server,
        "mail",
        1,
        "É\r\nBcc: eve@example.com",
        "Zoë's\r\n.\r\n  weirgate abort --all\n",
    )
    .await;

    let (mail, posted) = (received(&mut relay), notification(&target));
    let subject = r"Alert Größe . =?utf-8?q?x?=: 1 fault: É\r\nBcc: eve@example.com";
    assert_eq!(
        (text(&mail["headers"]["subject"]), text(&posted["subject"])),
        (subject, subject)
    );
    assert_eq!(
        (
            mail["to"].as_array().unwrap().len(),
            &mail["headers"]["bcc"]
        ),
        (2, &json!(null))
    );
    let body = text(&mail["body"]).replace("\r\n", "\n");
    assert!(body.starts_with(text(&posted["text"])), "{body}");
    assert!(
        body.contains("\nhttps://example.org/gate/faults?code=%C3%89%0D%0A"),
        "{body}"
    );

    // The command survives the mail and a real shell.
    let commands: Vec<_> = body
        .lines()
        .filter_map(|line| line.strip_prefix("  weirgate "))
        .collect();
    assert_eq!(commands.len(), 2, "{body}");
    let script = format!("\"$0\" {} --dry-run --json", commands[1]);
    let mut bash = Command::new("bash");
    bash.args(["-c", &script, env!("CARGO_BIN_EXE_weirgate")])
        .envs(server.shell.env.clone());
    assert_eq!(Ran::of(&mut bash).exits(0, "").json()["total"], 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_standing_rule_recovers_after_start_up_and_the_doctor_sees_it_pause_itself() {
    let mut server = Server::start();
    let action = "{ recover = 'mail', max = 30, rate = '20/1h', batch = 20 }";
    apply(
        &server,
        &format!(
            "searches.mail.faults.queue = 'mail'\n[schedules.again]\nafter_start = '0s'\naction = {action}"
        ),
    );
    server
        .shell
        .run("schedules run again")
        .exits(0, "No open fault matches");
    server
        .shell
        .until("schedules show again", |rule| rule["counts"]["empty"] == 1);
    fail(&server, "mail", 50, "DOWN", "").await;
    fail(&server, "sms", 1, "DOWN", "").await;
    server.kill();
    server.restart();
    fail_the_ready(&server, "mail", 20, "DOWN", "").await;
    let made = server.shell.json("recoveries show schedule:again");
    assert_eq!(
        (&made["total"], &made["paused_itself"]),
        (&json!(30), &json!(true))
    );
    assert!(findings(&server).contains(&"recovery_futile".into()));
    server.shell.run("audit list").exits(0, "schedule again");

    server.kill();
    server.restart();
    server.shell.until("schedules show again", |rule| {
        rule["counts"]["overlapped"] == 1
    });
    server.shell.json("recoveries resume schedule:again");
    server.shell.json("recoveries pause schedule:again");
    assert!(findings(&server).contains(&"recovery_paused".into()));
    for line in [
        "pause queue mail",
        "recoveries pace schedule:again --rate 100/1s",
        "recoveries resume schedule:again",
    ] {
        server.shell.json(line);
    }
    server
        .shell
        .until("recoveries show schedule:again", |made| {
            made["note"].is_string()
        });
    assert!(findings(&server).contains(&"recovery_held".into()));
}

#[tokio::test(flavor = "multi_thread")]
async fn running_a_standing_rule_gives_its_recovery_or_its_error() {
    let server = Server::start();
    let rule = "[schedules.again]\nevery = '1d'\naction.recover = 'mail'";
    apply(
        &server,
        &format!("searches.mail.faults.queue = 'mail'\n{rule}"),
    );
    fail(&server, "mail", 2, "DOWN", "").await;
    let shell = &server.shell;
    let made = shell.json("schedules run again");
    let show = format!("recoveries show {}", made["ids"][0].as_str().unwrap());
    let recovery = shell.until(&show, |recovery| recovery["state"] == "finished");
    assert_eq!(recovery["done"], 2);
    shell.json("searches delete mail --yes");
    shell.run("schedules run again").exits(1, "\"mail\"");
}
