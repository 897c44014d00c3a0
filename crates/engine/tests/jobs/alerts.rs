//! Episodes of alerts, and standing rules. The tests play the server's watcher.

use serde_json::{Value, json};
use weirgate_api::DefinitionKind::{Alert, Channel, Schedule, Search};
use weirgate_api::{self as api, JobError, Notification, RunOutcome, Variables};
use weirgate_engine::alerts::{Report, Sighting, View};
use weirgate_engine::data::Row;
use weirgate_engine::hospital::Fault;
use weirgate_engine::hospital::recovery::{Recovery, Steering};
use weirgate_engine::queue::Job;
use weirgate_engine::{Code, Command, Outcome, Question, Sandbox, Selection, Summons};

use crate::script::{BEGINNING, QUEUE, define, enqueue, finish, job, lease};

const NAME: &str = "rule";

struct Stage(Sandbox);

/// With a large cache and with none.
fn play(scene: impl Fn(&mut Stage)) {
    for cache_bytes in [1 << 30, 0] {
        let mut stage = Stage(Sandbox::new(BEGINNING, cache_bytes));
        for channel in ["ops", "boss"] {
            stage.call(define(
                Channel,
                channel,
                json!({ "webhook": "http://127.0.0.1/" }),
            ));
        }
        stage.call(define(
            Search,
            "mail",
            json!({ "faults": { "queue": QUEUE } }),
        ));
        scene(&mut stage);
    }
}

impl Stage {
    fn call(&mut self, command: Command) {
        self.0.call(command).unwrap();
    }

    fn alert(&mut self) -> api::Alert {
        self.0
            .ask(Question::AlertsFrom(NAME.into(), 1))
            .alerts()
            .remove(0)
    }

    fn report(&mut self, view: Result<View, String>) -> Command {
        let (alert, settings) = (NAME.into(), self.alert().settings);
        Command::Report(
            Report {
                alert,
                settings,
                view,
            }
            .into(),
        )
    }

    /// Each word is something that fires; with `~` it is below the threshold, but not clear.
    fn see(&mut self, words: &str) {
        let sighting = |word: &str| Sighting {
            about: word.trim_start_matches('~').into(),
            fires: !word.starts_with('~'),
            summary: word.into(),
            ..Sighting::default()
        };
        let sightings = words.split_whitespace().map(sighting).collect();
        let report = self.report(Ok(View {
            sightings,
            remains: None,
        }));
        self.call(report);
    }

    /// Each notification's queue and subject.
    fn sent(&self) -> Vec<String> {
        let line = |job: &Job| {
            let sent: Notification = job.payload.as_ref()?.inline()?.parse().unwrap();
            Some(format!("{} {}", job.queue, sent.subject))
        };
        self.0
            .rows(Job::TABLE.everything())
            .iter()
            .filter_map(line)
            .collect()
    }

    fn why(&mut self) -> Vec<String> {
        let reasons = self.0.ask(Question::Why(NAME.into())).why().reasons;
        reasons.into_iter().map(|cause| cause.code).collect()
    }

    fn fail(&mut self, count: usize) {
        self.call(enqueue(vec![job("a"); count]));
        self.fail_the_ready();
    }

    fn fail_the_ready(&mut self) {
        for delivery in self.0.call(lease(1000)).unwrap().deliveries() {
            let error = JobError {
                retry: Some(false),
                ..JobError::default()
            };
            let (attempts_left, variables) = (None, Variables::default());
            self.call(finish(
                &delivery,
                Outcome::Fail {
                    error,
                    attempts_left,
                    variables,
                },
            ));
        }
    }

    /// `None` if no rule asks for one.
    fn selection(&self) -> Option<Command> {
        let summons: Summons = self.0.row(NAME)?;
        let (new, faults) = (
            summons.recovery(),
            self.0.rows::<Fault>(Fault::TABLE.everything()),
        );
        let faults = faults
            .iter()
            .take(new.max.unwrap() as usize)
            .map(|fault| fault.id)
            .collect();
        let Summons {
            schedule, sequence, ..
        } = summons;
        Some(Command::Select(
            Selection {
                schedule,
                sequence,
                found: Ok((new, faults)),
            }
            .into(),
        ))
    }

    fn after(&mut self, millis: i64) {
        self.0.advance(millis);
        self.selection()
            .into_iter()
            .for_each(|selection| self.call(selection));
    }

    fn recoveries(&self) -> Vec<api::Recovery> {
        self.0
            .rows(Recovery::TABLE.everything())
            .iter()
            .map(Recovery::view)
            .collect()
    }

    fn runs(&mut self) -> Vec<(RunOutcome, u64)> {
        let schedule = self
            .0
            .ask(Question::SchedulesFrom(NAME.into(), 1))
            .schedules()
            .remove(0);
        schedule
            .last
            .iter()
            .rev()
            .map(|run| (run.outcome, run.slots))
            .collect()
    }
}

fn alert(notify: &[&str]) -> Command {
    define(Alert, NAME, json!({ "faults": {}, "notify": notify }))
}

#[test]
fn an_episode_fires_once_and_ends_once_through_flapping_and_restarts() {
    play(|stage| {
        stage.call(alert(&["ops"]));
        stage.see("~a");
        assert!(stage.sent().is_empty() && stage.why().is_empty());
        for seen in ["a", "a", "", "~a", "", "a", ""] {
            stage.see(seen);
            stage.0.restart(9_000);
        }
        stage.see("");
        assert_eq!(stage.sent(), ["channel:ops Alert rule: a"]);
        assert_eq!(stage.why(), ["alert_firing"]);
        stage.0.advance(1000);
        (0..2).for_each(|_| stage.see(""));
        assert_eq!(stage.sent()[1..], ["channel:ops Alert rule is over: a"]);
        stage.see("a");
        let alert = stage.alert();
        assert_eq!(
            (alert.firing.len(), alert.past.len(), stage.sent().len()),
            (1, 1, 3)
        );
    });
}

#[test]
fn an_edit_keeps_the_episode_and_a_deletion_tells_those_who_heard_of_it() {
    play(|stage| {
        stage.call(alert(&["ops"]));
        stage.see("a");
        let stale = stage.report(Ok(View::default()));
        stage.call(alert(&["boss"]));
        stage.call(stale);
        assert_eq!(stage.alert().firing[0].clear_since, None);
        stage.see("a");
        stage.call(Command::Undefine {
            kind: Alert,
            name: NAME.into(),
        });
        let expected = [
            "channel:ops Alert rule: a",
            "channel:boss Alert rule: a",
            "channel:ops Alert rule was deleted: a",
            "channel:boss Alert rule was deleted: a",
        ];
        assert_eq!(stage.sent(), expected);
    });
}

#[test]
fn episodes_are_bounded_and_the_rest_share_one() {
    play(|stage| {
        stage.call(alert(&["ops"]));
        let many: String = (0..100).map(|number| format!("q{number} ")).collect();
        (0..2).for_each(|_| stage.see(&many));
        assert_eq!(
            stage.sent()[20..],
            ["channel:ops Alert rule: 80 more, such as q20"]
        );
        for _ in 0..2 {
            stage.see("");
            stage.0.advance(10_000);
        }
        let alert = stage.alert();
        assert_eq!(
            (alert.firing.len(), alert.past.len(), stage.sent().len()),
            (0, 20, 42)
        );
    });
}

#[test]
fn an_alert_that_cannot_work_says_so_and_ends_nothing() {
    play(|stage| {
        stage.call(alert(&["ops"]));
        stage.see("a");
        for _ in 0..2 {
            let report = stage.report(Err("there is no search".into()));
            stage.call(report);
            stage.0.advance(60_000);
        }
        assert_eq!(stage.why(), ["alert_broken", "alert_firing"]);
        stage.see("a");
        assert_eq!(stage.why(), ["alert_firing"]);
        stage.call(Command::Undefine {
            kind: Channel,
            name: "ops".into(),
        });
        assert_eq!(stage.why(), ["alert_broken", "alert_firing"]);
    });
}

#[test]
fn a_scheduled_alert_has_its_next_check_and_ends_at_the_first_clear_one() {
    play(|stage| {
        let fields = json!({ "depth": 5, "cron": "0 10 * * *", "zone": "Europe/Berlin" });
        stage.call(define(Alert, NAME, fields));
        stage.0.restart(7_200_000);
        assert_eq!(
            stage.alert().next_check.unwrap().0.to_string(),
            "2027-01-15T09:00:00Z"
        );
        stage.see("a");
        assert_eq!(
            stage.alert().next_check.unwrap().0.to_string(),
            "2027-01-16T09:00:00Z"
        );
        stage.see("");
        assert_eq!(
            (stage.alert().past.len(), stage.why()),
            (1, vec!["not_due".into()])
        );
    });
}

#[test]
fn bad_rules_are_refused_with_the_cause() {
    let rule = |action: Value| json!({ "every": "1h", "action": action });
    play(|stage| {
        for (kind, fields, cause) in [
            (Alert, json!({}), "one thing to watch"),
            (
                Alert,
                json!({ "faults": {}, "depth": 1 }),
                "one thing to watch",
            ),
            (
                Alert,
                json!({ "depth": 1, "within": "1h" }),
                "within goes with faults",
            ),
            (
                Alert,
                json!({ "faults": {}, "count": 0 }),
                "count must be at least 1",
            ),
            (
                Alert,
                json!({ "doctor": {}, "cron": "soon" }),
                "not a cron line",
            ),
            (
                Alert,
                json!({ "faults": { "search": "x" } }),
                "no search \"x\"",
            ),
            (
                Alert,
                json!({ "faults": {}, "notify": ["x"] }),
                "no channel \"x\"",
            ),
            (
                Alert,
                json!({ "age": "1m", "queues": ["channel:ops"], "notify": ["ops"] }),
                "feed itself",
            ),
            (Schedule, rule(json!({ "recover": "x" })), "no search \"x\""),
            (
                Schedule,
                rule(json!({ "recover": "mail", "max": 0 })),
                "max must be at least 1",
            ),
            (
                Schedule,
                rule(json!({ "enqueue": "mail", "max": 1 })),
                "are for recover",
            ),
            (
                Schedule,
                json!({ "every": "1h", "overlap": "allow", "action": { "recover": "mail" } }),
                "one recovery at a time",
            ),
            (
                Schedule,
                json!({ "every": "1h", "after_start": "1s", "action": { "recover": "mail" } }),
                "two schedules",
            ),
        ] {
            let refusal = stage.0.call(define(kind, NAME, fields)).unwrap_err();
            assert!(refusal.detail.contains(cause), "{refusal:?}");
        }
    });
}

#[test]
fn a_slot_makes_one_capped_recovery_and_none_when_nothing_matches() {
    play(|stage| {
        let action = json!({ "recover": "mail", "max": 2 });
        stage.call(define(
            Schedule,
            NAME,
            json!({ "every": "1m", "action": action }),
        ));
        (0..2).for_each(|_| stage.after(60_000));
        stage.fail(5);
        stage.0.advance(60_000);
        stage.0.restart(1000);
        let selection = stage.selection().unwrap();
        stage.call(selection.clone());
        stage.0.advance(59_000);
        stage.call(selection);
        let [made] = &stage.recoveries()[..] else {
            panic!("{:?}", stage.recoveries())
        };
        assert_eq!(
            (made.done, &*made.by, &*made.name),
            (2, "schedule rule", "schedule:rule")
        );
        assert_eq!(
            stage.runs(),
            [(RunOutcome::Empty, 2), (RunOutcome::Fired, 1)]
        );
        stage.call(Command::Undefine {
            kind: Schedule,
            name: NAME.into(),
        });
        assert!(stage.selection().is_none());
    });
}

#[test]
fn a_recovery_that_paused_itself_stops_its_rule_until_a_person_looks() {
    play(|stage| {
        stage.fail(40);
        let action = json!({ "recover": "mail", "rate": "20/10s", "batch": 20 });
        stage.call(define(
            Schedule,
            NAME,
            json!({ "every": "1m", "action": action }),
        ));
        stage.after(60_000);
        stage.fail_the_ready();
        (0..3).for_each(|_| stage.after(60_000));
        let first = stage.recoveries().remove(0);
        assert!(first.paused_itself);
        assert_eq!(
            stage.runs(),
            [(RunOutcome::Fired, 1), (RunOutcome::Overlapped, 3)]
        );
        assert_eq!(stage.why(), ["overlap", "not_due"]);
        let run = stage.0.call(Command::RunSchedule { name: NAME.into() });
        assert_eq!(run.unwrap_err().code, Code::WrongState);
        stage.call(Command::Steer {
            recovery: first.id.0,
            steering: Steering::Cancel(None),
        });
        stage.after(60_000);
        assert_eq!(stage.recoveries()[1].total, 40);
    });
}

#[test]
fn after_start_has_one_slot_for_each_start_and_none_when_the_engine_only_reopens() {
    play(|stage| {
        let fields = json!({ "after_start": "30s", "action": { "recover": "mail" } });
        stage.call(define(Schedule, NAME, fields));
        assert_eq!(stage.why(), ["not_due"]);
        for starts in 1..=2 {
            let (schedule, started) = (NAME.into(), stage.0.now());
            let start = Command::StartedUp { schedule, started };
            stage.call(start.clone());
            stage.0.advance(29_999);
            assert!(stage.selection().is_none());
            stage.after(1);
            stage.call(start);
            stage.0.restart(0);
            stage.after(3_600_000);
            assert_eq!(stage.runs(), [(RunOutcome::Empty, starts)]);
        }
    });
}

#[test]
fn an_alert_says_that_a_name_matches_nothing() {
    play(|stage| {
        let misspelt = json!({ "faults": { "queue": "mial", "process": "odrer" } });
        stage.call(define(Alert, NAME, misspelt));
        assert_eq!(stage.why(), ["alert_unmatched"; 2]);
        stage.call(define(
            Alert,
            NAME,
            json!({ "queues": [QUEUE], "depth": 5 }),
        ));
        assert_eq!(stage.why(), ["alert_unmatched"]);
        stage.call(enqueue(vec![job("a")]));
        assert!(stage.why().is_empty());
    });
}
