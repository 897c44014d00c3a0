use std::path::PathBuf;

use anyhow::{Result, ensure};
use weirgate_api::{Duration, Fault, Step, Time, TraceEntry};
use weirgate_client::Error;
use weirgate_server::{Rehearsal, RehearsalState, rehearse};

use crate::failure::Reported;
use crate::input::{self, Vars};
use crate::output::Output;
use crate::text::{Cell, Row, Text, cells, fields, word};

/// Run one instance of a model with no server, on a virtual clock, and print its trace
#[derive(clap::Args)]
#[command(
    after_help = r#"Jobs complete by themselves unless they are mocked, and the clock jumps to each timer.
The exit status is 1 if the instance is faulted.

A mocks file names a task by its id or job type. A list has one answer for each attempt:
  {"jobs": {"charge": [{"error": {"code": "TIMEOUT"}}, {"output": {"paid": true}}],
            "reserve": {"bpmn_error": {"code": "SOLD_OUT"}},
            "ship": {"wait": true}},
   "messages": [{"name": "order-approved", "key": "A-17", "variables": {"by": "finance"}}]}

Example:
  weirgate run order.bpmn --vars '{"orderId": "A-17", "total": 900}' --mocks mocks.json"#
)]
pub struct Run {
    /// BPMN models, and definitions in files that end in .toml
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The process to run [default: the first]
    #[arg(long, value_name = "ID")]
    process: Option<String>,
    #[command(flatten)]
    vars: Vars,
    /// A JSON file with the answers of jobs, and messages to publish
    #[arg(long, value_name = "FILE")]
    mocks: Option<PathBuf>,
}

impl Run {
    pub fn run(self, output: Output) -> Result<()> {
        let files = input::read_all(&self.files)?;
        let mocks = input::read_all::<Vec<u8>>(self.mocks.as_slice())?;
        let mocks = mocks.first().map(|(name, content)| (&**name, &**content));
        let rehearsal = rehearse(&files, self.process.as_deref(), self.vars.get(), mocks)
            .map_err(|problem| Error::Refused(problem.into()))?;
        output.show(&rehearsal, || describe(&rehearsal))?;
        ensure!(rehearsal.state != RehearsalState::Faulted, Reported);
        Ok(())
    }
}

fn describe(rehearsal: &Rehearsal) -> Text {
    let Rehearsal { events, steps, .. } = rehearsal;
    let trace: Vec<_> = events
        .iter()
        .map(|entry| Event {
            began: events[0].at,
            entry,
        })
        .collect();
    let waiting = steps
        .iter()
        .filter(|step| !step.waits.is_empty() || step.job.is_some());
    let waiting: Vec<_> = waiting
        .filter(|step| step.fault.is_none())
        .map(Waiting)
        .collect();
    let cut_short =
        "It was stopped, since it kept looping. Mock the job whose output ends the loop.";
    let text = Text::new()
        .table(&trace)
        .line("")
        .fields(fields![
            "Process" => rehearsal.process,
            "State" => word(&rehearsal.state),
            "Variables" => rehearsal.variables,
        ])
        .section("Waiting", &waiting);
    let text = rehearsal.faults.iter().fold(text, explain);
    text.lines(rehearsal.cut_short.then_some(cut_short))
}

fn explain(text: Text, fault: &Fault) -> Text {
    let element = fault.element.as_deref().unwrap_or_default();
    text.line("")
        .line(format!("Fault at {element}: {}", fault.code))
        .block("  ", &fault.message)
}

/// Virtual times mean something only beside the start.
struct Event<'a> {
    began: Time,
    entry: &'a TraceEntry,
}

impl Row for Event<'_> {
    const HEADER: &'static [&'static str] = &["AFTER", "ELEMENT", "EVENT"];

    fn cells(&self) -> Vec<String> {
        let after = Duration(self.entry.at.0.duration_since(self.began.0).unsigned_abs());
        cells![after, self.entry.element, word(&self.entry.event)]
    }
}

struct Waiting<'a>(&'a Step);

impl Row for Waiting<'_> {
    const HEADER: &'static [&'static str] = &["ELEMENT", "WAITS FOR"];

    fn cells(&self) -> Vec<String> {
        let job = self.0.job.map(|_| "its job".to_owned());
        let waits = self.0.waits.iter().map(Cell::cell);
        cells![
            self.0.element,
            job.into_iter().chain(waits).collect::<Vec<_>>()
        ]
    }
}
