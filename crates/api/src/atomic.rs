//! Several commands as one.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Id, JobResult, NewInstance, NewJob, NewMessage};

/// All of these commands take effect, in order, or none.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Atomic {
    #[serde(deserialize_with = "crate::bounded::list")]
    pub commands: Vec<AtomicCommand>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum AtomicCommand {
    Enqueue {
        queue: String,
        #[serde(deserialize_with = "crate::bounded::list")]
        jobs: Vec<NewJob>,
    },
    Result(JobResult),
    Start(NewInstance),
    Message(NewMessage),
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct AtomicResults {
    /// For each command, the ids of the jobs, instance or message that it made.
    pub ids: Vec<Vec<Id>>,
}
