//! Work over time, and where it sits in a process.

use axum::Json;
use utoipa_axum::routes;
use weirgate_api::{Activity, ActivityFilter, Duration, ElementCounts, ElementFilter, Page};
use weirgate_engine::activity::Subject;
use weirgate_engine::{Code, Rejection};
use weirgate_store::Timeline;

use super::Routes;
use super::processes::{no_such_version, process};
use crate::http::{Answer, Caller, InPath};

const DEFAULT_WITHIN: Duration = Duration::from_millis(3_600_000);
const MAX_WITHIN: Duration = Duration::from_millis(30 * 86_400_000);

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_activity))
        .routes(routes!(list_elements))
}

/// Get arrivals, completions, faults and backlog over time
#[utoipa::path(get, path = "/activity", tag = "diagnosis", params(ActivityFilter), responses((status = OK, body = Activity)))]
async fn get_activity(caller: Caller<ActivityFilter>) -> Answer<Activity> {
    let (filter, hosted) = (&caller.query, &caller.namespace);
    let refuse = |detail: String| Err(Code::InvalidArgument.because(detail).into());
    let within = filter.within.unwrap_or(DEFAULT_WITHIN);
    if within > MAX_WITHIN {
        return refuse(format!("within is {within}, but {MAX_WITHIN} are kept"));
    }
    let (kind, name, subject): (_, _, fn(_) -> _) =
        match (&filter.queue, &filter.process, &filter.subscription) {
            (None, None, None) => ("namespace", &hosted.name, |_| Subject::Namespace),
            (Some(name), None, None) => ("queue", name, Subject::Queue),
            (None, Some(name), None) => ("process", name, Subject::Process),
            (None, None, Some(name)) => ("subscription", name, Subject::Subscription),
            _ => return refuse("give only one of queue, process and subscription".into()),
        };
    let line = Timeline::new(within.millis(), hosted.created, hosted.now());
    let subject = subject(name.as_str().into());
    let activity = hosted.rows.activity(&subject, &line).await?;
    let missing = || Rejection::no_such(kind, format_args!("{name:.255?}"));
    Ok(Json(activity.ok_or_else(missing)?))
}

/// Count the steps and open faults on each element
///
/// Elements with neither are left out. It has one page.
#[utoipa::path(get, path = "/processes/{process}/elements", tag = "processes", params(("process" = String, Path), ElementFilter), responses((status = OK, body = Page<ElementCounts>)))]
async fn list_elements(
    caller: Caller<ElementFilter>,
    InPath(id): InPath<String>,
) -> Answer<Page<ElementCounts>> {
    let (rows, version) = (&caller.namespace.rows, caller.query.version);
    let versions = 1..=process(rows, &id).await?.version;
    if let Some(version) = version.filter(|version| !versions.contains(version)) {
        return Err(no_such_version(&id, version).into());
    }
    let items = rows.elements(&id, version).await?;
    Ok(Json(Page { items, next: None }))
}
