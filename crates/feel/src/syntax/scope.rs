//! Resolves names to slots while parsing. The evaluator pushes its locals in the same order.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexSet;

use super::ast::{Expr, Lookup, Slot};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Value,
    /// Known to be a function, so it hides a built-in of the same name.
    Function,
    /// The item of a filter, whose entries are in scope too.
    Item,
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
    items: Vec<usize>,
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
        self.items.extend((role == Role::Item).then_some(position));
        position
    }

    /// Ends the locals from `height` up.
    pub fn truncate(&mut self, height: usize) {
        for local in self.locals.drain(height..) {
            self.positions.entry(local.name).or_default().pop();
        }
        self.items.retain(|position| *position < height);
    }

    pub fn reads(&self, position: usize) -> usize {
        self.locals[position].reads
    }

    pub fn is_local(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    pub fn is_function(&self, name: &str) -> bool {
        self.position(name)
            .is_some_and(|position| self.locals[position].role == Role::Function)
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
        let nearer = self
            .items
            .iter()
            .rev()
            .take_while(|item| Some(**item) >= position);
        let items: Vec<Slot> = nearer.map(|item| Slot::Local(*item)).collect();
        self.capture(items.iter().copied().chain([variable]));
        if items.is_empty() {
            return Expr::Variable(variable);
        }
        Expr::EntryOrVariable(Box::new(Lookup {
            name: name.into(),
            items,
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
