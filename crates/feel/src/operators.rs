//! What the operators do with values.

use crate::limits::Budget;
use crate::number::Number;
use crate::value::Val;

/// The steps that a power, root or logarithm costs.
pub(crate) const SERIES_STEPS: usize = 500;
/// The steps that arithmetic costs beyond whole numbers.
const DECIMAL_STEPS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Equal,
    Unequal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Operator {
    pub fn apply<'a>(self, left: &Val<'a>, right: &Val<'a>, budget: &Budget) -> Option<Val<'a>> {
        Some(Val::Bool(match self {
            Self::Equal => left.equals(right, budget)?,
            Self::Unequal => !left.equals(right, budget)?,
            Self::Less => left.compare(right, budget)?.is_lt(),
            Self::LessOrEqual => left.compare(right, budget)?.is_le(),
            Self::Greater => left.compare(right, budget)?.is_gt(),
            Self::GreaterOrEqual => left.compare(right, budget)?.is_ge(),
            _ => return self.calculate(left, right, budget),
        }))
    }

    fn calculate<'a>(self, left: &Val<'a>, right: &Val<'a>, budget: &Budget) -> Option<Val<'a>> {
        use Val::{Number, String, Temporal};
        Some(match (left, self, right) {
            (Number(left, _), _, Number(right, _)) => {
                self.on_numbers(*left, *right, budget)?.into()
            }
            (String(left), Self::Add, String(right)) => {
                Val::string(&[&**left, right].concat(), budget)?
            }
            (Temporal(left), Self::Add, Temporal(right)) => left.add(right)?.into(),
            (Temporal(left), Self::Subtract, Temporal(right)) => left.subtract(right)?.into(),
            (Temporal(left), Self::Divide, Temporal(right)) => left.ratio(right)?.into(),
            (Temporal(duration), Self::Multiply | Self::Divide, Number(factor, _))
            | (Number(factor, _), Self::Multiply, Temporal(duration)) => duration
                .map_amount(|amount| self.on_numbers(amount, *factor, budget))?
                .into(),
            _ => return None,
        })
    }

    pub fn on_numbers(self, left: Number, right: Number, budget: &Budget) -> Option<Number> {
        let result = match self {
            Self::Add => left.add(right),
            Self::Subtract => left.subtract(right),
            Self::Multiply => left.multiply(right),
            Self::Divide => left.divide(right),
            Self::Power => budget.spend(SERIES_STEPS).and_then(|()| left.power(right)),
            _ => None,
        };
        if result.and_then(Number::as_i64).is_none() {
            budget.spend(DECIMAL_STEPS)?;
        }
        result
    }
}

pub(crate) fn negate<'a>(value: &Val<'a>) -> Option<Val<'a>> {
    match value {
        Val::Number(number, _) => number.negate().map(Val::from),
        Val::Temporal(duration) => duration.negate().map(Val::from),
        _ => None,
    }
}

/// Three-valued: `None` is unknown.
pub(crate) fn and(left: Option<bool>, right: Option<bool>) -> Option<bool> {
    if left == Some(false) || right == Some(false) {
        Some(false)
    } else {
        left.and(right)
    }
}

pub(crate) fn or(left: Option<bool>, right: Option<bool>) -> Option<bool> {
    if left == Some(true) || right == Some(true) {
        Some(true)
    } else {
        left.and(right)
    }
}

/// `value.name`
pub(crate) fn property<'a>(value: &Val<'a>, name: &str, budget: &Budget) -> Option<Val<'a>> {
    match (value, name) {
        (Val::Context(context), _) => context.get(name, budget),
        (Val::List(list), _) => {
            let items = list.items(budget)?;
            budget.afford(items.len())?;
            let found = items
                .iter()
                .map(|item| property(item, name, budget).unwrap_or_default());
            Val::list(found.collect(), budget)
        }
        (Val::Temporal(temporal), "time offset") => temporal.time_offset().map(Val::from),
        (Val::Temporal(temporal), "timezone") => Val::string(temporal.time()?.1.name()?, budget),
        (Val::Temporal(temporal), _) => temporal.field(name).map(Val::from),
        (Val::Range(range), "start") => Some(range.start.clone()),
        (Val::Range(range), "end") => Some(range.end.clone()),
        (Val::Range(range), "start included") => Some(range.start_included.into()),
        (Val::Range(range), "end included") => Some(range.end_included.into()),
        _ => None,
    }
}

/// `input in expected`
pub(crate) fn matches<'a>(input: &Val<'a>, expected: &Val<'a>, budget: &Budget) -> Option<bool> {
    match expected {
        Val::Range(range) => range.contains(input, budget),
        Val::List(list) => {
            let holds = |item: &Val<'a>| match item {
                Val::Range(range) => {
                    budget.spend(1).and_then(|()| range.contains(input, budget)) == Some(true)
                }
                _ => input.same(item, budget),
            };
            Some(input.same(expected, budget) || list.items(budget)?.iter().any(holds))
        }
        _ => input.equals(expected, budget),
    }
}

/// The offset of a position that counts from 1, or from -1 at the end.
pub(crate) fn offset_of(position: i64, length: usize) -> Option<usize> {
    let distance = usize::try_from(position.unsigned_abs())
        .ok()
        .filter(|distance| (1..=length).contains(distance))?;
    Some(if position > 0 {
        distance - 1
    } else {
        length - distance
    })
}
