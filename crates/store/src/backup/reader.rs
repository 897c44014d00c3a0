//! Reading a backup as its bytes come, and checking all of it on the way.

use std::io::Read;

use weirgate_engine::data::TableSpec;

use super::file::{Chain, Frame, Layout, MAGIC, Section};
use super::{PIECE_BYTES, Piece};
use crate::error::{Result, StoreError};
use crate::schema::{self, FORMAT_VERSION};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Contents {
    /// It holds all that was confirmed before this time.
    pub began: i64,
    pub parts: Vec<Part>,
    pub bytes: u64,
    pub(super) highest_id_block: i64,
}

/// A namespace, or the catalog.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    /// Its name and number.
    pub namespace: Option<(String, i64)>,
    pub rows: u64,
    pub rows_read: u64,
}

/// What a restore needs of a frame.
pub(super) enum Item {
    Section(Vec<(&'static TableSpec, i64)>),
    Rows(Piece),
    Other,
}

#[derive(Default, PartialEq)]
enum Stage {
    #[default]
    Magic,
    Begin,
    Namespaces,
    Catalog,
    Ended,
}

#[derive(Default)]
pub struct Reader {
    unread: Vec<u8>,
    chain: Chain,
    stage: Stage,
    contents: Contents,
    /// Those of the latest section, each with the rows that are still to come.
    tables: Vec<(&'static TableSpec, i64)>,
}

impl Reader {
    /// Checks a whole file.
    pub fn check(mut file: impl Read, progress: impl Fn(&Part)) -> Result<Contents> {
        let mut reader = Self::default();
        while reader.next_in(&mut file)?.is_some() {
            reader.part().inspect(|part| progress(part));
        }
        reader.finish()
    }

    /// Checks the next bytes.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        self.unread.extend_from_slice(bytes);
        while self.next()?.is_some() {}
        Ok(())
    }

    /// The one that is being read.
    pub fn part(&self) -> Option<&Part> {
        self.contents.parts.last()
    }

    /// No more bytes come.
    pub fn finish(self) -> Result<Contents> {
        match self.stage {
            Stage::Ended => Ok(self.contents),
            _ => Err(self.cut_short()),
        }
    }

    /// `None` at the end of a whole file.
    pub(super) fn next_in(&mut self, file: &mut impl Read) -> Result<Option<Item>> {
        loop {
            if let Some(item) = self.next()? {
                return Ok(Some(item));
            }
            let read = file.take(PIECE_BYTES as u64).read_to_end(&mut self.unread);
            match read.map_err(|error| refusal(format!("cannot be read: {error}")))? {
                0 if self.stage == Stage::Ended => return Ok(None),
                0 => return Err(self.cut_short()),
                _ => {}
            }
        }
    }

    fn next(&mut self) -> Result<Option<Item>> {
        if self.stage == Stage::Magic {
            if self.unread.iter().zip(MAGIC).any(|(a, b)| a != b) {
                return Err(StoreError::Unusable("this is not a Weirgate backup".into()));
            }
            if self.unread.len() < MAGIC.len() {
                return Ok(None);
            }
            self.pass(MAGIC.len());
            self.stage = Stage::Begin;
        }
        if self.stage == Stage::Ended && !self.unread.is_empty() {
            return Err(self.damaged("something follows its end"));
        }
        let read = self.chain.read(&self.unread);
        let Some((frame, size)) = read.map_err(|cause| self.damaged(&cause))? else {
            return Ok(None);
        };
        let item = self.take(frame)?;
        self.pass(size);
        Ok(Some(item))
    }

    fn take(&mut self, frame: Frame) -> Result<Item> {
        let has_all_rows = self.tables.iter().all(|(_, left)| *left == 0);
        match (frame, &self.stage) {
            (Frame::Begin { format, .. }, Stage::Begin) if format != FORMAT_VERSION => {
                return Err(refusal(format!(
                    "has format {format}, and this Weirgate reads format {FORMAT_VERSION}; use the version that made it"
                )));
            }
            (Frame::Begin { began, .. }, Stage::Begin) => {
                (self.contents.began, self.stage) = (began, Stage::Namespaces);
            }
            (Frame::Section(section), Stage::Namespaces) if has_all_rows => {
                self.begin(section)?;
                return Ok(Item::Section(self.tables.clone()));
            }
            (Frame::Rows { table, cells }, _) if table < self.tables.len() => {
                let (table, left) = &mut self.tables[table];
                let (piece, width) = (Piece::new(table, cells), schema::columns(table).len());
                let rows = piece.cells.len() / width;
                *left -= rows as i64;
                if rows * width != piece.cells.len() {
                    return Err(self.damaged("a row is incomplete"));
                }
                self.contents.parts.last_mut().expect("a section").rows_read += rows as u64;
                return Ok(Item::Rows(piece));
            }
            (Frame::End { highest_id_block }, Stage::Catalog) if has_all_rows => {
                (self.contents.highest_id_block, self.stage) = (highest_id_block, Stage::Ended);
            }
            _ => return Err(self.damaged("its rows are not those that it lists")),
        }
        Ok(Item::Other)
    }

    fn begin(&mut self, Section { namespace, tables }: Section) -> Result<()> {
        let known = schema::lasting_tables(namespace.is_some());
        let find = |(layout, rows): (Layout, i64)| match known
            .iter()
            .find(|table| Layout::of(table) == layout)
        {
            Some(table) => Ok((*table, rows)),
            None => Err(refusal(format!(
                "has a table {:.100?} that this Weirgate does not have in that form; use the version that made it",
                layout.name
            ))),
        };
        self.tables = tables.into_iter().map(find).collect::<Result<_>>()?;
        if namespace.is_none() {
            self.stage = Stage::Catalog;
        }
        self.contents.parts.push(Part {
            namespace,
            rows: self.tables.iter().map(|it| it.1.unsigned_abs()).sum(),
            rows_read: 0,
        });
        Ok(())
    }

    fn pass(&mut self, bytes: usize) {
        self.unread.drain(..bytes);
        self.contents.bytes += bytes as u64;
    }

    fn damaged(&self, cause: &str) -> StoreError {
        refusal(format!(
            "is damaged after byte {}: {cause}",
            self.contents.bytes
        ))
    }

    fn cut_short(&self) -> StoreError {
        let bytes = self.contents.bytes + self.unread.len() as u64;
        refusal(format!("is cut short: it has no end after {bytes} bytes"))
    }
}

fn refusal(what: String) -> StoreError {
    StoreError::Unusable(format!("the backup {what}"))
}
