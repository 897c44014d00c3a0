//! A server whose store is not there yet: alive, not ready, and refusing with the cause.

use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::get;
use tokio::sync::watch;
use weirgate_api::{Checkup, Finding, Severity};
use weirgate_engine::Code;
use weirgate_store::StoreError;

use crate::http::Refusal;
use crate::server::StartError;

const PAUSE: Duration = Duration::from_millis(250);
/// A quicker start keeps its first callers in the listener's backlog, and refuses none.
const QUICK_START: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(crate) struct Waiting {
    cause: watch::Sender<String>,
}

impl Waiting {
    pub fn new() -> Self {
        Self {
            cause: watch::Sender::new("it has not answered yet".into()),
        }
    }

    /// Repeats a step of the start for as long as its failure may pass.
    pub async fn insist<T, F>(&self, step: impl Fn() -> F) -> Result<T, StartError>
    where
        F: Future<Output = Result<T, StartError>>,
    {
        loop {
            match step().await {
                Err(StartError::Store(StoreError::Failed(cause))) => {
                    if self.cause.send_replace(cause.clone()) != cause {
                        tracing::warn!("waiting for the store: {cause}");
                    }
                    tokio::time::sleep(PAUSE).await;
                }
                outcome => return outcome,
            }
        }
    }

    /// Runs `start`. If that is not quick, `serve` gets a router to answer with, and a signal to stop.
    pub async fn during<T>(
        &self,
        start: impl Future<Output = T>,
        serve: impl FnOnce(Router, tokio::sync::oneshot::Receiver<()>),
    ) -> T {
        let mut start = std::pin::pin!(start);
        if let Ok(started) = tokio::time::timeout(QUICK_START, &mut start).await {
            return started;
        }
        let (_stop, stopped) = tokio::sync::oneshot::channel();
        let router = Router::new()
            .route("/healthz", get(async || "ok\n"))
            .route(
                "/readyz",
                get(async || (StatusCode::SERVICE_UNAVAILABLE, "waiting for the store\n")),
            )
            .route("/api/v1/doctor", get(checkup))
            .fallback(refuse);
        serve(router.with_state(self.clone()), stopped);
        start.await
    }
}

async fn refuse(State(waiting): State<Waiting>) -> Refusal {
    let cause = waiting.cause.borrow().clone();
    let detail = format!("nothing was changed: this server waits for its store: {cause}");
    Code::Unavailable.because(detail).into()
}

async fn checkup(State(waiting): State<Waiting>) -> axum::Json<Checkup> {
    let finding = Finding {
        code: "store_awaited".into(),
        severity: Severity::Critical,
        namespace: None,
        about: "this server".into(),
        detail: "it has not reached its store since it started, and refuses every request".into(),
        evidence: vec![waiting.cause.borrow().clone()],
        remedy:
            "Start the database, or mend what the error names; the server then goes on by itself."
                .into(),
        until: None,
    };
    axum::Json(Checkup {
        findings: vec![finding],
        needs_person: true,
        namespaces: Vec::new(),
    })
}
