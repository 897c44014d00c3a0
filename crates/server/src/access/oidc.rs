//! JWTs that the OIDC provider has signed, and the identities that their claims give.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{DecodingKey, Header, Validation};
use serde_json::Value;
use weirgate_api::{Grant, Role, Time};
use weirgate_engine::{Code, Rejection, limits};

use super::provider::{KeySet, Provider};
use super::tokens::Hash;
use super::{Identity, hash};
use crate::settings::OidcSettings;

const MAX_REMEMBERED: usize = 10_000;
/// The first that the claim gives counts.
const ROLES: [Role; 5] = [
    Role::Admin,
    Role::Operator,
    Role::Producer,
    Role::Worker,
    Role::Viewer,
];

pub(super) struct Oidc {
    settings: OidcSettings,
    pub provider: Provider,
    /// Checking a signature costs more than a job does.
    remembered: Mutex<HashMap<Hash, Remembered>>,
}

struct Remembered {
    identity: Arc<Identity>,
    checked_with: Arc<KeySet>,
}

/// Every JWT begins with `{"` in base64.
pub(super) fn is_jwt(secret: &str) -> bool {
    secret.starts_with("eyJ") && secret.contains('.')
}

fn refused(cause: impl std::fmt::Display) -> Rejection {
    Code::Unauthenticated.because(format!("the JWT is refused: {cause}"))
}

impl Oidc {
    pub fn new(settings: &OidcSettings) -> Option<Self> {
        Some(Self {
            provider: Provider::new(settings.issuer.as_ref()?),
            settings: settings.clone(),
            remembered: Mutex::default(),
        })
    }

    /// The identity may have expired.
    pub async fn identify(&self, jwt: &str) -> Result<Arc<Identity>, Rejection> {
        let (key, mut seen) = (hash(jwt), self.provider.seen());
        let remembered = || self.remembered.lock().expect("no holder panics");
        if let Some(known) = remembered().get(&key)
            && Arc::ptr_eq(&known.checked_with, &seen.keys)
        {
            return Ok(known.identity.clone());
        }
        let header = jsonwebtoken::decode_header(jwt).map_err(refused)?;
        if seen.keys.named(&header.kid).next().is_none() {
            seen = self.provider.refresh().await;
            if seen.problem.is_some() {
                let detail =
                    "the keys of the OIDC provider cannot be read now; `weirgate doctor` says why";
                return Err(Code::Unavailable.because(detail));
            }
        }
        let identity = Arc::new(self.identity_in(&self.claims(jwt, &header, &seen.keys)?)?);
        let mut remembered = remembered();
        if remembered.len() >= MAX_REMEMBERED {
            remembered.clear();
        }
        let known = Remembered {
            identity: identity.clone(),
            checked_with: seen.keys,
        };
        remembered.insert(key, known);
        Ok(identity)
    }

    fn claims(&self, jwt: &str, header: &Header, keys: &KeySet) -> Result<Value, Rejection> {
        let mut rules = Validation::new(header.alg);
        rules.set_issuer(&[&keys.issuer]);
        rules.set_audience(self.settings.audience.as_slice());
        rules.set_required_spec_claims(&["exp", "iss", "aud"]);
        // The end is checked with each request, by the clock that all nodes share.
        (rules.validate_exp, rules.validate_nbf) = (false, true);
        for jwk in keys.named(&header.kid) {
            let verdict =
                DecodingKey::from_jwk(jwk).and_then(|key| jsonwebtoken::decode(jwt, &key, &rules));
            return Err(match verdict.map_err(|error| error.into_kind()) {
                Ok(decoded) => return Ok(decoded.claims),
                Err(ErrorKind::InvalidIssuer) => {
                    refused("its iss is not this server's oidc.issuer")
                }
                Err(ErrorKind::InvalidAudience) => {
                    refused("its aud is not this server's oidc.audience")
                }
                Err(ErrorKind::ImmatureSignature) => refused("its nbf has not come yet"),
                Err(
                    ErrorKind::MissingRequiredClaim(name) | ErrorKind::InvalidClaimFormat(name),
                ) => refused(format!("it has no sound claim {name}")),
                Err(_) => continue,
            });
        }
        Err(refused("no key of the OIDC provider has signed it"))
    }

    fn identity_in(&self, claims: &Value) -> Result<Identity, Rejection> {
        let settings = &self.settings;
        let name = texts(claims, &settings.name_claim).into_iter().next();
        let name =
            name.ok_or_else(|| refused(format!("it has no claim {}", settings.name_claim)))?;
        // No token's name has a colon, so the audit trail cannot confuse the two.
        let name = format!("oidc:{name}");
        limits::name("the name", &name).map_err(|rejection| refused(rejection.detail))?;
        let lacks = |claim: &str, what: &str| {
            Code::Forbidden.because(format!(
                "the claim {claim} in the JWT of {name} gives no {what} here"
            ))
        };
        let given = texts(claims, &settings.roles_claim);
        let role = ROLES
            .into_iter()
            .find(|role| given.contains(&settings.value_for(*role)));
        let limit = |claim: &Option<String>, what| {
            let Some(claim) = claim else { return Ok(None) };
            match texts(claims, claim) {
                names if names.is_empty() => Err(lacks(claim, what)),
                names => Ok(Some(names).filter(|names| !names.iter().any(|name| name == "*"))),
            }
        };
        let seconds = claims["exp"].as_f64().unwrap_or_default();
        let grant = Grant {
            role: role.ok_or_else(|| lacks(&settings.roles_claim, "role"))?,
            namespaces: limit(&settings.namespaces_claim, "namespace")?,
            queues: limit(&settings.queues_claim, "queue")?,
            expires: Some(Time::from_millis((seconds * 1000.0) as i64)),
        };
        Ok(Identity {
            name: name.as_str().into(),
            grant,
            token: None,
        })
    }
}

/// A claim's text or texts. Some providers have dots in a claim's name, and others nest their claims.
fn texts(claims: &Value, name: &str) -> Vec<String> {
    let nested = || name.split('.').fold(claims, |claims, part| &claims[part]);
    match claims.get(name).unwrap_or_else(nested) {
        Value::Array(items) => items
            .iter()
            .filter_map(Value::as_str)
            .map(String::from)
            .collect(),
        // OAuth's own claims for it are lists with spaces.
        Value::String(text) if matches!(name, "scope" | "scp") => {
            text.split(' ').map(String::from).collect()
        }
        Value::String(text) => vec![text.clone()],
        _ => Vec::new(),
    }
}
