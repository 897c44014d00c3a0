//! How points and ranges lie to each other.

use std::cmp::Ordering;

use super::{Builtin, Call, define};
use crate::Expression;
use crate::syntax::{self, Expr, Grammar};
use crate::temporal::Temporal;
use crate::value::{Range, RangeForm, Val};

const POINTS: &[&str] = &["point1", "point2"];
const POINT_RANGE: &[&str] = &["point", "range"];
const RANGE_POINT: &[&str] = &["range", "point"];
const RANGES: &[&str] = &["range1", "range2"];

/// Defines each relation once for each of its signatures.
macro_rules! relations {
    ($($name:literal: $($signature:ident)|+ => $holds:expr,)*) => {
        &[$($(define($name, $signature, |call| relate(call, $name, $holds)),)+)*]
    };
}

pub(super) const RELATIONS: &[Builtin] = relations! {
    "before": POINTS | POINT_RANGE | RANGE_POINT | RANGES => |a| a.end_to_start.is_lt(),
    "after": POINTS | POINT_RANGE | RANGE_POINT | RANGES => |a| a.start_to_end.is_gt(),
    "meets": RANGES => |a| a.end_to_start.is_eq(),
    "met by": RANGES => |a| a.start_to_end.is_eq(),
    "overlaps": RANGES => |a| a.end_to_start.is_ge() && a.start_to_end.is_le(),
    "overlaps before": RANGES => |a| a.starts.is_lt() && a.end_to_start.is_ge() && a.ends.is_le(),
    "overlaps after": RANGES => |a| a.starts.is_gt() && a.start_to_end.is_le() && a.ends.is_ge(),
    "finishes": POINT_RANGE | RANGES => |a| a.ends.is_eq() && a.starts.is_ge(),
    "finished by": RANGE_POINT | RANGES => |a| a.ends.is_eq() && a.starts.is_le(),
    "includes": RANGE_POINT | RANGES => |a| a.starts.is_le() && a.ends.is_ge(),
    "during": POINT_RANGE | RANGES => |a| a.starts.is_ge() && a.ends.is_le(),
    "starts": POINT_RANGE | RANGES => |a| a.starts.is_eq() && a.ends.is_le(),
    "started by": RANGE_POINT | RANGES => |a| a.starts.is_eq() && a.ends.is_ge(),
    "coincides": POINTS | RANGES => |a| a.starts.is_eq() && a.ends.is_eq(),
};

pub(super) const TABLE: &[Builtin] = &[define("range", &["from"], range)];

/// How the edges of the first argument compare with those of the second.
struct Arrangement {
    starts: Ordering,
    ends: Ordering,
    start_to_end: Ordering,
    end_to_start: Ordering,
}

/// Lies at a value, or just to one side of it when the value is excluded. Without a value it lies
/// infinitely far to that side.
#[derive(Clone, Copy)]
struct Edge<'v, 'a> {
    value: Option<&'v Val<'a>>,
    side: i8,
}

fn edges<'v, 'a>(value: &'v Val<'a>) -> Option<[Edge<'v, 'a>; 2]> {
    let Val::Range(range) = value else {
        return Some(
            [Edge {
                value: Some(value),
                side: 0,
            }; 2],
        );
    };
    let start = Edge {
        value: Some(&range.start),
        side: i8::from(!range.start_included),
    };
    let end = Edge {
        value: Some(&range.end),
        side: -i8::from(!range.end_included),
    };
    match range.form {
        RangeForm::Interval | RangeForm::Equal => Some([start, end]),
        RangeForm::Below => Some([
            Edge {
                value: None,
                side: -1,
            },
            end,
        ]),
        RangeForm::Above => Some([
            start,
            Edge {
                value: None,
                side: 1,
            },
        ]),
        RangeForm::Unequal => None,
    }
}

fn relate<'a>(call: &Call<'a, '_>, name: &str, holds: fn(Arrangement) -> bool) -> Option<Val<'a>> {
    let fits = |(parameter, value): (&&str, &Val<'a>)| {
        parameter.starts_with("range") == matches!(value, Val::Range(_))
    };
    if !super::find(name)?
        .iter()
        .any(|overload| overload.parameters.iter().zip(call.arguments).all(fits))
    {
        return None;
    }
    let order = |left: Edge<'_, 'a>, right: Edge<'_, 'a>| match (left.value, right.value) {
        (Some(value), Some(other)) => Some(
            value
                .compare(other, call.budget())?
                .then(left.side.cmp(&right.side)),
        ),
        (None, Some(_)) => Some(left.side.cmp(&0)),
        (Some(_), None) => Some(0.cmp(&right.side)),
        (None, None) => Some(left.side.cmp(&right.side)),
    };
    let ([start, end], [other_start, other_end]) = (edges(call.value(0)?)?, edges(call.value(1)?)?);
    Some(Val::Bool(holds(Arrangement {
        starts: order(start, other_start)?,
        ends: order(end, other_end)?,
        start_to_end: order(start, other_end)?,
        end_to_start: order(end, other_start)?,
    })))
}

/// Reads a range of two literals from a string.
fn range<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let text = call.text(0)?;
    call.budget().spend(text.len() * 4)?;
    let Expression {
        root: Expr::Interval(ends, included),
        ..
    } = syntax::parse(text, &[], Grammar::Literal).ok()?
    else {
        return None;
    };
    let (start, end) = (literal(call, &ends[0])?, literal(call, &ends[1])?);
    start
        .compare(&end, call.budget())
        .filter(|order| order.is_le())?;
    Range::interval([start, end], included, call.budget())
}

fn literal<'a>(call: &mut Call<'a, '_>, expr: &Expr) -> Option<Val<'a>> {
    match expr {
        Expr::Number(number) => Some((*number).into()),
        Expr::Negate(operand) if let Expr::Number(number) = **operand => {
            number.negate().map(Val::from)
        }
        Expr::String(text) => call.string(text),
        Expr::Temporal(temporal) => Some(Temporal::clone(temporal).into()),
        Expr::Builtin(builtin, arguments)
            if matches!(builtin.name, "date" | "time" | "date and time" | "duration")
                && let [Expr::String(text)] = &arguments[..] =>
        {
            let text = call.string(text)?;
            builtin.call(call.evaluator, &[text])
        }
        _ => None,
    }
}
