use crate::{NAMESPACES, extended, flow, message, model, refused, timer};

#[track_caller]
fn check(body: &str, expected: &str) {
    let shared = message("m", "paid")
        + "<message id='bare' name='bare'/><message id='unnamed'/><message id='late' name='=x'/>
           <error id='e' errorCode='E'/><error id='same' errorCode='E'/><error id='computed' errorCode='=x'/>";
    refused(model(body, &shared), &[expected]);
}

fn event(tag: &str, definition: &str) -> String {
    format!("<{tag} id='x'>{definition}</{tag}>")
}

fn on_task(definitions: &[&str]) -> String {
    let events = definitions.iter().enumerate().map(|(n, definition)| {
        format!("<boundaryEvent id='b{n}' attachedToRef='t'>{definition}</boundaryEvent>")
    });
    format!("<task id='t'/>{}", events.collect::<String>())
}

#[test]
fn every_problem_is_reported_with_its_place_in_file_order() {
    let body = format!(
        "{}\n  <serviceTask id='pay'/>\n<!--é--><userTask id='u'/>",
        flow("s", "gone", "")
    );
    let problems = refused(
        model(&body, ""),
        &[
            "line 2: sequenceFlow \"s-gone\" has the targetRef \"gone\"",
            "line 3: serviceTask \"pay\" has no job type; add",
            "line 4: userTask \"u\" is not supported yet",
        ],
    );
    let places: Vec<_> = problems
        .iter()
        .map(|p| (p.column, p.element.as_deref().unwrap()))
        .collect();
    assert_eq!(places, [(1, "s-gone"), (3, "pay"), (9, "u")]);
}

#[test]
fn an_unsupported_element_is_one_problem_whatever_touches_it() {
    for tag in [
        "userTask",
        "callActivity",
        "inclusiveGateway",
        "eventBasedGateway",
        "complexGateway",
        "transaction",
        "adHocSubProcess",
        "novelty",
    ] {
        let body = event(tag, "<serviceTask/>")
            + &flow("s", "x", "")
            + &flow("x", "x", "=a")
            + "<boundaryEvent id='b' attachedToRef='x'><errorEventDefinition/></boundaryEvent>";
        check(&body, &format!("line 2: {tag} \"x\" is not supported yet"));
    }
}

#[test]
fn a_timer_start_needs_a_fixed_date_or_cycle() {
    for (field, rule, cause) in [
        ("timeDuration", "PT1M", "cannot have a timeDuration"),
        ("timeDate", "=now()", "evaluated at deployment"),
        ("timeCycle", "=\"soon\"", "has an invalid timer"),
    ] {
        check(&event("startEvent", &timer(field, rule)), cause);
    }
}

#[test]
fn unsupported_features_are_named() {
    let cases = [
        (
            event("endEvent", "<signalEventDefinition/>"),
            "has signalEventDefinition",
        ),
        (
            event(
                "endEvent",
                "<terminateEventDefinition/><errorEventDefinition/>",
            ),
            "has more than one event definition",
        ),
        (
            event("intermediateThrowEvent", "<linkEventDefinition/>"),
            "has linkEventDefinition",
        ),
        (
            on_task(&["<compensateEventDefinition/>"]),
            "has compensateEventDefinition",
        ),
        (
            event("task", "<standardLoopCharacteristics/>"),
            "has standardLoopCharacteristics",
        ),
        (
            event(
                "subProcess",
                "<multiInstanceLoopCharacteristics id='l'/><startEvent id='i'/>",
            ),
            "subProcess \"x\" has multiInstanceLoopCharacteristics",
        ),
        (
            event(
                "task",
                "<dataInputAssociation><assignment/></dataInputAssociation>",
            ),
            "has assignment",
        ),
        (
            "<subProcess id='x' triggeredByEvent='true'><userTask/></subProcess>".into(),
            "is an event subprocess",
        ),
        (
            "<task id='x' isForCompensation='true'/>".into(),
            "is a compensation handler",
        ),
        (
            "<task id='x' completionQuantity='2'/>".into(),
            "has completionQuantity=\"2\"",
        ),
        (
            "<receiveTask id='x' instantiate='true'/>".into(),
            "has instantiate=\"true\"",
        ),
        (
            "<serviceTask id='x' c:class='Pay'/>".into(),
            "has camunda:class",
        ),
        (
            event("endEvent", "<messageEventDefinition c:class='Send'/>"),
            "has camunda:class",
        ),
        (
            extended("scriptTask", "x", "<z:script/>"),
            "has zeebe:script",
        ),
        (
            extended(
                "task",
                "x",
                "<z:executionListeners><z:executionListener/></z:executionListeners>",
            ),
            "has zeebe:executionListeners",
        ),
        (
            extended("task", "x", "<z:taskDefinition type='t'/>"),
            "has zeebe:taskDefinition",
        ),
        (
            format!("<exclusiveGateway id='g'/>{}", flow("g", "g", "${a}")),
            "has the JUEL expression \"${a}\"",
        ),
        (
            format!("<task id='t'/>{}", flow("s", "t", "=a")),
            "does not leave an exclusive gateway",
        ),
    ];
    for (body, feature) in cases {
        check(&body, &format!("{feature}, which is not supported yet"));
    }
    check(
        &event("scriptTask", "<script>1</script>"),
        "is not supported yet without a zeebe:taskDefinition",
    );
}

#[test]
fn the_graph_is_checked() {
    check("<task/>", "task has no id");
    check(
        "<task id='s'/>",
        "has the same id as another element (startEvent)",
    );
    check(
        "<task id='p'/>",
        "has the same id as another element (process)",
    );
    check("<startEvent id='x'/>", "is a second start event");
    check(
        "<subProcess id='x'/>",
        "subProcess \"x\" has no start event",
    );
    check("<sequenceFlow id='f' sourceRef='s'/>", "has no targetRef");
    check(
        &(event("subProcess", "<startEvent id='i'/><task id='t'/>") + &flow("s", "t", "")),
        "in the same process or subprocess",
    );
    check(
        &event(
            "subProcess",
            "<startEvent id='i'><messageEventDefinition/></startEvent>",
        ),
        "starts without one",
    );
    check(&flow("s", "s", ""), "enters a startEvent");
    check(
        &(event("endEvent", "") + &flow("x", "x", "")),
        "leaves an end event",
    );
    check(
        "<boundaryEvent id='b' attachedToRef='s'><errorEventDefinition/></boundaryEvent>",
        "attach it to a task",
    );
    check(
        &event("task", "<z:other/>"),
        "has zeebe:other where it does not belong",
    );
}

#[test]
fn exclusive_splits_are_checked() {
    let split = |attributes: &str, condition: &str| {
        format!(
            "<exclusiveGateway id='g' {attributes}/><task id='a'/><task id='b'/>{}{}",
            flow("g", "a", "=a"),
            flow("g", "b", condition)
        )
    };
    check(
        &split("", " "),
        "\"g-b\" leaves an exclusive gateway and has no condition",
    );
    check(
        &split("default='gone'", ""),
        "not one of its outgoing flows",
    );
    check(&split("", "a > 1"), "starting with \"=\"");
    check(&split("", "=a >"), "has invalid FEEL in its condition");
}

#[test]
fn jobs_and_mappings_are_checked() {
    let job = "<z:taskDefinition type='t'/>";
    let input =
        |attributes: &str| format!("{job}<z:ioMapping><z:input {attributes}/></z:ioMapping>");
    let cases = [
        ("<z:taskDefinition type=' '/>".into(), "has no job type"),
        (
            "<z:taskDefinition type='=('/>".into(),
            "invalid FEEL in its job type",
        ),
        (
            "<z:taskDefinition type='t' retries='-1'/>".into(),
            "write a whole number",
        ),
        (
            "<z:taskDefinition type='t' retries='1.5'/>".into(),
            "write a whole number",
        ),
        (job.repeat(2), "more than one taskDefinition"),
        (
            format!("{job}<z:taskHeaders><z:header key='k'/><z:header key='k'/></z:taskHeaders>"),
            "header \"k\" twice",
        ),
        (input("source='=1'"), "without a target"),
        (input("target='a..b'"), "is not a path"),
        (input("target='a[1]'"), "is not a path"),
        (
            input("source='=[' target='a'"),
            "invalid FEEL in its mapping source",
        ),
    ];
    for (extensions, expected) in cases {
        check(&extended("serviceTask", "x", &extensions), expected);
    }
}

#[test]
fn triggers_are_checked() {
    let awaits = |id: &str| format!("<messageEventDefinition messageRef='{id}'/>");
    let catches = |id: &str| format!("<errorEventDefinition errorRef='{id}'/>");
    let catch = |definition: &str| event("intermediateCatchEvent", definition);
    check(&catch(""), "waits for nothing");
    check(&catch("<timerEventDefinition/>"), "needs exactly one of");
    check(
        &catch(&timer("timeDuration", "5 min")),
        "\"5 min\" is not a duration",
    );
    check(
        &on_task(&[&timer("timeCycle", "R/PT1S")]),
        "cannot have a timeCycle",
    );
    check(&catch(&awaits("")), "names no message");
    check(
        &catch(&awaits("e")),
        "the message \"e\", which the file does not define",
    );
    check(&catch(&awaits("bare")), "has no correlation key");
    check(
        &event("startEvent", &awaits("unnamed")),
        "message \"unnamed\" has no name",
    );
    check(
        &event("startEvent", &awaits("late")),
        "evaluated at deployment",
    );
    check(
        &(event("startEvent", &awaits("m"))
            + &event("startEvent", &awaits("m")).replace("'x'", "'y'")),
        "as another start event does",
    );
    check(
        &on_task(&[&awaits("m"), &awaits("m")]),
        "\"b1\" catches the message \"paid\"",
    );
    check(
        &on_task(&[&awaits("m")]).replace("<task", "<receiveTask messageRef='m'"),
        "caught on \"t\" already",
    );
    check(
        &on_task(&[&catches("e"), &catches("same")]),
        "catches the error code \"E\"",
    );
    check(
        &on_task(&[&catches(""), &catches("")]),
        "catches every error",
    );
    check(&on_task(&[&catches("computed")]), "must be plain text");
    check(
        &on_task(&[&catches("e")]).replace("attached", "cancelActivity='false' attached"),
        "always interrupts",
    );
    check(
        &event("endEvent", &catches("")),
        "throws an error without a code",
    );
}

#[test]
fn a_drawing_is_told_all_that_it_lacks() {
    let drawing =
        model("<userTask id='u'/>", "<process id='empty'/>").replace("isExecutable='true'", "");
    refused(drawing, &["set isExecutable=\"true\"", "userTask"]);
    refused(format!("<definitions {NAMESPACES}/>"), &["has no process"]);
}

#[test]
fn text_from_the_file_cannot_steer_a_terminal_or_flood_it() {
    let problems = refused(
        model(
            &flow("s", &format!("a&#10;\u{9b}{}", "b".repeat(200)), ""),
            "",
        ),
        &["targetRef"],
    );
    assert!(!problems[0].message.contains(char::is_control) && problems[0].message.len() < 400);
}

#[test]
fn a_start_message_has_one_name_for_ever() {
    let start = "<startEvent id='x'><messageEventDefinition messageRef='m'/></startEvent>";
    for name in ["=string(today())", "=uuid()"] {
        refused(
            model(start, &crate::message("m", name)),
            &["always give the same text"],
        );
    }
}
