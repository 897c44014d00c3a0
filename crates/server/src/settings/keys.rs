//! Every setting: its name, how it is read from text, and how it is shown.

use std::net::IpAddr;
use std::ops::RangeInclusive;

use bytesize::ByteSize;
use serde_json::{Value, json};
use weirgate_api::Role;
use weirgate_engine::purge::check_retention;
use weirgate_engine::queue::targets::{check_url, is_mail_domain};
use weirgate_store::MIN_CONNECTIONS;

use super::{Settings, check_private_url};

pub(super) const HIDDEN: &str = "(hidden)";
/// The only setting that is a list. As text, its items have commas between them.
pub(super) const ALLOWED_DOMAINS: &str = "mail.allowed_domains";

/// An error is the way out.
type Read<T> = Result<T, String>;

pub(super) struct Key {
    pub name: &'static str,
    pub set: fn(&mut Settings, &str) -> Read<()>,
    pub show: fn(&Settings) -> Value,
}

pub(super) const KEYS: &[Key] = &[
    Key {
        name: "store",
        set: |all, text| store(text).map(|store| all.store = store),
        show: |all| without_password(&all.store).into(),
    },
    Key {
        name: "listen",
        set: |all, text| {
            let help = "write an IP address and a port, such as 127.0.0.1:8080 or [::]:8080";
            text.parse()
                .map(|address| all.listen = address)
                .map_err(|_| help.into())
        },
        show: |all| all.listen.to_string().into(),
    },
    Key {
        name: "public_url",
        set: |all, text| public_url(text).map(|url| all.public_url = Some(url)),
        show: |all| json!(all.public_url),
    },
    Key {
        name: "node.name",
        set: |all, text| node_name(text).map(|name| all.node_name = Some(name)),
        show: |all| json!(all.node_name),
    },
    Key {
        name: "node.url",
        set: |all, text| node_url(text).map(|url| all.node_url = Some(url)),
        show: |all| json!(all.node_url),
    },
    Key {
        name: "no_auth",
        set: |all, text| switch(text).map(|is_on| all.no_auth = is_on),
        show: |all| all.no_auth.into(),
    },
    Key {
        name: "admin_token",
        set: |all, text| token(text).map(|token| all.admin_token = Some(token)),
        show: |all| hidden(&all.admin_token),
    },
    Key {
        name: "start_paused",
        set: |all, text| switch(text).map(|is_on| all.start_paused = is_on),
        show: |all| all.start_paused.into(),
    },
    Key {
        name: "cache",
        set: |all, text| size(text).map(|bytes| all.cache_bytes = bytes),
        show: |all| ByteSize(all.cache_bytes as u64).to_string().into(),
    },
    Key {
        name: "postgres.connections",
        set: |all, text| {
            number(text, MIN_CONNECTIONS..=1000).map(|count| all.postgres_connections = count)
        },
        show: |all| all.postgres_connections.into(),
    },
    Key {
        name: "delivery.concurrency",
        set: |all, text| number(text, 1..=10_000).map(|count| all.delivery_concurrency = count),
        show: |all| all.delivery_concurrency.into(),
    },
    Key {
        name: "delivery.grace",
        set: |all, text| text.parse().map(|grace| all.delivery_grace = grace),
        show: |all| json!(all.delivery_grace),
    },
    Key {
        name: "purge.window",
        set: |all, text| text.parse().map(|window| all.purge.window = Some(window)),
        show: |all| json!(all.purge.window.map(|window| window.to_string())),
    },
    Key {
        name: "purge.zone",
        set: |all, text| weirgate_model::calendar::zone(text).map(|zone| all.purge.zone = zone),
        show: |all| json!(all.purge.zone.iana_name()),
    },
    Key {
        name: "audit.retention",
        set: |all, text| retention(text).map(|length| all.purge.audit_retention = length),
        show: |all| json!(all.purge.audit_retention),
    },
    Key {
        name: "log.retention",
        set: |all, text| retention(text).map(|length| all.purge.log_retention = length),
        show: |all| json!(all.purge.log_retention),
    },
    Key {
        name: "signing.secret",
        set: |all, text| text.parse().map(|secret| all.signing_secret = Some(secret)),
        show: |all| hidden(&all.signing_secret),
    },
    Key {
        name: "signing.previous_secret",
        set: |all, text| {
            text.parse()
                .map(|secret| all.previous_signing_secret = Some(secret))
        },
        show: |all| hidden(&all.previous_signing_secret),
    },
    Key {
        name: "mail.host",
        set: |all, text| host(text).map(|host| all.mail.host = Some(host)),
        show: |all| json!(all.mail.host),
    },
    Key {
        name: "mail.port",
        set: |all, text| number(text, 1..=u16::MAX).map(|port| all.mail.port = Some(port)),
        show: |all| all.mail.port().into(),
    },
    Key {
        name: "mail.tls",
        set: |all, text| {
            serde_json::from_value(text.to_lowercase().into())
                .map(|tls| all.mail.tls = Some(tls))
                .map_err(|_| r#"write "starttls", "implicit" or "none""#.into())
        },
        show: |all| json!(all.mail.tls()),
    },
    Key {
        name: "mail.username",
        set: |all, text| filled(text).map(|name| all.mail.username = Some(name)),
        show: |all| json!(all.mail.username),
    },
    Key {
        name: "mail.password",
        set: |all, text| filled(text).map(|password| all.mail.password = Some(password)),
        show: |all| hidden(&all.mail.password),
    },
    Key {
        name: "mail.from",
        set: |all, text| {
            let help = "write one address, such as weirgate@example.org or Weirgate <weirgate@example.org>";
            text.parse()
                .map(|from| all.mail.from = Some(from))
                .map_err(|_| help.into())
        },
        show: |all| json!(all.mail.from.as_ref().map(ToString::to_string)),
    },
    Key {
        name: ALLOWED_DOMAINS,
        set: |all, text| domains(text).map(|domains| all.mail.allowed_domains = domains),
        show: |all| json!(all.mail.allowed_domains),
    },
    Key {
        name: "tls.cert",
        set: |all, text| filled(text).map(|path| all.tls.cert = Some(path.into())),
        show: |all| json!(all.tls.cert),
    },
    Key {
        name: "tls.key",
        set: |all, text| filled(text).map(|path| all.tls.key = Some(path.into())),
        show: |all| json!(all.tls.key),
    },
    Key {
        name: "oidc.issuer",
        set: |all, text| check_private_url(text).map(|()| all.oidc.issuer = Some(text.into())),
        show: |all| json!(all.oidc.issuer),
    },
    Key {
        name: "oidc.audience",
        set: |all, text| filled(text).map(|it| all.oidc.audience = Some(it)),
        show: |all| json!(all.oidc.audience),
    },
    Key {
        name: "oidc.name_claim",
        set: |all, text| filled(text).map(|it| all.oidc.name_claim = it),
        show: |all| json!(all.oidc.name_claim),
    },
    Key {
        name: "oidc.roles_claim",
        set: |all, text| filled(text).map(|it| all.oidc.roles_claim = it),
        show: |all| json!(all.oidc.roles_claim),
    },
    Key {
        name: "oidc.namespaces_claim",
        set: |all, text| filled(text).map(|it| all.oidc.namespaces_claim = Some(it)),
        show: |all| json!(all.oidc.namespaces_claim),
    },
    Key {
        name: "oidc.queues_claim",
        set: |all, text| filled(text).map(|it| all.oidc.queues_claim = Some(it)),
        show: |all| json!(all.oidc.queues_claim),
    },
    Key {
        name: "oidc.viewer",
        set: |all, text| filled(text).map(|it| all.oidc.roles.extend([(Role::Viewer, it)])),
        show: |all| json!(all.oidc.value_for(Role::Viewer)),
    },
    Key {
        name: "oidc.worker",
        set: |all, text| filled(text).map(|it| all.oidc.roles.extend([(Role::Worker, it)])),
        show: |all| json!(all.oidc.value_for(Role::Worker)),
    },
    Key {
        name: "oidc.producer",
        set: |all, text| filled(text).map(|it| all.oidc.roles.extend([(Role::Producer, it)])),
        show: |all| json!(all.oidc.value_for(Role::Producer)),
    },
    Key {
        name: "oidc.operator",
        set: |all, text| filled(text).map(|it| all.oidc.roles.extend([(Role::Operator, it)])),
        show: |all| json!(all.oidc.value_for(Role::Operator)),
    },
    Key {
        name: "oidc.admin",
        set: |all, text| filled(text).map(|it| all.oidc.roles.extend([(Role::Admin, it)])),
        show: |all| json!(all.oidc.value_for(Role::Admin)),
    },
    Key {
        name: "log_format",
        set: |all, text| {
            serde_json::from_value(text.to_lowercase().into())
                .map(|format| all.log_format = format)
                .map_err(|_| r#"write "text" or "json""#.into())
        },
        show: |all| json!(all.log_format),
    },
    Key {
        name: "otlp.endpoint",
        set: |all, text| collector(text).map(|url| all.otlp_endpoint = Some(url)),
        show: |all| json!(all.otlp_endpoint),
    },
    Key {
        name: "otlp.sample",
        set: |all, text| {
            number(text, 0.0..=1.0)
                .map(|share| all.otlp_sample = share)
                .map_err(|_| "write a share from 0 to 1, such as 0.01".into())
        },
        show: |all| json!(all.otlp_sample),
    },
];

pub(super) fn named(name: &str) -> Option<&'static Key> {
    KEYS.iter().find(|key| key.name == name)
}

impl Key {
    pub fn variable(&self) -> String {
        format!("WEIRGATE_{}", self.name.replace('.', "_").to_uppercase())
    }
}

/// It goes by the name, so that the value of a misspelt secret stays hidden too.
pub(super) fn is_secret(name: &str) -> bool {
    let name = name.to_lowercase();
    ["pass", "secret", "token"]
        .iter()
        .any(|word| name.contains(word))
}

/// Hides too much rather than too little, since the URL may be malformed.
pub(super) fn without_password(text: &str) -> String {
    let user = text.find("://").map_or(0, |scheme| scheme + 3);
    let after_user = text[user..].find(':').map(|colon| user + colon + 1);
    let before_host = after_user
        .zip(text.rfind('@'))
        .filter(|(start, end)| start <= end);
    let mut spans = Vec::from_iter(before_host);
    let mut start = 0;
    for part in text.split(['?', '&']) {
        if let Some((name, _)) = part.split_once('=')
            && is_secret(&percent_encoding::percent_decode_str(part).decode_utf8_lossy())
        {
            let end = text[start..]
                .find('&')
                .map_or(text.len(), |length| start + length);
            spans.push((start + name.len() + 1, end));
        }
        start += part.len() + 1;
    }
    match spans
        .into_iter()
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    {
        Some((start, end)) => format!("{}{HIDDEN}{}", &text[..start], &text[end..]),
        None => text.into(),
    }
}

fn hidden<T>(secret: &Option<T>) -> Value {
    json!(secret.as_ref().map(|_| HIDDEN))
}

fn accept(text: &str, is_sound: bool, help: &str) -> Read<String> {
    is_sound.then(|| text.into()).ok_or_else(|| help.into())
}

fn filled(text: &str) -> Read<String> {
    accept(text, !text.is_empty(), "give it a value, or leave it out")
}

fn public_url(text: &str) -> Read<String> {
    let is_sound = check_url("it", text).is_ok() && !text.contains(['?', '#']);
    let help =
        "write the address at which people reach the server, such as https://weirgate.example.org";
    accept(text.trim_end_matches('/'), is_sound, help)
}

fn node_name(text: &str) -> Read<String> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.:".contains(c);
    let is_sound = text.len() <= 100
        && text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(is_plain);
    let help = "write up to 100 ASCII letters, digits, dots, colons, dashes and underscores, such as node-1";
    accept(text, is_sound, help)
}

fn node_url(text: &str) -> Read<String> {
    let help =
        "write the address at which other nodes reach this one, such as http://10.0.0.5:8080";
    public_url(text).map_err(|_| help.into())
}

fn collector(text: &str) -> Read<String> {
    public_url(text).map_err(|_| {
        "write the collector's address for OTLP over HTTP, such as http://127.0.0.1:4318".into()
    })
}

fn store(text: &str) -> Read<String> {
    let is_sound = match text.split_once("://") {
        Some((scheme, _)) => matches!(scheme, "postgres" | "postgresql"),
        None => !text.is_empty(),
    };
    accept(text, is_sound, "a store is a folder or a postgres:// URL")
}

fn token(text: &str) -> Read<String> {
    let is_sound = text.len() >= 16 && text.bytes().all(|byte| byte.is_ascii_graphic());
    accept(
        text,
        is_sound,
        "it needs 16 or more ASCII characters, and no space",
    )
}

fn host(text: &str) -> Read<String> {
    let is_sound = is_mail_domain(&text.replace('_', "-")) || text.parse::<IpAddr>().is_ok();
    accept(
        text,
        is_sound,
        "write only a host name or an IP address; the port goes in mail.port",
    )
}

fn switch(text: &str) -> Read<bool> {
    match &*text.to_lowercase() {
        "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err("write true or false".into()),
    }
}

fn retention(text: &str) -> Result<weirgate_api::Duration, String> {
    let retention = text.parse()?;
    check_retention(Some(retention)).map_err(|rejection| rejection.detail)?;
    Ok(retention)
}

fn number<T: std::str::FromStr + PartialOrd + std::fmt::Display>(
    text: &str,
    range: RangeInclusive<T>,
) -> Read<T> {
    let number = text
        .replace('_', "")
        .parse()
        .ok()
        .filter(|number| range.contains(number));
    number.ok_or_else(|| {
        format!(
            "write a whole number from {} to {}",
            range.start(),
            range.end()
        )
    })
}

/// A bare 64 would be bytes, which nobody means.
fn size(text: &str) -> Read<usize> {
    let has_unit = text == "0" || text.ends_with(char::is_alphabetic);
    let size = text.parse::<ByteSize>().ok().filter(|_| has_unit);
    size.and_then(|size| size.as_u64().try_into().ok())
        .ok_or_else(|| "write a number and a unit, such as 64MiB".into())
}

fn domains(text: &str) -> Read<Vec<String>> {
    let help = "list whole domains in ASCII, such as example.org, without @ or *";
    text.split(',')
        .map(str::trim)
        .filter(|domain| !domain.is_empty())
        .map(|domain| accept(&domain.to_lowercase(), is_mail_domain(domain), help))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_hidden_wherever_a_url_has_it() {
        for (url, shown) in [
            ("./data", "./data"),
            ("postgres://ann@db:5432/work", "postgres://ann@db:5432/work"),
            (
                "postgres://ann:s3@db/work",
                "postgres://ann:(hidden)@db/work",
            ),
            (
                "postgres://ann:s/3?@#@db/work",
                "postgres://ann:(hidden)@db/work",
            ),
            (
                "postgres://db/work?password=s?3&user=ann",
                "postgres://db/work?password=(hidden)&user=ann",
            ),
            (
                "postgres://db/work?p%61ssword=s3",
                "postgres://db/work?p%61ssword=(hidden)",
            ),
            (
                "postgres://db:1/work?password=s@3",
                "postgres://db:(hidden)",
            ),
            ("host=db password=s3", "host=(hidden)"),
            ("ann:s3@db/work", "ann:(hidden)@db/work"),
        ] {
            assert_eq!(without_password(url), shown);
        }
    }
}
