//! Records and their history.

use axum::Json;
use utoipa_axum::routes;
use weirgate_api::{
    self as api, LinkDirection, Page, Paging, RecordEvent, RecordFields, RecordWrite, RecordWrites,
    Time, WriteOptions, Written, WrittenRecords,
};
use weirgate_engine::data::{Content, Packed};
use weirgate_engine::log::Event;
use weirgate_engine::records::{Name, Record};
use weirgate_engine::{Command, Rejection, Reply};
use weirgate_store::Namespace;

use super::reading::{bad_cursor, blobs, number, page_size, shown};
use super::sifting::{PAGE_BYTES, sift, value};
use super::{Routes, events, links};
use crate::http::{Answer, Caller, InPath, NewWork, Nothing, Receipt, Refusal, Segments};
use crate::views::Blobs;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(write_records))
        .routes(routes!(list_records))
        .routes(routes!(get_record, put_record, patch_record, delete_record))
        .routes(routes!(list_record_history))
}

pub(super) async fn write<Q>(
    caller: &Caller<Q>,
    write: RecordWrite,
    receipt: Receipt,
) -> Answer<Written> {
    let reply = caller.run(Command::Write(write.into()), receipt).await?;
    Ok(Json(reply.written()))
}

/// A write that changes nothing yet.
pub(super) fn bare([class, id]: [String; 2], options: &WriteOptions) -> RecordWrite {
    let WriteOptions { version, source } = options.clone();
    RecordWrite {
        class,
        id,
        version,
        source,
        ..RecordWrite::default()
    }
}

fn replacement(name: [String; 2], body: RecordFields) -> RecordWrite {
    let RecordFields {
        fields,
        version,
        links,
        source,
    } = body;
    RecordWrite {
        fields: Some(fields),
        links,
        ..bare(name, &WriteOptions { version, source })
    }
}

/// Change several records, all or none
#[utoipa::path(post, path = "/records", tag = "records", request_body = RecordWrites, responses((status = OK, body = WrittenRecords)))]
async fn write_records(
    caller: Caller,
    NewWork(RecordWrites { writes }, receipt): NewWork<RecordWrites>,
) -> Answer<WrittenRecords> {
    let commands = writes.into_iter().map(|write| Command::Write(write.into()));
    let replies = caller.run_all(commands.collect(), receipt).await?;
    let results = replies.into_iter().map(Reply::written).collect();
    Ok(Json(WrittenRecords { results }))
}

/// Create a record, or replace its fields
#[utoipa::path(put, path = "/records/{class}/{id}", tag = "records", params(("class" = String, Path), ("id" = String, Path)), request_body = RecordFields, responses((status = OK, body = Written)))]
async fn put_record(
    caller: Caller,
    Segments(name): Segments<2>,
    NewWork(body, receipt): NewWork<RecordFields>,
) -> Answer<Written> {
    write(&caller, replacement(name, body), receipt).await
}

/// Change some fields of a record
///
/// `fields` is a JSON merge patch: null removes a field.
#[utoipa::path(patch, path = "/records/{class}/{id}", tag = "records", params(("class" = String, Path), ("id" = String, Path)), request_body = RecordFields, responses((status = OK, body = Written)))]
async fn patch_record(
    caller: Caller,
    Segments(name): Segments<2>,
    NewWork(body, receipt): NewWork<RecordFields>,
) -> Answer<Written> {
    let mut change = replacement(name, body);
    change.patch = change.fields.take();
    write(&caller, change, receipt).await
}

/// Delete a record and its links
#[utoipa::path(delete, path = "/records/{class}/{id}", tag = "records", params(("class" = String, Path), ("id" = String, Path), WriteOptions), responses((status = OK, body = Written)))]
async fn delete_record(
    caller: Caller<WriteOptions>,
    Segments(name): Segments<2>,
    NewWork(Nothing {}, receipt): NewWork<Nothing>,
) -> Answer<Written> {
    let change = RecordWrite {
        delete: true,
        ..bare(name, &caller.query)
    };
    write(&caller, change, receipt).await
}

fn view(row: &Record, blobs: &Blobs) -> api::Record {
    api::Record {
        class: row.name.class.to_string(),
        id: row.name.id.to_string(),
        version: row.version,
        updated: Time::from_millis(row.updated),
        fields: value(blobs, row.fields.as_ref().expect("it is not deleted")),
    }
}

pub(super) async fn existing(rows: &Namespace, name: &Name) -> Result<Record, Refusal> {
    let row = rows.get::<Record>(name.packed()).await?;
    let row = row.filter(|row| row.fields.is_some());
    Ok(row.ok_or_else(|| Rejection::no_such("record", name))?)
}

/// Show a record
#[utoipa::path(get, path = "/records/{class}/{id}", tag = "records", params(("class" = String, Path), ("id" = String, Path)), responses((status = OK, body = api::Record)))]
async fn get_record(caller: Caller, Segments([class, id]): Segments<2>) -> Answer<api::Record> {
    let rows = &caller.namespace.rows;
    let row = existing(rows, &Name::new(&class, &id)).await?;
    let blobs = blobs(rows, row.fields.iter().collect()).await?;
    Ok(Json(view(&row, &blobs)))
}

/// List the records of a class, by id
///
/// A page may be short or empty and still have a `next`.
#[utoipa::path(get, path = "/records/{class}", tag = "records", params(("class" = String, Path), Paging), responses((status = OK, body = Page<api::Record>)))]
async fn list_records(
    caller: Caller<Paging>,
    InPath(class): InPath<String>,
) -> Answer<Page<api::Record>> {
    let (rows, Paging { limit, cursor }) = (&caller.namespace.rows, &caller.query);
    let first = Name::new(&class, cursor.as_deref().unwrap_or_default());
    let span = Packed::new()
        .text(&class)
        .span()
        .starting_at(first.packed());
    let weigh = |row: &Record| row.fields.as_ref().map(Content::bytes);
    let page = sift(rows, span, page_size(*limit)?, weigh, |row| {
        row.name.id.to_string()
    })
    .await?;
    let contents = Vec::from_iter(page.items.iter().flat_map(|row| &row.fields));
    let blobs = blobs(rows, contents).await?;
    Ok(shown(page, |row| view(row, &blobs)))
}

/// List the changes of a record, newest first
///
/// A deleted record has a history too. It ends where the log was groomed.
#[utoipa::path(get, path = "/records/{class}/{id}/history", tag = "records", params(("class" = String, Path), ("id" = String, Path), Paging), responses((status = OK, body = Page<RecordEvent>)))]
async fn list_record_history(
    caller: Caller<Paging>,
    Segments([class, id]): Segments<2>,
) -> Answer<Page<RecordEvent>> {
    let (rows, name) = (&caller.namespace.rows, Name::new(&class, &id));
    let size = page_size(caller.query.limit)?;
    let record = rows.get::<Record>(name.packed()).await?;
    let record = record.ok_or_else(|| Rejection::no_such("record", &name))?;
    let mut position = number(&caller.query.cursor, record.latest)?;
    let (mut items, mut next, mut bytes) = (Vec::new(), None, 0);
    while let Some(event) = rows.get::<Event>(position).await? {
        if items.len() == size || bytes >= PAGE_BYTES {
            next = Some(position.to_string());
            break;
        }
        let change = event.record().filter(|change| change.name == name);
        position = change.ok_or_else(bad_cursor)?.previous;
        bytes += events::weight(&event);
        items.push(event);
    }
    let blobs = events::blobs_of(rows, &items).await?;
    Ok(shown(Page { items, next }, |event| {
        change_view(event, &blobs)
    }))
}

fn change_view(event: &Event, blobs: &Blobs) -> RecordEvent {
    let change = event.record().expect("it is in a record's history");
    let link = change.link.as_ref();
    RecordEvent {
        position: event.position.unsigned_abs(),
        at: Time::from_millis(event.at),
        source: event.source.to_string(),
        change: change.change(),
        version: change.version,
        before: change.before().map(|fields| value(blobs, fields)),
        after: change.after.as_ref().map(|fields| value(blobs, fields)),
        link: link.map(|edge| links::view(LinkDirection::Out, &edge.kind, &edge.target)),
    }
}
