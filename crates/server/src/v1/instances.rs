//! Instances, and the messages that move them.

use axum::Json;
use axum::http::StatusCode;
use utoipa_axum::routes;
use weirgate_api::{
    self as api, FireTimer, Id, Ids, InstanceDetail, InstanceFilter, Messages, NewInstance, Page,
    Paging, Published, Reason, SetVariables, Start, Started, Starts, TraceEntry,
};
use weirgate_engine::limits;
use weirgate_engine::process::{Instance, Step, Trace, Variable};
use weirgate_engine::{Code, Command, Rejection, Reply};
use weirgate_store::{Namespace, Search};

use super::Routes;
use super::reading::{bad_cursor, blobs, newest_first, page, page_size, shown};
use crate::http::{Answer, Body, Caller, Filtered, InPath, NewWork, Refusal};
use crate::views;

const MAX_SHOWN_STEPS: usize = 1000;
const MAX_SHOWN_VARIABLES: usize = 100_000;
const MAX_SHOWN_BYTES: usize = 256 << 20;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(start_instance))
        .routes(routes!(start_instances, list_instances))
        .routes(routes!(get_instance))
        .routes(routes!(get_trace))
        .routes(routes!(cancel_instance))
        .routes(routes!(set_variables))
        .routes(routes!(fire_timer))
        .routes(routes!(publish_messages))
}

/// Start an instance, and perhaps wait for its result
#[utoipa::path(post, path = "/processes/{process}/instances", tag = "instances", params(("process" = String, Path)), request_body = Option<Start>, responses((status = OK, body = Started)))]
async fn start_instance(
    caller: Caller,
    InPath(process): InPath<String>,
    NewWork(start, receipt): NewWork<Start>,
) -> Answer<Started> {
    let Start {
        version,
        variables,
        business_key,
        traceparent,
        wait,
    } = start;
    wait.iter()
        .try_for_each(|wait| limits::wait(wait.millis()))?;
    let instance = NewInstance {
        process,
        version,
        variables,
        business_key,
        traceparent,
    };
    let started = caller
        .run(
            Command::Start {
                instance,
                definition: None,
            },
            receipt,
        )
        .await?
        .started();
    let (state, variables) = match wait {
        Some(wait) => caller
            .await_end(started.instance, Vec::new(), wait.millis())
            .await
            .map(|(state, variables)| (Some(state), variables))?,
        None => (None, None),
    };
    Ok(Json(Started {
        id: Id(started.instance),
        process: started.process,
        version: started.version,
        state,
        variables,
    }))
}

/// Start instances
#[utoipa::path(post, path = "/instances", tag = "instances", request_body = Starts, responses((status = OK, body = Ids)))]
async fn start_instances(
    caller: Caller,
    NewWork(Starts { instances }, receipt): NewWork<Starts>,
) -> Answer<Ids> {
    let commands = instances.into_iter().map(|instance| Command::Start {
        instance,
        definition: None,
    });
    let replies = caller.run_all(commands.collect(), receipt).await?;
    Ok(Json(Ids {
        ids: replies.into_iter().flat_map(Reply::ids).collect(),
        duplicates: Vec::new(),
    }))
}

/// Search instances, ended ones too, newest first
#[utoipa::path(get, path = "/instances", tag = "instances", params(InstanceFilter, Paging), responses((status = OK, body = Page<api::Instance>)))]
async fn list_instances(caller: Caller<Filtered>) -> Answer<Page<api::Instance>> {
    let (filter, paging): (InstanceFilter, Paging) = caller.split()?;
    let hosted = &caller.namespace;
    let filter = hosted.resolve(filter).await?;
    if filter.element.is_some() && filter.process.is_none() {
        let detail = "element is an id within a process; give process too";
        return Err(Code::InvalidArgument.because(detail).into());
    }
    let page = newest_first(hosted, &paging, |stretch| {
        hosted.rows.instances(&filter, stretch)
    });
    Ok(shown(page.await?, views::instance))
}

async fn instance(rows: &Namespace, id: i64) -> Result<Instance, Refusal> {
    Ok(rows
        .find(id)
        .await?
        .ok_or_else(|| Rejection::no_such("instance", id))?)
}

/// Show an instance with its variables and active steps
#[utoipa::path(get, path = "/instances/{id}", tag = "instances", params(("id" = Id, Path)), responses((status = OK, body = InstanceDetail)))]
async fn get_instance(caller: Caller, InPath(Id(id)): InPath<Id>) -> Answer<InstanceDetail> {
    let rows = &caller.namespace.rows;
    // The state is read first, so an instance that is shown as ended has its final variables.
    let instance = instance(rows, id).await?;
    let steps = rows
        .select::<Step>(&Search::first(MAX_SHOWN_STEPS + 1, Step::span_of(id)))
        .await?;
    let variables = rows
        .select::<Variable>(&Search::first(MAX_SHOWN_VARIABLES + 1, Step::span_of(id)))
        .await?;
    if variables.len() > MAX_SHOWN_VARIABLES
        || variables
            .iter()
            .map(|variable| variable.value.bytes())
            .sum::<usize>()
            > MAX_SHOWN_BYTES
    {
        let detail = format!(
            "instance {id} has over {MAX_SHOWN_VARIABLES} variables, or over {} MiB of them",
            MAX_SHOWN_BYTES >> 20
        );
        return Err(Code::TooLarge.because(detail).into());
    }
    let blobs = blobs(
        rows,
        variables.iter().map(|variable| &variable.value).collect(),
    )
    .await?;
    Ok(Json(views::instance_detail(
        &instance, &steps, &variables, &blobs,
    )))
}

/// Get what an instance has done, oldest first
#[utoipa::path(get, path = "/instances/{id}/trace", tag = "instances", params(("id" = Id, Path), Paging), responses((status = OK, body = Page<TraceEntry>)))]
async fn get_trace(caller: Caller<Paging>, InPath(Id(id)): InPath<Id>) -> Answer<Page<TraceEntry>> {
    let (rows, size) = (&caller.namespace.rows, page_size(caller.query.limit)?);
    instance(rows, id).await?;
    let position = |cursor: &str| -> Option<(Id, usize)> {
        let (sequence, entry) = cursor.split_once('.')?;
        Some((sequence.parse().ok()?, entry.parse().ok()?))
    };
    let (Id(sequence), skipped) =
        position(caller.query.cursor.as_deref().unwrap_or("0.0")).ok_or_else(bad_cursor)?;
    let traces = rows
        .select::<Trace>(&Search::first(
            size + 1,
            Step::span_of(id).starting_at(Trace::key_of(id, sequence)),
        ))
        .await?;
    let entries = traces.iter().flat_map(|trace| {
        views::trace(trace)
            .enumerate()
            .map(|(index, entry)| (trace.sequence, index, entry))
    });
    let entries = page(
        entries.skip(skipped).take(size + 1).collect(),
        size,
        |(sequence, index, _)| format!("{sequence}.{index}"),
    );
    Ok(shown(entries, |(_, _, entry)| entry.clone()))
}

/// Cancel an instance
#[utoipa::path(post, path = "/instances/{id}/cancel", tag = "instances", params(("id" = Id, Path)), request_body = Option<Reason>, responses((status = NO_CONTENT)))]
async fn cancel_instance(
    caller: Caller,
    InPath(Id(instance)): InPath<Id>,
    Body(Reason { reason }, receipt): Body<Reason>,
) -> Result<StatusCode, Refusal> {
    caller
        .act(Command::Cancel { instance, reason }, receipt)
        .await
}

/// Set variables in the instance's own scope
#[utoipa::path(patch, path = "/instances/{id}/variables", tag = "instances", params(("id" = Id, Path)), request_body = SetVariables, responses((status = NO_CONTENT)))]
async fn set_variables(
    caller: Caller,
    InPath(Id(instance)): InPath<Id>,
    Body(SetVariables { variables }, receipt): Body<SetVariables>,
) -> Result<StatusCode, Refusal> {
    caller
        .act(
            Command::SetVariables {
                instance,
                variables,
            },
            receipt,
        )
        .await
}

/// Fire a timer that the instance waits for, before it is due
#[utoipa::path(post, path = "/instances/{id}/fire", tag = "instances", params(("id" = Id, Path)), request_body = FireTimer, responses((status = NO_CONTENT)))]
async fn fire_timer(
    caller: Caller,
    InPath(Id(instance)): InPath<Id>,
    Body(FireTimer { element }, receipt): Body<FireTimer>,
) -> Result<StatusCode, Refusal> {
    caller
        .act(Command::FireTimer { instance, element }, receipt)
        .await
}

/// Publish messages
#[utoipa::path(post, path = "/messages", tag = "instances", request_body = Messages, responses((status = OK, body = Published)))]
async fn publish_messages(
    caller: Caller,
    NewWork(Messages { messages }, receipt): NewWork<Messages>,
) -> Answer<Published> {
    let replies = caller
        .run_all(
            messages.into_iter().map(Command::Publish).collect(),
            receipt,
        )
        .await?;
    Ok(Json(Published {
        results: replies.into_iter().map(Reply::published).collect(),
    }))
}
