//! The routes of policies.

use reqwest::Method;
use weirgate_api::{Page, Paging, Policy, PolicyDefinition};

use crate::{Client, Error};

impl Client {
    pub async fn policies(&self, paging: &Paging) -> Result<Page<Policy>, Error> {
        let call = self.transport.get(&["policies"])?;
        call.query(paging).json().await
    }

    pub async fn policy(&self, name: &str) -> Result<Policy, Error> {
        self.transport.get(&["policies", name])?.json().await
    }

    pub async fn define_policy(
        &self,
        name: &str,
        definition: &PolicyDefinition,
    ) -> Result<Policy, Error> {
        let call = self.transport.call(Method::PUT, &["policies", name])?;
        call.body(definition)?.keyed().json().await
    }

    pub async fn delete_policy(&self, name: &str) -> Result<(), Error> {
        let call = self.transport.call(Method::DELETE, &["policies", name])?;
        call.keyed().done().await
    }
}
