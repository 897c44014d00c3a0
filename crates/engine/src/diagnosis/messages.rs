//! Why a message and a wait have not met: the near misses on each side.

use std::sync::Arc;

use weirgate_api::{Cause, Why};

use super::wording::{about, cause, time, word};
use crate::data::{Cached, Claim, Packed};
use crate::process::{Stray, Subscription};
use crate::rejection::Handled;
use crate::tx::Tx;

/// How many other keys are compared, and how many of them are named.
const COMPARED: usize = 128;
const NAMED: usize = 3;

pub(super) fn explain_id(tx: &mut Tx, id: i64, why: &mut Why) -> Handled {
    if let Some(stray) = tx.get::<Stray>(id)? {
        why.subjects.push(format!("message {id} (not correlated)"));
        why.reasons.extend(uncorrelated(tx, &stray)?);
    }
    Ok(())
}

pub(super) fn explain_name(tx: &mut Tx, name: &str, why: &mut Why) -> Handled {
    let mut strays = strays_near(tx, name, "")?;
    strays.sort_by_key(|stray| -stray.id);
    let is_awaited = tx
        .first::<Subscription>(Packed::new().text(name).span())?
        .is_some();
    if is_awaited || !strays.is_empty() {
        why.subjects.push(format!("message {}", word(name)));
    }
    tx.each(strays.iter().take(NAMED), |tx, stray| {
        uncorrelated(tx, stray).map(|causes| why.reasons.extend(causes))
    })
}

/// For a step that waits.
pub(super) fn awaited(tx: &mut Tx, element: &str, name: &str, key: &str) -> Handled<Vec<Cause>> {
    let send = || publish(name, key);
    let mut causes = vec![cause(
        "message",
        format!(
            "{element} waits for message {} with key {key:?}",
            word(name)
        ),
        send(),
        None,
    )];
    for stray in nearest(strays_near(tx, name, key)?, key, |stray| &stray.key) {
        let (code, detail) = match *stray.key == *key {
            true => (
                "message_expired",
                format!(
                    "message {} had that key, but expired at {}, before the wait opened",
                    stray.id,
                    time(stray.expires)
                ),
            ),
            false => (
                "other_key",
                format!(
                    "message {} has that name and reached no instance, but its key is {:?}",
                    stray.id, stray.key
                ),
            ),
        };
        causes.push(cause(code, detail, send(), None));
    }
    Ok(causes)
}

fn uncorrelated(tx: &mut Tx, stray: &Stray) -> Handled<Vec<Cause>> {
    let Stray {
        id,
        name,
        key,
        expires,
        ..
    } = stray;
    let fate = if *expires > tx.now() {
        "it is kept until"
    } else {
        "it expired at"
    };
    let detail = format!(
        "no instance has waited for message {} with key {key:?}; {fate} {}",
        word(name),
        time(*expires)
    );
    let mut causes = vec![cause("uncorrelated", detail, publish(name, "KEY"), None)];
    let waits = around::<Subscription>(tx, Packed::new().text(name), key)?;
    for wait in nearest(waits, key, |wait| &wait.key) {
        let instance = wait.step.instance();
        let (code, detail) = match wait.key == *key {
            true => (
                "message_expired",
                format!(
                    "instance {instance} waits for it now, but began to wait after it had expired"
                ),
            ),
            false => (
                "other_key",
                format!(
                    "instance {instance} waits for that name, but with the key {:?}",
                    wait.key
                ),
            ),
        };
        causes.push(cause(code, detail, publish(name, &wait.key), None));
    }
    Ok(about(&format!("message {id}"), causes))
}

fn publish(name: &str, key: &str) -> String {
    format!("message {} --key={}", word(name), word(key))
}

/// The newest stray of each of some keys.
fn strays_near(tx: &mut Tx, name: &str, key: &str) -> Handled<Vec<Arc<Stray>>> {
    let claims = around::<Claim>(tx, Claim::strays(name), key)?;
    let strays: Vec<_> = claims
        .iter()
        .map(|claim| tx.require::<Stray>(claim.holder))
        .collect();
    strays.into_iter().collect()
}

/// Some rows under `prefix`: the first ones, those that begin much like `key`, and those from `key` on.
fn around<R: Cached>(tx: &mut Tx, prefix: Packed, key: &str) -> Handled<Vec<Arc<R>>> {
    let mut found = Vec::new();
    let stem = crate::limits::cut(key, key.len().saturating_sub(1));
    tx.each(["", stem, key], |tx, from| {
        let limit = found.len() + COMPARED;
        tx.scan::<R>(
            prefix.clone().span().starting_at(prefix.clone().text(from)),
            |row| {
                found.push(row.clone());
                found.len() < limit
            },
        )
    })?;
    found.sort_by_cached_key(|row| row.key());
    found.dedup_by_key(|row| row.key());
    Ok(found)
}

fn nearest<R>(mut rows: Vec<Arc<R>>, key: &str, key_of: fn(&R) -> &str) -> Vec<Arc<R>> {
    let plain = |key: &str| crate::limits::cut(key.trim(), 64).to_lowercase();
    rows.sort_by_cached_key(|row| {
        (
            key_of(row) != key,
            strsim::osa_distance(&plain(key), &plain(key_of(row))),
        )
    });
    rows.truncate(NAMED);
    rows
}
