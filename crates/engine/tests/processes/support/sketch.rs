//! Turns a sketch into a BPMN file. Its statements are separated by `;` or by lines.
//!
//! - `a -> b -[x > 1]-> c` draws flows; `-[else]->` is a default flow.
//! - `a: timer PT1M | on pay | out total =sum` gives an element its kind and options.
//! - `sub.a` lies in the subprocess `sub`.
//! - Without a kind, a name that begins with `start`, `end`, `fork`, `join`, `if`, `merge` or `pass` is what it says,
//!   and any other is a service task whose queue is that name.

use std::collections::BTreeMap;

use indexmap::IndexMap;

#[derive(Default)]
struct Node<'a> {
    options: Vec<(&'a str, &'a str)>,
    default_flow: Option<String>,
}

#[derive(Default)]
struct Scope<'a> {
    nodes: IndexMap<&'a str, Node<'a>>,
    flows: String,
}

#[derive(Default)]
struct Sketch<'a> {
    scopes: BTreeMap<&'a str, Scope<'a>>,
    flows: usize,
}

pub fn bpmn(process: &str, text: &str) -> String {
    let mut sketch = Sketch::default();
    for statement in text.split([';', '\n']).map(str::trim) {
        match statement.split_once(": ") {
            Some((id, options)) if !id.contains(' ') => {
                let options = options.split(" | ").map(first_word);
                sketch.node(id).options.extend(options);
            }
            _ if statement.is_empty() => {}
            _ => sketch.chain(statement),
        }
    }
    let mut shared = String::new();
    let contents = sketch.contents("", &mut shared);
    format!(
        r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:z="http://camunda.org/schema/zeebe/1.0">
        {shared}<process id="{process}" isExecutable="true">{contents}</process></definitions>"#
    )
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}

fn scope_and_name(id: &str) -> (&str, &str) {
    id.rsplit_once('.').unwrap_or(("", id))
}

fn escape(text: &str) -> String {
    text.replace('<', "&lt;").replace('"', "&quot;")
}

impl<'a> Sketch<'a> {
    fn scope_of(&mut self, id: &'a str) -> &mut Scope<'a> {
        self.scopes.entry(scope_and_name(id).0).or_default()
    }

    fn node(&mut self, id: &'a str) -> &mut Node<'a> {
        self.scope_of(id).nodes.entry(id).or_default()
    }

    fn chain(&mut self, statement: &'a str) {
        let stops: Vec<_> = statement.split("-> ").map(first_word).collect();
        self.node(stops[0].0);
        for pair in stops.windows(2) {
            let ((source, label), (target, _)) = (pair[0], pair[1]);
            self.flows += 1;
            let id = format!("flow{}", self.flows);
            let mut condition = String::new();
            match label.strip_prefix("-[").and_then(|l| l.strip_suffix(']')) {
                Some("else") => self.node(source).default_flow = Some(id.clone()),
                Some(feel) => {
                    condition = format!(
                        "<conditionExpression>={}</conditionExpression>",
                        escape(feel)
                    );
                }
                None => {}
            }
            self.node(target);
            self.scope_of(source).flows += &format!(
                r#"<sequenceFlow id="{id}" sourceRef="{source}" targetRef="{target}">{condition}</sequenceFlow>"#
            );
        }
    }

    fn contents(&self, scope: &str, shared: &mut String) -> String {
        let scope = &self.scopes[scope];
        let nodes = scope
            .nodes
            .iter()
            .map(|(id, node)| self.element(id, node, shared));
        nodes.collect::<String>() + &scope.flows
    }

    fn element(&self, id: &str, node: &Node, shared: &mut String) -> String {
        let name = scope_and_name(id).1;
        let by_name = [
            ("start", "startEvent"),
            ("end", "endEvent"),
            ("fork", "parallelGateway"),
            ("join", "parallelGateway"),
            ("if", "exclusiveGateway"),
            ("merge", "exclusiveGateway"),
            ("pass", "task"),
        ];
        let by_name = by_name.iter().find(|(prefix, _)| name.starts_with(prefix));
        let mut tag = by_name.map(|(_, tag)| *tag);
        let [
            mut attributes,
            mut body,
            mut mappings,
            mut headers,
            mut retries,
            mut properties,
        ] = [const { String::new() }; 6];
        let (mut queue, mut throws) = (name.to_owned(), false);
        if self.scopes.contains_key(id) {
            (tag, body) = (Some("subProcess"), self.contents(id, shared));
        }
        for &(option, value) in &node.options {
            let value = escape(value);
            let (first, rest) = first_word(&value);
            match option {
                "manual" => tag = Some("manualTask"),
                "send" => tag = Some("sendTask"),
                "nothing" => tag = Some("intermediateThrowEvent"),
                "throw" => {
                    tag = tag.or(Some("intermediateThrowEvent"));
                    (throws, body) = (true, "<messageEventDefinition/>".into());
                }
                "terminate" => body = "<terminateEventDefinition/>".into(),
                "error" if value.is_empty() => body = "<errorEventDefinition/>".into(),
                "error" => {
                    *shared += &format!(r#"<error id="{id}-error" errorCode="{value}"/>"#);
                    body = format!(r#"<errorEventDefinition errorRef="{id}-error"/>"#);
                }
                "timer" | "date" | "cycle" => {
                    let field = match option {
                        "timer" => "timeDuration",
                        "date" => "timeDate",
                        _ => "timeCycle",
                    };
                    tag = Some("intermediateCatchEvent");
                    body = format!(
                        "<timerEventDefinition><{field}>{value}</{field}></timerEventDefinition>"
                    );
                }
                "message" | "receive" => {
                    let key = match rest {
                        "" => String::new(),
                        key => format!(
                            r#"<extensionElements><z:subscription correlationKey="{key}"/></extensionElements>"#
                        ),
                    };
                    *shared +=
                        &format!(r#"<message id="{id}-message" name="{first}">{key}</message>"#);
                    let reference = format!(r#" messageRef="{id}-message""#);
                    if option == "receive" {
                        (tag, attributes) = (Some("receiveTask"), reference);
                    } else {
                        tag = tag.or(Some("intermediateCatchEvent"));
                        body = format!("<messageEventDefinition{reference}/>");
                    }
                }
                "on" | "beside" => {
                    tag = Some("boundaryEvent");
                    attributes = format!(
                        r#" attachedToRef="{value}" cancelActivity="{}""#,
                        option == "on"
                    );
                }
                "in" | "out" => {
                    mappings += &format!(r#"<z:{option}put target="{first}" source="{rest}"/>"#)
                }
                "header" => headers += &format!(r#"<z:header key="{first}" value="{rest}"/>"#),
                "then" | "repeats" => {
                    properties +=
                        &format!(r#"<z:property name="weirgate:{option}" value="{value}"/>"#)
                }
                "retries" => retries = format!(r#" retries="{value}""#),
                "type" => queue = value,
                _ => panic!("{id} has the unknown option {option}"),
            }
        }
        let tag = tag.unwrap_or("serviceTask");
        let mut extensions = String::new();
        if throws || matches!(tag, "serviceTask" | "sendTask") {
            extensions = format!(
                r#"<z:taskDefinition type="{queue}"{retries}/><z:taskHeaders>{headers}</z:taskHeaders>"#
            );
        }
        if !mappings.is_empty() {
            extensions += &format!("<z:ioMapping>{mappings}</z:ioMapping>");
        }
        if !properties.is_empty() {
            extensions += &format!("<z:properties>{properties}</z:properties>");
        }
        if let Some(flow) = &node.default_flow {
            attributes += &format!(r#" default="{flow}""#);
        }
        format!(
            r#"<{tag} id="{id}"{attributes}><extensionElements>{extensions}</extensionElements>{body}</{tag}>"#
        )
    }
}
