//! The commands that need no server.

use serde_json::{Value, json};

use crate::support::{Ran, Shell};

const LARGE: &str = r#"--vars '{"orderId": "A-1", "total": 900}'"#;

fn shop() -> Shell {
    let shell = Shell::new();
    shell.copy_example("order.bpmn");
    shell.copy_example("queues.toml");
    shell
}

fn run_order(arguments: &str, mocks: Value) -> Ran {
    let shell = shop();
    shell.write("mocks.json", mocks.to_string());
    shell.run(&format!(
        "run order.bpmn queues.toml --mocks mocks.json {arguments}"
    ))
}

#[test]
fn jobs_complete_by_themselves() {
    let ran = shop().json(r#"run order.bpmn --vars '{"total": 42}'"#);
    assert_eq!(ran["state"], "completed");
    assert_eq!(
        ran["trace"],
        json!(["placed", "large", "cleared", "charge", "ship", "shipped"])
    );
    assert_eq!(ran["variables"], json!({"total": 42}));
}

#[test]
fn the_clock_jumps_to_a_timer_unless_a_message_comes_first() {
    run_order(LARGE, json!({})).exits(0, "10m    expired");
    let message = json!({"name": "order-approved", "key": "A-1", "variables": {"by": "finance"}});
    run_order(LARGE, json!({"messages": [message]}))
        .exits(0, "shipped")
        .exits(0, "finance");
}

#[test]
fn mocks_answer_attempt_by_attempt() {
    let charge = |answers: Value| run_order("", json!({"jobs": {"charge": answers}}));
    let timeout = json!({"error": {"code": "TIMEOUT", "message": "no answer"}});
    charge(json!([timeout, {"output": {"paid": true}}])).exits(0, r#"{"paid":true}"#);
    charge(timeout).exits(1, "Fault at charge: TIMEOUT\n  no answer");
    charge(json!({"bpmn_error": {"code": "CARD_DECLINED"}})).exits(0, "refused");
    charge(json!({"wait": true})).exits(0, "charge   its job");
    charge(json!({"outptu": {}})).exits(1, "output");
}

#[test]
fn mocks_that_nothing_would_use_are_refused() {
    run_order("", json!({"jobs": {"chrage": {}}})).exits(1, "chrage");
    let misspelt = json!({"messages": [{"name": "order-approved ", "key": "A-1"}]});
    run_order(LARGE, misspelt).exits(1, "there are [order-approved]");
    let shell = shop();
    for (mocks, cause) in [
        ("", "is empty"),
        (r#"{"jobs": {},}"#, "not valid JSON: trailing comma"),
    ] {
        shell.write("mocks.json", mocks);
        shell
            .run("run order.bpmn --mocks mocks.json")
            .exits(1, cause);
    }
    shell.run("run queues.toml").exits(1, "name a BPMN file");
}

#[test]
fn a_no_break_space_is_named() {
    let shell = shop();
    let model = std::fs::read_to_string(shell.path("order.bpmn")).unwrap();
    shell.write(
        "a.bpmn",
        model.replace(" isExecutable", "\u{a0}isExecutable"),
    );
    shell.write("a.toml", "[queues.mail]\nlease =\u{a0}\"10s\"");
    for place in ["a.bpmn:3:40", "a.toml:2:8"] {
        let named = format!("{place}: there is a no-break space");
        shell.run("check a.bpmn a.toml").exits(1, &named);
    }
}

#[test]
fn a_missing_variable_is_named_in_the_fault() {
    let ran = shop().run(r#"run order.bpmn --vars '{"total": 900}' --json"#);
    assert_eq!(
        ran.exits(1, "gave null; not set: orderId").json()["state"],
        "faulted"
    );
}

#[test]
fn check_lists_the_problems_of_every_file_by_line() {
    let shell = shop();
    shell
        .run("check order.bpmn queues.toml")
        .exits(0, "Checked 2 files: 0 problems.");
    let model = std::fs::read_to_string(shell.path("order.bpmn")).unwrap();
    shell.write(
        "bad.bpmn",
        model.replace("bpmn:serviceTask", "bpmn:callActivity"),
    );
    shell.write("bad.toml", "[queues.mail]\natempts = 3");
    let checked = shell.run("check bad.bpmn gone.bpmn order.bpmn bad.toml --json");
    let problems = checked.exits(1, "callActivity").json()["problems"].take();
    let places = problems.as_array().unwrap().iter();
    assert_eq!(
        Value::from_iter(places.map(|problem| json!([problem["file"], problem["line"]]))),
        json!([
            ["bad.bpmn", 30],
            ["bad.bpmn", 51],
            ["gone.bpmn", 1],
            ["bad.toml", 2]
        ])
    );

    let refused = shell.run("run bad.bpmn").exits(1, "2 problems");
    assert_eq!(refused.stderr.matches("bad.bpmn:30:").count(), 1);
}

#[test]
fn eval_prints_json_and_points_at_a_mistake() {
    let shell = Shell::new();
    let sum = shell.run(r#"eval '=sum(prices) + 0.2' --vars '{"prices": [0.1]}'"#);
    assert_eq!(sum.exits(0, "").stdout, "0.3\n");
    shell.run("eval total").exits(0, "--vars has no \"total\"");
    shell.run("eval '1 +'").exits(1, "this is not FEEL");
}
