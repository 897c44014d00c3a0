//! Versions, starting, awaiting, cancelling and traces.

use weirgate_api::{Change, JobState, NewInstance};
use weirgate_engine::process::{Event, Trace};
use weirgate_engine::queue::Job;
use weirgate_engine::{Mode, Request};

use crate::support::*;

const ONE_TASK: &str = "start -> pay -> end";

#[test]
fn only_a_changed_file_makes_a_version() {
    let mut w = World::new();
    for (sketch, change, version) in [
        (ONE_TASK, Change::Created, 1),
        (ONE_TASK, Change::Unchanged, 1),
        ("start -> end", Change::Updated, 2),
        (ONE_TASK, Change::Updated, 3),
    ] {
        let applied = w.deploy("p", sketch);
        assert_eq!((applied.change, applied.version), (change, Some(version)));
    }
    assert_eq!(w.deploy("other", ONE_TASK).version, Some(1));
}

#[test]
fn an_instance_keeps_its_version_and_a_new_one_takes_the_newest_or_the_named() {
    let (mut w, old) = World::running("start -> pay -> ship -> end", json!({}));
    w.deploy("p", "start -> bill -> end");
    let new = w.start(json!({}));
    let named = w
        .call(start(NewInstance {
            version: Some(1),
            ..instance("p", json!({}))
        }))
        .started();
    let by_key = Command::Start {
        instance: NewInstance::default(),
        definition: Some(named.definition),
    };
    let by_key = w.call(by_key).started();
    w.work("pay", json!({}));
    assert_eq!(
        [old, new, named.instance, by_key.instance].map(|id| w.at(id)),
        ["ship", "bill", "pay", "pay"]
    );
}

#[test]
fn what_does_not_exist_is_refused_by_name() {
    let mut w = World::with(ONE_TASK);
    let second = NewInstance {
        version: Some(2),
        ..instance("p", json!({}))
    };
    for (command, cause) in [
        (start(instance("q", json!({}))), "no process \"q\""),
        (start(second), "no version 2"),
        (cancel(99), "no instance 99"),
        (
            Command::AwaitEnd {
                instance: 99,
                fetch: vec![],
            },
            "no instance 99",
        ),
        (
            Command::Abort {
                target: Target::Fault(99),
                reason: None,
            },
            "no fault 99",
        ),
    ] {
        let refusal = w.refusal(command);
        assert!(
            refusal.code == Code::NotFound && refusal.detail.contains(cause),
            "{refusal:?}"
        );
    }
}

#[test]
fn a_task_brings_variables_headers_and_the_business_key() {
    let mut w = World::with("start -> pay -> end; pay: type =\"pay-\" + land | header mode =fast");
    let business_key = Some("order-7".to_owned());
    let new = NewInstance {
        business_key,
        ..instance("p", json!({"land": "nl"}))
    };
    let id = w.call(start(new)).started().instance;
    let delivery = w.lease("pay-nl").unwrap();
    assert_eq!(delivery.payload.text(), r#"{"land":"nl"}"#);
    assert_eq!(delivery.headers, [("mode".to_owned(), "=fast".to_owned())]);
    assert_eq!(
        delivery.job.task.as_ref().unwrap().business_key.as_deref(),
        Some("order-7")
    );
    w.call(finish(delivery.job.id, completion(Value::Null)));
    assert_eq!(w.state(id), Completed);
    assert_eq!(w.instance(id).business_key.as_deref(), Some("order-7"));
}

fn await_end(
    w: &mut World,
    instance: i64,
    fetch: &[&str],
    meanwhile: impl FnOnce(&mut World),
) -> Value {
    let fetch = fetch.iter().map(|name| name.to_string()).collect();
    let request = Request::one("ann".into(), Command::AwaitEnd { instance, fetch }).unwrap();
    let [ticket, ..] = w.on_each(|engine| {
        let ticket = engine.submit(request.clone().waiting(MINUTE).unwrap());
        assert!(engine.answer(ticket).is_none());
        ticket
    });
    meanwhile(w);
    let mut replies = w
        .agreed(|engine| engine.answer(ticket).expect("the wait is over"))
        .unwrap();
    json!(replies.remove(0).unwrap().instance())
}

#[test]
fn the_result_is_awaited_until_the_instance_ends_or_the_wait_does() {
    let (mut w, id) = World::running(ONE_TASK, json!({"a": 1}));
    assert_eq!(
        await_end(&mut w, id, &[], |w| w.advance(MINUTE)),
        json!(["active", null])
    );
    let result = await_end(&mut w, id, &["b", "unset"], |w| {
        drop(w.work("pay", json!({"b": 2})))
    });
    assert_eq!(result, json!(["completed", {"b": 2}]));
    let later = w.call(Command::AwaitEnd {
        instance: id,
        fetch: vec![],
    });
    assert_eq!(
        json!(later.instance()),
        json!(["completed", {"a": 1, "b": 2}])
    );

    let id = w.start(json!({"a": 1}));
    let result = await_end(&mut w, id, &[], |w| drop(w.call(cancel(id))));
    assert_eq!(result, json!(["cancelled", {"a": 1}]));
}

#[test]
fn cancelling_ends_every_kind_of_step() {
    let (mut w, id) = World::running(
        "start -> fork -> leased -> join; fork -> join; fork -> broken; fork -> delayed; fork -> sub; fork -> if -[x]-> end
         sub.start -> sub.fork -> sub.nap; sub.fork -> sub.mail; sub: in local =1
         sub.nap: timer PT1H; sub.mail: message mail k; late: timer PT2H | on sub",
        json!({}),
    );
    let leased = w.lease("leased").unwrap();
    w.answer("broken", failure(Some(0), 0, json!({"why": 1})));
    w.answer("delayed", failure(None, HOUR, json!({})));
    assert_eq!(
        w.at(id),
        "broken delayed if join leased sub sub.mail sub.nap"
    );
    w.call(Command::Cancel {
        instance: id,
        reason: Some("fraud".into()),
    });

    assert_eq!((w.state(id), w.size("steps")), (Cancelled, 0));
    let actor = w.instance(id).ending.unwrap().cancelled.unwrap();
    assert_eq!(
        (&*actor.by, actor.reason.as_deref()),
        ("ann", Some("fraud"))
    );
    assert!(
        w.finished::<Job>()
            .iter()
            .map(Job::state)
            .eq([JobState::Aborted; 3])
    );
    assert_eq!(
        w.refusal(finish(leased.job.id, completion(json!({})))).code,
        Code::JobNotFound
    );
    assert_eq!(w.refusal(cancel(id)).code, Code::WrongState);
    let change = Command::SetVariables {
        instance: id,
        variables: variables(json!({"a": 1})),
    };
    assert_eq!(w.refusal(change).code, Code::WrongState);
}

#[test]
fn a_refused_request_and_a_dry_run_start_nothing() {
    let mut w = World::with(ONE_TASK);
    let good = || start(instance("p", json!({"a": 1})));
    w.request(Mode::Atomic, [good(), cancel(99)]).unwrap_err();
    w.request(Mode::DryRun, [good()]).unwrap();
    assert_eq!(
        w.size("instances") + w.size("traces") + w.size("variables"),
        0
    );
    w.request(Mode::Each, [good(), cancel(99), good()]).unwrap();
    assert_eq!(w.size("instances"), 2);
}

#[test]
fn the_trace_tells_what_happened_and_when() {
    let (mut w, _) = World::running(
        "start -> pay -> ship; late -> end; late: timer PT1M | on ship",
        json!({}),
    );
    w.advance(SECOND);
    w.answer("pay", failure(Some(0), 0, json!({})));
    let fault = w.fault();
    w.retry(json!({}));
    w.work("pay", json!({}));
    w.advance(HOUR);
    let (traces, mut told) = (w.live::<Trace>(), Vec::new());
    for trace in &traces {
        let at = (trace.at - BEGINNING) / SECOND;
        told.extend(
            trace
                .entries
                .iter()
                .map(|entry| (at, &*entry.element, entry.event, entry.related)),
        );
    }
    let ship = w.finished::<Job>()[1].id;
    assert_eq!(
        told,
        [
            (0, "start", Event::Completed, None),
            (0, "pay", Event::Started, fault.job),
            (1, "pay", Event::Faulted, Some(fault.id)),
            (1, "pay", Event::Retried, Some(fault.id)),
            (1, "pay", Event::Completed, None),
            (1, "ship", Event::Started, Some(ship)),
            (61, "ship", Event::Interrupted, None),
            (61, "late", Event::Completed, None),
            (61, "end", Event::Completed, None),
        ]
    );
}
