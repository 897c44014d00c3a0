//! Alerts and their episodes.

use std::cmp::Reverse;

use axum::Json;
use axum::http::StatusCode;
use utoipa_axum::routes;
use weirgate_api::{Alert, AlertDefinition, Definition, DefinitionKind, Episode, Page, Paging};
use weirgate_engine::alerts::MAX_ALERTS;
use weirgate_engine::{Question, Rejection};

use super::reading::{number, page, page_size};
use super::{Routes, definitions};
use crate::http::{Answer, Body, Caller, InPath, Nothing, Refusal};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_alerts))
        .routes(routes!(get_alert, define_alert, delete_alert))
        .routes(routes!(list_episodes))
}

/// List alerts
#[utoipa::path(get, path = "/alerts", tag = "alerts", params(Paging), responses((status = OK, body = Page<Alert>)))]
async fn list_alerts(caller: Caller<Paging>) -> Answer<Page<Alert>> {
    let (size, first) = (page_size(caller.query.limit)?, caller.query.cursor.clone());
    let question = Question::AlertsFrom(first.unwrap_or_default(), size + 1);
    let alerts = caller.namespace.ask(question).await?.alerts();
    Ok(Json(page(alerts, size, |first| first.name.clone())))
}

/// Show an alert with its episodes
#[utoipa::path(get, path = "/alerts/{name}", tag = "alerts", params(("name" = String, Path)), responses((status = OK, body = Alert)))]
async fn get_alert(caller: Caller, InPath(name): InPath<String>) -> Answer<Alert> {
    let told = caller.namespace.ask(Question::AlertsFrom(name.clone(), 1));
    let found = told
        .await?
        .alerts()
        .pop()
        .filter(|alert| alert.name == name);
    let missing = || Rejection::no_such("alert", format_args!("{name:.255?}"));
    Ok(Json(found.ok_or_else(missing)?))
}

/// Define an alert
#[utoipa::path(put, path = "/alerts/{name}", tag = "alerts", params(("name" = String, Path)), request_body = AlertDefinition, responses((status = OK, body = Alert)))]
async fn define_alert(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(alert, receipt): Body<AlertDefinition>,
) -> Answer<Alert> {
    definitions::define(&caller, &name, Definition::Alert(alert), receipt).await?;
    get_alert(caller, InPath(name)).await
}

/// Delete an alert
///
/// If it fires, its channels are told.
#[utoipa::path(delete, path = "/alerts/{name}", tag = "alerts", params(("name" = String, Path)), responses((status = NO_CONTENT)))]
async fn delete_alert(
    caller: Caller,
    InPath(name): InPath<String>,
    Body(Nothing {}, receipt): Body<Nothing>,
) -> Result<StatusCode, Refusal> {
    definitions::delete(&caller, DefinitionKind::Alert, name, receipt).await
}

/// List the episodes of every alert, newest first
#[utoipa::path(get, path = "/episodes", tag = "alerts", params(Paging), responses((status = OK, body = Page<Episode>)))]
async fn list_episodes(caller: Caller<Paging>) -> Answer<Page<Episode>> {
    let (size, newest) = (
        page_size(caller.query.limit)?,
        number(&caller.query.cursor, i64::MAX)?,
    );
    let all = Question::AlertsFrom(String::new(), MAX_ALERTS);
    let alerts = caller.namespace.ask(all).await?.alerts().into_iter();
    let episodes = alerts
        .flat_map(|alert| [alert.firing, alert.past])
        .flatten();
    let mut episodes: Vec<_> = episodes.filter(|episode| episode.id.0 <= newest).collect();
    episodes.sort_by_key(|episode| Reverse(episode.id));
    episodes.truncate(size + 1);
    Ok(Json(page(episodes, size, |first| first.id.to_string())))
}
