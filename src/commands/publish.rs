use std::io::{self, IsTerminal};

use anyhow::{Result, bail};
use uuid::Uuid;
use weirgate_api::{AppendedEvents, CloudEvent, CloudEvents, Json};
use weirgate_client::Client;

use crate::failure::Usage;
use crate::input;
use crate::lines::{self, Items, Source};
use crate::output::Output;
use crate::text::{Text, count};

/// Append events to the log: one, or one for each line of a file or pipe
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  weirgate publish order.paid '{"total": 42}' --source shop --id pay-17
  cat payments.jsonl | weirgate publish order.paid
  weirgate publish order.paid --file events.jsonl --full"#)]
pub struct Publish {
    #[arg(value_name = "TYPE")]
    kind: String,
    /// Any JSON value, or @FILE. Without it, each line of --file or standard input is an event's data
    #[arg(value_parser = input::payload, conflicts_with_all = ["file", "full"], allow_negative_numbers = true)]
    data: Option<Json>,
    /// Where the event comes from
    #[arg(long, default_value = "weirgate-cli")]
    source: String,
    /// Append nothing if the log has an event with this source and id [default: a new one]
    #[arg(long, requires = "data", conflicts_with_all = ["file", "full"])]
    id: Option<String>,
    /// What the event is about, such as an order's number
    #[arg(long)]
    subject: Option<String>,
    #[command(flatten)]
    input: Source,
    /// Each line is a CloudEvent; the arguments stand in for attributes that it lacks
    #[arg(long)]
    full: bool,
}

impl Publish {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let items = self.items()?;
        if self.input.dry_run {
            return items.preview(output, "publish", "event");
        }
        let send = async |events| client.publish_events(&CloudEvents(events)).await;
        let answers = items.send(send).await?.into_iter();
        let results = answers.flat_map(|answer| answer.results).collect();
        let all = AppendedEvents { results };
        output.show(&all, || {
            let duplicates = all.results.iter().filter(|event| event.duplicate).count();
            let new = count(all.results.len() - duplicates, "event");
            Text::of(match (&all.results[..], duplicates) {
                ([event], 0) => format!("Published event {}.", event.position),
                ([event], _) => format!(
                    "Published nothing: event {} has the same source and id.",
                    event.position
                ),
                (_, 0) => format!("Published {new}."),
                _ => format!(
                    "Published {new}; {duplicates} had a source and id that the log has already."
                ),
            })
        })
    }

    fn items(&self) -> Result<Items<CloudEvent>> {
        let bare = |data| CloudEvent([("data".into(), data)].into());
        let path = match (&self.data, &self.input.file) {
            (Some(data), _) => return Ok(Items::one(self.complete(bare(data.clone()))?)),
            (None, Some(path)) => path.as_path(),
            (None, None) if !io::stdin().is_terminal() => "-".as_ref(),
            (None, None) => bail!(Usage(
                "give data such as '{}', or JSON Lines with --file or a pipe".into()
            )),
        };
        let (name, input) = lines::open(path)?;
        let events = lines::parsed(input, |line| match self.full {
            true => serde_json::from_str(line),
            false => line.parse().map(bare),
        });
        let events =
            events.map(|(line, event)| (line, event.and_then(|event| self.complete(event))));
        Items::gather(name, events)
    }

    fn complete(&self, mut event: CloudEvent) -> Result<CloudEvent> {
        let id = self
            .id
            .clone()
            .unwrap_or_else(|| Uuid::now_v7().to_string());
        let defaults = [
            ("specversion", "1.0"),
            ("type", &self.kind),
            ("source", &self.source),
            ("id", &id),
        ];
        let subject = self.subject.as_deref().map(|subject| ("subject", subject));
        for (name, value) in defaults.into_iter().chain(subject) {
            if !event.0.contains_key(name) {
                event.set(name, &value);
            }
        }
        match weirgate_server::check_event(&event) {
            Ok(()) => Ok(event),
            Err(rejection) => bail!(rejection.detail),
        }
    }
}
