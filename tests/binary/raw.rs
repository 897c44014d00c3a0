//! Calls of the API and of PostgreSQL with no client library's retries in between.

use reqwest::RequestBuilder;
use serde_json::Value;

use crate::support::{Server, TOKEN};

pub fn client() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().build().unwrap()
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
