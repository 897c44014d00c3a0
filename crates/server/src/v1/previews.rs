//! When schedules and blackouts would act, saved or not.

use axum::Json;
use utoipa_axum::routes;
use weirgate_api::{
    BlackoutDefinition, BlackoutPreview, Calendar, CalendarSpan, Definition, DefinitionKind,
    PlannedPeriods, PlannedRuns, ScheduleDefinition, SchedulePreview, Time,
};
use weirgate_engine::definitions::{Defined, Source};
use weirgate_engine::{Command, Mode, Rejection, Request, preview};
use weirgate_store::Search;

use super::Routes;
use crate::http::{Answer, Body, Caller};

const PREVIEWED: usize = 10;
const MOST_PLANNED: usize = 50;
const MOST_OF_A_KIND: usize = 1000;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(preview_schedule))
        .routes(routes!(preview_blackout))
        .routes(routes!(get_calendar))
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
    let times = preview::runs(&definition, now, PREVIEWED)?;
    Ok(Json(SchedulePreview { times }))
}

/// Get the next periods of a blackout that is not saved
#[utoipa::path(post, path = "/blackout-previews", tag = "blackouts", request_body = BlackoutDefinition, responses((status = OK, body = BlackoutPreview)))]
async fn preview_blackout(
    caller: Caller,
    Body(definition, _): Body<BlackoutDefinition>,
) -> Answer<BlackoutPreview> {
    try_out(&caller, Definition::Blackout(definition.clone())).await?;
    let now = caller.namespace.now();
    let periods = preview::periods(&definition, now, PREVIEWED)?;
    Ok(Json(BlackoutPreview { periods }))
}

/// Get what schedules and blackouts plan for a span of time
///
/// It goes by their definitions, so it takes no account of pauses. It looks at the first 1,000 schedules.
#[utoipa::path(get, path = "/calendar", tag = "schedules", params(CalendarSpan), responses((status = OK, body = Calendar)))]
async fn get_calendar(caller: Caller<CalendarSpan>) -> Answer<Calendar> {
    let CalendarSpan { from, to } = caller.query;
    let after = (from.millis() - 1).max(caller.namespace.now());
    let mut defined = Vec::new();
    for kind in [DefinitionKind::Schedule, DefinitionKind::Blackout] {
        let search = Search::first(MOST_OF_A_KIND, Defined::span_of(kind));
        defined.extend(caller.namespace.rows.select::<Defined>(&search).await?);
    }
    let planning = tokio::task::spawn_blocking(move || plan(&defined, after, to));
    Ok(Json(planning.await.expect("planning does not panic")?))
}

fn plan(defined: &[Defined], after: i64, end: Time) -> Result<Calendar, Rejection> {
    let mut calendar = Calendar::default();
    for row in defined {
        let name = row.name.to_string();
        match row.definition() {
            // Its one slot depends on when a server starts.
            Definition::Schedule(schedule) if schedule.after_start.is_none() => {
                let mut times = preview::runs(&schedule, after, MOST_PLANNED)?;
                times.retain(|time| *time < end);
                calendar.schedules.push(PlannedRuns { name, times });
            }
            Definition::Blackout(blackout) => {
                let mut periods = preview::periods(&blackout, after, MOST_PLANNED)?;
                periods.retain(|period| period.from < end);
                calendar.blackouts.push(PlannedPeriods { name, periods });
            }
            _ => {}
        }
    }
    calendar.schedules.retain(|it| !it.times.is_empty());
    calendar.blackouts.retain(|it| !it.periods.is_empty());
    Ok(calendar)
}
