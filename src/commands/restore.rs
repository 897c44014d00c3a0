use std::io::Seek;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use serde_json::json;
use weirgate_server::backup::{Occupant, Target};

use super::backup::{Progress, Summary, check};
use crate::action::{Consent, ask};
use crate::output::{self, Output};
use crate::text::Text;

/// Make a store of either kind from a backup, with no server running; it comes up paused
#[derive(clap::Args)]
#[command(after_help = "Examples:
  weirgate restore monday.backup --store ./weirgate-data
  weirgate restore monday.backup --store postgres://weirgate@localhost/work --replace")]
pub struct Restore {
    file: PathBuf,
    /// A data folder, made if it is missing, or a postgres:// URL
    #[arg(
        long,
        value_name = "FOLDER|URL",
        env = "WEIRGATE_STORE",
        hide_env_values = true
    )]
    store: String,
    /// Destroy what Weirgate has there, once the backup is loaded beside it
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    consent: Consent,
}

impl Restore {
    pub async fn run(self, output: Output) -> Result<()> {
        let (mut file, contents) = check(&self.file)?;
        let again = "a restore reads the backup twice, so it cannot come from a pipe";
        file.rewind().context(again)?;
        let target = Target::open(&self.store)
            .await
            .context("nothing was changed")?;
        let loss = match &target.occupant {
            Occupant::Nothing => None,
            Occupant::Store(names) => Some(format!(
                "a store with the namespaces [{}]",
                names.join(", ")
            )),
            Occupant::Remains(cause) => Some(format!("what is left of a store ({cause})")),
        };
        let summary = Summary::of(&contents);
        let report = json!({"backup": summary, "replaces": loss, "dry_run": self.consent.dry_run});
        match &loss {
            Some(loss) if !self.replace => {
                bail!(
                    "nothing was changed: --store holds {loss}; choose an empty one, or add --replace"
                )
            }
            _ if self.consent.dry_run => {
                let loss = loss.as_deref().unwrap_or("nothing");
                let plan = format!("A restore would replace {loss}. Nothing was changed.");
                return output.show(&report, || summary.text().line(plan));
            }
            Some(loss) if !self.consent.yes => {
                output::note(&summary.text());
                ask(&format!("destroy {loss} and put this backup in its place"))?;
            }
            _ => {}
        }
        let (bar, now) = (
            Progress::new("Restoring"),
            Timestamp::now().as_millisecond(),
        );
        let restored = target.restore(file, &contents, now, move |part| bar.show(part));
        restored.await.context("the restore failed")?;
        let next = "Restored, and paused. Start a server, look around, and then run `weirgate resume everything`.";
        output.show(&report, || Text::line(summary.text(), next))
    }
}
