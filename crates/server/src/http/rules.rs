//! The permission that each route needs, and how far it reaches. A route that has no line here is refused.

use std::collections::HashMap;
use std::sync::LazyLock;

use axum::http::Method;

use self::Reach::*;
use crate::access::Permission::{self, *};

/// It matters to callers that are limited to some namespaces or queues.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// It asks for no token.
    Public,
    /// Only for callers with no limits.
    Server,
    /// All of the namespace in `?namespace=`.
    Namespace,
    /// The `{queue}` in the path.
    Queue,
    /// The queue in `?queue=`.
    Filter,
    /// Items of that namespace. The handler, or `Identity::request`, checks their queues.
    Items,
    /// Whole namespaces, which the handler gets from `Caller::namespaces` or `Caller::enter`.
    Namespaces,
    /// The handler checks both namespaces and queues.
    Anywhere,
}

type Rule = (&'static str, Permission, Reach);

/// Under `/api/v1`, in the order of their paths.
#[rustfmt::skip]
const V1: &[Rule] = &[
    ("GET /activity", View, Namespace),
    ("GET /alerts", View, Namespace),
    ("DELETE /alerts/{name}", Operate, Namespace),
    ("GET /alerts/{name}", View, Namespace),
    ("PUT /alerts/{name}", Operate, Namespace),
    ("POST /apply", Operate, Namespace),
    ("POST /atomic", HandOn, Items),
    ("GET /audit", View, Namespace),
    ("GET /audit/{id}", View, Namespace),
    ("GET /backup", Administer, Server),
    ("POST /blackout-previews", View, Namespace),
    ("GET /blackouts", View, Namespace),
    ("DELETE /blackouts/{name}", Operate, Namespace),
    ("GET /blackouts/{name}", View, Namespace),
    ("PUT /blackouts/{name}", Operate, Namespace),
    ("POST /blackouts/{name}/end", Operate, Namespace),
    ("GET /calendar", View, Namespace),
    ("GET /channels", View, Namespace),
    ("DELETE /channels/{name}", DefineTargets, Namespace),
    ("GET /channels/{name}", View, Namespace),
    ("PUT /channels/{name}", DefineTargets, Namespace),
    ("POST /channels/{name}/test", Operate, Namespace),
    ("GET /definitions", View, Namespace),
    ("GET /doctor", View, Namespaces),
    ("GET /episodes", View, Namespace),
    ("GET /events", View, Namespace),
    ("POST /events", Produce, Namespace),
    ("GET /events/{position}", View, Namespace),
    ("GET /failovers", View, Server),
    ("GET /faults", View, Filter),
    ("GET /faults/groups", View, Filter),
    ("GET /faults/{id}", View, Items),
    ("POST /faults/{id}/abort", Operate, Items),
    ("POST /faults/{id}/back", Operate, Namespace),
    ("POST /faults/{id}/retry", Operate, Items),
    ("POST /faults/{id}/skip", Operate, Namespace),
    ("GET /instances", View, Namespace),
    ("POST /instances", Produce, Namespace),
    ("GET /instances/{id}", View, Namespace),
    ("POST /instances/{id}/back", Operate, Namespace),
    ("POST /instances/{id}/cancel", Operate, Namespace),
    ("POST /instances/{id}/fire", Operate, Namespace),
    ("POST /instances/{id}/resume", Operate, Namespace),
    ("POST /instances/{id}/retry", Operate, Namespace),
    ("POST /instances/{id}/skip", Operate, Namespace),
    ("POST /instances/{id}/suspend", Operate, Namespace),
    ("GET /instances/{id}/trace", View, Namespace),
    ("PATCH /instances/{id}/variables", Operate, Namespace),
    ("GET /jobs", View, Filter),
    ("POST /jobs/heartbeats", Work, Items),
    ("POST /jobs/results", Work, Items),
    ("GET /jobs/{id}", View, Items),
    ("POST /jobs/{id}/abort", Operate, Items),
    ("POST /jobs/{id}/back", Operate, Namespace),
    ("POST /jobs/{id}/release", Operate, Items),
    ("POST /jobs/{id}/retry", Operate, Items),
    ("POST /jobs/{id}/run-now", Operate, Items),
    ("POST /jobs/{id}/skip", Operate, Namespace),
    ("GET /links", View, Namespace),
    ("DELETE /links/{name}", Operate, Namespace),
    ("GET /links/{name}", View, Namespace),
    ("PUT /links/{name}", Operate, Namespace),
    ("POST /messages", Produce, Namespace),
    ("GET /namespaces", View, Anywhere),
    ("GET /namespaces/{name}", View, Anywhere),
    ("PUT /namespaces/{name}", Administer, Server),
    ("POST /namespaces/{name}/pause", Operate, Namespaces),
    ("DELETE /namespaces/{name}/preferred-node", Operate, Server),
    ("PUT /namespaces/{name}/preferred-node", Operate, Server),
    ("POST /namespaces/{name}/resume", Operate, Namespaces),
    ("GET /nodes", View, Server),
    ("GET /nodes/{node}", View, Server),
    ("POST /nodes/{node}/disable", Operate, Server),
    ("POST /nodes/{node}/drain", Operate, Server),
    ("POST /nodes/{node}/enable", Operate, Server),
    ("GET /openapi.json", Connect, Public),
    ("POST /pause", Operate, Server),
    ("GET /pauses", View, Namespace),
    ("GET /policies", View, Namespace),
    ("DELETE /policies/{name}", Operate, Namespace),
    ("GET /policies/{name}", View, Namespace),
    ("PUT /policies/{name}", Operate, Namespace),
    ("GET /processes", View, Namespace),
    ("GET /processes/{process}", View, Namespace),
    ("PATCH /processes/{process}", Operate, Namespace),
    ("PUT /processes/{process}", Operate, Namespace),
    ("GET /processes/{process}/elements", View, Namespace),
    ("POST /processes/{process}/instances", Produce, Namespace),
    ("POST /processes/{process}/pause", Operate, Namespace),
    ("POST /processes/{process}/resume", Operate, Namespace),
    ("DELETE /processes/{process}/settings", Operate, Namespace),
    ("GET /processes/{process}/versions", View, Namespace),
    ("GET /processes/{process}/xml", View, Namespace),
    ("GET /queues", View, Items),
    ("DELETE /queues/{queue}", Operate, Queue),
    ("GET /queues/{queue}", View, Queue),
    ("PATCH /queues/{queue}", Operate, Queue),
    ("PUT /queues/{queue}", Operate, Queue),
    ("POST /queues/{queue}/close-breaker", Operate, Queue),
    ("POST /queues/{queue}/jobs", Produce, Queue),
    ("POST /queues/{queue}/leases", Work, Queue),
    ("POST /queues/{queue}/pause", Operate, Queue),
    ("POST /queues/{queue}/resume", Operate, Queue),
    ("POST /records", Produce, Namespace),
    ("GET /records/{class}", View, Namespace),
    ("DELETE /records/{class}/{id}", Produce, Namespace),
    ("GET /records/{class}/{id}", View, Namespace),
    ("PATCH /records/{class}/{id}", Produce, Namespace),
    ("PUT /records/{class}/{id}", Produce, Namespace),
    ("GET /records/{class}/{id}/history", View, Namespace),
    ("GET /records/{class}/{id}/links", View, Namespace),
    ("DELETE /records/{class}/{id}/links/{type}/{target_class}/{target_id}", Produce, Namespace),
    ("PUT /records/{class}/{id}/links/{type}/{target_class}/{target_id}", Produce, Namespace),
    ("GET /recoveries", View, Namespace),
    ("POST /recoveries", Operate, Namespace),
    ("GET /recoveries/{id}", View, Namespace),
    ("GET /recoveries/{id}/batches", View, Namespace),
    ("POST /recoveries/{id}/cancel", Operate, Namespace),
    ("GET /recoveries/{id}/items", View, Namespace),
    ("POST /recoveries/{id}/pace", Operate, Namespace),
    ("POST /recoveries/{id}/pause", Operate, Namespace),
    ("POST /recoveries/{id}/resume", Operate, Namespace),
    ("POST /recovery-previews", View, Namespace),
    ("POST /resume", Operate, Server),
    ("POST /schedule-previews", View, Namespace),
    ("GET /schedules", View, Namespace),
    ("DELETE /schedules/{name}", Operate, Namespace),
    ("GET /schedules/{name}", View, Namespace),
    ("PUT /schedules/{name}", Operate, Namespace),
    ("POST /schedules/{name}/pause", Operate, Namespace),
    ("POST /schedules/{name}/resume", Operate, Namespace),
    ("POST /schedules/{name}/run", Operate, Namespace),
    ("GET /searches", View, Namespace),
    ("DELETE /searches/{name}", Operate, Namespace),
    ("GET /searches/{name}", View, Namespace),
    ("PUT /searches/{name}", Operate, Namespace),
    ("DELETE /session", Connect, Public),
    ("GET /session", Connect, Anywhere),
    ("POST /session", Connect, Public),
    ("GET /settings", Operate, Server),
    ("POST /sign-in-links", Connect, Anywhere),
    ("GET /signing-secret", Administer, Server),
    ("GET /subscriptions", View, Namespace),
    ("DELETE /subscriptions/{name}", Operate, Namespace),
    ("GET /subscriptions/{name}", View, Namespace),
    ("PATCH /subscriptions/{name}", Operate, Namespace),
    ("PUT /subscriptions/{name}", Operate, Namespace),
    ("POST /subscriptions/{name}/disable", Operate, Namespace),
    ("POST /subscriptions/{name}/enable", Operate, Namespace),
    ("POST /subscriptions/{name}/pause", Operate, Namespace),
    ("POST /subscriptions/{name}/resume", Operate, Namespace),
    ("POST /subscriptions/{name}/rewind", Operate, Namespace),
    ("POST /subscriptions/{name}/skip", Operate, Namespace),
    ("GET /tokens", Administer, Server),
    ("POST /tokens", Administer, Server),
    ("DELETE /tokens/{name}", Administer, Server),
    ("POST /trials", View, Namespace),
    ("GET /upcoming", View, Namespace),
    ("GET /watches", View, Namespace),
    ("DELETE /watches/{table}", Administer, Server),
    ("PUT /watches/{table}", Administer, Server),
    ("GET /why/{what}", View, Namespace),
];

#[rustfmt::skip]
const OTHERS: &[Rule] = &[
    ("GET /healthz", Connect, Public),
    ("GET /metrics", View, Namespaces),
    ("GET /readyz", Connect, Public),
    ("POST /v2/deployments", Operate, Namespaces),
    ("POST /v2/jobs/activation", Work, Anywhere),
    ("POST /v2/jobs/{key}/completion", Work, Anywhere),
    ("POST /v2/jobs/{key}/error", Work, Anywhere),
    ("POST /v2/jobs/{key}/failure", Work, Anywhere),
    ("POST /v2/messages/publication", Produce, Namespaces),
    ("POST /v2/process-instances", Produce, Namespaces),
    ("POST /v2/process-instances/{key}/cancellation", Operate, Namespaces),
    ("GET /v2/topology", Connect, Anywhere),
];

static BY_PATH: LazyLock<HashMap<String, Vec<Rule>>> = LazyLock::new(|| {
    let mut by_path: HashMap<_, Vec<_>> = HashMap::new();
    for (prefix, rules) in [("/api/v1", V1), ("", OTHERS)] {
        for (route, permission, reach) in rules {
            let (method, path) = route.split_once(' ').expect("a method and a path");
            let methods = by_path.entry(format!("{prefix}{path}")).or_default();
            methods.push((method, *permission, *reach));
        }
    }
    by_path
});

/// `path` is as the router has it, with its parameters in braces.
pub(super) fn of(method: &Method, path: &str) -> Option<(Permission, Reach)> {
    let method = if method == Method::HEAD {
        "GET"
    } else {
        method.as_str()
    };
    let rule = BY_PATH.get(path)?.iter().find(|rule| rule.0 == method)?;
    Some((rule.1, rule.2))
}
