//! Functions of strings. Positions and lengths count Unicode code points.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{Builtin, Call, define};
use crate::operators::offset_of;
use crate::value::Val;

pub(super) const TABLE: &[Builtin] = &[
    define("string length", &["string"], |call| {
        Some((call.text(0)?.chars().count() as i64).into())
    }),
    define(
        "substring",
        &["string", "start position", "length?"],
        substring,
    ),
    define("substring before", &["string", "match"], |call| {
        call.string(around_match(call)?.0)
    }),
    define("substring after", &["string", "match"], |call| {
        call.string(around_match(call)?.1)
    }),
    define("upper case", &["string"], |call| {
        call.string(&call.text(0)?.to_uppercase())
    }),
    define("lower case", &["string"], |call| {
        call.string(&call.text(0)?.to_lowercase())
    }),
    define("contains", &["string", "match"], |call| {
        Some(call.text(0)?.contains(call.text(1)?).into())
    }),
    define("starts with", &["string", "match"], |call| {
        Some(call.text(0)?.starts_with(call.text(1)?).into())
    }),
    define("ends with", &["string", "match"], |call| {
        Some(call.text(0)?.ends_with(call.text(1)?).into())
    }),
    define("trim", &["string"], |call| {
        call.string(call.text(0)?.trim())
    }),
    define("is blank", &["string"], |call| {
        Some(call.text(0)?.trim().is_empty().into())
    }),
    define("string join", &["list", "delimiter?"], join),
    define(
        "string join",
        &["list", "delimiter", "prefix", "suffix"],
        join,
    ),
    define("to base64", &["value"], |call| {
        call.string(&STANDARD.encode(call.text(0)?))
    }),
    define("from base64", &["value"], |call| {
        call.string(str::from_utf8(&STANDARD.decode(call.text(0)?).ok()?).ok()?)
    }),
    define("uuid", &[], uuid),
];

fn substring<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let (text, position) = (call.text(0)?, call.integer(1)?);
    let byte_at = |text: &str, count: usize| {
        text.len() - text.chars().skip(count).map(char::len_utf8).sum::<usize>()
    };
    let rest = match offset_of(position, text.chars().count()) {
        Some(start) => &text[byte_at(text, start)..],
        None if position > 0 => "",
        None => return None,
    };
    let length = if call.has(2) {
        call.integer(2)?.try_into().ok()?
    } else {
        rest.len()
    };
    call.string(&rest[..byte_at(rest, length)])
}

fn around_match<'c>(call: &Call<'_, 'c>) -> Option<(&'c str, &'c str)> {
    Some(call.text(0)?.split_once(call.text(1)?).unwrap_or_default())
}

fn join<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let delimiter = call.optional_text(1)?;
    let mut joined = call.optional_text(2)?.to_owned();
    for (index, item) in call
        .items(0)?
        .iter()
        .filter(|item| !item.is_null())
        .enumerate()
    {
        let Val::String(text) = item else { return None };
        call.budget().spend_bytes(delimiter.len() + text.len())?;
        joined.extend([if index > 0 { delimiter } else { "" }, text]);
        call.budget().allow_size(joined.len())?;
    }
    call.string(&(joined + call.optional_text(3)?))
}

/// Version 4, from the seed of the evaluation.
fn uuid<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let bits = call.evaluator.resources.random.u128(..) & !(0xf << 76 | 0x3 << 62)
        | (0x4 << 76 | 0x2 << 62);
    let hex = format!("{bits:032x}");
    call.string(
        &[
            &hex[..8],
            &hex[8..12],
            &hex[12..16],
            &hex[16..20],
            &hex[20..],
        ]
        .join("-"),
    )
}
