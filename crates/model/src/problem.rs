//! What is wrong with a file, and where.

use std::collections::BTreeSet;
use std::fmt;

const MAX_PROBLEMS: usize = 200;
const MAX_SHOWN_CHARS: usize = 80;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// The id of the element concerned.
    pub element: Option<String>,
    pub message: String,
}

impl Problem {
    /// A problem that stands right behind `before`, the start of the file.
    pub(crate) fn after(before: &str, message: String) -> Problem {
        Position::START.after(before).problem(None, message)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for Problem {}

#[derive(Clone, Copy)]
struct Position {
    line: u32,
    column: u32,
}

impl Position {
    const START: Position = Position { line: 1, column: 1 };

    fn after(mut self, text: &str) -> Position {
        for character in text.chars() {
            if character == '\n' {
                self.line += 1;
                self.column = 1;
            } else {
                self.column += 1;
            }
        }
        self
    }

    fn problem(self, element: Option<String>, message: String) -> Problem {
        // Libraries repeat parts of the input in their errors, and messages end up on terminals.
        let message = message.replace(char::is_control, "\u{fffd}");
        Problem {
            line: self.line,
            column: self.column,
            element,
            message,
        }
    }
}

/// Collects problems by byte offset, so that one pass over the text finds all their lines.
#[derive(Default)]
pub(crate) struct Report {
    found: BTreeSet<(usize, String, Option<String>)>,
}

impl Report {
    pub fn add(&mut self, offset: usize, element: Option<&str>, message: String) {
        if !self.is_full() {
            self.found
                .insert((offset, message, element.map(str::to_owned)));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.found.len() >= MAX_PROBLEMS
    }

    pub fn into_problems(self, text: &str) -> Vec<Problem> {
        let full = self.is_full();
        let mut problems = Vec::new();
        let (mut position, mut passed) = (Position::START, 0);
        for (offset, message, element) in self.found {
            position = position.after(&text[passed..offset]);
            passed = offset;
            problems.push(position.problem(element, message));
        }
        if full {
            let message =
                format!("checking stopped at {MAX_PROBLEMS} problems; fix these and check again");
            problems.push(position.problem(None, message));
        }
        problems
    }
}

/// Text from a file, cut to a length that suits a message.
pub(crate) fn clipped(text: &str) -> String {
    match text.char_indices().nth(MAX_SHOWN_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

pub(crate) fn quoted(text: &str) -> String {
    format!("{:?}", clipped(text))
}
