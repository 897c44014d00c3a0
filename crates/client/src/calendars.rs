//! The routes of schedules and blackouts, and the list of what is coming due.

use reqwest::Method;
use weirgate_api::*;

use crate::{Client, Error};

impl Client {
    pub async fn schedules(&self, paging: &Paging) -> Result<Page<Schedule>, Error> {
        let call = self.transport.get(&["schedules"])?;
        call.query(paging).json().await
    }

    pub async fn schedule(&self, name: &str) -> Result<Schedule, Error> {
        self.transport.get(&["schedules", name])?.json().await
    }

    /// Replaces the whole definition.
    pub async fn define_schedule(
        &self,
        name: &str,
        definition: &ScheduleDefinition,
    ) -> Result<Schedule, Error> {
        let call = self.transport.call(Method::PUT, &["schedules", name])?;
        call.body(definition)?.keyed().json().await
    }

    pub async fn delete_schedule(&self, name: &str) -> Result<(), Error> {
        let call = self.transport.call(Method::DELETE, &["schedules", name])?;
        call.keyed().done().await
    }

    /// Runs it out of turn. Gives the id of the job, instance, message or recovery.
    pub async fn run_schedule(&self, name: &str) -> Result<Ids, Error> {
        let path = ["schedules", name, "run"];
        let call = self.transport.call(Method::POST, &path)?;
        call.keyed().json().await
    }

    /// Its next runs, if it were saved now.
    pub async fn preview_schedule(
        &self,
        definition: &ScheduleDefinition,
    ) -> Result<SchedulePreview, Error> {
        let call = self.transport.call(Method::POST, &["schedule-previews"])?;
        call.body(definition)?.keyed().json().await
    }

    /// Its next periods, if it were saved now.
    pub async fn preview_blackout(
        &self,
        definition: &BlackoutDefinition,
    ) -> Result<BlackoutPreview, Error> {
        let call = self.transport.call(Method::POST, &["blackout-previews"])?;
        call.body(definition)?.keyed().json().await
    }

    pub async fn blackouts(&self) -> Result<Page<Blackout>, Error> {
        self.transport.get(&["blackouts"])?.json().await
    }

    pub async fn blackout(&self, name: &str) -> Result<Blackout, Error> {
        self.transport.get(&["blackouts", name])?.json().await
    }

    /// Replaces the whole definition.
    pub async fn define_blackout(
        &self,
        name: &str,
        definition: &BlackoutDefinition,
    ) -> Result<Blackout, Error> {
        let call = self.transport.call(Method::PUT, &["blackouts", name])?;
        call.body(definition)?.keyed().json().await
    }

    pub async fn delete_blackout(&self, name: &str) -> Result<(), Error> {
        let call = self.transport.call(Method::DELETE, &["blackouts", name])?;
        call.keyed().done().await
    }

    /// Ends the period that is on now. Later ones still come.
    pub async fn end_blackout(&self, name: &str) -> Result<(), Error> {
        let path = ["blackouts", name, "end"];
        let call = self.transport.call(Method::POST, &path)?;
        call.keyed().done().await
    }

    pub async fn upcoming(&self, filter: &UpcomingFilter) -> Result<Page<Upcoming>, Error> {
        let call = self.transport.get(&["upcoming"])?;
        call.query(filter).json().await
    }
}
