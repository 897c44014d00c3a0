//! The lag of subscriptions, their watermarks, and trials on past events.

use serde_json::{Value, json};
use weirgate_api::{Duration, LagTrend, NewTrial, Subscription, SubscriptionFilter, Trial};
use weirgate_engine::data::Row;
use weirgate_engine::definitions::Happening;
use weirgate_engine::subscriptions::Control;
use weirgate_engine::{Code, Command, Question, Rejection, Sandbox, Survey};

use crate::script::{BEGINNING, QUEUE};
use crate::subscriptions::{Desk, at_desk};

impl Desk {
    fn survey(&mut self, filter: SubscriptionFilter) -> Vec<Subscription> {
        let (mut found, mut next) = (Vec::new(), Some(String::new()));
        while let Some(from) = next {
            let survey = Survey {
                from,
                limit: 1000,
                filter: filter.clone(),
            };
            let page = self.0.ask(Question::Subscriptions(survey)).subscriptions();
            found.extend(page.items);
            next = page.next;
        }
        found
    }

    fn only(&mut self) -> Subscription {
        self.survey(SubscriptionFilter::default()).remove(0)
    }

    fn control(&mut self, verb: &str, body: Value) -> Result<(), Rejection> {
        let control = match verb {
            "disable" => Control::Disable { reason: None },
            "enable" => Control::Enable(serde_json::from_value(body).unwrap()),
            "skip" => Control::Skip(serde_json::from_value(body).unwrap()),
            _ => Control::Rewind(serde_json::from_value(body).unwrap()),
        };
        let subscription = "all".into();
        self.0
            .call(Command::Control {
                subscription,
                control,
            })
            .map(drop)
    }

    /// Writes so many new records of a class, one after each gap.
    fn stream(&mut self, class: &str, count: usize, gap: i64) {
        for _ in 0..count {
            self.0.advance(gap);
            self.put(&format!("{class}/{}", self.log().head + 1), json!({}));
        }
    }

    /// With the number of slices that it took.
    fn trial(&mut self, asked: Value) -> (Trial, usize) {
        let mut asked: NewTrial = serde_json::from_value(asked).unwrap();
        let mut trial = self.0.ask(Question::Trial(asked.clone().into())).trial();
        let mut slices = 1;
        while !trial.is_whole() {
            trial.narrow(&mut asked);
            let rest = self.0.ask(Question::Trial(asked.clone().into())).trial();
            trial.extend(rest, asked.examples);
            slices += 1;
        }
        (trial, slices)
    }
}

fn batches_of(batch: u32) -> Value {
    json!({"batch": batch, "interval": "60s"})
}

#[test]
fn a_batch_of_100_a_minute_never_catches_up_with_125_and_the_remedy_does() {
    at_desk(|desk| {
        desk.subscribe("all", batches_of(100));
        desk.stream("incident", 5 * 125, 480);
        let Subscription {
            lag,
            reasons,
            last_run,
            ..
        } = desk.only();
        assert_eq!(
            (lag.watermark, lag.events, last_run.unwrap().matches),
            (500, 125, 100)
        );
        assert_eq!(
            (lag.time, lag.trend, lag.catch_up),
            (Duration::of(59_520), LagTrend::Growing, None)
        );
        assert_eq!(desk.why("all"), ["never_catches_up"]);
        assert!(
            reasons[0]
                .detail
                .contains("100 events every 1m, and about 125 matches"),
            "{reasons:?}"
        );
        assert_eq!(
            reasons[0].remedy,
            "weirgate subscriptions set all batch=157"
        );

        desk.subscribe("all", batches_of(157));
        assert_eq!(desk.only().lag.trend, LagTrend::Shrinking);
        desk.stream("incident", 5 * 125 + 1, 480);
        assert_eq!(desk.only().lag.trend, LagTrend::CaughtUp);
    });
}

#[test]
fn a_burst_that_has_ended_catches_up_when_it_says_though_other_traffic_goes_on() {
    at_desk(|desk| {
        desk.subscribe("all", batches_of(100));
        desk.stream("incident", 800, 250);
        assert_eq!(desk.why("all"), ["never_catches_up"]);
        desk.stream("computer", 320, 200);
        let lag = desk.only().lag;
        assert_eq!(
            (desk.why("all"), lag.trend),
            (vec!["rate".into()], LagTrend::Shrinking)
        );
        let left = lag.catch_up.unwrap().millis();
        desk.0.advance(left - 61_000);
        assert_ne!(desk.only().matches, 800);
        desk.0.advance(2 * 61_000);
        assert_eq!(desk.only().matches, 800);
    });
}

#[test]
fn one_import_is_never_called_hopeless() {
    at_desk(|desk| {
        desk.subscribe("all", batches_of(100));
        desk.stream("incident", 450, 0);
        for _ in 0..23 {
            desk.0.advance(10_000);
            assert_eq!(desk.why("all"), ["rate"]);
        }
        assert_eq!(desk.only().lag.catch_up, Some(Duration::of(10_000)));
    });
}

#[test]
fn only_the_events_that_match_count_against_an_even_rate() {
    for (rate, code) in [("10/1m", "never_catches_up"), ("15/1m", "rate")] {
        let desk = &mut Desk(Sandbox::new(BEGINNING, 1 << 30));
        desk.subscribe("all", json!({"rate": rate}));
        desk.stream("incident", 30, 0);
        for _ in 0..4 * 12 {
            desk.stream("computer", 49, 100);
            desk.stream("incident", 1, 100);
        }
        assert_eq!(desk.why("all"), [code], "{:?}", desk.only());
    }
}

#[test]
fn enabling_asks_what_to_do_with_a_backlog_and_skips_no_further_than_it_was_told() {
    at_desk(|desk| {
        desk.subscribe("all", json!({}));
        desk.control("disable", json!({})).unwrap();
        desk.control("enable", json!({})).unwrap();
        for (enable, taken) in [
            (json!({"backlog": "replay"}), json!(["1", "2"])),
            (json!({"backlog": "skip", "to": 3}), json!(["4"])),
            (json!({"backlog": "skip"}), json!([])),
        ] {
            desk.control("disable", json!({})).unwrap();
            desk.stream("incident", 2, 1000);
            desk.subscribe("all", json!({"when": format!("{} > 0", desk.log().head)}));
            desk.0.restart(1000);
            assert_eq!(
                (desk.why("all"), desk.only().lag.trend),
                (vec!["disabled".into()], LagTrend::Stopped)
            );
            let refusal = desk.control("enable", json!({})).unwrap_err();
            assert!(refusal.detail.contains("2 events behind"), "{refusal}");
            assert_eq!(desk.take(), json!([]));
            desk.control("enable", enable).unwrap();
            assert_eq!(desk.take(), taken);
        }
        desk.stream("incident", 1, 0);
        assert_eq!(desk.take(), json!(["7"]));
    });
}

#[test]
fn a_watermark_moves_only_the_way_that_was_asked_and_each_move_is_audited() {
    at_desk(|desk| {
        desk.subscribe("all", batches_of(1));
        desk.stream("incident", 5, 0);
        for (verb, step, code) in [
            ("skip", json!({"to": 6}), Code::InvalidArgument),
            ("skip", json!({"to": u64::MAX}), Code::InvalidArgument),
            ("skip", json!({"to": 0}), Code::WrongState),
            ("skip", json!({"to": 4, "from": 2}), Code::WrongState),
            ("rewind", json!({"to": 2}), Code::WrongState),
        ] {
            assert_eq!(desk.control(verb, step).unwrap_err().code, code);
        }
        desk.control("skip", json!({"to": 4, "from": 1, "reason": "stale"}))
            .unwrap();
        desk.subscribe("all", json!({}));
        assert_eq!(desk.take(), json!(["1", "5"]));
        desk.control("rewind", json!({"to": 3})).unwrap();
        assert_eq!(desk.take(), json!(["4", "5"]));
        let trail = format!(
            "{:?}",
            desk.0.rows::<Happening>(Happening::TABLE.everything())
        );
        for part in [
            "skipped",
            "watermark: 1 -> 4",
            "stale",
            "rewound",
            "watermark: 5 -> 3",
        ] {
            assert!(trail.contains(part), "{trail}");
        }
    });
}

#[test]
fn a_trial_shows_matches_and_failures_and_changes_nothing() {
    at_desk(|desk| {
        let filler = "x".repeat(5000);
        for (id, total) in [json!(200), json!("500"), json!(5), json!(300)]
            .iter()
            .enumerate()
        {
            desk.put(
                &format!("incident/{id}"),
                json!({"total": total, "filler": filler}),
            );
        }
        let action = json!({"enqueue": QUEUE, "payload": "{{after.total}} EUR"});
        desk.subscribe(
            "all",
            json!({"when": "after.total > 100", "action": action}),
        );
        let sizes = desk.0.sizes();
        let (trial, _) = desk.trial(json!({"subscription": "all", "examples": 1}));
        assert_eq!(
            (trial.matches, trial.failures, trial.examples.len()),
            (2, 1, 2)
        );
        assert_eq!(
            trial.examples[0].action.as_ref().unwrap().data.text(),
            r#""200 EUR""#
        );
        assert!(
            trial.examples[1]
                .error
                .as_ref()
                .unwrap()
                .contains("one type")
        );
        let (trial, _) =
            desk.trial(json!({"records": "incident", "when": "after.total != 5", "from": "2"}));
        assert_eq!((trial.from, trial.to, trial.matches), (2, 4, 1));
        assert_eq!(desk.0.sizes(), sizes);
    });
}

#[test]
fn trials_and_lists_go_in_slices() {
    let desk = &mut Desk(Sandbox::new(BEGINNING, 1 << 30));
    desk.stream("incident", 5000, 0);
    let (trial, slices) = desk.trial(json!({"records": "incident"}));
    assert_eq!((trial.matches, slices), (5000, 2));
    for team in 0..300 {
        desk.subscribe(
            &format!("t{team}"),
            json!({"when": format!("after.team = {team}")}),
        );
    }
    desk.subscribe("waits", json!({"action": {"start": "missing"}}));
    desk.stream("incident", 1, 0);
    desk.0.advance(1000);
    let mut count = |filter| desk.survey(serde_json::from_value(filter).unwrap()).len();
    let filters = [
        json!({}),
        json!({"name": "99"}),
        json!({"min_lag": "1s"}),
        json!({"min_behind": 2}),
    ];
    assert_eq!(filters.map(&mut count), [301, 3, 1, 0]);
    assert_eq!(desk.why("waits"), ["no_target"]);
}

#[test]
fn costly_criteria_are_named() {
    let desk = &mut Desk(Sandbox::new(BEGINNING, 1 << 30));
    desk.subscribe(
        "all",
        json!({"when": "some n in 1..3000 satisfies n = after.n"}),
    );
    desk.put("incident/1", json!({"n": 0}));
    assert_eq!(desk.why("all"), ["costly_criteria"]);
}
