//! Functions of lists.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Builtin, Call, define};
use crate::limits::Budget;
use crate::operators::{and, offset_of, or};
use crate::value::Val;

pub(super) const TABLE: &[Builtin] = &[
    define("count", &["list"], |call| {
        Some((length(call)? as i64).into())
    }),
    define("is empty", &["list"], |call| {
        Some((length(call)? == 0).into())
    }),
    define("list contains", &["list", "element"], |call| {
        Some(positions(call)?.next().is_some().into())
    }),
    define("index of", &["list", "match"], |call| {
        call.list(positions(call)?.map(Val::from))
    }),
    define("min", &["list*"], |call| extreme(call, Ordering::Less)),
    define("max", &["list*"], |call| extreme(call, Ordering::Greater)),
    define("all", &["list*"], |call| combine(call, and, true)),
    define("any", &["list*"], |call| combine(call, or, false)),
    define("and", &["list*"], |call| combine(call, and, true)),
    define("or", &["list*"], |call| combine(call, or, false)),
    define("sublist", &["list", "start position", "length?"], sublist),
    define("append", &["list", "items*"], |call| {
        call.list(call.items(0)?.iter().chain(&call.arguments[1..]).cloned())
    }),
    define("concatenate", &["lists*"], |call| {
        call.list(concatenated(call)?)
    }),
    define("insert before", &["list", "position", "newItem"], |call| {
        splice(call, 0, call.value(2))
    }),
    define("remove", &["list", "position"], |call| {
        splice(call, 1, None)
    }),
    define("list replace", &["list", "position", "newItem"], replace),
    define("list replace", &["list", "match", "newItem"], replace),
    define("reverse", &["list"], |call| {
        call.list(call.items(0)?.iter().rev().cloned())
    }),
    define("union", &["list*"], |call| {
        repeated(call, &concatenated(call)?, 1)
    }),
    define("distinct values", &["list"], |call| {
        repeated(call, call.items(0)?, 1)
    }),
    define("duplicate values", &["list"], |call| {
        repeated(call, call.items(0)?, 2)
    }),
    define("flatten", &["list"], flatten),
    define("partition", &["list", "size"], partition),
    define("sort", &["list", "precedes?"], sort),
];

fn length(call: &Call<'_, '_>) -> Option<usize> {
    Some(call.value(0)?.as_items(call.budget())?.len())
}

fn positions(call: &Call<'_, '_>) -> Option<impl Iterator<Item = i64>> {
    let (items, wanted) = (call.value(0)?.as_items(call.budget())?, call.value(1)?);
    Some(
        items
            .iter()
            .zip(1..)
            .filter(|(item, _)| item.same(wanted, call.budget()))
            .map(|(_, position)| position),
    )
}

fn extreme<'a>(call: &Call<'a, '_>, better: Ordering) -> Option<Val<'a>> {
    let items = call.spread()?;
    let pick = |best, item| {
        Some(if Val::compare(item, best, call.budget())? == better {
            item
        } else {
            best
        })
    };
    items.iter().try_fold(items.first()?, pick).cloned()
}

type Logic = fn(Option<bool>, Option<bool>) -> Option<bool>;

fn combine<'a>(call: &Call<'a, '_>, logic: Logic, of_none: bool) -> Option<Val<'a>> {
    call.spread()?
        .iter()
        .map(Val::as_bool)
        .fold(Some(of_none), logic)
        .map(Val::from)
}

fn sublist<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let items = call.value(0)?.as_items(call.budget())?;
    let rest = &items[offset_of(call.integer(1)?, items.len())?..];
    let length = if call.has(2) {
        call.integer(2)?.try_into().ok()?
    } else {
        rest.len()
    };
    call.list(rest.iter().take(length).cloned())
}

fn concatenated<'a>(call: &Call<'a, '_>) -> Option<Vec<Val<'a>>> {
    let lists: Option<Vec<&[Val<'a>]>> = (0..call.arguments.len())
        .map(|index| call.items(index))
        .collect();
    Some(lists?.concat())
}

fn splice<'a>(call: &Call<'a, '_>, removed: usize, inserted: Option<&Val<'a>>) -> Option<Val<'a>> {
    let items = call.items(0)?;
    let (before, after) = items.split_at(offset_of(call.integer(1)?, items.len())?);
    call.list(
        before
            .iter()
            .chain(inserted)
            .chain(&after[removed..])
            .cloned(),
    )
}

fn replace<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let (matcher, new) = (call.value(1)?, call.value(2)?);
    if matcher.type_name() != "function" {
        return splice(call, 1, Some(new));
    }
    let mut items = call.items(0)?.to_vec();
    for item in &mut items {
        if call
            .evaluator
            .invoke(matcher, &[], vec![item.clone(), new.clone()])?
            .as_bool()?
        {
            *item = new.clone();
        }
    }
    call.list(items)
}

/// The values that occur at least `times` times, each once, in the order they first appear.
fn repeated<'a>(call: &Call<'a, '_>, items: &[Val<'a>], times: usize) -> Option<Val<'a>> {
    let mut counts: Vec<(&Val<'a>, usize)> = Vec::new();
    let mut by_fingerprint: HashMap<u64, Vec<usize>> = HashMap::new();
    for item in items {
        let candidates = by_fingerprint
            .entry(fingerprint(item, call.budget())?)
            .or_default();
        match candidates
            .iter()
            .find(|index| counts[**index].0.same(item, call.budget()))
        {
            Some(index) => counts[*index].1 += 1,
            None => {
                candidates.push(counts.len());
                counts.push((item, 1));
            }
        }
    }
    call.list(
        counts
            .into_iter()
            .filter(|(_, count)| *count >= times)
            .map(|(item, _)| item.clone()),
    )
}

/// The same for equal values.
fn fingerprint(value: &Val<'_>, budget: &Budget) -> Option<u64> {
    budget.spend(2)?;
    let mut hasher = DefaultHasher::new();
    match value {
        Val::Bool(truth) => truth.hash(&mut hasher),
        Val::Number(number, _) => number.hash(&mut hasher),
        Val::Temporal(temporal) => temporal.position().hash(&mut hasher),
        Val::String(text) => {
            budget.spend_bytes(text.len())?;
            text.hash(&mut hasher);
        }
        Val::List(list) => {
            for item in list.items(budget)? {
                fingerprint(item, budget)?.hash(&mut hasher);
            }
        }
        Val::Context(context) => {
            // A sum, because the order of the entries does not matter.
            let mut sum = 0u64;
            for entry in context.entries(budget)?.values() {
                sum = sum.wrapping_add(fingerprint(entry, budget)?);
            }
            sum.hash(&mut hasher);
        }
        _ => {}
    }
    Some(hasher.finish())
}

fn flatten<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let mut flat = Vec::new();
    let mut open = vec![call.items(0)?.iter()];
    while let Some(items) = open.last_mut() {
        call.budget().spend(1)?;
        match items.next() {
            Some(Val::List(list)) => open.push(list.items(call.budget())?.iter()),
            Some(item) => flat.push(item.clone()),
            None => open.truncate(open.len() - 1),
        }
    }
    call.list(flat)
}

fn partition<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let size = usize::try_from(call.integer(1)?)
        .ok()
        .filter(|size| *size > 0)?;
    call.try_list(
        call.items(0)?
            .chunks(size)
            .map(|chunk| call.list(chunk.iter().cloned())),
    )
}

/// A stable merge sort. The standard library's may panic when `precedes` is no true order.
fn sort<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let function = call.value(1);
    let mut items: Vec<&Val<'a>> = call.items(0)?.iter().collect();
    let mut precedes = |left: &Val<'a>, right: &Val<'a>| match function {
        Some(function) => call
            .evaluator
            .invoke(function, &[], vec![left.clone(), right.clone()])?
            .as_bool(),
        None => call
            .budget()
            .spend(1)
            .and_then(|()| left.compare(right, call.budget()))
            .map(Ordering::is_lt),
    };
    let mut width = 1;
    while width < items.len() {
        let mut merged = Vec::with_capacity(items.len());
        for pair in items.chunks(2 * width) {
            let (mut left, mut right) = pair.split_at(width.min(pair.len()));
            while let ([first, ..], [second, ..]) = (left, right) {
                let side = if precedes(second, first)? {
                    &mut right
                } else {
                    &mut left
                };
                merged.extend(side.split_off_first());
            }
            merged.extend(left.iter().chain(right));
        }
        items = merged;
        width *= 2;
    }
    call.list(items.into_iter().cloned())
}
