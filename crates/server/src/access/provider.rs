//! The signing keys of the OIDC provider, as this node last saw them.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::Request;
use bytes::Bytes;
use jsonwebtoken::jwk::{AlgorithmParameters, Jwk, PublicKeyUse};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::time::{Instant, sleep_until};

use crate::outbound::{self, Http};
use crate::settings::check_private_url;

/// A key that the provider has withdrawn counts this much longer at most.
const READ_EVERY: Duration = Duration::from_secs(300);
const READ_AFTER_FAILURE: Duration = Duration::from_secs(10);
/// Whatever callers send, the provider is asked no more often.
const LEAST_INTERVAL: Duration = Duration::from_secs(2);

pub(super) struct Provider {
    url: String,
    http: Http,
    seen: Mutex<Seen>,
    /// When the last reading ended.
    read: tokio::sync::Mutex<Option<Instant>>,
}

#[derive(Clone, Default)]
pub(super) struct Seen {
    /// They stay when a later reading fails. They are the same `Arc` for as long as nothing changes.
    pub keys: Arc<KeySet>,
    pub problem: Option<String>,
}

#[derive(Default, PartialEq)]
pub(super) struct KeySet {
    /// As the provider spells itself.
    pub issuer: String,
    keys: Vec<Jwk>,
}

impl KeySet {
    /// A JWT need not name its key, and keys of different types may share a name.
    pub fn named<'a>(&'a self, id: &'a Option<String>) -> impl Iterator<Item = &'a Jwk> {
        (self.keys.iter()).filter(move |key| id.is_none() || key.common.key_id == *id)
    }
}

impl Provider {
    pub fn new(url: &str) -> Self {
        Self {
            url: url.trim_end_matches('/').into(),
            http: outbound::client(),
            seen: Mutex::default(),
            read: Default::default(),
        }
    }

    pub fn seen(&self) -> Seen {
        self.seen.lock().expect("no holder panics").clone()
    }

    pub async fn follow(&self) {
        loop {
            let has_failed = self.refresh().await.problem.is_some();
            tokio::time::sleep(if has_failed {
                READ_AFTER_FAILURE
            } else {
                READ_EVERY
            })
            .await;
        }
    }

    /// Callers that wait together share one reading.
    pub async fn refresh(&self) -> Seen {
        let asked = Instant::now();
        let mut read = self.read.lock().await;
        match *read {
            Some(ended) if ended > asked => return self.seen(),
            Some(ended) => sleep_until(ended + LEAST_INTERVAL).await,
            None => {}
        }
        // Set beforehand too, because the caller may leave meanwhile.
        *read = Some(Instant::now());
        let outcome = self.read_keys().await;
        *read = Some(Instant::now());
        let mut seen = self.seen.lock().expect("no holder panics");
        if let (Err(problem), None) = (&outcome, &seen.problem) {
            tracing::warn!(
                "cannot read the keys of the OIDC provider, and will try again: {problem}"
            );
        }
        seen.problem = outcome.as_ref().err().cloned();
        if let Ok(keys) = outcome
            && keys != *seen.keys
        {
            seen.keys = Arc::new(keys);
        }
        seen.clone()
    }

    async fn read_keys(&self) -> Result<KeySet, String> {
        #[derive(Deserialize)]
        struct Discovery {
            issuer: String,
            jwks_uri: String,
        }
        #[derive(Deserialize)]
        struct Listed {
            keys: Vec<serde_json::Value>,
        }
        let url = format!("{}/.well-known/openid-configuration", self.url);
        let Discovery { issuer, jwks_uri } = self.get(&url).await?;
        if issuer.trim_end_matches('/') != self.url {
            return Err(format!(
                "{url} gives the issuer {issuer:.200?}; set oidc.issuer to that"
            ));
        }
        check_private_url(&jwks_uri)
            .map_err(|cause| format!("the jwks_uri of {url} is refused: {cause}"))?;
        let listed: Listed = self.get(&jwks_uri).await?;
        let keys = listed
            .keys
            .into_iter()
            .filter_map(|key| serde_json::from_value(key).ok());
        // A shared secret that anyone can read would let anyone sign.
        let signs = |key: &Jwk| {
            !matches!(key.algorithm, AlgorithmParameters::OctetKey(_))
                && key.common.public_key_use != Some(PublicKeyUse::Encryption)
        };
        let keys = keys.filter(signs).collect();
        Ok(KeySet { issuer, keys })
    }

    async fn get<T: DeserializeOwned>(&self, url: &str) -> Result<T, String> {
        let request = Request::get(url)
            .body(Bytes::new())
            .expect("the URL was checked");
        let answer = outbound::fetch(&self.http, request).await;
        let answer = answer.map_err(|cause| format!("cannot get {url}: {cause}"))?;
        if !answer.status().is_success() {
            return Err(format!("{url} answered {}", answer.status()));
        }
        serde_json::from_slice(answer.body())
            .map_err(|error| format!("{url} is not as OIDC has it: {error}"))
    }
}
