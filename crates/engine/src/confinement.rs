//! Keeps a caller that is limited to some queues from reaching the others by an id.

use crate::command::{Command, Target};
use crate::data::{Finished, Text};
use crate::hospital::Fault;
use crate::queue::Job;
use crate::rejection::{Code, Handled};
use crate::tx::Tx;

impl Command {
    /// The job or fault that it acts on, if whoever runs that item's queue may do so.
    pub fn item_of_queue(&self) -> Option<Target> {
        match self {
            Self::Finish { job, .. }
            | Self::Heartbeat { job, .. }
            | Self::RunNow { job }
            | Self::TakeBack { job } => Some(Target::Job(*job)),
            Self::Retry { target, .. }
            | Self::RetryWith { target, .. }
            | Self::Abort { target, .. } => {
                Some(*target).filter(|target| !matches!(target, Target::Instance(_)))
            }
            _ => None,
        }
    }
}

/// An item that does not exist is left to the command, which says so.
pub(crate) fn check(tx: &mut Tx, command: &Command, queues: &[String]) -> Handled {
    let queue: Option<Option<Text>> = match command.item_of_queue() {
        Some(Target::Job(id)) => match tx.get::<Job>(id)? {
            Some(job) => Some(Some(job.queue.clone())),
            None => (tx.get::<Finished<Job>>(id)?).map(|job| Some(job.0.queue.clone())),
        },
        Some(Target::Fault(id)) => match tx.get::<Fault>(id)? {
            Some(fault) => Some(fault.queue.clone()),
            None => (tx.get::<Finished<Fault>>(id)?).map(|fault| fault.0.queue.clone()),
        },
        _ => None,
    };
    let is_own = |queue: Text| queues.iter().any(|own| **own == *queue);
    if queue.is_none_or(|queue| queue.is_some_and(is_own)) {
        return Ok(());
    }
    let detail =
        format!("the caller is limited to the queues {queues:?}, and this belongs to none of them");
    Err(Code::Forbidden.because(detail).into())
}
