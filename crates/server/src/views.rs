//! Rows as users see them.

use std::collections::HashMap;

use weirgate_api::{self as api, Id, Json, Time};
use weirgate_engine::Delivery;
use weirgate_engine::data::{Content, Text};
use weirgate_engine::hospital::{Actor, Fault};
use weirgate_engine::process::{
    Awaited, Change, Event, Instance, Process, Settings, Step, Trace, Variable, Version,
};
use weirgate_engine::queue::{Attempt, Job, Queue, Standing, Task};

/// The large values that were read for a view, by blob.
#[derive(Default)]
pub(crate) struct Blobs(pub HashMap<i64, Json>);

impl Blobs {
    pub fn value(&self, content: &Content) -> Option<Json> {
        match content {
            Content::Inline(data) => Some(data.0.clone()),
            Content::Apart { blob, .. } => self.0.get(blob).cloned(),
        }
    }
}

fn string(text: &Option<Text>) -> Option<String> {
    text.as_deref().map(String::from)
}

fn ended_by(actor: &Actor) -> api::EndedBy {
    api::EndedBy {
        by: actor.by.to_string(),
        reason: string(&actor.reason),
    }
}

fn attempts(attempts: &[Attempt]) -> Vec<api::AttemptError> {
    let view = |attempt: &Attempt| api::AttemptError {
        attempt: attempt.number,
        at: Time::from_millis(attempt.at),
        code: attempt.code.to_string(),
        message: attempt.message.to_string(),
        worker: string(&attempt.worker),
        target: string(&attempt.target),
    };
    attempts.iter().map(view).collect()
}

fn task(task: &Task, headers: Vec<(String, String)>) -> api::Task {
    api::Task {
        instance: Id(task.step().instance()),
        process: task.place.process.to_string(),
        version: task.place.version,
        element: task.place.element.to_string(),
        business_key: string(&task.business_key),
        headers: headers.into_iter().collect(),
    }
}

pub(crate) fn leased(deliveries: Vec<Delivery>) -> api::Leased {
    let lease = deliveries
        .first()
        .map(|delivery| api::Duration::of(delivery.length));
    let view = |Delivery {
                    job,
                    token,
                    payload,
                    headers,
                    ..
                }| api::LeasedJob {
        id: Id(job.id),
        token,
        payload,
        attempt: job.attempt,
        key: string(&job.key),
        traceparent: string(&job.traceparent),
        task: job.task.as_ref().map(|of_job| task(of_job, headers)),
    };
    api::Leased {
        jobs: deliveries.into_iter().map(view).collect(),
        lease,
    }
}

pub(crate) fn job(job: &Job, queue: &Queue, blobs: &Blobs) -> api::Job {
    let mut view = api::Job {
        id: Id(job.id),
        queue: job.queue.to_string(),
        state: job.state(),
        payload: job
            .payload
            .as_ref()
            .and_then(|payload| blobs.value(payload)),
        output: job.output().and_then(|output| blobs.value(output)),
        key: string(&job.key),
        dedupe: string(&job.dedupe),
        priority: job.priority,
        attempt: job.attempt,
        attempts_left: job.attempts_left(queue),
        created: Time::from_millis(job.created),
        due: None,
        ended: None,
        worker: None,
        errors: attempts(&job.errors),
        fault: None,
        aborted: None,
        traceparent: string(&job.traceparent),
        task: job.task.as_ref().map(|of_job| task(of_job, Vec::new())),
    };
    match &job.standing {
        Standing::Ready | Standing::Held { .. } | Standing::Deferred => {}
        Standing::Behind { due } => view.due = (*due > 0).then(|| Time::from_millis(*due)),
        Standing::Delayed { due } => view.due = Some(Time::from_millis(*due)),
        Standing::Leased(lease) => view.worker = string(&lease.worker),
        Standing::Faulted { fault } => (view.fault, view.attempts_left) = (Some(Id(*fault)), 0),
        Standing::Completed { at, worker, .. } => {
            (view.ended, view.worker) = (Some(Time::from_millis(*at)), string(worker))
        }
        Standing::Aborted { at, actor } => {
            (view.ended, view.aborted) = (Some(Time::from_millis(*at)), Some(ended_by(actor)))
        }
    }
    view
}

pub(crate) fn process(process: &Process, settings: &Settings) -> api::Process {
    api::Process {
        id: process.id.to_string(),
        name: string(&process.name),
        version: process.version,
        counts: process.counts(),
        settings: settings.definition(),
    }
}

pub(crate) fn version(version: &Version) -> api::ProcessVersion {
    api::ProcessVersion {
        version: version.version,
        key: Id(version.definition),
        file: version.file.to_string(),
        deployed: Time::from_millis(version.deployed),
    }
}

pub(crate) fn instance(instance: &Instance) -> api::Instance {
    api::Instance {
        id: Id(instance.id),
        process: instance.process.to_string(),
        version: instance.version,
        business_key: string(&instance.business_key),
        state: instance.state(),
        started: Time::from_millis(instance.started),
        ended: instance
            .ending
            .as_ref()
            .map(|ending| Time::from_millis(ending.at)),
        cancelled: instance
            .ending
            .as_ref()
            .and_then(|ending| ending.cancelled.as_ref())
            .map(ended_by),
        suspended: instance
            .suspension
            .as_ref()
            .map(|suspension| ended_by(&suspension.actor)),
    }
}

pub(crate) fn instance_detail(
    row: &Instance,
    steps: &[Step],
    variables: &[Variable],
    blobs: &Blobs,
) -> api::InstanceDetail {
    let mut scopes: HashMap<i64, api::Variables> = HashMap::new();
    for variable in variables {
        scopes.entry(variable.scope).or_default().0.extend(
            blobs
                .value(&variable.value)
                .map(|value| (variable.name.to_string(), value)),
        );
    }
    let steps = steps.iter().filter(|inner| !inner.path.is_root());
    api::InstanceDetail {
        instance: instance(row),
        steps: steps
            .map(|inner| step(inner, scopes.remove(&inner.path.id()).unwrap_or_default()))
            .collect(),
        variables: scopes.remove(&row.id).unwrap_or_default(),
    }
}

fn step(step: &Step, variables: api::Variables) -> api::Step {
    let waits = step.waits.iter().map(|wait| {
        let (due, message, key) = match &wait.awaited {
            Awaited::Timer { due, .. } => (Some(Time::from_millis(*due)), None, None),
            Awaited::Message { name, key } => (None, Some(name.to_string()), Some(key.to_string())),
        };
        api::Wait {
            element: wait.element.to_string(),
            due,
            message,
            key,
        }
    });
    api::Step {
        id: Id(step.path.id()),
        element: step.element.to_string(),
        started: Time::from_millis(step.started),
        job: step.job.map(Id),
        fault: step.fault.map(Id),
        waits: waits.collect(),
        variables,
    }
}

pub(crate) fn trace(trace: &Trace) -> impl Iterator<Item = api::TraceEntry> {
    trace.entries.iter().map(|entry| api::TraceEntry {
        at: Time::from_millis(trace.at),
        step: Id(entry.step),
        element: entry.element.to_string(),
        event: match entry.event {
            Event::Started => api::TraceEvent::Started,
            Event::Completed => api::TraceEvent::Completed,
            Event::Interrupted => api::TraceEvent::Interrupted,
            Event::Faulted => api::TraceEvent::Faulted,
            Event::Retried => api::TraceEvent::Retried,
            Event::Skipped => api::TraceEvent::Skipped,
            Event::Set => api::TraceEvent::Set,
            Event::WentBack => api::TraceEvent::WentBack,
            Event::Suspended => api::TraceEvent::Suspended,
            Event::Resumed => api::TraceEvent::Resumed,
        },
        related: entry.related.map(Id),
        changes: entry.changes.iter().map(change).collect(),
    })
}

fn change(change: &Change) -> api::VariableChange {
    api::VariableChange {
        name: change.name.to_string(),
        value: change.value.to_string(),
        bytes: change.bytes,
        local: change.is_local,
    }
}

pub(crate) fn fault(fault: &Fault) -> api::Fault {
    let (place, closing) = (fault.place.as_ref(), fault.closing.as_ref());
    api::Fault {
        id: Id(fault.id),
        state: fault.state(),
        category: fault.category(),
        r#type: fault.failure.kind.as_type(),
        code: fault.failure.code.to_string(),
        message: fault.failure.message.to_string(),
        signature: fault.signature.to_string(),
        raised: Time::from_millis(fault.raised),
        job: fault.job.map(Id),
        queue: string(&fault.queue),
        instance: place.map(|place| Id(place.step.instance())),
        process: place.map(|place| place.process.to_string()),
        version: place.map(|place| place.version),
        element: place.map(|place| place.element.to_string()),
        business_key: string(&fault.business_key),
        worker: string(&fault.worker),
        target: string(&fault.target),
        policy: string(&fault.policy),
        policy_problem: string(&fault.policy_problem),
        subscription: fault.event.as_ref().map(|(name, _)| name.to_string()),
        event: fault
            .event
            .as_ref()
            .map(|(_, position)| position.unsigned_abs()),
        inbox_row: None,
        after_recovery: fault.after.map(|mended| Id(mended.recovery)),
        attempts: attempts(&fault.attempts),
        closed: closing.map(|closing| Time::from_millis(closing.at)),
        closed_by: closing.map(|closing| closing.by.to_string()),
    }
}
