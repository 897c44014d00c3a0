//! Stands before every route: finds out who calls, and refuses what the table of routes does not allow.

use std::borrow::Cow;
use std::sync::Arc;

use axum::RequestPartsExt;
use axum::extract::{MatchedPath, RawPathParams, Request, State};
use axum::http::request::Parts;
use axum::middleware::Next;
use axum::response::Response;
use weirgate_engine::{Code, Rejection};

use super::rules::{self, Reach};
use super::{Refusal, credentials};
use crate::access::Identity;
use crate::node::{DEFAULT_NAMESPACE, Node};

/// Leaves the caller's [`Identity`] among the request's extensions.
pub(crate) async fn guard(
    State(node): State<Arc<Node>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let (mut parts, body) = request.into_parts();
    let path = parts.extensions.get::<MatchedPath>();
    let path = path.map_or("", MatchedPath::as_str);
    let (permission, reach) = rules::of(&parts.method, path).ok_or_else(|| {
        let method = &parts.method;
        Code::Forbidden.because(format!("no role may call {method} {path}"))
    })?;
    if reach != Reach::Public {
        let identity = credentials::identify(&node, &parts.headers).await?;
        identity.check(permission)?;
        if !identity.is_unlimited() {
            check_reach(&identity, reach, &mut parts).await?;
        }
        parts.extensions.insert(identity);
    }
    Ok(next.run(Request::from_parts(parts, body)).await)
}

async fn check_reach(
    identity: &Identity,
    reach: Reach,
    parts: &mut Parts,
) -> Result<(), Rejection> {
    match reach {
        Reach::Public | Reach::Anywhere | Reach::Items => {}
        Reach::Server => identity.check_whole_server()?,
        Reach::Namespace | Reach::Namespaces => identity.check_whole_namespace()?,
        Reach::Queue => {
            let path = parts.extract::<RawPathParams>().await.ok();
            let queue = path.iter().flatten().find(|(name, _)| *name == "queue");
            identity.check_item_of(queue.map(|(_, queue)| queue))?;
        }
        Reach::Filter => match in_query(parts, "queue") {
            Some(queue) => identity.check_queue(&queue)?,
            None => identity.unless(identity.grant.queues.is_none(), || {
                "must name one of them in the filter `queue`".into()
            })?,
        },
    }
    match in_query(parts, "namespace") {
        Some(namespace) => identity.check_namespace(&namespace),
        None if matches!(reach, Reach::Anywhere | Reach::Namespaces) => Ok(()),
        None => identity.check_namespace(DEFAULT_NAMESPACE),
    }
}

fn in_query<'a>(parts: &'a Parts, wanted: &str) -> Option<Cow<'a, str>> {
    let pairs = form_urlencoded::parse(parts.uri.query()?.as_bytes());
    let values = pairs.filter(|(name, _)| name == wanted);
    values.last().map(|(_, value)| value)
}
