//! Every route, with no token, with each role, and with the token of another namespace.

use serde_json::json;

use super::token;
use crate::raw::{request, send, succeed};
use crate::support::Server;

const ROLES: [&str; 5] = ["viewer", "worker", "producer", "operator", "admin"];
const NOT_IN_THE_DOCUMENT: &[&str] = &[
    "GET /metrics",
    "GET /v2/topology",
    "POST /v2/deployments",
    "POST /v2/jobs/activation",
    "POST /v2/jobs/{key}/completion",
    "POST /v2/jobs/{key}/error",
    "POST /v2/jobs/{key}/failure",
    "POST /v2/messages/publication",
    "POST /v2/process-instances",
    "POST /v2/process-instances/{key}/cancellation",
];

/// Who may call a route. This restates docs/access.md, apart from the server's table.
fn allowed(method: &str, path: &str) -> &'static [&'static str] {
    let parts: Vec<_> = path
        .trim_start_matches("/api/v1")
        .split('/')
        .skip(1)
        .collect();
    match (method, &parts[..]) {
        (_, ["session" | "sign-in-links"] | ["v2", "topology"]) => &ROLES,
        (_, ["tokens" | "signing-secret" | "backup", ..]) => &["admin"],
        (_, ["settings"]) => &["operator", "admin"],
        ("GET", _)
        | (_, ["trials" | "recovery-previews" | "schedule-previews" | "blackout-previews"]) => {
            &["viewer", "operator", "admin"]
        }
        (_, ["channels" | "watches" | "namespaces", _]) => &["admin"],
        (_, ["queues", _, "leases"] | ["jobs", "results" | "heartbeats"] | ["v2", "jobs", ..]) => {
            &["worker", "operator", "admin"]
        }
        (_, ["atomic"]) => &["worker", "producer", "operator", "admin"],
        (
            _,
            ["queues", _, "jobs"]
            | ["processes", _, "instances"]
            | ["instances" | "messages" | "events"]
            | ["records", ..]
            | ["v2", "process-instances"]
            | ["v2", "messages", _],
        ) => &["producer", "operator", "admin"],
        _ => &["operator", "admin"],
    }
}

/// Sound enough to get as far as the namespace. Elsewhere the body is one that no route takes, so nothing changes.
fn body(path: &str) -> &'static str {
    match path {
        "/v2/jobs/activation" => {
            r#"{"type": "q", "timeout": 1000, "maxJobsToActivate": 1, "requestTimeout": -1}"#
        }
        "/v2/jobs/{key}/error" => r#"{"errorCode": "E"}"#,
        "/v2/messages/publication" => r#"{"name": "m"}"#,
        "/v2/process-instances" => r#"{"processDefinitionId": "p"}"#,
        "/v2/deployments" => "--b--\r\n",
        _ if path.starts_with("/v2") || path.starts_with("/api/v1/namespaces/") => "{}",
        _ => "[",
    }
}

#[tokio::test]
async fn every_route_lets_in_the_roles_that_it_should_and_nobody_else() {
    let server = Server::start();
    succeed(&server, "PUT /namespaces/other", "").await;
    let job = succeed(
        &server,
        "POST /queues/q/jobs",
        json!({"jobs": [{"payload": 1}]}),
    )
    .await;
    let mut secrets = Vec::new();
    for role in ROLES {
        secrets.push(token(&server, json!({"name": role, "role": role})).await);
    }
    let outsider = json!({"name": "outsider", "role": "admin", "namespaces": ["other"]});
    let outsider = token(&server, outsider).await;
    let of_a_queue = json!({"name": "of-a-queue", "role": "admin", "queues": ["other"]});
    let of_a_queue = token(&server, of_a_queue).await;

    let (_, document) = send(request(&server.url, "GET /openapi.json", "")).await;
    let mut routes: Vec<_> = NOT_IN_THE_DOCUMENT
        .iter()
        .map(ToString::to_string)
        .collect();
    for (path, methods) in document["paths"].as_object().unwrap() {
        let methods = methods.as_object().unwrap().keys();
        routes.extend(methods.map(|method| format!("{} {path}", method.to_uppercase())));
    }
    let is_public =
        |route: &str| matches!(route, "POST /api/v1/session" | "DELETE /api/v1/session");
    routes.retain(|route| !is_public(route));
    assert!(routes.len() > 150);

    let (client, mut wrong) = (crate::raw::client(), Vec::new());
    for route in &routes {
        let (method, path) = route.split_once(' ').unwrap();
        let filled = (path.replace("{name}", "default").replace("{queue}", "q"))
            .replace("{id}", "999999")
            .replace("{key}", job["ids"][0].as_str().unwrap())
            .replace(['{', '}'], "");
        let call = async |secret: Option<&str>| {
            let call = client.request(method.parse().unwrap(), format!("{}{filled}", server.url));
            let call = call
                .header("content-type", "multipart/form-data; boundary=b")
                .body(body(path));
            send(
                secret
                    .into_iter()
                    .fold(call, |call, secret| call.basic_auth("any", Some(secret))),
            )
            .await
        };
        let mut expect = |who: &str,
                          (status, answer): (u16, serde_json::Value),
                          passes: &dyn Fn(u16) -> bool| {
            if !passes(status) {
                wrong.push(format!("{route} as {who}: {status} {answer:.200}"));
            }
        };
        let let_in = |status| !matches!(status, 401 | 403 | 500..);
        expect("nobody", call(None).await, &|status| status == 401);
        expect("a stranger", call(Some("wrong")).await, &|status| {
            status == 401
        });

        // What these two see there is the subject of `limits`.
        let of_oneself = path.ends_with("/session")
            || path.ends_with("/sign-in-links")
            || matches!(path, "/v2/topology" | "/api/v1/namespaces");
        let answer = call(Some(&outsider)).await;
        match path {
            _ if of_oneself => expect("an outsider", answer, &let_in),
            "/metrics" | "/api/v1/doctor" => expect("an outsider", answer, &let_in),
            _ if path.contains("{key}") => expect("an outsider", answer, &|status| status == 404),
            _ => expect("an outsider", answer, &|status| status == 403),
        }
        let by_item = [
            "/jobs/{id}",
            "/faults/{id}",
            "/jobs/results",
            "/jobs/heartbeats",
            "/atomic",
        ];
        let is_filtered = route == "GET /api/v1/namespaces/{name}" || path == "/api/v1/queues";
        if !(of_oneself || is_filtered || by_item.iter().any(|part| path.contains(part))) {
            expect(
                "another queue's admin",
                call(Some(&of_a_queue)).await,
                &|status| status == 403,
            );
        }

        for (role, secret) in ROLES.iter().zip(&secrets) {
            match allowed(method, path).contains(role) {
                true => expect(role, call(Some(secret)).await, &let_in),
                false => expect(role, call(Some(secret)).await, &|status| status == 403),
            }
        }
    }
    assert!(
        wrong.is_empty(),
        "each route needs a line in http/rules.rs:\n{}",
        wrong.join("\n")
    );
}
