//! Parses operators by precedence, and unary tests.

use super::ast::{Expr, Step, Test};
use super::lexer::Kind;
use super::names::is_name;
use super::scope::Role;
use super::{Parsed, Parser};
use crate::operators::Operator;
use crate::{Expression, builtins};

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Level {
    Whole,
    Or,
    And,
    Comparison,
    Instance,
    Sum,
    Product,
    Power,
    Negation,
    Suffix,
}

pub(super) fn binary_operator(symbol: &str) -> Option<(Operator, Level)> {
    Some(match symbol {
        "=" => (Operator::Equal, Level::Comparison),
        "!=" => (Operator::Unequal, Level::Comparison),
        "<" => (Operator::Less, Level::Comparison),
        "<=" => (Operator::LessOrEqual, Level::Comparison),
        ">" => (Operator::Greater, Level::Comparison),
        ">=" => (Operator::GreaterOrEqual, Level::Comparison),
        "+" => (Operator::Add, Level::Sum),
        "-" => (Operator::Subtract, Level::Sum),
        "*" => (Operator::Multiply, Level::Product),
        "/" => (Operator::Divide, Level::Product),
        "**" => (Operator::Power, Level::Power),
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.tighter_than(Level::Whole)
    }

    pub(super) fn tighter_than(&mut self, floor: Level) -> Parsed<Expr> {
        self.nested(|parser| {
            let first = parser.operand()?;
            parser.steps_after(first, floor)
        })
    }

    fn steps_after(&mut self, first: Expr, floor: Level) -> Parsed<Expr> {
        let mut steps = Vec::new();
        while let Some(level) = self.next_level().filter(|level| *level > floor) {
            steps.push(self.step(level)?);
        }
        Ok(if steps.is_empty() {
            first
        } else {
            Expr::Chain(Box::new(first), steps)
        })
    }

    fn next_level(&self) -> Option<Level> {
        match self.peek().text {
            "or" => Some(Level::Or),
            "and" => Some(Level::And),
            "in" | "between" => Some(Level::Comparison),
            "instance" => Some(Level::Instance),
            "[" if self.open_intervals > 0 && !self.starts_operand(1) => None,
            "." | "[" | "(" => Some(Level::Suffix),
            symbol => binary_operator(symbol).map(|(_, level)| level),
        }
    }

    fn starts_operand(&self, distance: usize) -> bool {
        let token = self.ahead(distance);
        matches!(token.kind, Kind::Number | Kind::String)
            || matches!(token.text, "(" | "[" | "{" | "@" | "-")
            || (is_name(token) && self.ahead(distance + 1).text != "of")
    }

    fn step(&mut self, level: Level) -> Parsed<Step> {
        let symbol = self.advance().text;
        if let Some((operator, _)) = binary_operator(symbol) {
            return self
                .tighter_than(level)
                .map(|right| Step::Binary(operator, right));
        }
        match symbol {
            "or" => self.tighter_than(level).map(Step::Or),
            "and" => self.tighter_than(level).map(Step::And),
            "between" => self.between(),
            "in" => self.membership(),
            "instance" => self
                .expect("of")
                .and_then(|()| self.type_expression())
                .map(Step::InstanceOf),
            "." => self.property_name().map(Step::Property),
            "[" => self.filter(),
            _ => self.arguments(true).map(Step::Call),
        }
    }

    fn between(&mut self) -> Parsed<Step> {
        let low = self.tighter_than(Level::Comparison)?;
        self.expect("and")?;
        Ok(Step::Between(Box::new([
            low,
            self.tighter_than(Level::Comparison)?,
        ])))
    }

    fn filter(&mut self) -> Parsed<Step> {
        let item = self.scope.declare("item", Role::Item);
        let condition = self.expression()?;
        self.scope.truncate(item);
        self.expect("]")?;
        Ok(Step::Filter(condition))
    }

    fn membership(&mut self) -> Parsed<Step> {
        let input = self.scope.declare(Expression::TEST_INPUT, Role::Value);
        let tests = if self.eat("(") {
            self.nested(|parser| parser.bracketed_tests(input))?
        } else {
            vec![self.test(input, Level::Comparison, Test::Value)?]
        };
        self.scope.truncate(input);
        Ok(Step::In(tests))
    }

    /// Only what follows the first expression tells `(1, 2)` from `(1..2)` and `(1 + 2) * 3`.
    fn bracketed_tests(&mut self, input: usize) -> Parsed<Vec<Test>> {
        let first = self.expression()?;
        if self.peek().text != "," {
            let operand = self.rest_of_parenthesis(first)?;
            let test = self.steps_after(operand, Level::Comparison)?;
            return Ok(vec![self.classify(test, input, 0, Test::Value)]);
        }
        let mut tests = vec![self.classify(first, input, 0, Test::Value)];
        while self.continues(")")? {
            tests.push(self.test(input, Level::Whole, Test::Value)?);
        }
        Ok(tests)
    }

    fn test(&mut self, input: usize, floor: Level, plain: fn(Expr) -> Test) -> Parsed<Test> {
        let reads = self.scope.reads(input);
        let test = self.tighter_than(floor)?;
        Ok(self.classify(test, input, reads, plain))
    }

    fn classify(
        &self,
        test: Expr,
        input: usize,
        reads_before: usize,
        plain: fn(Expr) -> Test,
    ) -> Test {
        if self.scope.reads(input) > reads_before {
            Test::Condition(test)
        } else {
            plain(test)
        }
    }

    pub(super) fn unary_tests(&mut self) -> Parsed<Expr> {
        if matches!(self.peek().text, "-" | "") && self.ahead(1).kind == Kind::End {
            self.advance();
            return Ok(Expr::Bool(true));
        }
        let subject = self.scope.resolve(Expression::TEST_INPUT);
        let input = self.scope.declare(Expression::TEST_INPUT, Role::Value);
        if self.peek().text == "not" && self.ahead(1).text == "(" {
            self.at = 2;
            let tests = self.cell_tests(input)?;
            self.expect(")")?;
            if self.peek().kind == Kind::End {
                let not = &builtins::find("not").expect("`not` is built in")[0];
                return Ok(Expr::Builtin(
                    not,
                    vec![Expr::Chain(Box::new(subject), tests)],
                ));
            }
            // It was a call at the start of a longer test.
            self.at = 0;
        }
        Ok(Expr::Chain(Box::new(subject), self.cell_tests(input)?))
    }

    fn cell_tests(&mut self, input: usize) -> Parsed<Vec<Step>> {
        let mut tests = vec![self.test(input, Level::Whole, Test::Cell)?];
        while self.eat(",") {
            tests.push(self.test(input, Level::Whole, Test::Cell)?);
        }
        Ok(vec![Step::In(tests)])
    }
}
