//! JWTs from a provider on loopback, whose keys and signatures are OpenSSL's.

use std::sync::{Arc, Mutex};

use axum::http::{StatusCode, Uri};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use serde_json::{Value, json};

use super::sessions::{browse, sign_in};
use super::{call_as, finding, openssl, until_status};
use crate::raw::{mock, request, send, succeed};
use crate::support::{Server, Shell, text};

struct Provider {
    url: String,
    shell: Shell,
    /// While there is none, it is down.
    keys: Arc<Mutex<Vec<Value>>>,
}

impl Provider {
    fn start() -> Self {
        let keys = Arc::new(Mutex::new(Vec::new()));
        let listed = keys.clone();
        let url = mock(move |own, uri: Uri, _, _| {
            let keys: &Vec<Value> = &listed.lock().unwrap();
            let document = match uri.path() {
                _ if keys.is_empty() => return (StatusCode::BAD_GATEWAY, String::new()),
                "/realm/.well-known/openid-configuration" => {
                    json!({"issuer": format!("{own}/realm"), "jwks_uri": format!("{own}/keys")})
                }
                _ => json!({"keys": keys}),
            };
            (StatusCode::OK, document.to_string())
        });
        let (url, shell) = (format!("{url}/realm"), Shell::new());
        Self { url, shell, keys }
    }

    fn new_key(&self, id: &str) -> Value {
        openssl(&self.shell, &format!("genrsa -out {id}.pem 2048"));
        let printed = openssl(&self.shell, &format!("rsa -in {id}.pem -noout -modulus"));
        let hex = printed.trim().trim_start_matches("Modulus=");
        let byte = |at: usize| u8::from_str_radix(&hex[at * 2..][..2], 16).unwrap();
        let modulus: Vec<_> = (0..hex.len() / 2).map(byte).collect();
        json!({"kty": "RSA", "kid": id, "use": "sig", "n": BASE64.encode(modulus), "e": "AQAB"})
    }

    /// `changes` go over sound claims. `signing` are the options of `openssl dgst`.
    fn jwt(&self, header: Value, changes: &Value, signing: &str) -> String {
        let now = jiff::Timestamp::now().as_second();
        let mut claims = json!({
            "iss": self.url, "aud": ["weirgate", "mail"], "sub": "ann", "exp": now + 3600,
            "realm_access": {"roles": ["admin", "weirgate-viewer", "on-call"]},
            "https://example.org/namespaces": ["default"],
        });
        let fields = claims.as_object_mut().unwrap();
        fields.extend(changes.as_object().unwrap().clone());
        fields.retain(|_, value| !value.is_null());
        let signed = [header, claims]
            .map(|part| BASE64.encode(part.to_string()))
            .join(".");
        self.shell.write("signed", &signed);
        openssl(
            &self.shell,
            &format!("dgst -sha256 {signing} -binary -out signature signed"),
        );
        let signature = std::fs::read(self.shell.path("signature")).unwrap();
        format!("{signed}.{}", BASE64.encode(signature))
    }

    fn signed_by(&self, key: &str, changes: &Value) -> String {
        self.jwt(
            json!({"alg": "RS256", "kid": key}),
            changes,
            &format!("-sign {key}.pem"),
        )
    }
}

#[tokio::test]
async fn a_jwt_of_the_provider_gives_what_its_claims_say_and_no_other_gives_anything() {
    let provider = Provider::start();
    let settings = format!(
        "[oidc]\nissuer = '{}/'\naudience = 'weirgate'\nroles_claim = 'realm_access.roles'\n\
         operator = 'on-call'\nnamespaces_claim = 'https://example.org/namespaces'",
        provider.url
    );
    provider.shell.write("oidc.toml", settings);
    let options = format!("--config {}", provider.shell.path("oidc.toml").display());
    let server = Server::with("data", &options);
    let (url, none) = (&server.url, &json!({}));
    let (first, second) = (provider.new_key("first"), provider.new_key("second"));
    let ann = &provider.signed_by("first", none);

    // The server starts before its provider.
    assert_eq!(call_as(url, ann, "GET /session", "").await.0, 503);
    assert!(finding(&server, "oidc_failing").unwrap().contains("502"));
    let shared = json!({"kty": "oct", "kid": "shared", "k": BASE64.encode("open secret")});
    *provider.keys.lock().unwrap() = vec![json!({"kty": 7}), shared, first];
    let (_, session) = call_as(url, ann, "GET /session", "").await;
    assert_eq!(
        json!([session["name"], session["role"], session["namespaces"]]),
        json!(["oidc:ann", "operator", ["default"]])
    );
    assert_eq!(finding(&server, "oidc_failing"), None);
    let cookie = sign_in(url, json!({"token": ann})).await;
    assert_eq!(
        send(browse(url, &cookie, "POST /queues/mail/pause"))
            .await
            .0,
        204
    );
    assert_eq!(
        succeed(&server, "GET /audit", "").await["items"][0]["by"],
        "oidc:ann"
    );
    let (_, by_cookie) = send(browse(url, &cookie, "GET /session")).await;
    assert_eq!(by_cookie["expires"], session["expires"]);

    assert_eq!(call_as(url, ann, "POST /resume", "").await.0, 403);
    let everywhere = provider.signed_by("first", &json!({"https://example.org/namespaces": "*"}));
    assert_eq!(call_as(url, &everywhere, "POST /resume", "").await.0, 204);

    let now = jiff::Timestamp::now().as_second();
    let claiming = |changes| provider.signed_by("first", &changes);
    let with = |alg, kid, signing| provider.jwt(json!({"alg": alg, "kid": kid}), none, signing);
    for (jwt, status, cause) in [
        (claiming(json!({"exp": now - 5})), 401, "expired"),
        (claiming(json!({"exp": null})), 401, "claim exp"),
        (claiming(json!({"nbf": now + 3000})), 401, "nbf"),
        (claiming(json!({"aud": "mail"})), 401, "oidc.audience"),
        (claiming(json!({"aud": null})), 401, "claim aud"),
        (
            claiming(json!({"iss": "https://other.test"})),
            401,
            "oidc.issuer",
        ),
        (claiming(json!({"sub": null})), 401, "claim sub"),
        (
            claiming(json!({"realm_access": {"roles": ["admin"]}})),
            403,
            "no role",
        ),
        (
            claiming(json!({"https://example.org/namespaces": null})),
            403,
            "no namespace",
        ),
        (with("RS256", "first", "-sign second.pem"), 401, "no key"),
        (with("HS256", "first", "-hmac first"), 401, "no key"),
        (
            with("HS256", "shared", "-hmac 'open secret'"),
            401,
            "no key",
        ),
        (with("none", "first", "-hmac first"), 401, "refused"),
    ] {
        let (got, refusal) = call_as(url, &jwt, "GET /session", "").await;
        assert!(
            got == status && text(&refusal["detail"]).contains(cause),
            "{cause}: {refusal}"
        );
    }

    // Known keys outlast an outage, and go when the provider has replaced them.
    provider.keys.lock().unwrap().clear();
    assert_eq!(
        call_as(url, &claiming(json!({"sub": "bob"})), "GET /session", "")
            .await
            .0,
        200
    );
    *provider.keys.lock().unwrap() = vec![second];
    assert_eq!(
        call_as(url, &provider.signed_by("second", none), "GET /session", "")
            .await
            .0,
        200
    );
    until_status(401, request(url, "GET /session", "").bearer_auth(ann)).await;
}

#[test]
fn a_provider_needs_https_and_an_audience() {
    let shell = Shell::new();
    for (settings, cause) in [
        (
            "issuer = 'http://id.example.org'\naudience = 'a'",
            "must begin with https://",
        ),
        ("issuer = 'https://id.example.org'", "needs oidc.audience"),
        ("admin = 'staff'", "needs oidc.issuer"),
    ] {
        shell.write("oidc.toml", format!("[oidc]\n{settings}"));
        shell.run("config show --config oidc.toml").exits(1, cause);
    }
}
