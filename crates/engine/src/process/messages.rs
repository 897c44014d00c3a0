//! Messages: buffering, and correlation to waiting steps and start events.
//!
//! A message reaches each process at most once. A process takes the buffered messages of one name and key oldest
//! first, so one claim on the newest that it has had says which are left.

use std::collections::BTreeSet;
use std::sync::Arc;

use minicbor::{Decode, Encode};
use weirgate_api::{Duration, Id, Json, NewMessage, PublishedMessage, Variables};

use super::instance::{Launch, launch};
use super::run::{Run, Work, is_live};
use super::{Awaited, Definition, MessageStart, Path};
use crate::Reply;
use crate::data::{Claim, Content, Key, Packed, Row, TableSpec, Text};
use crate::due::{Due, Errand};
use crate::rejection::Handled;
use crate::tx::Tx;

const DEFAULT_TTL_MS: i64 = 3_600_000;

fn topic(name: &str, key: &str) -> Packed {
    Packed::new().text(name).text(key)
}

#[derive(Debug, Encode, Decode)]
pub(crate) struct Message {
    #[n(0)]
    name: Text,
    #[n(1)]
    key: Text,
    #[n(2)]
    id: i64,
    #[n(3)]
    expires: i64,
    #[n(4)]
    variables: Content,
    /// The id that the sender gave it.
    #[n(5)]
    given_id: Option<Text>,
}

impl Message {
    /// The oldest buffered message above `since` that `process` has not had.
    fn next(
        tx: &mut Tx,
        name: &str,
        key: &str,
        process: &str,
        since: i64,
    ) -> Handled<Option<Arc<Self>>> {
        let last = Claim::holder(tx, &Claim::last_received(name, key).text(process))?;
        let after = last.unwrap_or(0).max(since);
        let (now, mut next) = (tx.now(), None);
        tx.scan::<Self>(
            topic(name, key)
                .span()
                .starting_at(topic(name, key).int(after + 1)),
            |message| {
                next = Some(message.clone()).filter(|message| message.expires > now);
                next.is_none()
            },
        )?;
        Ok(next)
    }

    fn hand_to(&self, tx: &mut Tx, process: &str) -> Handled<Variables> {
        Claim::take(
            tx,
            &Claim::last_received(&self.name, &self.key).text(process),
            self.id,
        );
        Ok(self
            .variables
            .read(tx)?
            .parse()
            .expect("a message holds variables"))
    }
}

impl Row for Message {
    const TABLE: &TableSpec = &TableSpec::packed("messages");

    fn key(&self) -> Key {
        topic(&self.name, &self.key).int(self.id).into()
    }

    fn heap(&self) -> usize {
        2 * (self.name.len() + self.key.len()) + self.variables.heap() + 64
    }
}

/// A step that waits for a message.
#[derive(Debug, Encode, Decode)]
pub(crate) struct Subscription {
    #[n(0)]
    name: Text,
    #[n(1)]
    key: Text,
    #[n(2)]
    process: Text,
    #[n(3)]
    sequence: i64,
    #[n(4)]
    step: Path,
    #[n(5)]
    element: Text,
}

impl Subscription {
    pub(super) fn key_of(name: &str, key: &str, process: &str, sequence: i64) -> Key {
        topic(name, key).text(process).int(sequence).into()
    }

    pub(super) fn open(
        tx: &mut Tx,
        name: &Text,
        key: &Text,
        process: &Text,
        step: &Path,
        element: &Text,
    ) -> i64 {
        let sequence = tx.new_sequence();
        let [name, key, process, element] = [name, key, process, element].map(Text::clone);
        tx.put(Self {
            name,
            key,
            process,
            sequence,
            step: step.clone(),
            element,
        });
        sequence
    }

    /// The oldest subscription of each process that waits.
    fn one_of_each_process(tx: &mut Tx, name: &str, key: &str) -> Handled<Vec<Arc<Self>>> {
        let (mut found, mut span) = (Vec::new(), topic(name, key).span());
        while let Some(subscription) = tx.first::<Self>(span.clone())? {
            let process = topic(name, key).text(&subscription.process);
            if is_live(tx, &subscription.step)? {
                span = span.starting_at(process.end());
                found.push(subscription);
            } else {
                span = span.starting_at(process.int(subscription.sequence + 1));
            }
        }
        Ok(found)
    }
}

impl Row for Subscription {
    const TABLE: &TableSpec = &TableSpec::packed("subscriptions");

    fn key(&self) -> Key {
        Self::key_of(&self.name, &self.key, &self.process, self.sequence)
    }

    fn heap(&self) -> usize {
        2 * (self.name.len() + self.key.len()) + 128
    }
}

impl Run<'_> {
    /// Gives the step the oldest buffered message that it waits for, if there is one.
    pub fn receive(&mut self, path: &Path) -> Handled {
        let Some(step) = self.live_step(path)? else {
            return Ok(());
        };
        let (process, mut found) = (&self.instance.process, Vec::new());
        self.tx.each(&step.waits, |tx, wait| {
            if let Awaited::Message { name, key } = &wait.awaited {
                found.extend(
                    Message::next(tx, name, key, process, 0)?
                        .map(|message| (message, wait.element.clone())),
                );
            }
            Ok(())
        })?;
        let Some((message, event)) = found.into_iter().min_by_key(|(message, _)| message.id) else {
            return Ok(());
        };
        let variables = message.hand_to(self.tx, process)?;
        self.trigger(step, self.element(&event), &variables)?;
        self.agenda.push_back(Work::Receive(path.clone()));
        Ok(())
    }
}

pub(crate) fn publish(tx: &mut Tx, new: &NewMessage) -> Handled<Reply> {
    let NewMessage {
        name,
        key,
        variables,
        ..
    } = new;
    if let Some(earlier) = buffered_twin(tx, new)? {
        return Ok(Reply::Published(PublishedMessage {
            id: Id(earlier),
            instances: Vec::new(),
            duplicate: true,
        }));
    }
    let (id, ttl) = (
        tx.new_id(),
        new.ttl.map_or(DEFAULT_TTL_MS, Duration::millis),
    );
    if ttl > 0 {
        buffer(tx, new, id, tx.now() + ttl);
    }
    let (mut instances, mut reached) = (Vec::new(), BTreeSet::new());
    for waiting in Subscription::one_of_each_process(tx, name, key)? {
        Run::on(tx, waiting.step.instance(), |run| {
            if ttl > 0 {
                return run.receive(&waiting.step);
            }
            let step = run
                .step(&waiting.step)?
                .expect("a subscription has its step");
            run.trigger(step, run.element(&waiting.element), variables)
        })?;
        instances.push(Id(waiting.step.instance()));
        reached.insert(waiting.process.clone());
    }
    // An instance that waits for the message comes before a start event of the same process.
    for start in tx.all::<MessageStart>(Packed::new().text(name).span())? {
        if reached.contains(&start.process) || is_locked(tx, &start.process, key)? {
            continue;
        }
        let started = match ttl {
            0 => Some(start_by_message(tx, &start, key, variables)?),
            _ => start_from_buffer(tx, &[start], key)?,
        };
        instances.extend(started.map(Id));
    }
    Ok(Reply::Published(PublishedMessage {
        id: Id(id),
        instances,
        duplicate: false,
    }))
}

/// The buffered message with the same name, key and id.
fn buffered_twin(tx: &mut Tx, new: &NewMessage) -> Handled<Option<i64>> {
    let Some(given_id) = &new.id else {
        return Ok(None);
    };
    let Some(id) = Claim::holder(tx, &Claim::message_id(&new.name, &new.key, given_id))? else {
        return Ok(None);
    };
    if tx
        .require::<Message>(topic(&new.name, &new.key).int(id))?
        .expires
        > tx.now()
    {
        return Ok(Some(id));
    }
    expire_message(tx, &new.name, &new.key, id)?;
    Ok(None)
}

fn buffer(tx: &mut Tx, new: &NewMessage, id: i64, expires: i64) {
    let (name, key) = (Text::from(&*new.name), Text::from(&*new.key));
    if let Some(given_id) = &new.id {
        Claim::take(tx, &Claim::message_id(&name, &key, given_id), id);
    }
    Due::schedule(
        tx,
        expires,
        Errand::ExpireMessage {
            name: name.clone(),
            key: key.clone(),
            id,
        },
    );
    let variables = Content::keep(tx, &Json::of(&new.variables).expect("variables are JSON"));
    tx.put(Message {
        name,
        key,
        id,
        expires,
        variables,
        given_id: new.id.as_deref().map(Text::from),
    });
}

pub(crate) fn expire_message(tx: &mut Tx, name: &str, key: &str, id: i64) -> Handled {
    let Some(message) = tx.get::<Message>(topic(name, key).int(id))? else {
        return Ok(());
    };
    message.variables.discard(tx);
    tx.delete::<Message>(message.key());
    if let Some(given_id) = &message.given_id {
        tx.delete::<Claim>(Claim::message_id(name, key, given_id));
    }
    // An older message may outlive a newer one, so the claims stay while any message is at or below them.
    let oldest = tx.first::<Message>(topic(name, key).span())?;
    for claim in tx.all::<Claim>(Claim::last_received(name, key).span())? {
        if oldest
            .as_ref()
            .is_none_or(|oldest| oldest.id > claim.holder)
        {
            tx.delete::<Claim>(claim.key());
        }
    }
    Ok(())
}

fn is_locked(tx: &mut Tx, process: &str, key: &str) -> Handled<bool> {
    Ok(!key.is_empty() && Claim::holder(tx, &Claim::start_lock(process, key))?.is_some())
}

pub(crate) fn start_next(tx: &mut Tx, process: &str, key: &str) -> Handled {
    if is_locked(tx, process, key)? {
        return Ok(());
    }
    let definition = Definition::find(tx, process, None)?;
    let starts = definition
        .model()
        .message_starts
        .iter()
        .map(|start| tx.require(MessageStart::key_of(&start.message, process)));
    let starts = starts.collect::<Handled<Vec<_>>>()?;
    start_from_buffer(tx, &starts, key).map(drop)
}

/// Starts an instance by the oldest message that one of these start events has not had.
fn start_from_buffer(tx: &mut Tx, starts: &[Arc<MessageStart>], key: &str) -> Handled<Option<i64>> {
    let mut found = Vec::new();
    tx.each(starts, |tx, start| {
        found.extend(
            Message::next(tx, &start.message, key, &start.process, start.since)?
                .map(|message| (message, start)),
        );
        Ok(())
    })?;
    let Some((message, start)) = found.into_iter().min_by_key(|(message, _)| message.id) else {
        return Ok(None);
    };
    let variables = message.hand_to(tx, &start.process)?;
    start_by_message(tx, start, key, &variables).map(Some)
}

fn start_by_message(
    tx: &mut Tx,
    start: &MessageStart,
    key: &str,
    message: &Variables,
) -> Handled<i64> {
    let definition = Definition::find(tx, &start.process, None)?;
    let start_event = definition
        .model()
        .element(&start.element)
        .expect("a start event is in its model");
    let start_key = (!key.is_empty()).then(|| Text::from(key));
    launch(
        tx,
        Launch {
            definition: &definition,
            start_event,
            business_key: None,
            start_key,
            variables: &Variables::default(),
            message,
        },
    )
}
