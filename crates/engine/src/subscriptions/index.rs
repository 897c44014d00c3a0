//! Finds the subscriptions that an event may match, without looking at the others.
//!
//! A topic is a class of records, a type of events, or the part of a pattern up to its last dot before a `*`. A shape
//! is the paths that some criteria of the topic test for equality. A listener is keyed by topic, shape and values.

use std::collections::BTreeSet;

use minicbor::{Decode, Encode};
use weirgate_feel::{Key as ValueKey, Path};

use super::Rule;
use super::facts::Facts;
use super::rule::MAX_SELECTOR_BYTES;
use crate::data::{Key, Packed, Row, TableSpec, Text};
use crate::log::{Subject, feed};
use crate::rejection::Handled;
use crate::tx::Tx;

/// Each costs every event of the topic a look-up.
const MAX_SHAPES: usize = 64;

#[derive(Debug, Clone, Encode, Decode)]
pub(crate) struct Topic {
    #[cbor(n(0), with = "minicbor::bytes")]
    name: Vec<u8>,
    #[n(1)]
    shapes: Vec<Shape>,
}

#[derive(Debug, Clone, Encode, Decode)]
struct Shape {
    /// Names it in the keys of its listeners.
    #[n(0)]
    number: i64,
    /// Each is a variable and its properties.
    #[n(1)]
    paths: Vec<(String, Vec<String>)>,
    #[n(2)]
    listeners: u32,
}

#[derive(Debug, Encode, Decode)]
pub(crate) struct Listener {
    /// The number of the shape, and the values.
    #[cbor(n(0), with = "minicbor::bytes")]
    place: Vec<u8>,
    #[n(1)]
    subscription: Text,
}

impl Row for Topic {
    const TABLE: &TableSpec = &TableSpec::packed("topics");

    fn key(&self) -> Key {
        Packed::from_bytes(&self.name).into()
    }

    fn heap(&self) -> usize {
        self.shapes.len() * 256
    }
}

impl Row for Listener {
    const TABLE: &TableSpec = &TableSpec::packed("listeners");

    fn key(&self) -> Key {
        Packed::from_bytes(&self.place)
            .text(&self.subscription)
            .into()
    }
}

fn of_class(class: &str) -> Packed {
    Packed::new().tag(0).text(class)
}

fn of_type(kind: &str) -> Packed {
    Packed::new().tag(1).text(kind)
}

fn of_prefix(prefix: &str) -> Packed {
    Packed::new().tag(2).text(prefix)
}

fn topic_of(rule: &Rule) -> Packed {
    let definition = &rule.parsed().definition;
    let Some(pattern) = &definition.events else {
        return of_class(
            definition
                .records
                .as_deref()
                .expect("it has records or events"),
        );
    };
    match pattern.split_once('*') {
        Some((start, _)) => of_prefix(start.rfind('.').map_or("", |dot| &start[..=dot])),
        None => of_type(pattern),
    }
}

fn topics_of(subject: &Subject) -> Vec<Packed> {
    match subject {
        Subject::Record(record) => vec![of_class(&record.name.class)],
        Subject::Published(event) => {
            let ends = event
                .kind
                .match_indices('.')
                .map(|(dot, _)| dot + 1)
                .chain([0]);
            ends.map(|end| of_prefix(&event.kind[..end]))
                .chain([of_type(&event.kind)])
                .collect()
        }
    }
}

fn selectors(rule: &Rule) -> &[(Path, ValueKey)] {
    if rule.is_indexed {
        &rule.parsed().selectors
    } else {
        &[]
    }
}

fn position_in(topic: &Topic, rule: &Rule) -> Option<usize> {
    let paths = || {
        selectors(rule)
            .iter()
            .map(|(path, _)| (&path.variable, &path.properties))
    };
    topic.shapes.iter().position(|shape| {
        shape
            .paths
            .iter()
            .map(|(variable, properties)| (variable, properties))
            .eq(paths())
    })
}

fn listener(shape: &Shape, rule: &Rule) -> Listener {
    let place = selectors(rule)
        .iter()
        .fold(Packed::new().int(shape.number), |place, (_, value)| {
            place.text(&value.0)
        });
    Listener {
        place: place.bytes().into(),
        subscription: rule.name.clone(),
    }
}

/// Counts the rule among those that want the engine's own events. Says whether it reads the log at all.
fn enrol(tx: &mut Tx, rule: &Rule, change: i32) -> Handled<bool> {
    let definition = &rule.parsed().definition;
    if let Some(pattern) = &definition.events {
        feed::count_audience(tx, pattern, change)?;
    }
    Ok(definition.every.is_none())
}

/// Also stores the rule.
pub(super) fn add(tx: &mut Tx, mut rule: Rule) -> Handled {
    if !enrol(tx, &rule, 1)? {
        tx.put(rule);
        return Ok(());
    }
    let name = topic_of(&rule);
    let new = || Topic {
        name: name.bytes().into(),
        shapes: Vec::new(),
    };
    let mut topic = tx
        .get::<Topic>(name.clone())?
        .map_or_else(new, |topic| (*topic).clone());
    rule.is_indexed = topic.shapes.len() < MAX_SHAPES || position_in(&topic, &rule).is_some();
    let position = position_in(&topic, &rule).unwrap_or_else(|| {
        let paths = selectors(&rule)
            .iter()
            .map(|(path, _)| (path.variable.clone(), path.properties.clone()));
        topic.shapes.push(Shape {
            number: tx.new_sequence(),
            paths: paths.collect(),
            listeners: 0,
        });
        topic.shapes.len() - 1
    });
    topic.shapes[position].listeners += 1;
    tx.put(listener(&topic.shapes[position], &rule));
    tx.put(topic);
    tx.put(rule);
    Ok(())
}

pub(super) fn remove(tx: &mut Tx, rule: &Rule) -> Handled {
    if !enrol(tx, rule, -1)? {
        return Ok(());
    }
    let mut topic = (*tx.require::<Topic>(topic_of(rule))?).clone();
    let position = position_in(&topic, rule).expect("a rule has its shape");
    tx.delete::<Listener>(listener(&topic.shapes[position], rule).key());
    topic.shapes[position].listeners -= 1;
    topic.shapes.retain(|shape| shape.listeners > 0);
    match topic.shapes.is_empty() {
        true => tx.delete::<Topic>(topic.key()),
        false => drop(tx.put(topic)),
    }
    Ok(())
}

/// By name.
pub(super) fn candidates(tx: &mut Tx, facts: &mut Facts) -> Handled<BTreeSet<Text>> {
    let mut found = BTreeSet::new();
    for name in topics_of(&facts.event.subject) {
        // Looking past a key teaches the cache which of the keys nearby are unused.
        let next = tx.first::<Topic>(Topic::TABLE.everything().starting_at(name.clone()))?;
        let Some(topic) = next.filter(|topic| topic.name == name.bytes()) else {
            continue;
        };
        for shape in &topic.shapes {
            let Some(place) = place_of(tx, facts, shape)? else {
                continue;
            };
            tx.scan::<Listener>(
                Listener::TABLE.everything().starting_at(place.clone()),
                |listener| {
                    let is_here = listener.place == place.bytes();
                    found.extend(is_here.then(|| listener.subscription.clone()));
                    is_here
                },
            )?;
        }
    }
    Ok(found)
}

fn place_of(tx: &mut Tx, facts: &mut Facts, shape: &Shape) -> Handled<Option<Packed>> {
    let mut place = Packed::new().int(shape.number);
    for (variable, properties) in &shape.paths {
        let path = Path {
            variable: variable.clone(),
            properties: properties.clone(),
            is_certain: true,
        };
        match facts.key(tx, &path)? {
            Some(ValueKey(value)) if value.len() <= MAX_SELECTOR_BYTES => {
                place = place.text(&value)
            }
            _ => return Ok(None),
        }
    }
    Ok(Some(place))
}
