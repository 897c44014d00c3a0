//! `/v2`: the part of the Camunda 8 REST protocol that a worker application needs. A tenant is a namespace.
//!
//! Its clients insist on every field of an answer, so one without a value is sent as null.

mod jobs;
mod processes;

use std::sync::Arc;

use axum::extract::OriginalUri;
use axum::http::Method;
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use weirgate_api::{Id, Problem};
use weirgate_engine::{Code, Rejection};

use crate::hosted::Hosted;
use crate::http::{Caller, Refusal, guard};
use crate::node::{DEFAULT_NAMESPACE, Node};

/// Tools choose features by this, so it is the level of the protocol and not Weirgate's version.
const PROTOCOL_VERSION: &str = "8.10.0";
const DEFAULT_TENANT: &str = "<default>";

pub(crate) fn router(node: &Arc<Node>) -> Router<Arc<Node>> {
    Router::new()
        .route("/topology", get(topology))
        .route("/deployments", post(processes::deploy))
        .route("/process-instances", post(processes::create))
        .route(
            "/process-instances/{key}/cancellation",
            post(processes::cancel),
        )
        .route("/messages/publication", post(processes::publish))
        .route("/jobs/activation", post(jobs::activate))
        .route("/jobs/{key}/completion", post(jobs::complete))
        .route("/jobs/{key}/failure", post(jobs::fail))
        .route("/jobs/{key}/error", post(jobs::throw))
        .route_layer(from_fn_with_state(node.clone(), guard))
        .fallback(unsupported)
        .method_not_allowed_fallback(unsupported)
        .layer(map_response(respell_problem))
}

async fn unsupported(method: Method, OriginalUri(uri): OriginalUri) -> Refusal {
    Code::NotFound
        .because(format!("Weirgate does not offer {method} {}", uri.path()))
        .into()
}

async fn respell_problem(OriginalUri(uri): OriginalUri, mut response: Response) -> Response {
    let Some(Problem {
        status,
        code,
        detail,
        ..
    }) = response.extensions_mut().remove()
    else {
        return response;
    };
    let title = match &*code {
        "OVERLOADED" | "QUEUE_FULL" => "RESOURCE_EXHAUSTED",
        "JOB_NOT_FOUND" => "NOT_FOUND",
        "WRONG_STATE" => "INVALID_STATE",
        "TOO_LARGE" => "INVALID_ARGUMENT",
        other => other,
    };
    let problem = json!({"type": "about:blank", "title": title, "status": status, "detail": detail, "instance": uri.path()});
    response
        .headers_mut()
        .remove(axum::http::header::CONTENT_LENGTH);
    response.map(|_| problem.to_string().into())
}

async fn topology(caller: Caller) -> Json<Value> {
    let (role, health) = if caller.namespace.obstacle().is_none() {
        ("leader", "healthy")
    } else {
        ("inactive", "unhealthy")
    };
    let address = caller.node.address;
    Json(json!({
        "brokers": [{
            "nodeId": 0,
            "brokerId": "0",
            "host": address.ip(),
            "port": address.port(),
            "version": PROTOCOL_VERSION,
            "partitions": [{"partitionId": 1, "role": role, "health": health, "state": "active"}],
        }],
        "clusterId": null,
        "clusterSize": 1,
        "partitionsCount": 1,
        "replicationFactor": 1,
        "gatewayVersion": PROTOCOL_VERSION,
        "lastCompletedChangeId": "-1",
        "weirgateVersion": env!("CARGO_PKG_VERSION"),
    }))
}

fn in_tenant(caller: Caller, tenant: Option<&str>) -> Result<Caller, Rejection> {
    match tenant {
        None | Some("" | DEFAULT_TENANT) => {
            caller.identity.check_namespace(DEFAULT_NAMESPACE)?;
            Ok(caller)
        }
        Some(name) => caller.enter(name),
    }
}

/// Commands that name a key carry no tenant.
async fn where_key_is(caller: Caller, key: i64) -> Result<Caller, Refusal> {
    Ok(Caller {
        namespace: caller.namespace_of(key).await?,
        ..caller
    })
}

fn tenant_of(namespace: &Hosted) -> String {
    if namespace.name == DEFAULT_NAMESPACE {
        DEFAULT_TENANT.into()
    } else {
        namespace.name.clone()
    }
}

/// Keys are strings, but some clients send numbers.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a key such as \"42\"")]
enum Key {
    Text(Id),
    Number(i64),
}

impl Key {
    fn id(self) -> i64 {
        let (Self::Text(Id(id)) | Self::Number(id)) = self;
        id
    }
}

/// What would change the outcome is refused, never ignored.
fn refuse_if(is_used: bool, feature: &str) -> Result<(), Rejection> {
    if is_used {
        Err(Code::InvalidArgument.because(format!("Weirgate does not support {feature}")))
    } else {
        Ok(())
    }
}

fn millis(millis: i64) -> weirgate_api::Duration {
    weirgate_api::Duration::of(millis)
}
