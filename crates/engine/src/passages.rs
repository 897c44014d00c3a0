//! Stretches of time that traced work has been through. A server that sends traces makes spans of them.

use weirgate_api::TraceParent;

use crate::command::Command;
use crate::data::Text;
use crate::limits::Checked;
use crate::monitor::Effect;
use crate::process::Instance;
use crate::queue::{Attempt, Job};
use crate::rejection::Code;
use crate::tx::Tx;

#[derive(Clone)]
pub struct Passage {
    pub traceparent: Text,
    pub began: i64,
    pub ended: i64,
    pub stage: Stage,
}

#[derive(Clone)]
pub enum Stage {
    /// From being ready to being leased.
    Wait(Job),
    /// From a lease to its end, with the error if it failed.
    Attempt(Job, Option<Attempt>),
    Instance(Instance),
}

impl Command {
    /// Those of the jobs and instances that it makes.
    pub fn traceparents(&mut self) -> Vec<&mut Option<String>> {
        match self {
            Self::Enqueue { jobs, .. } => jobs.iter_mut().map(|job| &mut job.traceparent).collect(),
            Self::Start { instance, .. } => vec![&mut instance.traceparent],
            _ => Vec::new(),
        }
    }
}

pub(crate) fn check(traceparent: &Option<String>) -> Checked {
    let parsed = traceparent
        .as_deref()
        .map(str::parse::<TraceParent>)
        .transpose();
    parsed
        .map(drop)
        .map_err(|cause| Code::InvalidArgument.because(cause))
}

/// In the one form that is safe in any header or variable.
pub(crate) fn kept(traceparent: &Option<String>) -> Option<Text> {
    let parsed: TraceParent = traceparent.as_ref()?.parse().ok()?;
    Some(parsed.to_string().as_str().into())
}

/// The stage ends now.
pub(crate) fn note(
    tx: &mut Tx,
    traceparent: &Option<Text>,
    began: i64,
    stage: impl FnOnce() -> Stage,
) {
    if let Some(traceparent) = traceparent
        && tx.monitor.passages.is_some()
    {
        let passage = Passage {
            traceparent: traceparent.clone(),
            began,
            ended: tx.now(),
            stage: stage(),
        };
        tx.effects.push(Effect::Passage(Box::new(passage)));
    }
}
