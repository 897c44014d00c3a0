//! Lists as CSV, in which users' text stays text when a spreadsheet opens it.

use anyhow::Result;
use csv::{QuoteStyle, Terminator, WriterBuilder};
use indexmap::IndexMap;
use serde::Serialize;
use weirgate_api::Json;

use crate::output;
use crate::text::is_unsafe;

/// A spreadsheet keeps no more digits of a number.
const EXACT_DIGITS: usize = 15;

/// Each field of the items' JSON is a column.
#[derive(Default)]
pub struct Spreadsheet {
    columns: Vec<String>,
}

impl Spreadsheet {
    pub fn print(&mut self, items: &[impl Serialize]) -> Result<()> {
        let rows: Vec<IndexMap<String, Json>> = Json::of(&items)?.parse()?;
        let is_first = self.columns.is_empty() && !rows.is_empty();
        // Without this mark, Excel does not read UTF-8.
        let start = if is_first { "\u{feff}" } else { "" };
        // Where semicolons separate cells, one in an unquoted text would begin a cell of its own.
        let mut csv = WriterBuilder::new()
            .quote_style(QuoteStyle::Always)
            .terminator(Terminator::CRLF)
            .from_writer(Vec::from(start));
        if is_first {
            let names: IndexMap<_, _> = rows.iter().flatten().collect();
            self.columns = names.into_keys().cloned().collect();
            csv.write_record(&self.columns)?;
        }
        for row in &rows {
            let cells = self.columns.iter().map(|name| row.get(name).map(cell));
            csv.write_record(cells.map(Option::unwrap_or_default))?;
        }
        output::print_bytes(&csv.into_inner()?)
    }
}

fn cell(value: &Json) -> String {
    let Ok(text) = value.parse::<Option<String>>() else {
        return printable(value.text());
    };
    let text = printable(&text.unwrap_or_default());
    match would_change(text.trim()) {
        true => format!("'{text}"),
        false => text,
    }
}

/// A spreadsheet would run it as a formula, or turn it into a number, a date or a truth value.
fn would_change(text: &str) -> bool {
    let is_exact = text.len() <= EXACT_DIGITS
        && text
            .parse::<u64>()
            .is_ok_and(|number| number.to_string() == text);
    let is_numeric = text.contains(|c: char| c.is_ascii_digit())
        && text
            .chars()
            .all(|c| c.is_ascii_digit() || " .,:/%$€()eE+-".contains(c));
    text.starts_with(['=', '+', '-', '@', '\'', '＝', '＋', '－', '＠'])
        || (is_numeric && !is_exact)
        || ["true", "false"].contains(&&*text.to_lowercase())
}

/// The output may go to a terminal. And a spreadsheet that splits at semicolons does not see our quotes around later
/// cells, so no formula may follow a semicolon or a line break.
fn printable(text: &str) -> String {
    let (mut safe, mut may_begin_cell) = (String::new(), false);
    for character in text.replace("\r\n", "\n").chars() {
        match character {
            '=' | '+' | '-' | '@' if may_begin_cell => safe.extend(['\'', character]),
            '\n' | '\t' => safe.push(character),
            _ if is_unsafe(character) => safe.extend(character.escape_default()),
            _ => safe.push(character),
        }
        may_begin_cell =
            matches!(character, ';' | '\n' | '\t') || (may_begin_cell && character == '"');
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_a_spreadsheet_would_run_or_change_is_marked_as_text() {
        let shown = |text: &str| cell(&Json::of(&text).unwrap());
        for text in [
            "=1+1",
            " @SUM(A1)",
            "-2+3",
            "007",
            "1e5",
            "1-2",
            "TRUE",
            "1234567890123456",
        ] {
            assert_eq!(shown(text), format!("'{text}"));
        }
        for text in ["42", "a = b", "A-1", "2027-01-04T10:00:00Z", "é\nb", ""] {
            assert_eq!(shown(text), text);
        }
        assert_eq!(shown("a;=1\r\n+2\u{1b}"), "a;'=1\n'+2\\u{1b}");
    }
}
