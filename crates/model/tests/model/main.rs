mod compile;
mod corpus;
mod files;
mod handlers;
mod holidays;
mod limits;
mod refusals;
mod timers;

use weirgate_model::{Problem, Process, read};

const NAMESPACES: &str = r#"xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:z="http://camunda.org/schema/zeebe/1.0" xmlns:c="http://camunda.org/schema/1.0/bpmn" xmlns:v="urn:vendor""#;

/// A file with the process `p` and its start event `s`. `body` begins on line 2.
fn model(body: &str, shared: &str) -> String {
    format!(
        "<definitions {NAMESPACES}><process id='p' isExecutable='true'><startEvent id='s'/>\n{body}\n</process>{shared}</definitions>"
    )
}

fn extended(tag: &str, id: &str, extensions: &str) -> String {
    format!("<{tag} id='{id}'><extensionElements>{extensions}</extensionElements></{tag}>")
}

fn flow(source: &str, target: &str, condition: &str) -> String {
    format!(
        "<sequenceFlow id='{source}-{target}' sourceRef='{source}' targetRef='{target}'><conditionExpression>{condition}</conditionExpression></sequenceFlow>"
    )
}

fn message(id: &str, name: &str) -> String {
    format!(
        "<message id='{id}' name='{name}'><extensionElements><z:subscription correlationKey='=key'/></extensionElements></message>"
    )
}

fn timer(field: &str, text: &str) -> String {
    format!("<timerEventDefinition><{field}>{text}</{field}></timerEventDefinition>")
}

#[track_caller]
fn compiled(file: impl AsRef<[u8]>) -> Process {
    read(file.as_ref()).unwrap().remove(0)
}

/// The file has exactly these problems, each given by a part of its text.
#[track_caller]
fn refused(file: impl AsRef<[u8]>, expected: &[&str]) -> Vec<Problem> {
    let Err(problems) = read(file.as_ref()) else {
        panic!("accepted, but expected {expected:?}");
    };
    let matching = problems
        .iter()
        .zip(expected)
        .all(|(got, part)| got.to_string().contains(part));
    assert!(
        matching && problems.len() == expected.len(),
        "expected {expected:?}, got {problems:#?}"
    );
    problems
}
