//! What definitions of every kind share: setting, deleting, exporting, and their history.

use axum::http::StatusCode;
use utoipa_axum::routes;
use weirgate_api::{
    Definition, DefinitionKind, HistoryEntry, HistoryFilter, Page, Paging, StatedDefinition, Time,
};
use weirgate_engine::data::{Cell, Row, Span, Text};
use weirgate_engine::definitions::{Defined, Happening, Source};
use weirgate_engine::{Command, Rejection};
use weirgate_store::Search;

use super::Routes;
use super::reading::{bad_cursor, number, page, page_size, shown};
use crate::http::{Answer, Caller, Receipt, Refusal};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_definitions))
        .routes(routes!(list_history))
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

/// List what has happened to definitions, pauses and blackouts
#[utoipa::path(get, path = "/history", tag = "definitions", params(HistoryFilter), responses((status = OK, body = Page<HistoryEntry>)))]
async fn list_history(caller: Caller<HistoryFilter>) -> Answer<Page<HistoryEntry>> {
    let HistoryFilter {
        kind,
        name,
        limit,
        cursor,
    } = &caller.query;
    let size = page_size(*limit)?;
    let newest = number(cursor, i64::MAX)?;
    let equal = vec![
        ("name", Cell::text(name.as_deref())),
        ("kind", Cell::text(kind.as_deref())),
    ];
    let search = Search {
        span: Span::new(0, newest),
        equal,
        newest_first: true,
        limit: size + 1,
    };
    let rows = caller.namespace.rows.select::<Happening>(&search).await?;
    Ok(shown(
        page(rows, size, |row| row.sequence.to_string()),
        |row| HistoryEntry {
            at: Time::from_millis(row.at),
            by: row.by.to_string(),
            kind: row.kind.to_string(),
            name: row.name.to_string(),
            action: row.action.to_string(),
            details: row.details.clone(),
            file: row.file.as_ref().map(Text::to_string),
            definition: row
                .definition
                .as_ref()
                .map(|definition| definition.0.clone()),
        },
    ))
}
