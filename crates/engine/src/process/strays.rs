//! Messages that have reached no instance. They are remembered for a day past their end, so that `why` can name them.

use minicbor::{Decode, Encode};

use crate::data::{Claim, Key, Row, TableSpec, Text};
use crate::due::{Due, Errand};
use crate::rejection::Handled;
use crate::tx::Tx;

const REMEMBERED_MS: i64 = 86_400_000;

#[derive(Debug, Encode, Decode)]
pub(crate) struct Stray {
    #[n(0)]
    pub id: i64,
    #[n(1)]
    pub name: Text,
    #[n(2)]
    pub key: Text,
    #[n(3)]
    pub expires: i64,
    /// Of the errand that forgets it.
    #[n(4)]
    sequence: i64,
}

impl Row for Stray {
    const TABLE: &TableSpec = &TableSpec::by_id("strays");

    fn key(&self) -> Key {
        self.id.into()
    }

    fn heap(&self) -> usize {
        self.name.len() + self.key.len() + 64
    }
}

pub(super) fn remember(tx: &mut Tx, id: i64, name: &str, key: &str, expires: i64) -> Handled {
    let claim = Claim::strays(name).text(key);
    Claim::holder(tx, &claim)?;
    Claim::take(tx, &claim, id);
    let sequence = Due::schedule(tx, expires + REMEMBERED_MS, Errand::ForgetStray { id });
    tx.put(Stray {
        id,
        name: name.into(),
        key: key.into(),
        expires,
        sequence,
    });
    Ok(())
}

pub(crate) fn forget(tx: &mut Tx, id: i64) -> Handled {
    let Some(stray) = tx.get::<Stray>(id)? else {
        return Ok(());
    };
    tx.delete::<Stray>(id);
    tx.delete::<Due>(Due::key_of(stray.expires + REMEMBERED_MS, stray.sequence));
    let claim = Claim::strays(&stray.name).text(&stray.key);
    if Claim::holder(tx, &claim)? == Some(id) {
        tx.delete::<Claim>(claim);
    }
    Ok(())
}
