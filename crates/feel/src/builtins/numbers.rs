//! Functions of numbers and of lists of numbers.

use super::{Builtin, Call, define};
use crate::number::{Number, Rounding};
use crate::operators::{Operator, SERIES_STEPS};
use crate::value::Val;

pub(super) const TABLE: &[Builtin] = &[
    define("decimal", &["n", "scale"], |call| {
        round(call, Rounding::HalfEven)
    }),
    define("floor", &["n", "scale?"], |call| {
        round(call, Rounding::Floor)
    }),
    define("ceiling", &["n", "scale?"], |call| {
        round(call, Rounding::Ceiling)
    }),
    define("round up", &["n", "scale?"], |call| {
        round(call, Rounding::Up)
    }),
    define("round down", &["n", "scale?"], |call| {
        round(call, Rounding::Down)
    }),
    define("round half up", &["n", "scale?"], |call| {
        round(call, Rounding::HalfUp)
    }),
    define("round half down", &["n", "scale?"], |call| {
        round(call, Rounding::HalfDown)
    }),
    define("abs", &["n"], abs),
    define("abs", &["number"], abs),
    define("modulo", &["dividend", "divisor"], modulo),
    define("sqrt", &["number"], |call| series(call, Number::sqrt)),
    define("log", &["number"], |call| series(call, Number::ln)),
    define("exp", &["number"], |call| series(call, Number::exp)),
    define("odd", &["number"], |call| {
        Some(call.number(0)?.is_odd().into())
    }),
    define("even", &["number"], |call| {
        call.number(0)
            .map(|n| (n.is_integer() && !n.is_odd()).into())
    }),
    define("random number", &[], random_number),
    define("sum", &["list*"], |call| {
        fold(call, Operator::Add, &numbers(call)?).map(Val::from)
    }),
    define("product", &["list*"], |call| {
        fold(call, Operator::Multiply, &numbers(call)?).map(Val::from)
    }),
    define("mean", &["list*"], |call| {
        mean(call, &numbers(call)?).map(Val::from)
    }),
    define("median", &["list*"], median),
    define("stddev", &["list*"], stddev),
    define("mode", &["list*"], mode),
];

fn round<'a>(call: &Call<'a, '_>, mode: Rounding) -> Option<Val<'a>> {
    let scale = if call.arguments.len() > 1 {
        call.integer(1)?
    } else {
        0
    };
    call.number(0)?.round(scale, mode).map(Val::from)
}

fn abs<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    match call.temporal(0) {
        Some(duration) => duration.map_amount(Number::abs).map(Val::from),
        None => call.number(0)?.abs().map(Val::from),
    }
}

fn modulo<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let (dividend, divisor) = (call.number(0)?, call.number(1)?);
    call.budget()
        .spend((dividend.printed_length() + divisor.printed_length()) / 4)?;
    dividend.modulo(divisor).map(Val::from)
}

fn series<'a>(call: &Call<'a, '_>, function: fn(Number) -> Option<Number>) -> Option<Val<'a>> {
    call.budget().spend(SERIES_STEPS)?;
    function(call.number(0)?).map(Val::from)
}

fn random_number<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    // As many digits as survive a worker that reads numbers as doubles.
    const DIGITS: u32 = 15;
    let digits = call.evaluator.resources.random.i64(0..10i64.pow(DIGITS));
    Number::scaled(digits.into(), -(DIGITS as i32)).map(Val::from)
}

fn numbers(call: &Call<'_, '_>) -> Option<Vec<Number>> {
    call.spread()?.iter().map(Val::as_number).collect()
}

fn sorted_numbers(call: &Call<'_, '_>) -> Option<Vec<Number>> {
    let mut numbers = numbers(call)?;
    call.budget()
        .spend(numbers.len() * (numbers.len() + 1).ilog2() as usize / 2)?;
    numbers.sort_unstable();
    Some(numbers)
}

fn fold(call: &Call<'_, '_>, operator: Operator, numbers: &[Number]) -> Option<Number> {
    let (first, rest) = numbers.split_first()?;
    rest.iter().try_fold(*first, |total, number| {
        operator.on_numbers(total, *number, call.budget())
    })
}

fn mean(call: &Call<'_, '_>, numbers: &[Number]) -> Option<Number> {
    Operator::Divide.on_numbers(
        fold(call, Operator::Add, numbers)?,
        (numbers.len() as i64).into(),
        call.budget(),
    )
}

fn median<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let numbers = sorted_numbers(call)?;
    mean(
        call,
        &numbers[numbers.len().checked_sub(1)? / 2..=numbers.len() / 2],
    )
    .map(Val::from)
}

/// The standard deviation of a sample.
fn stddev<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let (numbers, budget) = (numbers(call)?, call.budget());
    let mean = mean(call, &numbers)?;
    let square = |number: &Number| {
        let distance = Operator::Subtract.on_numbers(*number, mean, budget)?;
        Operator::Multiply.on_numbers(distance, distance, budget)
    };
    let squares: Vec<Number> = numbers.iter().map(square).collect::<Option<_>>()?;
    budget.spend(SERIES_STEPS)?;
    Some(
        fold(call, Operator::Add, &squares)?
            .divide((numbers.len() as i64 - 1).into())?
            .sqrt()?
            .into(),
    )
}

fn mode<'a>(call: &mut Call<'a, '_>) -> Option<Val<'a>> {
    let numbers = sorted_numbers(call)?;
    let runs = numbers.chunk_by(Number::eq);
    let longest = runs.clone().map(<[Number]>::len).max();
    call.list(
        runs.filter(|run| Some(run.len()) == longest)
            .map(|run| run[0].into()),
    )
}
