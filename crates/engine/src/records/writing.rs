//! Creating, replacing, patching and deleting a record.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::IgnoredAny;
use weirgate_api::{Json, RecordChange, RecordWrite, Written};

use super::{Name, Record, fields, links};
use crate::data::{Content, Text};
use crate::limits::{self, Checked};
use crate::rejection::{Code, Handled, Rejection};
use crate::tx::Tx;

/// Each change keeps the fields twice in the log.
pub const MAX_RECORD_BYTES: usize = 256 << 10;

pub fn check(write: &RecordWrite) -> Checked {
    limits::name("the record's class", &write.class)?;
    limits::name("the record's id", &write.id)?;
    write
        .source
        .iter()
        .try_for_each(|source| limits::name("source", source))?;
    let changes = usize::from(write.fields.is_some()) + usize::from(write.patch.is_some());
    let links = links::check(write)?;
    match (changes, links, write.delete) {
        (0, false, true) | (0, true, false) | (1, _, false) => {}
        _ => {
            return Err(Code::InvalidArgument.because(
                "give one of fields, patch and delete, or links; a delete takes no links",
            ));
        }
    }
    write
        .fields
        .iter()
        .try_for_each(|fields| check_fields("fields", fields))?;
    write
        .patch
        .iter()
        .try_for_each(|patch| check_fields("patch", patch))
}

fn check_fields(what: &str, fields: &Json) -> Checked {
    limits::at_most(what, fields.text().len(), MAX_RECORD_BYTES, "bytes")?;
    limits::payload(what, fields)?;
    // A key that is half of a surrogate pair could never be patched. Only text with escapes can have one.
    let is_readable =
        !fields.text().contains("\\u") || fields.parse::<BTreeMap<String, IgnoredAny>>().is_ok();
    match fields.text().starts_with('{') && is_readable {
        true => Ok(()),
        false => Err(Code::InvalidArgument.because(format!(
            "{what} must be a JSON object, with keys in Unicode"
        ))),
    }
}

pub(super) fn no_such(name: &Name) -> Rejection {
    Rejection::no_such("record", name)
}

pub(crate) fn write(tx: &mut Tx, write: &RecordWrite, by: &Text) -> Handled<Written> {
    let name = Name::new(&write.class, &write.id);
    let source = write
        .source
        .as_deref()
        .map_or_else(|| by.clone(), Text::from);
    let row = tx.get::<Record>(name.packed())?;
    let version = row
        .as_ref()
        .filter(|row| row.fields.is_some())
        .map_or(0, |row| row.version);
    if let Some(expected) = write.version.filter(|expected| *expected != version) {
        let detail = match version {
            0 => format!("record {name} does not exist, so it has no version {expected}"),
            _ => format!("record {name} has version {version}, not {expected}; read it again"),
        };
        return Err(Code::VersionConflict.because(detail).into());
    }
    let latest = row.as_ref().map_or(0, |row| row.latest);
    let record = match (&write.fields, &write.patch) {
        (Some(fields), _) => replace(tx, name, row, fields, &source)?,
        (_, Some(changes)) => patch(tx, &name, changes, &source)?,
        _ => row.filter(|_| version > 0).ok_or_else(|| no_such(&name))?,
    };
    let record = match write.delete {
        true => delete(tx, Arc::unwrap_or_clone(record), &source)?,
        false => links::write(tx, record, write, &source)?,
    };
    Ok(Written {
        version: record.version,
        changed: record.latest != latest,
    })
}

pub(crate) fn patch(
    tx: &mut Tx,
    name: &Name,
    changes: &Json,
    source: &Text,
) -> Handled<Arc<Record>> {
    check_fields("the patch", changes)?;
    let record = Record::find(tx, name)?.ok_or_else(|| no_such(name))?;
    let before = record
        .fields
        .as_ref()
        .map(|fields| fields.read(tx))
        .transpose()?;
    let merged = fields::merge(before.as_ref(), changes);
    check_fields("the patched record", &merged)?;
    replace(tx, name.clone(), Some(record), &merged, source)
}

fn replace(
    tx: &mut Tx,
    name: Name,
    row: Option<Arc<Record>>,
    fields: &Json,
    source: &Text,
) -> Handled<Arc<Record>> {
    let before = row.as_ref().and_then(|row| row.fields.clone());
    if let Some((row, before)) = row.as_ref().zip(before.as_ref())
        && fields::is_same(before.read(tx)?.text(), fields.text())
    {
        return Ok(row.clone());
    }
    let record = Record {
        name,
        version: row.as_ref().map_or(0, |row| row.version) + 1,
        updated: tx.now(),
        latest: row.as_ref().map_or(0, |row| row.latest),
        created: row.as_ref().map_or(0, |row| row.created),
        is_target: row.as_ref().is_some_and(|row| row.is_target),
        reached_by: row.as_ref().and_then(|row| row.reached_by),
        has_links: row.is_some_and(|row| row.has_links),
        fields: Some(Content::keep(tx, fields)),
    };
    let change = if before.is_some() {
        RecordChange::Update
    } else {
        RecordChange::Create
    };
    record.announce(tx, source, change, before, None)
}

fn delete(tx: &mut Tx, mut record: Record, source: &Text) -> Handled<Arc<Record>> {
    let before = record.fields.take();
    (record.version, record.updated) = (record.version + 1, tx.now());
    let record = record.announce(tx, source, RecordChange::Delete, before, None)?;
    if record.has_links {
        links::plan_severing(tx, &record, source);
    }
    Ok(record)
}
