//! The client, its settings, and the single calls that it gathers into batches.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use url::{Host, Url};
use weirgate_api::{
    Id, Ids, JobResult, NewInstance, NewJob, NewMessage, Published, PublishedMessage, Verdict,
    Verdicts,
};

use crate::Error;
use crate::coalescer::Coalescer;
use crate::transport::Transport;

#[derive(Clone)]
pub struct Settings {
    /// One node, or several of a cluster with commas between them. The default is `http://127.0.0.1:8080`.
    pub url: String,
    /// Whether calls go straight to the namespace's owner once it is known to be in reach. The default is true.
    pub direct: bool,
    pub token: Option<String>,
    /// Holds the token when `token` is `None`. It is read again after each failed request.
    pub token_file: Option<PathBuf>,
    /// For `https`: a PEM file with the authorities to trust, or with the server's own certificate. The default is the system's.
    pub ca: Option<PathBuf>,
    /// The default is the namespace `default`.
    pub namespace: Option<String>,
    /// How long a call is resent after its first transient failure. The default is 30s.
    pub retry_for: Duration,
    /// How long one attempt may take, beyond a wait that it asks for. The default is 30s.
    pub timeout: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            url: Self::DEFAULT_URL.into(),
            direct: true,
            token: None,
            token_file: None,
            ca: None,
            namespace: None,
            retry_for: Duration::from_secs(30),
            timeout: Duration::from_secs(30),
        }
    }
}

impl Settings {
    pub const DEFAULT_URL: &str = "http://127.0.0.1:8080";

    /// The port, when the first URL names this machine.
    pub fn loopback_port(&self) -> Option<u16> {
        let url = self.bases().ok()?.remove(0);
        let is_loopback = match url.host()? {
            Host::Domain(name) => name == "localhost",
            Host::Ipv4(address) => address.is_loopback(),
            Host::Ipv6(address) => address.is_loopback(),
        };
        url.port_or_known_default().filter(|_| is_loopback)
    }

    /// There is at least one.
    pub(crate) fn bases(&self) -> Result<Vec<Url>, Error> {
        self.url.split(',').map(Self::base).collect()
    }

    fn base(url: &str) -> Result<Url, Error> {
        let cause = match Url::parse(url) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => return Ok(url),
            Ok(_) => "it begins with neither http:// nor https://".into(),
            Err(error) => error.to_string(),
        };
        Err(Error::Invalid(format!(
            "the server's URL must be like {}: {cause}",
            Self::DEFAULT_URL
        )))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Enqueued {
    pub id: Id,
    /// The dedupe key was in use, and `id` is that of the earlier job.
    pub duplicate: bool,
}

/// Cheap to clone; clones share connections and batches.
#[derive(Clone)]
pub struct Client {
    pub(crate) transport: Arc<Transport>,
    jobs: Arc<Coalescer<Enqueued>>,
    starts: Arc<Coalescer<Id>>,
    messages: Arc<Coalescer<PublishedMessage>>,
    results: Arc<Coalescer<Verdict>>,
}

impl Client {
    /// Checks the settings. The first call connects.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        let transport = Arc::new(Transport::new(settings)?);
        Ok(Self {
            jobs: batched(
                &transport,
                "jobs",
                |queue| vec!["queues", queue, "jobs"],
                enqueued,
            ),
            starts: batched(
                &transport,
                "instances",
                |_| vec!["instances"],
                |answer: Ids| answer.ids,
            ),
            messages: batched(
                &transport,
                "messages",
                |_| vec!["messages"],
                |answer: Published| answer.results,
            ),
            results: batched(
                &transport,
                "results",
                |_| vec!["jobs", "results"],
                |answer: Verdicts| answer.results,
            ),
            transport,
        })
    }

    /// Enqueues one job. Concurrent calls for a queue share a request.
    pub async fn enqueue(&self, queue: &str, job: &NewJob) -> Result<Enqueued, Error> {
        self.jobs.submit(queue, job).await
    }

    /// Starts one instance. Concurrent calls share a request.
    pub async fn start(&self, instance: &NewInstance) -> Result<Id, Error> {
        self.starts.submit("", instance).await
    }

    /// Publishes one message. Concurrent calls share a request.
    pub async fn message(&self, message: &NewMessage) -> Result<PublishedMessage, Error> {
        self.messages.submit("", message).await
    }

    /// Reports the result of one job. Concurrent calls share a request.
    pub async fn result(&self, result: &JobResult) -> Result<Verdict, Error> {
        self.results.submit("", result).await
    }
}

/// A coalescer for a route whose body is one list, named `field`. `path` is given the lane.
fn batched<R: DeserializeOwned + 'static, A: Send + 'static>(
    transport: &Arc<Transport>,
    field: &'static str,
    path: fn(&str) -> Vec<&str>,
    answers: fn(R) -> Vec<A>,
) -> Arc<Coalescer<A>> {
    let transport = transport.clone();
    Coalescer::new(move |lane, items| {
        let transport = transport.clone();
        async move {
            let call = transport.post(&path(&lane), &BTreeMap::from([(field, items)]))?;
            call.keyed().json().await.map(answers)
        }
    })
}

fn enqueued(Ids { ids, duplicates }: Ids) -> Vec<Enqueued> {
    let answers = ids.into_iter().enumerate().map(|(position, id)| Enqueued {
        id,
        duplicate: duplicates.binary_search(&position).is_ok(),
    });
    answers.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_counts_as_loopback() {
        for (url, port) in [
            ("http://127.0.0.1:8080", Some(8080)),
            ("http://LOCALHOST", Some(80)),
            ("http://[::1]:9/prefix", Some(9)),
            ("http://localhost.example.org:8080", None),
            ("http://127.0.0.1:8080@example.org", None),
            ("localhost:8080", None),
        ] {
            let settings = Settings {
                url: url.into(),
                ..Settings::default()
            };
            assert_eq!(settings.loopback_port(), port, "{url}");
        }
    }
}
