//! What can go wrong in a store.

use weirgate_engine::data::Damaged;

#[derive(Debug, Clone, thiserror::Error)]
pub enum StoreError {
    /// It may pass.
    #[error("the store failed: {0}")]
    Failed(String),
    /// It needs a person.
    #[error("{0}")]
    Unusable(String),
}

impl From<Damaged> for StoreError {
    fn from(damaged: Damaged) -> Self {
        Self::Unusable(damaged.to_string())
    }
}

pub(crate) type Result<T, E = StoreError> = std::result::Result<T, E>;

#[derive(Debug, Clone, thiserror::Error)]
pub enum CommitError {
    #[error("another server took the namespace over, or the database went back in time")]
    Fenced,
    #[error("the database refused a row: {0}")]
    Refused(String),
    #[error("the store failed: {0}")]
    NotApplied(String),
    /// The commit may have happened, and may still happen.
    #[error("the store failed during a commit: {0}")]
    Doubtful(String),
}
