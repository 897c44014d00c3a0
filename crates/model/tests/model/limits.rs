use weirgate_model::{MAX_MODEL_BYTES, MAX_NAME_BYTES, read};

use crate::{compiled, extended, message, model, refused};

/// The body is accepted at `limit` and refused at one more.
#[track_caller]
fn edge(limit: usize, expected: &str, body: impl Fn(usize) -> String) {
    compiled(model(&body(limit), ""));
    refused(model(&body(limit + 1), ""), &[expected]);
}

fn repeat(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn inert(xml: String) -> String {
    format!("<extensionElements>{xml}</extensionElements>")
}

fn mapped(target: String) -> String {
    extended(
        "task",
        "t",
        &format!("<z:ioMapping><z:input target='{target}'/></z:ioMapping>"),
    )
}

#[test]
fn file_size() {
    edge(
        MAX_MODEL_BYTES - model("", "").len(),
        "a model may have 16777216",
        |n| " ".repeat(n),
    );
}

#[test]
fn processes_that_are_each_stored_with_the_file() {
    let file = |others| {
        let process =
            |n| format!("<process id='p{n}' isExecutable='true'><startEvent id='s{n}'/></process>");
        model(&" ".repeat(1_000_000), &repeat(others, process))
    };
    assert_eq!(read(file(65).as_bytes()).unwrap().len(), 66);
    refused(file(66), &["may have 66 executable processes"]);
}

#[test]
fn xml_shape() {
    edge(256 - 3, "256 levels", |n| {
        inert("<a>".repeat(n) + &"</a>".repeat(n))
    });
    edge(1_000_000 - 4, "1000000 XML elements", |n| {
        inert("<a/>".repeat(n))
    });
    edge(256, "256 attributes", |n| {
        inert(format!("<a {}/>", repeat(n, |i| format!("a{i}='' "))))
    });
    edge(128 - 4, "128 namespace", |n| {
        inert(format!("<a {}/>", repeat(n, |i| format!("xmlns:n{i}='u' "))).repeat(2))
    });
}

#[test]
fn subprocess_nesting() {
    edge(64, "nested too deeply", |n| {
        repeat(n, |i| {
            format!("<subProcess id='u{i}'><startEvent id='s{i}'/>")
        }) + &"</subProcess>".repeat(n)
    });
}

#[test]
fn names() {
    let too_long = "over 255 bytes";
    edge(MAX_NAME_BYTES, too_long, |n| {
        format!("<task id='{}'/>", "a".repeat(n))
    });
    edge(MAX_NAME_BYTES, too_long, |n| {
        extended(
            "sendTask",
            "t",
            &format!("<z:taskDefinition type='{}'/>", "a".repeat(n)),
        )
    });
    edge(MAX_NAME_BYTES, too_long, |n| mapped("a".repeat(n)));
    edge(32, "32 names deep", |n| mapped(vec!["a"; n].join(".")));
    refused(
        model(
            "<receiveTask id='r' messageRef='m'/>",
            &message("m", &"a".repeat(256)),
        ),
        &[too_long],
    );
}

#[test]
fn a_shared_element_counts_once_for_each_reference() {
    let shared =
        message("m", "paid").replace("name=", &format!("v:pad='{}' name=", "a".repeat(1 << 20)));
    let waits = |n| {
        model(
            &repeat(n, |i| format!("<receiveTask id='r{i}' messageRef='m'/>")),
            &shared,
        )
    };
    compiled(waits(15));
    refused(waits(500), &["counts once for each reference"]);
}

#[test]
fn few_expressions_are_evaluated_at_deployment() {
    let starts = |n| {
        let start = |i| {
            format!(
                "<startEvent id='s{i}'><messageEventDefinition messageRef='m{i}'/></startEvent>"
            )
        };
        model(
            &repeat(n, start),
            &repeat(n, |i| message(&format!("m{i}"), &format!("=string({i})"))),
        )
    };
    compiled(starts(32));
    refused(starts(33), &["over 32 start messages"]);
}

#[test]
fn the_list_of_problems_ends() {
    let problems = read(model(&"<userTask/>\n".repeat(5000), "").as_bytes()).unwrap_err();
    assert_eq!((problems.len(), problems[199].line), (201, 201));
    assert!(problems[200].message.contains("stopped at 200 problems"));
}
