use anyhow::Result;
use weirgate_api::{Id, Job};
use weirgate_client::{Client, Faulted};

use super::repairs::{self, Repairer};
use crate::action::{Action, Targets, Why};
use crate::listing::Listing;
use crate::output::Output;
use crate::text::{Row, Text, cells, fields, word};
use crate::work_filter::OfJobs;

/// Look at, repair and abort jobs
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  weirgate jobs list --queue mail")]
pub enum Jobs {
    /// List jobs, newest first
    #[command(after_help = "Example:\n  weirgate jobs list --queue mail --state faulted")]
    List {
        #[command(flatten)]
        listing: Listing,
        #[command(flatten)]
        filter: Box<OfJobs>,
    },
    /// Show a job with its payload and failed attempts
    #[command(after_help = "Example:\n  weirgate jobs show 42")]
    Show { id: Id },
    /// Give faulted jobs new attempts, with any edited --payload or --vars
    #[command(after_help = "Example:\n  weirgate jobs retry 42")]
    Retry(repairs::Retry),
    /// Count faulted jobs as completed, with any --output
    #[command(after_help = "Example:\n  weirgate jobs skip 42 --output '{\"paid\": true}' --yes")]
    Skip(repairs::Skip),
    /// End faulted tasks, and go on from an earlier step
    #[command(after_help = "Example:\n  weirgate jobs back 42 --to reserve --yes")]
    Back(repairs::Back),
    /// End the delay or backoff of jobs
    #[command(after_help = "Example:\n  weirgate jobs run-now 42")]
    RunNow(Targets),
    /// Take jobs from their workers, with no attempt spent
    #[command(after_help = "Example:\n  weirgate jobs release 42 --yes")]
    Release(Targets),
    /// End jobs for good; a task of a process has its instance cancelled
    #[command(after_help = "Example:\n  weirgate jobs abort 42 43 --reason 'sent by post' --yes")]
    Abort {
        #[command(flatten)]
        targets: Targets,
        #[command(flatten)]
        why: Why,
    },
}

impl Jobs {
    pub async fn run(self, client: &Client, output: Output) -> Result<()> {
        let fetch = async |id| client.job(id).await;
        let repairer = Repairer {
            client,
            output,
            noun: "job",
            name: Faulted::Job,
            fetch,
        };
        match self {
            Self::List { filter, listing } => {
                let filter = filter.get();
                let page = async |paging| client.jobs(&filter, &paging).await;
                listing.show(output, "jobs", page).await
            }
            Self::Show { id } => {
                let job = fetch(id).await?;
                output.show(&job, || describe(&job))
            }
            Self::Retry(retry) => repairer.retry(retry).await,
            Self::Skip(skip) => repairer.skip(skip).await,
            Self::Back(back) => repairer.go_back(back).await,
            Self::RunNow(targets) => {
                let act = async |id| client.run_job_now(id).await;
                Action::harmless("make ready", "Ended the delay of", "job")
                    .on_ids(targets, output, fetch, act)
                    .await
            }
            Self::Release(targets) => {
                let loss =
                    "A worker that is still alive may go on with the job while another begins it.";
                let act = async |id| client.release_job(id).await;
                Action::destroy("release", "Released", "job", loss)
                    .on_ids(targets, output, fetch, act)
                    .await
            }
            Self::Abort { targets, why } => {
                let reason = why.get();
                let act = async |id| client.abort_job(id, &reason).await;
                Action::abort("job")
                    .on_ids(targets, output, fetch, act)
                    .await
            }
        }
    }
}

fn describe(job: &Job) -> Text {
    let task = job.task.as_ref();
    let fields = fields![
        "Job" => job.id,
        "Queue" => job.queue,
        "State" => word(&job.state),
        "Instance" => task.map(|task| format!("{} of {}, at {}", task.instance, task.process, task.element)),
        "Key" => job.key,
        "Dedupe" => job.dedupe,
        "Priority" => job.priority,
        "Attempts" => format!("{} made, {} left", job.attempt, job.attempts_left),
        "Created" => job.created,
        "Due" => job.due,
        "Ended" => job.ended,
        "Worker" => job.worker,
        "Fault" => job.fault,
        "Aborted by" => job.aborted,
        "Payload" => job.payload,
        "Output" => job.output,
    ];
    Text::new().fields(fields).attempts(&job.errors)
}

impl Row for Job {
    const HEADER: &[&str] = &[
        "JOB", "QUEUE", "STATE", "ATTEMPT", "CREATED", "INSTANCE", "PAYLOAD",
    ];

    fn cells(&self) -> Vec<String> {
        let instance = self.task.as_ref().map(|task| task.instance);
        cells![
            self.id,
            self.queue,
            word(&self.state),
            self.attempt,
            self.created,
            instance,
            self.payload
        ]
    }
}
