//! The settings of a node, and where they come from.

mod access;
mod conflicts;
mod keys;
mod layers;

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};

use lettre::message::Mailbox;
use serde::{Deserialize, Serialize};
use weirgate_api::{Duration, Setting};

pub(crate) use self::access::{OidcSettings, TlsSettings, check_private_url, is_loopback};
pub use self::layers::{Layers, SettingProblem};
use crate::delivery::Secret;

/// [`Layers`] makes them from what an admin wrote.
#[derive(Clone)]
pub struct Settings {
    /// A data folder, or a `postgres://` URL.
    pub store: String,
    /// Of the keys that were given.
    sources: BTreeMap<&'static str, String>,
    pub listen: SocketAddr,
    /// Where people reach the server, for the links in notifications.
    pub(crate) public_url: Option<String>,
    pub(crate) node_name: Option<String>,
    /// Where other nodes reach this one.
    pub(crate) node_url: Option<String>,
    pub(crate) no_auth: bool,
    /// For each namespace.
    pub(crate) cache_bytes: usize,
    /// Used in place of a generated admin token.
    pub(crate) admin_token: Option<String>,
    /// Pauses everything before anything can fire.
    pub(crate) start_paused: bool,
    pub(crate) postgres_connections: usize,
    /// Pushes under way at once.
    pub(crate) delivery_concurrency: u32,
    /// How long deliveries may go on at shutdown.
    pub(crate) delivery_grace: Duration,
    /// Used in place of the one in the store.
    pub(crate) signing_secret: Option<Secret>,
    pub(crate) previous_signing_secret: Option<Secret>,
    pub(crate) mail: MailSettings,
    pub(crate) tls: TlsSettings,
    pub(crate) oidc: OidcSettings,
    pub log_format: LogFormat,
    /// Without one, no span is made.
    pub(crate) otlp_endpoint: Option<String>,
    /// The share of requests with no trace of their own that begin one.
    pub(crate) otlp_sample: f64,
    pub(crate) purge: weirgate_engine::purge::Rules,
}

impl Settings {
    /// Each with its source, and no secret.
    pub fn shown(&self) -> Vec<Setting> {
        keys::KEYS.iter().map(|key| self.show(key)).collect()
    }

    fn show(&self, key: &keys::Key) -> Setting {
        let source = self.sources.get(key.name).map_or("default", String::as_str);
        Setting {
            key: key.name.into(),
            value: (key.show)(self),
            source: source.into(),
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            store: "./weirgate-data".into(),
            sources: BTreeMap::new(),
            listen: (Ipv4Addr::LOCALHOST, 8080).into(),
            public_url: None,
            node_name: None,
            node_url: None,
            no_auth: false,
            cache_bytes: 64 << 20,
            admin_token: None,
            start_paused: false,
            postgres_connections: weirgate_store::DEFAULT_CONNECTIONS,
            delivery_concurrency: 256,
            delivery_grace: Duration::from_millis(5_000),
            signing_secret: None,
            previous_signing_secret: None,
            mail: MailSettings::default(),
            tls: TlsSettings::default(),
            oidc: OidcSettings::default(),
            log_format: LogFormat::Text,
            otlp_endpoint: None,
            otlp_sample: 1.0,
            purge: Default::default(),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct MailSettings {
    pub host: Option<String>,
    port: Option<u16>,
    tls: Option<MailTls>,
    pub username: Option<String>,
    pub password: Option<String>,
    pub from: Option<Mailbox>,
    /// In lower case.
    pub allowed_domains: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum MailTls {
    Starttls,
    Implicit,
    None,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    Text,
    Json,
}

const IMPLICIT_TLS_PORT: u16 = 465;

impl MailSettings {
    fn is_on_loopback(&self) -> bool {
        self.host.as_deref().is_some_and(is_loopback)
    }

    pub fn tls(&self) -> MailTls {
        self.tls.unwrap_or(match self.port {
            Some(IMPLICIT_TLS_PORT) => MailTls::Implicit,
            _ if self.is_on_loopback() => MailTls::None,
            _ => MailTls::Starttls,
        })
    }

    pub fn port(&self) -> u16 {
        self.port.unwrap_or(match self.tls() {
            MailTls::Starttls => 587,
            MailTls::Implicit => IMPLICIT_TLS_PORT,
            MailTls::None => 25,
        })
    }
}
