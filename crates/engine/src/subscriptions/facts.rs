//! What criteria and templates can read about an event. Each variable is made only if an expression reads it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use indexmap::IndexMap;
use serde_json::json;
use weirgate_api::{CloudEvent, Json};
use weirgate_feel::{Environment, Expression, Key, Path, Value};

use crate::data::Content;
use crate::hospital::{Failure, Kind};
use crate::limits::{self, MAX_PAYLOAD_BYTES, cut};
use crate::log::{Event, OfRecord, Subject};
use crate::records::{self, Direction, MAX_FOLLOWED, Name, Record};
use crate::rejection::{Code, Handled, Rejection, Stop};
use crate::tx::Tx;

const OF_EVENTS: &[&str] = &["event", "data"];
const OF_RECORDS: &[&str] = &[
    "event", "record", "before", "after", "changed", "link", "via", "linked", "targets", "sources",
];
/// These hold just the entries that an expression names.
pub(super) const BY_ENTRY: &[&str] = &["changed", "linked", "targets", "sources"];
/// What reading a linked record counts as, in steps of evaluation.
const STEPS_PER_RECORD: u64 = 50;

pub(super) fn failed(message: &str) -> Stop {
    Stop::Failed(Failure::new(Kind::Expression, "EXPRESSION_FAILED", message))
}

#[derive(Debug)]
pub(crate) struct Formula {
    pub expression: Expression,
    paths: Vec<Path>,
    /// Since the rule was last read into memory. They are for diagnosis alone, so no undo covers them.
    evaluations: AtomicU64,
    steps: AtomicU64,
}

impl Formula {
    pub fn parse(source: &str, of_records: bool) -> Result<Self, Rejection> {
        let refuse = |detail: String| Code::InvalidArgument.because(detail);
        let expression = Expression::parse(source).map_err(|error| refuse(error.to_string()))?;
        let (known, mut paths) = (
            if of_records { OF_RECORDS } else { OF_EVENTS },
            expression.paths(),
        );
        for Path {
            variable,
            properties,
            ..
        } in paths.iter().filter(|path| path.is_certain)
        {
            if !known.contains(&&**variable) {
                let (variable, known) = (cut(variable, 100), known.join(", "));
                return Err(refuse(format!(
                    "there is no variable `{variable}`; there are {known}"
                )));
            }
            if BY_ENTRY.contains(&&**variable) && properties.is_empty() {
                return Err(refuse(format!(
                    "`{variable}` needs the name of a field or link, as in `{variable}.owner`"
                )));
            }
        }
        paths.retain(|path| known.contains(&&*path.variable));
        Ok(Self {
            expression,
            paths,
            evaluations: 0.into(),
            steps: 0.into(),
        })
    }

    /// The steps that an evaluation takes on average.
    pub fn cost(&self) -> Option<u64> {
        self.steps
            .load(Relaxed)
            .checked_div(self.evaluations.load(Relaxed))
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", cut(self.expression.source().trim(), 500))
    }
}

pub(crate) struct Facts<'a> {
    pub event: &'a Event,
    cloud: Option<CloudEvent>,
    /// The work done on it so far, in steps of evaluation.
    pub steps: u64,
    /// Whatever is done about it will be undone.
    pub is_rehearsal: bool,
}

impl<'a> Facts<'a> {
    pub fn of(event: &'a Event) -> Self {
        Self {
            event,
            cloud: None,
            steps: 0,
            is_rehearsal: false,
        }
    }

    pub fn cloud_event(&mut self, tx: &mut Tx) -> Handled<&CloudEvent> {
        if self.cloud.is_none() {
            self.cloud = Some(self.event.cloud_event(|content| content.read(tx))?);
        }
        Ok(self.cloud.as_ref().expect("it was just made"))
    }

    pub fn evaluate<T>(
        &mut self,
        tx: &mut Tx,
        formula: &Formula,
        convert: impl FnOnce(&Value) -> T,
    ) -> Handled<T> {
        let (mut values, before) = (Vec::new(), self.steps);
        tx.each(formula.expression.names(), |tx, name| {
            self.variable(tx, name, &formula.paths)
                .map(|value| values.push(value))
        })?;
        let texts: Vec<_> = values
            .iter()
            .map(|value| value.as_ref().map(Json::text))
            .collect();
        // Seeded by the event, so that a second look at it gives the same answer.
        let environment = Environment {
            now_ms: tx.now(),
            seed: (self.event.position ^ (self.event.at << 20)) as u64,
        };
        let (value, steps) = formula.expression.evaluate_counting(&texts, environment);
        self.steps += steps as u64;
        formula.evaluations.fetch_add(1, Relaxed);
        formula.steps.fetch_add(self.steps - before, Relaxed);
        value
            .map(|value| convert(&value))
            .map_err(|error| failed(&format!("{formula} failed: {error}")))
    }

    /// Null counts as false where a value that the criteria read is missing, and is otherwise a failure.
    pub fn passes(&mut self, tx: &mut Tx, criteria: &Formula) -> Handled<bool> {
        let verdict = self.evaluate(tx, criteria, |value| {
            value.as_bool().ok_or_else(|| value.type_name())
        })?;
        let gave = match verdict {
            Ok(truth) => return Ok(truth),
            Err(gave) => gave,
        };
        if gave == "null" {
            for path in criteria.paths.iter().filter(|path| path.is_certain) {
                if self.at(tx, path, |value| value.is_null())? {
                    return Ok(false);
                }
            }
        }
        Err(failed(&format!(
            "the criteria {criteria} must give true or false, but gave {gave}; compare values of one type"
        )))
    }

    /// The value at a path, as an index knows it.
    pub fn key(&mut self, tx: &mut Tx, path: &Path) -> Handled<Option<Key>> {
        self.at(tx, path, |value| value.key())
    }

    fn at<T>(&mut self, tx: &mut Tx, path: &Path, convert: impl FnOnce(Value) -> T) -> Handled<T> {
        let json = self.variable(tx, &path.variable, std::slice::from_ref(path))?;
        self.steps += 4 + json
            .as_ref()
            .map_or(0, |json| json.text().len() as u64 / 64);
        Ok(convert(
            Value::from_json(json.as_ref().map_or("null", Json::text)).at(&path.properties),
        ))
    }

    fn variable(&mut self, tx: &mut Tx, name: &str, paths: &[Path]) -> Handled<Option<Json>> {
        let read = |tx: &mut Tx, content: Option<&Content>| {
            content.map(|content| content.read(tx)).transpose()
        };
        let made = match (name, &self.event.subject) {
            ("event", _) => Json::of(self.cloud_event(tx)?),
            ("data", Subject::Published(published)) => return read(tx, published.data.as_ref()),
            (_, Subject::Published(_)) => return Ok(None),
            ("before", Subject::Record(record)) => return read(tx, record.before()),
            ("after", Subject::Record(record)) => return read(tx, record.after.as_ref()),
            ("link", Subject::Record(record)) => Json::of(&record.link),
            ("via", Subject::Record(record)) => Json::of(&record.via),
            ("record", Subject::Record(record)) => {
                let OfRecord {
                    name: Name { class, id },
                    version,
                    ..
                } = record;
                Json::of(
                    &json!({"class": class, "id": id, "version": version, "change": record.change_name()}),
                )
            }
            (_, Subject::Record(record)) if BY_ENTRY.contains(&name) => {
                let named = paths.iter().filter(|path| path.variable == name);
                let mut entries = BTreeMap::new();
                tx.each(
                    named.filter_map(|path| path.properties.first()),
                    |tx, entry| {
                        if !entries.contains_key(entry) {
                            entries.insert(entry, self.entry(tx, record, name, entry)?);
                        }
                        Ok(())
                    },
                )?;
                Json::of(&entries)
            }
            _ => return Ok(None),
        };
        Ok(Some(made.expect("facts are JSON")))
    }

    fn entry(
        &mut self,
        tx: &mut Tx,
        record: &OfRecord,
        variable: &str,
        name: &str,
    ) -> Handled<Json> {
        let made = match variable {
            "changed" => {
                let [before, after] =
                    [record.before(), record.after.as_ref()].map(|fields| field(tx, fields, name));
                Json::of(&!records::is_same(before?.text(), after?.text()))
            }
            "linked" => Json::of(
                &self
                    .linked(tx, &record.name, Direction::Out, name, 1)?
                    .first(),
            ),
            _ => {
                let direction = if variable == "targets" {
                    Direction::Out
                } else {
                    Direction::In
                };
                Json::of(&self.linked(tx, &record.name, direction, name, MAX_FOLLOWED + 1)?)
            }
        };
        Ok(made.expect("facts are JSON"))
    }

    /// Their fields as they are now, with `id` and `class` unless they have such fields of their own.
    fn linked(
        &mut self,
        tx: &mut Tx,
        of: &Name,
        direction: Direction,
        kind: &str,
        most: usize,
    ) -> Handled<Vec<IndexMap<String, Json>>> {
        let names = records::neighbours(tx, of, direction, kind, most)?;
        let what = format!("the link {kind} of {of}");
        limits::at_most(&what, names.len(), MAX_FOLLOWED, "records or more")?;
        self.steps += STEPS_PER_RECORD * (1 + names.len() as u64);
        let (mut found, mut bytes) = (Vec::new(), 0);
        tx.each(names, |tx, name| {
            let Some(content) = Record::find(tx, &name)?.and_then(|record| record.fields.clone())
            else {
                return Ok(());
            };
            bytes += content.bytes();
            limits::at_most(&what, bytes, MAX_PAYLOAD_BYTES, "bytes or more")?;
            let mut fields: IndexMap<String, Json> =
                content.read(tx)?.parse().expect("fields are an object");
            for (field, value) in [("id", &name.id), ("class", &name.class)] {
                fields
                    .entry(field.into())
                    .or_insert_with(|| Json::of(value).expect("text is JSON"));
            }
            found.push(fields);
            Ok(())
        })?;
        Ok(found)
    }
}

fn field(tx: &mut Tx, fields: Option<&Content>, name: &str) -> Handled<Json> {
    let fields = fields
        .map(|fields| fields.read(tx))
        .transpose()?
        .unwrap_or_default();
    let value = Value::from_json(fields.text()).at(&[name]).to_json();
    Ok(value.parse().expect("a part of JSON is JSON"))
}
