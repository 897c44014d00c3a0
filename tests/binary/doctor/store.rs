//! Stalls that come from the store.

use std::process::Command;

use serde_json::Value;

use super::{apply, codes, counted, deploy_timer, enqueue, finding, healthy, says, until};
use crate::session::Session;
use crate::support::{Process, Server, Shell, fresh_database, text};

fn follow_in_psql(server: &Server, finding: &Value) {
    let words = shlex::split(text(&finding["remedy"])).unwrap();
    assert_eq!(words[..3], ["psql", "DATABASE_URL", "-c"]);
    Session::on(&server.store).run(&words[3]);
}

#[test]
fn an_open_transaction_that_holds_a_lock_is_named_and_makes_timers_late() {
    let server = Server::on(&fresh_database());
    let (shell, session) = (&server.shell, Session::on(&server.store));
    apply(shell, "[queues.mail]");
    let _worker = shell.spawn("work mail -- true");
    let pid = session
        .run("BEGIN; LOCK weirgate_ns1.finished_jobs IN SHARE MODE; SELECT pg_backend_pid()");
    shell
        .feed(
            "enqueue mail --full",
            "{\"payload\": 1}\n{\"payload\": 2, \"delay\": \"5s\"}",
        )
        .exits(0, "");

    finding(shell, "timers_late");
    let found = finding(shell, "store_stalled");
    says(
        &found["evidence"],
        &format!("connection {pid} of user postgres, application nightly-export"),
    );
    shell.run("why mail").exits(0, "[store_stalled]");
    follow_in_psql(&server, &found);
    counted(shell, "mail", "completed", 2);
    healthy(shell);
}

#[test]
fn an_orphaned_prepared_transaction_that_locks_every_table_is_named() {
    let server = Server::on(&fresh_database());
    let (shell, session) = (&server.shell, Session::on(&server.store));
    let tables = session.run(
        "SELECT string_agg(schemaname || '.' || tablename, ',') FROM pg_tables WHERE schemaname LIKE 'weirgate%'",
    );
    session.run(&format!(
        "BEGIN; LOCK {tables}; PREPARE TRANSACTION 'the orphan''s id'"
    ));
    drop(session);

    let findings = until(shell, |all| {
        Value::from(all)
            .to_string()
            .contains("the prepared transaction")
    });
    assert_eq!(codes(&findings)[0], "store_stalled");
    shell.run("why 42").exits(0, "[store_stalled]");
    follow_in_psql(&server, &findings[0]);
    healthy(shell);
    enqueue(shell, "mail", 1);
}

#[test]
fn slow_commits_are_a_finding_until_they_are_quick_again() {
    let server = Server::on(&fresh_database());
    let (shell, session) = (&server.shell, Session::on(&server.store));
    let commit_until = |expected: &[&str]| {
        until(shell, |all| {
            shell.run("enqueue mail {} --delay 1h").exits(0, "");
            codes(all) == expected
        })
    };
    session.on_each_write("head", "PERFORM pg_sleep(0.6)");
    says(
        &commit_until(&["slow_commits"])[0]["evidence"],
        "the last ones took",
    );
    session.stop_meddling();
    commit_until(&[]);
}

#[test]
fn a_timer_whose_rows_the_database_refuses_is_a_fault() {
    let server = Server::on(&fresh_database());
    let (shell, session) = (&server.shell, Session::on(&server.store));
    deploy_timer(shell, "PT0.1S");
    session.on_each_write("finished_instances", "RAISE 'no room in the archive'");
    shell.run("start nap").exits(0, "");
    let found = finding(shell, "faulted");
    says(&found["evidence"], "DELIVERY_FAILED");
    says(&found["evidence"], "no room in the archive");
    session.stop_meddling();
    shell.json(text(&found["remedy"]).strip_prefix("weirgate ").unwrap());
    assert_eq!(
        shell.json("instances list")["items"][0]["state"],
        "completed"
    );
}

#[test]
fn a_timer_whose_fault_the_database_refuses_too_is_set_aside() {
    let mut server = Server::on(&fresh_database());
    let session = Session::on(&server.store);
    deploy_timer(&server.shell, "PT0.1S");
    session.on_each_write("finished_instances", "RAISE 'no room in the archive'");
    session.run("CREATE TRIGGER meddle BEFORE INSERT ON weirgate_ns1.faults FOR EACH ROW EXECUTE FUNCTION meddle()");
    server.shell.run("start nap").exits(0, "");
    let evidence = &finding(&server.shell, "set_aside")["evidence"];
    says(evidence, "timer timer of instance");
    says(evidence, "no room in the archive");
    session.stop_meddling();
    // Sooner than the next try.
    server.terminate();
    server.restart();
    server.shell.until("instances list", |list| {
        list["items"][0]["state"] == "completed"
    });
    healthy(&server.shell);
}

#[test]
fn a_database_that_is_down_is_reported_from_memory() {
    let server = Server::on(&fresh_database());
    let (cluster, name) = server.store.rsplit_once('/').unwrap();
    let (shell, admin) = (&server.shell, Session::on(&format!("{cluster}/postgres")));
    admin.run(&format!("ALTER DATABASE {name} ALLOW_CONNECTIONS false"));
    admin.run(&format!(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'"
    ));
    says(
        &finding(shell, "store_failing")["evidence"],
        "not currently accepting connections",
    );
    assert_eq!(finding(shell, "not_running")["about"], "namespace default");
    shell
        .run("why mail")
        .exits(0, "not currently accepting connections");
    admin.run(&format!("ALTER DATABASE {name} ALLOW_CONNECTIONS true"));
    healthy(shell);
}

#[test]
fn a_standby_gives_the_owners_findings() {
    let owner = Server::on(&fresh_database());
    let standby = Server::on(&owner.store);
    healthy(&standby.shell);
    enqueue(&owner.shell, "mail", 1);
    let checkup = standby.shell.run("doctor").exits(1, "[no_worker]");
    checkup.exits(1, "Namespace default runs on node");
    owner.shell.run("pause queue mail").exits(0, "");
    until(&standby.shell, |all| codes(all) == ["paused", "no_worker"]);
}

#[test]
fn a_pool_that_the_database_cannot_fill_is_a_finding() {
    let url = fresh_database();
    let (admin, name) = (Session::on(&url), url.rsplit_once('/').unwrap().1);
    admin.run(&format!("CREATE ROLE {name} LOGIN PASSWORD 'secret' CONNECTION LIMIT 10; ALTER DATABASE {name} OWNER TO {name}"));
    let server = Server::on(&format!(
        "postgres://{name}:secret@{}",
        url.rsplit_once('@').unwrap().1
    ));
    // For a moment the count of others' connections can be too high.
    let remedy = format!("Raise the CONNECTION LIMIT of role {name} to 14 or more");
    until(&server.shell, |all| {
        all.iter()
            .any(|found| found["remedy"].to_string().contains(&remedy))
    });
    let found = finding(&server.shell, "pool_too_large");
    says(&found["detail"], "may open 14 connections");
    admin.run(&format!("ALTER ROLE {name} CONNECTION LIMIT 14"));
    healthy(&server.shell);
}

#[test]
fn a_database_clock_that_is_wrong_or_steps_back_is_a_finding() {
    let url = fresh_database();
    let (session, name) = (Session::on(&url), url.rsplit_once('/').unwrap().1);
    let set_clock = |offset| {
        session.run(&format!(
            "CREATE OR REPLACE FUNCTION public.clock_timestamp() RETURNS timestamptz \
             RETURN pg_catalog.clock_timestamp() + interval '{offset}'"
        ))
    };
    set_clock("-10 minutes");
    session.run(&format!(
        "ALTER DATABASE {name} SET search_path = public, pg_catalog"
    ));
    let server = Server::on(&url);
    let findings = until(&server.shell, |all| codes(all) == ["clock_skew"]);
    says(&findings[0]["detail"], "10m ahead of the database's");
    set_clock("-1 hour");
    finding(&server.shell, "clock_went_back");
    set_clock("0");
    healthy(&server.shell);
}

#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_fills_is_a_warning_before_commits_fail() {
    let mut shell = Shell::new();
    // The server gets a disk of 20 MiB that only it has mounted.
    let script = "mkdir disk && mount -t tmpfs -o size=20m none disk && echo $$ && \
                  exec \"$0\" serve --no-auth --listen 127.0.0.1:0 --store disk/data";
    let mut command = Command::new("unshare");
    command.args([
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        script,
        env!("CARGO_BIN_EXE_weirgate"),
    ]);
    let mut server = Process::spawn(command.current_dir(shell.home.path()));
    let ballast = format!("/proc/{}/cwd/disk/ballast", server.line());
    shell.env.push(("WEIRGATE_URL", server.listening()));
    healthy(&shell);

    std::fs::write(&ballast, vec![1; 18 << 20]).unwrap();
    assert_eq!(finding(&shell, "disk_filling")["severity"], "warning");
    std::fs::write(&ballast, vec![1; 20 << 20]).unwrap_err();
    let job = format!("\"{}\"", "x".repeat(1 << 20));
    shell
        .feed("enqueue mail --delay 1h --retry-for 0", &job)
        .exits(1, "UNAVAILABLE");
    says(&finding(&shell, "store_failing")["evidence"], "full");
    assert_eq!(finding(&shell, "disk_filling")["severity"], "critical");
    std::fs::remove_file(&ballast).unwrap();
    shell.feed("enqueue mail --delay 1h", &job).exits(0, "");
    healthy(&shell);
}
