//! Publishing to the log, and reading it.

use std::convert::Infallible;

use axum::Json;
use axum::http::HeaderMap;
use axum::http::header::{ACCEPT, CONTENT_TYPE};
use axum::response::{AppendHeaders, IntoResponse, Response};
use utoipa_axum::routes;
use weirgate_api::{AppendedEvents, CloudEvent, CloudEvents, EventFilter, Id, Page, Paging};
use weirgate_engine::data::{Content, Span};
use weirgate_engine::log::{Event, Log};
use weirgate_engine::{Code, Command, Rejection, Reply};
use weirgate_store::Namespace;

use super::Routes;
use super::cloud_events::{self, BATCH, STRUCTURED};
use super::reading::{blobs, number, page_size, shown};
use super::sifting::{sift, value};
use crate::http::{Answer, Caller, Filtered, InPath, Message, Refusal};
use crate::views::Blobs;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(publish_events, list_events))
        .routes(routes!(get_event))
}

/// Publish CloudEvents
///
/// In the structured or the batch mode of the HTTP binding, or in the binary mode: the attributes as `ce-` headers,
/// and any data as the body.
#[utoipa::path(post, path = "/events", tag = "events", request_body(content((CloudEvent = "application/cloudevents+json"), (CloudEvents = "application/cloudevents-batch+json"))), responses((status = OK, body = AppendedEvents)))]
async fn publish_events(caller: Caller, message: Message) -> Answer<AppendedEvents> {
    let events = cloud_events::read(&message.headers, &message.body)?;
    drop(message.body);
    let commands = events.into_iter().map(Command::Append).collect();
    let replies = caller.run_all(commands, message.receipt).await?;
    let results = replies.into_iter().map(Reply::appended).collect();
    Ok(Json(AppendedEvents { results }))
}

pub(super) fn weight(event: &Event) -> usize {
    event.contents().map(Content::bytes).sum()
}

pub(super) async fn blobs_of(rows: &Namespace, events: &[Event]) -> Result<Blobs, Refusal> {
    let contents = Vec::from_iter(events.iter().flat_map(Event::contents));
    blobs(rows, contents).await
}

fn view(event: &Event, blobs: &Blobs) -> CloudEvent {
    let Ok(cloud) = event.cloud_event(|content| Ok::<_, Infallible>(value(blobs, content)));
    cloud
}

/// A reader must not miss events without knowing it.
async fn refuse_if_groomed(rows: &Namespace, position: i64) -> Result<(), Refusal> {
    let groomed = rows.get::<Log>(0).await?.unwrap_or_default().groomed;
    if (1..=groomed).contains(&position) {
        let oldest = groomed + 1;
        let detail = format!("event {position} was groomed; the log now begins at {oldest}");
        return Err(Code::NotFound.because(detail).into());
    }
    Ok(())
}

/// List the events of the log, oldest first
///
/// A page may be short or empty and still have a `next`. With `Accept: application/cloudevents-batch+json` the body
/// is the items alone, and `next` is in the header `Next-Cursor`.
#[utoipa::path(get, path = "/events", tag = "events", params(EventFilter, Paging), responses((status = OK, content((Page<CloudEvent> = "application/json"), (CloudEvents = "application/cloudevents-batch+json")))))]
async fn list_events(caller: Caller<Filtered>, headers: HeaderMap) -> Result<Response, Refusal> {
    let (filter, paging): (EventFilter, Paging) = caller.split()?;
    let (rows, size) = (&caller.namespace.rows, page_size(paging.limit)?);
    let from = filter
        .from
        .map_or(0, |from| from.try_into().unwrap_or(i64::MAX));
    let mut first = number(&paging.cursor, from.min((1 << 53) - 1))?;
    let asked = first;
    if let Some(since) = filter.since.filter(|_| paging.cursor.is_none()) {
        first = first.max(
            rows.first_event_since(since.millis(caller.namespace.now()))
                .await?,
        );
    }
    let weigh = |event: &Event| {
        let class = event.record().map(|change| &*change.name.class);
        let wanted = filter
            .class
            .as_deref()
            .is_none_or(|wanted| class == Some(wanted))
            && filter
                .kind
                .as_deref()
                .is_none_or(|pattern| event.has_type(pattern));
        wanted.then(|| weight(event))
    };
    let span = Span::new(first, i64::MAX);
    let page = sift(rows, span, size, weigh, |event| event.position.to_string()).await?;
    refuse_if_groomed(rows, asked).await?;
    let blobs = blobs_of(rows, &page.items).await?;
    let Json(page) = shown(page, |event| view(event, &blobs));
    let accepted = headers.get(ACCEPT).and_then(|value| value.to_str().ok());
    if !accepted.is_some_and(|types| types.contains(BATCH)) {
        return Ok(Json(page).into_response());
    }
    let next = AppendHeaders(page.next.map(|cursor| ("next-cursor", cursor)));
    Ok(([(CONTENT_TYPE, BATCH)], next, Json(page.items)).into_response())
}

/// Show an event
#[utoipa::path(get, path = "/events/{position}", tag = "events", params(("position" = Id, Path)), responses((status = OK, body = CloudEvent, content_type = "application/cloudevents+json")))]
async fn get_event(caller: Caller, InPath(Id(position)): InPath<Id>) -> Result<Response, Refusal> {
    let rows = &caller.namespace.rows;
    let Some(event) = rows.get::<Event>(position).await? else {
        refuse_if_groomed(rows, position).await?;
        return Err(Rejection::no_such("event", position).into());
    };
    let blobs = blobs_of(rows, std::slice::from_ref(&event)).await?;
    Ok(([(CONTENT_TYPE, STRUCTURED)], Json(view(&event, &blobs))).into_response())
}
