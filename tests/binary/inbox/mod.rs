//! An application that shares the server's PostgreSQL database.

mod watches;

use std::time::Instant;

use serde_json::{Value, json};
use tokio::runtime::Runtime;
use weirgate_api::LeaseRequest;

use crate::doctor::{finding, healthy};
use crate::session::Session;
use crate::support::{PATIENCE, Server, fresh_database, text};

fn start() -> (Server, Session) {
    let server = Server::on(&fresh_database());
    let session = Session::on(&server.store);
    (server, session)
}

fn apply(server: &Server, definitions: &str) {
    server.shell.write("definitions.toml", definitions);
    server.shell.run("apply definitions.toml").exits(0, "");
}

/// Waits until all that has been committed is consumed.
fn drained(session: &Session) {
    let began = Instant::now();
    while session.run("SELECT count(*) FROM weirgate_ns1.inbox") != "0" {
        assert!(began.elapsed() < PATIENCE, "the inbox still has rows");
    }
}

/// Leases the jobs of the queue `mail` for good, and gives their payloads as text.
fn take(server: &Server, session: &Session) -> Vec<String> {
    drained(session);
    let request = json!({"max": 1000, "lease": "1h"});
    let request: LeaseRequest = serde_json::from_value(request).unwrap();
    Runtime::new().unwrap().block_on(async {
        let (client, mut payloads) = (server.client(), Vec::new());
        loop {
            let jobs = client.lease("mail", &request).await.unwrap().jobs;
            if jobs.is_empty() {
                return payloads;
            }
            payloads.extend(jobs.iter().map(|job| job.payload.text().to_owned()));
        }
    })
}

/// The open ones, oldest first, each with its row.
fn faults(server: &Server) -> Vec<Value> {
    let listed = server.shell.json("faults list");
    let show = |fault: &Value| (server.shell).json(&format!("faults show {}", text(&fault["id"])));
    let faults = listed["items"].as_array().unwrap().iter().rev();
    faults.map(show).collect()
}

/// A new role of this name's database, and its URL.
fn role(url: &str, suffix: &str) -> (String, String) {
    let name = format!("{}_{suffix}", url.rsplit_once('/').unwrap().1);
    Session::on(url).run(&format!("CREATE ROLE {name} LOGIN PASSWORD 'secret'"));
    let place = url.rsplit_once('@').unwrap().1;
    (name.clone(), format!("postgres://{name}:secret@{place}"))
}

#[test]
fn a_late_commit_is_not_skipped_and_a_rollback_leaves_nothing() {
    let (server, quick) = start();
    let slow = Session::on(&server.store);
    slow.run("BEGIN; SELECT weirgate.enqueue('mail', '1')");
    quick.run("SELECT weirgate.enqueue('mail', '2')");
    assert_eq!(take(&server, &quick), ["2"]);
    slow.run("SELECT weirgate.enqueue('mail', '3'); COMMIT");
    assert_eq!(take(&server, &quick), ["1", "3"]);

    slow.run("BEGIN; SELECT weirgate.enqueue('mail', '4', dedupe => 'once')");
    quick.run("SELECT weirgate.enqueue('mail', '5', dedupe => 'once')");
    slow.run("ROLLBACK; SELECT weirgate.enqueue('mail', '6', dedupe => 'once')");
    assert_eq!(take(&server, &quick), ["5"]);
}

#[test]
fn arguments_reach_the_job_and_the_event_and_numbers_keep_their_digits() {
    let (server, session) = start();
    apply(
        &server,
        "[subscriptions.paid]\nevents = 'order.*'\naction = { enqueue = 'mail' }",
    );
    let exact = r#"{"n": 12345678901234567890.10, "s": "\u0000é"}"#;
    session.run(&format!(
        "SELECT weirgate.enqueue('mail', '{exact}'), weirgate.enqueue('mail', jsonb_build_object('n', 1.10), priority => 5),
                weirgate.enqueue('mail', '[ 1 ]'::json, key => 'k', delay => '-1s'), weirgate.enqueue('mail', NULL),
                weirgate.enqueue('mail', '0'::varchar, delay => '1 hour')"
    ));
    let expected = [r#"{"n": 1.10}"#, exact, "[ 1 ]", "null"];
    assert_eq!(take(&server, &session), expected);

    let publish =
        format!("SELECT weirgate.publish('order.paid', '{exact}', subject => 'o-1', id => 'a')");
    assert_eq!([session.run(&publish), session.run(&publish)], ["a", "a"]);
    session.run("SELECT weirgate.publish('order.sent', '{}'::jsonb)");
    (server.shell).until("queues show mail", |queue| queue["counts"]["waiting"] == 3);
    let events = take(&server, &session);
    assert_eq!(events.len(), 2);
    assert!(
        events[0].contains(exact) && events[0].contains("o-1"),
        "{events:?}"
    );

    let elsewhere = "SELECT weirgate.enqueue('post', '1', namespace => 'billing')";
    assert!(
        session
            .refused(elsewhere)
            .contains("no namespace 'billing'")
    );
    server.shell.run("namespaces create billing").exits(0, "");
    session.run(elsewhere);
    (server.shell).until("--namespace billing queues list", |queues| {
        queues["items"][0]["name"] == "post"
    });
}

#[test]
fn every_row_arrives_once_and_in_order_through_crashes_and_a_takeover_with_no_notification() {
    let (mut server, session) = start();
    session.run("SET weirgate.notify = off");
    let add = |round: i32| {
        session.run(&format!(
            "SELECT weirgate.enqueue('mail', {round} * 2500 + n) FROM generate_series(0, 2499) AS n"
        ));
        // The crash then comes in the middle of these rows.
        while session.run("SELECT count(*) >= 2500 FROM weirgate_ns1.inbox") == "t" {}
    };
    for round in 0..2 {
        add(round);
        server.kill();
        server.restart();
    }
    let standby = Server::on(&server.store);
    add(2);
    server.kill();
    let all: Vec<_> = (0..7500).map(|n| n.to_string()).collect();
    assert_eq!(take(&standby, &session), all);
}

#[test]
fn a_bad_row_is_a_fault_that_keeps_it_and_blocks_no_other() {
    let (server, session) = start();
    session.on_each_write(
        "jobs",
        "IF position('poison' IN NEW.body) > 0 THEN RAISE 'no poison'; END IF",
    );
    session.run(
        r#"SELECT weirgate.enqueue('mail', '1'), weirgate.enqueue('', '2'), weirgate.publish('weirgate.own', '3'),
                  weirgate.enqueue('mail', '"poison"'), weirgate.enqueue('mail', '5')"#,
    );
    assert_eq!(take(&server, &session), ["1", "5"]);
    let open = faults(&server);
    let causes = ["the queue's name is empty", "Weirgate's own", "no poison"];
    assert_eq!(open.len(), 3);
    for (fault, cause) in open.iter().zip(causes) {
        assert!(text(&fault["message"]).contains(cause), "{fault}");
    }

    session.stop_meddling();
    let mended = text(&open[0]["inbox_row"]).replace(r#""""#, r#""mail""#);
    server.shell.write("row.json", mended);
    let treatments = ["retry --payload @row.json", "retry", "retry"];
    for (fault, treatment) in open.iter().zip(treatments) {
        let line = format!("faults {treatment} {}", text(&fault["id"]));
        server.shell.run(&line).exits(0, "");
    }
    assert_eq!(take(&server, &session), ["2", "\"poison\""]);
    let again = faults(&server).remove(0);
    assert_eq!(again["inbox_row"], open[1]["inbox_row"]);
    let abort = format!("faults abort --yes {}", text(&again["id"]));
    server.shell.run(&abort).exits(0, "");
    assert_eq!(
        session.run("SELECT count(*) FROM weirgate_ns1.bad_rows"),
        "0"
    );
}

#[test]
fn a_full_queue_defers_its_rows_and_holds_up_no_other() {
    let (server, session) = start();
    apply(&server, "[queues.narrow]\nmax_depth = 2");
    session.run("SELECT weirgate.enqueue('narrow', n) FROM generate_series(1, 5) AS n; SELECT weirgate.enqueue('mail', '0')");
    assert_eq!(take(&server, &session), ["0"]);
    assert_eq!(
        server.shell.json("queues show narrow")["counts"]["deferred"],
        3
    );
    let _worker = server.shell.spawn("work narrow -- true");
    (server.shell).until("queues show narrow", |queue| {
        queue["counts"]["completed"] == 5
    });
}

#[test]
fn a_role_can_be_given_the_functions_and_nothing_else() {
    let (server, admin) = start();
    let (name, url) = role(&server.store, "app");
    let app = Session::on(&url);
    let enqueue = "SELECT weirgate.enqueue('mail', '1'), weirgate.enqueue('mail', '2'::jsonb), weirgate.publish('a', '3'::json)";
    assert!(app.refused(enqueue).contains("permission denied"));
    admin.run(&format!("GRANT USAGE ON SCHEMA weirgate TO {name}"));
    assert!(
        app.refused(enqueue)
            .contains("permission denied for function")
    );
    admin.run(&format!("SELECT weirgate.allow('{name}')"));
    app.run(enqueue);
    assert_eq!(take(&server, &admin), ["1", "2"]);

    let tables = "SELECT string_agg(schemaname || '.' || tablename, ' ') FROM pg_tables WHERE schemaname LIKE 'weirgate%'";
    for table in admin.run(tables).split(' ') {
        for sql in [
            "SELECT * FROM @",
            "DELETE FROM @",
            "INSERT INTO @ DEFAULT VALUES",
        ] {
            assert!(
                app.refused(&sql.replace('@', table))
                    .contains("permission denied")
            );
        }
    }
    let callable = "SELECT string_agg(DISTINCT proname, ' ') FROM pg_proc WHERE pronamespace::regnamespace::text LIKE 'weirgate%' \
                    AND has_function_privilege(oid, 'EXECUTE') AND has_schema_privilege(pronamespace, 'USAGE')";
    assert_eq!(app.run(callable), "enqueue publish");
}

#[test]
fn the_doctor_names_an_inbox_that_is_behind() {
    let (server, session) = start();
    session.on_each_write("jobs", "RAISE disk_full");
    session.run("SELECT weirgate.enqueue('mail', '1')");
    let found = finding(&server.shell, "inbox_behind");
    assert_eq!(found["about"], "namespace default");
    session.stop_meddling();
    assert_eq!(take(&server, &session), ["1"]);
}

#[test]
fn the_doctor_names_a_subscription_that_pins_the_log() {
    let mut server = Server::on(&fresh_database());
    server.terminate();
    (server.shell.env).push(("WEIRGATE_LOG_RETENTION", "1s".into()));
    server.restart();
    let (shell, session) = (&server.shell, Session::on(&server.store));
    apply(
        &server,
        "[subscriptions.paid]\nevents = 'order.*'\naction = { enqueue = 'mail' }",
    );
    shell.run("subscriptions disable paid").exits(0, "");
    session.run("SELECT weirgate.publish('order.paid', n) FROM generate_series(1, 3) AS n");
    let found = finding(shell, "log_pinned");
    assert_eq!(found["about"], "subscription paid");
    assert!(text(&found["detail"]).contains("3 unread events"));
    let stored = || session.run("SELECT count(*) FROM weirgate_ns1.events");
    assert_eq!(stored(), "3");
    shell.run("subscriptions delete paid --yes").exits(0, "");
    healthy(shell);
    shell.until("doctor", |_| stored() == "0");
}
