//! The routes of watched tables.

use reqwest::Method;
use weirgate_api::{NewWatch, Page, Watch};

use crate::{Client, Error};

impl Client {
    pub async fn watches(&self) -> Result<Page<Watch>, Error> {
        self.transport.get(&["watches"])?.json().await
    }

    /// `table` is written as in SQL.
    pub async fn watch_table(&self, table: &str, new: &NewWatch) -> Result<Watch, Error> {
        let call = self.transport.call(Method::PUT, &["watches", table])?;
        call.body(new)?.without_retries().json().await
    }

    pub async fn unwatch_table(&self, table: &str) -> Result<Watch, Error> {
        let call = self.transport.call(Method::DELETE, &["watches", table])?;
        call.without_retries().json().await
    }
}
