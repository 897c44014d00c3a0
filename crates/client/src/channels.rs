//! The routes of channels and signing.

use reqwest::Method;
use weirgate_api::{Channel, ChannelDefinition, ChannelTest, Page, Paging, SigningSecret};

use crate::{Client, Error};

impl Client {
    pub async fn channels(&self, paging: &Paging) -> Result<Page<Channel>, Error> {
        self.transport
            .get(&["channels"])?
            .query(paging)
            .json()
            .await
    }

    pub async fn channel(&self, name: &str) -> Result<Channel, Error> {
        self.transport.get(&["channels", name])?.json().await
    }

    pub async fn define_channel(
        &self,
        name: &str,
        definition: &ChannelDefinition,
    ) -> Result<Channel, Error> {
        let call = self.transport.call(Method::PUT, &["channels", name])?;
        call.body(definition)?.keyed().json().await
    }

    pub async fn delete_channel(&self, name: &str) -> Result<(), Error> {
        let call = self.transport.call(Method::DELETE, &["channels", name])?;
        call.keyed().done().await
    }

    /// Sends one test notification. The call is never resent.
    pub async fn test_channel(&self, name: &str) -> Result<ChannelTest, Error> {
        let call = self
            .transport
            .call(Method::POST, &["channels", name, "test"])?;
        call.without_retries().json().await
    }

    /// The secret that the server made. One from its settings is never shown.
    pub async fn signing_secret(&self) -> Result<SigningSecret, Error> {
        self.transport.get(&["signing-secret"])?.json().await
    }
}
