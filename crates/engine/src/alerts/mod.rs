//! Alerts. The server's watcher reports what it sees; the episodes and their notifications are made here, in one commit.

mod episodes;
mod rules;

use std::sync::Arc;

use minicbor::{Decode, Encode};
use weirgate_api::{AlertDefinition, Json};

pub(crate) use self::episodes::report;
pub use self::episodes::{Episode, Report, Sighting, View};
pub use self::rules::Watched;
pub(crate) use self::rules::check;
use crate::data::{Data, Key, Row, TableSpec, Text};
use crate::rejection::{Code, Handled};
use crate::tx::Tx;

/// In a namespace.
pub const MAX_ALERTS: usize = 200;
/// The code of the reason and the finding for an episode that has not ended.
pub const FIRING: &str = "alert_firing";

#[derive(Debug, Clone, Encode, Decode)]
pub struct Alert {
    #[n(0)]
    pub name: Text,
    #[n(1)]
    settings: Data,
    /// Oldest first.
    #[n(2)]
    pub firing: Vec<Episode>,
    /// Newest first.
    #[n(3)]
    pub past: Vec<Episode>,
    /// Why the last check could not be made.
    #[n(4)]
    pub problem: Option<String>,
    /// Of an alert that is checked on a schedule.
    #[n(5)]
    pub next_check: Option<i64>,
}

impl Row for Alert {
    const TABLE: &TableSpec = &TableSpec::packed("alerts");

    fn key(&self) -> Key {
        (*self.name).into()
    }

    fn heap(&self) -> usize {
        self.settings.0.text().len() + 512 * (self.firing.len() + self.past.len())
    }
}

impl Alert {
    pub fn settings(&self) -> AlertDefinition {
        self.settings.0.parse().expect("a stored alert can be read")
    }
}

/// Its episodes go on, and the next check judges them by the new rule.
pub(crate) fn define(tx: &mut Tx, name: &str, definition: &AlertDefinition) -> Handled {
    rules::check_references(tx, name, definition)?;
    let before = tx.get::<Alert>(name)?.map(Arc::unwrap_or_clone);
    if before.is_none() && tx.all::<Alert>(Alert::TABLE.everything())?.len() >= MAX_ALERTS {
        let detail = format!("a namespace holds at most {MAX_ALERTS} alerts");
        return Err(Code::TooLarge.because(detail).into());
    }
    let (firing, past) = before.map_or_else(Default::default, |old| (old.firing, old.past));
    let next_check = rules::next_check(definition, tx.now())?;
    tx.put(Alert {
        name: name.into(),
        settings: Data(Json::of(definition).expect("a definition is JSON")),
        firing,
        past,
        problem: None,
        next_check,
    });
    Ok(())
}

/// Whoever heard that it fired hears that no more will come.
pub(crate) fn delete(tx: &mut Tx, name: &str, by: &Text) -> Handled {
    let alert = Arc::unwrap_or_clone(tx.require::<Alert>(name)?);
    let how = format!("The alert was deleted by {by}. What it fired about may go on.");
    for mut episode in alert.firing {
        episode.end(tx, name, "was deleted", &how)?;
    }
    tx.delete::<Alert>(name);
    Ok(())
}
