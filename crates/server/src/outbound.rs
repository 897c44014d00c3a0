//! The HTTP client with which the server calls out. It knows nothing of redirects or proxies.

use std::error::Error;
use std::time::Duration;

use axum::http::{Request, Response};
use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use weirgate_tls::{Certificates, Check};

/// Below the 5 s after which many servers close a connection, which would fail a request that is just leaving.
const IDLE_TIMEOUT: Duration = Duration::from_millis(1500);
const FETCH_FOR: Duration = Duration::from_secs(5);
const MAX_FETCHED_BYTES: usize = 1 << 20;

pub(crate) type Http = Client<HttpsConnector<HttpConnector>, Full<Bytes>>;

/// It trusts the system's authorities.
pub(crate) fn client() -> Http {
    client_trusting(weirgate_tls::system_authorities(), Check::IssuerAndName)
}

pub(crate) fn client_trusting(trusted: Certificates, check: Check) -> Http {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    let connector = HttpsConnectorBuilder::new()
        .with_tls_config(weirgate_tls::client(trusted, check).with_no_client_auth())
        .https_or_http()
        .enable_http1()
        .wrap_connector(tcp);
    Client::builder(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .pool_idle_timeout(IDLE_TIMEOUT)
        .build(connector)
}

/// A whole answer of any status, bounded in time and size.
pub(crate) async fn fetch(http: &Http, request: Request<Bytes>) -> Result<Response<Bytes>, String> {
    let exchange = async {
        let answer = http.request(request.map(Full::new)).await;
        let (head, body) = answer.map_err(|error| root_cause(&error))?.into_parts();
        let body = Limited::new(body, MAX_FETCHED_BYTES).collect().await;
        let body = body.map_err(|error| root_cause(&*error))?;
        Ok(Response::from_parts(head, body.to_bytes()))
    };
    let answer = tokio::time::timeout(FETCH_FOR, exchange).await;
    answer.unwrap_or_else(|_| Err(format!("no whole answer within {FETCH_FOR:?}")))
}

pub(crate) fn root_cause(error: &(dyn Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
