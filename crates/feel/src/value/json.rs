//! Reads JSON one level at a time, stepping over nested values without building them.
//! The text is trusted to be valid. If it is not, the results mean nothing, but nothing panics.

use std::rc::Rc;

use memchr::{memchr, memchr2};

use super::text::Escaped;
use super::{Context, Entries, List, Text, Val};
use crate::limits::Budget;
use crate::number::Number;
use crate::syntax::unescape;

impl<'a> Val<'a> {
    pub fn from_json(json: &'a str) -> Self {
        let json = json.trim_ascii();
        match json.as_bytes().first() {
            Some(b'{') => Self::Context(Context::unread(json)),
            Some(b'[') => Self::List(List::unread(json)),
            Some(b'"') => read_string(json).map_or(Self::Null, Self::String),
            Some(b't') => Self::Bool(true),
            Some(b'f') => Self::Bool(false),
            Some(first @ (b'-' | b'0'..=b'9')) => {
                let number = Number::parse(json).unwrap_or_else(|| Number::extreme(*first == b'-'));
                Self::Number(number, Some(json))
            }
            _ => Self::Null,
        }
    }
}

fn read_string(json: &str) -> Option<Text<'_>> {
    let content = json.strip_prefix('"')?.strip_suffix('"')?;
    if !content.contains('\\') {
        return Some(Text::Borrowed(content));
    }
    Some(Text::Escaped(Rc::new(Escaped {
        json,
        decoded: unescape(content, true),
    })))
}

pub(super) fn read_items<'a>(json: &'a str, budget: &Budget) -> Option<Vec<Val<'a>>> {
    let mut scanner = Scanner::inside(json, budget)?;
    let mut items = Vec::new();
    while scanner.has_more() {
        budget.spend(1)?;
        items.push(Val::from_json(scanner.value()?));
    }
    Some(items)
}

pub(super) fn read_entries<'a>(json: &'a str, budget: &Budget) -> Option<Entries<'a>> {
    let mut scanner = Scanner::inside(json, budget)?;
    let mut entries = Entries::new();
    while scanner.has_more() {
        budget.spend(3)?;
        entries.insert(
            read_string(scanner.value()?)?,
            Val::from_json(scanner.value()?),
        );
    }
    Some(entries)
}

/// Of several entries with one key the last counts, as it does for the workers that read the same text.
pub(super) fn find_entry<'a>(json: &'a str, key: &str, budget: &Budget) -> Option<Val<'a>> {
    let mut scanner = Scanner::inside(json, budget)?;
    let mut found = None;
    while scanner.has_more() {
        let (name, value) = (read_string(scanner.value()?)?, scanner.value()?);
        if *name == *key && found.replace(value).is_none() {
            let rest = json.get(scanner.at..)?;
            if memchr(b'\\', rest.as_bytes()).is_none() && !rest.contains(key) {
                break;
            }
        }
    }
    found.map(Val::from_json)
}

/// Yields the text of each item, or of each key and value in turn.
struct Scanner<'a, 'b> {
    json: &'a str,
    at: usize,
    budget: &'b Budget,
}

impl<'a, 'b> Scanner<'a, 'b> {
    fn inside(json: &'a str, budget: &'b Budget) -> Option<Self> {
        budget.spend_bytes(json.len())?;
        Some(Self {
            json,
            at: 1,
            budget,
        })
    }

    fn peek(&self) -> Option<u8> {
        self.json.as_bytes().get(self.at).copied()
    }

    fn has_more(&mut self) -> bool {
        while let Some(b',' | b':' | b' ' | b'\n' | b'\r' | b'\t') = self.peek() {
            self.at += 1;
        }
        !matches!(self.peek(), None | Some(b']' | b'}'))
    }

    fn value(&mut self) -> Option<&'a str> {
        if !self.has_more() {
            return None;
        }
        let start = self.at;
        match self.peek()? {
            b'"' => self.skip_string()?,
            b'[' | b'{' => self.skip_nested()?,
            _ => {
                while !matches!(self.peek()?, b',' | b']' | b'}') {
                    self.at += 1;
                }
            }
        }
        self.json.get(start..self.at)
    }

    fn skip_string(&mut self) -> Option<()> {
        self.at += 1;
        loop {
            self.at += memchr2(b'"', b'\\', self.json.as_bytes().get(self.at..)?)?;
            if self.peek()? == b'"' {
                self.at += 1;
                return Some(());
            }
            self.at += 2;
        }
    }

    fn skip_nested(&mut self) -> Option<()> {
        let mut depth = 0;
        loop {
            match self.peek()? {
                b'"' => {
                    self.skip_string()?;
                    continue;
                }
                b'[' | b'{' => {
                    depth += 1;
                    self.budget.allow_depth(depth + 1)?;
                }
                b']' | b'}' => depth -= 1,
                _ => {}
            }
            self.at += 1;
            if depth == 0 {
                return Some(());
            }
        }
    }
}
