//! Runs the user's program for one job.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process_group};
use serde::Deserialize;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;
use weirgate_api::{BpmnError, JobError, Json, LeasedJob, Variables};
use weirgate_client::{Failure, Outcome};

use crate::input::MAX_PAYLOAD_BYTES;
use crate::output;
use crate::text::{Cell, Text};
use crate::trace_parent::VARIABLE;

/// Half of what the server keeps of a message.
const KEPT_STDERR_BYTES: usize = 8 << 10;

pub struct Program {
    path: PathBuf,
    arguments: Vec<OsString>,
    queue: String,
}

/// What a failing program may print.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Printed {
    Error(JobError),
    BpmnError(BpmnError),
}

/// Kills a program and its children when its job is given up.
struct Group(Option<Pid>);

impl Drop for Group {
    fn drop(&mut self) {
        if let Some(leader) = self.0 {
            let _ = kill_process_group(leader, Signal::KILL);
        }
    }
}

impl Program {
    pub fn find(mut command: Vec<OsString>, queue: &str) -> Result<Self> {
        let name = command.remove(0);
        let path = which::which(&name).ok().with_context(|| {
            format!(
                "cannot run {}: it is not an executable file, nor on the PATH",
                name.display()
            )
        })?;
        Ok(Self {
            path,
            arguments: command,
            queue: queue.to_owned(),
        })
    }

    /// An error means that the program could not be started.
    pub async fn run(&self, job: &LeasedJob) -> Result<Outcome> {
        let spawned = self.command(job).spawn();
        let mut child = spawned.with_context(|| format!("cannot run {}", self.path.display()))?;
        let mut group = Group(child.id().and_then(|id| Pid::from_raw(id.cast_signed())));
        let mut stdin = child.stdin.take().expect("it is piped");
        let feed = async move {
            // The program need not read it.
            let _ = stdin
                .write_all(format!("{}\n", job.payload.text()).as_bytes())
                .await;
            Ok(())
        };
        let stdout = read_result(child.stdout.take().expect("it is piped"));
        let stderr = pass_on(child.stderr.take().expect("it is piped"));
        let ended = tokio::try_join!(feed, stdout, stderr, child.wait());
        Ok(ended
            .map_err(Failure::from)
            .and_then(|((), stdout, stderr, status)| {
                group.0 = None;
                let stdout = String::from_utf8_lossy(&stdout);
                let trimmed = stdout.trim_start_matches('\u{feff}').trim();
                match status.success() {
                    true if stdout.len() > MAX_PAYLOAD_BYTES => Err(too_large()),
                    true => result(trimmed, job),
                    false => Err(failure(status, trimmed, stderr.trim_end())),
                }
            }))
    }

    fn command(&self, job: &LeasedJob) -> Command {
        let task = job.task.as_ref().and_then(|task| Json::of(task).ok());
        let mut command = Command::new(&self.path);
        command
            .args(&self.arguments)
            .env("WEIRGATE_QUEUE", &self.queue)
            .env("WEIRGATE_JOB_ID", job.id.to_string())
            .env("WEIRGATE_ATTEMPT", job.attempt.to_string())
            .env("WEIRGATE_JOB_KEY", job.key.cell().replace('\0', "\u{fffd}"))
            .env("WEIRGATE_TASK", task.cell())
            .env_remove(VARIABLE)
            .envs(job.traceparent.iter().map(|parent| (VARIABLE, parent)))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            // Ctrl-C at the terminal then reaches the worker alone.
            .process_group(0);
        command
    }
}

/// Keeps just enough to see that the output is too large, and lets the program write on.
async fn read_result(mut stdout: impl AsyncRead + Unpin) -> io::Result<Vec<u8>> {
    let mut kept = Vec::new();
    (&mut stdout)
        .take(MAX_PAYLOAD_BYTES as u64 + 1)
        .read_to_end(&mut kept)
        .await?;
    tokio::io::copy(&mut stdout, &mut tokio::io::sink()).await?;
    Ok(kept)
}

/// Copies the lines to this worker's standard error, and gives the last of them.
async fn pass_on(stderr: impl AsyncRead + Unpin) -> io::Result<String> {
    let mut stderr = BufReader::new(stderr);
    let (mut tail, mut line) = (VecDeque::new(), Vec::new());
    while (&mut stderr)
        .take(KEPT_STDERR_BYTES as u64)
        .read_until(b'\n', &mut line)
        .await?
        > 0
    {
        output::note(&Text::new().block("", &String::from_utf8_lossy(&line)));
        tail.extend(line.drain(..));
        tail.drain(..tail.len().saturating_sub(KEPT_STDERR_BYTES));
    }
    Ok(String::from_utf8_lossy(tail.make_contiguous()).into_owned())
}

fn too_large() -> Failure {
    let message = format!(
        "the program printed more than {} MiB",
        MAX_PAYLOAD_BYTES >> 20
    );
    Failure::new("RESULT_REFUSED", message)
}

/// Text that is not JSON is kept as a JSON string.
fn result(stdout: &str, job: &LeasedJob) -> Outcome {
    if stdout.is_empty() {
        return Ok(None);
    }
    if job.task.is_some()
        && let Err(error) = serde_json::from_str::<Option<Variables>>(stdout)
    {
        let message = format!(
            "for a task of a process, print a JSON object of variables or nothing, and log to standard error ({error})"
        );
        return Err(Failure::new("RESULT_REFUSED", message));
    }
    Ok(Some(stdout.parse().or_else(|_| Json::of(&stdout))?))
}

fn failure(status: ExitStatus, stdout: &str, stderr: &str) -> Failure {
    let with_stderr = |message: &str| {
        let message = &message[..message.floor_char_boundary(KEPT_STDERR_BYTES)];
        format!("{message}\n{stderr}").trim().to_owned()
    };
    let error = match serde_json::from_str(stdout) {
        Ok(Printed::BpmnError(error)) => return Failure::Bpmn(error),
        Ok(Printed::Error(error)) => error,
        Err(_) => serde_json::from_str(stdout).unwrap_or_else(|_| JobError {
            message: stdout.to_owned(),
            ..JobError::default()
        }),
    };
    let by_status = match status.code() {
        Some(code) => format!("EXIT_{code}"),
        None => format!("SIGNAL_{}", status.signal().cell()),
    };
    Failure::Error(JobError {
        code: error.code.or(Some(by_status)),
        message: with_stderr(&error.message),
        ..error
    })
}
