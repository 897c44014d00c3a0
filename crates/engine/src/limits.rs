//! The limits on what users send, and their checks.

use weirgate_api::{Duration, Json, Variables};

use crate::rejection::{Code, Rejection};

pub use weirgate_api::MAX_BATCH;
pub const MAX_PAYLOAD_BYTES: usize = 4 << 20;
pub const MAX_NESTING: usize = 200;
pub use weirgate_model::MAX_NAME_BYTES;
pub const MAX_KEY_BYTES: usize = 1024;
pub const MAX_IDEMPOTENCY_KEY_BYTES: usize = 200;
/// Longer error messages are cut, since refusing them would lose the failure.
pub const MAX_MESSAGE_BYTES: usize = 16 << 10;
pub const MAX_LEASE_JOBS: usize = 1000;
/// Bounds the payloads of one lease answer, and the variables that one task sees.
pub const MAX_ANSWER_BYTES: usize = 16 << 20;
pub const MAX_WAIT_MS: i64 = 5 * 60_000;
pub const MAX_DURATION_MS: i64 = 100 * 366 * 86_400_000;

pub type Checked = Result<(), Rejection>;

pub(crate) fn at_most(what: &str, size: usize, limit: usize, unit: &str) -> Checked {
    if size > limit {
        return Err(
            Code::TooLarge.because(format!("{what} has {size} {unit}; the limit is {limit}"))
        );
    }
    Ok(())
}

pub fn batch(length: usize) -> Checked {
    at_most("the batch", length, MAX_BATCH, "items")
}

pub fn name(what: &str, name: &str) -> Checked {
    at_most(what, name.len(), MAX_NAME_BYTES, "bytes")?;
    if name.is_empty() {
        return Err(Code::InvalidArgument.because(format!("{what} is empty")));
    }
    if name.contains(char::is_control) {
        return Err(
            Code::InvalidArgument.because(format!("{what} {name:?} holds a control character"))
        );
    }
    Ok(())
}

pub fn key(what: &str, key: Option<&str>) -> Checked {
    at_most(what, key.map_or(0, str::len), MAX_KEY_BYTES, "bytes")
}

pub fn idempotency_key(key: &str) -> Checked {
    at_most(
        "the idempotency key",
        key.len(),
        MAX_IDEMPOTENCY_KEY_BYTES,
        "bytes",
    )
}

pub fn duration(what: &str, duration: Option<Duration>) -> Checked {
    if duration.is_some_and(|duration| duration.millis() > MAX_DURATION_MS) {
        return Err(Code::InvalidArgument.because(format!("{what} is longer than 100 years")));
    }
    Ok(())
}

pub fn at_least_one(what: &str, value: Option<impl Into<u64>>) -> Checked {
    match value.map(Into::into) {
        Some(0) => Err(Code::InvalidArgument.because(format!("{what} must be at least 1"))),
        _ => Ok(()),
    }
}

pub fn wait(millis: i64) -> Checked {
    if millis > MAX_WAIT_MS {
        return Err(
            Code::InvalidArgument.because("wait is longer than 5m; ask again when it runs out")
        );
    }
    Ok(())
}

pub fn positive_duration(what: &str, value: Option<Duration>) -> Checked {
    if value.is_some_and(|value| value.millis() == 0) {
        return Err(Code::InvalidArgument.because(format!("{what} must be longer than 0")));
    }
    duration(what, value)
}

pub fn payload(what: &str, json: &Json) -> Checked {
    let text = json.text();
    at_most(what, text.len(), MAX_PAYLOAD_BYTES, "bytes")?;
    // Counting brackets is far quicker than following strings, and nearly always enough.
    if text
        .bytes()
        .filter(|byte| matches!(byte, b'[' | b'{'))
        .count()
        <= MAX_NESTING
    {
        return Ok(());
    }
    at_most(what, nesting(text), MAX_NESTING, "levels of nesting")
}

pub fn variables(variables: &Variables) -> Checked {
    at_most(
        "the set of variables",
        variables.0.len(),
        MAX_BATCH,
        "names",
    )?;
    let mut bytes = 0;
    for (variable, value) in &variables.0 {
        name("a variable's name", variable)?;
        payload("the value", value)
            .map_err(|rejection| rejection.within(format_args!("variable {variable:?}")))?;
        bytes += value.text().len();
    }
    at_most("the set of variables", bytes, MAX_PAYLOAD_BYTES, "bytes")
}

pub fn cut(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

fn nesting(json: &str) -> usize {
    let (mut depth, mut deepest, mut in_string) = (0, 0, false);
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => drop(bytes.next()),
            b'[' | b'{' if !in_string => {
                depth += 1;
                deepest = deepest.max(depth);
            }
            b']' | b'}' if !in_string => depth -= 1,
            _ => {}
        }
    }
    deepest
}
