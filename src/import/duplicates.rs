//! Finds an id that occurs twice. The ids are dealt into temporary files, and only one of those is in memory at a time.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader, BufWriter, Seek, Write};

use anyhow::{Context, Result};
use tempfile::{SpooledTempFile, spooled_tempfile};

const PILES: usize = 128;
const PILE_BYTES_IN_MEMORY: usize = 32 << 10;

pub struct Duplicates {
    piles: Vec<BufWriter<SpooledTempFile>>,
    hasher: RandomState,
}

impl Duplicates {
    pub fn new() -> Self {
        let pile = |_| BufWriter::new(spooled_tempfile(PILE_BYTES_IN_MEMORY));
        Self {
            piles: (0..PILES).map(pile).collect(),
            hasher: RandomState::new(),
        }
    }

    /// The id has no line break.
    pub fn note(&mut self, id: &str, line: usize) -> Result<()> {
        let pile = &mut self.piles[self.hasher.hash_one(id) as usize % PILES];
        writeln!(pile, "{line} {id}").context("cannot keep the ids in a temporary file; set TMPDIR")
    }

    /// The first line that repeats an id, the line that it repeats, and the id.
    pub fn first(self) -> Result<Option<(usize, usize, String)>> {
        let mut repeats = Vec::new();
        for pile in self.piles {
            let mut pile = pile.into_inner().map_err(|error| error.into_error())?;
            pile.rewind()?;
            let mut seen = HashMap::new();
            for noted in BufReader::new(pile).lines() {
                let noted = noted?;
                let (line, id) = noted.split_once(' ').expect("it was written so");
                let line = line.parse()?;
                if let Some(earlier) = seen.insert(id.to_owned(), line) {
                    repeats.push((line, earlier, id.to_owned()));
                    break;
                }
            }
        }
        Ok(repeats.into_iter().min())
    }
}
