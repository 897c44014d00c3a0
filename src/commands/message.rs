use anyhow::Result;
use serde::Deserialize;
use weirgate_api::{Duration, Messages, NewMessage, Published, PublishedMessage, Variables};
use weirgate_client::Client;

use crate::input::Vars;
use crate::lines::{Items, Source};
use crate::output::Output;
use crate::text::{Cell, Text, count};

/// Publish messages to processes: one, or one for each line of a file or pipe
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  weirgate message order-approved --key A-17 --vars '{"by": "finance"}'
  weirgate message order-approved --file approvals.jsonl --full"#)]
pub struct Message {
    /// The name of the message in the model
    name: String,
    /// The correlation key; a message that only starts instances needs none
    #[arg(long)]
    key: Option<String>,
    #[command(flatten)]
    vars: Vars,
    /// How long it is kept for a wait that opens later; 0s is now or never [default: 1h]
    #[arg(long, value_name = "DURATION")]
    ttl: Option<Duration>,
    /// Publish nothing while a message with this name, key and id is kept
    #[arg(long, conflicts_with = "file")]
    id: Option<String>,
    #[command(flatten)]
    source: Source,
    /// Each line is {"key"?, "variables"?, "ttl"?, "id"?}, not an object of variables
    #[arg(long, requires = "file")]
    full: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Line {
    key: Option<String>,
    variables: Variables,
    ttl: Option<Duration>,
    id: Option<String>,
}

impl Message {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let items = match &self.source.file {
            Some(path) => Items::read(path, |line| self.parse(line))?,
            None => Items::one(self.message(Line::default())),
        };
        if self.source.dry_run {
            return items.preview(output, "publish", "message");
        }
        let send = async |messages| client.message_batch(&Messages { messages }).await;
        let answers = items.send(send).await?.into_iter();
        let published = Published {
            results: answers.flat_map(|answer| answer.results).collect(),
        };
        output.show(&published, || Text::of(summary(&published.results)))
    }

    fn parse(&self, line: &str) -> serde_json::Result<NewMessage> {
        Ok(self.message(if self.full {
            serde_json::from_str(line)?
        } else {
            Line {
                variables: serde_json::from_str(line)?,
                ..Line::default()
            }
        }))
    }

    fn message(&self, line: Line) -> NewMessage {
        NewMessage {
            name: self.name.clone(),
            key: line.key.or_else(|| self.key.clone()).unwrap_or_default(),
            variables: self.vars.under(line.variables),
            ttl: line.ttl.or(self.ttl),
            id: line.id.or_else(|| self.id.clone()),
        }
    }
}

fn summary(results: &[PublishedMessage]) -> String {
    let duplicates = results.iter().filter(|result| result.duplicate).count();
    let reached = results
        .iter()
        .filter(|result| !result.instances.is_empty())
        .count();
    match results {
        [_] if duplicates > 0 => "Published nothing: a message with this id is still kept.".into(),
        [one] if reached == 0 => format!(
            "Published message {}. No instance waits for this name and key now; one that does within the ttl gets it.",
            one.id
        ),
        [one] => format!(
            "Published message {}, which reached instance {}.",
            one.id,
            one.instances.cell()
        ),
        _ => format!(
            "Published {}: {reached} reached an instance at once. Left out {}.",
            count(results.len() - duplicates, "message"),
            count(duplicates, "duplicate")
        ),
    }
}
