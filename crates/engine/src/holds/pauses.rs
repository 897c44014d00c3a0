//! Pausing and resuming.

use minicbor::{Decode, Encode};
use weirgate_api::{self as api, NewPause, Time};

use super::{Holds, Reach};
use crate::data::{Key, Row, TableSpec, Text};
use crate::definitions::Happening;
use crate::limits;
use crate::process::Process;
use crate::queue::Queue;
use crate::rejection::{Code, Handled, Rejection};
use crate::schedules::Schedule;
use crate::subscriptions::Cursor;
use crate::tx::Tx;

const MAX_PAUSES: usize = 1000;

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Pause {
    #[n(0)]
    pub reach: Reach,
    #[n(1)]
    pub by: Text,
    #[n(2)]
    pub since: i64,
    #[n(3)]
    pub reason: Option<Text>,
    #[n(4)]
    pub until: Option<i64>,
}

impl Pause {
    pub fn new(reach: Reach, new: &NewPause, by: &Text, now: i64) -> Result<Self, Rejection> {
        limits::key("reason", new.reason.as_deref())?;
        limits::positive_duration("for", new.length)?;
        let until = match (new.until, new.length) {
            (Some(_), Some(_)) => {
                return Err(Code::InvalidArgument.because("give either until or for, not both"));
            }
            (Some(until), None) if until.0.as_millisecond() <= now => {
                return Err(Code::InvalidArgument
                    .because(format!("until is {}, which has passed", until.0)));
            }
            (Some(until), None) => Some(until.0.as_millisecond()),
            (None, length) => length.map(|length| now + length.millis()),
        };
        Ok(Self {
            reach,
            by: by.clone(),
            since: now,
            reason: new.reason.as_deref().map(Text::from),
            until,
        })
    }

    pub fn is_on(&self, now: i64) -> bool {
        self.until.is_none_or(|until| now < until)
    }

    pub fn view(&self) -> api::Pause {
        api::Pause {
            scope: self.reach.scope(),
            name: self.reach.name().map(Text::to_string),
            by: self.by.to_string(),
            since: Time::from_millis(self.since),
            reason: self.reason.as_ref().map(Text::to_string),
            until: self.until.map(Time::from_millis),
        }
    }
}

/// The catalog keeps the pause of everything in this form.
impl Row for Pause {
    const TABLE: &TableSpec = &TableSpec::by_id("pause");

    fn key(&self) -> Key {
        0.into()
    }
}

/// Pausing again replaces the pause.
pub(crate) fn pause(tx: &mut Tx, reach: &Reach, new: &NewPause, by: &Text) -> Handled {
    let pause = Pause::new(reach.clone(), new, by, tx.now())?;
    match reach {
        Reach::Queue(name) => drop(Queue::open(tx, name)?),
        _ => check_exists(tx, reach)?,
    }
    let mut holds = Holds::copy(tx)?;
    holds.pauses.retain(|other| other.reach != *reach);
    if holds.pauses.len() == MAX_PAUSES {
        let detail =
            format!("a namespace holds at most {MAX_PAUSES} pauses; pause the namespace instead");
        return Err(Code::TooLarge.because(detail).into());
    }
    let until = pause
        .until
        .map(|until| format!("until {}", Time::from_millis(until).0));
    record(
        tx,
        by,
        reach,
        "paused",
        &new.reason.iter().cloned().chain(until).collect::<Vec<_>>(),
    );
    holds.pauses.push(pause);
    holds.save(tx);
    Ok(())
}

/// Resuming what is not paused changes nothing.
pub(crate) fn resume(tx: &mut Tx, reach: &Reach, reason: &Option<String>, by: &Text) -> Handled {
    let mut holds = Holds::copy(tx)?;
    let Some(position) = holds.pauses.iter().position(|pause| pause.reach == *reach) else {
        return check_exists(tx, reach);
    };
    holds.pauses.remove(position);
    record(tx, by, reach, "resumed", reason.as_slice());
    holds.save(tx);
    Ok(())
}

pub(crate) fn pauses(tx: &mut Tx) -> Handled<Vec<api::Pause>> {
    let holds = Holds::copy(tx)?;
    let all = tx.pause_of_everything.iter().chain(&holds.pauses);
    Ok(all
        .filter(|pause| pause.is_on(tx.now()))
        .map(Pause::view)
        .collect())
}

/// Says whether there were any.
pub(super) fn drop_expired(tx: &mut Tx, holds: &mut Holds) -> bool {
    let now = tx.now();
    let expired: Vec<_> = holds
        .pauses
        .extract_if(.., |pause| !pause.is_on(now))
        .collect();
    for pause in &expired {
        record(
            tx,
            Happening::BY_TIME,
            &pause.reach,
            "resumed",
            &["its time was up".into()],
        );
    }
    !expired.is_empty()
}

fn check_exists(tx: &mut Tx, reach: &Reach) -> Handled {
    let exists = match reach {
        Reach::Everything | Reach::Namespace => true,
        Reach::Queue(name) => tx.get::<Queue>(&**name)?.is_some(),
        Reach::Process(name) => tx.get::<Process>(&**name)?.is_some(),
        Reach::Schedule(name) => Schedule::named(tx, name)?.is_some(),
        Reach::Subscription(name) => tx.get::<Cursor>(&**name)?.is_some(),
    };
    match reach.name() {
        Some(name) if !exists => {
            Err(Rejection::no_such(reach.scope().as_str(), format_args!("{name:?}")).into())
        }
        _ => Ok(()),
    }
}

fn record(tx: &mut Tx, by: &str, reach: &Reach, action: &str, details: &[String]) {
    let name = reach.name().cloned().unwrap_or_default();
    Happening::new(tx, by, reach.scope().as_str(), &name, action, details).record(tx);
}
