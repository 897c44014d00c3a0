//! Walks the tree.

mod calls;
mod loops;
mod steps;

use std::rc::Rc;

use crate::builtins::Resources;
use crate::limits::{Budget, MAX_EVALUATION_DEPTH};
use crate::operators::{self, Operator};
use crate::syntax::{Expr, Lookup, Slot};
use crate::value::{Closure, Entries, Range, Text, Val};
use crate::{Environment, EvalError, Value};

pub(crate) struct Evaluator<'a> {
    pub budget: Budget,
    pub resources: Resources,
    outer: Vec<Val<'a>>,
    locals: Vec<Val<'a>>,
    /// The function being called, and where its locals start.
    frame: Option<(Rc<Closure<'a>>, usize)>,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(outer: Vec<Val<'a>>, environment: Environment) -> Self {
        Self {
            budget: Budget::new(),
            resources: Resources::new(environment),
            outer,
            locals: Vec::new(),
            frame: None,
            depth: 0,
        }
    }

    /// Also gives the steps that it took.
    pub fn run(mut self, root: &'a Expr) -> (Result<Value<'a>, EvalError>, usize) {
        let value = self.eval(root);
        let steps = self.budget.spent();
        (self.budget.finish(Value(value)), steps)
    }

    /// Also drops the locals that the expression leaves behind.
    fn eval(&mut self, expr: &'a Expr) -> Val<'a> {
        let height = self.locals.len();
        let value = self.descend(|evaluator| evaluator.dispatch(expr));
        self.locals.truncate(height);
        value.unwrap_or_default()
    }

    /// Every cycle of the evaluation passes through here.
    #[inline]
    fn descend(&mut self, work: impl FnOnce(&mut Self) -> Option<Val<'a>>) -> Option<Val<'a>> {
        self.budget.spend(1)?;
        if self.depth == MAX_EVALUATION_DEPTH {
            return self.budget.fail(EvalError::RecursionTooDeep);
        }
        self.depth += 1;
        let value = work(self);
        self.depth -= 1;
        value
    }

    // Each arm is one call, which keeps this frame small in a debug build.
    fn dispatch(&mut self, expr: &'a Expr) -> Option<Val<'a>> {
        match expr {
            Expr::Null => None,
            Expr::Bool(truth) => Some(Val::Bool(*truth)),
            Expr::Number(number) => Some(Val::Number(*number, None)),
            Expr::String(text) => Some(Val::String(Text::Borrowed(text))),
            Expr::Temporal(temporal) => Some(Val::Temporal((**temporal).clone())),
            Expr::Variable(slot) => self.read(*slot).cloned(),
            Expr::EntryOrVariable(lookup) => self.look_up(lookup),
            Expr::FunctionName(overloads, variable) => self.function_name(overloads, variable),
            Expr::List(items) => self.list(items),
            Expr::Context(entries) => self.context(entries),
            Expr::Interval(ends, included) => self.interval(ends, *included),
            Expr::Comparison(operator, operand) => self.comparison(*operator, operand),
            Expr::Negate(operand) => operators::negate(&self.eval(operand)),
            Expr::Chain(first, steps) => self.chain(first, steps),
            Expr::If(branches, otherwise) => self.conditional(branches, otherwise),
            Expr::Loop(iteration) => self.iterate(iteration),
            Expr::Function(function) => self.close_over(function),
            Expr::Builtin(builtin, arguments) => self.call_builtin(builtin, arguments),
        }
    }

    fn read(&self, slot: Slot) -> Option<&Val<'a>> {
        match (&self.frame, slot) {
            (None, Slot::Outer(index)) => self.outer.get(index),
            (None, Slot::Local(position)) => self.locals.get(position),
            (Some((closure, start)), Slot::Local(position))
                if position >= closure.function.base =>
            {
                self.locals.get(start + position - closure.function.base)
            }
            (Some((closure, _)), _) => closure
                .captured
                .get(closure.function.captures.binary_search(&slot).ok()?),
        }
    }

    fn look_up(&self, lookup: &Lookup) -> Option<Val<'a>> {
        self.budget.spend(lookup.nearer - 1)?;
        let entry =
            lookup.items[..lookup.nearer]
                .iter()
                .find_map(|item| match self.read(*item)? {
                    Val::Context(context) => context.get(&lookup.name, &self.budget),
                    _ => None,
                });
        entry.or_else(|| self.read(lookup.variable).cloned())
    }

    fn eval_all(&mut self, exprs: &'a [Expr]) -> Option<Vec<Val<'a>>> {
        self.budget.afford(exprs.len())?;
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.eval(expr));
        }
        Some(values)
    }

    fn list(&mut self, items: &'a [Expr]) -> Option<Val<'a>> {
        Val::list(self.eval_all(items)?, &self.budget)
    }

    /// FEEL makes a context with a repeated key null.
    fn context(&mut self, entries: &'a [(Box<str>, Expr)]) -> Option<Val<'a>> {
        self.budget.afford(entries.len())?;
        let start = self.locals.len();
        for (_, expr) in entries {
            let value = self.eval(expr);
            self.locals.push(value);
        }
        let keys = entries.iter().map(|(key, _)| Text::Borrowed(key));
        let built: Entries<'a> = keys.zip(self.locals.drain(start..)).collect();
        let distinct = built.len() == entries.len();
        Val::context(built, &self.budget).filter(|_| distinct)
    }

    fn interval(&mut self, [start, end]: &'a [Expr; 2], included: [bool; 2]) -> Option<Val<'a>> {
        Range::interval([self.eval(start), self.eval(end)], included, &self.budget)
    }

    fn comparison(&mut self, operator: Operator, operand: &'a Expr) -> Option<Val<'a>> {
        Range::comparison(operator, self.eval(operand), &self.budget)
    }

    fn conditional(
        &mut self,
        branches: &'a [(Expr, Expr)],
        otherwise: &'a Expr,
    ) -> Option<Val<'a>> {
        for (condition, result) in branches {
            if self.eval(condition).is_true() {
                return Some(self.eval(result));
            }
        }
        Some(self.eval(otherwise))
    }
}
