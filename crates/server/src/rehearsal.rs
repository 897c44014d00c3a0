//! Runs one instance with no server: the real engine, on a virtual clock, with mocks for its workers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use weirgate_api::{
    self as api, BpmnError, DefinitionKind, Id, JobError, JobResult, Json, NewInstance, NewMessage,
    Problem, TraceEvent, Variables,
};
use weirgate_engine::data::{Blob, Finished, Row};
use weirgate_engine::hospital::Fault;
use weirgate_engine::limits::MAX_DURATION_MS;
use weirgate_engine::process::{Awaited, Instance, Step, Trace};
use weirgate_engine::queue::{Job, Queue, Standing};
use weirgate_engine::{Code, Command, Delivery, LeaseOrder, Rejection, Reply, Sandbox};
use weirgate_model::{Attribute, Kind, Process, Trigger};

use crate::http::Refusal;
use crate::views::{self, Blobs};
use crate::{files, parsing};

/// A model that loops through tasks or timers for ever is stopped after this many.
const MAX_TURNS: usize = 10_000;
const FOREVER: api::Duration = api::Duration::from_millis(MAX_DURATION_MS as u64);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RehearsalState {
    Completed,
    Waiting,
    Faulted,
}

#[derive(Debug, Clone, Serialize)]
pub struct Rehearsal {
    pub process: String,
    pub state: RehearsalState,
    /// The ids of the completed elements, in order.
    pub trace: Vec<String>,
    pub variables: Variables,
    /// The whole trace, with virtual times.
    pub events: Vec<api::TraceEntry>,
    /// The steps that are still active.
    pub steps: Vec<api::Step>,
    pub faults: Vec<api::Fault>,
    /// The instance could have gone on, and was stopped after 10,000 jobs and timers.
    pub cut_short: bool,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct MocksFile {
    /// By element id or job type: one answer, or a list of them for one attempt each.
    #[serde(default)]
    jobs: BTreeMap<String, Json>,
    #[serde(default)]
    messages: Vec<NewMessage>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Mock {
    output: Option<Json>,
    error: Option<JobError>,
    bpmn_error: Option<BpmnError>,
    /// The job is never answered.
    #[serde(default)]
    wait: bool,
}

/// Deploys `files`, and runs one instance of `process` (by default the first) until it ends, is faulted or only waits.
///
/// Jobs complete by themselves, and the clock jumps to each timer. `mocks` is the name and content of a JSON file:
///
/// ```json
/// {
///   "jobs": {
///     "charge": [{"error": {"code": "TIMEOUT"}}, {"output": {"paid": true}}],
///     "reserve": {"bpmn_error": {"code": "SOLD_OUT"}},
///     "approve": {"wait": true}
///   },
///   "messages": [{"name": "shipped", "key": "A-1", "variables": {"carrier": "post"}}]
/// }
/// ```
///
/// A job's mock goes by its element's id, or else by its job type. A list gives one answer for each delivery, and its
/// last answer repeats. Messages are published when the instance has started, and stay buffered.
pub fn rehearse(
    files: &[(String, Vec<u8>)],
    process: Option<&str>,
    variables: Variables,
    mocks: Option<(&str, &[u8])>,
) -> Result<Rehearsal, Problem> {
    run(files, process, variables, mocks).map_err(Refusal::into_problem)
}

fn run(
    files: &[(String, Vec<u8>)],
    process: Option<&str>,
    variables: Variables,
    mocks: Option<(&str, &[u8])>,
) -> Result<Rehearsal, Refusal> {
    let mut commands = files::commands(files)?;
    commands.retain_mut(without_starts_by_time);
    let models: Vec<_> = commands
        .iter()
        .filter_map(|command| {
            if let Command::Deploy(file) = command {
                Some(file.model.clone())
            } else {
                None
            }
        })
        .collect();
    let model = models
        .iter()
        .find(|model| process.is_none_or(|process| process == &*model.id))
        .ok_or_else(|| {
            let ids: Vec<_> = models.iter().map(|model| &*model.id).collect();
            Code::NotFound.because(match process {
                Some(process) => format!(
                    "the files have no process {process:?}; they have [{}]",
                    ids.join(", ")
                ),
                None => "the files have no process; name a BPMN file".into(),
            })
        })?;
    let (mut mocks, messages) = mocks
        .map(|(name, bytes)| read_mocks(name, bytes, &models))
        .transpose()?
        .unwrap_or_default();

    let mut sandbox = Sandbox::new(jiff::Timestamp::now().as_millisecond(), usize::MAX);
    for command in commands {
        if !matches!(&command, Command::Deploy(other) if other.model.id != model.id) {
            sandbox.call(command)?;
        }
    }
    let id = start(&mut sandbox, model, variables)?;
    for message in messages {
        sandbox.call(Command::Publish(NewMessage {
            ttl: message.ttl.or(Some(FOREVER)),
            ..message
        }))?;
    }
    let mut turns = 0;
    while turns < MAX_TURNS {
        match work_ready_jobs(&mut sandbox, &mut mocks)? {
            0 => match next_due(&sandbox, id) {
                Some(due) => {
                    sandbox.advance((due - sandbox.now()).max(0));
                    turns += 1;
                }
                None => break,
            },
            jobs => turns += jobs,
        }
    }
    Ok(report(&sandbox, id, turns >= MAX_TURNS))
}

/// Only one instance is rehearsed. So schedules are left out, and a timer start event that is needed fires at once.
fn without_starts_by_time(command: &mut Command) -> bool {
    match command {
        Command::Define { definition, .. } => definition.kind() != DefinitionKind::Schedule,
        Command::Deploy(deployment) => {
            let model = Arc::get_mut(&mut deployment.model).expect("it has just been read");
            let timers = std::mem::take(&mut model.timer_starts);
            model.start = model.start.or(timers.first().map(|timer| timer.element));
            true
        }
        _ => true,
    }
}

type Mocks = BTreeMap<String, Vec<Mock>>;

fn read_mocks(
    name: &str,
    bytes: &[u8],
    models: &[Arc<Process>],
) -> Result<(Mocks, Vec<NewMessage>), Rejection> {
    let text = weirgate_model::decode(bytes)
        .map_err(|problem| Code::InvalidArgument.because(format!("{name}: {}", problem.message)))?;
    if text.trim().is_empty() {
        return Err(Code::InvalidArgument.because(format!("{name} is empty")));
    }
    let file: MocksFile = parsing::json(name, text.as_bytes())?;
    let (tasks, messages) = mockable(models);
    for message in &file.messages {
        messages.check(
            &message.name,
            &format!("{name}: nothing waits for a message named"),
        )?;
    }
    let mut mocks = Mocks::new();
    for (job, answers) in file.jobs {
        tasks.check(&job, &format!("{name}: no task has the id or job type"))?;
        let (what, text) = (format!("{name}: the mock of {job:?}"), answers.text());
        let answers = match text.starts_with('[') {
            true => parsing::json(&what, text.as_bytes())?,
            false => vec![parsing::json(&what, text.as_bytes())?],
        };
        mocks.insert(job, answers);
    }
    Ok((mocks, file.messages))
}

/// The names in the models, so that a misspelt mock is not silently unused.
#[derive(Default)]
struct Names<'a> {
    known: BTreeSet<&'a str>,
    some_are_computed: bool,
}

impl<'a> Names<'a> {
    fn add(&mut self, name: &'a Attribute) {
        match name {
            Attribute::Literal(name) => _ = self.known.insert(name),
            Attribute::Feel(_) => self.some_are_computed = true,
        }
    }

    fn check(&self, name: &str, complaint: &str) -> Result<(), Rejection> {
        if self.some_are_computed || self.known.contains(name) {
            return Ok(());
        }
        let known = Vec::from_iter(self.known.iter().copied()).join(", ");
        Err(Code::InvalidArgument.because(format!("{complaint} {name:?}; there are [{known}]")))
    }
}

/// The names of tasks, and those of messages.
fn mockable(models: &[Arc<Process>]) -> (Names<'_>, Names<'_>) {
    let (mut tasks, mut messages) = (Names::default(), Names::default());
    for element in models.iter().flat_map(|model| &model.elements) {
        match &element.kind {
            Kind::Job(job) => {
                tasks.known.insert(&element.id);
                tasks.add(&job.queue);
            }
            Kind::Catch(Trigger::Message { name, .. })
            | Kind::Boundary {
                trigger: Trigger::Message { name, .. },
                ..
            } => messages.add(name),
            _ => {}
        }
    }
    (tasks, messages)
}

/// A process without a plain start event is sent its first start message.
fn start(sandbox: &mut Sandbox, model: &Process, variables: Variables) -> Result<i64, Rejection> {
    let command = match (model.start, model.message_starts.first()) {
        (None, Some(start)) => {
            let ttl = Some(api::Duration::from_millis(0));
            Command::Publish(NewMessage {
                name: start.message.clone(),
                variables,
                ttl,
                ..NewMessage::default()
            })
        }
        _ => Command::Start {
            instance: NewInstance {
                process: model.id.to_string(),
                variables,
                ..NewInstance::default()
            },
            definition: None,
        },
    };
    match sandbox.call(command)? {
        Reply::Started(started) => Ok(started.instance),
        reply => Ok(reply.published().instances[0].0),
    }
}

/// Answers one job of each queue that has a ready one. Returns how many.
fn work_ready_jobs(sandbox: &mut Sandbox, mocks: &mut Mocks) -> Result<usize, Rejection> {
    let mut deliveries = Vec::new();
    for queue in sandbox
        .rows::<Queue>(Queue::TABLE.everything())
        .iter()
        .filter(|queue| queue.counts().waiting > 0)
    {
        let order = LeaseOrder {
            queue: queue.name.to_string(),
            max: 1,
            length: Some(FOREVER),
            worker: None,
            fetch: Vec::new(),
        };
        deliveries.extend(sandbox.call(Command::Lease(order))?.deliveries());
    }
    deliveries.sort_by_key(|delivery| delivery.job.id);
    for Delivery { job, token, .. } in &deliveries {
        let element = &*job
            .task
            .as_ref()
            .expect("only a process makes jobs here")
            .place
            .element;
        let name = if mocks.contains_key(element) {
            element
        } else {
            &job.queue
        };
        let mock = match mocks.get_mut(name) {
            Some(answers) if answers.len() > 1 => answers.remove(0),
            answers => answers
                .and_then(|answers| answers.first().cloned())
                .unwrap_or_default(),
        };
        if !mock.wait {
            let Mock {
                output,
                error,
                bpmn_error,
                ..
            } = mock;
            let result = JobResult {
                id: Id(job.id),
                token: token.clone(),
                output,
                error,
                bpmn_error,
                release: false,
            };
            match result.try_into().and_then(|command| sandbox.call(command)) {
                // An earlier answer of this turn may have ended the job's step.
                Err(rejection) if rejection.code != Code::LeaseLost => {
                    return Err(rejection.within(format_args!("the mock of {name:?}")));
                }
                _ => {}
            }
        }
    }
    Ok(deliveries.len())
}

/// The next timer or backoff, unless a fault has stopped a step.
fn next_due(sandbox: &Sandbox, instance: i64) -> Option<i64> {
    sandbox
        .row::<Instance>(instance)
        .filter(|instance| instance.open_faults == 0)?;
    let waits = sandbox
        .rows::<Step>(Step::span_of(instance))
        .into_iter()
        .flat_map(|step| step.waits);
    let timers = waits.filter_map(|wait| {
        if let Awaited::Timer { due, .. } = wait.awaited {
            Some(due)
        } else {
            None
        }
    });
    let jobs = sandbox.rows::<Job>(Job::TABLE.everything());
    timers
        .chain(jobs.iter().filter_map(|job| {
            if let Standing::Delayed { due } = job.standing {
                Some(due)
            } else {
                None
            }
        }))
        .min()
}

fn report(sandbox: &Sandbox, id: i64, was_stopped: bool) -> Rehearsal {
    let instance = sandbox
        .row::<Instance>(id)
        .or_else(|| Some(sandbox.row::<Finished<Instance>>(id)?.0))
        .expect("the instance");
    let blobs = Blobs(
        sandbox
            .rows::<Blob>(Blob::TABLE.everything())
            .into_iter()
            .map(|blob| (blob.id, blob.data.0))
            .collect(),
    );
    let detail = views::instance_detail(
        &instance,
        &sandbox.rows(Step::span_of(id)),
        &sandbox.rows(Step::span_of(id)),
        &blobs,
    );
    let events: Vec<_> = sandbox
        .rows::<Trace>(Step::span_of(id))
        .iter()
        .flat_map(views::trace)
        .collect();
    Rehearsal {
        process: detail.instance.process,
        state: match detail.instance.state {
            api::InstanceState::Active | api::InstanceState::Suspended => RehearsalState::Waiting,
            api::InstanceState::Faulted => RehearsalState::Faulted,
            api::InstanceState::Completed | api::InstanceState::Cancelled => {
                RehearsalState::Completed
            }
        },
        trace: events
            .iter()
            .filter(|entry| entry.event == TraceEvent::Completed)
            .map(|entry| entry.element.clone())
            .collect(),
        variables: detail.variables,
        events,
        steps: detail.steps,
        faults: sandbox
            .rows::<Fault>(Fault::TABLE.everything())
            .iter()
            .map(views::fault)
            .collect(),
        cut_short: was_stopped && instance.ending.is_none(),
    }
}
