//! Queues and their definitions.

use axum::Json;
use utoipa_axum::routes;
use weirgate_api::{self as api, Page, Paging, QueueDefinition};
use weirgate_engine::queue::Queue;
use weirgate_engine::{Command, Rejection};

use super::Routes;
use super::reading::{by_name, shown};
use crate::http::{Answer, Body, Caller, InPath};
use crate::views;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_queues))
        .routes(routes!(get_queue, define_queue))
}

/// List queues
#[utoipa::path(get, path = "/queues", tag = "queues", params(Paging), responses((status = OK, body = Page<api::Queue>)))]
async fn list_queues(caller: Caller<Paging>) -> Answer<Page<api::Queue>> {
    Ok(shown(
        by_name::<Queue>(&caller.namespace.rows, &caller.query, |queue| &queue.name).await?,
        views::queue,
    ))
}

/// Show a queue
#[utoipa::path(get, path = "/queues/{queue}", tag = "queues", params(("queue" = String, Path)), responses((status = OK, body = api::Queue)))]
async fn get_queue(caller: Caller, InPath(name): InPath<String>) -> Answer<api::Queue> {
    let queue = caller.namespace.rows.get::<Queue>(&*name).await?;
    Ok(Json(views::queue(&queue.ok_or_else(|| {
        Rejection::no_such("queue", format_args!("{name:?}"))
    })?)))
}

/// Set all settings of a queue
#[utoipa::path(put, path = "/queues/{queue}", tag = "queues", params(("queue" = String, Path)), request_body = QueueDefinition, responses((status = OK, body = api::Queue)))]
async fn define_queue(
    caller: Caller,
    InPath(queue): InPath<String>,
    Body(definition, receipt): Body<QueueDefinition>,
) -> Answer<api::Queue> {
    caller
        .run(
            Command::DefineQueue {
                queue: queue.clone(),
                definition,
            },
            receipt,
        )
        .await?;
    get_queue(caller, InPath(queue)).await
}
