//! So many in so much time.

use std::fmt;
use std::str::FromStr;

use crate::Duration;

const MAX_PERIOD_MS: i64 = 366 * 86_400_000;

/// Such as `100/1m` or `5/s`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rate {
    pub count: u32,
    pub per: Duration,
}

impl FromStr for Rate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let refuse = |cause: &str| format!("the rate \"{text:.40}\" {cause}");
        let unlike = || refuse("is not like 100/1m or 5/s");
        let (count, per) = text.split_once('/').ok_or_else(unlike)?;
        let count: u32 = count.trim().parse().map_err(|_| unlike())?;
        let per: Duration = per
            .parse()
            .or_else(|_| format!("1{}", per.trim()).parse())
            .map_err(|_| unlike())?;
        if count == 0 {
            return Err(refuse("lets nothing through; use a pause for that"));
        }
        if !(1..=MAX_PERIOD_MS).contains(&per.millis()) {
            return Err(refuse("needs a period from 1ms to 366d"));
        }
        Ok(Self { count, per })
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.count, self.per)
    }
}
