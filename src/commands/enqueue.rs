use std::io::{self, IsTerminal};

use anyhow::{Result, bail};
use weirgate_api::{self as api, Duration, Ids, Json, NewJob};
use weirgate_client::Client;

use crate::failure::Usage;
use crate::input;
use crate::lines::{Items, Source};
use crate::output::Output;
use crate::text::{Text, count};
use crate::trace_parent::Trace;

/// Put jobs into a queue: one, or one for each line of a file or pipe
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  weirgate enqueue mail '{"to": "sales@example.org"}' --delay 5m
  cat payloads.jsonl | weirgate enqueue mail
  weirgate enqueue mail --file jobs.jsonl --full"#)]
pub struct Enqueue {
    /// It appears on first use
    queue: String,
    /// Any JSON value, or @FILE. Without it, each line of --file or standard input is a payload
    #[arg(value_parser = input::payload, conflicts_with_all = ["file", "full"], allow_negative_numbers = true)]
    payload: Option<Json>,
    /// What the job is about, such as an account
    #[arg(long)]
    key: Option<String>,
    /// How long the job waits before it is ready, such as 5m
    #[arg(long, value_name = "DURATION")]
    delay: Option<Duration>,
    /// Higher goes first [default: 0]
    #[arg(long, allow_negative_numbers = true)]
    priority: Option<i32>,
    /// Make no job while an unfinished one of this queue has this dedupe key
    #[arg(long, value_name = "KEY", requires = "payload", conflicts_with_all = ["file", "full"])]
    dedupe: Option<String>,
    #[command(flatten)]
    trace: Trace,
    #[command(flatten)]
    source: Source,
    /// Each line is a whole job: {"payload", "key"?, "delay"?, "priority"?, "dedupe"?}
    #[arg(long)]
    full: bool,
}

impl Enqueue {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let items = self.items()?;
        if self.source.dry_run {
            return items.preview(output, "enqueue", "job");
        }
        let send = async |jobs| {
            client
                .enqueue_batch(&self.queue, &api::Enqueue { jobs })
                .await
        };
        let all = joined(items.send(send).await?);
        output.show(&all, || {
            let (queue, duplicates) = (&self.queue, all.duplicates.len());
            let new = count(all.ids.len() - duplicates, "job");
            Text::of(match (&all.ids[..], duplicates) {
                ([id], 0) => format!("Enqueued job {id} in {queue}."),
                ([id], _) => format!("Enqueued nothing: job {id} has the same dedupe key."),
                (_, 0) => format!("Enqueued {new} in {queue}."),
                _ => format!("Enqueued {new} in {queue}; {duplicates} had a dedupe key in use."),
            })
        })
    }

    fn items(&self) -> Result<Items<NewJob>> {
        let bare = |payload| NewJob {
            payload,
            ..NewJob::default()
        };
        let traceparent = self.trace.parent();
        let with_flags = |job: NewJob| NewJob {
            payload: job.payload,
            key: job.key.or_else(|| self.key.clone()),
            delay: job.delay.or(self.delay),
            priority: job.priority.or(self.priority),
            dedupe: job.dedupe.or_else(|| self.dedupe.clone()),
            traceparent: job.traceparent.or_else(|| traceparent.clone()),
        };
        let path = match (&self.payload, &self.source.file) {
            (Some(payload), _) => return Ok(Items::one(with_flags(bare(payload.clone())))),
            (None, Some(path)) => path.as_path(),
            (None, None) if !io::stdin().is_terminal() => "-".as_ref(),
            (None, None) => bail!(Usage(
                "give a payload such as '{}', or JSON Lines with --file or a pipe".into()
            )),
        };
        Items::read(path, |line| {
            let job = if self.full {
                serde_json::from_str(line)?
            } else {
                bare(line.parse()?)
            };
            Ok(with_flags(job))
        })
    }
}

/// The answers to several batches as one.
pub fn joined(answers: Vec<Ids>) -> Ids {
    let mut all = Ids {
        ids: Vec::new(),
        duplicates: Vec::new(),
    };
    for Ids { ids, duplicates } in answers {
        all.duplicates
            .extend(duplicates.iter().map(|position| all.ids.len() + position));
        all.ids.extend(ids);
    }
    all
}
