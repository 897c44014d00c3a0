//! Each stall is staged against the real executable: `doctor` names it, and its remedy, as printed, ends it.

pub mod metrics;
mod store;
mod subscriptions;

use std::cell::Cell;
use std::time::{Duration, Instant};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{PATIENCE, Process, Server, Shell, fresh_database, text};

/// Repeats `doctor` until its findings pass. Its exit status must agree with them each time.
#[track_caller]
pub fn until(shell: &Shell, passes: impl Fn(&[Value]) -> bool) -> Vec<Value> {
    let began = Instant::now();
    loop {
        let ran = shell.run("doctor --json");
        let mut findings = ran.json()["findings"]
            .as_array()
            .expect(&ran.stdout)
            .clone();
        let needs_person = findings.iter().any(|found| found["severity"] != "notice");
        assert_eq!(ran.status, Some(needs_person.into()), "{ran:?}");
        // Most tests run one node on PostgreSQL.
        findings.retain(|found| found["code"] != "no_standby" || found["severity"] != "notice");
        if passes(&findings) {
            return findings;
        }
        assert!(began.elapsed() < 2 * PATIENCE, "{}", ran.stdout);
        std::thread::sleep(Duration::from_millis(200));
    }
}

#[track_caller]
pub fn finding(shell: &Shell, code: &str) -> Value {
    let mut findings =
        until(shell, |all| all.iter().any(|found| found["code"] == code)).into_iter();
    findings.find(|found| found["code"] == code).unwrap()
}

#[track_caller]
pub fn healthy(shell: &Shell) {
    until(shell, |all| codes(all).is_empty());
}

/// Without the notice that every cluster on the tests' lone PostgreSQL gets.
fn codes(findings: &[Value]) -> Vec<&str> {
    let all = findings.iter().map(|found| text(&found["code"]));
    all.filter(|code| *code != "no_synchronous_standby")
        .collect()
}

#[track_caller]
pub fn says(value: &Value, part: &str) {
    assert!(value.to_string().contains(part), "no {part:?} in {value:#}");
}

#[track_caller]
fn remedy(finding: &Value) -> &str {
    let remedy = text(&finding["remedy"]);
    remedy.strip_prefix("weirgate ").expect(remedy)
}

#[track_caller]
pub fn follow(shell: &Shell, finding: &Value) {
    shell.run(remedy(finding)).exits(0, "");
}

fn apply(shell: &Shell, definitions: &str) {
    shell.write("definitions.toml", definitions);
    shell.run("apply definitions.toml").exits(0, "");
}

fn enqueue(shell: &Shell, queue: &str, count: usize) {
    let line = format!("enqueue {queue}");
    shell.feed(&line, "{}\n".repeat(count)).exits(0, "");
}

#[track_caller]
fn counted(shell: &Shell, queue: &str, state: &str, count: u64) {
    let show = format!("queues show {queue}");
    shell.until(&show, |queue| queue["counts"][state] == count);
}

/// A job whose payload is `"slow"` runs until its worker has gone.
fn slow_worker(shell: &Shell, queue: &str, concurrency: u32) -> Process {
    let program = "grep -q slow || exit 0; while kill -0 $PPID 2>/dev/null; do sleep 1; done";
    shell.spawn(&format!(
        "work {queue} --concurrency {concurrency} -- sh -c '{program}'"
    ))
}

/// The process `nap`: a timer, and then the end.
fn deploy_timer(shell: &Shell, duration: &str) {
    let model = format!(
        r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" targetNamespace="urn:test">
          <process id="nap" isExecutable="true">
            <startEvent id="start"/><endEvent id="end"/>
            <intermediateCatchEvent id="timer">
              <timerEventDefinition><timeDuration>{duration}</timeDuration></timerEventDefinition>
            </intermediateCatchEvent>
            <sequenceFlow id="a" sourceRef="start" targetRef="timer"/>
            <sequenceFlow id="b" sourceRef="timer" targetRef="end"/>
          </process>
        </definitions>"#
    );
    shell.write("nap.bpmn", model);
    shell.run("apply nap.bpmn").exits(0, "");
}

#[test]
fn a_healthy_system_has_no_findings_idle_or_busy() {
    for store in ["data".into(), fresh_database()] {
        let server = Server::on(&store);
        let shell = &server.shell;
        // A lone node on a lone PostgreSQL is told of both.
        let is_healthy = || {
            let findings = shell.json("doctor")["findings"].take();
            let is_of_standbys = |it: &Value| text(&it["code"]).ends_with("_standby");
            let mut findings = findings.as_array().unwrap().iter();
            findings.all(|it| store != "data" && is_of_standbys(it))
        };
        assert!(is_healthy());
        apply(shell, "[queues.mail]\ncapacity = 2\nmax_depth = 1000");
        shell.run("enqueue later {} --delay 1h").exits(0, "");
        let _worker = shell.spawn("work mail --concurrency 4 -- true");
        shell.until("queues show mail", |queue| queue["status"]["polls"] != 0);
        enqueue(shell, "mail", 300);
        shell.until("queues show mail", |queue| {
            assert!(is_healthy());
            queue["counts"]["completed"] == 300
        });
    }
}

#[test]
fn each_pause_is_named_with_who_and_why() {
    let server = Server::start();
    let shell = &server.shell;
    deploy_timer(shell, "PT1H");
    apply(shell, "[queues.\"it's mail\"]");
    for (what, severity) in [
        ("queue \"it's mail\"", "warning"),
        ("process nap", "warning"),
        ("namespace", "critical"),
        ("everything", "critical"),
        ("namespace --for 1h", "notice"),
    ] {
        shell
            .run(&format!("pause {what} --reason 'new relay'"))
            .exits(0, "");
        let found = finding(shell, "paused");
        assert_eq!(found["severity"], severity);
        says(&found["detail"], "by admin");
        says(&found["detail"], "new relay");
        follow(shell, &found);
        healthy(shell);
    }
}

#[test]
fn a_server_that_was_started_paused_says_so_once_for_all_namespaces() {
    let server = Server::with("data", "--start-paused");
    let shell = &server.shell;
    shell.run("namespaces create other").exits(0, "");
    enqueue(shell, "mail", 1);
    let _worker = shell.spawn("work mail -- true");
    let findings = until(shell, |all| codes(all) == ["paused"]);
    says(&findings[0]["detail"], "--start-paused");
    follow(shell, &findings[0]);
    counted(shell, "mail", "completed", 1);
    healthy(shell);
}

#[test]
fn a_blackout_is_a_notice_with_its_end() {
    let server = Server::start();
    let shell = &server.shell;
    apply(
        shell,
        "[blackouts.upgrade]\nfrom = '2020-01-01T00:00:00Z'\nto = '2099-01-01T00:00:00Z'",
    );
    enqueue(shell, "mail", 2);
    shell.run("doctor").exits(0, "queue mail has 2 waiting");
    let found = finding(shell, "blackout");
    assert_eq!(found["until"], "2099-01-01T00:00:00Z");
    let _worker = shell.spawn("work mail -- true");
    follow(shell, &found);
    counted(shell, "mail", "completed", 2);
    healthy(shell);
}

#[test]
fn work_without_a_worker_names_the_misspelt_queue_in_any_namespace() {
    let server = Server::start();
    let shell = &server.shell;
    shell.run("namespaces create shop").exits(0, "");
    enqueue(shell, "invoices --namespace shop", 1);
    let _astray = shell.spawn("work invoces --namespace shop -- true");
    let findings = until(shell, |all| {
        json!(all).to_string().contains("do poll invoces")
    });
    assert_eq!(codes(&findings), ["no_worker"]);
    assert_eq!(findings[0]["namespace"], "shop");
    let why = shell.json("why invoices --namespace shop");
    for field in ["code", "about", "detail", "remedy"] {
        assert_eq!(why["reasons"][0][field], findings[0][field]);
    }
    let _worker = shell.spawn(&remedy(&findings[0]).replace("PROGRAM", "true"));
    counted(shell, "invoices --namespace shop", "completed", 1);
    healthy(shell);
}

#[test]
fn long_running_jobs_that_fill_a_capacity_or_the_workers_are_named() {
    let server = Server::start();
    let shell = &server.shell;
    apply(shell, "[queues.limited]\ncapacity = 5");
    for queue in ["limited", "open"] {
        let jobs = "\"slow\"\n".repeat(5) + "\"quick\"\n";
        shell.feed(&format!("enqueue {queue}"), jobs).exits(0, "");
    }
    let _workers = [
        slow_worker(shell, "limited", 8),
        slow_worker(shell, "open", 5),
    ];
    let (capacity, busy) = (finding(shell, "capacity"), finding(shell, "busy"));
    for (found, queue) in [(&capacity, "limited"), (&busy, "open")] {
        let leased = shell.json(&format!("jobs list --queue {queue} --state leased"));
        assert_eq!(leased["items"].as_array().unwrap().len(), 5);
        for job in leased["items"].as_array().unwrap() {
            says(
                &found["evidence"],
                &format!("job {} has run", text(&job["id"])),
            );
        }
    }
    deploy_timer(shell, "PT0.1S");
    shell.run("start nap --wait 30s").exits(0, "");

    follow(shell, &capacity);
    let _another = shell.spawn(&remedy(&busy).replace("PROGRAM", "true"));
    counted(shell, "limited", "completed", 1);
    counted(shell, "open", "completed", 1);
    healthy(shell);
}

#[test]
fn a_growing_backlog_gets_the_capacity_that_keeps_up() {
    let server = Server::start();
    let shell = &server.shell;
    apply(shell, "[queues.mail]\ncapacity = 1");
    let _worker = shell.spawn("work mail --concurrency 50 -- sleep 1");
    // Three jobs a second, however fast the machine is.
    let (began, sent) = (Instant::now(), Cell::new(0));
    let produce_until = |passes: &dyn Fn(&[Value]) -> bool| {
        until(shell, |all| {
            let due = began.elapsed().as_millis() as usize * 3 / 1000;
            if due > sent.get() {
                enqueue(shell, "mail", due - sent.replace(due));
            }
            passes(all)
        })
    };
    let found = &produce_until(&|all| codes(all) == ["backlog_growing"])[0];
    says(&found["evidence"], "jobs arrive a second");
    says(&found["evidence"], "at once would keep up");
    says(&found["remedy"], "queues set mail capacity=");
    follow(shell, found);
    let waiting = || {
        shell.json("queues show mail")["counts"]["waiting"]
            .as_u64()
            .unwrap()
    };
    let before = waiting();
    produce_until(&|all| all.is_empty() && waiting() + 5 < before);
}

#[test]
fn a_job_that_has_spent_its_attempts_is_a_fault_and_blocks_its_key() {
    let server = Server::start();
    let shell = &server.shell;
    apply(
        shell,
        "[queues.ledger]\norder = 'key'\nattempts = 2\nbackoff = '1ms'",
    );
    enqueue(shell, "ledger --key A", 3);
    let _worker = shell.spawn("work ledger -- test -e mended");
    let findings = until(shell, |all| codes(all) == ["key_ahead", "faulted"]);
    says(&findings[0]["detail"], "blocks key A, with 2 behind it");
    says(&findings[1]["evidence"], "EXIT_1");
    assert_eq!(findings[0]["remedy"], findings[1]["remedy"]);
    shell.write("mended", "");
    follow(shell, &findings[0]);
    counted(shell, "ledger", "completed", 3);
    healthy(shell);
}

#[test]
fn the_fault_of_a_step_is_named_and_why_takes_its_business_key() {
    let server = Server::start();
    let shell = &server.shell;
    deploy_timer(shell, "=length");
    shell.run("start nap --business-key A-17").exits(0, "");
    let found = finding(shell, "faulted");
    says(&found["evidence"], "process nap at timer");
    shell.run("why A-17").exits(0, text(&found["remedy"]));
    let mended = format!("{} --vars '{{\"length\": \"PT1H\"}}'", remedy(&found));
    shell.run(&mended).exits(0, "");
    healthy(shell);

    let waits = &shell.json("why A-17")["reasons"][0];
    assert_eq!(waits["code"], "not_due");
    follow(shell, waits);
    shell.run("why A-17").exits(0, "Nothing holds it up");
    shell
        .run("why A-18")
        .exits(1, "nothing in namespace default has");
}

#[test]
fn a_queue_whose_consumer_has_gone_fills_up() {
    let server = Server::start();
    let shell = &server.shell;
    apply(shell, "[queues.events]\nmax_depth = 10");
    enqueue(shell, "events", 7);
    until(shell, |all| codes(all) == ["no_worker"]);
    enqueue(shell, "events", 1);
    until(shell, |all| codes(all) == ["no_worker", "near_max_depth"]);
    enqueue(shell, "events", 2);
    shell
        .run("enqueue events {} --retry-for 0")
        .exits(1, "QUEUE_FULL");
    follow(shell, &finding(shell, "max_depth"));
    enqueue(shell, "events", 1);
    let findings = until(shell, |all| codes(all) == ["no_worker"]);
    let _worker = shell.spawn(&remedy(&findings[0]).replace("PROGRAM", "true"));
    healthy(shell);
}

#[test]
fn users_text_cannot_drive_the_terminal() {
    let server = Server::start();
    let shell = &server.shell;
    enqueue(shell, "mail", 1);
    shell
        .run("pause queue mail --reason '\u{1b}[2J\nfine'")
        .exits(0, "");
    shell.run("doctor").exits(1, r"\u{1b}[2J\nfine");
    shell.run("why mail").exits(0, r"\u{1b}[2J\nfine");
}

#[test]
fn a_server_that_is_frozen_or_gone_is_a_finding_that_says_what_to_check() {
    let mut server = Server::start();
    server.process.signal(Signal::STOP);
    server
        .shell
        .run("doctor --retry-for 0")
        .exits(1, "timed out");
    server.kill();
    let found = finding(&server.shell, "unreachable");
    says(&found["remedy"], "`weirgate serve`");
    server.restart();
    healthy(&server.shell);
}
