//! Messages: buffering, and correlation to waiting steps and start events.
//!
//! A message reaches each process at most once. A process takes the buffered messages of one name and key oldest
//! first, so one claim on the newest that it has had says which are left.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use minicbor::{Decode, Encode};
use weirgate_api::{Duration, Id, Json, NewMessage, PublishedMessage, Variables};

use super::delivery::deliver_to;
use super::instance::{Launch, launch};
use super::run::{Run, Work, is_live};
use super::{Awaited, Definition, MessageStart, Path, strays};
use crate::Reply;
use crate::data::{Claim, Content, Key, Packed, Row, Span, TableSpec, Text};
use crate::due::{Due, Errand};
use crate::rejection::{Handled, Stop};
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
        let span = topic(name, key)
            .span()
            .starting_at(topic(name, key).int(after + 1));
        let scanned = tx.scan::<Self>(span.clone(), |message| {
            next = Some(message.clone()).filter(|message| message.expires > now);
            next.is_none()
        });
        if let Err(Stop::Miss) = scanned {
            tx.page::<Self>(span);
        }
        scanned.map(|()| next)
    }

    fn any(tx: &mut Tx, name: &str, key: &str, ids: RangeInclusive<i64>) -> Handled<bool> {
        let [first, last] = [ids.start(), ids.end()].map(|id| topic(name, key).int(*id));
        let mut found = false;
        tx.scan::<Self>(Span::new(first, last), |_| {
            found = true;
            false
        })?;
        Ok(found)
    }

    fn hand_to(&self, tx: &mut Tx, process: &str) -> Handled<Variables> {
        strays::forget(tx, self.id)?;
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
    pub key: Text,
    #[n(2)]
    process: Text,
    #[n(3)]
    sequence: i64,
    #[n(4)]
    pub step: Path,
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

    fn trigger(&self, tx: &mut Tx, variables: &Variables) -> Handled {
        deliver_to(tx, self.step.instance(), |run| {
            match run.live_step(&self.step)? {
                Some(step) => run.trigger(step, run.element(&self.element), variables),
                None => Ok(()),
            }
        })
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
        // Buffered messages run out, so a loop that takes them is no runaway.
        self.unbroken_steps = 0;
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
    let delivered = tx.attempt(|tx| deliver(tx, new, ttl > 0));
    if let Err(Stop::Miss) = delivered {
        read_subscribers_ahead(tx, name, key);
    }
    let delivered = delivered?;
    let mut instances: Vec<_> = delivered.iter().map(|to| Id(to.step.instance())).collect();
    // An instance that waits for the message comes before a start event of the same process.
    let reached: BTreeSet<_> = delivered.iter().map(|to| &to.process).collect();
    let starts = tx.all::<MessageStart>(Packed::new().text(name).span())?;
    tx.each(starts, |tx, start| {
        if reached.contains(&start.process) || is_locked(tx, &start.process, key)? {
            return Ok(());
        }
        // The key may have been freed just now, and then an older message has its turn first.
        let started = match start_from_buffer(tx, &start.process, key)? {
            Some((message, instance)) => (message == id).then_some(instance),
            None => Some(start_by_message(tx, &start, key, variables)?),
        };
        instances.extend(started.map(Id));
        Ok(())
    })?;
    if instances.is_empty() {
        strays::remember(tx, id, name, key, tx.now() + ttl)?;
    }
    Ok(Reply::Published(PublishedMessage {
        id: Id(id),
        instances,
        duplicate: false,
    }))
}

/// Gives the message to one waiting step of each process.
fn deliver(tx: &mut Tx, new: &NewMessage, is_buffered: bool) -> Handled<Vec<Arc<Subscription>>> {
    let subscriptions = Subscription::one_of_each_process(tx, &new.name, &new.key)?;
    tx.each(&subscriptions, |tx, waiting| {
        if is_buffered {
            deliver_to(tx, waiting.step.instance(), |run| {
                run.receive(&waiting.step)
            })
        } else {
            waiting.trigger(tx, &new.variables)
        }
    })?;
    Ok(subscriptions)
}

/// Each of many messages for one key misses at the same subscriber. So this tries the next ones, only to load their rows.
fn read_subscribers_ahead(tx: &mut Tx, name: &str, key: &str) {
    if tx.subscribers_wanted {
        return;
    }
    let subscriptions = tx.page::<Subscription>(topic(name, key).span());
    tx.subscribers_wanted = subscriptions.len() > 1;
    for waiting in subscriptions {
        let mark = tx.mark();
        let _ = waiting.trigger(tx, &Variables::default());
        tx.roll_back(mark);
    }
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
    // Looking above this message first avoids a walk over those that expired just before it.
    let mut claims = tx.all::<Claim>(Claim::last_received(name, key).span())?;
    claims.retain(|claim| claim.holder >= id);
    for claim in claims {
        if !Message::any(tx, name, key, id..=claim.holder)? && !Message::any(tx, name, key, 0..=id)?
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
    start_from_buffer(tx, process, key).map(drop)
}

/// Starts an instance by the oldest message that the process has not had. Gives the ids of both.
fn start_from_buffer(tx: &mut Tx, process: &str, key: &str) -> Handled<Option<(i64, i64)>> {
    let definition = Definition::find(tx, process, None)?;
    let mut found = Vec::new();
    tx.each(&definition.model().message_starts, |tx, start| {
        let start = tx.require::<MessageStart>(MessageStart::key_of(&start.message, process))?;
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
    Ok(Some((
        message.id,
        start_by_message(tx, &start, key, &variables)?,
    )))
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
            traceparent: None,
        },
    )
}
