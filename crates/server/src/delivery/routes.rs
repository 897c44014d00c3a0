//! Follows a namespace's committed definitions, and keeps a worker for each queue that has a target.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use weirgate_api::{ChannelDefinition, Definition, DefinitionKind};
use weirgate_engine::data::Row;
use weirgate_engine::definitions::Defined;
use weirgate_engine::queue::targets::{self, DEFAULT_AT_ONCE};
use weirgate_store::{Search, StoreError};

use super::worker::Worker;
use super::{Courier, PAUSE};
use crate::hosted::Hosted;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const PAGE: usize = 1000;

pub(super) enum Target {
    Push { url: String, timeout: Duration },
    Webhook(String),
    Mail(Vec<String>),
}

impl From<ChannelDefinition> for Target {
    fn from(channel: ChannelDefinition) -> Self {
        channel.webhook.map_or_else(
            || Self::Mail(channel.email.unwrap_or_default()),
            Self::Webhook,
        )
    }
}

#[derive(Clone)]
pub(super) struct Route {
    pub target: Arc<Target>,
    pub at_once: u32,
    /// The [`Hosted::revision`] of the definitions that it is at least as new as.
    pub revision: u64,
}

pub(super) async fn follow(courier: Arc<Courier>, namespace: Arc<Hosted>) {
    let mut revisions = namespace.revision.clone();
    // Dropping a sender ends its worker.
    let mut workers: BTreeMap<String, watch::Sender<Route>> = BTreeMap::new();
    let mut was_failing = false;
    // The first revision comes when this node claims the namespace.
    let mut followed = 0;
    while let Ok(revision) = revisions
        .wait_for(|revision| *revision > followed)
        .await
        .map(|revision| *revision)
    {
        let routes = match read(&namespace, revision).await {
            Ok(routes) => routes,
            Err(error) => {
                if !std::mem::replace(&mut was_failing, true) {
                    tracing::warn!(
                        "the deliveries of namespace {} wait for its definitions: {error}",
                        namespace.name
                    );
                }
                tokio::time::sleep(PAUSE).await;
                continue;
            }
        };
        (followed, was_failing) = (revision, false);
        workers.retain(|queue, _| routes.contains_key(queue));
        for (queue, route) in routes {
            if let Some(worker) = workers.get(&queue) {
                worker.send_replace(route);
                continue;
            }
            let (sender, route) = watch::channel(route);
            workers.insert(queue.clone(), sender);
            let worker = Worker {
                courier: courier.clone(),
                namespace: namespace.clone(),
                queue,
                route,
            };
            courier.spawn_until_stopping(worker.run());
        }
    }
}

/// By the name of the queue.
async fn read(namespace: &Hosted, revision: u64) -> Result<BTreeMap<String, Route>, StoreError> {
    let (mut found, mut capacities) = (Vec::new(), BTreeMap::new());
    for kind in [DefinitionKind::Queue, DefinitionKind::Channel] {
        let mut rest = Some(Defined::span_of(kind));
        while let Some(span) = rest {
            let mut rows = namespace
                .rows
                .select::<Defined>(&Search::first(PAGE + 1, span.clone()))
                .await?;
            rest = rows.get(PAGE).map(|next| span.starting_at(next.key()));
            rows.truncate(PAGE);
            for row in rows {
                match row.definition() {
                    Definition::Channel(channel) => {
                        found.push((targets::of_channel(&row.name), channel.into()))
                    }
                    Definition::Queue(queue) => {
                        capacities.extend(
                            queue
                                .capacity
                                .map(|capacity| (row.name.to_string(), capacity)),
                        );
                        found.extend(queue.push.map(|push| {
                            let timeout = push.timeout.map_or(DEFAULT_TIMEOUT, |timeout| timeout.0);
                            (
                                row.name.to_string(),
                                Target::Push {
                                    url: push.url,
                                    timeout,
                                },
                            )
                        }));
                    }
                    _ => unreachable!("a span holds one kind"),
                }
            }
        }
    }
    let route = |(queue, target): (String, Target)| {
        let at_once = capacities.get(&queue).copied().unwrap_or(DEFAULT_AT_ONCE);
        (
            queue,
            Route {
                target: Arc::new(target),
                at_once,
                revision,
            },
        )
    };
    Ok(found.into_iter().map(route).collect())
}
