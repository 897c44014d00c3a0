//! Trying a faulted step again, with edited variables.

use std::collections::BTreeSet;

use weirgate_api::Variables;
use weirgate_model::{Attribute, Element, Kind, Mapping};

use super::run::{Run, failure_of, is_live};
use super::{Event, Path, Phase, Step, variables};
use crate::hospital::recovery::Mended;
use crate::rejection::{Code, Handled};
use crate::tx::Tx;

/// The step's fault has just been closed.
pub(crate) fn retry(
    tx: &mut Tx,
    path: &Path,
    edits: &Variables,
    mended: Option<Mended>,
) -> Handled {
    Run::on(tx, path.instance(), |run| {
        let step = run.step(path)?.expect("a fault has its step");
        let mut step = run.with_kept_written(step)?;
        let (fault, element) = (step.fault.take(), run.element(&step.element));
        step.mended = mended.map(Box::new);
        if let Kind::HandlerEnd { activity, .. } = element.kind {
            let activity = &run.model.elements[activity].id;
            step.repeats.retain(|repeat| *repeat.activity != **activity);
        }
        run.record(&step, Event::Retried, fault);
        edit(run.tx, &mut step, element, edits)?;
        run.save(step.clone());
        match step.phase.clone() {
            _ if !is_live(run.tx, path)? => Ok(()),
            Phase::Undelivered(activity) => run.redeliver(step, &activity),
            _ => run.proceed(step),
        }
    })
}

fn reads(mapping: &Mapping) -> &[String] {
    match &mapping.source {
        Attribute::Feel(expression) => expression.names(),
        Attribute::Literal(_) => &[],
    }
}

/// Sets the variables so that the step sees them, whatever its input mappings say.
fn edit(tx: &mut Tx, step: &mut Step, element: &Element, edits: &Variables) -> Handled {
    if edits.is_empty() {
        return Ok(());
    }
    if let Phase::Entering = step.phase {
        // A mapping that reads its own target passes the edit on. Any other would hide it.
        let hides = |name: &String| {
            let mut mappings = element
                .inputs
                .iter()
                .filter(|mapping| mapping.target[0] == *name)
                .peekable();
            mappings.peek().is_some() && !mappings.any(|mapping| reads(mapping).contains(name))
        };
        let mut locals = edits.clone();
        locals.0.retain(|name, _| hides(name));
        variables::write_local(tx, step, &locals)?;
    }
    variables::write_outward(tx, &step.path, edits)?;
    match step.phase {
        Phase::Waiting => map_again(tx, step, element, edits),
        _ => Ok(()),
    }
}

/// Brings up to date the locals that were made from edited variables.
fn map_again(tx: &mut Tx, step: &mut Step, element: &Element, edits: &Variables) -> Handled {
    let mut stale = BTreeSet::new();
    for mapping in &element.inputs {
        let has_changed = |name: &String| edits.0.contains_key(name) || stale.contains(name);
        if !edits.0.contains_key(&mapping.target[0]) && reads(mapping).iter().any(has_changed) {
            stale.insert(&mapping.target[0]);
        }
    }
    for name in &stale {
        variables::drop_local(tx, step, name)?;
    }
    variables::map_inputs(tx, step, &element.inputs).or_else(|stop| {
        let cause = failure_of(stop)?.message;
        let detail = format!(
            "with these variables an input mapping of {} fails: {cause}",
            element.id
        );
        Err(Code::InvalidArgument.because(detail).into())
    })
}
