//! FEEL numbers: 34 significant decimal digits, rounded half to even.

use std::cmp::Ordering;
use std::fmt;

use fastnum::decimal::{Context, RoundingMode, Sign};
use fastnum::{D128, U128};

const PRECISION: i32 = 34;
/// The highest and lowest powers of ten of IEEE 754 decimal128.
const MAX_MAGNITUDE: i32 = 6144;
const MIN_EXPONENT: i32 = -6176;
/// With traps, the library panics on a division by zero.
const CONTEXT: Context = Context::default()
    .without_traps()
    .with_rounding_mode(RoundingMode::Down);

/// Each number has one form, so derived equality is numeric equality.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Number {
    Integer(i64),
    /// Any other number. The digits do not end in zero.
    Decimal {
        negative: bool,
        digits: [u64; 2],
        exponent: i16,
    },
}

#[derive(Clone, Copy)]
pub(crate) enum Rounding {
    Up,
    Down,
    Floor,
    Ceiling,
    HalfUp,
    HalfDown,
    HalfEven,
}

/// `digits` times ten to the `exponent`.
#[derive(Clone, Copy)]
struct Parts {
    negative: bool,
    digits: u128,
    exponent: i32,
}

impl Parts {
    fn of(decimal: D128) -> Option<Self> {
        let [low, high] = *decimal.digits().digits();
        decimal.is_finite().then(|| Self {
            negative: decimal.is_negative(),
            digits: u128::from(high) << 64 | u128::from(low),
            exponent: -i32::from(decimal.fractional_digits_count()),
        })
    }

    fn length(self) -> i32 {
        self.digits.checked_ilog10().map_or(0, |log| log as i32 + 1)
    }

    /// The power of ten of the first digit.
    fn magnitude(self) -> i32 {
        self.exponent + self.length() - 1
    }

    /// Drops the digits below ten to the `exponent`.
    fn round(self, exponent: i32, mode: Rounding) -> Self {
        if exponent <= self.exponent {
            return self;
        }
        let (kept, dropped, to_half) = match 10u128.checked_pow(exponent.abs_diff(self.exponent)) {
            Some(unit) => {
                let dropped = self.digits % unit;
                (self.digits / unit, dropped, dropped.cmp(&(unit / 2)))
            }
            None => (0, self.digits, Ordering::Less),
        };
        let away = match mode {
            Rounding::Up => true,
            Rounding::Down => false,
            Rounding::Floor => self.negative,
            Rounding::Ceiling => !self.negative,
            Rounding::HalfUp => to_half.is_ge(),
            Rounding::HalfDown => to_half.is_gt(),
            Rounding::HalfEven => to_half.is_gt() || (to_half.is_eq() && kept % 2 == 1),
        };
        Self {
            digits: kept + u128::from(away && dropped != 0),
            exponent,
            ..self
        }
    }

    fn integer(self) -> Option<i128> {
        let unit = 10u128.checked_pow(self.exponent.try_into().ok()?)?;
        let size = i128::try_from(self.digits.checked_mul(unit)?).ok()?;
        Some(if self.negative { -size } else { size })
    }

    /// `None` when the number is too large.
    fn finish(self) -> Option<Number> {
        let last_place = (self.magnitude() + 1 - PRECISION).max(MIN_EXPONENT);
        let mut parts = self.round(last_place, Rounding::HalfEven);
        if parts.digits == 0 {
            return Some(Number::ZERO);
        }
        while parts.digits.is_multiple_of(10) {
            parts.digits /= 10;
            parts.exponent += 1;
        }
        if let Some(integer) = parts.integer().and_then(|integer| integer.try_into().ok()) {
            return Some(Number::Integer(integer));
        }
        (parts.magnitude() <= MAX_MAGNITUDE).then(|| parts.pack())
    }

    fn pack(self) -> Number {
        Number::Decimal {
            negative: self.negative,
            digits: [self.digits as u64, (self.digits >> 64) as u64],
            exponent: self.exponent as i16,
        }
    }
}

impl Number {
    pub const ZERO: Self = Self::Integer(0);
    pub const ONE: Self = Self::Integer(1);

    /// The largest or the smallest number.
    pub fn extreme(negative: bool) -> Self {
        let digits = 10u128.pow(PRECISION as u32) - 1;
        Parts {
            negative,
            digits,
            exponent: MAX_MAGNITUDE + 1 - PRECISION,
        }
        .pack()
    }

    /// Reads `-12.5e3` and the like, with any number of digits.
    pub fn parse(text: &str) -> Option<Self> {
        if let Ok(integer) = text.parse() {
            return Some(Self::Integer(integer));
        }
        let (negative, text) = split_sign(text);
        let (mantissa, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let (power_negative, power) = split_sign(power);
        let all_digits = [whole, fraction, power]
            .iter()
            .all(|part| part.bytes().all(|byte| byte.is_ascii_digit()));
        if !all_digits || power.is_empty() || whole.len() + fraction.len() == 0 {
            return None;
        }
        let power = i64::from(power.parse::<u32>().unwrap_or(u32::MAX));
        let mut exponent = if power_negative { -power } else { power } - fraction.len() as i64;
        let mut digits = 0u128;
        for digit in whole.bytes().chain(fraction.bytes()) {
            if digits < 10u128.pow(PRECISION as u32 + 2) {
                digits = digits * 10 + u128::from(digit - b'0');
            } else {
                // A last digit that is odd keeps what follows from looking like a tie.
                digits |= u128::from(digit != b'0');
                exponent += 1;
            }
        }
        let exponent = exponent.clamp(i16::MIN.into(), i16::MAX.into()) as i32;
        Parts {
            negative,
            digits,
            exponent,
        }
        .finish()
    }

    /// `integer` times ten to the `exponent`.
    pub fn scaled(integer: i128, exponent: i32) -> Option<Self> {
        Parts {
            negative: integer < 0,
            digits: integer.unsigned_abs(),
            exponent,
        }
        .finish()
    }

    fn parts(self) -> Parts {
        match self {
            Self::Integer(integer) => Parts {
                negative: integer < 0,
                digits: integer.unsigned_abs().into(),
                exponent: 0,
            },
            Self::Decimal {
                negative,
                digits: [low, high],
                exponent,
            } => Parts {
                negative,
                digits: u128::from(high) << 64 | u128::from(low),
                exponent: exponent.into(),
            },
        }
    }

    fn decimal(self) -> D128 {
        let Parts {
            negative,
            digits,
            exponent,
        } = self.parts();
        let sign = if negative { Sign::Minus } else { Sign::Plus };
        D128::from_parts(
            U128::from_digits([digits as u64, (digits >> 64) as u64]),
            exponent,
            sign,
            CONTEXT,
        )
    }

    fn from_decimal(decimal: D128) -> Option<Self> {
        Parts::of(decimal)?.finish()
    }

    pub fn as_i64(self) -> Option<i64> {
        match self {
            Self::Integer(integer) => Some(integer),
            Self::Decimal { .. } => None,
        }
    }

    /// The number without its fraction.
    pub fn truncate(self) -> Option<i128> {
        self.parts().round(0, Rounding::Down).integer()
    }

    pub fn is_integer(self) -> bool {
        self.parts().exponent >= 0
    }

    pub fn is_odd(self) -> bool {
        let parts = self.parts();
        parts.exponent == 0 && parts.digits % 2 == 1
    }

    pub fn is_negative(self) -> bool {
        self.parts().negative
    }

    /// About how many characters the number prints as.
    pub fn printed_length(self) -> usize {
        let parts = self.parts();
        (parts.length() + parts.exponent.abs()) as usize + 1
    }

    /// Rounds to `scale` digits after the point.
    pub fn round(self, scale: i64, mode: Rounding) -> Option<Self> {
        let exponent = i32::try_from(scale).ok()?.checked_neg()?;
        if !(MIN_EXPONENT..=MAX_MAGNITUDE + 1 - PRECISION).contains(&exponent) {
            return None;
        }
        self.parts().round(exponent, mode).finish()
    }

    pub fn negate(self) -> Option<Self> {
        let parts = self.parts();
        Parts {
            negative: !parts.negative,
            ..parts
        }
        .finish()
    }

    pub fn abs(self) -> Option<Self> {
        Parts {
            negative: false,
            ..self.parts()
        }
        .finish()
    }

    /// Integers that stay integers take the machine's arithmetic.
    #[inline]
    fn combine(
        self,
        other: Self,
        exact: fn(i64, i64) -> Option<i64>,
        general: fn(D128, D128) -> D128,
    ) -> Option<Self> {
        if let (Self::Integer(left), Self::Integer(right)) = (self, other)
            && let Some(result) = exact(left, right)
        {
            return Some(Self::Integer(result));
        }
        Self::from_decimal(general(self.decimal(), other.decimal()))
    }

    pub fn add(self, other: Self) -> Option<Self> {
        self.combine(other, i64::checked_add, D128::add)
    }

    pub fn subtract(self, other: Self) -> Option<Self> {
        self.combine(other, i64::checked_sub, D128::sub)
    }

    pub fn multiply(self, other: Self) -> Option<Self> {
        self.combine(other, i64::checked_mul, D128::mul)
    }

    pub fn divide(self, other: Self) -> Option<Self> {
        if other == Self::ZERO {
            return None;
        }
        if let (Self::Integer(left), Self::Integer(right)) = (self, other)
            && left.checked_rem(right) == Some(0)
        {
            return Some(Self::Integer(left / right));
        }
        let quotient = self.decimal().div(other.decimal());
        let mut parts = Parts::of(quotient)?;
        // As in `parse`, digits that were cut off must not leave a tie.
        if quotient.is_op_inexact() && parts.length() > PRECISION + 1 {
            parts.digits |= 1;
        }
        parts.finish()
    }

    /// The remainder, with the sign of the divisor. The library's is inexact when the quotient has
    /// more digits than a number holds.
    pub fn modulo(self, divisor: Self) -> Option<Self> {
        if divisor == Self::ZERO {
            return None;
        }
        let (left, right) = (self.parts(), divisor.parts());
        let exponent = left.exponent.min(right.exponent);
        let unit = 10u128.checked_pow(right.exponent.abs_diff(exponent));
        let digits = match unit.and_then(|unit| right.digits.checked_mul(unit)) {
            Some(modulus) => {
                (exponent..left.exponent).fold(left.digits % modulus, |rest, _| rest * 10 % modulus)
            }
            None => left.digits,
        };
        let rest = Parts {
            digits,
            exponent,
            ..left
        }
        .finish()?;
        if digits != 0 && left.negative != right.negative {
            rest.add(divisor)
        } else {
            Some(rest)
        }
    }

    pub fn power(self, exponent: Self) -> Option<Self> {
        if exponent == Self::ZERO {
            return Some(Self::ONE);
        }
        if self == Self::ZERO {
            return (!exponent.is_negative()).then_some(Self::ZERO);
        }
        // The library multiplies, which is exact, while the result is sure to stay in its range.
        let reach = i64::from(self.parts().magnitude().abs() + PRECISION);
        if let Some(times) = exponent.as_i64()
            && times.saturating_mul(reach).unsigned_abs() < i16::MAX as u64
        {
            return Self::from_decimal(self.decimal().powi(times as i32));
        }
        if self.is_negative() && !exponent.is_integer() {
            return None;
        }
        let size = Self::exponential(self.decimal().abs().ln().mul(exponent.decimal()))?;
        if self.is_negative() && exponent.is_odd() {
            size.negate()
        } else {
            Some(size)
        }
    }

    pub fn sqrt(self) -> Option<Self> {
        if self.is_negative() {
            return None;
        }
        // The library starts from a binary float, so it gets a number near one.
        let mut parts = self.parts();
        let half = parts.magnitude() / 2;
        parts.exponent -= 2 * half;
        let mut root = Parts::of(parts.pack().decimal().sqrt())?;
        root.exponent += half;
        root.finish()
    }

    pub fn ln(self) -> Option<Self> {
        if self <= Self::ZERO {
            return None;
        }
        Self::from_decimal(self.decimal().ln())
    }

    pub fn exp(self) -> Option<Self> {
        Self::exponential(self.decimal())
    }

    fn exponential(power: D128) -> Option<Self> {
        const OUT_OF_RANGE: Number = Number::Integer(15_000);
        if power.abs() > OUT_OF_RANGE.decimal() {
            return power.is_negative().then_some(Self::ZERO);
        }
        Self::from_decimal(power.exp())
    }
}

fn split_sign(text: &str) -> (bool, &str) {
    (
        text.starts_with('-'),
        text.strip_prefix(['-', '+']).unwrap_or(text),
    )
}

impl From<i64> for Number {
    fn from(integer: i64) -> Self {
        Self::Integer(integer)
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Integer(left), Self::Integer(right)) => left.cmp(right),
            _ => self.decimal().cmp(&other.decimal()),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Plain decimal notation, without an exponent or trailing zeros.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Integer(integer) = self {
            return write!(f, "{integer}");
        }
        let Parts {
            negative,
            digits,
            exponent,
        } = self.parts();
        let sign = if negative { "-" } else { "" };
        let places = exponent.unsigned_abs() as usize;
        if exponent >= 0 {
            return write!(f, "{sign}{digits}{:0<places$}", "");
        }
        let padded = format!("{digits:0>width$}", width = places + 1);
        let (whole, fraction) = padded.split_at(padded.len() - places);
        write!(f, "{sign}{whole}.{fraction}")
    }
}
