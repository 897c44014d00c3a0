//! Telling HTTP callers where the owner is: by a header on what was forwarded, or by a redirect if they prefer one.

use std::cell::RefCell;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use weirgate_api::{NODE_HEADER, OWNER_HEADER};

use super::Peer;

struct Way {
    prefers_redirect: bool,
    owner: RefCell<Option<Arc<Peer>>>,
}

tokio::task_local! {
    /// Only a handler knows the namespace, which may follow from an id or a body.
    static WAY: Way;
}

/// Notes the owner for the HTTP caller, if there is one.
pub(super) fn may_forward_to(owner: &Arc<Peer>) -> bool {
    let note = |way: &Way| {
        way.owner.replace(Some(owner.clone()));
        !way.prefers_redirect
    };
    WAY.try_with(note).unwrap_or(true)
}

pub(crate) async fn show_the_way(State(id): State<i64>, request: Request, next: Next) -> Response {
    let uri = request.uri().clone();
    let preferences = request.headers().get_all("prefer").iter();
    let prefers_redirect = preferences
        .flat_map(|value| value.to_str().unwrap_or_default().split(','))
        .any(|preference| preference.trim().eq_ignore_ascii_case("redirect"));
    let way = Way {
        prefers_redirect,
        owner: RefCell::default(),
    };
    let handle = async { (next.run(request).await, WAY.with(|way| way.owner.take())) };
    let (mut response, owner) = WAY.scope(way, handle).await;
    if uri.path() == "/healthz" {
        response.headers_mut().insert(NODE_HEADER, id.into());
    }
    let Some(owner) = owner else {
        return response;
    };
    if prefers_redirect && response.status() == StatusCode::SERVICE_UNAVAILABLE {
        let rest = uri.path_and_query().map_or("/", |rest| rest.as_str());
        response = Redirect::temporary(&format!("{}{rest}", owner.url)).into_response();
    }
    if let Ok(hint) = format!("{} {}", owner.id, owner.url).parse() {
        response.headers_mut().insert(OWNER_HEADER, hint);
    }
    response
}
