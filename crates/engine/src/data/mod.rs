//! Rows, their tables, the cache over them, and what passes between engine and store.

mod batch;
mod cache;
mod claim;
mod content;
mod key;
mod row;
mod tables;
mod text;

pub use batch::{Batch, Changes, Head, Loss, Read, Rows};
pub(crate) use cache::{AnyTable, Table};
pub use claim::Claim;
pub use content::{Blob, Content, Data};
pub use key::{Key, Packed, Span};
pub(crate) use row::history_table;
pub use row::{Cell, Column, Damaged, Finished, Record, Row, TableSpec, decode};
pub use tables::TABLES;
pub(crate) use tables::{Cached, Tables};
pub use text::Text;
