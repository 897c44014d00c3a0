//! Timers and messages whose delivery the database gets in the way of.

use std::sync::Arc;

use serde_json::{Value, json};
use weirgate_engine::data::Cell::Bytes;
use weirgate_engine::data::Row;
use weirgate_engine::hospital::Fault;
use weirgate_engine::{Command, Deployment, LeaseOrder, Target};
use weirgate_store::{Namespace, Search};

use crate::faulty::Faulty;
use crate::node::Node;
use crate::support::Place;

/// The timer makes a value that the database refuses if `first` is `poi`.
const MODEL: &str = r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:z="http://camunda.org/schema/zeebe/1.0">
  <message id="m" name="stop"><extensionElements><z:subscription correlationKey="k"/></extensionElements></message>
  <process id="p" isExecutable="true">
    <startEvent id="start"/>
    <serviceTask id="a"><extensionElements><z:taskDefinition type="a"/></extensionElements></serviceTask>
    <serviceTask id="b"><extensionElements><z:taskDefinition type="b"/></extensionElements></serviceTask>
    <boundaryEvent id="stop" attachedToRef="a"><messageEventDefinition messageRef="m"/></boundaryEvent>
    <boundaryEvent id="late" attachedToRef="a">
      <extensionElements><z:ioMapping><z:output source='=first + "son"' target="word"/></z:ioMapping></extensionElements>
      <timerEventDefinition><timeDuration>PT1S</timeDuration></timerEventDefinition>
    </boundaryEvent>
    <sequenceFlow id="f1" sourceRef="start" targetRef="a"/>
    <sequenceFlow id="f2" sourceRef="stop" targetRef="b"/>
    <sequenceFlow id="f3" sourceRef="late" targetRef="b"/>
  </process>
</definitions>"#;

async fn begin(node: &mut Node) {
    node.open(1, 0).await;
    let model = Arc::new(weirgate_model::read(MODEL.as_bytes()).unwrap().remove(0));
    let (file, xml) = ("p.bpmn".into(), MODEL.as_bytes().into());
    node.call(Command::Deploy(Deployment { file, xml, model }))
        .await
        .unwrap();
    let instance =
        serde_json::from_str(r#"{"process": "p", "variables": {"first": "poi"}}"#).unwrap();
    node.call(Command::Start {
        instance,
        definition: None,
    })
    .await
    .unwrap();
}

/// Retries the only fault, which is at `event`, and gives what the next task sees.
async fn retry(node: &mut Node, namespace: &Namespace, event: &str, edits: &str) -> Value {
    let faults = namespace
        .select::<Fault>(&Search::first(9, Fault::TABLE.everything()))
        .await
        .unwrap();
    let [fault] = &faults[..] else {
        panic!("{faults:?}")
    };
    assert_eq!(
        (
            &*fault.place.as_ref().unwrap().element,
            &*fault.failure.code
        ),
        (event, "DELIVERY_FAILED")
    );
    let (target, variables) = (
        Target::Fault(fault.id),
        serde_json::from_str(edits).unwrap(),
    );
    node.call(Command::Retry { target, variables })
        .await
        .unwrap();
    let order = LeaseOrder {
        queue: "b".into(),
        max: 1,
        length: None,
        worker: None,
        fetch: Vec::new(),
    };
    node.call(Command::Lease(order)).await.unwrap().deliveries()[0]
        .payload
        .parse()
        .unwrap()
}

#[tokio::test]
async fn a_timer_whose_rows_are_refused_becomes_a_fault_that_fires_it_later() {
    let place = Place::sqlite();
    let (store, mut namespace) = place.open().await;
    Faulty::wrap(&mut namespace);
    let mut node = Node::new(&store, &namespace, 1 << 20);
    begin(&mut node).await;
    node.engine.advance(1000);
    node.settle().await;
    for _ in 0..5 {
        if !node.is_open {
            node.open(1, 1000).await;
        }
        node.settle().await;
    }
    let seen = retry(&mut node, &namespace, "late", r#"{"first": "rea"}"#).await;
    assert_eq!(seen["word"], "reason");
}

#[tokio::test]
async fn a_message_that_meets_a_damaged_row_is_kept_by_a_fault() {
    let place = Place::sqlite();
    let (store, namespace) = place.open().await;
    begin(&mut Node::new(&store, &namespace, 1 << 20)).await;
    let database = &namespace.database;
    let sound = database.query("SELECT body FROM @jobs", &[]).await.unwrap();
    let reopen_with = async |body: &[u8]| {
        database
            .query("UPDATE @jobs SET body = $1", &[Bytes(body)])
            .await
            .unwrap();
        let mut node = Node::new(&store, &namespace, 1 << 20);
        node.open(1, 0).await;
        node
    };
    let message = r#"{"name": "stop", "key": "k", "ttl": "0s", "variables": {"n": 7}}"#;
    let publish = Command::Publish(serde_json::from_str(message).unwrap());
    reopen_with(b"\x01junk").await.call(publish).await.unwrap();
    let weirgate_store::Value::Bytes(sound) = &sound[0][0] else {
        panic!("a body is bytes")
    };
    let mut node = reopen_with(sound).await;
    assert_eq!(
        retry(&mut node, &namespace, "stop", "{}").await,
        json!({"first": "poi", "n": 7})
    );
}
