//! What an operator does to a watermark.

use serde::{Deserialize, Serialize};
use weirgate_api::{Backlog, Enable, WatermarkMove};

use super::Cursor;
use crate::data::Text;
use crate::definitions::Happening;
use crate::limits::{self, Checked};
use crate::log::Log;
use crate::rejection::{Code, Handled, Rejection};
use crate::tx::Tx;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Control {
    Disable { reason: Option<String> },
    Enable(Enable),
    Skip(WatermarkMove),
    Rewind(WatermarkMove),
}

impl Control {
    fn reason(&self) -> Option<&str> {
        match self {
            Self::Disable { reason }
            | Self::Enable(Enable { reason, .. })
            | Self::Skip(WatermarkMove { reason, .. })
            | Self::Rewind(WatermarkMove { reason, .. }) => reason.as_deref(),
        }
    }

    pub(crate) fn check(&self) -> Checked {
        if let Self::Enable(Enable { backlog, to, .. }) = self
            && to.is_some()
            && *backlog != Some(Backlog::Skip)
        {
            return Err(Code::InvalidArgument.because("to goes with the backlog \"skip\" only"));
        }
        limits::key("reason", self.reason())
    }

    pub(crate) fn apply(&self, tx: &mut Tx, name: &str, by: &Text) -> Handled {
        let (cursor, log) = (Cursor::copy(tx, name), Log::of(tx));
        let mut cursor = cursor?.ok_or_else(|| no_such(name))?;
        let log = log?;
        let from = cursor.watermark(&log);
        let (action, to) = match self {
            Self::Disable { .. } if !cursor.is_enabled => return Ok(()),
            Self::Enable(_) if cursor.is_enabled => return Ok(()),
            Self::Disable { .. } => {
                cursor.is_enabled = false;
                ("disabled", from)
            }
            Self::Enable(enable) => {
                cursor.is_enabled = true;
                ("enabled", enabled_at(enable, from, &log)?)
            }
            Self::Skip(_) | Self::Rewind(_) if cursor.round.is_some() => {
                let detail = "it is a reminder, which reads no log and has no watermark to move";
                return Err(Code::WrongState.because(detail).into());
            }
            Self::Skip(step) => ("skipped", forward(destination(step, from, &log)?, from)?),
            Self::Rewind(step) => ("rewound", back(destination(step, from, &log)?, from)?),
        };
        let moved = format!("watermark: {from} -> {to}");
        let mut details = match to - from {
            0 => vec![format!(
                "watermark {from}, {} events behind",
                log.head - from
            )],
            events @ 1.. => vec![moved, format!("{events} events are passed over")],
            events => vec![moved, format!("{} events are read again", -events)],
        };
        details.extend(self.reason().map(String::from));
        Happening::new(tx, by, "subscription", name, action, &details).record(tx);
        cursor.read_afresh(tx, to)
    }
}

pub(super) fn no_such(name: &str) -> Rejection {
    Rejection::no_such("subscription", format_args!("{name:.255?}"))
}

fn enabled_at(enable: &Enable, from: i64, log: &Log) -> Result<i64, Rejection> {
    match (enable.backlog, enable.to) {
        (None, _) if from < log.head => Err(Code::WrongState.because(format!(
            "it is {} events behind; give the backlog \"replay\" to act on them, or \"skip\" to pass them over",
            log.head - from
        ))),
        (None | Some(Backlog::Replay), _) => Ok(from),
        (Some(Backlog::Skip), None) => Ok(log.head),
        (Some(Backlog::Skip), Some(to)) => forward(in_log(to, log)?, from),
    }
}

fn destination(step: &WatermarkMove, from: i64, log: &Log) -> Result<i64, Rejection> {
    match step.from {
        Some(seen) if seen > from.unsigned_abs() => Err(Code::WrongState.because(format!(
            "the watermark has gone back from {seen} to {from} since the preview; preview again"
        ))),
        _ => in_log(step.to, log),
    }
}

pub(super) fn in_log(position: u64, log: &Log) -> Result<i64, Rejection> {
    let Log { groomed, head, .. } = log;
    let known = i64::try_from(position).ok();
    known
        .filter(|it| (groomed..=head).contains(&it))
        .ok_or_else(|| {
            Code::InvalidArgument.because(format!(
                "position {position} is outside the log, which reaches from {groomed} to {head}"
            ))
        })
}

fn forward(to: i64, from: i64) -> Result<i64, Rejection> {
    let detail = || format!("the watermark is at {from}, past {to} already; rewind moves it back");
    (to >= from)
        .then_some(to)
        .ok_or_else(|| Code::WrongState.because(detail()))
}

fn back(to: i64, from: i64) -> Result<i64, Rejection> {
    let detail = || format!("the watermark is at {from}, before {to}; skip moves it forward");
    (to <= from)
        .then_some(to)
        .ok_or_else(|| Code::WrongState.because(detail()))
}
