//! The arguments of a built-in, read by type. Reading one pays for a pass over it.

use crate::eval::Evaluator;
use crate::limits::Budget;
use crate::number::Number;
use crate::temporal::Temporal;
use crate::value::{Entries, Val};

pub(super) struct Call<'a, 'c> {
    pub evaluator: &'c mut Evaluator<'a>,
    pub arguments: &'c [Val<'a>],
}

impl<'a, 'c> Call<'a, 'c> {
    pub fn budget(&self) -> &Budget {
        &self.evaluator.budget
    }

    /// An optional argument that is null counts as left out.
    pub fn has(&self, index: usize) -> bool {
        self.arguments
            .get(index)
            .is_some_and(|value| !value.is_null())
    }

    pub fn value(&self, index: usize) -> Option<&'c Val<'a>> {
        self.arguments.get(index)
    }

    /// A list of one stands for its item.
    pub fn single(&self, index: usize) -> Option<&'c Val<'a>> {
        Some(self.value(index)?.unwrapped(self.budget()))
    }

    pub fn number(&self, index: usize) -> Option<Number> {
        self.single(index)?.as_number()
    }

    /// A number without its fraction.
    pub fn integer(&self, index: usize) -> Option<i64> {
        self.number(index)?.truncate()?.try_into().ok()
    }

    pub fn text(&self, index: usize) -> Option<&'c str> {
        let Val::String(text) = self.single(index)? else {
            return None;
        };
        self.budget().spend_bytes(text.len())?;
        Some(text)
    }

    pub fn optional_text(&self, index: usize) -> Option<&'c str> {
        if self.has(index) {
            self.text(index)
        } else {
            Some("")
        }
    }

    pub fn temporal(&self, index: usize) -> Option<&'c Temporal> {
        if let Val::Temporal(temporal) = self.single(index)? {
            Some(temporal)
        } else {
            None
        }
    }

    pub fn items(&self, index: usize) -> Option<&'c [Val<'a>]> {
        let items = self.value(index)?.as_items(self.budget())?;
        self.budget().spend(items.len())?;
        Some(items)
    }

    /// The items of the only argument, or else all the arguments.
    pub fn spread(&self) -> Option<&'c [Val<'a>]> {
        if self.arguments.len() == 1 {
            self.items(0)
        } else {
            Some(self.arguments)
        }
    }

    pub fn entries(&self, value: &'c Val<'a>) -> Option<&'c Entries<'a>> {
        let Val::Context(context) = value else {
            return None;
        };
        let entries = context.entries(self.budget())?;
        self.budget().spend(entries.len())?;
        self.budget()
            .spend_bytes(entries.keys().map(|key| key.len()).sum())?;
        Some(entries)
    }

    pub fn string(&self, text: &str) -> Option<Val<'a>> {
        Val::string(text, self.budget())
    }

    pub fn list(&self, items: impl IntoIterator<Item = Val<'a>>) -> Option<Val<'a>> {
        self.try_list(items.into_iter().map(Some))
    }

    /// Stops at the first failure.
    pub fn try_list(&self, items: impl Iterator<Item = Option<Val<'a>>>) -> Option<Val<'a>> {
        let affordable = items
            .enumerate()
            .map(|(count, item)| self.budget().afford(count).and(item));
        Val::list(affordable.collect::<Option<_>>()?, self.budget())
    }
}
