//! Why a subscription lags.

use weirgate_api::{Cause, Why};

use super::wording::{about, cause, of_hold, time, word};
use crate::holds::{self, Reach};
use crate::rejection::Handled;
use crate::subscriptions::{Cursor, Lack, Rule};
use crate::tx::Tx;

/// Criteria that take more steps than this on average keep a subscription from reading at full speed.
const COSTLY_STEPS: u64 = 2000;

pub(super) fn explain(tx: &mut Tx, name: &str, why: &mut Why) -> Handled {
    let Some(cursor) = tx.get::<Cursor>(name)? else {
        return Ok(());
    };
    let subject = format!("subscription {}", word(name));
    why.reasons.extend(about(&subject, causes(tx, &cursor)?));
    why.subjects.push(subject);
    Ok(())
}

fn causes(tx: &mut Tx, cursor: &Cursor) -> Handled<Vec<Cause>> {
    let (rule, name) = (tx.require::<Rule>(&*cursor.name)?, word(&cursor.name));
    let holds = holds::on(tx, &Reach::Subscription(cursor.name.clone()))?;
    let mut causes: Vec<_> = holds.iter().map(of_hold).collect();
    causes.extend(rule.parsed().action.lack(tx)?.map(of_lack));
    let edit = format!("subscriptions show {name}");
    if let Some(until) = cursor.paced_until(tx.now()).filter(|_| !cursor.is_live) {
        let detail = format!("its rate lets it act again at {}", time(until));
        causes.push(cause("rate", detail, edit.clone(), Some(until)));
    }
    let cost = rule
        .parsed()
        .criteria
        .as_ref()
        .and_then(|criteria| criteria.cost());
    if let Some(steps) = cost.filter(|steps| *steps > COSTLY_STEPS) {
        let detail = format!("its criteria take {steps} steps for each event");
        causes.push(cause("costly_criteria", detail, edit, None));
    }
    Ok(causes)
}

fn of_lack(lack: Lack) -> Cause {
    let missing = |kind, name: &str| {
        let detail = format!("there is no {kind} {}, so it waits", word(name));
        cause("no_target", detail, "apply FILE".into(), None)
    };
    match lack {
        Lack::Room { queue, max_depth } => {
            let queue = word(&queue);
            let detail = format!("queue {queue} is at its max_depth of {max_depth}");
            cause("max_depth", detail, format!("why {queue}"), None)
        }
        Lack::Process(name) => missing("process", &name),
        Lack::Channel(name) => missing("channel", &name),
    }
}
