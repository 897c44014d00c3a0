//! The properties of an iCalendar file (RFC 5545), grouped by event.

use std::collections::BTreeMap;

use super::Unclear;

#[derive(Debug)]
pub(super) struct Property {
    pub line: u32,
    /// In capitals.
    pub name: String,
    pub parameters: BTreeMap<String, String>,
    pub value: String,
}

impl Property {
    fn read(line: u32, text: &str) -> Option<Self> {
        let mut is_quoted = false;
        let (head, value) = text.split_once(|character| {
            is_quoted ^= character == '"';
            character == ':' && !is_quoted
        })?;
        let mut parts = head.split(';');
        let name = parts.next()?.trim().to_ascii_uppercase();
        let parameters = parts.filter_map(|part| part.split_once('='));
        let parameters = parameters
            .map(|(key, value)| (key.to_ascii_uppercase(), value.trim_matches('"').into()))
            .collect();
        Some(Self {
            line,
            name,
            parameters,
            value: value.trim().into(),
        })
    }

    pub fn unclear(&self, cause: impl std::fmt::Display) -> Unclear {
        Unclear::at(self.line, format!("{:.40}: {cause}", self.name))
    }
}

/// The line of its `BEGIN`, and its own properties without those of its alarms.
#[derive(Debug, Default)]
pub(super) struct Component {
    pub line: u32,
    pub properties: Vec<Property>,
}

impl Component {
    pub fn all(&self, name: &'static str) -> impl Iterator<Item = &Property> {
        self.properties.iter().filter(move |one| one.name == name)
    }

    pub fn get(&self, name: &'static str) -> Option<&Property> {
        self.all(name).next()
    }
}

/// The calendar's own properties, and its events.
pub(super) fn read(bytes: &[u8]) -> Result<(Component, Vec<Component>), Unclear> {
    // Only titles are ever more than ASCII, so a byte that is not UTF-8 changes no date.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let (mut calendar, mut events) = (Component::default(), Vec::<Component>::new());
    let mut open: Vec<Property> = Vec::new();
    for (line, text) in unfolded(&text) {
        if open.is_empty() && !text.trim().eq_ignore_ascii_case("BEGIN:VCALENDAR") {
            let cause = "an iCalendar file goes from BEGIN:VCALENDAR to END:VCALENDAR";
            return Err(Unclear::at(line, cause));
        }
        let property = Property::read(line, &text).ok_or_else(|| {
            let cause = "this is not NAME:VALUE; a line that goes on starts with a space";
            Unclear::at(line, cause)
        })?;
        let is_in = |name: &str| open.last().is_some_and(|begin| is(begin, name));
        match &*property.name {
            "BEGIN" => {
                if is(&property, "VEVENT") {
                    let properties = Vec::new();
                    events.push(Component { line, properties });
                }
                open.push(property);
            }
            "END" if is_in(&property.value) => drop(open.pop()),
            "END" => break,
            _ if is_in("VCALENDAR") => calendar.properties.push(property),
            _ if is_in("VEVENT") => {
                let event = events.last_mut().expect("an event has begun");
                event.properties.push(property);
            }
            _ => {}
        }
    }
    match open.last() {
        Some(begin) => Err(begin.unclear(format_args!(
            "{:.40} has no END; the file may be cut off",
            begin.value
        ))),
        None => Ok((calendar, events)),
    }
}

fn is(begin: &Property, component: &str) -> bool {
    begin.value.eq_ignore_ascii_case(component)
}

/// Each line that is not blank, joined with those that continue it.
fn unfolded(text: &str) -> Vec<(u32, String)> {
    let mut lines = Vec::<(u32, String)>::new();
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        match (line.strip_prefix([' ', '\t']), lines.last_mut()) {
            (Some(rest), Some((_, last))) => last.push_str(rest),
            _ if line.trim().is_empty() => {}
            _ => lines.push((number, line.into())),
        }
    }
    lines
}
