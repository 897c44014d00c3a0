//! A server whose store is not there yet: alive, not ready, and refusing with the cause.

use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::get;
use tokio::sync::watch;
use weirgate_api::{Checkup, Finding, Severity};
use weirgate_engine::Code;
use weirgate_store::StoreError;

use crate::access::hash;
use crate::http::Refusal;
use crate::http::credentials::presented_secret;
use crate::server::StartError;
use crate::settings::Settings;

const PAUSE: Duration = Duration::from_millis(250);
/// A quicker start keeps its first callers in the listener's backlog, and refuses none.
const QUICK_START: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(crate) struct Waiting {
    cause: watch::Sender<String>,
    is_on_loopback: bool,
    /// The only token that can be checked without the store.
    admin: Option<[u8; 32]>,
}

impl Waiting {
    pub fn new(settings: &Settings) -> Self {
        Self {
            is_on_loopback: settings.listen.ip().is_loopback(),
            admin: settings.admin_token.as_deref().map(hash),
            cause: watch::Sender::new("it has not answered yet".into()),
        }
    }

    /// The cause may name the database's host and user, which are not for strangers.
    fn cause_for(&self, headers: &HeaderMap) -> String {
        let is_admin = presented_secret(headers).is_some_and(|it| Some(hash(&it)) == self.admin);
        match self.is_on_loopback || is_admin {
            true => self.cause.borrow().clone(),
            false => "its log gives the cause".into(),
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

async fn refuse(State(waiting): State<Waiting>, headers: HeaderMap) -> Refusal {
    let cause = waiting.cause_for(&headers);
    let detail = format!("nothing was changed: this server waits for its store: {cause}");
    Code::Unavailable.because(detail).into()
}

async fn checkup(State(waiting): State<Waiting>, headers: HeaderMap) -> axum::Json<Checkup> {
    let finding = Finding {
        code: "store_awaited".into(),
        severity: Severity::Critical,
        namespace: None,
        about: "this server".into(),
        detail: "it has not reached its store since it started, and refuses every request".into(),
        evidence: vec![waiting.cause_for(&headers)],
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn beyond_loopback_only_the_admin_learns_the_cause() {
        let mut settings = Settings::default();
        (settings.listen, settings.admin_token) =
            ("0.0.0.0:0".parse().unwrap(), Some("right".into()));
        let waiting = Waiting::new(&settings);
        for (shown, cause) in [
            ("Bearer right", "not answered"),
            ("Bearer wrong", "its log"),
            ("", "its log"),
        ] {
            let headers =
                HeaderMap::from_iter([(axum::http::header::AUTHORIZATION, shown.parse().unwrap())]);
            assert!(waiting.cause_for(&headers).contains(cause), "{shown}");
        }
    }
}
