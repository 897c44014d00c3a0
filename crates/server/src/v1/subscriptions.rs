//! Subscriptions, their watermarks, and trials of criteria.

use axum::Json;
use axum::http::StatusCode;
use serde_json::{Map, Value};
use utoipa_axum::routes;
use weirgate_api::{
    Definition, DefinitionKind, Enable, NewPause, NewTrial, Page, Paging, Reason, Subscription,
    SubscriptionDefinition, SubscriptionFilter, Trial, WatermarkMove,
};
use weirgate_engine::Command;
use weirgate_engine::holds::Reach;
use weirgate_engine::subscriptions::Control;

use super::reading::page_size;
use super::{Routes, definitions, pauses};
use crate::http::{Answer, Body, Caller, Filtered, InPath, Nothing, Receipt, Refusal};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_subscriptions))
        .routes(routes!(
            get_subscription,
            define_subscription,
            amend_subscription,
            delete_subscription
        ))
        .routes(routes!(pause_subscription))
        .routes(routes!(resume_subscription))
        .routes(routes!(disable_subscription))
        .routes(routes!(enable_subscription))
        .routes(routes!(skip_subscription))
        .routes(routes!(rewind_subscription))
        .routes(routes!(try_subscription))
}

/// List subscriptions with their lag, by name
#[utoipa::path(get, path = "/subscriptions", tag = "subscriptions", params(SubscriptionFilter, Paging), responses((status = OK, body = Page<Subscription>)))]
async fn list_subscriptions(caller: Caller<Filtered>) -> Answer<Page<Subscription>> {
    let (filter, Paging { limit, cursor }) = caller.split()?;
    let (namespace, first) = (&caller.namespace, cursor.unwrap_or_default());
    let mut page = namespace
        .subscriptions(filter, first, page_size(limit)?)
        .await?;
    namespace.add_open_faults(&mut page.items).await?;
    Ok(Json(page))
}

/// Show a subscription with its lag
#[utoipa::path(get, path = "/subscriptions/{name}", tag = "subscriptions", params(("name" = String, Path)), responses((status = OK, body = Subscription)))]
async fn get_subscription(caller: Caller, InPath(name): InPath<String>) -> Answer<Subscription> {
    Ok(Json(caller.namespace.subscription(&name).await?))
}

/// Define a subscription
///
/// An edit keeps its watermark.
#[utoipa::path(put, path = "/subscriptions/{name}", tag = "subscriptions", params(("name" = String, Path)), request_body = SubscriptionDefinition, responses((status = OK, body = Subscription)))]
async fn define_subscription(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(definition, receipt): Body<SubscriptionDefinition>,
) -> Answer<Subscription> {
    definitions::define(
        &caller,
        &name,
        Definition::Subscription(definition),
        receipt,
    )
    .await?;
    get_subscription(caller, InPath(name)).await
}

/// Change some settings of a subscription
///
/// Null removes a setting.
#[utoipa::path(patch, path = "/subscriptions/{name}", tag = "subscriptions", params(("name" = String, Path)), request_body = Object, responses((status = OK, body = Subscription)))]
async fn amend_subscription(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(changes, receipt): Body<Map<String, Value>>,
) -> Answer<Subscription> {
    let command = Command::Amend {
        kind: DefinitionKind::Subscription,
        name: name.clone(),
        changes,
    };
    caller.run(command, receipt).await?;
    get_subscription(caller, InPath(name)).await
}

/// Delete a subscription
///
/// The work that it has made and its open faults stay.
#[utoipa::path(delete, path = "/subscriptions/{name}", tag = "subscriptions", params(("name" = String, Path)), responses((status = NO_CONTENT)))]
async fn delete_subscription(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(Nothing {}, receipt): Body<Nothing>,
) -> Result<StatusCode, Refusal> {
    definitions::delete(&caller, DefinitionKind::Subscription, name, receipt).await
}

/// Hold back a subscription's actions
#[utoipa::path(post, path = "/subscriptions/{name}/pause", tag = "pauses", params(("name" = String, Path)), request_body = Option<NewPause>, responses((status = NO_CONTENT)))]
async fn pause_subscription(
    caller: Caller,
    InPath(name): InPath<String>,
    body: Body<NewPause>,
) -> Result<StatusCode, Refusal> {
    pauses::pause(caller, Reach::Subscription((*name).into()), body).await
}

/// Resume a subscription
///
/// It acts on all that came meanwhile.
#[utoipa::path(post, path = "/subscriptions/{name}/resume", tag = "pauses", params(("name" = String, Path)), request_body = Option<Reason>, responses((status = NO_CONTENT)))]
async fn resume_subscription(
    caller: Caller,
    InPath(name): InPath<String>,
    body: Body<Reason>,
) -> Result<StatusCode, Refusal> {
    pauses::resume(caller, Reach::Subscription((*name).into()), body).await
}

/// Disable a subscription
///
/// Its watermark stays where it is.
#[utoipa::path(post, path = "/subscriptions/{name}/disable", tag = "subscriptions", params(("name" = String, Path)), request_body = Option<Reason>, responses((status = OK, body = Subscription)))]
async fn disable_subscription(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(Reason { reason }, receipt): Body<Reason>,
) -> Answer<Subscription> {
    control(caller, name, Control::Disable { reason }, receipt).await
}

/// Enable a subscription
///
/// It is refused if events have come meanwhile and `backlog` is not given.
#[utoipa::path(post, path = "/subscriptions/{name}/enable", tag = "subscriptions", params(("name" = String, Path)), request_body = Option<Enable>, responses((status = OK, body = Subscription)))]
async fn enable_subscription(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(enable, receipt): Body<Enable>,
) -> Answer<Subscription> {
    control(caller, name, Control::Enable(enable), receipt).await
}

/// Move a subscription's watermark forward
///
/// It never acts on the events in between. A trial from the watermark counts the matches among them.
#[utoipa::path(post, path = "/subscriptions/{name}/skip", tag = "subscriptions", params(("name" = String, Path)), request_body = WatermarkMove, responses((status = OK, body = Subscription)))]
async fn skip_subscription(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(step, receipt): Body<WatermarkMove>,
) -> Answer<Subscription> {
    control(caller, name, Control::Skip(step), receipt).await
}

/// Move a subscription's watermark back
///
/// It acts again on the events in between.
#[utoipa::path(post, path = "/subscriptions/{name}/rewind", tag = "subscriptions", params(("name" = String, Path)), request_body = WatermarkMove, responses((status = OK, body = Subscription)))]
async fn rewind_subscription(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(step, receipt): Body<WatermarkMove>,
) -> Answer<Subscription> {
    control(caller, name, Control::Rewind(step), receipt).await
}

async fn control(
    caller: Caller,
    name: String,
    control: Control,
    receipt: Receipt,
) -> Answer<Subscription> {
    let subscription = name.clone();
    caller
        .run(
            Command::Control {
                subscription,
                control,
            },
            receipt,
        )
        .await?;
    get_subscription(caller, InPath(name)).await
}

/// Try a subscription or criteria on past events
///
/// It acts on nothing. It answers after about half a second, with the position that it has reached.
#[utoipa::path(post, path = "/trials", tag = "subscriptions", request_body = NewTrial, responses((status = OK, body = Trial)))]
async fn try_subscription(caller: Caller, Body(asked, _): Body<NewTrial>) -> Answer<Trial> {
    Ok(Json(caller.namespace.trial(asked).await?))
}
