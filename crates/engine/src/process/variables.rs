//! Variables, their scopes, and the mappings between them. Each variable is a row, so a step pays only for those it uses.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;
use minicbor::{Decode, Encode};
use weirgate_api::{Json, Variables};
use weirgate_model::Mapping;

use super::{Change, Indexed, Instance, Path, Step, expressions};
use crate::data::{Content, Key, Packed, Row, TableSpec, Text};
use crate::hospital::{Failure, Kind};
use crate::limits::{self, MAX_ANSWER_BYTES};
use crate::rejection::{Handled, Stop};
use crate::tx::Tx;

#[derive(Debug, Encode, Decode)]
pub struct Variable {
    #[n(0)]
    pub instance: i64,
    /// The id of a step, or of the instance.
    #[n(1)]
    pub scope: i64,
    #[n(2)]
    pub name: Text,
    #[n(3)]
    pub value: Content,
    #[n(4)]
    indexed: Vec<Indexed>,
}

impl Variable {
    pub(crate) fn remove(&self, tx: &mut Tx) {
        self.value.discard(tx);
        for indexed in &self.indexed {
            tx.delete::<Indexed>(indexed.key());
        }
        tx.delete::<Self>(self.key());
    }
}

fn scope_key(instance: i64, scope: i64) -> Packed {
    Packed::new().int(instance).int(scope)
}

impl Row for Variable {
    const TABLE: &TableSpec = &TableSpec::packed("variables");

    fn key(&self) -> Key {
        scope_key(self.instance, self.scope).text(&self.name).into()
    }

    fn heap(&self) -> usize {
        2 * self.name.len() + self.value.heap() + 64
    }
}

/// Inner names hide outer ones.
fn find(tx: &mut Tx, from: &Path, name: &str) -> Handled<Option<Arc<Variable>>> {
    for scope in from.outward() {
        if let Some(variable) = tx.get(scope_key(from.instance(), scope).text(name))? {
            return Ok(Some(variable));
        }
    }
    Ok(None)
}

pub(super) fn read(tx: &mut Tx, from: &Path, name: &str) -> Handled<Option<Json>> {
    find(tx, from, name)?
        .map(|variable| variable.value.read(tx))
        .transpose()
}

/// What a step sees, narrowed to `fetch` unless that is empty. Its size is taken from `room`, even on a miss.
pub(super) fn visible(
    tx: &mut Tx,
    from: &Path,
    fetch: &[String],
    room: &mut usize,
) -> Handled<Variables> {
    let (mut found, mut bytes) = (BTreeMap::new(), 0);
    let mut add = |variable: &Arc<Variable>| {
        found.entry(variable.name.clone()).or_insert_with(|| {
            bytes += variable.name.len() + variable.value.bytes();
            variable.clone()
        });
        bytes <= MAX_ANSWER_BYTES
    };
    if fetch.is_empty() {
        tx.each(from.outward(), |tx, scope| {
            tx.scan(scope_key(from.instance(), scope).span(), &mut add)
        })?;
    }
    tx.each(BTreeSet::from_iter(fetch), |tx, name| {
        if let Some(variable) = find(tx, from, name)? {
            add(&variable);
        }
        Ok(())
    })?;
    if bytes > MAX_ANSWER_BYTES {
        let message = format!(
            "its variables have over {} MiB; fetch only some, or make them smaller",
            MAX_ANSWER_BYTES >> 20
        );
        return Err(Stop::Failed(Failure::new(
            Kind::System,
            "TOO_LARGE",
            &message,
        )));
    }
    *room = room.saturating_sub(bytes);
    let mut variables = Variables::default();
    tx.each(found.values(), |tx, variable| {
        variables
            .0
            .insert(variable.name.to_string(), variable.value.read(tx)?);
        Ok(())
    })?;
    Ok(variables)
}

/// Writes `name` in `scope`, where it was `before`.
fn write(
    tx: &mut Tx,
    instance: i64,
    scope: i64,
    name: &str,
    before: Option<Arc<Variable>>,
    value: &Json,
) -> Handled {
    if let Some(before) = before {
        // Many workers send back all that they were given.
        if before
            .value
            .inline()
            .is_some_and(|kept| kept.text() == value.text())
        {
            return Ok(());
        }
        before.remove(tx);
    }
    let mut indexed = Vec::new();
    if let Some(recording) = &tx.require::<Instance>(instance)?.recording {
        if recording.traces_variables {
            tx.changes.push(Change::of(name, value, scope != instance));
        }
        if scope == instance {
            indexed = Indexed::of(instance, &recording.index, name, value);
        }
    }
    indexed.iter().for_each(|row| drop(tx.put(row.clone())));
    let value = Content::keep(tx, value);
    tx.put(Variable {
        instance,
        scope,
        name: name.into(),
        value,
        indexed,
    });
    Ok(())
}

/// To the nearest scope that has the name, or else to the instance's.
fn set_outward(tx: &mut Tx, from: &Path, name: &str, value: &Json) -> Handled {
    let before = find(tx, from, name)?;
    let scope = before
        .as_ref()
        .map_or(from.instance(), |before| before.scope);
    write(tx, from.instance(), scope, name, before, value)
}

fn local(tx: &mut Tx, step: &Step, name: &str) -> Handled<Option<Arc<Variable>>> {
    tx.get(step.path.scope().text(name))
}

fn set_local(tx: &mut Tx, step: &mut Step, name: &str, value: &Json) -> Handled {
    let before = local(tx, step, name)?;
    write(
        tx,
        step.path.instance(),
        step.path.id(),
        name,
        before,
        value,
    )?;
    step.has_locals = true;
    Ok(())
}

pub(super) fn write_outward(tx: &mut Tx, from: &Path, variables: &Variables) -> Handled {
    tx.each(&variables.0, |tx, (name, value)| {
        set_outward(tx, from, name, value)
    })
}

pub(super) fn write_local(tx: &mut Tx, step: &mut Step, variables: &Variables) -> Handled {
    tx.each(&variables.0, |tx, (name, value)| {
        set_local(tx, step, name, value)
    })
}

pub(super) fn drop_locals(tx: &mut Tx, step: &Path) -> Handled {
    for variable in tx.all::<Variable>(step.scope().span())? {
        variable.remove(tx);
    }
    Ok(())
}

pub(super) fn drop_local(tx: &mut Tx, step: &Step, name: &str) -> Handled {
    if let Some(variable) = local(tx, step, name)? {
        variable.remove(tx);
    }
    Ok(())
}

/// A dotted target builds a local object; it does not start from an outer variable of that name.
///
/// Locals that are there already stay as they are: a retry has set or kept them.
pub(super) fn map_inputs(tx: &mut Tx, step: &mut Step, mappings: &[Mapping]) -> Handled {
    let mut present = BTreeSet::new();
    for mapping in mappings.iter().filter(|_| step.has_locals) {
        present.extend(local(tx, step, &mapping.target[0])?.map(|_| &mapping.target[0]));
    }
    for mapping in mappings {
        let name = &mapping.target[0];
        if present.contains(name) {
            continue;
        }
        let value = mapped(tx, &step.path, mapping, |tx| {
            local(tx, step, name)?
                .map(|old| old.value.read(tx))
                .transpose()
        })?;
        set_local(tx, step, name, &value)?;
    }
    Ok(())
}

/// A dotted target changes one property and keeps its siblings.
pub(super) fn map_outputs(tx: &mut Tx, step: &Path, mappings: &[Mapping]) -> Handled {
    for mapping in mappings {
        let (name, scope) = (&mapping.target[0], step.parent());
        let value = mapped(tx, step, mapping, |tx| read(tx, &scope, name))?;
        set_outward(tx, &scope, name, &value)?;
    }
    Ok(())
}

/// The new value of the mapping's target variable.
fn mapped(
    tx: &mut Tx,
    step: &Path,
    mapping: &Mapping,
    old: impl FnOnce(&mut Tx) -> Handled<Option<Json>>,
) -> Handled<Json> {
    let mut value = expressions::json(tx, step, &mapping.source)?;
    if let properties @ [_, ..] = &mapping.target[1..] {
        value = with_property(old(tx)?, properties, value);
    }
    limits::payload("the value", &value)
        .map_err(|rejection| rejection.within(mapping.target.join(".")))?;
    Ok(value)
}

/// Where the path meets something that is not an object, a new object takes its place.
fn with_property(mut value: Option<Json>, path: &[String], new: Json) -> Json {
    let mut objects = Vec::new();
    for property in path {
        let object: IndexMap<String, Json> = value
            .and_then(|value| value.parse().ok())
            .unwrap_or_default();
        value = object.get(property).cloned();
        objects.push((object, property));
    }
    objects
        .into_iter()
        .rev()
        .fold(new, |inner, (mut object, property)| {
            object.insert(property.clone(), inner);
            Json::of(&object).expect("an object of JSON values is JSON")
        })
}
