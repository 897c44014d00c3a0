//! Three engines that get the same commands: with a large cache, with none, and restarted after each request.

mod audit;
mod sketch;

use std::sync::Arc;

pub use serde_json::{Value, json};
pub use weirgate_api::InstanceState::{Active, Cancelled, Completed, Faulted, Suspended};
use weirgate_api::{
    AppliedItem, BpmnError, Duration, InstanceState, JobError, Json, NewInstance, NewMessage,
    Variables,
};
use weirgate_engine::data::{Finished, Packed, Row};
use weirgate_engine::hospital::Fault;
use weirgate_engine::process::{Event, Instance, Step, Trace, Variable};
use weirgate_engine::{
    Answer, Delivery, Deployment, LeaseOrder, Mode, Outcome, Rejection, Reply, Request, Sandbox,
};
pub use weirgate_engine::{Code, Command, Target};

pub const SECOND: i64 = 1000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
/// 2030-01-01T00:00:00Z, a Tuesday.
pub const BEGINNING: i64 = 1_893_456_000_000;
/// Larger stores are audited only when their test ends.
const AUDITED_ROWS: usize = 300;

pub struct World {
    engines: [Sandbox; 3],
}

pub fn variables(value: Value) -> Variables {
    match value {
        Value::Null => Variables::default(),
        value => serde_json::from_str(&value.to_string()).unwrap(),
    }
}

pub fn millis(millis: i64) -> Option<Duration> {
    Some(Duration::from_millis(millis as u64))
}

pub fn deployment(process: &str, sketch: &str) -> Command {
    let xml = sketch::bpmn(process, sketch);
    let model = weirgate_model::read(xml.as_bytes()).unwrap().remove(0);
    Command::Deploy(Deployment {
        file: "test.bpmn".into(),
        xml: xml.as_bytes().into(),
        model: Arc::new(model),
    })
}

pub fn instance(process: &str, with: Value) -> NewInstance {
    NewInstance {
        process: process.into(),
        variables: variables(with),
        ..NewInstance::default()
    }
}

pub fn start(instance: NewInstance) -> Command {
    Command::Start {
        instance,
        definition: None,
    }
}

pub fn cancel(instance: i64) -> Command {
    Command::Cancel {
        instance,
        reason: None,
    }
}

pub fn suspend(instance: i64) -> Command {
    Command::Suspend {
        instance,
        reason: None,
    }
}

pub fn resume_instance(instance: i64) -> Command {
    Command::ResumeInstance {
        instance,
        reason: None,
    }
}

pub fn message(name: &str, key: &str, ttl: i64, with: Value) -> NewMessage {
    NewMessage {
        name: name.into(),
        key: key.into(),
        variables: variables(with),
        ttl: millis(ttl),
        id: None,
    }
}

pub fn order(queue: &str) -> LeaseOrder {
    LeaseOrder {
        queue: queue.into(),
        max: 1,
        length: millis(1000 * HOUR),
        worker: None,
        fetch: Vec::new(),
    }
}

/// Without a token, since each engine draws its own.
pub fn finish(job: i64, outcome: Outcome) -> Command {
    Command::Finish {
        job,
        token: None,
        outcome,
    }
}

pub fn completion(output: Value) -> Outcome {
    Outcome::Complete((!output.is_null()).then(|| Json::of(&output).unwrap()))
}

pub fn failure(attempts_left: Option<u32>, backoff: i64, locals: Value) -> Outcome {
    let error = JobError {
        backoff: millis(backoff),
        ..JobError::default()
    };
    Outcome::Fail {
        error,
        attempts_left,
        variables: variables(locals),
    }
}

pub fn error(code: &str, with: Value) -> Outcome {
    Outcome::Throw(BpmnError {
        code: code.into(),
        message: String::new(),
        variables: variables(with),
    })
}

fn describe(answer: &Answer) -> Vec<String> {
    let describe = |reply: &Result<Reply, Rejection>| match reply {
        Ok(Reply::Leased { deliveries, .. }) => deliveries
            .iter()
            .map(|d| format!("{} {} {}", d.job.id, d.attempts_left, d.payload.text()))
            .collect(),
        other => format!("{other:?}"),
    };
    match answer {
        Ok(replies) => replies.iter().map(describe).collect(),
        Err(rejection) => vec![format!("{rejection:?}")],
    }
}

impl World {
    pub fn new() -> Self {
        Self {
            engines: [1 << 30, 0, 1 << 30].map(|cache| Sandbox::new(BEGINNING, cache)),
        }
    }

    /// With the sketch deployed as the process `p`.
    pub fn with(sketch: &str) -> Self {
        let mut world = Self::new();
        world.deploy("p", sketch);
        world
    }

    /// And with one instance of it.
    pub fn running(sketch: &str, with: Value) -> (Self, i64) {
        let mut world = Self::with(sketch);
        let id = world.start(with);
        (world, id)
    }

    /// Does the same to each engine, and gives what the first said.
    pub fn on_each<T>(&mut self, act: impl FnMut(&mut Sandbox) -> T) -> [T; 3] {
        let outcomes = self.engines.each_mut().map(act);
        self.engines[2].restart(0);
        if self.engines[0].sizes().values().sum::<usize>() < AUDITED_ROWS {
            self.audit();
        }
        outcomes
    }

    fn audit(&self) {
        audit::check(&self.engines[0]);
        let [cached, uncached, restarted] = self.engines.each_ref().map(audit::facts);
        for (name, other) in [("uncached", uncached), ("restarted", restarted)] {
            let difference = cached.iter().zip(&other).find(|(a, b)| a != b);
            assert_eq!(difference, None, "the {name} engine differs");
        }
    }

    /// The answer that all engines give.
    pub fn agreed(&mut self, ask: impl FnMut(&mut Sandbox) -> Answer) -> Answer {
        let [cached, uncached, restarted] = self.on_each(ask);
        assert_eq!(describe(&cached), describe(&uncached));
        assert_eq!(describe(&cached), describe(&restarted));
        cached
    }

    pub fn request(&mut self, mode: Mode, commands: impl IntoIterator<Item = Command>) -> Answer {
        let request = Request::new("ann".into(), mode, commands.into_iter().map(Ok).collect())?;
        self.agreed(|engine| {
            let ticket = engine.submit(request.clone());
            engine.answer(ticket).unwrap()
        })
    }

    pub fn batch(&mut self, commands: impl IntoIterator<Item = Command>) -> Vec<Reply> {
        let replies = self.request(Mode::Atomic, commands).unwrap();
        replies.into_iter().map(Result::unwrap).collect()
    }

    pub fn call(&mut self, command: Command) -> Reply {
        self.batch([command]).remove(0)
    }

    pub fn refusal(&mut self, command: Command) -> Rejection {
        self.request(Mode::Atomic, [command]).unwrap_err()
    }

    pub fn advance(&mut self, millis: i64) {
        self.on_each(|engine| engine.advance(millis));
    }

    pub fn deploy(&mut self, process: &str, sketch: &str) -> AppliedItem {
        self.call(deployment(process, sketch)).applied().0
    }

    pub fn start(&mut self, with: Value) -> i64 {
        self.call(start(instance("p", with))).started().instance
    }

    /// Gives the instances that the message reached or started.
    pub fn publish(&mut self, name: &str, key: &str, ttl: i64, with: Value) -> Vec<i64> {
        let reply = self.call(Command::Publish(message(name, key, ttl, with)));
        reply.published().instances.iter().map(|id| id.0).collect()
    }

    pub fn lease(&mut self, queue: &str) -> Option<Delivery> {
        self.call(Command::Lease(order(queue))).deliveries().pop()
    }

    /// Answers the next job of the queue, and gives the variables that it came with.
    pub fn answer(&mut self, queue: &str, outcome: Outcome) -> Value {
        let delivery = self.lease(queue).expect("a ready job");
        self.call(finish(delivery.job.id, outcome));
        delivery.payload.parse().unwrap()
    }

    pub fn work(&mut self, queue: &str, output: Value) -> Value {
        self.answer(queue, completion(output))
    }

    /// Retries the only open fault.
    pub fn retry(&mut self, with: Value) {
        let target = Target::Fault(self.fault().id);
        self.call(Command::Retry {
            target,
            variables: variables(with),
        });
    }

    pub fn live<R: Row>(&self) -> Vec<R> {
        audit::all(&self.engines[0])
    }

    pub fn finished<R>(&self) -> Vec<R>
    where
        Finished<R>: Row,
    {
        self.live::<Finished<R>>()
            .into_iter()
            .map(|row| row.0)
            .collect()
    }

    pub fn size(&self, table: &str) -> usize {
        self.engines[0].sizes().get(table).copied().unwrap_or(0)
    }

    pub fn sizes(&self) -> std::collections::BTreeMap<&'static str, usize> {
        self.engines[0].sizes()
    }

    pub fn fault(&self) -> Fault {
        let mut faults = self.live::<Fault>();
        assert_eq!(faults.len(), 1, "open faults");
        faults.remove(0)
    }

    /// The element and code of the only open fault.
    pub fn faulted(&self) -> String {
        let fault = self.fault();
        format!("{} {}", fault.place.unwrap().element, fault.failure.code)
    }

    pub fn instance(&self, id: i64) -> Instance {
        let engine = &self.engines[0];
        engine
            .row(id)
            .unwrap_or_else(|| engine.row::<Finished<Instance>>(id).unwrap().0)
    }

    pub fn state(&self, id: i64) -> InstanceState {
        self.instance(id).state()
    }

    /// The variables in the instance's own scope.
    pub fn variables(&self, id: i64) -> Value {
        let rows = self.engines[0].rows::<Variable>(Packed::new().int(id).int(id).span());
        let value = |row: &Variable| row.value.inline().unwrap().parse::<Value>().unwrap();
        rows.iter()
            .map(|row| (row.name.to_string(), value(row)))
            .collect()
    }

    /// The elements of the instance's steps, sorted.
    pub fn at(&self, id: i64) -> String {
        let steps = self.engines[0].rows::<Step>(Step::span_of(id));
        let inner = steps.iter().filter(|step| !step.path.is_root());
        let mut elements: Vec<_> = inner.map(|step| &*step.element).collect();
        elements.sort_unstable();
        elements.join(" ")
    }

    /// The elements to which `event` happened, in order.
    pub fn traced(&self, id: i64, event: Event) -> String {
        let traces = self.engines[0].rows::<Trace>(Step::span_of(id));
        let entries = traces
            .iter()
            .flat_map(|trace| &trace.entries)
            .filter(|entry| entry.event == event);
        entries
            .map(|entry| &*entry.element)
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn done(&self, id: i64) -> String {
        self.traced(id, Event::Completed)
    }

    pub fn interrupted(&self, id: i64) -> String {
        self.traced(id, Event::Interrupted)
    }

    pub fn times_done(&self, id: i64, element: &str) -> usize {
        self.done(id)
            .split(' ')
            .filter(|done| *done == element)
            .count()
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.audit();
        }
    }
}
