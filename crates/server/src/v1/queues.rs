//! Queues and their definitions.

use std::collections::BTreeSet;

use axum::Json;
use axum::http::StatusCode;
use serde_json::{Map, Value};
use utoipa_axum::routes;
use weirgate_api::{
    self as api, Definition, DefinitionKind, Page, Paging, QueueDefinition, Reason,
};
use weirgate_engine::queue::Queue;
use weirgate_engine::{Command, Question, Rejection};
use weirgate_store::Namespace;

use super::reading::{by_name, page, page_size};
use super::{Routes, definitions};
use crate::hosted::Hosted;
use crate::http::{Answer, Body, Caller, InPath, Nothing, Refusal};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_queues))
        .routes(routes!(close_breaker))
        .routes(routes!(get_queue, define_queue, amend_queue, delete_queue))
}

/// Settings and counts come from the rows, so that they show only what is committed.
async fn views(namespace: &Hosted, queues: &[Queue]) -> Result<Vec<api::Queue>, Refusal> {
    let names = queues.iter().map(|queue| queue.name.clone()).collect();
    let mut live = namespace
        .ask(Question::Queues(names))
        .await?
        .queues()
        .into_iter()
        .peekable();
    let view = |queue: &Queue| api::Queue {
        name: queue.name.to_string(),
        settings: queue.definition(),
        counts: queue.counts(),
        status: live
            .next_if(|live| *live.name == *queue.name)
            .map(|live| live.status)
            .unwrap_or_default(),
    };
    Ok(queues.iter().map(view).collect())
}

async fn named(
    rows: &Namespace,
    names: &[String],
    paging: &Paging,
) -> Result<Page<Queue>, Refusal> {
    let first = paging.cursor.as_deref().unwrap_or_default();
    let names: BTreeSet<&str> = names.iter().map(String::as_str).collect();
    let mut queues = Vec::new();
    for name in names.range(first..) {
        queues.extend(rows.get::<Queue>(*name).await?);
    }
    Ok(page(queues, page_size(paging.limit)?, |queue| {
        queue.name.to_string()
    }))
}

/// List queues
#[utoipa::path(get, path = "/queues", tag = "queues", params(Paging), responses((status = OK, body = Page<api::Queue>)))]
async fn list_queues(caller: Caller<Paging>) -> Answer<Page<api::Queue>> {
    let rows = &caller.namespace.rows;
    let Page { items, next } = match &caller.identity.grant.queues {
        None => by_name::<Queue>(rows, &caller.query, |queue| &queue.name).await?,
        Some(own) => named(rows, own, &caller.query).await?,
    };
    Ok(Json(Page {
        items: views(&caller.namespace, &items).await?,
        next,
    }))
}

/// Show a queue
#[utoipa::path(get, path = "/queues/{queue}", tag = "queues", params(("queue" = String, Path)), responses((status = OK, body = api::Queue)))]
async fn get_queue(caller: Caller, InPath(name): InPath<String>) -> Answer<api::Queue> {
    let queue = caller.namespace.rows.get::<Queue>(&*name).await?;
    let queue = queue.ok_or_else(|| Rejection::no_such("queue", format_args!("{name:?}")))?;
    Ok(Json(views(&caller.namespace, &[queue]).await?.remove(0)))
}

/// Set all settings of a queue
#[utoipa::path(put, path = "/queues/{queue}", tag = "queues", params(("queue" = String, Path)), request_body = QueueDefinition, responses((status = OK, body = api::Queue)))]
async fn define_queue(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(definition, receipt): Body<QueueDefinition>,
) -> Answer<api::Queue> {
    definitions::define(&caller, &name, Definition::Queue(definition), receipt).await?;
    get_queue(caller, InPath(name)).await
}

/// Change some settings of a queue
///
/// Null gives a setting its default again.
#[utoipa::path(patch, path = "/queues/{queue}", tag = "queues", params(("queue" = String, Path)), request_body = QueueDefinition, responses((status = OK, body = api::Queue)))]
async fn amend_queue(
    caller: Caller,
    InPath(name): InPath<String>,
    changes: Body<Map<String, Value>>,
) -> Answer<api::Queue> {
    definitions::amend::<QueueDefinition>(&caller, DefinitionKind::Queue, &name, changes).await?;
    get_queue(caller, InPath(name)).await
}

/// Delete a queue's definition
///
/// Its jobs stay, under the default settings. A queue that has never had a job goes altogether.
#[utoipa::path(delete, path = "/queues/{queue}", tag = "queues", params(("queue" = String, Path)), responses((status = NO_CONTENT)))]
async fn delete_queue(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(Nothing {}, receipt): Body<Nothing>,
) -> Result<StatusCode, Refusal> {
    definitions::delete(&caller, DefinitionKind::Queue, name, receipt).await
}

/// Close a queue's breaker
///
/// Its jobs go out again, and their failures cost attempts. A breaker that is closed stays as it is.
#[utoipa::path(post, path = "/queues/{queue}/close-breaker", tag = "queues", params(("queue" = String, Path)), request_body = Reason, responses((status = NO_CONTENT)))]
async fn close_breaker(
    caller: Caller,
    InPath(queue): InPath<String>,
    Body(Reason { reason }, receipt): Body<Reason>,
) -> Result<StatusCode, Refusal> {
    caller
        .act(Command::CloseBreaker { queue, reason }, receipt)
        .await
}
