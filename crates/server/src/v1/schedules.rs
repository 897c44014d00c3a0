//! Schedules, and the list of what is coming due.

use std::time::Duration;

use axum::Json;
use axum::http::StatusCode;
use tokio::time::timeout;
use utoipa_axum::routes;
use weirgate_api::{
    Definition, DefinitionKind, Id, Ids, NewPause, Page, Paging, Reason, RunOutcome, Schedule,
    ScheduleDefinition, Upcoming, UpcomingFilter,
};
use weirgate_engine::data::Row;
use weirgate_engine::holds::Reach;
use weirgate_engine::{Code, Command, Due, Outlook, Question, Rejection, Summons};
use weirgate_store::Search;

use super::reading::{page, page_size};
use super::{Routes, definitions, pauses};
use crate::http::{Answer, Body, Caller, InPath, Nothing, Refusal};

/// How long a caller waits for the selection of a standing rule.
const SELECTING: Duration = Duration::from_secs(20);

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_schedules))
        .routes(routes!(get_schedule, define_schedule, delete_schedule))
        .routes(routes!(run_schedule))
        .routes(routes!(pause_schedule))
        .routes(routes!(resume_schedule))
        .routes(routes!(list_upcoming))
}

/// List schedules
#[utoipa::path(get, path = "/schedules", tag = "schedules", params(Paging), responses((status = OK, body = Page<Schedule>)))]
async fn list_schedules(caller: Caller<Paging>) -> Answer<Page<Schedule>> {
    let size = page_size(caller.query.limit)?;
    let first = caller.query.cursor.clone().unwrap_or_default();
    let question = Question::SchedulesFrom(first, size + 1);
    let schedules = caller.namespace.ask(question).await?.schedules();
    Ok(Json(page(schedules, size, |first| first.name.clone())))
}

/// Show a schedule with its next and last runs
#[utoipa::path(get, path = "/schedules/{name}", tag = "schedules", params(("name" = String, Path)), responses((status = OK, body = Schedule)))]
async fn get_schedule(caller: Caller, InPath(name): InPath<String>) -> Answer<Schedule> {
    let question = Question::SchedulesFrom(name.clone(), 1);
    let first = caller.namespace.ask(question).await?.schedules().pop();
    let found = first.filter(|schedule| schedule.name == name);
    Ok(Json(found.ok_or_else(|| {
        Rejection::no_such("schedule", format_args!("{name:.255?}"))
    })?))
}

/// Define a schedule
#[utoipa::path(put, path = "/schedules/{name}", tag = "schedules", params(("name" = String, Path)), request_body = ScheduleDefinition, responses((status = OK, body = Schedule)))]
async fn define_schedule(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(definition, receipt): Body<ScheduleDefinition>,
) -> Answer<Schedule> {
    definitions::define(&caller, &name, Definition::Schedule(definition), receipt).await?;
    get_schedule(caller, InPath(name)).await
}

/// Delete a schedule
///
/// The work that it has made stays.
#[utoipa::path(delete, path = "/schedules/{name}", tag = "schedules", params(("name" = String, Path)), responses((status = NO_CONTENT)))]
async fn delete_schedule(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(Nothing {}, receipt): Body<Nothing>,
) -> Result<StatusCode, Refusal> {
    definitions::delete(&caller, DefinitionKind::Schedule, name, receipt).await
}

/// Run a schedule now, out of turn
///
/// The answer has the id of the job, instance or message, or of a standing rule's recovery: none if no fault matches.
#[utoipa::path(post, path = "/schedules/{name}/run", tag = "schedules", params(("name" = String, Path)), responses((status = OK, body = Ids)))]
async fn run_schedule(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(Nothing {}, receipt): Body<Nothing>,
) -> Answer<Ids> {
    let run = Command::RunSchedule { name: name.clone() };
    let mut made = caller.run(run, receipt).await?.enqueued();
    if made.ids.is_empty() {
        made.ids.extend(recovery_of(caller, name).await?);
    }
    Ok(Json(made))
}

/// Waits until the watcher has selected the faults of a standing rule.
async fn recovery_of(caller: Caller, name: String) -> Result<Option<Id>, Refusal> {
    let (rows, mut summoned) = (&caller.namespace.rows, caller.namespace.summoned.clone());
    while rows.get::<Summons>(&*name).await?.is_some() {
        if !matches!(timeout(SELECTING, summoned.changed()).await, Ok(Ok(()))) {
            let detail = format!(
                "schedule {name:?} is still selecting its faults; `weirgate schedules show` will have the outcome"
            );
            return Err(Code::OutcomeUnknown.because(detail).into());
        }
    }
    let mut runs = get_schedule(caller, InPath(name)).await?.0.last.into_iter();
    let run = runs.find(|run| !matches!(run.outcome, RunOutcome::Missed | RunOutcome::Overlapped));
    match run.map(|run| (run.id, run.error)).unwrap_or_default() {
        (_, Some(error)) => Err(Code::WrongState.because(error).into()),
        (id, None) => Ok(id),
    }
}

/// Stop a schedule's runs
#[utoipa::path(post, path = "/schedules/{name}/pause", tag = "pauses", params(("name" = String, Path)), request_body = Option<NewPause>, responses((status = NO_CONTENT)))]
async fn pause_schedule(
    caller: Caller,
    InPath(name): InPath<String>,
    body: Body<NewPause>,
) -> Result<StatusCode, Refusal> {
    pauses::pause(caller, Reach::Schedule((*name).into()), body).await
}

/// Resume a schedule
#[utoipa::path(post, path = "/schedules/{name}/resume", tag = "pauses", params(("name" = String, Path)), request_body = Option<Reason>, responses((status = NO_CONTENT)))]
async fn resume_schedule(
    caller: Caller,
    InPath(name): InPath<String>,
    body: Body<Reason>,
) -> Result<StatusCode, Refusal> {
    pauses::resume(caller, Reach::Schedule((*name).into()), body).await
}

/// List what is coming due, soonest first
///
/// Delayed jobs, timers, the next run of each schedule, and the next start and end of each blackout. It has one page.
#[utoipa::path(get, path = "/upcoming", tag = "schedules", params(UpcomingFilter), responses((status = OK, body = Page<Upcoming>)))]
async fn list_upcoming(caller: Caller<UpcomingFilter>) -> Answer<Page<Upcoming>> {
    let (kind, limit) = (caller.query.kind, page_size(caller.query.limit)?);
    let mut errands = Vec::new();
    if let Some(column) = Due::column_for(kind) {
        let search = Search {
            equal: vec![column],
            ..Search::first(limit, Due::TABLE.everything())
        };
        errands = caller.namespace.rows.select(&search).await?;
    }
    let question = Question::Upcoming(Outlook {
        kind,
        limit,
        errands: errands.into(),
    });
    let items = caller.namespace.ask(question).await?.upcoming();
    Ok(Json(Page { items, next: None }))
}
