//! Files, live edits and history.

use serde_json::{Value, json};
use weirgate_api::{AppliedItem, Change, DefinitionKind::Queue};
use weirgate_engine::data::Row;
use weirgate_engine::definitions::{Happening, Source};
use weirgate_engine::{Code, Command, Question, Rejection, Sandbox};

use crate::script::{QUEUE, enqueue, job, sandbox};

fn apply(sandbox: &mut Sandbox, fields: Value, overwrite: bool) -> Result<AppliedItem, Rejection> {
    let source = Source::File {
        name: "queues.toml".into(),
        overwrite,
    };
    Ok(sandbox
        .call(Command::Define {
            name: QUEUE.into(),
            definition: Queue.read(fields).unwrap(),
            source,
        })?
        .applied()
        .0)
}

fn edit(sandbox: &mut Sandbox, changes: Value) -> Result<(), Rejection> {
    sandbox
        .call(Command::Amend {
            kind: Queue,
            name: QUEUE.into(),
            changes: serde_json::from_value(changes).unwrap(),
        })
        .map(drop)
}

#[test]
fn a_file_does_not_undo_a_live_edit_unasked() {
    let mut sandbox = sandbox();
    apply(
        &mut sandbox,
        json!({ "capacity": 10, "attempts": 3 }),
        false,
    )
    .unwrap();
    edit(&mut sandbox, json!({ "capacity": 2 })).unwrap();

    let refusal = apply(
        &mut sandbox,
        json!({ "capacity": 10, "attempts": 4 }),
        false,
    )
    .unwrap_err();
    assert!(
        refusal.code == Code::LiveEdit && refusal.detail.contains("capacity: 2 -> 10"),
        "{refusal}"
    );
    assert!(!refusal.detail.contains("attempts"));
    let forced = apply(&mut sandbox, json!({ "capacity": 10, "attempts": 4 }), true).unwrap();
    assert_eq!((forced.differences.len(), forced.overwrites.len()), (2, 1));
}

#[test]
fn a_file_that_has_taken_up_a_live_edit_owns_it() {
    let mut sandbox = sandbox();
    assert_eq!(
        edit(&mut sandbox, json!({ "capacity": 2 }))
            .unwrap_err()
            .code,
        Code::NotFound
    );
    sandbox.call(enqueue(vec![job("a")])).unwrap();
    edit(&mut sandbox, json!({ "capacity": 2 })).unwrap();
    assert_eq!(
        apply(&mut sandbox, json!({}), false).unwrap_err().code,
        Code::LiveEdit
    );
    assert_eq!(
        apply(&mut sandbox, json!({ "capacity": 2, "attempts": 5 }), false)
            .unwrap()
            .change,
        Change::Unchanged
    );
    assert_eq!(
        apply(&mut sandbox, json!({}), false).unwrap().differences,
        ["capacity: 2 -> none"]
    );
}

#[test]
fn each_change_is_in_the_history_and_deleting_a_definition_keeps_the_jobs() {
    let mut sandbox = sandbox();
    apply(&mut sandbox, json!({ "rate": "5/m" }), false).unwrap();
    apply(&mut sandbox, json!({ "rate": "5/1m" }), false).unwrap();
    assert!(edit(&mut sandbox, json!({ "capacity": 0 })).is_err());
    edit(&mut sandbox, json!({ "rate": null, "capacity": 1 })).unwrap();
    sandbox.call(enqueue(vec![job("a")])).unwrap();
    sandbox
        .call(Command::Undefine {
            kind: Queue,
            name: QUEUE.into(),
        })
        .unwrap();

    let history = sandbox.rows::<Happening>(Happening::TABLE.everything());
    let history: Vec<_> = history
        .iter()
        .map(|entry| {
            format!(
                "{} {:?} {}",
                entry.action,
                entry.file,
                entry.details.join(", ")
            )
        })
        .collect();
    assert_eq!(
        history,
        [
            r#"created Some("queues.toml") rate: none -> 5/1m"#,
            "updated None capacity: none -> 1, rate: 5/1m -> none",
            "deleted None "
        ]
    );
    let queue = sandbox
        .ask(Question::Queues(vec![QUEUE.into()]))
        .queues()
        .remove(0);
    assert_eq!((queue.settings.capacity, queue.counts.waiting), (None, 1));
}
