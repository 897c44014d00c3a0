//! Repairs of one fault, and suspending an instance.

use serde::Serialize;
use weirgate_api::{GoBack, Id, Reason, Retry, Skip};

use crate::{Client, Error};

/// A way to name an open fault.
#[derive(Debug, Clone, Copy)]
pub enum Faulted {
    Fault(Id),
    Job(Id),
    /// Refused if the instance has several.
    Instance(Id),
}

impl Client {
    pub async fn retry(&self, work: Faulted, retry: &Retry) -> Result<(), Error> {
        self.repair(work, "retry", retry).await
    }

    /// The job or step counts as completed.
    pub async fn skip(&self, work: Faulted, skip: &Skip) -> Result<(), Error> {
        self.repair(work, "skip", skip).await
    }

    /// The steps from the earlier one on run again.
    pub async fn go_back(&self, work: Faulted, back: &GoBack) -> Result<(), Error> {
        self.repair(work, "back", back).await
    }

    pub async fn suspend_instance(&self, id: Id, reason: &Reason) -> Result<(), Error> {
        self.act("instances", id, "suspend", reason).await
    }

    pub async fn resume_instance(&self, id: Id, reason: &Reason) -> Result<(), Error> {
        self.act("instances", id, "resume", reason).await
    }

    async fn repair(&self, work: Faulted, verb: &str, body: &impl Serialize) -> Result<(), Error> {
        let (kind, id) = match work {
            Faulted::Fault(id) => ("faults", id),
            Faulted::Job(id) => ("jobs", id),
            Faulted::Instance(id) => ("instances", id),
        };
        self.act(kind, id, verb, body).await
    }
}
