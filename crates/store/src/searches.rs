//! Finding instances, jobs and entries of the audit trail, newest first. No filter here names a saved search.

use std::collections::BTreeSet;

use weirgate_api::{AuditFilter, Id, InstanceFilter, InstanceState, JobFilter, JobState};
use weirgate_engine::data::{Cell, Finished, Row};
use weirgate_engine::definitions::Happening;
use weirgate_engine::hospital::Fault;
use weirgate_engine::hospital::recovery::IN_RECOVERY;
use weirgate_engine::process::Instance;
use weirgate_engine::queue::Job;

use crate::Namespace;
use crate::elements::Element;
use crate::error::Result;
use crate::namespace::tables_of;
use crate::query::{Query, Stretch};

/// So many of an item's newest faults are asked which recovery or policy acted on them.
const FAULTS_OF_AN_ITEM: usize = 100;

impl Namespace {
    pub async fn instances(
        &self,
        filter: &InstanceFilter,
        stretch: Stretch,
    ) -> Result<Vec<Instance>> {
        use InstanceState::{Cancelled, Completed, Faulted};
        let element = filter.process.as_ref().zip(filter.element.as_ref());
        let element = element.map(|(process, id)| Element {
            process,
            version: filter.version,
            id,
        });
        let finished = filter
            .state
            .map(|state| matches!(state, Completed | Cancelled))
            .or(element.map(|_| false));
        let mut query = Query::new(self, &tables_of::<Instance>(finished), stretch);
        let is_narrow = filter.business_key.is_some() || filter.variable.is_some();
        query.text("business_key", &filter.business_key, false);
        query.text(
            "process",
            &filter.process,
            is_narrow || filter.state == Some(Cancelled),
        );
        let version = filter.version.map(|version| Cell::Int(version.into()));
        query.equal("version", version, false);
        let faulted_on = element.filter(|_| filter.state == Some(Faulted));
        if let Some(element) = faulted_on {
            element.keep_faulted(&mut query);
        } else {
            query.equal("state", filter.state.map(Instance::state_cell), is_narrow);
        }
        if let Some(variable) = &filter.variable {
            let instances = query.instances_with(variable);
            query.and(&format!("t.key IN ({instances})"));
        }
        let started = |instance: &Instance| instance.started;
        query.made([filter.since, filter.before], started).await?;
        match element.filter(|_| faulted_on.is_none()) {
            Some(_) if finished == Some(true) => Ok(Vec::new()),
            Some(element) => self.instances_on(element, &query, stretch).await,
            None => query.all_rows().await,
        }
    }

    pub async fn jobs(&self, filter: &JobFilter, stretch: Stretch) -> Result<Vec<Job>> {
        use JobState::{Aborted, Completed};
        let finished = filter
            .state
            .map(|state| matches!(state, Completed | Aborted));
        let mut query = Query::new(self, &tables_of::<Job>(finished), stretch);
        let is_narrow =
            filter.business_key.is_some() || filter.variable.is_some() || filter.instance.is_some();
        query.text(
            "queue",
            &filter.queue,
            is_narrow || filter.state == Some(Aborted),
        );
        query.text("process", &filter.process, false);
        query.equal("state", filter.state.map(Job::state_cell), is_narrow);
        query.equal(
            "instance",
            filter.instance.map(|Id(id)| Cell::Int(id)),
            false,
        );
        if let Some(variable) = &filter.variable {
            let instances = query.instances_with(variable);
            query.and(&format!("t.instance IN ({instances})"));
        }
        query
            .made([filter.since, filter.before], |job: &Job| job.created)
            .await?;
        let Some(key) = &filter.business_key else {
            return query.all_rows().await;
        };
        let key = query.bind(key.as_str());
        let instances = tables_of::<Instance>(None).into_iter();
        let instances = instances
            .map(|table| format!("SELECT key FROM @{} WHERE business_key = {key}", table.name));
        let instances = Vec::from_iter(instances).join(" UNION ALL ");
        let ways = [
            format!("t.business_key = {key}"),
            format!("t.instance IN ({instances})"),
        ];
        query.rows(&ways).await
    }

    pub async fn audit(&self, filter: &AuditFilter, stretch: Stretch) -> Result<Vec<Happening>> {
        let mut query = Query::new(self, &[Happening::TABLE], stretch);
        let is_narrow = filter.name.is_some() || filter.item.is_some();
        query.text("name", &filter.name, false);
        query.text("kind", &filter.kind, is_narrow);
        query.text("actor", &filter.by, is_narrow);
        query.text("action", &filter.action, is_narrow);
        query
            .made([filter.since, filter.before], |entry: &Happening| entry.at)
            .await?;
        let Some(Id(item)) = filter.item else {
            return query.all_rows().await;
        };
        let columns = ["job", "instance", "fault"];
        let mut ways = Vec::from(columns.map(|column| format!("t.{column} = {item}")));
        for (kind, name) in self.rules_that_acted_on(item).await? {
            let (kind, name) = (query.bind(kind), query.bind(name));
            ways.push(format!(
                "t.name = {name} AND coalesce(t.kind, t.kind) = {kind}"
            ));
        }
        query.rows(&ways).await
    }

    /// The kinds and names of the recoveries and policies that the item's faults tell of.
    async fn rules_that_acted_on(&self, item: i64) -> Result<BTreeSet<(&'static str, String)>> {
        let stretch = Stretch {
            newest: i64::MAX,
            limit: FAULTS_OF_AN_ITEM,
            now: 0,
        };
        let mut ways = vec![format!("t.key = {item}"), format!("t.instance = {item}")];
        // The job of a fault has no index, so only the faults that came after it are read, and only for a job.
        let is_instance_or_fault = self.find::<Instance>(item).await?.is_some()
            || self.find::<Fault>(item).await?.is_some();
        if !is_instance_or_fault {
            ways.push(format!("t.job = {item} AND t.key > {item}"));
        }
        let query = Query::new(self, &[Fault::TABLE, Finished::<Fault>::TABLE], stretch);
        let mut rules = BTreeSet::new();
        for fault in query.rows::<Fault>(&ways).await? {
            rules.extend(fault.policy.map(|policy| ("policy", policy.to_string())));
            let closer = fault.closing.map(|closing| closing.by).unwrap_or_default();
            rules.extend(
                closer
                    .split_once(IN_RECOVERY)
                    .map(|(_, name)| ("recovery", name.into())),
            );
        }
        Ok(rules)
    }
}
