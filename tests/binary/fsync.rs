//! No reply leaves before its commit is on disk. Killing a process cannot show that, since the page cache outlives it.

use std::process::{Command, Stdio};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::raw::{database, request, send, succeed};
use crate::support::{Process, Server, Shell, fresh_database};

#[cfg(target_os = "linux")]
#[tokio::test]
async fn on_sqlite_each_reply_follows_the_fsync_of_its_write() {
    let shell = Shell::new();
    let (mut trace, tracer) = std::io::pipe().unwrap();
    // -D keeps the server our child, and -z prints a call when it returns. The delay gives a hasty reply time to show.
    let mut server = Process::spawn(
        Command::new("strace")
            .args([
                "-D",
                "-f",
                "-y",
                "-z",
                "-e",
                "trace=pwrite64,fsync,fdatasync,read,recvfrom,write,writev,sendto",
            ])
            .args([
                "-e",
                "inject=fsync,fdatasync:delay_enter=20ms",
                env!("CARGO_BIN_EXE_weirgate"),
            ])
            .args([
                "serve",
                "--no-auth",
                "--listen",
                "127.0.0.1:0",
                "--store",
                "data",
            ])
            .current_dir(shell.home.path())
            .stderr(Stdio::from(tracer)),
    );
    let trace = std::thread::spawn(move || std::io::read_to_string(&mut trace).unwrap());
    let url = server.listening();
    let post =
        async |path: &str, body: Value| send(request(&url, &format!("POST {path}"), body)).await.1;
    for number in 0..10 {
        post("/queues/q/jobs", json!({ "jobs": [{ "payload": number }] })).await;
        let job = &post("/queues/q/leases", json!({ "max": 1 })).await["jobs"][0];
        let verdicts = post(
            "/jobs/results",
            json!({ "results": [{ "id": job["id"], "token": job["token"] }] }),
        )
        .await;
        assert_eq!(verdicts["results"][0]["accepted"], true);
    }
    // SIGKILL could come before the tracer has seen the last reply return.
    server.stop(Signal::TERM);

    let trace = trace.join().unwrap();
    let mut events: Vec<_> = trace
        .lines()
        .filter_map(event)
        .skip_while(|event| *event != "request")
        .collect();
    events.dedup();
    assert_eq!(
        events[..4 * 30],
        ["request", "write", "sync", "reply"].repeat(30)
    );
}

fn event(call: &str) -> Option<&'static str> {
    match call.contains("namespace-1.db-wal>") {
        true if call.contains("pwrite64(") => Some("write"),
        true if call.contains("sync(") => Some("sync"),
        _ if call.contains("\"POST /api") => Some("request"),
        _ => call.contains("\"HTTP/1.1 ").then_some("reply"),
    }
}

#[tokio::test]
async fn a_postgres_that_is_set_not_to_wait_for_its_disk_waits_for_our_commits() {
    let mut server = Server::on(&fresh_database());
    let name = server.store.rsplit_once('/').unwrap().1;
    let sql = format!(
        "ALTER DATABASE {name} SET synchronous_commit = off;
         CREATE TABLE seen (setting text);
         CREATE FUNCTION look() RETURNS trigger LANGUAGE plpgsql AS
             $$ BEGIN INSERT INTO public.seen VALUES (current_setting('synchronous_commit')); RETURN NULL; END $$;
         CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON weirgate_ns1.jobs INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION look()"
    );
    let database = database(&server).await;
    database.batch_execute(&sql).await.unwrap();
    server.terminate();
    server.restart();

    succeed(
        &server,
        "POST /queues/q/jobs",
        json!({ "jobs": [{ "payload": 1 }] }),
    )
    .await;
    assert_eq!(
        database
            .query_one("SELECT setting FROM seen", &[])
            .await
            .unwrap()
            .get::<_, &str>(0),
        "on"
    );
}
