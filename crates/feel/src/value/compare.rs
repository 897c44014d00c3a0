//! Equality and order. `None` means that the values cannot be compared.

use std::cmp::Ordering;
use std::rc::Rc;

use super::Val;
use crate::limits::Budget;

impl Val<'_> {
    pub fn compare(&self, other: &Self, budget: &Budget) -> Option<Ordering> {
        match (self, other) {
            (Self::Number(left, _), Self::Number(right, _)) => Some(left.cmp(right)),
            (Self::String(left), Self::String(right)) => {
                budget.spend_bytes(left.len().min(right.len()))?;
                Some(str::cmp(left, right))
            }
            (Self::Temporal(left), Self::Temporal(right)) => left.compare(right),
            _ => None,
        }
    }

    pub fn equals(&self, other: &Self, budget: &Budget) -> Option<bool> {
        Some(match (self, other) {
            (Self::Null, _) | (_, Self::Null) => self.is_null() && other.is_null(),
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::Number(left, _), Self::Number(right, _)) => left == right,
            (Self::List(left), Self::List(right)) => {
                let (left, right) = (left.items(budget)?, right.items(budget)?);
                left.len() == right.len()
                    && left
                        .iter()
                        .zip(right)
                        .all(|(left, right)| left.same(right, budget))
            }
            (Self::Context(left), Self::Context(right)) => {
                let (left, right) = (left.entries(budget)?, right.entries(budget)?);
                left.len() == right.len()
                    && left.iter().all(|(key, value)| {
                        budget.spend_bytes(key.len()).is_some()
                            && right
                                .get(key)
                                .is_some_and(|other| value.same(other, budget))
                    })
            }
            (Self::Range(left), Self::Range(right)) => {
                (left.form, left.start_included, left.end_included)
                    == (right.form, right.start_included, right.end_included)
                    && left.start.same(&right.start, budget)
                    && left.end.same(&right.end, budget)
            }
            (Self::Closure(left), Self::Closure(right)) => Rc::ptr_eq(left, right),
            (Self::Builtin(left), Self::Builtin(right)) => std::ptr::eq(*left, *right),
            _ => self.compare(other, budget)?.is_eq(),
        })
    }

    /// Equality among items, where values of different types simply differ.
    pub fn same(&self, other: &Self, budget: &Budget) -> bool {
        budget.spend(1).is_some() && self.equals(other, budget) == Some(true)
    }
}
