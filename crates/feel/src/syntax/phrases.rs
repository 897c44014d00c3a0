//! Names made of several tokens, such as `string length`. Only known ones can be told from an
//! expression, and the longest wins.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::lexer::{Token, tokenize};
use crate::builtins;
use crate::types::SIMPLE_TYPES;

/// Keeps the search for the longest name short. A longer name needs backticks.
const MAX_TOKENS: usize = 32;

pub(super) static FUNCTIONS: LazyLock<Phrases<'static>> =
    LazyLock::new(|| Phrases::of(builtins::names()));
pub(super) static TYPES: LazyLock<Phrases<'static>> =
    LazyLock::new(|| Phrases::of(SIMPLE_TYPES.iter().copied()));
pub(super) static PROPERTIES: LazyLock<Phrases<'static>> =
    LazyLock::new(|| Phrases::of(["time offset", "start included", "end included"]));

/// A trie of tokens.
#[derive(Default)]
pub(super) struct Phrases<'s> {
    name: Option<Box<str>>,
    longer: HashMap<&'s str, Phrases<'s>>,
}

impl<'s> Phrases<'s> {
    pub fn of(names: impl IntoIterator<Item = &'s str>) -> Self {
        let mut phrases = Self::default();
        for name in names {
            if let Ok([tokens @ .., _end]) = tokenize(name).as_deref() {
                phrases.insert(tokens, name);
            }
        }
        phrases
    }

    pub fn insert(&mut self, tokens: &[Token<'s>], name: &str) {
        if (2..=MAX_TOKENS).contains(&tokens.len()) {
            let node = tokens.iter().fold(self, |node, token| {
                node.longer.entry(token.text).or_default()
            });
            node.name = Some(name.into());
        }
    }

    /// The longest name that `tokens` start with, and how many it takes.
    pub fn longest(&self, tokens: &[Token<'_>]) -> Option<(&str, usize)> {
        let nodes = tokens.iter().scan(self, |node, token| {
            *node = node.longer.get(token.text)?;
            Some(*node)
        });
        nodes
            .zip(1..)
            .filter_map(|(node, length)| Some((node.name.as_deref()?, length)))
            .last()
    }
}
