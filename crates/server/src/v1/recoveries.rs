//! Recoveries.

use axum::Json;
use utoipa_axum::routes;
use weirgate_api::{
    self as api, Id, NewRecovery, Page, Paging, Reason, RecoveryBatch, RecoveryFilter,
    RecoveryItem, RecoveryPace, RecoveryPreview,
};
use weirgate_engine::data::{Cell, Claim, Span};
use weirgate_engine::hospital::recovery::{Portion, Recovery, Round, Steering};
use weirgate_engine::{Command, Rejection};
use weirgate_store::{Namespace, Search};

use super::Routes;
use super::reading::{number, page, page_size, shown};
use crate::http::{Answer, Body, Caller, InPath, Nothing, Receipt, Refusal};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_recoveries, create_recovery))
        .routes(routes!(preview_recovery))
        .routes(routes!(get_recovery))
        .routes(routes!(list_recovery_batches))
        .routes(routes!(list_recovery_items))
        .routes(routes!(pause_recovery))
        .routes(routes!(resume_recovery))
        .routes(routes!(pace_recovery))
        .routes(routes!(cancel_recovery))
}

/// A name stands for the newest recovery that has it.
async fn find(rows: &Namespace, id_or_name: &str) -> Result<Recovery, Refusal> {
    let missing = || Rejection::no_such("recovery", format_args!("{id_or_name:.255}"));
    let id = match id_or_name.parse() {
        Ok(Id(id)) => id,
        Err(_) => {
            rows.get::<Claim>(Claim::recovery_name(id_or_name))
                .await?
                .ok_or_else(missing)?
                .holder
        }
    };
    Ok(rows.get(id).await?.ok_or_else(missing)?)
}

async fn steer(
    caller: Caller,
    id_or_name: &str,
    steering: Steering,
    receipt: Receipt,
) -> Answer<api::Recovery> {
    let recovery = find(&caller.namespace.rows, id_or_name).await?.id;
    caller
        .run(Command::Steer { recovery, steering }, receipt)
        .await?;
    get_recovery(caller, InPath(recovery.to_string())).await
}

/// Act on the open faults that match a filter
#[utoipa::path(post, path = "/recoveries", tag = "recoveries", request_body = NewRecovery, responses((status = OK, body = api::Recovery)))]
async fn create_recovery(
    caller: Caller,
    Body(new, receipt): Body<NewRecovery>,
) -> Answer<api::Recovery> {
    let made = caller
        .run(caller.namespace.select(new).await?, receipt)
        .await?;
    get_recovery(caller, InPath(made.ids()[0].to_string())).await
}

/// See what a recovery would act on, and what is in its way
#[utoipa::path(post, path = "/recovery-previews", tag = "recoveries", request_body = NewRecovery, responses((status = OK, body = RecoveryPreview)))]
async fn preview_recovery(
    caller: Caller,
    Body(new, _): Body<NewRecovery>,
) -> Answer<RecoveryPreview> {
    Ok(Json(caller.namespace.preview(new).await?))
}

/// List recoveries
#[utoipa::path(get, path = "/recoveries", tag = "recoveries", params(RecoveryFilter), responses((status = OK, body = Page<api::Recovery>)))]
async fn list_recoveries(caller: Caller<RecoveryFilter>) -> Answer<Page<api::Recovery>> {
    let RecoveryFilter {
        state,
        limit,
        cursor,
    } = &caller.query;
    let size = page_size(*limit)?;
    let search = Search {
        span: Span::new(0, number(cursor, i64::MAX)?),
        equal: vec![("state", state.map_or(Cell::Null, Recovery::state_cell))],
        newest_first: true,
        limit: size + 1,
    };
    let rows = caller.namespace.rows.select::<Recovery>(&search).await?;
    Ok(shown(
        page(rows, size, |row| row.id.to_string()),
        Recovery::view,
    ))
}

/// Show a recovery
#[utoipa::path(get, path = "/recoveries/{id}", tag = "recoveries", params(("id" = String, Path, description = "Its id or name")), responses((status = OK, body = api::Recovery)))]
async fn get_recovery(caller: Caller, InPath(id): InPath<String>) -> Answer<api::Recovery> {
    Ok(Json(find(&caller.namespace.rows, &id).await?.view()))
}

/// List a recovery's batches, oldest first
#[utoipa::path(get, path = "/recoveries/{id}/batches", tag = "recoveries", params(("id" = String, Path, description = "Its id or name"), Paging), responses((status = OK, body = Page<RecoveryBatch>)))]
async fn list_recovery_batches(
    caller: Caller<Paging>,
    InPath(id): InPath<String>,
) -> Answer<Page<RecoveryBatch>> {
    let (rows, size) = (&caller.namespace.rows, page_size(caller.query.limit)?);
    let (id, first) = (find(rows, &id).await?.id, number(&caller.query.cursor, 0)?);
    let span = Round::span_of(id).starting_at(Round::key_of(id, first.unsigned_abs()));
    let rounds = rows.select::<Round>(&Search::first(size + 1, span)).await?;
    let batches = rounds.iter().map(Round::view).collect();
    Ok(Json(page(batches, size, |batch| batch.number.to_string())))
}

/// List a recovery's faults with their outcomes, in the order of their turns
#[utoipa::path(get, path = "/recoveries/{id}/items", tag = "recoveries", params(("id" = String, Path, description = "Its id or name"), Paging), responses((status = OK, body = Page<RecoveryItem>)))]
async fn list_recovery_items(
    caller: Caller<Paging>,
    InPath(id): InPath<String>,
) -> Answer<Page<RecoveryItem>> {
    let (rows, size) = (&caller.namespace.rows, page_size(caller.query.limit)?);
    let (id, first) = (
        find(rows, &id).await?.id,
        number(&caller.query.cursor, 0)?.unsigned_abs(),
    );
    let span = Span::new(
        Portion::key_of(id, first),
        Portion::key_of(id, first + size as u64),
    );
    let portions = rows
        .select::<Portion>(&Search::first(size + 1, span))
        .await?;
    let items = portions
        .iter()
        .flat_map(Portion::items)
        .filter(|item| item.position >= first);
    Ok(Json(page(items.collect(), size, |item| {
        item.position.to_string()
    })))
}

/// Pause a recovery
#[utoipa::path(post, path = "/recoveries/{id}/pause", tag = "recoveries", params(("id" = String, Path, description = "Its id or name")), request_body = Option<Reason>, responses((status = OK, body = api::Recovery)))]
async fn pause_recovery(
    caller: Caller,
    InPath(id): InPath<String>,
    Body(Reason { reason }, receipt): Body<Reason>,
) -> Answer<api::Recovery> {
    steer(caller, &id, Steering::Pause(reason), receipt).await
}

/// Resume a recovery
#[utoipa::path(post, path = "/recoveries/{id}/resume", tag = "recoveries", params(("id" = String, Path, description = "Its id or name")), responses((status = OK, body = api::Recovery)))]
async fn resume_recovery(
    caller: Caller,
    InPath(id): InPath<String>,
    Body(Nothing {}, receipt): Body<Nothing>,
) -> Answer<api::Recovery> {
    steer(caller, &id, Steering::Resume, receipt).await
}

/// Give a recovery another rate and batch size
#[utoipa::path(post, path = "/recoveries/{id}/pace", tag = "recoveries", params(("id" = String, Path, description = "Its id or name")), request_body = Option<RecoveryPace>, responses((status = OK, body = api::Recovery)))]
async fn pace_recovery(
    caller: Caller,
    InPath(id): InPath<String>,
    Body(pace, receipt): Body<RecoveryPace>,
) -> Answer<api::Recovery> {
    steer(caller, &id, Steering::Pace(pace), receipt).await
}

/// Cancel a recovery; the faults that remain stay open
#[utoipa::path(post, path = "/recoveries/{id}/cancel", tag = "recoveries", params(("id" = String, Path, description = "Its id or name")), request_body = Option<Reason>, responses((status = OK, body = api::Recovery)))]
async fn cancel_recovery(
    caller: Caller,
    InPath(id): InPath<String>,
    Body(Reason { reason }, receipt): Body<Reason>,
) -> Answer<api::Recovery> {
    steer(caller, &id, Steering::Cancel(reason), receipt).await
}
