//! The settings of TLS and of the OIDC provider.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;

use axum::http::Uri;
use weirgate_api::Role;
use weirgate_engine::queue::targets::check_url;

use crate::tls::Certificate;

#[derive(Clone, Default)]
pub(crate) struct TlsSettings {
    pub(super) cert: Option<PathBuf>,
    pub(super) key: Option<PathBuf>,
    /// What `cert` and `key` hold.
    pub certificate: Option<Arc<Certificate>>,
}

impl TlsSettings {
    pub fn scheme(&self) -> &'static str {
        if self.certificate.is_some() {
            "https"
        } else {
            "http"
        }
    }

    pub(super) fn open(&mut self) -> Result<(), String> {
        if let (Some(cert), Some(key)) = (&self.cert, &self.key) {
            self.certificate = Some(Arc::new(Certificate::open(cert, key)?));
        }
        Ok(())
    }
}

#[derive(Clone)]
pub(crate) struct OidcSettings {
    pub issuer: Option<String>,
    pub audience: Option<String>,
    pub name_claim: String,
    pub roles_claim: String,
    pub namespaces_claim: Option<String>,
    pub queues_claim: Option<String>,
    pub(super) roles: BTreeMap<Role, String>,
}

impl Default for OidcSettings {
    fn default() -> Self {
        Self {
            issuer: None,
            audience: None,
            name_claim: "sub".into(),
            roles_claim: "roles".into(),
            namespaces_claim: None,
            queues_claim: None,
            roles: BTreeMap::new(),
        }
    }
}

impl OidcSettings {
    /// What the claim must hold to give the role. A bare `admin` there is most likely another application's.
    pub fn value_for(&self, role: Role) -> String {
        let given = self.roles.get(&role).cloned();
        given.unwrap_or_else(|| format!("weirgate-{role}"))
    }
}

pub(crate) fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|ip| ip.is_loopback())
}

/// Whoever could change the answer from such a URL could sign in as anyone.
pub(crate) fn check_private_url(text: &str) -> Result<(), String> {
    check_url("it", text).map_err(|rejection| rejection.detail)?;
    let url: Uri = text.parse().expect("it was checked");
    match url.scheme_str() == Some("https") || url.host().is_some_and(is_loopback) {
        true => Ok(()),
        false => Err("it must begin with https://, unless it is on loopback".into()),
    }
}
