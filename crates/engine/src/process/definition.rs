//! Processes, their versions, and deployment.

use std::sync::{Arc, OnceLock};

use minicbor::{Decode, Encode};
use weirgate_api::{AppliedItem, Change, InstanceCounts, InstanceState};
use weirgate_model as model;

use crate::activity::{self, Subject, Totals};
use crate::data::{Key, Packed, Row, TableSpec, Text};
use crate::rejection::{Code, Handled};
use crate::tx::Tx;
use crate::{Deployment, Reply, schedules};

#[derive(Debug, Clone, Default, Encode, Decode)]
pub struct Process {
    #[n(0)]
    pub id: Text,
    /// The newest version, and its definition.
    #[n(1)]
    pub version: u32,
    #[n(2)]
    pub definition: i64,
    /// Instances by state.
    #[n(3)]
    counts: [u64; 5],
    #[n(4)]
    pub name: Option<Text>,
    /// Only the counts of faults.
    #[n(5)]
    pub(super) faults: Totals,
    /// When any count last changed.
    #[n(6)]
    changed: i64,
}

impl Process {
    pub fn counts(&self) -> InstanceCounts {
        let [active, faulted, completed, cancelled, suspended] = self.counts;
        InstanceCounts {
            active,
            faulted,
            suspended,
            completed,
            cancelled,
        }
    }

    pub fn totals(&self) -> Totals {
        let counts = self.counts();
        Totals {
            arrived: self.counts.iter().sum(),
            completed: counts.completed,
            backlog: counts.active + counts.faulted + counts.suspended,
            ..self.faults
        }
    }

    /// The one place where its counts change.
    pub(super) fn recount(tx: &mut Tx, id: &str, change: impl FnOnce(&mut Self)) -> Handled {
        let mut process = Arc::unwrap_or_clone(tx.require::<Self>(id)?);
        process.changed = activity::sample(tx, process.changed, || {
            (Subject::Process(process.id.clone()), process.totals())
        });
        change(&mut process);
        tx.put(process);
        Ok(())
    }

    pub(super) fn count(&mut self, state: InstanceState) -> &mut u64 {
        &mut self.counts[super::instance::state_number(state)]
    }
}

impl Row for Process {
    const TABLE: &TableSpec = &TableSpec::packed("processes");

    fn key(&self) -> Key {
        (*self.id).into()
    }
}

#[derive(Debug, Encode, Decode)]
pub struct Version {
    #[n(0)]
    pub process: Text,
    #[n(1)]
    pub version: u32,
    #[n(2)]
    pub definition: i64,
    #[n(3)]
    pub file: Text,
    #[n(4)]
    pub deployed: i64,
}

impl Version {
    pub fn key_of(process: &str, version: u32) -> Key {
        Packed::new().text(process).int(version.into()).into()
    }
}

impl Row for Version {
    const TABLE: &TableSpec = &TableSpec::packed("versions");

    fn key(&self) -> Key {
        Self::key_of(&self.process, self.version)
    }
}

/// One version of a process, with the file that it came in.
#[derive(Debug, Encode, Decode)]
pub struct Definition {
    #[n(0)]
    pub id: i64,
    #[n(1)]
    pub process: Text,
    #[n(2)]
    pub version: u32,
    #[cbor(n(3), with = "minicbor::bytes")]
    pub xml: Vec<u8>,
    #[cbor(skip)]
    model: OnceLock<Arc<model::Process>>,
}

pub(crate) fn newest_model(tx: &mut Tx, process: &str) -> Handled<Option<Arc<model::Process>>> {
    let Some(process) = tx.get::<Process>(process)? else {
        return Ok(None);
    };
    Ok(Some(
        tx.require::<Definition>(process.definition)?
            .model()
            .clone(),
    ))
}

/// The process is deployed, and none of its latest versions has the element.
pub(crate) fn lacks_element(tx: &mut Tx, process: &str, element: &str) -> Handled<bool> {
    const SEARCHED_VERSIONS: usize = 20;
    let Some(newest) = tx.get::<Process>(process)? else {
        return Ok(false);
    };
    for version in (1..=newest.version).rev().take(SEARCHED_VERSIONS) {
        let version = tx.require::<Version>(Version::key_of(process, version))?;
        let definition = tx.require::<Definition>(version.definition)?;
        if definition.model().element(element).is_some() {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Definition {
    pub(super) fn model(&self) -> &Arc<model::Process> {
        self.model.get_or_init(|| {
            let processes = model::read(&self.xml).expect("a deployed model can be read");
            Arc::new(
                processes
                    .into_iter()
                    .find(|process| *process.id == *self.process)
                    .expect("a deployed process"),
            )
        })
    }

    /// The given version of a process, or its newest.
    pub(super) fn find(tx: &mut Tx, process: &str, version: Option<u32>) -> Handled<Arc<Self>> {
        let newest = tx.get::<Process>(process)?.ok_or_else(|| {
            Code::NotFound.because(format!(
                "there is no process {process:?} in this namespace; deploy its model with `weirgate apply`"
            ))
        })?;
        let Some(version) = version else {
            return tx.require(newest.definition);
        };
        let found = tx
            .get::<Version>(Version::key_of(process, version))?
            .ok_or_else(|| {
                Code::NotFound.because(format!(
                    "process {process:?} has no version {version}; its newest is {}",
                    newest.version
                ))
            })?;
        tx.require(found.definition)
    }
}

impl Row for Definition {
    const TABLE: &TableSpec = &TableSpec::by_id("definitions").large();

    fn key(&self) -> Key {
        self.id.into()
    }

    fn heap(&self) -> usize {
        2 * self.xml.len()
    }
}

/// A message start event of the newest version of a process.
#[derive(Debug, Encode, Decode)]
pub(crate) struct MessageStart {
    #[n(0)]
    pub message: Text,
    #[n(1)]
    pub process: Text,
    #[n(2)]
    pub element: Text,
    /// Messages with a lower id were published before the process listened, and do not count.
    #[n(3)]
    pub since: i64,
}

impl MessageStart {
    pub fn key_of(message: &str, process: &str) -> Key {
        Packed::new().text(message).text(process).into()
    }
}

impl Row for MessageStart {
    const TABLE: &TableSpec = &TableSpec::packed("message_starts");

    fn key(&self) -> Key {
        Self::key_of(&self.message, &self.process)
    }
}

pub(crate) fn deploy(tx: &mut Tx, deployment: &Deployment) -> Handled<Reply> {
    let Deployment { file, xml, model } = deployment;
    let id = Text::from(&model.id);
    let before = tx.get::<Process>(&*id)?;
    let previous = before
        .as_ref()
        .map(|process| tx.require::<Definition>(process.definition))
        .transpose()?;
    if let Some(previous) = previous.as_ref().filter(|previous| previous.xml == **xml) {
        return Ok(applied(previous, Change::Unchanged));
    }
    let mut process = before.map(Arc::unwrap_or_clone).unwrap_or_default();
    (process.id, process.name) = (id.clone(), model.name.as_deref().map(Text::from));
    (process.version, process.definition) = (process.version + 1, tx.new_id());
    let Process {
        version,
        definition,
        ..
    } = process;
    tx.put(process);
    tx.put(Version {
        process: id.clone(),
        version,
        definition,
        file: file.as_str().into(),
        deployed: tx.now(),
    });
    let new = tx.put(Definition {
        id: definition,
        process: id,
        version,
        xml: xml.to_vec(),
        model: model.clone().into(),
    });
    move_message_starts(tx, previous.as_deref(), &new)?;
    schedules::move_timer_starts(tx, model)?;
    Ok(applied(
        &new,
        if previous.is_some() {
            Change::Updated
        } else {
            Change::Created
        },
    ))
}

fn move_message_starts(tx: &mut Tx, previous: Option<&Definition>, new: &Definition) -> Handled {
    let (process, model) = (&new.process, new.model());
    let mut starts = Vec::new();
    tx.each(&model.message_starts, |tx, start| {
        let kept = tx.get::<MessageStart>(MessageStart::key_of(&start.message, process))?;
        starts.push(MessageStart {
            message: start.message.as_str().into(),
            process: process.clone(),
            element: Text::from(&model.elements[start.element].id),
            since: kept.map_or(new.id, |kept| kept.since),
        });
        Ok(())
    })?;
    for old in previous
        .iter()
        .flat_map(|previous| &previous.model().message_starts)
    {
        tx.delete::<MessageStart>(MessageStart::key_of(&old.message, process));
    }
    starts.into_iter().for_each(|start| drop(tx.put(start)));
    Ok(())
}

fn applied(definition: &Definition, change: Change) -> Reply {
    let (name, version) = (definition.process.to_string(), Some(definition.version));
    let item = AppliedItem {
        kind: "process".into(),
        name,
        change,
        version,
        differences: Vec::new(),
        overwrites: Vec::new(),
    };
    Reply::Applied {
        item,
        definition: Some(definition.id),
    }
}
