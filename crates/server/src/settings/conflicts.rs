//! Settings that are sound each by itself, and wrong together.

use super::keys::{ALLOWED_DOMAINS, KEYS};
use super::{IMPLICIT_TLS_PORT, Layers, MailTls, SettingProblem, Settings};

/// The first setting is of no use without the second.
const NEEDS: &[(&str, &str)] = &[
    ("mail.host", "mail.from"),
    ("mail.host", ALLOWED_DOMAINS),
    ("purge.zone", "purge.window"),
    ("mail.username", "mail.password"),
    ("mail.password", "mail.username"),
    ("tls.cert", "tls.key"),
    ("tls.key", "tls.cert"),
    ("oidc.issuer", "oidc.audience"),
    ("otlp.sample", "otlp.endpoint"),
];

pub(super) fn find(settings: &Settings, layers: &Layers) -> Vec<SettingProblem> {
    let mail = &settings.mail;
    let contradictions = [
        (
            settings.no_auth && !settings.listen.ip().is_loopback(),
            ["no_auth", "listen"],
            "anyone who reaches that address could do everything; listen on 127.0.0.1, or use tokens",
        ),
        (
            settings.no_auth && settings.admin_token.is_some(),
            ["no_auth", "admin_token"],
            "the token would never be asked for; remove one of the two",
        ),
        (
            settings.no_auth && settings.oidc.issuer.is_some(),
            ["no_auth", "oidc.issuer"],
            "no JWT would ever be asked for; remove one of the two",
        ),
        (
            settings.tls.cert.is_some()
                && (settings.node_url.as_ref()).is_some_and(|url| url.starts_with("http:")),
            ["tls.cert", "node.url"],
            "other nodes could not reach this one; begin node.url with https://",
        ),
        (
            mail.password.is_some() && mail.tls() == MailTls::None && !mail.is_on_loopback(),
            ["mail.password", "mail.tls"],
            "the password would cross the network unencrypted; remove one of the two",
        ),
        (
            mail.port() == IMPLICIT_TLS_PORT && mail.tls() != MailTls::Implicit,
            ["mail.port", "mail.tls"],
            r#"that port speaks TLS from the first byte; set mail.tls = "implicit", or use port 587"#,
        ),
    ];
    let contradictions =
        contradictions
            .into_iter()
            .filter(|(is_so, ..)| *is_so)
            .map(|(_, keys, way_out)| {
                let [first, second] = keys.map(|key| layers.effective(key));
                SettingProblem {
                    cause: format!("{first} contradicts {second}"),
                    way_out: way_out.into(),
                }
            });

    let of_group = |(group, first): (&str, &'static str)| {
        let mut keys = KEYS.iter().map(|key| key.name);
        Some((
            keys.find(|key| key.starts_with(group) && layers.is_given(key))?,
            first,
        ))
    };
    let groups = [("mail.", "mail.host"), ("oidc.", "oidc.issuer")];
    let needs = NEEDS
        .iter()
        .copied()
        .chain(groups.into_iter().filter_map(of_group));
    let unmet = needs.filter(|(key, needed)| layers.is_given(key) && !layers.is_given(needed));
    let unmet = unmet.map(|(key, needed)| SettingProblem {
        cause: format!("{} needs {needed}, which is not set", layers.effective(key)),
        way_out: format!("set {needed}, or remove {key}"),
    });
    contradictions.chain(unmet).collect()
}
