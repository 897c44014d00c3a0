//! Timer, message and error events: waiting for them, and what they set off.

use weirgate_api::Variables;
use weirgate_model::{Attribute, Element, Kind, Timer, TimerKind, Trigger};

use super::delivery::deliver_to;
use super::run::{Run, Work};
use super::{
    Awaited, Event, Instance, Path, Phase, Step, Subscription, Wait, expressions, suspension,
    variables,
};
use crate::data::Text;
use crate::due::{Due, Errand};
use crate::holds::{self, Reach};
use crate::hospital::Failure;
use crate::rejection::{Code, Handled, Stop};
use crate::tx::Tx;

fn trigger_of(element: &Element) -> Option<&Trigger> {
    match &element.kind {
        Kind::Catch(trigger) | Kind::Boundary { trigger, .. } => Some(trigger),
        _ => None,
    }
}

impl<'a> Run<'a> {
    fn boundaries(&self, element: &'a Element) -> impl Iterator<Item = &'a Element> + use<'a> {
        let model = self.model;
        element
            .boundaries
            .iter()
            .map(|index| &model.elements[*index])
    }

    /// Opens the step's own wait, if it has one, and those of its boundary events.
    pub fn open_waits(&mut self, step: &mut Step) -> Handled {
        let element = self.element(&step.element);
        let own = matches!(element.kind, Kind::Catch(_)).then_some(element);
        for event in own.into_iter().chain(self.boundaries(element)) {
            let element = Text::from(&event.id);
            match trigger_of(event) {
                Some(Trigger::Timer(kind, rule)) => {
                    let rule = expressions::timer(self.tx, &step.path, *kind, rule)?;
                    self.set_timer(step, element, *kind, rule, self.tx.now(), 0);
                }
                Some(Trigger::Message { name, key }) => {
                    let name = expressions::name(self.tx, &step.path, "the message's name", name)?;
                    let key = expressions::correlation_key(self.tx, &step.path, key)?;
                    let sequence = Subscription::open(
                        self.tx,
                        &name,
                        &key,
                        &self.instance.process,
                        &step.path,
                        &element,
                    );
                    step.waits.push(Wait {
                        element,
                        sequence,
                        awaited: Awaited::Message { name, key },
                    });
                }
                Some(Trigger::Error { .. }) | None => {}
            }
        }
        if step
            .waits
            .iter()
            .any(|wait| matches!(wait.awaited, Awaited::Message { .. }))
        {
            self.agenda.push_back(Work::Receive(step.path.clone()));
        }
        Ok(())
    }

    fn set_timer(
        &mut self,
        step: &mut Step,
        element: Text,
        kind: TimerKind,
        rule: Text,
        opened: i64,
        fired: u32,
    ) {
        let timer = Timer::parse(kind, &rule).expect("the rule was checked when the wait opened");
        let Some(due) = timer.due(opened, fired, self.tx.now()) else {
            return;
        };
        let (path, event) = (step.path.clone(), element.clone());
        // A timer that is due already is no wait, so a loop through it counts as one that never waits.
        let sequence = if due <= self.tx.now() {
            self.agenda.push_back(Work::Fire(path, event));
            self.tx.new_sequence()
        } else {
            Due::schedule(
                self.tx,
                due,
                Errand::Timer {
                    step: path,
                    element: event,
                },
            )
        };
        step.waits.push(Wait {
            element,
            sequence,
            awaited: Awaited::Timer {
                due,
                rule,
                opened,
                fired,
            },
        });
    }

    pub fn fire(&mut self, path: &Path, element: &Text) -> Handled {
        let Some(mut step) = self.live_step(path)? else {
            return Ok(());
        };
        let Some(position) = step.waits.iter().position(|wait| wait.element == *element) else {
            return Ok(());
        };
        let errand = || Errand::Timer {
            step: path.clone(),
            element: element.clone(),
        };
        if self.instance.suspension.is_some() {
            suspension::postpone(self.tx, self.instance.id, errand());
            return Ok(());
        }
        if holds::park(
            self.tx,
            Reach::Process(self.instance.process.clone()),
            errand,
        )? {
            return Ok(());
        }
        let (wait, event) = (step.waits.remove(position), self.element(element));
        if let Awaited::Timer {
            rule,
            opened,
            fired,
            ..
        } = wait.awaited
            && let Some(Trigger::Timer(TimerKind::Cycle, _)) = trigger_of(event)
        {
            self.set_timer(
                &mut step,
                wait.element,
                TimerKind::Cycle,
                rule,
                opened,
                fired + 1,
            );
        }
        self.trigger(step, event, &Variables::default())
    }

    pub fn close_waits(&mut self, step: &mut Step) {
        for Wait {
            sequence, awaited, ..
        } in step.waits.drain(..)
        {
            match awaited {
                Awaited::Timer { due, .. } => self.tx.delete::<Due>(Due::key_of(due, sequence)),
                Awaited::Message { name, key } => {
                    self.tx.delete::<Subscription>(Subscription::key_of(
                        &name,
                        &key,
                        &self.instance.process,
                        sequence,
                    ));
                }
            }
        }
    }

    pub fn accept(&mut self, step: &mut Step, result: &Variables) -> Handled {
        if self.instance.suspension.is_none() {
            return self.write_result(step, result);
        }
        self.keep(step, result);
        Ok(())
    }

    /// With output mappings a result stays local, and only their targets leave the step.
    pub fn write_result(&mut self, step: &mut Step, result: &Variables) -> Handled {
        if self.element(&step.element).outputs.is_empty() {
            variables::write_outward(self.tx, &step.path, result)
        } else {
            variables::write_local(self.tx, step, result)
        }
    }

    /// What the step waited for has happened.
    pub fn complete(&mut self, mut step: Step, result: &Variables) -> Handled {
        self.close_waits(&mut step);
        self.accept(&mut step, result)?;
        self.proceed(Step {
            phase: Phase::Leaving,
            job: None,
            ..step
        })
    }

    /// `event` is the step's own element or one of its boundary events.
    pub fn trigger(&mut self, step: Step, event: &Element, result: &Variables) -> Handled {
        if let Some(cause) = self.undeliverable.take() {
            return self.keep_undelivered(step, event, result, cause);
        }
        let Kind::Boundary { interrupting, .. } = event.kind else {
            return self.complete(step, result);
        };
        let scope = step.path.parent();
        let mut boundary = self.new_step(&scope, event);
        self.accept(&mut boundary, result)?;
        self.change_active(&scope, 1)?;
        if interrupting {
            boundary.repeats = step.repeats.clone();
            return self.replace(step, boundary, self.rule(&event.id));
        }
        self.agenda.push_back(Work::Proceed(boundary.path.clone()));
        self.save(boundary);
        self.save(step);
        Ok(())
    }

    /// The innermost step, from `from` outward, with a boundary event for this code.
    pub fn catcher(&mut self, from: &Path, code: &str) -> Handled<Option<(Step, &'a Element)>> {
        let mut path = from.clone();
        while !path.is_root() {
            let step = self.step(&path)?.expect("a live step has its scopes");
            let catching = |wanted: Option<&str>| {
                self.boundaries(self.element(&step.element))
                    .find(|event| matches!(trigger_of(event), Some(Trigger::Error { code }) if code.as_deref() == wanted))
            };
            if let Some(event) = catching(Some(code)).or_else(|| catching(None)) {
                return Ok(Some((step, event)));
            }
            path = path.parent();
        }
        Ok(None)
    }

    pub fn throw_from_end(&mut self, step: Step, code: &Attribute) -> Handled {
        let code = expressions::name(self.tx, &step.path, "the error's code", code)?;
        let caught = self.catcher(&step.path.parent(), &code)?;
        let (mut scope, event) =
            caught.ok_or_else(|| Stop::Failed(Failure::uncaught(&code, "")))?;
        variables::map_outputs(self.tx, &step.path, &self.element(&step.element).outputs)?;
        self.remove(&step, Event::Completed)?;
        scope.note_error(&code, "");
        self.trigger(scope, event, &Variables::default())
    }
}

pub(crate) fn fire_timer(tx: &mut Tx, path: &Path, element: &Text) -> Handled {
    deliver_to(tx, path.instance(), |run| run.fire(path, element))
}

/// Fires the first timer of this element that the instance waits for, as if it were due.
pub(crate) fn fire_early(tx: &mut Tx, instance: i64, element: &str) -> Handled {
    let row = tx.unfinished::<Instance>("instance", instance, "has ended")?;
    if row.suspension.is_some() || !holds::on(tx, &Reach::Process(row.process.clone()))?.is_empty()
    {
        let detail = format!(
            "a suspension, pause or blackout stops the timers of instance {instance}; `weirgate why {instance}` names it"
        );
        return Err(Code::WrongState.because(detail).into());
    }
    let mut found = None;
    tx.scan::<Step>(Step::span_of(instance), |step| {
        found = step.waits.iter().find_map(|wait| match wait.awaited {
            Awaited::Timer { due, .. } if *wait.element == *element => {
                Some((step.path.clone(), Due::key_of(due, wait.sequence)))
            }
            _ => None,
        });
        found.is_none()
    })?;
    let (path, due) = found.ok_or_else(|| {
        Code::NotFound.because(format!(
            "instance {instance} waits for no timer {element:.255?}"
        ))
    })?;
    tx.delete::<Due>(due);
    fire_timer(tx, &path, &element.into())
}
