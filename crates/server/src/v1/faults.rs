//! Faults.

use axum::Json;
use axum::http::StatusCode;
use utoipa_axum::routes;
use weirgate_api::{self as api, FaultFilter, FaultGroups, Grouping, Id, Page, Paging, Reason};
use weirgate_engine::inbox::BadRow;
use weirgate_engine::{Code, Command, Rejection, Target};

use super::Routes;
use super::reading::{number, page_size};
use crate::http::{Answer, Body, Caller, Filtered, InPath, Refusal};
use crate::parsing::with_suggestion;
use crate::views;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_faults))
        .routes(routes!(group_faults))
        .routes(routes!(get_fault))
        .routes(routes!(abort_fault))
}

/// List faults, newest first
#[utoipa::path(get, path = "/faults", tag = "faults", params(FaultFilter, Paging), responses((status = OK, body = Page<api::Fault>)))]
async fn list_faults(caller: Caller<Filtered>) -> Answer<Page<api::Fault>> {
    let (filter, Paging { limit, cursor }) = caller.split()?;
    let faults = caller
        .namespace
        .faults(&caller.namespace.resolve(filter).await?);
    let (faults, next) = faults
        .page(number(&cursor, i64::MAX)?, page_size(limit)?)
        .await?;
    Ok(Json(Page {
        items: faults.iter().map(views::fault).collect(),
        next: next.map(|id| id.to_string()),
    }))
}

/// Count faults in groups
///
/// Grouping by `category` covers all categories, unless the filter names one.
#[utoipa::path(get, path = "/faults/groups", tag = "faults", params(FaultFilter, Grouping), responses((status = OK, body = FaultGroups)))]
async fn group_faults(caller: Caller<Filtered>) -> Answer<FaultGroups> {
    let (filter, Grouping { by, limit }) = caller.split()?;
    let mut fields = Vec::new();
    for name in by.as_deref().unwrap_or("code,signature").split(',') {
        let field = serde_json::from_value(name.trim().into()).map_err(|error| {
            Code::InvalidArgument.because(format!("by: {}", with_suggestion(&error.to_string())))
        })?;
        fields.extend((!fields.contains(&field)).then_some(field));
    }
    let filter = caller.namespace.resolve(filter).await?;
    Ok(Json(
        caller
            .namespace
            .fault_groups(filter, fields, page_size(limit)?)
            .await?,
    ))
}

/// Show a fault
#[utoipa::path(get, path = "/faults/{id}", tag = "faults", params(("id" = Id, Path)), responses((status = OK, body = api::Fault)))]
async fn get_fault(caller: Caller, InPath(Id(id)): InPath<Id>) -> Answer<api::Fault> {
    let rows = &caller.namespace.rows;
    let fault = rows.find(id).await?;
    let fault = fault.ok_or_else(|| Rejection::no_such("fault", id))?;
    let mut view = views::fault(&fault);
    caller.identity.check_item_of(fault.queue.as_deref())?;
    if fault.is_of_inbox {
        let row = rows.get::<BadRow>(id).await?;
        view.inbox_row = row.map(|row| row.content.to_string());
    }
    Ok(Json(view))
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
