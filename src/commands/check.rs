use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;
use weirgate_api::FileProblem;

use crate::failure::Reported;
use crate::input;
use crate::output::Output;
use crate::text::{Text, count};

/// Check models and definitions with no server, and list their problems by line
#[derive(clap::Args)]
#[command(after_help = "Example:\n  weirgate check order.bpmn queues.toml")]
pub struct Check {
    /// BPMN models, and definitions in files that end in .toml; each is checked by itself
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Check {
    pub fn run(self, output: Output) -> Result<()> {
        let problems: Vec<_> = self.files.iter().flat_map(|path| problems(path)).collect();
        let (files, found) = (self.files.len(), problems.len());
        output.show(&json!({"files": files, "problems": problems}), || {
            let (files, found) = (count(files, "file"), count(found, "problem"));
            let summary = format!("Checked {files}: {found}.");
            Text::new().lines(&problems).line(summary)
        })?;
        ensure!(problems.is_empty(), Reported);
        Ok(())
    }
}

/// A file that cannot be read does not keep the others from being checked.
fn problems(path: &Path) -> Vec<FileProblem> {
    let file = path.display().to_string();
    match input::read_all(&[path.into()]) {
        Ok(files) => weirgate_server::check(&files),
        Err(error) => vec![FileProblem {
            file,
            line: 1,
            column: 1,
            message: format!("{error:#}"),
        }],
    }
}
