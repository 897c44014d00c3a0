//! `for`, `some` and `every`.

use jiff::Span;
use jiff::civil::Date;

use super::Evaluator;
use crate::limits::Budget;
use crate::syntax::{Domain, Loop, LoopKind};
use crate::temporal::Temporal;
use crate::value::Val;

/// What an iterator has yet to visit.
enum Cursor<'a> {
    Items(Val<'a>, usize),
    Integers(Counter),
    /// Counts days from a date.
    Dates(Date, Counter),
}

/// Counts up or down, through `last`.
struct Counter {
    next: Option<i64>,
    last: i64,
}

impl Counter {
    fn next(&mut self) -> Option<i64> {
        let current = self.next?;
        self.next = (current != self.last).then(|| current + self.last.cmp(&current) as i64);
        Some(current)
    }
}

impl<'a> Cursor<'a> {
    fn between(first: &Val<'a>, last: &Val<'a>) -> Option<Self> {
        if let (Val::Temporal(Temporal::Date(first)), Val::Temporal(Temporal::Date(last))) =
            (first, last)
        {
            let days = last.duration_since(*first).as_hours() / 24;
            return Some(Self::Dates(
                *first,
                Counter {
                    next: Some(0),
                    last: days,
                },
            ));
        }
        Some(Self::Integers(Counter {
            next: Some(first.as_number()?.as_i64()?),
            last: last.as_number()?.as_i64()?,
        }))
    }

    fn next(&mut self, budget: &Budget) -> Option<Val<'a>> {
        match self {
            Self::Items(list, index) => {
                *index += 1;
                list.as_items(budget)?.get(*index - 1).cloned()
            }
            Self::Integers(counter) => counter.next().map(Val::from),
            Self::Dates(first, counter) => {
                let days = Span::new().try_days(counter.next()?).ok()?;
                Some(Temporal::Date(first.checked_add(days).ok()?).into())
            }
        }
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn iterate(&mut self, iteration: &'a Loop) -> Option<Val<'a>> {
        let base = self.locals.len();
        let mut cursors = vec![self.open(&iteration.domains[0])?];
        let mut results = Vec::new();
        while self.advance(&mut cursors, &iteration.domains, base)? {
            match iteration.kind {
                LoopKind::For => {
                    self.push_partial(iteration, &results)?;
                    results.push(self.eval(&iteration.body));
                }
                LoopKind::Some if self.truth(&iteration.body) == Some(true) => {
                    return Some(Val::Bool(true));
                }
                LoopKind::Every if self.truth(&iteration.body) != Some(true) => {
                    return Some(Val::Bool(false));
                }
                LoopKind::Some | LoopKind::Every => {}
            }
        }
        match iteration.kind {
            LoopKind::For => Val::list(results, &self.budget),
            kind => Some(Val::Bool(kind == LoopKind::Every)),
        }
    }

    fn push_partial(&mut self, iteration: &Loop, results: &[Val<'a>]) -> Option<()> {
        let partial = if iteration.reads_partial {
            Val::list(results.to_vec(), &self.budget)?
        } else {
            Val::Null
        };
        self.locals.push(partial);
        Some(())
    }

    /// Binds the next combination of items, if there is one. The last iterator moves fastest.
    fn advance(
        &mut self,
        cursors: &mut Vec<Cursor<'a>>,
        domains: &'a [Domain],
        base: usize,
    ) -> Option<bool> {
        while let Some(cursor) = cursors.last_mut() {
            self.budget.spend(1)?;
            let Some(item) = cursor.next(&self.budget) else {
                cursors.pop();
                continue;
            };
            self.locals.truncate(base + cursors.len() - 1);
            self.locals.push(item);
            match domains.get(cursors.len()) {
                Some(domain) => cursors.push(self.open(domain)?),
                None => return Some(true),
            }
        }
        Some(false)
    }

    fn open(&mut self, domain: &'a Domain) -> Option<Cursor<'a>> {
        match domain {
            Domain::FromTo(first, last) => Cursor::between(&self.eval(first), &self.eval(last)),
            Domain::Items(list) => match self.eval(list) {
                Val::Null | Val::Range(_) => None,
                list => Some(Cursor::Items(list, 0)),
            },
        }
    }
}
