//! Evaluates the values in a model. One that is not of the type needed fails its step.

use weirgate_api::Json;
use weirgate_feel::{Environment, Expression, Value};
use weirgate_model::{Attribute, Timer, TimerKind};

use super::{Path, variables};
use crate::data::Text;
use crate::hospital::{Failure, Kind};
use crate::limits::{self, cut};
use crate::rejection::{Handled, Stop};
use crate::tx::Tx;

fn failed(message: &str) -> Stop {
    Stop::Failed(Failure::new(Kind::Expression, "EXPRESSION_FAILED", message))
}

/// `convert` gives `None` for a value that is not `needed`.
fn evaluate<T>(
    tx: &mut Tx,
    step: &Path,
    (what, needed): (&str, &str),
    expression: &Expression,
    convert: impl FnOnce(&Value) -> Option<T>,
) -> Handled<T> {
    let mut values = Vec::new();
    tx.each(expression.names(), |tx, name| {
        variables::read(tx, step, name).map(|value| values.push(value))
    })?;
    let texts: Vec<_> = values
        .iter()
        .map(|value| value.as_ref().map(Json::text))
        .collect();
    let environment = Environment {
        now_ms: tx.now(),
        seed: tx.random.u64(..),
    };
    let cause = match expression.evaluate(&texts, environment) {
        Err(error) => format!("failed: {error}"),
        Ok(value) => match convert(&value) {
            Some(converted) => return Ok(converted),
            None if value.is_null() => format!("must give {needed}, but gave null"),
            None => format!(
                "must give {needed}, but gave {} ({})",
                cut(&value.to_json(), 100),
                value.type_name()
            ),
        },
    };
    let unset: Vec<_> = expression
        .names()
        .iter()
        .zip(&values)
        .filter(|(_, value)| value.is_none())
        .map(|(name, _)| &**name)
        .collect();
    let hint = if unset.is_empty() {
        String::new()
    } else {
        format!("; not set: {}", unset.join(", "))
    };
    Err(failed(&format!(
        "{what}, `{}`, {cause}{hint}",
        cut(expression.source().trim(), 500)
    )))
}

fn text(tx: &mut Tx, step: &Path, need: (&str, &str), attribute: &Attribute) -> Handled<Text> {
    match attribute {
        Attribute::Literal(text) => Ok(text.as_str().into()),
        Attribute::Feel(expression) => evaluate(tx, step, need, expression, |value| {
            Some((*value.as_text()?).into())
        }),
    }
}

pub(super) fn json(tx: &mut Tx, step: &Path, source: &Attribute) -> Handled<Json> {
    match source {
        Attribute::Literal(text) => Ok(Json::of(text).expect("text is JSON")),
        Attribute::Feel(expression) => {
            evaluate(tx, step, ("the mapping", "JSON"), expression, |value| {
                value.to_json().parse().ok()
            })
        }
    }
}

pub(super) fn condition(
    tx: &mut Tx,
    step: &Path,
    flow: &str,
    condition: &Expression,
) -> Handled<bool> {
    evaluate(
        tx,
        step,
        (&format!("the condition of {flow}"), "true or false"),
        condition,
        |value| value.as_bool(),
    )
}

pub(super) fn name(tx: &mut Tx, step: &Path, what: &str, attribute: &Attribute) -> Handled<Text> {
    let name = text(tx, step, (what, "a string"), attribute)?;
    limits::name(what, &name).map_err(|rejection| failed(&rejection.detail))?;
    Ok(name)
}

pub(super) fn correlation_key(tx: &mut Tx, step: &Path, attribute: &Attribute) -> Handled<Text> {
    let what = "the correlation key";
    let key = text(tx, step, (what, "a string or a number"), attribute)?;
    limits::key(what, Some(&key)).map_err(|rejection| failed(&rejection.detail))?;
    Ok(key)
}

/// A task always gets one attempt.
pub(super) fn retries(tx: &mut Tx, step: &Path, attribute: &Attribute) -> Handled<u32> {
    let text = text(tx, step, ("retries", "a whole number"), attribute)?;
    let retries: i64 = text.trim().parse().map_err(|_| {
        failed(&format!(
            "retries must be a whole number, not {:?}",
            cut(&text, 100)
        ))
    })?;
    Ok(retries.clamp(1, i32::MAX.into()) as u32)
}

/// The timer's rule as text that is known to parse.
pub(super) fn timer(
    tx: &mut Tx,
    step: &Path,
    kind: TimerKind,
    attribute: &Attribute,
) -> Handled<Text> {
    let rule = text(
        tx,
        step,
        ("the timer", "a date and time, a duration or a cycle"),
        attribute,
    )?;
    limits::key("the timer", Some(&rule)).map_err(|rejection| failed(&rejection.detail))?;
    Timer::parse(kind, &rule).map_err(|cause| failed(&cause))?;
    Ok(rule)
}
