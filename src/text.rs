//! Text for people. Everything put into a `Text` is escaped, so users' data cannot drive the terminal.

use std::fmt::Display;

use comfy_table::{Table, presets};
use serde::Serialize;
use weirgate_api::plain::escaped;
pub use weirgate_api::plain::is_unsafe;
use weirgate_api::{AttemptError, EndedBy, Time, Variables};

const MAX_CELL_CHARS: usize = 80;

/// An item that can be a row of a table.
pub trait Row {
    const HEADER: &[&str];
    fn cells(&self) -> Vec<String>;
}

/// The cells of a row, from anything that is a `Cell`.
macro_rules! cells {
    ($($value:expr),* $(,)?) => { vec![$($crate::text::Cell::cell(&$value)),*] };
}

/// Labelled values for `Text::fields`.
macro_rules! fields {
    ($($label:literal => $value:expr),* $(,)?) => { [$(($label, $crate::text::Cell::cell(&$value))),*] };
}

pub(crate) use {cells, fields};

#[derive(Default)]
pub struct Text(String);

impl Text {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn of(line: impl Display) -> Self {
        Self::new().line(line)
    }

    pub fn line(mut self, line: impl Display) -> Self {
        self.0 += &escaped(&line.to_string());
        self.0.push('\n');
        self
    }

    pub fn lines(self, lines: impl IntoIterator<Item = impl Display>) -> Self {
        lines.into_iter().fold(self, Self::line)
    }

    /// Text of several lines that keeps its shape.
    pub fn block(self, indent: &str, text: &str) -> Self {
        self.lines(
            text.lines()
                .map(|line| indent.to_owned() + &line.replace('\t', "    ")),
        )
    }

    /// Long cells are cut. Without rows there is no table.
    pub fn table<R: Row>(mut self, rows: &[R]) -> Self {
        if rows.is_empty() {
            return self;
        }
        let mut table = Table::new();
        table.load_style(presets::NOTHING).set_header(R::HEADER);
        for row in rows {
            table.add_row(row.cells().iter().map(|cell| escaped(&cut(cell))));
        }
        for column in table.column_iter_mut() {
            column.set_padding((0, 2));
        }
        self.0 += &table.trim_fmt();
        self.line("")
    }

    /// A table under a title, if there are rows.
    pub fn section<R: Row>(self, title: &str, rows: &[R]) -> Self {
        match rows {
            [] => self,
            _ => self.line("").line(format!("{title}:")).table(rows),
        }
    }

    /// One line for each value that is not empty, in full.
    pub fn fields<const N: usize>(self, fields: [(&str, String); N]) -> Self {
        let width = fields
            .iter()
            .map(|(label, _)| label.len())
            .max()
            .unwrap_or(0);
        let filled = fields.iter().filter(|(_, value)| !value.is_empty());
        self.lines(filled.map(|(label, value)| format!("{label:width$}  {value}")))
    }

    /// Each failed attempt with its whole message, which may be a stack trace.
    pub fn attempts(self, attempts: &[AttemptError]) -> Self {
        attempts.iter().fold(self, |text, error| {
            let worker = error.worker.as_ref().map(|name| format!(" on {name}"));
            let target = error
                .target
                .as_ref()
                .map(|host| format!(", calling {host}"));
            let (attempt, at, code) = (error.attempt, error.at.cell(), &error.code);
            text.line("")
                .line(format!(
                    "Attempt {attempt} failed at {at}{}{}: {code}",
                    worker.cell(),
                    target.cell()
                ))
                .block("  ", &error.message)
        })
    }

    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

fn cut(text: &str) -> String {
    match text.char_indices().nth(MAX_CELL_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Such as `1 job` or `2 jobs`.
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A state or kind as the API spells it.
pub fn word(value: &impl Serialize) -> String {
    let value = serde_json::to_value(value).unwrap_or_default();
    value.as_str().unwrap_or_default().to_owned()
}

/// How a value reads in a table or behind a label. An absent one is empty.
pub trait Cell {
    fn cell(&self) -> String;
}

macro_rules! displayed {
    ($($type:ty),*) => { $(impl Cell for $type {
        fn cell(&self) -> String {
            self.to_string()
        }
    })* };
}

displayed!(
    str,
    String,
    i32,
    u32,
    u64,
    weirgate_api::Id,
    weirgate_api::Rate,
    weirgate_api::Duration
);

impl<T: Cell + ?Sized> Cell for &T {
    fn cell(&self) -> String {
        T::cell(self)
    }
}

impl<T: Cell> Cell for Option<T> {
    fn cell(&self) -> String {
        self.as_ref().map(T::cell).unwrap_or_default()
    }
}

impl<T: Cell> Cell for Vec<T> {
    fn cell(&self) -> String {
        self.iter().map(T::cell).collect::<Vec<_>>().join(", ")
    }
}

impl Cell for Time {
    fn cell(&self) -> String {
        format!("{:.0}", self.0)
    }
}

impl Cell for weirgate_api::Json {
    fn cell(&self) -> String {
        // JSON has line breaks only between tokens.
        self.text()
            .lines()
            .map(str::trim)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

impl Cell for Variables {
    fn cell(&self) -> String {
        let json = weirgate_api::Json::of(self).ok();
        json.filter(|_| !self.is_empty()).cell()
    }
}

impl Cell for EndedBy {
    fn cell(&self) -> String {
        match &self.reason {
            Some(reason) => format!("{}: {reason}", self.by),
            None => self.by.clone(),
        }
    }
}
