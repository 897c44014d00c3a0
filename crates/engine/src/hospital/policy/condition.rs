//! The `when` of a policy.

use serde_json::{Value, json};
use weirgate_feel::{Environment, Expression};

use super::Rule;
use crate::hospital::Failure;
use crate::limits::{Checked, cut};
use crate::process::Place;
use crate::queue::Job;
use crate::rejection::Code;
use crate::tx::Tx;

const MAX_CONDITION_BYTES: usize = 4 << 10;

type Variable = (&'static str, fn(&Case) -> Value);

const ERROR_FIELDS: [&str; 4] = ["code", "message", "type", "target"];
const VARIABLES: [Variable; 6] = [
    ("error", |Case { failure, job, .. }| {
        let attempt = job.and_then(Job::current_error);
        json!({
            "code": *failure.code,
            "message": *failure.message,
            "type": failure.kind.as_type(),
            "target": attempt.and_then(|attempt| attempt.target.as_deref()),
        })
    }),
    ("attempt", |case| {
        json!(case.job.map_or(1, |job| job.failures + job.lapses).max(1))
    }),
    ("queue", |case| json!(case.job.map(|job| &*job.queue))),
    ("key", |case| json!(case.key)),
    ("process", |case| {
        json!(case.place.map(|place| &*place.process))
    }),
    ("element", |case| {
        json!(case.place.map(|place| &*place.element))
    }),
];

/// A failure, and the work that it befell.
pub(crate) struct Case<'a> {
    pub failure: &'a Failure,
    /// With this failure counted.
    pub job: Option<&'a Job>,
    pub place: Option<&'a Place>,
    /// Of the instance, or the key of a plain job.
    pub key: Option<&'a str>,
}

impl Case<'_> {
    /// A condition that fails, or gives anything but true, is not met.
    pub(super) fn meets(&self, tx: &mut Tx, rule: &Rule) -> bool {
        let Some(when) = &rule.when else { return true };
        let parse = || Expression::parse(when).expect("a stored condition was checked");
        let condition = rule.condition.get_or_init(parse);
        let read = |name: &String| variable(name).map(|(_, read)| read(self).to_string());
        let values: Vec<_> = condition.names().iter().map(read).collect();
        let values: Vec<_> = values.iter().map(Option::as_deref).collect();
        let environment = Environment {
            now_ms: tx.now(),
            seed: tx.random.u64(..),
        };
        let value = condition.evaluate(&values, environment);
        value.is_ok_and(|value| value.as_bool() == Some(true))
    }
}

fn variable(name: &str) -> Option<Variable> {
    VARIABLES.into_iter().find(|(known, _)| *known == name)
}

pub(super) fn check(when: &str) -> Checked {
    if when.len() > MAX_CONDITION_BYTES {
        return Err(Code::TooLarge.because("when is over the limit of 4 KiB"));
    }
    let refuse = |cause: String| Code::InvalidArgument.because(format!("when: {cause}"));
    let condition = Expression::parse(when).map_err(|error| refuse(error.to_string()))?;
    let paths = condition.paths();
    let of_error = paths.iter().filter(|path| path.variable == "error");
    let mut fields = of_error.filter_map(|path| path.properties.first());
    if let Some(field) = fields.find(|field| !ERROR_FIELDS.contains(&field.as_str())) {
        return Err(refuse(format!(
            "error has no {:?}; it has {}",
            cut(field, 100),
            ERROR_FIELDS.join(", ")
        )));
    }
    match condition
        .names()
        .iter()
        .find(|name| variable(name).is_none())
    {
        Some(name) => Err(refuse(format!(
            "there is no {:?}; a condition can read {}",
            cut(name, 100),
            VARIABLES.map(|(name, _)| name).join(", ")
        ))),
        None => Ok(()),
    }
}
