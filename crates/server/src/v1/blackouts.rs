//! Blackouts.

use axum::Json;
use axum::http::StatusCode;
use utoipa_axum::routes;
use weirgate_api::{Blackout, BlackoutDefinition, Definition, DefinitionKind, Page};
use weirgate_engine::{Command, Question, Rejection};

use super::{Routes, definitions};
use crate::http::{Answer, Body, Caller, InPath, Nothing, Refusal};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_blackouts))
        .routes(routes!(get_blackout, define_blackout, delete_blackout))
        .routes(routes!(end_blackout))
}

/// List blackouts
#[utoipa::path(get, path = "/blackouts", tag = "blackouts", responses((status = OK, body = Page<Blackout>)))]
async fn list_blackouts(caller: Caller) -> Answer<Page<Blackout>> {
    let items = caller.namespace.ask(Question::Blackouts).await?.blackouts();
    Ok(Json(Page { items, next: None }))
}

/// Show a blackout
#[utoipa::path(get, path = "/blackouts/{name}", tag = "blackouts", params(("name" = String, Path)), responses((status = OK, body = Blackout)))]
async fn get_blackout(caller: Caller, InPath(name): InPath<String>) -> Answer<Blackout> {
    let mut all = caller
        .namespace
        .ask(Question::Blackouts)
        .await?
        .blackouts()
        .into_iter();
    let found = all.find(|blackout| blackout.name == name);
    Ok(Json(found.ok_or_else(|| {
        Rejection::no_such("blackout", format_args!("{name:?}"))
    })?))
}

/// Define a blackout
#[utoipa::path(put, path = "/blackouts/{name}", tag = "blackouts", params(("name" = String, Path)), request_body = BlackoutDefinition, responses((status = OK, body = Blackout)))]
async fn define_blackout(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(definition, receipt): Body<BlackoutDefinition>,
) -> Answer<Blackout> {
    definitions::define(&caller, &name, Definition::Blackout(definition), receipt).await?;
    get_blackout(caller, InPath(name)).await
}

/// Delete a blackout
#[utoipa::path(delete, path = "/blackouts/{name}", tag = "blackouts", params(("name" = String, Path)), responses((status = NO_CONTENT)))]
async fn delete_blackout(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(Nothing {}, receipt): Body<Nothing>,
) -> Result<StatusCode, Refusal> {
    definitions::delete(&caller, DefinitionKind::Blackout, name, receipt).await
}

/// End the period of a blackout that is on now
///
/// Its later periods still come.
#[utoipa::path(post, path = "/blackouts/{name}/end", tag = "blackouts", params(("name" = String, Path)), responses((status = NO_CONTENT)))]
async fn end_blackout(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(Nothing {}, receipt): Body<Nothing>,
) -> Result<StatusCode, Refusal> {
    caller.act(Command::EndBlackout { name }, receipt).await
}
