//! The commands of `subscriptions` that go through past events.

use std::io::{self, IsTerminal};

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use serde_json::json;
use weirgate_api::{
    self as api, Backlog, NewTrial, RecordChange, Subscription, Time, Trial, TriedEvent,
    WatermarkMove,
};
use weirgate_client::Client;

use crate::action::{Consent, Why, ask};
use crate::failure::Usage;
use crate::listing::one_of;
use crate::output::{self, Output};
use crate::text::{Cell, Text, count};
use crate::when;

/// Enable a subscription again; it shows the backlog, and asks what to do with it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  weirgate subscriptions enable escalated --replay")]
pub struct Enable {
    name: String,
    /// Act on the events that came while it was disabled
    #[arg(long)]
    replay: bool,
    /// Never act on them
    #[arg(long, conflicts_with = "replay")]
    skip: bool,
    /// Show the backlog, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    why: Why,
}

/// Move a watermark forward; it first counts the matches that will never happen
#[derive(clap::Args)]
#[command(after_help = "Examples:
  weirgate subscriptions skip escalated --dry-run
  weirgate subscriptions skip escalated --to 1h --reason 'too old to matter' --yes")]
pub struct Skip {
    /// now, a position, or a time: 02:00, 1h (ago), or RFC 3339
    #[arg(long, value_name = "POINT", default_value = "now", value_parser = point)]
    to: String,
    #[command(flatten)]
    mover: Mover,
}

/// Move a watermark back; it first counts the matches that will be acted on again
#[derive(clap::Args)]
#[command(after_help = "Example:\n  weirgate subscriptions rewind escalated --to 2h")]
pub struct Rewind {
    /// beginning, a position, or a time: 02:00, 1h (ago), or RFC 3339
    #[arg(long, value_name = "POINT", value_parser = point)]
    to: String,
    #[command(flatten)]
    mover: Mover,
}

#[derive(clap::Args)]
struct Mover {
    name: String,
    #[command(flatten)]
    why: Why,
    #[command(flatten)]
    consent: Consent,
}

/// Try a subscription or criteria on past events, and act on nothing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  weirgate subscriptions test escalated --from 1h
  weirgate subscriptions test --records incident --on update --when 'changed.priority'")]
pub struct Test {
    /// A stored subscription; the flags replace its settings
    #[arg(required_unless_present_any = ["records", "events"])]
    name: Option<String>,
    /// A class of records
    #[arg(long, value_name = "CLASS")]
    records: Option<String>,
    /// A type of events, in which * stands for any text
    #[arg(long, value_name = "TYPE", conflicts_with = "records")]
    events: Option<String>,
    /// The changes of records that count
    #[arg(long, value_name = "CHANGE", value_delimiter = ',', value_parser = one_of::<RecordChange>(&["create", "update", "delete", "link", "unlink"]))]
    on: Option<Vec<RecordChange>>,
    /// Criteria in FEEL
    #[arg(long, value_name = "CRITERIA")]
    when: Option<String>,
    /// Try the events after this: beginning, a position, or a time: 02:00, 1h (ago), or RFC 3339
    #[arg(long, value_name = "POINT", default_value = "beginning", value_parser = point)]
    from: String,
    /// And up to this
    #[arg(long, value_name = "POINT", default_value = "now", value_parser = point)]
    to: String,
    /// Show so many matches, and as many failures
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..=100))]
    examples: u32,
}

/// As the API takes it.
fn point(text: &str) -> Result<String, String> {
    if ["now", "beginning"].contains(&text) || text.parse::<u64>().is_ok() {
        return Ok(text.into());
    }
    let moment = when::parse_past(text).map_err(
        |_| "write now, beginning, a position, or a time such as 02:00, 1h or 2030-12-24T18:00:00Z",
    )?;
    let now = jiff::Timestamp::now().as_millisecond();
    Ok(Time::from_millis(moment.millis(now)).0.to_string())
}

impl Enable {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let (name, before) = (&self.name, client.subscription(&self.name).await?);
        if before.enabled {
            let said = format!("Subscription {name} is enabled already; nothing was changed.");
            return output.show(&before, || Text::of(said));
        }
        let trial = preview(client, name, before.lag.watermark.to_string(), "now".into()).await?;
        let found = format!("Since it was disabled: {}.", tally(&trial));
        if self.dry_run {
            return output.show(&json!({"dry_run": true, "preview": trial}), || {
                Text::of(found)
            });
        }
        output::note(&Text::of(found));
        let backlog = match (self.replay, self.skip) {
            (_, true) => Backlog::Skip,
            (false, _) if trial.matches + trial.failures > 0 => choose()?,
            _ => Backlog::Replay,
        };
        let enable = api::Enable {
            backlog: Some(backlog),
            to: (backlog == Backlog::Skip).then_some(trial.to),
            reason: self.why.get().reason,
        };
        let after = client.enable_subscription(name, &enable).await?;
        let past = match backlog {
            Backlog::Replay => "Enabled",
            Backlog::Skip => "Skipped the backlog, and enabled",
        };
        done(output, past, &after, &trial)
    }
}

fn choose() -> Result<Backlog> {
    if !io::stdin().is_terminal() {
        bail!(Usage(
            "nothing was changed, since there is no terminal to ask on; add --replay to act on the backlog, or --skip to pass it over".into()
        ));
    }
    output::note(&Text::of(
        "Type replay to act on them, or skip to pass them over for good:",
    ));
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    match answer.trim().to_lowercase().as_str() {
        "replay" => Ok(Backlog::Replay),
        "skip" => Ok(Backlog::Skip),
        _ => bail!("nothing was changed"),
    }
}

impl Skip {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let name = self.mover.name.clone();
        let watermark = client.subscription(&name).await?.lag.watermark;
        let trial = preview(client, &name, watermark.to_string(), self.to).await?;
        if trial.to < watermark {
            bail!(
                "the watermark is at {watermark}, past {} already; rewind moves it back",
                trial.to
            );
        }
        let effect = "It will never act on them.";
        let Some(step) = self
            .mover
            .agree(output, &trial, "skip", effect, watermark, trial.to)?
        else {
            return Ok(());
        };
        done(
            output,
            "Skipped",
            &client.skip_subscription(&name, &step).await?,
            &trial,
        )
    }
}

impl Rewind {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let name = self.mover.name.clone();
        let watermark = client.subscription(&name).await?.lag.watermark;
        let trial = preview(client, &name, self.to, watermark.to_string()).await?;
        if trial.from > watermark {
            bail!(
                "the watermark is at {watermark}, before {}; skip moves it forward",
                trial.from
            );
        }
        let effect = "It will act on them, also where it has done so before.";
        let Some(step) = self
            .mover
            .agree(output, &trial, "rewind", effect, watermark, trial.from)?
        else {
            return Ok(());
        };
        done(
            output,
            "Rewound",
            &client.rewind_subscription(&name, &step).await?,
            &trial,
        )
    }
}

impl Mover {
    /// Shows the preview, and asks. `None` after a dry run.
    fn agree(
        self,
        output: Output,
        trial: &Trial,
        verb: &str,
        effect: &str,
        from: u64,
        to: u64,
    ) -> Result<Option<WatermarkMove>> {
        let plan = format!("{verb} subscription {} from {from} to {to}", self.name);
        let preview = Text::of(format!("In between: {}. {effect}", tally(trial)));
        if self.consent.dry_run {
            let planned = json!({"dry_run": true, "preview": trial});
            output.show(&planned, || preview.line(format!("Would {plan}.")))?;
            return Ok(None);
        }
        output::note(&preview);
        if !self.consent.yes {
            ask(&plan)?;
        }
        let (from, reason) = (Some(from), self.why.get().reason);
        Ok(Some(WatermarkMove { to, from, reason }))
    }
}

fn done(output: Output, past: &str, subscription: &Subscription, trial: &Trial) -> Result<()> {
    let Subscription { name, lag, .. } = subscription;
    output.show(
        &json!({"subscription": subscription, "preview": trial}),
        || {
            Text::of(format!(
                "{past} subscription {name}; it is {} behind.",
                count(lag.events as usize, "event")
            ))
        },
    )
}

impl Test {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let asked = NewTrial {
            subscription: self.name,
            records: self.records,
            events: self.events,
            on: self.on,
            when: self.when,
            action: None,
            from: Some(self.from),
            to: Some(self.to),
            examples: self.examples,
        };
        let trial = run_trial(client, asked).await?;
        output.show(&trial, || {
            let text = trial.examples.iter().fold(Text::new(), example);
            text.line(format!("Tried {}. Nothing was done.", tally(&trial)))
        })
    }
}

fn example(text: Text, event: &TriedEvent) -> Text {
    let TriedEvent { position, kind, .. } = event;
    let action = event.action.as_ref().map(|action| {
        let deed = format!("{} {}", action.verb, action.target);
        format!("  would {}: {}", deed.trim_end(), action.data.cell())
    });
    text.line(format!(
        "{position}  {}  {kind}  {}",
        event.at.cell(),
        event.subject.cell()
    ))
    .lines(action)
    .lines(
        event
            .error
            .as_ref()
            .map(|error| format!("  fails: {error}")),
    )
}

async fn preview(client: &Client, name: &str, from: String, to: String) -> Result<Trial> {
    let asked = NewTrial {
        subscription: Some(name.into()),
        from: Some(from),
        to: Some(to),
        ..NewTrial::default()
    };
    run_trial(client, asked).await
}

async fn run_trial(client: &Client, asked: NewTrial) -> Result<Trial> {
    let bar = ProgressBar::no_length();
    let progress = |trial: &Trial| {
        bar.set_length(trial.to - trial.from);
        bar.set_position(trial.reached - trial.from);
    };
    let trial = client.trial(asked, progress).await;
    bar.finish_and_clear();
    Ok(trial?)
}

fn tally(trial: &Trial) -> String {
    let events = count(trial.to.saturating_sub(trial.from) as usize, "event");
    let failing = (trial.failures > 0).then(|| format!(" and {} failing", trial.failures));
    format!(
        "{events}, with {} matching{}",
        trial.matches,
        failing.cell()
    )
}
