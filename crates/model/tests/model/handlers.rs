use weirgate_model::{Kind, Verdict};

use crate::{compiled, extended, flow, model, refused};

fn properties(pairs: &[(&str, &str)]) -> String {
    let one = |(name, value): &(&str, &str)| format!("<z:property name='{name}' value='{value}'/>");
    format!(
        "<z:properties>{}</z:properties>",
        pairs.iter().map(one).collect::<String>()
    )
}

/// The tasks `t` and `u` have the error boundary events `bt` and `bu`. The end event `e` is on line 3.
fn handled(pairs: &[(&str, &str)], flows: &[(&str, &str)]) -> String {
    let task = |id| {
        format!(
            "<task id='{id}'/><boundaryEvent id='b{id}' attachedToRef='{id}'><errorEventDefinition/></boundaryEvent>"
        )
    };
    let flows: String = flows.iter().map(|(from, to)| flow(from, to, "")).collect();
    let end = extended("endEvent", "e", &properties(pairs));
    model(
        &format!(
            "{}{}{}{flows}\n{end}",
            task("t"),
            task("u"),
            flow("s", "t", "")
        ),
        "",
    )
}

const RETRY: (&str, &str) = ("weirgate:then", "retry");

#[test]
fn an_end_finds_the_activity_whose_error_leads_to_it() {
    let process = compiled(handled(&[RETRY, ("owner", "sales")], &[("bu", "e")]));
    let Kind::HandlerEnd { activity, verdict } = process.element("e").unwrap().kind else {
        panic!("a plain end");
    };
    assert_eq!(
        (&*process.elements[activity].id, verdict),
        ("u", Verdict::Retry { repeats: 3 })
    );
}

#[test]
fn wrong_properties_are_refused_with_their_line() {
    let check = |pairs: &[_], cause: &str| {
        refused(
            handled(pairs, &[("bt", "e")]),
            &[&format!("line 3: endEvent \"e\" has {cause}")],
        );
    };
    check(
        &[("weirgate:then", "back")],
        "weirgate:then=\"back\"; write retry or skip",
    );
    check(
        &[RETRY, ("weirgate:repeats", "0")],
        "weirgate:repeats=\"0\"; write a whole number",
    );
    check(
        &[("weirgate:repeats", "2")],
        "weirgate:repeats, which needs",
    );
    check(
        &[("Weirgate:then", "skip")],
        "the property \"Weirgate:then\"",
    );
    check(&[RETRY, RETRY], "the property \"weirgate:then\"");
    refused(
        model(&extended("task", "t", &properties(&[RETRY])), ""),
        &["which means nothing here"],
    );
}

#[test]
fn a_path_that_could_lose_or_double_a_token_is_refused() {
    let check = |flows: &[_], cause| drop(refused(handled(&[RETRY], flows), &[cause]));
    check(&[], "no error boundary event leads to it");
    check(
        &[("bt", "e"), ("t", "e")],
        "\"s\" leads to it with no error caught",
    );
    check(&[("bt", "e"), ("bu", "e")], "errors of both");
    check(&[("bt", "e"), ("bt", "u")], "splits or joins at \"bt\"");
}
