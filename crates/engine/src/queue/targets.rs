//! Queues that the server works itself: those with a push target, and those of channels.

use std::sync::Arc;

use http::Uri;
use weirgate_api::{ChannelDefinition, JobCounts, Push};

use super::Queue;
use crate::definitions::Defined;
use crate::holds::CHANNEL_QUEUE_PREFIX;
use crate::limits::{self, Checked};
use crate::rejection::{Code, Handled};
use crate::tx::Tx;

/// How many jobs the server delivers at once from a queue without a capacity.
pub const DEFAULT_AT_ONCE: u32 = 16;
const MAX_URL_BYTES: usize = 2048;
const MAX_TIMEOUT_MS: i64 = 3_600_000;
/// SMTP promises no more for one message.
const MAX_RECIPIENTS: usize = 100;

pub fn of_channel(channel: &str) -> String {
    format!("{CHANNEL_QUEUE_PREFIX}{channel}")
}

fn refuse(detail: impl Into<String>) -> Checked {
    Err(Code::InvalidArgument.because(detail.into()))
}

pub(crate) fn check_push(queue: &str, push: &Push) -> Checked {
    if queue.starts_with(CHANNEL_QUEUE_PREFIX) {
        return refuse("a channel's queue takes no push; give the channel a webhook");
    }
    limits::positive_duration("push.timeout", push.timeout)?;
    if push
        .timeout
        .is_some_and(|timeout| timeout.millis() > MAX_TIMEOUT_MS)
    {
        return refuse("push.timeout is longer than 1h; use a worker for such long jobs");
    }
    check_url("push.url", &push.url)
}

pub(crate) fn check_channel(name: &str, channel: &ChannelDefinition) -> Checked {
    limits::name("the name of the channel's queue", &of_channel(name))?;
    match (&channel.webhook, &channel.email) {
        (Some(url), None) => check_url("webhook", url),
        (None, Some(addresses)) => check_addresses("email", addresses),
        _ => {
            refuse("give either webhook = URL or email = [ADDRESS]; for both, define two channels")
        }
    }
}

pub fn check_addresses(what: &str, addresses: &[String]) -> Checked {
    if !(1..=MAX_RECIPIENTS).contains(&addresses.len()) {
        let count = addresses.len();
        return refuse(format!(
            "{what} takes 1 to {MAX_RECIPIENTS} addresses, not {count}"
        ));
    }
    match addresses.iter().find(|address| !is_address(address)) {
        Some(address) => refuse(format!(
            "{:?} in {what} is not one plain ASCII address, such as \"on-call@example.org\"",
            limits::cut(address, 100)
        )),
        None => Ok(()),
    }
}

/// No refusal repeats the URL, which may hold a secret.
pub fn check_url(what: &str, url: &str) -> Checked {
    if url.len() > MAX_URL_BYTES {
        return refuse(format!("{what} is longer than {MAX_URL_BYTES} bytes"));
    }
    let parsed = url.parse::<Uri>().ok().filter(|_| url.is_ascii());
    let is_http = |uri: &&Uri| matches!(uri.scheme_str(), Some("http" | "https"));
    match parsed.as_ref().filter(is_http).and_then(Uri::authority) {
        Some(server) if server.as_str().contains('@') => refuse(format!(
            "{what} holds a user or password, which exports and the audit trail would show; let the target check the signature"
        )),
        Some(server) if server.as_str() != server.host() && server.port_u16().unwrap_or(0) == 0 => {
            refuse(format!("the port in {what} is not from 1 to 65535"))
        }
        Some(server) if !server.host().is_empty() => Ok(()),
        _ => refuse(format!(
            "{what} is not a URL such as \"https://example.org/hook\", in ASCII and without spaces"
        )),
    }
}

/// Without `%`, `!` and quotes, by which a relay can be asked to pass mail on to another domain.
fn is_address(address: &str) -> bool {
    address.split_once('@').is_some_and(|(user, domain)| {
        user.len() <= 64 && is_dotted(user, "+-_='#&") && is_mail_domain(domain)
    })
}

pub fn is_mail_domain(domain: &str) -> bool {
    domain.len() <= 253 && is_dotted(domain, "-")
}

fn is_dotted(text: &str, marks: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || marks.contains(c);
    text.split('.')
        .all(|part| !part.is_empty() && part.chars().all(is_plain))
}

pub(crate) fn define_channel(tx: &mut Tx, name: &str) -> Handled {
    let mut queue = Arc::unwrap_or_clone(Queue::open(tx, &of_channel(name))?);
    queue.has_channel = true;
    tx.put(queue);
    Ok(())
}

/// Its jobs stay, and go out once a channel has the name again.
pub(crate) fn delete_channel(tx: &mut Tx, name: &str) -> Handled {
    let name = of_channel(name);
    let mut queue = Arc::unwrap_or_clone(tx.require::<Queue>(&*name)?);
    let defined = tx.get::<Defined>(Defined::key_of(weirgate_api::DefinitionKind::Queue, &name))?;
    if defined.is_none() && queue.counts() == JobCounts::default() {
        tx.delete::<Queue>(&*name);
    } else {
        queue.has_channel = false;
        tx.put(queue);
    }
    Ok(())
}
