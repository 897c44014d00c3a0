//! Faults.

use axum::Json;
use axum::http::StatusCode;
use utoipa_axum::routes;
use weirgate_api::{self as api, FaultFilter, FaultState, Id, Page, Reason, Retry};
use weirgate_engine::data::Cell;
use weirgate_engine::hospital::Fault;
use weirgate_engine::{Command, Rejection, Target};

use super::Routes;
use super::reading::{newest_first, shown};
use crate::http::{Answer, Body, Caller, InPath, Refusal};
use crate::views;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_faults))
        .routes(routes!(get_fault))
        .routes(routes!(retry_fault))
        .routes(routes!(abort_fault))
}

/// List faults
#[utoipa::path(get, path = "/faults", tag = "faults", params(FaultFilter), responses((status = OK, body = Page<api::Fault>)))]
async fn list_faults(caller: Caller<FaultFilter>) -> Answer<Page<api::Fault>> {
    let FaultFilter {
        state,
        queue,
        process,
        instance,
        code,
        limit,
        cursor,
    } = &caller.query;
    let state = state.unwrap_or(FaultState::Open);
    let equal = vec![
        ("state", Fault::state_cell(state)),
        ("queue", Cell::text(queue.as_deref())),
        ("process", Cell::text(process.as_deref())),
        (
            "instance",
            instance.map_or(Cell::Null, |Id(id)| Cell::Int(id)),
        ),
        ("code", Cell::text(code.as_deref())),
    ];
    Ok(shown(
        newest_first(
            &caller.namespace.rows,
            (*limit, cursor),
            Some(state != FaultState::Open),
            equal,
        )
        .await?,
        views::fault,
    ))
}

/// Show a fault
#[utoipa::path(get, path = "/faults/{id}", tag = "faults", params(("id" = Id, Path)), responses((status = OK, body = api::Fault)))]
async fn get_fault(caller: Caller, InPath(Id(id)): InPath<Id>) -> Answer<api::Fault> {
    Ok(Json(views::fault(
        &caller
            .namespace
            .rows
            .find(id)
            .await?
            .ok_or_else(|| Rejection::no_such("fault", id))?,
    )))
}

/// Try the failed job or step again
#[utoipa::path(post, path = "/faults/{id}/retry", tag = "faults", params(("id" = Id, Path)), request_body = Option<Retry>, responses((status = NO_CONTENT)))]
async fn retry_fault(
    caller: Caller,
    InPath(Id(id)): InPath<Id>,
    Body(Retry { variables }, receipt): Body<Retry>,
) -> Result<StatusCode, Refusal> {
    caller
        .act(
            Command::Retry {
                target: Target::Fault(id),
                variables,
            },
            receipt,
        )
        .await
}

/// Abort the failed job, or cancel the failed step's instance
#[utoipa::path(post, path = "/faults/{id}/abort", tag = "faults", params(("id" = Id, Path)), request_body = Option<Reason>, responses((status = NO_CONTENT)))]
async fn abort_fault(
    caller: Caller,
    InPath(Id(id)): InPath<Id>,
    Body(Reason { reason }, receipt): Body<Reason>,
) -> Result<StatusCode, Refusal> {
    caller
        .act(
            Command::Abort {
                target: Target::Fault(id),
                reason,
            },
            receipt,
        )
        .await
}
