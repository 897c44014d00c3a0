//! How subscriptions are doing, and why one lags.

use serde::{Deserialize, Serialize};
use weirgate_api::{
    Cause, Duration, Lag, LagTrend, Page, Subscription, SubscriptionDefinition, SubscriptionFilter,
    SubscriptionRun, Time, Why,
};

use super::wording::{about, cause, length, of_hold, time, word};
use crate::data::Row;
use crate::holds::{self, Reach};
use crate::records::LinkType;
use crate::rejection::Handled;
use crate::subscriptions::{Cursor, Lack, Rule, lag};
use crate::tx::Tx;

/// Criteria that take more steps than this on average keep a subscription from reading at full speed.
const COSTLY_STEPS: u64 = 2000;
/// A slice ends after so many subscriptions, or steps of evaluation for their forecasts.
const SLICE_ROWS: usize = 250;
const SLICE_STEPS: u64 = 200_000;
/// A remedy asks for so much more than what arrives, so that the backlog shrinks.
const HEADROOM: f64 = 1.25;
/// A live subscription that is so far behind waits for more than a batch.
const SLOW_DISPATCH_MS: i64 = 1000;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Survey {
    /// The first name to look at.
    pub from: String,
    /// So many are looked at, at most.
    pub limit: usize,
    pub filter: SubscriptionFilter,
}

impl Survey {
    pub(super) fn slice(&self, tx: &mut Tx) -> Handled<Page<Subscription>> {
        let (mut cursors, most) = (Vec::new(), self.limit.min(SLICE_ROWS));
        let span = Cursor::TABLE.everything().starting_at(&*self.from);
        tx.scan::<Cursor>(span, |cursor| {
            cursors.push(cursor.clone());
            cursors.len() <= most
        })?;
        let (mut items, mut next, mut steps) = (Vec::new(), None, 0);
        tx.each(cursors.iter().enumerate(), |tx, (nth, cursor)| {
            if nth == most || steps > SLICE_STEPS {
                next.get_or_insert_with(|| cursor.name.to_string());
            } else if self.picks(tx, cursor)? {
                items.push(view(tx, cursor, &mut steps)?);
            }
            Ok(())
        })?;
        Ok(Page { items, next })
    }

    fn picks(&self, tx: &mut Tx, cursor: &Cursor) -> Handled<bool> {
        let filter = &self.filter;
        if !cursor
            .name
            .contains(filter.name.as_deref().unwrap_or_default())
        {
            return Ok(false);
        }
        let lag = lag::behind(tx, cursor)?;
        Ok(Some(lag.time) >= filter.min_lag && Some(lag.events) >= filter.min_behind)
    }
}

pub(super) fn explain(tx: &mut Tx, name: &str, why: &mut Why) -> Handled {
    let Some(cursor) = tx.get::<Cursor>(name)? else {
        return Ok(());
    };
    let Subscription { lag, reasons, .. } = view(tx, &cursor, &mut 0)?;
    let standing = match lag.events {
        0 => "caught up".into(),
        events => format!("{events} events and {} behind", length(lag.time.millis())),
    };
    why.reasons.extend(reasons);
    if !cursor.is_live {
        why.reasons
            .extend(super::pins::overdue_at(tx, name, cursor.mark)?);
    }
    why.subjects
        .push(format!("subscription {} ({standing})", word(name)));
    Ok(())
}

fn view(tx: &mut Tx, cursor: &Cursor, steps: &mut u64) -> Handled<Subscription> {
    let (rule, lag) = (tx.require::<Rule>(&*cursor.name), lag::behind(tx, cursor));
    let (rule, mut lag, name) = (rule?, lag?, word(&cursor.name));
    let (parsed, mut causes) = (rule.parsed(), stops(tx, cursor, &rule)?);
    if let Some((round, every)) = cursor.round.as_ref().zip(parsed.definition.every) {
        let due = round.due(every.millis(), tx.now());
        lag.trend = match (due > tx.now(), causes.is_empty()) {
            (true, _) => LagTrend::CaughtUp,
            (false, true) => LagTrend::Reading,
            (false, false) => LagTrend::Stopped,
        };
        lag.catch_up = lag.catch_up.filter(|_| due > tx.now());
        if causes.is_empty() {
            causes.extend(of_round(tx, cursor, due));
        }
    } else if causes.is_empty() {
        let forecast = lag::forecast(tx, cursor, &rule, lag)?;
        (lag, *steps) = (forecast.lag, *steps + forecast.steps);
        let outrun = forecast.outrun_for;
        causes.extend(outrun.map(|seen| outrun_by(&name, &parsed.definition, &lag, seen)));
        causes.extend(slowness(tx, cursor, &lag).filter(|_| outrun.is_none()));
    } else if lag.events > 0 {
        lag.trend = LagTrend::Stopped;
    }
    if let Some(class) = &parsed.definition.records
        && lag.time.millis() >= SLOW_DISPATCH_MS
    {
        let reaches = |kind: &LinkType| {
            kind.last_large
                .as_ref()
                .is_some_and(|it| *it.class == **class)
        };
        causes.extend(super::links::troubles(tx, reaches)?);
    }
    let cost = parsed
        .criteria
        .as_ref()
        .and_then(|criteria| criteria.cost());
    if let Some(steps) = cost.filter(|steps| *steps > COSTLY_STEPS) {
        let detail = format!(
            "its criteria take {steps} steps for each event; join an equality such as after.team = \"db\" to them with `and`, or read fewer linked records"
        );
        let remedy = format!("subscriptions set {name} when=CRITERIA");
        causes.push(cause("costly_criteria", detail, remedy, None));
    }
    let run = cursor.last_run;
    Ok(Subscription {
        name: cursor.name.to_string(),
        settings: parsed.definition.clone(),
        enabled: cursor.is_enabled,
        lag,
        matches: cursor.matches,
        faults: cursor.faults,
        last_run: (run.matches > 0).then(|| SubscriptionRun {
            at: Time::from_millis(run.at),
            matches: run.matches,
        }),
        cost,
        reasons: about(&format!("subscription {name}"), causes),
    })
}

/// What keeps it from acting at all.
fn stops(tx: &mut Tx, cursor: &Cursor, rule: &Rule) -> Handled<Vec<Cause>> {
    let holds = holds::on(tx, &Reach::Subscription(cursor.name.clone()))?;
    let mut causes: Vec<_> = holds.iter().map(of_hold).collect();
    if !cursor.is_enabled {
        let detail = match cursor.round {
            Some(_) => "it is disabled, and makes no rounds",
            None => {
                "it is disabled; enable it with --replay to act on what came meanwhile, or with --skip"
            }
        };
        let remedy = format!("subscriptions enable {} --replay", word(&cursor.name));
        causes.push(cause("disabled", detail.into(), remedy, None));
    }
    causes.extend(rule.parsed().action.lack(tx)?.map(of_lack));
    Ok(causes)
}

fn slowness(tx: &Tx, cursor: &Cursor, lag: &Lag) -> Option<Cause> {
    let name = word(&cursor.name);
    if cursor.is_live {
        let detail =
            "events are appended faster than the namespace's subscriptions can be tried on them";
        return (lag.time.millis() >= SLOW_DISPATCH_MS).then(|| {
            cause(
                "dispatch_behind",
                detail.into(),
                "subscriptions list --all".into(),
                None,
            )
        });
    }
    let outlook = lag
        .catch_up
        .map(|left| format!("; it catches up in about {}", length(left.millis())));
    let outlook = outlook.unwrap_or_default();
    Some(match cursor.paced_until(tx.now()) {
        Some(until) => of_rate(&name, until, &outlook),
        None => {
            let detail = format!("it is reading a backlog of {} events{outlook}", lag.events);
            cause(
                "catching_up",
                detail,
                format!("subscriptions skip {name}"),
                None,
            )
        }
    })
}

fn of_rate(name: &str, until: i64, outlook: &str) -> Cause {
    let detail = format!("its rate lets it act again at {}{outlook}", time(until));
    let remedy = format!("subscriptions set {name} rate=default batch=default interval=default");
    cause("rate", detail, remedy, Some(until))
}

/// What a reminder waits for, if nothing stops it.
fn of_round(tx: &Tx, cursor: &Cursor, due: i64) -> Option<Cause> {
    let name = word(&cursor.name);
    if due <= tx.now() {
        return Some(of_rate(&name, cursor.paced_until(tx.now())?, ""));
    }
    let detail = format!("it is a reminder, whose next round begins at {}", time(due));
    let remedy = format!("subscriptions set {name} every=DURATION");
    Some(cause("not_due", detail, remedy, Some(due)))
}

fn outrun_by(name: &str, definition: &SubscriptionDefinition, lag: &Lag, seen: Duration) -> Cause {
    let rate = definition.limit().expect("only a rate is outrun");
    let arriving = lag.arrival_rate.unwrap_or_default() * rate.per.0.as_secs_f64();
    let enough = (arriving * HEADROOM).ceil() as u32;
    let setting = match definition.interval {
        Some(_) => format!("batch={enough}"),
        None => format!("rate={}", word(&format!("{enough}/{}", rate.per))),
    };
    let detail = format!(
        "it will never catch up: it may act on {} events every {per}, and about {} matches have arrived every {per} for the last {seen}",
        rate.count,
        (arriving * 10.0).round() / 10.0,
        per = rate.per
    );
    cause(
        "never_catches_up",
        detail,
        format!("subscriptions set {name} {setting}"),
        None,
    )
}

fn of_lack(lack: Lack) -> Cause {
    let missing = |kind, name: &str| {
        let detail = format!("there is no {kind} {}, so it waits", word(name));
        cause("no_target", detail, "apply FILE".into(), None)
    };
    match lack {
        Lack::Room { queue, max_depth } => {
            let queue = word(&queue);
            let detail = format!("queue {queue} is at its max_depth of {max_depth}");
            cause("max_depth", detail, format!("why {queue}"), None)
        }
        Lack::Process(name) => missing("process", &name),
        Lack::Channel(name) => missing("channel", &name),
    }
}
