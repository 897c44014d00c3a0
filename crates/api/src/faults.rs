//! Faults: work that failed, and the filters and groups that find it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

use crate::{AttemptError, Duration, Id, Json, Moment, Time, Variables};

/// What became of the work.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FaultState {
    Open,
    Retried,
    Aborted,
    Skipped,
    /// A policy put its job into another queue.
    Moved,
    /// A policy threw it as a BPMN error.
    Rethrown,
    /// Its instance went back to an earlier step.
    WentBack,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FaultCategory {
    /// It is open.
    NeedsRecovery,
    /// The work was given up.
    NotRecoverable,
    Recovered,
    /// A failed attempt that had another one coming.
    RetriedAutomatically,
    /// In a filter only.
    Any,
}

impl FaultCategory {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::NeedsRecovery => "needs_recovery",
            Self::NotRecoverable => "not_recoverable",
            Self::Recovered => "recovered",
            Self::RetriedAutomatically => "retried_automatically",
            Self::Any => "any",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FaultType {
    /// A worker reported a failure, or the engine met a limit.
    System,
    /// A BPMN error that nothing caught.
    Business,
    Expression,
    LapsedLease,
}

impl FaultType {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::Business => "business",
            Self::Expression => "expression",
            Self::LapsedLease => "lapsed_lease",
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Fault {
    pub id: Id,
    pub state: FaultState,
    pub category: FaultCategory,
    pub r#type: FaultType,
    pub code: String,
    pub message: String,
    /// The message with `#` for its ids, numbers and times.
    pub signature: String,
    pub raised: Time,
    pub job: Option<Id>,
    pub queue: Option<String>,
    pub instance: Option<Id>,
    pub process: Option<String>,
    pub version: Option<u32>,
    pub element: Option<String>,
    /// Of the instance, or the key of a plain job.
    pub business_key: Option<String>,
    /// Of the last attempt.
    pub worker: Option<String>,
    /// The host that the last attempt was calling.
    pub target: Option<String>,
    /// The policy that applied.
    pub policy: Option<String>,
    /// Why that policy could not do what it says.
    pub policy_problem: Option<String>,
    /// The subscription that failed, and the position of the event that it failed on.
    pub subscription: Option<String>,
    pub event: Option<u64>,
    /// The content of a refused row of the inbox. Only an open fault that is asked for by its id has it.
    pub inbox_row: Option<String>,
    /// The recovery after which the work failed again.
    pub after_recovery: Option<Id>,
    /// The job's failed attempts, oldest first.
    pub attempts: Vec<AttemptError>,
    pub closed: Option<Time>,
    pub closed_by: Option<String>,
}

/// What faults are grouped by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FaultField {
    Category,
    Type,
    Code,
    #[serde(alias = "message")]
    Signature,
    Process,
    Version,
    Element,
    Queue,
    Worker,
    Target,
    Policy,
    Subscription,
}

impl FaultField {
    /// In the order of the variants.
    pub const NAMES: [&str; 12] = [
        "category",
        "type",
        "code",
        "signature",
        "process",
        "version",
        "element",
        "queue",
        "worker",
        "target",
        "policy",
        "subscription",
    ];

    pub fn as_str(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// A fault must match every field that is given. Empty text, or version 0, matches those that have no such value.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct FaultFilter {
    /// A saved search, which the other fields narrow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<String>,
    /// The default is `needs_recovery`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[param(inline)]
    pub category: Option<FaultCategory>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[param(inline)]
    pub r#type: Option<FaultType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub process: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub queue: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worker: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policy: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subscription: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[param(inline)]
    pub instance: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub business_key: Option<String>,
    /// Of the instance.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[param(inline)]
    pub variable: Option<crate::VariableValue>,
    /// Raised at this time or later.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[param(inline)]
    pub since: Option<Moment>,
    /// Raised before this time.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[param(inline)]
    pub before: Option<Moment>,
}

impl FaultFilter {
    /// The value that it asks of each field that groups can name.
    pub fn values(&self) -> Vec<(&'static str, String)> {
        let fields = serde_json::to_value(self).expect("a filter is JSON");
        let value = |name| match &fields[name] {
            Value::Null => None,
            Value::String(text) => Some((name, text.clone())),
            number => Some((name, number.to_string())),
        };
        FaultField::NAMES.into_iter().filter_map(value).collect()
    }

    /// The opposite of [`Self::values`]: asks for these values, in place of any others for their fields.
    pub fn with_values(&self, by: &[FaultField], values: &[String]) -> Self {
        let mut fields = serde_json::to_value(self).expect("a filter is JSON");
        for (field, value) in by.iter().zip(values) {
            fields[field.as_str()] = match field {
                FaultField::Version => value.parse::<u32>().ok().into(),
                _ => value.as_str().into(),
            };
        }
        serde_json::from_value(fields).expect("the values are those of faults")
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Grouping {
    /// Fields of a filter, with commas between them. The default is `code,signature`.
    pub by: Option<String>,
    /// The default is 100, and the most 1,000.
    pub limit: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct FaultGroups {
    /// The largest first.
    pub items: Vec<FaultGroup>,
    /// Always null: raise `limit` or narrow the filter to see smaller groups.
    pub next: Option<String>,
    pub by: Vec<FaultField>,
    /// The faults that match, in groups that are listed or not.
    pub total: u64,
    /// When the first period of each trend begins, and how long the periods are.
    pub trend_from: Time,
    pub trend_step: Duration,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct FaultGroup {
    /// Of the first field in `by`; null for faults that have none.
    pub value: Option<String>,
    /// Of each field in `by`.
    pub values: Vec<Option<String>>,
    pub count: u64,
    /// These two may be those of faults that have left the group since.
    pub first_seen: Time,
    pub last_seen: Time,
    /// How many of its faults were raised in each of twelve periods, oldest first.
    pub trend: Vec<u64>,
    /// Finds the group's faults.
    pub filter: FaultFilter,
}

/// One filter under a name.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SearchDefinition {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub faults: Option<Box<FaultFilter>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instances: Option<Box<crate::InstanceFilter>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub jobs: Option<Box<crate::JobFilter>>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct SavedSearch {
    pub name: String,
    pub settings: SearchDefinition,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Retry {
    /// For a step of a process: variables to set first, as seen from that step.
    #[serde(default, skip_serializing_if = "Variables::is_empty")]
    pub variables: Variables,
    /// For a plain job: its new payload. Null leaves the payload as it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payload: Option<Json>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct GoBack {
    /// The id of an element in the instance's trace.
    pub to: String,
    /// Variables to set first, as seen from that element.
    #[serde(default, skip_serializing_if = "Variables::is_empty")]
    pub variables: Variables,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Skip {
    /// What the work is taken to have given. For a step of a process it is an object of variables.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Json>,
    /// For an exclusive gateway: the id of the flow to take, or of the element that it leads to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flow: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}
