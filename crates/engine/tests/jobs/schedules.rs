//! Schedules, timer start events, and the list of what is coming due.

use std::sync::Arc;

use serde_json::{Value, json};
use weirgate_api::DefinitionKind::{Blackout, Channel, Schedule};
use weirgate_api::{self as api, NewJob, NewPause, RunOutcome, Time};
use weirgate_engine::data::{Finished, Row};
use weirgate_engine::holds::Reach;
use weirgate_engine::process::Instance;
use weirgate_engine::queue::{Job, Queue};
use weirgate_engine::{Command, Deployment, Due, Outcome, Outlook, Question, Sandbox, Target};

use crate::script::{QUEUE, define, define_queue, enqueue, finish, job, lease};

const NAME: &str = "report";

fn millis(time: &str) -> i64 {
    time.parse::<jiff::Timestamp>().unwrap().as_millisecond()
}

struct Stage(Sandbox);

/// Runs the scene with a large cache and with none.
fn play(now: &str, scene: impl Fn(&mut Stage)) {
    for cache_bytes in [1 << 30, 0] {
        scene(&mut Stage(Sandbox::new(millis(now), cache_bytes)));
    }
}

/// Begins at 00:00 on 1 January 2030.
fn from_midnight(scene: impl Fn(&mut Stage)) {
    play("2030-01-01T00:00Z", scene);
}

impl Stage {
    fn call(&mut self, command: Command) {
        self.0.call(command).unwrap();
    }

    fn define(&mut self, mut fields: Value) {
        if fields["action"].is_null() {
            fields["action"] = json!({ "enqueue": QUEUE });
        }
        self.call(define(Schedule, NAME, fields));
    }

    /// A whole time, or a time of day on 1 January 2030.
    fn wait_for(&self, time: &str) -> i64 {
        match time.contains('T') {
            true => millis(time) - self.0.now(),
            false => self.wait_for(&format!("2030-01-01T{time}Z")),
        }
    }

    fn up_until(&mut self, time: &str) {
        self.0.advance(self.wait_for(time));
    }

    fn down_until(&mut self, time: &str) {
        self.0.restart(self.wait_for(time));
    }

    fn pause(&mut self, reach: Reach) {
        let pause = NewPause::default();
        self.call(Command::Pause { reach, pause });
    }

    fn resume(&mut self, reach: Reach) {
        let reason = None;
        self.call(Command::Resume { reach, reason });
    }

    fn jobs(&self) -> Vec<Job> {
        let finished = self.0.rows::<Finished<Job>>(Job::TABLE.everything());
        let mut jobs = self.0.rows::<Job>(Job::TABLE.everything());
        jobs.extend(finished.into_iter().map(|job| job.0));
        jobs.sort_by_key(|job| job.id);
        jobs
    }

    /// The slot of each job, in a format of `strftime`.
    fn slots_as(&self, format: &str) -> String {
        let slot = |job: &Job| millis(payload(job)["slot"].as_str().unwrap());
        shown(self.jobs().iter().map(slot), format)
    }

    fn slots(&self) -> String {
        self.slots_as("%H:%M")
    }

    fn view(&mut self) -> api::Schedule {
        let question = Question::SchedulesFrom(NAME.into(), 1);
        self.0.ask(question).schedules().remove(0)
    }

    fn why(&mut self, what: &str) -> Vec<String> {
        let reasons = self.0.ask(Question::Why(what.into())).why().reasons;
        reasons.into_iter().map(|cause| cause.code).collect()
    }

    fn complete_one(&mut self) {
        let delivery = self.0.call(lease(1)).unwrap().deliveries().remove(0);
        self.call(finish(&delivery, Outcome::Complete(None)));
    }

    /// The process `p`, which has nothing but what `body` gives it.
    fn deploy(&mut self, body: &str) {
        let xml = format!(
            "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL'><process id='p' isExecutable='true'>{body}</process><message id='m' name='tick'/></definitions>"
        );
        self.call(Command::Deploy(Deployment {
            file: "p.bpmn".into(),
            model: Arc::new(weirgate_model::read(xml.as_bytes()).unwrap().remove(0)),
            xml: xml.as_bytes().into(),
        }));
    }

    fn deploy_timer(&mut self, id: &str, field: &str, rule: &str) {
        self.deploy(&format!(
            "<startEvent id='{id}'>{}</startEvent>",
            timer(field, rule)
        ));
    }

    fn instances(&self) -> Vec<Instance> {
        let all = Instance::TABLE.everything();
        let finished = self.0.rows::<Finished<Instance>>(all);
        finished.into_iter().map(|instance| instance.0).collect()
    }

    fn starts(&self) -> String {
        shown(self.instances().iter().map(|one| one.started), "%H:%M")
    }
}

fn timer(field: &str, rule: &str) -> String {
    format!("<timerEventDefinition><{field}>{rule}</{field}></timerEventDefinition>")
}

fn payload(job: &Job) -> Value {
    let json = job.payload.as_ref().unwrap().inline().unwrap();
    json.parse().unwrap()
}

fn shown(times: impl Iterator<Item = i64>, format: &str) -> String {
    let show = |time| Time::from_millis(time).0.strftime(format).to_string();
    times.map(show).collect::<Vec<_>>().join(" ")
}

fn schedule() -> Reach {
    Reach::Schedule(NAME.into())
}

#[test]
fn a_time_that_the_clocks_skip_fires_when_they_land() {
    play("2025-03-29T00:00+01", |stage| {
        stage.define(json!({ "cron": "30 2 * * *", "zone": "Europe/Amsterdam" }));
        stage.up_until("2025-04-02T23:59+02");
        let in_utc = "29.01:30 30.01:00 31.00:30 01.00:30 02.00:30";
        assert_eq!(stage.slots_as("%d.%H:%M"), in_utc);
    });
}

#[test]
fn a_repeated_hour_repeats_intervals_but_no_time_of_day() {
    for (cron, runs) in [("* * * * *", 1500), ("30 2 * * *", 1), ("0 2,14 * * *", 2)] {
        play("2025-10-25T23:59:30+02", |stage| {
            stage.define(json!({ "cron": cron, "zone": "Europe/Berlin" }));
            stage.up_until("2025-10-26T02:10+01");
            stage.0.restart(0);
            stage.up_until("2025-10-26T23:59:30+01");
            assert_eq!(stage.jobs().len(), runs, "{cron}");
        });
    }
}

#[test]
fn slots_in_downtime_or_a_pause_follow_the_missed_rule_and_are_recorded() {
    let rules = [
        ("skip", "", 4),
        ("once", "01:10", 3),
        ("all", "00:55 01:00 01:05 01:10", 0),
    ];
    let timings = [("every", "5m"), ("cron", "*/5 * * * *")];
    for (missed, runs, misses) in rules {
        for ((key, timing), is_down) in timings.iter().flat_map(|one| [(one, true), (one, false)]) {
            play("2030-01-01T00:51Z", |stage| {
                stage.define(json!({ *key: timing, "missed": missed }));
                if is_down {
                    stage.down_until("01:12");
                } else {
                    stage.pause(schedule());
                    stage.up_until("01:12");
                    assert_eq!((stage.slots(), &*stage.why(NAME)[0]), ("".into(), "paused"));
                    stage.resume(schedule());
                }
                let view = stage.view();
                assert_eq!((&*stage.slots(), view.counts.missed), (runs, misses));
                assert_eq!(view.next[0].0.to_string(), "2030-01-01T01:15:00Z");
                if let Some(run) = view
                    .last
                    .iter()
                    .find(|run| run.outcome == RunOutcome::Missed)
                {
                    let length = run.last_slot.0.duration_since(run.slot.0).as_mins();
                    assert_eq!((run.slots, length), (misses, 5 * (misses as i64 - 1)));
                }
                stage.up_until("01:15");
                assert_eq!(stage.slots(), format!("{runs} 01:15").trim());
            });
        }
    }
}

#[test]
fn a_long_outage_is_counted_exactly_and_caught_up_in_order() {
    from_midnight(|stage| {
        stage.define(json!({ "cron": "* * * * * *" }));
        stage.down_until("01:00");
        assert_eq!(
            (&*stage.slots(), stage.view().counts.missed),
            ("01:00", 3599)
        );
        stage.define(json!({ "every": "10ms" }));
        stage.down_until("2031-01-01T01:00Z");
        assert_eq!(stage.view().counts.missed, 3598 + 365 * 8_640_000);
    });
    from_midnight(|stage| {
        stage.define(json!({ "every": "1m", "missed": "all" }));
        stage.down_until("05:00");
        let expected = (1..=300).map(|minute| millis("2030-01-01T00:00Z") + minute * 60_000);
        assert_eq!(stage.slots(), shown(expected, "%H:%M"));
    });
}

#[test]
fn a_slot_at_the_end_of_a_blackout_fires_once() {
    for (missed, runs) in [
        ("skip", "02:00"),
        ("once", "02:00"),
        ("all", "00:00 01:00 02:00"),
    ] {
        play("2029-12-31T23:30Z", |stage| {
            let night = json!({ "from": "2029-12-31T23:45:00Z", "to": "2030-01-01T02:00:00Z" });
            stage.call(define(Blackout, "night", night));
            stage.define(json!({ "cron": "0 * * * *", "missed": missed }));
            stage.up_until("01:59:59.999");
            assert_eq!(
                (stage.slots(), &*stage.why(NAME)[0]),
                ("".into(), "blackout")
            );
            stage.up_until("02:30");
            assert_eq!(stage.slots(), runs);
        });
    }
}

#[test]
fn an_aborted_run_a_clock_that_steps_back_and_a_restart_change_no_slot() {
    from_midnight(|stage| {
        stage.define(json!({ "every": "1m", "overlap": "skip" }));
        stage.up_until("00:01");
        let (target, reason) = (Target::Job(stage.jobs()[0].id), None);
        stage.call(Command::Abort { target, reason });
        stage.0.restart(-50);
        stage.up_until("00:01:59.999");
        assert_eq!(stage.slots(), "00:01");
        stage.down_until("00:02");
        stage.0.restart(0);
        stage.up_until("00:02:30");
        assert_eq!(stage.slots(), "00:01 00:02");
    });
}

#[test]
fn a_failed_firing_is_recorded_and_the_next_still_fires() {
    from_midnight(|stage| {
        let action = json!({ "start": "p", "variables": { "n": 1 }, "key": "K" });
        stage.define(json!({ "every": "1m", "action": action }));
        stage.up_until("00:01");
        let error = stage.view().last.remove(0).error.unwrap();
        assert!(error.contains("no process \"p\""), "{error}");
        assert_eq!(stage.why(NAME), ["run_failed", "not_due"]);
        stage.deploy("<startEvent id='s'/>");
        stage.up_until("00:09");
        assert_eq!(stage.why(NAME), ["not_due"]);
        assert_eq!(stage.instances()[7].business_key.as_deref(), Some("K"));
        let last = stage.view().last;
        assert_eq!((last.len(), last[5].outcome), (6, RunOutcome::Failed));
    });
}

#[test]
fn edits_repeat_no_slot_invent_none_and_keep_those_that_are_owed() {
    from_midnight(|stage| {
        stage.define(json!({ "every": "10m", "missed": "all" }));
        stage.up_until("00:10");
        stage.define(json!({ "cron": "*/10 * * * *", "missed": "all" }));
        stage.up_until("00:17");
        stage.define(json!({ "every": "5m", "missed": "all" }));
        stage.pause(schedule());
        stage.up_until("00:27");
        stage.define(json!({ "every": "1m", "missed": "all" }));
        stage.up_until("00:29");
        stage.resume(schedule());
        assert_eq!(stage.slots(), "00:10 00:20 00:25 00:28 00:29");

        stage.pause(schedule());
        let (kind, name) = (Schedule, NAME.into());
        stage.call(Command::Undefine { kind, name });
        let tables = stage.0.sizes();
        assert!(!tables.contains_key("due") && !tables.contains_key("schedules"));
        stage.define(json!({ "every": "1m" }));
        stage.up_until("00:30");
        assert!(stage.slots().ends_with("00:28 00:29 00:30"));
    });
}

#[test]
fn lists_of_times_and_start_and_end_dates() {
    from_midnight(|stage| {
        let times = [
            "2030-01-01 04:00",
            "2020-01-01 02:00",
            "2030-01-01T01:00:00Z",
        ];
        stage.define(json!({ "at": times, "zone": "Europe/Berlin" }));
        stage.up_until("05:00");
        assert_eq!(stage.why(NAME), ["ended"]);
        let (from, to) = ("2030-01-01T06:07:00Z", "2030-01-01T08:07:00Z");
        stage.define(json!({ "every": "1h", "from": from, "to": to }));
        assert_eq!(stage.view().next.len(), 2);
        stage.up_until("12:00");
        assert_eq!(stage.slots(), "01:00 03:00 06:07 07:07");
    });
}

#[test]
fn runs_overlap_or_are_skipped_or_wait() {
    for (overlap, runs) in [
        ("allow", "00:01 00:02 00:03"),
        ("skip", "00:01"),
        ("wait", "00:01 00:03"),
    ] {
        from_midnight(|stage| {
            stage.define(json!({ "every": "1m", "overlap": overlap }));
            stage.up_until("00:03:10");
            assert_eq!(stage.why(NAME)[0] == "overlap", overlap != "allow");
            stage.complete_one();
            stage.up_until("00:03:11");
            assert_eq!(stage.slots(), runs);
            let counts = stage.view().counts;
            assert_eq!(counts.fired + counts.missed + counts.overlapped, 3);
        });
    }
}

#[test]
fn run_now_takes_no_slot_and_a_full_queue_defers() {
    from_midnight(|stage| {
        stage.call(define_queue(json!({ "max_depth": 1, "order": "key" })));
        stage.define(json!({ "every": "1m", "action": { "enqueue": QUEUE, "key": "k" } }));
        stage.pause(schedule());
        stage.call(Command::RunSchedule { name: NAME.into() });
        assert_eq!(stage.view().last[0].by.as_deref(), Some("sandbox"));
        stage.resume(schedule());
        stage.up_until("00:02");
        assert_eq!(stage.slots(), "00:00 00:01 00:02");
        let counts = |stage: &Stage| stage.0.row::<Queue>(QUEUE).unwrap().counts();
        assert_eq!(counts(stage).deferred, 2);
        (0..3).for_each(|_| stage.complete_one());
        assert_eq!(counts(stage).completed, 3);
    });
}

#[test]
fn a_schedule_sends_messages_and_notifications() {
    from_midnight(|stage| {
        stage.deploy("<startEvent id='s'><messageEventDefinition messageRef='m'/></startEvent>");
        stage.define(json!({ "every": "1m", "action": { "message": "tick" } }));
        stage.up_until("00:02");
        assert_eq!(stage.starts(), "00:01 00:02");

        let action = json!({ "notify": "desk", "payload": "Rotate the keys" });
        stage.define(json!({ "every": "1m", "action": action }));
        stage.up_until("00:03");
        assert_eq!(stage.why(NAME)[0], "run_failed");
        let webhook = json!({ "webhook": "http://127.0.0.1:9000/page" });
        stage.call(define(Channel, "desk", webhook));
        stage.up_until("00:04");
        let job = stage.jobs().remove(0);
        assert_eq!(&*job.queue, "channel:desk");
        assert_eq!(payload(&job)["text"], "Rotate the keys");
    });
}

#[test]
fn a_timer_start_keeps_its_rhythm_and_count_over_versions_and_pauses() {
    from_midnight(|stage| {
        stage.deploy_timer("a", "timeCycle", "R4/PT10M");
        stage.up_until("00:10");
        stage.deploy_timer("b", "timeCycle", "R4/PT10M");
        stage.up_until("00:25");
        stage.pause(Reach::Process("p".into()));
        stage.up_until("00:45");
        assert_eq!(stage.why("p"), ["paused"]);
        stage.resume(Reach::Process("p".into()));
        stage.up_until("02:00");
        assert_eq!(stage.starts(), "00:10 00:20 00:45 00:50");
        let versions: Vec<_> = stage.instances().iter().map(|one| one.version).collect();
        assert_eq!(versions, [1, 2, 2, 2]);
    });
}

#[test]
fn a_new_version_replaces_the_timers_and_no_date_fires_twice() {
    from_midnight(|stage| {
        stage.deploy_timer("a", "timeDate", "2020-01-01T00:00:00Z");
        stage.up_until("00:01");
        stage.deploy_timer("a", "timeCycle", "0 0/10 * * * *");
        stage.up_until("00:10");
        stage.deploy_timer("a", "timeCycle", "0 0/5 * * * *");
        stage.up_until("00:17");
        stage.deploy_timer("b", "timeDate", "=\"2020-01-01T01:00:00+01:00\"");
        stage.up_until("01:00");
        assert_eq!(stage.starts(), "00:00 00:10 00:15");
        assert!(!stage.0.sizes().contains_key("due"));
    });
}

#[test]
fn upcoming_merges_every_kind_soonest_first() {
    from_midnight(|stage| {
        stage.deploy(&format!(
            "<startEvent id='s'>{}</startEvent><sequenceFlow id='f' sourceRef='s' targetRef='nap'/><intermediateCatchEvent id='nap'>{}</intermediateCatchEvent>",
            timer("timeCycle", "R/PT10M"),
            timer("timeDuration", "PT5M")
        ));
        stage.up_until("00:10");
        stage.define(json!({ "every": "1h" }));
        let night = json!({ "from": "2030-01-01T00:12:00Z", "to": "2030-01-01T00:30:00Z" });
        stage.call(define(Blackout, "night", night));
        let delayed = |delay: &str| NewJob {
            delay: delay.parse().ok(),
            ..job("a")
        };
        stage.call(enqueue(vec![delayed("2h"); 300]));
        stage.call(enqueue(vec![delayed("1m")]));
        let outlook = Outlook {
            kind: None,
            limit: 7,
            errands: stage.0.rows::<Due>(Due::TABLE.everything()).into(),
        };
        let items = stage.0.ask(Question::Upcoming(outlook)).upcoming();
        let show = |one: &api::Upcoming| {
            format!("{} {:?} {}", one.at.0.strftime("%H:%M"), one.kind, one.name)
        };
        assert_eq!(
            items.iter().map(show).collect::<Vec<_>>(),
            [
                "00:11 Job mail",
                "00:12 BlackoutStart night",
                "00:15 Timer p",
                "00:20 TimerStart p",
                "00:30 BlackoutEnd night",
                "01:00 Schedule report",
                "02:10 Job mail",
            ]
        );
    });
}

#[test]
fn a_firing_that_was_not_committed_happens_once_after_the_restart() {
    let mut stage = Stage(Sandbox::new(millis("2030-01-01T00:00Z"), 1 << 30));
    stage.define(json!({ "every": "1m" }));
    stage.up_until("00:00:59");
    assert!(stage.0.lose_batch_after(1000));
    assert_eq!(stage.slots(), "");
    stage.0.restart(0);
    stage.up_until("00:01:30");
    assert_eq!(stage.slots(), "00:01");
}
