//! The built-in functions, and how arguments find their parameters.

mod call;
mod contexts;
mod general;
mod lists;
mod numbers;
mod patterns;
mod ranges;
mod regex;
mod strings;
mod temporals;

use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use crate::Environment;
use crate::eval::Evaluator;
use crate::value::Val;
use call::Call;

type Run = for<'a> fn(&mut Call<'a, '_>) -> Option<Val<'a>>;

/// One signature of a function. Overloads stand next to each other in their table.
pub(crate) struct Builtin {
    name: &'static str,
    /// A name that ends in `?` is optional, and one that ends in `*` takes any number of arguments.
    parameters: &'static [&'static str],
    run: Run,
}

const fn define(name: &'static str, parameters: &'static [&'static str], run: Run) -> Builtin {
    Builtin {
        name,
        parameters,
        run,
    }
}

static BY_NAME: LazyLock<HashMap<&str, &[Builtin]>> = LazyLock::new(|| {
    let tables = [
        contexts::TABLE,
        general::TABLE,
        lists::TABLE,
        numbers::TABLE,
        patterns::TABLE,
        ranges::RELATIONS,
        ranges::TABLE,
        strings::TABLE,
        temporals::TABLE,
    ];
    let functions = tables
        .into_iter()
        .flat_map(|table| table.chunk_by(|left, right| left.name == right.name));
    functions
        .map(|overloads| (overloads[0].name, overloads))
        .collect()
});

pub(crate) fn find(name: &str) -> Option<&'static [Builtin]> {
    BY_NAME.get(name).copied()
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    BY_NAME.keys().copied()
}

impl Builtin {
    pub fn call<'a>(
        &self,
        evaluator: &mut Evaluator<'a>,
        arguments: &[Val<'a>],
    ) -> Option<Val<'a>> {
        evaluator.budget.spend(1)?;
        (self.run)(&mut Call {
            evaluator,
            arguments,
        })
    }

    pub fn takes(&self, count: usize) -> bool {
        let required = self
            .parameters
            .iter()
            .filter(|name| !name.ends_with('?'))
            .count();
        count >= required
            && (count <= self.parameters.len()
                || self.parameters.iter().any(|name| name.ends_with('*')))
    }

    pub fn takes_function(&self) -> bool {
        self.parameters.contains(&"precedes?")
    }

    fn parameter_names(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.parameters
            .iter()
            .map(|name| name.trim_end_matches(['?', '*']))
    }

    fn takes_named(&self, names: &[Box<str>]) -> bool {
        let given = |parameter: &str| names.iter().any(|name| **name == *parameter);
        names
            .iter()
            .all(|name| self.parameter_names().any(|parameter| **name == *parameter))
            && self
                .parameters
                .iter()
                .zip(self.parameter_names())
                .all(|(full, name)| full.ends_with('?') || given(name))
    }
}

impl fmt::Debug for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.name, self.parameters.join(", "))
    }
}

/// Picks the overload that fits, and puts named arguments in its order.
pub(crate) fn select<T>(
    overloads: &'static [Builtin],
    names: &[Box<str>],
    values: Vec<T>,
    null: fn() -> T,
) -> Option<(&'static Builtin, Vec<T>)> {
    if names.is_empty() {
        return Some((
            overloads
                .iter()
                .find(|builtin| builtin.takes(values.len()))?,
            values,
        ));
    }
    let builtin = overloads
        .iter()
        .find(|builtin| builtin.takes_named(names))?;
    let mut arranged = arrange(builtin.parameter_names(), names, values)?;
    while arranged.pop_if(|last| last.is_none()).is_some() {}
    Some((
        builtin,
        arranged
            .into_iter()
            .map(|value| value.unwrap_or_else(null))
            .collect(),
    ))
}

/// Puts named arguments in the order of the parameters. `None` for an unknown or repeated name.
pub(crate) fn arrange<'p, T>(
    parameters: impl Iterator<Item = &'p str> + Clone,
    names: &[Box<str>],
    values: Vec<T>,
) -> Option<Vec<Option<T>>> {
    let mut arranged: Vec<Option<T>> = parameters.clone().map(|_| None).collect();
    for (name, value) in names.iter().zip(values) {
        let position = parameters
            .clone()
            .position(|parameter| *parameter == **name)?;
        if arranged[position].replace(value).is_some() {
            return None;
        }
    }
    Some(arranged)
}

/// What the built-ins keep during one evaluation.
pub(crate) struct Resources {
    now_ms: i64,
    random: fastrand::Rng,
    patterns: regex::Compiled,
}

impl Resources {
    pub fn new(environment: Environment) -> Self {
        Self {
            now_ms: environment.now_ms,
            random: fastrand::Rng::with_seed(environment.seed),
            patterns: regex::Compiled::default(),
        }
    }
}
