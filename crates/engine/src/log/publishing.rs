//! CloudEvents that are published to the log.

use weirgate_api::{Appended, CloudEvent, Json, Time};

use super::{OWN_PREFIX, Published, Subject, append};
use crate::data::{Claim, Content, Text};
use crate::limits::{self, Checked};
use crate::rejection::{Code, Handled};
use crate::tx::Tx;

const MAX_ATTRIBUTES: usize = 100;
const TEXT_ATTRIBUTES: [&str; 5] = [
    "subject",
    "time",
    "datacontenttype",
    "dataschema",
    "data_base64",
];

fn refuse(detail: impl Into<String>) -> Checked {
    Err(Code::InvalidArgument.because(detail))
}

pub(crate) fn check_type(kind: &str) -> Checked {
    limits::name("the event's type", kind)?;
    match kind.starts_with(OWN_PREFIX) {
        true => refuse(format!(
            "types that begin with {OWN_PREFIX:?} are Weirgate's own; pick another"
        )),
        false => Ok(()),
    }
}

pub fn check(event: &CloudEvent) -> Checked {
    for name in ["specversion", "id", "source", "type"] {
        let text = event.text(name).unwrap_or_default();
        if text.is_empty() {
            return refuse(format!(
                "a CloudEvent needs the attribute {name}, as a string that is not empty"
            ));
        }
        limits::key(name, Some(&text))?;
        match name {
            "specversion" if text != "1.0" => {
                return refuse(format!("specversion is {text:?}; only \"1.0\" is known"));
            }
            "type" => check_type(&text)?,
            _ => {}
        }
    }
    if event.0.len() > MAX_ATTRIBUTES {
        return Err(
            Code::TooLarge.because(format!("an event has at most {MAX_ATTRIBUTES} attributes"))
        );
    }
    if event.0.contains_key("data") && event.0.contains_key("data_base64") {
        return refuse("give only one of data and data_base64");
    }
    event
        .0
        .iter()
        .try_for_each(|(name, value)| check_attribute(name, value))
}

fn check_attribute(name: &str, value: &Json) -> Checked {
    let (text, shown) = (value.text(), limits::cut(name, 100));
    if TEXT_ATTRIBUTES.contains(&name) && !text.starts_with('"') && text != "null" {
        return refuse(format!("the attribute {name} must be a string"));
    }
    match name {
        "data" | "data_base64" => limits::payload(name, value),
        "time" if value.parse::<Option<Time>>().is_err() => {
            refuse("the attribute time is not in RFC 3339")
        }
        _ if name.is_empty()
            || name.len() > 100
            || !name
                .bytes()
                .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9')) =>
        {
            refuse(format!(
                "{shown:?} is no attribute's name, which has 1 to 100 lower-case letters and digits; put it in data"
            ))
        }
        _ if text.starts_with(['{', '[']) => refuse(format!(
            "the attribute {name} is a list or an object; put it in data"
        )),
        _ => limits::key(name, Some(text.trim_matches('"'))),
    }
}

/// The event has been checked.
pub(crate) fn publish(tx: &mut Tx, event: &CloudEvent) -> Handled<Appended> {
    let [source, id, kind] = ["source", "id", "type"]
        .map(|name| Text::from(&*event.text(name).expect("it was checked")));
    let claim = Claim::event_id(&source, &id);
    if let Some(earlier) = Claim::holder(tx, &claim)? {
        return Ok(Appended {
            position: earlier.unsigned_abs(),
            duplicate: true,
        });
    }
    let position = append_published(tx, &source, kind, Some(id), event.clone())?;
    Claim::take(tx, &claim, position);
    Ok(Appended {
        position: position.unsigned_abs(),
        duplicate: false,
    })
}

/// For an event that the engine makes, which cannot be a duplicate. Gives its position.
pub(crate) fn publish_own(
    tx: &mut Tx,
    source: &Text,
    kind: &str,
    subject: Option<&str>,
    data: Json,
) -> Handled<i64> {
    let mut event = CloudEvent::default();
    event.set("type", &kind);
    subject
        .iter()
        .for_each(|subject| event.set("subject", subject));
    event.0.insert("data".into(), data);
    append_published(tx, source, kind.into(), None, event)
}

fn append_published(
    tx: &mut Tx,
    source: &Text,
    kind: Text,
    id: Option<Text>,
    mut event: CloudEvent,
) -> Handled<i64> {
    let data = event.0.remove("data").map(|data| Content::keep(tx, &data));
    // In CloudEvents, an attribute that is null is not set.
    event.0.retain(|_, value| value.text() != "null");
    let attributes = Content::keep(tx, &Json::of(&event).expect("attributes are JSON"));
    append(
        tx,
        source,
        Subject::Published(Published {
            kind,
            id,
            attributes,
            data,
        }),
    )
}
