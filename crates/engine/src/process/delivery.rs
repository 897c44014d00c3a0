//! Timers and messages that cannot be delivered become faults, which keep them.

use weirgate_api::{Json, Variables};
use weirgate_model::{Element, Kind};

use super::run::{Run, failure_of};
use super::{Path, Phase, Step};
use crate::data::{Content, Text};
use crate::hospital::Failure;
use crate::rejection::{Code, Handled};
use crate::tx::Tx;

/// Runs `begin`, which delivers a timer or message. If anything in that run fails, the delivery becomes a fault.
pub(super) fn deliver_to(
    tx: &mut Tx,
    instance: i64,
    begin: impl Fn(&mut Run) -> Handled,
) -> Handled {
    match tx.attempt(|tx| Run::on(tx, instance, &begin)) {
        Ok(()) => Ok(()),
        Err(stop) => {
            let failure = failure_of(stop)?;
            Run::on(tx, instance, |run| run.undelivered(failure, begin))
        }
    }
}

/// For a timer whose firing the database has refused.
pub(crate) fn fault_timer(tx: &mut Tx, path: &Path, element: &Text, failure: Failure) -> Handled {
    Run::on(tx, path.instance(), |run| {
        run.undelivered(failure, |run| run.fire(path, element))
    })
}

impl Run<'_> {
    /// Like [`deliver_to`], within a run.
    pub fn deliver(&mut self, act: impl Fn(&mut Run) -> Handled) -> Handled {
        self.guarded(|run| act(run))?
            .or_else(|failure| self.undelivered(failure, act))
    }

    fn undelivered(&mut self, failure: Failure, act: impl Fn(&mut Run) -> Handled) -> Handled {
        self.undeliverable = Some(failure);
        let outcome = act(self);
        self.undeliverable = None;
        outcome
    }

    /// Gives the event a fault. The activity of a boundary event goes on meanwhile.
    pub fn keep_undelivered(
        &mut self,
        mut step: Step,
        event: &Element,
        result: &Variables,
        cause: Failure,
    ) -> Handled {
        if let Kind::Boundary { .. } = event.kind {
            let (scope, phase) = (step.path.parent(), Phase::Undelivered(step.path.clone()));
            self.save(step);
            self.change_active(&scope, 1)?;
            step = Step {
                phase,
                ..self.new_step(&scope, event)
            };
        } else {
            self.close_waits(&mut step);
            step.phase = Phase::Leaving;
        }
        self.keep(&mut step, result);
        let message = format!(
            "the timer or message of {} could not be delivered: {}",
            event.id, cause.message
        );
        self.fail(step, Failure::new(cause.kind, "DELIVERY_FAILED", &message))
    }

    /// For a boundary event that was undelivered.
    pub fn redeliver(&mut self, event: Step, activity: &Path) -> Handled {
        let event = Step {
            phase: Phase::Entering,
            ..event
        };
        if let Kind::Boundary {
            interrupting: false,
            ..
        } = self.element(&event.element).kind
        {
            return self.proceed(event);
        }
        let activity = self
            .live_step(activity)?
            .filter(|step| matches!(step.phase, Phase::Waiting));
        let activity = activity.ok_or_else(|| {
            Code::WrongState.because(format!(
                "the activity that {} was to interrupt has ended since, so a token would be doubled; skip the fault",
                event.element
            ))
        })?;
        let actor = self.rule(&event.element);
        self.replace(activity, event, actor)
    }

    pub fn keep(&mut self, step: &mut Step, result: &Variables) {
        if !result.is_empty() {
            let json = Json::of(result).expect("variables are JSON");
            step.kept = Some(Content::keep(self.tx, &json));
        }
    }

    pub fn with_kept_written(&mut self, mut step: Step) -> Handled<Step> {
        if let Some(kept) = step.kept.take() {
            let result = kept.read(self.tx)?.parse().expect("variables were kept");
            kept.discard(self.tx);
            self.write_result(&mut step, &result)?;
        }
        Ok(step)
    }
}
