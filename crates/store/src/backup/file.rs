//! The bytes of a backup: [`MAGIC`], then frames.
//!
//! A frame is its length, a checksum, and CBOR compressed with LZ4. Each checksum is seeded with the one before, so a
//! frame that is missing or out of place shows too.

use minicbor::data::Type;
use minicbor::{Decode, Decoder, Encode, Encoder, decode, encode};
use weirgate_engine::data::TableSpec;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::database::Value;
use crate::schema::column_names;

pub(super) const MAGIC: &[u8] = b"Weirgate backup\n";
pub(super) const HEADER_BYTES: usize = 12;
/// Far above a piece that ends with the largest row.
const MAX_FRAME_BYTES: usize = 256 << 20;

#[derive(Encode, Decode)]
pub(super) enum Frame {
    #[n(0)]
    Begin {
        /// That of the store.
        #[n(0)]
        format: i64,
        #[n(1)]
        began: i64,
    },
    /// One for each namespace, and then one for the catalog.
    #[n(1)]
    Section(#[n(0)] Section),
    /// `table` is a position in the latest section.
    #[n(2)]
    Rows {
        #[n(0)]
        table: usize,
        #[n(1)]
        cells: Vec<Value>,
    },
    #[n(3)]
    End {
        #[n(0)]
        highest_id_block: i64,
    },
}

#[derive(Encode, Decode)]
pub(super) struct Section {
    /// Its name and number.
    #[n(0)]
    pub namespace: Option<(String, i64)>,
    #[n(1)]
    pub tables: Vec<(Layout, i64)>,
}

#[derive(PartialEq, Encode, Decode)]
pub(super) struct Layout {
    #[n(0)]
    pub name: String,
    #[n(1)]
    columns: Vec<String>,
}

impl Layout {
    pub fn of(table: &TableSpec) -> Self {
        Self {
            name: table.name.into(),
            columns: column_names(table).into_iter().map(Into::into).collect(),
        }
    }
}

/// The checksum of the latest frame.
#[derive(Default)]
pub(super) struct Chain(u64);

impl Chain {
    pub fn write(&mut self, frame: &Frame) -> Vec<u8> {
        let plain = minicbor::to_vec(frame).expect("writing to memory does not fail");
        let packed = lz4_flex::block::compress_prepend_size(&plain);
        self.0 = xxh3_64_with_seed(&packed, self.0);
        let length = (packed.len() as u32).to_le_bytes();
        [&length[..], &self.0.to_le_bytes(), &packed].concat()
    }

    /// The frame at the start of `bytes` and its size, or `None` if more bytes are needed. The error is the damage.
    pub fn read(&mut self, bytes: &[u8]) -> Result<Option<(Frame, usize)>, String> {
        let Some((header, rest)) = bytes.split_at_checked(HEADER_BYTES) else {
            return Ok(None);
        };
        let Some(packed) = rest.get(..length_in(header)?) else {
            return Ok(None);
        };
        self.0 = xxh3_64_with_seed(packed, self.0);
        if header[4..] != self.0.to_le_bytes() {
            return Err("a checksum does not match".into());
        }
        length_in(packed)?;
        let plain = lz4_flex::block::decompress_size_prepended(packed);
        let plain = plain.map_err(|error| error.to_string())?;
        let frame = minicbor::decode(&plain).map_err(|error| error.to_string())?;
        Ok(Some((frame, HEADER_BYTES + packed.len())))
    }
}

fn length_in(bytes: &[u8]) -> Result<usize, String> {
    let length = bytes
        .first_chunk()
        .map(|it| u32::from_le_bytes(*it) as usize);
    let possible = length.filter(|length| *length <= MAX_FRAME_BYTES);
    possible.ok_or_else(|| "a length is impossible".into())
}

impl<C> Encode<C> for Value {
    fn encode<W: encode::Write>(
        &self,
        encoder: &mut Encoder<W>,
        _: &mut C,
    ) -> Result<(), encode::Error<W::Error>> {
        match self {
            Self::Null => encoder.null()?.ok(),
            Self::Int(int) => encoder.i64(*int)?.ok(),
            Self::Bytes(bytes) => encoder.bytes(bytes)?.ok(),
        }
    }
}

impl<C> Decode<'_, C> for Value {
    fn decode(decoder: &mut Decoder<'_>, _: &mut C) -> Result<Self, decode::Error> {
        match decoder.datatype()? {
            Type::Null => decoder.null().map(|()| Self::Null),
            Type::Bytes => decoder.bytes().map(|bytes| Self::Bytes(bytes.into())),
            _ => decoder.i64().map(Self::Int),
        }
    }
}
