//! How an HTTP request says who sends it: a token in a header, or a session's cookie.

use std::sync::Arc;

use axum::http::header::{AUTHORIZATION, AsHeaderName, COOKIE, HOST, ORIGIN, REFERER};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, Uri};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use weirgate_engine::{Code, Rejection};

use crate::access::{Access, Identity};
use crate::node::Node;
use crate::settings::is_loopback;

pub(crate) async fn identify(node: &Node, headers: &HeaderMap) -> Result<Arc<Identity>, Rejection> {
    let Some(access) = &node.access else {
        refuse_other_hosts(headers)?;
        return Ok(Arc::new(Identity::anonymous()));
    };
    if let Some(secret) = presented_secret(headers) {
        return access.identify(&secret).await;
    }
    let code = session_code(access, headers).ok_or_else(|| {
        Code::Unauthenticated.because(
            "send a token as `Authorization: Bearer TOKEN`, or as the password of HTTP Basic",
        )
    })?;
    refuse_other_origins(node, headers)?;
    access.session(code).await
}

fn header(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    Some(headers.get(name)?.to_str().unwrap_or_default())
}

pub(crate) fn presented_secret(headers: &HeaderMap) -> Option<String> {
    let (scheme, value) = header(headers, AUTHORIZATION)?.split_once(' ')?;
    if scheme.eq_ignore_ascii_case("basic") {
        let pair = String::from_utf8(BASE64_STANDARD.decode(value.trim()).ok()?).ok()?;
        return Some(pair.split_once(':')?.1.into());
    }
    scheme
        .eq_ignore_ascii_case("bearer")
        .then(|| value.trim().into())
}

/// The cookies of other programs on the host come too, and may hold any bytes.
pub(crate) fn session_code<'a>(access: &Access, headers: &'a HeaderMap) -> Option<&'a str> {
    let lines = headers.get_all(COOKIE).into_iter();
    let mut cookies = lines.flat_map(|line| line.as_bytes().split(|byte| *byte == b';'));
    cookies.find_map(|cookie| {
        let (name, code) = str::from_utf8(cookie).ok()?.trim().split_once('=')?;
        (name == access.cookie_name()).then_some(code)
    })
}

/// The value of `Set-Cookie`.
pub(crate) fn cookie(
    node: &Node,
    access: &Access,
    asked: &HeaderMap,
    code: &str,
    seconds: i64,
) -> String {
    // Behind a proxy that ends TLS, only the browser knows.
    let page = header(asked, ORIGIN).unwrap_or(&node.public_url);
    let secure = if node.certificate.is_some() || page.starts_with("https:") {
        "; Secure"
    } else {
        ""
    };
    let name = access.cookie_name();
    format!("{name}={code}; Max-Age={seconds}; Path=/; HttpOnly; SameSite=Strict{secure}")
}

/// `SameSite` does not tell the ports or the subdomains of a site apart.
pub(crate) fn refuse_other_origins(node: &Node, headers: &HeaderMap) -> Result<(), Rejection> {
    let host_of = |url: &str| url.parse::<Uri>().ok()?.into_parts().authority;
    let is_own = |page: &str| {
        host_of(page).is_some_and(|host| {
            Some(host.as_str()) == header(headers, HOST) || Some(host) == host_of(&node.public_url)
        })
    };
    let is_same_origin = match header(headers, "sec-fetch-site") {
        Some(site) => matches!(site, "same-origin" | "none"),
        // Browsers send that header only to https and to loopback.
        None => (header(headers, ORIGIN).or(header(headers, REFERER))).is_none_or(is_own),
    };
    if is_same_origin {
        return Ok(());
    }
    Err(Code::Forbidden.because(
        "a session works only from the console's own pages; behind a proxy, pass the Host header on or set public_url",
    ))
}

/// Without tokens, only this keeps a web page in the user's browser from calling the server.
fn refuse_other_hosts(headers: &HeaderMap) -> Result<(), Rejection> {
    let host = header(headers, HOST).unwrap_or_default();
    let is_here = host
        .parse::<Authority>()
        .is_ok_and(|host| is_loopback(host.host()));
    let is_same_origin = header(headers, ORIGIN)
        .is_none_or(|origin| origin.split_once("://").is_some_and(|(_, own)| own == host));
    if is_here && is_same_origin {
        return Ok(());
    }
    Err(Code::Forbidden.because("with --no-auth, the Host header must name this machine's loopback, and Origin must match it"))
}
