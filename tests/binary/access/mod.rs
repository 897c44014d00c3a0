//! Roles, limits, sessions and the other ways in.

mod limits;
mod oidc;
mod sessions;
mod tls;
mod walk;

use serde_json::Value;

use crate::raw::{request, send, succeed};
use crate::support::{Ran, Server, Shell, text};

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

fn openssl(shell: &Shell, line: &str) -> String {
    let mut command = std::process::Command::new("openssl");
    Ran::of(
        command
            .args(shlex::split(line).unwrap())
            .current_dir(&shell.home),
    )
    .exits(0, "")
    .stdout
}

/// The doctor's finding with this code, as JSON.
fn finding(server: &Server, code: &str) -> Option<String> {
    let checkup = server.shell.run("doctor --json").json();
    let mut findings = checkup["findings"].as_array().unwrap().iter();
    findings
        .find(|finding| finding["code"] == code)
        .map(Value::to_string)
}
