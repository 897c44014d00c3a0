use rustix::process::Signal;
use serde_json::json;

use super::*;
use crate::support::fresh_database;

/// The queue `q` goes to the target. `more` are further settings of it.
fn pushing_on(server: Server, more: &str) -> (Server, Target) {
    let target = Target::new();
    point(&server, &target.url, more);
    (server, target)
}

fn pushing(more: &str) -> (Server, Target) {
    pushing_on(Server::start(), more)
}

fn point(server: &Server, url: &str, more: &str) {
    apply(server, &format!("[queues.q]\npush.url = {url:?}\n{more}"));
}

#[test]
fn each_attempt_posts_the_payload_under_one_id_and_past_any_proxy() {
    let ((mut server, target), proxy) = (pushing("backoff = '1ms'"), Target::new());
    let proxies = ["http_proxy", "HTTP_PROXY", "ALL_PROXY"].map(|name| (name, &*proxy.url));
    reconfigure(&mut server, &proxies);
    let id = enqueue(
        &server,
        r#"q '{"n":  1.10, "é": 12345678901234567890}' --key 'Zoë 1%'"#,
    );
    let first = target.next();
    assert_eq!(first.line, "POST /hook?from=test HTTP/1.1");
    assert_eq!(first.body, r#"{"n":  1.10, "é": 12345678901234567890}"#);
    assert_eq!(first.headers["weirgate-job-key"], "Zo%C3%AB%201%25");
    assert_eq!(first.headers["weirgate-job-id"], id);
    let key = first.headers["idempotency-key"].clone();
    first.answer("503 Busy", "later");

    let second = target.next();
    assert_eq!(
        (
            &second.headers["idempotency-key"],
            &second.headers["webhook-id"]
        ),
        (&key, &key)
    );
    assert_eq!(second.headers["weirgate-attempt"], "2");
    second.answer("201 Created", r#"{"sent": true}"#);
    let job = job_once(&server, &id, "completed");
    assert_eq!(
        (&job["output"], &job["errors"][0]["code"]),
        (&json!({"sent": true}), &json!("HTTP_503"))
    );

    for (body, output) in [("OK", json!("OK")), ("", json!(null))] {
        let id = enqueue(&server, "q 2");
        let call = target.next();
        assert_ne!(call.headers["idempotency-key"], key);
        call.answer("200 OK", body);
        assert_eq!(job_once(&server, &id, "completed")["output"], output);
    }
    assert!(proxy.has_no_call());
}

#[test]
fn every_other_outcome_fails_the_attempt_with_its_cause() {
    let ((server, target), elsewhere) = (pushing("attempts = 1"), Target::new());
    let moved = format!("307 Moved\r\nlocation: {}", elsewhere.url);
    for (status, body, code, part) in [
        (
            "422 No",
            b"no such customer".to_vec(),
            "HTTP_422",
            "no such customer",
        ),
        (&moved, vec![], "HTTP_307", "redirects are not followed"),
        (
            "200 OK",
            vec![b'1'; (1 << 20) + 1],
            "ANSWER_TOO_LARGE",
            "1 MiB",
        ),
        ("200 OK", vec![0xff], "BAD_ANSWER", "UTF-8"),
        ("nonsense", vec![], "HTTP_BROKEN", "broke off"),
    ] {
        let id = enqueue(&server, "q 1");
        target.next().answer(status, body);
        assert_faulted(&server, &id, code, part);
    }
    assert!(elsewhere.has_no_call());

    let id = enqueue(&server, "q 1");
    target.next().answer("200 OK", vec![b'a'; 1 << 20]);
    job_once(&server, &id, "completed");

    point(&server, &target.url, "attempts = 1\npush.timeout = '50ms'");
    assert_faulted(
        &server,
        &enqueue(&server, "q 1"),
        "HTTP_TIMEOUT",
        "within 50ms",
    );

    // The port is ours, and nothing listens on it.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    point(
        &server,
        &format!("http://{}", closed.local_addr().unwrap()),
        "attempts = 1",
    );
    assert_faulted(
        &server,
        &enqueue(&server, "q 1"),
        "HTTP_UNREACHABLE",
        "refused",
    );
}

#[test]
fn retry_after_replaces_the_backoff() {
    let (server, target) = pushing("backoff = '1d'");
    enqueue(&server, "q 1");
    target.next().answer("429 Slow\r\nretry-after: 1", "");
    assert_eq!(target.next().headers["weirgate-attempt"], "2");
}

#[test]
fn https_needs_a_trusted_certificate_and_a_standard_library_accepts_the_signature() {
    let mut server = Server::start();
    let secret = server
        .shell
        .run("config signing-secret")
        .exits(0, "whsec_")
        .stdout;
    let (mut verifier, port) = receiver(&server.shell, ["https", secret.trim()]);
    point(
        &server,
        &format!("https://127.0.0.1:{port}/"),
        "attempts = 1",
    );
    assert_faulted(
        &server,
        &enqueue(&server, "q 1"),
        "HTTP_UNREACHABLE",
        "certificate",
    );

    reconfigure(&mut server, &[("SSL_CERT_FILE", "certificate.pem")]);
    job_once(&server, &enqueue(&server, r#"q '"é"'"#), "completed");
    assert_eq!(received(&mut verifier), "é");
    for shown in ["export", "audit list"] {
        assert!(
            !server
                .shell
                .run(shown)
                .exits(0, "https://")
                .stdout
                .contains("whsec_")
        );
    }

    reconfigure(
        &mut server,
        &[(
            "WEIRGATE_SIGNING_SECRET",
            &format!("whsec_{}", "A".repeat(32)),
        )],
    );
    server
        .shell
        .run("config signing-secret")
        .exits(1, "never shows");
    assert_faulted(
        &server,
        &enqueue(&server, "q 2"),
        "HTTP_401",
        "Unauthorized",
    );
    reconfigure(
        &mut server,
        &[("WEIRGATE_SIGNING_PREVIOUS_SECRET", &secret)],
    );
    job_once(&server, &enqueue(&server, "q 3"), "completed");
}

#[test]
fn the_rules_of_the_queue_apply_and_it_never_lacks_a_worker() {
    let (server, target) = pushing("order = 'strict'");
    server.shell.json("pause queue q");
    server.shell.feed("enqueue q", "1\n2\n3\n").exits(0, "");
    assert_eq!(reasons(&server, "q"), ["paused"]);
    assert!(target.has_no_call());
    server.shell.json("resume queue q");
    for expected in ["1", "2", "3"] {
        let call = target.next();
        assert_eq!(call.body, expected);
        assert_eq!(server.shell.json("queues show q")["counts"]["leased"], 1);
        call.answer("204 Done", "");
    }
}

#[test]
fn sixteen_go_at_once_unless_the_queue_has_a_capacity() {
    let (server, target) = pushing("");
    server
        .shell
        .feed("enqueue q", "1\n".repeat(30))
        .exits(0, "");
    let mut calls: Vec<_> = (0..16).map(|_| target.next()).collect();
    assert_eq!(server.shell.json("queues show q")["counts"]["leased"], 16);
    assert_eq!(reasons(&server, "q"), ["busy"]);
    server.shell.json("queues set q capacity=20");
    calls.extend((0..4).map(|_| target.next()));
    assert_eq!(reasons(&server, "q"), ["capacity"]);
    calls
        .into_iter()
        .for_each(|call| call.answer("204 Done", ""));
    (0..10).for_each(|_| target.next().answer("204 Done", ""));
    server
        .shell
        .until("queues show q", |queue| queue["counts"]["completed"] == 30);
}

#[test]
fn queues_share_the_nodes_slots_and_channels_have_their_own() {
    let (mut server, target, pager) = (Server::start(), Target::new(), Target::new());
    reconfigure(&mut server, &[("WEIRGATE_DELIVERY_CONCURRENCY", "2")]);
    let queues = ["idle", "large", "small"]
        .map(|name| format!("queues.{name}.push.url = {:?}\n", target.url));
    apply(
        &server,
        &format!(
            "{}channels.pager.webhook = {:?}",
            queues.concat(),
            pager.url
        ),
    );
    // This payload needs both slots.
    server
        .shell
        .feed("enqueue large", format!("{:?}", "a".repeat(300_000)))
        .exits(0, "");
    let large = target.next();
    let small = enqueue(&server, "small 1");
    enqueue(&server, r#"channel:pager '{"subject": "s", "text": "t"}'"#);
    pager.next().answer("200 OK", "");
    job_once(&server, &small, "waiting");
    let why = server.shell.run(&format!("--json why {small}")).json();
    assert_eq!(why["reasons"][0]["code"], "busy");
    assert_eq!(reasons(&server, "small"), ["busy"]);
    assert!(target.has_no_call());
    large.answer("204 Done", "");
    assert_eq!(target.next().headers["weirgate-attempt"], "1");
}

#[test]
fn pushing_follows_the_definition() {
    let ((server, old), new) = (pushing(""), Target::new());
    let first = enqueue(&server, "q 1");
    let under_way = old.next();
    point(&server, &new.url, "");
    enqueue(&server, "q 2");
    new.next().answer("204 Done", "");

    server.shell.json("queues delete q --yes");
    let last = enqueue(&server, "q 3");
    under_way.answer("204 Done", "");
    job_once(&server, &first, "completed");
    server.shell.until("queues show q", |queue| {
        queue["status"]["reasons"][0]["code"] == "no_worker"
    });
    assert!(old.has_no_call() && new.has_no_call());

    point(&server, &old.url, "");
    assert_eq!(old.next().headers["weirgate-job-id"], last);
}

#[test]
fn aborting_a_job_ends_its_call() {
    let (server, target) = pushing("lease = '3s'\npush.timeout = '1h'");
    let id = enqueue(&server, "q 1");
    let call = target.next();
    server.shell.json(&format!("jobs abort {id} --yes"));
    call.await_hangup();
}

#[test]
fn sigterm_lets_a_call_finish_and_gives_back_one_that_outlasts_the_grace() {
    let (mut server, target) = pushing("lease = '1h'\npush.timeout = '1h'");
    let (quick, slow) = (enqueue(&server, "q 1"), enqueue(&server, "q 2"));
    let mut calls = [target.next(), target.next()];
    calls.sort_by_key(|call| call.body.clone());
    let [quick_call, slow_call] = calls;
    server.process.signal(Signal::TERM);
    server
        .shell
        .until("queues show q", |queue| queue["status"]["polls"] == 0);
    quick_call.answer("200 OK", "7");
    slow_call.await_hangup();
    assert!(server.process.wait().success());

    server.restart();
    let again = target.next();
    assert_eq!(
        (
            &again.headers["weirgate-job-id"],
            &*again.headers["weirgate-attempt"]
        ),
        (&slow, "1")
    );
    assert_eq!(job_once(&server, &quick, "completed")["output"], 7);
}

#[test]
fn the_owner_pushes_and_its_successor_goes_on_with_the_same_id_and_secret() {
    let store = fresh_database();
    let (mut owner, target) = pushing_on(Server::on(&store), "lease = '3s'");
    let mut standby = Server::on(&store);
    reconfigure(&mut standby, &[("WEIRGATE_POSTGRES_CONNECTIONS", "3")]);
    assert_eq!(
        owner.shell.json("config signing-secret"),
        standby.shell.json("config signing-secret")
    );
    let id = enqueue(&owner, "q 1");
    let lost = target.next();
    assert!(target.has_no_call());
    owner.kill();
    let again = target.next();
    assert_eq!(
        again.headers["idempotency-key"],
        lost.headers["idempotency-key"]
    );
    again.answer("204 Done", "");
    job_once(&standby, &id, "completed");
}

#[test]
fn a_call_under_way_at_a_hand_over_reports_to_the_new_owner() {
    let owner = Server::with(&fresh_database(), "--node-name former");
    let (mut owner, target) = pushing_on(owner, "lease = '1h'\npush.timeout = '1h'");
    reconfigure(&mut owner, &[("WEIRGATE_DELIVERY_GRACE", "1h")]);
    let heir = Server::with(&owner.store, "--node-name heir");
    let id = enqueue(&heir, "q 1");
    let call = target.next();
    owner.process.signal(Signal::TERM);
    heir.shell
        .until("namespaces show default", |it| it["owner"] == "heir");
    call.answer("200 OK", "7");
    let job = job_once(&heir, &id, "completed");
    assert_eq!((&job["output"], &job["attempt"]), (&7.into(), &1.into()));
    assert!(owner.process.wait().success());
    assert!(target.has_no_call());
}

#[test]
fn a_web_service_works_the_tasks_of_a_process() {
    let (server, target) = (Server::start(), Target::new());
    server
        .shell
        .write("parcel.bpmn", include_str!("../../sdks/parcel.bpmn"));
    server.shell.json("apply parcel.bpmn");
    apply(
        &server,
        &format!(
            "[queues.price]\nbackoff = '1ms'\npush = {{ url = {:?} }}",
            target.url
        ),
    );
    server
        .shell
        .json(r#"start parcel --vars '{"parcel": "P-1"}'"#);
    let call = target.next();
    assert_eq!(
        (&*call.body, &*call.headers["weirgate-element"]),
        (r#"{"parcel":"P-1"}"#, "price")
    );
    let (job, instance) = (
        call.headers["weirgate-job-id"].clone(),
        call.headers["weirgate-instance"].clone(),
    );
    call.answer("200 OK", "cheap");
    target.next().answer("200 OK", r#"{"price": 4.25}"#);
    assert_eq!(
        job_once(&server, &job, "completed")["errors"][0]["code"],
        "BAD_ANSWER"
    );
    server
        .shell
        .run(&format!("instances show {instance}"))
        .exits(0, "4.25");
}

#[test]
fn a_bad_target_is_refused_with_its_line() {
    let shell = Shell::new();
    for (definition, cause) in [
        ("queues.q.push.url = 'ftp://example.org'", "is not a URL"),
        ("queues.q.push.url = 'example.org/hook'", "is not a URL"),
        (
            "queues.q.push.url = 'http://example.org/a b'",
            "is not a URL",
        ),
        ("queues.q.push.url = 'http://example.org:80800/'", "port"),
        (
            "queues.q.push.url = 'https://ann:s3cret@example.org'",
            "password",
        ),
        ("queues.q.push = 'https://example.org'", "{ url ="),
        (
            "queues.q.push = { url = 'http://example.org', timeout = '2h' }",
            "longer than 1h",
        ),
        (
            "queues.q.push = { url = 'http://example.org', timout = '2s' }",
            "did you mean `timeout`",
        ),
        (
            "queues.'channel:c'.push.url = 'http://example.org'",
            "takes no push",
        ),
        ("[channels.c]", "either webhook"),
        (
            "channels.c = { webhook = 'http://example.org', email = ['a@example.org'] }",
            "either webhook",
        ),
        ("channels.c.email = []", "1 to 100"),
        (
            "channels.c.email = ['a@example.org, b@example.org']",
            "one plain ASCII address",
        ),
        (
            "channels.c.email = ['a%example.com@example.org']",
            "one plain ASCII address",
        ),
    ] {
        shell.write("bad.toml", format!("\n{definition}"));
        let ran = shell
            .run("check bad.toml")
            .exits(1, cause)
            .exits(1, "bad.toml:2:");
        assert!(!format!("{ran:?}").contains("s3cret"));
    }
}

#[test]
fn doctor_names_a_target_that_keeps_failing() {
    use crate::doctor::{finding, follow, healthy};

    let (server, target) = pushing("backoff = '1ms'");
    enqueue(&server, "q 1");
    (0..2).for_each(|_| target.next().answer("503 Down", "rebooting"));
    let third = target.next();
    server.shell.run("doctor").exits(0, "No findings");
    third.answer("503 Down", "rebooting");
    let fourth = target.next();
    let found = finding(&server.shell, "target_failing");
    assert!(text(&found["detail"]).contains("HTTP_503"), "{found}");
    follow(&server.shell, &found);
    fourth.answer("503 Down", "rebooting");
    assert_eq!(
        finding(&server.shell, "target_failing")["severity"],
        "notice"
    );
    server.shell.run("resume queue q").exits(0, "");
    target.next().answer("200 OK", "");
    healthy(&server.shell);
}
