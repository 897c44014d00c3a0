use anyhow::{Result, bail};
use weirgate_api::{self as api, Duration, NewPause, Scope, Time};
use weirgate_client::{Client, Error};

use crate::action::Why;
use crate::connection::{Connection, filled};
use crate::failure::Usage;
use crate::listing::{one_of, show_page};
use crate::output::Output;
use crate::text::{Row, Text, cells};
use crate::when;

/// Stop deliveries, and for more than a queue timers and schedules too; work is still accepted
#[derive(clap::Args)]
#[command(after_help = "Examples:
  weirgate pause queue mail --reason 'relay is down' --until +2h
  weirgate pause everything")]
pub struct Pause {
    #[command(flatten)]
    what: What,
    #[command(flatten)]
    why: Why,
    /// When it ends by itself: 02:00, +2h, or RFC 3339
    #[arg(long, value_name = "TIME", value_parser = when::parse)]
    until: Option<Time>,
    /// How long it lasts
    #[arg(long = "for", value_name = "DURATION", conflicts_with = "until")]
    length: Option<Duration>,
}

/// End a pause
#[derive(clap::Args)]
#[command(after_help = "Example:\n  weirgate resume queue mail")]
pub struct Resume {
    #[command(flatten)]
    what: What,
    #[command(flatten)]
    why: Why,
}

/// List the pauses that are on
#[derive(clap::Args)]
#[command(after_help = "Example:\n  weirgate pauses")]
pub struct Pauses {}

#[derive(clap::Args)]
struct What {
    #[arg(value_parser = one_of::<Scope>(&["queue", "process", "schedule", "subscription", "namespace", "everything"]))]
    scope: Scope,
    /// Of the queue, process, schedule or subscription; for a namespace, the default is --namespace
    name: Option<String>,
}

impl What {
    /// The name, and a client of the namespace that it is in.
    fn resolve(&self, connection: &Connection) -> Result<(String, Client)> {
        let mut connection = connection.clone();
        let name = match (self.scope, self.name.clone()) {
            (Scope::Everything, None) => String::new(),
            (Scope::Everything, Some(_)) => bail!(Usage("everything takes no name".into())),
            (Scope::Namespace, name) => {
                connection.namespace = name.or(filled(connection.namespace.as_deref()));
                connection.namespace.clone().unwrap_or("default".into())
            }
            (_, Some(name)) => name,
            (scope, None) => bail!(Usage(format!("name the {}", scope.as_str()))),
        };
        Ok((name, connection.client()?))
    }

    fn is(&self, pause: &api::Pause) -> bool {
        pause.scope == self.scope && (pause.name.is_none() || pause.name == self.name)
    }

    fn said(&self, name: &str) -> String {
        format!("{} {name}", self.scope.as_str()).trim_end().into()
    }
}

impl Pause {
    pub async fn run(self, connection: &Connection, output: Output) -> Result<()> {
        let (name, client) = self.what.resolve(connection)?;
        // A slip in the name would otherwise leave the operator thinking that the real queue is paused.
        let is_new = self.what.scope == Scope::Queue && is_missing(client.queue(&name).await)?;
        let pause = NewPause {
            reason: self.why.get().reason,
            until: self.until,
            length: self.length,
        };
        client.pause(self.what.scope, &name, &pause).await?;
        let pauses = client.pauses().await?;
        output.show(&pauses, || {
            let warning =
                is_new.then(|| format!("There was no queue {name} until now; check the name."));
            Text::of(format!("Paused {}.", self.what.said(&name)))
                .lines(warning)
                .section("Pauses", &pauses.items)
        })
    }
}

impl Resume {
    pub async fn run(self, connection: &Connection, output: Output) -> Result<()> {
        let (name, client) = self.what.resolve(connection)?;
        let was_paused = client
            .pauses()
            .await?
            .items
            .iter()
            .any(|pause| self.what.is(pause));
        client
            .resume(self.what.scope, &name, &self.why.get())
            .await?;
        let (pauses, said) = (client.pauses().await?, self.what.said(&name));
        output.show(&pauses, || {
            let outcome = if was_paused {
                format!("Resumed {said}.")
            } else {
                format!("There was no pause of {said}.")
            };
            Text::of(outcome).section("Still paused", &pauses.items)
        })
    }
}

impl Pauses {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        show_page(output, "pauses", &client.pauses().await?)
    }
}

fn is_missing<T>(lookup: Result<T, Error>) -> Result<bool, Error> {
    match lookup {
        Err(error) if error.problem().is_some_and(|problem| problem.status == 404) => Ok(true),
        other => other.map(|_| false),
    }
}

impl Row for api::Pause {
    const HEADER: &[&str] = &["SCOPE", "NAME", "BY", "SINCE", "UNTIL", "REASON"];

    fn cells(&self) -> Vec<String> {
        cells![
            self.scope.as_str(),
            self.name,
            self.by,
            self.since,
            self.until,
            self.reason
        ]
    }
}
