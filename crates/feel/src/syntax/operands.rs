//! Parses what operators apply to: literals, brackets, conditionals, loops and functions.

use super::ast::{Domain, Expr, Function, Loop, LoopKind};
use super::lexer::{Kind, unescape};
use super::names::is_name;
use super::operations::{Level, binary_operator};
use super::scope::Role;
use super::{Grammar, Parsed, Parser};
use crate::number::Number;
use crate::temporal::Temporal;
use crate::types::Type;

impl Parser<'_> {
    pub(super) fn operand(&mut self) -> Parsed<Expr> {
        let token = self.peek();
        let declared = self.declared.longest(&self.tokens[self.at..]).is_some();
        let parse: fn(&mut Self) -> Parsed<Expr> = match token.text {
            _ if declared => Self::variable_or_call,
            "null" | "true" | "false" | "@" => Self::literal,
            "-" => Self::negation,
            "(" => Self::parenthesis,
            "[" => Self::list_or_interval,
            "]" if self.starts_reversed_interval(0) => Self::reversed_interval,
            "{" => Self::context,
            "if" => Self::conditional,
            "for" | "some" | "every" if is_name(self.ahead(1)) => Self::iteration,
            "function" if self.ahead(1).text == "(" => |parser| parser.function(""),
            _ if matches!(token.kind, Kind::Number | Kind::String) => Self::literal,
            "and" | "or" if self.ahead(1).text == "(" => Self::variable_or_call,
            _ if is_name(token) => Self::variable_or_call,
            _ => Self::comparison,
        };
        parse(self)
    }

    fn literal(&mut self) -> Parsed<Expr> {
        let token = self.advance();
        match (token.kind, token.text) {
            (Kind::String, _) => Ok(Expr::String(unescape(token.content(), false).into())),
            (Kind::Number, digits) => Number::parse(digits)
                .map(Expr::Number)
                .ok_or_else(|| self.error(token, "expected a number below 1e6145")),
            (_, "@") if self.peek().kind != Kind::String => {
                Err(self.expected("a string after `@`"))
            }
            (_, "@") => {
                let message = "expected a date, a time or a duration, such as \
                    @\"2030-01-31\", @\"09:30:00\", @\"2030-01-31T09:30:00Z\" or @\"PT5M\"";
                let temporal = Temporal::parse(self.advance().content());
                Ok(Expr::Temporal(Box::new(
                    temporal.ok_or_else(|| self.error(token, message))?,
                )))
            }
            (_, "null") => Ok(Expr::Null),
            (_, truth) => Ok(Expr::Bool(truth == "true")),
        }
    }

    fn negation(&mut self) -> Parsed<Expr> {
        self.advance();
        Ok(Expr::Negate(Box::new(self.tighter_than(Level::Negation)?)))
    }

    /// `< 10` is a value only where a test can stand, so that `a = < b` is an error.
    fn comparison(&mut self) -> Parsed<Expr> {
        let allowed = match self.previous() {
            Some(token) => matches!(token.text, "(" | "[" | "," | ":" | "in"),
            None => self.grammar == Grammar::UnaryTests,
        };
        let (Some((operator, Level::Comparison)), true) =
            (binary_operator(self.peek().text), allowed)
        else {
            return Err(self.expected("a value"));
        };
        self.advance();
        Ok(Expr::Comparison(
            operator,
            Box::new(self.tighter_than(Level::Instance)?),
        ))
    }

    fn parenthesis(&mut self) -> Parsed<Expr> {
        self.advance();
        let inner = self.expression()?;
        self.rest_of_parenthesis(inner)
    }

    pub(super) fn rest_of_parenthesis(&mut self, inner: Expr) -> Parsed<Expr> {
        if self.peek().text == ".." {
            return self.rest_of_interval(inner, false);
        }
        self.expect(")")?;
        Ok(inner)
    }

    /// Whether the `]` at `distance` opens an interval such as `]1..5]`.
    fn starts_reversed_interval(&self, distance: usize) -> bool {
        let (next, after) = (self.ahead(distance + 1), self.ahead(distance + 2));
        matches!(next.kind, Kind::Number | Kind::String)
            || next.text == "@"
            || (next.text == "-" && (distance == 0 || self.ahead(distance + 3).text == ".."))
            || (is_name(next) && after.text != "of")
    }

    fn reversed_interval(&mut self) -> Parsed<Expr> {
        self.advance();
        let start = self.expression()?;
        self.rest_of_interval(start, false)
    }

    fn rest_of_interval(&mut self, start: Expr, start_included: bool) -> Parsed<Expr> {
        self.expect("..")?;
        self.open_intervals += 1;
        let end = self.expression()?;
        self.open_intervals -= 1;
        if !matches!(self.peek().text, "]" | ")" | "[") {
            return Err(self.expected("`]` or `)` to close the range"));
        }
        Ok(Expr::Interval(
            Box::new([start, end]),
            [start_included, self.advance().text == "]"],
        ))
    }

    fn list_or_interval(&mut self) -> Parsed<Expr> {
        let empty = self.ahead(1).text == "]" && !self.starts_reversed_interval(1);
        self.at += 1 + usize::from(empty);
        if empty {
            return Ok(Expr::List(Vec::new()));
        }
        let first = self.expression()?;
        if self.peek().text == ".." {
            return self.rest_of_interval(first, true);
        }
        let mut items = vec![first];
        while self.continues("]")? {
            items.push(self.expression()?);
        }
        Ok(Expr::List(items))
    }

    fn context(&mut self) -> Parsed<Expr> {
        self.advance();
        let height = self.scope.height();
        let entries = self.separated("}", |parser| {
            let key = parser.key()?;
            let (value, role) = if parser.peek().text == "function" && parser.ahead(1).text == "(" {
                (parser.function(&key)?, Role::Function)
            } else {
                (parser.expression()?, Role::Value)
            };
            parser.scope.declare(&key, role);
            Ok((key, value))
        })?;
        self.scope.truncate(height);
        Ok(Expr::Context(entries))
    }

    fn conditional(&mut self) -> Parsed<Expr> {
        let mut branches = Vec::new();
        while self.eat("if") {
            let condition = self.expression()?;
            self.expect("then")?;
            branches.push((condition, self.expression()?));
            self.expect("else")?;
        }
        Ok(Expr::If(branches, Box::new(self.expression()?)))
    }

    fn iteration(&mut self) -> Parsed<Expr> {
        let (kind, keyword) = match self.advance().text {
            "for" => (LoopKind::For, "return"),
            "some" => (LoopKind::Some, "satisfies"),
            _ => (LoopKind::Every, "satisfies"),
        };
        let height = self.scope.height();
        let mut domains = vec![self.iterator()?];
        while self.continues(keyword)? {
            domains.push(self.iterator()?);
        }
        let partial = (kind == LoopKind::For).then(|| self.scope.declare_partial());
        let body = self.expression()?;
        let reads_partial = partial.is_some_and(|partial| self.scope.reads(partial) > 0);
        self.scope.truncate(height);
        Ok(Expr::Loop(Box::new(Loop {
            kind,
            domains,
            body,
            reads_partial,
        })))
    }

    fn iterator(&mut self) -> Parsed<Domain> {
        let name = self.declared_name(Some("in"), "a name for the items")?;
        self.expect("in")?;
        let first = self.expression()?;
        let domain = if self.eat("..") {
            Domain::FromTo(first, self.expression()?)
        } else {
            Domain::Items(first)
        };
        self.scope.declare(&name, Role::Value);
        Ok(domain)
    }

    /// The body can call the function by its `own_name`.
    fn function(&mut self, own_name: &str) -> Parsed<Expr> {
        self.at += 2;
        self.scope.open_function();
        self.scope.declare(own_name, Role::Function);
        let parameters = self.separated(")", Self::parameter)?;
        if self.peek().text == "external" && self.ahead(1).text == "{" {
            return Err(self.error(
                self.peek(),
                "expected a FEEL body: external functions are not supported",
            ));
        }
        let body = self.expression()?;
        let (base, captures) = self.scope.close_function();
        Ok(Expr::Function(Box::new(Function {
            parameters,
            body,
            base,
            captures,
        })))
    }

    fn parameter(&mut self) -> Parsed<(Box<str>, Type)> {
        let name = self.declared_name(None, "a parameter name")?;
        let kind = if self.eat(":") {
            self.type_expression()?
        } else {
            Type::Any
        };
        let callable = matches!(kind, Type::Function(_) | Type::Simple("function"));
        self.scope.declare(
            &name,
            if callable {
                Role::Function
            } else {
                Role::Value
            },
        );
        Ok((name, kind))
    }
}
