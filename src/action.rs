//! Commands that change named items: look them up, show them, ask, then act.

use std::fmt::Display;
use std::io::{self, IsTerminal};

use anyhow::{Result, bail};
use serde::Serialize;
use serde_json::json;
use weirgate_api::{Id, Reason};
use weirgate_client::Error;

use crate::failure::{Reported, Usage};
use crate::output::{self, Output};
use crate::text::{Row, Text, count};

pub const ABORT_LOSS: &str =
    "This cannot be undone, and work that belongs to a process has its whole instance cancelled.";

#[derive(clap::Args)]
pub struct Consent {
    /// Show what this would touch, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Do not ask
    #[arg(short, long)]
    pub yes: bool,
}

#[derive(clap::Args)]
pub struct Targets {
    /// One id or several
    #[arg(required = true, value_name = "ID")]
    ids: Vec<Id>,
    #[command(flatten)]
    consent: Consent,
}

#[derive(clap::Args)]
pub struct Why {
    /// Why; it is kept with the work
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
}

impl Why {
    pub fn get(self) -> Reason {
        Reason {
            reason: self.reason,
        }
    }
}

pub struct Action {
    verb: &'static str,
    past: &'static str,
    noun: &'static str,
    /// What is lost. An action that loses nothing asks only when it has several targets.
    loss: Option<&'static str>,
}

#[derive(Serialize)]
struct Planned<'a, T> {
    dry_run: bool,
    items: &'a [T],
}

#[derive(Serialize)]
struct Refusal {
    id: String,
    detail: String,
}

impl Action {
    pub fn retry(noun: &'static str) -> Self {
        Self::harmless("retry", "Retried", noun)
    }

    pub fn harmless(verb: &'static str, past: &'static str, noun: &'static str) -> Self {
        Self {
            verb,
            past,
            noun,
            loss: None,
        }
    }

    pub fn abort(noun: &'static str) -> Self {
        Self::destroy("abort", "Aborted", noun, ABORT_LOSS)
    }

    pub fn destroy(
        verb: &'static str,
        past: &'static str,
        noun: &'static str,
        loss: &'static str,
    ) -> Self {
        Self {
            verb,
            past,
            noun,
            loss: Some(loss),
        }
    }

    /// An unknown id stops it before anything has changed.
    pub async fn on_ids<T: Row + Serialize>(
        self,
        Targets { mut ids, consent }: Targets,
        output: Output,
        fetch: impl AsyncFn(Id) -> Result<T, Error>,
        act: impl AsyncFn(Id) -> Result<(), Error>,
    ) -> Result<()> {
        ids.sort();
        ids.dedup();
        let mut items = Vec::new();
        for &id in &ids {
            items.push(fetch(id).await?);
        }
        self.on(&ids, &items, consent, output, act).await
    }

    pub async fn on<K: Display + Copy, T: Row + Serialize>(
        self,
        keys: &[K],
        items: &[T],
        consent: Consent,
        output: Output,
        act: impl AsyncFn(K) -> Result<(), Error>,
    ) -> Result<()> {
        let Self {
            verb,
            past,
            noun,
            loss,
        } = self;
        let plan = format!("{verb} {}", count(items.len(), noun));
        let preview = || Text::new().table(items).lines(loss);
        if consent.dry_run {
            let planned = Planned {
                dry_run: true,
                items,
            };
            return output.show(&planned, || preview().line(format!("Would {plan}.")));
        }
        if !consent.yes && (loss.is_some() || items.len() > 1) {
            output::note(&preview());
            ask(&plan)?;
        }
        let (mut done, mut failed, mut outage) = (Vec::new(), Vec::new(), false);
        for &key in keys {
            let id = key.to_string();
            if outage {
                failed.push(Refusal {
                    id,
                    detail: "not tried".into(),
                });
            } else if let Err(error) = act(key).await {
                outage = error.is_transient();
                failed.push(Refusal {
                    id,
                    detail: error.to_string(),
                });
            } else {
                done.push(id);
            }
        }
        output.show(&json!({"done": done, "failed": failed}), || {
            Text::new().lines(done.iter().map(|id| format!("{past} {noun} {id}.")))
        })?;
        for Refusal { id, detail } in &failed {
            output::note(&Text::of(format!(
                "error: cannot {verb} {noun} {id}: {detail}"
            )));
        }
        if failed.is_empty() {
            Ok(())
        } else {
            bail!(Reported)
        }
    }
}

pub fn ask(plan: &str) -> Result<()> {
    if !io::stdin().is_terminal() {
        bail!(Usage(format!(
            "nothing was changed, since there is no terminal to ask on; add --yes to {plan}"
        )));
    }
    output::note(&Text::of(format!("Type yes to {plan}:")));
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => bail!("nothing was changed"),
    }
}
