//! The row of an instance, and the commands that concern a whole instance.

use std::sync::Arc;

use minicbor::{Decode, Encode};
use weirgate_api::{InstanceState, NewInstance, Variables};
use weirgate_model::Element;

use super::run::Run;
use super::{
    Definition, Path, Phase, Place, Process, Step, Suspension, Then, Token, Variable, suspension,
    variables,
};
use crate::data::{
    Cached, Cell, Claim, Column, Finished, Key, Packed, Row, TableSpec, Text, history_table,
};
use crate::due::{Due, Errand};
use crate::hospital::Actor;
use crate::log::{Lineage, feed};
use crate::passages::{self, Stage};
use crate::purge::{Owner, Relic};
use crate::rejection::{Code, Handled, Rejection, Stop};
use crate::tx::Tx;
use crate::waiters::Topic;
use crate::{Reply, Started};

#[derive(Debug, Clone, Encode, Decode)]
pub struct Instance {
    #[n(0)]
    pub id: i64,
    #[n(1)]
    pub process: Text,
    #[n(2)]
    pub version: u32,
    #[n(3)]
    pub definition: i64,
    #[n(4)]
    pub started: i64,
    #[n(5)]
    pub open_faults: u32,
    /// Steps taken in slices that followed one another with no wait between them.
    #[n(6)]
    pub unbroken_steps: u32,
    #[n(7)]
    pub ending: Option<Ending>,
    #[n(8)]
    pub business_key: Option<Text>,
    /// The key of the message that started it, whose start lock it holds.
    #[n(9)]
    pub start_key: Option<Text>,
    /// How many of its failures policies have skipped or rethrown.
    #[n(10)]
    pub policy_passes: Option<u32>,
    #[n(11)]
    pub recording: Option<Box<super::Recording>>,
    #[n(12)]
    pub suspension: Option<Box<Suspension>>,
    /// Set if the action of a subscription started it.
    #[n(13)]
    pub lineage: Option<Box<Lineage>>,
    #[n(14)]
    pub traceparent: Option<Text>,
}

#[derive(Debug, Clone, Encode, Decode)]
pub struct Ending {
    #[n(0)]
    pub at: i64,
    #[n(1)]
    pub cancelled: Option<Actor>,
}

pub(super) fn state_number(state: InstanceState) -> usize {
    match state {
        InstanceState::Active => 0,
        InstanceState::Faulted => 1,
        InstanceState::Completed => 2,
        InstanceState::Cancelled => 3,
        InstanceState::Suspended => 4,
    }
}

impl Instance {
    pub fn state(&self) -> InstanceState {
        match &self.ending {
            Some(Ending {
                cancelled: Some(_), ..
            }) => InstanceState::Cancelled,
            Some(_) => InstanceState::Completed,
            None if self.suspension.is_some() => InstanceState::Suspended,
            None if self.open_faults > 0 => InstanceState::Faulted,
            None => InstanceState::Active,
        }
    }

    /// How a state is written in the `state` column.
    pub fn state_cell(state: InstanceState) -> Cell<'static> {
        match state {
            // Nearly all end so, and null costs no entry in an index.
            InstanceState::Completed => Cell::Null,
            _ => Cell::Int(state_number(state) as i64),
        }
    }

    /// When the row is not cached, a small instance is loaded whole.
    pub(super) fn load(tx: &mut Tx, id: i64) -> Handled<Option<Arc<Self>>> {
        let instance = tx.get::<Self>(id);
        if let Err(Stop::Miss) = instance {
            tx.read_ahead::<Step>(Step::span_of(id));
            tx.read_ahead::<Token>(Step::span_of(id));
            tx.read_ahead::<Variable>(Step::span_of(id));
        }
        instance
    }

    /// The one place where an instance changes, so that the counters always agree with the rows.
    fn save(self, tx: &mut Tx, before: Option<InstanceState>) -> Handled {
        if before != Some(self.state()) {
            Process::recount(tx, &self.process, |process| {
                if let Some(before) = before {
                    let count = process.count(before);
                    *count = count.checked_sub(1).expect("an instance is counted");
                }
                *process.count(self.state()) += 1;
            })?;
        }
        if self.ending.is_none() {
            tx.put(self);
            return Ok(());
        }
        feed::instance_ended(tx, &self)?;
        passages::note(tx, &self.traceparent, self.started, || {
            Stage::Instance(self.clone())
        });
        if let Some(key) = &self.start_key {
            tx.delete::<Claim>(Claim::start_lock(&self.process, key));
            Due::schedule(
                tx,
                tx.now(),
                Errand::StartNext {
                    process: self.process.clone(),
                    key: key.clone(),
                },
            );
        }
        tx.stirred.insert(Topic::Instance(self.id));
        tx.delete::<Self>(self.id);
        tx.ended.push((
            Owner::Process(self.process.clone()),
            Relic::Instance(self.id),
        ));
        tx.put(Finished(self));
        Ok(())
    }

    pub(crate) fn update(tx: &mut Tx, id: i64, change: impl FnOnce(&mut Self)) -> Handled {
        let mut instance = Arc::unwrap_or_clone(tx.require::<Self>(id)?);
        let before = instance.state();
        change(&mut instance);
        instance.save(tx, Some(before))
    }
}

impl Row for Instance {
    const TABLE: &TableSpec = &TableSpec::by_id("instances")
        .indexes(&["business_key"])
        .columns(&[
            Column::Bytes("process"),
            Column::Int("state"),
            Column::Bytes("business_key"),
            Column::Int("version"),
        ]);

    fn key(&self) -> Key {
        self.id.into()
    }

    fn cell(&self, column: usize) -> Cell<'_> {
        [
            Cell::text(Some(&self.process)),
            Self::state_cell(self.state()),
            Cell::text(self.business_key.as_deref()),
            Cell::Int(self.version.into()),
        ][column]
    }
}

history_table!(
    Instance,
    "finished_instances",
    &["process", "business_key", "state"]
);

/// How an instance begins.
pub(super) struct Launch<'a> {
    pub definition: &'a Definition,
    pub start_event: &'a Element,
    pub business_key: Option<Text>,
    pub start_key: Option<Text>,
    /// Written to the instance's scope before the start event.
    pub variables: &'a Variables,
    /// The result of the start event.
    pub message: &'a Variables,
    pub traceparent: Option<Text>,
}

pub(super) fn launch(tx: &mut Tx, launch: Launch) -> Handled<i64> {
    let Launch {
        definition,
        start_event,
        business_key,
        start_key,
        variables,
        message,
        traceparent,
    } = launch;
    let (id, now) = (tx.new_id(), tx.now());
    let first_key = Key::from(Packed::new().int(id));
    Step::table(&mut tx.tables).nothing_stored_from(first_key.clone());
    Token::table(&mut tx.tables).nothing_stored_from(first_key.clone());
    Variable::table(&mut tx.tables).nothing_stored_from(first_key);
    if let Some(key) = &start_key {
        Claim::take(tx, &Claim::start_lock(&definition.process, key), id);
    }
    let instance = Instance {
        id,
        process: definition.process.clone(),
        version: definition.version,
        definition: definition.id,
        started: now,
        open_faults: 0,
        unbroken_steps: 0,
        policy_passes: None,
        ending: None,
        suspension: None,
        lineage: tx.lineage.map(Box::new),
        business_key,
        start_key,
        traceparent,
        recording: super::Settings::recording(tx, &definition.process)?,
    };
    feed::instance_started(tx, &instance)?;
    instance.save(tx, None)?;
    Run::on(tx, id, |run| {
        let root = Path::root(id);
        run.save(Step {
            phase: Phase::Waiting,
            active: 1,
            ..Step::new(root.clone(), definition.process.clone(), now)
        });
        variables::write_outward(run.tx, &root, variables)?;
        let mut event = run.new_step(&root, start_event);
        run.accept(&mut event, message)?;
        run.proceed(event)
    })?;
    Ok(id)
}

pub(crate) fn start(tx: &mut Tx, new: &NewInstance, definition: Option<i64>) -> Handled<Reply> {
    let definition = match definition {
        Some(id) => tx
            .get::<Definition>(id)?
            .ok_or_else(|| Rejection::no_such("process definition", id))?,
        None => Definition::find(tx, &new.process, new.version)?,
    };
    let model = definition.model();
    let start = model.start.ok_or_else(|| {
        let messages = model.message_starts.iter();
        let triggers: Vec<_> = messages
            .map(|start| format!("the message {:?}", start.message))
            .chain(model.timer_starts.first().map(|_| "its timer".into()))
            .collect();
        Code::WrongState.because(format!(
            "process {:?} starts only by {}",
            model.id,
            triggers.join(" or ")
        ))
    })?;
    let instance = launch(
        tx,
        Launch {
            definition: &definition,
            start_event: &model.elements[start],
            business_key: new.business_key.as_deref().map(Text::from),
            start_key: None,
            variables: &new.variables,
            message: &Variables::default(),
            traceparent: passages::kept(&new.traceparent),
        },
    )?;
    let (process, version) = (definition.process.to_string(), definition.version);
    Ok(Reply::Started(Started {
        instance,
        process,
        version,
        definition: definition.id,
    }))
}

pub(crate) fn start_by_timer(tx: &mut Tx, process: &str, element: &str) -> Handled<i64> {
    let (definition, nothing) = (Definition::find(tx, process, None)?, Variables::default());
    let start_event = definition.model().element(element);
    launch(
        tx,
        Launch {
            definition: &definition,
            start_event: start_event.expect("a start event is in its model"),
            business_key: None,
            start_key: None,
            variables: &nothing,
            message: &nothing,
            traceparent: None,
        },
    )
}

pub(crate) fn result(tx: &mut Tx, id: i64, fetch: &[String]) -> Handled<Reply> {
    if let Some(instance) = tx.get::<Instance>(id)? {
        return Ok(Reply::Instance {
            id,
            state: instance.state(),
            variables: None,
        });
    }
    let ended = tx
        .get::<Finished<Instance>>(id)?
        .ok_or_else(|| {
 Code::NotFound.because(format!("there is no instance {id} in this namespace; if it has ended, the retention of its process has passed"))
})?;
    let variables =
        variables::visible(tx, &Path::root(id), fetch, &mut 0).map_err(|stop| match stop {
            Stop::Failed(failure) => Code::TooLarge
                .because(format!("instance {id} has ended, but {}", failure.message))
                .into(),
            other => other,
        })?;
    Ok(Reply::Instance {
        id,
        state: ended.0.state(),
        variables: Some(variables),
    })
}

pub(crate) fn cancel(tx: &mut Tx, id: i64, actor: Actor) -> Handled {
    tx.unfinished::<Instance>("instance", id, "has ended")?;
    suspension::lift(tx, id)?;
    Run::on(tx, id, |run| match run.step(&Path::root(id))? {
        Some(Step {
            phase: Phase::Terminating(Then::Vanish, _),
            ..
        })
        | None => Ok(()),
        Some(root) => run.interrupt(root, Then::Vanish, actor),
    })
}

pub(crate) fn set_variables(tx: &mut Tx, id: i64, variables: &Variables) -> Handled {
    tx.unfinished::<Instance>("instance", id, "has ended")?;
    Run::on(tx, id, |run| {
        variables::write_outward(run.tx, &Path::root(id), variables)
    })
}

pub(crate) fn count_faults(tx: &mut Tx, place: &Place, change: i32) -> Handled {
    let counted = Process::recount(tx, &place.process, |it| it.faults.count_faults(change));
    counted.and(Instance::update(tx, place.step.instance(), |instance| {
        instance.open_faults = instance
            .open_faults
            .checked_add_signed(change)
            .expect("a fault is counted");
    }))
}
