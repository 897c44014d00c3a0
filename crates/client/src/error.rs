//! What can go wrong with a call.

use weirgate_api::Problem;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// The server answered with a problem.
    #[error("{} [{}]", .0.detail, .0.code)]
    Refused(Box<Problem>),
    /// Nothing was changed.
    #[error("cannot reach {server}: {cause}; check the URL, and that `weirgate serve` runs there")]
    Unreachable { server: String, cause: String },
    /// Nothing was sent.
    #[error(
        "{server} is not trusted ({cause}); check the URL, and give its authority's certificate with --ca"
    )]
    Untrusted { server: String, cause: String },
    /// A command may or may not have taken effect.
    #[error(
        "{server} did not confirm the command ({cause}); it may have taken effect, so look before you send it again"
    )]
    Unconfirmed { server: String, cause: String },
    #[error(
        "{server} does not answer as Weirgate does: {cause}; check the URL and any proxy on the way"
    )]
    Unexpected { server: String, cause: String },
    /// A setting or an argument that cannot be sent.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    pub fn problem(&self) -> Option<&Problem> {
        match self {
            Self::Refused(problem) => Some(problem),
            _ => None,
        }
    }

    /// Whether the cause may pass by itself, as a restart or an overload does.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Refused(problem) => problem.retryable,
            // A worker outlives a certificate that is renewed late.
            Self::Unreachable { .. } | Self::Untrusted { .. } | Self::Unconfirmed { .. } => true,
            Self::Unexpected { .. } | Self::Invalid(_) => false,
        }
    }
}
