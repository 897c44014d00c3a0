//! Pausing and resuming.

use std::sync::Arc;

use axum::Json;
use axum::http::StatusCode;
use utoipa_axum::routes;
use weirgate_api::{self as api, NewPause, Page, Reason};
use weirgate_engine::data::Text;
use weirgate_engine::holds::{Pause, Reach};
use weirgate_engine::{Command, Deed, Question, limits};

use super::Routes;
use super::admin::to_the_end;
use crate::http::{Answer, Body, Caller, InPath, Refusal};
use crate::node::Node;

type Done = Result<StatusCode, Refusal>;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_pauses))
        .routes(routes!(pause_everything))
        .routes(routes!(resume_everything))
        .routes(routes!(pause_namespace))
        .routes(routes!(resume_namespace))
        .routes(routes!(pause_queue))
        .routes(routes!(resume_queue))
        .routes(routes!(pause_process))
        .routes(routes!(resume_process))
}

pub(super) async fn pause(
    caller: Caller,
    reach: Reach,
    Body(pause, receipt): Body<NewPause>,
) -> Done {
    caller.act(Command::Pause { reach, pause }, receipt).await
}

pub(super) async fn resume(
    caller: Caller,
    reach: Reach,
    Body(Reason { reason }, receipt): Body<Reason>,
) -> Done {
    caller.act(Command::Resume { reach, reason }, receipt).await
}

/// List the pauses that are on in a namespace
#[utoipa::path(get, path = "/pauses", tag = "pauses", responses((status = OK, body = Page<api::Pause>)))]
async fn list_pauses(caller: Caller) -> Answer<Page<api::Pause>> {
    let items = caller.namespace.ask(Question::Pauses).await?.pauses();
    Ok(Json(Page { items, next: None }))
}

/// Pause every namespace
#[utoipa::path(post, path = "/pause", tag = "admin", request_body = Option<NewPause>, responses((status = NO_CONTENT)))]
async fn pause_everything(
    Caller { node, by, .. }: Caller,
    Body(new, _receipt): Body<NewPause>,
) -> Done {
    let pause = Pause::new(Reach::Everything, &new, &by, node.presence.now())?;
    let deed = Deed::new("everything", "", "paused").with(new.reason);
    set_pause(node, by, Some(pause), deed).await
}

async fn set_pause(node: Arc<Node>, by: Text, pause: Option<Pause>, deed: Deed) -> Done {
    to_the_end(async move {
        node.set_pause(pause, &by).await?;
        node.audit(&by, deed).await;
        Ok(StatusCode::NO_CONTENT)
    })
    .await
}

/// End the pause of everything
///
/// Narrower pauses stay.
#[utoipa::path(post, path = "/resume", tag = "admin", request_body = Option<Reason>, responses((status = NO_CONTENT)))]
async fn resume_everything(
    Caller { node, by, .. }: Caller,
    Body(Reason { reason }, _receipt): Body<Reason>,
) -> Done {
    limits::key("reason", reason.as_deref())?;
    let deed = Deed::new("everything", "", "resumed").with(reason);
    set_pause(node, by, None, deed).await
}

/// Pause a namespace
#[utoipa::path(post, path = "/namespaces/{name}/pause", tag = "admin", params(("name" = String, Path)), request_body = Option<NewPause>, responses((status = NO_CONTENT)))]
async fn pause_namespace(
    caller: Caller,
    InPath(name): InPath<String>,
    body: Body<NewPause>,
) -> Done {
    pause(caller.enter(&name)?, Reach::Namespace, body).await
}

/// Resume a namespace
#[utoipa::path(post, path = "/namespaces/{name}/resume", tag = "admin", params(("name" = String, Path)), request_body = Option<Reason>, responses((status = NO_CONTENT)))]
async fn resume_namespace(
    caller: Caller,
    InPath(name): InPath<String>,
    body: Body<Reason>,
) -> Done {
    resume(caller.enter(&name)?, Reach::Namespace, body).await
}

/// Stop a queue's deliveries
#[utoipa::path(post, path = "/queues/{queue}/pause", tag = "pauses", params(("queue" = String, Path)), request_body = Option<NewPause>, responses((status = NO_CONTENT)))]
async fn pause_queue(caller: Caller, InPath(name): InPath<String>, body: Body<NewPause>) -> Done {
    pause(caller, Reach::Queue((*name).into()), body).await
}

/// Resume a queue
#[utoipa::path(post, path = "/queues/{queue}/resume", tag = "pauses", params(("queue" = String, Path)), request_body = Option<Reason>, responses((status = NO_CONTENT)))]
async fn resume_queue(caller: Caller, InPath(name): InPath<String>, body: Body<Reason>) -> Done {
    resume(caller, Reach::Queue((*name).into()), body).await
}

/// Stop the deliveries and timers of a process
#[utoipa::path(post, path = "/processes/{process}/pause", tag = "pauses", params(("process" = String, Path)), request_body = Option<NewPause>, responses((status = NO_CONTENT)))]
async fn pause_process(caller: Caller, InPath(id): InPath<String>, body: Body<NewPause>) -> Done {
    pause(caller, Reach::Process((*id).into()), body).await
}

/// Resume a process
#[utoipa::path(post, path = "/processes/{process}/resume", tag = "pauses", params(("process" = String, Path)), request_body = Option<Reason>, responses((status = NO_CONTENT)))]
async fn resume_process(caller: Caller, InPath(id): InPath<String>, body: Body<Reason>) -> Done {
    resume(caller, Reach::Process((*id).into()), body).await
}
