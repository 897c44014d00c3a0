//! Values as JSON and as FEEL text.

use std::borrow::Cow;

use super::{Range, RangeForm, Text, Val};
use crate::limits::Budget;
use crate::number::Number;
use crate::temporal::Notation;

/// A whole number from JSON keeps all its digits, so that long identifiers stay distinct.
pub(super) fn plain_number(number: Number, source: Option<&str>) -> Cow<'_, str> {
    match source {
        Some(source) if !source.contains(['.', 'e', 'E']) && source != "-0" => source.into(),
        _ => number.to_string().into(),
    }
}

impl Val<'_> {
    pub fn to_json(&self) -> String {
        let mut out = Vec::with_capacity(self.size() + 2);
        self.write_json(&mut out);
        String::from_utf8(out).expect("only whole strings were written")
    }

    fn write_json(&self, out: &mut Vec<u8>) {
        let mut verbatim = |text: &str| out.extend_from_slice(text.as_bytes());
        match self {
            Self::Null | Self::Closure(_) | Self::Builtin(_) => verbatim("null"),
            Self::Bool(truth) => verbatim(if *truth { "true" } else { "false" }),
            Self::Number(_, Some(json)) => verbatim(json),
            Self::Number(number, None) => verbatim(&number.to_string()),
            Self::List(list) if let Some(json) = list.json => verbatim(json),
            Self::Context(context) if let Some(json) = context.json => verbatim(json),
            Self::String(text) => write_string(text, out),
            Self::Temporal(temporal) => quote(&temporal.display(Notation::Iso).to_string(), out),
            Self::Range(_) => quote(&self.to_feel(&Budget::new()).unwrap_or_default(), out),
            Self::List(list) => {
                out.push(b'[');
                for (index, item) in list.parts.get().into_iter().flatten().enumerate() {
                    out.extend((index > 0).then_some(b','));
                    item.write_json(out);
                }
                out.push(b']');
            }
            Self::Context(context) => {
                out.push(b'{');
                for (index, (key, value)) in context.parts.get().into_iter().flatten().enumerate() {
                    out.extend((index > 0).then_some(b','));
                    write_string(key, out);
                    out.push(b':');
                    value.write_json(out);
                }
                out.push(b'}');
            }
        }
    }

    /// The text that `string()` gives for anything but a string.
    pub fn to_feel(&self, budget: &Budget) -> Option<String> {
        let mut out = String::new();
        self.write_feel(&mut out, budget)?;
        Some(out)
    }

    fn write_feel(&self, out: &mut String, budget: &Budget) -> Option<()> {
        budget.spend(1)?;
        budget.allow_size(out.len())?;
        match self {
            Self::Null | Self::Bool(_) | Self::String(_) => out.push_str(&self.to_json()),
            Self::Number(number, source) => out.push_str(&plain_number(*number, *source)),
            Self::Temporal(temporal) => out.push_str(&temporal.display(Notation::Feel).to_string()),
            Self::Closure(_) | Self::Builtin(_) => out.push_str("function"),
            Self::Range(range) => write_range(range, out, budget)?,
            Self::List(list) => {
                out.push('[');
                for (index, item) in list.items(budget)?.iter().enumerate() {
                    out.push_str(if index > 0 { ", " } else { "" });
                    item.write_feel(out, budget)?;
                }
                out.push(']');
            }
            Self::Context(context) => {
                out.push('{');
                for (index, (key, value)) in context.entries(budget)?.iter().enumerate() {
                    out.extend([if index > 0 { ", " } else { "" }, key, ": "]);
                    value.write_feel(out, budget)?;
                }
                out.push('}');
            }
        }
        Some(())
    }
}

fn write_range(range: &Range<'_>, out: &mut String, budget: &Budget) -> Option<()> {
    let (opening, operand) = match range.form {
        RangeForm::Interval => (if range.start_included { "[" } else { "(" }, &range.start),
        RangeForm::Below => (if range.end_included { "<= " } else { "< " }, &range.end),
        RangeForm::Above => (
            if range.start_included { ">= " } else { "> " },
            &range.start,
        ),
        RangeForm::Equal => ("= ", &range.start),
        RangeForm::Unequal => ("!= ", &range.start),
    };
    out.push_str(opening);
    operand.write_feel(out, budget)?;
    if range.form == RangeForm::Interval {
        out.push_str("..");
        range.end.write_feel(out, budget)?;
        out.push(if range.end_included { ']' } else { ')' });
    }
    Some(())
}

fn write_string(text: &Text<'_>, out: &mut Vec<u8>) {
    match text {
        Text::Escaped(escaped) => out.extend_from_slice(escaped.json.as_bytes()),
        _ => quote(text, out),
    }
}

fn quote(text: &str, out: &mut Vec<u8>) {
    serde_json::to_writer(out, text).expect("writing to memory succeeds");
}
