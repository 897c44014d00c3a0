//! Moving the token of a faulted step back to an earlier step.

use weirgate_api::Variables;
use weirgate_model::{Element, ElementIndex, Kind, Obstacle};

use super::run::Run;
use super::{Event, Path, Phase, Step, Trace, variables};
use crate::hospital::Actor;
use crate::rejection::{Code, Handled, Stop};
use crate::tx::Tx;

/// In a longer trace any element may have run. The way to it is checked all the same.
const SEARCHED_ENTRIES: usize = 10_000;

fn refusal(detail: String) -> Stop {
    Code::WrongState.because(detail).into()
}

/// The step's fault has just been closed.
pub(crate) fn go_back(
    tx: &mut Tx,
    path: &Path,
    to: &str,
    edits: &Variables,
    actor: Actor,
) -> Handled {
    Run::on(tx, path.instance(), |run| {
        let mut step = run.repairable(path)?;
        if let Phase::Undelivered(_) = step.phase {
            let event = &step.element;
            return Err(refusal(format!(
                "{event} has not taken its activity's token, so going back would double it; retry or skip the fault"
            )));
        }
        let fault = step.fault.take();
        run.record(&step, Event::WentBack, fault);
        run.save(step.clone());
        let goal = *run.model.by_id.get(to).ok_or_else(|| {
            Code::NotFound.because(format!(
                "the process has no element {to:.255?}; `weirgate instances trace {}` lists the steps",
                path.instance()
            ))
        })?;
        let from = run.step_beside(step, goal)?;
        run.check_way_back(&from, goal)?;
        let scope = from.path.parent();
        variables::write_outward(run.tx, &scope, edits)?;
        let successor = run.new_step(&scope, &run.model.elements[goal]);
        run.change_active(&scope, 1)?;
        run.replace(from, successor, actor)
    })
}

impl Run<'_> {
    /// The step, or the subprocess around it, that lies in the same scope as `goal`.
    fn step_beside(&mut self, mut step: Step, goal: ElementIndex) -> Handled<Step> {
        let goal = &self.model.elements[goal];
        while self.element(&step.element).scope != goal.scope {
            let scope = step.path.parent();
            if let Some(subprocess) = goal.scope.filter(|_| scope.is_root()) {
                let (id, subprocess) = (&goal.id, &self.model.elements[subprocess].id);
                return Err(refusal(format!(
                    "{id} lies in the subprocess {subprocess}, which the failed step is not in; go back to {subprocess} itself"
                )));
            }
            step = self.step(&scope)?.expect("a live step has its scopes");
        }
        Ok(step)
    }

    fn check_way_back(&mut self, from: &Step, goal: ElementIndex) -> Handled {
        let (element, here) = (&self.model.elements[goal], &from.element);
        let there = &element.id;
        if **there == **here {
            return self.check_repeatable(element);
        }
        if !self.has_run(there)? {
            return Err(refusal(format!(
                "{there} has not run in this instance; `weirgate instances trace {}` lists the steps that have",
                self.instance.id
            )));
        }
        self.check_repeatable(element)?;
        let id = |index: ElementIndex| &self.model.elements[index].id;
        let route = self.model.lone_route(goal, self.model.by_id[&**here]);
        route.map_err(|obstacle| {
            refusal(match obstacle {
                Obstacle::NoWay => format!(
                    "the token at {here} did not come from {there}; go back to a step on its own way"
                ),
                Obstacle::Split(split) => format!(
                    "the other branches from {0} would get a second token; go back to a step after {0}, or to a subprocess around them all",
                    id(split)
                ),
                Obstacle::Join(join) => format!(
                    "{0} would wait for ever for its other branches; go back to {0} or a later step, or to where the branches begin",
                    id(join)
                ),
                Obstacle::TooManyWays => format!(
                    "there are too many ways from {there} to {here} to check them; go back to a nearer step"
                ),
            })
        })
    }

    fn check_repeatable(&self, element: &Element) -> Handled {
        let is_triggered =
            matches!(element.kind, Kind::Boundary { .. }) || element.tag == "startEvent";
        if is_triggered && !element.outputs.is_empty() {
            return Err(refusal(format!(
                "the output mappings of {} would run without what triggered it; go back to a step after it",
                element.id
            )));
        }
        Ok(())
    }

    fn has_run(&mut self, element: &str) -> Handled<bool> {
        let (mut found, mut searched) = (false, 0);
        self.tx
            .scan::<Trace>(Step::span_of(self.instance.id), |trace| {
                searched += trace.entries.len();
                let mut entries = trace.entries.iter();
                found =
                    searched > SEARCHED_ENTRIES || entries.any(|entry| *entry.element == *element);
                !found
            })?;
        Ok(found)
    }
}
