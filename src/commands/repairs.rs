//! The repairs that `faults`, `jobs` and `instances` share.

use anyhow::Result;
use serde::Serialize;
use weirgate_api::{self as api, Fault, Id, Json};
use weirgate_client::{Client, Error, Faulted};

use crate::action::{Action, Targets, Why};
use crate::input::{self, Vars};
use crate::output::Output;
use crate::text::Row;

#[derive(clap::Args)]
pub struct Retry {
    #[command(flatten)]
    targets: Targets,
    #[command(flatten)]
    vars: Vars,
    /// The new payload of a plain job, or content of an inbox row: JSON, or @FILE
    #[arg(long, value_name = "JSON", value_parser = new_payload, conflicts_with = "vars")]
    payload: Option<Json>,
}

fn new_payload(argument: &str) -> Result<Json, String> {
    let payload = Some(input::payload(argument)?).filter(|payload| payload.text() != "null");
    payload.ok_or_else(|| "a payload cannot be changed to null".into())
}

#[derive(clap::Args)]
pub struct Skip {
    #[command(flatten)]
    targets: Targets,
    /// What the work is taken to have given: JSON, or @FILE
    #[arg(long, value_name = "JSON", value_parser = input::payload)]
    output: Option<Json>,
    /// For an exclusive gateway: the flow to take, or the element that it leads to
    #[arg(long, value_name = "ID")]
    flow: Option<String>,
    #[command(flatten)]
    why: Why,
}

#[derive(clap::Args)]
pub struct Back {
    #[command(flatten)]
    targets: Targets,
    /// The earlier step, as `instances trace` names it
    #[arg(long, value_name = "ELEMENT")]
    to: String,
    #[command(flatten)]
    vars: Vars,
    #[command(flatten)]
    why: Why,
}

/// What the ids on the command line stand for.
pub struct Repairer<'a, F> {
    pub client: &'a Client,
    pub output: Output,
    pub noun: &'static str,
    pub name: fn(Id) -> Faulted,
    pub fetch: F,
}

impl<T: Row + Serialize, F: AsyncFn(Id) -> Result<T, Error>> Repairer<'_, F> {
    pub async fn retry(
        &self,
        Retry {
            targets,
            vars,
            payload,
        }: Retry,
    ) -> Result<()> {
        let retry = api::Retry {
            variables: vars.get(),
            payload,
        };
        let act = async |id| self.client.retry((self.name)(id), &retry).await;
        Action::retry(self.noun)
            .on_ids(targets, self.output, &self.fetch, act)
            .await
    }

    pub async fn skip(
        &self,
        Skip {
            targets,
            output,
            flow,
            why,
        }: Skip,
    ) -> Result<()> {
        let skip = api::Skip {
            output,
            flow,
            reason: why.get().reason,
        };
        let act = async |id| self.client.skip((self.name)(id), &skip).await;
        let loss = "The failed work counts as completed, and is never done.";
        Action::destroy(
            "skip the failed work of",
            "Skipped the failed work of",
            self.noun,
            loss,
        )
        .on_ids(targets, self.output, &self.fetch, act)
        .await
    }

    pub async fn go_back(
        &self,
        Back {
            targets,
            to,
            vars,
            why,
        }: Back,
    ) -> Result<()> {
        let back = api::GoBack {
            to,
            variables: vars.get(),
            reason: why.get().reason,
        };
        let act = async |id| self.client.go_back((self.name)(id), &back).await;
        let loss = "The steps from there on run again, and what they did before is not undone.";
        Action::destroy("go back for", "Went back for", self.noun, loss)
            .on_ids(targets, self.output, &self.fetch, act)
            .await
    }
}

/// The commands that repair an open fault.
pub fn advice(fault: &Fault) -> Vec<String> {
    let id = fault.id;
    let (edit, back) = match fault.instance {
        Some(_) => (
            "--vars",
            Some(format!("  weirgate faults back {id} --to ELEMENT")),
        ),
        None => ("--payload", None),
    };
    let mut lines = vec![
        format!("  weirgate faults retry {id} [{edit} JSON]"),
        format!("  weirgate faults skip {id} [--output JSON]"),
    ];
    lines.extend(back);
    lines.push(format!("  weirgate faults abort {id}"));
    lines
}
