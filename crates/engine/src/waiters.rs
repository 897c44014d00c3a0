//! Requests that found nothing yet and wait: long polls, and callers who await an instance's end.

use std::collections::{BTreeMap, BTreeSet};

use crate::data::Text;
use crate::request::{Pending, Ticket};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    Queue(Text),
    Instance(i64),
}

#[derive(Default)]
pub(crate) struct Waiters {
    waiting: BTreeMap<Ticket, (Topic, Pending)>,
    by_topic: BTreeSet<(Topic, Ticket)>,
    by_time: BTreeSet<(i64, Ticket)>,
}

impl Waiters {
    pub fn add(&mut self, topic: Topic, pending: Pending) {
        self.by_topic.insert((topic.clone(), pending.ticket));
        self.by_time.insert((pending.until, pending.ticket));
        self.waiting.insert(pending.ticket, (topic, pending));
    }

    pub fn remove(&mut self, ticket: Ticket) -> Option<Pending> {
        let (topic, pending) = self.waiting.remove(&ticket)?;
        self.by_topic.remove(&(topic, ticket));
        self.by_time.remove(&(pending.until, ticket));
        Some(pending)
    }

    pub fn take_oldest(&mut self, topic: &Topic) -> Option<Pending> {
        let &(_, ticket) = self
            .by_topic
            .range((topic.clone(), 0)..=(topic.clone(), Ticket::MAX))
            .next()?;
        self.remove(ticket)
    }

    pub fn take_timed_out(&mut self, now: i64) -> Option<Pending> {
        let &(_, ticket) = self.by_time.first().filter(|(until, _)| *until <= now)?;
        self.remove(ticket)
    }

    pub fn next_timeout(&self) -> Option<i64> {
        self.by_time.first().map(|(until, _)| *until)
    }

    /// The name of the worker of each poll that waits, empty if it gave none.
    pub fn workers(&self, topic: &Topic) -> impl Iterator<Item = &str> {
        let polls = self
            .by_topic
            .range((topic.clone(), 0)..=(topic.clone(), Ticket::MAX));
        polls.map(|(_, ticket)| self.waiting[ticket].1.request.worker())
    }

    /// The queue of each poll that waits.
    pub fn queues(&self) -> impl Iterator<Item = &Text> {
        self.by_topic.iter().map_while(|(topic, _)| match topic {
            Topic::Queue(queue) => Some(queue),
            Topic::Instance(_) => None,
        })
    }

    pub fn topics(&self) -> BTreeSet<Topic> {
        self.by_topic
            .iter()
            .map(|(topic, _)| topic.clone())
            .collect()
    }
}
