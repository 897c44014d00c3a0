//! What the HTTP protocols share: callers, bodies and errors.

mod body;
mod caller;
pub(crate) mod credentials;
mod guard;
mod refusal;
mod rules;

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use weirgate_engine::Code;

pub(crate) use self::body::{
    Admission, Body, Message, NewWork, Nothing, Receipt, Stranger, Upload,
};
pub(crate) use self::caller::{Caller, Filtered, InPath, Segments};
pub(crate) use self::guard::guard;
pub(crate) use self::refusal::Refusal;
use crate::node::Node;
use crate::{cluster, console, v1, v2};

pub(crate) type Answer<T> = Result<axum::Json<T>, Refusal>;

pub(crate) fn router(node: Arc<Node>) -> Router {
    let router = Router::new()
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .route("/metrics", get(crate::metrics::scrape))
        .merge(v1::router())
        .route_layer(from_fn_with_state(node.clone(), guard))
        .nest("/v2", v2::router(&node))
        .fallback(console_or_nothing)
        .method_not_allowed_fallback(wrong_method);
    let router = match node.store.is_shared() {
        true => router
            .route(cluster::LINK_PATH, get(cluster::accept))
            .layer(from_fn_with_state(
                node.store.node_id(),
                cluster::show_the_way,
            )),
        false => router,
    };
    router.with_state(node)
}

/// Asks for no token, so it names no cause; the list of namespaces does.
async fn ready(State(node): State<Arc<Node>>) -> (StatusCode, &'static str) {
    match node.is_ready() {
        true => (StatusCode::OK, "ok\n"),
        false => (
            StatusCode::SERVICE_UNAVAILABLE,
            "this node takes no commands now; `weirgate doctor` says why\n",
        ),
    }
}

async fn console_or_nothing(
    method: Method,
    uri: Uri,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let is_read = method == Method::GET || method == Method::HEAD;
    let file = console::serve(uri.path(), &headers).filter(|_| is_read);
    file.ok_or_else(|| no_route(method, uri))
}

fn no_route(method: Method, uri: Uri) -> Refusal {
    Code::NotFound
        .because(format!(
            "there is no route {method} {}; /api/v1/openapi.json lists them",
            uri.path()
        ))
        .into()
}

async fn wrong_method(method: Method, uri: Uri) -> Response {
    let detail = format!(
        "{} does not take {method}; the Allow header says what it takes",
        uri.path()
    );
    let problem = Refusal::from(Code::InvalidArgument.because(detail)).into_problem();
    refusal::respond(weirgate_api::Problem {
        status: 405,
        title: "Method Not Allowed".into(),
        ..problem
    })
    .into_response()
}
