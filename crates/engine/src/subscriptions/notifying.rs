//! The notification that an action sends: its subject, its text, and who gets it.

use serde_json::Value;
use weirgate_api::{Definition, DefinitionKind, Json, Notification, Reaction};

use super::facts::Facts;
use super::template::Template;
use crate::definitions::Defined;
use crate::hospital::{Failure, Kind};
use crate::limits;
use crate::queue::targets;
use crate::rejection::{Code, Handled, Rejection, Stop};
use crate::tx::Tx;

#[derive(Debug)]
pub(super) struct Notice {
    subject: Option<Template>,
    body: Option<Template>,
    to: Option<Template>,
    has_payload: bool,
}

impl Notice {
    pub fn of(stated: &Reaction, of_records: bool) -> Result<Self, Rejection> {
        let text = |key, text| Template::of_field(key, text, of_records);
        stated.to.iter().try_for_each(check_stated)?;
        let to = stated.to.as_ref().map(|to| Template::of(to, of_records));
        Ok(Self {
            subject: text("subject", &stated.subject)?,
            body: text("body", &stated.body)?,
            to: to.transpose().map_err(|error| error.within("to"))?,
            has_payload: stated.payload.is_some(),
        })
    }

    pub fn write(
        &self,
        tx: &mut Tx,
        subscription: &str,
        channel: &str,
        facts: &mut Facts,
        data: Json,
    ) -> Handled<Notification> {
        let defined = tx.get::<Defined>(Defined::key_of(DefinitionKind::Channel, channel))?;
        let defined =
            defined.ok_or_else(|| Rejection::no_such("channel", format_args!("{channel:?}")))?;
        let is_mail = matches!(defined.definition(), Definition::Channel(it) if it.email.is_some());
        if self.to.is_some() && !is_mail {
            let detail = format!("to is for mail, and the channel {channel} has a webhook");
            return Err(bad_recipient(&detail));
        }
        let to = self.to.as_ref().map(|to| recipients(&to.json(tx, facts)?));
        let to = to.transpose()?;
        let event = facts.cloud_event(tx)?;
        let about = ["type", "subject"].map(|name| event.text(name).unwrap_or_default());
        let about = about.join(" ").trim().to_owned();
        let mut text = |template: &Option<Template>| {
            let text = template.as_ref().map(|template| template.text(tx, facts));
            text.transpose()
        };
        Ok(Notification {
            subject: text(&self.subject)?.unwrap_or_else(|| format!("{subscription}: {about}")),
            text: text(&self.body)?.unwrap_or(about),
            // A mail that has a body shows no more of the record than that says.
            data: (!is_mail || self.body.is_none() || self.has_payload).then_some(data),
            to,
        })
    }
}

/// What needs no event to be found wrong.
fn check_stated(to: &Json) -> limits::Checked {
    let one = to.parse().map(|one| vec![one]);
    let mut texts: Vec<String> = one.or_else(|_| to.parse()).unwrap_or_default();
    if texts.is_empty() {
        return Err(Code::InvalidArgument.because("to must be a text, or a list of texts"));
    }
    texts.retain(|text| !text.contains("{{"));
    match texts.is_empty() {
        true => Ok(()),
        false => targets::check_addresses("to", &texts),
    }
}

fn bad_recipient(message: &str) -> Stop {
    Stop::Failed(Failure::new(Kind::Expression, "BAD_RECIPIENT", message))
}

fn recipients(given: &Json) -> Handled<Vec<String>> {
    let mut rest = vec![given.parse().unwrap_or(Value::Bool(false))];
    let mut addresses = Vec::new();
    while let Some(value) = rest.pop() {
        match value {
            Value::Array(items) => rest.extend(items.into_iter().rev()),
            Value::String(text) => addresses.push(text.trim().to_owned()),
            _ => {
                let given = limits::cut(given.text(), 200);
                return Err(bad_recipient(&format!(
                    "to gave {given}, where addresses are needed; see that the link and the field are there"
                )));
            }
        }
    }
    let mut seen = std::collections::BTreeSet::new();
    addresses.retain(|address| seen.insert(address.to_lowercase()));
    targets::check_addresses("to", &addresses).map_err(|error| bad_recipient(&error.detail))?;
    Ok(addresses)
}
