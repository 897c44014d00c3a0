//! The fan-out of each type of link, and when it is a cause of lag.

use std::collections::BTreeMap;

use weirgate_api::{self as api, Cause, RecordName, Time, Why};

use super::wording::{about, cause, length, time, word};
use crate::data::{Row, Text};
use crate::records::{FanOut, LinkType, Ripple};
use crate::rejection::Handled;
use crate::tx::Tx;

const SEEN_RIPPLES: usize = 1000;
const BEHIND_MS: i64 = 5000;
/// For so long, a large fan-out is named.
const RECENT_MS: i64 = 3_600_000;

pub(super) fn list(tx: &mut Tx) -> Handled<Vec<api::LinkType>> {
    let ages = ages(tx)?;
    let shown = |it: &FanOut| api::FanOut {
        record: RecordName {
            class: it.record.class.to_string(),
            id: it.record.id.to_string(),
        },
        at: Time::from_millis(it.at),
        events: it.events,
    };
    let kinds = LinkType::all(tx)?.into_iter().map(|kind| api::LinkType {
        name: kind.name.to_string(),
        propagate: kind.propagates,
        updates: kind.updates,
        events: kind.events,
        largest: kind.largest.as_ref().map(shown),
        last_large: kind.last_large.as_ref().map(shown),
        pending: kind.pending,
        behind: ages.get(&kind.name).copied().map(length),
    });
    Ok(kinds.collect())
}

/// Of the oldest ripple of each type.
fn ages(tx: &mut Tx) -> Handled<BTreeMap<Text, i64>> {
    let (mut ages, mut seen, now) = (BTreeMap::new(), 0, tx.now());
    tx.scan::<Ripple>(Ripple::TABLE.everything(), |ripple| {
        ages.entry(ripple.kind.clone())
            .or_insert(now - ripple.update.at);
        seen += 1;
        seen < SEEN_RIPPLES
    })?;
    Ok(ages)
}

pub(super) fn explain(tx: &mut Tx, name: &str, why: &mut Why) -> Handled {
    if tx.get::<LinkType>(name)?.is_some() {
        why.reasons
            .extend(troubles(tx, |kind| &*kind.name == name)?);
        why.subjects.push(subject(name));
    }
    Ok(())
}

fn subject(name: &str) -> String {
    format!("link type {}", word(name))
}

/// Of the types that `picks` takes.
pub(super) fn troubles(tx: &mut Tx, picks: impl Fn(&LinkType) -> bool) -> Handled<Vec<Cause>> {
    let (mut kinds, mut causes) = (LinkType::all(tx)?, Vec::new());
    kinds.retain(|kind| kind.propagates && picks(kind));
    if kinds.is_empty() {
        return Ok(causes);
    }
    let ages = ages(tx)?;
    for kind in kinds {
        let (name, large) = (word(&kind.name), kind.last_large.as_ref());
        let behind = ages.get(&kind.name).filter(|age| **age >= BEHIND_MS);
        let behind = behind.map(|age| {
            let (age, pending) = (length(*age), kind.pending);
            let detail = format!(
                "the link type {name} is {age} behind, with the updates of {pending} records still to pass on"
            );
            ("fan_out_behind", detail)
        });
        let large = large.filter(|it| tx.now() - it.at < RECENT_MS).map(|it| {
            let detail = format!(
                "the link type {name} made {} events of one update of {} at {}; subscriptions to {} lag while they read them",
                it.events,
                it.record,
                time(it.at),
                word(&it.class)
            );
            ("fan_out", detail)
        });
        let found = behind.into_iter().chain(large);
        let found =
            found.map(|(code, detail)| cause(code, detail, format!("links show {name}"), None));
        causes.extend(about(&subject(&kind.name), found.collect()));
    }
    Ok(causes)
}
