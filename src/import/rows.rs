//! The rows of a CSV file that are not empty, each with the line on which it begins.

use std::io::{self, Chain, Read};

use anyhow::{Result, anyhow};
use csv::{ByteRecord, ReaderBuilder};

const MAX_ROW_BYTES: usize = 4 << 20;
/// A row put after the input, which is no UTF-8. The parser takes a quote that is never closed, and then this row is
/// missing.
const END: &[u8] = b"\n\xFF\xFE\xFF\n";

/// Turns CRLF and CR into LF, so that lines are counted, and breaks in cells read, alike in all files.
struct Feed<R> {
    input: R,
    after_cr: bool,
    row_bytes: usize,
}

impl<R: Read> Read for Feed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.row_bytes > MAX_ROW_BYTES {
            let limit = MAX_ROW_BYTES >> 20;
            return Err(io::Error::other(format!(
                "the row is over {limit} MiB; is a quote not closed?"
            )));
        }
        loop {
            let (read, mut kept) = (self.input.read(buffer)?, 0);
            for index in 0..read {
                let byte = buffer[index];
                if !(byte == b'\n' && self.after_cr) {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    self.row_bytes += usize::from(buffer[kept] != b'\n' || self.row_bytes > 0);
                    kept += 1;
                }
                self.after_cr = byte == b'\r';
            }
            if kept > 0 || read == 0 {
                return Ok(kept);
            }
        }
    }
}

pub struct Rows<R>(csv::Reader<Chain<Feed<R>, &'static [u8]>>);

impl<R: Read> Rows<R> {
    pub fn new(input: R, delimiter: u8) -> Self {
        let feed = Feed {
            input,
            after_cr: false,
            row_bytes: 0,
        };
        let mut builder = ReaderBuilder::new();
        builder
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true);
        Self(builder.from_reader(feed.chain(END)))
    }

    fn line(&self) -> usize {
        self.0.position().line() as usize
    }
}

impl<R: Read> Iterator for Rows<R> {
    /// The cells have no white space around them.
    type Item = (usize, Result<Vec<String>>);

    fn next(&mut self) -> Option<Self::Item> {
        let (mut row, end) = (ByteRecord::new(), END.trim_ascii());
        loop {
            self.0.get_mut().get_mut().0.row_bytes = 0;
            let start = self.line();
            match self.0.read_byte_record(&mut row) {
                Err(error) => return Some((start, Err(error.into()))),
                Ok(is_read) if !is_read || row.as_slice() == end => return None,
                Ok(_) => {}
            }
            let breaks = row.as_slice().iter().filter(|byte| **byte == b'\n').count();
            let line = self.line() - breaks;
            if row.as_slice().ends_with(END) {
                return Some((line, Err(anyhow!("a quote is opened and never closed"))));
            }
            let cells = row
                .iter()
                .map(|cell| Ok(str::from_utf8(cell)?.trim().to_owned()));
            let cells = cells.collect::<Result<Vec<_>>>().map_err(|_| {
                anyhow!(
                    "this is not UTF-8, but perhaps Windows-1252; save the file as \"CSV UTF-8\""
                )
            });
            if !cells
                .as_ref()
                .is_ok_and(|cells| cells.iter().all(String::is_empty))
            {
                return Some((line - 1, cells));
            }
        }
    }
}
