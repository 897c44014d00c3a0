//! What jobs and faults ask of the step that they belong to.

use std::fmt::Display;

use weirgate_api::{BpmnError, Json, Variables};
use weirgate_model::Kind;

use super::run::Run;
use super::{Definition, Event, Instance, Path, variables};
use crate::limits;
use crate::queue::Task;
use crate::rejection::{Code, Handled};
use crate::tx::Tx;

/// The variables that the task sees now, as a JSON object, and its headers. Their size is taken from `room`.
pub(crate) fn task_input(
    tx: &mut Tx,
    task: &Task,
    fetch: &[String],
    room: &mut usize,
) -> Handled<(Json, Vec<(String, String)>)> {
    Instance::load(tx, task.step().instance())?;
    let variables = variables::visible(tx, task.step(), fetch, room)?;
    let definition = tx.require::<Definition>(task.place.definition)?;
    let headers = match definition
        .model()
        .element(&task.place.element)
        .map(|element| &element.kind)
    {
        Some(Kind::Job(job)) => job.headers.clone(),
        _ => unreachable!("a task's element makes jobs"),
    };
    *room = room.saturating_sub(
        headers
            .iter()
            .map(|(name, value)| name.len() + value.len())
            .sum(),
    );
    Ok((Json::of(&variables).expect("variables are JSON"), headers))
}

/// `subject` begins the refusal.
pub(crate) fn output_of(subject: impl Display, output: Option<&Json>) -> Handled<Variables> {
    let variables = output
        .map_or(Ok(Variables::default()), Json::parse)
        .map_err(|_| {
            Code::InvalidArgument.because(format!(
                "{subject} of a process, so its output must be a JSON object"
            ))
        })?;
    limits::variables(&variables)?;
    Ok(variables)
}

pub(crate) fn complete_task(tx: &mut Tx, path: &Path, output: &Variables) -> Handled {
    Run::on(tx, path.instance(), |run| match run.live_step(path)? {
        Some(step) => run.complete(step, output),
        None => Ok(()),
    })
}

pub(crate) fn set_locals(tx: &mut Tx, path: &Path, locals: &Variables) -> Handled {
    if locals.is_empty() {
        return Ok(());
    }
    Run::on(tx, path.instance(), |run| {
        let mut step = run.step(path)?.expect("a job has its step");
        variables::write_local(run.tx, &mut step, locals)?;
        run.save(step);
        Ok(())
    })
}

pub(crate) fn is_caught(tx: &mut Tx, path: &Path, code: &str) -> Handled<bool> {
    let mut is_caught = false;
    Run::on(tx, path.instance(), |run| {
        is_caught = run.catcher(path, code)?.is_some();
        Ok(())
    })?;
    Ok(is_caught)
}

pub(crate) fn throw_from_task(tx: &mut Tx, path: &Path, error: &BpmnError) -> Handled {
    Run::on(tx, path.instance(), |run| {
        if run.live_step(path)?.is_some()
            && let Some((mut step, event)) = run.catcher(path, &error.code)?
        {
            step.note_error(&error.code, &error.message);
            run.trigger(step, event, &error.variables)?;
        }
        Ok(())
    })
}

/// The step's fault has just been closed, and its job ended.
pub(crate) fn rethrow(tx: &mut Tx, path: &Path, code: &str) -> Handled {
    Run::on(tx, path.instance(), |run| {
        let mut step = run.step(path)?.expect("a fault has its step");
        (step.fault, step.job) = (None, None);
        run.save(step);
        Ok(())
    })?;
    let error = BpmnError {
        code: code.into(),
        ..BpmnError::default()
    };
    throw_from_task(tx, path, &error)
}

pub(crate) fn mark_faulted(tx: &mut Tx, path: &Path, fault: i64) -> Handled {
    Run::on(tx, path.instance(), |run| {
        let mut step = run.step(path)?.expect("a job has its step");
        step.fault = Some(fault);
        run.record(&step, Event::Faulted, step.fault);
        run.save(step);
        Ok(())
    })
}

/// Misses the rows that giving a task new attempts needs, and no others.
pub(crate) fn load_step(tx: &mut Tx, path: &Path) -> Handled {
    let instance = tx.get::<Instance>(path.instance());
    tx.each(path.keys_outward(), |tx, key| {
        tx.get::<super::Step>(key).map(drop)
    })?;
    instance.map(drop)
}
