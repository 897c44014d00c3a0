//! The links and commands in notifications.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use weirgate_api::{Cause, FaultFilter};
use weirgate_engine::wording::word;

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
        self.page("faults", &query)
    }

    pub fn queue(self, name: &str) -> String {
        let name = utf8_percent_encode(name, NON_ALPHANUMERIC);
        self.page(&format!("queues/{name}"), "")
    }

    pub fn subscription(self, name: &str) -> String {
        let name = utf8_percent_encode(name, NON_ALPHANUMERIC);
        self.page(&format!("subscriptions/{name}"), "")
    }

    /// What `why` says of this name, and how to ask again.
    pub fn reasons(self, name: &str, causes: &[Cause]) -> Vec<String> {
        let look = self.command(&format!("why {}", word(name)));
        let lines = |cause: &Cause| [format!("- {}", cause.detail), format!("  {}", cause.remedy)];
        let closing = ["To look:".into(), format!("  {look}")];
        causes.iter().flat_map(lines).chain(closing).collect()
    }

    pub fn doctor(self) -> String {
        self.page("", "")
    }

    /// `command` is what follows `weirgate`.
    pub fn command(self, command: &str) -> String {
        let command = format!("weirgate {}", command.trim_end());
        match self.namespace {
            DEFAULT_NAMESPACE => command,
            namespace => in_namespace(&command, namespace),
        }
    }

    /// A page of the console.
    fn page(self, path: &str, query: &str) -> String {
        let mut query = form_urlencoded::Serializer::new(query.to_owned());
        if self.namespace != DEFAULT_NAMESPACE {
            query.append_pair("namespace", self.namespace);
        }
        let link = format!("{}/{path}?{}", self.base, query.finish());
        link.trim_end_matches('?').into()
    }
}
