//! The routes of the types of links.

use reqwest::Method;
use weirgate_api::{LinkDefinition, LinkType, Page, Paging};

use crate::{Client, Error};

impl Client {
    pub async fn link_types(&self, paging: &Paging) -> Result<Page<LinkType>, Error> {
        self.transport.get(&["links"])?.query(paging).json().await
    }

    pub async fn link_type(&self, name: &str) -> Result<LinkType, Error> {
        self.transport.get(&["links", name])?.json().await
    }

    pub async fn define_link_type(
        &self,
        name: &str,
        definition: &LinkDefinition,
    ) -> Result<LinkType, Error> {
        let call = self.transport.call(Method::PUT, &["links", name])?;
        call.body(definition)?.keyed().json().await
    }

    pub async fn delete_link_type(&self, name: &str) -> Result<(), Error> {
        let call = self.transport.call(Method::DELETE, &["links", name])?;
        call.keyed().done().await
    }
}
