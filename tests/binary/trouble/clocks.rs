//! Nodes whose clocks are far from the database's.

use std::collections::BTreeSet;
use std::process::Command;

use jiff::Timestamp;
use rustix::process::Signal;
use serde_json::json;

use super::{Node, held};
use crate::doctor::{finding, says};
use crate::support::{Ran, fresh_database, text};

#[test]
fn clocks_ten_minutes_ahead_and_behind_fire_nothing_early_and_steal_no_lease() {
    // `faketime` itself would stand between the test and the node's signals.
    let asked =
        Ran::of(Command::new("faketime").args(["-m", "-f", "+0", "printenv", "LD_PRELOAD"]));
    let (library, store) = (asked.exits(0, "faketime").stdout, fresh_database());
    let [mut behind, mut ahead] = ["-10m", "+10m"].map(|offset| {
        let env = [
            ("LD_PRELOAD", library.trim()),
            ("FAKETIME", offset),
            ("FAKETIME_DONT_FAKE_MONOTONIC", "1"),
        ];
        let mut node = Node::spawn(&store, &env);
        node.process.listening();
        node
    });
    says(
        &finding(&behind.shell, "clock_skew")["detail"],
        "10m behind",
    );
    says(&finding(&ahead.shell, "clock_skew")["detail"], "10m ahead");
    let api = &ahead.api;
    api.insist(
        "PUT /schedules/tick",
        json!({"every": "1s", "missed": "all", "action": {"enqueue": "ticks"}}),
    );
    api.insist(
        "POST /queues/mail/jobs",
        json!({"jobs": [{"payload": 1}, {"payload": 2, "delay": "5m"}]}),
    );
    let job =
        held(&api.insist("POST /queues/mail/leases", json!({"max": 9, "lease": "5m"}))["jobs"][0]);

    let mut slots = BTreeSet::new();
    let mut keeps_time = |owner: &Node| {
        (owner.shell).until("namespaces show default", |shown| {
            shown["owner"] == owner.name
        });
        let since = Timestamp::now();
        while slots.last().is_none_or(|slot| *slot < since) {
            let leased = owner.api.insist(
                "POST /queues/ticks/leases",
                json!({"max": 1, "wait": "50s", "lease": "1h"}),
            );
            let slot: Timestamp = text(&leased["jobs"][0]["payload"]["slot"]).parse().unwrap();
            assert!(slot <= Timestamp::now() && slots.insert(slot), "{slot}");
        }
        let leased = owner
            .api
            .insist("POST /queues/mail/leases", json!({"max": 9}));
        assert_eq!(leased["jobs"], json!([]));
    };
    keeps_time(&behind);
    assert_eq!(ahead.shell.json("nodes failovers")["items"], json!([]));
    behind.process.stop(Signal::TERM);
    keeps_time(&ahead);
    behind.restart();
    ahead.process.stop(Signal::TERM);
    keeps_time(&behind);

    let seconds = slots
        .last()
        .unwrap()
        .duration_since(*slots.first().unwrap())
        .as_secs();
    assert_eq!(slots.len() as i64, seconds + 1);
    let verdicts = behind
        .api
        .insist("POST /jobs/results", json!({"results": [job]}));
    assert_eq!(verdicts["results"][0]["accepted"], true);
}
