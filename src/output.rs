//! Standard output and standard error.

use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};
use serde::Serialize;

use crate::text::{Text, is_unsafe};

#[derive(Clone, Copy, clap::Args)]
pub struct Output {
    /// Print JSON, for programs
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
}

impl Output {
    /// Prints `value` with `--json`, and otherwise the text for people.
    pub fn show(self, value: &impl Serialize, text: impl FnOnce() -> Text) -> Result<()> {
        if self.json {
            print_json(value)
        } else {
            print_bytes(text().as_bytes())
        }
    }
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    let mut line = String::new();
    for character in serde_json::to_string(value)?.chars() {
        match character {
            // Payloads keep their white space; in a string these would be escaped already.
            '\t' | '\n' | '\r' => line.push(' '),
            _ if is_unsafe(character) => line += &format!("\\u{:04x}", u32::from(character)),
            _ => line.push(character),
        }
    }
    line.push('\n');
    print_bytes(line.as_bytes())
}

/// A reader that has left, as `head` does, is no reason to fail or to stop half-way.
pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Writes to standard error.
pub fn note(text: &Text) {
    // There is nowhere left to report a failure.
    let _ = io::stderr().write_all(text.as_bytes());
}
