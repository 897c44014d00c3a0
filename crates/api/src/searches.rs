//! The filters that find instances and jobs.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{Id, InstanceState, JobState, Moment};

/// `NAME=VALUE`, for a variable that a process indexes. A string is written without quotes.
#[derive(Debug, Clone, PartialEq, Eq, ToSchema)]
#[schema(value_type = String, example = "customerId=C-17")]
pub struct VariableValue(String);

impl VariableValue {
    /// A longer value is not indexed.
    pub const MAX_BYTES: usize = 256;

    pub fn name_and_value(&self) -> (&str, &str) {
        self.0.split_once('=').expect("it was checked when read")
    }
}

impl FromStr for VariableValue {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('=') {
            None | Some(("", _)) => Err(format!("\"{text:.40}\" is not like customerId=C-17")),
            Some((_, value)) if value.len() > Self::MAX_BYTES => Err(format!(
                "a value of over {} bytes is not indexed, and cannot be searched",
                Self::MAX_BYTES
            )),
            Some(_) => Ok(Self(text.into())),
        }
    }
}

impl fmt::Display for VariableValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An instance must match every field that is given.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct InstanceFilter {
    /// A saved search, which the other fields narrow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub process: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    /// With a step on this element of `process`. With the state `faulted`: with an open fault on it, even if suspended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[param(inline)]
    pub state: Option<InstanceState>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub business_key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[param(inline)]
    pub variable: Option<VariableValue>,
    /// Started at this time or later.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[param(inline)]
    pub since: Option<Moment>,
    /// Started before this time.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[param(inline)]
    pub before: Option<Moment>,
}

/// A job must match every field that is given.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct JobFilter {
    /// A saved search, which the other fields narrow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub queue: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[param(inline)]
    pub state: Option<JobState>,
    /// The tasks of this process.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub process: Option<String>,
    /// The tasks of this instance.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[param(inline)]
    pub instance: Option<Id>,
    /// Of a task's instance, or the key of a plain job.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub business_key: Option<String>,
    /// Of a task's instance.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[param(inline)]
    pub variable: Option<VariableValue>,
    /// Created at this time or later.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[param(inline)]
    pub since: Option<Moment>,
    /// Created before this time.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[param(inline)]
    pub before: Option<Moment>,
}
