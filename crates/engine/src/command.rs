//! Everything that a caller can ask of the engine.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use weirgate_api::{
    BpmnError, Definition, DefinitionKind, Duration, GoBack, JobError, JobResult, Json,
    NewInstance, NewJob, NewMessage, NewPause, NewRecovery, Skip, Variables,
};

use crate::alerts::{self, Report};
use crate::data::Text;
use crate::definitions::{self, Source};
use crate::diagnosis::{self, Question};
use crate::holds::{self, Reach};
use crate::hospital::recovery::{self, Steering};
use crate::limits::{self, Checked};
use crate::rejection::{Code, Handled, Rejection};
use crate::reply::Reply;
use crate::tx::Tx;
use crate::{hospital, log, process, queue, records, schedules};

/// Those that serde skips come from the owner's own tasks, and are never forwarded.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Command {
    Define {
        name: String,
        #[serde(with = "crate::wire::definition")]
        definition: Definition,
        source: Source,
    },
    /// Sets some fields of a definition, and keeps the others.
    Amend {
        kind: DefinitionKind,
        name: String,
        changes: serde_json::Map<String, serde_json::Value>,
    },
    Undefine {
        kind: DefinitionKind,
        name: String,
    },
    Pause {
        reach: Reach,
        pause: NewPause,
    },
    Resume {
        reach: Reach,
        reason: Option<String>,
    },
    EndBlackout {
        name: String,
    },
    CloseBreaker {
        queue: String,
        reason: Option<String>,
    },
    Control {
        subscription: String,
        control: crate::subscriptions::Control,
    },
    RunSchedule {
        name: String,
    },
    /// The server has begun to run the namespace at this time.
    #[serde(skip)]
    StartedUp {
        schedule: Text,
        started: i64,
    },
    #[serde(skip)]
    Select(Box<schedules::Selection>),
    #[serde(skip)]
    Report(Box<Report>),
    /// Puts into the audit trail what was done outside the namespace.
    Note(crate::Deed),
    /// It stands alone in its request.
    Ask(Question),
    /// Ends a job's delay or backoff.
    RunNow {
        job: i64,
    },
    /// Takes a job from its worker, with no attempt spent.
    TakeBack {
        job: i64,
    },
    Enqueue {
        queue: String,
        jobs: Vec<NewJob>,
    },
    Lease(LeaseOrder),
    /// Without a token, the first answer for the job wins.
    Finish {
        job: i64,
        token: Option<String>,
        outcome: Outcome,
    },
    Heartbeat {
        job: i64,
        token: String,
    },
    Retry {
        target: Target,
        variables: Variables,
    },
    /// Retries a plain job with another payload.
    RetryWith {
        target: Target,
        payload: Json,
    },
    GoBack {
        target: Target,
        back: GoBack,
    },
    Skip {
        target: Target,
        skip: Skip,
    },
    Abort {
        target: Target,
        reason: Option<String>,
    },
    /// `faults` is what the filter matched, sorted.
    Recover {
        new: Box<NewRecovery>,
        faults: Arc<[i64]>,
    },
    Steer {
        recovery: i64,
        steering: Steering,
    },
    Write(Box<weirgate_api::RecordWrite>),
    Append(weirgate_api::CloudEvent),
    #[serde(skip)]
    Consume(crate::inbox::Arrivals),
    Deploy(#[serde(with = "crate::wire::deployment")] Deployment),
    /// `definition` picks the process and version, in place of those in `instance`.
    Start {
        instance: NewInstance,
        definition: Option<i64>,
    },
    AwaitEnd {
        instance: i64,
        fetch: Vec<String>,
    },
    Cancel {
        instance: i64,
        reason: Option<String>,
    },
    Suspend {
        instance: i64,
        reason: Option<String>,
    },
    ResumeInstance {
        instance: i64,
        reason: Option<String>,
    },
    SetVariables {
        instance: i64,
        variables: Variables,
    },
    Publish(NewMessage),
    FireTimer {
        instance: i64,
        element: String,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LeaseOrder {
    pub queue: String,
    pub max: u32,
    pub length: Option<Duration>,
    pub worker: Option<String>,
    /// The variables that tasks of processes bring; all of them when it is empty.
    pub fetch: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Outcome {
    Complete(Option<Json>),
    Fail {
        error: JobError,
        /// The attempts that remain, where the worker counts them and not the engine.
        attempts_left: Option<u32>,
        /// They become local to the task.
        variables: Variables,
    },
    Throw(BpmnError),
    Release,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum Target {
    Job(i64),
    Fault(i64),
    /// Its only open fault.
    Instance(i64),
}

#[derive(Debug, Clone)]
pub struct Deployment {
    pub file: String,
    pub xml: Arc<[u8]>,
    pub model: Arc<weirgate_model::Process>,
}

impl TryFrom<JobResult> for Command {
    type Error = Rejection;

    fn try_from(result: JobResult) -> Result<Self, Rejection> {
        let outcome = match (
            result.output,
            result.error,
            result.bpmn_error,
            result.release,
        ) {
            (output, None, None, false) => Outcome::Complete(output),
            (None, Some(error), None, false) => Outcome::Fail {
                error,
                attempts_left: None,
                variables: Variables::default(),
            },
            (None, None, Some(error), false) => Outcome::Throw(error),
            (None, None, None, true) => Outcome::Release,
            _ => {
                return Err(Code::InvalidArgument
                    .because("give only one of output, error, bpmn_error and release"));
            }
        };
        Ok(Self::Finish {
            job: result.id.0,
            token: Some(result.token),
            outcome,
        })
    }
}

impl Command {
    /// How much the command counts towards the length of a batch.
    pub(crate) fn items(&self) -> usize {
        match self {
            Self::Enqueue { jobs, .. } => jobs.len().max(1),
            // One lease may follow a full batch of results.
            Self::Lease(_) => 0,
            _ => 1,
        }
    }

    pub fn check(&self) -> Checked {
        match self {
            Self::Define {
                name, definition, ..
            } => definitions::check(name, definition),
            Self::Pause { reach, .. } => reach
                .name()
                .into_iter()
                .try_for_each(|name| limits::name("the name", name)),
            Self::Amend { .. }
            | Self::FireTimer { .. }
            | Self::Undefine { .. }
            | Self::EndBlackout { .. }
            | Self::RunSchedule { .. }
            | Self::StartedUp { .. }
            | Self::Select(_)
            | Self::Report(_)
            | Self::Consume(_)
            | Self::Note(_)
            | Self::Ask(_)
            | Self::RunNow { .. }
            | Self::TakeBack { .. } => Ok(()),
            Self::Enqueue { queue, jobs } => {
                limits::name("the queue's name", queue)?;
                jobs.iter().enumerate().try_for_each(|(index, job)| {
                    check_job(job)
                        .map_err(|rejection| rejection.within(format_args!("jobs[{index}]")))
                })
            }
            Self::Lease(order) => {
                limits::name("the queue's name", &order.queue)?;
                limits::positive_duration("lease", order.length)?;
                limits::key("worker", order.worker.as_deref())?;
                limits::batch(order.fetch.len())?;
                limits::at_least_one("max", Some(order.max))
            }
            Self::Finish { outcome, .. } => match outcome {
                Outcome::Complete(output) => output
                    .iter()
                    .try_for_each(|output| limits::payload("output", output)),
                Outcome::Fail {
                    error, variables, ..
                } => {
                    limits::duration("backoff", error.backoff)?;
                    limits::variables(variables)
                }
                Outcome::Throw(error) => {
                    limits::name("the error's code", &error.code)?;
                    limits::variables(&error.variables)
                }
                Outcome::Release => Ok(()),
            },
            Self::Heartbeat { .. } => Ok(()),
            Self::AwaitEnd { fetch, .. } => limits::batch(fetch.len()),
            Self::Retry { variables, .. } | Self::SetVariables { variables, .. } => {
                limits::variables(variables)
            }
            Self::Abort { reason, .. }
            | Self::Resume { reason, .. }
            | Self::CloseBreaker { reason, .. }
            | Self::Suspend { reason, .. }
            | Self::ResumeInstance { reason, .. }
            | Self::Cancel { reason, .. } => limits::key("reason", reason.as_deref()),
            Self::RetryWith { payload, .. } => limits::payload("payload", payload),
            Self::GoBack { back, .. } => {
                limits::name("the element's id", &back.to)?;
                limits::key("reason", back.reason.as_deref())?;
                limits::variables(&back.variables)
            }
            Self::Skip { skip, .. } => {
                skip.flow
                    .iter()
                    .try_for_each(|flow| limits::name("the flow's id", flow))?;
                limits::key("reason", skip.reason.as_deref())?;
                let mut outputs = skip.output.iter();
                outputs.try_for_each(|output| limits::payload("output", output))
            }
            Self::Recover { new, .. } => recovery::check(new),
            Self::Control { control, .. } => control.check(),
            Self::Steer { steering, .. } => steering.check(),
            Self::Write(write) => records::check(write),
            Self::Append(event) => log::check(event),
            Self::Deploy(deployment) => limits::key("the file's name", Some(&deployment.file)),
            Self::Start {
                instance,
                definition,
            } => {
                if definition.is_none() {
                    limits::name("the process id", &instance.process)?;
                }
                limits::key("business_key", instance.business_key.as_deref())?;
                crate::passages::check(&instance.traceparent)?;
                limits::variables(&instance.variables)
            }
            Self::Publish(message) => {
                limits::name("the message's name", &message.name)?;
                limits::key("key", Some(&message.key))?;
                message
                    .id
                    .iter()
                    .try_for_each(|id| limits::name("the message's id", id))?;
                limits::duration("ttl", message.ttl)?;
                limits::variables(&message.variables)
            }
        }
    }

    pub(crate) fn apply(&self, tx: &mut Tx, by: &Text) -> Handled<Reply> {
        let actor = |reason: &Option<String>| hospital::Actor {
            by: by.clone(),
            reason: reason.as_deref().map(Text::from),
        };
        match self {
            Self::Define {
                name,
                definition,
                source,
            } => return definitions::define(tx, name, definition, source, by),
            Self::Amend {
                kind,
                name,
                changes,
            } => return definitions::amend(tx, *kind, name, changes, by),
            Self::Ask(question) => return diagnosis::answer(tx, question).map(Reply::Told),
            Self::Note(_) => {}
            Self::Consume(arrivals) => crate::inbox::consume(tx, arrivals)?,
            Self::Undefine { kind, name } => definitions::delete(tx, *kind, name, by)?,
            Self::Pause { reach, pause } => holds::pause(tx, reach, pause, by)?,
            Self::Resume { reach, reason } => holds::resume(tx, reach, reason, by)?,
            Self::Control {
                subscription,
                control,
            } => control.apply(tx, subscription, by)?,
            Self::RunSchedule { name } => return schedules::run_now(tx, name, by),
            Self::StartedUp { schedule, started } => schedules::start_up(tx, schedule, *started)?,
            Self::Select(selection) => schedules::answer(tx, selection)?,
            Self::Report(report) => alerts::report(tx, report)?,
            Self::EndBlackout { name } => holds::end_blackout(tx, name, by)?,
            Self::FireTimer { instance, element } => process::fire_early(tx, *instance, element)?,
            Self::CloseBreaker { queue, reason } => queue::close_breaker(tx, queue, reason, by)?,
            Self::RunNow { job } => queue::run_now(tx, *job)?,
            Self::TakeBack { job } => queue::take_back(tx, *job)?,
            Self::Enqueue { queue, jobs } => return queue::enqueue(tx, queue, jobs),
            Self::Lease(order) => return queue::lease(tx, order),
            Self::Write(write) => return records::write(tx, write, by).map(Reply::Written),
            Self::Append(event) => return log::publish(tx, event).map(Reply::Appended),
            Self::Deploy(deployment) => return process::deploy(tx, deployment),
            Self::Start {
                instance,
                definition,
            } => return process::start(tx, instance, *definition),
            Self::AwaitEnd { instance, fetch } => return process::result(tx, *instance, fetch),
            Self::Publish(message) => return process::publish(tx, message),
            Self::Finish {
                job,
                token,
                outcome,
            } => queue::finish(tx, *job, token.as_deref(), outcome)?,
            Self::Heartbeat { job, token } => queue::heartbeat(tx, *job, token)?,
            Self::Retry { target, variables } => hospital::retry(tx, *target, variables, by, None)?,
            Self::RetryWith { target, payload } => hospital::retry_with(tx, *target, payload, by)?,
            Self::GoBack { target, back } => {
                hospital::go_back(tx, *target, &back.to, &back.variables, actor(&back.reason))?
            }
            Self::Suspend { instance, reason } => process::suspend(tx, *instance, actor(reason))?,
            Self::ResumeInstance { instance, .. } => process::resume(tx, *instance)?,
            Self::Skip { target, skip } => {
                let (output, flow) = (skip.output.as_ref(), skip.flow.as_deref());
                hospital::skip_along(tx, *target, output, flow, actor(&skip.reason), None)?
            }
            Self::Recover { new, faults } => {
                return recovery::create(tx, new, faults, by).map(Reply::Made);
            }
            Self::Steer { recovery, steering } => recovery::steer(tx, *recovery, steering, by)?,
            Self::Abort { target, reason } => hospital::abort(tx, *target, actor(reason))?,
            Self::Cancel { instance, reason } => process::cancel(tx, *instance, actor(reason))?,
            Self::SetVariables {
                instance,
                variables,
            } => process::set_variables(tx, *instance, variables)?,
        }
        Ok(Reply::Done)
    }
}

pub(crate) fn check_job(job: &NewJob) -> Checked {
    limits::payload("payload", &job.payload)?;
    limits::key("key", job.key.as_deref())?;
    limits::key("dedupe", job.dedupe.as_deref())?;
    crate::passages::check(&job.traceparent)?;
    limits::duration("delay", job.delay)
}
