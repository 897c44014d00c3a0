use anyhow::{Result, bail};
use weirgate_api::{
    FaultFilter, Json, NewRecovery, RecoveryAction, RecoveryPreview, RecoveryState, Time,
};
use weirgate_client::Client;

use super::recoveries::{self, Pacing};
use crate::action::{ABORT_LOSS, Consent, Why, ask};
use crate::failure::Usage;
use crate::fault_filter::Filter;
use crate::output::{self, Output};
use crate::text::{Cell, Text, count, word};
use crate::when;

/// Retry or skip the faults that match a filter, at a pace
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  weirgate recover --code GATEWAY_TIMEOUT --rate 100/1m --at 02:00 --until 06:00"
)]
pub struct Recover {
    /// Go on even when most of what was retried fails again
    #[arg(long)]
    no_self_pause: bool,
    /// Do not retry the work, but count it as completed
    #[arg(long)]
    skip: bool,
    /// With --skip, the output of each job or step: JSON, or @FILE
    #[arg(long, value_name = "JSON", value_parser = crate::input::payload, requires = "skip")]
    output: Option<Json>,
    #[command(flatten)]
    bulk: Bulk,
}

/// Give up the faults that match a filter; steps of processes have their instances cancelled
#[derive(clap::Args)]
#[command(after_help = "Example:\n  weirgate abort --queue mail --code NO_SUCH_USER --dry-run")]
pub struct Abort {
    #[command(flatten)]
    bulk: Bulk,
}

#[derive(clap::Args)]
struct Bulk {
    /// Act on every open fault, with no filter
    #[arg(long)]
    all: bool,
    /// A name for `recoveries` and `why`
    #[arg(long)]
    name: Option<String>,
    /// Only so many faults, the oldest ones
    #[arg(long, value_name = "COUNT")]
    max: Option<u32>,
    #[command(flatten)]
    pace: Pacing,
    /// Begin then: 02:00, +2h or an RFC 3339 time
    #[arg(long, value_name = "TIME", value_parser = when::parse)]
    at: Option<Time>,
    /// End then, even if faults remain
    #[arg(long, value_name = "TIME")]
    until: Option<String>,
    /// Wait for its end. That is the default at a terminal, and without --rate and --at
    #[arg(long, conflicts_with = "no_wait")]
    wait: bool,
    /// Return once it is created
    #[arg(long)]
    no_wait: bool,
    #[command(flatten)]
    why: Why,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    filter: Filter,
}

impl Recover {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let new = NewRecovery {
            self_pause: self.no_self_pause.then_some(false),
            action: match self.skip {
                true => RecoveryAction::Skip,
                false => RecoveryAction::Retry,
            },
            output: self.output,
            ..NewRecovery::default()
        };
        self.bulk.run(new, client, output).await
    }
}

impl Abort {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let new = NewRecovery {
            action: RecoveryAction::Abort,
            ..NewRecovery::default()
        };
        self.bulk.run(new, client, output).await
    }
}

impl Bulk {
    async fn run(self, new: NewRecovery, client: &Client, output: Output) -> Result<()> {
        let until = self
            .until
            .map(|until| when::parse_end(&until, self.at))
            .transpose();
        let mut new = NewRecovery {
            filter: self.filter.get(),
            all: self.all,
            name: self.name,
            reason: self.why.get().reason,
            max: self.max,
            rate: self.pace.rate,
            batch: self.pace.batch,
            at: self.at,
            until: until.map_err(|cause| Usage(format!("--until: {cause}")))?,
            ..new
        };
        if new.filter == FaultFilter::default() && !new.all {
            bail!(Usage(
                "give a filter, such as --code or --queue; or --all for every open fault".into()
            ));
        }
        let preview = client.preview_recovery(&new).await?;
        let plan = format!(
            "{} {}",
            word(&new.action),
            count(preview.total as usize, "fault")
        );
        if self.consent.dry_run {
            return output.show(&preview, || {
                describe(&new, &preview).line(format!("Would {plan}."))
            });
        }
        if preview.total == 0 {
            return output.show(&preview, || {
                Text::of("No open fault matches, so nothing was done.")
            });
        }
        output::note(&describe(&new, &preview));
        if !self.consent.yes {
            ask(&plan)?;
            // Faults that came while the question stood were not agreed to.
            new.max = preview.total.try_into().ok();
        }
        let recovery = client.recover(&new).await?;
        let is_at_once = new.rate.is_none() && new.at.is_none();
        let is_watched = recovery.state != RecoveryState::Scheduled && recoveries::has_terminal();
        match self.wait || (!self.no_wait && (is_at_once || is_watched)) {
            true => recoveries::watch(client, recovery, output).await,
            false => recoveries::show(&recovery, output),
        }
    }
}

fn describe(new: &NewRecovery, preview: &RecoveryPreview) -> Text {
    let warnings = preview.warnings.iter();
    Text::new()
        .table(&preview.groups)
        .lines(
            new.at
                .filter(|at| at.0 > jiff::Timestamp::now())
                .map(|at| format!("It begins at {}.", at.cell())),
        )
        .lines(
            preview
                .finishes
                .map(|at| format!("The last fault has its turn at {}.", at.cell())),
        )
        .lines(warnings.map(|warning| format!("warning: {} ({})", warning.detail, warning.remedy)))
        .lines((new.action == RecoveryAction::Abort).then_some(ABORT_LOSS))
}
