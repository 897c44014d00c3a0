//! Lists and contexts. Those from JSON stay text until they are looked into, one level at a time.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use indexmap::IndexMap;

use super::{Text, Val, depth_around, json};
use crate::limits::Budget;

/// A few lookups are faster by scanning the text than by building an index.
const SCANS_BEFORE_INDEXING: u8 = 4;

pub(crate) type Entries<'a> = IndexMap<Text<'a>, Val<'a>>;
pub(crate) type List<'a> = Collection<'a, Vec<Val<'a>>>;
pub(crate) type Context<'a> = Collection<'a, Entries<'a>>;

pub(crate) struct Collection<'a, T> {
    pub(super) json: Option<&'a str>,
    /// Always set when there is no `json`.
    pub(super) parts: OnceCell<T>,
    pub(super) size: usize,
    pub(super) depth: usize,
    scans: Cell<u8>,
}

impl<'a, T> Collection<'a, T> {
    pub(super) fn unread(json: &'a str) -> Rc<Self> {
        Rc::new(Self {
            json: Some(json),
            parts: OnceCell::new(),
            size: json.len(),
            depth: 1,
            scans: Cell::new(0),
        })
    }

    fn built(parts: T, size: usize, depth: usize) -> Rc<Self> {
        Rc::new(Self {
            json: None,
            parts: parts.into(),
            size,
            depth,
            scans: Cell::new(0),
        })
    }

    fn read(&self, parse: impl FnOnce(&'a str) -> Option<T>) -> Option<&T> {
        if let Some(parts) = self.parts.get() {
            return Some(parts);
        }
        let parts = parse(self.json?)?;
        Some(self.parts.get_or_init(|| parts))
    }
}

impl<'a> List<'a> {
    pub fn items(&self, budget: &Budget) -> Option<&[Val<'a>]> {
        self.read(|json| json::read_items(json, budget))
            .map(Vec::as_slice)
    }
}

impl<'a> Context<'a> {
    pub fn entries(&self, budget: &Budget) -> Option<&Entries<'a>> {
        self.read(|json| json::read_entries(json, budget))
    }

    pub fn get(&self, key: &str, budget: &Budget) -> Option<Val<'a>> {
        budget.spend_bytes(key.len())?;
        match self.json {
            Some(json)
                if self.parts.get().is_none() && self.scans.get() < SCANS_BEFORE_INDEXING =>
            {
                self.scans.update(|scans| scans + 1);
                json::find_entry(json, key, budget)
            }
            _ => self.entries(budget)?.get(key).cloned(),
        }
    }
}

impl<'a> Val<'a> {
    pub fn list(items: Vec<Self>, budget: &Budget) -> Option<Self> {
        budget.spend(items.len())?;
        let size = items.iter().map(|item| item.size() + 1).sum::<usize>() + 1;
        budget.allow_size(size)?;
        let depth = depth_around(&items, budget)?;
        Some(Self::List(List::built(items, size, depth)))
    }

    pub fn context(entries: Entries<'a>, budget: &Budget) -> Option<Self> {
        let keys: usize = entries.keys().map(|key| key.len()).sum();
        // An entry takes the memory of about three list items.
        budget.spend(3 * entries.len())?;
        budget.spend_bytes(keys)?;
        let size = keys
            + entries
                .values()
                .map(|value| value.size() + 4)
                .sum::<usize>()
            + 1;
        budget.allow_size(size)?;
        let depth = depth_around(entries.values(), budget)?;
        Some(Self::Context(Context::built(entries, size, depth)))
    }
}
