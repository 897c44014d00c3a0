//! The wire types of `/api/v1`, shared by server and client, and the source of the OpenAPI document.
//!
//! Requests refuse unknown fields. Every route takes `?namespace=NAME`, and every command takes an
//! `Idempotency-Key` header.

mod access;
mod activity;
mod admin;
mod alerts;
mod atomic;
mod audit;
mod bounded;
mod breaker;
mod definitions;
mod delivery;
mod diagnosis;
mod doctor;
mod faults;
mod holds;
mod jobs;
mod lag;
mod links;
mod nodes;
pub mod plain;
mod policies;
mod previews;
mod processes;
mod queues;
mod rate;
mod record_routes;
mod records;
mod recoveries;
mod scalars;
mod schedules;
mod searches;
mod settings;
mod subscriptions;
mod token_file;
mod trace_parent;
mod watches;

pub use access::*;
pub use activity::*;
pub use admin::*;
pub use alerts::*;
pub use atomic::*;
pub use audit::*;
pub use bounded::{MAX_BATCH, TOO_MANY};
pub use breaker::*;
pub use definitions::*;
pub use delivery::*;
pub use diagnosis::*;
pub use doctor::*;
pub use faults::*;
pub use holds::*;
pub use jobs::*;
pub use lag::*;
pub use links::*;
pub use nodes::*;
pub use policies::*;
pub use previews::*;
pub use processes::*;
pub use queues::*;
pub use rate::Rate;
pub use record_routes::*;
pub use records::*;
pub use recoveries::*;
pub use scalars::*;
pub use schedules::*;
pub use searches::*;
pub use settings::*;
pub use subscriptions::*;
pub use token_file::token_file;
pub use trace_parent::TraceParent;
pub use watches::*;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The most bytes in a request body.
pub const MAX_REQUEST_BYTES: usize = 32 << 20;

/// One page of a list.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// Pass it as `cursor` to get the next page; null on the last one.
    pub next: Option<String>,
}

/// An error, as `application/problem+json`.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Problem {
    pub title: String,
    pub status: u16,
    /// Stable, such as `LEASE_LOST`.
    pub code: String,
    /// The cause, and what to do about it.
    pub detail: String,
    /// Nothing was changed, and the same request may succeed later.
    pub retryable: bool,
    /// For files: every problem with its place.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<FileProblem>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FileProblem {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub message: String,
}

impl std::fmt::Display for FileProblem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self {
            file,
            line,
            column,
            message,
        } = self;
        write!(f, "{file}:{line}:{column}: {message}")
    }
}

/// The ids of what was created, in the order of the request.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Ids {
    pub ids: Vec<Id>,
    /// Positions whose dedupe key was in use. Their id is that of the earlier job.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub duplicates: Vec<usize>,
}

/// Why an operator ends work.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Reason {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// Who ended work, and why.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct EndedBy {
    /// The name of the token, or of the rule.
    pub by: String,
    pub reason: Option<String>,
}
