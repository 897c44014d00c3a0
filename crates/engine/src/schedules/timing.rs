//! When a schedule's slots are.

use jiff::tz::TimeZone;
use minicbor::{Decode, Encode};
use weirgate_api::{Duration, ScheduleDefinition};
use weirgate_model::calendar::{instant, zone};
use weirgate_model::{Slots, Timer, TimerKind};

use crate::data::Text;
use crate::limits;
use crate::rejection::{Code, Rejection};

const MAX_TIMES: usize = 1000;
const MIN_INTERVAL: Duration = Duration::from_millis(10);

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub(super) enum Rule {
    #[n(0)]
    At(#[n(0)] Vec<i64>),
    #[n(1)]
    Every {
        #[n(0)]
        origin: i64,
        #[n(1)]
        interval: i64,
    },
    #[n(2)]
    Cron {
        #[n(0)]
        line: Text,
        #[n(1)]
        zone: Option<Text>,
    },
    /// Of a timer start event.
    #[n(3)]
    Cycle {
        #[n(0)]
        text: Text,
        #[n(1)]
        deployed: i64,
    },
    /// The slot that the last start-up gave it.
    #[n(4)]
    AfterStart(#[n(0)] Option<i64>),
}

impl Rule {
    fn slots(&self) -> Option<Slots> {
        match self {
            Self::At(times) => Some(Slots::At(times.clone())),
            Self::AfterStart(slot) => Some(Slots::At(Vec::from_iter(*slot))),
            Self::Every { origin, interval } => Slots::every(*origin, *interval),
            Self::Cron { line, zone: name } => {
                Slots::cron(line, name.as_deref().map_or(Ok(TimeZone::UTC), zone).ok()?).ok()
            }
            Self::Cycle { text, deployed } => {
                Timer::parse(TimerKind::Cycle, text).ok()?.slots(*deployed)
            }
        }
    }
}

/// The slots of a rule from `first` to `last`, both included.
#[derive(Debug, Clone, Encode, Decode)]
pub(super) struct Timing {
    #[n(0)]
    pub rule: Rule,
    #[n(1)]
    pub first: i64,
    #[n(2)]
    pub last: i64,
}

fn invalid(key: &str, cause: impl Into<String>) -> Rejection {
    Code::InvalidArgument.because(cause).within(key)
}

impl Timing {
    pub fn of(definition: &ScheduleDefinition) -> Result<Self, Rejection> {
        let given_zone = definition.zone.as_deref().map(zone).transpose();
        let given_zone = given_zone.map_err(|cause| invalid("zone", cause))?;
        let read = |key: &str, text: &String| {
            instant(text, given_zone.as_ref()).map_err(|cause| invalid(key, cause))
        };
        let [from, to] = [("from", &definition.from), ("to", &definition.to)]
            .map(|(key, text)| text.as_ref().map(|text| read(key, text)).transpose());
        let (from, to) = (from?, to?);
        if from.zip(to).is_some_and(|(from, to)| to <= from) {
            return Err(invalid("to", "the end must come after the start, from"));
        }
        let rule = match (&definition.cron, definition.every, &definition.at) {
            (None, None, None) if definition.after_start.is_some() => {
                limits::duration("after_start", definition.after_start)?;
                Rule::AfterStart(None)
            }
            _ if definition.after_start.is_some() => {
                return Err(invalid(
                    "after_start",
                    "it stands in place of cron, every and at; define two schedules",
                ));
            }
            (Some(line), None, None) => {
                limits::name("cron", line)?;
                Slots::cron(line, TimeZone::UTC).map_err(|cause| {
                    invalid("cron", format!("{line:?} is not a cron line: {cause}; write minute, hour, day, month and weekday, like \"30 2 * * MON-FRI\""))
                })?;
                Rule::Cron {
                    line: line.trim().into(),
                    zone: definition.zone.as_deref().map(Text::from),
                }
            }
            (None, Some(every), None) if every < MIN_INTERVAL => {
                return Err(invalid("every", format!("the least is {MIN_INTERVAL}")));
            }
            (None, Some(every), None) => {
                limits::duration("every", Some(every))?;
                Rule::Every {
                    origin: from.unwrap_or(0),
                    interval: every.millis(),
                }
            }
            (None, None, Some(at)) if !(1..=MAX_TIMES).contains(&at.as_slice().len()) => {
                return Err(invalid("at", format!("give 1 to {MAX_TIMES} times")));
            }
            (None, None, Some(at)) => {
                let times = at.as_slice().iter().map(|text| read("at", text));
                let mut times = times.collect::<Result<Vec<_>, _>>()?;
                times.sort();
                times.dedup();
                Rule::At(times)
            }
            _ => {
                return Err(Code::InvalidArgument
                    .because("give exactly one of cron, every and at, or after_start"));
            }
        };
        Ok(Self {
            rule,
            first: from.unwrap_or(0),
            last: to.map_or(i64::MAX, |to| to - 1),
        })
    }

    pub fn heap(&self) -> usize {
        match &self.rule {
            Rule::At(times) => size_of_val(&times[..]),
            _ => 128,
        }
    }
}

/// The slots of several timings that follow one another, each with its first and last time.
pub(super) struct Calendar(Vec<(Slots, i64, i64)>);

impl Calendar {
    pub fn of(timings: &[Timing]) -> Self {
        let read = |Timing { rule, first, last }: &Timing| {
            let slots = rule.slots().expect("a stored rule was checked");
            (slots, *first, *last)
        };
        Self(timings.iter().map(read).collect())
    }

    pub fn after(&self, time: i64) -> Option<i64> {
        self.0.iter().find_map(|(slots, first, last)| {
            slots.after(time.max(first - 1)).filter(|slot| slot <= last)
        })
    }

    /// As [`Slots::count`].
    pub fn count(&self, time: i64, end: i64) -> Option<(u64, i64)> {
        self.0
            .iter()
            .find_map(|(slots, first, last)| slots.count(time.max(first - 1), end.min(*last)))
    }
}
