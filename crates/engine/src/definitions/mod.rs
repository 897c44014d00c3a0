//! Definitions of every kind: storing them, telling what differs, and guarding live edits.

mod history;
mod kinds;

use minicbor::{Decode, Encode};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use weirgate_api::{AppliedItem, Change, Definition, DefinitionKind, Json, Time};

pub use self::history::{Happening, Items};
pub(crate) use self::kinds::check;
use crate::Reply;
use crate::data::{Data, Key, Packed, Row, Span, TableSpec, Text};
use crate::limits::cut;
use crate::rejection::{Code, Handled, Rejection};
use crate::tx::Tx;

type Fields = Map<String, Value>;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Source {
    /// A call of the API, outside any file.
    Live,
    /// With `overwrite`, the file may undo live edits.
    File { name: String, overwrite: bool },
}

/// Definitions are stored as the JSON that users write, which is the form that must stay readable anyway.
#[derive(Debug, Encode, Decode)]
pub struct Defined {
    #[n(0)]
    kind: Text,
    #[n(1)]
    pub name: Text,
    #[n(2)]
    pub stated: Data,
    /// As the last applied file had it. What differs from this is a live edit.
    #[n(3)]
    applied: Option<Data>,
    #[n(4)]
    by: Text,
    #[n(5)]
    at: i64,
}

impl Defined {
    pub fn key_of(kind: DefinitionKind, name: &str) -> Key {
        Packed::new().text(kind.singular()).text(name).into()
    }

    pub fn span_of(kind: DefinitionKind) -> Span {
        Packed::new().text(kind.singular()).span()
    }

    pub fn kind(&self) -> DefinitionKind {
        let known = DefinitionKind::ALL
            .iter()
            .find(|kind| kind.singular() == &*self.kind);
        *known.expect("a stored definition has a known kind")
    }

    pub fn definition(&self) -> Definition {
        self.read(&self.stated)
    }

    fn read(&self, data: &Data) -> Definition {
        let mut json = serde_json::Deserializer::from_str(data.0.text());
        self.kind()
            .read(&mut json)
            .expect("a stored definition can be read")
    }
}

impl Row for Defined {
    const TABLE: &TableSpec = &TableSpec::packed("defined").large();

    fn key(&self) -> Key {
        Self::key_of(self.kind(), &self.name)
    }

    fn heap(&self) -> usize {
        2 * self.stated.0.text().len()
    }
}

pub(crate) fn define(
    tx: &mut Tx,
    name: &str,
    definition: &Definition,
    source: &Source,
    by: &Text,
) -> Handled<Reply> {
    let kind = definition.kind();
    let before = tx.get::<Defined>(Defined::key_of(kind, name))?;
    let old = before.as_ref().map(|before| before.definition());
    let (old_fields, new_fields) = (
        effective(kind, old.as_ref()),
        effective(kind, Some(definition)),
    );
    let changed = changed_keys(&old_fields, &new_fields);
    let differences: Vec<_> = changed
        .iter()
        .map(|key| difference(key, &old_fields, &new_fields))
        .collect();

    let stated = Data(Json::of(definition).expect("a definition is JSON"));
    let (mut applied, mut file, mut overwrites) = (
        before.as_ref().and_then(|before| before.applied.clone()),
        None,
        Vec::new(),
    );
    if let Source::File {
        name: file_name,
        overwrite,
    } = source
    {
        if let Some(before) = &before {
            overwrites = live_edits(before, &changed, &old_fields, &new_fields);
        }
        if !overwrite && !overwrites.is_empty() {
            let edits = overwrites.join("; ");
            let detail = format!(
                "{file_name} would undo a live edit of {} {name:?}: {edits}; put the edit in the file, or apply with overwrite",
                kind.singular()
            );
            return Err(Code::LiveEdit.because(detail).into());
        }
        (applied, file) = (Some(stated.clone()), Some(file_name.as_str().into()));
    }

    let change = match (&before, changed.is_empty()) {
        (None, _) => Change::Created,
        (Some(_), true) => Change::Unchanged,
        (Some(_), false) => Change::Updated,
    };
    if old.as_ref() != Some(definition) {
        kinds::install(tx, name, definition)?;
    }
    if change != Change::Unchanged {
        let action = if before.is_none() {
            "created"
        } else {
            "updated"
        };
        let happening = Happening::new(tx, by, kind.singular(), name, action, &differences);
        Happening {
            file,
            definition: Some(stated.clone()),
            ..happening
        }
        .record(tx);
    }
    let (by, at) = match before.filter(|_| change == Change::Unchanged) {
        Some(before) => (before.by.clone(), before.at),
        None => (by.clone(), tx.now()),
    };
    tx.put(Defined {
        kind: kind.singular().into(),
        name: name.into(),
        stated,
        applied,
        by,
        at,
    });
    let item = AppliedItem {
        kind: kind.singular().into(),
        name: name.into(),
        change,
        version: None,
        differences,
        overwrites,
    };
    Ok(Reply::Applied {
        item,
        definition: None,
    })
}

/// Sets the fields that `changes` names. Null gives a field its default again.
pub(crate) fn amend(
    tx: &mut Tx,
    kind: DefinitionKind,
    name: &str,
    changes: &Fields,
    by: &Text,
) -> Handled<Reply> {
    let mut fields: Fields = match tx.get::<Defined>(Defined::key_of(kind, name))? {
        Some(before) => before.stated.0.parse().expect("a definition is an object"),
        None if kinds::exists_undefined(tx, kind, name)? => Fields::new(),
        None => return Err(no_such(kind, name).into()),
    };
    fields.extend(changes.clone());
    fields.retain(|_, value| !value.is_null());
    let definition = kind
        .read(Value::Object(fields))
        .map_err(|error| Code::InvalidArgument.because(error.to_string()))?;
    check(name, &definition)?;
    define(tx, name, &definition, &Source::Live, by)
}

pub(crate) fn delete(tx: &mut Tx, kind: DefinitionKind, name: &str, by: &Text) -> Handled {
    let key = Defined::key_of(kind, name);
    let is_defined = tx.get::<Defined>(key.clone())?.is_some();
    if !is_defined && !kinds::exists_undefined(tx, kind, name)? {
        return Err(no_such(kind, name).into());
    }
    kinds::uninstall(tx, kind, name, by)?;
    if is_defined {
        tx.delete::<Defined>(key);
    }
    Happening::new(tx, by, kind.singular(), name, "deleted", &[]).record(tx);
    Ok(())
}

/// For a definition that `user` names.
pub(crate) fn require(tx: &mut Tx, kind: DefinitionKind, name: &str, user: &str) -> Handled {
    if tx.get::<Defined>(Defined::key_of(kind, name))?.is_some() {
        return Ok(());
    }
    let detail = format!(
        "{}; define it first, or in the same apply",
        no_such(kind, name).detail
    );
    Err(Code::InvalidArgument.because(detail).within(user).into())
}

fn no_such(kind: DefinitionKind, name: &str) -> Rejection {
    Rejection::no_such(kind.singular(), format_args!("{name:?}"))
}

/// The fields of a definition, or of none, with the defaults filled in.
fn effective(kind: DefinitionKind, definition: Option<&Definition>) -> Fields {
    let mut fields = Fields::new();
    for definition in kinds::defaults(kind).iter().chain(definition) {
        if let Ok(Value::Object(stated)) = serde_json::to_value(definition) {
            fields.extend(stated);
        }
    }
    fields
}

fn changed_keys<'a>(old: &'a Fields, new: &'a Fields) -> Vec<&'a String> {
    let keys = new
        .keys()
        .chain(old.keys().filter(|key| !new.contains_key(*key)));
    keys.filter(|key| old.get(*key) != new.get(*key)).collect()
}

fn difference(key: &str, old: &Fields, new: &Fields) -> String {
    let show = |fields: &Fields| match fields.get(key) {
        None => "none".into(),
        Some(Value::String(text)) => cut(text, 200).into(),
        Some(Value::Array(items)) if items.len() > 5 => format!("{} items", items.len()),
        Some(value) => cut(&value.to_string(), 200).to_owned(),
    };
    format!("{key}: {} -> {}", show(old), show(new))
}

fn live_edits(before: &Defined, changed: &[&String], old: &Fields, new: &Fields) -> Vec<String> {
    let applied = before.applied.as_ref().map(|applied| before.read(applied));
    let applied = effective(before.kind(), applied.as_ref());
    let edited = changed
        .iter()
        .filter(|key| applied.get(**key) != old.get(**key));
    let at = Time::from_millis(before.at).0;
    edited
        .map(|key| {
            format!(
                "{} (last edited by {} at {at:.0})",
                difference(key, old, new),
                before.by
            )
        })
        .collect()
}
