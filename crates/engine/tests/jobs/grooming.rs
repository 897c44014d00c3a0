//! Trimming the log.

use serde_json::json;
use weirgate_api::{DefinitionKind, Duration, NewPause};
use weirgate_engine::holds::Reach;
use weirgate_engine::purge::Rules;
use weirgate_engine::{Command, Question};

use crate::script::BEGINNING;
use crate::subscriptions::{Desk, at_desk};

const HOUR: i64 = 3_600_000;
const DAY: i64 = 24 * HOUR;

fn stored(desk: &Desk) -> [usize; 4] {
    let sizes = desk.0.sizes();
    ["events", "records", "blobs", "claims"].map(|table| *sizes.get(table).unwrap_or(&0))
}

fn pins(desk: &mut Desk) -> Vec<String> {
    let pins = desk.0.ask(Question::Health).health().pins.into_iter();
    pins.map(|pin| format!("{}: {}", pin.about, pin.detail))
        .collect()
}

/// It then holds three events, the oldest for 8 days.
fn pin_the_log(desk: &mut Desk) -> Reach {
    desk.subscribe("audit", json!({}));
    desk.put("incident/0", json!({}));
    desk.take();
    let reach = Reach::Subscription("audit".into());
    let pause = Command::Pause {
        reach: reach.clone(),
        pause: NewPause::default(),
    };
    desk.0.call(pause).unwrap();
    for id in 1..=3 {
        desk.put(&format!("incident/{id}"), json!({}));
    }
    desk.0.advance(6 * DAY);
    assert_eq!(pins(desk), [""; 0]);
    desk.0.advance(2 * DAY);
    assert_eq!(desk.log().groomed, 1);
    reach
}

#[test]
fn an_event_takes_along_its_blobs_its_claim_and_the_record_that_it_deleted() {
    at_desk(|desk| {
        let large = json!({"text": "x".repeat(3000)});
        for name in ["incident/kept", "incident/gone", "incident/back"] {
            desk.put(name, large.clone());
        }
        let link = json!({"link": {"about": [{"class": "incident", "id": "kept"}]}});
        desk.write("incident/gone", link).unwrap();
        for name in ["incident/gone", "incident/back"] {
            desk.write(name, json!({"delete": true})).unwrap();
        }
        desk.publish("order.paid", "1", large.clone());
        desk.0.advance(DAY);
        desk.put("incident/back", json!({}));
        desk.0.advance(6 * DAY - 1);
        assert_eq!(desk.log().groomed, 0);
        assert!(desk.publish("order.paid", "1", json!(0)));

        desk.0.advance(1000);
        assert_eq!((desk.log().groomed, stored(desk)), (7, [1, 2, 1, 0]));
        assert!(!desk.put("incident/kept", large).changed);
        assert_eq!(desk.put("incident/gone", json!({})).version, 1);
        assert!(!desk.publish("order.paid", "1", json!(0)));
        desk.0.restart(8 * DAY);
        assert_eq!((desk.log().groomed, stored(desk)), (10, [0, 3, 1, 0]));
    });
}

#[test]
fn a_subscription_that_pins_the_log_is_named_and_deleting_it_frees_the_log() {
    at_desk(|desk| {
        pin_the_log(desk);
        assert_eq!(desk.why("audit"), ["paused", "log_pinned"]);
        assert_eq!(
            pins(desk),
            [
                "subscription audit: it holds 3 unread events in the log; the oldest is 8d old, and the log's retention is 7d"
            ]
        );
        let delete = Command::Undefine {
            kind: DefinitionKind::Subscription,
            name: "audit".into(),
        };
        desk.0.call(delete).unwrap();
        assert_eq!((desk.log().groomed, pins(desk)), (4, vec![]));
    });
}

#[test]
fn nothing_unread_is_dropped() {
    at_desk(|desk| {
        let reach = pin_the_log(desk);
        desk.0.restart(DAY);
        let reason = None;
        desk.0.call(Command::Resume { reach, reason }).unwrap();
        assert_eq!(desk.take(), json!(["1", "2", "3"]));
        assert_eq!(desk.log().groomed, 4);
    });
}

#[test]
fn a_long_log_goes_in_slices_and_only_in_the_window() {
    at_desk(|desk| {
        desk.0.advance(DAY - BEGINNING % DAY);
        desk.0.set_purge_rules(Rules {
            window: Some("02:00-03:00".parse().unwrap()),
            log_retention: Duration::of(1000),
            ..Rules::default()
        });
        for id in 0..1500 {
            let name = format!("incident/{id}");
            desk.put(&name, json!({}));
            desk.write(&name, json!({"delete": true})).unwrap();
        }
        desk.0.advance(2 * HOUR - 1);
        assert_eq!(desk.log().groomed, 0);
        desk.0.advance(1);
        assert_eq!((desk.log().groomed, stored(desk)), (3000, [0; 4]));
    });
}
