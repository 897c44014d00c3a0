//! What is about to keep callers out.

use std::ops::Range;

use weirgate_api::{Finding, Severity, Time};

use super::{finding, some};
use crate::node::Node;

const LONGEST_NOTICE_MS: i64 = 14 * 86_400_000;

pub(super) fn findings(node: &Node) -> impl Iterator<Item = Finding> {
    [certificate, tokens_expiring, oidc_failing]
        .map(|check| check(node))
        .into_iter()
        .flatten()
}

/// What lives only for days is renewed late, so it gets a short notice.
fn is_near_its_end(life: &Range<i64>, now: i64) -> bool {
    life.end - now < LONGEST_NOTICE_MS.min((life.end - life.start) / 5)
}

fn certificate(node: &Node) -> Option<Finding> {
    let certificate = node.certificate.as_ref()?;
    let (standing, now) = (certificate.standing(), node.presence.now());
    let end = Time::from_millis(standing.valid.end).0;
    let (severity, detail) = match &standing.problem {
        _ if now > standing.valid.end => (
            Severity::Critical,
            format!("its certificate expired at {end}"),
        ),
        Some(_) => (
            Severity::Warning,
            format!(
                "its certificate files cannot be used, so it shows the earlier certificate, which expires at {end}"
            ),
        ),
        None if is_near_its_end(&standing.valid, now) => (
            Severity::Warning,
            format!("its certificate expires at {end}"),
        ),
        None => return None,
    };
    let file = format!("the file is {}", certificate.path.display());
    let evidence = vec![standing.problem.unwrap_or(file)];
    let remedy = "put a valid certificate and its key into the files of tls.cert and tls.key; it needs no restart";
    Some(finding(
        severity,
        "certificate",
        node.store.with_profile(|own| format!("node {}", own.name)),
        detail,
        evidence,
        remedy,
    ))
}

fn tokens_expiring(node: &Node) -> Option<Finding> {
    let now = node.presence.now();
    let lives = node.access.as_ref()?.lives_of_tokens().into_iter();
    let ending = lives.filter(|(_, life)| life.contains(&now) && is_near_its_end(life, now));
    let evidence = some(
        ending.map(|(name, life)| format!("{name} expires at {}", Time::from_millis(life.end).0)),
    );
    let detail = "a token expires soon, and whatever uses it will be refused";
    (!evidence.is_empty()).then(|| {
        finding(
            Severity::Notice,
            "token_expiring",
            "tokens",
            detail,
            evidence,
            "weirgate tokens list",
        )
    })
}

fn oidc_failing(node: &Node) -> Option<Finding> {
    let problem = node.access.as_ref()?.oidc_problem()?;
    Some(finding(
        Severity::Warning,
        "oidc_failing",
        "the OIDC provider",
        "its keys cannot be read, so a JWT works only if this node knows its key already",
        vec![problem],
        "check the provider, and the setting oidc.issuer",
    ))
}
