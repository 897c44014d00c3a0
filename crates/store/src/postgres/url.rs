//! A `postgres://` URL as one configuration for each host, and the TLS options that the driver does not know.

use std::time::Duration;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::{SslMode, TargetSessionAttrs};
use weirgate_tls::Check;

use super::connections::describe;
use super::tls::TlsOptions;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// A host that has vanished is given up after this long, also while a call waits for its answer.
const TCP_SILENCE: Duration = Duration::from_secs(10);

pub(super) struct Host {
    /// As the URL has it.
    pub name: String,
    pub config: Config,
    pub timeout: Duration,
}

pub(super) fn parse(url: &str) -> Result<(Vec<Host>, TlsOptions), String> {
    // The same cuts as the driver makes.
    let after_scheme = url.find("://").map_or(0, |at| at + 3);
    let (user, rest) = url.split_at(url.find('@').map_or(after_scheme, |at| at + 1));
    let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (names, database) = place.split_at(place.find('/').unwrap_or(place.len()));

    let (mut tls, mut mode, mut others) = (TlsOptions::default(), None, Vec::new());
    for option in query.split('&').filter(|option| !option.is_empty()) {
        let (key, value) = option.split_once('=').unwrap_or((option, ""));
        let value = Some(percent_decode_str(value).decode_utf8_lossy().into_owned());
        match key {
            "sslmode" => mode = value,
            "sslrootcert" => tls.roots = value,
            "sslcert" => tls.certificate = value,
            "sslkey" => tls.key = value,
            _ => others.push(option),
        }
    }
    let ssl_mode;
    (ssl_mode, tls.check) = match (mode.as_deref(), tls.roots.is_some()) {
        (Some("disable"), _) => (SslMode::Disable, Check::Nothing),
        (Some("allow" | "prefer"), _) | (None, false) => (SslMode::Prefer, Check::Nothing),
        (Some("require"), false) => (SslMode::Require, Check::Nothing),
        (Some("require" | "verify-ca"), _) => (SslMode::Require, Check::Issuer),
        (Some("verify-full"), _) | (None, true) => (SslMode::Require, Check::IssuerAndName),
        (Some(other), _) => {
            return Err(format!(
                "sslmode is disable, prefer, require, verify-ca or verify-full, not {other:?}"
            ));
        }
    };

    let host = |name: &str| {
        let url = format!("{user}{name}{database}?{}", others.join("&"));
        let mut config: Config = url.parse().map_err(|error| describe(&error))?;
        if config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
            return Err("it names no host".into());
        }
        config.ssl_mode(ssl_mode);
        let listed = config.get_hosts().len();
        if names.contains(',') || listed > 1 {
            config.target_session_attrs(TargetSessionAttrs::ReadWrite);
        }
        add_defaults(&mut config);
        let each = *config.get_connect_timeout().unwrap_or(&CONNECT_TIMEOUT);
        config.connect_timeout(each);
        Ok(Host {
            name: if name.is_empty() { "its host" } else { name }.into(),
            timeout: each * listed.max(1) as u32,
            config,
        })
    };
    let hosts: Result<_, String> = names.split(',').map(host).collect();
    Ok((hosts?, tls))
}

fn add_defaults(config: &mut Config) {
    if config.get_application_name().is_none() {
        config.application_name("weirgate");
    }
    if config.get_tcp_user_timeout().is_none() {
        config.tcp_user_timeout(TCP_SILENCE);
    }
    if config.get_keepalives_idle() == Config::new().get_keepalives_idle() {
        config.keepalives_idle(TCP_SILENCE / 2);
    }
    if config.get_keepalives_interval().is_none() {
        config.keepalives_interval(TCP_SILENCE / 5);
    }
}
