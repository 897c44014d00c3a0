//! `/metrics`, in the OpenMetrics text format. Each scrape asks the namespaces afresh.

use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use futures_util::future::join_all;
use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric, text};
use prometheus_client::metrics::MetricType;
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::registry::Registry;
use weirgate_api::{Alert, Duration, Forwarded, LinkType, Percentiles, Queue, Subscription};
use weirgate_engine::Question;
use weirgate_engine::alerts::MAX_ALERTS;

use crate::cluster::Roles;
use crate::hosted::Hosted;
use crate::http::Caller;

/// For each namespace. Queues appear on first use, so their number is the producers' choice.
const MAX_QUEUES: usize = 1000;
/// For each namespace: those that lag most.
const MAX_SUBSCRIPTIONS: usize = 500;
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// The series of one namespace or queue: a further label, if they are several, and the value.
type Samples = Vec<(Option<(&'static str, &'static str)>, f64)>;

struct Metric<Of> {
    name: &'static str,
    help: &'static str,
    kind: MetricType,
    samples: fn(&Of) -> Samples,
}

const fn gauge<Of>(
    name: &'static str,
    help: &'static str,
    samples: fn(&Of) -> Samples,
) -> Metric<Of> {
    Metric {
        name,
        help,
        kind: MetricType::Gauge,
        samples,
    }
}

const fn counter<Of>(
    name: &'static str,
    help: &'static str,
    samples: fn(&Of) -> Samples,
) -> Metric<Of> {
    Metric {
        name,
        help,
        kind: MetricType::Counter,
        samples,
    }
}

const OF_NAMESPACE: &[Metric<Reading>] = &[
    gauge(
        "weirgate_namespace_running",
        "1 while the namespace takes commands on this server.",
        |it| one(u8::from(it.hosted.unavailable().is_none()).into()),
    ),
    gauge(
        "weirgate_namespace_standbys",
        "How many other nodes would take over. Only the owner reports it, and only on PostgreSQL.",
        |it| known(it.standbys.map(|count| count as f64)),
    ),
    counter(
        "weirgate_forwarded_requests",
        "Requests that this node sent to the owner, or received as the owner.",
        |it| {
            let Forwarded { sent, received } = it.hosted.seat.forwarded();
            let series = |name, count| (Some(("direction", name)), count as f64);
            vec![series("sent", sent), series("received", received)]
        },
    ),
    gauge(
        "weirgate_store_wait_seconds",
        "How long the oldest call of the store has been under way.",
        |it| one(it.hosted.vitals.waiting().as_secs_f64()),
    ),
    gauge(
        "weirgate_timer_lateness_seconds",
        "How long the oldest timer or delayed job has been due.",
        |it| known(it.lateness.map(seconds)),
    ),
    gauge(
        "weirgate_queues_incomplete",
        "1 when queues of a running namespace are left out of this scrape.",
        |it| one(u8::from(it.is_incomplete).into()),
    ),
    gauge(
        "weirgate_subscriptions_incomplete",
        "1 when subscriptions of a running namespace are left out of this scrape.",
        |it| one(u8::from(it.lacks_subscriptions).into()),
    ),
];

const OF_QUEUE: &[Metric<Queue>] = &[
    gauge(
        "weirgate_queue_jobs",
        "Unfinished jobs by state.",
        |Queue { counts, .. }| {
            let states = [
                ("ready", counts.ready()),
                ("delayed", counts.delayed),
                ("blocked", counts.blocked),
                ("held", counts.held),
                ("deferred", counts.deferred),
                ("leased", counts.leased),
                ("faulted", counts.faulted),
            ];
            states
                .map(|(state, count)| (Some(("state", state)), count as f64))
                .into()
        },
    ),
    counter(
        "weirgate_queue_enqueued",
        "Jobs ever made.",
        |Queue { counts, .. }| {
            one((counts.unfinished() + counts.completed + counts.aborted + counts.moved) as f64)
        },
    ),
    counter(
        "weirgate_queue_completed",
        "Jobs ever completed.",
        |queue| one(queue.counts.completed as f64),
    ),
    counter("weirgate_queue_aborted", "Jobs ever aborted.", |queue| {
        one(queue.counts.aborted as f64)
    }),
    gauge(
        "weirgate_queue_oldest_ready_seconds",
        "How long the oldest ready job has waited.",
        |queue| one(queue.status.oldest_ready.map_or(0.0, seconds)),
    ),
    gauge(
        "weirgate_queue_wait_seconds",
        "From ready to leased, over the last one to two minutes.",
        |queue| percentiles(&queue.status.wait_time),
    ),
    gauge(
        "weirgate_queue_run_seconds",
        "From leased to a result, over the last one to two minutes.",
        |queue| percentiles(&queue.status.run_time),
    ),
    gauge(
        "weirgate_queue_breaker_open",
        "1 while the queue's breaker is open.",
        |queue| one(u8::from(queue.status.breaker.is_some()).into()),
    ),
    gauge(
        "weirgate_queue_workers",
        "Connected workers, by distinct name.",
        |queue| one(queue.status.workers.len() as f64),
    ),
];

const OF_SUBSCRIPTION: &[Metric<Subscription>] = &[
    gauge(
        "weirgate_subscription_watermark",
        "The position of the last event that it has dealt with.",
        |it| one(it.lag.watermark as f64),
    ),
    gauge(
        "weirgate_subscription_lag_events",
        "The events after its watermark.",
        |it| one(it.lag.events as f64),
    ),
    gauge(
        "weirgate_subscription_lag_seconds",
        "The age of the first event after its watermark.",
        |it| one(seconds(it.lag.time)),
    ),
    gauge(
        "weirgate_subscription_catch_up_seconds",
        "The estimated time to catch up, if there is one.",
        |it| known(it.lag.catch_up.map(seconds)),
    ),
    gauge(
        "weirgate_subscription_enabled",
        "1 unless it is disabled.",
        |it| one(u8::from(it.enabled).into()),
    ),
    gauge(
        "weirgate_subscription_last_run_matches",
        "The matches of its latest run that had any.",
        |it| known(it.last_run.map(|run| run.matches as f64)),
    ),
    gauge(
        "weirgate_subscription_cost_steps",
        "The steps that its criteria take for an event, on average.",
        |it| known(it.cost.map(|steps| steps as f64)),
    ),
    counter(
        "weirgate_subscription_matches",
        "Events that it acted on.",
        |it| one(it.matches as f64),
    ),
    counter(
        "weirgate_subscription_faults",
        "Events that gave it a fault.",
        |it| one(it.faults as f64),
    ),
];

const OF_ALERT: Metric<Alert> = gauge(
    "weirgate_alert_firing",
    "The alert's episodes that have not ended.",
    |alert| one(alert.firing.len() as f64),
);

const OF_LINK_TYPE: &[Metric<LinkType>] = &[
    counter(
        "weirgate_link_updates",
        "Updates that the type of link has passed on.",
        |kind| one(kind.updates as f64),
    ),
    counter(
        "weirgate_link_events",
        "Events of sources that the type of link has made.",
        |kind| one(kind.events as f64),
    ),
    gauge(
        "weirgate_link_pending",
        "Targets whose update has not reached all their sources.",
        |kind| one(kind.pending as f64),
    ),
];

fn one(value: f64) -> Samples {
    vec![(None, value)]
}

fn known(value: Option<f64>) -> Samples {
    value.map(one).unwrap_or_default()
}

fn seconds(duration: Duration) -> f64 {
    duration.0.as_secs_f64()
}

/// The label `quantile` is reserved for summaries.
fn percentiles(times: &Option<Percentiles>) -> Samples {
    let named = times
        .iter()
        .flat_map(|times| [("50", times.p50), ("95", times.p95), ("99", times.p99)]);
    named
        .map(|(name, time)| (Some(("percentile", name)), seconds(time)))
        .collect()
}

struct Reading {
    hosted: Arc<Hosted>,
    lateness: Option<Duration>,
    standbys: Option<usize>,
    queues: Vec<Queue>,
    link_types: Vec<LinkType>,
    alerts: Vec<Alert>,
    is_incomplete: bool,
    subscriptions: Vec<Subscription>,
    lacks_subscriptions: bool,
}

impl Reading {
    async fn take(hosted: Arc<Hosted>) -> Self {
        let (mut lateness, mut queues, mut is_incomplete) = (None, Vec::new(), false);
        let mut alerts = Vec::new();
        let (mut subscriptions, mut lacks_subscriptions) = (Vec::new(), false);
        let mut link_types = Vec::new();
        // Only the server that runs a namespace reports its work, so that a sum over servers counts each job once.
        if hosted.unavailable().is_none() {
            let (health, told, found, page) = tokio::join!(
                hosted.promptly(hosted.ask(Question::Health)),
                hosted.promptly(hosted.ask(Question::AlertsFrom(String::new(), MAX_ALERTS))),
                hosted.first_queues(MAX_QUEUES + 1),
                hosted.all_subscriptions(Default::default())
            );
            lateness = health.ok().map(|told| told.health().lateness);
            alerts = told.map(|told| told.alerts()).unwrap_or_default();
            is_incomplete = !found.as_ref().is_ok_and(|found| found.len() <= MAX_QUEUES);
            let told = hosted.promptly(hosted.ask(Question::LinkTypes)).await;
            link_types = told.map(|told| told.link_types()).unwrap_or_default();
            queues = found.unwrap_or_default();
            queues.truncate(MAX_QUEUES);
            lacks_subscriptions = !page
                .as_ref()
                .is_ok_and(|page| page.items.len() <= MAX_SUBSCRIPTIONS);
            subscriptions = page.map(|page| page.items).unwrap_or_default();
            // By whole seconds, so that the same ones are reported while none lags.
            subscriptions.sort_by_key(|it| Reverse(it.lag.time.0.as_secs()));
            subscriptions.truncate(MAX_SUBSCRIPTIONS);
        }
        let census = hosted.surroundings.cluster.census();
        let reports = census.is_shared && hosted.unavailable().is_none();
        Self {
            standbys: reports.then(|| Roles::of(&census).able(&hosted.name).saturating_sub(1)),
            hosted,
            lateness,
            link_types,
            queues,
            alerts,
            is_incomplete,
            subscriptions,
            lacks_subscriptions,
        }
    }

    fn label(&self) -> (&'static str, &str) {
        ("namespace", &self.hosted.name)
    }
}

struct Scrape(Vec<Reading>);

impl fmt::Debug for Scrape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Scrape")
    }
}

impl<Of> Metric<Of> {
    fn encode(
        &self,
        encoder: &mut DescriptorEncoder,
        subjects: &[(Vec<(&str, &str)>, &Of)],
    ) -> fmt::Result {
        let mut family = encoder.encode_descriptor(self.name, self.help, None, self.kind)?;
        for (labels, subject) in subjects {
            for (label, value) in (self.samples)(subject) {
                let labels: Vec<_> = labels.iter().copied().chain(label).collect();
                let series = family.encode_family(&labels)?;
                match self.kind {
                    MetricType::Counter => ConstCounter::new(value).encode(series)?,
                    _ => ConstGauge::new(value).encode(series)?,
                }
            }
        }
        Ok(())
    }
}

impl Collector for Scrape {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let (mut namespaces, mut queues, mut alerts) = (Vec::new(), Vec::new(), Vec::new());
        let mut subscriptions = Vec::new();
        let mut link_types = Vec::new();
        for reading in &self.0 {
            namespaces.push((vec![reading.label()], reading));
            for alert in &reading.alerts {
                alerts.push((vec![reading.label(), ("alert", &*alert.name)], alert));
            }
            for it in &reading.subscriptions {
                subscriptions.push((vec![reading.label(), ("subscription", &*it.name)], it));
            }
            for kind in &reading.link_types {
                link_types.push((vec![reading.label(), ("link", &*kind.name)], kind));
            }
            for queue in &reading.queues {
                queues.push((vec![reading.label(), ("queue", &*queue.name)], queue));
            }
        }
        for metric in OF_NAMESPACE {
            metric.encode(&mut encoder, &namespaces)?;
        }
        for metric in OF_LINK_TYPE {
            metric.encode(&mut encoder, &link_types)?;
        }
        for metric in OF_QUEUE {
            metric.encode(&mut encoder, &queues)?;
        }
        for metric in OF_SUBSCRIPTION {
            metric.encode(&mut encoder, &subscriptions)?;
        }
        OF_ALERT.encode(&mut encoder, &alerts)?;
        let (name, help) = ("weirgate_commit_seconds", "How long each commit took.");
        let mut family = encoder.encode_descriptor(name, help, None, MetricType::Histogram)?;
        for (labels, reading) in &namespaces {
            reading
                .hosted
                .vitals
                .commit_seconds
                .encode(family.encode_family(labels)?)?;
        }
        Ok(())
    }
}

pub(crate) async fn scrape(caller: Caller) -> impl IntoResponse {
    let readings = join_all(caller.namespaces().into_iter().map(Reading::take)).await;
    let (mut registry, mut body) = (Registry::default(), String::new());
    registry.register_collector(Box::new(Scrape(readings)));
    text::encode(&mut body, &registry).expect("a string takes any text");
    ([(CONTENT_TYPE, OPEN_METRICS)], body)
}
