//! Repairing one job or instance, as an operator does it.

use serde_json::{Value, json};

use crate::raw::{call, succeed};
use crate::support::{Server, Shell, text};

/// Answers the next job of the queue, and gives it.
async fn answer(server: &Server, queue: &str, fails: bool) -> Value {
    let route = format!("POST /queues/{queue}/leases");
    let job = succeed(server, &route, json!({"max": 1, "wait": "20s"})).await["jobs"][0].take();
    let error = fails.then(|| json!({"code": "NO", "message": "it broke", "retry": false}));
    let results = json!({"results": [{"id": job["id"], "token": job["token"], "error": error}]});
    succeed(server, "POST /jobs/results", results).await;
    job
}

#[tokio::test(flavor = "multi_thread")]
async fn a_plain_job_is_retried_with_another_payload_and_then_skipped() {
    let server = Server::start();
    let shell = &server.shell;
    shell.json(&format!("enqueue mail '\"{}\"'", "x".repeat(3000)));
    let job = answer(&server, "mail", true).await;
    let (id, large) = (text(&job["id"]), json!({"to": "y".repeat(3000)}));
    shell
        .run(&format!("jobs back {id} --to a --yes"))
        .exits(1, "has no earlier step");
    let both = json!({"payload": 1, "variables": {"a": 1}});
    assert_eq!(
        call(&server, &format!("POST /jobs/{id}/retry"), both)
            .await
            .0,
        400
    );
    shell.json(&format!("jobs retry {id} --payload '{large}'"));
    assert_eq!(answer(&server, "mail", true).await["payload"], large);
    shell.json(&format!("jobs skip {id} --output 17 --yes"));
    let job = shell.json(&format!("jobs show {id}"));
    assert_eq!(
        [&job["state"], &job["output"]],
        [&json!("completed"), &json!(17)]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_trace_leads_to_the_repairs_and_a_suspension_outlasts_a_crash() {
    let mut server = Server::start();
    server.shell.copy_example("order.bpmn");
    server.shell.json("apply order.bpmn");
    let started = succeed(
        &server,
        "POST /processes/order/instances",
        json!({"variables": {"total": 1}}),
    )
    .await;
    let id = text(&started["id"]);
    answer(&server, "payment", false).await;
    answer(&server, "shipping", true).await;
    server
        .shell
        .run(&format!("instances trace {id}"))
        .exits(0, "weirgate faults back");
    server
        .shell
        .json(&format!("instances suspend {id} --reason audit"));
    server.shell.json(&format!(
        r#"instances back {id} --to charge --vars '{{"total": 2}}' --yes"#
    ));
    server.kill();
    server.restart();

    let shell = &server.shell;
    assert_eq!(
        shell.json("instances list --state suspended")["items"][0]["suspended"]["reason"],
        "audit"
    );
    assert_eq!(
        shell.json(&format!("why {id}"))["reasons"][0]["remedy"],
        format!("weirgate instances resume {id}")
    );
    assert!(shell.run("doctor").stdout.contains("--state suspended"));
    shell.json(&format!("instances resume {id}"));
    assert_eq!(
        answer(&server, "payment", true).await["payload"]["total"],
        2
    );
    shell.json("recover --all --skip --yes");
    answer(&server, "shipping", false).await;
    assert_eq!(
        shell.json(&format!("instances show {id}"))["state"],
        "completed"
    );
    shell
        .run(&format!("instances trace {id}"))
        .exits(0, "went_back")
        .exits(0, "skipped");
    shell
        .run(&format!("audit list --item {id}"))
        .exits(0, "went_back")
        .exits(0, "suspended")
        .exits(0, "resumed");
}

#[test]
fn the_handler_of_the_guide_repeats_its_task_in_a_rehearsal() {
    let guide = include_str!("../../docs/repair.md");
    let handler = guide
        .split_once("```xml\n")
        .unwrap()
        .1
        .split_once("```")
        .unwrap()
        .0;
    let shell = Shell::new();
    shell.write("p.bpmn", format!(
        r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0">
        <process id="p" isExecutable="true"><startEvent id="s"/><sequenceFlow id="f" sourceRef="s" targetRef="charge"/>
        <serviceTask id="charge"><extensionElements><zeebe:taskDefinition type="charge"/></extensionElements></serviceTask>
        {handler}</process></definitions>"#
    ));
    let run = |answers: Value| {
        shell.write(
            "mocks.json",
            json!({"jobs": {"charge": answers}}).to_string(),
        );
        shell.run("run p.bpmn --mocks mocks.json")
    };
    let declined = json!({"bpmn_error": {"code": "DECLINED"}});
    run(json!([declined, declined, {}])).exits(0, "again");
    run(declined).exits(1, "REPEATS_EXHAUSTED");
}
