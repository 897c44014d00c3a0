//! The routes of alerts.

use reqwest::Method;
use weirgate_api::{Alert, AlertDefinition, Episode, Page, Paging};

use crate::{Client, Error};

impl Client {
    pub async fn alerts(&self, paging: &Paging) -> Result<Page<Alert>, Error> {
        self.transport.get(&["alerts"])?.query(paging).json().await
    }

    pub async fn alert(&self, name: &str) -> Result<Alert, Error> {
        self.transport.get(&["alerts", name])?.json().await
    }

    pub async fn define_alert(&self, name: &str, alert: &AlertDefinition) -> Result<Alert, Error> {
        let call = self.transport.call(Method::PUT, &["alerts", name])?;
        call.body(alert)?.keyed().json().await
    }

    pub async fn delete_alert(&self, name: &str) -> Result<(), Error> {
        let call = self.transport.call(Method::DELETE, &["alerts", name])?;
        call.keyed().done().await
    }

    /// Of every alert, newest first.
    pub async fn episodes(&self, paging: &Paging) -> Result<Page<Episode>, Error> {
        let call = self.transport.get(&["episodes"])?;
        call.query(paging).json().await
    }
}
