//! Who may call. The store keeps only hashes of the secrets.

use std::collections::HashMap;
use std::sync::RwLock;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};
use weirgate_engine::data::Text;
use weirgate_store::{Store, StoreError};

pub(crate) fn new_secret() -> String {
    let mut random = [0; 24];
    getrandom::fill(&mut random).expect("the system has randomness");
    format!("wg_{}", BASE64_URL_SAFE_NO_PAD.encode(random))
}

pub(crate) fn hash(secret: &str) -> [u8; 32] {
    Sha256::digest(secret).into()
}

/// The store's tokens as this node last saw them.
pub(crate) struct Tokens {
    names: RwLock<HashMap<Vec<u8>, Text>>,
    /// The hash of an admin token that was given at start-up, and is not in the store.
    given: Option<Vec<u8>>,
    /// An older list must not replace a newer one.
    refreshing: tokio::sync::Mutex<()>,
}

impl Tokens {
    pub async fn load(store: &Store, admin_secret: &str) -> Result<Self, StoreError> {
        let admin = hash(admin_secret).to_vec();
        let is_stored = store
            .tokens()
            .await?
            .iter()
            .any(|token| token.hash == admin);
        let tokens = Self {
            names: RwLock::default(),
            given: (!is_stored).then_some(admin),
            refreshing: Default::default(),
        };
        tokens.refresh(store).await?;
        Ok(tokens)
    }

    pub async fn refresh(&self, store: &Store) -> Result<(), StoreError> {
        let _alone = self.refreshing.lock().await;
        let stored = store
            .tokens()
            .await?
            .into_iter()
            .map(|token| (token.hash, token.name.as_str().into()));
        *self.names.write().expect("no holder panics") = stored
            .chain(self.given.clone().map(|given| (given, "admin".into())))
            .collect();
        Ok(())
    }

    pub fn name_of(&self, secret: &str) -> Option<Text> {
        self.names
            .read()
            .expect("no holder panics")
            .get(&hash(secret)[..])
            .cloned()
    }
}
