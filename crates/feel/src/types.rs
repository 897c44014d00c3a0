//! The types of `instance of` and of function parameters.

use crate::limits::Budget;
use crate::value::Val;

/// The types without parameters, as [`Val::type_name`] spells them.
pub(crate) const SIMPLE_TYPES: &[&str] = &[
    "boolean",
    "number",
    "string",
    "date",
    "time",
    "date and time",
    "days and time duration",
    "years and months duration",
    "list",
    "context",
    "range",
    "function",
];

#[derive(Debug)]
pub(crate) enum Type {
    Any,
    Simple(&'static str),
    List(Box<Type>),
    Range(Box<Type>),
    Context(Vec<(Box<str>, Type)>),
    /// A function with this many parameters.
    Function(usize),
}

impl Type {
    pub fn has_instance(&self, value: &Val<'_>, budget: &Budget) -> bool {
        match self {
            Self::Simple(name) => value.type_name() == *name,
            _ => !value.is_null() && self.admits(value, budget),
        }
    }

    /// Null conforms to every type.
    fn admits(&self, value: &Val<'_>, budget: &Budget) -> bool {
        if budget.spend(1).is_none() {
            return false;
        }
        match (self, value) {
            (Self::Any, _) | (_, Val::Null) => true,
            (Self::Simple(name), _) => value.type_name() == *name,
            (Self::List(kind), Val::List(list)) => list
                .items(budget)
                .is_some_and(|items| items.iter().all(|item| kind.admits(item, budget))),
            (Self::Range(kind), Val::Range(range)) => {
                kind.admits(&range.start, budget) && kind.admits(&range.end, budget)
            }
            (Self::Context(entries), Val::Context(context)) => entries.iter().all(|(key, kind)| {
                context
                    .get(key, budget)
                    .is_some_and(|entry| kind.admits(&entry, budget))
            }),
            (Self::Function(count), Val::Closure(closure)) => {
                closure.function.parameters.len() == *count
            }
            (Self::Function(count), Val::Builtin(overloads)) => {
                overloads.iter().any(|builtin| builtin.takes(*count))
            }
            _ => false,
        }
    }

    /// Makes a value conform, by unwrapping or wrapping a list of one if need be.
    pub fn coerce<'a>(&self, value: Val<'a>, budget: &Budget) -> Option<Val<'a>> {
        if self.admits(&value, budget) {
            return Some(value);
        }
        let only = value.unwrapped(budget);
        if self.admits(only, budget) {
            return Some(only.clone());
        }
        Val::list(vec![value], budget).filter(|wrapped| self.admits(wrapped, budget))
    }
}
