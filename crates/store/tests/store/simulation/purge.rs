//! The last phase of a run: all that it has made is purged, while commits fail and owners change.

use serde_json::json;
use weirgate_api::DefinitionKind;
use weirgate_engine::Command;
use weirgate_engine::data::{Finished, TABLES};
use weirgate_engine::hospital::{Cohort, Fault};
use weirgate_engine::process::{Instance, Process};
use weirgate_engine::queue::{Job, Queue};

use super::{World, audit};
use crate::faulty::Mishap;

const WEEK: i64 = 7 * 86_400_000;

impl World {
    /// Until the last phase the retentions are long, so that the checks see all work.
    pub(super) async fn set_retentions(&mut self, retention: &str) {
        for queue in audit::all::<Queue>(&self.namespace).await {
            self.retain(DefinitionKind::Queue, &queue.name, retention)
                .await;
        }
        self.retain(DefinitionKind::Process, "parcel", retention)
            .await;
    }

    async fn retain(&mut self, kind: DefinitionKind, name: &str, retention: &str) {
        let changes = [("retention".into(), json!(retention))]
            .into_iter()
            .collect();
        let name = name.into();
        self.owner
            .call(Command::Amend {
                kind,
                name,
                changes,
            })
            .await
            .unwrap();
    }

    pub(super) async fn purge_everything(&mut self) {
        let queues = audit::all::<Queue>(&self.namespace).await;
        let kept = self.rng.choice(&queues).unwrap().name.clone();
        let (counts, jobs) = (self.counts().await, self.finished_jobs().await);
        self.set_retentions("30d").await;
        self.retain(DefinitionKind::Queue, &kept, "200d").await;

        self.pass(5 * WEEK).await;
        let is_kept = |job: &&Job| job.queue == kept && job.task.is_none();
        let expected = Vec::from_iter(jobs.iter().filter(is_kept).map(|job| job.id));
        let left = self.finished_jobs().await;
        assert_eq!(Vec::from_iter(left.iter().map(|job| job.id)), expected);
        assert!(
            audit::all::<Finished<Instance>>(&self.namespace)
                .await
                .is_empty()
        );

        self.pass(53 * WEEK).await;
        assert_eq!(self.counts().await, counts);
        let settings = [
            "defined",
            "occupancies",
            "samples",
            "alerts",
            "policies",
            "holds",
            "schedules",
            "queues",
            "processes",
            "process_settings",
            "versions",
            "definitions",
        ];
        for table in TABLES
            .iter()
            .filter(|table| !settings.contains(&table.name))
        {
            let sql = format!("SELECT key FROM @{}", table.name);
            let rows = self.namespace.database.query(&sql, &[]).await.unwrap();
            assert_eq!(rows.len(), 0, "rows are left in {}", table.name);
        }
    }

    async fn pass(&mut self, time: i64) {
        let end = self.now + time + 1000;
        for turn in (0..12).rev() {
            self.now = self.now.max(end - turn * 1_800_000);
            self.owner.engine.advance(self.now);
            let mishaps = [Mishap::Failure, Mishap::LostAnswer, Mishap::Straggler];
            self.database.plan(self.rng.choice(mishaps));
            self.owner.poll();
            self.owner.send_load().await;
            self.owner.hear_load();
            self.owner.poll();
            if self.rng.bool() {
                self.owner.send_commit().await;
                self.owner.hear_commit();
            }
            self.check_census().await;
            if self.rng.u8(..3) == 0 {
                let cache = super::cache_bytes(&mut self.rng);
                self.owner = crate::node::Node::new(&self.store, &self.namespace, cache);
                self.owner.open(self.rng.u64(..), self.now).await;
            }
            self.settle().await;
        }
    }

    async fn check_census(&self) {
        let cohorts = audit::all::<Cohort>(&self.namespace).await;
        let counted: i64 = cohorts.iter().map(|cohort| cohort.count.faults).sum();
        assert_eq!(
            counted as usize,
            audit::with_history::<Fault>(&self.namespace).await.len()
        );
    }

    async fn finished_jobs(&self) -> Vec<Job> {
        let rows = audit::all::<Finished<Job>>(&self.namespace).await;
        rows.into_iter().map(|row| row.0).collect()
    }

    async fn counts(&self) -> String {
        let queues = audit::all::<Queue>(&self.namespace).await;
        let processes = audit::all::<Process>(&self.namespace).await;
        let queues = Vec::from_iter(queues.iter().map(Queue::counts));
        format!(
            "{queues:?} {:?}",
            Vec::from_iter(processes.iter().map(Process::counts))
        )
    }
}
