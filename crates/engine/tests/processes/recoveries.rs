//! Bulk recovery of steps.

use weirgate_api::RecoveryState;
use weirgate_engine::data::Row;
use weirgate_engine::hospital::Fault;
use weirgate_engine::hospital::recovery::Recovery;

use crate::support::*;

fn recover(w: &mut World, fields: Value) -> weirgate_api::Recovery {
    let [faults, ..] = w.on_each(|engine| engine.rows::<Fault>(Fault::TABLE.everything()));
    let made = w.call(Command::Recover {
        new: serde_json::from_value(fields).unwrap(),
        faults: faults.iter().map(|fault| fault.id).collect(),
    });
    let id = made.ids()[0].0;
    let [view, ..] = w.on_each(|engine| engine.row::<Recovery>(id).unwrap().view());
    view
}

#[test]
fn steps_that_fail_again_at_once_are_counted_and_pause_their_recovery() {
    let mut w = World::with("start -> a; a: type =x");
    w.batch((0..30).map(|_| start(instance("p", json!({})))));
    let view = recover(&mut w, json!({"all": true, "rate": "25/1m", "batch": 25}));
    assert_eq!(
        (view.state, view.done, view.failed_again),
        (RecoveryState::Paused, 25, 25)
    );
}

#[test]
fn aborting_one_fault_of_an_instance_resolves_its_others() {
    let (mut w, _) = World::running("start -> a; start -> b; a: type =x; b: type =x", json!({}));
    let view = recover(&mut w, json!({"all": true, "action": "abort"}));
    assert_eq!(
        (view.state, view.done, view.skipped),
        (RecoveryState::Finished, 1, 1)
    );
}
