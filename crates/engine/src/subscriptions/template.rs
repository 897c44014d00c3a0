//! JSON in whose strings `{{ … }}` holds FEEL. What an expression gives is never read as a template or as JSON text.

use indexmap::IndexMap;
use weirgate_api::Json;

use super::facts::{Facts, Formula, failed};
use crate::limits::{self, MAX_PAYLOAD_BYTES, cut};
use crate::rejection::{Code, Handled, Rejection};
use crate::tx::Tx;

#[derive(Debug)]
pub(crate) enum Template {
    Literal(Json),
    /// Each formula follows a piece of text, and the last piece follows them all.
    Text(Vec<(String, Formula)>, String),
    List(Vec<Self>),
    Object(Vec<(String, Self)>),
}

impl Template {
    pub fn of(json: &Json, of_records: bool) -> Result<Self, Rejection> {
        if let Ok(text) = json.parse::<String>() {
            return Self::of_text(&text, of_records);
        }
        let inner = |json| Self::of(json, of_records);
        if let Ok(items) = json.parse::<Vec<Json>>() {
            return items
                .iter()
                .map(inner)
                .collect::<Result<_, _>>()
                .map(Self::List);
        }
        let Ok(entries) = json.parse::<IndexMap<String, Json>>() else {
            return Ok(Self::Literal(json.clone()));
        };
        let entries = entries.iter().map(|(name, value)| {
            let value = Self::of(value, of_records).map_err(|error| error.within(name))?;
            Ok((name.clone(), value))
        });
        entries.collect::<Result<_, _>>().map(Self::Object)
    }

    /// For a text that a definition may have under `key`.
    pub fn of_field(
        key: &str,
        text: &Option<String>,
        of_records: bool,
    ) -> Result<Option<Self>, Rejection> {
        let template = text.as_deref().map(|text| Self::of_text(text, of_records));
        template.transpose().map_err(|error| error.within(key))
    }

    pub fn of_text(mut text: &str, of_records: bool) -> Result<Self, Rejection> {
        let mut parts = Vec::new();
        while let Some((before, rest)) = text.split_once("{{") {
            let end = closing(rest).ok_or_else(|| {
                Code::InvalidArgument.because(format!(
                    "the {{{{ before {:?} is never closed",
                    cut(rest, 40)
                ))
            })?;
            let within =
                |error: Rejection| error.within(format_args!("{{{{{}}}}}", cut(&rest[..end], 100)));
            parts.push((
                before.into(),
                Formula::parse(&rest[..end], of_records).map_err(within)?,
            ));
            text = &rest[end + 2..];
        }
        Ok(Self::Text(parts, text.into()))
    }

    pub fn json(&self, tx: &mut Tx, facts: &mut Facts) -> Handled<Json> {
        let json = match self {
            Self::Literal(json) => return Ok(json.clone()),
            Self::Text(parts, last) => match &parts[..] {
                [(first, formula)] if first.is_empty() && last.is_empty() => {
                    facts.evaluate(tx, formula, |value| serde_json::from_str(&value.to_json()))?
                }
                _ => Json::of(&self.text(tx, facts)?),
            },
            Self::List(items) => Json::of(&all(tx, facts, items.iter())?),
            Self::Object(entries) => {
                let values = all(tx, facts, entries.iter().map(|(_, value)| value))?;
                Json::of(
                    &entries
                        .iter()
                        .map(|(name, _)| name)
                        .zip(values)
                        .collect::<IndexMap<_, _>>(),
                )
            }
        };
        let json = json.map_err(|error| failed(&format!("a template gave no JSON: {error}")))?;
        limits::payload("what the template gave", &json)?;
        Ok(json)
    }

    /// For a template that was made of text.
    pub fn text(&self, tx: &mut Tx, facts: &mut Facts) -> Handled<String> {
        let Self::Text(parts, last) = self else {
            unreachable!("{self:?}")
        };
        let mut text = String::new();
        for (before, formula) in parts {
            let shown = facts.evaluate(tx, formula, |value| {
                (!value.is_null()).then(|| {
                    value
                        .as_text()
                        .map_or_else(|| value.to_json(), String::from)
                })
            })?;
            text += before;
            text += &shown
                .ok_or_else(|| failed(&format!("{formula} gave null, where text is needed")))?;
            limits::at_most(
                "what the template gave",
                text.len(),
                MAX_PAYLOAD_BYTES,
                "bytes",
            )?;
        }
        Ok(text + last)
    }
}

fn all<'a>(
    tx: &mut Tx,
    facts: &mut Facts,
    templates: impl Iterator<Item = &'a Template>,
) -> Handled<Vec<Json>> {
    let (mut values, mut bytes) = (Vec::new(), 0);
    for template in templates {
        let value = template.json(tx, facts)?;
        bytes += value.text().len();
        limits::at_most("what the template gave", bytes, MAX_PAYLOAD_BYTES, "bytes")?;
        values.push(value);
    }
    Ok(values)
}

/// The first `}}` that is outside the expression's own strings and braces.
fn closing(text: &str) -> Option<usize> {
    let (mut depth, mut in_string, mut bytes) = (0, false, text.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' if in_string => drop(bytes.next()),
            b'{' if !in_string => depth += 1,
            b'}' if !in_string && depth > 0 => depth -= 1,
            b'}' if !in_string && text[at..].starts_with("}}") => return Some(at),
            _ => {}
        }
    }
    None
}
