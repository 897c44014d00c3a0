//! Many users of one data folder at once.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::json;

use super::{Api, Raise, eventually, held};
use crate::raw::request;
use crate::support::{Server, TOKEN};

const MIB: u64 = 1 << 20;
/// What the write-ahead log is cut down to.
const LOG_LIMIT: u64 = 64 * MIB;

/// No call is resent, so each must succeed.
#[test]
fn fifty_workers_a_dashboard_and_a_backup_never_find_sqlite_busy_and_its_log_shrinks() {
    let server = Server::start();
    let (api, is_over) = (Api::at(&server.url), AtomicBool::new(false));
    let log = server.shell.path("data/namespace-1.db-wal");
    let log_size = || std::fs::metadata(&log).unwrap().len();
    let noise =
        String::from_iter(std::iter::repeat_with(fastrand::alphanumeric).take(MIB as usize));
    let ballast = format!(r#"{{"jobs": [{{"payload": "{noise}"}}]}}"#);
    let feed = || {
        api.succeed("POST /queues/ballast/jobs", &ballast);
        api.succeed(
            "POST /queues/mail/jobs",
            json!({"jobs": vec![json!({"payload": 1}); 2]}),
        );
    };
    // Far more than the buffers on a backup's way hold, so that its snapshot lasts until it is read.
    (0..45).for_each(|_| feed());

    std::thread::scope(|scope| {
        let _ending = Raise(&is_over);
        for _ in 0..50 {
            scope.spawn(|| {
                while !is_over.load(Relaxed) {
                    let leased =
                        api.succeed("POST /queues/mail/leases", json!({"max": 1, "wait": "1s"}));
                    if let Some(job) = leased["jobs"].get(0) {
                        api.succeed("POST /jobs/results", json!({"results": [held(job)]}));
                    }
                }
            });
        }
        scope.spawn(|| {
            while !is_over.load(Relaxed) {
                for page in ["doctor", "queues", "faults/groups?by=code"] {
                    api.succeed(&format!("GET /{page}"), "");
                }
                std::thread::sleep(std::time::Duration::from_millis(50));
            }
        });

        let backup = api.runtime.block_on(
            request(&api.url, "GET /backup", "")
                .bearer_auth(TOKEN)
                .send(),
        );
        eventually("the log to grow", || {
            feed();
            log_size() > LOG_LIMIT + MIB
        });
        let file = api.runtime.block_on(backup.unwrap().bytes()).unwrap();
        server.shell.write("crowd.backup", file);
        eventually("the log to shrink", || {
            api.enqueue("mail");
            log_size() <= LOG_LIMIT
        });
    });
    server
        .shell
        .run("backup --verify crowd.backup")
        .exits(0, "");
}
