//! Runs in which users write records, and subscriptions must act on each match once, in the order of the log.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};
use weirgate_api::{DefinitionKind, NewPause, RecordChange};
use weirgate_engine::Command;
use weirgate_engine::data::{Blob, Content};
use weirgate_engine::holds::Reach;
use weirgate_engine::hospital::Fault;
use weirgate_engine::log::{Event, Log, Subject};
use weirgate_engine::queue::Job;
use weirgate_engine::records::Record;
use weirgate_engine::subscriptions::Cursor;
use weirgate_store::Namespace;

use super::audit::{all, with_history};
use super::operator::define;
use super::{STEPS, World, seeds};
use crate::support::Place;

const NAMES: [&str; 5] = ["each", "red", "large", "echo", "late"];

/// `large` publishes the events that `echo` hears. The others fill queues of their own name.
fn subscription(name: &str, rng: &mut Rng) -> Command {
    let mut fields = match name {
        "red" => json!({"records": "item", "when": r#"after.colour = "red" and after.n != null"#}),
        "large" => json!({"records": "item", "on": ["update"], "when": "after.n > 5"}),
        "echo" => json!({"events": "ec*"}),
        _ => json!({"records": "item"}),
    };
    let verb = if name == "large" {
        ("publish", "echo")
    } else {
        ("enqueue", name)
    };
    fields["action"] = json!({verb.0: verb.1, "payload": "{{number(event.position)}}"});
    fields["from"] = "beginning".into();
    if rng.bool() {
        fields["rate"] = format!("{}/2s", rng.u8(1..20)).into();
        fields["batch"] = rng.bool().then(|| rng.u8(1..5)).into();
    }
    define(DefinitionKind::Subscription, name, fields)
}

fn depth(queue: &str, max_depth: Option<u16>) -> Command {
    define(
        DefinitionKind::Queue,
        queue,
        json!({"max_depth": max_depth}),
    )
}

pub fn act(rng: &mut Rng) -> Command {
    let name = rng.choice(NAMES).unwrap();
    let reach = if rng.u8(..4) == 0 {
        Reach::Namespace
    } else {
        Reach::Subscription(name.into())
    };
    let mut write = json!({"class": "item", "id": rng.u8(..12).to_string()});
    let n = if rng.u8(..10) == 0 {
        json!("no number")
    } else {
        json!(rng.u8(..10))
    };
    match rng.u8(..40) {
        0 => return subscription(name, rng),
        1 => {
            return Command::Pause {
                reach,
                pause: NewPause::default(),
            };
        }
        2..5 => {
            return Command::Resume {
                reach,
                reason: None,
            };
        }
        5 => return depth(name, rng.bool().then(|| rng.u16(1..300))),
        6..9 => write["delete"] = true.into(),
        9..20 => write["patch"] = json!({"n": n}),
        _ => {
            write["fields"] = json!({"n": n, "colour": rng.choice(["red", "blue"]), "text": "x".repeat(rng.usize(..3) * 1200)})
        }
    }
    Command::Write(serde_json::from_str(&write.to_string()).unwrap())
}

pub async fn check(namespace: &Namespace) {
    let log = namespace.get::<Log>(0).await.unwrap().unwrap_or_default();
    let (events, blobs) = (all::<Event>(namespace).await, all::<Blob>(namespace).await);
    assert!(events.iter().map(|event| event.position).eq(1..=log.head));
    let read = |content: Option<&Content>| -> Value {
        content.map_or(Value::Null, |content| match content {
            Content::Inline(data) => data.0.parse().unwrap(),
            Content::Apart { blob, .. } => blobs
                [blobs.binary_search_by_key(blob, |blob| blob.id).unwrap()]
            .data
            .0
            .parse()
            .unwrap(),
        })
    };

    let (mut latest, mut matches, mut acted) = (
        BTreeMap::new(),
        BTreeMap::<_, Vec<_>>::new(),
        BTreeMap::<_, Vec<_>>::new(),
    );
    for event in &events {
        let mut matched = |name| matches.entry(name).or_default().push(event.position);
        let record = match &event.subject {
            Subject::Record(record) => record,
            Subject::Published(echo) => {
                acted
                    .entry("large".into())
                    .or_default()
                    .push(read(echo.data.as_ref()).as_i64().unwrap());
                matched("echo");
                continue;
            }
        };
        let after = read(record.after.as_ref());
        let before = latest
            .insert(&record.name, (event.position, after.clone()))
            .unwrap_or_default();
        assert_eq!((record.previous, read(record.before())), before);
        assert_ne!(before.1, after);
        matched("each");
        matched("late");
        if after["colour"] == "red" {
            matched("red");
        }
        if record.change() == RecordChange::Update && after["n"].is_string() {
            matched("failing");
        } else if record.change() == RecordChange::Update && after["n"].as_u64() > Some(5) {
            matched("large");
        }
    }
    for record in all::<Record>(namespace).await {
        assert_eq!(
            (record.latest, read(record.fields.as_ref())),
            latest[&record.name]
        );
    }

    for job in with_history::<Job>(namespace).await {
        acted
            .entry(job.queue.to_string())
            .or_default()
            .extend(read(job.payload.as_ref()).as_i64());
    }
    let faults = with_history::<Fault>(namespace).await.into_iter();
    let first_faults = faults
        .filter(|fault| fault.after.is_none())
        .filter_map(|fault| Some(fault.event?.1));
    let mut failed: Vec<_> = first_faults.collect();
    // A retry by hand fails on the same event again.
    failed.sort_unstable();
    failed.dedup();
    for cursor in all::<Cursor>(namespace).await {
        let read_so_far = |name: &str| {
            let positions = matches.get(name).into_iter().flatten().copied();
            Vec::from_iter(positions.filter(|position| *position <= cursor.watermark(&log)))
        };
        assert_eq!(
            acted.remove(&*cursor.name).unwrap_or_default(),
            read_so_far(&cursor.name),
            "{cursor:?}"
        );
        if &*cursor.name == "large" {
            assert_eq!(failed, read_so_far("failing"));
        }
    }
}

async fn run(place: Place, seed: u64) {
    println!("replay with WEIRGATE_SEEDS={seed}..{}", seed + 1);
    let mut world = World::new(&place, seed).await;
    world.is_about_log = true;
    for name in &NAMES[..4] {
        world
            .owner
            .call(subscription(name, &mut world.rng))
            .await
            .unwrap();
    }
    for _ in 0..STEPS {
        world.step().await;
    }

    world.take_over().await;
    world.wake_frozen().await;
    for name in NAMES {
        let resume = |reach| Command::Resume {
            reach,
            reason: None,
        };
        let resumes = [Reach::Namespace, Reach::Subscription(name.into())].map(resume);
        for command in [subscription(name, &mut world.rng), depth(name, None)]
            .into_iter()
            .chain(resumes)
        {
            world.owner.call(command).await.unwrap();
        }
    }
    for _ in 0..2000 {
        world.owner.settle().await;
        let cursors = all::<Cursor>(&world.namespace).await;
        if cursors.iter().all(|cursor| cursor.is_live) {
            let log = world.namespace.get::<Log>(0).await.unwrap().unwrap();
            assert!(log.head > 100 && log.dispatched == log.head, "{log:?}");
            return check(&world.namespace).await;
        }
        // A slow pace is lifted by and by.
        let name = &cursors.iter().find(|cursor| !cursor.is_live).unwrap().name;
        world
            .owner
            .call(subscription(name, &mut world.rng))
            .await
            .unwrap();
    }
    panic!("the subscriptions did not catch up");
}

#[tokio::test]
async fn on_sqlite_subscriptions_act_once_and_in_order() {
    for seed in seeds(0..4) {
        run(Place::sqlite(), seed).await;
    }
}

#[tokio::test]
async fn on_postgres_subscriptions_act_once_and_in_order() {
    for seed in seeds(4..5) {
        run(Place::postgres().await, seed).await;
    }
}
