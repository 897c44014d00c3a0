//! Several nodes on one PostgreSQL.

use serde_json::Value;

use crate::support::{Server, fresh_database, text};

/// The nodes are named `node-0`, `node-1` and so on. The first owns the namespace `default`.
pub struct Cluster {
    pub nodes: Vec<Server>,
}

impl Cluster {
    pub fn start(count: usize) -> Self {
        Self::on(&vec![fresh_database(); count])
    }

    /// One node for each URL. All must lead to one database, perhaps by ways or roles of their own.
    pub fn on(stores: &[String]) -> Self {
        let start = |(index, store): (usize, &String)| {
            Server::with(store, &format!("--node-name node-{index}"))
        };
        Self {
            nodes: stores.iter().enumerate().map(start).collect(),
        }
    }

    /// Waits until the node `asked` knows an owner of the namespace that passes, and gives its index.
    #[track_caller]
    pub fn owner_once(
        &self,
        asked: usize,
        namespace: &str,
        passes: impl Fn(usize) -> bool,
    ) -> usize {
        let owner = |shown: &Value| {
            let is_running = shown["unavailable"].is_null() && !shown["owner"].is_null();
            is_running.then(|| text(&shown["owner"])["node-".len()..].parse().unwrap())
        };
        let line = format!("namespaces show {namespace}");
        let shell = &self.nodes[asked].shell;
        owner(&shell.until(&line, |shown| owner(shown).is_some_and(&passes))).unwrap()
    }

    #[track_caller]
    pub fn owner(&self, asked: usize, namespace: &str) -> usize {
        self.owner_once(asked, namespace, |_| true)
    }
}
