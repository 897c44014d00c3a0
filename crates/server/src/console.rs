//! Serves the web console, whose built files are part of the binary. It holds no data, so it asks for no token.

use axum::http::header::{
    ACCEPT, CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG, IF_NONE_MATCH,
    REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;

#[derive(rust_embed::Embed)]
#[folder = "../../console/dist"]
struct Files;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// One of the console's files, or else its page for any address that a browser opens outside the APIs.
pub(crate) fn serve(path: &str, headers: &HeaderMap) -> Option<Response> {
    let accepted = headers.get(ACCEPT).and_then(|types| types.to_str().ok());
    let is_api = path.starts_with("/api/") || path.starts_with("/v2/");
    let is_page = path == "/" || !is_api && accepted.is_some_and(|it| it.contains("text/html"));
    let file = Files::get(path.strip_prefix('/')?)
        .or_else(|| Files::get("index.html").filter(|_| is_page))?;
    let hash = BASE64_URL_SAFE_NO_PAD.encode(file.metadata.sha256_hash());
    let tag = format!("\"{hash}\"");
    let shared = [
        (CONTENT_TYPE, file.metadata.mimetype()),
        (ETAG, &tag),
        // The names of the files stay the same from release to release.
        (CACHE_CONTROL, "no-cache"),
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "same-origin"),
    ];
    Some(match headers.get(IF_NONE_MATCH) {
        Some(known) if *known == tag => (StatusCode::NOT_MODIFIED, shared).into_response(),
        _ => (shared, file.data).into_response(),
    })
}
