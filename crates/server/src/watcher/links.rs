//! The links and commands in notifications.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use weirgate_api::FaultFilter;

use crate::asking::in_namespace;
use crate::node::DEFAULT_NAMESPACE;

#[derive(Clone, Copy)]
pub(crate) struct Links<'a> {
    /// Without a slash at its end.
    pub base: &'a str,
    pub namespace: &'a str,
}

impl Links<'_> {
    pub fn faults(self, filter: &FaultFilter) -> String {
        let query = serde_urlencoded::to_string(filter).expect("a filter is flat");
        format!("{}&{query}", self.page("faults"))
    }

    pub fn queue(self, name: &str) -> String {
        self.page(&format!(
            "queues/{}",
            utf8_percent_encode(name, NON_ALPHANUMERIC)
        ))
    }

    pub fn doctor(self) -> String {
        self.page("doctor")
    }

    /// `command` is what follows `weirgate`.
    pub fn command(self, command: &str) -> String {
        let command = format!("weirgate {}", command.trim_end());
        match self.namespace {
            DEFAULT_NAMESPACE => command,
            namespace => in_namespace(&command, namespace),
        }
    }

    fn page(self, path: &str) -> String {
        format!("{}/api/v1/{path}?namespace={}", self.base, self.namespace)
    }
}
