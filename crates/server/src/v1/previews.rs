//! What a schedule or blackout would do if it were saved now.

use axum::Json;
use utoipa_axum::routes;
use weirgate_api::{
    BlackoutDefinition, BlackoutPreview, Definition, ScheduleDefinition, SchedulePreview,
};
use weirgate_engine::definitions::Source;
use weirgate_engine::{Command, Mode, Rejection, Request, preview};

use super::Routes;
use crate::http::{Answer, Body, Caller};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(preview_schedule))
        .routes(routes!(preview_blackout))
}

/// Refuses what saving it would.
async fn try_out(caller: &Caller, definition: Definition) -> Result<(), Rejection> {
    let define = Command::Define {
        name: "preview".into(),
        definition,
        source: Source::Live,
    };
    let request = Request::new(caller.by.clone(), Mode::DryRun, vec![Ok(define)])?;
    caller.namespace.call_one(request).await.map(drop)
}

/// Get the next runs of a schedule that is not saved
#[utoipa::path(post, path = "/schedule-previews", tag = "schedules", request_body = ScheduleDefinition, responses((status = OK, body = SchedulePreview)))]
async fn preview_schedule(
    caller: Caller,
    Body(definition, _): Body<ScheduleDefinition>,
) -> Answer<SchedulePreview> {
    try_out(&caller, Definition::Schedule(definition.clone())).await?;
    let now = caller.namespace.now();
    Ok(Json(preview::schedule(&definition, now)?))
}

/// Get the next periods of a blackout that is not saved
#[utoipa::path(post, path = "/blackout-previews", tag = "blackouts", request_body = BlackoutDefinition, responses((status = OK, body = BlackoutPreview)))]
async fn preview_blackout(
    caller: Caller,
    Body(definition, _): Body<BlackoutDefinition>,
) -> Answer<BlackoutPreview> {
    try_out(&caller, Definition::Blackout(definition.clone())).await?;
    let now = caller.namespace.now();
    Ok(Json(preview::blackout(&definition, now)?))
}
