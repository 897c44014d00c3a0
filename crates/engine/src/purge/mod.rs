//! Removing finished work once its retention has passed.
//!
//! What ends in a batch is listed in lots, by owner and time. So the purge deletes by key, and never searches.

mod groom;
mod lot;
mod plan;
mod rules;
mod sweep;

pub use lot::{Lot, Owner, Relic};
pub(crate) use lot::{file_lots, job_ended};
pub(crate) use plan::{Plans, survey};
pub(crate) use rules::DEFAULT_RETENTION_MS;
pub use rules::{DailyWindow, Rules, check_retention};
pub(crate) use sweep::sweep;
