//! The values of variables that can be searched.

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};
use serde_json::value::RawValue;
use weirgate_api::{Json, VariableValue};

use crate::data::{Cell, Column, Key, Packed, Row, TableSpec, Text};

/// An instance has this value at this path now, or had it when it ended.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Indexed {
    #[n(0)]
    path: Text,
    #[n(1)]
    value: Text,
    #[n(2)]
    instance: i64,
}

impl Indexed {
    /// Starts the keys of all instances with this value.
    pub fn prefix(path: &str, value: &str) -> Packed {
        Packed::new().text(path).text(value)
    }

    /// What the paths of `index` find in a variable.
    pub(super) fn of(instance: i64, index: &[Text], name: &str, value: &Json) -> Vec<Self> {
        let found = |path: &Text| {
            let mut names = path.split('.');
            names.next().filter(|first| *first == name)?;
            Some(Self {
                path: path.clone(),
                value: searchable(names.try_fold(&*value.0, property)?)?,
                instance,
            })
        };
        index.iter().filter_map(found).collect()
    }
}

fn property<'a>(object: &'a RawValue, name: &str) -> Option<&'a RawValue> {
    let properties: BTreeMap<String, &RawValue> = serde_json::from_str(object.get()).ok()?;
    properties.get(name).copied()
}

/// A string without its quotes; a number or boolean as it was written.
fn searchable(value: &RawValue) -> Option<Text> {
    let text = match value.get() {
        quoted if quoted.starts_with('"') => serde_json::from_str::<String>(quoted).ok()?,
        other if other.starts_with(['[', '{', 'n']) => return None,
        plain => plain.into(),
    };
    (text.len() <= VariableValue::MAX_BYTES).then(|| text.as_str().into())
}

impl Row for Indexed {
    const TABLE: &TableSpec = &TableSpec::packed("")
        .history("indexed_values")
        .columns(&[Column::Int("instance")]);

    fn key(&self) -> Key {
        Self::prefix(&self.path, &self.value)
            .int(self.instance)
            .into()
    }

    fn cell(&self, _: usize) -> Cell<'_> {
        Cell::Int(self.instance)
    }
}
