use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use futures_util::future::{ready, try_join_all};
use serde::Serialize;
use tokio::sync::watch;
use weirgate_api::{
    self as api, ApplyOptions, Enqueue, InstanceState, Json, NewJob, Start, Variables,
};
use weirgate_client::{Client, Worker};

use crate::connection::Connection;
use crate::output::Output;
use crate::text::{Text, fields, word};

const BATCH: u32 = 500;
const WORKER_SLOTS: u32 = 1_000;
const MODEL: &[u8] = include_bytes!("bench.bpmn");

/// Measure a running server, in the namespace `bench` unless --namespace names another
#[derive(clap::Args)]
#[command(
    after_help = "The finished jobs and instances stay in that namespace.\n\n\
    Examples:\n  weirgate bench\n  weirgate bench processes --count 1000 --concurrency 1"
)]
pub struct Bench {
    #[arg(value_enum, default_value_t = Workload::Batches)]
    workload: Workload,
    /// How many jobs or instances
    #[arg(long, default_value = "20000")]
    count: NonZeroU32,
    /// How many callers put work in at once, each awaiting its answer [default: 1 for batches, else 64]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    concurrency: Option<u32>,
    /// The length of the text in each payload
    #[arg(long, default_value_t = 200, value_name = "BYTES", value_parser = clap::value_parser!(u32).range(..=50_000))]
    size: u32,
    /// Give up after this long
    #[arg(long, default_value = "5m", value_name = "DURATION")]
    timeout: api::Duration,
}

#[derive(Clone, Copy, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
enum Workload {
    /// Enqueue jobs 500 to a call, while a worker completes them
    Batches,
    /// Enqueue jobs one to a call, while a worker completes them
    Singles,
    /// Start instances of a three-task process, each call awaiting the end of its instance
    Processes,
}

#[derive(Serialize)]
struct Report {
    workload: Workload,
    count: u32,
    concurrency: u32,
    /// From the first call until the server counts the last job as completed.
    seconds: f64,
    per_second: f64,
    call_p50_ms: f64,
    call_p99_ms: f64,
}

impl Bench {
    pub async fn run(self, connection: &Connection, output: Output) -> Result<()> {
        let namespace = connection.namespace.as_deref().unwrap_or("bench");
        let client = Connection {
            namespace: Some(namespace.into()),
            ..connection.clone()
        }
        .client()?;
        client.create_namespace(namespace).await?;
        if self.workload == Workload::Processes {
            client
                .apply(
                    &[("bench.bpmn".into(), MODEL.into())],
                    &ApplyOptions::default(),
                )
                .await?;
        }
        let queue = format!("bench-{:08x}", fastrand::u32(..));
        let (count_job, handled) = watch::channel(0);
        let handler = move |_| {
            count_job.send_modify(|handled| *handled += 1);
            ready(Ok(None))
        };
        let mut measured = None;
        let measure = async {
            measured = tokio::time::timeout(self.timeout.0, self.measure(&client, &queue, handled))
                .await
                .ok();
        };
        Worker::new(&client, &queue)
            .concurrency(WORKER_SLOTS)
            .run(handler, measure)
            .await?;
        let report = measured.with_context(|| {
            format!(
                "the run did not end within {}; lower --count or raise --timeout",
                self.timeout
            )
        })??;
        output.show(&report, || {
            Text::new().fields(fields![
                "Workload" => word(&report.workload),
                "Completed" => format!("{} in {:.2} s", report.count, report.seconds),
                "Rate" => format!("{:.0} a second", report.per_second),
                "Callers" => report.concurrency,
                "One call" => format!("{:.2} ms median, {:.2} ms at the 99th percentile", report.call_p50_ms, report.call_p99_ms),
            ])
        })
    }

    async fn measure(
        &self,
        client: &Client,
        queue: &str,
        mut handled: watch::Receiver<u64>,
    ) -> Result<Report> {
        let count = self.count.get();
        let (per_call, callers, jobs_each) = match self.workload {
            Workload::Batches => (BATCH, 1, 1),
            Workload::Singles => (1, 64, 1),
            Workload::Processes => (1, 64, 3),
        };
        let concurrency = self.concurrency.unwrap_or(callers);
        let payload = Json::of(&"x".repeat(self.size as usize))?;
        let left = AtomicU32::new(count);
        let take = |left: u32| (left > 0).then(|| left.saturating_sub(per_call));
        let caller = async || {
            let mut times = Vec::new();
            while let Ok(left) = left.try_update(Ordering::Relaxed, Ordering::Relaxed, take) {
                let called = Instant::now();
                self.call(client, queue, &payload, left.min(per_call))
                    .await?;
                times.push(called.elapsed());
            }
            anyhow::Ok(times)
        };

        let began = Instant::now();
        let mut times: Vec<Duration> = try_join_all((0..concurrency).map(|_| caller()))
            .await?
            .concat();
        let jobs = u64::from(count) * jobs_each;
        handled.wait_for(|&handled| handled >= jobs).await?;
        while client.queue(queue).await?.counts.completed < jobs {}
        let seconds = began.elapsed().as_secs_f64();

        times.sort();
        let percentile = |percent: usize| times[times.len() * percent / 100].as_secs_f64() * 1e3;
        Ok(Report {
            workload: self.workload,
            count,
            concurrency,
            seconds,
            per_second: f64::from(count) / seconds,
            call_p50_ms: percentile(50),
            call_p99_ms: percentile(99),
        })
    }

    async fn call(&self, client: &Client, queue: &str, payload: &Json, items: u32) -> Result<()> {
        let job = NewJob {
            payload: payload.clone(),
            ..NewJob::default()
        };
        match self.workload {
            Workload::Batches => {
                client
                    .enqueue_batch(
                        queue,
                        &Enqueue {
                            jobs: vec![job; items as usize],
                        },
                    )
                    .await?;
            }
            Workload::Singles => {
                client.enqueue(queue, &job).await?;
            }
            Workload::Processes => {
                let variables = [
                    ("queue".into(), Json::of(&queue)?),
                    ("text".into(), job.payload),
                ];
                let start = Start {
                    variables: Variables(variables.into()),
                    wait: Some(api::Duration::from_millis(60_000)),
                    ..Start::default()
                };
                let started = client.start_process("bench", &start).await?;
                let completed = started.state == Some(InstanceState::Completed);
                anyhow::ensure!(
                    completed,
                    "instance {} did not complete within a minute",
                    started.id
                );
            }
        }
        Ok(())
    }
}
