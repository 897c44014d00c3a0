//! Parses names, where they are declared and where they are used, and calls and types.

use super::ast::{Arguments, Expr};
use super::lexer::{Kind, Token, unescape};
use super::phrases::{FUNCTIONS, PROPERTIES, Phrases, TYPES};
use super::{Parsed, Parser};
use crate::builtins::{self, Builtin};
use crate::types::{SIMPLE_TYPES, Type};

/// Other keywords, such as `for` and `instance`, are told from names by what follows them.
const RESERVED: &[&str] = &[
    "and",
    "or",
    "in",
    "between",
    "then",
    "else",
    "return",
    "satisfies",
];

pub(super) fn is_name(token: Token<'_>) -> bool {
    token.kind == Kind::Quoted || (token.kind == Kind::Word && !RESERVED.contains(&token.text))
}

impl Parser<'_> {
    /// Takes the longest of the declared names, the `known` ones and the next word.
    fn used_name(&mut self, known: &Phrases<'_>, what: &str) -> Parsed<Box<str>> {
        let (token, rest) = (self.peek(), &self.tokens[self.at..]);
        let phrases = [known.longest(rest), self.declared.longest(rest)];
        let (name, length) = match phrases
            .into_iter()
            .flatten()
            .max_by_key(|(_, length)| *length)
        {
            Some(phrase) => phrase,
            None if token.kind == Kind::Word => (token.text, 1),
            None if token.kind == Kind::Quoted => (token.content(), 1),
            None => return Err(self.expected(what)),
        };
        self.at += length;
        Ok(name.into())
    }

    pub(super) fn property_name(&mut self) -> Parsed<Box<str>> {
        self.used_name(&PROPERTIES, "a name after `.`")
    }

    /// How many tokens a name that is being declared takes: it runs on over words and `./-+*'`.
    fn declaration_length(&self, stop: Option<&str>) -> usize {
        let continues = |token: &&Token<'_>| {
            Some(token.text) != stop
                && (matches!(token.kind, Kind::Word | Kind::Number)
                    || matches!(token.text, "." | "/" | "-" | "+" | "*" | "'" | "\u{2019}"))
        };
        match self.peek().kind {
            Kind::Quoted => 1,
            Kind::Word => self.tokens[self.at..].iter().take_while(continues).count(),
            _ => 0,
        }
    }

    /// From here on, the name needs no backticks.
    pub(super) fn declared_name(&mut self, stop: Option<&str>, what: &str) -> Parsed<Box<str>> {
        let tokens = &self.tokens[self.at..self.at + self.declaration_length(stop)];
        let name = match tokens {
            [] => return Err(self.expected(what)),
            [only] if only.kind == Kind::Quoted => only.content().into(),
            [first, ..] => tokens.windows(2).fold(first.text.to_owned(), |name, pair| {
                let apart = pair[0].offset + pair[0].text.len() < pair[1].offset;
                name + if apart { " " } else { "" } + pair[1].text
            }),
        };
        self.declared.insert(tokens, &name);
        self.at += tokens.len();
        Ok(name.into())
    }

    /// A key with its colon.
    pub(super) fn key(&mut self) -> Parsed<Box<str>> {
        let key = match self.peek().kind {
            Kind::String => unescape(self.advance().content(), false).into(),
            _ => self.declared_name(None, "a key")?,
        };
        self.expect(":")?;
        Ok(key)
    }

    pub(super) fn variable_or_call(&mut self) -> Parsed<Expr> {
        // Unless it is called, `date and time` is a conjunction.
        let conjunction = self.ahead(1).text == "and"
            && FUNCTIONS
                .longest(&self.tokens[self.at..])
                .is_some_and(|(_, length)| self.ahead(length).text != "(");
        let quoted = self.peek().kind == Kind::Quoted;
        let name = match conjunction {
            true => self.used_name(&Phrases::default(), "a name")?,
            false => self.used_name(&FUNCTIONS, "a name")?,
        };
        match builtins::find(&name) {
            Some(overloads) if !self.scope.is_function(&name) && self.eat("(") => {
                self.builtin_call(overloads)
            }
            Some(overloads) if name.contains(' ') && !quoted => Ok(Expr::FunctionName(
                overloads,
                Box::new(self.scope.resolve(&name)),
            )),
            _ => Ok(self.scope.resolve(&name)),
        }
    }

    fn builtin_call(&mut self, overloads: &'static [Builtin]) -> Parsed<Expr> {
        let Arguments { names, values } = self.arguments(overloads[0].takes_function())?;
        Ok(
            match builtins::select(overloads, &names, values, || Expr::Null) {
                Some((builtin, values)) => Expr::Builtin(builtin, values),
                None => Expr::Null,
            },
        )
    }

    /// The arguments after `(`. Only a callee that `takes_functions` sees a missing variable such
    /// as `count` as the built-in function.
    pub(super) fn arguments(&mut self, takes_functions: bool) -> Parsed<Arguments> {
        let is_named = |parser: &Self| parser.ahead(parser.declaration_length(None)).text == ":";
        let named = is_named(self);
        let mut names = Vec::new();
        let values = self.separated(")", |parser| {
            if is_named(parser) != named {
                return Err(parser.error(
                    parser.peek(),
                    "expected either all arguments or none to have a name",
                ));
            }
            if named {
                names.push(parser.key()?);
            }
            let word = parser.peek().text;
            let alone = matches!(parser.ahead(1).text, "," | ")") && !parser.scope.is_local(word);
            let value = parser.expression()?;
            Ok(
                match builtins::find(word).filter(|_| takes_functions && alone) {
                    Some(overloads) => Expr::FunctionName(overloads, Box::new(value)),
                    None => value,
                },
            )
        })?;
        Ok(Arguments { names, values })
    }

    pub(super) fn type_expression(&mut self) -> Parsed<Type> {
        let start = self.peek();
        let name = self.used_name(&TYPES, "a type")?;
        if matches!(&*name, "list" | "range" | "context" | "function") {
            if self.eat("<") {
                return self.nested(|parser| parser.type_with_parameters(&name));
            }
            if &*name == "function" && self.eat("<>") {
                return self.nested(|parser| parser.function_type(0));
            }
        }
        match SIMPLE_TYPES.iter().find(|simple| ***simple == *name) {
            Some(simple) => Ok(Type::Simple(simple)),
            None if &*name == "Any" => Ok(Type::Any),
            None if name.eq_ignore_ascii_case("null") => Ok(Type::Simple("null")),
            None => Err(self.error(
                start,
                format!("expected a type: {} or Any", SIMPLE_TYPES.join(", ")),
            )),
        }
    }

    fn type_with_parameters(&mut self, name: &str) -> Parsed<Type> {
        match name {
            "context" => self
                .separated(">", |parser| Ok((parser.key()?, parser.type_expression()?)))
                .map(Type::Context),
            "function" => {
                let parameters = self.separated(">", Self::type_expression)?;
                self.function_type(parameters.len())
            }
            _ => {
                let inner = Box::new(self.type_expression()?);
                self.expect(">")?;
                Ok(if name == "list" {
                    Type::List(inner)
                } else {
                    Type::Range(inner)
                })
            }
        }
    }

    /// Functions declare no result type, so there is none to check.
    fn function_type(&mut self, parameters: usize) -> Parsed<Type> {
        self.expect("->")?;
        self.type_expression()?;
        Ok(Type::Function(parameters))
    }
}
