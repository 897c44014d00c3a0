//! Applying files, and the processes that they deploy.

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::IntoResponse;
use serde_json::{Map, Value};
use utoipa::ToSchema;
use utoipa_axum::routes;
use weirgate_api::{
    self as api, Applied, ApplyOptions, DefinitionKind, Page, Paging, ProcessDefinition,
    ProcessVersion, VersionChoice,
};
use weirgate_engine::data::Span;
use weirgate_engine::definitions::Source;
use weirgate_engine::process::{Definition, Process, Settings, Version};
use weirgate_engine::{Code, Command, Mode, Rejection};
use weirgate_store::{Namespace, Search};

use super::reading::{bad_cursor, by_name, page, page_size, shown};
use super::{Routes, definitions};
use crate::http::{Answer, Body, Caller, InPath, Nothing, Refusal, Upload};
use crate::views;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(apply))
        .routes(routes!(list_processes))
        .routes(routes!(get_process, define_process, amend_process))
        .routes(routes!(delete_process_settings))
        .routes(routes!(list_versions))
        .routes(routes!(get_model))
}

/// One part for each file. A file name that ends in `.toml` holds definitions, and one in `.ics` the holidays that they name; any other holds BPMN.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the body")]
struct Files {
    #[schema(content_media_type = "application/octet-stream")]
    files: Vec<String>,
}

/// Deploy models and set definitions, all or nothing
#[utoipa::path(post, path = "/apply", tag = "processes", params(ApplyOptions), request_body(content = Files, content_type = "multipart/form-data"), responses((status = OK, body = Applied)))]
async fn apply(caller: Caller<ApplyOptions>, upload: Upload) -> Answer<Applied> {
    if let Some((name, _)) = upload.fields.first() {
        return Err(Code::InvalidArgument
            .because(format!("the part {name:.100} has no file name"))
            .into());
    }
    let mut commands = upload.commands().await?;
    for command in &mut commands {
        if let Command::Define {
            source: Source::File { overwrite, .. },
            ..
        } = command
        {
            *overwrite = caller.query.overwrite || caller.query.dry_run;
        }
    }
    let replies = if caller.query.dry_run {
        let request = caller
            .identity
            .request(Mode::DryRun, commands.into_iter().map(Ok).collect())?;
        caller
            .namespace
            .call(request)
            .await?
            .into_iter()
            .collect::<Result<_, _>>()?
    } else {
        caller.run_all(commands, upload.receipt).await?
    };
    Ok(Json(Applied {
        items: replies.into_iter().map(|reply| reply.applied().0).collect(),
    }))
}

/// List processes
#[utoipa::path(get, path = "/processes", tag = "processes", params(Paging), responses((status = OK, body = Page<api::Process>)))]
async fn list_processes(caller: Caller<Paging>) -> Answer<Page<api::Process>> {
    let rows = &caller.namespace.rows;
    let Page {
        items: processes,
        next,
    } = by_name::<Process>(rows, &caller.query, |process| &process.id).await?;
    let mut items = Vec::new();
    for process in processes {
        items.push(view(rows, process).await?);
    }
    Ok(Json(Page { items, next }))
}

async fn view(rows: &Namespace, process: Process) -> Result<api::Process, Refusal> {
    let settings = rows.get::<Settings>(&*process.id).await?;
    Ok(views::process(&process, &settings.unwrap_or_default()))
}

pub(super) async fn process(rows: &Namespace, id: &str) -> Result<Process, Refusal> {
    Ok(rows
        .get(id)
        .await?
        .ok_or_else(|| Rejection::no_such("process", format_args!("{id:?}")))?)
}

pub(super) fn no_such_version(id: &str, number: u32) -> Rejection {
    Rejection::no_such("version", format_args!("{number} of {id:?}"))
}

/// Show a process
#[utoipa::path(get, path = "/processes/{process}", tag = "processes", params(("process" = String, Path)), responses((status = OK, body = api::Process)))]
async fn get_process(caller: Caller, InPath(id): InPath<String>) -> Answer<api::Process> {
    let rows = &caller.namespace.rows;
    Ok(Json(view(rows, process(rows, &id).await?).await?))
}

async fn settings(caller: &Caller, id: &str) -> Answer<ProcessDefinition> {
    let settings = caller.namespace.rows.get::<Settings>(id).await?;
    Ok(Json(settings.unwrap_or_default().definition()))
}

/// Set all settings of a process
///
/// Its model may be deployed later.
#[utoipa::path(put, path = "/processes/{process}", tag = "processes", params(("process" = String, Path)), request_body = ProcessDefinition, responses((status = OK, body = ProcessDefinition)))]
async fn define_process(
    caller: Caller,
    InPath(id): InPath<String>,
    Body(definition, receipt): Body<ProcessDefinition>,
) -> Answer<ProcessDefinition> {
    definitions::define(&caller, &id, api::Definition::Process(definition), receipt).await?;
    settings(&caller, &id).await
}

/// Change some settings of a process
///
/// Null gives a setting its default again.
#[utoipa::path(patch, path = "/processes/{process}", tag = "processes", params(("process" = String, Path)), request_body = ProcessDefinition, responses((status = OK, body = ProcessDefinition)))]
async fn amend_process(
    caller: Caller,
    InPath(id): InPath<String>,
    changes: Body<Map<String, Value>>,
) -> Answer<ProcessDefinition> {
    definitions::amend::<ProcessDefinition>(&caller, DefinitionKind::Process, &id, changes).await?;
    settings(&caller, &id).await
}

/// Delete the settings of a process
///
/// Its models and instances stay, under the default settings.
#[utoipa::path(delete, path = "/processes/{process}/settings", tag = "processes", params(("process" = String, Path)), responses((status = NO_CONTENT)))]
async fn delete_process_settings(
    caller: Caller,
    InPath(id): InPath<String>,
    Body(Nothing {}, receipt): Body<Nothing>,
) -> Result<StatusCode, Refusal> {
    definitions::delete(&caller, DefinitionKind::Process, id, receipt).await
}

/// List the versions of a process, newest first
#[utoipa::path(get, path = "/processes/{process}/versions", tag = "processes", params(("process" = String, Path), Paging), responses((status = OK, body = Page<ProcessVersion>)))]
async fn list_versions(
    caller: Caller<Paging>,
    InPath(id): InPath<String>,
) -> Answer<Page<ProcessVersion>> {
    let (rows, size) = (&caller.namespace.rows, page_size(caller.query.limit)?);
    let newest = process(rows, &id).await?.version;
    let from = caller.query.cursor.as_ref().map_or(Ok(newest), |cursor| {
        cursor.parse().map_err(|_| bad_cursor())
    })?;
    let span = Span::new(Version::key_of(&id, 0), Version::key_of(&id, from));
    let versions = rows
        .select::<Version>(&Search {
            newest_first: true,
            ..Search::first(size + 1, span)
        })
        .await?;
    Ok(shown(
        page(versions, size, |version| version.version.to_string()),
        views::version,
    ))
}

/// Get the file that a process came in
#[utoipa::path(get, path = "/processes/{process}/xml", tag = "processes", params(("process" = String, Path), VersionChoice), responses((status = OK, body = String, content_type = "application/xml")))]
async fn get_model(
    caller: Caller<VersionChoice>,
    InPath(id): InPath<String>,
) -> Result<impl IntoResponse, Refusal> {
    let rows = &caller.namespace.rows;
    let number = caller
        .query
        .version
        .unwrap_or(process(rows, &id).await?.version);
    let missing = || no_such_version(&id, number);
    let version = rows
        .get::<Version>(Version::key_of(&id, number))
        .await?
        .ok_or_else(missing)?;
    let definition = rows
        .get::<Definition>(version.definition)
        .await?
        .ok_or_else(missing)?;
    // A browser would run a script inside the XML.
    Ok((
        [
            (CONTENT_TYPE, "application/xml"),
            (CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'"),
        ],
        definition.xml,
    ))
}
