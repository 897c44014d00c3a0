//! What a subscription does with an event that matches, and what can keep it from that.

use weirgate_api::{
    DefinitionKind, Duration, Json, NewInstance, NewMessage, Notification, PlannedAction, Reaction,
    Variables,
};

use super::facts::{Facts, failed};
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
    subject: Option<Template>,
    body: Option<Template>,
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
                "payload key subject body",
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
        let text = |key: &str, text: &Option<String>| {
            let template = text
                .as_deref()
                .map(|text| Template::of_text(text, of_records));
            template.transpose().map_err(|error| error.within(key))
        };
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
            key: text("key", &stated.key)?,
            ttl: stated.ttl,
            subject: text("subject", &stated.subject)?,
            body: text("body", &stated.body)?,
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
        let outer = tx.lineage.replace(facts.event.offspring());
        let outcome = tx.attempt(|tx| self.act(tx, subscription, facts));
        tx.lineage = outer;
        outcome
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
                let notification = self.notification(tx, subscription, facts, data)?;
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
                let notification = self.notification(tx, subscription, facts, data)?;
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

    fn notification(
        &self,
        tx: &mut Tx,
        subscription: &str,
        facts: &mut Facts,
        data: Json,
    ) -> Handled<Notification> {
        let event = facts.cloud_event(tx)?;
        let about = ["type", "subject"]
            .map(|name| event.text(name).unwrap_or_default())
            .join(" ");
        let mut text = |template: &Option<Template>| {
            template
                .as_ref()
                .map(|template| template.text(tx, facts))
                .transpose()
        };
        Ok(Notification {
            subject: text(&self.subject)?
                .unwrap_or_else(|| format!("{subscription}: {}", about.trim())),
            text: text(&self.body)?.unwrap_or_else(|| data.text().into()),
            data: Some(data),
        })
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
