//! Links between records.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use utoipa_axum::routes;
use weirgate_api::{
    LinkDirection, LinkFilter, Links, Page, Paging, RecordLink, RecordName, RecordWrite,
    WriteOptions, Written,
};
use weirgate_engine::data::{Key, Packed, Row, Span};
use weirgate_engine::records::{Direction, Link, Name};
use weirgate_store::Search;

use super::Routes;
use super::reading::{bad_cursor, page, page_size, shown};
use super::records::{bare, existing, write};
use crate::http::{Answer, Caller, Filtered, NewWork, Nothing, Segments};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_links))
        .routes(routes!(add_link, remove_link))
}

pub(super) fn view(direction: LinkDirection, kind: &str, other: &Name) -> RecordLink {
    RecordLink {
        direction,
        kind: kind.into(),
        class: other.class.to_string(),
        id: other.id.to_string(),
    }
}

/// List the links from a record, and then those to it
#[utoipa::path(get, path = "/records/{class}/{id}/links", tag = "records", params(("class" = String, Path), ("id" = String, Path), LinkFilter, Paging), responses((status = OK, body = Page<RecordLink>)))]
async fn list_links(
    caller: Caller<Filtered>,
    Segments([class, id]): Segments<2>,
) -> Answer<Page<RecordLink>> {
    let (filter, paging): (LinkFilter, Paging) = caller.split()?;
    let (rows, name) = (&caller.namespace.rows, Name::new(&class, &id));
    let size = page_size(paging.limit)?;
    let cursor = BASE64_URL_SAFE_NO_PAD.decode(paging.cursor.unwrap_or_default());
    let cursor = Key::from(Packed::from_bytes(&cursor.map_err(|_| bad_cursor())?));
    existing(rows, &name).await?;
    let mut found = Vec::new();
    for (stored, direction) in [
        (Direction::Out, LinkDirection::Out),
        (Direction::In, LinkDirection::In),
    ] {
        if found.len() > size || filter.direction.is_some_and(|wanted| wanted != direction) {
            continue;
        }
        let kinds = filter.kind.iter();
        let Span { first, last } = kinds
            .fold(Link::prefix(&name, stored), |key, kind| key.text(kind))
            .span();
        let search = Search::first(
            size + 1 - found.len(),
            Span::new(first.max(cursor.clone()), last),
        );
        let links = rows.select::<Link>(&search).await?;
        found.extend(links.into_iter().map(|link| (direction, link)));
    }
    let page = page(found, size, |(_, link)| match link.key() {
        Key::Packed(key) => BASE64_URL_SAFE_NO_PAD.encode(key.bytes()),
        Key::Id(_) => unreachable!("a link's key is packed"),
    });
    Ok(shown(page, |(direction, link)| {
        view(*direction, &link.kind, &link.other)
    }))
}

fn in_path(
    [class, id, kind, target_class, target_id]: [String; 5],
    options: &WriteOptions,
) -> (RecordWrite, Links) {
    let target = RecordName {
        class: target_class,
        id: target_id,
    };
    (bare([class, id], options), [(kind, vec![target])].into())
}

/// Link a record to another
#[utoipa::path(put, path = "/records/{class}/{id}/links/{type}/{target_class}/{target_id}", tag = "records", params(("class" = String, Path), ("id" = String, Path), ("type" = String, Path), ("target_class" = String, Path), ("target_id" = String, Path), WriteOptions), responses((status = OK, body = Written)))]
async fn add_link(
    caller: Caller<WriteOptions>,
    Segments(path): Segments<5>,
    NewWork(Nothing {}, receipt): NewWork<Nothing>,
) -> Answer<Written> {
    let (change, link) = in_path(path, &caller.query);
    write(&caller, RecordWrite { link, ..change }, receipt).await
}

/// Remove a link
#[utoipa::path(delete, path = "/records/{class}/{id}/links/{type}/{target_class}/{target_id}", tag = "records", params(("class" = String, Path), ("id" = String, Path), ("type" = String, Path), ("target_class" = String, Path), ("target_id" = String, Path), WriteOptions), responses((status = OK, body = Written)))]
async fn remove_link(
    caller: Caller<WriteOptions>,
    Segments(path): Segments<5>,
    NewWork(Nothing {}, receipt): NewWork<Nothing>,
) -> Answer<Written> {
    let (change, unlink) = in_path(path, &caller.query);
    write(&caller, RecordWrite { unlink, ..change }, receipt).await
}
