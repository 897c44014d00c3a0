//! From source text to a tree, without knowing the data.

mod ast;
mod hints;
mod lexer;
mod names;
mod operands;
mod operations;
mod phrases;
mod scope;

pub(crate) use ast::*;
pub(crate) use lexer::unescape;

use crate::limits::{MAX_NESTING, MAX_SOURCE_BYTES};
use crate::{Expression, SyntaxError};
use lexer::{Kind, Token};
use phrases::Phrases;
use scope::Scope;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Grammar {
    Expression,
    UnaryTests,
    /// An expression that hardly nests, for use while an evaluation already holds much of the stack.
    Literal,
}

pub(crate) fn parse(
    source: &str,
    declared: &[&str],
    grammar: Grammar,
) -> Result<Expression, SyntaxError> {
    if source.len() > MAX_SOURCE_BYTES {
        let message = format!(
            "the expression has {} bytes, and the limit is {MAX_SOURCE_BYTES}",
            source.len()
        );
        return Err(SyntaxError::at(source, 0, message));
    }
    let mut parser = Parser {
        source,
        grammar,
        tokens: lexer::tokenize(source)?,
        at: 0,
        nesting: if grammar == Grammar::Literal {
            MAX_NESTING - 4
        } else {
            0
        },
        open_intervals: 0,
        scope: Scope::default(),
        declared: Phrases::of(declared.iter().copied()),
    };
    let root = parser.whole().map_err(|error| *error)?;
    Ok(Expression {
        source: source.into(),
        names: parser.scope.into_outer_names(),
        root,
    })
}

/// The box keeps the frames of the recursive descent small.
type Parsed<T> = Result<T, Box<SyntaxError>>;

struct Parser<'s> {
    source: &'s str,
    grammar: Grammar,
    tokens: Vec<Token<'s>>,
    at: usize,
    nesting: usize,
    /// How many intervals wait for their closing bracket, which may be `[`.
    open_intervals: usize,
    scope: Scope,
    /// The names of several tokens that the caller or the source has declared so far.
    declared: Phrases<'s>,
}

impl<'s> Parser<'s> {
    fn whole(&mut self) -> Parsed<Expr> {
        let root = match self.grammar {
            Grammar::Expression | Grammar::Literal => self.expression()?,
            Grammar::UnaryTests => self.unary_tests()?,
        };
        if self.peek().kind != Kind::End {
            return Err(self.expected("an operator or the end of the expression"));
        }
        Ok(root)
    }

    fn peek(&self) -> Token<'s> {
        self.ahead(0)
    }

    fn ahead(&self, distance: usize) -> Token<'s> {
        self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    fn previous(&self) -> Option<Token<'s>> {
        self.at.checked_sub(1).map(|at| self.tokens[at])
    }

    fn advance(&mut self) -> Token<'s> {
        let token = self.peek();
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{text}`")))
        }
    }

    /// Parses items with commas between them, through the closing symbol.
    fn separated<T>(
        &mut self,
        closing: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        if self.eat(closing) {
            return Ok(items);
        }
        loop {
            items.push(item(self)?);
            if !self.continues(closing)? {
                return Ok(items);
            }
        }
    }

    /// Takes a comma or the closing symbol.
    fn continues(&mut self, closing: &str) -> Parsed<bool> {
        if self.eat(",") {
            Ok(true)
        } else if self.eat(closing) {
            Ok(false)
        } else {
            Err(self.expected(&format!("`,` or `{closing}`")))
        }
    }

    /// Every cycle of the descent passes through here.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return Err(self.error(
                self.peek(),
                format!("the expression nests more than {MAX_NESTING} levels deep"),
            ));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    fn error(&self, token: Token<'_>, message: impl Into<String>) -> Box<SyntaxError> {
        Box::new(SyntaxError::at(self.source, token.offset, message))
    }

    fn expected(&self, what: &str) -> Box<SyntaxError> {
        let mut message = format!("expected {what}, found {}", hints::describe(self.peek()));
        if let Some(hint) = hints::hint(self.previous(), self.peek(), what) {
            message.extend([": ", hint]);
        }
        self.error(self.peek(), message)
    }
}
