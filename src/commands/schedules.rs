use anyhow::Result;
use weirgate_api::{Action as Deed, Json, Schedule, ScheduleDefinition, ScheduleRun};
use weirgate_client::Client;

use crate::action::{Action, Consent};
use crate::listing::Listing;
use crate::output::Output;
use crate::text::{Cell, Row, Text, cells, fields, word};

/// Look at schedules, and run one now; `apply` defines them
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate schedules list")]
pub enum Schedules {
    /// List the schedules with their next and last runs
    #[command(after_help = "Example:\n  weirgate schedules list --all")]
    List(Listing),
    /// Show a schedule's settings, its next runs, and its last runs, misses and failures
    #[command(after_help = "Example:\n  weirgate schedules show nightly-report")]
    Show { name: String },
    /// Run a schedule now, even if it is paused; its other runs stay as they are
    #[command(after_help = "Example:\n  weirgate schedules run nightly-report")]
    Run { name: String },
    /// Delete a schedule
    #[command(after_help = "Example:\n  weirgate schedules delete nightly-report --yes")]
    Delete {
        name: String,
        #[command(flatten)]
        consent: Consent,
    },
}

impl Schedules {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        match self {
            Self::List(listing) => {
                let fetch = async |paging| client.schedules(&paging).await;
                listing.show(output, "schedules", fetch).await
            }
            Self::Show { name } => {
                let schedule = client.schedule(&name).await?;
                output.show(&schedule, || describe(&schedule))
            }
            Self::Run { name } => {
                let made = client.run_schedule(&name).await?;
                output.show(&made, || match made.ids[..] {
                    [] => Text::of("No open fault matches, so nothing was done."),
                    _ => Text::new().lines(&made.ids),
                })
            }
            Self::Delete { name, consent } => {
                let found = [client.schedule(&name).await?];
                let loss = "Its record of runs goes with it. The work that it has made stays.";
                let delete = async |name| client.delete_schedule(name).await;
                Action::destroy("delete", "Deleted", "schedule", loss)
                    .on(&[&*name], &found, consent, output, delete)
                    .await
            }
        }
    }
}

fn describe(schedule: &Schedule) -> Text {
    let (settings, counts) = (&schedule.settings, schedule.counts);
    let mut slots = format!(
        "{} fired, {} failed, {} missed, {} overlapped",
        counts.fired, counts.failed, counts.missed, counts.overlapped
    );
    if settings.action.recover.is_some() {
        slots += &format!(", {} empty", counts.empty);
    }
    let text = Text::new()
        .fields(fields![
            "Schedule" => schedule.name,
            "When" => when(settings),
            "From" => settings.from,
            "To" => settings.to,
            "Action" => Json::of(&settings.action).ok(),
            "Missed" => word(&settings.missed.unwrap_or_default()),
            "Overlap" => word(&settings.overlap()),
            "Next" => schedule.next,
            "Runs" => slots,
        ])
        .section("Last runs", &schedule.last);
    let reasons = schedule.reasons.iter();
    let reasons = reasons.filter(|cause| cause.code != "not_due");
    reasons.fold(text, |text, cause| {
        let remedy = format!("  {}", cause.remedy);
        text.line("").line(&cause.detail).line(remedy)
    })
}

fn when(settings: &ScheduleDefinition) -> String {
    let rule = match (settings.every, &settings.at, settings.after_start) {
        (.., Some(delay)) => format!("{delay} after start-up"),
        (Some(every), ..) => format!("every {every}"),
        (_, Some(at), _) => format!("at {}", at.as_slice().join(", ")),
        _ => settings.cron.cell(),
    };
    match &settings.zone {
        Some(zone) => format!("{rule} ({zone})"),
        None => rule,
    }
}

fn deed(action: &Deed) -> Option<String> {
    let verbs = [
        ("enqueue", &action.enqueue),
        ("start", &action.start),
        ("message", &action.message),
        ("publish", &action.publish),
        ("notify", &action.notify),
        ("recover", &action.recover),
    ];
    let named = |(verb, target): (_, &Option<String>)| Some(format!("{verb} {}", target.as_ref()?));
    verbs.into_iter().find_map(named)
}

impl Row for Schedule {
    const HEADER: &[&str] = &["SCHEDULE", "WHEN", "ACTION", "NEXT", "LAST", "STATE"];

    fn cells(&self) -> Vec<String> {
        let last = self.last.first();
        let codes = self.reasons.iter().map(|cause| &*cause.code);
        let states: Vec<_> = codes.filter(|code| *code != "not_due").collect();
        cells![
            self.name,
            when(&self.settings),
            deed(&self.settings.action),
            self.next.first(),
            last.map(|run| format!("{} {}", run.last_slot.cell(), word(&run.outcome))),
            if states.is_empty() {
                vec!["active"]
            } else {
                states
            }
        ]
    }
}

impl Row for ScheduleRun {
    const HEADER: &[&str] = &["SLOT", "OUTCOME", "AT", "ID", "NOTE"];

    fn cells(&self) -> Vec<String> {
        let (slots, last) = (self.slots, self.last_slot.cell());
        let several = (slots > 1).then(|| format!("{slots} slots, up to {last}"));
        let by = self.by.as_ref().map(|by| format!("run by {by}"));
        let note = several.or(by).or(self.error.clone());
        cells![self.slot, word(&self.outcome), self.at, self.id, note]
    }
}
