//! Values that have one spelling on the wire.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;
use std::sync::Arc;

use jiff::{SignedDuration, Span, SpanRelativeTo};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::value::RawValue;
use utoipa::ToSchema;

/// A whole number below 2^53, written as a string.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, ToSchema)]
#[schema(value_type = String, pattern = "^[0-9]{1,16}$", example = "42")]
pub struct Id(pub i64);

impl FromStr for Id {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse() {
            Ok(id) if (0..1 << 53).contains(&id) => Ok(Self(id)),
            _ => Err(format!(
                "{text:.40} is not an id; ids are whole numbers such as \"42\""
            )),
        }
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A length of time: `250ms`, `30s`, `5m`, `2h`, `7d`, `1h 30m`, or ISO 8601 (`PT30S`).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ToSchema)]
#[schema(value_type = String, example = "30s")]
pub struct Duration(pub std::time::Duration);

impl Duration {
    pub const fn from_millis(millis: u64) -> Self {
        Self(std::time::Duration::from_millis(millis))
    }

    /// A negative number of milliseconds is no time.
    pub fn of(millis: i64) -> Self {
        Self::from_millis(millis.max(0).unsigned_abs())
    }

    /// Rounded up, so that nothing happens early.
    pub fn millis(self) -> i64 {
        i64::try_from(self.0.as_nanos().div_ceil(1_000_000)).unwrap_or(i64::MAX)
    }
}

impl FromStr for Duration {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let refuse = |cause: &str| format!("the duration \"{text:.40}\" {cause}");
        let span: Span = match text.trim() {
            "0" => Span::new(),
            text => text
                .parse()
                .map_err(|_| refuse("is not like 250ms, 30s, 5m, 2h, 7d or PT30S"))?,
        };
        let exact = span
            .to_duration(SpanRelativeTo::days_are_24_hours())
            .map_err(|_| refuse("has months or years, whose length varies; use days"))?;
        exact
            .try_into()
            .map(Self)
            .map_err(|_| refuse("is negative"))
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.as_secs() / 86_400 {
            days @ 1.. if self.0.as_millis().is_multiple_of(86_400_000) => write!(f, "{days}d"),
            _ => write!(f, "{:#}", SignedDuration::from_millis(self.millis())),
        }
    }
}

struct Parsed<T>(&'static str, PhantomData<T>);

impl<T: FromStr<Err = String>> de::Visitor<'_> for Parsed<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }
}

macro_rules! written_as_text {
    ($type:ty, $expected:literal) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_str(Parsed($expected, PhantomData))
            }
        }
    };
}

written_as_text!(Id, "an id in quotes, such as \"42\"");
written_as_text!(crate::Rate, "a rate, such as \"100/1m\"");
written_as_text!(
    crate::VariableValue,
    "a name and a value, such as \"customerId=C-17\""
);
written_as_text!(Moment, "a time, or a length such as \"1h\"");
written_as_text!(Duration, "a duration with its unit, such as \"30s\"");

/// An instant, in RFC 3339.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[schema(value_type = String, format = DateTime)]
pub struct Time(pub jiff::Timestamp);

impl Time {
    pub fn from_millis(millis: i64) -> Self {
        Self(jiff::Timestamp::from_millisecond(millis).unwrap_or(jiff::Timestamp::MAX))
    }

    pub fn millis(self) -> i64 {
        self.0.as_millisecond()
    }
}

/// A time in RFC 3339, or a length such as `1h` for that long ago.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    At(Time),
    Ago(Duration),
}

impl Moment {
    pub fn millis(self, now: i64) -> i64 {
        match self {
            Self::At(time) => time.millis(),
            Self::Ago(length) => now.saturating_sub(length.millis()).max(0),
        }
    }
}

impl FromStr for Moment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let at = text.parse().map(|at| Self::At(Time(at)));
        at.or_else(|_| text.parse().map(Self::Ago)).map_err(|_| {
            format!("\"{text:.40}\" is neither a time such as 2030-12-24T18:00:00Z nor a length such as 1h")
        })
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::At(time) => time.0.fmt(f),
            Self::Ago(length) => length.fmt(f),
        }
    }
}

impl utoipa::PartialSchema for Moment {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        let text = utoipa::openapi::ObjectBuilder::new().schema_type(utoipa::openapi::Type::String);
        let described = "A time in RFC 3339, or a length such as `1h` for that long ago.";
        text.description(Some(described)).into()
    }
}

impl ToSchema for Moment {}

/// Any JSON value. It comes back exactly as it went in.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(transparent)]
#[schema(value_type = Value)]
pub struct Json(pub Arc<RawValue>);

impl Json {
    pub fn of(value: &impl Serialize) -> serde_json::Result<Self> {
        serde_json::value::to_raw_value(value).map(|raw| Self(raw.into()))
    }

    pub fn text(&self) -> &str {
        self.0.get()
    }

    pub fn parse<'a, T: Deserialize<'a>>(&'a self) -> serde_json::Result<T> {
        serde_json::from_str(self.text())
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl Default for Json {
    fn default() -> Self {
        Self(RawValue::NULL.to_owned().into())
    }
}

impl FromStr for Json {
    type Err = serde_json::Error;

    fn from_str(text: &str) -> serde_json::Result<Self> {
        serde_json::from_str(text)
    }
}

/// Variables by name.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(transparent)]
pub struct Variables(pub BTreeMap<String, Json>);

impl Variables {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_read_as_people_write_them_and_print_back() {
        for (text, millis, printed) in [
            ("250ms", 250, "250ms"),
            ("30s", 30_000, "30s"),
            ("5m", 300_000, "5m"),
            ("1.5h", 5_400_000, "1h 30m"),
            ("7d", 604_800_000, "7d"),
            ("P1DT1S", 86_401_000, "24h 1s"),
            ("0", 0, "0s"),
        ] {
            let duration: Duration = text.parse().unwrap();
            assert_eq!(
                (duration.millis(), duration.to_string().as_str()),
                (millis, printed)
            );
            assert_eq!(printed.parse(), Ok(duration));
        }
    }

    #[test]
    fn a_bad_duration_names_its_cause() {
        for (text, cause) in [
            ("30", "is not like"),
            ("-5s", "negative"),
            ("P1M", "months"),
        ] {
            assert!(
                text.parse::<Duration>().unwrap_err().contains(cause),
                "{text}"
            );
        }
    }
}
