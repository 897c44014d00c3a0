//! One signed POST.

use std::error::Error;
use std::sync::LazyLock;
use std::time::Duration;

use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, USER_AGENT};
use axum::http::response::Parts;
use axum::http::{Request, Uri};
use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use weirgate_api::{JobError, Json};

use super::{Letter, Secret, failure};
use crate::outbound::{Http, client, root_cause};

const MAX_ANSWER_BYTES: usize = 1 << 20;
/// How much of a refusal's body its message quotes.
const QUOTED_BYTES: usize = 2048;
const MAX_RETRY_AFTER_SECONDS: u64 = 3600;
const NOT_IN_HEADERS: &AsciiSet = &CONTROLS.add(b' ').add(b'%');

pub(super) struct Webhooks {
    /// Reading the system's certificates takes time that most servers need not spend.
    http: LazyLock<Http>,
    secrets: Vec<Secret>,
}

/// The start of a 2xx answer, or all of it.
pub(super) struct Accepted(Vec<u8>);

impl Webhooks {
    pub fn new(secrets: Vec<Secret>) -> Self {
        Self {
            http: LazyLock::new(client),
            secrets,
        }
    }

    pub async fn post(
        &self,
        url: &str,
        timeout: Duration,
        letter: &Letter,
    ) -> Result<Accepted, JobError> {
        let server = server_of(url);
        let exchange = async {
            let answer = self.http.request(self.request(url, letter)).await;
            let (head, mut body) = answer
                .map_err(|error| unanswered(&server, &error))?
                .into_parts();
            let (mut bytes, limit) = (
                Vec::new(),
                if head.status.is_success() {
                    MAX_ANSWER_BYTES
                } else {
                    QUOTED_BYTES
                },
            );
            while bytes.len() <= limit
                && let Some(frame) = body.frame().await
            {
                let frame = frame.map_err(|error| broken(&server, &error))?;
                bytes.extend_from_slice(&frame.into_data().unwrap_or_default());
            }
            match head.status.is_success() {
                true => Ok(Accepted(bytes)),
                false => Err(refused(&server, &head, &bytes)),
            }
        };
        tokio::time::timeout(timeout, exchange)
            .await
            .unwrap_or_else(|_| {
                let timeout = weirgate_api::Duration(timeout);
                Err(failure(
                    "HTTP_TIMEOUT",
                    format!("{server} gave no whole answer within {timeout}"),
                ))
            })
    }

    fn request(&self, url: &str, letter: &Letter) -> Request<Full<Bytes>> {
        let body = Bytes::copy_from_slice(letter.payload.text().as_bytes());
        let now = jiff::Timestamp::now().as_second();
        let signatures: Vec<_> = self
            .secrets
            .iter()
            .map(|secret| secret.sign(&letter.id, now, &body))
            .collect();
        let mut request = Request::post(url)
            .header(CONTENT_TYPE, "application/json")
            .header(USER_AGENT, concat!("weirgate/", env!("CARGO_PKG_VERSION")))
            .header("idempotency-key", &letter.id)
            .header("webhook-id", &letter.id)
            .header("webhook-timestamp", now)
            .header("webhook-signature", signatures.join(" "));
        for (name, value) in &letter.about {
            request = request.header(
                *name,
                utf8_percent_encode(value, NOT_IN_HEADERS).to_string(),
            );
        }
        request
            .body(Full::new(body))
            .expect("every header is plain ASCII")
    }
}

impl Accepted {
    /// JSON as it is, and other text as a string.
    pub fn output(self) -> Result<Option<Json>, JobError> {
        if self.0.len() > MAX_ANSWER_BYTES {
            let detail = format!(
                "the answer is over the limit of {} MiB",
                MAX_ANSWER_BYTES >> 20
            );
            return Err(failure("ANSWER_TOO_LARGE", detail));
        }
        let text = str::from_utf8(&self.0)
            .map_err(|_| failure("BAD_ANSWER", "the answer is not UTF-8".into()))?;
        let text = text.trim_start_matches('\u{feff}');
        let output = || {
            text.parse()
                .or_else(|_| Json::of(&text))
                .expect("a string is JSON")
        };
        Ok((!text.trim().is_empty()).then(output))
    }
}

/// The host, and the port if the URL has one. A user or password was refused when it was defined.
pub(super) fn server_of(url: &str) -> String {
    let url: Uri = url.parse().expect("a target's URL was checked");
    url.authority()
        .expect("a target's URL has a host")
        .to_string()
}

fn unanswered(server: &str, error: &hyper_util::client::legacy::Error) -> JobError {
    match error.is_connect() {
        true => failure(
            "HTTP_UNREACHABLE",
            format!("cannot connect to {server}: {}", root_cause(error)),
        ),
        false => broken(server, error),
    }
}

fn broken(server: &str, error: &(dyn Error + 'static)) -> JobError {
    failure(
        "HTTP_BROKEN",
        format!(
            "the exchange with {server} broke off: {}",
            root_cause(error)
        ),
    )
}

fn refused(server: &str, head: &Parts, body: &[u8]) -> JobError {
    let mut message = format!("{server} answered {}", head.status);
    if head.status.is_redirection() {
        message += "; redirects are not followed, so define the final URL";
    }
    let quoted = String::from_utf8_lossy(&body[..body.len().min(QUOTED_BYTES)]);
    if !quoted.trim().is_empty() {
        message += &format!(": {}", quoted.trim());
    }
    let seconds = head
        .headers
        .get(RETRY_AFTER)
        .and_then(|value| value.to_str().ok()?.parse::<u64>().ok());
    // With 0, the attempts would be spent in an instant.
    let backoff =
        seconds.map(|seconds| Duration::from_secs(seconds.clamp(1, MAX_RETRY_AFTER_SECONDS)));
    JobError {
        backoff: backoff.map(weirgate_api::Duration),
        ..failure(&format!("HTTP_{}", head.status.as_u16()), message)
    }
}
