//! What operators ask of a recovery: create, pause, resume, re-pace and cancel.

use serde::{Deserialize, Serialize};
use weirgate_api::{
    FaultCategory, FaultFilter, Id, Json, NewRecovery, RecoveryAction, RecoveryPace, RecoveryState,
    Time,
};

use super::{ACTIONS, Counts, Portion, Recovery, position_of};
use crate::data::{Claim, Data, Text};
use crate::definitions::Happening;
use crate::hospital::Actor;
use crate::limits::{self, Checked, MAX_DURATION_MS};
use crate::pace::Pace;
use crate::rejection::{Code, Handled, Rejection};
use crate::tx::Tx;

/// The most faults in one recovery.
pub const MAX_FAULTS: usize = 5_000_000;
/// The output is in the row that each slice rewrites.
const MAX_OUTPUT_BYTES: usize = 16 << 10;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Steering {
    Pause(Option<String>),
    Resume,
    Pace(RecoveryPace),
    Cancel(Option<String>),
}

impl Steering {
    pub(crate) fn check(&self) -> Checked {
        match self {
            Self::Pause(reason) | Self::Cancel(reason) => limits::key("reason", reason.as_deref()),
            Self::Resume => Ok(()),
            Self::Pace(pace) => Pace::check(pace),
        }
    }
}

/// The filter has had its saved search put in.
pub fn check(new: &NewRecovery) -> Checked {
    let refuse = |detail: &str| Err(Code::InvalidArgument.because(detail));
    if let Some(name) = &new.name {
        limits::name("the recovery's name", name)?;
        if name.parse::<Id>().is_ok() {
            return refuse("the recovery's name is a number, which would be taken for an id");
        }
    }
    limits::key("reason", new.reason.as_deref())?;
    limits::at_least_one("max", new.max)?;
    Pace::check(&new.pace())?;
    match &new.output {
        Some(_) if new.action != RecoveryAction::Skip => {
            return refuse("only a recovery that skips takes an output");
        }
        Some(output) if output.text().len() > MAX_OUTPUT_BYTES => {
            return Err(
                Code::TooLarge.because("the output of a recovery is over the limit of 16 KiB")
            );
        }
        _ => {}
    }
    if new
        .filter
        .category
        .is_some_and(|category| category != FaultCategory::NeedsRecovery)
    {
        return refuse("a recovery acts on open faults only; leave the filter's category out");
    }
    // The only category that is left narrows nothing.
    let narrowing = FaultFilter {
        category: None,
        ..new.filter.clone()
    };
    if narrowing == FaultFilter::default() && !new.all {
        return refuse(
            "the filter is empty, and so matches every open fault; narrow it, or ask for all",
        );
    }
    if new.at.zip(new.until).is_some_and(|(at, until)| until <= at) {
        return refuse("until is not later than at");
    }
    Ok(())
}

/// When it would begin, and when end at the latest.
pub fn period(new: &NewRecovery, now: i64) -> Result<(i64, Option<i64>), Rejection> {
    let start = new.at.map_or(now, Time::millis).max(now);
    let until = new.until.map(Time::millis);
    if until.is_some_and(|until| until <= now) {
        return Err(Code::InvalidArgument.because("until has passed already"));
    }
    if until.unwrap_or(start) - now > MAX_DURATION_MS {
        return Err(Code::InvalidArgument.because("at or until is over 100 years away"));
    }
    Ok((start, until))
}

/// `faults` is sorted. Gives the recovery's id.
pub(crate) fn create(tx: &mut Tx, new: &NewRecovery, faults: &[i64], by: &Text) -> Handled<i64> {
    let (id, now) = (tx.new_id(), tx.now());
    let (start, until) = period(new, now)?;
    let name = new.name.clone().unwrap_or_else(|| format!("recovery-{id}"));
    claim_name(tx, &name, id)?;
    let positions = (0..).step_by(Portion::ITEMS as usize);
    for (faults, position) in faults.chunks(Portion::ITEMS as usize).zip(positions) {
        tx.put(Portion::new(id, position, faults));
    }
    let filter = Json::of(&new.filter).expect("a filter is JSON");
    let details = [
        format!("{} faults", faults.len()),
        Json::of(new).expect("it is JSON").text().into(),
    ];
    let mut recovery = Recovery {
        id,
        name: name.as_str().into(),
        state: 0,
        note: None,
        action: position_of(&ACTIONS, new.action),
        creator: Actor {
            by: by.clone(),
            reason: new.reason.as_deref().map(Text::from),
        },
        created: now,
        start,
        until,
        ended: None,
        pace: Pace::new(new.pace(), start),
        total: faults.len() as u64,
        counts: Counts::default(),
        rounds: 0,
        round_left: 0,
        baseline: new.self_pause.unwrap_or(true).then(Counts::default),
        paused_itself: false,
        alarm: None,
        filter: Data(filter),
        output: new.output.clone().map(Data),
    };
    recovery.record(tx, by, "created", &details);
    set_going(&mut recovery, now);
    if faults.is_empty() {
        recovery.end(tx, RecoveryState::Finished, Happening::BY_TIME, None);
    }
    recovery.save(tx, now);
    Ok(id)
}

/// A name stands for the newest recovery that has it.
fn claim_name(tx: &mut Tx, name: &str, id: i64) -> Handled {
    let claim = Claim::recovery_name(name);
    if let Some(earlier) = Claim::holder(tx, &claim)?
        && tx.require::<Recovery>(earlier)?.ended.is_none()
    {
        let detail =
            format!("recovery {earlier} is named {name:?} and has not ended; pick another name");
        return Err(Code::AlreadyExists.because(detail).into());
    }
    Claim::take(tx, &claim, id);
    Ok(())
}

fn set_going(recovery: &mut Recovery, now: i64) {
    let state = match recovery.start > now {
        true => RecoveryState::Scheduled,
        false => RecoveryState::Running,
    };
    recovery.set_state(state, None);
}

pub(crate) fn steer(tx: &mut Tx, id: i64, steering: &Steering, by: &Text) -> Handled {
    let mut recovery = Recovery::copy(tx, id)?.ok_or_else(|| Rejection::no_such("recovery", id))?;
    if recovery.ended.is_some() {
        return Err(Code::WrongState
            .because(format!("recovery {id} has ended"))
            .into());
    }
    let (now, is_paused) = (tx.now(), recovery.state() == RecoveryState::Paused);
    let note = |done: &str, reason: &Option<String>| match reason {
        Some(reason) => format!("it was {done} by {by}: {reason}"),
        None => format!("it was {done} by {by}"),
    };
    match steering {
        Steering::Pause(_) if is_paused => return Ok(()),
        Steering::Resume if !is_paused => return Ok(()),
        Steering::Pause(reason) => {
            recovery.set_state(RecoveryState::Paused, Some(&note("paused", reason)));
            recovery.record(tx, by, "paused", reason.as_slice());
        }
        Steering::Resume => {
            set_going(&mut recovery, now);
            recovery.baseline = recovery.baseline.map(|_| recovery.counts);
            recovery.record(tx, by, "resumed", &[]);
        }
        Steering::Pace(pace) => {
            recovery.pace.change(*pace, now, recovery.start);
            recovery.round_left = 0;
            let details = Json::of(pace).expect("a pace is JSON").text().into();
            recovery.record(tx, by, "re-paced", &[details]);
        }
        Steering::Cancel(reason) => recovery.end(
            tx,
            RecoveryState::Cancelled,
            by,
            Some(&note("cancelled", reason)),
        ),
    }
    recovery.save(tx, now);
    Ok(())
}
