//! What must hold of the stored rows whenever the engine is at rest.

use std::collections::{BTreeMap, BTreeSet};

use weirgate_api::{InstanceState, RecoveryState};
use weirgate_engine::Sandbox;
use weirgate_engine::data::{Finished, Row};
use weirgate_engine::hospital::Fault;
use weirgate_engine::hospital::recovery::Recovery;
use weirgate_engine::process::{
    Awaited, Event, Instance, Occupancy, Phase, Process, Step, Trace, Variable,
};
use weirgate_engine::queue::Job;

pub fn all<R: Row>(sandbox: &Sandbox) -> Vec<R> {
    sandbox.rows(R::TABLE.everything())
}

/// The live rows, then the finished ones.
pub fn ever<R: Row>(sandbox: &Sandbox) -> Vec<R>
where
    Finished<R>: Row,
{
    let finished = all::<Finished<R>>(sandbox).into_iter().map(|row| row.0);
    all(sandbox).into_iter().chain(finished).collect()
}

/// All that users can see, without what depends on chance or on where batches end.
pub fn facts(sandbox: &Sandbox) -> Vec<String> {
    let mut facts = Vec::new();
    for instance in ever::<Instance>(sandbox) {
        facts.push(format!(
            "{} {} {:?}",
            instance.id, instance.definition, instance.ending
        ));
    }
    for trace in all::<Trace>(sandbox) {
        facts.extend(
            trace
                .entries
                .iter()
                .map(|entry| format!("{} {entry:?}", trace.at)),
        );
    }
    for Variable {
        scope, name, value, ..
    } in all(sandbox)
    {
        facts.push(format!(
            "{scope} {name} {} {:?}",
            value.bytes(),
            value.inline()
        ));
    }
    for job in ever::<Job>(sandbox) {
        facts.push(format!(
            "{} {} {:?} {}",
            job.id,
            job.queue,
            job.state(),
            job.attempt
        ));
    }
    facts.extend(
        ever::<Fault>(sandbox)
            .iter()
            .map(|fault| format!("{fault:?}")),
    );
    let mut sizes = sandbox.sizes();
    // How many of these there are depends on what shared a batch.
    sizes.retain(|table, _| !["bundles", "lots"].contains(table));
    facts.push(format!("{sizes:?}"));
    facts
}

pub fn check(sandbox: &Sandbox) {
    let steps = all::<Step>(sandbox);
    check_scopes(sandbox, &steps);
    check_holdings(sandbox, &steps);
    check_counters(sandbox);
    check_occupancies(sandbox, &steps);
    check_traces(sandbox, &steps);
    let sizes = sandbox.sizes();
    if steps.is_empty()
        && all::<Job>(sandbox).iter().all(|job| job.task.is_some())
        && !["messages", "strays", "recoveries", "undelivered"]
            .iter()
            .any(|table| sizes.contains_key(table))
    {
        let lasting = [
            "blobs",
            "closed_faults",
            "cohorts",
            "tallies",
            "defined",
            "definitions",
            "happenings",
            "holds",
            "indexed_values",
            "lots",
            "occupancies",
            "process_settings",
            "log",
            "events",
            "rules",
            "cursors",
            "topics",
            "listeners",
            "finished_instances",
            "finished_jobs",
            "message_starts",
            "policies",
            "processes",
            "queues",
            "traces",
            "variables",
            "versions",
        ];
        assert!(
            sizes.keys().all(|table| lasting.contains(table)),
            "left behind: {sizes:?}"
        );
    }
}

fn suspended(sandbox: &Sandbox) -> BTreeSet<i64> {
    let instances = all::<Instance>(sandbox).into_iter();
    instances
        .filter(|instance| instance.state() == InstanceState::Suspended)
        .map(|instance| instance.id)
        .collect()
}

fn check_scopes(sandbox: &Sandbox, steps: &[Step]) {
    let roots = steps.iter().filter(|step| step.path.is_root());
    assert!(
        roots
            .map(|root| root.path.id())
            .eq(all::<Instance>(sandbox).iter().map(|instance| instance.id))
    );
    let (mut inside, suspended) = (0, suspended(sandbox));
    for step in steps {
        let is_waiting = matches!(step.phase, Phase::Waiting);
        assert!(
            is_waiting || step.fault.is_some() || suspended.contains(&step.path.instance()),
            "stuck: {step:?}"
        );
        let scope = weirgate_engine::data::Packed::new()
            .int(step.path.instance())
            .int(step.path.id());
        assert_eq!(
            step.active as usize,
            sandbox.rows::<Step>(scope.span()).len(),
            "{step:?}"
        );
        inside += step.active as usize + usize::from(step.path.is_root());
    }
    assert_eq!(inside, steps.len(), "a step has no scope");
    let scopes: BTreeSet<_> = steps.iter().map(|step| step.path.id()).collect();
    for variable in all::<Variable>(sandbox) {
        assert!(
            variable.scope == variable.instance || scopes.contains(&variable.scope),
            "{variable:?}"
        );
    }
}

/// Tasks, their faults, subscriptions and timers are exactly those that steps hold.
fn check_holdings(sandbox: &Sandbox, steps: &[Step]) {
    let jobs: BTreeSet<_> = steps.iter().filter_map(|step| step.job).collect();
    let tasks = all::<Job>(sandbox)
        .into_iter()
        .filter(|job| job.task.is_some());
    assert_eq!(jobs, tasks.map(|job| job.id).collect());
    let faults: BTreeSet<_> = steps.iter().filter_map(|step| step.fault).collect();
    assert_eq!(
        faults,
        all::<Fault>(sandbox)
            .iter()
            .filter(|fault| fault.place.is_some())
            .map(|fault| fault.id)
            .collect()
    );
    let sizes = sandbox.sizes();
    let size = |table| sizes.get(table).copied().unwrap_or(0);
    let waits = steps.iter().flat_map(|step| &step.waits);
    let (timers, messages): (Vec<_>, Vec<_>) =
        waits.partition(|wait| matches!(wait.awaited, Awaited::Timer { .. }));
    assert_eq!(size("subscriptions"), messages.len());
    let recoveries = all::<Recovery>(sandbox).into_iter();
    let recoveries = recoveries.filter(|recovery| recovery.state() != RecoveryState::Paused);
    let errands = timers.len() + size("messages") + size("strays") + recoveries.count();
    // A hold moves timers to the parked rows, beside tasks and errands that no longer apply.
    assert!(
        (size("due")..=size("due") + size("parked") + size("postponed")).contains(&errands),
        "{sizes:?}"
    );
}

fn check_occupancies(sandbox: &Sandbox, steps: &[Step]) {
    let instances = BTreeMap::from_iter(all::<Instance>(sandbox).into_iter().map(|it| (it.id, it)));
    let rows = all::<Occupancy>(sandbox).into_iter();
    let mut rows = BTreeMap::from_iter(
        rows.map(|it| ((it.process.clone(), it.version, it.element.clone()), it)),
    );
    for step in steps.iter().filter(|step| !step.path.is_root()) {
        let instance = &instances[&step.path.instance()];
        let key = (
            instance.process.clone(),
            instance.version,
            step.element.clone(),
        );
        let row = rows.get_mut(&key).unwrap();
        assert!((row.oldest..=row.newest).contains(&instance.id));
        row.steps = row.steps.checked_sub(1).unwrap();
    }
    assert!(rows.values().all(|row| row.steps == 0), "{rows:?}");
}

fn check_counters(sandbox: &Sandbox) {
    let (instances, faults) = (ever::<Instance>(sandbox), all::<Fault>(sandbox));
    let mut open = BTreeMap::new();
    for place in faults.iter().flat_map(|fault| &fault.place) {
        *open.entry(place.step.instance()).or_default() += 1;
    }
    for instance in &instances {
        assert_eq!(
            instance.open_faults,
            open.get(&instance.id).copied().unwrap_or(0)
        );
    }
    for process in all::<Process>(sandbox) {
        let places = faults.iter().flat_map(|fault| &fault.place);
        let own = places.filter(|place| place.process == process.id);
        assert_eq!(process.totals().open_faults, own.count() as u64);
        let counts = process.counts();
        for (state, count) in [
            (InstanceState::Active, counts.active),
            (InstanceState::Faulted, counts.faulted),
            (InstanceState::Suspended, counts.suspended),
            (InstanceState::Completed, counts.completed),
            (InstanceState::Cancelled, counts.cancelled),
        ] {
            let found = instances
                .iter()
                .filter(|instance| instance.process == process.id && instance.state() == state);
            let is_ended = matches!(state, InstanceState::Completed | InstanceState::Cancelled);
            let found = found.count() as u64;
            // The counts of ended instances include the purged ones.
            let may_be_purged =
                is_ended && sandbox.now() >= super::BEGINNING + retention(sandbox, &process);
            assert!(
                found == count || (may_be_purged && found < count),
                "{state:?}: {found} of {count}"
            );
        }
    }
}

fn retention(sandbox: &Sandbox, process: &Process) -> i64 {
    let settings = sandbox.row::<weirgate_engine::process::Settings>(&*process.id);
    settings
        .unwrap_or_default()
        .definition()
        .retention
        .unwrap()
        .millis()
}

/// Each step ends once, and those that have not ended are the stored ones.
fn check_traces(sandbox: &Sandbox, steps: &[Step]) {
    let (mut open, mut ended) = (BTreeSet::new(), BTreeSet::new());
    for entry in all::<Trace>(sandbox)
        .iter()
        .flat_map(|trace| &trace.entries)
        .filter(|entry| entry.event != Event::Set)
    {
        if matches!(entry.event, Event::Suspended | Event::Resumed) {
            continue;
        }
        assert!(!ended.contains(&entry.step), "after its end: {entry:?}");
        if matches!(entry.event, Event::Completed | Event::Interrupted) {
            open.remove(&entry.step);
            ended.insert(entry.step);
        } else {
            open.insert(entry.step);
        }
    }
    // A step that a suspension keeps from beginning is not in the trace yet.
    let suspended = suspended(sandbox);
    let is_traced =
        |step: &&Step| open.contains(&step.path.id()) || !suspended.contains(&step.path.instance());
    let stored = steps
        .iter()
        .filter(|step| !step.path.is_root())
        .filter(is_traced);
    assert_eq!(open, stored.map(|step| step.path.id()).collect());
}
