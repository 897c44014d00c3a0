//! Attaches boundary events to their activities.

use std::collections::HashSet;

use super::scope::{Family, Scope};
use crate::problem::quoted;
use crate::{Attribute, Kind, Trigger};

/// What only one of an activity's catchers may wait for.
#[derive(PartialEq, Eq, Hash)]
enum Caught {
    Message(String),
    Error(Option<String>),
}

pub fn attach(scope: &mut Scope) {
    let mut taken = HashSet::new();
    for event in scope.nodes.clone() {
        if !event.node.has_tag_name("boundaryEvent") {
            continue;
        }
        let Some(activity) = scope.member(event.node, "attachedToRef") else {
            continue;
        };
        if activity.family != Family::Activity {
            scope.reader.problem(
                event.node,
                "is attached to an event or gateway; attach it to a task or subprocess",
            );
            continue;
        }
        let elements = &mut scope.process.elements;
        elements[activity.index].boundaries.push(event.index);
        // A receive task competes with its own boundary events.
        if elements[activity.index].boundaries.len() == 1 {
            taken.extend(caught(&elements[activity.index].kind).map(|own| (activity.index, own)));
        }
        let Some(caught) = caught(&elements[event.index].kind) else {
            continue;
        };
        if let Some((_, caught)) = taken.replace((activity.index, caught)) {
            let what = match caught {
                Caught::Message(name) => format!("the message {}", quoted(&name)),
                Caught::Error(Some(code)) => format!("the error code {}", quoted(&code)),
                Caught::Error(None) => "every error".to_owned(),
            };
            let activity = quoted(&elements[activity.index].id);
            scope.reader.problem(
                event.node,
                format_args!(
                    "catches {what}, which is caught on {activity} already; keep one catcher"
                ),
            );
        }
    }
}

fn caught(kind: &Kind) -> Option<Caught> {
    let (Kind::Catch(trigger) | Kind::Boundary { trigger, .. }) = kind else {
        return None;
    };
    match trigger {
        Trigger::Timer(..) => None,
        Trigger::Error { code } => Some(Caught::Error(code.clone())),
        Trigger::Message { name, .. } => Some(Caught::Message(match name {
            Attribute::Literal(name) => name.clone(),
            Attribute::Feel(expression) => format!("={}", expression.source()),
        })),
    }
}
