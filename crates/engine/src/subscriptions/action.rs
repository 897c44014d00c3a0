//! What a subscription does with an event that matches, and what can keep it from that.

use weirgate_api::{
    DefinitionKind, Duration, Json, NewInstance, NewMessage, PlannedAction, Reaction, Variables,
};

use super::facts::{Facts, failed};
use super::notifying::Notice;
use super::template::Template;
use crate::data::Text;
use crate::definitions::Defined;
use crate::limits;
use crate::log;
use crate::process::{self, Process};
use crate::queue::{self, Queue};
use crate::records::{self, Direction, MAX_FOLLOWED, Record};
use crate::rejection::{Code, Handled, Rejection};
use crate::tx::Tx;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verb {
    Enqueue,
    Start,
    Message,
    Publish,
    Notify,
    Patch,
}

#[derive(Debug)]
pub(crate) struct Action {
    pub verb: Verb,
    /// The queue, process, message, type of event or channel; for a patch, the type of link or nothing.
    pub target: String,
    /// The payload, variables or patch.
    data: Option<Template>,
    key: Option<Template>,
    ttl: Option<Duration>,
    notice: Notice,
}

/// An observer never fails the work it observes: for these it waits, and lags.
#[derive(Debug, Clone)]
pub(crate) enum Lack {
    Room { queue: Text, max_depth: u64 },
    Process(Text),
    Channel(Text),
}

impl Action {
    pub fn of(stated: &Reaction, of_records: bool) -> Result<Self, Rejection> {
        let refuse = |detail: String| Err(Code::InvalidArgument.because(detail));
        let to_patch = stated
            .patch
            .as_ref()
            .map(|_| stated.linked.clone().unwrap_or_default());
        let verbs = [
            (Verb::Enqueue, "enqueue", &stated.enqueue, "payload key"),
            (Verb::Start, "start", &stated.start, "variables key"),
            (
                Verb::Message,
                "message",
                &stated.message,
                "variables key ttl",
            ),
            (Verb::Publish, "publish", &stated.publish, "payload key"),
            (
                Verb::Notify,
                "notify",
                &stated.notify,
                "payload key subject body to",
            ),
            (Verb::Patch, "patch", &to_patch, "linked"),
        ];
        let mut given = verbs
            .into_iter()
            .filter(|(_, _, target, _)| target.is_some());
        let (Some((verb, name, Some(target), takes)), None) = (given.next(), given.next()) else {
            return refuse(
                "give exactly one of enqueue, start, message, publish, notify and patch".into(),
            );
        };
        let fields = serde_json::to_value(stated).unwrap_or_default();
        let mut keys = fields
            .as_object()
            .into_iter()
            .flat_map(|fields| fields.keys());
        if let Some(other) =
            keys.find(|key| *key != name && !takes.split(' ').any(|taken| taken == *key))
        {
            return refuse(format!(
                "{other} does not go with {name}, which takes {}",
                takes.replace(' ', ", ")
            ));
        }
        match verb {
            Verb::Patch if !of_records => {
                return refuse("patch is for subscriptions to records".into());
            }
            Verb::Patch => stated
                .linked
                .iter()
                .try_for_each(|kind| limits::name("linked", kind))?,
            Verb::Publish => log::check_type(target)?,
            _ => limits::name(name, target)?,
        }
        if stated
            .patch
            .iter()
            .chain(&stated.variables)
            .any(|json| !json.text().starts_with(['{', '"']))
        {
            return refuse("patch and variables must be tables".into());
        }
        limits::duration("ttl", stated.ttl)?;
        let data = [&stated.payload, &stated.variables, &stated.patch]
            .into_iter()
            .flatten()
            .next();
        Ok(Self {
            verb,
            target: target.clone(),
            data: data
                .map(|json| Template::of(json, of_records))
                .transpose()?,
            key: Template::of_field("key", &stated.key, of_records)?,
            ttl: stated.ttl,
            notice: Notice::of(stated, of_records)?,
        })
    }

    pub fn lack(&self, tx: &mut Tx) -> Handled<Option<Lack>> {
        let target = &*self.target;
        let queue = match self.verb {
            Verb::Start => {
                return Ok(tx
                    .get::<Process>(target)?
                    .is_none()
                    .then(|| Lack::Process(target.into())));
            }
            Verb::Notify
                if tx
                    .get::<Defined>(Defined::key_of(DefinitionKind::Channel, target))?
                    .is_none() =>
            {
                return Ok(Some(Lack::Channel(target.into())));
            }
            Verb::Notify => tx.get::<Queue>(&*queue::targets::of_channel(target))?,
            Verb::Enqueue => tx.get::<Queue>(target)?,
            Verb::Message | Verb::Publish | Verb::Patch => None,
        };
        Ok(queue.and_then(|queue| {
            let max_depth = queue
                .max_depth()
                .filter(|max| queue.counts().waiting >= *max)?;
            Some(Lack::Room {
                queue: queue.name.clone(),
                max_depth,
            })
        }))
    }

    /// Whole or not at all. Events that it appends descend from this one.
    pub fn perform(&self, tx: &mut Tx, subscription: &str, facts: &mut Facts) -> Handled {
        let lineage = facts.event.offspring();
        // The engine's own events are never refused, so a loop through them has to end here.
        let moves_instance = matches!(self.verb, Verb::Start | Verb::Message);
        let counted = lineage.filter(|_| moves_instance && facts.event.subject.is_own());
        tx.descending(lineage, |tx| {
            counted.map_or(Ok(()), |lineage| lineage.extend(tx))?;
            self.act(tx, subscription, facts)
        })
    }

    /// The event tells of a fault of this subscription, or of the queue or process that it feeds, which an earlier
    /// fault has led to. To act on it would only make another.
    pub fn is_echo(&self, tx: &mut Tx, subscription: &str, facts: &mut Facts) -> Handled<bool> {
        let event = facts.event;
        if !event
            .lineage
            .is_some_and(|it| it.faults > 1 && it.origin == event.position)
        {
            return Ok(false);
        }
        let fault: serde_json::Value = facts.cloud_event(tx)?.0["data"].parse().unwrap_or_default();
        Ok(fault["subscription"] == subscription
            || match self.verb {
                Verb::Enqueue => fault["queue"] == self.target,
                Verb::Notify => fault["queue"] == queue::targets::of_channel(&self.target),
                Verb::Start => fault["process"] == self.target,
                Verb::Message | Verb::Publish | Verb::Patch => false,
            })
    }

    fn act(&self, tx: &mut Tx, subscription: &str, facts: &mut Facts) -> Handled {
        let (key, data, target) = (self.key(tx, facts)?, self.data(tx, facts)?, &self.target);
        let source = || Text::from(&*format!("subscription:{subscription}"));
        match self.verb {
            Verb::Enqueue => queue::add_own(tx, target, &data, key.as_deref()).map(drop),
            Verb::Publish => {
                log::publish_own(tx, &source(), target, key.as_deref(), data).map(drop)
            }
            Verb::Patch => self.patch(tx, facts, &data, &source()),
            Verb::Start => {
                let variables = variables(&data)?;
                let instance = NewInstance {
                    process: target.clone(),
                    version: None,
                    variables,
                    business_key: key,
                    traceparent: None,
                };
                process::start(tx, &instance, None).map(drop)
            }
            Verb::Message => {
                let (key, variables) = (key.unwrap_or_default(), variables(&data)?);
                process::publish(
                    tx,
                    &NewMessage {
                        name: target.clone(),
                        key,
                        variables,
                        ttl: self.ttl,
                        id: None,
                    },
                )
                .map(drop)
            }
            Verb::Notify => {
                let notification = self.notice.write(tx, subscription, target, facts, data)?;
                let payload = Json::of(&notification).expect("a notification is JSON");
                queue::add_own(
                    tx,
                    &queue::targets::of_channel(target),
                    &payload,
                    key.as_deref(),
                )
                .map(drop)
            }
        }
    }

    /// What it would do.
    pub fn plan(
        &self,
        tx: &mut Tx,
        subscription: &str,
        facts: &mut Facts,
    ) -> Handled<PlannedAction> {
        let (key, mut data) = (self.key(tx, facts)?, self.data(tx, facts)?);
        match self.verb {
            Verb::Start | Verb::Message => drop(variables(&data)?),
            Verb::Notify => {
                let notification =
                    self.notice
                        .write(tx, subscription, &self.target, facts, data)?;
                data = Json::of(&notification).expect("a notification is JSON");
            }
            Verb::Enqueue | Verb::Publish | Verb::Patch => {}
        }
        Ok(PlannedAction {
            verb: format!("{:?}", self.verb).to_lowercase(),
            target: self.target.clone(),
            key,
            data,
        })
    }

    fn key(&self, tx: &mut Tx, facts: &mut Facts) -> Handled<Option<String>> {
        let key = match (&self.key, facts.event.record()) {
            (Some(template), _) => Some(template.text(tx, facts)?),
            (None, Some(record)) => Some(record.name.id.to_string()),
            (None, None) => facts.cloud_event(tx)?.text("subject"),
        };
        limits::key("key", key.as_deref())?;
        Ok(key)
    }

    fn data(&self, tx: &mut Tx, facts: &mut Facts) -> Handled<Json> {
        let event = match &self.data {
            Some(template) => return template.json(tx, facts),
            None => facts.cloud_event(tx)?,
        };
        let json = match self.verb {
            Verb::Start | Verb::Message => {
                Json::of(&std::collections::BTreeMap::from([("event", event)]))
            }
            _ => Json::of(event),
        };
        Ok(json.expect("an event is JSON"))
    }

    /// A record that has been deleted since needs no patch.
    fn patch(&self, tx: &mut Tx, facts: &Facts, changes: &Json, source: &Text) -> Handled {
        let own = &facts.event.record().expect("a patch is for records").name;
        let names = match &*self.target {
            "" => vec![own.clone()],
            kind => records::neighbours(tx, own, Direction::Out, kind, MAX_FOLLOWED + 1)?,
        };
        limits::at_most(
            "the patch",
            names.len(),
            MAX_FOLLOWED,
            "linked records or more",
        )?;
        tx.each(names, |tx, name| match Record::find(tx, &name)? {
            Some(_) => records::patch(tx, &name, changes, source).map(drop),
            None => Ok(()),
        })
    }
}

fn variables(data: &Json) -> Handled<Variables> {
    let variables = data
        .parse()
        .map_err(|_| failed("variables must give an object"))?;
    limits::variables(&variables)?;
    Ok(variables)
}
