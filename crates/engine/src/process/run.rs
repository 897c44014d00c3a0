//! Moves one instance as far as it goes, or by one slice of steps.

use std::collections::VecDeque;
use std::sync::Arc;

use minicbor::{Decode, Encode};
use weirgate_model::{self as model, Element};

use super::{
    Definition, Entry, Event, Instance, Path, Phase, Place, Repeat, Step, Token, Trace, Variable,
    occupancy, suspension,
};
use crate::data::{Cached, Packed, Row, Text};
use crate::due::{Due, Errand};
use crate::hospital::{self, Failure, Kind};
use crate::rejection::{Handled, Stop};
use crate::tx::{Tx, without_panic};

const SLICE_STEPS: usize = 256;
/// Writing this much counts as a further step, which bounds the memory that a slice holds.
const STEP_BYTES: usize = 4 << 10;
/// An instance that takes this many steps without waiting is in a loop.
const MAX_UNBROKEN_STEPS: u32 = 100_000;

/// Other commands may come between two slices, so each kind first checks that it still applies.
#[derive(Debug, Clone, Encode, Decode)]
pub(crate) enum Work {
    /// A token reaches an element.
    #[n(0)]
    Arrive {
        #[n(0)]
        scope: Path,
        #[n(1)]
        element: Text,
        #[n(2)]
        flow: Option<Text>,
        #[n(3)]
        repeats: Vec<Repeat>,
    },
    /// A step that has a row enters or leaves.
    #[n(1)]
    Proceed(#[n(0)] Path),
    #[n(2)]
    Terminate(#[n(0)] Path),
    /// A step looks for a buffered message.
    #[n(3)]
    Receive(#[n(0)] Path),
    /// A step's timer on this event was due when it was set.
    #[n(4)]
    Fire(#[n(0)] Path, #[n(1)] Text),
}

pub(super) struct Run<'a> {
    pub tx: &'a mut Tx,
    /// As it was when the run began.
    pub instance: &'a Instance,
    pub model: &'a model::Process,
    pub agenda: VecDeque<Work>,
    trace: Vec<Entry>,
    /// Where its own changes begin in those of `tx`.
    first_change: usize,
    /// Counted when their tokens are sent, so that a loop cannot pile up more tokens than the limit.
    pub unbroken_steps: u32,
    /// Why the timer or message at hand could not be delivered when that was first tried.
    pub undeliverable: Option<Failure>,
}

impl<'a> Run<'a> {
    /// Calls `begin`, then works off the agenda. It does nothing if the instance has ended.
    pub fn on(tx: &mut Tx, instance: i64, begin: impl FnOnce(&mut Run) -> Handled) -> Handled {
        let Some(instance) = Instance::load(tx, instance)? else {
            return Ok(());
        };
        let definition = tx.require::<Definition>(instance.definition)?;
        let (model, agenda, trace) = (definition.model(), VecDeque::new(), Vec::new());
        let mut run = Run {
            first_change: tx.changes.len(),
            tx,
            instance: &instance,
            model,
            agenda,
            trace,
            unbroken_steps: 0,
            undeliverable: None,
        };
        let (first_new_id, first_occupant) = (run.tx.head.next_id, run.tx.occupants.len());
        let outcome = begin(&mut run).and_then(|()| run.work_a_slice());
        if let Err(Stop::Miss) = outcome {
            // New steps hold nothing yet. One read shows that for all of them, where each would otherwise miss.
            let new_scopes = Packed::new().int(instance.id).int(first_new_id);
            let span = Step::span_of(instance.id).starting_at(new_scopes);
            run.tx.read_ahead::<Variable>(span.clone());
            run.tx.read_ahead::<Token>(span);
        }
        outcome?;
        let counted = occupancy::count(run.tx, &instance, first_occupant);
        counted.and(run.finish())
    }

    /// After a miss it still tries the rest of the slice, so that all their misses load together.
    fn work_a_slice(&mut self) -> Handled {
        let floor = self.tx.steps_left.saturating_sub(SLICE_STEPS);
        let mut outcome = Ok(());
        while self.tx.steps_left > floor
            && let Some(work) = self.agenda.pop_front()
        {
            let (mark, agenda, written) = (self.tx.mark(), self.agenda.len(), self.tx.written);
            let ends_steps = matches!(work, Work::Terminate(_));
            match self.perform(work) {
                // It has read ahead itself, and what follows it would only miss the same rows.
                Err(Stop::Miss) if ends_steps => return Err(Stop::Miss),
                Err(Stop::Miss) => {
                    self.tx.roll_back(mark);
                    self.agenda.truncate(agenda);
                    outcome = Err(Stop::Miss);
                }
                Err(stop) => return outcome.and(Err(stop)),
                Ok(()) => {}
            }
            let cost = 1 + (self.tx.written - written) / STEP_BYTES;
            self.tx.steps_left = self.tx.steps_left.saturating_sub(cost);
        }
        outcome
    }

    fn perform(&mut self, work: Work) -> Handled {
        match work {
            Work::Arrive {
                scope,
                element,
                flow,
                repeats,
            } => self.arrive(&scope, &element, flow.as_ref(), repeats),
            Work::Proceed(path) => match self.live_step(&path)? {
                Some(step) if step.fault.is_none() => self.proceed(step),
                _ => Ok(()),
            },
            Work::Terminate(path) => self.terminate(&path),
            Work::Receive(path) => self.deliver(|run| run.receive(&path)),
            Work::Fire(path, event) => self.deliver(|run| run.fire(&path, &event)),
        }
    }

    /// A model that has no loop may be larger than the limit.
    fn is_runaway(&self) -> bool {
        self.unbroken_steps >= MAX_UNBROKEN_STEPS
            && self.unbroken_steps as usize > self.model.flows.len() + self.model.elements.len()
    }

    fn finish(mut self) -> Handled {
        if !self.untraced_changes().is_empty() {
            let root = Step::new(
                Path::root(self.instance.id),
                self.instance.process.clone(),
                0,
            );
            self.record(&root, Event::Set, None);
        }
        self.tx.changes.truncate(self.first_change);
        let Self {
            tx,
            instance,
            agenda,
            trace: entries,
            unbroken_steps,
            ..
        } = self;
        if !entries.is_empty() {
            let sequence = tx.new_sequence();
            tx.put(Trace {
                instance: instance.id,
                sequence,
                at: tx.now(),
                entries,
            });
        }
        if agenda.is_empty() || tx.get::<Instance>(instance.id)?.is_none() {
            return Ok(());
        }
        for work in Vec::from(agenda).chunks(SLICE_STEPS) {
            Due::schedule(
                tx,
                tx.now(),
                Errand::Continue {
                    instance: instance.id,
                    work: work.into(),
                },
            );
        }
        Instance::update(tx, instance.id, |instance| {
            instance.unbroken_steps = unbroken_steps
        })
    }

    /// Enters or leaves the step. If that fails, it is undone and the step gets a fault.
    pub fn proceed(&mut self, mut step: Step) -> Handled {
        if !matches!(step.phase, Phase::Entering | Phase::Leaving) {
            return Ok(());
        }
        if self.instance.suspension.is_some() {
            let (instance, work) = (self.instance.id, vec![Work::Proceed(step.path.clone())]);
            suspension::postpone(self.tx, instance, Errand::Continue { instance, work });
            self.save(step);
            return Ok(());
        }
        if step.kept.is_some() {
            match self.guarded(|run| run.with_kept_written(step.clone()))? {
                Ok(written) => step = written,
                Err(failure) => return self.fail(step, failure),
            }
        }
        let outcome = self.guarded(|run| match step.phase {
            _ if run.is_runaway() && !step.path.is_root() => {
                let message = format!(
                    "the instance took {MAX_UNBROKEN_STEPS} steps without waiting; look for a loop here"
                );
                Err(Stop::Failed(Failure::new(
                    Kind::System,
                    "RUNAWAY_LOOP",
                    &message,
                )))
            }
            Phase::Entering => run.enter(step.clone()),
            _ => run.leave(step.clone()),
        })?;
        outcome.or_else(|failure| self.fail(step, failure))
    }

    /// Undoes `act` if it fails. It may only add to the back of the agenda.
    pub fn guarded<T>(
        &mut self,
        act: impl FnOnce(&mut Self) -> Handled<T>,
    ) -> Handled<Result<T, Failure>> {
        let (mark, agenda, trace) = (self.tx.mark(), self.agenda.len(), self.trace.len());
        let failure = match without_panic(|| act(self)) {
            Ok(done) => return Ok(Ok(done)),
            Err(stop) => failure_of(stop)?,
        };
        self.tx.roll_back(mark);
        self.agenda.truncate(agenda);
        self.trace.truncate(trace);
        Ok(Err(failure))
    }

    pub fn fail(&mut self, mut step: Step, failure: Failure) -> Handled {
        let place = self.place(&step);
        let after = step.mended.take().map(|mended| *mended);
        step.fault = Some(hospital::admit_step(self.tx, place, failure, after)?);
        self.record(&step, Event::Faulted, step.fault);
        self.save(step);
        Ok(())
    }

    pub fn element(&self, id: &str) -> &'a Element {
        self.model
            .element(id)
            .expect("a step's element is in its model")
    }

    pub fn place(&self, step: &Step) -> Place {
        let Instance {
            process,
            version,
            definition,
            ..
        } = self.instance;
        let (step, element) = (step.path.clone(), step.element.clone());
        Place {
            step,
            element,
            process: process.clone(),
            version: *version,
            definition: *definition,
        }
    }

    pub fn new_step(&mut self, scope: &Path, element: &Element) -> Step {
        Step::new(
            scope.child(self.tx.new_id()),
            Text::from(&element.id),
            self.tx.now(),
        )
    }

    pub fn step(&mut self, path: &Path) -> Handled<Option<Step>> {
        Ok(self.tx.get::<Step>(path.key())?.map(Arc::unwrap_or_clone))
    }

    pub fn live_step(&mut self, path: &Path) -> Handled<Option<Step>> {
        if is_live(self.tx, path)? {
            self.step(path)
        } else {
            Ok(None)
        }
    }

    pub fn save(&mut self, step: Step) {
        if !step.path.is_root() && !Step::table(&mut self.tx.tables).has(&step.key()) {
            self.tx.occupants.push((step.element.clone(), 1));
        }
        self.tx.put(Step {
            has_row: true,
            ..step
        });
    }

    pub fn record(&mut self, step: &Step, event: Event, related: Option<i64>) {
        self.trace.push(Entry {
            step: step.path.id(),
            element: step.element.clone(),
            event,
            related,
            changes: self.untraced_changes().into(),
        });
    }

    fn untraced_changes(&self) -> &[super::Change] {
        match &self.tx.changes[self.first_change..] {
            [] => &[],
            own => &own[self.trace.iter().map(|entry| entry.changes.len()).sum()..],
        }
    }
}

/// A miss stays a miss.
pub(super) fn failure_of(stop: Stop) -> Handled<Failure> {
    match stop {
        Stop::Miss => Err(Stop::Miss),
        Stop::Failed(failure) => Ok(failure),
        Stop::Rejected(rejection) => Ok(Failure::new(
            Kind::System,
            rejection.code.as_str(),
            &rejection.detail,
        )),
    }
}

/// The step is there, and neither it nor a scope around it is being ended.
pub(super) fn is_live(tx: &mut Tx, path: &Path) -> Handled<bool> {
    all_outward(tx, path, |phase| !matches!(phase, Phase::Terminating(..)))
}

/// The scope takes tokens. One that a terminate end event has cleared is live while it leaves, but takes none.
pub(super) fn is_open(tx: &mut Tx, scope: &Path) -> Handled<bool> {
    all_outward(tx, scope, |phase| matches!(phase, Phase::Waiting))
}

fn all_outward(tx: &mut Tx, path: &Path, holds: fn(&Phase) -> bool) -> Handled<bool> {
    for key in path.keys_outward() {
        if !tx.get::<Step>(key)?.is_some_and(|step| holds(&step.phase)) {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(crate) fn go_on(tx: &mut Tx, instance: i64, work: &[Work]) -> Handled {
    Run::on(tx, instance, |run| {
        run.unbroken_steps = run.instance.unbroken_steps;
        run.agenda.extend(work.iter().cloned());
        Ok(())
    })
}
