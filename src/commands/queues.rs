use std::io::{self, IsTerminal};

use anyhow::Result;
use serde_json::Value;
use weirgate_api::{Cause, Duration, Percentiles, Queue, Reason};
use weirgate_client::Client;

use crate::action::{Action, Consent};
use crate::listing::Listing;
use crate::output::{self, Output};
use crate::signals::Signals;
use crate::text::{Row, Text, cells, fields, word};

const WATCH_INTERVAL: std::time::Duration = std::time::Duration::from_secs(1);
const CLEAR_SCREEN: &[u8] = b"\x1b[H\x1b[2J";

/// Watch queues, and change their settings
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate queues list")]
pub enum Queues {
    /// List the queues with their counts, rates, times and workers
    #[command(after_help = "Example:\n  weirgate queues list --watch")]
    List {
        /// Show it again every second, until Ctrl-C
        #[arg(long)]
        watch: bool,
        #[command(flatten)]
        listing: Listing,
    },
    /// Show a queue's settings, and how it is doing
    #[command(after_help = "Example:\n  weirgate queues show mail")]
    Show { queue: String },
    /// Change settings now; `apply` asks before it undoes that
    #[command(
        after_help = "Examples:\n  weirgate queues set mail capacity=2 rate=100/1m\n  weirgate queues set mail capacity=default"
    )]
    Set {
        queue: String,
        /// A setting as in a definition file; the value `default` removes it
        #[arg(required = true, value_name = "SETTING=VALUE", value_parser = setting)]
        settings: Vec<(String, Value)>,
    },
    /// Close a queue's breaker now, without waiting for a probe
    #[command(
        after_help = "Example:\n  weirgate queues close-breaker mail --reason 'the relay is back'"
    )]
    CloseBreaker {
        queue: String,
        /// Why, for the history
        #[arg(long)]
        reason: Option<String>,
    },
    /// Delete a queue's definition; its jobs stay
    #[command(after_help = "Example:\n  weirgate queues delete mail --yes")]
    Delete {
        queue: String,
        #[command(flatten)]
        consent: Consent,
    },
}

pub(super) fn setting(argument: &str) -> Result<(String, Value), &'static str> {
    let (name, value) = argument
        .split_once('=')
        .ok_or("write it like capacity=10")?;
    let value = match value {
        "default" => Value::Null,
        value => value.parse().unwrap_or_else(|_| value.into()),
    };
    Ok((name.into(), value))
}

impl Queues {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let page = async |paging| client.queues(&paging).await;
        match self {
            Self::List {
                watch: false,
                listing,
            } => listing.show(output, "queues", page).await,
            Self::List {
                watch: true,
                listing,
            } => {
                let watching = async {
                    loop {
                        if !output.json && io::stdout().is_terminal() {
                            output::print_bytes(CLEAR_SCREEN)?;
                        }
                        listing.clone().show(output, "queues", page).await?;
                        tokio::time::sleep(WATCH_INTERVAL).await;
                    }
                };
                let mut signals = Signals::new()?;
                tokio::select! {
                    failed = watching => failed,
                    () = signals.next() => Ok(()),
                }
            }
            Self::Show { queue } => {
                let queue = client.queue(&queue).await?;
                output.show(&queue, || describe(&queue))
            }
            Self::Set { queue, settings } => {
                let queue = client
                    .amend_queue(&queue, &settings.into_iter().collect())
                    .await?;
                output.show(&queue, || describe(&queue))
            }
            Self::CloseBreaker { queue, reason } => {
                client.close_breaker(&queue, &Reason { reason }).await?;
                let closed = client.queue(&queue).await?;
                output.show(&closed, || {
                    Text::of(format!("The breaker of queue {queue} is closed."))
                })
            }
            Self::Delete { queue, consent } => {
                let (shown, loss) = (
                    client.queue(&queue).await?,
                    "Its settings go back to the defaults. Its jobs stay.",
                );
                let delete = async |queue| client.delete_queue(queue).await;
                Action::destroy("delete", "Deleted", "queue definition", loss)
                    .on(&[&*queue], &[shown], consent, output, delete)
                    .await
            }
        }
    }
}

fn describe(queue: &Queue) -> Text {
    let Queue {
        settings,
        counts,
        status,
        ..
    } = queue;
    let spread = |times: &Option<Percentiles>| {
        times.as_ref().map(|times| {
            format!(
                "p50 {}, p95 {}, p99 {}",
                rough(times.p50),
                rough(times.p95),
                rough(times.p99)
            )
        })
    };
    let waiting = format!(
        "{} ready, {} delayed, {} behind their key, {} held, {} deferred",
        counts.ready(),
        counts.delayed,
        counts.blocked,
        counts.held,
        counts.deferred
    );
    let workers = status
        .workers
        .iter()
        .map(|name| if name.is_empty() { "(no name)" } else { name });
    let breaker = settings.breaker.map(|breaker| {
        let state = if status.breaker.is_some() {
            "open"
        } else {
            "closed"
        };
        format!(
            "{state} ({} failures within {}, a probe every {})",
            breaker.failures, breaker.within, breaker.probe
        )
    });
    let fields = fields![
        "Waiting" => waiting,
        "Aborted" => counts.aborted,
        "Moved away" => (counts.moved > 0).then_some(counts.moved),
        "Wait time" => spread(&status.wait_time),
        "Run time" => spread(&status.run_time),
        "Workers" => workers.collect::<Vec<_>>(),
        "Lease" => settings.lease,
        "Deadline" => settings.deadline,
        "Attempts" => settings.attempts,
        "Backoff" => settings.backoff,
        "Retention" => settings.retention,
        "Capacity" => settings.capacity,
        "Rate" => settings.rate.map(|rate| rate.to_string()),
        "Max depth" => settings.max_depth,
        "Order" => word(&settings.order),
        "On fault" => word(&settings.on_fault),
        "Breaker" => breaker,
        "Pushed to" => settings.push.as_ref().map(|push| &push.url),
    ];
    let reasons = status
        .reasons
        .iter()
        .map(|Cause { code, detail, .. }| format!("{code}: {detail}"));
    let text = Text::new()
        .table(std::slice::from_ref(queue))
        .line("")
        .fields(fields);
    text.lines((!status.reasons.is_empty()).then_some(""))
        .lines(reasons)
}

/// Its largest unit is enough for a table.
pub(super) fn rough(length: Duration) -> Duration {
    let unit = [86_400_000, 3_600_000, 60_000, 1000]
        .into_iter()
        .find(|unit| length.millis() >= 2 * unit)
        .unwrap_or(1);
    Duration::of(length.millis() / unit * unit)
}

impl Row for Queue {
    const HEADER: &[&str] = &[
        "QUEUE",
        "WAITING",
        "DELAYED",
        "LEASED",
        "FAULTED",
        "COMPLETED",
        "OLDEST",
        "IN/S",
        "OUT/S",
        "WAIT P95",
        "RUN P95",
        "WORKERS",
        "HELD UP BY",
    ];

    fn cells(&self) -> Vec<String> {
        let Self {
            counts: jobs,
            status,
            ..
        } = self;
        let p95 = |times: &Option<Percentiles>| times.as_ref().map(|times| rough(times.p95));
        let mut codes: Vec<_> = status.reasons.iter().map(|reason| &*reason.code).collect();
        codes.dedup();
        cells![
            self.name,
            jobs.waiting,
            jobs.delayed,
            jobs.leased,
            jobs.faulted,
            jobs.completed,
            status.oldest_ready.map(rough),
            format!("{:.1}", status.arrival_rate),
            format!("{:.1}", status.drain_rate),
            p95(&status.wait_time),
            p95(&status.run_time),
            status.workers.len() as u64,
            codes,
        ]
    }
}
