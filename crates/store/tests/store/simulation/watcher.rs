//! The server's watcher, with an alert and a standing rule. Its commands are lost and repeated like any others.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use weirgate_api::{DefinitionKind, Time};
use weirgate_engine::alerts::{Alert, Report, Sighting, View};
use weirgate_engine::definitions::Happening;
use weirgate_engine::hospital::Fault;
use weirgate_engine::queue::Job;
use weirgate_engine::{Command, Selection, Summons};
use weirgate_store::Namespace;

use super::operator::define;
use super::{BEGINNING, World, audit};

pub const QUEUE: &str = "channel:pager";
const RULE: &str = "sweep";

fn settings() -> Value {
    json!({ "faults": {}, "clear_after": "1s", "notify": ["pager"] })
}

pub fn set_up() -> [Command; 4] {
    let action = json!({ "recover": "plain", "max": 3, "rate": "2/s" });
    let rule =
        json!({ "every": "5s", "to": Time::from_millis(BEGINNING + 600_000), "action": action });
    [
        define(
            DefinitionKind::Channel,
            "pager",
            json!({ "webhook": "http://127.0.0.1/" }),
        ),
        define(
            DefinitionKind::Search,
            "plain",
            json!({ "faults": { "queue": "plain" } }),
        ),
        define(DefinitionKind::Alert, "alarm", settings()),
        define(DefinitionKind::Schedule, RULE, rule),
    ]
}

impl World {
    pub async fn watch(&mut self) {
        let seen = ["a", "b"].into_iter().filter(|_| self.rng.bool());
        let sighting = |about: &str| Sighting {
            about: about.into(),
            fires: true,
            ..Sighting::default()
        };
        let report = Report {
            alert: "alarm".into(),
            settings: serde_json::from_value(settings()).unwrap(),
            view: Ok(View {
                sightings: seen.map(sighting).collect(),
                remains: None,
            }),
        };
        let report = Command::Report(report.into());
        for command in selections(&self.namespace)
            .await
            .into_iter()
            .chain([report])
        {
            let (ticket, request) = self.users.command(command, 0);
            self.owner.engine.submit(ticket, request);
        }
    }
}

pub async fn selections(namespace: &Namespace) -> Vec<Command> {
    let mut commands = Vec::new();
    for summons in audit::all::<Summons>(namespace).await {
        let (new, faults) = (summons.recovery(), audit::all::<Fault>(namespace).await);
        let faults = faults
            .iter()
            .filter(|fault| fault.queue.as_deref() == Some("plain"));
        let faults = faults
            .take(new.max.unwrap() as usize)
            .map(|fault| fault.id)
            .collect();
        let Summons {
            schedule, sequence, ..
        } = summons;
        commands.push(Command::Select(
            Selection {
                schedule,
                sequence,
                found: Ok((new, faults)),
            }
            .into(),
        ));
    }
    commands
}

pub async fn check(namespace: &Namespace, jobs: &[Job]) {
    // Of each thing, the notifications take turns: firing, and over with the same episode.
    let mut firing = BTreeMap::new();
    for job in jobs.iter().filter(|job| *job.queue == *QUEUE) {
        let sent: Value = job
            .payload
            .as_ref()
            .unwrap()
            .inline()
            .unwrap()
            .parse()
            .unwrap();
        let [about, state, episode] =
            ["about", "state", "episode"].map(|key| sent["data"][key].as_str().unwrap().to_owned());
        match &*state {
            "firing" => assert_eq!(
                firing.insert(about, episode),
                None,
                "{sent} is one too many"
            ),
            _ => assert_eq!(firing.remove(&about), Some(episode), "{sent} ends nothing"),
        }
    }
    let stored = audit::all::<Alert>(namespace)
        .await
        .remove(0)
        .firing
        .into_iter();
    assert_eq!(
        firing,
        stored
            .map(|episode| (episode.about, episode.id.to_string()))
            .collect()
    );

    // The rule's recoveries follow one another, and never outnumber its slots.
    let (mut is_running, mut made) = (false, 0);
    for happening in audit::all::<Happening>(namespace).await {
        match &*happening.action {
            _ if *happening.name != format!("schedule:{RULE}") => {}
            "created" => {
                made += 1;
                assert!(
                    !is_running && made <= (happening.at - BEGINNING) / 5000,
                    "{happening:?}"
                );
                is_running = true;
            }
            "finished" | "cancelled" => is_running = false,
            _ => {}
        }
    }
}
