//! Updates that links pass on from their targets to their sources.

use serde_json::{Value, json};
use weirgate_api::{DefinitionKind, LinkType};
use weirgate_engine::{Code, Command, Mode, Question, Request, Sandbox};

use crate::script::{BEGINNING, QUEUE, define};
use crate::subscriptions::{Desk, at_desk};

fn define_link(desk: &mut Desk, name: &str, fields: Value) {
    let command = define(DefinitionKind::Link, name, fields);
    desk.0.call(command).unwrap();
}

fn propagate(desk: &mut Desk, name: &str) {
    define_link(desk, name, json!({"propagate": true}));
}

fn link(desk: &mut Desk, from: &str, kind: &str, to: &str) {
    let (class, id) = to.split_once('/').unwrap();
    let write = json!({"link": {kind: [{"class": class, "id": id}]}});
    desk.write(from, write).unwrap();
}

fn write(write: Value) -> Command {
    Command::Write(serde_json::from_str(&write.to_string()).unwrap())
}

/// Bob, and so many incidents that are assigned to him.
fn assign(desk: &mut Desk, count: usize, fields: &Value) {
    desk.put("user/bob", json!({"n": 0}));
    let links = json!({"assignee": [{"class": "user", "id": "bob"}]});
    let incident = |id: &usize| {
        write(json!({"class": "incident", "id": id.to_string(), "fields": fields, "links": links}))
    };
    for ids in Vec::from_iter(0..count).chunks(1000) {
        together(desk, ids.iter().map(incident).collect());
    }
}

fn together(desk: &mut Desk, commands: Vec<Command>) {
    let commands = commands.into_iter().map(Ok).collect();
    let request = Request::new("test".into(), Mode::Atomic, commands).unwrap();
    let ticket = desk.0.submit(request);
    desk.0.answer(ticket).unwrap().unwrap();
}

/// How many events an update of Bob leads to, apart from its own.
fn update_bob(desk: &mut Desk, n: i64) -> i64 {
    let before = desk.log().head;
    desk.put("user/bob", json!({"n": n}));
    desk.log().head - before - 1
}

fn kinds(desk: &mut Desk) -> Vec<LinkType> {
    desk.0.ask(Question::LinkTypes).link_types()
}

#[test]
fn an_update_of_a_user_reaches_his_10_000_incidents_only_when_asked_for() {
    for (count, cache_bytes) in [(10_000, 1 << 30), (1100, 0)] {
        let desk = &mut Desk(Sandbox::new(BEGINNING, cache_bytes));
        assign(desk, count, &json!({}));
        assert_eq!(update_bob(desk, 1), 0);
        define_link(desk, "assignee", json!({}));
        assert_eq!(update_bob(desk, 2), 0);
        propagate(desk, "assignee");
        desk.subscribe("slow", json!({"rate": "1/1h"}));
        assert_eq!(update_bob(desk, 3), count as i64);
        desk.0.advance(1000);
        assert!(desk.why("slow").contains(&"fan_out".into()));
        let kind = kinds(desk).remove(0);
        assert_eq!(
            (kind.updates, kind.events, kind.pending),
            (1, count as u64, 0)
        );
        assert_eq!(kind.largest.unwrap().record.id, "bob");
        assert_eq!(desk.why("assignee"), ["fan_out"]);
        desk.0.advance(3_600_000);
        assert!(desk.0.ask(Question::Health).health().fan_out.is_empty());
        assert_eq!(desk.0.sizes().get("ripples"), None);
    }
}

#[test]
fn cycles_and_diamonds_give_one_event_for_each_record_and_cause() {
    at_desk(|desk| {
        for id in ["a", "b", "c", "d", "e"] {
            desk.put(&format!("incident/{id}"), json!({}));
        }
        for (from, kind, to) in [
            ("b", "on", "a"),
            ("c", "in", "a"),
            ("c", "on", "a"),
            ("d", "on", "b"),
            ("d", "on", "c"),
            ("a", "on", "d"),
            ("b", "on", "d"),
            ("d", "on", "d"),
            ("e", "near", "a"),
        ] {
            link(
                desk,
                &format!("incident/{from}"),
                kind,
                &format!("incident/{to}"),
            );
        }
        propagate(desk, "on");
        propagate(desk, "in");
        let payload = "{{record.id}} {{via.type}} {{via.id}} {{via.cause}} v{{record.version}}";
        let action = json!({"enqueue": QUEUE, "payload": payload});
        desk.subscribe(
            "s",
            json!({"when": "via != null and not(changed.n)", "action": action}),
        );
        let update = |n| write(json!({"class": "incident", "id": "a", "fields": {"n": n}}));
        together(desk, vec![update(1), update(2)]);
        let told = |cause| ["c in a", "b on a", "d on c"].map(|it| format!("{it} {cause} v1"));
        assert_eq!(desk.take(), json!([told(15), told(16)].concat()));
    });
}

#[test]
fn a_link_that_is_made_after_the_update_or_whose_source_is_gone_passes_nothing_on() {
    at_desk(|desk| {
        assign(desk, 2, &json!({}));
        propagate(desk, "assignee");
        desk.subscribe("s", json!({"on": ["update"]}));
        let bob = json!({"assignee": [{"class": "user", "id": "bob"}]});
        let writes = [
            json!({"class": "user", "id": "bob", "fields": {}}),
            json!({"class": "incident", "id": "new", "fields": {}, "links": bob}),
            json!({"class": "incident", "id": "0", "delete": true}),
            json!({"class": "incident", "id": "0", "fields": {}}),
        ];
        together(desk, writes.map(write).into());
        assert_eq!(desk.take(), json!(["1"]));
    });
}

#[test]
fn large_records_are_reached_once_too() {
    at_desk(|desk| {
        assign(desk, 25, &json!({"text": "x".repeat(200_000)}));
        propagate(desk, "assignee");
        assert_eq!(update_bob(desk, 1), 25);
    });
}

#[test]
fn actions_may_follow_a_fan_out_that_is_larger_than_the_limit_on_loops() {
    let desk = &mut Desk(Sandbox::new(BEGINNING, 1 << 30));
    assign(desk, 5100, &json!({"n": 0}));
    propagate(desk, "assignee");
    let action = json!({"patch": {"n": "{{after.n + 1}}"}});
    desk.subscribe("s", json!({"when": "after.n < 4", "action": action}));
    assert_eq!(update_bob(desk, 1), 5 * 5100);
    assert!(desk.faults().is_empty());
}

#[test]
fn a_loop_through_linked_changes_ends_as_a_fault() {
    for (incidents, most) in [(1, 66), (30, 30_000)] {
        let desk = &mut Desk(Sandbox::new(BEGINNING, 1 << 30));
        assign(desk, incidents, &json!({}));
        propagate(desk, "assignee");
        let action = json!({"patch": {"n": "{{event.position}}"}, "linked": "assignee"});
        desk.subscribe("s", json!({"action": action}));
        assert!(update_bob(desk, 1) < most);
        let faults = desk.faults();
        assert_eq!(&*faults[0].failure.code, "SUBSCRIPTION_LOOP");
        assert_eq!(kinds(desk)[0].pending, 0);
    }
}

#[test]
fn the_number_of_defined_types_is_limited() {
    let desk = &mut Desk(Sandbox::new(BEGINNING, 1 << 30));
    (0..100).for_each(|n| propagate(desk, &format!("t{n}")));
    define_link(desk, "t0", json!({}));
    let refusal = desk.0.call(define(DefinitionKind::Link, "more", json!({})));
    assert_eq!(refusal.unwrap_err().code, Code::TooLarge);
}
