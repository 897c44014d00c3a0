//! Two schedules that run all along, while they are edited, paused and blacked out.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};
use weirgate_api::{DefinitionKind, Time};
use weirgate_engine::Command;
use weirgate_engine::queue::Job;

use super::operator::define;

/// Its jobs are the record of the firings.
pub const QUEUE: &str = "ticks";
pub const NAMES: [&str; 2] = ["all", "once"];
const FIRST: i64 = super::BEGINNING + INTERVAL;
const INTERVAL: i64 = 4000;
const SLOTS: i64 = 40;

/// Its name is its rule for missed slots. Both timings have the same slots.
pub fn definition(name: &str, as_cron: bool) -> Command {
    let [from, to] = [FIRST, FIRST + SLOTS * INTERVAL].map(Time::from_millis);
    let mut fields =
        json!({ "from": from, "to": to, "missed": name, "action": { "enqueue": QUEUE } });
    match as_cron {
        true => fields["cron"] = "*/4 * * * * *".into(),
        false => fields["every"] = "4s".into(),
    }
    define(DefinitionKind::Schedule, name, fields)
}

pub fn edit(rng: &mut Rng) -> Command {
    definition(rng.choice(NAMES).unwrap(), rng.bool())
}

/// No slot fires twice or early, and under `all` none is left out. Gives how many each schedule has fired.
pub fn check(jobs: &[Job]) -> [i64; 2] {
    let mut fired = NAMES.map(|_| BTreeSet::new());
    for job in jobs.iter().filter(|job| *job.queue == *QUEUE) {
        let payload = job.payload.as_ref().unwrap().inline().unwrap();
        let payload: Value = payload.parse().unwrap();
        let Time(slot) = serde_json::from_value(payload["slot"].clone()).unwrap();
        let schedule = NAMES.iter().position(|name| payload["schedule"] == *name);
        assert!(slot.as_millisecond() <= job.created, "{payload} is early");
        let is_new = fired[schedule.unwrap()].insert(slot.as_millisecond());
        assert!(is_new, "{payload} fired twice");
    }
    let expected = (0..fired[0].len() as i64).map(|number| FIRST + number * INTERVAL);
    assert!(
        fired[0].iter().copied().eq(expected),
        "a slot was lost: {:?}",
        fired[0]
    );
    fired.map(|slots| slots.len() as i64)
}

pub fn check_ended(jobs: &[Job]) {
    let [all, once] = check(jobs);
    assert!(
        all == SLOTS && (1..=SLOTS).contains(&once),
        "{all} and {once} runs"
    );
}
