//! Who calls, and what they may do. Nothing here knows a protocol.

mod identity;
mod oidc;
mod permissions;
mod provider;
mod sessions;
mod tokens;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use weirgate_api::Time;
use weirgate_engine::{Code, Rejection};
use weirgate_store::{Store, StoreError};

pub(crate) use self::identity::Identity;
use self::oidc::{Oidc, is_jwt};
pub(crate) use self::permissions::Permission;
pub(crate) use self::sessions::LINK_MS;
use self::sessions::Sessions;
use self::tokens::Tokens;
pub(crate) use self::tokens::{grant_of, hash, new_secret, terms_of};
use crate::presence::Presence;
use crate::settings::OidcSettings;

/// How long a caller waits for the store to vouch for a secret that this node does not know.
const LOOK_UP_FOR: Duration = Duration::from_secs(2);

/// The ways in which a caller proves who it is.
pub(crate) struct Access {
    store: Store,
    presence: Arc<Presence>,
    tokens: Tokens,
    sessions: Sessions,
    oidc: Option<Oidc>,
}

impl Access {
    pub async fn load(
        store: &Store,
        presence: Arc<Presence>,
        admin_secret: &str,
        oidc: &OidcSettings,
    ) -> Result<Self, StoreError> {
        Ok(Self {
            store: store.clone(),
            presence,
            tokens: Tokens::load(store, admin_secret).await?,
            sessions: Sessions::new(&store.identity().await?),
            oidc: Oidc::new(oidc),
        })
    }

    pub async fn refresh(&self) -> Result<(), StoreError> {
        self.tokens.refresh(&self.store).await
    }

    /// Runs for as long as the node does.
    pub async fn follow_provider(&self) {
        if let Some(oidc) = &self.oidc {
            oidc.provider.follow().await;
        }
    }

    pub fn oidc_problem(&self) -> Option<String> {
        self.oidc.as_ref()?.provider.seen().problem
    }

    /// Of the tokens that expire: their names, with their beginnings and ends.
    pub fn lives_of_tokens(&self) -> Vec<(String, Range<i64>)> {
        self.tokens.lives.read().expect("no holder panics").clone()
    }

    /// `secret` is what a client sends as a bearer token or as a password.
    pub async fn identify(&self, secret: &str) -> Result<Arc<Identity>, Rejection> {
        if let Some(oidc) = &self.oidc
            && is_jwt(secret)
        {
            return self.unexpired(oidc.identify(secret).await?);
        }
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
