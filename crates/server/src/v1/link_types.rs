//! Types of links.

use axum::Json;
use axum::http::StatusCode;
use utoipa_axum::routes;
use weirgate_api::{Definition, DefinitionKind, LinkDefinition, LinkType, Page, Paging};
use weirgate_engine::{Question, Rejection};

use super::reading::{page, page_size};
use super::{Routes, definitions};
use crate::http::{Answer, Body, Caller, InPath, Nothing, Refusal};

pub(super) fn routes() -> Routes {
    let of_one = routes!(get_link_type, define_link_type, delete_link_type);
    Routes::new()
        .routes(routes!(list_link_types))
        .routes(of_one)
}

/// List the types of links that are defined, with their fan-out
#[utoipa::path(get, path = "/links", tag = "links", params(Paging), responses((status = OK, body = Page<LinkType>)))]
async fn list_link_types(caller: Caller<Paging>) -> Answer<Page<LinkType>> {
    let (size, first) = (page_size(caller.query.limit)?, &caller.query.cursor);
    let mut kinds = caller
        .namespace
        .ask(Question::LinkTypes)
        .await?
        .link_types();
    kinds.retain(|kind| Some(&kind.name) >= first.as_ref());
    kinds.truncate(size + 1);
    Ok(Json(page(kinds, size, |first| first.name.clone())))
}

/// Show a type of link with its fan-out
#[utoipa::path(get, path = "/links/{name}", tag = "links", params(("name" = String, Path)), responses((status = OK, body = LinkType)))]
async fn get_link_type(caller: Caller, InPath(name): InPath<String>) -> Answer<LinkType> {
    let kinds = caller
        .namespace
        .ask(Question::LinkTypes)
        .await?
        .link_types();
    let found = kinds.into_iter().find(|kind| kind.name == name);
    let missing = || Rejection::no_such("link", format_args!("{name:.255?}"));
    Ok(Json(found.ok_or_else(missing)?))
}

/// Define a type of link
#[utoipa::path(put, path = "/links/{name}", tag = "links", params(("name" = String, Path)), request_body = LinkDefinition, responses((status = OK, body = LinkType)))]
async fn define_link_type(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(definition, receipt): Body<LinkDefinition>,
) -> Answer<LinkType> {
    definitions::define(&caller, &name, Definition::Link(definition), receipt).await?;
    get_link_type(caller, InPath(name)).await
}

/// Delete the definition of a type of link
///
/// The links stay, and pass no more updates on.
#[utoipa::path(delete, path = "/links/{name}", tag = "links", params(("name" = String, Path)), responses((status = NO_CONTENT)))]
async fn delete_link_type(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(Nothing {}, receipt): Body<Nothing>,
) -> Result<StatusCode, Refusal> {
    definitions::delete(&caller, DefinitionKind::Link, name, receipt).await
}
