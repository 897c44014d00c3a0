//! Sessions and sign-in links. Each is a random code that stands for an identity, and is kept in the catalog as a hash.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use weirgate_api::{Grant, Time};
use weirgate_engine::{Code, Rejection};
use weirgate_store::StoreError;

use super::tokens::{Hash, random_code};
use super::{Access, Identity, hash, looked_up};

const SESSION_MS: i64 = 12 * 3_600_000;
pub(crate) const LINK_MS: i64 = 10 * 60_000;
/// How long a node goes on without asking whether another node has ended a session.
const TRUST_FOR: Duration = Duration::from_secs(1);
const FORGET_AFTER: Duration = Duration::from_secs(3600);

pub(super) struct Sessions {
    /// Browsers send a host's cookies to all of its ports, so each store has a name of its own.
    cookie: String,
    /// With the time at which the store was last asked.
    known: Mutex<HashMap<Hash, (Arc<Identity>, Instant)>>,
    /// Unknown codes get one of the store's connections between them.
    asking: tokio::sync::Mutex<()>,
}

impl Sessions {
    pub fn new(store_identity: &str) -> Self {
        Self {
            cookie: format!("weirgate-{store_identity}"),
            known: Mutex::default(),
            asking: Default::default(),
        }
    }

    fn known(&self) -> MutexGuard<'_, HashMap<Hash, (Arc<Identity>, Instant)>> {
        self.known.lock().expect("no holder panics")
    }
}

/// An identity as the store keeps it.
#[derive(Serialize, Deserialize)]
struct Pass {
    name: String,
    grant: Grant,
    token: Option<Hash>,
}

fn identity_in(body: Option<Vec<u8>>) -> Option<Arc<Identity>> {
    let Pass { name, grant, token } = serde_json::from_slice(&body?).ok()?;
    let name = name.as_str().into();
    Some(Arc::new(Identity { name, grant, token }))
}

fn session_key(code: &str) -> Hash {
    hash(&format!("session {code}"))
}

fn link_key(code: &str) -> Hash {
    hash(&format!("link {code}"))
}

impl Access {
    pub fn cookie_name(&self) -> &str {
        &self.sessions.cookie
    }

    /// Gives the code, and the identity that it stands for until the session's end.
    pub async fn begin_session(&self, of: &Identity) -> Result<(String, Identity), StoreError> {
        let (code, end) = (random_code(), self.end_within(SESSION_MS, of));
        let mut identity = of.clone();
        identity.grant.expires = Some(end);
        self.keep(session_key(&code), &identity, end).await?;
        Ok((code, identity))
    }

    pub async fn end_session(&self, code: &str) -> Result<(), StoreError> {
        let key = session_key(code);
        let _alone = self.sessions.asking.lock().await;
        self.store.take_pass(&key).await?;
        self.sessions.known().remove(&key);
        Ok(())
    }

    pub async fn session(&self, code: &str) -> Result<Arc<Identity>, Rejection> {
        let key = session_key(code);
        let known = self
            .sessions
            .known()
            .get_mut(&key)
            .map(|(identity, asked)| {
                let is_due = asked.elapsed() > TRUST_FOR;
                if is_due {
                    *asked = Instant::now();
                }
                (identity.clone(), is_due)
            });
        let identity = match known {
            Some((identity, false)) => Some(identity),
            // The console must go on working while the store is down.
            Some((identity, true)) => self.read_session(key).await.unwrap_or(Some(identity)),
            None => self.read_session(key).await?,
        };
        self.standing(identity, "the session has ended; sign in again")
            .await
    }

    async fn read_session(&self, key: Hash) -> Result<Option<Arc<Identity>>, Rejection> {
        looked_up(async {
            let _alone = self.sessions.asking.lock().await;
            let identity = identity_in(self.store.pass(&key).await?);
            let mut known = self.sessions.known();
            known.retain(|other, (_, asked)| *other != key && asked.elapsed() < FORGET_AFTER);
            known.extend(identity.clone().map(|it| (key, (it, Instant::now()))));
            Ok(identity)
        })
        .await
    }

    /// Gives the code, and when it expires.
    pub async fn new_link(&self, of: &Identity) -> Result<(String, Time), StoreError> {
        let (code, end) = (random_code(), self.end_within(LINK_MS, of));
        self.keep(link_key(&code), of, end).await?;
        Ok((code, end))
    }

    pub async fn use_link(&self, code: &str) -> Result<Arc<Identity>, Rejection> {
        let taken = looked_up(async {
            let _alone = self.sessions.asking.lock().await;
            self.store.take_pass(&link_key(code)).await
        });
        let gone = "this link has been used, or has expired; `weirgate console` prints a new one";
        self.standing(identity_in(taken.await?), gone).await
    }

    /// A pass ends with the token that it came from.
    async fn standing(
        &self,
        identity: Option<Arc<Identity>>,
        otherwise: &str,
    ) -> Result<Arc<Identity>, Rejection> {
        let ended = || Code::Unauthenticated.because(otherwise);
        let identity = identity.ok_or_else(ended)?;
        if let Some(token) = &identity.token {
            let token = self.tokens.find(&self.store, token).await?;
            token.ok_or_else(ended)?;
        }
        self.unexpired(identity)
    }

    /// Nothing outlasts what it came from, so a session cannot prolong itself with links.
    fn end_within(&self, length: i64, of: &Identity) -> Time {
        let end = Time::from_millis(self.presence.now() + length);
        of.grant.expires.map_or(end, |expires| expires.min(end))
    }

    async fn keep(&self, key: Hash, identity: &Identity, end: Time) -> Result<(), StoreError> {
        let pass = Pass {
            name: identity.name.to_string(),
            grant: identity.grant.clone(),
            token: identity.token,
        };
        let body = serde_json::to_vec(&pass).expect("a pass is JSON");
        self.store
            .add_pass(&key, &pass.name, end.millis(), &body)
            .await
    }
}
