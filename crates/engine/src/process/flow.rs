//! How a token enters an element, leaves it, and waits at a join.

use minicbor::{Decode, Encode};
use weirgate_model::{Element, ElementIndex, FlowIndex, Kind};

use super::run::{Run, Work, is_open};
use super::{
    Ending, Event, Instance, Path, Phase, Repeat, Step, Then, expressions, suspension, variables,
};
use crate::data::{Key, Packed, Row, TableSpec, Text};
use crate::hospital::{self, Failure};
use crate::log::feed;
use crate::queue::{self, Task};
use crate::rejection::{Handled, Stop};
use crate::tx::Tx;

/// The tokens that wait on one incoming flow of a parallel gateway.
///
/// The row with an empty `flow` sums up the others: it counts the flows that have a token, and names the step that
/// stands for all of them.
#[derive(Debug, Encode, Decode)]
pub(crate) struct Token {
    #[n(0)]
    scope: Path,
    #[n(1)]
    gateway: Text,
    #[n(2)]
    flow: Text,
    #[n(3)]
    count: u32,
    #[n(4)]
    step: i64,
}

impl Token {
    fn prefix(scope: &Path, gateway: &str) -> Packed {
        scope.scope().text(gateway)
    }

    /// How many incoming flows have a token; 0 if the step is no join.
    pub fn flows_at(tx: &mut Tx, step: &Step) -> Handled<u32> {
        let sum = tx.get::<Self>(Self::prefix(&step.path.parent(), &step.element).text(""))?;
        Ok(sum.map_or(0, |sum| sum.count))
    }
}

impl Row for Token {
    const TABLE: &TableSpec = &TableSpec::packed("tokens");

    fn key(&self) -> Key {
        Self::prefix(&self.scope, &self.gateway)
            .text(&self.flow)
            .into()
    }
}

impl Run<'_> {
    pub fn arrive(
        &mut self,
        scope: &Path,
        element: &Text,
        flow: Option<&Text>,
        mut repeats: Vec<Repeat>,
    ) -> Handled {
        if !is_open(self.tx, scope)? {
            return Ok(());
        }
        let element = self.element(element);
        if let Some(flow) = flow {
            if element.is_join() {
                return self.join(scope, element, flow);
            }
            repeats.retain(|repeat| *repeat.activity != *element.id);
        }
        let step = self.new_step(scope, element);
        self.proceed(Step { repeats, ..step })
    }

    fn join(&mut self, scope: &Path, gateway: &Element, flow: &Text) -> Handled {
        let prefix = Token::prefix(scope, &gateway.id);
        let token = |flow: &Text, count, step| Token {
            scope: scope.clone(),
            gateway: Text::from(&gateway.id),
            flow: flow.clone(),
            count,
            step,
        };
        let (mut filled, step) = match self.tx.get::<Token>(prefix.clone().text(""))? {
            Some(sum) => {
                self.change_active(scope, -1)?;
                (sum.count, sum.step)
            }
            None => {
                let step = self.new_step(scope, gateway);
                let id = step.path.id();
                self.wait(step);
                (0, id)
            }
        };
        let earlier = self
            .tx
            .get::<Token>(prefix.clone().text(flow))?
            .map_or(0, |token| token.count);
        self.tx.put(token(flow, earlier + 1, 0));
        filled += u32::from(earlier == 0);
        if (filled as usize) < gateway.incoming.len() {
            self.tx.put(token(&Text::default(), filled, step));
            return Ok(());
        }
        filled = 0;
        for row in self.tx.all::<Token>(prefix.span())? {
            if row.flow.is_empty() || row.count == 1 {
                self.tx.delete::<Token>(row.key());
            } else {
                filled += 1;
                self.tx.put(token(&row.flow, row.count - 1, 0));
            }
        }
        if filled > 0 {
            let next = self.new_step(scope, gateway);
            self.tx.put(token(&Text::default(), filled, next.path.id()));
            self.change_active(scope, 1)?;
            self.wait(next);
        }
        let step = self.step(&scope.child(step))?.expect("a join has a step");
        self.proceed(Step {
            phase: Phase::Leaving,
            ..step
        })
    }

    /// Deletes what waits at a join that is being ended.
    pub fn drop_tokens(&mut self, join: &Step) -> Handled {
        for token in self
            .tx
            .all::<Token>(Token::prefix(&join.path.parent(), &join.element).span())?
        {
            self.tx.delete::<Token>(token.key());
        }
        Ok(())
    }

    pub fn enter(&mut self, mut step: Step) -> Handled {
        let element = self.element(&step.element);
        variables::map_inputs(self.tx, &mut step, &element.inputs)?;
        match &element.kind {
            Kind::PassThrough | Kind::Exclusive { .. } | Kind::Parallel | Kind::Boundary { .. } => {
                return self.leave(step);
            }
            Kind::ErrorEnd { code } => return self.throw_from_end(step, code),
            Kind::HandlerEnd { activity, verdict } => {
                return self.hand_back(step, *activity, *verdict);
            }
            Kind::TerminateEnd => {
                variables::map_outputs(self.tx, &step.path, &element.outputs)?;
                return self.terminate_scope(&step);
            }
            Kind::Job(job) => {
                let queue = expressions::name(self.tx, &step.path, "the job type", &job.queue)?;
                let retries = expressions::retries(self.tx, &step.path, &job.retries)?;
                let task = Task {
                    place: self.place(&step),
                    retries,
                    business_key: self.instance.business_key.clone(),
                };
                let traceparent = self.instance.traceparent.clone();
                step.job = Some(queue::add_task(self.tx, &queue, task, traceparent)?);
            }
            Kind::Subprocess { start } => {
                step.active = 1;
                self.send_token(&step.path, *start, None, Vec::new());
            }
            Kind::Catch(_) => {}
        }
        self.open_waits(&mut step)?;
        self.wait(step);
        Ok(())
    }

    pub fn terminate_scope(&mut self, end: &Step) -> Handled {
        self.remove(end, Event::Completed)?;
        let scope = self
            .step(&end.path.parent())?
            .expect("a live step has a scope");
        self.interrupt(scope, Then::Complete, self.rule(&end.element))
    }

    fn wait(&mut self, step: Step) {
        self.record(&step, Event::Started, step.job);
        self.save(Step {
            phase: Phase::Waiting,
            ..step
        });
    }

    pub fn leave(&mut self, step: Step) -> Handled {
        if step.path.is_root() {
            return self.end_instance(&step, None);
        }
        let element = self.element(&step.element);
        variables::map_outputs(self.tx, &step.path, &element.outputs)?;
        let chosen;
        let flows = match element.kind {
            Kind::Exclusive { default } if !element.outgoing.is_empty() => {
                chosen = [self.choose(&step.path, element, default)?];
                &chosen[..]
            }
            _ => &element.outgoing,
        };
        self.depart(&step, flows)
    }

    pub fn depart(&mut self, step: &Step, flows: &[FlowIndex]) -> Handled {
        self.remove(step, Event::Completed)?;
        let scope = step.path.parent();
        for flow in flows.iter().map(|flow| &self.model.flows[*flow]) {
            self.send_token(
                &scope,
                flow.target,
                Some(Text::from(&flow.id)),
                step.repeats.clone(),
            );
        }
        self.change_active(&scope, flows.len() as i32 - 1)
    }

    fn choose(
        &mut self,
        step: &Path,
        gateway: &Element,
        default: Option<FlowIndex>,
    ) -> Handled<FlowIndex> {
        for index in gateway
            .outgoing
            .iter()
            .copied()
            .filter(|index| Some(*index) != default)
        {
            let flow = &self.model.flows[index];
            let Some(condition) = &flow.condition else {
                return Ok(index);
            };
            if expressions::condition(self.tx, step, &flow.id, condition)? {
                return Ok(index);
            }
        }
        let message = "no condition is true, and the gateway has no default flow";
        default.ok_or_else(|| {
            Stop::Failed(Failure::new(
                hospital::Kind::Expression,
                "NO_FLOW_CHOSEN",
                message,
            ))
        })
    }

    pub fn send_token(
        &mut self,
        scope: &Path,
        target: ElementIndex,
        flow: Option<Text>,
        repeats: Vec<Repeat>,
    ) {
        let element = Text::from(&self.model.elements[target].id);
        self.unbroken_steps += 1;
        self.agenda.push_back(Work::Arrive {
            scope: scope.clone(),
            element,
            flow,
            repeats,
        });
    }

    /// A scope leaves when nothing in it is active.
    pub fn change_active(&mut self, scope: &Path, change: i32) -> Handled {
        if change == 0 {
            return Ok(());
        }
        let mut scope = self.step(scope)?.expect("a live step has a scope");
        scope.active = scope
            .active
            .checked_add_signed(change)
            .expect("a step is counted in its scope");
        if scope.active == 0 {
            self.close_waits(&mut scope);
            scope.phase = Phase::Leaving;
            self.agenda.push_back(Work::Proceed(scope.path.clone()));
        }
        self.save(scope);
        Ok(())
    }

    pub fn remove(&mut self, step: &Step, event: Event) -> Handled {
        if step.has_locals {
            variables::drop_locals(self.tx, &step.path)?;
        }
        if let Some(kept) = &step.kept {
            kept.discard(self.tx);
        }
        if step.has_row {
            self.tx.delete::<Step>(step.key());
            self.tx.occupants.push((step.element.clone(), -1));
        }
        if event == Event::Completed {
            let element = || {
                self.model
                    .element(&step.element)
                    .expect("a step has its element")
            };
            feed::step_completed(self.tx, self.instance, step, element)?;
        }
        self.record(step, event, None);
        Ok(())
    }

    /// The instance's own variables stay, as its result.
    pub fn end_instance(&mut self, root: &Step, cancelled: Option<hospital::Actor>) -> Handled {
        self.tx.delete::<Step>(root.key());
        suspension::lift(self.tx, self.instance.id)?;
        let ending = Ending {
            at: self.tx.now(),
            cancelled,
        };
        Instance::update(self.tx, self.instance.id, |instance| {
            instance.ending = Some(ending)
        })
    }
}
