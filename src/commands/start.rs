use anyhow::{Result, bail};
use serde::Deserialize;
use weirgate_api::{self as api, Duration, InstanceState, NewInstance, Starts, Variables};
use weirgate_client::Client;

use super::enqueue::joined;
use crate::failure::Reported;
use crate::input::Vars;
use crate::lines::{Items, Source};
use crate::output::Output;
use crate::text::{Text, count, fields, word};
use crate::trace_parent::Trace;

/// Start instances of a process: one, or one for each line of a file or pipe
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  weirgate start order --vars '{"total": 42}' --business-key A-17 --wait 30s
  cat variables.jsonl | weirgate start order --file -"#)]
pub struct Start {
    /// The id of the process in its model
    process: String,
    #[command(flatten)]
    vars: Vars,
    /// Your name for the instance, such as an order number
    #[arg(long, value_name = "KEY")]
    business_key: Option<String>,
    /// The version of the process [default: the newest]
    #[arg(long)]
    version: Option<u32>,
    /// Wait this long for the instance to end; the exit status is 1 unless it completed
    #[arg(long, value_name = "DURATION", conflicts_with = "file")]
    wait: Option<Duration>,
    #[command(flatten)]
    trace: Trace,
    #[command(flatten)]
    source: Source,
    /// Each line is {"variables"?, "business_key"?}, not an object of variables
    #[arg(long, requires = "file")]
    full: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Line {
    variables: Variables,
    business_key: Option<String>,
}

impl Start {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let items = match &self.source.file {
            Some(path) => Items::read(path, |line| self.parse(line))?,
            None if self.source.dry_run => Items::one(self.instance(Line::default())),
            None => return self.start_one(client, output).await,
        };
        if self.source.dry_run {
            return items.preview(output, "start", "instance");
        }
        let send = async |instances| client.start_batch(&Starts { instances }).await;
        let all = joined(items.send(send).await?);
        output.show(&all, || {
            Text::of(format!(
                "Started {} of {}.",
                count(all.ids.len(), "instance"),
                self.process
            ))
        })
    }

    fn parse(&self, line: &str) -> serde_json::Result<NewInstance> {
        Ok(self.instance(if self.full {
            serde_json::from_str(line)?
        } else {
            Line {
                variables: serde_json::from_str(line)?,
                business_key: None,
            }
        }))
    }

    fn instance(&self, line: Line) -> NewInstance {
        NewInstance {
            process: self.process.clone(),
            version: self.version,
            variables: self.vars.under(line.variables),
            business_key: line.business_key.or_else(|| self.business_key.clone()),
            traceparent: self.trace.parent(),
        }
    }

    async fn start_one(self, client: &Client, output: Output) -> Result<()> {
        let start = api::Start {
            version: self.version,
            variables: self.vars.get(),
            business_key: self.business_key,
            traceparent: self.trace.parent(),
            wait: self.wait,
        };
        let started = client.start_process(&self.process, &start).await?;
        let api::Started {
            id,
            process,
            version,
            state,
            variables,
        } = &started;
        let unfinished = state.is_some_and(|state| state != InstanceState::Completed);
        output.show(&started, || {
            Text::of(format!(
                "Started instance {id} of {process}, version {version}."
            ))
            .fields(fields!["State" => word(state), "Variables" => variables])
            .lines(
                unfinished
                    .then(|| format!("It has not completed; see `weirgate instances show {id}`.")),
            )
        })?;
        if unfinished { bail!(Reported) } else { Ok(()) }
    }
}
