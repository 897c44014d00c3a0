//! The store is late, away, read-only or full.

use std::process::Command;

use rustix::process::Signal;
use serde_json::json;

use super::postgres::{Postgres, url_of};
use super::proxy::{Line, Proxy};
use super::{Api, Node, Outage, eventually, store_is_well};
use crate::doctor::{finding, says};
use crate::support::{Process, Server, Shell, text};

#[test]
fn three_nodes_that_start_before_their_database_wait_for_it() {
    let mut postgres = Postgres::new();
    let mut nodes = [(); 4].map(|()| Node::spawn(&postgres.url(), &[]));
    for Node { api, .. } in &nodes {
        eventually("a sign of life", || api.probe("healthz") == 200);
        assert_eq!(api.probe("readyz"), 503);
        let (status, problem) =
            api.call("POST /queues/mail/jobs", json!({"jobs": [{"payload": 1}]}));
        assert_eq!((status, &problem["retryable"]), (503, &json!(true)));
        says(&problem["detail"], "waits for its store");
    }
    let [impatient, nodes @ ..] = &mut nodes;
    assert!(impatient.process.stop(Signal::TERM).success());
    says(
        &finding(&nodes[0].shell, "store_awaited")["evidence"],
        "Connection refused",
    );
    let mut producer = nodes[0].shell.spawn("enqueue mail {} --retry-for 2m");
    let _worker = nodes[1].shell.spawn("work mail -- true");

    postgres.start();
    for Node { process, api, .. } in nodes.iter_mut() {
        assert_eq!(process.listening(), api.url);
        api.churn("sms", 3, &json!({}));
        eventually("readiness", || api.probe("readyz") == 200);
    }
    assert!(producer.wait().success());
    let shell = &nodes[2].shell;
    shell.until("queues show mail", |queue| {
        queue["counts"]["completed"] == 1
    });
    finding(shell, "no_synchronous_standby");
}

#[test]
fn a_crash_a_read_only_spell_and_a_full_disk_of_postgres_pass_unaided() {
    let mut postgres = Postgres::started();
    let server = Server::on(&postgres.url());
    let api = Api::at(&server.url);

    let mut outage = Outage::expect(&api, "crash");
    postgres.crash();
    outage.refuses("cannot connect to PostgreSQL");
    assert_eq!(api.probe("readyz"), 503);
    // From now on it has a disk of 2 MiB that only it has mounted.
    let mount = "mkdir disk && mount -t tmpfs -o size=2m,mode=700 none disk && exec \"$@\"";
    postgres.start_under(&format!(
        "unshare --map-current-user --keep-caps --mount sh -c '{mount}' sh"
    ));
    outage.has_passed();

    // Sessions that begin in this kind of spell stay read-only after it.
    let (mut outage, session) = (Outage::expect(&api, "read-only"), postgres.session());
    session.run("ALTER DATABASE postgres SET default_transaction_read_only = on");
    session.run("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'weirgate'");
    outage.refuses("PostgreSQL is read-only");
    api.succeed("GET /queues/crash", "");
    assert_eq!(api.probe("readyz"), 503);
    session.run("ALTER DATABASE postgres RESET default_transaction_read_only");
    outage.has_passed();

    let disk = postgres.path("disk").display().to_string();
    session.run(&format!("CREATE TABLESPACE small LOCATION '{disk}'"));
    session.run("ALTER TABLE weirgate_ns1.blobs SET TABLESPACE small");
    session.refused(&format!(
        "COPY (SELECT repeat('x', 3000000)) TO '{disk}/ballast'"
    ));
    let mut outage = Outage::expect(&api, "full");
    outage.refuses("No space left on device");
    session.run(&format!("COPY (SELECT) TO '{disk}/ballast'"));
    outage.has_passed();
    store_is_well(&server.shell);
}

#[test]
fn a_full_disk_under_a_data_folder_passes_unaided() {
    let shell = Shell::new();
    let script = "mkdir disk && mount -t tmpfs -o size=8m none disk && echo $$ && \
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
    let mut server = Process::spawn(command.current_dir(&shell.home));
    let ballast = format!("/proc/{}/cwd/disk/ballast", server.line());
    let api = Api::at(&server.listening());

    let mut outage = Outage::expect(&api, "mail");
    std::fs::write(&ballast, vec![1; 8 << 20]).unwrap_err();
    outage.refuses("disk is full");
    std::fs::remove_file(&ballast).unwrap();
    outage.has_passed();
}

#[test]
fn a_lease_whose_answer_the_database_lost_costs_no_attempt() {
    let mut postgres = Postgres::started();
    let proxy = Proxy::to(postgres.port);
    let server = Server::on(&url_of(&[proxy.port]));
    let (api, session) = (Api::at(&server.url), postgres.session());
    api.succeed("PUT /queues/mail", json!({"attempts": 1, "lease": "1h"}));
    let id = api.enqueue("mail");
    let stamp = || session.run("SELECT stamp FROM weirgate_ns1.head");
    let before = stamp();

    proxy.set(Line::CutAfterCommit);
    std::thread::scope(|scope| {
        let lease = scope.spawn(|| api.call("POST /queues/mail/leases", json!({"max": 1})));
        eventually("the commit", || stamp() != before);
        postgres.crash();
        proxy.drop_connections();
        assert_eq!(lease.join().unwrap().1["code"], "OUTCOME_UNKNOWN");
    });
    postgres.start();
    let leased = api.insist("POST /queues/mail/leases", json!({"max": 1, "wait": "30s"}));
    assert_eq!(text(&leased["jobs"][0]["id"]), id);
    assert_eq!(
        api.succeed(&format!("GET /jobs/{id}"), "")["attempts_left"],
        1
    );
}
