//! What a table is: a key, the columns that queries need, and a versioned body with the whole row.

use minicbor::{Decode, Encode};

use super::{Key, Packed, Span};

/// The first byte of every body.
const BODY_VERSION: u8 = 1;

#[derive(Debug, Clone, Copy)]
pub struct TableSpec {
    pub name: &'static str,
    /// The key is a [`Key::Id`], not a [`Key::Packed`].
    pub id_key: bool,
    /// Rows may be megabytes, so none is read without need.
    pub large: bool,
    /// Holds finished work, which the engine seldom reads.
    pub history: bool,
    pub columns: &'static [Column],
    /// Each of these columns has an index, newest key first.
    pub indexes: &'static [&'static str],
}

impl TableSpec {
    pub const fn by_id(name: &'static str) -> Self {
        Self {
            name,
            id_key: true,
            large: false,
            history: false,
            columns: &[],
            indexes: &[],
        }
    }

    pub const fn packed(name: &'static str) -> Self {
        Self {
            id_key: false,
            ..Self::by_id(name)
        }
    }

    pub const fn large(self) -> Self {
        Self {
            large: true,
            ..self
        }
    }

    pub const fn columns(self, columns: &'static [Column]) -> Self {
        Self { columns, ..self }
    }

    pub const fn indexes(self, indexes: &'static [&'static str]) -> Self {
        Self { indexes, ..self }
    }

    pub const fn history(self, name: &'static str) -> Self {
        Self {
            name,
            history: true,
            ..self
        }
    }

    pub fn everything(&self) -> Span {
        if self.id_key {
            Span::new(0, i64::MAX)
        } else {
            Packed::new().span()
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Column {
    Int(&'static str),
    Bytes(&'static str),
}

impl Column {
    pub fn name(self) -> &'static str {
        let (Self::Int(name) | Self::Bytes(name)) = self;
        name
    }
}

/// A value in a column. Text is stored as bytes, because PostgreSQL's text cannot hold every character.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cell<'a> {
    Null,
    Int(i64),
    Bytes(&'a [u8]),
}

impl<'a> Cell<'a> {
    pub fn text(text: Option<&'a str>) -> Self {
        text.map_or(Self::Null, |text| Self::Bytes(text.as_bytes()))
    }
}

impl<'a> From<&'a Key> for Cell<'a> {
    fn from(key: &'a Key) -> Self {
        match key {
            Key::Id(id) => Self::Int(*id),
            Key::Packed(packed) => Self::Bytes(packed.bytes()),
        }
    }
}

pub trait Row: Encode<()> + for<'a> Decode<'a, ()> + Send + Sync + 'static {
    const TABLE: &TableSpec;

    fn key(&self) -> Key;

    /// The value of the column at this position in [`TableSpec::columns`].
    fn cell(&self, _column: usize) -> Cell<'_> {
        Cell::Null
    }

    /// Roughly the memory that the row holds beyond its own size.
    fn heap(&self) -> usize {
        64
    }
}

/// A row of any table, as a store writes it.
pub trait Record: Send + Sync {
    fn column(&self, column: usize) -> Cell<'_>;
    fn write_body(&self, body: &mut Vec<u8>);
}

impl<R: Row> Record for R {
    fn column(&self, column: usize) -> Cell<'_> {
        self.cell(column)
    }

    fn write_body(&self, body: &mut Vec<u8>) {
        body.push(BODY_VERSION);
        minicbor::encode(self, Appender(body)).expect("writing to memory does not fail");
    }
}

/// Unlike the library's own writer for a `Vec`, this one is inlined, which matters when most writes are one byte.
struct Appender<'a>(&'a mut Vec<u8>);

impl minicbor::encode::Write for Appender<'_> {
    type Error = std::convert::Infallible;

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> Result<(), Self::Error> {
        match bytes {
            [byte] => self.0.push(*byte),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }
}

#[derive(Debug, Clone, thiserror::Error)]
#[error("a row of the table {table} is damaged ({cause}); restore the store from a backup")]
pub struct Damaged {
    pub table: &'static str,
    pub cause: String,
}

pub fn decode<R: Row>(body: &[u8]) -> Result<R, Damaged> {
    let row = match body.split_first() {
        Some((&BODY_VERSION, rest)) => minicbor::decode(rest).map_err(|error| error.to_string()),
        _ => Err("its format is unknown".into()),
    };
    row.map_err(|cause| Damaged {
        table: R::TABLE.name,
        cause,
    })
}

/// A row that has moved to its history table.
#[derive(Debug, Encode, Decode)]
#[cbor(transparent)]
pub struct Finished<R>(#[n(0)] pub R);

/// Gives `Finished<$row>` the columns of `$row`, and the indexes that searches need.
macro_rules! history_table {
    ($row:ty, $name:literal, $indexes:expr) => {
        impl $crate::data::Row for $crate::data::Finished<$row> {
            const TABLE: &$crate::data::TableSpec = &<$row>::TABLE.history($name).indexes($indexes);

            fn key(&self) -> $crate::data::Key {
                self.0.key()
            }

            fn cell(&self, column: usize) -> $crate::data::Cell<'_> {
                self.0.cell(column)
            }

            fn heap(&self) -> usize {
                self.0.heap()
            }
        }
    };
}
pub(crate) use history_table;
