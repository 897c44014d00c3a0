//! The routes that find faults and recover them in bulk.

use reqwest::Method;
use serde::Serialize;
use weirgate_api::*;

use crate::{Client, Error};

impl Client {
    pub async fn faults(
        &self,
        filter: &FaultFilter,
        paging: &Paging,
    ) -> Result<Page<Fault>, Error> {
        let call = self.transport.get(&["faults"])?;
        call.query(filter).query(paging).json().await
    }

    pub async fn fault_groups(
        &self,
        filter: &FaultFilter,
        grouping: &Grouping,
    ) -> Result<FaultGroups, Error> {
        let call = self.transport.get(&["faults", "groups"])?;
        call.query(filter).query(grouping).json().await
    }

    pub async fn searches(&self, paging: &Paging) -> Result<Page<SavedSearch>, Error> {
        self.transport
            .get(&["searches"])?
            .query(paging)
            .json()
            .await
    }

    pub async fn search(&self, name: &str) -> Result<SavedSearch, Error> {
        self.transport.get(&["searches", name])?.json().await
    }

    pub async fn define_search(
        &self,
        name: &str,
        definition: &SearchDefinition,
    ) -> Result<SavedSearch, Error> {
        let call = self.transport.call(Method::PUT, &["searches", name])?;
        call.body(definition)?.keyed().json().await
    }

    pub async fn delete_search(&self, name: &str) -> Result<(), Error> {
        let call = self.transport.call(Method::DELETE, &["searches", name])?;
        call.keyed().done().await
    }

    pub async fn preview_recovery(&self, new: &NewRecovery) -> Result<RecoveryPreview, Error> {
        self.transport
            .post(&["recovery-previews"], new)?
            .json()
            .await
    }

    pub async fn recover(&self, new: &NewRecovery) -> Result<Recovery, Error> {
        self.transport
            .post(&["recoveries"], new)?
            .keyed()
            .json()
            .await
    }

    pub async fn recoveries(&self, filter: &RecoveryFilter) -> Result<Page<Recovery>, Error> {
        self.transport
            .get(&["recoveries"])?
            .query(filter)
            .json()
            .await
    }

    /// Here and below, `id` may also be the recovery's name.
    pub async fn recovery(&self, id: &str) -> Result<Recovery, Error> {
        self.transport.get(&["recoveries", id])?.json().await
    }

    pub async fn recovery_batches(
        &self,
        id: &str,
        paging: &Paging,
    ) -> Result<Page<RecoveryBatch>, Error> {
        let call = self.transport.get(&["recoveries", id, "batches"])?;
        call.query(paging).json().await
    }

    pub async fn recovery_items(
        &self,
        id: &str,
        paging: &Paging,
    ) -> Result<Page<RecoveryItem>, Error> {
        let call = self.transport.get(&["recoveries", id, "items"])?;
        call.query(paging).json().await
    }

    pub async fn pause_recovery(&self, id: &str, reason: &Reason) -> Result<Recovery, Error> {
        self.steer(id, "pause", reason).await
    }

    pub async fn resume_recovery(&self, id: &str) -> Result<Recovery, Error> {
        self.steer(id, "resume", &serde_json::Map::new()).await
    }

    pub async fn pace_recovery(&self, id: &str, pace: &RecoveryPace) -> Result<Recovery, Error> {
        self.steer(id, "pace", pace).await
    }

    pub async fn cancel_recovery(&self, id: &str, reason: &Reason) -> Result<Recovery, Error> {
        self.steer(id, "cancel", reason).await
    }

    async fn steer(&self, id: &str, verb: &str, body: &impl Serialize) -> Result<Recovery, Error> {
        self.transport
            .post(&["recoveries", id, verb], body)?
            .keyed()
            .json()
            .await
    }
}
