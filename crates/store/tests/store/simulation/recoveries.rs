//! Recoveries made and steered at random, and the counters of faults.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::json;
use weirgate_api::{FaultFilter, ItemOutcome, RecoveryPace, RecoveryState, Time};
use weirgate_engine::Command;
use weirgate_engine::hospital::recovery::{Portion, Recovery, Round, Steering};
use weirgate_engine::hospital::{Cohort, Fault, Period, Tally};
use weirgate_store::{Namespace, Search};

use super::audit::{all, with_history};
use super::users::QUEUES;

/// As a server does it, the selection is read from the store, which the engine is ahead of.
pub async fn act(namespace: &Namespace, rng: &mut Rng, now: i64) -> Command {
    let rate = rng
        .bool()
        .then(|| format!("{}/3s", rng.u8(1..9)).parse().unwrap());
    let pace = RecoveryPace {
        rate,
        batch: rate.and(rng.bool().then(|| rng.u32(1..4))),
    };
    let mut going = all::<Recovery>(namespace).await;
    going.retain(|recovery| recovery.view().ended.is_none());
    if let Some(recovery) = rng.choice(going).filter(|_| rng.bool()) {
        let steerings = [
            Steering::Pause(None),
            Steering::Resume,
            Steering::Resume,
            Steering::Pace(pace),
            Steering::Cancel(None),
        ];
        return Command::Steer {
            recovery: recovery.id,
            steering: rng.choice(steerings).unwrap(),
        };
    }
    let filter = FaultFilter {
        queue: rng.choice(QUEUES).filter(|_| rng.bool()).map(String::from),
        ..FaultFilter::default()
    };
    let new = json!({
        "filter": filter, "all": true, "rate": pace.rate, "batch": pace.batch,
        "action": if rng.u8(..6) == 0 { "abort" } else { "retry" },
        "at": Time::from_millis(now + rng.i64(-5000..5000)),
        "until": Time::from_millis(now + rng.i64(5000..200_000)),
    });
    Command::Recover {
        faults: namespace
            .faults(&filter, now)
            .open_ids(1000)
            .await
            .unwrap()
            .into(),
        new: serde_json::from_value(new).unwrap(),
    }
}

/// One that a standing rule made has no end time, and so would stay paused for ever.
pub async fn resume_all(namespace: &Namespace) -> Vec<Command> {
    let paused = all::<Recovery>(namespace)
        .await
        .into_iter()
        .filter(|recovery| {
            recovery.state() == RecoveryState::Paused && recovery.view().until.is_none()
        });
    paused
        .map(|recovery| Command::Steer {
            recovery: recovery.id,
            steering: Steering::Resume,
        })
        .collect()
}

pub async fn check(namespace: &Namespace) {
    let faults = with_history::<Fault>(namespace).await;
    check_census(namespace, &faults).await;
    for recovery in all::<Recovery>(namespace).await {
        let (view, rows) = (
            recovery.view(),
            Search::first(1 << 30, Round::span_of(recovery.id)),
        );
        let portions = namespace.select::<Portion>(&rows).await.unwrap();
        let items: Vec<_> = portions.iter().flat_map(Portion::items).collect();
        let count = |outcomes: &[ItemOutcome]| {
            items
                .iter()
                .filter(|item| outcomes.contains(&item.outcome))
                .count() as u64
        };
        use ItemOutcome::*;
        let counts = [view.done, view.skipped, view.failed_again];
        assert_eq!(
            counts,
            [
                count(&[Done, FailedAgain]),
                count(&[Skipped, Refused]),
                count(&[FailedAgain])
            ]
        );
        assert_eq!(
            (view.total, view.remaining),
            (items.len() as u64, count(&[Remaining]))
        );
        let rounds = namespace.select::<Round>(&rows).await.unwrap();
        let sums = rounds
            .iter()
            .map(Round::view)
            .fold([0; 3], |[done, skipped, failed], batch| {
                [
                    done + batch.done,
                    skipped + batch.skipped,
                    failed + batch.failed_again,
                ]
            });
        assert_eq!(sums, counts, "{view:?}");
        // Faults that were purged are not looked at.
        for item in items
            .iter()
            .filter(|item| matches!(item.outcome, Done | FailedAgain | Skipped))
        {
            if let Ok(found) = faults.binary_search_by_key(&item.fault.0, |fault| fault.id) {
                let by = &faults[found].closing.as_ref().expect("it had its turn").by;
                let is_its_work = by.ends_with(&format!(" {}", view.name));
                assert!(
                    is_its_work || item.outcome == Skipped,
                    "{item:?} of {view:?} was closed by {by}"
                );
            }
        }
    }
}

async fn check_census(namespace: &Namespace, faults: &[Fault]) {
    let (mut cohorts, mut tallies) = (BTreeMap::new(), BTreeMap::new());
    for fault in faults {
        *cohorts.entry(fault.cohort).or_default() += 1;
        for period in Period::ALL {
            *tallies
                .entry(period.prefix(fault.raised).int(fault.cohort).into())
                .or_default() += 1;
        }
    }
    let stored = all::<Cohort>(namespace).await.into_iter();
    assert_eq!(
        BTreeMap::from_iter(stored.map(|cohort| (cohort.id, cohort.count.faults))),
        cohorts
    );
    let stored = all::<Tally>(namespace).await.into_iter();
    let key = weirgate_engine::data::Row::key;
    assert_eq!(
        BTreeMap::from_iter(stored.map(|tally| (key(&tally), tally.count.faults))),
        tallies
    );
}
