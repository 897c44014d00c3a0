//! Searches and groups give what a look at every fault gives.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::json;
use weirgate_api::{FaultField, FaultFilter, JobError, NewJob, Time, Variables};
use weirgate_engine::data::Row;
use weirgate_engine::hospital::Fault;
use weirgate_engine::{Command, LeaseOrder, Outcome, Target};
use weirgate_store::{Namespace, Search};

use crate::node::Node;
use crate::support::Place;

const BEGINNING: i64 = 1_800_000_000_000;
const CODES: [&str; 3] = ["A", "it's $1 @ \0", "é"];

async fn fail_at_random(node: &mut Node, namespace: &Namespace, rng: &mut Rng) {
    for _ in 0..300 {
        let pause = [0, 7_000, 300_000][rng.usize(..3)];
        node.engine.advance(node.engine.now() + rng.i64(0..=pause));
        let queue = format!("q{}", rng.u8(..3));
        let jobs = vec![NewJob {
            key: Some(format!("k{}", rng.u8(..4))),
            ..NewJob::default()
        }];
        node.call(Command::Enqueue {
            queue: queue.clone(),
            jobs,
        })
        .await
        .unwrap();
        let worker = Some(format!("w{}", rng.u8(..8)));
        let order = LeaseOrder {
            queue,
            max: 1,
            length: None,
            worker,
            fetch: Vec::new(),
        };
        let job = node.call(Command::Lease(order)).await.unwrap().deliveries()[0]
            .job
            .id;
        let error = JobError {
            code: rng.choice(CODES).map(String::from),
            message: format!("order {} failed", rng.u32(..)),
            retry: Some(rng.u8(..4) == 0),
            ..JobError::default()
        };
        let outcome = Outcome::Fail {
            error,
            attempts_left: None,
            variables: Variables::default(),
        };
        node.call(Command::Finish {
            job,
            token: None,
            outcome,
        })
        .await
        .unwrap();
    }
    let open = Search::first(1000, Fault::TABLE.everything());
    for fault in namespace.select::<Fault>(&open).await.unwrap() {
        if rng.u8(..3) == 0 {
            node.call(Command::Abort {
                target: Target::Fault(fault.id),
                reason: None,
            })
            .await
            .unwrap();
        }
    }
}

fn random_filter(rng: &mut Rng, all: &[Fault]) -> FaultFilter {
    let mut moment = || Time::from_millis(all[rng.usize(..all.len())].raised + rng.i64(-1..=1));
    let (since, before) = (moment(), moment());
    let mut fields = json!({
        "category": rng.choice(["any", "needs_recovery", "not_recoverable", "retried_automatically"]),
        "code": rng.choice(CODES),
        "queue": format!("q{}", rng.u8(..4)),
        "signature": "order # failed",
        "business_key": format!("k{}", rng.u8(..4)),
        "since": since.min(before),
        "before": since.max(before),
    });
    fields
        .as_object_mut()
        .unwrap()
        .retain(|_, _| rng.u8(..5) < 2);
    serde_json::from_value(fields).unwrap()
}

fn matches(filter: &FaultFilter, fault: &Fault) -> bool {
    let is =
        |wanted: &Option<String>, has: Option<&str>| wanted.is_none() || wanted.as_deref() == has;
    let category = filter
        .category
        .map_or("needs_recovery", |category| category.as_str());
    ["any", fault.category().as_str()].contains(&category)
        && is(&filter.code, Some(&fault.failure.code))
        && is(&filter.queue, fault.queue.as_deref())
        && is(&filter.business_key, fault.business_key.as_deref())
        && filter
            .since
            .is_none_or(|since| fault.raised >= since.millis(0))
        && filter
            .before
            .is_none_or(|before| fault.raised < before.millis(0))
}

async fn agrees_with_a_look_at_every_fault(place: Place) {
    let ((store, namespace), mut rng) = (place.open().await, Rng::with_seed(4));
    let mut node = Node::new(&store, &namespace, 64 << 10);
    node.open(1, BEGINNING).await;
    fail_at_random(&mut node, &namespace, &mut rng).await;
    let everything = Search::first(1000, Fault::TABLE.everything());
    let (all, now) = (
        namespace.search::<Fault>(None, &everything).await.unwrap(),
        node.engine.now(),
    );
    for _ in 0..100 {
        let filter = random_filter(&mut rng, &all);
        let wanted: Vec<_> = all.iter().filter(|fault| matches(&filter, fault)).collect();
        let ids: Vec<_> = wanted.iter().map(|fault| fault.id).collect();
        let faults = namespace.faults(&filter, now);

        let (mut found, mut next, size) = (Vec::new(), Some(i64::MAX), rng.usize(20..60));
        while let Some(newest) = next {
            let page;
            (page, next) = faults.page(newest, size).await.unwrap();
            found.extend(page.iter().map(|fault| fault.id));
        }
        assert!(found.iter().rev().eq(&ids), "{filter:?}");
        if filter.category.is_none() {
            assert_eq!(
                faults.open_ids(size).await.unwrap(),
                ids[..size.min(ids.len())],
                "{filter:?}"
            );
        }

        let by = [FaultField::Code, FaultField::Worker];
        let values = |fault: &Fault| {
            vec![
                fault.failure.code.to_string(),
                fault.worker.as_ref().unwrap().to_string(),
            ]
        };
        let mut counts = BTreeMap::new();
        wanted
            .iter()
            .for_each(|fault| *counts.entry(values(fault)).or_default() += 1);
        let groups = faults.groups(&by).await.unwrap();
        let counted = groups
            .iter()
            .map(|group| (group.values.clone(), group.count));
        assert_eq!(counted.collect::<BTreeMap<_, _>>(), counts, "{filter:?}");
        assert_eq!(faults.count().await.unwrap(), ids.len() as u64);

        let trend = faults.trend(&by, now).await.unwrap();
        let timeless = FaultFilter {
            since: None,
            before: None,
            ..filter.clone()
        };
        let mut slots = BTreeMap::<_, [u64; 12]>::new();
        for fault in all.iter().filter(|fault| matches(&timeless, fault)) {
            if let slot @ 0..12 = (fault.raised - trend.from).div_euclid(trend.step) {
                slots.entry(values(fault)).or_default()[slot as usize] += 1;
            }
        }
        assert_eq!(trend.counts, slots, "{filter:?}");
        assert!(
            filter
                .since
                .is_none_or(|since| trend.from <= since.millis(0)),
            "{filter:?}"
        );
    }
}

#[tokio::test]
async fn sqlite_finds_and_counts_what_matches() {
    agrees_with_a_look_at_every_fault(Place::sqlite()).await;
}

#[tokio::test]
async fn postgres_finds_and_counts_what_matches() {
    agrees_with_a_look_at_every_fault(Place::postgres().await).await;
}
