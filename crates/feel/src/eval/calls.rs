//! Defining and calling functions.

use std::rc::Rc;

use super::Evaluator;
use crate::builtins::{self, Builtin};
use crate::syntax::{Arguments, Expr, Function};
use crate::value::{Closure, Val};

impl<'a> Evaluator<'a> {
    pub(super) fn close_over(&self, function: &'a Function) -> Option<Val<'a>> {
        let captured = function
            .captures
            .iter()
            .map(|slot| self.read(*slot).cloned().unwrap_or_default());
        Val::closure(function, captured.collect(), &self.budget)
    }

    pub(super) fn function_name(
        &mut self,
        overloads: &'static [Builtin],
        variable: &'a Expr,
    ) -> Option<Val<'a>> {
        Some(match self.eval(variable) {
            Val::Null => Val::Builtin(overloads),
            value => value,
        })
    }

    pub(super) fn call_builtin(
        &mut self,
        builtin: &Builtin,
        arguments: &'a [Expr],
    ) -> Option<Val<'a>> {
        let values = self.eval_all(arguments)?;
        builtin.call(self, &values)
    }

    pub(super) fn call(&mut self, callee: &Val<'a>, arguments: &'a Arguments) -> Option<Val<'a>> {
        let values = self.eval_all(&arguments.values)?;
        self.invoke(callee, &arguments.names, values)
    }

    /// `names` is empty for positional arguments.
    pub fn invoke(
        &mut self,
        callee: &Val<'a>,
        names: &[Box<str>],
        values: Vec<Val<'a>>,
    ) -> Option<Val<'a>> {
        match callee {
            Val::Closure(closure) => {
                let start = self.locals.len();
                let bound = self.bind(closure, names, values);
                let caller = self.frame.replace((closure.clone(), start));
                let value = bound.map(|()| self.eval(&closure.function.body));
                self.frame = caller;
                self.locals.truncate(start);
                value
            }
            Val::Builtin(overloads) => {
                let (builtin, values) = builtins::select(overloads, names, values, Val::default)?;
                self.descend(|evaluator| builtin.call(evaluator, &values))
            }
            _ => None,
        }
    }

    fn bind(
        &mut self,
        closure: &Rc<Closure<'a>>,
        names: &[Box<str>],
        mut values: Vec<Val<'a>>,
    ) -> Option<()> {
        let parameters = &closure.function.parameters;
        if !names.is_empty() {
            self.budget.spend(parameters.len())?;
            let declared = parameters.iter().map(|(name, _)| &**name);
            self.budget.spend_bytes(
                names.iter().map(|name| name.len()).sum::<usize>() * parameters.len(),
            )?;
            values = builtins::arrange(declared, names, values)?
                .into_iter()
                .map(Option::unwrap_or_default)
                .collect();
        }
        if values.len() != parameters.len() {
            return None;
        }
        self.locals.push(Val::Closure(closure.clone()));
        for (value, (_, kind)) in values.into_iter().zip(parameters) {
            self.locals.push(kind.coerce(value, &self.budget)?);
        }
        Some(())
    }
}
