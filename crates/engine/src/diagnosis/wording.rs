//! Causes as people read them.

use std::borrow::Cow;

use weirgate_api::{Cause, Duration, Time};

use crate::holds::{Hold, Pause, Reach};
use crate::queue::{Bar, Queue};

/// `about` is filled in by [`about`], and `remedy` is what follows `weirgate`.
pub(super) fn cause(code: &str, detail: String, remedy: String, until: Option<i64>) -> Cause {
    let until = until.map(Time::from_millis);
    Cause {
        code: code.into(),
        about: String::new(),
        detail,
        remedy: format!("weirgate {remedy}"),
        until,
    }
}

/// Names what the causes are about, where they do not say it yet.
pub(super) fn about(subject: &str, mut causes: Vec<Cause>) -> Vec<Cause> {
    for cause in causes.iter_mut().filter(|cause| cause.about.is_empty()) {
        cause.about = subject.into();
    }
    causes
}

/// A user's text as one word of a shell command.
pub fn word(text: &str) -> Cow<'_, str> {
    shlex::Quoter::new()
        .allow_nul(true)
        .quote(text)
        .expect("every character is allowed")
}

pub(crate) fn time(millis: i64) -> String {
    format!("{:.0}", Time::from_millis(millis).0)
}

/// To the second, once it is that long.
pub fn length(millis: i64) -> Duration {
    Duration::of(if millis < 1000 {
        millis
    } else {
        millis - millis % 1000
    })
}

/// As `pause` and `resume` take it.
pub(super) fn reach(reach: &Reach) -> String {
    let scope = reach.scope().as_str();
    reach
        .name()
        .map_or(scope.into(), |name| format!("{scope} {}", word(name)))
}

pub(super) fn of_hold(hold: &Hold) -> Cause {
    match hold {
        Hold::Pause(Pause {
            reach,
            by,
            since,
            reason,
            until,
        }) => {
            let what = self::reach(reach);
            let end = until
                .map(|until| format!(" until {}", time(until)))
                .unwrap_or_default();
            let reason = reason
                .as_ref()
                .map(|reason| format!(": {reason}"))
                .unwrap_or_default();
            cause(
                "paused",
                format!("{what} was paused by {by} at {}{end}{reason}", time(*since)),
                format!("resume {what}"),
                *until,
            )
        }
        Hold::Blackout { name, until } => {
            let name = word(name);
            cause(
                "blackout",
                format!("blackout {name} is on; work resumes at {}", time(*until)),
                format!("blackouts end {name}"),
                Some(*until),
            )
        }
    }
}

pub(super) fn of_bar(bar: &Bar, queue: &Queue) -> Cause {
    let name = word(&queue.name);
    match bar {
        Bar::Hold(hold) => of_hold(hold),
        Bar::Capacity(capacity) => {
            let leased = queue.counts().leased;
            let detail = format!("queue {name} has a capacity of {capacity}, and {leased} leased");
            cause(
                "capacity",
                detail,
                format!("queues set {name} capacity={}", 2 * leased),
                None,
            )
        }
        Bar::Breaker(open) => {
            let probe = match (open.probe, bar.yields()) {
                (Some(job), _) => format!("job {job} is out as a probe"),
                (None, at) => format!("one job may go as a probe from {}", time(at.unwrap_or(0))),
            };
            let detail = format!(
                "the breaker of queue {name} is open since {}, and the latest failure was {}; {probe}",
                time(open.since.millis()),
                open.code
            );
            cause(
                "breaker",
                detail,
                format!("queues close-breaker {name}"),
                None,
            )
        }
        Bar::Rate(rate, opens) => {
            let detail = format!(
                "queue {name} has a rate of {rate}; the next job may go at {}",
                time(*opens)
            );
            let remedy = format!(
                "queues set {name} rate={}",
                word(&format!("{}/{}", rate.count.saturating_mul(2), rate.per))
            );
            cause("rate", detail, remedy, Some(*opens))
        }
    }
}
