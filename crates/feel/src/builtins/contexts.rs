//! Functions of contexts.

use super::{Builtin, Call, define};
use crate::value::{Entries, Text, Val};

pub(super) const TABLE: &[Builtin] = &[
    define("get value", &["m", "key"], get_value),
    define("get value", &["context", "key"], get_value),
    define("get value", &["context", "keys"], get_value),
    define("get entries", &["m"], get_entries),
    define("get entries", &["context"], get_entries),
    define("context", &["entries"], from_entries),
    define("context put", &["context", "keys", "value"], put),
    define("context put", &["context", "key", "value"], |call| {
        call.text(1).and_then(|_| put(call))
    }),
    define("context merge", &["contexts*"], merge),
    // Earlier names of the last two.
    define("put", &["context", "key", "value"], put),
    define("put all", &["contexts*"], merge),
];

fn get_value<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let path = call.items(1).filter(|path| !path.is_empty())?;
    path.iter()
        .try_fold(call.single(0)?.clone(), |value, key| match (value, key) {
            (Val::Context(context), Val::String(key)) => context.get(key, call.budget()),
            _ => None,
        })
}

fn get_entries<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    call.try_list(call.entries(call.single(0)?)?.iter().map(|(key, value)| {
        let pair = [
            (Text::Borrowed("key"), Val::String(key.clone())),
            (Text::Borrowed("value"), value.clone()),
        ];
        Val::context(pair.into(), call.budget())
    }))
}

fn from_entries<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let mut entries = Entries::new();
    for pair in call.items(0)? {
        let pair = call.entries(pair)?;
        let Val::String(key) = pair.get("key")? else {
            return None;
        };
        call.budget().spend_bytes(key.len())?;
        if entries
            .insert(key.clone(), pair.get("value")?.clone())
            .is_some()
        {
            return None;
        }
    }
    Val::context(entries, call.budget())
}

/// Contexts that are missing along the path are created.
fn put<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let path = call.items(1).filter(|path| !path.is_empty())?;
    call.budget().allow_depth(path.len())?;
    let mut levels = Vec::new();
    let mut current = call.single(0);
    for key in path {
        let Val::String(key) = key else { return None };
        call.budget().spend_bytes(key.len())?;
        let entries = match current {
            Some(context) => Some(call.entries(context)?),
            None => None,
        };
        levels.push((key, entries.cloned().unwrap_or_default()));
        current = entries.and_then(|entries| entries.get(key));
    }
    levels
        .into_iter()
        .rev()
        .try_fold(call.value(2)?.clone(), |value, (key, mut entries)| {
            entries.insert(key.clone(), value);
            Val::context(entries, call.budget())
        })
}

fn merge<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let mut merged = Entries::new();
    for context in call.spread()? {
        merged.extend(
            call.entries(context)?
                .iter()
                .map(|(key, value)| (key.clone(), value.clone())),
        );
    }
    Val::context(merged, call.budget())
}
