//! An operator who sets limits, pauses and blackouts at random.

use fastrand::Rng;
use serde_json::{Value, json};
use weirgate_api::{DefinitionKind, Time};
use weirgate_engine::Command;
use weirgate_engine::definitions::Source;
use weirgate_engine::holds::Reach;

use super::schedules;

/// `mail` keeps this capacity and its order by key, so that both can be checked at any moment.
pub const MAIL_CAPACITY: u64 = 6;

pub fn define(kind: DefinitionKind, name: &str, fields: Value) -> Command {
    Command::Define {
        name: name.into(),
        definition: kind.read(fields).unwrap(),
        source: Source::Live,
    }
}

fn reaches() -> [Reach; 5] {
    [
        Reach::Namespace,
        Reach::Schedule("all".into()),
        Reach::Process("parcel".into()),
        Reach::Queue("mail".into()),
        Reach::Queue("tasks".into()),
    ]
}

pub fn set_up() -> Vec<Command> {
    vec![
        define(
            DefinitionKind::Queue,
            "mail",
            json!({ "order": "key", "capacity": MAIL_CAPACITY }),
        ),
        define(
            DefinitionKind::Queue,
            "sms",
            json!({ "order": "key", "on_fault": "set_aside" }),
        ),
        define(DefinitionKind::Queue, "tasks", json!({})),
        define(
            DefinitionKind::Process,
            "parcel",
            json!({ "trace": "variables", "index": ["customer"] }),
        ),
        schedules::definition("all", false),
        schedules::definition("once", true),
    ]
}

pub fn act(rng: &mut Rng, now: i64) -> Command {
    let reach = rng.choice(reaches()).unwrap();
    match rng.u8(..9) {
        0 => {
            let length = rng.bool().then(|| format!("{}ms", rng.u32(1..10_000)));
            Command::Pause {
                reach,
                pause: serde_json::from_value(json!({ "for": length })).unwrap(),
            }
        }
        1..4 => Command::Resume {
            reach,
            reason: None,
        },
        4 => {
            let from = now + rng.i64(-5000..5000);
            let mut fields = json!({ "from": Time::from_millis(from), "to": Time::from_millis(from + rng.i64(1..8000)) });
            match reach {
                Reach::Queue(name) => fields["queues"] = json!([*name]),
                Reach::Process(name) => fields["processes"] = json!([*name]),
                Reach::Schedule(name) => fields["schedules"] = json!([*name]),
                _ => {}
            }
            define(DefinitionKind::Blackout, "night", fields)
        }
        8 => schedules::edit(rng),
        5 => Command::EndBlackout {
            name: "night".into(),
        },
        _ => {
            let limits = [
                ("capacity", json!(rng.u8(1..9))),
                ("max_depth", json!(rng.u8(1..30))),
                ("rate", json!(format!("{}/s", rng.u8(1..9)))),
            ];
            let changes = limits.into_iter().map(|(name, limit)| {
                (
                    name.into(),
                    if rng.u8(..3) == 0 { limit } else { Value::Null },
                )
            });
            let changes = changes.collect();
            Command::Amend {
                kind: DefinitionKind::Queue,
                name: rng.choice(["sms", "tasks"]).unwrap().into(),
                changes,
            }
        }
    }
}

/// Ends every pause, and the limits that were set at random.
pub fn lift_all() -> Vec<Command> {
    let resumes = reaches().map(|reach| Command::Resume {
        reach,
        reason: None,
    });
    resumes.into_iter().chain(set_up()).collect()
}
