//! Who calls, and what they may do. Nothing here knows a protocol.

mod identity;
mod permissions;
mod sessions;
mod tokens;

use std::sync::Arc;
use std::time::Duration;

use weirgate_api::Time;
use weirgate_engine::{Code, Rejection};
use weirgate_store::{Store, StoreError};

pub(crate) use self::identity::Identity;
pub(crate) use self::permissions::Permission;
pub(crate) use self::sessions::LINK_MS;
use self::sessions::Sessions;
use self::tokens::Tokens;
pub(crate) use self::tokens::{grant_of, hash, new_secret, terms_of};
use crate::presence::Presence;

/// How long a caller waits for the store to vouch for a secret that this node does not know.
const LOOK_UP_FOR: Duration = Duration::from_secs(2);

/// The ways in which a caller proves who it is.
pub(crate) struct Access {
    store: Store,
    presence: Arc<Presence>,
    tokens: Tokens,
    sessions: Sessions,
}

impl Access {
    pub async fn load(
        store: &Store,
        presence: Arc<Presence>,
        admin_secret: &str,
    ) -> Result<Self, StoreError> {
        Ok(Self {
            store: store.clone(),
            presence,
            tokens: Tokens::load(store, admin_secret).await?,
            sessions: Sessions::new(&store.identity().await?),
        })
    }

    pub async fn refresh(&self) -> Result<(), StoreError> {
        self.tokens.refresh(&self.store).await
    }

    /// `secret` is what a client sends as a bearer token or as a password.
    pub async fn identify(&self, secret: &str) -> Result<Arc<Identity>, Rejection> {
        let identity = self.tokens.find(&self.store, &hash(secret)).await?;
        self.unexpired(identity.ok_or_else(|| {
            Code::Unauthenticated
                .because("this server does not know the token; it may have been revoked")
        })?)
    }

    fn unexpired(&self, identity: Arc<Identity>) -> Result<Arc<Identity>, Rejection> {
        match identity.grant.expires {
            Some(end) if end <= Time::from_millis(self.presence.now()) => {
                let (name, end) = (&identity.name, end.0);
                Err(Code::Unauthenticated.because(format!("the access of {name} expired at {end}")))
            }
            _ => Ok(identity),
        }
    }
}

/// A store that cannot answer must not make a sound secret look revoked.
async fn looked_up<T>(asking: impl Future<Output = Result<T, StoreError>>) -> Result<T, Rejection> {
    let answer = tokio::time::timeout(LOOK_UP_FOR, asking).await;
    answer.ok().and_then(Result::ok).ok_or_else(|| {
        Code::Unavailable.because(
            "this server does not know the token or session, and cannot ask its store now; try again shortly",
        )
    })
}
