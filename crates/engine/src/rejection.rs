//! Why a command did not take effect.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::hospital::Failure;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Code {
    InvalidArgument,
    TooLarge,
    Unauthenticated,
    Forbidden,
    NotFound,
    JobNotFound,
    LeaseLost,
    AlreadyCompleted,
    AlreadyExists,
    WrongState,
    VersionConflict,
    LiveEdit,
    QueueFull,
    Overloaded,
    Unavailable,
    OutcomeUnknown,
    Internal,
}

impl Code {
    pub fn because(self, detail: impl Into<String>) -> Rejection {
        Rejection {
            code: self,
            detail: detail.into(),
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::InvalidArgument => "INVALID_ARGUMENT",
            Self::TooLarge => "TOO_LARGE",
            Self::Unauthenticated => "UNAUTHENTICATED",
            Self::Forbidden => "FORBIDDEN",
            Self::NotFound => "NOT_FOUND",
            Self::JobNotFound => "JOB_NOT_FOUND",
            Self::LeaseLost => "LEASE_LOST",
            Self::AlreadyCompleted => "ALREADY_COMPLETED",
            Self::AlreadyExists => "ALREADY_EXISTS",
            Self::WrongState => "WRONG_STATE",
            Self::VersionConflict => "VERSION_CONFLICT",
            Self::LiveEdit => "LIVE_EDIT",
            Self::QueueFull => "QUEUE_FULL",
            Self::Overloaded => "OVERLOADED",
            Self::Unavailable => "UNAVAILABLE",
            Self::OutcomeUnknown => "OUTCOME_UNKNOWN",
            Self::Internal => "INTERNAL",
        }
    }
}

/// Nothing was changed, unless the code is [`Code::OutcomeUnknown`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{detail}")]
pub struct Rejection {
    pub code: Code,
    pub detail: String,
}

impl Rejection {
    pub fn within(self, place: impl Display) -> Self {
        self.code.because(format!("{place}: {}", self.detail))
    }

    pub fn no_such(kind: &str, name: impl Display) -> Self {
        let code = if kind == "job" {
            Code::JobNotFound
        } else {
            Code::NotFound
        };
        code.because(format!("there is no {kind} {name} in this namespace"))
    }
}

/// Why a handler stopped. Its changes are undone in every case.
#[derive(Debug)]
pub(crate) enum Stop {
    /// A row is not cached. The handler runs again once it is.
    Miss,
    Rejected(Rejection),
    /// A step of a process cannot go on, and gets a fault.
    Failed(Failure),
}

impl From<Rejection> for Stop {
    fn from(rejection: Rejection) -> Self {
        Self::Rejected(rejection)
    }
}

impl Stop {
    /// `None` for a miss.
    pub fn rejection(self) -> Option<Rejection> {
        match self {
            Self::Miss => None,
            Self::Rejected(rejection) => Some(rejection),
            Self::Failed(failure) => Some(Code::Internal.because(&*failure.message)),
        }
    }
}

pub(crate) type Handled<T = ()> = Result<T, Stop>;
