//! A spreadsheet's rows as records. The header is the first row that names the column of the ids.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io::Read;
use std::iter::Peekable;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use indexmap::IndexMap;
use weirgate_api::Json;

use super::Entry;
use super::rows::Rows;
use crate::output;
use crate::text::{Text, count};

const DELIMITERS: &[u8] = b",;\t|";
const TOTALS: &[&str] = &["total", "totals", "grand total", "sum"];
const MAX_TITLE_ROWS: usize = 50;

#[derive(clap::Args)]
pub struct Columns {
    /// Read a CSV column as number, boolean or json, and not as text; may be repeated
    #[arg(long = "type", value_name = "COLUMN=TYPE", value_parser = typed)]
    types: Vec<(String, Kind)>,
    /// The decimal mark in columns of numbers [default: point]
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    Text,
    Number,
    Boolean,
    Json,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Decimal {
    Point,
    Comma,
}

fn typed(argument: &str) -> Result<(String, Kind), &'static str> {
    let parts = argument.rsplit_once('=');
    let typed =
        parts.and_then(|(column, kind)| Some((column.into(), Kind::from_str(kind, true).ok()?)));
    typed.ok_or("write COLUMN=number, COLUMN=boolean or COLUMN=json")
}

impl Columns {
    pub fn are_given(&self) -> bool {
        !self.types.is_empty() || self.decimal.is_some()
    }
}

pub(super) struct Sheet<R: Read> {
    rows: Peekable<Rows<R>>,
    /// Up to the last column that has a name.
    names: Vec<String>,
    kinds: Vec<Kind>,
    id: usize,
    /// None if the file may come from a place where 1.234 is over a thousand.
    decimal: Option<Decimal>,
}

/// Case counts only if it must.
fn column_of(names: &[String], name: &str) -> Option<usize> {
    let exact = names.iter().position(|other| other == name);
    exact.or_else(|| {
        names
            .iter()
            .position(|other| other.to_lowercase() == name.to_lowercase())
    })
}

fn filled(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}

/// The delimiter, and the header's line.
fn find_header(head: &[u8], id: &str) -> Result<(u8, usize)> {
    let delimiters = match head.strip_prefix(b"\"").unwrap_or(head) {
        [b's', b'e', b'p', b'=', stated, b'"' | b'\r' | b'\n', ..] => std::slice::from_ref(stated),
        _ => DELIMITERS,
    };
    // What is not UTF-8 is reported with its line when the rows are read.
    let head = String::from_utf8_lossy(head);
    let (mut headers, mut widest) = (Vec::new(), Vec::new());
    for &delimiter in delimiters {
        let mut above = 0;
        let rows = Rows::new(head.as_bytes(), delimiter).take(MAX_TITLE_ROWS + 1);
        for (line, cells) in rows.map_while(|(line, cells)| Some((line, cells.ok()?))) {
            let width = filled(&cells);
            // Below a row that is as full, this would be data.
            if (above <= 1 || above < width) && column_of(&cells, id).is_some() {
                headers.push((line, Reverse(width), delimiter));
                break;
            }
            if !cells[0].starts_with("sep=") {
                above = above.max(width);
            }
            if width > filled(&widest) {
                widest = cells;
            }
        }
    }
    let best = headers
        .into_iter()
        .min_by_key(|(line, width, _)| (*line, *width));
    let best = best.map(|(line, _, delimiter)| (delimiter, line));
    ensure!(
        best.is_some() || !head.contains('\0'),
        "this is not CSV in UTF-8, nor in UTF-16 with a byte-order mark; save it as \"CSV UTF-8\""
    );
    best.with_context(|| {
        let columns = widest.join(", ");
        format!("no header has a column {id:?}; --id names the column that holds the ids, out of: {columns:.300}")
    })
}

impl<R: Read> Sheet<R> {
    /// `head` is a copy of the beginning of `input`.
    pub fn open(head: &[u8], input: R, id: &str, columns: &Columns) -> Result<Self> {
        let (delimiter, header_line) = find_header(head, id)?;
        let mut rows = Rows::new(input, delimiter).peekable();
        if rows.peek().is_some_and(|(line, _)| *line < header_line) {
            output::note(&Text::of(format!(
                "The header is on line {header_line}; what is above it is left out."
            )));
        }
        let (line, names) = rows
            .find(|(line, _)| *line >= header_line)
            .context("the header is missing")?;
        let mut names = names.with_context(|| format!("line {line}"))?;
        names.truncate(
            names
                .iter()
                .rposition(|name| !name.is_empty())
                .map_or(0, |last| last + 1),
        );
        let mut seen = BTreeSet::new();
        if let Some(name) = names
            .iter()
            .find(|name| !name.is_empty() && !seen.insert(*name))
        {
            bail!("line {line}: the header has two columns {name:?}; rename one");
        }
        let column = |name: &str| {
            column_of(&names, name)
                .with_context(|| format!("line {line}: the header has no column {name:?}"))
        };
        let mut kinds = vec![Kind::Text; names.len()];
        for (name, kind) in &columns.types {
            kinds[column(name)?] = *kind;
        }
        Ok(Self {
            id: column(id)?,
            decimal: columns
                .decimal
                .or((delimiter == b',').then_some(Decimal::Point)),
            rows,
            names,
            kinds,
        })
    }

    fn entry(&self, cells: Vec<String>) -> Result<Entry> {
        let (width, wanted) = (cells.len(), self.names.len());
        ensure!(
            width >= wanted && filled(&cells[wanted..]) == 0,
            "the row has {}, but the header names {wanted}; a cell that holds the delimiter needs quotes",
            count(width, "cell")
        );
        let mut fields = IndexMap::new();
        for (index, (name, cell)) in self.names.iter().zip(&cells).enumerate() {
            if name.is_empty() {
                ensure!(
                    cell.is_empty(),
                    "column {} has a value, but no name in the header",
                    index + 1
                );
                continue;
            }
            let value = self.value(cell, self.kinds[index]);
            fields.insert(
                name,
                value.map_err(|cause| {
                    anyhow!("{:?} in the column {name:?} {cause}", format!("{cell:.40}"))
                })?,
            );
        }
        let id = cells[self.id].clone();
        ensure!(
            !id.is_empty(),
            "the id in the column {:?} is empty",
            self.names[self.id]
        );
        Ok(Entry {
            id,
            fields: Json::of(&fields)?,
        })
    }

    fn value(&self, cell: &str, kind: Kind) -> Result<Json> {
        match kind {
            Kind::Text => Ok(Json::of(&cell)?),
            _ if cell.is_empty() => Ok(Json::default()),
            Kind::Number => number(cell, self.decimal),
            Kind::Json => cell
                .parse()
                .context("is not JSON")
                .map_err(|error| anyhow!("{error:#}")),
            Kind::Boolean => match &*cell.to_lowercase() {
                "true" | "yes" | "1" => Ok(Json::of(&true)?),
                "false" | "no" | "0" => Ok(Json::of(&false)?),
                _ => bail!("is none of true, false, yes, no, 1 and 0"),
            },
        }
    }
}

/// The digits are kept as they are.
fn number(cell: &str, decimal: Option<Decimal>) -> Result<Json> {
    let text = match decimal {
        Some(Decimal::Comma) if cell.contains('.') => bail!(
            "has a point, but the decimal mark is a comma; save it without thousands separators"
        ),
        Some(Decimal::Comma) => cell.replace(',', "."),
        None if cell
            .split_once('.')
            .is_some_and(|(_, rest)| rest.len() == 3) =>
        {
            bail!(
                "may have decimals or thousands; give --decimal point, or save it without thousands separators"
            )
        }
        _ => cell.to_owned(),
    };
    let number = text.parse::<Json>().ok();
    let number = number.filter(|_| matches!(text.as_bytes()[0], b'-' | b'0'..=b'9'));
    number.context("is not a plain number such as -1234.5; for 1234,5 give --decimal comma")
}

impl<R: Read> Iterator for Sheet<R> {
    type Item = (usize, Result<Entry>);

    fn next(&mut self) -> Option<Self::Item> {
        // Files that were joined have the header again.
        let is_header =
            |cells: &Vec<String>| self.names.len() > 1 && cells.starts_with(&self.names);
        let (line, cells) = self
            .rows
            .find(|(_, cells)| !cells.as_ref().is_ok_and(is_header))?;
        let is_total = |cells: &Vec<String>| {
            let label = cells.get(self.id).map(|id| id.to_lowercase());
            label.is_some_and(|label| TOTALS.contains(&label.trim_end_matches(':')))
        };
        if cells.as_ref().is_ok_and(is_total) && self.rows.peek().is_none() {
            let cause = anyhow!(
                "the last row looks like totals; remove it, or move it up if it is a record"
            );
            return Some((line, Err(cause)));
        }
        Some((line, cells.and_then(|cells| self.entry(cells))))
    }
}
