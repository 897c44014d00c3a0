//! Schedules, blackouts and their files.

use serde_json::{Value, json};

use crate::support::{Server, Shell, fresh_database, text};

const DEFINITIONS: &str = r#"
[schedules.report]
cron = "30 2 * * *"
zone = "Europe/Berlin"
from = 2200-01-01
action = { enqueue = "reports", payload = { pages = 3, since = 2030-01-01T00:00:00Z } }

[blackouts.closed]
queues = ["mail"]
holidays = "dates/holidays.ics"
zone = "Europe/Berlin"

[blackouts.move]
queues = ["mail"]
from = 2020-01-01T00:00:00Z
to = 2150-01-01 00:00:00+01:00
"#;

const HOLIDAYS: &str = "\u{feff}BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nDTSTART;VALUE=DATE:21801225\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n";

const TIMED: &str = r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:z="http://camunda.org/schema/zeebe/1.0">
<process id="tidy" isExecutable="true">
<startEvent id="due"><timerEventDefinition><timeCycle>R/2190-01-01T00:00:00Z/P1D</timeCycle></timerEventDefinition></startEvent>
<sequenceFlow id="f" sourceRef="due" targetRef="sweep"/>
<serviceTask id="sweep"><extensionElements><z:taskDefinition type="sweep"/></extensionElements></serviceTask>
</process></definitions>"#;

fn write_files(shell: &Shell) {
    std::fs::create_dir_all(shell.path("büro/dates")).unwrap();
    shell.write("büro/all.toml", DEFINITIONS);
    shell.write("büro/dates/holidays.ics", HOLIDAYS);
    shell.write("tidy.bpmn", TIMED);
}

fn upcoming(shell: &Shell, options: &str) -> Vec<String> {
    let list = shell.json(&format!("upcoming {options}"));
    let show = |item: &Value| format!("{} {}", text(&item["kind"]), text(&item["name"]));
    list["items"].as_array().unwrap().iter().map(show).collect()
}

#[test]
fn schedules_and_blackouts_are_applied_listed_run_ended_and_deleted() {
    for server in [Server::start(), Server::on(&fresh_database())] {
        let shell = &server.shell;
        write_files(shell);
        shell.run("check büro/all.toml").exits(0, "0 problems");
        shell.json("apply büro/all.toml tidy.bpmn");
        let again = shell.run("apply büro/all.toml").exits(0, "unchanged");
        assert!(!again.stdout.contains("updated"));
        shell.json("enqueue mail 1 --delay 1h");
        let expected = [
            "job mail",
            "blackout_end move",
            "blackout_start closed",
            "blackout_end closed",
            "timer_start tidy",
            "schedule report",
        ];
        assert_eq!(upcoming(shell, ""), expected);
        assert_eq!(upcoming(shell, "--limit 2"), expected[..2]);
        assert_eq!(upcoming(shell, "--kind schedule --limit 1"), expected[5..]);
        shell.run("start tidy").exits(1, "starts only by its timer");

        shell.run("schedules list").exits(0, "2200-01-01T01:30:00Z");
        shell.json("pause schedule report");
        let made = shell.json("schedules run report");
        let job = shell.json(&format!("jobs show {}", text(&made["ids"][0])));
        let payload = json!({"pages": 3, "since": "2030-01-01T00:00:00Z"});
        assert_eq!(job["payload"], payload);
        let shown = shell.run("schedules show report").exits(0, "run by admin");
        shown.exits(0, "weirgate resume schedule report");
        shell.run("schedules show rep").exits(1, "no schedule");
        shell.run("schedules delete report").exits(2, "--yes");
        shell.json("schedules delete report --yes");
        shell.run("schedules list").exits(0, "No schedules.");

        shell
            .run("blackouts show closed")
            .exits(0, "2180-12-24T23:00:00Z");
        shell.run("blackouts end closed").exits(1, "is not on now");
        shell.run("blackouts end move").exits(0, "past");
        shell.json("blackouts delete move --yes");
        assert_eq!(
            shell.json("blackouts list")["items"]
                .as_array()
                .unwrap()
                .len(),
            1
        );
    }
}

#[test]
fn a_schedule_fires_each_slot_once_across_a_kill() {
    let mut server = Server::start();
    let ticks = "[schedules.tick]\nevery = '100ms'\nmissed = 'all'\naction = { enqueue = 'ticks' }";
    server.shell.write("tick.toml", ticks);
    server.shell.json("apply tick.toml");
    let wait_for = |shell: &Shell, runs: u64| {
        let enough = |tick: &Value| tick["counts"]["fired"].as_u64().unwrap() >= runs;
        shell.until("schedules show tick", enough)["counts"]["fired"]
            .as_u64()
            .unwrap()
    };
    let before = wait_for(&server.shell, 2);
    server.kill();
    server.restart();
    server.shell.json("apply tick.toml");
    wait_for(&server.shell, before + 10);
    server.shell.json("schedules delete tick --yes");
    let jobs = server.shell.json("jobs list --all");
    let slots: Vec<_> = (jobs["items"].as_array().unwrap().iter())
        .map(|job| {
            text(&job["payload"]["slot"])
                .parse::<jiff::Timestamp>()
                .unwrap()
                .as_millisecond()
        })
        .collect();
    assert!(
        slots.len() >= 12 && slots.windows(2).all(|pair| pair[0] - pair[1] == 100),
        "{slots:?}"
    );
}

#[test]
fn doctor_names_a_schedule_whose_last_firing_failed() {
    let server = Server::start();
    let shell = &server.shell;
    let schedule = |action| format!("[schedules.s]\nevery = '50ms'\naction = {{ {action} }}");
    shell.write("s.toml", schedule("start = 'gone'"));
    shell.json("apply s.toml");
    shell.until("schedules show s", |shown| shown["counts"]["failed"] != 0);
    shell.run("doctor").exits(1, "no process \"gone\"");
    assert!(
        shell
            .run("why s")
            .stdout
            .contains("weirgate schedules run s")
    );
    shell.write("s.toml", schedule("message = 'tick'"));
    shell.json("apply s.toml");
    shell.json("schedules run s");
    assert!(!shell.run("doctor --json").stdout.contains("run_failed"));
}

#[test]
fn a_bad_value_is_refused_at_the_line_of_its_key() {
    let shell = Shell::new();
    shell.write("bad.ics", HOLIDAYS.replace("1225", "1325"));
    let schedule = |line: &str| format!("[schedules.s]\naction = {{ enqueue = 'q' }}\n{line}");
    let action = |line: &str| format!("[schedules.s]\nevery = '1m'\n[schedules.s.action]\n{line}");
    let blackout = |line: &str| format!("[blackouts.b]\nzone = 'UTC'\n{line}");
    for (file, line, cause) in [
        (schedule("cron = '0 0 30 2 *'"), 3, "no day of the calendar"),
        (
            schedule("cron = '61 * * * *'"),
            3,
            "like \"30 2 * * MON-FRI\"",
        ),
        (schedule("cron = '* * *'"), 3, "it has 3 fields"),
        (
            schedule("every = '1m'\nzone = 'Europe/Berln'"),
            4,
            "did you mean Europe/Berlin?",
        ),
        (
            schedule("every = '1m'\nzone = 'new york'"),
            4,
            "did you mean America/New_York?",
        ),
        (schedule("evry = '1m'"), 3, "did you mean `every`?"),
        (schedule("every = 5"), 3, "a duration with its unit"),
        (schedule("every = '0s'"), 3, "the least is 10ms"),
        (
            schedule("every = '1m'\nmissed = 'onse'"),
            4,
            "did you mean `once`?",
        ),
        (schedule("at = 2030-01-01T09:00:00"), 3, "give a zone"),
        (schedule("at = 2030-01-01 09:00"), 3, "give a zone"),
        (
            schedule("zone = 'UTC'\nat = '2030-01-01T09:00[Asia/Tokyo]'"),
            4,
            "has no offset",
        ),
        (schedule("at = 5"), 3, "a time, or a list"),
        (
            schedule("every = '1m'\ncron = '* * * * *'"),
            1,
            "exactly one of cron",
        ),
        (
            "[schedules.s]\nevery = '1m'".into(),
            1,
            "missing field `action`",
        ),
        (action("publish = 'weirgate.x'"), 4, "are Weirgate's own"),
        (action("start = 'p'\npayload = 1"), 5, "use variables"),
        (action("enqeue = 'q'"), 4, "did you mean `enqueue`?"),
        (
            blackout("from = 2030-01-02\nto = 2030-01-01"),
            4,
            "must come after",
        ),
        (blackout("holidays = 'gone.ics'"), 3, "no file gone.ics"),
        (blackout("holidays = 'a.toml'"), 3, "ends in .ics"),
        (blackout("holidays = 'bad.ics'"), 3, "bad.ics:3: DTSTART"),
        (
            "\n[queues.q]\nlease = '1s'\ncapacity = 0".into(),
            4,
            "at least 1",
        ),
        ("\n[schedule.s]".into(), 2, "did you mean `schedules`?"),
        (
            (0..201).map(|n| format!("[blackouts.b{n}]\n")).collect(),
            1,
            "at most 200",
        ),
        ("[queues]\ncapacity = 1".into(), 2, "[queues.NAME]"),
    ] {
        shell.write("a.toml", file);
        let refused = shell.run("check a.toml").exits(1, cause);
        refused.exits(1, &format!("a.toml:{line}:"));
    }
    shell
        .run("check bad.ics")
        .exits(1, "no blackout names bad.ics");
}

#[test]
fn run_starts_one_instance_at_a_timer_start_event_and_leaves_schedules_out() {
    let shell = Shell::new();
    shell.write(
        "tidy.bpmn",
        TIMED.replace("R/2190-01-01T00:00:00Z/P1D", "R/PT1S"),
    );
    shell.write(
        "s.toml",
        "[schedules.s]\nevery = '10ms'\naction = { enqueue = 'sweep' }",
    );
    let attempts = json!([{"error": {"code": "BUSY", "backoff": "1m"}}, {"output": {"done": 1}}]);
    shell.write(
        "mocks.json",
        json!({"jobs": {"sweep": attempts}}).to_string(),
    );
    let ran = shell.json("run tidy.bpmn s.toml --mocks mocks.json");
    assert_eq!(ran["trace"], json!(["due", "sweep"]));
    assert_eq!(ran["variables"], json!({"done": 1}));
}
