//! Policies from a file, at work on a program's failures.

use serde_json::json;

use crate::support::{Server, Shell, text};

const POLICIES: &str = r#"
[policies.smtp-down]
queues = ["mail"]
when = 'error.code = "SMTP_TIMEOUT" and error.target = "relay:25"'
attempts = 2
backoff = "1ms"
then = { move = "dead" }
"#;

#[test]
fn a_policy_is_applied_moves_a_failing_job_and_is_exported_and_deleted() {
    let server = Server::start();
    let shell = &server.shell;
    shell.write("policies.toml", POLICIES);
    shell.json("apply policies.toml");
    shell.run("policies list").exits(0, "move to dead");
    shell
        .run("policies show smtp-down")
        .exits(0, "SMTP_TIMEOUT");

    let id = shell.json("enqueue mail 1")["ids"][0].clone();
    shell.write(
        "send",
        r#"echo '{"error": {"code": "SMTP_TIMEOUT", "target": "relay:25"}}'; exit 1"#,
    );
    let _worker = shell.spawn("work mail -- sh send");
    let job = shell.until(&format!("jobs show {}", text(&id)), |job| {
        job["queue"] == "dead"
    });
    assert_eq!(job["attempt"], 2);
    let fault =
        &shell.json("faults list --policy smtp-down --category not_recoverable")["items"][0];
    assert_eq!(
        json!([fault["state"], fault["closed_by"], fault["target"]]),
        json!(["moved", "policy smtp-down", "relay:25"])
    );

    shell.write("exported.toml", shell.run("export").stdout);
    shell.run("apply exported.toml").exits(0, "unchanged");
    shell.json("policies delete smtp-down --yes");
    shell.run("policies show smtp-down").exits(1, "no policy");
}

#[test]
fn a_wrong_policy_is_refused_at_its_place() {
    let shell = Shell::new();
    for (right, wrong, problem) in [
        (
            " and ",
            " and and ",
            "policies.toml:4:1: policy smtp-down: when: ",
        ),
        (
            "{ move = \"dead\" }",
            "\"retry\"",
            "policies.toml:7:1: policy smtp-down: then: unknown variant",
        ),
        (
            "\"dead\"",
            "\"mail\"",
            "policies.toml:7:1: policy smtp-down: then: it would move",
        ),
    ] {
        shell.write("policies.toml", POLICIES.replace(right, wrong));
        shell.run("check policies.toml").exits(1, problem);
    }
}
