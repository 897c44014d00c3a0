//! One method for each route of `/api/v1`.

use bytes::Bytes;
use reqwest::Method;
use serde::Serialize;
use weirgate_api::*;

use crate::{Client, Error};

impl Client {
    /// Enqueues all of these jobs, or none.
    pub async fn enqueue_batch(&self, queue: &str, jobs: &Enqueue) -> Result<Ids, Error> {
        self.transport
            .post(&["queues", queue, "jobs"], jobs)?
            .keyed()
            .json()
            .await
    }

    /// Takes ready jobs. Dropping the future cancels a poll that is waiting.
    pub async fn lease(&self, queue: &str, request: &LeaseRequest) -> Result<Leased, Error> {
        self.transport
            .post(&["queues", queue, "leases"], request)?
            .waiting(request.wait)
            .json()
            .await
    }

    pub async fn results(&self, results: &Results) -> Result<Verdicts, Error> {
        self.transport
            .post(&["jobs", "results"], results)?
            .keyed()
            .json()
            .await
    }

    pub async fn heartbeats(&self, heartbeats: &Heartbeats) -> Result<Verdicts, Error> {
        self.transport
            .post(&["jobs", "heartbeats"], heartbeats)?
            .json()
            .await
    }

    pub async fn atomic(&self, commands: &Atomic) -> Result<AtomicResults, Error> {
        self.transport
            .post(&["atomic"], commands)?
            .keyed()
            .json()
            .await
    }

    pub async fn jobs(&self, filter: &JobFilter, paging: &Paging) -> Result<Page<Job>, Error> {
        self.transport
            .get(&["jobs"])?
            .query(filter)
            .query(paging)
            .json()
            .await
    }

    pub async fn job(&self, id: Id) -> Result<Job, Error> {
        self.transport.get(&["jobs", &id.to_string()])?.json().await
    }

    pub async fn retry_job(&self, id: Id, retry: &Retry) -> Result<(), Error> {
        self.act("jobs", id, "retry", retry).await
    }

    /// Aborting a task of a process cancels its instance.
    pub async fn abort_job(&self, id: Id, reason: &Reason) -> Result<(), Error> {
        self.act("jobs", id, "abort", reason).await
    }

    pub async fn queues(&self, paging: &Paging) -> Result<Page<Queue>, Error> {
        self.transport.get(&["queues"])?.query(paging).json().await
    }

    pub async fn queue(&self, queue: &str) -> Result<Queue, Error> {
        self.transport.get(&["queues", queue])?.json().await
    }

    /// Replaces the whole definition.
    pub async fn define_queue(
        &self,
        queue: &str,
        definition: &QueueDefinition,
    ) -> Result<Queue, Error> {
        self.transport
            .call(Method::PUT, &["queues", queue])?
            .body(definition)?
            .keyed()
            .json()
            .await
    }

    /// Deploys models and definitions (`.toml`), given by file name and content: all of them, or none.
    pub async fn apply(
        &self,
        files: &[(String, Bytes)],
        options: &ApplyOptions,
    ) -> Result<Applied, Error> {
        self.transport
            .call(Method::POST, &["apply"])?
            .query(options)
            .files(files)?
            .keyed()
            .json()
            .await
    }

    pub async fn processes(&self, paging: &Paging) -> Result<Page<Process>, Error> {
        self.transport
            .get(&["processes"])?
            .query(paging)
            .json()
            .await
    }

    pub async fn process(&self, process: &str) -> Result<Process, Error> {
        self.transport.get(&["processes", process])?.json().await
    }

    pub async fn process_versions(
        &self,
        process: &str,
        paging: &Paging,
    ) -> Result<Page<ProcessVersion>, Error> {
        self.transport
            .get(&["processes", process, "versions"])?
            .query(paging)
            .json()
            .await
    }

    /// The file as it was deployed.
    pub async fn process_xml(
        &self,
        process: &str,
        version: &VersionChoice,
    ) -> Result<Bytes, Error> {
        self.transport
            .get(&["processes", process, "xml"])?
            .query(version)
            .bytes()
            .await
    }

    /// Starts one instance in a request of its own, which can wait for the result.
    pub async fn start_process(&self, process: &str, start: &Start) -> Result<Started, Error> {
        self.transport
            .post(&["processes", process, "instances"], start)?
            .keyed()
            .waiting(start.wait)
            .json()
            .await
    }

    /// Starts all of these instances, or none.
    pub async fn start_batch(&self, instances: &Starts) -> Result<Ids, Error> {
        self.transport
            .post(&["instances"], instances)?
            .keyed()
            .json()
            .await
    }

    pub async fn instances(
        &self,
        filter: &InstanceFilter,
        paging: &Paging,
    ) -> Result<Page<Instance>, Error> {
        self.transport
            .get(&["instances"])?
            .query(filter)
            .query(paging)
            .json()
            .await
    }

    pub async fn instance(&self, id: Id) -> Result<InstanceDetail, Error> {
        self.transport
            .get(&["instances", &id.to_string()])?
            .json()
            .await
    }

    pub async fn trace(&self, id: Id, paging: &Paging) -> Result<Page<TraceEntry>, Error> {
        self.transport
            .get(&["instances", &id.to_string(), "trace"])?
            .query(paging)
            .json()
            .await
    }

    pub async fn cancel_instance(&self, id: Id, reason: &Reason) -> Result<(), Error> {
        self.act("instances", id, "cancel", reason).await
    }

    pub async fn set_variables(&self, id: Id, variables: &SetVariables) -> Result<(), Error> {
        self.transport
            .call(Method::PATCH, &["instances", &id.to_string(), "variables"])?
            .body(variables)?
            .keyed()
            .done()
            .await
    }

    /// Publishes all of these messages, or none.
    pub async fn message_batch(&self, messages: &Messages) -> Result<Published, Error> {
        self.transport
            .post(&["messages"], messages)?
            .keyed()
            .json()
            .await
    }

    pub async fn fault(&self, id: Id) -> Result<Fault, Error> {
        self.transport
            .get(&["faults", &id.to_string()])?
            .json()
            .await
    }

    pub async fn retry_fault(&self, id: Id, retry: &Retry) -> Result<(), Error> {
        self.act("faults", id, "retry", retry).await
    }

    /// Cancels the fault's instance, if it has one.
    pub async fn abort_fault(&self, id: Id, reason: &Reason) -> Result<(), Error> {
        self.act("faults", id, "abort", reason).await
    }

    pub async fn namespaces(&self) -> Result<Page<Namespace>, Error> {
        self.transport.get(&["namespaces"])?.json().await
    }

    pub async fn namespace(&self, name: &str) -> Result<Namespace, Error> {
        self.transport.get(&["namespaces", name])?.json().await
    }

    /// Does nothing when it exists.
    pub async fn create_namespace(&self, name: &str) -> Result<Namespace, Error> {
        self.transport
            .call(Method::PUT, &["namespaces", name])?
            .json()
            .await
    }

    pub async fn openapi(&self) -> Result<Json, Error> {
        self.transport.get(&["openapi.json"])?.json().await
    }

    pub(crate) async fn act(
        &self,
        kind: &str,
        id: Id,
        verb: &str,
        body: &impl Serialize,
    ) -> Result<(), Error> {
        let call = self.transport.post(&[kind, &id.to_string(), verb], body)?;
        call.keyed().done().await
    }
}
