use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use weirgate_api::{
    Paging, Rate, Recovery, RecoveryBatch, RecoveryFilter, RecoveryItem, RecoveryPace,
    RecoveryState,
};
use weirgate_client::Client;

use crate::action::Why;
use crate::failure::Reported;
use crate::fault_filter::flags;
use crate::listing::{Listing, one_of};
use crate::output::{self, Output};
use crate::text::{Cell, Row, Text, cells, fields, word};

const LOOK_EVERY: Duration = Duration::from_millis(200);
const STATES: &[&str] = &["scheduled", "running", "paused", "finished", "cancelled"];

/// Follow and steer what `recover` and `abort` began; each verb takes an id or a name
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate recoveries list")]
pub enum Recoveries {
    /// List recoveries, newest first
    #[command(after_help = "Example:\n  weirgate recoveries list --state paused")]
    List {
        /// Only those in this state
        #[arg(long, value_parser = one_of::<RecoveryState>(STATES))]
        state: Option<RecoveryState>,
        #[command(flatten)]
        listing: Listing,
    },
    /// Show a recovery's counts and settings
    #[command(after_help = "Example:\n  weirgate recoveries show payments")]
    Show { recovery: String },
    /// Show its progress until it ends or is paused; the exit status is 1 if faults remain
    #[command(after_help = "Example:\n  weirgate recoveries watch payments")]
    Watch { recovery: String },
    /// List its batches with their outcomes
    #[command(after_help = "Example:\n  weirgate recoveries batches payments")]
    Batches {
        recovery: String,
        #[command(flatten)]
        listing: Listing,
    },
    /// List its faults with their outcomes; --cursor takes a position
    #[command(after_help = "Example:\n  weirgate recoveries items payments")]
    Items {
        recovery: String,
        #[command(flatten)]
        listing: Listing,
    },
    /// Pause it
    #[command(
        after_help = "Example:\n  weirgate recoveries pause payments --reason 'the gateway is slow'"
    )]
    Pause {
        recovery: String,
        #[command(flatten)]
        why: Why,
    },
    /// Let it go on
    #[command(after_help = "Example:\n  weirgate recoveries resume payments")]
    Resume { recovery: String },
    /// Give it another pace
    #[command(after_help = "Example:\n  weirgate recoveries pace payments --rate 500/1m")]
    Pace {
        recovery: String,
        #[command(flatten)]
        pace: Pacing,
        /// As fast as it goes
        #[arg(long, conflicts_with = "rate", required_unless_present = "rate")]
        unpaced: bool,
    },
    /// End it; the faults that remain stay open
    #[command(after_help = "Example:\n  weirgate recoveries cancel payments")]
    Cancel {
        recovery: String,
        #[command(flatten)]
        why: Why,
    },
}

#[derive(clap::Args)]
pub struct Pacing {
    /// Such as 5/1m; spread evenly, unless --batch is given
    #[arg(long)]
    pub rate: Option<Rate>,
    /// So many at once, with the pauses that keep to --rate
    #[arg(long, value_name = "COUNT", requires = "rate")]
    pub batch: Option<u32>,
}

impl Recoveries {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let recovery = match self {
            Self::List { state, listing } => {
                let page = async |Paging { limit, cursor }| {
                    client
                        .recoveries(&RecoveryFilter {
                            state,
                            limit,
                            cursor,
                        })
                        .await
                };
                return listing.show(output, "recoveries", page).await;
            }
            Self::Batches { recovery, listing } => {
                let page = async |paging| client.recovery_batches(&recovery, &paging).await;
                return listing.show(output, "batches yet", page).await;
            }
            Self::Items { recovery, listing } => {
                let page = async |paging| client.recovery_items(&recovery, &paging).await;
                return listing.show(output, "items", page).await;
            }
            Self::Watch { recovery } => {
                return watch(client, client.recovery(&recovery).await?, output).await;
            }
            Self::Show { recovery } => client.recovery(&recovery).await?,
            Self::Pause { recovery, why } => client.pause_recovery(&recovery, &why.get()).await?,
            Self::Resume { recovery } => client.resume_recovery(&recovery).await?,
            Self::Pace {
                recovery,
                pace: Pacing { rate, batch },
                ..
            } => {
                client
                    .pace_recovery(&recovery, &RecoveryPace { rate, batch })
                    .await?
            }
            Self::Cancel { recovery, why } => client.cancel_recovery(&recovery, &why.get()).await?,
        };
        show(&recovery, output)
    }
}

pub fn has_terminal() -> bool {
    io::stderr().is_terminal()
}

pub async fn watch(client: &Client, mut recovery: Recovery, output: Output) -> Result<()> {
    let id = recovery.id.to_string();
    if has_terminal() {
        output::note(&Text::of(format!(
            "Recovery {id} goes on if you press Ctrl-C."
        )));
    }
    let style = ProgressStyle::with_template("{bar:30} {human_pos}/{human_len} {wide_msg}")?;
    let bar = ProgressBar::new(recovery.total).with_style(style);
    while matches!(
        recovery.state,
        RecoveryState::Scheduled | RecoveryState::Running
    ) {
        bar.set_position(recovery.done + recovery.skipped);
        let finishes = recovery
            .finishes
            .map(|at| format!(", ends at {}", at.cell()));
        let progress = format!("{} failed again{}", recovery.failed_again, finishes.cell());
        let message = Text::of(recovery.note.take().unwrap_or(progress));
        bar.set_message(
            String::from_utf8_lossy(message.as_bytes())
                .trim_end()
                .to_owned(),
        );
        tokio::time::sleep(LOOK_EVERY).await;
        recovery = client.recovery(&id).await?;
    }
    bar.finish_and_clear();
    show(&recovery, output)?;
    if recovery.remaining > 0 {
        bail!(Reported);
    }
    Ok(())
}

pub fn show(recovery: &Recovery, output: Output) -> Result<()> {
    output.show(recovery, || {
        Text::new().fields(fields![
            "Recovery" => recovery.id,
            "Name" => recovery.name,
            "State" => word(&recovery.state),
            "Note" => recovery.note,
            "Action" => word(&recovery.action),
            "Filter" => flags(&recovery.filter),
            "Total" => recovery.total,
            "Done" => recovery.done,
            "Skipped" => recovery.skipped,
            "Remaining" => recovery.remaining,
            "Failed again" => recovery.failed_again,
            "Rate" => recovery.rate,
            "Batch" => recovery.batch,
            "By" => recovery.by,
            "Reason" => recovery.reason,
            "Begins" => recovery.at,
            "Until" => recovery.until,
            "Finishes" => recovery.finishes,
            "Ended" => recovery.ended,
        ])
    })
}

impl Row for Recovery {
    const HEADER: &[&str] = &[
        "RECOVERY",
        "NAME",
        "STATE",
        "ACTION",
        "TOTAL",
        "DONE",
        "SKIPPED",
        "REMAINING",
        "FAILED AGAIN",
        "RATE",
    ];

    fn cells(&self) -> Vec<String> {
        cells![
            self.id,
            self.name,
            word(&self.state),
            word(&self.action),
            self.total,
            self.done,
            self.skipped,
            self.remaining,
            self.failed_again,
            self.rate
        ]
    }
}

impl Row for RecoveryBatch {
    const HEADER: &[&str] = &[
        "BATCH",
        "AT",
        "FIRST POSITION",
        "DONE",
        "SKIPPED",
        "FAILED AGAIN",
    ];

    fn cells(&self) -> Vec<String> {
        cells![
            self.number,
            self.at,
            self.position,
            self.done,
            self.skipped,
            self.failed_again
        ]
    }
}

impl Row for RecoveryItem {
    const HEADER: &[&str] = &["POSITION", "FAULT", "OUTCOME"];

    fn cells(&self) -> Vec<String> {
        cells![self.position, self.fault, word(&self.outcome)]
    }
}
