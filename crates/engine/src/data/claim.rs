//! Names that only one holder may have at a time.

use minicbor::{Decode, Encode};

use super::{Key, Packed, Row, TableSpec};
use crate::rejection::Handled;
use crate::tx::Tx;

#[derive(Debug, Encode, Decode)]
pub struct Claim {
    #[cbor(n(0), with = "minicbor::bytes")]
    name: Vec<u8>,
    #[n(1)]
    pub holder: i64,
}

impl Claim {
    /// Held by an unfinished job.
    pub(crate) fn dedupe(queue: &str, dedupe: &str) -> Packed {
        Packed::new().tag(0).text(queue).text(dedupe)
    }

    /// Held by a buffered message.
    pub(crate) fn message_id(name: &str, key: &str, id: &str) -> Packed {
        Packed::new().tag(1).text(name).text(key).text(id)
    }

    /// Held by the instance that a message with this key started.
    pub(crate) fn start_lock(process: &str, key: &str) -> Packed {
        Packed::new().tag(2).text(process).text(key)
    }

    /// With a process id appended: held by the newest buffered message that the process has had.
    pub(crate) fn last_received(name: &str, key: &str) -> Packed {
        Packed::new().tag(3).text(name).text(key)
    }

    /// With an ordering key appended: held by the faulted job that blocks it.
    pub(crate) fn blocked_keys(queue: &str) -> Packed {
        Packed::new().tag(4).text(queue)
    }

    /// With a correlation key appended: held by the newest such message that has reached no instance.
    pub(crate) fn strays(name: &str) -> Packed {
        Packed::new().tag(5).text(name)
    }

    /// Held by the newest recovery with this name.
    pub fn recovery_name(name: &str) -> Packed {
        Packed::new().tag(6).text(name)
    }

    /// Held by the position of a published event.
    pub(crate) fn event_id(source: &str, id: &str) -> Packed {
        Packed::new().tag(20).text(source).text(id)
    }

    /// With a watermark and a name appended: held by that watermark, of a subscription that reads by itself.
    pub(crate) fn pins() -> Packed {
        Packed::new().tag(21)
    }

    /// Held by the open fault of a reminder about this record.
    pub(crate) fn failed_reminder(subscription: &str, record: &str) -> Packed {
        Packed::new().tag(25).text(subscription).text(record)
    }

    /// The subscription that holds this pin.
    pub(crate) fn pinner(&self) -> String {
        let start = Self::pins().int(0).bytes().len();
        Packed::unpack_text(&self.name[start..])
    }

    pub(crate) fn holder(tx: &mut Tx, name: &Packed) -> Handled<Option<i64>> {
        Ok(tx.get::<Self>(name.clone())?.map(|claim| claim.holder))
    }

    /// The caller has looked at the holder first.
    pub(crate) fn take(tx: &mut Tx, name: &Packed, holder: i64) {
        tx.put(Self {
            name: name.bytes().into(),
            holder,
        });
    }
}

impl Row for Claim {
    const TABLE: &TableSpec = &TableSpec::packed("claims");

    fn key(&self) -> Key {
        Packed::from_bytes(&self.name).into()
    }

    fn heap(&self) -> usize {
        2 * self.name.len()
    }
}
