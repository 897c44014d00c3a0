//! What must be true of the stored rows at any moment.

use std::collections::{BTreeMap, BTreeSet};

use weirgate_api::{InstanceState, JobState};
use weirgate_engine::data::{Batch, Blob, Content, Finished, Head, Row, TABLES, decode};
use weirgate_engine::hospital::Fault;
use weirgate_engine::process::{Instance, Process, Step};
use weirgate_engine::queue::{Job, Queue, Standing};
use weirgate_store::{Namespace, Search};

use super::operator::MAIL_CAPACITY;
use super::users::{Told, Users};
use super::{schedules, watcher};

pub async fn all<R: Row>(namespace: &Namespace) -> Vec<R> {
    namespace
        .select(&Search::first(1 << 30, R::TABLE.everything()))
        .await
        .unwrap()
}

pub async fn with_history<R: Row>(namespace: &Namespace) -> Vec<R>
where
    Finished<R>: Row,
{
    namespace
        .search(None, &Search::first(1 << 30, R::TABLE.everything()))
        .await
        .unwrap()
}

pub async fn check(namespace: &Namespace, users: &Users) {
    let (jobs, instances) = (
        with_history::<Job>(namespace).await,
        with_history::<Instance>(namespace).await,
    );
    check_marks(&jobs, &instances, &all(namespace).await, users);
    check_counters(&jobs, &instances, namespace).await;
    check_totals(&jobs, namespace).await;
    check_elements(namespace).await;
    check_order(&jobs);
    schedules::check(&jobs);
    super::policies::check(namespace, &jobs).await;
    super::recoveries::check(namespace).await;
    watcher::check(namespace, &jobs).await;

    let unfinished = all::<Job>(namespace).await;
    assert_unique(
        "a dedupe key",
        unfinished
            .iter()
            .filter_map(|job| Some((&job.queue, job.dedupe.as_ref()?))),
    );
    super::repairs::check(namespace, &jobs, &instances).await;

    let faulted = unfinished.iter().filter_map(|job| match job.standing {
        Standing::Faulted { fault } => Some((fault, Some(job.id))),
        _ => None,
    });
    let faults = all::<Fault>(namespace).await;
    assert_eq!(
        faulted.collect::<BTreeSet<_>>(),
        faults.iter().map(|fault| (fault.id, fault.job)).collect()
    );
}

/// What was confirmed is there once, what was refused is not there, and an atomic request is whole.
fn check_marks(jobs: &[Job], instances: &[Instance], blobs: &[Blob], users: &Users) {
    let blobs: BTreeMap<_, _> = blobs.iter().map(|blob| (blob.id, &blob.data.0)).collect();
    let of_jobs = jobs
        .iter()
        .filter(|job| ![schedules::QUEUE, watcher::QUEUE].contains(&&*job.queue))
        .flat_map(|job| job.payload.iter().chain(job.output()))
        .map(|content| {
            let json = match content {
                Content::Inline(data) => &data.0,
                Content::Apart { blob, .. } => blobs[blob],
            };
            json.parse::<serde_json::Value>().unwrap()["mark"]
                .as_u64()
                .unwrap()
        });
    let of_instances = instances
        .iter()
        .map(|instance| instance.business_key.as_ref().unwrap().parse().unwrap());
    let stored = assert_unique("a mark", of_jobs.chain(of_instances));
    for (told, mark) in users.marks.iter().zip(0..) {
        assert!(
            *told != Told::Done || stored.contains(&mark),
            "mark {mark} was confirmed, and is not stored"
        );
        assert!(
            *told != Told::NotDone || !stored.contains(&mark),
            "mark {mark} was refused, and is stored"
        );
    }
    for marks in &users.together {
        assert!(
            marks
                .iter()
                .all(|mark| stored.contains(mark) == stored.contains(&marks[0])),
            "{marks:?} is torn"
        );
    }
}

/// Of one key, only the oldest unfinished job moves, and completions come in the order of enqueuing.
fn check_order(jobs: &[Job]) {
    let mut keys = BTreeMap::<_, Vec<_>>::new();
    for job in jobs
        .iter()
        .filter(|job| job.key.is_some() && job.state() != JobState::Aborted)
    {
        keys.entry((&*job.queue, &job.key)).or_default().push(job);
    }
    for ((queue, _), jobs) in keys {
        let is_behind = |job: &Job| matches!(job.standing, Standing::Behind { .. });
        if queue == "sms" {
            let moving = jobs.iter().filter(|job| {
                !job.is_finished()
                    && !is_behind(job)
                    && !matches!(job.standing, Standing::Deferred)
                    && job.state() != JobState::Faulted
            });
            assert!(
                moving.count() <= 1,
                "two jobs of one key move at once: {jobs:?}"
            );
        } else if queue == "mail" {
            let (done, rest) =
                jobs.split_at(jobs.iter().take_while(|job| job.is_finished()).count());
            assert!(
                done.is_sorted_by_key(|job| job.since),
                "out of order: {done:?}"
            );
            assert!(
                rest.iter()
                    .enumerate()
                    .all(|(index, job)| index == 0 || is_behind(job)),
                "out of order: {rest:?}"
            );
        }
    }
}

/// For every batch, since the rows are read only now and then.
pub fn check_capacity(batch: &Batch) {
    let queues = batch
        .tables
        .iter()
        .filter(|changes| changes.table.name == Queue::TABLE.name);
    for (_, record) in queues.flat_map(|changes| &changes.updates) {
        let mut body = Vec::new();
        record.write_body(&mut body);
        let queue: Queue = decode(&body).unwrap();
        assert!(
            &*queue.name != "mail" || queue.counts().leased <= MAIL_CAPACITY,
            "{queue:?}"
        );
    }
}

async fn check_counters(jobs: &[Job], instances: &[Instance], namespace: &Namespace) {
    for queue in all::<Queue>(namespace).await {
        let count = |state| {
            jobs.iter()
                .filter(|job| job.queue == queue.name && job.state() == state)
                .count() as u64
        };
        let counts = queue.counts();
        assert_eq!(
            [
                counts.waiting,
                counts.leased,
                counts.faulted,
                counts.completed,
                counts.aborted
            ],
            [
                JobState::Waiting,
                JobState::Leased,
                JobState::Faulted,
                JobState::Completed,
                JobState::Aborted
            ]
            .map(count),
        );
    }
    for process in all::<Process>(namespace).await {
        let count = |state| {
            instances
                .iter()
                .filter(|instance| instance.state() == state)
                .count() as u64
        };
        let counts = process.counts();
        assert_eq!(
            [
                counts.active,
                counts.suspended,
                counts.faulted,
                counts.completed,
                counts.cancelled
            ],
            [
                InstanceState::Active,
                InstanceState::Suspended,
                InstanceState::Faulted,
                InstanceState::Completed,
                InstanceState::Cancelled
            ]
            .map(count),
        );
    }
}

async fn check_totals(jobs: &[Job], namespace: &Namespace) {
    let totals = namespace.get::<Head>(0).await.unwrap().unwrap().totals;
    let count = |state| jobs.iter().filter(|job| job.state() == state).count() as u64;
    assert_eq!(totals.arrived, jobs.len() as u64);
    assert_eq!(totals.completed, count(JobState::Completed));
    assert_eq!(totals.backlog, count(JobState::Waiting));
    assert_eq!(
        totals.open_faults,
        all::<Fault>(namespace).await.len() as u64
    );
}

async fn check_elements(namespace: &Namespace) {
    let mut found = BTreeMap::<_, (u64, u64)>::new();
    for step in all::<Step>(namespace).await {
        if !step.path.is_root() {
            let counts = found.entry(step.element.to_string()).or_default();
            *counts = (counts.0 + 1, counts.1 + u64::from(step.fault.is_some()));
        }
    }
    let counted = namespace
        .elements("parcel", None)
        .await
        .unwrap()
        .into_iter();
    let counted = counted.map(|it| (it.element, (it.active, it.faulted)));
    assert_eq!(BTreeMap::from_iter(counted), found);
}

#[track_caller]
pub fn assert_unique<T: Ord>(what: &str, values: impl Iterator<Item = T>) -> BTreeSet<T> {
    let mut seen = BTreeSet::new();
    values.for_each(|value| assert!(seen.insert(value), "{what} is stored twice"));
    seen
}

/// The tables that hold rows although all work has ended.
pub async fn leftovers(namespace: &Namespace) -> Vec<&'static str> {
    let lasting = [
        "alerts",
        "blobs",
        "cohorts",
        "tallies",
        "lots",
        "occupancies",
        "process_settings",
        "defined",
        "holds",
        "schedules",
        "queues",
        "policies",
        "processes",
        "versions",
        "definitions",
        "variables",
        "traces",
    ];
    let mut leftovers = Vec::new();
    for table in TABLES
        .iter()
        .filter(|table| !table.history && !lasting.contains(&table.name))
    {
        let rows = namespace
            .database
            .query(&format!("SELECT key FROM @{} LIMIT 1", table.name), &[])
            .await;
        leftovers.extend(rows.unwrap().first().map(|_| table.name));
    }
    leftovers
}
