//! Ending the transaction of a node that froze or was cut off in the middle of a call.
//!
//! A call is sent in one piece, but PostgreSQL commits only on reading its last message. If that alone is missing,
//! the session holds its row locks and waits, and none of PostgreSQL's timeouts applies to it.

use std::convert::Infallible;
use std::time::Duration;

use super::connections::Connections;

const PATIENCE: Duration = Duration::from_millis(500);

/// Only sessions of Weirgate's own, which wait for their client in mid-call and hold up another of its sessions.
const EVICT: &str = "
    WITH own AS MATERIALIZED (
        SELECT * FROM pg_stat_activity WHERE datname = current_database() AND usename = session_user
            AND application_name = current_setting('application_name')
    )
    SELECT pid, pg_terminate_backend(pid) FROM own
        WHERE state = 'active' AND wait_event = 'ClientRead' AND query_start < now() - interval '2s'
            AND pid IN (SELECT unnest(pg_blocking_pids(pid)) FROM own WHERE wait_event_type = 'Lock')";

/// Runs beside a write that may wait for such a lock.
pub(super) async fn keep_evicting(lookout: &Connections) -> Infallible {
    loop {
        tokio::time::sleep(PATIENCE).await;
        let lookout = lookout.clone();
        // A task of its own, because success lets the write end, which drops this future.
        let _ = tokio::spawn(async move { evict(&lookout).await }).await;
    }
}

async fn evict(lookout: &Connections) {
    let ended = lookout.call(async |client| client.query_typed(EVICT, &[]).await);
    for row in ended.await.unwrap_or_default() {
        let pid: i32 = row.get(0);
        tracing::warn!(
            "ended the database's connection {pid}, whose node went silent inside a transaction"
        );
    }
    lookout.close_idle();
}
