//! Looking at jobs, and acting on one.

use std::collections::BTreeMap;

use axum::Json;
use axum::http::StatusCode;
use utoipa_axum::routes;
use weirgate_api::{self as api, Id, JobFilter, Page, Paging, Reason};
use weirgate_engine::queue::{Job, Queue};
use weirgate_engine::{Command, Rejection, Target};

use super::Routes;
use super::reading::{blobs, newest_first, shown};
use crate::http::{Answer, Body, Caller, Filtered, InPath, Nothing, Refusal};
use crate::views::{self, Blobs};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_jobs))
        .routes(routes!(get_job))
        .routes(routes!(abort_job))
        .routes(routes!(run_job_now))
        .routes(routes!(release_job))
}

/// Search jobs, finished ones too, newest first
#[utoipa::path(get, path = "/jobs", tag = "jobs", params(JobFilter, Paging), responses((status = OK, body = Page<api::Job>)))]
async fn list_jobs(caller: Caller<Filtered>) -> Answer<Page<api::Job>> {
    let (filter, paging): (JobFilter, Paging) = caller.split()?;
    let (hosted, rows) = (&caller.namespace, &caller.namespace.rows);
    let filter = hosted.resolve(filter).await?;
    let page = newest_first(hosted, &paging, |stretch| rows.jobs(&filter, stretch)).await?;
    let mut queues = BTreeMap::new();
    for job in &page.items {
        if !queues.contains_key(&job.queue) {
            queues.insert(
                job.queue.clone(),
                rows.get::<Queue>(&*job.queue).await?.unwrap_or_default(),
            );
        }
    }
    Ok(shown(page, |job| {
        views::job(job, &queues[&job.queue], &Blobs::default())
    }))
}

/// Show a job
#[utoipa::path(get, path = "/jobs/{id}", tag = "jobs", params(("id" = Id, Path)), responses((status = OK, body = api::Job)))]
async fn get_job(caller: Caller, InPath(Id(id)): InPath<Id>) -> Answer<api::Job> {
    let rows = &caller.namespace.rows;
    let job = rows
        .find::<Job>(id)
        .await?
        .ok_or_else(|| Rejection::no_such("job", id))?;
    caller.identity.check_item_of(Some(&job.queue))?;
    let queue = rows.get::<Queue>(&*job.queue).await?.unwrap_or_default();
    let blobs = blobs(rows, job.payload.iter().chain(job.output()).collect()).await?;
    Ok(Json(views::job(&job, &queue, &blobs)))
}

/// Abort a job
///
/// For a task of a process, this cancels the instance.
#[utoipa::path(post, path = "/jobs/{id}/abort", tag = "jobs", params(("id" = Id, Path)), request_body = Option<Reason>, responses((status = NO_CONTENT)))]
async fn abort_job(
    caller: Caller,
    InPath(Id(id)): InPath<Id>,
    Body(Reason { reason }, receipt): Body<Reason>,
) -> Result<StatusCode, Refusal> {
    caller
        .act(
            Command::Abort {
                target: Target::Job(id),
                reason,
            },
            receipt,
        )
        .await
}

/// End a job's delay or backoff
#[utoipa::path(post, path = "/jobs/{id}/run-now", tag = "jobs", params(("id" = Id, Path)), responses((status = NO_CONTENT)))]
async fn run_job_now(
    caller: Caller,
    InPath(Id(job)): InPath<Id>,
    Body(Nothing {}, receipt): Body<Nothing>,
) -> Result<StatusCode, Refusal> {
    caller.act(Command::RunNow { job }, receipt).await
}

/// Take a job from its worker, with no attempt spent
///
/// The worker's result is then refused.
#[utoipa::path(post, path = "/jobs/{id}/release", tag = "jobs", params(("id" = Id, Path)), responses((status = NO_CONTENT)))]
async fn release_job(
    caller: Caller,
    InPath(Id(job)): InPath<Id>,
    Body(Nothing {}, receipt): Body<Nothing>,
) -> Result<StatusCode, Refusal> {
    caller.act(Command::TakeBack { job }, receipt).await
}
