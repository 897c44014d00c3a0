//! Signing in to the console, and out.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header::SET_COOKIE;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use utoipa_axum::routes;
use weirgate_api::{Session, SignIn, SignInLink, Time};
use weirgate_engine::Code;

use super::Routes;
use crate::access::{Identity, LINK_MS};
use crate::http::credentials::{cookie, identify, refuse_other_origins, session_code};
use crate::http::{Answer, Refusal, Stranger};
use crate::node::Node;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_session, sign_in, sign_out))
        .routes(routes!(create_sign_in_link))
}

fn view(node: &Node, identity: &Identity) -> Json<Session> {
    Json(Session {
        name: identity.name.to_string(),
        grant: identity.grant.clone(),
        sign_in_required: node.access.is_some(),
    })
}

/// Show who the caller is
#[utoipa::path(get, path = "/session", tag = "admin", responses((status = OK, body = Session)))]
async fn get_session(
    State(node): State<Arc<Node>>,
    Extension(identity): Extension<Arc<Identity>>,
) -> Json<Session> {
    view(&node, &identity)
}

/// Sign in with a token or a link
///
/// The answer sets a cookie, which stands for the token in requests from the server's own pages.
#[utoipa::path(post, path = "/session", tag = "admin", security(()), request_body = SignIn, responses((status = OK, body = Session)))]
async fn sign_in(
    State(node): State<Arc<Node>>,
    headers: HeaderMap,
    Stranger(SignIn { token, link }): Stranger<SignIn>,
) -> Result<Response, Refusal> {
    let Some(access) = &node.access else {
        return Ok(view(&node, &*identify(&node, &headers).await?).into_response());
    };
    refuse_other_origins(&node, &headers)?;
    let identity = match (token, link) {
        (Some(token), None) => access.identify(token.trim()).await?,
        (None, Some(code)) => access.use_link(code.trim()).await?,
        _ => {
            return Err(Code::InvalidArgument
                .because("give either token or link")
                .into());
        }
    };
    if let Some(earlier) = session_code(access, &headers) {
        access.end_session(earlier).await?;
    }
    let (code, identity) = access.begin_session(&identity).await?;
    let left = identity.grant.expires.map_or(0, Time::millis) - node.presence.now();
    let cookie = cookie(&node, access, &headers, &code, left / 1000 + 1);
    Ok(([(SET_COOKIE, cookie)], view(&node, &identity)).into_response())
}

/// Sign out
///
/// The session ends on every node. Without one, nothing happens.
#[utoipa::path(delete, path = "/session", tag = "admin", security(()), responses((status = NO_CONTENT)))]
async fn sign_out(State(node): State<Arc<Node>>, headers: HeaderMap) -> Result<Response, Refusal> {
    refuse_other_origins(&node, &headers)?;
    if let Some(access) = &node.access
        && let Some(code) = session_code(access, &headers)
    {
        access.end_session(code).await?;
        let gone = cookie(&node, access, &headers, "", 0);
        return Ok((StatusCode::NO_CONTENT, [(SET_COOKIE, gone)]).into_response());
    }
    Ok(StatusCode::NO_CONTENT.into_response())
}

/// Make a link that signs in once, with the caller's rights
#[utoipa::path(post, path = "/sign-in-links", tag = "admin", responses((status = OK, body = SignInLink)))]
async fn create_sign_in_link(
    State(node): State<Arc<Node>>,
    Extension(identity): Extension<Arc<Identity>>,
) -> Answer<SignInLink> {
    Ok(Json(sign_in_link(&node, &identity).await?))
}

/// The code is in the fragment, which browsers send to no server or proxy.
pub(crate) async fn sign_in_link(node: &Node, identity: &Identity) -> Result<SignInLink, Refusal> {
    let (code, expires) = match &node.access {
        Some(access) => access.new_link(identity).await?,
        None => (
            "open".into(),
            Time::from_millis(node.presence.now() + LINK_MS),
        ),
    };
    let url = format!("{}/#sign-in={code}", node.public_url);
    Ok(SignInLink { url, expires })
}
