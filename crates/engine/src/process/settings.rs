//! The settings of a process, which hold for all its versions and may come before its model.

use minicbor::{Decode, Encode};
use weirgate_api::{Duration, ProcessDefinition, TraceDetail};

use crate::data::{Key, Row, TableSpec, Text};
use crate::limits::{self, Checked};
use crate::purge::{self, Owner};
use crate::rejection::{Code, Handled};
use crate::tx::Tx;

const MAX_INDEXED: usize = 16;

#[derive(Debug, Default, Encode, Decode)]
pub struct Settings {
    #[n(0)]
    process: Text,
    #[n(1)]
    retention: Option<i64>,
    #[n(2)]
    pub recording: Recording,
}

/// What is recorded of an instance's variables. An instance keeps the one that it began with.
#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Recording {
    #[n(0)]
    pub(super) traces_variables: bool,
    /// Names of variables, each perhaps with a dotted path into its value.
    #[n(1)]
    pub index: Vec<Text>,
}

impl Settings {
    pub(crate) fn retention(&self) -> i64 {
        self.retention.unwrap_or(purge::DEFAULT_RETENTION_MS)
    }

    /// Every setting, with defaults filled in.
    pub fn definition(&self) -> ProcessDefinition {
        ProcessDefinition {
            retention: Some(Duration::of(self.retention())),
            trace: Some(match self.recording.traces_variables {
                true => TraceDetail::Variables,
                false => TraceDetail::Steps,
            }),
            index: Some(self.recording.index.iter().map(Text::to_string).collect()),
        }
    }

    pub(crate) fn check(definition: &ProcessDefinition) -> Checked {
        let refuse = |detail: String| Err(Code::InvalidArgument.because(detail));
        let index = definition.index.as_deref().unwrap_or_default();
        if index.len() > MAX_INDEXED {
            return refuse(format!("index holds more than {MAX_INDEXED} names"));
        }
        for (position, path) in index.iter().enumerate() {
            limits::name("index: a name", path)?;
            if path.contains('=') || path.split('.').any(str::is_empty) {
                return refuse(format!(
                    "index: {path:?} is not like customerId or order.region"
                ));
            }
            if index[..position].contains(path) {
                return refuse(format!("index names {path:?} twice"));
            }
        }
        purge::check_retention(definition.retention)
    }

    pub(crate) fn define(tx: &mut Tx, id: &str, definition: &ProcessDefinition) -> Handled {
        tx.get::<Self>(id)?;
        tx.purge.stir(Owner::Process(id.into()), tx.now());
        tx.put(Self {
            process: id.into(),
            retention: definition.retention.map(Duration::millis),
            recording: Recording {
                traces_variables: definition.trace == Some(TraceDetail::Variables),
                index: definition
                    .index
                    .iter()
                    .flatten()
                    .map(|path| (**path).into())
                    .collect(),
            },
        });
        Ok(())
    }

    pub(crate) fn undefine(tx: &mut Tx, id: &str) -> Handled {
        tx.purge.stir(Owner::Process(id.into()), tx.now());
        tx.delete::<Self>(id);
        Ok(())
    }

    /// For an instance that begins now. `None` when only its steps are recorded.
    pub(super) fn recording(tx: &mut Tx, id: &str) -> Handled<Option<Box<Recording>>> {
        let settings = tx.get::<Self>(id)?;
        let recording = settings.map(|settings| settings.recording.clone().into());
        Ok(recording.filter(|recording: &Box<_>| **recording != Recording::default()))
    }
}

impl Row for Settings {
    const TABLE: &TableSpec = &TableSpec::packed("process_settings");

    fn key(&self) -> Key {
        (*self.process).into()
    }
}
