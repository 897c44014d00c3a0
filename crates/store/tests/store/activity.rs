//! Charts from samples, on a virtual clock.

use serde_json::json;
use weirgate_api::{DefinitionKind, NewPause};
use weirgate_engine::activity::Subject;
use weirgate_engine::holds::Reach;
use weirgate_engine::hospital::Fault;
use weirgate_engine::{Command, Target};
use weirgate_store::{Namespace, Timeline};

use crate::simulation::audit::all;
use crate::simulation::operator::define;
use crate::suite::{abort, enqueue, owner};
use crate::support::Place;

const HOUR: i64 = 3_600_000;
const ZERO: i64 = 40_000 * HOUR;

/// Of each step: arrived, completed, faulted, backlog and open faults.
async fn chart(rows: &Namespace, subject: &Subject, within: i64, now: i64) -> Vec<[u64; 5]> {
    let line = Timeline::new(within, ZERO, ZERO + now);
    let activity = rows.activity(subject, &line).await.unwrap().unwrap();
    let points = activity.points.iter();
    points
        .map(|it| {
            [
                it.arrived,
                it.completed,
                it.faulted,
                it.backlog,
                it.open_faults,
            ]
        })
        .collect()
}

async fn samples(rows: &Namespace) -> usize {
    let keys = rows.database.query("SELECT key FROM @samples", &[]).await;
    keys.unwrap().len()
}

fn write(n: serde_json::Value) -> Command {
    let write = json!({"class": "item", "id": n.to_string(), "fields": {"n": n}});
    Command::Write(serde_json::from_str(&write.to_string()).unwrap())
}

async fn charts_show_each_step(place: Place) {
    let (store, rows) = place.open().await;
    let mut node = owner(&store, &rows).await;
    node.engine.advance(ZERO + 1000);
    let first = enqueue(&mut node, "mail", "1").await.unwrap();
    enqueue(&mut node, "mail", "2").await.unwrap();

    node.engine.advance(ZERO + 10_000);
    let rule = json!({"records": "item", "when": "after.n", "action": {"enqueue": "other"}});
    let subscribe = || define(DefinitionKind::Subscription, "watch", rule.clone());
    for command in [
        subscribe(),
        write(true.into()),
        write(false.into()),
        write(7.into()),
    ] {
        node.call(command).await.unwrap();
    }
    let (reach, pause) = (Reach::Subscription("watch".into()), NewPause::default());
    node.call(Command::Pause { reach, pause }).await.unwrap();

    // A step passes with no change, and the server restarts.
    let mut node = owner(&store, &rows).await;
    node.engine.advance(ZERO + 39_999);
    node.call(abort(first)).await.unwrap();
    node.call(write(8.into())).await.unwrap();
    node.engine.advance(ZERO + 40_000);
    node.call(write(9.into())).await.unwrap();
    let fault = all::<Fault>(&rows).await[0].id;
    let (target, reason) = (Target::Fault(fault), None);
    node.call(Command::Abort { target, reason }).await.unwrap();

    let (mail, watch) = (
        Subject::Queue("mail".into()),
        Subject::Subscription("watch".into()),
    );
    assert_eq!(
        chart(&rows, &mail, 60_000, 45_000).await,
        [
            [2, 0, 0, 2, 0],
            [0, 0, 0, 2, 0],
            [0, 0, 0, 2, 0],
            [0, 0, 0, 1, 0],
            [0, 0, 0, 1, 0]
        ]
    );
    assert_eq!(
        chart(&rows, &watch, 60_000, 45_000).await,
        [
            [0; 5],
            [3, 1, 1, 0, 1],
            [0, 0, 0, 0, 1],
            [1, 0, 0, 1, 1],
            [1, 0, 0, 2, 0]
        ]
    );
    assert_eq!(
        chart(&rows, &Subject::Namespace, HOUR, 45_000).await,
        [[3, 0, 1, 3, 1], [0, 0, 0, 2, 0]]
    );

    let written = samples(&rows).await;
    node.engine.advance(ZERO + 9 * HOUR);
    node.settle().await;
    assert_eq!(samples(&rows).await, written);
    rows.delete_old_samples(ZERO + 9 * HOUR).await.unwrap();
    assert!(samples(&rows).await < written);
    assert_eq!(
        chart(&rows, &mail, 720 * HOUR, 9 * HOUR).await,
        [[2, 0, 0, 1, 0], [0, 0, 0, 1, 0], [0, 0, 0, 1, 0]]
    );
    assert_eq!(
        chart(&rows, &mail, HOUR, 9 * HOUR).await,
        [[0, 0, 0, 1, 0]; 121]
    );
    rows.delete_old_samples(ZERO + 840 * HOUR).await.unwrap();
    assert_eq!(samples(&rows).await, 0);
}

#[tokio::test]
async fn charts_show_each_step_on_sqlite() {
    charts_show_each_step(Place::sqlite()).await;
}

#[tokio::test]
async fn charts_show_each_step_on_postgres() {
    charts_show_each_step(Place::postgres().await).await;
}
