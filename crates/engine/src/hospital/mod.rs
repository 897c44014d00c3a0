//! Faults: work that failed. They are counted in groups, and repaired one by one or by a recovery.

mod admission;
mod census;
mod fault;
pub(crate) mod policy;
pub mod recovery;
mod searches;
mod signature;
mod treatment;

pub(crate) use admission::{
    admit_event, admit_job, admit_notice, admit_row, admit_step, close, note_attempt,
};
pub use census::{Cohort, Period, Tally};
pub(crate) use census::{Movement, remove as uncount};
pub use fault::{Actor, Closing, Closure, Failure, Fault, Kind};
pub(crate) use searches::check as check_search;
pub(crate) use treatment::{abort, go_back, retry, retry_with, skip, skip_along};
