//! OpenTelemetry spans, sent over OTLP/HTTP. A server that has no collector makes none.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use axum::extract::MatchedPath;
use axum::http::request::Parts;
use axum::http::{Request, Response};
use bytes::Bytes;
use opentelemetry::trace::{
    Span as _, SpanBuilder, SpanContext, SpanKind, Status, TraceContextExt, TraceFlags, TraceState,
    TracerProvider,
};
use opentelemetry::{Context, KeyValue};
use opentelemetry_http::{HttpClient, HttpError};
use opentelemetry_otlp::{Protocol, SpanExporter, WithExportConfig, WithHttpConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::trace::{Sampler, SdkTracer, SdkTracerProvider, Span};
use tokio::runtime::Handle;
use weirgate_api::TraceParent;
use weirgate_engine::queue::Job;
use weirgate_engine::{Command, Passage, Rejection, Stage};

use crate::outbound::{self, Http};
use crate::settings::Settings;

const FLUSH_FOR: Duration = Duration::from_secs(2);

pub(crate) struct Traces {
    provider: SdkTracerProvider,
    tracer: SdkTracer,
}

impl Traces {
    pub fn start(settings: &Settings) -> Result<Option<Arc<Self>>, String> {
        let Some(url) = &settings.otlp_endpoint else {
            return Ok(None);
        };
        let collector = Collector {
            http: outbound::client(),
            runtime: Handle::current(),
            is_failing: AtomicBool::new(false),
        };
        let exporter = SpanExporter::builder()
            .with_http()
            .with_protocol(Protocol::HttpBinary)
            .with_endpoint(format!("{}/v1/traces", url.trim_end_matches("/v1/traces")))
            .with_http_client(collector)
            .build()
            .map_err(|error| format!("cannot send traces; check the OTEL_ variables: {error}"))?;
        let service = std::env::var("OTEL_SERVICE_NAME").unwrap_or("weirgate".into());
        let resource = Resource::builder()
            .with_service_name(service)
            .with_attributes([
                KeyValue::new("service.version", env!("CARGO_PKG_VERSION")),
                KeyValue::new(
                    "host.name",
                    gethostname::gethostname().display().to_string(),
                ),
            ]);
        let of_roots = Sampler::TraceIdRatioBased(settings.otlp_sample);
        let provider = SdkTracerProvider::builder()
            .with_batch_exporter(exporter)
            .with_sampler(Sampler::ParentBased(Box::new(of_roots)))
            .with_resource(resource.build())
            .build();
        let tracer = provider.tracer("weirgate");
        Ok(Some(Arc::new(Self { provider, tracer })))
    }

    pub async fn flush(self: Arc<Self>) {
        let _ = tokio::task::spawn_blocking(move || self.provider.shutdown_with_timeout(FLUSH_FOR))
            .await;
    }

    fn begin(&self, span: SpanBuilder, parent: Option<TraceParent>) -> Span {
        let context = parent.map_or_else(Context::new, |TraceParent { trace, span, flags }| {
            let flags = TraceFlags::new(flags);
            let remote = SpanContext::new(trace.into(), span.into(), flags, true, TraceState::NONE);
            Context::new().with_remote_span_context(remote)
        });
        span.start_with_context(&self.tracer, &context)
    }

    /// It never waits: when the collector falls behind, spans are dropped.
    pub fn record(&self, namespace: &str, passage: Passage) {
        let time =
            |millis: i64| SystemTime::UNIX_EPOCH + Duration::from_millis(millis.unsigned_abs());
        let (name, mut attributes, failure) = match &passage.stage {
            Stage::Wait(job) => (format!("wait {}", job.queue), of_job(job), None),
            Stage::Attempt(job, error) => {
                let failure = error.as_ref().map(|error| error.code.to_string());
                (format!("attempt {}", job.queue), of_job(job), failure)
            }
            Stage::Instance(instance) => {
                let is_cancelled = instance
                    .ending
                    .as_ref()
                    .is_some_and(|end| end.cancelled.is_some());
                let attributes = vec![
                    KeyValue::new("weirgate.instance", instance.id.to_string()),
                    KeyValue::new("weirgate.process", instance.process.to_string()),
                ];
                let failure = is_cancelled.then(|| "cancelled".into());
                (
                    format!("instance {}", instance.process),
                    attributes,
                    failure,
                )
            }
        };
        attributes.push(KeyValue::new("weirgate.namespace", namespace.to_owned()));
        let span = SpanBuilder::from_name(name)
            .with_start_time(time(passage.began))
            .with_attributes(attributes);
        let mut span = self.begin(span, passage.traceparent.parse().ok());
        if let Some(code) = failure {
            fail(&mut span, code);
        }
        span.end_with_timestamp(time(passage.ended));
    }
}

/// Only the code: a message may hold users' data.
fn fail(span: &mut Span, code: String) {
    span.set_attribute(KeyValue::new("error.type", code.clone()));
    span.set_status(Status::error(code));
}

fn of_job(job: &Job) -> Vec<KeyValue> {
    let mut attributes = vec![
        KeyValue::new("messaging.system", "weirgate"),
        KeyValue::new("messaging.destination.name", job.queue.to_string()),
        KeyValue::new("messaging.message.id", job.id.to_string()),
        KeyValue::new("weirgate.attempt", i64::from(job.attempt)),
    ];
    if let Some(task) = &job.task {
        attributes.extend([
            KeyValue::new("weirgate.instance", task.step().instance().to_string()),
            KeyValue::new("weirgate.process", task.place.process.to_string()),
            KeyValue::new("weirgate.element", task.place.element.to_string()),
        ]);
    }
    attributes
}

/// Where a request stands in its sender's trace.
pub(crate) struct Origin {
    /// A header that is malformed is ignored, as W3C Trace Context says.
    parent: Option<TraceParent>,
    /// With the name of the request's span.
    traces: Option<(Arc<Traces>, String)>,
}

impl Origin {
    pub fn of(parts: &Parts, traces: Option<&Arc<Traces>>) -> Self {
        let header = parts.headers.get("traceparent");
        let name = || {
            let route = parts.extensions.get::<MatchedPath>();
            format!("{} {}", parts.method, route.map_or("", MatchedPath::as_str))
        };
        Self {
            parent: header.and_then(|value| value.to_str().ok()?.parse().ok()),
            traces: traces.map(|traces| (traces.clone(), name())),
        }
    }

    /// Puts the jobs and instances that name no trace into that of the request. The span ends when it is dropped.
    pub fn stamp(&self, commands: &mut [Command]) -> RequestSpan {
        if self.parent.is_none() && self.traces.is_none() {
            return RequestSpan(None);
        }
        let mut unnamed: Vec<_> = (commands.iter_mut().flat_map(Command::traceparents))
            .filter(|own| own.is_none())
            .collect();
        let is_wanted = self.parent.is_some() || !unnamed.is_empty();
        let span = self
            .traces
            .as_ref()
            .filter(|_| is_wanted)
            .map(|(traces, name)| {
                let span = SpanBuilder::from_name(name.clone()).with_kind(SpanKind::Server);
                traces.begin(span, self.parent)
            });
        let own = span
            .as_ref()
            .map(Span::span_context)
            .filter(|it| it.is_sampled());
        let own = own.map(|context| TraceParent {
            trace: u128::from_be_bytes(context.trace_id().to_bytes()),
            span: u64::from_be_bytes(context.span_id().to_bytes()),
            flags: context.trace_flags().to_u8(),
        });
        let parent = own.or(self.parent).map(|parent| parent.to_string());
        unnamed.iter_mut().for_each(|slot| slot.clone_from(&parent));
        RequestSpan(span)
    }
}

pub(crate) struct RequestSpan(Option<Span>);

impl RequestSpan {
    pub fn refused(&mut self, rejection: &Rejection) {
        if let Some(span) = &mut self.0 {
            fail(span, rejection.code.as_str().into());
        }
    }
}

#[derive(Debug)]
struct Collector {
    http: Http,
    /// The exporter calls from a thread of its own.
    runtime: Handle,
    is_failing: AtomicBool,
}

#[async_trait::async_trait]
impl HttpClient for Collector {
    async fn send_bytes(&self, request: Request<Bytes>) -> Result<Response<Bytes>, HttpError> {
        let http = self.http.clone();
        let answer = self
            .runtime
            .spawn(async move { outbound::fetch(&http, request).await })
            .await?;
        let problem = match &answer {
            Ok(answer) => {
                (!answer.status().is_success()).then(|| format!("it answered {}", answer.status()))
            }
            Err(cause) => Some(cause.clone()),
        };
        if let (false, Some(problem)) = (
            self.is_failing.swap(problem.is_some(), Ordering::Relaxed),
            problem,
        ) {
            tracing::warn!(
                "spans are lost until the collector at otlp.endpoint takes them: {problem}"
            );
        }
        Ok(answer?)
    }
}
