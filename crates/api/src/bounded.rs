//! Lists that refuse an item too many as soon as it is read, before it takes memory.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// The most items in a batch.
pub const MAX_BATCH: usize = 10_000;
/// Starts the message of that refusal.
pub const TOO_MANY: &str = "too many items";

struct Bounded<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Bounded<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<T>, A::Error> {
        let mut list = Vec::new();
        while let Some(item) = items.next_element()? {
            if list.len() == MAX_BATCH {
                return Err(Error::custom(format!(
                    "{TOO_MANY} (the limit is {MAX_BATCH})"
                )));
            }
            list.push(item);
        }
        Ok(list)
    }
}

pub(crate) fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    deserializer.deserialize_seq(Bounded(PhantomData))
}
