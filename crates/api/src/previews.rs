//! What a definition would do if it were saved now.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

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

/// It includes `from`, and ends just before `to`.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, ToSchema)]
pub struct Interval {
    pub from: Time,
    pub to: Time,
}
