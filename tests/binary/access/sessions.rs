use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::{call_as, finding, token, until_status};
use crate::raw::{database, request, send, succeed};
use crate::support::{Server, Shell, TOKEN, eventually, fresh_database, text};

/// Gives the `Set-Cookie` header.
async fn set_cookie(signing_in: RequestBuilder) -> String {
    let response = signing_in.send().await.unwrap();
    assert_eq!(response.status(), 200);
    response.headers()["set-cookie"].to_str().unwrap().into()
}

/// Gives the cookie as a browser sends it back.
pub async fn sign_in(url: &str, with: Value) -> String {
    let set = set_cookie(request(url, "POST /session", with)).await;
    set.split(';').next().unwrap().into()
}

pub fn browse(url: &str, cookie: &str, route: &str) -> RequestBuilder {
    request(url, route, "").header("cookie", format!("theme=dark; {cookie}"))
}

fn link_in(line: &str) -> Value {
    json!({"link": line.split_once("/#sign-in=").expect(line).1.trim()})
}

#[tokio::test]
async fn a_link_signs_in_once_and_a_session_serves_only_the_servers_own_pages() {
    let (mut server, other) = (Server::start(), Server::start());
    let url = &server.url.clone();
    let first = server.process.line();
    assert!(first.starts_with(&format!("Console: {url}/#sign-in=")));
    let cookie = sign_in(url, link_in(&first)).await;
    let again = request(url, "POST /session", link_in(&first))
        .send()
        .await
        .unwrap();
    assert_eq!(again.status(), 401);
    assert_eq!(again.headers()["www-authenticate"], "Bearer");
    let (_, session) = send(browse(url, &cookie, "GET /session")).await;
    assert_eq!(
        json!([
            session["name"],
            session["role"],
            session["namespaces"],
            session["sign_in_required"]
        ]),
        json!(["admin", "admin", null, true])
    );

    for (header, value, status) in [
        ("origin", &**url, 204),
        ("origin", &other.url, 403),
        ("origin", "null", 403),
        ("referer", &format!("{}/page", other.url), 403),
        ("sec-fetch-site", "same-origin", 204),
        ("sec-fetch-site", "same-site", 403),
    ] {
        let pause = browse(url, &cookie, "POST /queues/mail/pause").header(header, value);
        assert_eq!(send(pause).await.0, status, "{header}: {value}");
    }
    let with_token = || request(url, "POST /session", json!({"token": TOKEN}));
    assert_eq!(send(with_token().header("origin", &other.url)).await.0, 403);
    let sign_out = || browse(url, &cookie, "DELETE /session");
    assert_eq!(send(sign_out().header("origin", &other.url)).await.0, 403);

    let set = set_cookie(with_token()).await;
    assert!(set.ends_with("; HttpOnly; SameSite=Strict") && !set.contains(TOKEN));
    let proxied = with_token()
        .header("origin", "https://weirgate.test")
        .header("sec-fetch-site", "same-origin");
    assert!(set_cookie(proxied).await.ends_with("; Secure"));

    let others = sign_in(&other.url, json!({"token": TOKEN})).await;
    assert_ne!(others.split('=').next(), cookie.split('=').next());
    let both = format!("{others}; {cookie}");
    server.kill();
    server.restart();
    for url in [url, &other.url] {
        assert_eq!(send(browse(url, &both, "GET /queues")).await.0, 200);
    }
    assert_eq!(send(sign_out()).await.0, 204);
    assert_eq!(send(browse(url, &both, "GET /session")).await.0, 401);
    assert_eq!(send(browse(&other.url, &both, "GET /session")).await.0, 200);
}

#[tokio::test]
async fn tokens_and_sessions_begin_and_end_on_every_node() {
    let one = Server::on(&fresh_database());
    let two = Server::on(&one.store);
    let ann = token(&one, json!({"name": "ann", "namespaces": ["default"]})).await;
    assert_eq!(call_as(&two.url, &ann, "GET /session", "").await.0, 200);
    let link = || {
        link_in(
            &one.shell
                .run(&format!("console --token {ann}"))
                .exits(0, "")
                .stdout,
        )
    };
    let cookie = sign_in(&two.url, link()).await;
    let (_, session) = send(browse(&one.url, &cookie, "GET /session")).await;
    assert_eq!(
        json!([session["role"], session["namespaces"]]),
        json!(["viewer", ["default"]])
    );

    // A session cannot prolong itself.
    let (_, own) = send(browse(&one.url, &cookie, "POST /sign-in-links")).await;
    let second = sign_in(&one.url, link_in(text(&own["url"]))).await;
    let (_, later) = send(browse(&one.url, &second, "GET /session")).await;
    assert_eq!(later["expires"], session["expires"]);
    send(browse(&two.url, &second, "DELETE /session")).await;
    until_status(401, browse(&one.url, &second, "GET /session")).await;

    one.shell.json("tokens create old --expires 1d");
    assert_eq!(finding(&one, "token_expiring"), None);
    let age = "UPDATE weirgate.tokens SET created = 0";
    database(&one).await.batch_execute(age).await.unwrap();
    eventually("the notice", || {
        finding(&one, "token_expiring").is_some_and(|it| it.contains("old expires at"))
    });

    // A new token of the same name is another token.
    let unused = link();
    succeed(&one, "DELETE /tokens/ann", "").await;
    token(&one, json!({"name": "ann"})).await;
    until_status(401, request(&two.url, "GET /session", "").bearer_auth(&ann)).await;
    for node in [&one, &two] {
        assert_eq!(
            send(browse(&node.url, &cookie, "GET /session")).await.0,
            401
        );
    }
    assert_eq!(
        send(request(&one.url, "POST /session", unused)).await.0,
        401
    );
}

#[tokio::test]
async fn a_token_expires_with_its_sessions() {
    let server = Server::start();
    let made = server.shell.json("tokens create brief --expires 4s");
    let (url, secret) = (&server.url, text(&made["secret"]));
    let cookie = sign_in(url, json!({"token": secret})).await;
    until_status(401, browse(url, &cookie, "GET /session")).await;
    let whoami = format!("tokens whoami --token {secret}");
    server
        .shell
        .run(&whoami)
        .exits(1, "the access of brief expired at");
}

#[tokio::test]
async fn without_tokens_nobody_has_to_sign_in() {
    let shell = Shell::new();
    let mut server = shell.spawn("serve --no-auth --listen 127.0.0.1:0");
    let url = server.listening();
    let (_, session) = send(request(&url, "GET /session", "")).await;
    assert_eq!(session["sign_in_required"], false);
    let link = shell
        .run(&format!("console --url {url}"))
        .exits(0, &url)
        .stdout;
    assert_eq!(
        send(request(&url, "POST /session", link_in(&link))).await,
        (200, session)
    );
}
