//! Questions about the state of work. They change nothing, and wait for no commit.

mod alerts;
mod health;
mod instances;
mod jobs;
mod links;
mod messages;
mod pins;
mod queues;
mod recoveries;
mod schedules;
mod subscriptions;
mod upcoming;
pub mod wording;

use serde::{Deserialize, Serialize};
use weirgate_api::{self as api, Why};

pub use self::health::Health;
pub use self::recoveries::Route;
pub(crate) use self::recoveries::obstacles;
pub use self::subscriptions::Survey;
pub use self::upcoming::Outlook;
use crate::data::Text;
use crate::holds;
use crate::rejection::Handled;
use crate::tx::Tx;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Question {
    /// About whatever has this id or name.
    Why(String),
    /// Those of these queues that exist.
    Queues(Vec<Text>),
    /// So many queues, from this name on.
    QueuesFrom(String, usize),
    Pauses,
    Blackouts,
    LinkTypes,
    Health,
    /// So many schedules, from this name on.
    SchedulesFrom(String, usize),
    /// So many alerts, from this name on.
    AlertsFrom(String, usize),
    Upcoming(Outlook),
    /// What is in the way of a recovery.
    Obstacles(Route),
    /// One slice of the subscriptions.
    Subscriptions(Survey),
    /// One slice of the events to try.
    Trial(Box<api::NewTrial>),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Told {
    Why(Why),
    Queues(Vec<api::Queue>),
    Pauses(Vec<api::Pause>),
    Blackouts(Vec<api::Blackout>),
    LinkTypes(Vec<api::LinkType>),
    Health(Box<Health>),
    Schedules(Vec<api::Schedule>),
    Alerts(Vec<api::Alert>),
    Upcoming(Vec<api::Upcoming>),
    Causes(Vec<api::Cause>),
    Subscriptions(api::Page<api::Subscription>),
    Trial(api::Trial),
}

/// Each kind of question has one kind of answer, which these take out.
impl Told {
    pub fn why(self) -> Why {
        let Self::Why(why) = self else {
            unreachable!("{self:?}")
        };
        why
    }

    pub fn queues(self) -> Vec<api::Queue> {
        let Self::Queues(queues) = self else {
            unreachable!("{self:?}")
        };
        queues
    }

    pub fn health(self) -> Health {
        let Self::Health(health) = self else {
            unreachable!("{self:?}")
        };
        *health
    }

    pub fn schedules(self) -> Vec<api::Schedule> {
        let Self::Schedules(schedules) = self else {
            unreachable!("{self:?}")
        };
        schedules
    }

    pub fn alerts(self) -> Vec<api::Alert> {
        let Self::Alerts(alerts) = self else {
            unreachable!("{self:?}")
        };
        alerts
    }

    pub fn subscriptions(self) -> api::Page<api::Subscription> {
        let Self::Subscriptions(page) = self else {
            unreachable!("{self:?}")
        };
        page
    }

    pub fn trial(self) -> api::Trial {
        let Self::Trial(trial) = self else {
            unreachable!("{self:?}")
        };
        trial
    }

    pub fn upcoming(self) -> Vec<api::Upcoming> {
        let Self::Upcoming(items) = self else {
            unreachable!("{self:?}")
        };
        items
    }

    pub fn causes(self) -> Vec<api::Cause> {
        let Self::Causes(causes) = self else {
            unreachable!("{self:?}")
        };
        causes
    }

    pub fn link_types(self) -> Vec<api::LinkType> {
        let Self::LinkTypes(kinds) = self else {
            unreachable!("{self:?}")
        };
        kinds
    }

    pub fn pauses(self) -> Vec<api::Pause> {
        let Self::Pauses(pauses) = self else {
            unreachable!("{self:?}")
        };
        pauses
    }

    pub fn blackouts(self) -> Vec<api::Blackout> {
        let Self::Blackouts(blackouts) = self else {
            unreachable!("{self:?}")
        };
        blackouts
    }
}

pub(crate) fn answer(tx: &mut Tx, question: &Question) -> Handled<Told> {
    Ok(match question {
        Question::Why(what) => Told::Why(why(tx, what)?),
        Question::Queues(names) => Told::Queues(queues::named(tx, names)?),
        Question::QueuesFrom(name, limit) => Told::Queues(queues::from(tx, name, *limit)?),
        Question::Health => Told::Health(health::health(tx)?.into()),
        Question::SchedulesFrom(name, limit) => Told::Schedules(schedules::from(tx, name, *limit)?),
        Question::AlertsFrom(name, limit) => Told::Alerts(alerts::from(tx, name, *limit)?),
        Question::Upcoming(outlook) => Told::Upcoming(upcoming::list(tx, outlook)?),
        Question::Obstacles(route) => Told::Causes(recoveries::along(tx, route)?),
        Question::Subscriptions(survey) => Told::Subscriptions(survey.slice(tx)?),
        Question::Trial(asked) => Told::Trial(crate::subscriptions::try_slice(tx, asked)?),
        Question::LinkTypes => Told::LinkTypes(links::list(tx)?),
        Question::Pauses => Told::Pauses(holds::pauses(tx)?),
        Question::Blackouts => Told::Blackouts(holds::blackouts(tx)?),
    })
}

type ById = fn(&mut Tx, i64, &mut Why) -> Handled;
type ByName = fn(&mut Tx, &str, &mut Why) -> Handled;

/// Each of these adds to the answer if the id, or the name, is of its kind.
const BY_ID: &[ById] = &[
    jobs::explain,
    instances::explain,
    instances::explain_fault,
    messages::explain_id,
    recoveries::explain,
];
const BY_NAME: &[ByName] = &[
    queues::explain,
    instances::explain_process,
    schedules::explain,
    alerts::explain,
    subscriptions::explain,
    links::explain,
    messages::explain_name,
    recoveries::explain_name,
];

fn why(tx: &mut Tx, what: &str) -> Handled<Why> {
    let mut why = Why::default();
    if let Ok(api::Id(id)) = what.parse() {
        tx.each(BY_ID, |tx, explain| explain(tx, id, &mut why))?;
    }
    tx.each(BY_NAME, |tx, explain| explain(tx, what, &mut why))?;
    Ok(why)
}
