//! The store's tokens as this node last saw them. The store keeps only hashes of the secrets.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, RwLock};
use std::time::Instant;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};
use weirgate_api::Grant;
use weirgate_engine::Rejection;
use weirgate_store::{Store, StoreError, TokenEntry};

use super::{Identity, looked_up};

pub(super) type Hash = [u8; 32];

pub(crate) fn new_secret() -> String {
    format!("wg_{}", random_code())
}

pub(super) fn random_code() -> String {
    let mut random = [0; 24];
    getrandom::fill(&mut random).expect("the system has randomness");
    BASE64_URL_SAFE_NO_PAD.encode(random)
}

pub(crate) fn hash(secret: &str) -> Hash {
    Sha256::digest(secret).into()
}

pub(crate) fn terms_of(grant: &Grant) -> Vec<u8> {
    serde_json::to_vec(grant).expect("a grant is JSON")
}

/// `None` for a role that only a newer Weirgate knows. Such a token may do nothing here.
pub(crate) fn grant_of(token: &TokenEntry) -> Option<Grant> {
    serde_json::from_slice(&token.terms).ok()
}

pub(super) struct Tokens {
    known: RwLock<HashMap<Hash, Arc<Identity>>>,
    pub lives: RwLock<Vec<(String, Range<i64>)>>,
    /// An admin token that was given at start-up, and is not in the store.
    given: Option<Hash>,
    /// When the last reading began. The lock keeps an older list from replacing a newer one.
    read: tokio::sync::Mutex<Option<Instant>>,
}

impl Tokens {
    pub async fn load(store: &Store, admin_secret: &str) -> Result<Self, StoreError> {
        let admin = hash(admin_secret);
        let stored = store.tokens().await?;
        let tokens = Self {
            known: RwLock::default(),
            lives: RwLock::default(),
            given: Some(admin).filter(|_| stored.iter().all(|token| token.hash != admin)),
            read: Default::default(),
        };
        tokens.refresh(store).await?;
        Ok(tokens)
    }

    /// Callers that wait together share one reading.
    pub async fn refresh(&self, store: &Store) -> Result<(), StoreError> {
        let asked = Instant::now();
        let mut read = self.read.lock().await;
        if read.is_some_and(|began| began > asked) {
            return Ok(());
        }
        let began = Instant::now();
        let stored = store.tokens().await?;
        let life = |token: &TokenEntry| {
            Some((
                token.name.clone(),
                token.created..grant_of(token)?.expires?.millis(),
            ))
        };
        *self.lives.write().expect("no holder panics") = stored.iter().filter_map(life).collect();
        let stored = stored.into_iter().filter_map(|token| {
            let grant = grant_of(&token)?;
            Some((Hash::try_from(token.hash).ok()?, token.name, grant))
        });
        let given = (self.given).map(|hash| (hash, "admin".into(), Identity::everything()));
        let known = stored.chain(given).map(|(hash, name, grant)| {
            let identity = Identity {
                name: name.as_str().into(),
                grant,
                token: Some(hash),
            };
            (hash, Arc::new(identity))
        });
        *self.known.write().expect("no holder panics") = known.collect();
        *read = Some(began);
        Ok(())
    }

    /// A token that another node has only just made is found too.
    pub async fn find(
        &self,
        store: &Store,
        hash: &Hash,
    ) -> Result<Option<Arc<Identity>>, Rejection> {
        let known = || {
            self.known
                .read()
                .expect("no holder panics")
                .get(hash)
                .cloned()
        };
        let found = known();
        if found.is_some() || !store.is_shared() {
            return Ok(found);
        }
        looked_up(self.refresh(store)).await?;
        Ok(known())
    }
}
