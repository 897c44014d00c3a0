//! Pages of rows, and the large values that rows refer to.

use weirgate_api::{Id, Page, Paging};
use weirgate_engine::data::{Blob, Content, Packed, Row};
use weirgate_engine::{Code, Rejection};
use weirgate_store::{Namespace, Search, StoreError, Stretch};

use crate::hosted::Hosted;
use crate::http::Refusal;
use crate::views::Blobs;

const MAX_PAGE: u32 = 1000;

pub(super) fn page_size(limit: Option<u32>) -> Result<usize, Rejection> {
    match limit.unwrap_or(100) {
        limit @ 1..=MAX_PAGE => Ok(limit as usize),
        limit => Err(Code::InvalidArgument.because(format!(
            "limit is {limit}, but must be from 1 to {MAX_PAGE}"
        ))),
    }
}

pub(super) fn bad_cursor() -> Rejection {
    Code::InvalidArgument.because("cursor is not the `next` of an earlier page of this list")
}

/// For a cursor that is an id or a position. `first` stands for the first page.
pub(super) fn number(cursor: &Option<String>, first: i64) -> Result<i64, Rejection> {
    let parsed = cursor.as_deref().map_or(Ok(Id(first)), str::parse);
    parsed.map(|Id(number)| number).map_err(|_| bad_cursor())
}

/// `rows` was read with a limit of one more than `size`; that row is where the next page starts.
pub(super) fn page<R>(mut rows: Vec<R>, size: usize, cursor: impl Fn(&R) -> String) -> Page<R> {
    let next = rows.get(size).map(cursor);
    rows.truncate(size);
    Page { items: rows, next }
}

pub(super) fn shown<R, V>(page: Page<R>, view: impl FnMut(&R) -> V) -> axum::Json<Page<V>> {
    axum::Json(Page {
        items: page.items.iter().map(view).collect(),
        next: page.next,
    })
}

/// For a table whose key is a name.
pub(super) async fn by_name<R: Row>(
    rows: &Namespace,
    paging: &Paging,
    name: fn(&R) -> &str,
) -> Result<Page<R>, Refusal> {
    let size = page_size(paging.limit)?;
    let span = Packed::new()
        .span()
        .starting_at(paging.cursor.as_deref().unwrap_or_default());
    Ok(page(
        rows.select(&Search::first(size + 1, span)).await?,
        size,
        |row| name(row).into(),
    ))
}

/// For rows whose key is an id.
pub(super) async fn newest_first<R: Row, Found: Future<Output = Result<Vec<R>, StoreError>>>(
    hosted: &Hosted,
    paging: &Paging,
    find: impl FnOnce(Stretch) -> Found,
) -> Result<Page<R>, Refusal> {
    let size = page_size(paging.limit)?;
    let stretch = Stretch {
        newest: number(&paging.cursor, i64::MAX)?,
        limit: size + 1,
        now: hosted.now(),
    };
    let rows = find(stretch).await?;
    Ok(page(rows, size, |row| row.key().id().to_string()))
}

/// A blob is missing if its value was replaced after the row that names it was read.
pub(super) async fn blobs(rows: &Namespace, contents: Vec<&Content>) -> Result<Blobs, Refusal> {
    let mut blobs = Blobs::default();
    for content in contents {
        if let Content::Apart { blob, .. } = content {
            let changed =
                || Code::Unavailable.because("a value changed while it was being read; ask again");
            blobs.0.insert(
                *blob,
                rows.get::<Blob>(*blob).await?.ok_or_else(changed)?.data.0,
            );
        }
    }
    Ok(blobs)
}
