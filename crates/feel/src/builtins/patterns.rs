//! Functions that take a regular expression.

use regex_automata::util::captures::Captures;

use super::regex::Regex;
use super::{Builtin, Call, define};
use crate::limits::Budget;
use crate::value::Val;

pub(super) const TABLE: &[Builtin] = &[
    define("matches", &["input", "pattern", "flags?"], matches),
    define(
        "replace",
        &["input", "pattern", "replacement", "flags?"],
        replace,
    ),
    define("split", &["string", "delimiter"], split),
    define("extract", &["string", "pattern"], extract),
];

/// The pattern is always the second argument.
fn regex<'r>(call: &'r mut Call<'_, '_>, flags: &str) -> Option<(&'r mut Regex, &'r Budget)> {
    let pattern = call.text(1)?;
    let budget = &call.evaluator.budget;
    Some((
        call.evaluator
            .resources
            .patterns
            .get(pattern, flags, budget)?,
        budget,
    ))
}

fn matches<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let (text, flags) = (call.text(0)?, call.optional_text(2)?);
    let (regex, budget) = regex(call, flags)?;
    regex.is_match(text, budget).map(Val::from)
}

fn replace<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let (text, replacement, flags) = (call.text(0)?, call.text(2)?, call.optional_text(3)?);
    let verbatim = flags.contains('q') || !replacement.contains(['$', '\\']);
    let (regex, budget) = regex(call, flags)?;
    let (mut result, mut copied) = (String::new(), 0);
    for span in regex.find_all(text, budget)? {
        result.push_str(text.get(copied..span.start)?);
        copied = span.end;
        if verbatim {
            result.push_str(replacement);
        } else {
            expand(
                replacement,
                text,
                &regex.groups(text, span, budget)?,
                &mut result,
                budget,
            )?;
        }
        budget.spend_bytes(replacement.len())?;
        budget.allow_size(result.len())?;
    }
    call.string(&(result + text.get(copied..)?))
}

/// `$1` is a group, and a backslash makes the next character plain.
fn expand(
    replacement: &str,
    text: &str,
    groups: &Captures,
    out: &mut String,
    budget: &Budget,
) -> Option<()> {
    let digit = |c: &char| c.to_digit(10).map(|digit| digit as usize);
    budget.spend(replacement.len() / 4)?;
    let mut chars = replacement.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\\' => out.push(chars.next()?),
            '$' => {
                let mut group = digit(&chars.next()?)?;
                while let Some(longer) = chars.peek().and_then(digit).map(|next| group * 10 + next)
                    && longer < groups.group_len()
                {
                    group = longer;
                    chars.next();
                }
                out.push_str(
                    groups
                        .get_group(group)
                        .map_or(Some(""), |span| text.get(span.range()))?,
                );
                budget.allow_size(out.len())?;
            }
            _ => out.push(c),
        }
    }
    Some(())
}

fn split<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let (text, delimiter) = (call.text(0)?, call.text(1)?);
    if !delimiter.is_empty() && !delimiter.contains(regex_syntax::is_meta_character) {
        return call.try_list(text.split(delimiter).map(|piece| call.string(piece)));
    }
    let (regex, budget) = regex(call, "")?;
    let mut cuts = regex.find_all(text, budget)?;
    // An empty delimiter cuts between characters, but not at the ends.
    cuts.retain(|cut| cut.end > 0 && cut.start < text.len());
    let starts = std::iter::once(0).chain(cuts.iter().map(|cut| cut.end));
    let ends = cuts.iter().map(|cut| cut.start).chain([text.len()]);
    call.try_list(
        starts
            .zip(ends)
            .map(|(start, end)| call.string(text.get(start..end)?)),
    )
}

fn extract<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let text = call.text(0)?;
    let (regex, budget) = regex(call, "")?;
    let spans = regex.find_all(text, budget)?;
    call.try_list(
        spans
            .iter()
            .map(|span| call.string(text.get(span.range())?)),
    )
}
