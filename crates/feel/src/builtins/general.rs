//! Logic, missing values and conversions.

use super::{Builtin, Call, define};
use crate::EvalError;
use crate::limits::Budget;
use crate::number::Number;
use crate::value::{Entries, Text, Val};

pub(super) const TABLE: &[Builtin] = &[
    define("not", &["negand"], |call| {
        Some((!call.single(0)?.as_bool()?).into())
    }),
    define("is", &["value1?", "value2?"], is),
    define("is defined", &["value"], |call| Some(call.has(0).into())),
    define("get or else", &["value", "default"], |call| {
        call.value(usize::from(!call.has(0))).cloned()
    }),
    define("assert", &["value", "condition", "cause?"], assert),
    // The other arguments describe the value to a language model, and do not change it.
    define(
        "fromAi",
        &["value", "description?", "type?", "schema?", "options?"],
        |call| call.value(0).cloned(),
    ),
    define("string", &["from"], string),
    define(
        "number",
        &["from", "grouping separator?", "decimal separator?"],
        number,
    ),
    define("to json", &["value"], to_json),
    define("from json", &["value"], from_json),
];

/// Stricter than `=`: equal moments must have the same zone too.
fn is<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let [left, right] = [0, 1].map(|index| call.value(index).cloned().unwrap_or_default());
    let same_zone = match (&left, &right) {
        (Val::Temporal(left), Val::Temporal(right)) => left.time() == right.time(),
        _ => true,
    };
    Some((same_zone && left.same(&right, call.budget())).into())
}

fn assert<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    const LONGEST_CAUSE: usize = 1000;
    if call.value(1)?.is_true() {
        return call.value(0).cloned();
    }
    let cause = call.text(2).unwrap_or("the condition is not true");
    call.budget().fail(EvalError::AssertionFailed(
        cause.chars().take(LONGEST_CAUSE).collect(),
    ))
}

fn string<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    match call.value(0)? {
        Val::Null => None,
        text @ Val::String(_) => Some(text.clone()),
        other => call.string(&other.to_feel(call.budget())?),
    }
}

fn number<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let (text, grouping, point) = (
        call.text(0)?,
        call.optional_text(1)?,
        call.optional_text(2)?,
    );
    if !matches!(grouping, "" | " " | "," | ".") || !matches!(point, "" | "," | ".") {
        return None;
    }
    let plain = match (grouping, point) {
        ("", "") => return Number::parse(text).map(Val::from),
        _ if grouping == point => return None,
        (_, "") => text.replace(grouping, ""),
        _ => text.replace(grouping, "").replace(point, "."),
    };
    Number::parse(&plain).map(Val::from)
}

fn to_json<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    // Every few bytes may be another value to print.
    call.budget().spend(call.value(0)?.size() / 8)?;
    call.string(&call.value(0)?.to_json())
}

fn from_json<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let checked: &serde_json::value::RawValue = serde_json::from_str(call.text(0)?).ok()?;
    detach(&Val::from_json(checked.get()), call.budget())
}

/// Copies a JSON value, so that it outlives its text.
fn detach<'a>(value: &Val<'_>, budget: &Budget) -> Option<Val<'a>> {
    match value {
        Val::Bool(truth) => Some((*truth).into()),
        Val::Number(number, _) => Some((*number).into()),
        Val::String(text) => Val::string(text, budget),
        Val::List(list) => {
            let mut items = Vec::new();
            for item in list.items(budget)? {
                items.push(detach(item, budget)?);
            }
            Val::list(items, budget)
        }
        Val::Context(context) => {
            let mut entries = Entries::new();
            for (key, entry) in context.entries(budget)? {
                entries.insert(Text::Shared((**key).into()), detach(entry, budget)?);
            }
            Val::context(entries, budget)
        }
        _ => Some(Val::Null),
    }
}
