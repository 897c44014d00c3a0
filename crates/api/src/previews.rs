//! When schedules and blackouts would act, saved or not.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::Time;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct SchedulePreview {
    /// The next 10 runs, or as many as are left.
    pub times: Vec<Time>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct BlackoutPreview {
    /// The next 10, or as many as are left. The first may be on now.
    pub periods: Vec<Interval>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct CalendarSpan {
    #[param(inline)]
    pub from: Time,
    #[param(inline)]
    pub to: Time,
}

/// What is planned in a span of time, from now on. It names only those that have something in it.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Calendar {
    pub schedules: Vec<PlannedRuns>,
    pub blackouts: Vec<PlannedPeriods>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct PlannedRuns {
    pub name: String,
    /// The first 50.
    pub times: Vec<Time>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct PlannedPeriods {
    pub name: String,
    /// The first 50.
    pub periods: Vec<Interval>,
}

/// It includes `from`, and ends just before `to`.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, ToSchema)]
pub struct Interval {
    pub from: Time,
    pub to: Time,
}
