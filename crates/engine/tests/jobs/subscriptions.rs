//! Records, events, and the subscriptions that act on them.

use serde_json::{Value, json};
use weirgate_api::{DefinitionKind, NewPause, Variables, Written};
use weirgate_engine::data::Row;
use weirgate_engine::holds::Reach;
use weirgate_engine::hospital::Fault;
use weirgate_engine::log::Log;
use weirgate_engine::records::{Name, Record};
use weirgate_engine::subscriptions::Cursor;
use weirgate_engine::{Code, Command, Outcome, Question, Rejection, Sandbox, Target};

use crate::script::{BEGINNING, QUEUE, define, define_queue, finish, lease};

pub struct Desk(pub Sandbox);

/// With a large cache and with none.
pub fn at_desk(test: impl Fn(&mut Desk)) {
    for cache_bytes in [1 << 30, 0] {
        test(&mut Desk(Sandbox::new(BEGINNING, cache_bytes)));
    }
}

impl Desk {
    /// By default it is on incidents, and enqueues their ids.
    pub fn try_subscribe(&mut self, name: &str, mut fields: Value) -> Result<(), Rejection> {
        if fields["events"].is_null() && fields["records"].is_null() {
            fields["records"] = "incident".into();
        }
        if fields["action"].is_null() {
            fields["action"] = json!({"enqueue": QUEUE, "payload": "{{record.id}}"});
        }
        self.0
            .call(define(DefinitionKind::Subscription, name, fields))
            .map(drop)
    }

    pub fn subscribe(&mut self, name: &str, fields: Value) {
        self.try_subscribe(name, fields).unwrap();
    }

    /// `name` is such as `incident/1`.
    pub fn write(&mut self, name: &str, mut write: Value) -> Result<Written, Rejection> {
        let (class, id) = name.split_once('/').unwrap();
        (write["class"], write["id"]) = (class.into(), id.into());
        let write = serde_json::from_str(&write.to_string()).unwrap();
        self.0
            .call(Command::Write(write))
            .map(|reply| reply.written())
    }

    pub fn put(&mut self, name: &str, fields: Value) -> Written {
        self.write(name, json!({"fields": fields})).unwrap()
    }

    pub fn publish(&mut self, kind: &str, id: &str, data: Value) -> bool {
        let event =
            json!({"specversion": "1.0", "source": "shop", "type": kind, "id": id, "data": data});
        let event = serde_json::from_str(&event.to_string()).unwrap();
        self.0
            .call(Command::Append(event))
            .unwrap()
            .appended()
            .duplicate
    }

    pub fn fields(&self, name: &str) -> Value {
        let (class, id) = name.split_once('/').unwrap();
        let record = self.0.row::<Record>(Name::new(class, id).packed()).unwrap();
        record.fields.unwrap().inline().unwrap().parse().unwrap()
    }

    /// Completes the jobs that are ready, and gives their payloads.
    pub fn take(&mut self) -> Value {
        let deliveries = self.0.call(lease(1000)).unwrap().deliveries();
        for delivery in &deliveries {
            self.0
                .call(finish(delivery, Outcome::Complete(None)))
                .unwrap();
        }
        deliveries
            .iter()
            .map(|delivery| delivery.payload.parse::<Value>().unwrap())
            .collect()
    }

    pub fn log(&self) -> Log {
        self.0.row(0).unwrap_or_default()
    }

    pub fn faults(&self) -> Vec<Fault> {
        self.0.rows(Fault::TABLE.everything())
    }

    pub fn why(&mut self, name: &str) -> Vec<String> {
        let reasons = self.0.ask(Question::Why(name.into())).why().reasons;
        reasons.into_iter().map(|reason| reason.code).collect()
    }
}

fn to(class: &str, id: &str) -> Value {
    json!([{"class": class, "id": id}])
}

#[test]
fn criteria_see_the_values_before_and_after_and_a_write_that_changes_nothing_is_no_event() {
    at_desk(|desk| {
        desk.subscribe("escalated", json!({"on": ["update"], "when": r#"before.priority != "high" and after.priority = "high""#}));
        desk.subscribe("moved", json!({"when": "changed.team and not(changed.priority)", "action": {"enqueue": QUEUE, "payload": "to {{after.team}}"}}));
        desk.put("incident/1", json!({"priority": "high"}));
        desk.put("incident/2", json!({"priority": "low", "n": 1}));
        assert!(
            !desk
                .put("incident/2", json!({"n": 1, "priority": "low"}))
                .changed
        );
        desk.write("incident/2", json!({"patch": {"priority": "high"}}))
            .unwrap();
        desk.write("incident/2", json!({"patch": {"team": "db"}}))
            .unwrap();
        desk.put("problem/2", json!({"team": "db"}));
        assert_eq!(desk.take(), json!(["2", "to db"]));
        assert_eq!(desk.log().head, 5);
    });
}

#[test]
fn a_version_check_refuses_a_stale_write_also_after_a_delete() {
    at_desk(|desk| {
        let create = json!({"fields": {}, "version": 0});
        assert_eq!(desk.write("incident/1", create.clone()).unwrap().version, 1);
        assert_eq!(
            desk.write("incident/1", create.clone()).unwrap_err().code,
            Code::VersionConflict
        );
        desk.write("incident/1", json!({"delete": true, "version": 1}))
            .unwrap();
        assert_eq!(
            desk.write("incident/1", json!({"patch": {}}))
                .unwrap_err()
                .code,
            Code::NotFound
        );
        assert_eq!(desk.write("incident/1", create).unwrap().version, 3);
    });
}

#[test]
fn an_activity_begins_when_the_one_before_it_is_completed() {
    at_desk(|desk| {
        let when =
            r#"changed.status and after.status = "Completed" and linked.next.status = "Pending""#;
        let action =
            json!({"patch": {"status": "In Progress", "after": "{{record.id}}"}, "linked": "next"});
        desk.subscribe(
            "flow",
            json!({"records": "activity", "when": when, "action": action}),
        );
        desk.put("activity/b", json!({"status": "Pending"}));
        desk.write(
            "activity/a",
            json!({"fields": {"status": "In Progress"}, "links": {"next": to("activity", "b")}}),
        )
        .unwrap();
        assert_eq!(desk.fields("activity/b")["status"], "Pending");
        desk.put("activity/a", json!({"status": "Completed"}));
        assert_eq!(
            desk.fields("activity/b"),
            json!({"status": "In Progress", "after": "a"})
        );
    });
}

#[test]
fn links_are_events_of_their_source_and_go_with_either_end() {
    at_desk(|desk| {
        let payload = "{{record.change}} {{record.id}} {{link.type}} {{link.id}}";
        desk.subscribe(
            "links",
            json!({"on": ["link", "unlink"], "action": {"enqueue": QUEUE, "payload": payload}}),
        );
        let assign = |user| json!({"fields": {}, "links": {"owner": to("user", user)}});
        assert_eq!(
            desk.write("incident/1", assign("ann")).unwrap_err().code,
            Code::NotFound
        );
        desk.put("user/ann", json!({}));
        desk.put("user/bob", json!({}));
        let changes = ["ann", "ann", "bob"]
            .map(|user| desk.write("incident/1", assign(user)).unwrap().changed);
        assert_eq!(changes, [true, false, true]);
        desk.write("user/bob", json!({"delete": true})).unwrap();
        let events = [
            "link 1 owner ann",
            "unlink 1 owner ann",
            "link 1 owner bob",
            "unlink 1 owner bob",
        ];
        assert_eq!(desk.take(), json!(events));
        assert_eq!(desk.0.sizes().get("links"), None);
    });
}

#[test]
fn events_are_picked_by_a_pattern_and_count_once() {
    at_desk(|desk| {
        for (name, pattern) in [
            ("a", "order.*"),
            ("b", "*.paid"),
            ("c", "order.paid"),
            ("d", "or*.*d"),
        ] {
            let action = json!({"enqueue": QUEUE, "payload": format!("{name}{{{{data.n}}}}")});
            desk.subscribe(name, json!({"events": pattern, "action": action}));
        }
        assert!(!desk.publish("order.paid", "1", json!({"n": 1})));
        assert!(desk.publish("order.paid", "1", json!({"n": 1})));
        desk.publish("order.line.new", "2", json!({"n": 2}));
        desk.publish("orders", "3", json!({"n": 3}));
        assert_eq!(desk.take(), json!(["a1", "b1", "c1", "d1", "a2"]));
    });
}

#[test]
fn rules_that_do_not_match_are_not_written() {
    at_desk(|desk| {
        for team in 0..100 {
            desk.subscribe(
                &format!("t{team}"),
                json!({"when": format!("after.open = true and after.team = {team}")}),
            );
        }
        desk.put("incident/1", json!({"team": 7.0, "open": true}));
        desk.put("incident/2", json!({"team": "7", "open": true}));
        assert_eq!(desk.take(), json!(["1"]));
        let (cursors, log) = (
            desk.0.rows::<Cursor>(Cursor::TABLE.everything()),
            desk.log(),
        );
        assert!(cursors.iter().all(|cursor| cursor.watermark(&log) == 2 && cursor.watermark(&Log::default()) == 0));
        assert!(desk.faults().is_empty());
    });
}

#[test]
fn a_pause_a_full_queue_and_a_rate_make_it_lag_and_lose_nothing() {
    at_desk(|desk| {
        desk.0.call(define_queue(json!({"max_depth": 2}))).unwrap();
        desk.subscribe("all", json!({"batch": 3, "interval": "1m"}));
        let reach = Reach::Subscription("all".into());
        desk.0
            .call(Command::Pause {
                reach: reach.clone(),
                pause: NewPause::default(),
            })
            .unwrap();
        for id in 1..=5 {
            desk.put(&format!("incident/{id}"), json!({}));
        }
        assert_eq!(
            (desk.take(), desk.why("all")),
            (json!([]), vec!["paused".into()])
        );
        desk.0.restart(1000);
        desk.0
            .call(Command::Resume {
                reach,
                reason: None,
            })
            .unwrap();
        assert_eq!(
            (desk.why("all"), desk.take()),
            (vec!["max_depth".into()], json!(["1", "2"]))
        );
        desk.0.advance(59_000);
        assert_eq!(
            (desk.why("all"), desk.take()),
            (vec!["rate".into()], json!(["3"]))
        );
        desk.0.advance(1000);
        assert_eq!(desk.take(), json!(["4", "5"]));
        assert!(desk.0.row::<Cursor>("all").unwrap().is_live);
    });
}

#[test]
fn it_starts_now_at_a_time_or_at_the_beginning_and_an_edit_keeps_its_place() {
    at_desk(|desk| {
        for id in 1..=3 {
            desk.put(&format!("incident/{id}"), json!({}));
            desk.0.advance(1000);
        }
        for (from, taken) in [
            ("now", json!([])),
            ("2027-01-15T08:00:01Z", json!(["2", "3"])),
            ("beginning", json!(["1", "2", "3"])),
        ] {
            desk.subscribe(from, json!({"from": from}));
            assert_eq!(desk.take(), taken);
            desk.subscribe(from, json!({"from": "beginning", "when": "true"}));
            assert_eq!(desk.take(), json!([]));
        }
    });
}

#[test]
fn criteria_that_fail_on_one_event_give_a_fault_that_can_be_retried() {
    at_desk(|desk| {
        desk.subscribe("large", json!({"when": "after.total > 100"}));
        let filler = "x".repeat(5000);
        for (id, total) in [json!("500"), json!(null), json!(200)].iter().enumerate() {
            desk.put(
                &format!("incident/{id}"),
                json!({"total": total, "filler": filler}),
            );
        }
        assert_eq!(desk.take(), json!(["2"]));
        for (when, left) in [
            ("after.total > 100", 1),
            ("number(string(after.total)) > 100", 0),
        ] {
            desk.subscribe("large", json!({"when": when}));
            let target = Target::Fault(desk.faults()[0].id);
            desk.0
                .call(Command::Retry {
                    target,
                    variables: Variables::default(),
                })
                .unwrap();
            assert_eq!(desk.faults().len(), left);
        }
        assert_eq!(desk.take(), json!(["0"]));
        assert_eq!(desk.0.sizes().get("undelivered"), None);
    });
}

#[test]
fn a_subscription_that_feeds_itself_is_stopped_as_a_fault() {
    at_desk(|desk| {
        desk.subscribe(
            "count",
            json!({"action": {"patch": {"n": "{{after.n + 1}}"}}}),
        );
        desk.put("incident/1", json!({"n": 0}));
        assert_eq!(desk.fields("incident/1")["n"], 32);
        assert_eq!(&*desk.faults()[0].failure.code, "SUBSCRIPTION_LOOP");
    });
    let mut desk = Desk(Sandbox::new(BEGINNING, 1 << 30));
    for name in ["a", "b"] {
        desk.subscribe(
            name,
            json!({"events": "ping", "action": {"publish": "ping", "payload": 1}}),
        );
    }
    desk.publish("ping", "1", json!(1));
    assert_eq!(desk.log().head, 10_007);
}

#[test]
fn a_bad_subscription_is_refused_with_its_cause() {
    let mut desk = Desk(Sandbox::new(BEGINNING, 1 << 30));
    for (fields, cause) in [
        (json!({"when": "after.a = = 1"}), "column 11"),
        (json!({"when": "priority = 1"}), "no variable `priority`"),
        (
            json!({"events": "a", "when": "after.a", "action": {"enqueue": "q"}}),
            "there are event, data",
        ),
        (
            json!({"action": {"notify": "c", "body": "a {{after.b"}}),
            "never closed",
        ),
        (
            json!({"action": {"enqueue": "q", "body": "a"}}),
            "body does not go with enqueue",
        ),
        (
            json!({"action": {"publish": "weirgate.x"}}),
            "Weirgate's own",
        ),
        (json!({"interval": "1m"}), "goes with batch"),
        (json!({"from": "then"}), "from: "),
    ] {
        let refusal = desk.try_subscribe("bad", fields).unwrap_err();
        assert!(refusal.detail.contains(cause), "{refusal}");
    }
}
