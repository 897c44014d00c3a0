//! Error handlers that have the failed activity run again or skipped.

use weirgate_model::{ElementIndex, Verdict};

use super::run::Run;
use super::{Event, Repeat, Step, variables};
use crate::data::Text;
use crate::hospital::{Failure, Kind};
use crate::limits::cut;
use crate::rejection::{Handled, Stop};

/// Each step of the token's further way stores this much of an error.
const ERROR_BYTES: usize = 400;

impl Step {
    /// Notes an error that is caught on it, for the fault that follows its last repeat.
    pub(super) fn note_error(&mut self, code: &str, message: &str) {
        if let Some(repeat) = self
            .repeats
            .iter_mut()
            .find(|repeat| repeat.activity == self.element)
        {
            let error = format!("{code} {}", cut(message, ERROR_BYTES));
            repeat.error = error.trim_end().into();
        }
    }
}

impl Run<'_> {
    /// The token of `end` goes to the activity or past it.
    pub fn hand_back(
        &mut self,
        mut end: Step,
        activity: ElementIndex,
        verdict: Verdict,
    ) -> Handled {
        variables::map_outputs(self.tx, &end.path, &self.element(&end.element).outputs)?;
        let Verdict::Retry { repeats } = verdict else {
            return self.pass_activity(end, activity);
        };
        let id = Text::from(&self.model.elements[activity].id);
        match end.repeats.iter_mut().find(|repeat| repeat.activity == id) {
            Some(Repeat { count, error, .. }) if *count >= repeats => {
                let message =
                    format!("{id} still fails after its last repeat (of {count}): {error}");
                return Err(Stop::Failed(Failure::new(
                    Kind::Business,
                    "REPEATS_EXHAUSTED",
                    &message,
                )));
            }
            Some(repeat) => repeat.count += 1,
            None => end.repeats.push(Repeat {
                activity: id,
                count: 1,
                error: Text::default(),
            }),
        }
        self.remove(&end, Event::Completed)?;
        self.send_token(&end.path.parent(), activity, None, end.repeats);
        Ok(())
    }

    pub fn pass_activity(&mut self, end: Step, activity: ElementIndex) -> Handled {
        self.remove(&end, Event::Completed)?;
        let activity = &self.model.elements[activity];
        let step = Step {
            repeats: end.repeats,
            ..self.new_step(&end.path.parent(), activity)
        };
        self.record(&step, Event::Skipped, None);
        self.depart(&step, &activity.outgoing)
    }
}
