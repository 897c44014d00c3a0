//! What definitions of every kind share: setting, deleting and exporting.

use axum::http::StatusCode;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use utoipa_axum::routes;
use weirgate_api::{Definition, DefinitionKind, Page, Paging, StatedDefinition};
use weirgate_engine::data::Row;
use weirgate_engine::definitions::{Defined, Source};
use weirgate_engine::{Command, Rejection};
use weirgate_store::Search;

use super::Routes;
use super::reading::{bad_cursor, page, page_size, shown};
use crate::http::{Answer, Body, Caller, Receipt, Refusal};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(list_definitions))
}

pub(super) async fn define(
    caller: &Caller,
    name: &str,
    definition: Definition,
    receipt: Receipt,
) -> Result<(), Refusal> {
    caller
        .run(
            Command::Define {
                name: name.into(),
                definition,
                source: Source::Live,
            },
            receipt,
        )
        .await?;
    Ok(())
}

/// `D` is the kind's type of definition.
pub(super) async fn amend<D: DeserializeOwned>(
    caller: &Caller,
    kind: DefinitionKind,
    name: &str,
    Body(changes, receipt): Body<Map<String, Value>>,
) -> Result<(), Refusal> {
    // Only to refuse a wrong field by its name, even when it is null.
    crate::parsing::json::<D>(
        "the body",
        Value::from(changes.clone()).to_string().as_bytes(),
    )?;
    let name = name.into();
    caller
        .run(
            Command::Amend {
                kind,
                name,
                changes,
            },
            receipt,
        )
        .await?;
    Ok(())
}

pub(super) async fn delete(
    caller: &Caller,
    kind: DefinitionKind,
    name: String,
    receipt: Receipt,
) -> Result<StatusCode, Refusal> {
    caller.act(Command::Undefine { kind, name }, receipt).await
}

pub(super) async fn get(
    caller: &Caller,
    kind: DefinitionKind,
    name: &str,
) -> Result<Defined, Refusal> {
    let defined = caller
        .namespace
        .rows
        .get(Defined::key_of(kind, name))
        .await?;
    Ok(defined.ok_or_else(|| Rejection::no_such(kind.singular(), format_args!("{name:?}")))?)
}

/// Those of one kind, by name.
pub(super) async fn list(
    caller: &Caller<Paging>,
    kind: DefinitionKind,
) -> Result<Page<Defined>, Refusal> {
    let (size, first) = (
        page_size(caller.query.limit)?,
        caller.query.cursor.as_deref(),
    );
    let span = Defined::span_of(kind).starting_at(Defined::key_of(kind, first.unwrap_or_default()));
    let rows = caller
        .namespace
        .rows
        .select(&Search::first(size + 1, span))
        .await?;
    Ok(page(rows, size, |row: &Defined| row.name.to_string()))
}

/// List the definitions of every kind as they were stated
#[utoipa::path(get, path = "/definitions", tag = "definitions", params(Paging), responses((status = OK, body = Page<StatedDefinition>)))]
async fn list_definitions(caller: Caller<Paging>) -> Answer<Page<StatedDefinition>> {
    let (size, mut span) = (page_size(caller.query.limit)?, Defined::TABLE.everything());
    if let Some(cursor) = &caller.query.cursor {
        let (kind, name) = cursor.split_once('/').ok_or_else(bad_cursor)?;
        let kind = DefinitionKind::ALL
            .iter()
            .find(|known| known.plural() == kind)
            .ok_or_else(bad_cursor)?;
        span = span.starting_at(Defined::key_of(*kind, name));
    }
    let rows = caller
        .namespace
        .rows
        .select::<Defined>(&Search::first(size + 1, span))
        .await?;
    let page = page(rows, size, |row| {
        format!("{}/{}", row.kind().plural(), row.name)
    });
    Ok(shown(page, |row| StatedDefinition {
        kind: row.kind(),
        name: row.name.to_string(),
        definition: row.stated.0.clone(),
    }))
}
