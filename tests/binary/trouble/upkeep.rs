//! What a database's administrator does, and forgets, while work goes on.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use serde_json::json;

use super::postgres::Postgres;
use super::{Api, store_is_well};
use crate::doctor::{finding, says};
use crate::support::{Server, text};

/// `WEIRGATE_TEST_SNAPSHOT_JOBS` says how many jobs pass under the old snapshot.
#[test]
fn work_goes_on_under_an_old_snapshot_and_maintenance_and_the_doctor_names_what_harms() {
    let postgres = Postgres::started();
    let server = Server::on(&postgres.url());
    let (api, shell, admin) = (Api::at(&server.url), &server.shell, postgres.session());
    let jobs = super::number_from("SNAPSHOT_JOBS", 30_000);
    let pass = |when: &str, thousands: usize| {
        let began = Instant::now();
        (0..thousands).for_each(|_| api.churn("mail", 1000, &json!({})));
        println!(
            "{when}: {:?} for each 1,000 jobs",
            began.elapsed() / thousands as u32
        );
    };
    pass("before", jobs / 20_000);

    let forgotten = postgres.session();
    let pid = forgotten.run("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT pg_backend_pid()");
    pass("under the snapshot", jobs / 1000);
    let found = finding(shell, "old_snapshot");
    says(
        &found["evidence"],
        &format!("connection {pid} of user postgres, application nightly-export"),
    );
    pass("at its end", jobs / 20_000);
    admin.run(&shlex::split(text(&found["remedy"])).unwrap()[3]);
    admin.run("VACUUM");
    let dead = admin.run("SELECT n_dead_tup FROM pg_stat_user_tables WHERE relname = 'jobs'");
    assert!(dead.parse::<usize>().unwrap() < jobs / 2, "{dead}");
    pass("after it", jobs / 20_000);

    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let _ending = super::Raise(&is_done);
        scope.spawn(|| {
            // With no resending: not one call may be refused.
            while !is_done.load(Relaxed) {
                api.succeed("POST /queues/sms/jobs", json!({"jobs": [{"payload": 1}]}));
                let job = &api.succeed("POST /queues/sms/leases", json!({"max": 1}))["jobs"][0];
                api.succeed("POST /jobs/results", json!({"results": [super::held(job)]}));
            }
        });
        admin.run("VACUUM (FREEZE, ANALYZE)");
        admin.run("REINDEX SCHEMA CONCURRENTLY weirgate");
        admin.run("REINDEX SCHEMA CONCURRENTLY weirgate_ns1");
        postgres.run(&format!("pg_dump {} --file dump.sql", postgres.url()));
    });

    postgres.set("fsync", "off");
    says(
        &finding(shell, "unsafe_settings")["evidence"],
        "fsync is off",
    );
    postgres.set("fsync", "on");
    store_is_well(shell);
}
