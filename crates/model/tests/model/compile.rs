use weirgate_model::{Attribute, Kind, Mapping, Process, TimerKind, Trigger, read};

use crate::{compiled, extended, flow, message, model, timer};

fn show(attribute: &Attribute) -> String {
    match attribute {
        Attribute::Literal(text) => format!("'{text}'"),
        Attribute::Feel(expression) => format!("={}", expression.source()),
    }
}

fn kind<'a>(process: &'a Process, id: &str) -> &'a Kind {
    &process.element(id).unwrap().kind
}

#[test]
fn a_job_has_its_type_retries_headers_and_mappings() {
    let extensions = "<z:taskDefinition type='pay' retries=''/>
        <z:taskHeaders><z:header key='a' value=' =b'/><z:header key='c'/><z:header/></z:taskHeaders>
        <z:ioMapping><z:input source='=x' target='a.b'/><z:input source=' y' target='c'/>
        <z:output target='d'/><z:output source='= ' target='e'/></z:ioMapping>";
    for tag in ["serviceTask", "sendTask", "scriptTask", "businessRuleTask"] {
        let process = compiled(model(&extended(tag, "t", extensions), ""));
        let task = process.element("t").unwrap();
        let Kind::Job(job) = &task.kind else {
            panic!("{task:?}")
        };
        assert_eq!(task.tag, tag);
        assert_eq!([show(&job.queue), show(&job.retries)], ["'pay'", "'3'"]);
        assert_eq!(
            job.headers,
            [("a".into(), " =b".into()), ("c".into(), "".into())]
        );
        let list = |mappings: &[Mapping]| -> Vec<String> {
            mappings
                .iter()
                .map(|m| format!("{} {}", m.target.join("/"), show(&m.source)))
                .collect()
        };
        assert_eq!(list(&task.inputs), ["a/b =x", "c ' y'"]);
        assert_eq!(list(&task.outputs), ["d =null", "e =null"]);
    }
}

#[test]
fn flows_keep_the_order_of_the_file() {
    let body = [
        flow("g", "b", "\n = x > 1"),
        "<exclusiveGateway id='g' default='g-c'><outgoing>g-a</outgoing></exclusiveGateway>
         <task id='a'/><manualTask id='b'/><parallelGateway id='c'/>"
            .into(),
        flow("g", "c", "=unused"),
        flow("g", "a", "<![CDATA[=x <]]><!-- cut --> 1"),
        flow("a", "g", ""),
    ];
    let process = compiled(model(&body.concat(), ""));
    let gateway = process.element("g").unwrap();
    assert_eq!(
        (&gateway.outgoing[..], &gateway.incoming[..]),
        (&[0, 1, 2][..], &[3][..])
    );
    assert!(matches!(gateway.kind, Kind::Exclusive { default: Some(1) }));
    assert!(matches!(kind(&process, "c"), Kind::Parallel));
    let flows: Vec<_> = process
        .flows
        .iter()
        .map(|flow| {
            (
                &*process.elements[flow.target].id,
                flow.condition.as_ref().map(|c| c.source().trim()),
            )
        })
        .collect();
    assert_eq!(
        flows,
        [
            ("b", Some("x > 1")),
            ("c", None),
            ("a", Some("x < 1")),
            ("g", None)
        ]
    );
}

#[test]
fn a_subprocess_has_its_own_start_and_boundary_events() {
    let body = format!(
        "<boundaryEvent id='tick' attachedToRef='sub' cancelActivity='false'>{}</boundaryEvent>
         <subProcess id='sub'><task id='t'/><startEvent id='inner'/></subProcess>
         <boundaryEvent id='coded' attachedToRef='sub'><errorEventDefinition errorRef='e'/></boundaryEvent>
         <boundaryEvent id='any' attachedToRef='sub'><errorEventDefinition/></boundaryEvent>",
        timer("timeCycle", "R/PT1M")
    );
    let process = compiled(model(&body, "<error id='e' errorCode='E1'/>"));
    assert_eq!(process.start, Some(process.by_id["s"]));
    assert!(
        matches!(kind(&process, "sub"), Kind::Subprocess { start } if *start == process.by_id["inner"])
    );
    assert_eq!(
        process.element("sub").unwrap().boundaries,
        ["tick", "coded", "any"].map(|id| process.by_id[id])
    );
    assert!(matches!(
        kind(&process, "tick"),
        Kind::Boundary {
            trigger: Trigger::Timer(TimerKind::Cycle, _),
            interrupting: false
        }
    ));
    assert!(
        matches!(kind(&process, "coded"), Kind::Boundary { trigger: Trigger::Error { code: Some(code) }, interrupting: true } if code == "E1")
    );
    assert!(matches!(
        kind(&process, "any"),
        Kind::Boundary {
            trigger: Trigger::Error { code: None },
            ..
        }
    ));
}

#[test]
fn events_compile_by_their_definition() {
    let job = "<extensionElements><z:taskDefinition type='send'/></extensionElements><messageEventDefinition/>";
    let body = format!(
        "<startEvent id='m1'><messageEventDefinition messageRef='m'/></startEvent>
         <startEvent id='m2'><messageEventDefinition messageRef='computed'/></startEvent>
         <receiveTask id='receive' messageRef='m'/>
         <intermediateCatchEvent id='catch'><eventDefinitionRef>v:shared</eventDefinitionRef></intermediateCatchEvent>
         <intermediateThrowEvent id='throw'>{job}</intermediateThrowEvent><endEvent id='send'>{job}</endEvent>
         <endEvent id='stop'><terminateEventDefinition/></endEvent>
         <endEvent id='fail'><errorEventDefinition errorRef='e'/></endEvent>"
    );
    let shared = message("m", "paid")
        + r#"<message id='computed' name='="a" + "b"'/><error id='e' errorCode='=code'/>
             <messageEventDefinition id='shared' messageRef='v:m'/>"#;
    let process = compiled(model(&body, &shared));
    let starts: Vec<_> = process
        .message_starts
        .iter()
        .map(|start| (start.element, &*start.message))
        .collect();
    assert_eq!(
        starts,
        [(process.by_id["m1"], "paid"), (process.by_id["m2"], "ab")]
    );
    for id in ["receive", "catch"] {
        let Kind::Catch(Trigger::Message { name, key }) = kind(&process, id) else {
            panic!("{id}")
        };
        assert_eq!([show(name), show(key)], ["'paid'", "=key"]);
    }
    assert!(matches!(
        (kind(&process, "throw"), kind(&process, "send")),
        (Kind::Job(_), Kind::Job(_))
    ));
    assert!(matches!(kind(&process, "stop"), Kind::TerminateEnd));
    assert!(matches!(kind(&process, "fail"), Kind::ErrorEnd { code } if show(code) == "=code"));
}

#[test]
fn inert_things_are_accepted() {
    let body = "<extensionElements><z:versionTag value='v2'/><z:userTaskForm/><v:note><task/></v:note></extensionElements>
        <documentation>Hello</documentation><laneSet><lane id='l'/></laneSet><dataObject id='d'/>
        <textAnnotation id='a'/><association sourceRef='a' targetRef='t'/>
        <task v:id='other' id='t' v:colour='red' c:asyncBefore='false' z:modelerTemplate='x' startQuantity='1'>
          <extensionElements><z:properties><z:property name='n'/></z:properties><z:executionListeners/></extensionElements>
          <dataInputAssociation><sourceRef>d</sourceRef></dataInputAssociation>
        </task>";
    let process = compiled(model(
        body,
        "<collaboration id='c'><participant id='q'/></collaboration><signal id='x'/>",
    ));
    assert_eq!(process.version_tag.as_deref(), Some("v2"));
    assert_eq!(
        process
            .elements
            .iter()
            .map(|element| &*element.id)
            .collect::<Vec<_>>(),
        ["s", "t"]
    );
}

#[test]
fn only_executable_processes_are_read() {
    let others = "<process id='drawing'><userTask/></process><process id='q' isExecutable='1'><startEvent id='s2'/></process>";
    let processes = read(model("", others).as_bytes()).unwrap();
    assert_eq!(
        processes
            .iter()
            .map(|process| &*process.id)
            .collect::<Vec<_>>(),
        ["p", "q"]
    );
}

#[test]
fn a_loop_without_a_wait_is_left_to_the_engine() {
    let process = compiled(model(&format!("<task id='a'/>{}", flow("a", "a", "")), ""));
    assert_eq!(process.flows[0].target, process.by_id["a"]);
}
