//! Namespaces and tokens.

use axum::Json;
use axum::http::StatusCode;
use utoipa_axum::routes;
use weirgate_api::{Grant, Namespace, NewToken, Page, Time, Token};
use weirgate_engine::{Code, Deed, Rejection, limits};

use super::Routes;
use crate::access::{grant_of, hash, new_secret, terms_of};
use crate::cluster::living;
use crate::hosted::Hosted;
use crate::http::{Answer, Body, Caller, InPath, Refusal};
use crate::node::Node;

const MAX_NAMESPACES: usize = 1000;
const MAX_IN_SCOPE: usize = 100;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_namespaces))
        .routes(routes!(get_namespace, create_namespace))
        .routes(routes!(list_tokens, create_token))
        .routes(routes!(revoke_token))
}

pub(super) fn view(hosted: &Hosted) -> Namespace {
    let census = hosted.surroundings.cluster.census();
    let holding = census
        .holdings
        .iter()
        .find(|it| it.namespace == hosted.name);
    Namespace {
        owner: (holding.and_then(|it| living(&census, it))).map(|it| it.profile.name.clone()),
        preferred_node: holding.and_then(|it| it.preferred.clone()),
        name: hosted.name.clone(),
        created: Time::from_millis(hosted.created),
        unavailable: hosted.obstacle(),
    }
}

/// These names stand in URLs, logs and the tenant ids of `/v2`.
fn check_name(what: &str, name: &str) -> Result<(), Rejection> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    if name.len() <= 63
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(is_plain)
    {
        return Ok(());
    }
    let rule = "has 1 to 63 ASCII letters, digits, dots, dashes and underscores, and starts with a letter or digit";
    Err(Code::InvalidArgument.because(format!("the name of a {what} {rule}")))
}

/// List namespaces
#[utoipa::path(get, path = "/namespaces", tag = "admin", responses((status = OK, body = Page<Namespace>)))]
async fn list_namespaces(caller: Caller) -> Json<Page<Namespace>> {
    Json(Page {
        items: caller
            .namespaces()
            .iter()
            .map(|hosted| view(hosted))
            .collect(),
        next: None,
    })
}

/// Show a namespace
#[utoipa::path(get, path = "/namespaces/{name}", tag = "admin", params(("name" = String, Path)), responses((status = OK, body = Namespace)))]
async fn get_namespace(caller: Caller, InPath(name): InPath<String>) -> Answer<Namespace> {
    Ok(Json(view(&caller.enter(&name)?.namespace)))
}

/// Make a namespace, unless it is there
#[utoipa::path(put, path = "/namespaces/{name}", tag = "admin", params(("name" = String, Path)), responses((status = OK, body = Namespace)))]
async fn create_namespace(
    Caller { node, by, .. }: Caller,
    InPath(name): InPath<String>,
) -> Answer<Namespace> {
    check_name("namespace", &name)?;
    let is_new = node.namespace(&name).is_err();
    if is_new && node.namespaces().len() >= MAX_NAMESPACES {
        return Err(Code::TooLarge
            .because(format!("a store holds at most {MAX_NAMESPACES} namespaces"))
            .into());
    }
    to_the_end(async move {
        node.store.add_namespace(&name).await?;
        node.host_new_namespaces().await?;
        node.rearrange().await?;
        if is_new {
            node.audit(&by, Deed::new("namespace", &name, "created"))
                .await;
        }
        Ok(Json(view(&*node.namespace(&name)?)))
    })
    .await
}

/// List tokens
#[utoipa::path(get, path = "/tokens", tag = "admin", responses((status = OK, body = Page<Token>)))]
async fn list_tokens(caller: Caller) -> Answer<Page<Token>> {
    let tokens = caller.node.store.tokens().await?.into_iter();
    let items = tokens.filter_map(|token| {
        Some(Token {
            grant: grant_of(&token)?,
            name: token.name,
            created: Time::from_millis(token.created),
            secret: None,
        })
    });
    Ok(Json(Page {
        items: items.collect(),
        next: None,
    }))
}

/// Make a token
#[utoipa::path(post, path = "/tokens", tag = "admin", request_body = NewToken, responses((status = OK, body = Token)))]
async fn create_token(
    Caller { node, by, .. }: Caller,
    Body(new, _receipt): Body<NewToken>,
) -> Answer<Token> {
    let (name, grant) = (
        new.name,
        Grant {
            role: new.role.unwrap_or_default(),
            namespaces: new.namespaces,
            queues: new.queues,
            expires: new.expires,
        },
    );
    check_name("token", &name)?;
    check_grant(&node, &grant)?;
    let secret = new_secret();
    to_the_end(async move {
        let taken = || {
            Code::AlreadyExists.because(format!(
                "there is a token {name} already; revoke it, or choose another name"
            ))
        };
        let created = node
            .store
            .add_token(&name, &hash(&secret), &terms_of(&grant))
            .await?
            .ok_or_else(taken)?;
        node.refresh_tokens().await?;
        let deed = Deed::new("token", &name, "created");
        node.audit(
            &by,
            details_of(&grant).fold(deed, |deed, it| deed.with(Some(it))),
        )
        .await;
        Ok(Json(Token {
            name,
            created: Time::from_millis(created),
            grant,
            secret: Some(secret),
        }))
    })
    .await
}

fn check_grant(node: &Node, grant: &Grant) -> Result<(), Rejection> {
    for (field, names) in [("namespaces", &grant.namespaces), ("queues", &grant.queues)] {
        if (names.as_ref()).is_some_and(|names| !(1..=MAX_IN_SCOPE).contains(&names.len())) {
            return Err(Code::InvalidArgument.because(format!(
                "{field} must have from 1 to {MAX_IN_SCOPE} names; leave it out for all"
            )));
        }
    }
    for namespace in grant.namespaces.iter().flatten() {
        node.namespace(namespace)?;
    }
    for queue in grant.queues.iter().flatten() {
        limits::name("the name of a queue", queue)?;
    }
    match grant.expires {
        Some(end) if end.millis() <= node.presence.now() => {
            Err(Code::InvalidArgument.because(format!("expires is {}, which has passed", end.0)))
        }
        _ => Ok(()),
    }
}

fn details_of(grant: &Grant) -> impl Iterator<Item = String> {
    let list = |field, names: &Option<Vec<String>>| {
        Some(format!("{field}: {}", names.as_ref()?.join(", ")))
    };
    let details = [
        Some(format!("role: {}", grant.role)),
        list("namespaces", &grant.namespaces),
        list("queues", &grant.queues),
        grant.expires.map(|end| format!("expires: {}", end.0)),
    ];
    details.into_iter().flatten()
}

/// Revoke a token
#[utoipa::path(delete, path = "/tokens/{name}", tag = "admin", params(("name" = String, Path)), responses((status = NO_CONTENT)))]
async fn revoke_token(
    Caller { node, by, .. }: Caller,
    InPath(name): InPath<String>,
) -> Result<StatusCode, Refusal> {
    to_the_end(async move {
        let existed = node.store.delete_token(&name).await?;
        node.refresh_tokens().await?;
        node.cluster.tell_peers().await;
        if existed {
            node.audit(&by, Deed::new("token", &name, "revoked")).await;
            Ok(StatusCode::NO_CONTENT)
        } else {
            Err(Code::NotFound
                .because(format!("there is no token {name:?}"))
                .into())
        }
    })
    .await
}

/// A handler is dropped when its caller leaves, which must not leave the node out of step with the catalog.
pub(super) async fn to_the_end<T: Send + 'static>(
    change: impl Future<Output = Result<T, Refusal>> + Send + 'static,
) -> Result<T, Refusal> {
    let outcome = tokio::spawn(change).await;
    match outcome.map_err(|error| Code::Internal.because(error.to_string()))? {
        // The catalog's commits are not fenced, so one that fails cannot be looked up.
        Err(Refusal { rejection, .. }) if rejection.code == Code::Unavailable => {
            let detail = format!(
                "the change may or may not have been made: {}; look, and make it again if need be",
                rejection.detail
            );
            Err(Code::OutcomeUnknown.because(detail).into())
        }
        outcome => outcome,
    }
}
