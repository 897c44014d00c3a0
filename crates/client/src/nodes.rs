//! The routes of a cluster's nodes.

use reqwest::Method;
use weirgate_api::{Failover, Namespace, Node, NodeChange, Page, Paging, PreferredNode};

use crate::{Client, Error};

impl Client {
    pub async fn nodes(&self) -> Result<Page<Node>, Error> {
        self.transport.get(&["nodes"])?.json().await
    }

    pub async fn node(&self, name: &str) -> Result<Node, Error> {
        self.transport.get(&["nodes", name])?.json().await
    }

    /// Moves namespaces off the node, which then takes over only if no other can.
    pub async fn drain_node(&self, name: &str, change: &NodeChange) -> Result<Node, Error> {
        self.change_node(name, "drain", change).await
    }

    /// Moves namespaces off the node, which then never takes over.
    pub async fn disable_node(&self, name: &str, change: &NodeChange) -> Result<Node, Error> {
        self.change_node(name, "disable", change).await
    }

    pub async fn enable_node(&self, name: &str, change: &NodeChange) -> Result<Node, Error> {
        self.change_node(name, "enable", change).await
    }

    async fn change_node(&self, name: &str, verb: &str, to: &NodeChange) -> Result<Node, Error> {
        self.transport
            .post(&["nodes", name, verb], to)?
            .json()
            .await
    }

    /// Newest first.
    pub async fn failovers(&self, paging: &Paging) -> Result<Page<Failover>, Error> {
        let call = self.transport.get(&["failovers"])?;
        call.query(paging).json().await
    }

    /// With `None`, the namespace may run on any node.
    pub async fn prefer_node(
        &self,
        namespace: &str,
        node: Option<&str>,
    ) -> Result<Namespace, Error> {
        let path = ["namespaces", namespace, "preferred-node"];
        let call = match node.map(|node| PreferredNode { node: node.into() }) {
            Some(node) => self.transport.call(Method::PUT, &path)?.body(&node)?,
            None => self.transport.call(Method::DELETE, &path)?,
        };
        call.json().await
    }
}
