//! Deployments, instances and messages.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use weirgate_api::{Id, InstanceState, NewInstance, NewMessage, Problem, Variables};
use weirgate_engine::limits::MAX_WAIT_MS;
use weirgate_engine::{Code, Command};

use super::{Key, in_tenant, millis, refuse_if, tenant_of, where_key_is};
use crate::http::{Answer, Body, Caller, InPath, NewWork, Refusal, Upload};

const DEFAULT_RESULT_WAIT_MS: i64 = 15_000;

pub(super) async fn deploy(caller: Caller, upload: Upload) -> Answer<Value> {
    let tenant = upload
        .fields
        .iter()
        .find(|(name, _)| name == "tenantId")
        .map(|(_, value)| String::from_utf8_lossy(value));
    let caller = in_tenant(caller, tenant.as_deref())?;
    let commands = upload.commands().await?;
    let file = |command: &Command| {
        if let Command::Deploy(deployment) = command {
            Some(deployment.file.clone())
        } else {
            None
        }
    };
    let files: Vec<_> = commands.iter().filter_map(file).collect();
    refuse_if(
        files.len() < commands.len() || files.is_empty(),
        "definition files here; send them to /api/v1/apply",
    )?;
    let applied: Vec<_> = caller
        .run_all(commands, upload.receipt)
        .await?
        .into_iter()
        .map(|reply| reply.applied())
        .collect();
    let tenant = tenant_of(&caller.namespace);
    let deployments = applied.iter().zip(files).map(|((item, definition), file)| {
        json!({
            "processDefinition": {
                "processDefinitionId": item.name,
                "processDefinitionVersion": item.version,
                "processDefinitionKey": definition.map(Id),
                "resourceName": file,
                "tenantId": tenant,
            },
            "decisionDefinition": null,
            "decisionRequirements": null,
            "form": null,
            "resource": null,
        })
    });
    // Deployments are not kept as such, so one goes by the key of its newest definition.
    let key = applied
        .iter()
        .filter_map(|(_, definition)| *definition)
        .max()
        .map(Id);
    Ok(Json(
        json!({"deploymentKey": key, "tenantId": tenant, "deployments": deployments.collect::<Vec<_>>()}),
    ))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Creation {
    process_definition_id: Option<String>,
    process_definition_version: Option<i32>,
    process_definition_key: Option<Key>,
    variables: Option<Variables>,
    business_id: Option<String>,
    tenant_id: Option<String>,
    await_completion: Option<bool>,
    fetch_variables: Option<Vec<String>>,
    request_timeout: Option<i64>,
    start_instructions: Option<Vec<IgnoredAny>>,
    runtime_instructions: Option<Vec<IgnoredAny>>,
    tags: Option<Vec<IgnoredAny>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Created {
    process_definition_id: String,
    process_definition_version: u32,
    process_definition_key: Id,
    process_instance_key: Id,
    tenant_id: String,
    variables: Variables,
    tags: [String; 0],
    business_id: Option<String>,
}

pub(super) async fn create(
    caller: Caller,
    NewWork(creation, receipt): NewWork<Creation>,
) -> Result<Response, Refusal> {
    let lists = [
        ("startInstructions", creation.start_instructions),
        ("runtimeInstructions", creation.runtime_instructions),
        ("tags", creation.tags),
    ];
    lists
        .into_iter()
        .try_for_each(|(name, list)| refuse_if(list.is_some_and(|list| !list.is_empty()), name))?;
    let definition = creation
        .process_definition_key
        .map(Key::id)
        .filter(|key| *key > 0);
    let caller = match definition {
        Some(key) => where_key_is(caller, key).await?,
        None => in_tenant(caller, creation.tenant_id.as_deref())?,
    };
    let instance = NewInstance {
        process: creation.process_definition_id.unwrap_or_default(),
        version: creation
            .process_definition_version
            .filter(|version| *version > 0)
            .map(i32::unsigned_abs),
        variables: creation.variables.unwrap_or_default(),
        business_key: creation.business_id.clone(),
        traceparent: None,
    };
    let started = caller
        .run(
            Command::Start {
                instance,
                definition,
            },
            receipt,
        )
        .await?
        .started();
    let (id, mut variables) = (started.instance, Variables::default());
    if creation.await_completion == Some(true) {
        let wait = creation
            .request_timeout
            .filter(|wait| *wait > 0)
            .unwrap_or(DEFAULT_RESULT_WAIT_MS)
            .min(MAX_WAIT_MS);
        variables = match caller
            .await_end(id, creation.fetch_variables.unwrap_or_default(), wait)
            .await?
        {
            (InstanceState::Completed, Some(variables)) => variables,
            (InstanceState::Cancelled, _) => {
                return Err(Code::WrongState
                    .because(format!("instance {id} was cancelled"))
                    .into());
            }
            _ => return Ok(still_running(id)),
        };
    }
    let created = Created {
        process_definition_id: started.process,
        process_definition_version: started.version,
        process_definition_key: Id(started.definition),
        process_instance_key: Id(id),
        tenant_id: tenant_of(&caller.namespace),
        variables,
        tags: [],
        business_id: creation.business_id,
    };
    Ok(Json(created).into_response())
}

fn still_running(instance: i64) -> Response {
    let detail =
        format!("instance {instance} has started and goes on, but its result did not come in time");
    let status = StatusCode::GATEWAY_TIMEOUT;
    let (title, code) = (String::new(), "DEADLINE_EXCEEDED".into());
    let problem = Problem {
        title,
        status: status.as_u16(),
        code,
        detail,
        retryable: false,
        problems: Vec::new(),
    };
    (
        status,
        [(axum::http::header::CONTENT_TYPE, "application/problem+json")],
        Extension(problem),
    )
        .into_response()
}

pub(super) async fn cancel(
    caller: Caller,
    InPath(Id(instance)): InPath<Id>,
    Body(IgnoredAny, receipt): Body<IgnoredAny>,
) -> Result<StatusCode, Refusal> {
    let outcome = where_key_is(caller, instance)
        .await?
        .act(
            Command::Cancel {
                instance,
                reason: None,
            },
            receipt,
        )
        .await;
    outcome.map_err(|refusal| match refusal.rejection.code {
        Code::WrongState => Code::NotFound.because(refusal.rejection.detail).into(),
        _ => refusal,
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Publication {
    name: String,
    correlation_key: Option<String>,
    time_to_live: Option<i64>,
    message_id: Option<String>,
    variables: Option<Variables>,
    tenant_id: Option<String>,
}

pub(super) async fn publish(
    caller: Caller,
    NewWork(publication, receipt): NewWork<Publication>,
) -> Answer<Value> {
    let caller = in_tenant(caller, publication.tenant_id.as_deref())?;
    let message = NewMessage {
        name: publication.name,
        key: publication.correlation_key.unwrap_or_default(),
        variables: publication.variables.unwrap_or_default(),
        ttl: Some(millis(publication.time_to_live.unwrap_or(0))),
        id: publication.message_id.filter(|id| !id.is_empty()),
    };
    let published = caller
        .run(Command::Publish(message), receipt)
        .await?
        .published();
    if published.duplicate {
        return Err(Code::AlreadyExists
            .because(format!(
                "message {} has this name, key and id, and is still buffered",
                published.id
            ))
            .into());
    }
    Ok(Json(
        json!({"messageKey": published.id, "tenantId": tenant_of(&caller.namespace)}),
    ))
}
