//! Activating jobs, and answering for them by key alone.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use weirgate_api::{BpmnError, Id, JobError, Json, Variables};
use weirgate_engine::limits::MAX_WAIT_MS;
use weirgate_engine::{Command, Delivery, LeaseOrder, Outcome};

use super::{in_tenant, millis, refuse_if, tenant_of, where_key_is};
use crate::http::{Answer, Body, Caller, InPath, Receipt, Refusal};

/// Below the deadline that clients set on the call.
const DEFAULT_POLL_MS: i64 = 10_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Activation {
    r#type: String,
    timeout: i64,
    max_jobs_to_activate: u32,
    worker: Option<String>,
    fetch_variable: Option<Vec<String>>,
    request_timeout: Option<i64>,
    tenant_ids: Option<Vec<String>>,
    with_lease: Option<bool>,
}

#[derive(Serialize)]
pub(super) struct Activated {
    jobs: Vec<ActivatedJob>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ActivatedJob {
    job_key: Id,
    r#type: String,
    process_instance_key: Id,
    root_process_instance_key: Id,
    process_definition_id: String,
    process_definition_key: Id,
    process_definition_version: u32,
    element_id: String,
    element_instance_key: Id,
    custom_headers: BTreeMap<String, String>,
    worker: String,
    retries: u32,
    deadline: i64,
    variables: Json,
    tenant_id: String,
    physical_tenant_id: &'static str,
    kind: &'static str,
    listener_event_type: &'static str,
    user_task: (),
    tags: [String; 0],
    business_id: Option<String>,
    priority: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    job_lease_token: Option<String>,
}

pub(super) async fn activate(
    caller: Caller,
    Body(activation, _receipt): Body<Activation>,
) -> Answer<Activated> {
    let tenants = activation.tenant_ids.unwrap_or_default();
    refuse_if(
        tenants.len() > 1,
        "activating jobs of several tenants at once; run a worker for each",
    )?;
    let caller = in_tenant(caller, tenants.first().map(String::as_str))?;
    let order = LeaseOrder {
        queue: activation.r#type,
        max: activation.max_jobs_to_activate,
        length: Some(millis(activation.timeout)),
        worker: activation.worker.clone(),
        fetch: activation.fetch_variable.unwrap_or_default(),
    };
    let wait = activation
        .request_timeout
        .filter(|wait| *wait != 0)
        .unwrap_or(DEFAULT_POLL_MS)
        .clamp(0, MAX_WAIT_MS);
    let deliveries = caller.wait(Command::Lease(order), wait).await?.deliveries();
    let (tenant, now) = (tenant_of(&caller.namespace), caller.node.presence.now());
    let view = |Delivery {
                    job,
                    token,
                    length,
                    attempts_left,
                    payload,
                    headers,
                }| {
        // A plain job has no process, so it stands in for one.
        let place = job.task.as_ref().map(|task| &task.place);
        let instance = Id(place.map_or(job.id, |place| place.step.instance()));
        ActivatedJob {
            job_key: Id(job.id),
            r#type: job.queue.to_string(),
            process_instance_key: instance,
            root_process_instance_key: instance,
            process_definition_id: place.map_or("job", |place| &place.process).into(),
            process_definition_key: Id(place.map_or(job.id, |place| place.definition)),
            process_definition_version: place.map_or(1, |place| place.version),
            element_id: place.map_or("job", |place| &place.element).into(),
            element_instance_key: Id(place.map_or(job.id, |place| place.step.id())),
            custom_headers: headers.into_iter().collect(),
            worker: activation.worker.clone().unwrap_or_default(),
            retries: attempts_left,
            deadline: now + length,
            variables: match payload.text().starts_with('{') {
                true => payload,
                false => {
                    Json::of(&BTreeMap::from([("payload", payload)])).expect("a payload is JSON")
                }
            },
            tenant_id: tenant.clone(),
            physical_tenant_id: "default",
            kind: "BPMN_ELEMENT",
            listener_event_type: "UNSPECIFIED",
            user_task: (),
            tags: [],
            business_id: job
                .task
                .as_ref()
                .and_then(|task| task.business_key.as_deref())
                .map(String::from),
            priority: job.priority,
            job_lease_token: (activation.with_lease == Some(true)).then_some(token),
        }
    };
    Ok(axum::Json(Activated {
        jobs: deliveries.into_iter().map(view).collect(),
    }))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Completion {
    variables: Option<Json>,
    job_lease_token: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Failure {
    retries: Option<i32>,
    error_message: Option<String>,
    retry_back_off: Option<i64>,
    variables: Option<Variables>,
    job_lease_token: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Thrown {
    error_code: String,
    error_message: Option<String>,
    variables: Option<Variables>,
    job_lease_token: Option<String>,
}

async fn finish(
    caller: Caller,
    job: i64,
    token: Option<String>,
    outcome: Outcome,
    receipt: Receipt,
) -> Result<StatusCode, Refusal> {
    where_key_is(caller, job)
        .await?
        .act(
            Command::Finish {
                job,
                token,
                outcome,
            },
            receipt,
        )
        .await
}

pub(super) async fn complete(
    caller: Caller,
    InPath(Id(job)): InPath<Id>,
    Body(body, receipt): Body<Completion>,
) -> Result<StatusCode, Refusal> {
    finish(
        caller,
        job,
        body.job_lease_token,
        Outcome::Complete(body.variables),
        receipt,
    )
    .await
}

/// Here the worker counts the retries and chooses the backoff.
pub(super) async fn fail(
    caller: Caller,
    InPath(Id(job)): InPath<Id>,
    Body(body, receipt): Body<Failure>,
) -> Result<StatusCode, Refusal> {
    let backoff = Some(millis(body.retry_back_off.unwrap_or(0)));
    let outcome = Outcome::Fail {
        error: JobError {
            message: body.error_message.unwrap_or_default(),
            backoff,
            ..JobError::default()
        },
        attempts_left: Some(body.retries.unwrap_or(0).max(0).unsigned_abs()),
        variables: body.variables.unwrap_or_default(),
    };
    finish(caller, job, body.job_lease_token, outcome, receipt).await
}

pub(super) async fn throw(
    caller: Caller,
    InPath(Id(job)): InPath<Id>,
    Body(body, receipt): Body<Thrown>,
) -> Result<StatusCode, Refusal> {
    let (message, variables) = (
        body.error_message.unwrap_or_default(),
        body.variables.unwrap_or_default(),
    );
    finish(
        caller,
        job,
        body.job_lease_token,
        Outcome::Throw(BpmnError {
            code: body.error_code,
            message,
            variables,
        }),
        receipt,
    )
    .await
}
