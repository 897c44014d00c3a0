//! Roles, limits, sessions and the other ways in.

mod limits;
mod sessions;
mod walk;

use serde_json::Value;

use crate::raw::{request, send, succeed};
use crate::support::{Server, text};

/// Makes a token, and gives its secret.
async fn token(server: &Server, new: Value) -> String {
    text(&succeed(server, "POST /tokens", new).await["secret"]).into()
}

async fn call_as(url: &str, secret: &str, route: &str, body: impl ToString) -> (u16, Value) {
    send(request(url, route, body).bearer_auth(secret)).await
}

/// Repeats a request until it has this status.
async fn until_status(status: u16, request: reqwest::RequestBuilder) {
    let waiting = async {
        while send(request.try_clone().unwrap()).await.0 != status {
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        }
    };
    tokio::time::timeout(crate::support::PATIENCE, waiting)
        .await
        .unwrap();
}
