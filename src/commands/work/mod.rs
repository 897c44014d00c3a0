mod program;

use std::ffi::OsString;
use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::{Result, bail};
use serde_json::json;
use tokio::sync::mpsc;
use weirgate_api::{Duration, LeasedJob};
use weirgate_client::{Failure, Outcome, Worker};

use self::program::Program;
use crate::connection::Connection;
use crate::output::{self, Output};
use crate::signals::Signals;
use crate::text::{Cell, Text};

/// Long enough for a stopping worker to get its results through a restart of the server.
const RETRY_FOR: Duration = Duration::from_millis(30_000);

/// Work a queue's jobs with any program, run once for each job
#[derive(clap::Args)]
#[command(
    after_help = r#"The program gets the payload on standard input. Exit status 0 completes the job, with standard
output as its result. Any other status is a failed attempt, and the end of standard error is kept.
A failing program may print {"error": {"code", "message"}} or {"bpmn_error": {"code", "message"}}.

Ctrl-C or SIGTERM lets the running programs finish; a second one kills them.

Example:
  weirgate work mail --concurrency 4 -- python3 send_mail.py"#
)]
pub struct Work {
    /// A queue, or the job type of tasks in a model
    queue: String,
    /// The most programs that run at once
    #[arg(long, default_value = "1", value_name = "COUNT")]
    concurrency: NonZeroU32,
    /// How long a job is held if this worker dies [default: the queue's]
    #[arg(long, value_name = "DURATION")]
    lease: Option<Duration>,
    /// Shown on the jobs [default: HOST:PID]
    #[arg(long)]
    name: Option<String>,
    /// The program and its arguments; no shell reads them
    #[arg(last = true, required = true, value_name = "PROGRAM")]
    command: Vec<OsString>,
}

impl Work {
    pub async fn run(self, connection: &Connection, output: Output) -> Result<()> {
        let retry_for = connection.retry_for.or(Some(RETRY_FOR));
        let client = Connection {
            retry_for,
            ..connection.clone()
        }
        .client()?;
        let program = Arc::new(Program::find(self.command, &self.queue)?);
        let mut worker = Worker::new(&client, &self.queue)
            .concurrency(self.concurrency.get())
            .name(self.name.unwrap_or_else(default_name));
        if let Some(lease) = self.lease {
            worker = worker.lease(lease.0);
        }

        // A program that cannot be started is this machine's trouble, and must not use up attempts.
        let (broken, mut breakages) = mpsc::channel(1);
        let handler = move |work: weirgate_client::Work| {
            let (program, broken) = (program.clone(), broken.clone());
            async move {
                let ran = tokio::select! {
                    ran = program.run(&work.job) => ran,
                    () = work.lease_lost() => Ok(Err(Failure::Release)),
                };
                let outcome = ran.unwrap_or_else(|error| {
                    let _ = broken.try_send(error);
                    Err(Failure::Release)
                });
                // A log that cannot be written must not cost a finished job its result.
                let _ = log(output, &work.job, &outcome);
                outcome
            }
        };

        let (mut first, mut second) = (Signals::new()?, Signals::new()?);
        let mut breakage = None;
        let stop = async {
            tokio::select! {
                () = first.next() => output::note(&Text::of("Stopping after the running jobs. Signal again to kill them.")),
                error = breakages.recv() => breakage = error,
            }
        };
        let force = async {
            second.next().await;
            second.next().await;
        };
        output::note(&Text::of(format!("Working on {}.", self.queue)));
        tokio::select! {
            ended = worker.run(handler, stop) => ended?,
            () = force => bail!("the running programs were killed; their jobs come back when the leases lapse"),
        }
        breakage.map_or(Ok(()), Err)
    }
}

fn default_name() -> String {
    let system = rustix::system::uname();
    format!(
        "{}:{}",
        system.nodename().to_string_lossy(),
        std::process::id()
    )
}

fn log(output: Output, job: &LeasedJob, outcome: &Outcome) -> Result<()> {
    let (what, code, message) = match outcome {
        Ok(_) => ("done", None, ""),
        Err(Failure::Error(error)) => ("failed", error.code.as_ref(), &*error.message),
        Err(Failure::Bpmn(error)) => ("bpmn_error", Some(&error.code), &*error.message),
        Err(Failure::Release) => ("released", None, ""),
    };
    let (id, attempt, cause) = (job.id, job.attempt, message.lines().next());
    output.show(
        &json!({"id": id, "attempt": attempt, "outcome": what, "code": code, "message": cause}),
        || {
            let cause = cause.map(|cause| format!(": {cause}"));
            let line = format!(
                "job {id}, attempt {attempt}: {what} {}{}",
                code.cell(),
                cause.cell()
            );
            Text::of(line.trim_end())
        },
    )
}
