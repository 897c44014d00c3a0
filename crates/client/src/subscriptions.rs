//! The routes of subscriptions.

use reqwest::Method;
use serde::Serialize;
use serde_json::{Map, Value};
use weirgate_api::*;

use crate::{Client, Error};

impl Client {
    pub async fn subscriptions(
        &self,
        filter: &SubscriptionFilter,
        paging: &Paging,
    ) -> Result<Page<Subscription>, Error> {
        let call = self.transport.get(&["subscriptions"])?;
        call.query(filter).query(paging).json().await
    }

    pub async fn subscription(&self, name: &str) -> Result<Subscription, Error> {
        self.transport.get(&["subscriptions", name])?.json().await
    }

    /// Replaces the whole definition, and keeps the watermark.
    pub async fn define_subscription(
        &self,
        name: &str,
        definition: &SubscriptionDefinition,
    ) -> Result<Subscription, Error> {
        self.change_subscription(Method::PUT, &["subscriptions", name], definition)
            .await
    }

    /// Changes the settings that are named. Null removes one.
    pub async fn amend_subscription(
        &self,
        name: &str,
        changes: &Map<String, Value>,
    ) -> Result<Subscription, Error> {
        self.change_subscription(Method::PATCH, &["subscriptions", name], changes)
            .await
    }

    pub async fn delete_subscription(&self, name: &str) -> Result<(), Error> {
        let call = self
            .transport
            .call(Method::DELETE, &["subscriptions", name])?;
        call.keyed().done().await
    }

    pub async fn disable_subscription(
        &self,
        name: &str,
        reason: &Reason,
    ) -> Result<Subscription, Error> {
        self.change_subscription(Method::POST, &["subscriptions", name, "disable"], reason)
            .await
    }

    pub async fn enable_subscription(
        &self,
        name: &str,
        enable: &Enable,
    ) -> Result<Subscription, Error> {
        self.change_subscription(Method::POST, &["subscriptions", name, "enable"], enable)
            .await
    }

    pub async fn skip_subscription(
        &self,
        name: &str,
        step: &WatermarkMove,
    ) -> Result<Subscription, Error> {
        self.change_subscription(Method::POST, &["subscriptions", name, "skip"], step)
            .await
    }

    pub async fn rewind_subscription(
        &self,
        name: &str,
        step: &WatermarkMove,
    ) -> Result<Subscription, Error> {
        self.change_subscription(Method::POST, &["subscriptions", name, "rewind"], step)
            .await
    }

    /// Tries a subscription or criteria on past events, in as many requests as it takes. `progress` sees the sums after
    /// each but the last.
    pub async fn trial(
        &self,
        mut asked: NewTrial,
        mut progress: impl FnMut(&Trial),
    ) -> Result<Trial, Error> {
        let mut trial: Trial = self.transport.post(&["trials"], &asked)?.json().await?;
        while !trial.is_whole() {
            progress(&trial);
            trial.narrow(&mut asked);
            let rest = self.transport.post(&["trials"], &asked)?.json().await?;
            trial.extend(rest, asked.examples);
        }
        Ok(trial)
    }

    async fn change_subscription(
        &self,
        method: Method,
        path: &[&str],
        body: &impl Serialize,
    ) -> Result<Subscription, Error> {
        let call = self.transport.call(method, path)?;
        call.body(body)?.keyed().json().await
    }
}
