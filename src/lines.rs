//! Work put in from JSON Lines.
//!
//! The input is checked to its end before anything is sent, so a bad line changes nothing.
//! Meanwhile the batches wait in a temporary file, so memory does not grow with the input.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use weirgate_api::MAX_REQUEST_BYTES;
use weirgate_client::{Error, MAX_BATCH_ITEMS};

use crate::input::{self, MAX_PAYLOAD_BYTES};
use crate::output::Output;
use crate::text::{Text, count};

const BATCH_BYTES: usize = MAX_REQUEST_BYTES / 4;

#[derive(clap::Args)]
pub struct Source {
    /// Read one item from each line of this JSON Lines file; - is standard input
    #[arg(short, long)]
    pub file: Option<PathBuf>,
    /// Check the input and say how much it holds, but send nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Serialize, Deserialize)]
struct Batch<T> {
    first_line: usize,
    last_line: usize,
    items: Vec<T>,
}

impl<T> Batch<T> {
    fn new() -> Self {
        Self {
            first_line: 0,
            last_line: 0,
            items: Vec::new(),
        }
    }
}

/// Checked items, ready to send.
pub struct Items<T> {
    count: usize,
    /// The name of the input; none for an item given by arguments.
    name: Option<String>,
    batches: Box<dyn Iterator<Item = Result<Batch<T>>>>,
}

impl<T: Serialize + DeserializeOwned + 'static> Items<T> {
    pub fn one(item: T) -> Self {
        let batch = Batch {
            items: vec![item],
            ..Batch::new()
        };
        Self {
            count: 1,
            name: None,
            batches: Box::new(std::iter::once(Ok(batch))),
        }
    }

    pub fn read(path: &Path, parse: impl Fn(&str) -> serde_json::Result<T>) -> Result<Self> {
        let (name, input) = open(path)?;
        Self::gather(name, parsed(input, parse))
    }

    /// Each item comes with the number of its line.
    pub fn gather(name: String, items: impl Iterator<Item = (usize, Result<T>)>) -> Result<Self> {
        let mut spool = BufWriter::new(tempfile::spooled_tempfile(BATCH_BYTES));
        let (mut batch, mut bytes, mut count) = (Batch::new(), 0, 0);
        for (number, item) in items {
            let item = item.with_context(|| format!("nothing was sent: {name}, line {number}"))?;
            bytes += serde_json::to_vec(&item)?.len();
            count += 1;
            if batch.items.is_empty() {
                batch.first_line = number;
            }
            batch.last_line = number;
            batch.items.push(item);
            if batch.items.len() == MAX_BATCH_ITEMS || bytes >= BATCH_BYTES {
                serde_json::to_writer(&mut spool, &batch).context(
                    "nothing was sent: cannot keep the input in a temporary file; set TMPDIR",
                )?;
                (batch, bytes) = (Batch::new(), 0);
            }
        }
        let mut spool = spool.into_inner().map_err(|error| error.into_error())?;
        spool.rewind()?;
        let full = serde_json::Deserializer::from_reader(BufReader::new(spool)).into_iter();
        let full = full.map(|batch| Ok(batch?));
        let rest = (!batch.items.is_empty()).then_some(Ok(batch));
        Ok(Self {
            count,
            name: Some(name),
            batches: Box::new(full.chain(rest)),
        })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// What `--dry-run` prints.
    pub fn preview(self, output: Output, verb: &str, noun: &str) -> Result<()> {
        output.show(&json!({"dry_run": true, "count": self.count}), || {
            Text::of(format!("Would {verb} {}.", count(self.count, noun)))
        })
    }

    /// Sends the batches in order, and gives the answer to each.
    pub async fn send<A>(self, send: impl AsyncFn(Vec<T>) -> Result<A, Error>) -> Result<Vec<A>> {
        let mut answers = Vec::new();
        for batch in self.batches {
            let Batch {
                first_line,
                last_line,
                items,
            } = batch?;
            match (send(items).await, &self.name) {
                (Ok(answer), _) => answers.push(answer),
                (Err(error), None) => return Err(error.into()),
                (Err(error), Some(name)) => {
                    let earlier = match answers.len() {
                        0 => String::new(),
                        _ => {
                            format!("; the lines before {first_line} went in, so go on from there")
                        }
                    };
                    let place =
                        format!("{name}, at the batch of lines {first_line} to {last_line}");
                    return Err(anyhow!(error).context(place + &earlier));
                }
            }
        }
        Ok(answers)
    }
}

/// The input's name for messages, and its text.
pub fn open(path: &Path) -> Result<(String, impl BufRead + use<>)> {
    let (name, input): (_, Box<dyn Read>) = match path.to_str() {
        Some("-") => ("standard input".to_owned(), Box::new(io::stdin())),
        _ => (path.display().to_string(), Box::new(input::open(path)?)),
    };
    Ok((name, input::decoded(input)))
}

/// An item for each line that is not blank, with the line's number.
pub fn parsed<T>(
    mut input: impl BufRead,
    parse: impl Fn(&str) -> serde_json::Result<T>,
) -> impl Iterator<Item = (usize, Result<T>)> {
    (1..)
        .map_while(move |number| Some((number, read_line(&mut input).transpose()?)))
        .filter(|(_, line)| !line.as_ref().is_ok_and(|line| line.trim().is_empty()))
        .map(move |(number, line)| {
            let item = line.and_then(|line| parse(&line).map_err(|error| explain(&error, &line)));
            (number, item)
        })
}

fn read_line(input: &mut impl BufRead) -> Result<Option<String>> {
    let mut line = Vec::new();
    let most = MAX_PAYLOAD_BYTES + "\r\n".len();
    if input.take(most as u64).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    let ending = [&b"\r\n"[..], b"\n"]
        .into_iter()
        .find(|ending| line.ends_with(ending));
    line.truncate(line.len() - ending.map_or(0, <[u8]>::len));
    ensure!(
        line.len() <= MAX_PAYLOAD_BYTES,
        "the line is over the limit of {} MiB",
        MAX_PAYLOAD_BYTES >> 20
    );
    let line = String::from_utf8(line)
        .map_err(|_| anyhow!("this is not UTF-8; save the file as UTF-8"))?;
    Ok(Some(line))
}

/// The parser saw one line, so its own "line 1" would mislead.
fn explain(error: &serde_json::Error, line: &str) -> anyhow::Error {
    let column = error.column();
    let cause = error
        .to_string()
        .replace(&format!(" at line 1 column {column}"), "");
    let help = if line.contains('\r') {
        "save the file with LF or CRLF line endings"
    } else if line.trim() == "[" {
        "this looks like one JSON array; `jq -c '.[]'` turns it into lines"
    } else if error.is_data() {
        "--help says what a line holds"
    } else {
        "each line must be one whole JSON value"
    };
    anyhow!("column {}: {cause}; {help}", column.max(1))
}
