//! A subscription's definition, parsed once.

use std::sync::OnceLock;

use minicbor::{Decode, Encode};
use weirgate_api::{Json, RecordChange, RecoveryPace, SubscriptionDefinition};
use weirgate_feel::{Key as ValueKey, Path};

use super::Point;
use super::action::Action;
use super::facts::{BY_ENTRY, Facts, Formula};
use crate::data::{Data, Key, Row, TableSpec, Text};
use crate::limits::{self, Checked};
use crate::log::{OWN_PREFIX, Subject, feed};
use crate::pace::Pace;
use crate::rejection::{Code, Handled, Rejection};
use crate::tx::Tx;

const MAX_DEFINITION_BYTES: usize = 64 << 10;
const LEAST_PERIOD_MS: i64 = 1000;
/// So many equalities of the criteria, with values of at most so many bytes, make a rule's place in the index.
const MAX_SELECTORS: usize = 4;
pub(super) const MAX_SELECTOR_BYTES: usize = 128;

#[derive(Debug, Encode, Decode)]
pub(crate) struct Rule {
    #[n(0)]
    pub name: Text,
    #[n(1)]
    stated: Data,
    /// False if its topic had no room for another shape, so that it is looked at for every event.
    #[n(2)]
    pub(super) is_indexed: bool,
    #[cbor(skip)]
    parsed: OnceLock<Parsed>,
}

#[derive(Debug)]
pub(crate) struct Parsed {
    pub definition: SubscriptionDefinition,
    pub criteria: Option<Formula>,
    /// What must hold for the criteria to be true.
    pub(super) selectors: Vec<(Path, ValueKey)>,
    pub action: Action,
}

impl Row for Rule {
    const TABLE: &TableSpec = &TableSpec::packed("rules");

    fn key(&self) -> Key {
        (*self.name).into()
    }

    fn heap(&self) -> usize {
        512 + 8 * self.stated.0.text().len()
    }
}

impl Rule {
    pub(super) fn new(name: Text, stated: Data) -> Self {
        Self {
            name,
            stated,
            is_indexed: true,
            parsed: OnceLock::new(),
        }
    }

    pub fn parsed(&self) -> &Parsed {
        self.parsed.get_or_init(|| {
            let definition = self
                .stated
                .0
                .parse()
                .expect("a stored definition can be read");
            Parsed::of(definition).expect("a stored definition was checked")
        })
    }
}

pub(crate) fn check(definition: &SubscriptionDefinition) -> Checked {
    // Definitions are compared and edited as parsed JSON.
    let json = Json::of(definition).expect("a definition is JSON");
    limits::at_most(
        "the subscription",
        json.text().len(),
        MAX_DEFINITION_BYTES,
        "bytes",
    )?;
    json.parse::<serde_json::Value>().map_err(|error| {
        Code::InvalidArgument.because(format!("action: its data cannot be kept: {error}"))
    })?;
    Parsed::of(definition.clone()).map(drop)
}

impl Parsed {
    pub fn of(definition: SubscriptionDefinition) -> Result<Self, Rejection> {
        let refuse = |detail: &str| Err(Code::InvalidArgument.because(detail));
        match (&definition.records, &definition.events, &definition.on) {
            (Some(_), None, Some(on)) if on.is_empty() => {
                return refuse("on: name at least one change, or leave it out");
            }
            (Some(class), None, _) => limits::name("records: the class", class)?,
            (None, Some(pattern), None) if pattern.starts_with("weirgate.record") => {
                return refuse("events: for changes of records, give records = CLASS");
            }
            (None, Some(pattern), None)
                if pattern.starts_with(OWN_PREFIX)
                    && !feed::TYPES.iter().any(|kind| fits(pattern, kind)) =>
            {
                return refuse(&format!(
                    "events: it fits none of Weirgate's own types, which are {}",
                    feed::TYPES.join(", ")
                ));
            }
            (None, Some(pattern), None) => limits::name("events: the type", pattern)?,
            (None, Some(_), Some(_)) => {
                return refuse("on: it is for records; events are picked by their type");
            }
            _ => return refuse("give either records = CLASS or events = TYPE"),
        }
        if let Some(every) = definition.every {
            if definition.events.is_some() || definition.on.is_some() || definition.from.is_some() {
                return refuse(
                    "every: a reminder looks at records as they are, so it takes no events, on or from",
                );
            }
            if every.millis() < LEAST_PERIOD_MS {
                return refuse("every: it must be at least 1s");
            }
            limits::duration("every", Some(every))?;
        }
        if definition.interval.is_some()
            && (definition.rate.is_some() || definition.batch.is_none())
        {
            return refuse("interval: it goes with batch, and in place of rate");
        }
        limits::positive_duration("interval", definition.interval)?;
        Pace::check(&RecoveryPace {
            rate: definition.limit(),
            batch: definition.batch,
        })?;
        let from = definition.from.as_deref().map(str::parse::<Point>);
        from.transpose().map_err(|error| error.within("from"))?;
        let of_records = definition.records.is_some();
        let criteria = definition
            .when
            .as_deref()
            .map(|source| Formula::parse(source, of_records));
        let criteria = criteria.transpose().map_err(|error| error.within("when"))?;
        let mut selectors: Vec<_> = criteria
            .iter()
            .flat_map(|criteria| criteria.expression.equalities())
            .collect();
        selectors.retain(|(path, value)| {
            let path_bytes: usize = path.properties.iter().map(|name| name.len() + 1).sum();
            !BY_ENTRY.contains(&&*path.variable)
                && path_bytes.max(value.0.len()) <= MAX_SELECTOR_BYTES
        });
        selectors.truncate(MAX_SELECTORS);
        let action =
            Action::of(&definition.action, of_records).map_err(|error| error.within("action"))?;
        Ok(Self {
            definition,
            criteria,
            selectors,
            action,
        })
    }

    pub fn matches(&self, tx: &mut Tx, facts: &mut Facts) -> Handled<bool> {
        if !self.concerns(&facts.event.subject) {
            return Ok(false);
        }
        // Also where no index has looked first, so that criteria fail on the same events either way.
        for (path, value) in &self.selectors {
            if facts.key(tx, path)?.as_ref() != Some(value) {
                return Ok(false);
            }
        }
        self.criteria
            .as_ref()
            .map_or(Ok(true), |criteria| facts.passes(tx, criteria))
    }

    fn concerns(&self, subject: &Subject) -> bool {
        let SubscriptionDefinition {
            records,
            events,
            on,
            every,
            ..
        } = &self.definition;
        match subject {
            Subject::Record(record) => {
                let usual = [
                    RecordChange::Create,
                    RecordChange::Update,
                    RecordChange::Delete,
                ];
                records.as_deref() == Some(&*record.name.class)
                    && every.is_some() == record.period.is_some()
                    && on.as_deref().unwrap_or(&usual).contains(&record.change())
            }
            Subject::Published(event) => events
                .as_deref()
                .is_some_and(|pattern| fits(pattern, &event.kind)),
        }
    }
}

/// Weirgate's own events fit only a pattern that names them.
pub(crate) fn fits(pattern: &str, kind: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else {
        return pattern == kind;
    };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = kind
        .strip_prefix(start)
        .and_then(|kind| kind.strip_suffix(end));
    let left = inner.and_then(|inner| {
        middle
            .split('*')
            .try_fold(inner, |left, part| Some(left.split_once(part)?.1))
    });
    left.is_some() && kind.starts_with(OWN_PREFIX) == pattern.starts_with(OWN_PREFIX)
}
