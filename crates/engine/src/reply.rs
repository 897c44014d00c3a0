//! What a command gives back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use weirgate_api::{AppliedItem, Id, Ids, InstanceState, Json, PublishedMessage, Variables};

use crate::command::{Command, Outcome};
use crate::data::Text;
use crate::diagnosis::Told;
use crate::queue::Job;
use crate::waiters::Topic;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Reply {
    Done,
    /// The id of what was made.
    Made(i64),
    Enqueued(Ids),
    /// `definition` is the key of a process's version.
    Applied {
        item: AppliedItem,
        definition: Option<i64>,
    },
    Written(weirgate_api::Written),
    Appended(weirgate_api::Appended),
    Started(Started),
    Published(PublishedMessage),
    Leased {
        queue: Text,
        deliveries: Vec<Delivery>,
    },
    Told(Told),
    /// The variables come once the instance has ended.
    Instance {
        id: i64,
        state: InstanceState,
        variables: Option<Variables>,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Started {
    pub instance: i64,
    pub process: String,
    pub version: u32,
    pub definition: i64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Delivery {
    #[serde(with = "crate::wire::leased_job")]
    pub job: Arc<Job>,
    pub token: String,
    pub length: i64,
    pub attempts_left: u32,
    pub payload: Json,
    pub headers: Vec<(String, String)>,
}

impl Delivery {
    /// Gives the job back with no attempt spent.
    pub fn release(&self) -> Command {
        Command::Finish {
            job: self.job.id,
            token: Some(self.token.clone()),
            outcome: Outcome::Release,
        }
    }
}

/// Each kind of command has one kind of reply, which these take out.
impl Reply {
    pub fn enqueued(self) -> Ids {
        let Self::Enqueued(ids) = self else {
            unreachable!("{self:?}")
        };
        ids
    }

    pub fn deliveries(self) -> Vec<Delivery> {
        let Self::Leased { deliveries, .. } = self else {
            unreachable!("{self:?}")
        };
        deliveries
    }

    pub fn applied(self) -> (AppliedItem, Option<i64>) {
        let Self::Applied { item, definition } = self else {
            unreachable!("{self:?}")
        };
        (item, definition)
    }

    pub fn written(self) -> weirgate_api::Written {
        let Self::Written(written) = self else {
            unreachable!("{self:?}")
        };
        written
    }

    pub fn appended(self) -> weirgate_api::Appended {
        let Self::Appended(appended) = self else {
            unreachable!("{self:?}")
        };
        appended
    }

    pub fn started(self) -> Started {
        let Self::Started(started) = self else {
            unreachable!("{self:?}")
        };
        started
    }

    pub fn published(self) -> PublishedMessage {
        let Self::Published(published) = self else {
            unreachable!("{self:?}")
        };
        published
    }

    pub fn instance(self) -> (InstanceState, Option<Variables>) {
        let Self::Instance {
            state, variables, ..
        } = self
        else {
            unreachable!("{self:?}")
        };
        (state, variables)
    }

    pub fn told(self) -> Told {
        let Self::Told(told) = self else {
            unreachable!("{self:?}")
        };
        told
    }

    /// The jobs, instance, message or recovery that the command made.
    pub fn ids(self) -> Vec<Id> {
        match self {
            Self::Made(id) => vec![Id(id)],
            Self::Enqueued(made) => made.ids,
            Self::Started(started) => vec![Id(started.instance)],
            Self::Published(published) => vec![published.id],
            _ => Vec::new(),
        }
    }

    /// What to wait for, if this reply is "nothing yet".
    pub(crate) fn awaits(&self) -> Option<Topic> {
        match self {
            Self::Leased { queue, deliveries } if deliveries.is_empty() => {
                Some(Topic::Queue(queue.clone()))
            }
            Self::Instance {
                id,
                variables: None,
                ..
            } => Some(Topic::Instance(*id)),
            _ => None,
        }
    }
}
