//! One call over HTTP: addressing, resending and reading the answer.

use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue};
use reqwest::{Method, RequestBuilder, Response, StatusCode};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::Instant;
use weirgate_api::{MAX_REQUEST_BYTES, OWNER_HEADER, Problem};

use crate::credentials::Credentials;
use crate::ways::{Way, Ways, below};
use crate::{Error, Settings};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// Waits that double, with jitter, up to about a second.
pub(crate) struct Backoff(Duration);

impl Backoff {
    pub fn new() -> Self {
        Self(Duration::from_millis(25))
    }

    pub async fn wait(&mut self) {
        tokio::time::sleep(self.0.mul_f32(0.5 + fastrand::f32())).await;
        self.0 = (self.0 * 2).min(Duration::from_secs(1));
    }
}

pub(crate) struct Transport {
    http: reqwest::Client,
    ways: Arc<Ways>,
    credentials: Credentials,
    settings: Settings,
}

impl Transport {
    pub fn new(settings: Settings) -> Result<Self, Error> {
        let bases = settings.bases()?;
        let trusted = match (
            &settings.ca,
            bases.iter().any(|base| base.scheme() == "https"),
        ) {
            (Some(path), _) => weirgate_tls::certificates(path).map_err(invalid)?,
            (None, true) => weirgate_tls::system_authorities(),
            (None, false) => Vec::new(),
        };
        let tls = weirgate_tls::client(trusted, Default::default()).with_no_client_auth();
        let mut http = reqwest::Client::builder()
            .tls_backend_preconfigured(tls)
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT);
        if settings.loopback_port().is_some() {
            http = http.no_proxy();
        }
        let http = http.build().map_err(invalid)?;
        Ok(Self {
            ways: Ways::new(http.clone(), bases, settings.direct),
            http,
            credentials: Credentials::new(&settings)?,
            settings,
        })
    }

    /// A call to `/api/v1/` followed by these path segments.
    pub fn call(&self, method: Method, path: &[&str]) -> Result<Call<'_>, Error> {
        let mut full = String::from("/api/v1");
        for segment in path {
            if matches!(*segment, "" | "." | "..") {
                return Err(Error::Invalid(format!(
                    "\"{segment}\" cannot be a name, because a URL cannot hold it"
                )));
            }
            full.push('/');
            full.extend(utf8_percent_encode(segment, RESERVED));
        }
        let mut url = below(self.ways.first(), &full);
        // These belong to no namespace, and must work before the client's own exists.
        if let Some(namespace) = &self.settings.namespace
            && !matches!(
                path,
                [
                    "namespaces"
                        | "tokens"
                        | "signing-secret"
                        | "session"
                        | "sign-in-links"
                        | "backup"
                        | "nodes"
                        | "failovers",
                    ..
                ]
            )
        {
            url.query_pairs_mut().append_pair("namespace", namespace);
        }
        Ok(Call {
            transport: self,
            changes: method != Method::GET,
            request: self.http.request(method, url),
            files: &[],
            timeout: self.settings.timeout,
            retry_for: self.settings.retry_for,
        })
    }

    pub fn get(&self, path: &[&str]) -> Result<Call<'_>, Error> {
        self.call(Method::GET, path)
    }

    pub fn post(&self, path: &[&str], body: &impl Serialize) -> Result<Call<'_>, Error> {
        self.call(Method::POST, path)?.body(body)
    }

    pub fn unexpected(&self, cause: impl ToString) -> Error {
        Error::Unexpected {
            server: server(&self.ways.pick()),
            cause: cause.to_string(),
        }
    }
}

pub(crate) struct Call<'a> {
    transport: &'a Transport,
    request: RequestBuilder,
    files: &'a [(String, Bytes)],
    changes: bool,
    timeout: Duration,
    retry_for: Duration,
}

impl<'a> Call<'a> {
    pub fn query(mut self, query: &impl Serialize) -> Self {
        self.request = self.request.query(query);
        self
    }

    pub fn body(mut self, body: &impl Serialize) -> Result<Self, Error> {
        let body = serde_json::to_vec(body).map_err(invalid)?;
        check_size(body.len())?;
        self.request = self
            .request
            .header(CONTENT_TYPE, "application/json")
            .body(body);
        Ok(self)
    }

    pub fn files(mut self, files: &'a [(String, Bytes)]) -> Result<Self, Error> {
        check_size(files.iter().map(|(_, content)| content.len()).sum())?;
        self.files = files;
        Ok(self)
    }

    /// Makes a command take effect once, however often it is resent.
    pub fn keyed(mut self) -> Self {
        let key = uuid::Uuid::now_v7().to_string();
        self.request = self.request.header("Idempotency-Key", key);
        self
    }

    /// Allows for the time that the server was asked to wait.
    pub fn waiting(mut self, wait: Option<weirgate_api::Duration>) -> Self {
        let wait = wait.map_or(Duration::ZERO, |wait| wait.0);
        self.timeout = self.timeout.saturating_add(wait);
        self
    }

    /// For a caller that has its own way of trying again.
    pub fn without_retries(mut self) -> Self {
        self.retry_for = Duration::ZERO;
        self
    }

    pub async fn json<T: DeserializeOwned>(self) -> Result<T, Error> {
        let transport = self.transport;
        serde_json::from_slice(&self.bytes().await?).map_err(|error| transport.unexpected(error))
    }

    pub async fn done(self) -> Result<(), Error> {
        self.bytes().await.map(drop)
    }

    pub async fn bytes(self) -> Result<Bytes, Error> {
        self.resend(Response::bytes).await
    }

    /// For an answer that may take hours to read. The caller sets its own limits on time.
    pub async fn stream(mut self) -> Result<Response, Error> {
        self.timeout = Duration::MAX;
        self.resend(|response| ready(Ok(response))).await
    }

    async fn resend<T, F>(self, read: fn(Response) -> F) -> Result<T, Error>
    where
        F: Future<Output = reqwest::Result<T>>,
    {
        let mut backoff = Backoff::new();
        let mut first_failure = None;
        let mut doubt = None;
        let (credentials, ways) = (&self.transport.credentials, &self.transport.ways);
        loop {
            let (sent, way) = (credentials.header(), ways.pick());
            let attempt = async {
                let body = read(self.attempt(&way, sent.clone()).await?).await;
                body.map_err(|error| self.no_answer(&way, root_cause(&error), true))
            };
            let outcome = tokio::select! {
                biased;
                outcome = attempt => outcome,
                () = ways.until_silent(&way) => Err(self.no_answer(&way, "it has fallen silent".into(), true)),
            };
            let error = match outcome {
                Ok(body) => return Ok(body),
                Err(error) => error,
            };
            credentials.reread();
            let status = error.problem().map(|problem| problem.status);
            if status == Some(401) && (ways.shun(&way) || credentials.header() != sent) {
                continue;
            }
            if !error.is_transient() {
                return Err(error);
            }
            if error.problem().is_none_or(|it| it.code == "UNAVAILABLE") {
                ways.failed(&way);
            }
            if matches!(error, Error::Unconfirmed { .. }) {
                doubt = Some(error.clone());
            }
            if first_failure.get_or_insert_with(Instant::now).elapsed() >= self.retry_for {
                // A later "nothing was changed" does not speak for an earlier attempt.
                return Err(doubt.unwrap_or(error));
            }
            backoff.wait().await;
        }
    }

    /// The response is a success.
    async fn attempt(
        &self,
        way: &Way,
        authorization: Option<HeaderValue>,
    ) -> Result<Response, Error> {
        let request = self.request.try_clone().ok_or_else(|| {
            Error::Invalid("the request cannot be written as a URL and headers".into())
        })?;
        let mut request = request.timeout(self.timeout);
        if let Some(value) = authorization {
            request = request.header(AUTHORIZATION, value);
        }
        if !self.files.is_empty() {
            request = request.multipart(form(self.files));
        }
        let broken =
            |error: reqwest::Error| self.no_answer(way, root_cause(&error), !error.is_connect());
        let Transport { http, ways, .. } = self.transport;
        let mut request = request.build().map_err(invalid)?;
        ways.steer(request.url_mut(), way);
        let response = http.execute(request).await.map_err(broken)?;
        if let Some(Ok(hint)) = response
            .headers()
            .get(OWNER_HEADER)
            .map(HeaderValue::to_str)
        {
            ways.learn(hint, way);
        }
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let body = response.bytes().await.map_err(broken)?;
        let from_gateway =
            (StatusCode::BAD_GATEWAY..=StatusCode::GATEWAY_TIMEOUT).contains(&status);
        Err(match serde_json::from_slice::<Problem>(&body) {
            Ok(problem) if problem.code == "OUTCOME_UNKNOWN" => {
                self.no_answer(way, problem.detail, true)
            }
            Ok(problem) => Error::Refused(Box::new(problem)),
            Err(_) if from_gateway => self.no_answer(way, format!("status {status}"), true),
            Err(_) => self.transport.unexpected(format!("status {status}")),
        })
    }

    fn no_answer(&self, way: &Way, cause: String, was_sent: bool) -> Error {
        let server = server(way);
        if !was_sent && cause.contains("invalid peer certificate") {
            Error::Untrusted { server, cause }
        } else if was_sent && self.changes {
            Error::Unconfirmed { server, cause }
        } else {
            Error::Unreachable { server, cause }
        }
    }
}

/// The address for messages; it leaves out any password in the URL.
fn server(way: &Way) -> String {
    way.origin().ascii_serialization()
}

fn form(files: &[(String, Bytes)]) -> reqwest::multipart::Form {
    use reqwest::multipart::{Form, Part};
    files.iter().fold(Form::new(), |form, (name, content)| {
        form.part(
            "file",
            Part::stream(content.clone()).file_name(name.clone()),
        )
    })
}

/// A server cuts off an upload that is too large, which would look like a broken connection.
fn check_size(bytes: usize) -> Result<(), Error> {
    if bytes > MAX_REQUEST_BYTES {
        return Err(Error::Invalid(format!(
            "the request has {bytes} bytes, and the limit is {MAX_REQUEST_BYTES}; send it in parts"
        )));
    }
    Ok(())
}

pub(crate) fn root_cause(mut error: &dyn std::error::Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}

pub(crate) fn invalid(error: impl ToString) -> Error {
    Error::Invalid(error.to_string())
}
