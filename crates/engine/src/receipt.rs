//! The answers to requests with an idempotency key, kept so that a resend changes nothing.

use minicbor::{Decode, Encode};

use crate::Reply;
use crate::data::{Key, Packed, Row, TableSpec, Text};
use crate::due::{Due, Errand};
use crate::rejection::{Code, Handled, Rejection};
use crate::request::Idempotency;
use crate::tx::Tx;

const KEPT_MS: i64 = 3_600_000;

type Replies = Vec<Result<Reply, Rejection>>;

#[derive(Debug, Encode, Decode)]
pub(crate) struct Receipt {
    #[n(0)]
    by: Text,
    #[n(1)]
    key: Text,
    #[n(2)]
    fingerprint: u64,
    /// JSON.
    #[n(3)]
    replies: String,
}

impl Receipt {
    pub fn key_of(by: &str, key: &str) -> Key {
        Packed::new().text(key).text(by).into()
    }
}

impl Row for Receipt {
    const TABLE: &TableSpec = &TableSpec::packed("receipts").large();

    fn key(&self) -> Key {
        Self::key_of(&self.by, &self.key)
    }

    fn heap(&self) -> usize {
        self.replies.len() + 160
    }
}

pub(crate) fn find(tx: &mut Tx, by: &str, idempotency: &Idempotency) -> Handled<Option<Replies>> {
    let key = Receipt::key_of(by, &idempotency.key);
    // Looking past the key teaches the cache that keys which grow with time are unused.
    let next = tx.first::<Receipt>(Receipt::TABLE.everything().starting_at(key.clone()))?;
    let Some(receipt) = next.filter(|receipt| receipt.key() == key) else {
        return Ok(None);
    };
    if receipt.fingerprint != idempotency.fingerprint {
        let detail = format!(
            "the idempotency key {:?} was used for a different request; use a new key",
            receipt.key
        );
        return Err(Code::InvalidArgument.because(detail).into());
    }
    Ok(Some(
        serde_json::from_str(&receipt.replies).expect("a receipt holds replies"),
    ))
}

pub(crate) fn keep(tx: &mut Tx, by: &Text, idempotency: &Idempotency, replies: &Replies) {
    let Idempotency { key, fingerprint } = idempotency.clone();
    let replies = serde_json::to_string(replies).expect("leases and waits take no idempotency key");
    Due::schedule(
        tx,
        tx.now() + KEPT_MS,
        Errand::ForgetReceipt {
            by: by.clone(),
            key: key.clone(),
        },
    );
    tx.put(Receipt {
        by: by.clone(),
        key,
        fingerprint,
        replies,
    });
}
