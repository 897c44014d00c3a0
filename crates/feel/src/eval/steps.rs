//! Operators, filters and unary tests.

use super::Evaluator;
use crate::operators::{self, Operator, and, or};
use crate::syntax::{Expr, Step, Test};
use crate::value::Val;

impl<'a> Evaluator<'a> {
    pub(super) fn chain(&mut self, first: &'a Expr, steps: &'a [Step]) -> Option<Val<'a>> {
        let height = self.locals.len();
        let mut value = self.eval(first);
        for step in steps {
            self.budget.spend(1)?;
            value = self.step(&value, step).unwrap_or_default();
            self.locals.truncate(height);
        }
        Some(value)
    }

    fn step(&mut self, left: &Val<'a>, step: &'a Step) -> Option<Val<'a>> {
        let truth = match step {
            Step::Binary(operator, right) => {
                return operator.apply(left, &self.eval(right), &self.budget);
            }
            Step::Property(name) => return operators::property(left, name, &self.budget),
            Step::Filter(condition) => return self.filter(left, condition),
            Step::Call(arguments) => return self.call(left, arguments),
            Step::And(_) if left.as_bool() == Some(false) => Some(false),
            Step::And(right) => and(left.as_bool(), self.truth(right)),
            Step::Or(_) if left.is_true() => Some(true),
            Step::Or(right) => or(left.as_bool(), self.truth(right)),
            Step::Between(bounds) => self.between(left, bounds),
            Step::In(tests) => self.passes_any(left, tests),
            Step::InstanceOf(kind) => Some(kind.has_instance(left, &self.budget)),
        };
        truth.map(Val::Bool)
    }

    pub(super) fn truth(&mut self, condition: &'a Expr) -> Option<bool> {
        self.eval(condition).as_bool()
    }

    fn between(&mut self, value: &Val<'a>, [low, high]: &'a [Expr; 2]) -> Option<bool> {
        let above = value.compare(&self.eval(low), &self.budget)?.is_ge();
        let below = value.compare(&self.eval(high), &self.budget)?.is_le();
        Some(above && below)
    }

    fn passes_any(&mut self, input: &Val<'a>, tests: &'a [Test]) -> Option<bool> {
        self.budget.afford(1)?;
        self.locals.push(input.clone());
        let mut passed = Some(false);
        for test in tests {
            passed = or(passed, self.passes(input, test));
            if passed == Some(true) {
                break;
            }
        }
        passed
    }

    fn passes(&mut self, input: &Val<'a>, test: &'a Test) -> Option<bool> {
        match test {
            Test::Condition(condition) => self.truth(condition),
            Test::Value(Expr::Comparison(operator, operand))
            | Test::Cell(Expr::Comparison(operator, operand)) => {
                self.compares(input, *operator, operand)
            }
            Test::Value(expr) | Test::Cell(expr) => match self.eval(expr) {
                Val::Bool(truth)
                    if matches!(test, Test::Cell(_))
                        && !matches!(expr, Expr::Bool(_))
                        && input.as_bool().is_none() =>
                {
                    Some(truth)
                }
                expected => operators::matches(input, &expected, &self.budget),
            },
        }
    }

    fn compares(&mut self, input: &Val<'a>, operator: Operator, operand: &'a Expr) -> Option<bool> {
        operator
            .apply(input, &self.eval(operand), &self.budget)?
            .as_bool()
    }

    /// A condition that gives a number for the first item is an index.
    fn filter(&mut self, source: &Val<'a>, condition: &'a Expr) -> Option<Val<'a>> {
        let items = source.as_items(&self.budget)?;
        let first = self.with_item(items.first().unwrap_or(&Val::Null), condition);
        if let Some(position) = first.as_number() {
            return Some(items[operators::offset_of(position.as_i64()?, items.len())?].clone());
        }
        let mut kept = Vec::new();
        for (index, item) in items.iter().enumerate() {
            self.budget.afford(1)?;
            if if index == 0 {
                first.is_true()
            } else {
                self.with_item(item, condition).is_true()
            } {
                kept.push(item.clone());
            }
        }
        Val::list(kept, &self.budget)
    }

    fn with_item(&mut self, item: &Val<'a>, condition: &'a Expr) -> Val<'a> {
        self.locals.push(item.clone());
        let value = self.eval(condition);
        self.locals.pop();
        value
    }
}
