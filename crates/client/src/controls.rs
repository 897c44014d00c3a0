//! The routes that pause, limit and define.

use reqwest::Method;
use serde_json::{Map, Value, json};
use weirgate_api::*;

use crate::{Client, Error};

impl Client {
    /// `name` is that of the namespace, queue, process or schedule. Everything has none.
    pub async fn pause(&self, scope: Scope, name: &str, pause: &NewPause) -> Result<(), Error> {
        self.transport
            .post(&path(scope, name, "pause"), pause)?
            .keyed()
            .done()
            .await
    }

    pub async fn resume(&self, scope: Scope, name: &str, reason: &Reason) -> Result<(), Error> {
        self.transport
            .post(&path(scope, name, "resume"), reason)?
            .keyed()
            .done()
            .await
    }

    pub async fn pauses(&self) -> Result<Page<Pause>, Error> {
        self.transport.get(&["pauses"])?.json().await
    }

    /// Changes the settings that are named. Null gives one its default again.
    pub async fn amend_queue(
        &self,
        queue: &str,
        changes: &Map<String, Value>,
    ) -> Result<Queue, Error> {
        self.transport
            .call(Method::PATCH, &["queues", queue])?
            .body(changes)?
            .keyed()
            .json()
            .await
    }

    /// The queue's jobs stay, under the default settings.
    pub async fn delete_queue(&self, queue: &str) -> Result<(), Error> {
        self.transport
            .call(Method::DELETE, &["queues", queue])?
            .keyed()
            .done()
            .await
    }

    pub async fn close_breaker(&self, queue: &str, reason: &Reason) -> Result<(), Error> {
        let path = path(Scope::Queue, queue, "close-breaker");
        self.transport.post(&path, reason)?.keyed().done().await
    }

    /// Ends a delay or backoff.
    pub async fn run_job_now(&self, id: Id) -> Result<(), Error> {
        self.act("jobs", id, "run-now", &json!({})).await
    }

    /// Takes a job from its worker, with no attempt spent.
    pub async fn release_job(&self, id: Id) -> Result<(), Error> {
        self.act("jobs", id, "release", &json!({})).await
    }

    pub async fn fire_timer(&self, instance: Id, timer: &FireTimer) -> Result<(), Error> {
        self.act("instances", instance, "fire", timer).await
    }

    pub async fn definitions(&self, paging: &Paging) -> Result<Page<StatedDefinition>, Error> {
        self.transport
            .get(&["definitions"])?
            .query(paging)
            .json()
            .await
    }

    /// Sets the settings that `changes` names. Null gives one its default again.
    pub async fn amend_process(
        &self,
        process: &str,
        changes: &Map<String, Value>,
    ) -> Result<ProcessDefinition, Error> {
        let call = self
            .transport
            .call(Method::PATCH, &["processes", process])?;
        call.body(changes)?.keyed().json().await
    }

    /// Its models and instances stay, under the default settings.
    pub async fn delete_process_settings(&self, process: &str) -> Result<(), Error> {
        let path = ["processes", process, "settings"];
        self.transport
            .call(Method::DELETE, &path)?
            .keyed()
            .done()
            .await
    }

    pub async fn audit(
        &self,
        filter: &AuditFilter,
        paging: &Paging,
    ) -> Result<Page<AuditEntry>, Error> {
        let call = self.transport.get(&["audit"])?;
        call.query(filter).query(paging).json().await
    }

    pub async fn audit_entry(&self, id: Id) -> Result<AuditEntry, Error> {
        self.transport
            .get(&["audit", &id.to_string()])?
            .json()
            .await
    }
}

fn path<'a>(scope: Scope, name: &'a str, verb: &'a str) -> Vec<&'a str> {
    match scope {
        Scope::Everything => vec![verb],
        Scope::Namespace => vec!["namespaces", name, verb],
        Scope::Queue => vec!["queues", name, verb],
        Scope::Process => vec!["processes", name, verb],
        Scope::Schedule => vec!["schedules", name, verb],
        Scope::Subscription => vec!["subscriptions", name, verb],
    }
}
