use anyhow::Result;
use weirgate_api::{Blackout, BlackoutDefinition, Period};
use weirgate_client::Client;

use crate::action::{Action, Consent};
use crate::listing::show_page;
use crate::output::Output;
use crate::text::{Row, Text, cells, fields};

/// Look at blackouts, and end one early; `apply` defines them
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate blackouts list")]
pub enum Blackouts {
    /// List the blackouts, each with its period that is on or comes next
    #[command(after_help = "Example:\n  weirgate blackouts list")]
    List,
    /// Show a blackout's settings and periods
    #[command(after_help = "Example:\n  weirgate blackouts show patch-night")]
    Show { name: String },
    /// End the period that is on now; later ones still come
    #[command(after_help = "Example:\n  weirgate blackouts end patch-night")]
    End { name: String },
    /// Delete a blackout
    #[command(after_help = "Example:\n  weirgate blackouts delete patch-night --yes")]
    Delete {
        name: String,
        #[command(flatten)]
        consent: Consent,
    },
}

impl Blackouts {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        match self {
            Self::List => show_page(output, "blackouts", &client.blackouts().await?),
            Self::Show { name } => {
                let blackout = client.blackout(&name).await?;
                output.show(&blackout, || describe(&blackout))
            }
            Self::End { name } => {
                client.end_blackout(&name).await?;
                let blackout = client.blackout(&name).await?;
                output.show(&blackout, || {
                    Text::of(format!("Ended blackout {name}."))
                        .table(std::slice::from_ref(&blackout))
                })
            }
            Self::Delete { name, consent } => {
                let found = [client.blackout(&name).await?];
                let loss = "Work that it holds resumes at once, and none of its periods comes.";
                let delete = async |name| client.delete_blackout(name).await;
                Action::destroy("delete", "Deleted", "blackout", loss)
                    .on(&[&*name], &found, consent, output, delete)
                    .await
            }
        }
    }
}

fn describe(blackout: &Blackout) -> Text {
    let settings = &blackout.settings;
    let span = |(from, to)| format!("{from} to {to}");
    let weekly = settings.weekly.as_ref();
    Text::new()
        .table(std::slice::from_ref(blackout))
        .line("")
        .fields(fields![
            "Covers" => covered(settings),
            "Once" => settings.from.as_ref().zip(settings.to.as_ref()).map(span),
            "Weekly" => weekly.map(|Period { from, to }| span((from, to))),
            "Zone" => settings.zone,
        ])
        .section("Periods", &settings.periods)
}

fn covered(settings: &BlackoutDefinition) -> Vec<String> {
    let kinds = [
        ("queue", &settings.queues),
        ("process", &settings.processes),
        ("schedule", &settings.schedules),
        ("subscription", &settings.subscriptions),
    ];
    let named: Vec<_> = kinds
        .into_iter()
        .flat_map(|(kind, names)| {
            let names = names.iter().flatten();
            names.map(move |name| format!("{kind} {name}"))
        })
        .collect();
    match named.is_empty() {
        true => vec!["the namespace".into()],
        false => named,
    }
}

impl Row for Blackout {
    const HEADER: &[&str] = &["BLACKOUT", "STATE", "FROM", "TO", "COVERS"];

    fn cells(&self) -> Vec<String> {
        let state = match self.from {
            _ if self.active => "on",
            Some(_) => "coming",
            None => "past",
        };
        cells![
            self.name,
            state,
            self.from,
            self.to,
            covered(&self.settings)
        ]
    }
}

impl Row for Period {
    const HEADER: &[&str] = &["FROM", "TO"];

    fn cells(&self) -> Vec<String> {
        cells![self.from, self.to]
    }
}
