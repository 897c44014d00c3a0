//! Channels, and the secret that deliveries are signed with.

use axum::Json;
use axum::http::StatusCode;
use utoipa_axum::routes;
use weirgate_api::{
    Channel, ChannelDefinition, ChannelTest, Definition, DefinitionKind, Page, Paging,
    SigningSecret,
};
use weirgate_engine::definitions::Defined;
use weirgate_engine::queue::{Queue, targets};
use weirgate_engine::{Code, Rejection};
use weirgate_store::Search;

use super::reading::{page, page_size};
use super::{Routes, definitions};
use crate::http::{Answer, Body, Caller, InPath, Nothing, Refusal};

const KIND: DefinitionKind = DefinitionKind::Channel;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_channels))
        .routes(routes!(get_channel, define_channel, delete_channel))
        .routes(routes!(test_channel))
        .routes(routes!(get_signing_secret))
}

async fn view<Query>(caller: &Caller<Query>, row: Defined) -> Result<Channel, Refusal> {
    let Definition::Channel(settings) = row.definition() else {
        unreachable!("the key names the kind")
    };
    let queue = targets::of_channel(&row.name);
    let counts = caller
        .namespace
        .rows
        .get::<Queue>(&*queue)
        .await?
        .unwrap_or_default()
        .counts();
    let problem = caller.node.courier.problem_of(&settings);
    Ok(Channel {
        name: row.name.to_string(),
        settings,
        queue,
        counts,
        problem,
    })
}

async fn find(caller: &Caller, name: &str) -> Result<Channel, Refusal> {
    let row = caller
        .namespace
        .rows
        .get(Defined::key_of(KIND, name))
        .await?;
    view(
        caller,
        row.ok_or_else(|| Rejection::no_such("channel", format_args!("{name:?}")))?,
    )
    .await
}

/// List channels
#[utoipa::path(get, path = "/channels", tag = "channels", params(Paging), responses((status = OK, body = Page<Channel>)))]
async fn list_channels(caller: Caller<Paging>) -> Answer<Page<Channel>> {
    let size = page_size(caller.query.limit)?;
    let first = Defined::key_of(KIND, caller.query.cursor.as_deref().unwrap_or_default());
    let search = Search::first(size + 1, Defined::span_of(KIND).starting_at(first));
    let rows = page(
        caller.namespace.rows.select::<Defined>(&search).await?,
        size,
        |row| row.name.to_string(),
    );
    let mut items = Vec::new();
    for row in rows.items {
        items.push(view(&caller, row).await?);
    }
    Ok(Json(Page {
        items,
        next: rows.next,
    }))
}

/// Show a channel
#[utoipa::path(get, path = "/channels/{name}", tag = "channels", params(("name" = String, Path)), responses((status = OK, body = Channel)))]
async fn get_channel(caller: Caller, InPath(name): InPath<String>) -> Answer<Channel> {
    find(&caller, &name).await.map(Json)
}

/// Define a channel
#[utoipa::path(put, path = "/channels/{name}", tag = "channels", params(("name" = String, Path)), request_body = ChannelDefinition, responses((status = OK, body = Channel)))]
async fn define_channel(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(definition, receipt): Body<ChannelDefinition>,
) -> Answer<Channel> {
    definitions::define(&caller, &name, Definition::Channel(definition), receipt).await?;
    find(&caller, &name).await.map(Json)
}

/// Delete a channel
///
/// Its waiting notifications stay in its queue.
#[utoipa::path(delete, path = "/channels/{name}", tag = "channels", params(("name" = String, Path)), responses((status = NO_CONTENT)))]
async fn delete_channel(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(Nothing {}, receipt): Body<Nothing>,
) -> Result<StatusCode, Refusal> {
    definitions::delete(&caller, KIND, name, receipt).await
}

/// Send a test notification, once, and say what happened
///
/// It makes no job, so no pause stops it. It ignores an idempotency key.
#[utoipa::path(post, path = "/channels/{name}/test", tag = "channels", params(("name" = String, Path)), responses((status = OK, body = ChannelTest)))]
async fn test_channel(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(Nothing {}, _receipt): Body<Nothing>,
) -> Answer<ChannelTest> {
    if let Some(cause) = caller.namespace.obstacle() {
        return Err(crate::hosted::unavailable(&cause).into());
    }
    let channel = find(&caller, &name).await?.settings;
    Ok(Json(
        caller
            .node
            .courier
            .test(&caller.namespace.name, &name, channel, &caller.by)
            .await,
    ))
}

/// Show the secret that the server made for signing pushes and webhooks
#[utoipa::path(get, path = "/signing-secret", tag = "admin", responses((status = OK, body = SigningSecret)))]
async fn get_signing_secret(caller: Caller) -> Answer<SigningSecret> {
    let secret = caller.node.courier.stored_secret.as_ref().ok_or_else(|| {
        Code::WrongState
            .because("the server signs with its setting signing.secret, which it never shows")
    })?;
    Ok(Json(SigningSecret {
        secret: secret.reveal(),
    }))
}
