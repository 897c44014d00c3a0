//! Subscriptions that act periodically, and whom notifications go to.

use serde_json::{Value, json};
use weirgate_api::{DefinitionKind, Enable, NewPause, Variables, WatermarkMove};
use weirgate_engine::data::Row;
use weirgate_engine::holds::Reach;
use weirgate_engine::queue::Job;
use weirgate_engine::subscriptions::Control;
use weirgate_engine::{Code, Command, Target};

use crate::script::{QUEUE, define, define_queue, sandbox};
use crate::subscriptions::{Desk, at_desk};

const HOUR: i64 = 3_600_000;

fn after(desk: &mut Desk, millis: i64) -> Value {
    desk.0.advance(millis);
    desk.take()
}

fn incidents(desk: &mut Desk, count: usize) -> Vec<String> {
    let ids: Vec<_> = (0..count).map(|id| format!("{id:03}")).collect();
    for id in &ids {
        desk.put(&format!("incident/{id}"), json!({}));
    }
    ids
}

fn retry(desk: &mut Desk) {
    let (target, variables) = (Target::Fault(desk.faults()[0].id), Variables::default());
    desk.0.call(Command::Retry { target, variables }).unwrap();
}

#[test]
fn a_record_is_reminded_in_each_period_for_as_long_as_it_matches() {
    at_desk(|desk| {
        desk.put("incident/old", json!({"due": "2027-01-01T00:00:00Z"}));
        desk.put("incident/gone", json!({"due": "2027-01-01T00:00:00Z"}));
        desk.put("incidents/other", json!({"due": "2027-01-01T00:00:00Z"}));
        desk.write("incident/gone", json!({"delete": true}))
            .unwrap();
        let when = "now() > date and time(after.due)";
        desk.subscribe("late", json!({"every": "1h", "when": when}));
        desk.put("incident/new", json!({"due": "2027-01-15T09:30:00Z"}));
        assert_eq!(desk.take(), json!(["old"]));
        assert_eq!(after(desk, HOUR - 1), json!([]));
        assert_eq!(after(desk, 1), json!(["old"]));
        desk.subscribe("late", json!({"every": "1h", "when": format!("({when})")}));
        assert_eq!(after(desk, HOUR), json!(["new", "old"]));
        desk.put("incident/old", json!({"due": "2028-01-01T00:00:00Z"}));
        assert_eq!(after(desk, HOUR), json!(["new"]));
        assert_eq!(desk.0.sizes().get("claims"), None, "it pins nothing");
    });
}

#[test]
fn a_crash_repeats_no_reminder_and_downtime_is_made_up_for_once() {
    at_desk(|desk| {
        let all = json!(incidents(desk, 300));
        desk.subscribe("all", json!({"every": "1h"}));
        desk.0.restart(0);
        assert_eq!(desk.take(), all);
        desk.0.lose_batch_after(HOUR);
        desk.0.restart(0);
        assert_eq!(desk.take(), all);
        desk.0.restart(10 * HOUR + HOUR / 2);
        assert_eq!(after(desk, HOUR - 1), all);
        assert_eq!(after(desk, 1), all);
    });
}

#[test]
fn a_round_waits_for_a_full_queue_a_rate_and_a_pause() {
    at_desk(|desk| {
        incidents(desk, 4);
        desk.0.call(define_queue(json!({"max_depth": 2}))).unwrap();
        desk.subscribe("all", json!({"every": "1h", "batch": 3, "interval": "1m"}));
        assert_eq!(desk.why("all"), ["max_depth"]);
        assert_eq!(desk.take(), json!(["000", "001"]));
        assert_eq!(after(desk, 1000), json!(["002"]));
        assert_eq!(desk.why("all"), ["rate"]);
        let (reach, pause) = (Reach::Subscription("all".into()), NewPause::default());
        let pause = Command::Pause {
            reach: reach.clone(),
            pause,
        };
        desk.0.call(pause).unwrap();
        assert_eq!(after(desk, 5 * HOUR), json!([]));
        desk.0.restart(0);
        desk.0
            .call(Command::Resume {
                reach,
                reason: None,
            })
            .unwrap();
        assert_eq!(after(desk, HOUR - 1), json!(["003"]));
        assert_eq!(after(desk, 1), json!(["000", "001"]));
    });
}

#[test]
fn a_disabled_reminder_makes_no_rounds_and_has_no_watermark() {
    at_desk(|desk| {
        let control = |desk: &mut Desk, control| {
            desk.0.call(Command::Control {
                subscription: "s".into(),
                control,
            })
        };
        desk.subscribe("s", json!({"every": "1h"}));
        assert_eq!(desk.why("s"), ["not_due"]);
        control(desk, Control::Disable { reason: None }).unwrap();
        incidents(desk, 1);
        assert_eq!(after(desk, 3 * HOUR), json!([]));
        assert_eq!(desk.why("s"), ["disabled"]);
        assert_eq!(desk.0.sizes().get("claims"), None, "it pins nothing");
        control(desk, Control::Enable(Enable::default())).unwrap();
        assert_eq!(desk.take(), json!(["000"]));
        let refusal = control(desk, Control::Rewind(WatermarkMove::default()));
        assert_eq!(refusal.unwrap_err().code, Code::WrongState);
    });
}

#[test]
fn a_record_on_which_a_reminder_fails_has_one_fault_at_a_time() {
    at_desk(|desk| {
        desk.put("incident/1", json!({"n": "many"}));
        desk.put("incident/2", json!({"n": 2}));
        desk.subscribe("s", json!({"every": "1h", "when": "after.n > 1"}));
        assert_eq!(after(desk, 2 * HOUR), json!(["2", "2", "2"]));
        retry(desk);
        assert_eq!(desk.faults().len(), 1);
        desk.subscribe("s", json!({"every": "1h", "action": {"enqueue": QUEUE}}));
        retry(desk);
        let event = &desk.take()[0];
        assert_eq!(event["type"], "weirgate.record.reminder");
        assert_eq!(event["id"], "1800000000000/incident/1");
        assert_eq!(desk.0.sizes().get("claims"), None);
    });
}

#[test]
fn an_edit_turns_a_reminder_into_a_subscription_to_changes_and_back() {
    at_desk(|desk| {
        desk.subscribe("s", json!({"every": "1h"}));
        incidents(desk, 1);
        desk.subscribe("s", json!({}));
        desk.put("incident/1", json!({}));
        assert_eq!(after(desk, 2 * HOUR), json!(["1"]));
        desk.subscribe("s", json!({"every": "1h"}));
        assert_eq!(desk.take(), json!(["000", "1"]));
        let (kind, name) = (DefinitionKind::Subscription, "s".into());
        desk.0.call(Command::Undefine { kind, name }).unwrap();
        assert_eq!(after(desk, 2 * HOUR), json!([]));
    });
}

#[test]
fn recipients_come_from_the_record_and_a_bad_one_is_a_fault() {
    at_desk(|desk| {
        let channel = |fields| define(DefinitionKind::Channel, "c", fields);
        desk.0
            .call(channel(json!({"email": ["desk@example.org"]})))
            .unwrap();
        let to = json!(["{{after.to}}", "Lead@example.org"]);
        desk.subscribe(
            "s",
            json!({"action": {"notify": "c", "to": to, "body": "b"}}),
        );
        desk.put(
            "incident/1",
            json!({"to": [" a@example.org", "lead@example.org"]}),
        );
        let job = desk.0.rows::<Job>(Job::TABLE.everything()).remove(0);
        let sent: Value = job.payload.unwrap().inline().unwrap().parse().unwrap();
        assert_eq!(sent["to"], json!(["a@example.org", "lead@example.org"]));
        assert_eq!(sent.get("data"), None);
        let many: Vec<_> = (0..100).map(|n| format!("a{n}@example.org")).collect();
        let bad = json!([
            null,
            7,
            "",
            "a@x.org, b@x.org",
            "a%x.org@example.org",
            "a@x.org\r\nBcc: b",
            many
        ]);
        for to in bad.as_array().unwrap() {
            desk.put("incident/1", json!({"to": to}));
        }
        desk.0
            .call(channel(json!({"webhook": "http://127.0.0.1/"})))
            .unwrap();
        desk.put("incident/1", json!({"to": "a@example.org"}));
        let codes: Vec<_> = desk
            .faults()
            .iter()
            .map(|it| it.failure.code.to_string())
            .collect();
        assert_eq!(codes, ["BAD_RECIPIENT"; 8]);
    });
}

#[test]
fn a_bad_period_or_recipient_is_refused() {
    let mut desk = Desk(sandbox());
    for (fields, cause) in [
        (json!({"every": "999ms"}), "at least 1s"),
        (json!({"every": "1h", "on": ["create"]}), "every: "),
        (json!({"every": "1h", "events": "a"}), "every: "),
        (
            json!({"events": "weirgate.faults.*"}),
            "weirgate.fault.raised",
        ),
        (
            json!({"action": {"notify": "c", "to": "ann"}}),
            "\"ann\" in to",
        ),
        (
            json!({"action": {"notify": "c", "to": []}}),
            "list of texts",
        ),
        (
            json!({"action": {"enqueue": "q", "to": "a@b"}}),
            "to does not go",
        ),
    ] {
        let refusal = desk.try_subscribe("bad", fields).unwrap_err();
        assert!(refusal.detail.contains(cause), "{refusal}");
    }
}
