//! Faults: work that failed and is kept for a person, who retries or aborts it.

mod fault;
mod treatment;

pub use fault::{Actor, Closing, Failure, Fault, Kind};
pub(crate) use treatment::{abort, admit_job, admit_step, close, retry};
