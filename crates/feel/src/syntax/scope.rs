//! Resolves names to slots while parsing. The evaluator pushes its locals in the same order.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use indexmap::IndexSet;

use super::ast::{Expr, Lookup, Slot};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Value,
    /// Known to be a function, so it hides a built-in of the same name.
    Function,
    /// The item of a filter, whose entries are in scope too.
    Item,
    /// The results of a `for` so far.
    Partial,
}

struct Local {
    name: Box<str>,
    role: Role,
    reads: usize,
}

#[derive(Default)]
pub(super) struct Scope {
    outer: IndexSet<String>,
    locals: Vec<Local>,
    positions: HashMap<Box<str>, Vec<usize>>,
    /// The items of the open filters, innermost first.
    items: Arc<[Slot]>,
    /// The first local and the captures of each open function.
    functions: Vec<(usize, BTreeSet<Slot>)>,
}

impl Scope {
    pub fn into_outer_names(self) -> Vec<String> {
        self.outer.into_iter().collect()
    }

    pub fn height(&self) -> usize {
        self.locals.len()
    }

    pub fn declare(&mut self, name: &str, role: Role) -> usize {
        let position = self.height();
        self.locals.push(Local {
            name: name.into(),
            role,
            reads: 0,
        });
        self.positions
            .entry(name.into())
            .or_default()
            .push(position);
        if role == Role::Item {
            self.items = [&[Slot::Local(position)], &*self.items].concat().into();
        }
        position
    }

    /// A local that the author named `partial` stays visible.
    pub fn declare_partial(&mut self) -> usize {
        let taken = self
            .role("partial")
            .is_some_and(|role| role != Role::Partial);
        self.declare(if taken { "" } else { "partial" }, Role::Partial)
    }

    /// Ends the locals from `height` up.
    pub fn truncate(&mut self, height: usize) {
        for local in self.locals.drain(height..) {
            self.positions.entry(local.name).or_default().pop();
            if local.role == Role::Item {
                self.items = self.items[1..].into();
            }
        }
    }

    pub fn reads(&self, position: usize) -> usize {
        self.locals[position].reads
    }

    pub fn is_local(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    pub fn is_function(&self, name: &str) -> bool {
        self.role(name) == Some(Role::Function)
    }

    fn role(&self, name: &str) -> Option<Role> {
        Some(self.locals[self.position(name)?].role)
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name)?.last().copied()
    }

    pub fn resolve(&mut self, name: &str) -> Expr {
        let position = self.position(name);
        let variable = match position {
            Some(position) => {
                self.locals[position].reads += 1;
                Slot::Local(position)
            }
            None => Slot::Outer(self.outer.insert_full(name.to_owned()).0),
        };
        let items = self.items.clone();
        let nearer = items.partition_point(|item| *item >= variable);
        self.capture(items[..nearer].iter().copied().chain([variable]));
        if nearer == 0 {
            return Expr::Variable(variable);
        }
        Expr::EntryOrVariable(Box::new(Lookup {
            name: name.into(),
            items,
            nearer,
            variable,
        }))
    }

    fn capture(&mut self, slots: impl Iterator<Item = Slot>) {
        if let Some((base, captures)) = self.functions.last_mut() {
            captures.extend(slots.filter(|slot| *slot < Slot::Local(*base)));
        }
    }

    pub fn open_function(&mut self) {
        self.functions.push((self.height(), BTreeSet::new()));
    }

    /// The function's first local and its captures.
    pub fn close_function(&mut self) -> (usize, Vec<Slot>) {
        let (base, captures) = self.functions.pop().expect("a function is open");
        self.truncate(base);
        self.capture(captures.iter().copied());
        (base, captures.into_iter().collect())
    }
}
