//! Other people's models, which are not part of this repository.

use std::io::Write;
use std::path::PathBuf;
use std::{env, fs, io};

use serde_json::{Value, json};

use crate::support::{Ran, Server, Shell, text};

/// Its loop has no exit.
const ENDLESS: &str = "camunda.camunda-8-js-sdk/connector_test.bpmn";

/// What the conditions, correlation keys, job types and timers of the models read.
fn variables() -> Value {
    json!({
        "CorrelationId_FetchGoods": "k", "CorrelationId_RetrievePayment": "k", "CorrelationId_ShipGoods": "k",
        "key": "k", "none": "k", "orderId": "k", "paymentRequestId": "k", "subscriptionId": "k", "test": "k",
        "approvableWithoutReview": true, "conditionVariable": true, "ratedAcceptable": true, "var2": true,
        "worthAManualReview": false, "benchmark_starter_id": "1", "counter": 4, "price": 0, "P14D": "P14D",
    })
}

/// Runs again with each message that the instance waits for, until it waits for no new one.
fn run_with_messages(shell: &Shell) -> Value {
    let mut messages = Vec::new();
    loop {
        shell.write("mocks.json", json!({"messages": messages}).to_string());
        let ran = shell
            .run("run model.bpmn --vars @vars.json --mocks mocks.json --json")
            .json();
        let steps = ran["steps"].as_array().into_iter().flatten();
        let waits = steps.filter_map(|step| step["waits"].as_array()).flatten();
        let awaited = waits
            .filter(|wait| wait["message"].is_string())
            .map(|wait| json!({"name": wait["message"], "key": wait["key"]}))
            .find(|message| !messages.contains(message));
        match awaited {
            Some(message) => messages.push(message),
            None => return ran,
        }
    }
}

#[test]
fn camunda_models_deploy_unchanged_and_run_to_their_end() {
    let Some(corpus) = env::var_os("WEIRGATE_CORPUS").map(PathBuf::from) else {
        // Unlike `eprintln!`, this is not captured by the test runner.
        let notice = "\n*** CORPUS NOT RUN: set WEIRGATE_CORPUS to its folder ***";
        return writeln!(io::stderr(), "{notice}").unwrap();
    };
    let set = corpus.join("camunda8");
    let manifest: Vec<Value> =
        serde_json::from_slice(&fs::read(set.join("manifest.json")).unwrap()).unwrap();
    let server = Server::start();
    let shell = &server.shell;
    shell.write("vars.json", variables().to_string());
    let (mut deployed, mut wrong) = (0, Vec::new());
    for entry in &manifest {
        let name = text(&entry["file"]);
        let model = fs::read_to_string(set.join(name)).unwrap();
        shell.write("model.bpmn", &model);
        let applied = shell.run("apply model.bpmn --json");
        if applied.status != Some(0) {
            if entry["warnings"].as_array().is_none_or(Vec::is_empty) {
                applied.exits(1, "not supported yet");
            }
            continue;
        }
        deployed += 1;
        let mut stored = shell.command("processes xml");
        stored.arg(text(&applied.json()["items"][0]["name"]));
        assert!(Ran::of(&mut stored).stdout == model, "{name} was changed");

        let ran = run_with_messages(shell);
        let expected = if name == ENDLESS {
            "waiting"
        } else {
            "completed"
        };
        if ran["state"] != expected {
            wrong.push(format!(
                "{name}: {} {} {}",
                ran["error"], ran["steps"], ran["faults"]
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(deployed >= 82, "only {deployed} models deployed");
    println!("{deployed} camunda8 models deployed and ran");
}
