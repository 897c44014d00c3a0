//! Users' JSON in rows. Large values live apart, so that rows stay small to rewrite and to scan.

use minicbor::{Decode, Decoder, Encode, Encoder, decode, encode};
use weirgate_api::Json;

use super::{Key, Row, TableSpec};
use crate::rejection::Handled;
use crate::tx::Tx;

const MAX_INLINE_BYTES: usize = 2 << 10;

/// JSON, stored as the text that it came as.
#[derive(Debug, Clone)]
pub struct Data(pub Json);

impl<C> Encode<C> for Data {
    fn encode<W: encode::Write>(
        &self,
        encoder: &mut Encoder<W>,
        _: &mut C,
    ) -> Result<(), encode::Error<W::Error>> {
        encoder.str(self.0.text())?.ok()
    }
}

impl<C> Decode<'_, C> for Data {
    fn decode(decoder: &mut Decoder<'_>, _: &mut C) -> Result<Self, decode::Error> {
        decoder
            .str()?
            .parse()
            .map(Self)
            .map_err(decode::Error::custom)
    }
}

#[derive(Debug, Clone, Encode, Decode)]
pub enum Content {
    #[n(0)]
    Inline(#[n(0)] Data),
    #[n(1)]
    Apart {
        #[n(0)]
        blob: i64,
        #[n(1)]
        bytes: u32,
    },
}

impl Content {
    pub fn bytes(&self) -> usize {
        match self {
            Self::Inline(data) => data.0.text().len(),
            Self::Apart { bytes, .. } => *bytes as usize,
        }
    }

    pub fn inline(&self) -> Option<&Json> {
        match self {
            Self::Inline(data) => Some(&data.0),
            Self::Apart { .. } => None,
        }
    }

    pub(crate) fn heap(&self) -> usize {
        self.inline().map_or(0, |json| json.text().len())
    }

    pub(crate) fn keep(tx: &mut Tx, json: &Json) -> Self {
        let (data, bytes) = (Data(json.clone()), json.text().len());
        if bytes <= MAX_INLINE_BYTES {
            return Self::Inline(data);
        }
        let id = tx.new_sequence();
        tx.put(Blob { id, data });
        Self::Apart {
            blob: id,
            bytes: bytes as u32,
        }
    }

    pub(crate) fn read(&self, tx: &mut Tx) -> Handled<Json> {
        match self {
            Self::Inline(data) => Ok(data.0.clone()),
            Self::Apart { blob, .. } => Ok(tx.require::<Blob>(*blob)?.data.0.clone()),
        }
    }

    /// For a second row that holds the value.
    pub(crate) fn duplicate(&self, tx: &mut Tx) -> Handled<Self> {
        self.read(tx).map(|json| Self::keep(tx, &json))
    }

    pub(crate) fn discard(&self, tx: &mut Tx) {
        if let Self::Apart { blob, .. } = self {
            tx.delete::<Blob>(*blob);
        }
    }
}

#[derive(Debug, Encode, Decode)]
pub struct Blob {
    #[n(0)]
    pub id: i64,
    #[n(1)]
    pub data: Data,
}

impl Row for Blob {
    const TABLE: &TableSpec = &TableSpec::by_id("blobs").large();

    fn key(&self) -> Key {
        self.id.into()
    }

    fn heap(&self) -> usize {
        self.data.0.text().len()
    }
}
