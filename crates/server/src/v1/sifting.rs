//! Pages that are bounded in the rows that they look at and in the bytes that they hold.

use weirgate_api::{Json, Page};
use weirgate_engine::data::{Content, Row, Span};
use weirgate_store::{Namespace, Search};

use crate::http::Refusal;
use crate::views::Blobs;

const MAX_ROWS_SEEN: usize = 10_000;
const ROWS_PER_READ: usize = 1000;
/// A page ends with the item that reaches this.
pub(super) const PAGE_BYTES: usize = 4 << 20;

/// `weigh` gives the bytes of a row that belongs on the page, and `None` for one that does not.
pub(super) async fn sift<R: Row>(
    rows: &Namespace,
    mut span: Span,
    size: usize,
    weigh: impl Fn(&R) -> Option<usize>,
    cursor: impl Fn(&R) -> String,
) -> Result<Page<R>, Refusal> {
    let (mut items, mut bytes, mut seen, mut wanted) = (Vec::new(), 0, 0, size);
    loop {
        let found = rows
            .select::<R>(&Search::first(wanted + 1, span.clone()))
            .await?;
        let is_last = found.len() <= wanted;
        for (index, row) in found.into_iter().enumerate() {
            if items.len() == size || bytes >= PAGE_BYTES || seen == MAX_ROWS_SEEN {
                let next = Some(cursor(&row));
                return Ok(Page { items, next });
            }
            if index == wanted {
                span.first = row.key();
                break;
            }
            seen += 1;
            if let Some(weight) = weigh(&row) {
                bytes += weight;
                items.push(row);
            }
        }
        if is_last {
            return Ok(Page { items, next: None });
        }
        wanted = ROWS_PER_READ;
    }
}

/// For a content that `blobs` was read for.
pub(super) fn value(blobs: &Blobs, content: &Content) -> Json {
    blobs.value(content).expect("its blob was read")
}
