//! Brings the rows of each namespace's inbox to its engine.

use std::sync::Arc;
use std::time::Duration;

use weirgate_engine::inbox::{Arrival, Arrivals};
use weirgate_engine::{Code, Command, Rejection, Request};
use weirgate_store::InboxRows;

use crate::hosted::Hosted;
use crate::http::Refusal;
use crate::node::{Node, repeat};
use crate::watcher::insist;

const ROWS_AT_ONCE: usize = 1000;
const RECONNECT_PAUSE: Duration = Duration::from_secs(1);

/// Wakes the pumps: at once for a notification, and at each upkeep in case that was lost.
pub(crate) async fn send_hints(node: &Node) {
    let Some(applications) = node.store.applications() else {
        return;
    };
    let hint = |name: &str| {
        if let Ok(hosted) = node.namespace(name) {
            hosted.inbox_hint.notify_one();
        }
    };
    let listen = async {
        loop {
            let cause = applications.listen(hint).await;
            tracing::debug!("notifications of the inbox have stopped: {cause}");
            tokio::time::sleep(RECONNECT_PAUSE).await;
        }
    };
    let look = repeat("look at the inboxes", || async {
        let names = applications.inboxes_in_use().await?;
        names.iter().for_each(|name| hint(name));
        Ok(())
    });
    tokio::join!(listen, look);
}

/// There must be only one for a namespace on a node, or both could bring the same row.
pub(crate) async fn pump(namespace: Arc<Hosted>) {
    // After the database has refused their work, so many rows go one at a time, to find the culprit.
    let mut suspects = 0_usize;
    let mut culprit = None;
    loop {
        let most = if suspects > 0 { 1 } else { ROWS_AT_ONCE };
        let bring = || bring(&namespace, most, culprit.as_ref());
        match insist(&namespace, "rows in the inbox", bring).await {
            Brought::Nothing => namespace.inbox_hint.notified().await,
            Brought::Consumed => suspects = suspects.saturating_sub(1),
            Brought::Refused { keys, cause } => match keys[..] {
                [key] => culprit = Some((key, cause)),
                _ => suspects = keys.len(),
            },
        }
    }
}

enum Brought {
    Nothing,
    Consumed,
    Refused { keys: Vec<i64>, cause: Rejection },
}

/// The culprit becomes a fault.
async fn bring(
    namespace: &Hosted,
    most: usize,
    culprit: Option<&(i64, Rejection)>,
) -> Result<Brought, Refusal> {
    let Some(InboxRows { epoch, rows }) = namespace.rows.inbox(most).await? else {
        return Ok(Brought::Nothing);
    };
    let keys: Vec<_> = rows.iter().map(|(key, _)| *key).collect();
    let rows = rows.into_iter().map(|(key, content)| match culprit {
        Some((refused, cause)) if *refused == key => Arrival::refused(key, &content, cause.clone()),
        _ => Arrival::new(key, &content),
    });
    let rows = rows.collect();
    let request = Request::one(
        "postgres".into(),
        Command::Consume(Arrivals { epoch, rows }),
    )?;
    let is_fault = culprit.is_some_and(|(refused, _)| keys == [*refused]);
    match namespace.call_one_here(request).await {
        Ok(_) => Ok(Brought::Consumed),
        Err(cause) if cause.code == Code::Internal && !is_fault => {
            Ok(Brought::Refused { keys, cause })
        }
        Err(rejection) => Err(rejection.into()),
    }
}
