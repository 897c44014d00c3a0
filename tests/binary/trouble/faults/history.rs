//! What clients were told, and the promises that it must keep. Times count from the start of the run.

use std::collections::BTreeMap;
use std::time::Duration;

/// Of the queue that has no order.
pub const CAPACITY: usize = 3;

#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    /// With this id.
    Confirmed(String),
    /// The server said that nothing was changed.
    Refused,
    Unknown,
}

/// A job's payload is its place in [`History::jobs`]. Jobs of one key were sent one after another.
#[derive(Debug, Clone)]
pub struct Job {
    pub namespace: &'static str,
    /// With one it is in the ordered queue, and without in the queue that has a capacity.
    pub key: Option<usize>,
    pub outcome: Outcome,
}

#[derive(Debug, Clone)]
pub struct Delivery {
    pub job: usize,
    pub id: String,
    pub asked: Duration,
    pub received: Duration,
    /// `None` if the result was refused.
    pub completion: Option<Completion>,
}

/// The result took effect between these times, so the lease held from its receipt until at least the first.
#[derive(Debug, Clone, Copy)]
pub struct Completion {
    pub sent: Duration,
    pub confirmed: Duration,
}

#[derive(Debug, Clone, Default)]
pub struct History {
    pub jobs: Vec<Job>,
    pub deliveries: Vec<Delivery>,
    /// Answers that were neither a success nor an invitation to resend.
    pub surprises: Vec<String>,
}

impl History {
    /// For the history of a run whose queues have drained.
    pub fn violations(&self) -> Vec<String> {
        let mut found: Vec<_> = (self
            .surprises
            .iter()
            .map(|answer| format!("surprise: {answer}")))
        .collect();
        let mut by_job = vec![Vec::new(); self.jobs.len()];
        for delivery in &self.deliveries {
            by_job[delivery.job].push(delivery);
        }
        let mut owners = BTreeMap::new();
        let mut last_of_key = BTreeMap::new();
        let mut leases: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (number, (job, deliveries)) in self.jobs.iter().zip(&by_job).enumerate() {
            let mut report = |is_broken: bool, what: &str| {
                found.extend(
                    is_broken.then(|| format!("{what}: job {number}, {job:?}, {deliveries:?}")),
                );
            };
            let done: Vec<_> = (deliveries.iter())
                .filter_map(|delivery| Some((delivery.received, delivery.completion?)))
                .collect();
            let mut ids: Vec<_> = deliveries.iter().map(|delivery| &delivery.id).collect();
            match &job.outcome {
                Outcome::Confirmed(id) => {
                    ids.push(id);
                    report(done.is_empty(), "lost");
                }
                Outcome::Refused => report(!ids.is_empty(), "made although refused"),
                Outcome::Unknown => report(!ids.is_empty() && done.is_empty(), "lost"),
            }
            ids.dedup();
            report(ids.len() > 1, "made twice");
            report(
                ids.first()
                    .is_some_and(|id| owners.insert(*id, number).is_some()),
                "id used twice",
            );
            report(done.len() > 1, "completed twice");
            let Some(&(received, completion)) = done.first() else {
                continue;
            };
            let is_late = |delivery: &&Delivery| delivery.asked > completion.confirmed;
            report(
                deliveries.iter().any(is_late),
                "delivered after its completion",
            );
            if let Some(key) = job.key {
                let ahead = last_of_key.insert((job.namespace, key), completion.sent);
                let is_early = |delivery: &&Delivery| Some(delivery.received) < ahead;
                report(deliveries.iter().any(is_early), "out of order");
            } else {
                let changes = [(received, 1), (completion.sent, -1)];
                leases.entry(job.namespace).or_default().extend(changes);
            }
        }
        for (namespace, mut changes) in leases {
            changes.sort();
            let mut held = 0;
            for (time, change) in changes {
                held += change;
                if change > 0 && held > CAPACITY as i32 {
                    found.push(format!("over capacity: {held} in {namespace} at {time:?}"));
                }
            }
        }
        found
    }
}

/// Two jobs of one key, the first after a lapse; four that fill the capacity; and two that were never made.
fn sound_history() -> History {
    let at = Duration::from_millis;
    let job = |key, outcome| Job {
        namespace: "default",
        key,
        outcome,
    };
    let confirmed = |number: usize| Outcome::Confirmed(format!("id-{number}"));
    let mut jobs: Vec<_> = (0..6)
        .map(|number| job((number < 2).then_some(7), confirmed(number)))
        .collect();
    jobs.extend([job(None, Outcome::Refused), job(None, Outcome::Unknown)]);
    let spans = [
        (0, 10, None),
        (0, 20, Some(30)),
        (1, 31, Some(40)),
        (2, 10, Some(50)),
        (3, 10, Some(90)),
        (4, 10, Some(90)),
        (5, 51, Some(90)),
    ];
    let deliveries = spans.map(|(job, received, sent)| Delivery {
        job,
        id: format!("id-{job}"),
        asked: at(0),
        received: at(received),
        completion: sent.map(|sent| Completion {
            sent: at(sent),
            confirmed: at(sent + 5),
        }),
    });
    History {
        jobs,
        deliveries: deliveries.into(),
        surprises: Vec::new(),
    }
}

#[test]
fn the_checker_passes_a_sound_history_and_names_each_kind_of_wrong_one() {
    assert_eq!(sound_history().violations(), [""; 0]);
    let finds = |expected: &str, spoil: fn(&mut History)| {
        let mut history = sound_history();
        spoil(&mut history);
        let found = history.violations();
        assert!(
            found.len() == 1 && found[0].starts_with(expected),
            "{expected}: {found:#?}"
        );
    };
    finds("lost", |history| drop(history.deliveries.pop()));
    finds("lost", |history| history.deliveries[2].completion = None);
    finds("lost", |history| {
        history.jobs[1].outcome = Outcome::Unknown;
        history.deliveries[2].completion = None;
    });
    finds("made although refused", |history| {
        history.jobs[5].outcome = Outcome::Refused
    });
    finds("made twice", |history| {
        history.deliveries[0].id = "another".into()
    });
    finds("id used twice", |history| {
        history.jobs[5].outcome = Outcome::Confirmed("id-4".into());
        history.deliveries[6].id = "id-4".into();
    });
    finds("completed twice", |history| {
        history.deliveries[0].completion = history.deliveries[1].completion
    });
    finds("delivered after", |history| {
        history.deliveries[0].asked = Duration::from_millis(36)
    });
    finds("out of order", |history| {
        history.deliveries[2].received = Duration::from_millis(29)
    });
    finds("over capacity", |history| {
        history.deliveries[6].received = Duration::from_millis(49)
    });
    finds("surprise", |history| history.surprises.push("500".into()));
}
