//! Processes, instances and messages.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{Duration, EndedBy, Id, Time, Variables};

#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ApplyOptions {
    /// Say what would change, and change nothing.
    #[serde(default)]
    pub dry_run: bool,
    /// Go ahead even if that undoes a live edit.
    #[serde(default)]
    pub overwrite: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Applied {
    pub items: Vec<AppliedItem>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct AppliedItem {
    /// `process`, or the kind of a definition.
    pub kind: String,
    pub name: String,
    pub change: Change,
    /// Of a process.
    pub version: Option<u32>,
    /// Such as `attempts: 5 -> 10`.
    pub differences: Vec<String>,
    /// The live edits that this undoes.
    pub overwrites: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Created,
    Updated,
    Unchanged,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Process {
    /// The id in the model.
    pub id: String,
    /// The name in the newest version.
    pub name: Option<String>,
    /// The newest version.
    pub version: u32,
    /// Over all versions.
    pub counts: InstanceCounts,
    /// Every setting, with defaults filled in.
    pub settings: ProcessDefinition,
}

/// The settings of a process, for all its versions. One that is left out has its default.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProcessDefinition {
    /// How long an instance is kept after its end, with its trace, jobs and faults. The default is 7d.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retention: Option<Duration>,
    /// For instances that begin from now on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<TraceDetail>,
    /// The variables whose values can be searched, such as `customerId` or `order.region`, in instances that begin from now on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<Vec<String>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TraceDetail {
    #[default]
    Steps,
    /// Steps, and each change of a variable.
    Variables,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct InstanceCounts {
    pub active: u64,
    pub faulted: u64,
    pub suspended: u64,
    /// This and `cancelled` count all there ever were, purged ones too.
    pub completed: u64,
    pub cancelled: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct ProcessVersion {
    pub version: u32,
    /// Its `processDefinitionKey` under `/v2`.
    pub key: Id,
    pub file: String,
    pub deployed: Time,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct VersionChoice {
    /// The default is the newest.
    pub version: Option<u32>,
}

/// All of these instances are started, or none.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Starts {
    #[serde(deserialize_with = "crate::bounded::list")]
    pub instances: Vec<NewInstance>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewInstance {
    pub process: String,
    /// The default is the newest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    #[serde(default, skip_serializing_if = "Variables::is_empty")]
    pub variables: Variables,
    /// Your name for this instance, such as an order number. It need not be unique.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub business_key: Option<String>,
    /// Of W3C Trace Context; all jobs of the instance carry it. The default is the request's header of that name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub traceparent: Option<String>,
}

/// Starts one instance of the process in the path.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Start {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    #[serde(default, skip_serializing_if = "Variables::is_empty")]
    pub variables: Variables,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub business_key: Option<String>,
    /// Of W3C Trace Context; all jobs of the instance carry it. The default is the request's header of that name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub traceparent: Option<String>,
    /// Wait this long for the instance to end. It goes on if the wait runs out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait: Option<Duration>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Started {
    pub id: Id,
    pub process: String,
    pub version: u32,
    /// With `wait`: the state when the instance ended or the wait ran out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<InstanceState>,
    /// With `wait`, once the instance has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variables: Option<Variables>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum InstanceState {
    Active,
    /// Not ended, and at least one step has an open fault.
    Faulted,
    /// It does not move until it is resumed. It may have open faults.
    Suspended,
    Completed,
    Cancelled,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Instance {
    pub id: Id,
    pub process: String,
    pub version: u32,
    pub business_key: Option<String>,
    pub state: InstanceState,
    pub started: Time,
    pub ended: Option<Time>,
    pub cancelled: Option<EndedBy>,
    /// Who suspended it and why, while it is suspended.
    pub suspended: Option<EndedBy>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct InstanceDetail {
    #[serde(flatten)]
    pub instance: Instance,
    /// The variables of the instance's own scope.
    pub variables: Variables,
    /// The active steps; at most 1,000.
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Step {
    pub id: Id,
    pub element: String,
    pub started: Time,
    pub job: Option<Id>,
    pub fault: Option<Id>,
    /// The timers and messages that would move this step.
    pub waits: Vec<Wait>,
    /// The step's local variables.
    pub variables: Variables,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Wait {
    /// The catch or boundary event.
    pub element: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct TraceEntry {
    pub at: Time,
    pub step: Id,
    pub element: String,
    pub event: TraceEvent,
    /// The job of a `started` task, the fault of `faulted` and of a repair.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub related: Option<Id>,
    /// With `trace = "variables"`: what changed since the entry before.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<VariableChange>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct VariableChange {
    pub name: String,
    /// The new value as JSON text, cut after 512 bytes.
    pub value: String,
    /// The length of the whole value.
    pub bytes: usize,
    /// It belongs to a step, and not to the instance's own scope.
    pub local: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TraceEvent {
    /// The step began to wait. A step that does not wait is only `completed`.
    Started,
    Completed,
    Interrupted,
    Faulted,
    Retried,
    /// Its work was left out. `completed` follows when it leaves.
    Skipped,
    /// Variables changed, and no step moved after that.
    Set,
    /// An operator sent its token back. It is `interrupted` next, and the earlier step begins again.
    WentBack,
    /// These two are about the whole instance, and name its process as their element.
    Suspended,
    Resumed,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SetVariables {
    pub variables: Variables,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct FireTimer {
    /// The id of a timer event.
    pub element: String,
}

/// All of these messages are published, or none.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Messages {
    #[serde(deserialize_with = "crate::bounded::list")]
    pub messages: Vec<NewMessage>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewMessage {
    pub name: String,
    /// The correlation key. Empty for a message that only starts instances.
    #[serde(default)]
    pub key: String,
    #[serde(default, skip_serializing_if = "Variables::is_empty")]
    pub variables: Variables,
    /// How long the message is kept for a wait that opens later. The default is 1h; `0s` is now or never.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ttl: Option<Duration>,
    /// While a message with this name, key and id is kept, no second one is published.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Published {
    pub results: Vec<PublishedMessage>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct PublishedMessage {
    pub id: Id,
    /// The instances that it reached or started at once.
    pub instances: Vec<Id>,
    /// Its `id` was in use, so nothing was published.
    pub duplicate: bool,
}
