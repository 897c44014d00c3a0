//! How a command that did not succeed ends.

use std::process::ExitCode;

use serde_json::json;
use weirgate_api::Problem;
use weirgate_server::SettingProblem;

use crate::output::{self, Output};
use crate::text::{Text, count};

/// The command was called wrongly: exit status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

/// The command's output already says what is wrong: exit status 1.
#[derive(Debug, thiserror::Error)]
#[error("problems were found")]
pub struct Reported;

/// Exit status 2 if a flag is at fault, and otherwise 1.
#[derive(Debug, thiserror::Error)]
#[error("{}", .problems.iter().map(|problem| format!("{}: {}", problem.cause, problem.way_out)).collect::<Vec<_>>().join("\n"))]
pub struct BadSettings {
    pub problems: Vec<SettingProblem>,
    pub is_usage: bool,
}

impl BadSettings {
    fn text(&self) -> Text {
        Text::new().lines(self.problems.iter().flat_map(|problem| {
            [
                format!("error: {}", problem.cause),
                format!("  help: {}", problem.way_out),
            ]
        }))
    }
}

pub fn report(error: &anyhow::Error, output: Output) -> ExitCode {
    if error.is::<Reported>() {
        return ExitCode::FAILURE;
    }
    let problem = error
        .downcast_ref()
        .and_then(weirgate_client::Error::problem);
    let problems = problem.map_or(&[][..], |problem| &problem.problems);
    let detail = format!("{error:#}");
    let settings = error.downcast_ref::<BadSettings>();
    let mut text = match problems.len() {
        0 => settings.map_or_else(|| Text::of(format!("error: {detail}")), BadSettings::text),
        // The detail would only repeat them.
        found => Text::new().lines(problems).line(format!(
            "error: the files have {}, so none of them was used",
            count(found, "problem")
        )),
    };
    if let Some(help) = problem.and_then(help) {
        text = text.line(format!("  help: {help}"));
    }
    output::note(&text);
    let code = problem.map(|problem| &problem.code);
    let error_json = json!({"error": {"code": code, "detail": detail, "problems": problems}});
    // The error is already on standard error, should this fail too.
    let _ = output.show(&error_json, Text::new);
    let is_usage = error.is::<Usage>() || settings.is_some_and(|settings| settings.is_usage);
    ExitCode::from(if is_usage { 2 } else { 1 })
}

/// The next step, where it is particular to the command line.
fn help(problem: &Problem) -> Option<&'static str> {
    match problem.code.as_str() {
        "UNAUTHENTICATED" => Some(
            "pass --token or set WEIRGATE_TOKEN; the admin token is found by itself only \
             for the user who started a server on this machine",
        ),
        _ if problem.retryable => Some("try again, or keep trying for longer with --retry-for 1m"),
        _ => None,
    }
}
