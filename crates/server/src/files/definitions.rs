//! Definition files: a TOML table for each kind, and in it one for each name.

use serde_json::Value;
use serde_path_to_error::{Segment, Track};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};
use weirgate_api::{Definition, DefinitionKind, FileProblem};
use weirgate_engine::Command;
use weirgate_engine::definitions::Source;
use weirgate_engine::holds::MAX_BLACKOUTS;

use super::{Files, holidays, placed};
use crate::parsing::with_suggestion;

const MAX_PROBLEMS: usize = 100;

type Key<'a> = Spanned<DeString<'a>>;
/// An offset in the file, and what is wrong there.
type Slip = (usize, String);

pub(super) fn read(
    file: &str,
    bytes: &[u8],
    others: &Files,
) -> Result<Vec<Command>, Vec<FileProblem>> {
    let text = weirgate_model::decode(bytes).map_err(|problem| vec![placed(file, &problem)])?;
    let problem = |(offset, message): Slip| {
        let before = &text[..text.floor_char_boundary(offset)];
        FileProblem {
            file: file.into(),
            line: before.matches('\n').count() as u32 + 1,
            column: before.chars().rev().take_while(|c| *c != '\n').count() as u32 + 1,
            message,
        }
    };
    let document = DeTable::parse(&text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        vec![problem((offset, with_suggestion(error.message())))]
    })?;
    let (mut commands, mut slips) = (Vec::new(), Vec::new());
    for (plural, tables) in document.get_ref() {
        match kind_of(plural, tables.get_ref()) {
            Err(slip) => slips.push(slip),
            // Refused here already, since each may expand a large calendar.
            Ok((DefinitionKind::Blackout, tables)) if tables.len() > MAX_BLACKOUTS => {
                let cause = format!("a namespace holds at most {MAX_BLACKOUTS} blackouts");
                slips.push((plural.span().start, cause));
            }
            Ok((kind, tables)) => {
                for (name, table) in tables {
                    if slips.len() >= MAX_PROBLEMS {
                        break;
                    }
                    match command(kind, name, table.get_ref(), file, others) {
                        Ok(command) => commands.push(command),
                        Err((offset, cause)) => {
                            let (kind, name) = (kind.singular(), name.get_ref());
                            slips.push((offset, format!("{kind} {name:.60}: {cause}")));
                        }
                    }
                }
            }
        }
    }
    if slips.is_empty() {
        return Ok(commands);
    }
    slips.sort();
    Err(slips.into_iter().take(MAX_PROBLEMS).map(problem).collect())
}

fn kind_of<'a, 'i>(
    plural: &Key,
    tables: &'a DeValue<'i>,
) -> Result<(DefinitionKind, &'a DeTable<'i>), Slip> {
    let (offset, plural) = (plural.span().start, plural.get_ref());
    let kinds = DefinitionKind::ALL.iter();
    let Some(kind) = kinds.clone().find(|kind| kind.plural() == plural) else {
        let known: Vec<_> = kinds.map(|kind| format!("`{}`", kind.plural())).collect();
        let known = known.join(", ");
        let message = format!("unknown table `{plural:.60}`, expected one of {known}");
        return Err((offset, with_suggestion(&message)));
    };
    let tables = tables.as_table();
    Ok((
        *kind,
        tables.ok_or_else(|| (offset, heading_needed(*kind)))?,
    ))
}

fn heading_needed(kind: DefinitionKind) -> String {
    let (singular, plural) = (kind.singular(), kind.plural());
    format!("each {singular} is a table; start it with [{plural}.NAME]")
}

fn command(
    kind: DefinitionKind,
    name: &Key,
    table: &DeValue,
    file: &str,
    others: &Files,
) -> Result<Command, Slip> {
    let heading = name.span().start;
    if !table.is_table() {
        return Err((heading, heading_needed(kind)));
    }
    // Checks name the key first, as in "action: payload is for…".
    let at_its_key = |cause: String| {
        let words = cause.split_whitespace();
        let keys = words.map(|word| word.trim_end_matches(':'));
        (offset_of(table, keys).unwrap_or(heading), cause.clone())
    };
    let mut track = Track::new();
    let fields = serde_path_to_error::Deserializer::new(json(table, heading)?, &mut track);
    let mut definition = kind.read(fields).map_err(|error| {
        let path = track.path();
        let keys = path.iter().filter_map(|segment| match segment {
            Segment::Map { key } => Some(key.as_str()),
            _ => None,
        });
        let (offset, cause) = (offset_of(table, keys), with_suggestion(&error.to_string()));
        match offset {
            Some(offset) if cause.starts_with("unknown field") => (offset, cause),
            Some(offset) => (offset, format!("{:.200}: {cause}", path.to_string())),
            None => (heading, cause),
        }
    })?;
    if let Definition::Blackout(blackout) = &mut definition {
        holidays::add(blackout, file, others).map_err(at_its_key)?;
    }
    let command = Command::Define {
        name: name.get_ref().to_string(),
        definition,
        source: Source::File {
            name: file.into(),
            overwrite: false,
        },
    };
    command.check().map_err(|error| at_its_key(error.detail))?;
    Ok(command)
}

/// Follows `keys` as far as they lead, and gives the place of the last that is there.
fn offset_of<'a>(mut value: &DeValue, keys: impl Iterator<Item = &'a str>) -> Option<usize> {
    keys.map_while(|key| {
        let (key, inner) = value.as_table()?.get_key_value(key)?;
        value = inner.get_ref();
        Some(key.span().start)
    })
    .last()
}

/// What the API would be sent. TOML's dates and times become text.
fn json(value: &DeValue, offset: usize) -> Result<Value, Slip> {
    let inner = |value: &Spanned<DeValue>| json(value.get_ref(), value.span().start);
    let out_of_range = || (offset, "this number is out of range".to_owned());
    Ok(match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Datetime(time) => time.to_string().into(),
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
            .map_err(|_| out_of_range())?
            .into(),
        DeValue::Float(number) => (number.as_str().parse().ok())
            .and_then(serde_json::Number::from_f64)
            .ok_or_else(out_of_range)?
            .into(),
        DeValue::Array(items) => items.iter().map(inner).collect::<Result<_, _>>()?,
        DeValue::Table(table) => table
            .iter()
            .map(|(key, value)| Ok((key.get_ref().to_string(), inner(value)?)))
            .collect::<Result<_, Slip>>()?,
    })
}
