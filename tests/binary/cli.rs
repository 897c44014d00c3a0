//! The commands that reach a server, and `serve` itself.

use std::io::{BufRead, BufReader};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{Process, Ran, Server, Shell, example, text};

fn enqueue(shell: &Shell, arguments: &str) -> String {
    text(&shell.json(&format!("enqueue {arguments}"))["ids"][0]).to_owned()
}

pub fn column(list: &Value, field: &str) -> Value {
    list["items"]
        .as_array()
        .unwrap()
        .iter()
        .map(|item| item[field].clone())
        .collect()
}

fn shop() -> Server {
    let server = Server::start();
    for name in ["order.bpmn", "queues.toml", "orders.jsonl"] {
        server.shell.copy_example(name);
    }
    server
        .shell
        .run("apply order.bpmn queues.toml")
        .exits(0, "created");
    server
}

/// Enqueues a job with one attempt, works it with a shell script, and gives the job afterwards.
fn worked(shell: &Shell, queue: &str, script: &str) -> Value {
    shell.write("once.toml", format!("[queues.{queue}]\nattempts = 1"));
    shell.write("script.sh", script);
    shell.json("apply once.toml");
    let id = enqueue(shell, &format!("{queue} '{{\"n\": 1}}' --key account-7"));
    let mut worker = shell.spawn(&format!("work {queue} -- sh script.sh"));
    assert!(worker.line().starts_with(&format!("job {id}, attempt 1")));
    assert!(worker.stop(Signal::TERM).success());
    shell.json(&format!("jobs show {id}"))
}

#[test]
fn serve_needs_no_settings_and_its_user_needs_no_token() {
    let mut shell = Shell::new();
    let mut server = shell.spawn("serve --listen 127.0.0.1:0");
    let url = server.listening();
    shell
        .run(&format!(
            "serve --store other --listen {}",
            &url["http://".len()..]
        ))
        .exits(1, "in use");
    shell.env.push(("WEIRGATE_URL", url.clone()));
    shell.run("queues list").exits(0, "No queues.");
    Shell::new()
        .run(&format!("queues list --url {url}"))
        .exits(1, "WEIRGATE_TOKEN");
    assert!(shell.path("weirgate-data").is_dir());

    assert!(server.stop(Signal::TERM).success());
    shell
        .run("queues list --retry-for 0")
        .exits(1, &format!("cannot reach {url}"))
        .exits(1, "weirgate serve");
}

#[test]
fn a_worker_that_starts_before_its_server_still_finds_the_admin_token() {
    let mut server = Server::start();
    let id = enqueue(&server.shell, "q 1");
    assert!(server.terminate().success());
    let mut command = server.shell.command("work q -- cat");
    let (log, writer) = std::io::pipe().unwrap();
    let mut worker = Process::spawn(command.env_remove("WEIRGATE_TOKEN").stderr(writer));
    drop(command);
    let mut log = BufReader::new(log).lines();
    assert!(log.any(|line| line.unwrap().contains("cannot reach")));
    server.restart();
    assert_eq!(worker.line(), format!("job {id}, attempt 1: done"));
}

#[test]
fn wrong_usage_is_status_2_and_a_refusal_is_1() {
    let server = Server::start();
    let shell = &server.shell;
    for (line, cause) in [
        ("jobs show abc", "is not an id"),
        ("jobs list --state lost", "waiting, leased"),
        ("enqueue q '{to: 1}'", "line 1 column 2"),
        ("enqueue q 1 --delay 5", "is not like 250ms"),
        ("start p --vars '[1]'", "the object"),
        ("start p --vars @gone.json", "cannot read gone.json"),
        ("queues list --url localhost:8080", "must be like http://"),
        ("serve --cache 64", "a number and a unit"),
        ("serve --store ''", "--store"),
        ("serve --listen 8080", "an IP address and a port"),
        ("serve --listen 127.0.0.1:0 --token secret", "--token"),
    ] {
        shell.run(line).exits(2, cause);
    }
    shell.run("start nothing").exits(1, "nothing");
    shell
        .run("apply gone.bpmn")
        .exits(1, "cannot read gone.bpmn");
    shell.run("work q -- ./gone").exits(1, "cannot run ./gone");
    let refused = shell.run("jobs show 999 --json").exits(1, "999").json();
    assert_eq!(refused["error"]["code"], "JOB_NOT_FOUND");
}

#[test]
fn json_lines_read_the_same_however_they_were_saved() {
    let server = Server::start();
    let clean = "{\"to\": \"Zoë\"}\n[2]\n";
    let utf16 = format!("\u{feff}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let windows = format!("\u{feff}\r\n{}  ", clean.replace('\n', "\r\n\r\n")).into_bytes();
    for (queue, input) in [clean.trim().into(), utf16, windows].iter().enumerate() {
        server
            .shell
            .feed(&format!("enqueue {queue}"), input)
            .exits(0, "Enqueued 2 jobs");
        let jobs = server.shell.json(&format!("jobs list --queue {queue}"));
        assert_eq!(column(&jobs, "payload"), json!([[2], {"to": "Zoë"}]));
    }
}

#[test]
fn a_bad_line_is_named_and_nothing_is_sent() {
    let server = Server::start();
    let shell = &server.shell;
    let late = "1\n".repeat(10_001) + "\n{\"a\": }\n";
    shell
        .feed("enqueue q", late)
        .exits(1, "standard input, line 10003: column 7");
    shell
        .feed("enqueue q", b"1\n\"caf\xe9\"\n")
        .exits(1, "line 2: this is not UTF-8");
    shell
        .feed("enqueue q", "1".repeat((4 << 20) + 1))
        .exits(1, "line 1: the line is over the limit of 4 MiB");
    shell
        .feed("enqueue q --full", r#"{"payload": 1, "dely": "5s"}"#)
        .exits(1, "unknown field `dely`");
    shell
        .feed("enqueue q", "[\n  1\n]")
        .exits(1, "one JSON array");
    shell
        .feed("enqueue q --dry-run", "1\n2")
        .exits(0, "Would enqueue 2 jobs.");
    shell.run("jobs list").exits(0, "No jobs.");
}

#[test]
fn a_long_input_goes_in_batches_and_a_long_list_comes_in_pages() {
    let server = Server::start();
    let shell = &server.shell;
    let lines =
        (0..10_002).map(|n| format!("{{\"payload\": {n}, \"dedupe\": \"{}\"}}\n", n % 10_001));
    let sent = shell
        .feed(
            "enqueue q --full --priority -3 --json",
            String::from_iter(lines),
        )
        .json();
    assert_eq!(
        (&sent["duplicates"], &sent["ids"][10_001]),
        (&json!([10_001]), &sent["ids"][0])
    );

    let first = shell.json("jobs list --limit 1500");
    let rest = shell.json(&format!(
        "jobs list --all --cursor={}",
        text(&first["next"])
    ));
    assert_eq!(
        column(&first, "payload"),
        Value::from_iter((8_501..=10_000).rev())
    );
    assert_eq!(column(&rest, "payload"), Value::from_iter((0..8_501).rev()));
    assert_eq!(rest["items"][0]["priority"], -3);
    shell.run("jobs list").exits(0, "add --all");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let server = Server::start();
    for (line, status) in [
        ("enqueue q 1", 0),
        ("jobs list --json", 0),
        ("jobs show 999", 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = server.shell.command(line);
        Ran::of(command.stdout(writer.try_clone().unwrap()).stderr(writer)).exits(status, "");
    }
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let server = Server::start();
    let script = r#"printf '%s' '{"code": "A", "message": "\u001b[2J\u009b\u202e\rB"}'; exit 1"#;
    let job = worked(&server.shell, "q", script);
    assert_eq!(job["errors"][0]["message"], "\u{1b}[2J\u{9b}\u{202e}\rB");
    let id = text(&job["id"]);
    for line in [
        "faults list".into(),
        format!("jobs show {id}"),
        format!("jobs show {id} --json"),
    ] {
        let shown = server.shell.run(&line).exits(0, "[2J").stdout;
        assert!(
            !shown.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\r']),
            "{shown:?}"
        );
    }
}

#[test]
fn a_destructive_command_shows_its_targets_and_needs_consent() {
    let server = Server::start();
    let shell = &server.shell;
    let (a, b) = (enqueue(shell, "q '\"first\"'"), enqueue(shell, "q 2"));
    shell
        .run(&format!("jobs abort {a} --dry-run"))
        .exits(0, "first")
        .exits(0, "Would abort 1 job.");
    shell.run(&format!("jobs abort {a}")).exits(2, "add --yes");
    shell
        .run(&format!("jobs abort {a} 999999 --yes"))
        .exits(1, "999999");
    assert_eq!(shell.json("queues show q")["counts"]["waiting"], 2);

    shell
        .run(&format!("jobs abort {a} --yes --reason twice"))
        .exits(0, "Aborted job");
    shell.run(&format!("jobs show {a}")).exits(0, "twice");
    let partly = shell
        .run(&format!("jobs abort {a} {b} --yes --json"))
        .exits(1, "cannot abort")
        .json();
    assert_eq!(
        (&partly["done"], &partly["failed"][0]["id"]),
        (&json!([b]), &json!(a))
    );
}

#[test]
fn a_program_gives_its_result_on_standard_output() {
    let server = Server::start();
    for (script, output) in [
        ("cat", json!({"n": 1})),
        ("true", Value::Null),
        (
            "echo $WEIRGATE_QUEUE $WEIRGATE_JOB_KEY $WEIRGATE_ATTEMPT",
            json!("q account-7 1"),
        ),
    ] {
        let job = worked(&server.shell, "q", script);
        assert_eq!(
            (text(&job["state"]), &job["output"]),
            ("completed", &output)
        );
    }
}

#[test]
fn a_failing_program_leaves_a_fault_that_says_why() {
    let server = Server::start();
    let shell = &server.shell;
    for (script, code, message) in [
        ("echo no route >&2; exit 3", "EXIT_3", "no route"),
        ("kill -9 $$", "SIGNAL_9", ""),
        (
            r#"echo '{"error": {"code": "SMTP", "message": "full"}}'; echo log >&2; false"#,
            "SMTP",
            "full\nlog",
        ),
        (
            r#"echo '{"bpmn_error": {"code": "DECLINED", "message": "poor"}}'; false"#,
            "DECLINED",
            "poor",
        ),
        (
            "head -c 5000000 /dev/zero",
            "RESULT_REFUSED",
            "more than 4 MiB",
        ),
    ] {
        let job = worked(shell, "q", script);
        let fault = shell.json(&format!("faults show {}", text(&job["fault"])));
        assert!(
            fault["code"] == code && text(&fault["message"]).contains(message),
            "{fault}"
        );
    }
    let fault = &shell.json("faults list --code SMTP")["items"][0];
    shell
        .run(&format!("jobs retry {}", text(&fault["job"])))
        .exits(0, "Retried job");
    let fault = &shell.json("faults list --code EXIT_3")["items"][0];
    shell
        .run(&format!("faults abort {} --yes", text(&fault["id"])))
        .exits(0, "Aborted fault");
    let jobs = &shell.json("queues list")["items"][0]["counts"];
    assert_eq!(
        [&jobs["waiting"], &jobs["faulted"], &jobs["aborted"]],
        [1, 3, 1]
    );
}

#[test]
fn a_program_that_prints_text_for_a_task_is_told_so() {
    let server = shop();
    server.shell.json("start order");
    let line = server.shell.spawn("work payment -- echo charged").line();
    assert!(line.contains("failed RESULT_REFUSED: for a task"), "{line}");
}

#[test]
fn a_signal_lets_the_running_program_finish() {
    let server = Server::start();
    server.shell.feed("enqueue q", "1\n2").exits(0, "2 jobs");
    let script = "kill -TERM $PPID; until grep -q Stopping log; do sleep 0.02; done; echo 7";
    let log = std::fs::File::create(server.shell.path("log")).unwrap();
    Ran::of(
        server
            .shell
            .command(&format!("work q -- sh -c '{script}'"))
            .stderr(log),
    )
    .exits(0, "done");
    let jobs = server.shell.json("jobs list --queue q");
    assert_eq!(column(&jobs, "state"), json!(["waiting", "completed"]));
}

#[test]
fn a_program_whose_job_is_aborted_is_killed() {
    let server = Server::start();
    let id = enqueue(&server.shell, "q 1");
    let mut worker = server.shell.spawn("work q --lease 2s -- sleep 600");
    server
        .shell
        .until(&format!("jobs show {id}"), |job| job["state"] == "leased");
    server.shell.json(&format!("jobs abort {id} --yes"));
    assert!(worker.line().ends_with("released"));
    assert!(worker.stop(Signal::TERM).success());
}

#[test]
fn a_program_that_cannot_start_spends_no_attempt() {
    use std::os::unix::fs::PermissionsExt;

    let server = Server::start();
    let shell = &server.shell;
    let id = enqueue(shell, "q 1");
    shell.write("script", "#!/no/such/interpreter\n");
    std::fs::set_permissions(shell.path("script"), PermissionsExt::from_mode(0o755)).unwrap();
    shell.run("work q -- ./script").exits(1, "cannot run");
    let job = shell.json(&format!("jobs show {id}"));
    assert_eq!(
        (text(&job["state"]), &job["attempts_left"]),
        ("waiting", &json!(5))
    );
}

#[test]
fn apply_shows_differences_and_takes_all_files_or_none() {
    let server = shop();
    let shell = &server.shell;
    shell.write("more.toml", "[queues.payment]\nattempts = 9");
    shell.write("bad.toml", "[queues.x]\n\natempts = 9");
    shell
        .run("apply more.toml --dry-run")
        .exits(0, "attempts: 5 -> 9");
    shell
        .run("apply more.toml bad.toml")
        .exits(1, "bad.toml:3:");
    assert_eq!(shell.json("queues show payment")["settings"]["attempts"], 5);

    shell.run("apply order.bpmn").exits(0, "unchanged");
    assert_eq!(
        column(&shell.json("processes versions order"), "version"),
        json!([1])
    );
    let deployed = shell.run("processes xml order").stdout;
    assert_eq!(
        deployed,
        std::fs::read_to_string(example("order.bpmn")).unwrap()
    );
}

#[test]
fn instances_are_started_messaged_changed_and_cancelled() {
    let server = shop();
    let shell = &server.shell;
    let started =
        shell.json(r#"start order --file orders.jsonl --vars '{"shop": "north", "total": 0}'"#);
    let large = text(&started["ids"][2]);
    let show = format!("instances show {large}");
    shell
        .run(&show)
        .exits(0, "message order-approved with key B-3")
        .exits(0, r#""shop":"north","total":1200"#);

    let approval = r#"{"key": "B-3", "variables": {"by": "finance"}}"#;
    shell
        .feed("message order-approved --full --file -", approval)
        .exits(0, large);
    shell.json(&format!(
        r#"instances set {large} --vars '{{"shop": "south"}}'"#
    ));
    let instance = shell.json(&show);
    assert_eq!(
        [&instance["variables"]["by"], &instance["variables"]["shop"]],
        ["finance", "south"]
    );
    assert_eq!(instance["steps"][0]["element"], "charge");

    shell
        .run(&format!("instances cancel {large} --yes"))
        .exits(0, "Cancelled instance");
    shell.until("processes show order", |process| {
        process["counts"]["cancelled"] == 1
    });
    shell
        .run("start order --wait 1ms")
        .exits(1, "It has not completed");
    assert_eq!(
        shell.json("processes list")["items"][0]["counts"]["active"],
        3
    );
}

#[test]
fn namespaces_keep_work_apart_and_a_revoked_token_stops_working() {
    let server = Server::start();
    let shell = &server.shell;
    shell
        .run("enqueue q 1 --namespace billing")
        .exits(1, "billing");
    shell.json("namespaces create billing");
    shell.json("enqueue q 1 --namespace billing");
    shell.run("queues list").exits(0, "No queues.");
    shell.run("namespaces show billing").exits(0, "running");
    assert_eq!(
        column(&shell.json("namespaces list"), "name"),
        json!(["billing", "default"])
    );

    let secret = shell.run("tokens create mailer").stdout;
    let list = format!("queues list --token={}", secret.trim());
    shell.run(&list).exits(0, "No queues.");
    assert!(
        !shell
            .run("tokens list")
            .exits(0, "mailer")
            .stdout
            .contains(secret.trim())
    );
    shell.run("tokens revoke mailer").exits(2, "--yes");
    shell
        .run("tokens revoke mailer --yes")
        .exits(0, "Revoked token mailer.");
    shell.run(&list).exits(1, "UNAUTHENTICATED");
    shell.run("tokens show mailer").exits(1, "no token");
}

#[test]
fn bench_completes_its_work_in_a_namespace_of_its_own() {
    let server = Server::start();
    for workload in [
        "batches --count 600",
        "singles --count 70",
        "processes --count 20",
    ] {
        server
            .shell
            .run(&format!("bench {workload}"))
            .exits(0, "a second");
    }
    let counts = column(
        &server.shell.json("queues list --namespace bench"),
        "counts",
    );
    let mut completed: Vec<_> = counts
        .as_array()
        .unwrap()
        .iter()
        .map(|jobs| jobs["completed"].as_u64().unwrap())
        .collect();
    completed.sort();
    assert_eq!(completed, [60, 70, 600]);
    server.shell.run("queues list").exits(0, "No queues.");
}
