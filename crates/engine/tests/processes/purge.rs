//! Retention, and what else the settings of a process decide.

use weirgate_api::{DefinitionKind, Json, NewJob};
use weirgate_engine::Question;
use weirgate_engine::definitions::{Happening, Source};
use weirgate_engine::hospital::Fault;
use weirgate_engine::process::{Indexed, Instance, Process, Trace};
use weirgate_engine::purge::Rules;
use weirgate_engine::queue::{Job, Queue};

use crate::support::*;

const DAY: i64 = 24 * HOUR;

fn define(kind: DefinitionKind, name: &str, fields: Value) -> Command {
    Command::Define {
        name: name.into(),
        definition: kind.read(fields).unwrap(),
        source: Source::Live,
    }
}

fn set(w: &mut World, fields: Value) {
    w.call(define(DefinitionKind::Process, "p", fields));
}

fn keep(w: &mut World, queue: &str, retention: &str) {
    w.call(define(
        DefinitionKind::Queue,
        queue,
        json!({"retention": retention}),
    ));
}

fn large() -> Value {
    json!({"text": "x".repeat(3000)})
}

fn enqueue(w: &mut World, queue: &str, payload: Value) -> i64 {
    let job = NewJob {
        payload: Json::of(&payload).unwrap(),
        ..NewJob::default()
    };
    let (queue, jobs) = (queue.into(), vec![job]);
    w.call(Command::Enqueue { queue, jobs }).ids()[0].0
}

fn finish_a_job(w: &mut World, queue: &str) {
    enqueue(w, queue, large());
    w.work(queue, large());
}

fn fail_and_retry(w: &mut World, queue: &str) {
    w.answer(queue, failure(Some(1), 0, Value::Null));
    w.answer(queue, failure(Some(0), 0, Value::Null));
    w.retry(Value::Null);
}

#[test]
fn after_ten_thousand_instances_every_table_is_back_to_its_baseline() {
    let mut w = World::with("start -> a");
    set(&mut w, json!({"index": ["n"], "trace": "variables"}));
    let faulted = w.start(json!({"n": 0}));
    w.answer("a", failure(Some(0), 0, Value::Null));
    let live = w.start(large());
    w.lease("a").unwrap();
    let baseline = w.sizes();

    for _ in 0..10 {
        w.batch((0..1000).map(|n| start(instance("p", json!({"n": n})))));
        let mut lease = order("a");
        lease.max = 1000;
        let jobs = w.call(Command::Lease(lease)).deliveries();
        w.batch(
            jobs.iter()
                .map(|job| finish(job.job.id, completion(Value::Null))),
        );
    }
    w.advance(7 * DAY - 1);
    assert_eq!(w.size("finished_instances"), 10_000);
    w.advance(1);
    assert_eq!(w.sizes(), baseline);
    assert_eq!((w.state(faulted), w.state(live)), (Faulted, Active));
    assert_eq!(w.live::<Process>()[0].counts().completed, 10_000);
}

#[test]
fn a_job_leaves_with_its_large_values_and_closed_faults_and_is_still_counted() {
    let mut w = World::new();
    keep(&mut w, "q", "1h");
    let baseline = w.sizes();
    enqueue(&mut w, "q", large());
    fail_and_retry(&mut w, "q");
    w.advance(30 * MINUTE);
    w.work("q", large());
    assert_eq!((w.size("closed_faults"), w.size("blobs")), (2, 2));

    w.advance(30 * MINUTE);
    let sizes = ["closed_faults", "cohorts", "tallies", "finished_jobs"].map(|table| w.size(table));
    assert_eq!(sizes, [0, 0, 0, 1]);
    w.advance(30 * MINUTE);
    assert!(w.sizes().keys().eq(baseline.keys()), "{:?}", w.sizes());
    assert_eq!(w.live::<Queue>()[0].counts().completed, 1);
}

#[test]
fn a_live_instance_keeps_all_that_its_trace_names() {
    let mut w = World::with("start -> a; a -> b");
    set(&mut w, json!({"retention": "1s"}));
    keep(&mut w, "a", "1s");
    let id = w.start(Value::Null);
    fail_and_retry(&mut w, "a");
    w.work("a", large());
    w.advance(30 * DAY);
    assert_eq!(
        (w.finished::<Job>().len(), w.finished::<Fault>().len()),
        (1, 2)
    );

    w.work("b", Value::Null);
    w.advance(SECOND);
    for table in [
        "finished_jobs",
        "closed_faults",
        "cohorts",
        "blobs",
        "traces",
        "variables",
    ] {
        assert_eq!(w.size(table), 0, "{table}");
    }
    let (instance, fetch) = (id, Vec::new());
    let refusal = w.refusal(Command::AwaitEnd { instance, fetch });
    assert!(refusal.detail.contains("retention"), "{refusal}");
}

#[test]
fn an_instance_that_is_larger_than_a_slice_leaves_whole() {
    let mut w = World::with("start -> end");
    w.start((0..5000).map(|n| (format!("v{n}"), json!(n))).collect());
    assert_eq!(
        (w.finished::<Instance>().len(), w.size("variables")),
        (1, 5000)
    );
    w.advance(7 * DAY);
    assert_eq!((w.size("finished_instances"), w.size("variables")), (0, 0));
}

#[test]
fn a_changed_retention_applies_to_what_has_finished() {
    let mut w = World::new();
    for queue in ["longer", "shorter", "usual"] {
        finish_a_job(&mut w, queue);
    }
    let left =
        |w: &World| Vec::from_iter(w.finished::<Job>().iter().map(|job| job.queue.to_string()));
    w.advance(DAY);
    keep(&mut w, "longer", "10d");
    keep(&mut w, "shorter", "1h");
    assert_eq!(left(&w), ["longer", "usual"]);
    w.advance(8 * DAY);
    assert_eq!(left(&w), ["longer"]);
    w.advance(DAY);
    assert_eq!(w.size("finished_jobs"), 0);
}

#[test]
fn the_purge_waits_for_its_window_and_the_audit_trail_has_its_own_retention() {
    let mut w = World::new();
    let rules = Rules {
        window: Some("23:00-00:30".parse().unwrap()),
        zone: weirgate_model::calendar::zone("Europe/Berlin").unwrap(),
        ..Rules::default()
    };
    w.on_each(|engine| engine.set_purge_rules(rules.clone()));
    keep(&mut w, "q", "1s");
    finish_a_job(&mut w, "q");
    w.advance(22 * HOUR - 1);
    assert_eq!(w.size("finished_jobs"), 1);
    w.advance(1 + HOUR + 10 * MINUTE);
    finish_a_job(&mut w, "q");
    w.advance(SECOND);
    assert_eq!(w.size("finished_jobs"), 0);

    w.advance(364 * DAY);
    assert_eq!(w.size("happenings"), 1);
    w.advance(DAY);
    assert_eq!((w.size("happenings"), w.size("lots")), (0, 0));
}

#[test]
fn the_doctor_hears_of_a_purge_that_has_missed_its_window() {
    let mut w = World::new();
    keep(&mut w, "q", "1s");
    finish_a_job(&mut w, "q");
    let rules = Rules {
        window: Some("02:00-03:00".parse().unwrap()),
        ..Rules::default()
    };
    w.on_each(|engine| {
        engine.set_purge_rules(rules.clone());
        engine.advance(HOUR);
        assert_eq!(engine.ask(Question::Health).health().unpurged, []);
        engine.restart(2 * DAY);
        assert_eq!(
            engine.ask(Question::Health).health().unpurged[0].0,
            "queue q"
        );
        engine.advance(HOUR);
        assert_eq!(engine.ask(Question::Health).health().unpurged, []);
    });
}

#[test]
fn wrong_settings_are_refused_by_name() {
    let mut w = World::new();
    for (fields, cause) in [
        (json!({"retention": "999ms"}), "at least 1s"),
        (json!({"index": ["order..region"]}), "is not like"),
        (json!({"index": ["a=b"]}), "is not like"),
        (json!({"index": ["a", "a"]}), "twice"),
        (
            json!({"index": Vec::from_iter((0..17).map(|n| format!("v{n}")))}),
            "more than 16",
        ),
    ] {
        let refusal = w.refusal(define(DefinitionKind::Process, "p", fields));
        assert!(refusal.detail.contains(cause), "{refusal}");
    }
}

#[test]
fn the_index_holds_the_present_values_of_instances_that_began_with_it() {
    let mut w = World::with("start -> a; a -> b; b: in id =9");
    let earlier = w.start(json!({"id": 1}));
    w.call(cancel(earlier));
    set(&mut w, json!({"index": ["id", "order.region"]}));
    let id = w.start(json!({"id": 1, "order": {"region": "north", "pad": large()}}));
    let holds = |w: &World, values: &[(&str, &str)]| {
        let keys = w
            .live::<Indexed>()
            .into_iter()
            .map(|row| weirgate_engine::data::Row::key(&row));
        let expected = values
            .iter()
            .map(|(path, value)| Indexed::prefix(path, value).int(id).into());
        assert_eq!(Vec::from_iter(keys), Vec::from_iter(expected));
    };
    holds(&w, &[("id", "1"), ("order.region", "north")]);
    w.work("a", json!({"id": "two", "order": {"region": "north"}}));
    holds(&w, &[("id", "two"), ("order.region", "north")]);
    w.work("b", json!({"order": {"region": "x".repeat(257)}}));
    holds(&w, &[("id", "two")]);
}

#[test]
fn a_trace_of_variables_puts_each_change_beside_its_step_and_cuts_large_values() {
    let mut w = World::with("start -> a; a: in own =1; a -> b");
    set(&mut w, json!({"trace": "variables"}));
    let id = w.start(json!({"n": 1}));
    w.work("a", json!({"n": 1, "text": "é".repeat(1000)}));
    w.call(Command::SetVariables {
        instance: id,
        variables: variables(json!({"n": 2})),
    });
    let mut lines = Vec::new();
    for entry in w.live::<Trace>().iter().flat_map(|trace| &trace.entries) {
        lines.extend(entry.changes.iter().map(|change| {
            let (kept, local) = (change.value.len(), change.is_local);
            format!(
                "{} {:?} {} {kept}/{} {local}",
                entry.element, entry.event, change.name, change.bytes
            )
        }));
    }
    let expected = [
        "start Completed n 1/1 false",
        "a Started own 1/1 true",
        "a Completed text 511/2002 false",
        "p Set n 1/1 false",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn the_audit_trail_has_what_operators_did_and_neither_refusals_nor_traffic_nor_values() {
    let (mut w, id) = World::running("start -> a", Value::Null);
    w.deploy("p", "start -> a");
    w.answer("a", failure(Some(0), 0, Value::Null));
    let fault = w.fault();
    w.retry(json!({"password": "secret"}));
    w.call(cancel(id));
    w.refusal(cancel(id));
    let trail = w.live::<Happening>();
    let line = |entry: &Happening| {
        format!(
            "{} {} {} {:?}",
            entry.by, entry.action, entry.kind, entry.details
        )
    };
    let expected = [
        r#"ann deployed process ["version 1"]"#,
        r#"ann retried fault ["set password"]"#,
        "ann cancelled instance []",
    ];
    assert_eq!(Vec::from_iter(trail.iter().map(line)), expected);
    let items = trail[1].items;
    assert_eq!(
        (items.job, items.instance, items.fault),
        (fault.job, Some(id), Some(fault.id))
    );
}
