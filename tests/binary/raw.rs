//! Calls of the API and of PostgreSQL with no client library's retries in between.

use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode, Uri};
use reqwest::RequestBuilder;
use serde_json::Value;

use crate::support::{Server, TOKEN};

pub fn client() -> reqwest::Client {
    trusting(Vec::new()).build().unwrap()
}

/// Without a configuration of TLS, reqwest builds no client at all.
pub fn trusting(authorities: weirgate_tls::Certificates) -> reqwest::ClientBuilder {
    let tls = weirgate_tls::client(authorities, Default::default()).with_no_client_auth();
    reqwest::Client::builder()
        .tls_backend_preconfigured(tls)
        .no_proxy()
}

/// `route` is such as `POST /queues/mail/jobs`. The request has no token yet.
pub fn request(url: &str, route: &str, body: impl ToString) -> RequestBuilder {
    let (method, path) = route.split_once(' ').unwrap();
    client()
        .request(method.parse().unwrap(), format!("{url}/api/v1{path}"))
        .body(body.to_string())
}

/// The status, and the body if it is JSON.
pub async fn send(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    let status = response.status().as_u16();
    (
        status,
        serde_json::from_slice(&response.bytes().await.unwrap()).unwrap_or_default(),
    )
}

pub fn call<B: ToString>(
    server: &Server,
    route: &str,
    body: B,
) -> impl Future<Output = (u16, Value)> + use<B> {
    send(request(&server.url, route, body).bearer_auth(TOKEN))
}

pub async fn succeed(server: &Server, route: &str, body: impl ToString) -> Value {
    let (status, answer) = call(server, route, body).await;
    assert!(status < 300, "{route}: {answer}");
    answer
}

pub async fn database(server: &Server) -> tokio_postgres::Client {
    let (client, connection) = tokio_postgres::connect(&server.store, tokio_postgres::NoTls)
        .await
        .unwrap();
    tokio::spawn(connection);
    client
}

/// Serves `answer` on loopback until the tests end, and gives the URL, which `answer` gets too.
pub fn mock(
    answer: impl Fn(&str, Uri, HeaderMap, Bytes) -> (StatusCode, String) + Clone + Send + Sync + 'static,
) -> String {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let own = url.clone();
    let handler = move |uri, headers, body| std::future::ready(answer(&own, uri, headers, body));
    let serving = async {
        let listener = tokio::net::TcpListener::from_std(listener).unwrap();
        axum::serve(listener, axum::Router::new().fallback(handler)).await
    };
    std::thread::spawn(|| tokio::runtime::Runtime::new().unwrap().block_on(serving));
    url
}
