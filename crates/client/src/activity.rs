//! Work over time, where it sits in a process, and the server's settings.

use weirgate_api::{Activity, ActivityFilter, ElementCounts, ElementFilter, Page, Setting};

use crate::{Client, Error};

impl Client {
    pub async fn activity(&self, filter: &ActivityFilter) -> Result<Activity, Error> {
        let call = self.transport.get(&["activity"])?;
        call.query(filter).json().await
    }

    pub async fn process_elements(
        &self,
        process: &str,
        filter: &ElementFilter,
    ) -> Result<Page<ElementCounts>, Error> {
        let call = self.transport.get(&["processes", process, "elements"])?;
        call.query(filter).json().await
    }

    /// Those of the node that answers.
    pub async fn server_settings(&self) -> Result<Page<Setting>, Error> {
        self.transport.get(&["settings"])?.json().await
    }
}
