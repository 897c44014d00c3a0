//! Leaving a faulted step as if it had completed.

use weirgate_api::Variables;
use weirgate_model::{Element, FlowIndex, Kind};

use super::run::Run;
use super::{Event, Path, Phase, Step, variables};
use crate::hospital::recovery::Mended;
use crate::rejection::{Code, Handled};
use crate::tx::Tx;

/// The step's fault has just been closed, and its job ended. `flow` is for an exclusive gateway.
pub(crate) fn skip(
    tx: &mut Tx,
    path: &Path,
    output: &Variables,
    flow: Option<&str>,
    mended: Option<Mended>,
) -> Handled {
    Run::on(tx, path.instance(), |run| {
        let mut step = run.repairable(path)?;
        let fault = step.fault.take();
        step.mended = mended.map(Box::new);
        run.record(&step, Event::Skipped, fault);
        run.skip(step, output, flow)
    })
}

impl Run<'_> {
    pub fn repairable(&mut self, path: &Path) -> Handled<Step> {
        let step = self.live_step(path)?.filter(|_| !path.is_root());
        step.ok_or_else(|| {
            Code::WrongState
                .because("the step is being ended, so it needs no repair")
                .into()
        })
    }

    fn skip(&mut self, step: Step, output: &Variables, flow: Option<&str>) -> Handled {
        let element = self.element(&step.element);
        let flows = self.flows_past(element, flow)?;
        if let Phase::Undelivered(_) = step.phase {
            return self.drop_token(step, output);
        }
        let does_work = matches!(
            element.kind,
            Kind::Job(_) | Kind::Catch(_) | Kind::Subprocess { .. }
        );
        if does_work && !matches!(step.phase, Phase::Leaving) {
            return self.complete(step, output);
        }
        // All that was left to do has failed, so the output takes the place of the output mappings.
        let scope = step.path.parent();
        variables::write_outward(self.tx, &scope, output)?;
        match element.kind {
            Kind::TerminateEnd => self.terminate_scope(&step),
            Kind::HandlerEnd { activity, .. } => self.pass_activity(step, activity),
            Kind::ErrorEnd { .. } if self.step(&scope)?.is_some_and(|scope| scope.active > 1) => {
                let detail = format!(
                    "the error of {} was to end the branches beside it, which could wait for ever without it; skip it once they have ended, go back to an earlier step, or abort it",
                    element.id
                );
                Err(Code::WrongState.because(detail).into())
            }
            _ => self.depart(&step, &flows),
        }
    }

    /// The activity of an undelivered boundary event has kept its own token.
    fn drop_token(&mut self, event: Step, output: &Variables) -> Handled {
        let scope = event.path.parent();
        variables::write_outward(self.tx, &scope, output)?;
        self.remove(&event, Event::Interrupted)?;
        self.change_active(&scope, -1)
    }

    /// `wanted` is the id of a flow, or of the element that it leads to.
    fn flows_past(&self, element: &Element, wanted: Option<&str>) -> Handled<Vec<FlowIndex>> {
        let (id, outgoing) = (&element.id, &element.outgoing);
        let names = |index: &FlowIndex| {
            let flow = &self.model.flows[*index];
            [&*flow.id, &*self.model.elements[flow.target].id]
        };
        let detail = match (matches!(element.kind, Kind::Exclusive { .. }), wanted) {
            (false, None) => return Ok(outgoing.clone()),
            (true, None) if outgoing.len() < 2 => return Ok(outgoing.clone()),
            (false, Some(_)) => format!("{id} is no exclusive gateway; skip it without a flow"),
            (true, _) => {
                let is_wanted = |index: &&FlowIndex| names(index).map(Some).contains(&wanted);
                if let Some(index) = outgoing.iter().find(is_wanted) {
                    return Ok(vec![*index]);
                }
                let choices = outgoing.iter().take(20).map(names);
                let choices: Vec<_> = choices
                    .map(|[flow, to]| format!("{flow} (to {to})"))
                    .collect();
                format!(
                    "{id} is an exclusive gateway, so skipping it needs one of its flows to take: {}",
                    choices.join(", ")
                )
            }
        };
        Err(Code::InvalidArgument.because(detail).into())
    }
}
