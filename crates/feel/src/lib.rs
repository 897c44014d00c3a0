//! FEEL expressions: parse once, evaluate many times.
//!
//! ```
//! use weirgate_feel::{Environment, Expression};
//!
//! let expression = Expression::parse("order.total * 2")?;
//! assert_eq!(expression.names(), ["order"]);
//! let environment = Environment { now_ms: 0, seed: 0 };
//! let value = expression.evaluate(&[Some(r#"{"total": 10.25}"#)], environment)?;
//! assert_eq!(value.to_json(), "20.5");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Inside the crate `None` stands for a failed operation, which FEEL turns into null. An exceeded
//! limit also gives `None`, and is remembered by the budget, which then refuses all further work.

mod builtins;
mod error;
mod eval;
pub mod limits;
mod number;
mod operators;
mod outline;
mod syntax;
mod temporal;
mod types;
mod value;

pub use error::{EvalError, SyntaxError};
pub use outline::{Key, Path};
pub use value::Value;

use eval::Evaluator;
use syntax::{Expr, Grammar};
use value::Val;

/// All that an expression can learn about the world besides its variables.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Environment {
    /// Milliseconds since the Unix epoch, for `now()` and `today()`.
    pub now_ms: i64,
    /// Decides the results of `uuid()` and `random number()`.
    pub seed: u64,
}

/// A parsed expression.
#[derive(Debug)]
pub struct Expression {
    source: Box<str>,
    names: Vec<String>,
    root: Expr,
}

impl Expression {
    /// The name under which unary tests read the value they test.
    pub const TEST_INPUT: &str = "?";

    /// Parses an expression, given without the leading `=` that marks it in a model.
    pub fn parse(source: &str) -> Result<Self, SyntaxError> {
        Self::parse_with_names(source, &[])
    }

    /// Like [`Self::parse`], but the `declared` variable and entry names need no backticks even if
    /// they hold spaces or symbols, as in a decision model.
    pub fn parse_with_names(source: &str, declared: &[&str]) -> Result<Self, SyntaxError> {
        syntax::parse(source, declared, Grammar::Expression)
    }

    /// Parses an input cell of a decision table, such as `< 10, [20..30]`, `not("a")` or `-`.
    /// The result reads the variable [`Self::TEST_INPUT`] and gives true when the cell matches.
    pub fn parse_unary_tests(source: &str, declared: &[&str]) -> Result<Self, SyntaxError> {
        syntax::parse(source, declared, Grammar::UnaryTests)
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Every outer variable that the expression may read, each once.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// `values[i]` is the JSON text of `names()[i]`, or `None` when that variable is missing.
    /// The text must be valid JSON: parts that the expression passes through are not checked.
    pub fn evaluate<'a>(
        &'a self,
        values: &[Option<&'a str>],
        environment: Environment,
    ) -> Result<Value<'a>, EvalError> {
        self.evaluate_counting(values, environment).0
    }

    /// Like [`Self::evaluate`], and also gives the steps that it took.
    pub fn evaluate_counting<'a>(
        &'a self,
        values: &[Option<&'a str>],
        environment: Environment,
    ) -> (Result<Value<'a>, EvalError>, usize) {
        let values = values
            .iter()
            .map(|json| json.map_or(Val::Null, Val::from_json));
        Evaluator::new(values.collect(), environment).run(&self.root)
    }

    /// Like [`Self::evaluate`], for results of other expressions: dates and functions keep their type.
    pub fn evaluate_values<'a>(
        &'a self,
        values: &[Value<'a>],
        environment: Environment,
    ) -> Result<Value<'a>, EvalError> {
        let values = values.iter().map(|value| value.0.clone());
        Evaluator::new(values.collect(), environment)
            .run(&self.root)
            .0
    }
}
