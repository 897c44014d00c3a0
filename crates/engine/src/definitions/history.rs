//! The row of the audit trail.

use minicbor::{Decode, Encode};
use serde::{Deserialize, Serialize};

use crate::data::{Cell, Column, Data, Key, Row, TableSpec, Text};
use crate::monitor::Effect;
use crate::purge::{Owner, Relic};
use crate::tx::Tx;

#[derive(Debug, Encode, Decode)]
pub struct Happening {
    #[n(0)]
    pub sequence: i64,
    #[n(1)]
    pub at: i64,
    #[n(2)]
    pub by: Text,
    #[n(3)]
    pub kind: Text,
    #[n(4)]
    pub name: Text,
    #[n(5)]
    pub action: Text,
    #[n(6)]
    pub details: Vec<String>,
    #[n(7)]
    pub file: Option<Text>,
    #[n(8)]
    pub definition: Option<Data>,
    #[n(9)]
    pub items: Items,
}

/// The work that an action concerned.
#[derive(Debug, Clone, Copy, Default, Encode, Decode, Serialize, Deserialize)]
pub struct Items {
    #[n(0)]
    pub job: Option<i64>,
    #[n(1)]
    pub instance: Option<i64>,
    #[n(2)]
    pub fault: Option<i64>,
}

impl Happening {
    /// Who does what time brings about.
    pub(crate) const BY_TIME: &str = "weirgate";

    pub(crate) fn new(
        tx: &mut Tx,
        by: &str,
        kind: &str,
        name: &str,
        action: &str,
        details: &[String],
    ) -> Self {
        let [by, kind, name, action] = [by, kind, name, action].map(Text::from);
        let (sequence, at) = (tx.new_sequence(), tx.now());
        Self {
            sequence,
            at,
            by,
            kind,
            name,
            action,
            details: details.into(),
            file: None,
            definition: None,
            items: Items::default(),
        }
    }

    /// Stores it, and logs it once that is committed.
    pub(crate) fn record(self, tx: &mut Tx) {
        let Self {
            by,
            kind,
            name,
            action,
            details,
            ..
        } = &self;
        tx.effects.push(Effect::Log(format!(
            "{kind} {name:?} {action} by {by} {details:?}"
        )));
        tx.ended
            .push((Owner::Audit, Relic::Happening(self.sequence)));
        tx.put(self);
    }
}

impl Row for Happening {
    const TABLE: &TableSpec = &TableSpec::by_id("")
        .history("happenings")
        .columns(&[
            Column::Bytes("kind"),
            Column::Bytes("name"),
            Column::Bytes("actor"),
            Column::Bytes("action"),
            Column::Int("job"),
            Column::Int("instance"),
            Column::Int("fault"),
        ])
        .indexes(&[
            "kind", "name", "actor", "action", "job", "instance", "fault",
        ]);

    fn key(&self) -> Key {
        self.sequence.into()
    }

    fn cell(&self, column: usize) -> Cell<'_> {
        let Items {
            job,
            instance,
            fault,
        } = self.items;
        match [&self.kind, &self.name, &self.by, &self.action].get(column) {
            Some(text) => Cell::text(Some(text)),
            None => [job, instance, fault][column - 4].map_or(Cell::Null, Cell::Int),
        }
    }

    fn heap(&self) -> usize {
        256 + self
            .definition
            .as_ref()
            .map_or(0, |definition| definition.0.text().len())
    }
}
