//! Ending a step with all that is inside it, one inner step at a time, so that any size fits into slices.

use std::sync::Arc;

use weirgate_model::Kind;

use super::run::{Run, Work};
use super::{Event, Path, Phase, Step, Then};
use crate::hospital::{self, Actor, Closure};
use crate::queue::{self, Job};
use crate::rejection::{Handled, Stop};

impl Run<'_> {
    /// An element of the model, as the one who ends work.
    pub fn rule(&self, element: &str) -> Actor {
        Actor {
            by: format!("{}/{element}", self.instance.process)
                .as_str()
                .into(),
            reason: None,
        }
    }

    /// Stops the step at once. From here on nothing inside it moves.
    pub fn interrupt(&mut self, step: Step, then: Then, actor: Actor) -> Handled {
        let path = self.stop(step, then, actor)?;
        self.agenda.push_back(Work::Terminate(path));
        Ok(())
    }

    /// Stops `step`, and lets `successor` go on once it has ended. The caller counts the successor in their scope.
    pub fn replace(&mut self, step: Step, successor: Step, actor: Actor) -> Handled {
        let path = successor.path.clone();
        self.save(successor);
        self.interrupt(step, Then::Boundary(path), actor)
    }

    fn stop(&mut self, mut step: Step, then: Then, actor: Actor) -> Handled<Path> {
        self.close_waits(&mut step);
        if let Some(fault) = step.fault.take() {
            hospital::close(self.tx, fault, &actor.by, Closure::Aborted)?;
        }
        if let Some(job) = step.job.take()
            && let Some(job) = self.tx.get::<Job>(job)?
        {
            queue::abort(self.tx, &job, actor.clone())?;
        }
        let is_join =
            !step.path.is_root() && matches!(self.element(&step.element).kind, Kind::Parallel);
        if is_join && matches!(step.phase, Phase::Waiting) {
            self.drop_tokens(&step)?;
        }
        let path = step.path.clone();
        self.save(Step {
            phase: Phase::Terminating(then, actor),
            ..step
        });
        Ok(path)
    }

    pub fn terminate(&mut self, path: &Path) -> Handled {
        let mark = self.tx.mark();
        let outcome = self.terminate_next(path);
        if let Err(Stop::Miss) = outcome {
            self.tx.roll_back(mark);
            self.read_ahead(path);
            if !path.is_root() {
                self.read_ahead(&path.parent());
            }
        }
        outcome
    }

    /// Tries ending the next steps of a scope, only so that the rows they hold are in the same load.
    fn read_ahead(&mut self, scope: &Path) {
        for step in self.tx.page::<Step>(scope.scope().span()) {
            let mark = self.tx.mark();
            let _ = self.stop((*step).clone(), Then::Vanish, self.rule(""));
            let _ = self.remove(&step, Event::Interrupted);
            self.tx.roll_back(mark);
        }
    }

    fn terminate_next(&mut self, path: &Path) -> Handled {
        let Some(step) = self.step(path)? else {
            return Ok(());
        };
        let Phase::Terminating(then, actor) = step.phase.clone() else {
            return Ok(());
        };
        if step.active > 0
            && let Some(inner) = self.tx.first::<Step>(path.scope().span())?
        {
            let inner = self.stop(Arc::unwrap_or_clone(inner), Then::Vanish, actor)?;
            self.agenda.push_front(Work::Terminate(path.clone()));
            self.agenda.push_front(Work::Terminate(inner));
            return Ok(());
        }
        match then {
            Then::Vanish if path.is_root() => self.end_instance(&step, Some(actor)),
            Then::Vanish => self.remove(&step, Event::Interrupted),
            Then::Boundary(event) => {
                self.remove(&step, Event::Interrupted)?;
                if self.live_step(&event)?.is_some() {
                    self.agenda.push_back(Work::Proceed(event));
                    self.change_active(&path.parent(), -1)?;
                }
                Ok(())
            }
            Then::Complete => {
                self.save(Step {
                    phase: Phase::Leaving,
                    active: 0,
                    ..step
                });
                self.agenda.push_back(Work::Proceed(path.clone()));
                Ok(())
            }
        }
    }
}
