//! Primary keys that sort the same in memory and in both databases.

use smallvec::SmallVec;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Id(i64),
    Packed(Packed),
}

/// Several values as one byte string that sorts as they do. No value starts with 0xFF.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Packed(SmallVec<[u8; 40]>);

impl Packed {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(SmallVec::from_slice(bytes))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    #[inline]
    pub fn tag(mut self, tag: u8) -> Self {
        self.0.push(tag);
        self
    }

    #[inline]
    pub fn int(mut self, value: i64) -> Self {
        assert!(value < 0x7F << 56);
        self.0.extend_from_slice(&(value ^ i64::MIN).to_be_bytes());
        self
    }

    /// UTF-8 has no byte above 0xF4, so adding one frees 0 to end the text.
    #[inline]
    pub fn text(mut self, text: &str) -> Self {
        text.bytes().for_each(|byte| self.0.push(byte + 1));
        self.tag(0)
    }

    /// The text at the start of `bytes`.
    pub(crate) fn unpack_text(bytes: &[u8]) -> String {
        let text = bytes.iter().map_while(|byte| byte.checked_sub(1));
        String::from_utf8_lossy(&Vec::from_iter(text)).into()
    }

    /// Sorts after every key that starts with this one.
    pub fn end(self) -> Self {
        self.tag(0xFF)
    }

    /// Every key that starts with this one.
    pub fn span(self) -> Span {
        Span::new(self.clone(), self.end())
    }
}

impl Key {
    /// For a table that is keyed by id.
    pub fn id(&self) -> i64 {
        let Self::Id(id) = self else {
            unreachable!("{self:?}")
        };
        *id
    }
}

impl From<i64> for Key {
    fn from(id: i64) -> Self {
        Self::Id(id)
    }
}

impl From<Packed> for Key {
    fn from(packed: Packed) -> Self {
        Self::Packed(packed)
    }
}

impl From<&str> for Key {
    fn from(name: &str) -> Self {
        Packed::new().text(name).into()
    }
}

/// The keys from `first` to `last`, both included.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub first: Key,
    pub last: Key,
}

impl Span {
    pub fn new(first: impl Into<Key>, last: impl Into<Key>) -> Self {
        Self {
            first: first.into(),
            last: last.into(),
        }
    }

    pub fn only(key: Key) -> Self {
        Self::new(key.clone(), key)
    }

    pub fn starting_at(self, first: impl Into<Key>) -> Self {
        Self::new(first, self.last)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_keys_sort_as_their_values_and_within_their_prefix() {
        let texts = ["", "\0", "a", "a\0", "ab", "é", "\u{10FFFF}"];
        let values = texts
            .iter()
            .flat_map(|text| [-5, 0, 1, 1 << 53].map(|int| (*text, int)));
        let keys: Vec<_> = values
            .map(|(text, int)| (text, Packed::new().text(text).int(int)))
            .collect();
        assert!(keys.is_sorted_by(|a, b| a.1 < b.1));
        for prefix in texts {
            let span = Packed::new().text(prefix).span();
            for (text, key) in &keys {
                let inside = (span.first.clone()..=span.last.clone()).contains(&key.clone().into());
                assert_eq!(inside, *text == prefix);
            }
        }
    }
}
