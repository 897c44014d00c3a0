//! Blackouts and their times.

use serde_json::{Value, json};
use weirgate_api::DefinitionKind::Blackout;
use weirgate_engine::data::Row;
use weirgate_engine::definitions::Happening;
use weirgate_engine::{Command, LeaseOrder, Question, Sandbox};

use crate::script::{QUEUE, check, define, job, sandbox};

const HOUR: i64 = 3_600_000;

/// The window that is on at `now`, or the next, in UTC.
fn window(now: &str, fields: Value) -> String {
    let mut sandbox = Sandbox::new(
        now.parse::<jiff::Timestamp>().unwrap().as_millisecond(),
        1 << 20,
    );
    sandbox.call(define(Blackout, "night", fields)).unwrap();
    let blackout = sandbox.ask(Question::Blackouts).blackouts().remove(0);
    blackout
        .from
        .zip(blackout.to)
        .map_or("past".into(), |(from, to)| format!("{} {}", from.0, to.0))
}

#[test]
fn work_made_during_a_blackout_resumes_by_itself_within_the_limits() {
    check(
        r#"define capacity=1
        blackout queues=["mail"] from=2027-01-15T22:00 to=2027-01-16T02:00 zone=UTC
        enqueue early
        lease ann -> early#1
        complete ann
        advance 14h
        enqueue a
        enqueue b
        restart 3h59m
        lease ann max=9 wait=5m -> waiting
        why a -> blackout
        advance 59999ms
        hear ann -> waiting
        advance 1ms
        hear ann -> a#1"#,
    );
}

#[test]
fn a_weekly_blackout_spares_other_queues_comes_again_after_an_early_end_and_is_in_the_history() {
    let mut sandbox = sandbox();
    let weekly = json!({ "queues": [QUEUE], "weekly": { "from": "Fri 22:00", "to": "Sat 02:00" } });
    sandbox.call(define(Blackout, "night", weekly)).unwrap();
    let runs = |sandbox: &mut Sandbox, queue: &str| {
        sandbox
            .call(Command::Enqueue {
                queue: queue.into(),
                jobs: vec![job("a")],
            })
            .unwrap();
        let order = LeaseOrder {
            queue: queue.into(),
            max: 1,
            length: None,
            worker: None,
            fetch: Vec::new(),
        };
        !sandbox
            .call(Command::Lease(order))
            .unwrap()
            .deliveries()
            .is_empty()
    };
    sandbox.advance(14 * HOUR);
    assert!(!runs(&mut sandbox, QUEUE) && runs(&mut sandbox, "other"));
    sandbox
        .call(Command::EndBlackout {
            name: "night".into(),
        })
        .unwrap();
    sandbox.restart(0);
    assert!(runs(&mut sandbox, QUEUE));
    sandbox.restart(14 * 24 * HOUR);
    assert!(!runs(&mut sandbox, QUEUE));
    sandbox.advance(4 * HOUR);

    let history = sandbox.rows::<Happening>(Happening::TABLE.everything());
    let history: Vec<_> = history
        .iter()
        .map(|entry| format!("{} by {}", entry.action, entry.by))
        .collect();
    assert_eq!(
        history,
        [
            "created by sandbox",
            "began by weirgate",
            "ended by sandbox",
            "began by weirgate",
            "ended by weirgate"
        ]
    );
}

#[test]
fn windows_follow_the_clock_of_their_zone() {
    let berlin = |from: &str, to: &str| json!({ "weekly": { "from": from, "to": to }, "zone": "Europe/Berlin" });
    for (now, fields, expected) in [
        (
            "2025-03-26T00:00Z",
            berlin("Sat 22:00", "Sun 04:00"),
            "2025-03-29T21:00:00Z 2025-03-30T02:00:00Z",
        ),
        (
            "2025-10-26T02:59Z",
            berlin("saturday 22:00", "Sun 04:00"),
            "2025-10-25T20:00:00Z 2025-10-26T03:00:00Z",
        ),
        (
            "2025-10-26T03:00Z",
            berlin("Sat 22:00", "Sun 04:00"),
            "2025-11-01T21:00:00Z 2025-11-02T03:00:00Z",
        ),
        (
            "2025-01-08T00:00Z",
            berlin("Wed 9:00", "Wed 8:00"),
            "2025-01-01T08:00:00Z 2025-01-08T07:00:00Z",
        ),
        (
            "2025-01-08T00:00Z",
            berlin("Sun 00:00", "Sun 24:00"),
            "2025-01-11T23:00:00Z 2025-01-12T23:00:00Z",
        ),
        (
            "2025-01-08T00:00Z",
            json!({ "from": "2024-01-01", "to": "2025-01-08", "zone": "UTC" }),
            "past",
        ),
    ] {
        assert_eq!(window(now, fields), expected);
    }
}

#[test]
fn periods_that_touch_are_one_window() {
    let periods = json!([{ "from": "2025-12-26", "to": "2025-12-27" }, { "from": "2025-12-25", "to": "2025-12-26" }]);
    let fields = json!({ "periods": periods, "weekly": { "from": "Sat 00:00", "to": "Mon 00:00" }, "zone": "UTC" });
    assert_eq!(
        window("2025-12-23T00:00Z", fields),
        "2025-12-25T00:00:00Z 2025-12-29T00:00:00Z"
    );
}

#[test]
fn a_blackout_that_makes_no_sense_is_refused_with_the_cause() {
    for (fields, cause) in [
        (json!({}), "has no time"),
        (
            json!({ "from": "2030-01-02T00:00Z", "to": "2030-01-01T00:00Z" }),
            "must come after the start",
        ),
        (json!({ "from": "2030-01-01T00:00Z" }), "both from and to"),
        (
            json!({ "from": "2030-01-01 08:00", "to": "2030-01-01 09:00" }),
            "give a zone",
        ),
        (
            json!({ "weekly": { "from": "Sat 22:00", "to": "Sun 02:00" }, "zone": "Europe/Berlim" }),
            "not a time zone",
        ),
        (
            json!({ "weekly": { "from": "Sat 25:00", "to": "Sun 02:00" } }),
            "not a day and a time",
        ),
        (
            json!({ "weekly": { "from": "Sat 22:00", "to": "Sun 02:00" }, "queues": [] }),
            "or be left out",
        ),
    ] {
        let refusal = sandbox()
            .call(define(Blackout, "night", fields))
            .unwrap_err();
        assert!(refusal.detail.contains(cause), "{refusal}");
    }
}
